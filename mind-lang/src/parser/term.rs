//! Terms and formulas, from the loosest operator to the tightest.

use super::{Parsed, Parser};
use crate::builtin::{Builtin, Function};
use crate::diagnostic::{Diagnostic, is_java_like};
use crate::lexer::Token;
use crate::source::Span;
use crate::syntax::{Kind, Node};
use crate::term::{Name, Op, Term};

const RELATIONS: [Op; 8] =
    [Op::Less, Op::LessOrEqual, Op::Greater, Op::GreaterOrEqual, Op::Equal, Op::Different, Op::Unify, Op::Univ];

enum Namespace {
    Named(Option<String>),
    Variable(Node),
}

impl Parser<'_> {
    pub(super) fn formula(&mut self) -> Parsed<Node> {
        self.nested(|parser| parser.chain(Op::Or, |parser| parser.chain(Op::And, Parser::negation)))
    }

    /// Operands with one operator between them, as one node.
    pub(super) fn chain(&mut self, op: Op, operand: fn(&mut Self) -> Parsed<Node>) -> Parsed<Node> {
        let start = self.span();
        let mut operands = self.separated(op.symbol(), operand)?;
        Ok(if operands.len() == 1 { operands.remove(0) } else { Node::operation(op, operands, self.since(start)) })
    }

    fn negation(&mut self) -> Parsed<Node> {
        let start = self.span();
        if !self.eat("not") {
            return self.relation();
        }
        let operand = self.nested(Parser::negation)?;
        Ok(Node::operation(Op::Not, vec![operand], self.since(start)))
    }

    fn relation(&mut self) -> Parsed<Node> {
        let start = self.span();
        let left = self.sum()?;
        let Some(op) = self.operator(&RELATIONS) else { return Ok(left) };
        let operands = [left, self.sum()?].map(|operand| self.as_argument(operand));
        Ok(Node::operation(op, operands.into(), self.since(start)))
    }

    /// The operands of a relation are data, like arguments, so the file's namespace does not apply to them.
    fn as_argument(&self, mut node: Node) -> Node {
        if let Kind::Compound { op: Op::Plain, name, .. } = &mut node.kind {
            let (namespace, negated, functor) = name.parts();
            if namespace.is_some() && namespace == self.namespace.as_deref() {
                *name = Name::from_parts(None, negated, functor);
            }
        }
        node
    }

    pub(super) fn is_relation(&self) -> bool {
        RELATIONS.iter().any(|op| self.is(op.symbol()))
    }

    fn operator(&mut self, ops: &[Op]) -> Option<Op> {
        // Most terms are arguments, which no operator follows.
        if matches!(self.peek(), Token::Symbol("," | ")" | "]")) {
            return None;
        }
        ops.iter().copied().find(|op| self.eat(op.symbol()))
    }

    pub(super) fn sum(&mut self) -> Parsed<Node> {
        self.left_to_right(&[Op::Add, Op::Subtract], |parser| {
            parser.left_to_right(&[Op::Multiply, Op::Divide, Op::Div, Op::Mod], Parser::power)
        })
    }

    fn left_to_right(&mut self, ops: &[Op], operand: fn(&mut Self) -> Parsed<Node>) -> Parsed<Node> {
        let (start, nesting) = (self.span(), self.nesting);
        let mut left = operand(self)?;
        while let Some(op) = self.operator(ops) {
            self.deepen()?;
            let right = operand(self)?;
            left = self.arithmetic(op, vec![left, right], start)?;
        }
        self.nesting = nesting;
        Ok(left)
    }

    fn power(&mut self) -> Parsed<Node> {
        let start = self.span();
        let base = self.signed()?;
        match self.after("**", |parser| parser.nested(Parser::power))? {
            Some(exponent) => self.arithmetic(Op::Power, vec![base, exponent], start),
            None => Ok(base),
        }
    }

    fn signed(&mut self) -> Parsed<Node> {
        let start = self.span();
        if !self.eat("-") {
            self.eat("+");
            return self.primary();
        }
        let operand = self.primary()?;
        match operand.number() {
            Some(value) => Ok(Node { kind: Kind::Constant(Term::Number(-value)), span: self.since(start) }),
            None => self.arithmetic(Op::Minus, vec![operand], start),
        }
    }

    fn arithmetic(&self, op: Op, operands: Vec<Node>, start: Span) -> Parsed<Node> {
        // Only the compiler knows what to say about a dotted name.
        let numeric = |node: &Node| {
            node.number().is_some()
                || matches!(node.kind, Kind::Variable(_))
                || node.op().is_some_and(|op| op.is_arithmetic() || op == Op::Custom)
        };
        if let Some(wrong) = operands.iter().find(|operand| !numeric(operand)) {
            let error = Diagnostic::error(wrong.span, format!("`{}` needs a number here", op.symbol()));
            let error = error.hint("a variable begins with a capital letter, and `.concat` joins strings");
            let java = "a function in Java cannot be called; write a rule, and `register_function(\"my.name\", Arity, \"rule\")`";
            let error =
                if wrong.op() == Some(Op::Custom) && is_java_like(wrong.name()) { error.hint(java) } else { error };
            return Err(error.suggest_call(wrong.name(), Function::ALL.iter().map(|function| function.name())).into());
        }
        Ok(Node::operation(op, operands, self.since(start)))
    }

    fn primary(&mut self) -> Parsed<Node> {
        let span = self.span();
        let constant = match self.peek() {
            Token::Number(value) => Term::Number(*value),
            Token::String(text) => Term::string(text),
            Token::Symbol("[") => return self.list(),
            Token::Symbol("{") => return self.nested(Parser::quoted),
            Token::Symbol("(") => {
                self.advance();
                let inner = self.formula()?;
                return if self.eat(")") { Ok(inner) } else { Err(self.unclosed(span, "`)`")) };
            }
            Token::Word(_) | Token::Quoted(_) | Token::Variable(_) | Token::Symbol("~" | "::") => {
                return self.literal();
            }
            _ => return Err(self.no_term()),
        };
        self.advance();
        Ok(Node { kind: Kind::Constant(constant), span })
    }

    pub(super) fn list(&mut self) -> Parsed<Node> {
        let start = self.span();
        self.expect("[")?;
        let kind = self.inside_arguments(|parser| {
            // A `|` begins the tail, so an item is a formula without one.
            let item = |parser: &mut Self| parser.nested(|parser| parser.chain(Op::And, Parser::negation));
            let items = if parser.is("]") || parser.is("|") { Vec::new() } else { parser.separated(",", item)? };
            Ok(Kind::List(items, parser.after("|", item)?.map(Box::new)))
        })?;
        if self.eat("]") { Ok(Node { kind, span: self.since(start) }) } else { Err(self.unclosed(start, "`,` or `]`")) }
    }

    pub(super) fn inside_arguments<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let namespace = self.namespace.take();
        let parsed = parse(self);
        self.namespace = namespace;
        parsed
    }

    /// `ns::~name(arguments)[annotations]`, where the namespace and the name may be variables.
    pub(super) fn literal(&mut self) -> Parsed<Node> {
        let start = self.span();
        let written = self.namespace_prefix();
        let negated = self.eat("~");
        let named = match &written {
            None => self.namespace.clone(),
            Some(Namespace::Named(name)) => name.clone(),
            Some(Namespace::Variable(_)) => None,
        };
        let (node, namespace) = match (self.peek(), written) {
            (Token::Variable(_), Some(Namespace::Named(name))) => {
                let name = Node::literal(name.as_deref().unwrap_or("default"), Vec::new(), start);
                (self.variable(negated)?, Some(name))
            }
            (Token::Variable(_), Some(Namespace::Variable(variable))) => (self.variable(negated)?, Some(variable)),
            (Token::Variable(_), None) => (self.variable(negated)?, None),
            (_, Some(Namespace::Variable(variable))) => (self.named(None, negated)?, Some(variable)),
            _ => (self.named(named.as_deref(), negated)?, None),
        };
        let span = self.since(start);
        Ok(match namespace {
            Some(namespace) => Node::operation(Op::Namespaced, vec![namespace, node], span),
            None => Node { span, ..node },
        })
    }

    fn namespace_prefix(&mut self) -> Option<Namespace> {
        if self.eat("::") {
            return Some(Namespace::Named(self.own_namespace.clone()));
        }
        let namespace = match (self.peek(), self.peek_at(1)) {
            (Token::Word(name), Token::Symbol("::")) => Namespace::Named(self.namespace_named(name)),
            (Token::Variable(name), Token::Symbol("::")) => {
                Namespace::Variable(Node { kind: Kind::Variable((*name).to_owned()), span: self.span() })
            }
            _ => return None,
        };
        self.at += 2;
        Some(namespace)
    }

    pub(super) fn namespace_named(&self, name: &str) -> Option<String> {
        match name {
            "default" => None,
            "this_ns" => self.own_namespace.clone(),
            _ if self.locals.iter().any(|local| local == name) => Some(format!("#{}{name}", self.locals_mark)),
            _ => Some(name.to_owned()),
        }
    }

    fn variable(&mut self, negated: bool) -> Parsed<Node> {
        let span = self.span();
        let Token::Variable(name) = *self.peek() else { return Err(self.expected("a variable")) };
        self.advance();
        if self.is("(") {
            let error = Diagnostic::error(span, format!("the variable `{name}` cannot have arguments"));
            return Err(error.hint("the name of a belief, a goal or an action begins with a small letter").into());
        }
        let mut node = Node { kind: Kind::Variable(name.to_owned()), span };
        if negated {
            node = Node::operation(Op::Negated, vec![node], span);
        }
        if let Some(annotations) = self.annotations()? {
            let kind = Kind::Compound {
                op: Op::Annotated,
                name: Name::new(""),
                args: vec![node],
                annotations: Some(annotations),
            };
            node = Node { kind, span };
        }
        Ok(node)
    }

    fn annotations(&mut self) -> Parsed<Option<Box<Node>>> {
        Ok(self.is("[").then(|| self.list()).transpose()?.map(Box::new))
    }

    fn named(&mut self, namespace: Option<&str>, negated: bool) -> Parsed<Node> {
        let (span, is_quoted) = (self.span(), matches!(self.peek(), Token::Quoted(_)));
        let (functor, dotted) = match *self.peek() {
            Token::Word("not" | "div" | "mod") => return Err(self.expected("a name")),
            Token::Word("this_ns") => (self.own_namespace.clone().unwrap_or_else(|| "default".to_owned()), false),
            Token::Word(word) => (word.to_owned(), word.contains('.')),
            Token::Quoted(ref name) => (name.clone(), false),
            _ => return Err(self.expected("a name")),
        };
        self.advance();
        let (mut args, open) = (Vec::new(), self.span());
        if self.eat("(") {
            if self.is(")") {
                return Err(self
                    .expected("an argument")
                    .hint(format!("without arguments, write just `{functor}`"))
                    .into());
            }
            args = self.inside_arguments(|parser| parser.separated(",", Parser::formula))?;
            if !self.eat(")") {
                return Err(self.unclosed(open, "`,` or `)`"));
            }
        }
        // What stands in quotes is never a call.
        let called = if is_quoted { "" } else { functor.as_str() };
        if let Some((.., predicate)) = self.functions.iter().find(|known| known.0 == called && known.1 == args.len()) {
            let kind = Kind::Compound { op: Op::Defined, name: Name::new(predicate), args, annotations: None };
            return Ok(Node { kind, span });
        }
        if let (".puts", Some(text)) = (called, args.first_mut()) {
            interpolate(text);
        }
        let op = match (Function::named(called), Builtin::named(called)) {
            (Some(function), builtin) if builtin.is_none() || function.arity().contains(&args.len()) => {
                Op::Function(function)
            }
            (_, Some(builtin)) => Op::Call(builtin),
            _ if dotted => Op::Custom,
            _ => Op::Plain,
        };
        let global = dotted || Name::is_global(&functor);
        if let (".include", 1, Some(namespace)) = (called, args.len(), namespace) {
            args.push(Node::literal(namespace, Vec::new(), span));
        }
        let name = Name::from_parts(namespace.filter(|_| !global), negated, &functor);
        Ok(Node { kind: Kind::Compound { op, name, args, annotations: self.annotations()? }, span })
    }
}

/// Turns `"a #{X}"` into `["a ", X]`, as variables have no names while running.
fn interpolate(node: &mut Node) {
    let Kind::Constant(Term::String(text)) = &node.kind else { return };
    let (span, mut rest, mut parts) = (node.span, &***text, Vec::new());
    let string = |text: &str| Node { kind: Kind::Constant(Term::string(text)), span };
    while let Some((before, after)) = rest.split_once("#{") {
        let length = after.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(after.len());
        let name = &after[..length];
        if name.is_empty() || !after[length..].starts_with('}') {
            parts.push(string(&rest[..before.len() + 2]));
            rest = after;
            continue;
        }
        let is_variable = name.starts_with(|first: char| first.is_uppercase() || first == '_');
        let value = if is_variable { Node { kind: Kind::Variable(name.to_owned()), span } } else { string(name) };
        parts.extend([string(before), value]);
        rest = &after[length + 1..];
    }
    if !parts.is_empty() {
        parts.push(string(rest));
        node.kind = Kind::List(parts, None);
    }
}
