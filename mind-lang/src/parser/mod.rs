//! Tokens to [`Item`]s, by recursive descent. After a mistake it goes on at the next item, to report all in one pass.

mod behavior;
mod directive;
mod effect;
mod emotion;
mod pattern;
mod plan;
mod slips;
mod term;
#[cfg(test)]
mod tests;

use crate::diagnostic::Diagnostic;
use crate::lexer::{self, Token};
use crate::source::Span;
use crate::syntax::{Item, Node};
use crate::term::Op;

/// How deep source text may nest.
pub const MAX_NESTING: usize = 256;
/// More errors than this in one file are noise.
const MAX_ERRORS: usize = 50;

type Parsed<T> = Result<T, Box<Diagnostic>>;

pub(crate) struct Parser<'a> {
    text: &'a str,
    tokens: Vec<(Token<'a>, Span)>,
    at: usize,
    nesting: usize,
    pub max_nesting: usize,
    /// The text nests too deep. Whatever else could be said of it would be noise.
    lost: bool,
    /// The namespace of literals that name none. Inside arguments it is the default one.
    namespace: Option<String>,
    /// What `::` and `this_ns` mean.
    own_namespace: Option<String>,
    /// Namespaces that this file declared local.
    locals: Vec<String>,
    /// What is open until an `{ end }`.
    sections: Vec<directive::Section>,
    items: Vec<Item>,
    /// What tells this file's local namespaces from those of others.
    pub locals_mark: u32,
    /// The name, arity and predicate of each `{ register_function }`.
    functions: Vec<(String, usize, String)>,
    errors: Vec<Diagnostic>,
}

impl<'a> Parser<'a> {
    pub fn new(file: u32, text: &'a str, namespace: Option<String>) -> Parser<'a> {
        let (tokens, own_namespace) = (lexer::tokens(file, text), namespace.clone());
        let (at, nesting, locals, sections, items, functions, errors) = Default::default();
        Parser {
            text,
            tokens,
            at,
            nesting,
            max_nesting: MAX_NESTING,
            lost: false,
            namespace,
            own_namespace,
            locals,
            sections,
            items,
            locals_mark: file,
            functions,
            errors,
        }
    }

    /// Every item that could be read, and what is wrong with the others.
    pub fn file(mut self) -> (Vec<Item>, Vec<Diagnostic>) {
        while *self.peek() != Token::End && self.errors.len() < MAX_ERRORS {
            let item = self.recovering(Parser::item).flatten();
            self.items.extend(item);
        }
        if let Some(directive::Section { span, .. }) = self.sections.pop().filter(|_| !self.lost) {
            self.errors.push(Diagnostic::error(span, "this section never ends").hint("close it with `{ end }`"));
        }
        (self.items, self.errors)
    }

    /// The whole text as one term.
    pub fn lone_term(mut self) -> Parsed<Node> {
        let node = self.formula()?;
        if *self.peek() == Token::End { Ok(node) } else { Err(self.expected("the end of the term")) }
    }

    fn item(&mut self) -> Parsed<Option<Item>> {
        let stray = self.stray_step();
        self.declaration().map_err(|error| stray.map_or(error, Box::new))
    }

    fn declaration(&mut self) -> Parsed<Option<Item>> {
        let label = self.label()?;
        Ok(Some(match (self.peek(), self.peek_at(1)) {
            (Token::Word("behavior" | "behaviour" | "joint"), Token::Word(_) | Token::Quoted(_)) => {
                Item::Behavior(self.behavior(label)?)
            }
            (Token::Symbol("+" | "-" | "^"), _) => Item::Plan(self.plan(label)?),
            _ if label.is_some() => return Err(self.expected("a plan after the label")),
            (Token::Word("emotion"), Token::Word(_)) => Item::Emotion(self.emotion()?),
            (Token::Word("remember"), Token::Word(_) | Token::Quoted(_) | Token::Symbol("~")) => self.remember()?,
            (Token::Word("effect"), _) if self.is_at_effect() => Item::Effect(self.effect()?),
            (Token::Symbol("{"), _) => return self.directive(),
            (Token::Symbol("!"), _) => {
                self.advance();
                let goal = self.literal()?;
                self.refuse_body("a plan for a goal begins with `+!`")?;
                self.full_stop("the goal")?;
                Item::Goal(goal)
            }
            (Token::Word(word), Token::Word(_)) if !word.contains('.') && self.on_one_line() => {
                let error = Diagnostic::error(self.span(), format!("`{word}` does not begin a declaration"));
                return Err(error
                    .hint("a belief ends with `.`")
                    .suggest(word, ["behavior", "joint", "emotion", "remember", "effect"])
                    .into());
            }
            (Token::Word(_) | Token::Quoted(_) | Token::Variable(_) | Token::Symbol("~" | "::"), _) => self.belief()?,
            _ => return Err(self.expected("a belief, a goal, a plan or a behavior")),
        }))
    }

    fn belief(&mut self) -> Parsed<Item> {
        let head = self.literal()?;
        if head.op() != Some(Op::Plain) {
            let hint = "a belief begins with a small letter, and has no `.` in its name";
            return Err(Diagnostic::error(head.span, "this cannot be a belief").hint(hint).into());
        }
        let body = self.after(":-", Parser::formula)?;
        self.refuse_body("a plan begins with `+`, `-` or `+!`, and a rule uses `:-`")?;
        self.full_stop(if body.is_some() { "the rule" } else { "the belief" })?;
        Ok(Item::Belief(head, body))
    }

    /// `remember enemy(_) for 5s.`
    fn remember(&mut self) -> Parsed<Item> {
        self.advance();
        let pattern = self.literal()?;
        if pattern.op() != Some(Op::Plain) || !pattern.annotations().is_empty() {
            let error = Diagnostic::error(pattern.span, "this is not a pattern for beliefs");
            return Err(error.hint("write one such as `enemy(_)`, with no annotations").into());
        }
        self.expect("for")?;
        let time = self.fixed_time()?;
        self.full_stop("`remember`")?;
        Ok(Item::Remember(pattern, time.ceil() as u64))
    }

    /// A length of time that is written as a number.
    fn fixed_time(&mut self) -> Parsed<f64> {
        let span = self.span();
        let time = self.signed_number()?;
        if time >= 1.0 && time.is_finite() {
            return Ok(time);
        }
        let error = Diagnostic::error(self.since(span), "this time must be at least 1 ms");
        Err(error.hint("write one such as 500ms, 30s or 2min").into())
    }

    fn refuse_body(&self, hint: &str) -> Parsed<()> {
        if self.is("<-") || self.is(":") { Err(self.expected("`.`").hint(hint).into()) } else { Ok(()) }
    }

    /// Runs `parse`. If that fails, notes why, and skips to the next line that is indented no further than it began.
    fn recovering<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Option<T> {
        let (first, nesting, namespace) = (self.at, self.nesting, self.namespace.clone());
        let mut error = match parse(self) {
            Ok(parsed) => return Some(parsed),
            Err(error) => error,
        };
        (self.nesting, self.namespace) = (nesting, namespace);
        if self.lost {
            return None;
        }
        let column = self.indent(first).unwrap_or(0);
        let begins_item = |parser: &Self, at: usize| {
            parser.indent(at).is_some_and(|indent| indent <= column)
                && !matches!(
                    parser.tokens[at].0,
                    Token::Symbol("}" | ")" | "]" | "<-" | "->" | ":" | "&" | "|") | Token::End
                )
        };
        let line_start = (first + 1..=self.at).rev().find(|at| self.indent(*at).is_some());
        if let Some(at) = line_start.filter(|at| begins_item(self, *at) && self.ends_term(at - 1)) {
            // What looks like the next item was read as more of this one.
            *error = self.unended(at);
            self.at = at;
        } else {
            let depth =
                |token: &Token| i32::from(*token == Token::Symbol("{")) - i32::from(*token == Token::Symbol("}"));
            let mut braces: i32 = self.tokens[first..self.at].iter().map(|(token, _)| depth(token)).sum();
            while *self.peek() != Token::End {
                let closes_outer = braces <= 0 && self.is("}") && nesting > 0;
                if self.at > first && (closes_outer || begins_item(self, self.at)) {
                    break;
                }
                braces += depth(self.peek());
                self.advance();
            }
        }
        self.errors.push(*error);
        None
    }

    /// The mistake of a line that simply stops before this token.
    fn unended(&self, at: usize) -> Diagnostic {
        let end = self.tokens[at.saturating_sub(1)].1;
        Diagnostic::error(Span { start: end.end, ..end }, "expected `.` or `;` here")
            .hint("`.` ends a plan or a belief, and `;` separates steps")
    }

    fn unclosed(&self, open: Span, what: &str) -> Box<Diagnostic> {
        let error = self.expected(what);
        if let Token::Bad(..) = self.peek() {
            return error;
        }
        let (before, bracket) = self.text[..open.end as usize].split_at(open.start as usize);
        let (line, column) = (before.split('\n').count(), before.rsplit('\n').next().unwrap_or("").chars().count() + 1);
        error.hint(format!("the `{bracket}` at line {line}, column {column} is still open")).into()
    }

    fn ends_term(&self, at: usize) -> bool {
        !matches!(self.tokens[at].0, Token::Symbol(symbol) if !matches!(symbol, ")" | "]" | "}"))
    }

    /// How far a token is indented, if it is the first on its line.
    fn indent(&self, at: usize) -> Option<usize> {
        let gap_start = at.checked_sub(1).map_or(0, |before| self.tokens[before].1.end as usize);
        let gap = self.text.get(gap_start..self.tokens[at].1.start as usize)?;
        gap.rfind('\n').map(|newline| gap.len() - newline - 1).or((at == 0).then_some(gap.len()))
    }

    fn on_one_line(&self) -> bool {
        self.at + 1 < self.tokens.len() && self.indent(self.at + 1).is_none()
    }

    /// The clauses between braces. A bad one is noted and skipped.
    /// `is_outside` knows what can only come after them, so that one missing `}` is one error.
    fn clauses(
        &mut self,
        is_outside: fn(&Self) -> bool,
        mut clause: impl FnMut(&mut Self) -> Parsed<()>,
    ) -> Parsed<()> {
        let open = self.span();
        self.expect("{")?;
        self.nested(|parser| {
            while !parser.eat("}") {
                let unclosed = || Diagnostic::error(open, "this `{` is never closed").hint("add `}` where it ends");
                if *parser.peek() == Token::End || parser.errors.len() >= MAX_ERRORS {
                    return Err(unclosed().into());
                }
                if is_outside(parser) {
                    parser.errors.push(unclosed());
                    break;
                }
                parser.recovering(&mut clause);
            }
            Ok(())
        })
    }

    /// Whether a plan, a goal, a behavior or an emotion begins at the left margin.
    fn is_at_declaration(&self) -> bool {
        self.indent(self.at) == Some(0)
            && matches!(
                (self.peek(), self.peek_at(1)),
                (Token::Symbol("@" | "!"), _)
                    | (Token::Symbol("+" | "-"), Token::Symbol("!" | "?") | Token::Word(_))
                    | (
                        Token::Word("behavior" | "behaviour" | "joint" | "emotion" | "remember" | "effect"),
                        Token::Word(_)
                    )
            )
            && !matches!(self.peek_at(1), Token::Word(word) if word.contains('.') || matches!(*word, "above" | "below"))
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        self.deepen()?;
        let parsed = stacker::maybe_grow(128 << 10, 4 << 20, || parse(self));
        self.nesting -= 1;
        parsed
    }

    fn deepen(&mut self) -> Parsed<()> {
        self.nesting += 1;
        if self.nesting + self.sections.len() <= self.max_nesting {
            return Ok(());
        }
        let error = Diagnostic::error(self.span(), format!("this nests deeper than the limit of {}", self.max_nesting));
        let error = error.hint("lists are flat, and may be of any length");
        self.errors.push(error.clone());
        (self.lost, self.at) = (true, self.tokens.len() - 1);
        Err(error.into())
    }

    fn peek(&self) -> &Token<'a> {
        &self.tokens[self.at].0
    }

    fn peek_at(&self, ahead: usize) -> &Token<'a> {
        self.tokens.get(self.at + ahead).map_or(&Token::End, |(token, _)| token)
    }

    fn span(&self) -> Span {
        self.tokens[self.at].1
    }

    /// From `start` to the end of the last token read.
    fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.at.saturating_sub(1)].1)
    }

    fn advance(&mut self) {
        self.at = (self.at + 1).min(self.tokens.len() - 1);
    }

    /// Whether this symbol or word comes next.
    fn is(&self, text: &str) -> bool {
        matches!(self.peek(), Token::Symbol(next) | Token::Word(next) if *next == text)
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.is(text);
        if found {
            self.advance();
        }
        found
    }

    fn after<T>(&mut self, text: &str, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<Option<T>> {
        self.eat(text).then(|| parse(self)).transpose()
    }

    /// One or more, with a separator between them.
    fn separated<T>(&mut self, separator: &str, mut parse: impl FnMut(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut parts = vec![parse(self)?];
        while self.eat(separator) {
            parts.push(parse(self)?);
        }
        Ok(parts)
    }

    fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.eat(text) { Ok(()) } else { Err(self.expected(&format!("`{text}`"))) }
    }

    fn full_stop(&mut self, what: &str) -> Parsed<()> {
        if self.eat(".") {
            return Ok(());
        }
        let error = self.expected(&format!("`.` at the end of {what}"));
        Err(match self.peek() {
            Token::Bad(..) => error,
            Token::Word(_) | Token::Variable(_) | Token::Symbol("!" | "!!" | "?") if self.indent(self.at).is_some() => {
                self.unended(self.at).into()
            }
            _ => error.hint(self.hint_for_full_stop(what)).into(),
        })
    }

    /// The `.` after a clause, which the last one in braces may leave out.
    fn clause_end(&mut self, what: &str) -> Parsed<()> {
        if self.is("}") { Ok(()) } else { self.full_stop(what) }
    }

    fn word(&mut self, what: &str) -> Parsed<&'a str> {
        let Token::Word(word) = *self.peek() else { return Err(self.expected(what)) };
        self.advance();
        Ok(word)
    }

    /// The name of something in the game, which may need quotes.
    fn name(&mut self, what: &str) -> Parsed<String> {
        let Token::Quoted(name) = self.peek().clone() else { return self.word(what).map(str::to_owned) };
        self.advance();
        Ok(name)
    }

    fn signed_number(&mut self) -> Parsed<f64> {
        let sign = if self.eat("-") { -1.0 } else { 1.0 };
        self.eat("+");
        let Token::Number(value) = *self.peek() else { return Err(self.expected("a number")) };
        self.advance();
        Ok(sign * value)
    }

    fn expected(&self, what: &str) -> Box<Diagnostic> {
        let span = self.span();
        let found = match self.peek() {
            Token::Bad(message, hint) => return Diagnostic::error(span, message).hint(hint).into(),
            Token::End => "the end of the text".to_owned(),
            _ => {
                format!("`{}`", self.text[span.start as usize..span.end as usize].chars().take(40).collect::<String>())
            }
        };
        Diagnostic::error(span, format!("expected {what}, but found {found}")).hint(format!("write {what} here")).into()
    }
}
