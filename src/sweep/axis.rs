//! `KEY=VALUES`: the values that a sweep gives one key.

use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use sim_world::Edit;

use super::cell::rounded;

/// A longer range is surely a slip.
const MOST_VALUES: f64 = 100_000.0;

/// At least one edit, all of one key.
#[derive(Clone)]
pub struct Axis(pub Vec<Edit>);

impl FromStr for Axis {
    type Err = Error;

    fn from_str(text: &str) -> Result<Axis> {
        let (key, values) = text.split_once('=').context("expected KEY=VALUES, such as `bodies.dog.speed=1,2,3`")?;
        let mut edits = Vec::new();
        for item in items(values) {
            for value in range(item.trim())?.unwrap_or_else(|| vec![item.to_owned()]) {
                edits.push(Edit::new(key, &value)?);
            }
        }
        Ok(Axis(edits))
    }
}

/// Splits at each comma that is not inside brackets or quotes.
fn items(text: &str) -> Vec<&str> {
    let (mut depth, mut quote, mut is_escaped) = (0, None, false);
    let mut last = ',';
    let separates = |next: char| {
        match (quote, next) {
            (Some('"'), _) if std::mem::replace(&mut is_escaped, false) => {}
            (Some('"'), '\\') => is_escaped = true,
            (Some(open), _) if open == next => quote = None,
            // Not the apostrophe inside a word.
            (None, '"' | '\'') if !last.is_alphanumeric() => quote = Some(next),
            (None, '[' | '{' | '(') => depth += 1,
            (None, ']' | '}' | ')') => depth -= 1,
            _ => {}
        }
        last = next;
        next == ',' && depth <= 0 && quote.is_none()
    };
    text.split(separates).collect()
}

/// `FROM..TO` or `FROM..TO:STEP`, with both ends. `None` for anything that does not begin so.
fn range(text: &str) -> Result<Option<Vec<String>>> {
    let number = |text: &str| text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    let wrong = || format!("`{text}` is no range: write FROM..TO or FROM..TO:STEP, such as `0.1..0.9:0.2`");
    let Some((from, rest)) = text.split_once("..").and_then(|(from, rest)| Some((number(from)?, rest))) else {
        let is_attempt = text.contains([':', '-'])
            && number(text).is_none()
            && text.split([':', '-']).all(|it| number(it).is_some());
        ensure!(!is_attempt, wrong());
        return Ok(None);
    };
    let (to, step) = rest.split_once(':').map_or((rest, None), |(to, step)| (to, Some(step)));
    let to = number(to).filter(|_| !to.starts_with('.')).with_context(wrong)?;
    ensure!(step.is_some() || (to - from).fract() == 0.0, "`{text}` needs a step, as in `{text}:0.1`");
    let step = step.map_or(Some(1.0), number).filter(|step| *step != 0.0).with_context(wrong)?.copysign(to - from);
    let steps = ((to - from) / step + 1e-9).floor();
    ensure!(steps < MOST_VALUES, "`{text}` has more than {MOST_VALUES} values");
    let value = |nth: u32| rounded(from + step * f64::from(nth)).to_string();
    Ok(Some((0..=steps as u32).map(value).collect()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(text: &str) -> Result<Vec<String>, String> {
        let axis = format!("key={text}").parse::<Axis>().map_err(|error| error.to_string())?;
        Ok(axis.0.iter().map(Edit::value).collect())
    }

    #[test]
    fn commas_inside_a_value_do_not_split_it() {
        assert_eq!(values("1, 2,.5").unwrap(), ["1", "2", "0.5"]);
        assert_eq!(values("[1,2],{ a = 1, b = 2 }").unwrap(), ["[1,2]", "{ a = 1, b = 2 }"]);
        assert_eq!(values(r#"go(1,2),"a,\"b",it's,'c,d'"#).unwrap(), ["go(1,2)", "a,\"b", "it's", "c,d"]);
        assert_eq!(values("1,,2").unwrap_err(), "`key` has no value");
    }

    #[test]
    fn a_range_has_both_ends() {
        assert_eq!(values("1..3,10").unwrap(), ["1", "2", "3", "10"]);
        assert_eq!(values("0.1..0.7:0.2").unwrap(), ["0.1", "0.3", "0.5", "0.7"]);
        assert_eq!(values("0.3..-0.1:0.1").unwrap(), ["0.3", "0.2", "0.1", "0", "-0.1"]);
        assert_eq!(values("0..1:0.4").unwrap(), ["0", "0.4", "0.8"]);
        for (wrong, why) in [
            ("0.1..0.9", "needs a step"),
            ("1..2:0", "no range"),
            ("1...3", "no range"),
            ("1:5", "no range"),
            ("1-5", "no range"),
            ("0..1e9", "more than"),
        ] {
            assert!(values(wrong).unwrap_err().contains(why), "{wrong}");
        }
    }
}
