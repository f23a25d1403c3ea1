//! The formats of `.printf`, which are Java's: `%[index$][flags][width][.precision]conversion`.

use mind_lang::Term;

use super::output::{MAX_TEXT, too_long};
use super::{mistake, output};
use crate::fault::{Fallible, number, wrong};
use crate::query::{Asker, Query};

/// A wider field or a greater precision is a mistake.
const WIDEST: usize = 10_000;

struct Field<'a> {
    index: Option<usize>,
    flags: &'a str,
    width: usize,
    precision: Option<usize>,
    conversion: char,
}

pub(super) fn format(query: &mut Query<impl Asker>, format: &Term, values: &[Term]) -> Fallible<String> {
    let Term::String(format) = format else { return Err(wrong("a format in quotes", format)) };
    let (mut text, mut rest, mut position) = (String::new(), &***format, 0);
    while let Some((before, after)) = rest.split_once('%') {
        let (field, after) = Field::read(after).ok_or_else(|| mistake(format!("\"{format}\" has a bad `%`")))?;
        let shown = match field.conversion {
            '%' => "%".to_owned(),
            'n' => "\n".to_owned(),
            _ => {
                position += usize::from(field.index.is_none());
                let value = field.index.unwrap_or(position).checked_sub(1).and_then(|at| values.get(at));
                convert(query, &field, value.ok_or_else(|| mistake(format!("\"{format}\" needs more values")))?)?
            }
        };
        text = text + before + &field.pad(&shown);
        rest = after;
        if text.len() > MAX_TEXT {
            return Err(too_long());
        }
    }
    Ok(text + rest)
}

fn convert(query: &mut Query<impl Asker>, field: &Field, value: &Term) -> Fallible<String> {
    let text = match field.conversion.to_ascii_lowercase() {
        's' => {
            let mut text = output::text_of(query, [value])?;
            if value.as_number().is_some_and(|value| value.is_finite() && !text.contains('.')) {
                text += ".0";
            }
            text.chars().take(field.precision.unwrap_or(usize::MAX)).collect()
        }
        'b' => (!value.is("false", 0)).to_string(),
        'f' | 'e' | 'g' | 'd' if !number(value)?.is_finite() => value.to_string(),
        'f' => field.signed(number(value)?, |size| fixed(size, field.precision.unwrap_or(6))),
        'e' => field.signed(number(value)?, |size| scientific(size, field.precision.unwrap_or(6))),
        'g' => field.signed(number(value)?, |size| general(size, field.precision.unwrap_or(6).max(1))),
        'd' => field.signed(number(value)?.trunc() + 0.0, |size| fixed(size, 0)),
        'x' => format!("{:x}", number(value)? as i64),
        other => return Err(mistake(format!("`%{other}` is not a known conversion"))),
    };
    Ok(if field.conversion.is_uppercase() { text.to_uppercase() } else { text })
}

impl<'a> Field<'a> {
    /// Reads what follows a `%`, and gives the rest.
    fn read(text: &'a str) -> Option<(Field<'a>, &'a str)> {
        let end = text.find(|c: char| c.is_ascii_alphabetic() || c == '%')?;
        let (index, spec) = text[..end].split_once('$').map_or((None, &text[..end]), |(at, rest)| (Some(at), rest));
        let (spec, precision) = spec.split_once('.').map_or((spec, None), |(rest, digits)| (rest, Some(digits)));
        let width = spec.trim_start_matches(['-', '+', ' ', '0', ',', '#']);
        let size = |digits: &str| digits.parse().ok().filter(|size| *size <= WIDEST).ok_or(());
        let field = Field {
            index: index.map(size).transpose().ok()?,
            flags: &spec[..spec.len() - width.len()],
            width: if width.is_empty() { 0 } else { size(width).ok()? },
            precision: precision.map(size).transpose().ok()?,
            conversion: text[end..].chars().next()?,
        };
        Some((field, &text[end + 1..]))
    }

    fn signed(&self, value: f64, digits: impl Fn(f64) -> String) -> String {
        let mut text = digits(value.abs());
        if self.flags.contains(',') {
            let whole = text.find(['.', 'e']).unwrap_or(text.len());
            (1..whole).rev().filter(|at| (whole - at).is_multiple_of(3)).for_each(|at| text.insert(at, ','));
        }
        let plus = ['+', ' '].into_iter().find(|flag| self.flags.contains(*flag));
        (value < 0.0).then_some('-').or(plus).into_iter().chain(text.chars()).collect()
    }

    fn pad(&self, text: &str) -> String {
        let missing = self.width.saturating_sub(text.chars().count());
        if self.flags.contains('-') {
            text.to_owned() + &" ".repeat(missing)
        } else if self.flags.contains('0') {
            let (sign, digits) = text.split_at(usize::from(text.starts_with(['-', '+', ' '])));
            sign.to_owned() + &"0".repeat(missing) + digits
        } else {
            " ".repeat(missing) + text
        }
    }
}

/// Java rounds a number's shortest decimal form half up, so 2.5 and 1.005 round up, unlike in Rust and C.
fn nudged(size: f64, digits_after: usize, shortest: &str) -> f64 {
    let fraction = shortest.split_once('.').map_or("", |(_, fraction)| fraction);
    if fraction.len() == digits_after + 1 && fraction.ends_with('5') { size.next_up() } else { size }
}

fn fixed(size: f64, precision: usize) -> String {
    format!("{:.precision$}", nudged(size, precision, &size.to_string()))
}

fn scientific(size: f64, precision: usize) -> String {
    let shortest = format!("{size:e}");
    let text = format!("{:.precision$e}", nudged(size, precision, shortest.split('e').next().unwrap_or_default()));
    let (digits, exponent) = text.split_once('e').unwrap_or_default();
    format!("{digits}e{:+03}", exponent.parse::<i32>().unwrap_or(0))
}

/// So many significant digits: in fixed form from 0.0001 until the whole part has more, and with its zeros.
fn general(size: f64, digits: usize) -> String {
    let rounded = scientific(size, digits - 1);
    let exponent: isize = rounded.split_once('e').and_then(|(_, exponent)| exponent.parse().ok()).unwrap_or(0);
    match (digits - 1).checked_add_signed(-exponent) {
        Some(precision) if exponent >= -4 => fixed(size, precision),
        _ => rounded,
    }
}
