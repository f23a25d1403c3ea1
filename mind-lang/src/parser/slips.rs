//! Slips that beginners make, and habits from other languages. Each is recognised only in text that is wrong anyway.

use super::Parser;
use crate::diagnostic::Diagnostic;
use crate::lexer::Token;
use crate::syntax::Item;

const PLAN_END: &str = "a plan ends with `.`, and `;` only separates its steps";

impl Parser<'_> {
    fn behind(&self, back: usize) -> &Token<'_> {
        self.at.checked_sub(back).map_or(&Token::End, |at| &self.tokens[at].0)
    }

    /// The error for what stands where a term should.
    pub(super) fn no_term(&self) -> Box<Diagnostic> {
        let is_argument = match (self.behind(2), self.behind(1)) {
            (Token::Word("if" | "elif" | "while" | "for" | "not"), Token::Symbol("(")) => false,
            (Token::Word(_), Token::Symbol("(")) | (_, Token::Symbol("," | "[")) => true,
            _ => false,
        };
        let hint = match (self.behind(1), self.peek()) {
            (_, Token::Symbol("!" | "!!")) if is_argument => {
                "a goal is passed without its `!`, as in `.send(bob, achieve, go)`; \"not\" is `not`"
            }
            (_, Token::Symbol("!" | "!!")) => {
                "\"not\" is `not`, as in `not busy`; `!` posts a goal, and only as a step"
            }
            (_, Token::Symbol("?")) => "leave out the `?`, which only begins a step",
            (Token::Symbol("="), Token::Symbol("<" | "<-")) => "\"at most\" is `<=`",
            (Token::Symbol("<"), Token::Symbol(">")) | (Token::Symbol("/"), Token::Symbol("=")) => {
                "\"is not equal\" is `\\==`"
            }
            (Token::Symbol("=="), Token::Symbol("=")) => "\"is equal\" is `==`",
            (Token::Symbol("+" | "-" | "*"), Token::Symbol("=")) => {
                "a variable keeps its value, so name a new one, as in `M = N + 1`"
            }
            (Token::Symbol(","), Token::Symbol(")" | "]")) => "remove the last `,`",
            _ => return self.expected("a term"),
        };
        self.expected("a term").hint(hint).into()
    }

    /// The error for what stands where a step should.
    pub(super) fn no_step(&self) -> Box<Diagnostic> {
        let error = self.expected("a step");
        match (self.behind(1), self.peek()) {
            (Token::Symbol(";"), Token::End) => error.hint(PLAN_END).into(),
            (_, Token::Symbol("+" | "-")) => error
                .hint("a step is `!goal` or `?belief`; a sign before that begins a plan, so the last must end with `.`")
                .into(),
            _ => error,
        }
    }

    /// Just after a `;`: the error, if the next plan begins here.
    pub(super) fn plan_after_semicolon(&self) -> Option<Diagnostic> {
        let error =
            || Diagnostic::error(self.tokens[self.at - 1].1, "expected `.` before the next plan, but found `;`");
        self.is_at_plan().then(|| error().hint(PLAN_END))
    }

    /// Whether a label comes next, or a trigger with a context or a body.
    fn is_at_plan(&self) -> bool {
        if !matches!(self.peek(), Token::Symbol("+" | "-" | "^")) {
            return self.is("@");
        }
        let literal = self.at + 1 + usize::from(matches!(self.peek_at(1), Token::Symbol("!" | "?")));
        let mut depth = 0usize;
        for (token, _) in &self.tokens[literal..] {
            match token {
                Token::Symbol("(" | "[") => depth += 1,
                Token::Symbol(")" | "]") if depth > 0 => depth -= 1,
                Token::Symbol(";" | "." | "{") => return false,
                Token::Symbol("~" | "::") => {}
                Token::Symbol(symbol) if depth == 0 => return matches!(*symbol, ":" | "<-" | "<:"),
                _ => {}
            }
        }
        false
    }

    /// Where an item begins: what to say in place of its error, if it looks like a step.
    pub(super) fn stray_step(&self) -> Option<Diagnostic> {
        let follows_plan = matches!(self.items.last(), Some(Item::Plan(_)));
        let is_step = match (self.peek(), self.peek_at(1)) {
            (Token::Word("if" | "for" | "while"), Token::Symbol("("))
            | (Token::Symbol("?" | "!!"), _)
            | (Token::Symbol("-"), Token::Symbol("+"))
            | (Token::Variable(_), Token::Symbol("=")) => true,
            (Token::Word(word), next) => {
                word.starts_with('.') || follows_plan && word.contains('.') && *next == Token::Symbol("(")
            }
            _ => false,
        };
        let hint = match follows_plan {
            true => "a `.` has ended the plan before it: put `;` between steps, and `.` only after the last",
            false => "steps belong in a plan's body, as in `!start. +!start <- .print(hello).`",
        };
        is_step.then(|| Diagnostic::error(self.span(), "this step is outside any plan").hint(hint))
    }

    /// The hint for what stands where the `.` after `what` should.
    pub(super) fn hint_for_full_stop(&self, what: &str) -> String {
        match self.peek() {
            Token::Symbol(",") => "steps are separated by `;`, and conditions joined by `&`".to_owned(),
            Token::Symbol(";") => {
                format!("end {what} with `.`; a `;` separates steps, after a plan's `<-` and before its `.`")
            }
            Token::Word("and" | "or") => "\"and\" is `&`, and \"or\" is `|`".to_owned(),
            Token::Word("is") => "arithmetic needs only `=`, as in `M = N + 1`".to_owned(),
            _ => format!("end {what} with `.` and a space, or put `;` between steps"),
        }
    }
}
