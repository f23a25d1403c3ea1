//! An agent's options in a project: `[beliefs="...", goals="..."]` and the rest.

use mind_lang::Term;
use mind_lang::analysis::Lint;
use mind_lang::ir::{Diagnostic, Span, nearest};

use super::Member;
use super::cursor::Word;
use crate::lines::Parsed;

/// Gives a member with what its options say. As in Jason, the last of two options with one name counts.
pub(super) fn read(options: &[(Word, Word)], mistakes: &mut Vec<Diagnostic>) -> Member {
    mistakes.extend(options.iter().filter_map(|(name, value)| without_effect(name, &value.text)));
    let value = |wanted: &str| options.iter().rfind(|(name, _)| name.text == wanted).map(|(_, value)| value);
    let mut given = |wanted: &str, what: &str| {
        let read = value(wanted).and_then(|value| literals(value, what).map_err(|error| mistakes.push(*error)).ok());
        read.unwrap_or_default()
    };
    let verbosity = value("verbose").and_then(|level| level.text.parse::<u8>().ok()).map(f64::from);
    Member { beliefs: given("beliefs", "a belief"), goals: given("goals", "a goal"), verbosity, ..Member::default() }
}

/// A warning for an option that would change what the agent does. Others tune Jason, or are read by Java classes.
fn without_effect(name: &Word, value: &str) -> Option<Diagnostic> {
    let hint = match (name.text.as_str(), value) {
        ("beliefs" | "goals", _) => return None,
        ("events", "requeue" | "retrieve") => {
            "an event with no plan is discarded, and a goal with no plan fails".into()
        }
        ("intBels", "newFocus") => {
            "write `++belief` and `--belief` where the event should start a new intention".into()
        }
        ("synchronised", "true") => "the agent runs freely".into(),
        (other, _) => format!("did you mean `{}`?", nearest(other, ["beliefs", "goals"])?),
    };
    Some(
        Diagnostic::warning(name.span, format!("the option `{}` has no effect", name.text))
            .hint(hint)
            .named(Lint::IgnoredOption),
    )
}

fn literals(value: &Word, what: &str) -> Parsed<Vec<(Term, Span)>> {
    let list = mind_lang::parse_term(&format!("[{}]", value.text.replace("\\\"", "\""))).map_err(|mut errors| {
        let mut error = errors.list.remove(0);
        error.span =
            error.span.map(|span| Span { start: place(value, span.start), end: place(value, span.end), ..value.span });
        Box::new(error)
    })?;
    let hint = "write literals such as `at(home)` with commas between them, and no `!`";
    let error = |term: &Term| Diagnostic::error(value.span, format!("{} cannot be {what}", term.brief())).hint(hint);
    if !list.is_list() || !list.tail().is_nil() {
        return Err(error(&list).into());
    }
    list.items()
        .map(|item| if item.is_literal() { Ok((item.standalone(), value.span)) } else { Err(error(item).into()) })
        .collect()
}

/// Where in the file a byte of the list is, which has a `[` more and no backslash before its quotes.
fn place(value: &Word, byte: u32) -> u32 {
    let mut kept = (0..value.text.len()).filter(|at| !value.text.as_bytes()[*at..].starts_with(b"\\\""));
    kept.nth(byte.saturating_sub(1) as usize).map_or(value.span.end, |at| value.span.start + at as u32)
}
