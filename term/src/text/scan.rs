//! Reads what terms are made of: names, numbers, and text in quotes.

use super::{ALL_EXACT, Dialect, ESCAPES};

/// Each unit of time, in milliseconds. One that ends in another comes before it.
pub const UNITS: [(&str, f64); 5] = [("ms", 1.0), ("s", 1e3), ("min", 6e4), ("h", 3.6e6), ("d", 8.64e7)];

#[inline]
pub fn begins_atom(letter: char) -> bool {
    letter.is_alphabetic() && !letter.is_uppercase()
}

#[inline]
pub fn begins_variable(letter: char) -> bool {
    letter == '_' || letter.is_uppercase()
}

#[inline]
pub fn continues_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Whether the text is read as an atom. One with a `.` in it is read as an internal action.
#[inline]
pub fn is_word(text: &str) -> bool {
    text.starts_with(begins_atom)
        && text.chars().all(continues_name)
        && !matches!(text, "not" | "div" | "mod" | "this_ns")
}

/// So many of one of the [`UNITS`]. It is rounded to microseconds, or 1.1s would be 1100.0000000000002.
#[inline]
pub fn in_milliseconds(count: f64, unit: f64) -> f64 {
    if unit > 1.0 { (count * (unit * 1e3)).round() / 1e3 } else { count }
}

/// Whether a whole number is written out in full, and its value is another. A fraction or an exponent may be rounded.
#[inline]
pub fn loses_digits(written: &str, value: f64) -> bool {
    value.abs() >= ALL_EXACT && {
        let (whole, fraction) = written.split_once('.').unwrap_or((written, ""));
        let whole = whole.trim_start_matches(['-', '0']);
        let is_whole = whole.bytes().all(|byte| byte.is_ascii_digit()) && fraction.bytes().all(|byte| byte == b'0');
        is_whole && format!("{:.0}", value.abs()) != whole
    }
}

/// Why a quote begins no name or string.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadQuote {
    Unclosed,
    /// Only in [`Dialect::Data`]. In a program, such a backslash stays as it is written.
    UnknownEscape(char),
}

impl Dialect {
    /// The name or the string whose opening `quote` begins `rest`, and the bytes that it takes there. In a program it
    /// must end on its line.
    pub fn quoted(self, quote: char, rest: &str) -> Result<(String, usize), BadQuote> {
        let is_data = self == Dialect::Data;
        if !is_data && quote == '"' {
            return jason_string(rest);
        }
        let mut letters = rest.char_indices().skip(1).take_while(|(_, letter)| is_data || *letter != '\n');
        let mut text = String::new();
        loop {
            let (at, letter) = letters.next().ok_or(BadQuote::Unclosed)?;
            if letter == quote {
                return Ok((text, at + 1));
            }
            if letter != '\\' {
                text.push(letter);
                continue;
            }
            let (_, written) = letters.next().ok_or(BadQuote::Unclosed)?;
            match ESCAPES.iter().find(|(_, own)| *own == written) {
                Some((meant, _)) => text.push(*meant),
                None if written == quote || is_data && matches!(written, '"' | '\'') => text.push(written),
                None if is_data => return Err(BadQuote::UnknownEscape(written)),
                None => text.extend([letter, written]),
            }
        }
    }
}

/// Only `\n` and `\"` are replaced: other escapes stay as written, which suits regular expressions.
fn jason_string(rest: &str) -> Result<(String, usize), BadQuote> {
    let mut escaped = false;
    for (at, letter) in rest.char_indices().skip(1).take_while(|(_, letter)| *letter != '\n') {
        if letter == '"' && !escaped {
            return Ok((rest[1..at].replace("\\n", "\n").replace("\\\"", "\""), at + 1));
        }
        escaped = letter == '\\' && !escaped;
    }
    Err(BadQuote::Unclosed)
}
