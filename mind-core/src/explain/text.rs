//! Variables and source text as short text, made without a query.

use mind_lang::Term;

use super::explanation::Binding;
use crate::query::{LONGEST, values};

pub fn name_values(values: Vec<(u32, String)>, names: &[String]) -> Vec<Binding> {
    let binding = |(number, value): (u32, String)| {
        Some(Binding { name: names.get(number as usize).filter(|name| *name != "_")?.clone(), value })
    };
    values.into_iter().filter_map(binding).collect()
}

/// A plan's variables, whose slots begin at `base`.
pub(super) fn bindings(names: &[String], base: u32, vars: &[Term]) -> Vec<Binding> {
    name_values(values(0..names.len() as u32, base, vars), names)
}

/// Source text on one line, and not too long for a sentence.
pub(super) fn cut(text: &str) -> String {
    let words = text.split_whitespace().flat_map(|word| " ".chars().chain(word.chars()));
    let mut characters = words.skip(1);
    let short: String = characters.by_ref().take(LONGEST).collect();
    if characters.next().is_some() { short + "..." } else { short }
}
