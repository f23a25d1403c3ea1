//! An author's mistake, as data with a place and a way forward.

use std::fmt;

use codespan_reporting::diagnostic::{Diagnostic as Report, Label};
use codespan_reporting::term::{self, Chars, Config};

use crate::analysis::Lint;
use crate::source::{Sources, Span};

/// Whether a mistake stops the program from running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// It does.
    Error,
    /// It does not, but it will probably bite.
    Warning,
}

/// One mistake.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// How bad it is.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// Where. `None` when a file could not be read at all.
    pub span: Option<Span>,
    /// What to do about it.
    pub hint: Option<String>,
    /// Its sort, if it is a warning that can be turned off.
    pub lint: Option<Lint>,
}

/// A longer line is left out of a message, which it would drown.
const LONGEST_LINE_SHOWN: usize = 400;

impl Diagnostic {
    /// An error at a place.
    pub fn error(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { span: Some(span), ..Diagnostic::unplaced(message) }
    }

    /// An error that has no place.
    pub fn unplaced(message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Error, message: message.into(), span: None, hint: None, lint: None }
    }

    /// A warning at a place.
    pub fn warning(span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, ..Diagnostic::error(span, message) }
    }

    /// The same, as a warning of this sort.
    pub fn named(self, lint: Lint) -> Diagnostic {
        Diagnostic { severity: Severity::Warning, lint: Some(lint), ..self }
    }

    /// The same, with a way forward.
    pub fn hint(self, hint: impl Into<String>) -> Diagnostic {
        Diagnostic { hint: Some(hint.into()), ..self }
    }

    /// The same, with the nearest of the candidates as its hint, if one is near.
    pub fn suggest<S: AsRef<str>>(self, wrong: &str, candidates: impl IntoIterator<Item = S>) -> Diagnostic {
        match nearest(wrong, candidates) {
            Some(name) => self.hint(format!("did you mean `{}`?", name.as_ref())),
            None => self,
        }
    }

    /// As [`Diagnostic::suggest`], for the name of a call. One that may be in Java keeps its hint, and is only taken for
    /// a slip if its package is near too.
    pub(crate) fn suggest_call<'a>(self, wrong: &str, candidates: impl Iterator<Item = &'a str>) -> Diagnostic {
        fn package(name: &str) -> &str {
            name.rsplit_once('.').map_or("", |(package, _)| package)
        }
        if !is_java_like(wrong) {
            return self.suggest(wrong, candidates);
        }
        let near = nearest(wrong, candidates.filter(|name| nearest(package(wrong), [package(name)]).is_some()));
        match near.zip(self.hint.as_ref()).map(|(near, hint)| format!("did you mean `{near}`? If not: {hint}")) {
            Some(hint) => self.hint(hint),
            None => self,
        }
    }

    /// Whether the mistake is a whole number with more digits than a term can hold.
    pub fn is_long_number(&self) -> bool {
        self.message.ends_with(crate::lexer::LOSES_DIGITS)
    }

    /// The message with its file, line and source text.
    pub fn render(&self, sources: &Sources) -> String {
        let mut report = match self.severity {
            Severity::Error => Report::error(),
            Severity::Warning => Report::warning(),
        }
        .with_message(self.lint.map_or_else(|| self.message.clone(), |lint| format!("{} [{lint}]", self.message)));
        if let Some(span) = self.span {
            let (text, start) = (sources.text(span.file), span.start as usize);
            let line_start = text.get(..start).and_then(|before| before.rfind('\n')).map_or(0, |at| at + 1);
            let line_end = text.get(start..).and_then(|after| after.find('\n')).map_or(text.len(), |at| start + at);
            report = if line_end.saturating_sub(line_start) > LONGEST_LINE_SHOWN {
                report.with_note(format!("at {}:{}", sources.place(span), start - line_start + 1))
            } else {
                report.with_label(Label::primary(span.file as usize, start..line_end.min(span.end as usize)))
            };
        }
        let report = report.with_notes_iter(self.hint.iter().map(|hint| format!("hint: {hint}")));
        let config = Config { chars: Chars::ascii(), ..Config::default() };
        let text = term::emit_into_string(&config, &sources.files, &report).unwrap_or_else(|_| self.message.clone());
        text.trim_end().to_owned()
    }
}

/// Whether a name is `package.name`, in a package that may be an author's own.
pub(crate) fn is_java_like(name: &str) -> bool {
    name.split_once('.').is_some_and(|(package, _)| !matches!(package, "" | "math"))
}

/// The candidate that `wrong` is most likely a slip for.
pub fn nearest<S: AsRef<str>>(wrong: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    let allowed = wrong.chars().count().div_ceil(3).min(4);
    candidates
        .into_iter()
        .filter(|candidate| candidate.as_ref().len().abs_diff(wrong.len()) <= 8)
        .map(|candidate| (strsim::osa_distance(wrong, candidate.as_ref()), candidate))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, candidate)| candidate)
}

/// Everything that is wrong with a program. It prints each mistake with its file, line, source and hint.
#[derive(Clone, Debug)]
pub struct Diagnostics {
    #[doc(hidden)]
    pub list: Vec<Diagnostic>,
    #[doc(hidden)]
    pub sources: Sources,
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rendered: Vec<String> = self.list.iter().map(|diagnostic| diagnostic.render(&self.sources)).collect();
        f.write_str(&rendered.join("\n\n"))
    }
}

impl std::error::Error for Diagnostics {}
