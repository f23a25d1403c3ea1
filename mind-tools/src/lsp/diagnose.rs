//! What `mindwire check` would say about the open files, for the editor.

use std::collections::BTreeMap;
use std::path::Path;

use lsp_types::{DiagnosticSeverity, NumberOrString, Range};
use mind_lang::analysis::{Analysis, Lint};
use mind_lang::ir::{Diagnostic, Severity};

use super::documents::Documents;
use crate::check::Checker;
use crate::files;

/// More than this in one file only slow an editor down.
const MOST_SHOWN: usize = 500;

/// Diagnostics by URI: of each open program, and of the files that those include.
pub(super) fn all(documents: &Documents, checker: &mut Checker) -> BTreeMap<String, Vec<lsp_types::Diagnostic>> {
    let mut shown = BTreeMap::<_, Vec<_>>::new();
    for path in documents.programs() {
        let (uri, unreadable) = (documents.uri(&path), checker.unreadable().count());
        let own: Vec<_> = checker.analyse(&path).files().map(|(_, name)| files::identity(name)).collect();
        shown.entry(uri.clone()).or_default();
        for analysis in checker.programs_with(&path) {
            let mut mistakes = checker.diagnose(&analysis);
            mistakes.extend(broken_includes(&analysis, &mistakes));
            for (file, name) in analysis.files().filter(|(_, name)| own.contains(&files::identity(name))) {
                let lines = documents.lines(analysis.sources(), file);
                for mistake in &mistakes {
                    if let Some(span) = mistake.span.filter(|span| span.file == file) {
                        add(shown.entry(documents.uri(name)).or_default(), mistake, lines.range(span));
                    }
                }
            }
            for mistake in mistakes.iter().filter(|mistake| mistake.span.is_none()) {
                add(shown.entry(uri.clone()).or_default(), mistake, Range::default());
            }
        }
        for why in checker.unreadable().skip(unreadable).filter(|_| !checker.allows(Lint::UnreadableBody)) {
            let mistake = Diagnostic::unplaced(format!("this is not checked against its body:\n{why}"))
                .named(Lint::UnreadableBody);
            add(shown.entry(uri.clone()).or_default(), &mistake, Range::default());
        }
    }
    shown
}

/// An error in another file would otherwise go unseen by whoever has only this one open.
fn broken_includes(analysis: &Analysis, mistakes: &[Diagnostic]) -> Vec<Diagnostic> {
    let errors = mistakes.iter().filter(|mistake| mistake.severity == Severity::Error);
    let mut broken: Vec<u32> = errors.filter_map(|error| Some(error.span?.file)).collect();
    let mut found = Vec::new();
    for (span, file) in analysis.includes().collect::<Vec<_>>().into_iter().rev() {
        if broken.contains(&file) {
            let name = Path::new(analysis.sources().name(file)).file_name().unwrap_or_default();
            found.push(Diagnostic::error(span, format!("{} has an error", name.display())));
            broken.push(span.file);
        }
    }
    found
}

fn add(shown: &mut Vec<lsp_types::Diagnostic>, mistake: &Diagnostic, range: Range) {
    let severity = match mistake.severity {
        Severity::Error => DiagnosticSeverity::ERROR,
        Severity::Warning => DiagnosticSeverity::WARNING,
    };
    let hint = mistake.hint.as_ref().map(|hint| format!("\nhint: {hint}")).unwrap_or_default();
    let (message, source) = (format!("{}{hint}", mistake.message), Some("mindwire".to_owned()));
    let code = mistake.lint.map(|lint| NumberOrString::String(lint.to_string()));
    let diagnostic = lsp_types::Diagnostic::new(range, Some(severity), code, source, message, None, None);
    if shown.len() < MOST_SHOWN && !shown.contains(&diagnostic) {
        shown.push(diagnostic);
    }
}
