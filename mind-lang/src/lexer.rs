//! Source text to tokens. A bad stretch becomes a token too, so that the parser reports it and goes on.

use crate::source::Span;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Token<'a> {
    /// An atom, a keyword or an internal action. Keywords are the parser's business, as most are contextual.
    Word(&'a str),
    /// `'An atom'`, without its quotes.
    Quoted(&'a str),
    Variable(&'a str),
    /// Durations are milliseconds already.
    Number(f64),
    String(String),
    Symbol(&'static str),
    /// What is wrong, and a hint.
    Bad(String, &'static str),
    End,
}

/// Longer symbols come before their prefixes.
const SYMBOLS: &[&str] = &[
    "|&|", "|||", "\\==", "=..", "<-", "<:", ":-", "::", "->", "<=", ">=", "==", "**", "!!", "(", ")", "[", "]", "{",
    "}", ",", ";", ".", ":", "!", "?", "+", "-", "*", "/", "<", ">", "=", "&", "|", "~", "@", "^",
];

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
    let bad = |message: &str, hint, length| (Token::Bad(message.to_owned(), hint), length);
    match first {
        '0'..='9' => number(rest),
        '.' if second.is_ascii_digit() => number(rest),
        '"' => string(rest),
        '\'' => match rest[1..line_length(rest)].find('\'') {
            Some(length) => (Token::Quoted(&rest[1..=length]), length + 2),
            None => bad("this quoted atom never ends", "close it with `'` on the same line", line_length(rest)),
        },
        '/' if second == '*' => bad("this comment never ends", "close it with `*/`", rest.len()),
        _ if first == '_' || first.is_uppercase() => (Token::Variable(&rest[..word_length(rest)]), word_length(rest)),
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
    c.is_alphanumeric() || c == '_' || ('\u{300}'..='\u{36f}').contains(&c)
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
    let value: f64 = rest[..length].parse().unwrap_or(f64::NAN);
    let unit = &rest[length..length + word_length(&rest[length..])];
    match unit {
        "" | "mod" | "div" => (Token::Number(value), length),
        "ms" => (Token::Number(value), length + 2),
        // Rounded, or 1.1s would be 1100.0000000000002.
        "s" => (Token::Number((value * 1e6).round() / 1e3), length + 1),
        "min" => (Token::Number((value * 6e7).round() / 1e3), length + 3),
        _ => (Token::Bad(format!("`{unit}` is not a unit of time"), "write 500ms, 30s or 2min"), length + unit.len()),
    }
}

/// As in Jason, only `\n` and `\"` are replaced: other escapes stay as written, which suits regular expressions.
fn string(rest: &str) -> (Token<'_>, usize) {
    let mut escaped = false;
    for (at, c) in rest.char_indices().skip(1).take_while(|(_, c)| *c != '\n') {
        if c == '"' && !escaped {
            return (Token::String(rest[1..at].replace("\\n", "\n").replace("\\\"", "\"")), at + 1);
        }
        escaped = c == '\\' && !escaped;
    }
    (Token::Bad("this string never ends".to_owned(), "close it with a straight \" on the same line"), line_length(rest))
}
