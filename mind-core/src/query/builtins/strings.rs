//! Internal actions on strings. An index counts characters.

use mind_lang::Term;
use mind_lang::ir::Builtin;
use regex_lite::{Captures, RegexBuilder};

use super::output::{MAX_TEXT, too_long};
use super::{misplaced, mistake, output};
use crate::fault::{Fallible, wrong};
use crate::query::answers::{Answers, Source};
use crate::query::{Asker, Query};

pub(super) fn about_strings(query: &mut Query<impl Asker>, builtin: Builtin, args: &[Term]) -> Fallible<Answers> {
    let (place, value) = match (builtin, args) {
        (Builtin::Substring, [part, whole, bounds @ ..]) => return substring(query, part, whole, bounds),
        (Builtin::Replace, [text, pattern, replacement, place]) => {
            let replacement = output::text_of(query, [replacement])?;
            (place, replace(query, text, pattern, &replacement)?)
        }
        (Builtin::LowerCase | Builtin::UpperCase, [text, place]) => {
            let text = output::text_of(query, [text])?;
            let text = if builtin == Builtin::LowerCase { text.to_lowercase() } else { text.to_uppercase() };
            (place, string(query, &text)?)
        }
        (Builtin::TermToString, [place @ Term::Var(_), text]) => {
            if let Term::Var(_) = text {
                return Err(wrong("a term or its text", text));
            }
            let text = output::text_of(query, [text])?;
            query.spend(text.len())?;
            let term = match mind_lang::parse_term(&text).map_err(|mut errors| errors.list.remove(0)) {
                Err(error) if error.is_long_number() => return Err(mistake(error.message)),
                read => read.unwrap_or_else(|_| Term::atom(&text)),
            };
            return Ok(Answers::each(place, [term]));
        }
        (Builtin::TermToString, [term, place]) => {
            let quote = if let Term::String(_) = term { "\"" } else { "" };
            let text = output::text_of(query, [term])?;
            (place, string(query, &format!("{quote}{text}{quote}"))?)
        }
        _ => return Err(misplaced(builtin)),
    };
    query.give(place, value)
}

/// A string that an action built.
pub fn string(query: &mut Query<impl Asker>, text: &str) -> Fallible<Term> {
    query.spend(text.len() / 16)?;
    if text.len() > MAX_TEXT { Err(too_long()) } else { Ok(Term::string(text)) }
}

pub(super) fn concat_text(query: &mut Query<impl Asker>, args: &[Term], whole: &Term) -> Fallible<Answers> {
    let unquoted = |part: &Term| match part {
        Term::Atom(name) => Term::string(name.unquoted()),
        _ => part.clone(),
    };
    let parts: Vec<Term> = args[..args.len() - 1].iter().map(unquoted).collect();
    let text = output::text_of(query, &parts)?;
    if let Term::Var(_) = whole {
        return query.answer(whole, &Term::string(&text));
    }
    let same = output::text_of(query, [whole])? == text;
    Ok(Answers::from(same))
}

/// The beginnings or the endings of a string, longest first.
pub(super) fn string_ends(part: &Term, whole: &str, beginnings: bool) -> Fallible<Answers> {
    if let Term::String(part) = part {
        return Ok(Answers::from(if beginnings { whole.starts_with(&***part) } else { whole.ends_with(&***part) }));
    }
    Ok(Answers::from_source(part, Source::Ends { text: Term::string(whole), below: whole.len() + 1, beginnings }))
}

fn substring(query: &mut Query<impl Asker>, part: &Term, whole: &Term, bounds: &[Term]) -> Fallible<Answers> {
    if let (place @ Term::Var(_), text, [Term::Number(start), end @ ..])
    | (text, place @ Term::Var(_), [Term::Number(start), end @ ..]) = (part, whole, bounds)
    {
        let text = output::text_of(query, [text])?;
        let length = text.chars().count() as f64;
        let (start, end) = (start.trunc(), end.first().and_then(Term::as_number).map_or(length, f64::trunc));
        if !(0.0 <= start && start <= end && end <= length) {
            return Err(mistake(format!("a string of {length} characters has no part from {start} up to {end}")));
        }
        let cut: String = text.chars().take(end as usize).skip(start as usize).collect();
        return query.answer(place, &Term::string(&cut));
    }
    let (part, whole) = (output::text_of(query, [part])?, output::text_of(query, [whole])?);
    if bounds.is_empty() {
        return Ok(Answers::from(whole.contains(&part)));
    }
    let (places, length) = (Term::list(bounds.to_vec()), part.chars().count() as f64);
    let (mut rest, mut passed, mut rows) = (whole.as_str(), 0.0, Vec::new());
    while let Some(at) = rest.find(&part).filter(|_| !rest.is_empty()) {
        query.spend(1 + part.len() / 16)?;
        passed += rest[..at].chars().count() as f64;
        let found = [passed, passed + length - 1.0].map(Term::Number);
        rows.push(Term::list(found.into_iter().take(bounds.len())));
        (rest, passed) = (&rest[rest.ceil_char_boundary(at + 1)..], passed + 1.0);
    }
    Ok(Answers::each(&places, rows))
}

pub(super) fn replace(query: &mut Query<impl Asker>, text: &Term, pattern: &Term, replacement: &str) -> Fallible<Term> {
    let (text, pattern) = (output::text_of(query, [text])?, output::text_of(query, [pattern])?);
    // Matching takes at most time in proportion to both lengths.
    query.spend(64 + text.len().saturating_mul(pattern.len()) / 16)?;
    let regex = RegexBuilder::new(&pattern).size_limit(1 << 20).build();
    let regex = regex.map_err(|why| mistake(format!("\"{pattern}\" is not a regular expression: {why}")))?;
    let (mut result, mut done) = (String::new(), 0);
    for groups in regex.captures_iter(&text) {
        let Some(found) = groups.get(0) else { continue };
        query.spend(1 + replacement.len() / 16)?;
        result += &text[done..found.start()];
        expand(replacement, &groups, &mut result)?;
        done = found.end();
    }
    string(query, &(result + &text[done..]))
}

/// Appends a replacement, in which `$1` is a group and a backslash quotes what follows it.
fn expand(replacement: &str, groups: &Captures, result: &mut String) -> Fallible {
    let mut letters = replacement.chars().peekable();
    while let Some(letter) = letters.next() {
        match (letter, letters.peek().and_then(|digit| digit.to_digit(10))) {
            ('$', Some(group)) => {
                letters.next();
                *result += groups.get(group as usize).map_or("", |found| found.as_str());
            }
            ('\\', _) => result.extend(letters.next()),
            _ => result.push(letter),
        }
        if result.len() > MAX_TEXT {
            return Err(too_long());
        }
    }
    Ok(())
}
