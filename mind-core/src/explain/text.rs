//! Terms, variables and times as short text, made without a query.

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

/// Words that must all occur, in small or capital letters.
pub(super) struct Search(Vec<String>);

impl Search {
    pub fn new(words: &str) -> Search {
        Search(words.split_whitespace().map(str::to_lowercase).collect())
    }

    pub fn finds(&self, text: impl FnOnce() -> String) -> bool {
        if self.0.is_empty() {
            return true;
        }
        let text = text().to_lowercase();
        self.0.iter().all(|word| text.contains(word))
    }
}
