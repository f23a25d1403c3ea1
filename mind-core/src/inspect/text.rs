//! Terms, variables and times as short text, made without a query.

use mind_lang::Term;
use mind_lang::ir::{Op, Trigger};

use super::Binding;
use crate::beliefs::{PERCEPT, SELF, is_source};
pub(crate) use crate::query::shown::shown;
use crate::query::shown::{LONGEST, values};

pub(super) fn named(values: Vec<(u32, String)>, names: &[String]) -> Vec<Binding> {
    let binding = |(number, value): (u32, String)| {
        Some(Binding { name: names.get(number as usize).filter(|name| *name != "_")?.clone(), value })
    };
    values.into_iter().filter_map(binding).collect()
}

/// A plan's variables, whose slots begin at `base`.
pub(super) fn bindings(names: &[String], base: u32, vars: &[Term]) -> Vec<Binding> {
    named(values(0..names.len() as u32, base, vars), names)
}

/// An event as a trigger is written. Of its annotations it keeps only those that name a sender.
pub(super) fn event(trigger: Trigger, literal: &Term, vars: &[Term]) -> String {
    let sources =
        literal.annotations().items().filter(|note| is_source(note) && ![SELF, PERCEPT].contains(&note.args()[0]));
    format!("{}{}", Op::Trigger(trigger).symbol(), shown(&literal.annotated(Term::list(sources.cloned())), 0, vars))
}

/// Source text on one line, and not too long for a sentence.
pub(super) fn cut(text: &str) -> String {
    let words = text.split_whitespace().flat_map(|word| " ".chars().chain(word.chars()));
    let mut characters = words.skip(1);
    let short: String = characters.by_ref().take(LONGEST).collect();
    if characters.next().is_some() { short + "..." } else { short }
}

/// `a`, `a and b`, `a, b and c`.
pub(crate) fn listed(items: impl IntoIterator<Item = String>) -> String {
    let mut items: Vec<String> = items.into_iter().collect();
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} and {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}

pub(crate) fn seconds(milliseconds: u64) -> String {
    format!("{} s", milliseconds as f64 / 1000.0)
}

/// A world time as `1:07.5`, with hours once there are any.
pub(crate) fn clock(time: u64) -> String {
    let (hours, minutes, seconds, tenths) = (time / 3_600_000, time / 60_000 % 60, time / 1000 % 60, time / 100 % 10);
    match hours {
        0 => format!("{minutes}:{seconds:02}.{tenths}"),
        _ => format!("{hours}:{minutes:02}:{seconds:02}.{tenths}"),
    }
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
