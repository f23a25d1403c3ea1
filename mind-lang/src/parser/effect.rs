//! `effect [cost(C)] action : context <- changes.`

use super::{Parsed, Parser};
use crate::diagnostic::Diagnostic;
use crate::lexer::Token;
use crate::syntax::Node;
use crate::term::{Op, Trigger};

impl Parser<'_> {
    /// Whether the word `effect` begins one. `effect(x).` and `effect[a].` are beliefs.
    pub(super) fn is_at_effect(&self) -> bool {
        let (mut ahead, mut depth) = (1, 0);
        loop {
            match self.peek_at(ahead) {
                Token::Symbol("[") => depth += 1,
                Token::Symbol("]") => depth -= 1,
                Token::End => return false,
                token if depth <= 0 => return matches!(token, Token::Word(_) | Token::Quoted(_)),
                _ => {}
            }
            ahead += 1;
        }
    }

    pub(super) fn effect(&mut self) -> Parsed<Node> {
        let start = self.span();
        self.advance();
        let flags = self.is("[").then(|| self.flags()).transpose()?;
        let action = self.literal()?;
        if action.name() == "cost" && matches!(self.peek(), Token::Word(_) | Token::Quoted(_)) {
            let error = Diagnostic::error(action.span, "an effect's flags go in brackets");
            return Err(error.hint("write `effect [cost(N)] action`").into());
        }
        if action.op() != Some(Op::Plain) {
            let error = Diagnostic::error(action.span, "this cannot have an effect");
            return Err(error.hint("name an action or a behavior, such as `buy(Thing)`").into());
        }
        let span = action.span;
        let parts = self.plan_parts(flags, Node::operation(Op::Trigger(Trigger::Achieve), vec![action], span))?;
        if self.is(":-") || self.is("->") {
            return Err(self.expected("`<-`").hint("an effect is `effect action : context <- changes.`").into());
        }
        self.full_stop("the effect")?;
        Ok(Node::operation(Op::Plan, parts, self.since(start)))
    }
}
