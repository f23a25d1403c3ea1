//! Declarations, found from tokens alone, so that the one being typed is there like the others.

use crate::lexer::{self, Token};
use crate::program::Phase;
use crate::source::Span;
use crate::term::Trigger;

/// What a [`Declaration`] declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Declared {
    /// An initial belief.
    Belief,
    /// `head :- condition.`
    Rule,
    /// An initial goal.
    Goal,
    /// A plan.
    Plan(Trigger),
    /// A behavior, joint or not.
    Behavior,
    /// A role of a joint behavior.
    Role,
    /// A phase of a behavior.
    Phase,
    /// An emotion.
    Emotion,
    /// A threshold of an emotion.
    Threshold,
    /// A `remember`.
    Remember,
    /// An `effect`. Its name is its action's.
    Effect,
    /// An include or a namespace.
    Directive,
    /// Text that begins like none of these.
    Unknown,
}

/// Something at the top of a file, or a part of a behavior or an emotion.
#[derive(Clone, Debug)]
pub struct Declaration {
    /// What it is.
    pub kind: Declared,
    /// Its name, without a namespace.
    pub name: String,
    /// How many arguments it has.
    pub arity: usize,
    /// Its name in the source.
    pub name_span: Span,
    /// From after its label to before its body: the trigger and the context of a plan.
    pub heading: Span,
    /// All of it.
    pub span: Span,
    /// The name after `@`.
    pub label: Option<String>,
    /// For a sub-plan, the position of its parent in the file's outline.
    pub parent: Option<usize>,
    /// Roles and phases, or thresholds.
    pub parts: Vec<Declaration>,
}

/// A file's tokens. Looking past either end finds nothing.
pub(super) struct Lexed<'a> {
    text: &'a str,
    pub tokens: Vec<(Token<'a>, Span)>,
}

impl<'a> Lexed<'a> {
    pub fn new(file: u32, text: &'a str) -> Lexed<'a> {
        Lexed { text, tokens: lexer::tokens(file, text) }
    }

    pub fn token(&self, at: usize) -> &Token<'a> {
        self.tokens.get(at).map_or(&Token::End, |(token, _)| token)
    }

    pub fn span(&self, at: usize) -> Span {
        self.tokens[at.min(self.tokens.len() - 1)].1
    }

    /// A symbol or a word. Any other token is empty.
    pub fn spelling(&self, at: usize) -> &'a str {
        match self.token(at) {
            Token::Word(text) | Token::Symbol(text) => text,
            _ => "",
        }
    }

    /// The spelling of the token that is `back` places before another.
    pub fn before(&self, at: usize, back: usize) -> &'a str {
        self.spelling(at.wrapping_sub(back))
    }

    pub fn name(&self, at: usize) -> Option<&str> {
        match self.token(at) {
            Token::Word(name) => Some(name),
            Token::Quoted(name) => Some(name),
            _ => None,
        }
    }

    /// How many arguments follow the name at `at`, and the position after them.
    pub fn arguments(&self, at: usize) -> (usize, usize) {
        if self.spelling(at + 1) == "(" { self.bracketed(at + 1) } else { (0, at + 1) }
    }

    /// Brackets that are never closed end with the next `.` or `<-`, or once they nest too deep to be a term.
    fn bracketed(&self, open: usize) -> (usize, usize) {
        let (mut depth, mut count) = (0, 1);
        for at in open..self.tokens.len() {
            match self.spelling(at) {
                "(" | "[" | "{" if depth > 256 => return (count, at),
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" if depth == 1 => return (count, at + 1),
                ")" | "]" | "}" => depth -= 1,
                "," if depth == 1 => count += 1,
                "." => return (count, at),
                "<-" | ";" if depth == 1 => return (count, at),
                _ => {}
            }
        }
        (count, self.tokens.len() - 1)
    }

    /// How far a token is indented, if it is the first on its line.
    fn indent(&self, at: usize) -> Option<usize> {
        let gap_start = at.checked_sub(1).map_or(0, |before| self.span(before).end as usize);
        let gap = self.text.get(gap_start..self.span(at).start as usize)?;
        gap.rfind('\n').map(|newline| gap.len() - newline - 1).or((at == 0).then_some(gap.len()))
    }

    pub fn outline(&self) -> Vec<Declaration> {
        let (mut outline, mut parents, mut at) = (Vec::new(), Vec::new(), 0);
        while *self.token(at) != Token::End {
            match (self.spelling(at), self.spelling(at + 1)) {
                ("{", "+" | "-" | "^" | "@" | "}") => parents.push(outline.len().checked_sub(1)),
                ("}", _) => drop(parents.pop()),
                _ => {
                    let (declaration, end) = self.declaration(at);
                    outline.push(Declaration { parent: parents.last().copied().flatten(), ..declaration });
                    at = end - 1;
                }
            }
            at += 1;
        }
        outline
    }

    /// The declaration that begins at `start`, and the position after it.
    fn declaration(&self, start: usize) -> (Declaration, usize) {
        let head = self.after_label(start);
        let (kind, name) = self.opening(head);
        let end = self.end(start, head, kind);
        let mut name = name + if self.spelling(name + 1) == "::" { 2 } else { 0 };
        name += usize::from(self.spelling(name) == "::");
        name += usize::from(self.spelling(name) == "~");
        let body = (head + 1..end).find(|at| matches!(self.spelling(*at), "<-" | ":-" | "{" | ".")).unwrap_or(end);
        let kind = if kind == Declared::Belief && self.spelling(body) == ":-" { Declared::Rule } else { kind };
        let mut declaration = self.part(kind, name.min(end - 1), start, end);
        declaration.heading = self.span(head.min(end - 1)).to(self.span(body - 1));
        declaration.label = self.name(start + 1).filter(|_| head > start).map(str::to_owned);
        declaration.parts = match kind {
            Declared::Behavior => self.roles_and_phases(body, end),
            Declared::Emotion => self.thresholds(body, end),
            _ => Vec::new(),
        };
        (declaration, end)
    }

    fn part(&self, kind: Declared, name: usize, start: usize, end: usize) -> Declaration {
        let span = self.span(start).to(self.span(end - 1));
        Declaration {
            kind,
            name: self.name(name).unwrap_or_default().to_owned(),
            arity: self.arguments(name).0,
            name_span: self.span(name),
            heading: span,
            span,
            label: None,
            parent: None,
            parts: Vec::new(),
        }
    }

    fn after_label(&self, start: usize) -> usize {
        if self.spelling(start) != "@" {
            return start;
        }
        let flags = if self.name(start + 1).is_some() { self.arguments(start + 1).1 } else { start + 1 };
        if self.spelling(flags) == "[" { self.bracketed(flags).1 } else { flags }
    }

    /// What begins at `head`, and where its name is.
    fn opening(&self, head: usize) -> (Declared, usize) {
        let named = self.name(head + 1).is_some() && self.indent(head + 1).is_none();
        let after_flags = || self.bracketed(head + 1).1;
        let (kind, length) = match (self.spelling(head), self.spelling(head + 1)) {
            ("behavior" | "behaviour" | "joint", _) if named => (Declared::Behavior, 1),
            ("emotion", _) if named => (Declared::Emotion, 1),
            ("remember", next) if named || next == "~" => (Declared::Remember, 1),
            ("effect", _) if named => (Declared::Effect, 1),
            ("effect", "[") if self.name(after_flags()).is_some() => (Declared::Effect, after_flags() - head),
            ("+", "!") => (Declared::Plan(Trigger::Achieve), 2),
            ("-", "!") => (Declared::Plan(Trigger::Failed), 2),
            ("^", "!") => (Declared::Plan(Trigger::State), 2),
            ("+", "?") => (Declared::Plan(Trigger::Test), 2),
            ("-", "?") => (Declared::Plan(Trigger::TestFailed), 2),
            ("+", _) => (Declared::Plan(Trigger::Added), 1),
            ("-", _) => (Declared::Plan(Trigger::Removed), 1),
            ("!", _) => (Declared::Goal, 1),
            ("{", _) => (Declared::Directive, 1),
            ("~" | "::", _) => (Declared::Belief, 0),
            _ if self.name(head).is_some() => (Declared::Belief, 0),
            _ => (Declared::Unknown, 0),
        };
        (kind, head + length)
    }

    fn end(&self, start: usize, head: usize, kind: Declared) -> usize {
        let (indent, mut braces) = (self.indent(start).unwrap_or(0), 0);
        let ends_with_brace = matches!(kind, Declared::Behavior | Declared::Emotion | Declared::Directive);
        for at in head..self.tokens.len() - 1 {
            if at > head && self.indent(at).is_some_and(|own| own <= indent) && self.begins_another(at, braces) {
                return at;
            }
            match self.spelling(at) {
                "{" => braces += 1,
                "}" if braces == 0 => return at,
                "}" if braces == 1 && ends_with_brace => return at + 1,
                "}" => braces -= 1,
                "." if braces == 0 => return at + 1,
                _ => {}
            }
        }
        self.tokens.len() - 1
    }

    /// Whether a line that is not indented begins a declaration, although the one before it has not ended.
    fn begins_another(&self, at: usize, braces: usize) -> bool {
        let goes_on = matches!(self.token(at - 1), Token::Symbol(symbol) if !matches!(*symbol, ")" | "]"))
            || self.before(at, 1) == "not"
            || braces > 0;
        match self.opening(at).0 {
            Declared::Behavior | Declared::Emotion | Declared::Remember | Declared::Effect => true,
            Declared::Plan(Trigger::Achieve | Trigger::Failed) => self.before(at, 1) != "{",
            Declared::Plan(_) | Declared::Goal | Declared::Belief => !goes_on,
            _ => self.spelling(at) == "@" && self.before(at, 1) != "{",
        }
    }

    fn roles_and_phases(&self, open: usize, end: usize) -> Vec<Declaration> {
        let (mut phases, mut depth) = (Vec::<Declaration>::new(), 0);
        let mut is_open = false;
        for at in open..end {
            let word = self.spelling(at);
            let begins = depth == 1 && (matches!(self.before(at, 1), "{" | "}" | ".") || self.indent(at).is_some());
            if begins && Phase::ALL.iter().any(|phase| phase.name() == word) {
                phases.push(self.part(Declared::Phase, at, at, at + 1));
                is_open = true;
            }
            if let (true, "role", Token::Variable(name)) = (begins && at + 1 < end, word, self.token(at + 1)) {
                let is_past = |at: &usize| matches!(self.spelling(*at), "." | "{" | "}" | "role" | "execute");
                let last = (at + 2..end).find(is_past).unwrap_or(end);
                phases.push(Declaration { name: (*name).to_owned(), ..self.part(Declared::Role, at + 1, at, last) });
                is_open = false;
            }
            depth += i32::from(word == "{") - i32::from(word == "}");
            if let Some(phase) = phases.last_mut().filter(|_| is_open) {
                phase.span = phase.span.to(self.span(at));
                is_open = word != "}" || depth > 1;
                if is_open && depth == 1 {
                    phase.heading = phase.span;
                }
            }
        }
        phases
    }

    fn thresholds(&self, open: usize, end: usize) -> Vec<Declaration> {
        let is_threshold =
            |at: &usize| self.name(*at).is_some() && matches!(self.spelling(self.arguments(*at).1), "above" | "below");
        let threshold = |at: usize| {
            let last = (at + 1..end).find(|at| matches!(self.spelling(*at), "." | "}")).unwrap_or(end);
            self.part(Declared::Threshold, at, at, last)
        };
        (open..end).filter(is_threshold).map(threshold).collect()
    }
}
