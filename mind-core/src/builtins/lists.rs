//! Internal actions on lists. Most of them also take a string, as a list of its characters.

use std::cmp::Ordering;

use mind_lang::Term;
use mind_lang::ir::{Builtin, MAX_SIZE, Op};

use super::{misplaced, mistake};
use crate::fault::{Fallible, list, number, over_limit, wrong};
use crate::query::{Flow, Next, Query};

impl<'q> Query<'q> {
    pub(super) fn about_lists(&mut self, builtin: Builtin, args: &[Term], next: Next<'_, 'q>) -> Flow {
        match (builtin, args) {
            (Builtin::Member, [item, whole]) => self.member(item, whole, next),
            (Builtin::Nth, [index, whole, item]) => self.nth(index, whole, item, next),
            (Builtin::Empty, [whole]) => {
                let empty = !matches!(whole, Term::Cons(_)) && self.length(whole)? == Some(0);
                self.provided(empty, next)
            }
            (Builtin::Prefix | Builtin::Suffix, [part, Term::String(whole)]) => {
                self.string_ends(part, whole, builtin == Builtin::Prefix, next)
            }
            (Builtin::Prefix, [part, whole]) => {
                Ok(self.prefixes(part, list(whole)?, next)? || self.answer(part, &Term::Nil, next)?)
            }
            (Builtin::Suffix | Builtin::Sublist, [part, whole]) => {
                self.tails(part, list(whole)?, builtin == Builtin::Sublist, next)
            }
            (Builtin::Concat, [first, .., whole]) if !first.is_list() => self.concat_text(args, whole, next),
            (_, [given @ .., place]) => match self.compute(builtin, given)? {
                Some(value) => self.give(place, value, next),
                None => Ok(false),
            },
            _ => Err(misplaced(builtin)),
        }
    }

    /// The last argument of an action that has at most one solution.
    fn compute(&mut self, builtin: Builtin, given: &[Term]) -> Fallible<Option<Term>> {
        let items = match (builtin, given) {
            (Builtin::Length, [whole]) => return Ok(self.length(whole)?.map(|length| Term::Number(length as f64))),
            (Builtin::Min, _) => return self.extreme(given, Ordering::Less),
            (Builtin::Max, _) => return self.extreme(given, Ordering::Greater),
            (Builtin::Concat, [front @ .., last]) => return self.concat(front, last).map(Some),
            (Builtin::Delete, _) => return self.delete(given).map(Some),
            (Builtin::Reverse, [Term::String(text)]) => {
                return self.string(&text.chars().rev().collect::<String>()).map(Some);
            }
            (Builtin::Reverse, [whole]) => {
                let items = self.items_of(whole)?;
                return Ok(Some(items.into_iter().fold(whole.tail().clone(), |rest, item| Term::cons(item, rest))));
            }
            (Builtin::Sort, [whole]) => self.sorted(whole)?,
            (Builtin::Shuffle, [whole]) => {
                let mut items = self.items_of(whole)?;
                (1..items.len()).rev().for_each(|at| items.swap(at, self.random_below(at + 1)));
                items
            }
            (_, [a, b]) => {
                let (mut items, others) = (self.sorted(a)?, self.sorted(b)?);
                if builtin == Builtin::Union {
                    items.extend(others);
                    items.sort();
                } else {
                    items.retain(|item| others.binary_search(item).is_ok() == (builtin == Builtin::Intersection));
                }
                items.dedup();
                items
            }
            _ => return Err(misplaced(builtin)),
        };
        Ok(Some(Term::list_with_tail(items, Term::Nil)))
    }

    pub(super) fn items_of(&mut self, whole: &Term) -> Fallible<Vec<Term>> {
        let items: Vec<Term> = list(whole)?.items().cloned().collect();
        self.spend(items.len())?;
        Ok(items)
    }

    fn sorted(&mut self, whole: &Term) -> Fallible<Vec<Term>> {
        self.spend(whole.shape().size as usize)?;
        let mut items = self.items_of(whole)?;
        items.sort();
        Ok(items)
    }

    fn member(&mut self, item: &Term, whole: &Term, next: Next<'_, 'q>) -> Flow {
        if whole.op() == Some(Op::Collection) {
            return self.collection_member(item, whole, next);
        }
        for candidate in list(whole)?.items() {
            if self.answer(item, candidate, next)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// `None` for a term that has no length.
    pub fn length(&mut self, term: &Term) -> Fallible<Option<usize>> {
        let length = match term {
            Term::String(text) => text.chars().count(),
            _ if term.is_list() => term.items().count(),
            _ if term.op() == Some(Op::Collection) => return Ok(Some(self.collection(term)?.len())),
            _ => return Ok(None),
        };
        self.spend(length / 16)?;
        Ok(Some(length))
    }

    fn concat(&mut self, front: &[Term], last: &Term) -> Fallible<Term> {
        if front.iter().chain([last]).map(|part| u64::from(part.shape().size)).sum::<u64>() > MAX_SIZE.into() {
            return Err(over_limit(MAX_SIZE, "parts in one term"));
        }
        let mut items = Vec::new();
        for part in front {
            items.append(&mut self.items_of(part)?);
        }
        Ok(Term::list_with_tail(items, list(last)?.clone()))
    }

    fn nth(&mut self, index: &Term, whole: &Term, item: &Term, next: Next<'_, 'q>) -> Flow {
        let text = if let Term::String(text) = whole { text } else { list(whole).map(|_| "")? };
        let letters = text.chars().map(|letter| Term::string(letter.encode_utf8(&mut [0; 4])));
        if !matches!(index, Term::Var(_)) {
            let at = number(index)?.trunc();
            let found =
                whole.items().nth(at as usize).cloned().or_else(|| {
                    text.chars().nth(at as usize).map(|letter| Term::string(letter.encode_utf8(&mut [0; 4])))
                });
            let Some(found) = found.filter(|_| at >= 0.0) else {
                let length = self.length(whole)?.unwrap_or(0);
                return Err(mistake(format!("nth: index {at} is out of bounds ({length})")));
            };
            self.spend(at as usize / 16)?;
            return self.answer(item, &found, next);
        }
        for (at, candidate) in whole.items().cloned().chain(letters).enumerate() {
            if self.answer(item, &candidate, &mut |query| query.answer(index, &Term::Number(at as f64), next))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn extreme(&mut self, given: &[Term], wanted: Ordering) -> Fallible<Option<Term>> {
        let better = |best: Term, item: Term| if item.cmp(&best) == wanted { item } else { best };
        let [template, condition] = given else {
            self.spend(given[0].shape().size as usize)?;
            return Ok(list(&given[0])?.items().cloned().reduce(better));
        };
        let best = self.collect(template, condition, 0)?.into_iter().reduce(better);
        Ok(best.map(|best| self.import(&best)))
    }

    fn delete(&mut self, given: &[Term]) -> Fallible<Term> {
        let (start, end, whole) = match given {
            [Term::Number(at), whole] => (at.trunc(), at.trunc() + 1.0, whole),
            [start, end, whole] => (number(start)?.trunc(), number(end)?.trunc(), whole),
            [pattern @ Term::String(_), whole] if !whole.is_list() => return self.replace(whole, pattern, ""),
            [unwanted, whole] => {
                let (items, mut kept, mut bound) = (self.items_of(whole)?, Vec::new(), false);
                self.trial(|query| -> Fallible {
                    for item in items {
                        // As in Jason, the first item that matches binds the pattern for the others.
                        let matches = |query: &mut Self| query.unify(unwanted, 0, &item, 0);
                        let goes = if bound { query.trial(matches)? } else { query.commit(matches)? };
                        bound |= goes;
                        kept.extend((!goes).then_some(item));
                    }
                    Ok(())
                })?;
                return Ok(Term::list_with_tail(kept, Term::Nil));
            }
            _ => return Err(misplaced(Builtin::Delete)),
        };
        let stays = |at: usize| !(start..end).contains(&(at as f64));
        match whole {
            Term::String(text) if start < 0.0 || end > text.chars().count() as f64 => Ok(whole.clone()),
            Term::String(text) => {
                self.string(&text.chars().enumerate().filter(|(at, _)| stays(*at)).map(|(_, c)| c).collect::<String>())
            }
            _ if whole.is_list() => {
                let items = self.items_of(whole)?.into_iter().enumerate();
                Ok(Term::list(items.filter(|(at, _)| stays(*at)).map(|(_, item)| item)))
            }
            _ => Err(wrong("a list or a string", whole)),
        }
    }

    /// The beginnings of a list but `[]`, longest first.
    fn prefixes(&mut self, part: &Term, whole: &Term, next: Next<'_, 'q>) -> Flow {
        let written = part.items().count();
        // A pattern of known length has one candidate, which saves building the others.
        let longest = if part.tail().is_nil() { whole.items().take(written).count() } else { whole.items().count() };
        for length in (written.max(1)..=longest).rev() {
            self.spend(length)?;
            if self.answer(part, &Term::list(whole.items().take(length).cloned()), next)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The endings of a list, or the beginnings of each of those, and then `[]`.
    fn tails(&mut self, part: &Term, whole: &Term, beginnings: bool, next: Next<'_, 'q>) -> Flow {
        let mut rest = whole;
        while let Term::Cons(cell) = rest {
            if if beginnings { self.prefixes(part, rest, next)? } else { self.answer(part, rest, next)? } {
                return Ok(true);
            }
            rest = &cell.tail;
        }
        self.answer(part, &Term::Nil, next)
    }
}
