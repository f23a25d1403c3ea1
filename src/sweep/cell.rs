//! How text and numbers are written for people, in a table or a plot.

use std::borrow::Cow;

/// A spreadsheet takes text that begins like a formula for one, unless an apostrophe stands before it.
pub fn text(cell: &str) -> Cow<'_, str> {
    let is_formula = cell.starts_with(['=', '+', '-', '@', '\t', '\r']) && !cell.parse().is_ok_and(f64::is_finite);
    if is_formula { format!("'{cell}").into() } else { cell.into() }
}

/// To nine places, so that three steps of 0.1 make 0.3. Adding 0 turns -0 into 0.
pub fn rounded(number: f64) -> f64 {
    (number * 1e9).round() / 1e9 + 0.0
}

#[cfg(test)]
#[test]
fn only_what_would_be_a_formula_gets_an_apostrophe() {
    let cells = ["=1+1", "@a", "-hungry", "+see(X)", "-inf", "-0.5", "+2", "timid", ""];
    assert_eq!(cells.map(text), ["'=1+1", "'@a", "'-hungry", "'+see(X)", "'-inf", "-0.5", "+2", "timid", ""]);
}
