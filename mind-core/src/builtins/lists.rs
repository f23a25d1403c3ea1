//! Internal actions on lists, strings and ranges.

use mind_lang::Term;

use crate::fault::{Fallible, list, number, over_limit, wrong};
use crate::query::{Flow, Next, Query};

/// Doubling a string with every step would otherwise fill memory in a moment.
const MAX_TEXT: usize = 16 << 20;

impl<'q> Query<'q> {
    pub(super) fn findall(&mut self, args: &[Term], as_set: bool, next: Next<'_, 'q>) -> Flow {
        let mut found = self.collect(&args[0], &args[1], 0)?;
        if as_set {
            found.sort();
            found.dedup();
        }
        let mark = self.mark();
        let found = found.iter().map(|item| self.import(item)).collect();
        let stopped = self.answer(&args[2], &Term::list_with_tail(found, Term::Nil), next)?;
        if !stopped {
            self.undo(mark);
        }
        Ok(stopped)
    }

    pub(super) fn member(&mut self, item: &Term, items: &Term, next: Next<'_, 'q>) -> Flow {
        for candidate in list(items)?.items() {
            if self.answer(item, candidate, next)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub fn length(&mut self, term: &Term) -> Fallible<f64> {
        let length = match term {
            Term::String(text) => text.chars().count(),
            _ if term.is_list() => term.items().count(),
            _ => return Err(wrong("a list or a string", term)),
        };
        self.spend(length / 16)?;
        Ok(length as f64)
    }

    pub(super) fn concat(&mut self, args: &[Term], next: Next<'_, 'q>) -> Flow {
        let [parts @ .., whole] = args else { return Ok(false) };
        let joined = if let (true, [front @ .., last]) = (parts[0].is_list(), parts) {
            let mut items = Vec::new();
            for part in front {
                items.extend(list(part)?.items().cloned());
            }
            self.spend(items.len())?;
            Term::list_with_tail(items, list(last)?.clone())
        } else {
            Term::string(&self.text_of(parts)?)
        };
        self.answer(whole, &joined, next)
    }

    /// Terms one after another, as `.print` shows them.
    pub(super) fn text_of(&mut self, parts: &[Term]) -> Fallible<String> {
        let mut text = String::new();
        for part in parts {
            text += &part.to_text();
            if text.len() > MAX_TEXT {
                return Err(over_limit(MAX_TEXT, "bytes in one string"));
            }
        }
        self.spend(text.len() / 16)?;
        Ok(text)
    }

    pub(super) fn range(&mut self, args: &[Term], next: Next<'_, 'q>) -> Flow {
        let (first, last) = (number(&args[1])?.trunc(), number(&args[2])?.trunc());
        let step = args.get(3).map_or(Ok(1.0), number)?.trunc();
        if step == 0.0 {
            return Err(wrong("a step of at least 1 either way", &args[3]));
        }
        let within = move |value: &f64| (value - first) * step >= 0.0 && (last - value) * step >= 0.0;
        if let Term::Number(value) = args[0] {
            return Ok(within(&value) && next(self)?);
        }
        self.answers(
            &args[0],
            std::iter::successors(Some(first), |value| Some(value + step)).take_while(within).map(Term::Number),
            next,
        )
    }
}
