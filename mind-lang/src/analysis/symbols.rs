//! What is at a position, and where it is defined. Namespaces are left aside: `ns::greet` finds every `greet`.

use super::mention::{self, Role};
use super::outline::Lexed;
use super::{Analysis, Declaration, Declared, Place, Signature};
use crate::lexer::Token;
use crate::source::Span;
use crate::term::{Name, Op, Trigger};

/// A name or a variable in the source.
#[derive(Clone, Debug)]
pub struct Symbol {
    /// As written.
    pub name: String,
    /// How many arguments follow it.
    pub arity: usize,
    /// Where it is.
    pub span: Span,
    /// What is expected there. `None` for a variable.
    pub place: Option<Place>,
}

/// The name that is being typed.
#[derive(Clone, Debug)]
pub struct Typing {
    /// As much of it as is before the cursor, which may be nothing.
    pub span: Span,
    /// What is expected there.
    pub place: Place,
    /// The variables of the declaration around it.
    pub variables: Vec<String>,
    /// Those that are roles.
    pub roles: Vec<String>,
    /// Whether it is in an `effect`, whose steps only compute and change beliefs.
    pub is_in_effect: bool,
}

impl Analysis {
    fn lexed(&self, file: u32) -> Lexed<'_> {
        Lexed::new(file, self.sources().text(file))
    }

    /// Each include, and the file that it found.
    pub fn includes(&self) -> impl Iterator<Item = (Span, u32)> {
        self.draft.includes.iter().filter_map(|(span, file)| Some((*span, (*file)?)))
    }

    /// The declarations of all files and their parts, the library's last.
    pub fn declarations(&self) -> impl Iterator<Item = &Declaration> {
        self.outlines.iter().flatten().flat_map(|whole| std::iter::once(whole).chain(&whole.parts))
    }

    /// The symbol that a position is in or touches. On the `!` or `+` before a name, that name.
    pub fn symbol_at(&self, file: u32, offset: u32) -> Option<Symbol> {
        let lexed = self.lexed(file);
        let next = lexed.first_from(offset.saturating_add(1));
        let is_named = |at: &usize| lexed.name(*at).is_some() || matches!(lexed.token(*at), Token::Variable(_));
        let touched = (next.saturating_sub(2)..next).rev().filter(|at| lexed.span(*at).end >= offset).find(is_named);
        let is_mark = |at: usize| matches!(lexed.spelling(at), "!" | "!!" | "+" | "-" | "?" | "~" | "^");
        let marked = || {
            let mark = next.checked_sub(1).filter(|mark| is_mark(*mark) && lexed.span(*mark).end > offset)?;
            (mark..mark + 3).find(|at| !is_mark(*at)).filter(is_named)
        };
        let mut at = touched.or_else(marked)?;
        if lexed.spelling(at + 1) == "::" && lexed.name(at).is_some() && lexed.name(at + 2).is_some() {
            at += 2;
        }
        let span = lexed.span(at);
        Some(match lexed.token(at) {
            Token::Variable(name) => Symbol { name: (*name).to_owned(), arity: 0, span, place: None },
            _ => Symbol {
                name: lexed.name(at)?.to_owned(),
                arity: lexed.arguments(at).0,
                span,
                place: Some(lexed.place(self.declaration_at(file, span.start), at)),
            },
        })
    }

    /// The roles of the joint behavior around a position.
    fn roles_at(&self, position: Span) -> impl Iterator<Item = &Declaration> {
        let parts = self.declaration_at(position.file, position.start).into_iter().flat_map(|whole| &whole.parts);
        parts.filter(|part| part.kind == Declared::Role)
    }

    /// The declarations that a name refers to: those of its arity, or else all of that name. For a variable, its role.
    pub fn declarations_of(&self, symbol: &Symbol) -> Vec<&Declaration> {
        const GOAL: &[Declared] = &[Declared::Plan(Trigger::Achieve), Declared::Behavior];
        const BELIEF: &[Declared] =
            &[Declared::Belief, Declared::Rule, Declared::Threshold, Declared::Plan(Trigger::Test)];
        const EVENT: &[Declared] = &[Declared::Plan(Trigger::Added), Declared::Plan(Trigger::Removed)];
        const EMOTION: &[Declared] = &[Declared::Emotion];
        const EFFECT: &[Declared] = &[Declared::Effect];
        let choices: &[&[Declared]] = match symbol.place {
            Some(Place::Goal) => &[GOAL],
            Some(Place::Belief) => &[BELIEF, EVENT],
            Some(Place::Condition | Place::Top | Place::EmotionClause) => &[BELIEF],
            Some(Place::Emotion) => &[EMOTION],
            Some(Place::Step | Place::Action) => &[EFFECT],
            Some(Place::Effect) => &[&[Declared::Behavior], EFFECT],
            Some(Place::Value) => &[BELIEF, GOAL, EMOTION],
            Some(_) => &[],
            None => return self.roles_at(symbol.span).filter(|role| role.name == symbol.name).collect(),
        };
        let mut found = Vec::new();
        for kinds in choices {
            if found.is_empty() {
                found.extend(self.declarations().filter(|own| kinds.contains(&own.kind) && own.name == symbol.name));
            }
        }
        if symbol.place == Some(Place::Goal) && found.iter().any(|own| own.kind == Declared::Behavior) {
            found.extend(self.declarations().filter(|own| own.kind == Declared::Effect && own.name == symbol.name));
        }
        if found.iter().any(|own| own.arity == symbol.arity) || symbol.place == Some(Place::Value) {
            found.retain(|own| own.arity == symbol.arity);
        }
        if found.is_empty() && matches!(symbol.place, Some(Place::Goal | Place::Value)) {
            found.extend(self.declarations().filter(|own| own.label.as_ref() == Some(&symbol.name)));
        }
        found
    }

    /// Where what is at a position is defined, in the author's files.
    pub fn definitions(&self, file: u32, offset: u32) -> Vec<Span> {
        let is_here = |span: &Span| span.file == file && (span.start..span.end).contains(&offset);
        if let Some((_, included)) = self.includes().find(|(span, _)| is_here(span)) {
            return vec![Span { file: included, start: 0, end: 0 }];
        }
        let Some(symbol) = self.symbol_at(file, offset) else { return Vec::new() };
        let Some(place) = symbol.place else { return Vec::from_iter(self.first_occurrence(&symbol)) };
        let mut spans: Vec<Span> = self.declarations_of(&symbol).iter().map(|own| own.name_span).collect();
        if spans.is_empty() && matches!(place, Place::Condition | Place::Belief) {
            let added = mention::all(&self.draft.items).into_iter().filter(|mention| mention.role == Role::Believed);
            let is_it = |node: &&crate::syntax::Node| {
                Name::new(node.name()).parts().2 == symbol.name && node.args().len() == symbol.arity
            };
            spans.extend(added.map(|mention| mention.node).filter(is_it).map(|node| node.span));
        }
        spans.retain(|span| span.file < self.draft.files);
        spans
    }

    fn first_occurrence(&self, variable: &Symbol) -> Option<Span> {
        let lexed = self.lexed(variable.span.file);
        let mut seen = self.scope(&lexed, variable.span).into_iter();
        let first = seen.find(|at| *lexed.token(*at) == Token::Variable(&variable.name)).map(|at| lexed.span(at));
        first.or(Some(variable.span)).filter(|_| variable.name != "_")
    }

    /// The tokens before a position whose variables it sees, those that may bind them first.
    fn scope(&self, lexed: &Lexed, position: Span) -> Vec<usize> {
        let Some(mut declaration) = self.declaration_at(position.file, position.start) else { return Vec::new() };
        let tokens = |span: Span| lexed.first_from(span.start)..lexed.first_from(span.end);
        let (mut start, end) = (lexed.first_from(declaration.span.start), lexed.first_from(position.start));
        let (first, mut depth) = (start, 0);
        // The clauses of a behavior or an emotion see its heading and its roles, and nothing else of one another.
        for at in first..end {
            depth += i32::from(lexed.spelling(at) == "{") - i32::from(lexed.spelling(at) == "}");
            if lexed.spelling(at) == "."
                || lexed.spelling(at) == "}" && depth == 1 && declaration.kind == Declared::Behavior
            {
                start = at + 1;
            }
        }
        let is_over = depth <= 0 && start > first;
        let mut parts = Vec::new();
        if !is_over {
            parts.push(start..end);
            parts.extend(self.roles_at(position).map(|role| tokens(role.name_span)));
            parts.push(tokens(declaration.heading));
            // A cost is written first, and worked out last.
            if declaration.kind == Declared::Effect {
                parts.push(lexed.first_from(declaration.name_span.start)..lexed.first_from(declaration.heading.end));
            }
        }
        while let Some(parent) = declaration.parent.and_then(|parent| self.outline(position.file).get(parent)) {
            parts.push(tokens(parent.heading));
            declaration = parent;
        }
        parts.into_iter().rev().flatten().collect()
    }

    /// What is being typed at a position. Nothing is, in a comment or a string, or after a full stop.
    pub fn typing(&self, file: u32, offset: u32) -> Option<Typing> {
        let (text, lexed) = (self.sources().text(file), self.lexed(file));
        let before = text.get(..offset as usize)?;
        let rest = before.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_' || c == '.');
        let (typed, span) = (&before[rest.len()..], Span { file, start: rest.len() as u32, end: offset });
        let at = lexed.first_from(span.start).min(lexed.tokens.len() - 1);
        let gap = text.get(at.checked_sub(1).map_or(0, |last| lexed.span(last).end as usize)..rest.len())?;
        let is_full_stop = match typed {
            "." => rest.ends_with([')', ']', '}', '"', '\'']),
            _ => typed.ends_with('.') && !matches!(typed, "math." | "system."),
        };
        let is_in_string = matches!(lexed.token(at.wrapping_sub(1)), Token::Bad(..)) && gap.is_empty();
        if is_full_stop || is_in_string || ends_in_comment(gap) || typed.starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let mut variables: Vec<String> = Vec::new();
        for earlier in self.scope(&lexed, span).into_iter().filter(|earlier| lexed.span(*earlier).start != span.start) {
            if let Token::Variable(name) = lexed.token(earlier) {
                variables.extend((*name != "_").then(|| (*name).to_owned()));
            }
        }
        let roles = self.roles_at(span).map(|role| role.name.clone()).collect();
        let declaration = self.declaration_at(file, span.start);
        let is_in_effect = declaration.is_some_and(|own| own.kind == Declared::Effect);
        Some(Typing { span, place: lexed.place(declaration, at), variables, roles, is_in_effect })
    }

    /// The beliefs that the program adds, asks about or has plans for.
    pub fn beliefs(&self) -> Vec<Signature> {
        let is_belief = |role| {
            matches!(
                role,
                Role::Believed | Role::Read | Role::Foreseen | Role::Handled(Trigger::Added | Trigger::Removed)
            )
        };
        self.signatures(is_belief)
    }

    /// The actions that the program calls.
    pub fn actions(&self) -> Vec<Signature> {
        self.program().code.actions.iter().map(|(name, arity, _)| (name.as_str().to_owned(), *arity)).collect()
    }

    fn signatures(&self, has_role: impl Fn(Role) -> bool) -> Vec<Signature> {
        let nodes = mention::all(&self.draft.items).into_iter().filter(|own| has_role(own.role)).map(|own| own.node);
        let nodes = nodes.filter(|node| node.op() == Some(Op::Plain));
        nodes.map(|node| (Name::new(node.name()).parts().2.to_owned(), node.args().len())).collect()
    }
}

/// Whether the blank between two tokens ends inside a comment.
fn ends_in_comment(mut gap: &str) -> bool {
    loop {
        gap = gap.trim_start();
        let close = if gap.starts_with("//") { "\n" } else { "*/" };
        match gap.get(2..).filter(|_| gap.starts_with('/')).map(|comment| comment.split_once(close)) {
            Some(Some((_, after))) => gap = after,
            Some(None) => return true,
            None => return false,
        }
    }
}
