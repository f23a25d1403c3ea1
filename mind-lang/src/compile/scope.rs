//! Nodes to terms, with variables numbered as slots, and the checks that any term or condition gets.

use rustc_hash::FxHashMap;

use super::Compiler;
use crate::builtin::{Builtin, Function, Place};
use crate::diagnostic::Diagnostic;
use crate::program::Condition;
use crate::syntax::{Kind, Node};
use crate::term::{Op, Structure, Term};

/// The variables of one plan, behavior or rule.
#[derive(Clone, Default)]
pub(super) struct Scope {
    names: Vec<String>,
    slots: FxHashMap<String, u32>,
}

impl Scope {
    pub fn into_names(self) -> Vec<String> {
        self.names
    }

    fn slot(&mut self, name: &str) -> u32 {
        if let Some(slot) = self.slots.get(name) {
            return *slot;
        }
        let slot = self.names.len() as u32;
        self.names.push(name.to_owned());
        if name != "_" {
            self.slots.insert(name.to_owned(), slot);
        }
        slot
    }

    pub fn term(&mut self, node: &Node) -> Term {
        stacker::maybe_grow(64 << 10, 2 << 20, || match &node.kind {
            Kind::Variable(name) => Term::Var(self.slot(name)),
            Kind::Constant(term) => term.clone(),
            Kind::List(items, tail) => {
                let items = items.iter().map(|item| self.term(item)).collect();
                Term::list_with_tail(items, tail.as_ref().map_or(Term::Nil, |tail| self.term(tail)))
            }
            Kind::Compound { op, name, args, annotations } => {
                let mut args: Vec<Term> = args.iter().map(|arg| self.term(arg)).collect();
                let annotations = annotations.as_ref().map_or(Term::Nil, |list| self.term(list)).sorted_set();
                match op {
                    Op::Plain => Term::literal(name.clone(), &mut args, annotations),
                    _ => Term::Struct(Structure::new(*op, name.clone(), &mut args, annotations)),
                }
            }
        })
    }
}

impl Compiler<'_> {
    pub(super) fn term(&mut self, scope: &mut Scope, node: &Node) -> Term {
        self.check_functions(node);
        scope.term(node)
    }

    pub(super) fn condition(&mut self, scope: &mut Scope, node: &Node) -> Condition {
        self.check_formula(node);
        let (mut conjuncts, mut pending) = (Vec::new(), vec![node]);
        while let Some(part) = pending.pop() {
            match part.op() {
                Some(Op::And) => pending.extend(part.args().iter().rev()),
                _ => conjuncts.push(part.span),
            }
        }
        Condition { term: self.term(scope, node), span: node.span, conjuncts: conjuncts.into() }
    }

    /// A context, which is left out if it is `true`.
    pub(super) fn context(&mut self, scope: &mut Scope, node: Option<&Node>) -> Option<Condition> {
        node.map(|node| self.condition(scope, node)).filter(|condition| !condition.term.is("true", 0))
    }

    fn check_functions(&mut self, node: &Node) {
        for node in node.descendants() {
            match (node.op(), node.args()) {
                (Some(Op::Function(function)), args) if !function.arity().contains(&args.len()) => {
                    self.errors.push(wrong_arity(node, function.usage()));
                }
                (Some(Op::Function(Function::Count)), [condition]) => self.check_formula(condition),
                (Some(Op::Custom), _) if node.name().starts_with("math.") => self.check_call(node),
                _ => {}
            }
            if !self.code.options.allow_unknown_actions {
                node.numeric_operands().iter().for_each(|operand| self.check_number(operand));
            }
        }
    }

    /// A call that is no function is never worked out, so it would be compared as it is written.
    fn check_number(&mut self, node: &Node) {
        let (name, count) = (node.name(), node.args().len());
        let hint = match (node.op(), self.custom) {
            (Some(Op::Custom), Some(known)) if !known.contains(&name) => return self.check_call(node),
            (Some(Op::Custom), Some(_)) => {
                format!("make it one with `{{ register_function(\"{name}\", {count}, \"{name}\") }}`")
            }
            (Some(Op::Call(builtin)), _) => match Function::named(name) {
                Some(function) => return self.errors.push(wrong_arity(node, function.usage())),
                None => format!("call `{name}{}` first, and use the variable that it binds", builtin.usage()),
            },
            _ => return,
        };
        let error = Diagnostic::error(node.span, format!("`{name}` is an internal action, not a function"));
        self.errors.push(error.hint(hint));
    }

    fn check_formula(&mut self, node: &Node) {
        match node.op() {
            Some(Op::And | Op::Or | Op::Not) => node.args().iter().for_each(|operand| self.check_formula(operand)),
            Some(Op::Call(builtin)) if builtin.place() == Place::Body => {
                let error = Diagnostic::error(node.span, format!("`{}` cannot stand in a condition", builtin.name()));
                self.errors.push(error.hint("it changes the agent or waits, so make it a step of a body"));
            }
            Some(Op::Call(_) | Op::Custom) => self.check_call(node),
            Some(op) if op.is_relation() => {}
            _ if node.may_be_literal() => {}
            _ => {
                let error = Diagnostic::error(node.span, "this is a value, not a condition");
                self.errors.push(error.hint("compare it with something, as in `X > 0`"));
            }
        }
    }

    pub(super) fn check_call(&mut self, node: &Node) {
        let name = node.name();
        match (node.op(), node.args()) {
            (Some(Op::Call(builtin)), args) if !builtin.arity().contains(&args.len()) => {
                self.errors.push(wrong_arity(node, builtin.usage()));
            }
            (Some(Op::Call(Builtin::Findall | Builtin::Setof)), [_, condition, _])
            | (Some(Op::Call(Builtin::Min | Builtin::Max)), [_, condition, _])
            | (Some(Op::Call(Builtin::Eval)), [_, condition])
            | (Some(Op::Call(Builtin::Count)), [condition, _]) => self.check_formula(condition),
            (Some(Op::Call(Builtin::Wait)), [what, ..]) if what.op().is_some_and(is_asked) => self.check_formula(what),
            (Some(Op::Call(Builtin::Feel)), [emotion, _]) if emotion.op() == Some(Op::Plain) => {
                self.felt.push(emotion.clone())
            }
            (Some(Op::Call(Builtin::Start)), [action]) => self.note_action(action),
            (Some(Op::Custom), _) if self.code.options.allow_unknown_actions && !name.starts_with("math.") => {}
            (Some(Op::Custom), _) if self.custom.is_some_and(|known| !known.contains(&name)) => {
                let standard = Builtin::ALL.iter().map(|builtin| builtin.name());
                let known = standard.chain(Function::ALL.iter().map(|function| function.name()));
                let hint = "Java classes cannot be called; a Rust program that embeds the server can register its own";
                let flag = ", and `mindwire exec --allow-unknown-actions` lets the call fail";
                let error = Diagnostic::error(node.span, format!("there is no internal action or function `{name}`"))
                    .hint(format!("{hint}{}", if name.starts_with("math.") { "" } else { flag }))
                    .suggest_call(name, known.chain(self.custom.into_iter().flatten().copied()));
                let uses_files = matches!(name, ".list_files" | ".save_agent");
                self.errors.push(if uses_files { error.hint("a mind cannot list or write files") } else { error });
            }
            _ => {}
        }
    }
}

/// Whether a term with this operator is a condition that may hold a call, and not a time or an event.
fn is_asked(op: Op) -> bool {
    matches!(op, Op::And | Op::Or | Op::Not | Op::Call(_) | Op::Custom)
}

fn wrong_arity(node: &Node, usage: &str) -> Diagnostic {
    let (name, count) = (node.name(), node.args().len());
    let plural = if count == 1 { "" } else { "s" };
    Diagnostic::error(node.span, format!("`{name}` cannot take {count} argument{plural}"))
        .hint(format!("it is `{name}{usage}`"))
}
