//! Which warnings an author has turned off: `// no-warn`, `// no-warn[NAME, ...]` and `// no-warn-file[NAME, ...]`.

use rustc_hash::FxHashSet;

use super::{Lint, MAX_WARNINGS};
use crate::diagnostic::Diagnostic;
use crate::source::{Sources, Span};

const MARK: &str = "no-warn";

/// How far a request reaches.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Extent {
    Everywhere,
    File(u32),
    Line(u32, usize),
}

/// The warnings that are not wanted in some files.
pub struct Silence<'a> {
    sources: &'a Sources,
    /// `None` stands for every sort.
    off: FxHashSet<(Extent, Option<Lint>)>,
    mistakes: Vec<Diagnostic>,
}

impl<'a> Silence<'a> {
    /// Reads the files' comments. The `allowed` warnings are off everywhere.
    pub fn new(sources: &'a Sources, allowed: &[Lint]) -> Silence<'a> {
        let off = allowed.iter().map(|lint| (Extent::Everywhere, Some(*lint))).collect();
        let mut silence = Silence { sources, off, mistakes: Vec::new() };
        for file in 0..sources.count() {
            let text = sources.text(file);
            for (at, _) in text.match_indices(MARK) {
                let before = text[..at].trim_end_matches(|c: char| c.is_whitespace() && c != '\n');
                // A world's comments begin with `#`.
                if before.ends_with("//") || before.ends_with('#') {
                    silence.comment(Span { file, start: at as u32, end: (at + MARK.len()) as u32 });
                }
            }
        }
        silence
    }

    /// Whether this is a warning that is turned off.
    pub fn hides(&self, mistake: &Diagnostic) -> bool {
        mistake.lint.is_some_and(|lint| self.covers(lint, mistake.span))
    }

    /// A warning for each comment that names no sort of warning, and so turns nothing off.
    pub fn mistakes(&self) -> impl Iterator<Item = Diagnostic> {
        self.mistakes.iter().filter(|mistake| !self.hides(mistake)).cloned()
    }

    pub(super) fn covers(&self, lint: Lint, span: Option<Span>) -> bool {
        let around = span.into_iter().flat_map(|span| [Extent::File(span.file), self.line(span)]);
        let is_off = |extent| self.off.contains(&(extent, Some(lint))) || self.off.contains(&(extent, None));
        around.chain([Extent::Everywhere]).any(is_off)
    }

    fn line(&self, span: Span) -> Extent {
        Extent::Line(span.file, self.sources.line(span))
    }

    fn comment(&mut self, mark: Span) {
        let text = self.sources.text(mark.file);
        let rest = &text[mark.end as usize..];
        let for_file = rest.strip_prefix("-file");
        if for_file.is_none() && names(rest).is_none() && is_malformed(rest) {
            let hint = "write `// no-warn[NAME, ...]`, `// no-warn-file[NAME, ...]`, or `// no-warn` for every warning";
            return self.refuse(mark, ("this is not a form of `no-warn`, so it turns nothing off".into(), hint.into()));
        }
        let extent = if for_file.is_some() { Extent::File(mark.file) } else { self.line(mark) };
        let Some(names) = names(for_file.unwrap_or(rest)) else {
            if for_file.is_some() {
                let hint = "name them in brackets, as in `// no-warn-file[used-once, no-plan]`";
                self.refuse(mark, ("this does not say which warnings to turn off".into(), hint.into()));
            } else {
                self.off.insert((extent, None));
            }
            return;
        };
        for name in names {
            let start = (name.as_ptr().addr() - text.as_ptr().addr()) as u32;
            match Lint::named(name) {
                Some(lint) => drop(self.off.insert((extent, Some(lint)))),
                None if self.mistakes.len() >= MAX_WARNINGS => {}
                None => self.refuse(Span { start, end: start + name.len() as u32, ..mark }, Lint::refusal(name)),
            }
        }
    }

    fn refuse(&mut self, span: Span, (message, hint): (String, String)) {
        if self.mistakes.len() < MAX_WARNINGS {
            self.mistakes.push(Diagnostic::warning(span, message).hint(hint).named(Lint::UnknownWarning));
        }
    }
}

/// Whether what follows `no-warn` is no remark: it goes on with the word, or tries to name warnings.
fn is_malformed(rest: &str) -> bool {
    let line = rest.lines().next().unwrap_or_default();
    if line.strip_prefix(['-', '_']).unwrap_or(line).starts_with(char::is_alphanumeric) {
        return true;
    }
    let is_in_name = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
    let group = line.split([')', ']', '}']).next().unwrap_or_default();
    let words = group.split(|c| !is_in_name(c)).map(|word| word.trim_matches('-'));
    let words: Vec<&str> = words.filter(|word| !word.is_empty() && *word != "file").collect();
    let is_name = |word: &&str| {
        let is_near = |lint: &Lint| strsim::osa_distance(word, lint.name()) <= usize::from(lint.name().contains('-'));
        word.len() < 32 && Lint::ALL.iter().any(is_near)
    };
    let is_introduced = line.trim_start().starts_with([':', '=', '(', '{']);
    match words.first() {
        None => line.starts_with('['),
        Some(first) => words.iter().all(is_name) || is_introduced && first.contains('-') && is_name(first),
    }
}

/// The names in the brackets with which a text begins. Any text may follow `no-warn`, so prose in brackets is no list.
fn names(text: &str) -> Option<Vec<&str>> {
    let attached = text.strip_prefix('[');
    let inside = attached.or_else(|| text.trim_start_matches(' ').strip_prefix('['))?;
    let list = inside.split(['[', ']', '\n']).next().unwrap_or_default();
    let names: Vec<&str> = list.split([',', ' ', '\t']).filter(|name| !name.is_empty()).collect();
    let is_list = attached.is_some() && !list.split(',').any(|item| item.trim().contains(' '));
    (is_list && !names.is_empty() || names.iter().any(|name| Lint::named(name).is_some())).then_some(names)
}
