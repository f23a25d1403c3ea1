//! Terms that look like calls of functions, and are taken as data because there are no such functions.

use rustc_hash::FxHashSet;

use super::{Lint, Linter, functor, is_plain, roots};
use crate::analysis::mention::{Role, variable};
use crate::builtin::{Builtin, Function, Place};
use crate::syntax::Node;
use crate::term::Op;

impl Linter<'_> {
    pub(super) fn unknown_functions(&mut self) {
        for item in self.items {
            let nodes: Vec<&Node> = roots(item).into_iter().flat_map(Node::descendants).collect();
            let numbers: FxHashSet<&str> =
                nodes.iter().flat_map(|node| node.numeric_operands()).filter_map(variable).collect();
            for node in nodes {
                if let (Some(op), [left, right]) = (node.op().filter(|op| op.is_relation()), node.args()) {
                    self.operand(op, left, right, &numbers);
                    self.operand(op, right, left, &numbers);
                }
            }
        }
        if self.analysis.program().code.options.allow_unknown_actions {
            return;
        }
        // Only those in arguments and in braces are left, as any other is an error.
        for call in self.with_role(Role::Called).filter(|call| self.is_unknown(call)).collect::<Vec<_>>() {
            if call.name().starts_with('.') || !call.args().is_empty() && near_function(call).is_some() {
                self.no_function(call);
            }
        }
    }

    /// `numbers` are the variables that the declaration computes with.
    fn operand(&mut self, op: Op, own: &Node, other: &Node, numbers: &FxHashSet<&str>) {
        let is_ordered = matches!(op, Op::Less | Op::LessOrEqual | Op::Greater | Op::GreaterOrEqual);
        let gives_number = variable(other).is_some_and(|name| numbers.contains(name));
        let has_arguments = !own.args().is_empty();
        match own.op() {
            _ if op == Op::Univ => {}
            Some(Op::Plain) if other.is_numeric() => self.warn(Lint::UnknownFunction, own.span, |_| {
                let name = functor(own.name());
                let message = format!("`{name}` is not a number or a function, so the answer is always the same");
                let ask = || match has_arguments {
                    true => format!("to use a belief's value, ask for it first, as in `{name}(..., X) & X > 0`"),
                    false => {
                        format!("a variable begins with a capital, and a belief is asked as in `{name}(X) & X > 0`")
                    }
                };
                (message, near_function(own).map_or_else(ask, did_you_mean))
            }),
            Some(Op::Plain) if has_arguments && (is_ordered || gives_number) && near_function(own).is_some() => {
                self.no_function(own)
            }
            // These are errors, unless the author has allowed them.
            _ if is_ordered || other.is_numeric() => {}
            Some(Op::Custom) if self.is_unknown(own) && (has_arguments || near_function(own).is_some()) => {
                self.no_function(own)
            }
            Some(Op::Custom) if gives_number && has_arguments => self.action_as_value(own),
            Some(Op::Call(builtin)) if lacks_its_result(builtin, own.args().len()) => self.action_as_value(own),
            _ => {}
        }
    }

    fn is_unknown(&self, call: &Node) -> bool {
        call.op() == Some(Op::Custom) && !self.analysis.registered.iter().any(|name| name == call.name())
    }

    fn no_function(&mut self, node: &Node) {
        if self.warnings.iter().any(|own| own.lint == Some(Lint::UnknownFunction) && own.span == Some(node.span)) {
            return;
        }
        self.warn(Lint::UnknownFunction, node.span, |_| {
            let name = if is_plain(node) { functor(node.name()) } else { node.name().to_owned() };
            let actions = Builtin::ALL.iter().map(|builtin| builtin.name());
            let near = near_function(node).or_else(|| crate::diagnostic::nearest(&name, actions));
            let other = || "`register_function` makes a function of a rule; Java classes cannot be called".to_owned();
            let message = format!("there is no internal action or function `{name}`, so this stays as it is written");
            (message, near.map_or_else(other, did_you_mean))
        });
    }

    fn action_as_value(&mut self, call: &Node) {
        self.warn(Lint::UnknownFunction, call.span, |_| {
            let message = format!("`{}` is an internal action, not a function, so it is not called here", call.name());
            (message, "call it on its own, with a variable for the result as its last argument".into())
        });
    }
}

fn lacks_its_result(builtin: Builtin, count: usize) -> bool {
    builtin.place() == Place::Anywhere && count + 1 == *builtin.arity().start()
}

fn did_you_mean(name: &str) -> String {
    format!("did you mean `{name}`?")
}

/// The function whose name differs only in what comes before its last word, or by a slip in that word.
fn near_function(node: &Node) -> Option<&'static str> {
    fn last_word(name: &str) -> &str {
        name.rsplit(['.', ':']).next().unwrap_or(name)
    }
    let fitting = Function::ALL.iter().filter(|function| function.arity().contains(&node.args().len()));
    let slips = |name: &&str| strsim::osa_distance(last_word(node.name()), last_word(name));
    let near = |name: &&str| slips(name) <= usize::from(last_word(name).len() > 4);
    fitting.map(|function| function.name()).filter(near).min_by_key(slips)
}
