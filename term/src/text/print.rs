//! Writes what terms are made of.

use std::fmt::{self, Display, Formatter, Write};

use super::{ALL_EXACT, Dialect, ESCAPES};

impl Dialect {
    /// A program's whole numbers have no point, and its others are as Java prints a double.
    pub(crate) fn write_number(self, out: &mut Formatter<'_>, value: f64) -> fmt::Result {
        match self {
            // With all its digits, as any other would not read back.
            Dialect::Data if value.abs() > ALL_EXACT => write!(out, "{value:.0}"),
            Dialect::Data => write!(out, "{}", value + 0.0),
            Dialect::Program if value.is_nan() => out.write_str("NaN"),
            Dialect::Program if value.is_infinite() => {
                out.write_str(if value > 0.0 { "Infinity" } else { "-Infinity" })
            }
            Dialect::Program if value == value as i64 as f64 && value < i64::MAX as f64 => {
                write!(out, "{}", value as i64)
            }
            Dialect::Program if (1e-3..1e7).contains(&value.abs()) => write!(out, "{value}"),
            Dialect::Program => {
                let text = format!("{value:E}");
                out.write_str(&if text.contains('.') { text } else { text.replace('E', ".0E") })
            }
        }
    }

    pub(crate) fn write_string(self, out: &mut Formatter<'_>, text: &str) -> fmt::Result {
        match self {
            Dialect::Data => write_quoted(out, '"', text),
            Dialect::Program => write!(out, "\"{text}\""),
        }
    }
}

pub fn write_variable(out: &mut Formatter<'_>, number: u32) -> fmt::Result {
    write!(out, "_{number}")
}

/// A name and its arguments, if it has any. The name is in quotes unless it `is_bare`.
#[inline]
pub fn write_literal(
    out: &mut Formatter<'_>,
    name: &str,
    is_bare: bool,
    args: impl IntoIterator<Item: Display, IntoIter: ExactSizeIterator>,
) -> fmt::Result {
    let args = args.into_iter();
    if is_bare { out.write_str(name) } else { write_quoted(out, '\'', name) }?;
    if args.len() == 0 {
        return Ok(());
    }
    out.write_char('(')?;
    joined(out, args, ",")?;
    out.write_char(')')
}

pub fn write_list<T: Display>(
    out: &mut Formatter<'_>,
    items: impl IntoIterator<Item = T>,
    tail: Option<T>,
) -> fmt::Result {
    out.write_char('[')?;
    joined(out, items, ",")?;
    match tail {
        None => out.write_char(']'),
        Some(tail) => write!(out, "|{tail}]"),
    }
}

pub fn joined(out: &mut Formatter<'_>, items: impl IntoIterator<Item: Display>, separator: &str) -> fmt::Result {
    for (position, item) in items.into_iter().enumerate() {
        if position > 0 {
            out.write_str(separator)?;
        }
        item.fmt(out)?;
    }
    Ok(())
}

fn write_quoted(out: &mut Formatter<'_>, quote: char, text: &str) -> fmt::Result {
    out.write_char(quote)?;
    for letter in text.chars() {
        let escape = ESCAPES.iter().find(|(meant, _)| *meant == letter).map(|(_, written)| *written);
        if escape.is_some() || letter == quote {
            out.write_char('\\')?;
        }
        out.write_char(escape.unwrap_or(letter))?;
    }
    out.write_char(quote)
}
