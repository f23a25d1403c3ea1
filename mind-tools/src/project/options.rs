//! An agent's options in a project: `[beliefs="...", goals="..."]` and the rest.

use mind_lang::Term;
use mind_lang::analysis::Lint;
use mind_lang::ir::{Diagnostic, Span, nearest};

use super::Member;
use super::cursor::Word;
use crate::lines::Parsed;

const READ: [&str; 3] = ["beliefs", "goals", "verbose"];
const LITERALS: &str = "write literals such as `at(home)` with commas between them, and no `!`";

/// Gives a member with what its options say. As in Jason, the last of two options with one name counts.
pub(super) fn read(options: &[(Word, Word)], mistakes: &mut Vec<Diagnostic>) -> Member {
    mistakes.extend(options.iter().filter_map(|(name, value)| without_effect(name, &value.text)));
    mistakes.extend(READ.into_iter().flat_map(|name| overridden(options, name)));
    let value = |wanted: &str| options.iter().rfind(|(name, _)| name.text == wanted).map(|(_, value)| value);
    let mut given = |wanted: &str, what: &str| {
        let read = value(wanted).and_then(|value| literals(value, what).map_err(|error| mistakes.push(*error)).ok());
        read.unwrap_or_default()
    };
    let verbosity = value("verbose").and_then(|level| level.text.parse::<u8>().ok()).map(f64::from);
    Member { beliefs: given("beliefs", "a belief"), goals: given("goals", "a goal"), verbosity, ..Member::default() }
}

/// A warning for each option of this name but the last.
fn overridden<'a>(options: &'a [(Word, Word)], wanted: &'a str) -> impl Iterator<Item = Diagnostic> + 'a {
    let hint = if wanted == "verbose" { "remove one" } else { "list all in one string, with commas between them" };
    options.iter().rev().filter(move |(name, _)| name.text == wanted).skip(1).map(move |(name, _)| {
        let message = format!("this `{wanted}` has no effect, as a later one replaces it");
        Diagnostic::warning(name.span, message).hint(hint).named(Lint::IgnoredOption)
    })
}

/// A warning for an option that would change what the agent does. Others tune Jason, or are read by Java classes.
fn without_effect(name: &Word, value: &str) -> Option<Diagnostic> {
    let hint = match (name.text.as_str(), value) {
        (name, _) if READ.contains(&name) => return None,
        ("events", "requeue" | "retrieve") => {
            "an event with no plan is discarded, and a goal with no plan fails".into()
        }
        ("intBels", "newFocus") => {
            "write `++belief` and `--belief` where the event should start a new intention".into()
        }
        ("synchronised", "true") => "the agent runs freely".into(),
        (other, _) => format!("did you mean `{}`?", nearest(other, READ)?),
    };
    Some(
        Diagnostic::warning(name.span, format!("the option `{}` has no effect", name.text))
            .hint(hint)
            .named(Lint::IgnoredOption),
    )
}

fn literals(value: &Word, what: &str) -> Parsed<Vec<(Term, Span)>> {
    let text = format!("[{}]", value.text.replace("\\\"", "\""));
    let list = mind_lang::parse_term(&text).map_err(|mut errors| {
        let mut error = without_list(errors.list.remove(0), &text);
        error.span =
            error.span.map(|span| Span { start: place(value, span.start), end: place(value, span.end), ..value.span });
        Box::new(error)
    })?;
    let error =
        |term: &Term| Diagnostic::error(value.span, format!("{} cannot be {what}", term.brief())).hint(LITERALS);
    if !list.is_list() || !list.tail().is_nil() {
        return Err(error(&list).into());
    }
    list.items()
        .map(|item| if item.is_literal() { Ok((item.standalone(), value.span)) } else { Err(error(item).into()) })
        .collect()
}

/// Rewords an error in `list`, whose outer brackets the author has not written, and whose columns are not the file's.
fn without_list(mut error: Diagnostic, list: &str) -> Diagnostic {
    let rest = error.span.and_then(|span| list.get(span.start as usize..)).unwrap_or_default();
    if let Some((expected, _)) = error.message.split_once(", but found ").filter(|_| rest.len() <= 1) {
        error.message = format!("{expected}, but the string ends");
    }
    match error.hint.as_deref().unwrap_or_default() {
        hint if hint.starts_with("the `[` at line 1, column 1 ") && rest.is_empty() => {
            Diagnostic { message: "expected `]`, but the string ends".to_owned(), ..error }.hint("a `[` is still open")
        }
        hint if hint.starts_with("the `[` at line 1, column 1 ") => {
            Diagnostic { message: error.message.replacen("`,` or `]`", "`,`", 1), ..error }.hint(LITERALS)
        }
        hint if hint.ends_with("is still open") => error.hint("a bracket before it is still open"),
        _ if rest.starts_with(['!', '?', ';', ',']) => error.hint(LITERALS),
        _ => error,
    }
}

/// Where in the file a byte of the list is, which has a `[` more and no backslash before its quotes.
fn place(value: &Word, byte: u32) -> u32 {
    let mut kept = (0..value.text.len()).filter(|at| !value.text.as_bytes()[*at..].starts_with(b"\\\""));
    kept.nth(byte.saturating_sub(1) as usize).map_or(value.span.end, |at| value.span.start + at as u32)
}
