//! Source text to tokens. A bad stretch becomes a token too, so that the parser reports it and goes on.

use mindwire_term::text::{Dialect, UNITS, begins_variable, continues_name, in_milliseconds, loses_digits};

use crate::source::Span;
use crate::term::Name;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Token<'a> {
    /// An atom, a keyword or an internal action. Keywords are the parser's business, as most are contextual.
    Word(&'a str),
    /// The name that `'An atom'` stands for.
    Quoted(String),
    Variable(&'a str),
    /// Durations are milliseconds already.
    Number(f64),
    String(String),
    Symbol(&'static str),
    /// What is wrong, and a hint.
    Bad(String, String),
    End,
}

/// Longer symbols come before their prefixes.
const SYMBOLS: &[&str] = &[
    "|&|", "|||", "\\==", "=..", "<-", "<:", ":-", "::", "->", "<=", ">=", "==", "**", "!!", "(", ")", "[", "]", "{",
    "}", ",", ";", ".", ":", "!", "?", "+", "-", "*", "/", "<", ">", "=", "&", "|", "~", "@", "^",
];

/// How the message for too long a number ends.
pub(crate) const LOSES_DIGITS: &str = "would lose digits as a number, so use a name for an id";

pub(crate) fn tokens(file: u32, text: &str) -> Vec<(Token<'_>, Span)> {
    let mut tokens = Vec::new();
    let span = |start: usize, length: usize| Span { file, start: start as u32, end: (start + length) as u32 };
    let mut rest = text;
    loop {
        rest = skip_blank(rest);
        let start = text.len() - rest.len();
        let Some(first) = rest.chars().next() else {
            tokens.push((Token::End, span(text.trim_end().len(), 0)));
            return tokens;
        };
        let (token, length) = token(first, rest);
        tokens.push((token, span(start, length)));
        rest = &rest[length..];
    }
}

fn skip_blank(mut rest: &str) -> &str {
    loop {
        rest = rest.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}'));
        if rest.starts_with("//") {
            rest = &rest[line_length(rest)..];
        } else if let Some((_, after)) = rest.strip_prefix("/*").and_then(|comment| comment.split_once("*/")) {
            rest = after;
        } else {
            return rest;
        }
    }
}

fn line_length(rest: &str) -> usize {
    rest.find('\n').unwrap_or(rest.len())
}

fn token(first: char, rest: &str) -> (Token<'_>, usize) {
    let second = rest[first.len_utf8()..].chars().next().unwrap_or(' ');
    let bad = |message: &str, hint: &str, length| (Token::Bad(message.to_owned(), hint.to_owned()), length);
    match first {
        '0'..='9' => number(rest),
        '.' if second.is_ascii_digit() => number(rest),
        '"' => string(rest),
        '\'' => quoted(rest),
        '/' if second == '*' => bad("this comment never ends", "close it with `*/`", rest.len()),
        _ if begins_variable(first) => (Token::Variable(&rest[..word_length(rest)]), word_length(rest)),
        _ if first.is_alphabetic() || first == '.' && is_word(second) => {
            let mut length = word_length(rest);
            while rest[length..].strip_prefix('.').is_some_and(|after| after.starts_with(is_word)) {
                length += 1 + word_length(&rest[length + 1..]);
            }
            (Token::Word(&rest[..length]), length)
        }
        '“' | '”' | '„' | '‘' | '’' => {
            bad("this is a curly quote", "write a straight one: \" or '", first.len_utf8())
        }
        '–' | '—' | '−' => bad("this is a typographic dash", "write a plain minus: -", first.len_utf8()),
        '#' | '%' => bad(
            &format!("`{first}` means nothing here"),
            "a comment begins with `//`, and a remainder is `mod`",
            line_length(rest),
        ),
        _ if rest.starts_with("!=") || rest.starts_with("\\=") && !rest.starts_with("\\==") => {
            bad(&format!("`{}` is not an operator", &rest[..2]), "\"is not equal\" is `\\==`", 2)
        }
        _ if rest.starts_with("=>") => bad("`=>` is not an operator", "a rule uses `->`, and \"at least\" is `>=`", 2),
        _ if rest.starts_with("&&") => bad("`&&` is not an operator", "\"and\" is a single `&`", 2),
        _ if rest.starts_with("||") && !rest.starts_with("|||") => {
            bad("`||` is not an operator", "\"or\" is a single `|`", 2)
        }
        _ => match SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
            Some(symbol) => (Token::Symbol(symbol), symbol.len()),
            None => bad(
                &format!("the character {first:?} means nothing here"),
                "put it in a string, or remove it",
                first.len_utf8(),
            ),
        },
    }
}

fn is_word(c: char) -> bool {
    // Combining accents belong to the letter before them.
    continues_name(c) || ('\u{300}'..='\u{36f}').contains(&c)
}

fn word_length(rest: &str) -> usize {
    rest.find(|c| !is_word(c)).unwrap_or(rest.len())
}

fn number(rest: &str) -> (Token<'_>, usize) {
    let digits = |from: usize| rest[from..].bytes().take_while(u8::is_ascii_digit).count();
    let mut length = digits(0);
    for mark in [".", "e+", "e-", "E+", "E-", "e", "E"] {
        if rest[length..].starts_with(mark) && digits(length + mark.len()) > 0 {
            length += mark.len() + digits(length + mark.len());
            if mark != "." {
                break;
            }
        }
    }
    let written = &rest[..length];
    let value: f64 = written.parse().unwrap_or(f64::NAN);
    if loses_digits(written, value) {
        let id = written.split('.').next().unwrap_or_default();
        let hint = format!("write `'{id}'` or `id{id}`; a size that may be rounded is written `{value:e}`");
        let hint = if written.len() > 60 { "put it in single quotes".to_owned() } else { hint };
        return (Token::Bad(format!("`{written:.60}` {LOSES_DIGITS}"), hint), length);
    }
    let unit = &rest[length..length + word_length(&rest[length..])];
    let token = match (unit, UNITS.iter().find(|(known, _)| *known == unit)) {
        ("" | "mod" | "div", _) => return (Token::Number(value), length),
        (_, Some((_, scale))) => Token::Number(in_milliseconds(value, *scale)),
        _ => Token::Bad(format!("`{unit}` is not a unit of time"), "write 500ms, 30s, 2min, 8h or 1d".to_owned()),
    };
    (token, length + unit.len())
}

fn quoted(rest: &str) -> (Token<'_>, usize) {
    let Ok((text, length)) = Dialect::Program.quoted('\'', rest) else {
        let hint = r"close it with `'` on the same line; inside, `\'` is an apostrophe and `\\` a backslash";
        return (Token::Bad("this quoted atom never ends".to_owned(), hint.to_owned()), line_length(rest));
    };
    (Token::Quoted(Name::meaning_of_quoted(text)), length)
}

fn string(rest: &str) -> (Token<'_>, usize) {
    let Ok((text, length)) = Dialect::Program.quoted('"', rest) else {
        let hint = "close it with a straight \" on the same line";
        return (Token::Bad("this string never ends".to_owned(), hint.to_owned()), line_length(rest));
    };
    (Token::String(text), length)
}
