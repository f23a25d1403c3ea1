//! Plans, their bodies, and code in braces.

use super::{Parsed, Parser};
use crate::diagnostic::Diagnostic;
use crate::lexer::Token;
use crate::source::Span;
use crate::syntax::{Kind, Node};
use crate::term::{Change, Name, Op, Trigger};

impl Parser<'_> {
    /// `@name[flags]`, where either part may be left out.
    pub(super) fn label(&mut self) -> Parsed<Option<Node>> {
        self.after("@", |parser| if parser.is("[") { parser.flags() } else { parser.literal() })
    }

    /// `[flags]`, as a label with no name.
    pub(super) fn flags(&mut self) -> Parsed<Node> {
        let list = self.list()?;
        let (name, span) = (Name::new("unlabelled"), list.span);
        Ok(Node {
            kind: Kind::Compound { op: Op::Plain, name, args: Vec::new(), annotations: Some(list.into()) },
            span,
        })
    }

    pub(super) fn plan(&mut self, label: Option<Node>) -> Parsed<Node> {
        let start = self.span();
        let trigger = self.trigger()?;
        let mut parts = self.plan_parts(label, trigger)?;
        if self.is(":-") || self.is("->") {
            return Err(self.expected("`<-`").hint("a plan is `trigger : context <- steps.`").into());
        }
        self.full_stop("the plan")?;
        // Braces after a plan hold sub-plans, unless they are a directive.
        if self.is("{") && matches!(self.peek_at(1), Token::Symbol("+" | "-" | "^" | "@" | "}")) {
            self.clauses(
                |_| false,
                |parser| {
                    let label = parser.label()?;
                    parts.push(parser.plan(label)?);
                    Ok(())
                },
            )?;
        }
        Ok(Node::operation(Op::Plan, parts, self.since(start)))
    }

    pub(super) fn plan_parts(&mut self, label: Option<Node>, trigger: Node) -> Parsed<Vec<Node>> {
        let span = trigger.span;
        let context = self.after(":", Parser::formula)?.filter(|context| context.name() != "true");
        let until = self.after("<:", Parser::formula)?;
        let body = self.after("<-", Parser::body)?.unwrap_or_else(|| Node::operation(Op::Body, Vec::new(), span));
        let [label, context, until] = [label, context, until].map(|part| part.unwrap_or_else(|| Node::absent(span)));
        Ok(vec![label, trigger, context, until, body])
    }

    pub(super) fn trigger(&mut self) -> Parsed<Node> {
        let start = self.span();
        let (trigger, length) = match (self.peek(), self.peek_at(1)) {
            (Token::Symbol("+"), Token::Symbol("!")) => (Trigger::Achieve, 2),
            (Token::Symbol("-"), Token::Symbol("!")) => (Trigger::Failed, 2),
            (Token::Symbol("+"), Token::Symbol("?")) => (Trigger::Test, 2),
            (Token::Symbol("-"), Token::Symbol("?")) => (Trigger::TestFailed, 2),
            (Token::Symbol("^"), Token::Symbol("!")) => (Trigger::State, 2),
            (Token::Symbol("+"), _) => (Trigger::Added, 1),
            (Token::Symbol("-"), _) => (Trigger::Removed, 1),
            _ => return Err(self.expected("a trigger such as `+belief` or `+!goal`")),
        };
        self.at += length;
        let literal = self.literal()?;
        Ok(Node::operation(Op::Trigger(trigger), vec![literal], self.since(start)))
    }

    /// Steps, up to whatever closes them.
    pub(super) fn body(&mut self) -> Parsed<Node> {
        let start = self.span();
        let mut steps = Vec::new();
        while !(self.is("}") || !steps.is_empty() && (self.is(".") || self.is(")"))) {
            if let Some(statement) = self.statement()? {
                steps.push(statement);
                self.semicolon()?;
                continue;
            }
            steps.push(self.chain(Op::ForkAny, |parser| parser.chain(Op::ForkAll, Parser::step))?);
            if !self.semicolon()? {
                break;
            }
        }
        Ok(Node::operation(Op::Body, steps, self.since(start)))
    }

    /// Says whether there was one.
    fn semicolon(&mut self) -> Parsed<bool> {
        if !self.eat(";") {
            return Ok(false);
        }
        self.plan_after_semicolon().map_or(Ok(true), |error| Err(error.into()))
    }

    pub(super) fn block(&mut self) -> Parsed<Node> {
        let open = self.span();
        self.expect("{")?;
        let body = self.nested(Parser::body)?;
        if self.is(".") {
            return Err(self
                .expected("`;` or `}`")
                .hint("inside braces, steps are separated by `;` and take no `.`")
                .into());
        }
        if self.eat("}") { Ok(body) } else { Err(self.unclosed(open, "`;` or `}`")) }
    }

    fn statement(&mut self) -> Parsed<Option<Node>> {
        let start = self.span();
        let Some(op) = [Op::If, Op::For, Op::While].into_iter().find(|op| self.eat(op.symbol())) else {
            return Ok(None);
        };
        let mut parts = Vec::new();
        loop {
            self.expect("(")?;
            parts.push(self.formula()?);
            self.expect(")")?;
            parts.push(self.block()?);
            if op == Op::If && self.is("else") && *self.peek_at(1) == Token::Word("if") {
                self.at += 2;
            } else if op != Op::If || !self.eat("elif") {
                break;
            }
        }
        if op == Op::If {
            parts.extend(self.after("else", Parser::block)?);
        }
        Ok(Some(Node::operation(op, parts, self.since(start))))
    }

    fn step(&mut self) -> Parsed<Node> {
        let start = self.span();
        let (op, length) = match (self.peek(), self.peek_at(1)) {
            (Token::Symbol("!"), _) => (Op::Achieve, 1),
            (Token::Symbol("!!"), _) => (Op::Spawn, 1),
            (Token::Symbol("?"), _) => (Op::Test, 1),
            (Token::Symbol("+" | "-"), Token::Symbol("!" | "?")) => return Err(self.no_step()),
            (Token::Symbol("+"), Token::Symbol("+")) => (Op::Change(Change::AddApart), 2),
            (Token::Symbol("+"), Token::Symbol(">")) => (Op::Change(Change::AddLast), 2),
            (Token::Symbol("+"), Token::Symbol("<")) => (Op::Change(Change::Add), 2),
            (Token::Symbol("+"), _) => (Op::Change(Change::Add), 1),
            (Token::Symbol("-"), Token::Symbol("+")) => (Op::Change(Change::Replace), 2),
            (Token::Symbol("-"), Token::Symbol("-")) => (Op::Change(Change::RemoveApart), 2),
            (Token::Symbol("-"), _) => (Op::Change(Change::Remove), 1),
            (Token::Symbol("("), _) if self.brackets_hold_steps() => {
                self.advance();
                let body = self.nested(Parser::body)?;
                return self.expect(")").map(|()| body);
            }
            (Token::Symbol("." | ";"), _) | (Token::End, _) => return Err(self.no_step()),
            _ => return self.formula(),
        };
        self.at += length;
        let operand = if op == Op::Test || self.is("{") || self.is("(") { self.formula()? } else { self.literal()? };
        Ok(Node::operation(op, vec![operand], self.since(start)))
    }

    /// Whether the `(` ahead opens steps, not a formula. Looking ahead avoids parsing nested brackets twice.
    fn brackets_hold_steps(&self) -> bool {
        let (mut depth, mut braces) = (0, 0);
        for (offset, (token, _)) in self.tokens[self.at..].iter().enumerate() {
            match token {
                Token::Symbol("(") => depth += 1,
                Token::Symbol(")") if depth == 1 => return false,
                Token::Symbol(")") => depth -= 1,
                Token::Symbol("{") => braces += 1,
                Token::Symbol("}") => braces -= 1,
                Token::Symbol(";" | "!" | "!!" | "?" | "|&|" | "|||") | Token::Word("if" | "for" | "while")
                    if braces == 0 =>
                {
                    return true;
                }
                Token::Symbol("+" | "-") if offset == depth => {
                    return matches!(self.peek_at(offset + 1), Token::Symbol("+" | "-" | ">" | "<" | "~"))
                        || matches!(self.peek_at(offset + 1), Token::Word(word) if !word.contains('.'));
                }
                Token::Symbol(".") => return false,
                _ => {}
            }
        }
        false
    }

    /// A plan, a trigger, a rule or a body as a term.
    pub(super) fn quoted(&mut self) -> Parsed<Node> {
        let start = self.span();
        self.expect("{")?;
        let label = self.label()?;
        let (op, parts) = if label.is_some() || self.braces_hold_plan() {
            let trigger = self.trigger()?;
            if label.is_none() && self.is("}") {
                self.advance();
                return Ok(trigger);
            }
            (Op::Plan, self.plan_parts(label, trigger)?)
        } else {
            let body = self.body()?;
            match (self.after(":-", Parser::formula)?, body.args()) {
                (None, steps) => (Op::Body, steps.to_vec()),
                (Some(condition), [head]) if head.may_be_literal() => (Op::Rule, vec![head.clone(), condition]),
                _ => return Err(wrong_head(body.span)),
            }
        };
        self.expect("}")?;
        Ok(Node::operation(op, parts, self.since(start)))
    }

    /// `{ +b }` is a step and `{ +b <- ... }` is a plan.
    fn braces_hold_plan(&self) -> bool {
        if !(self.is("+") || self.is("-") || self.is("^")) {
            return false;
        }
        let decides = |token: &&Token| matches!(token, Token::Symbol(":" | "<:" | "<-" | ";" | "{" | "}"));
        matches!(self.peek_at(1), Token::Symbol("!" | "?"))
            || matches!(
                self.tokens[self.at..].iter().map(|(token, _)| token).find(decides),
                Some(Token::Symbol(":" | "<:" | "<-"))
            )
    }
}

fn wrong_head(span: Span) -> Box<Diagnostic> {
    Diagnostic::error(span, "a rule's head must be one literal").hint("write `{ head :- condition }`").into()
}
