//! Internal actions on lists. Most of them also take a string, as a list of its characters.

use std::cmp::Ordering;

use mind_lang::Term;
use mind_lang::ir::{Builtin, MAX_SIZE, Op};

use super::{collections, misplaced, mistake, numbers, store, strings};
use crate::fault::{Fallible, list, number, over_limit, wrong};
use crate::query::answers::{Answers, Source};
use crate::query::{Asker, Query};

pub(super) fn about_lists(query: &mut Query<impl Asker>, builtin: Builtin, args: &[Term]) -> Fallible<Answers> {
    match (builtin, args) {
        (Builtin::Member, [item, whole]) => member(query, item, whole),
        (Builtin::Nth, [index, whole, item]) => nth(query, index, whole, item),
        (Builtin::Empty, [whole]) => {
            let empty = !matches!(whole, Term::Cons(_)) && length(query, whole)? == Some(0);
            Ok(Answers::from(empty))
        }
        (Builtin::Prefix | Builtin::Suffix, [part, Term::String(whole)]) => {
            strings::string_ends(part, whole, builtin == Builtin::Prefix)
        }
        (Builtin::Prefix, [part, whole]) => Ok(beginnings(part, list(whole)?, false)),
        (Builtin::Sublist, [part, whole]) => Ok(beginnings(part, list(whole)?, true)),
        (Builtin::Suffix, [part, whole]) => {
            let rest = |list: &Term| if let Term::Cons(cell) = list { Some(cell.tail.clone()) } else { None };
            let endings =
                std::iter::successors(Some(list(whole)?.clone()), rest).filter(|it| matches!(it, Term::Cons(_)));
            let endings = Term::list(endings.chain([Term::Nil]));
            query.spend(whole.items().count())?;
            Ok(Answers::from_source(part, Source::Items(endings)))
        }
        (Builtin::Concat, [first, .., whole]) if !first.is_list() => strings::concat_text(query, args, whole),
        (_, [given @ .., place]) => match compute(query, builtin, given)? {
            Some(value) => query.give(place, value),
            None => Ok(Answers::None),
        },
        _ => Err(misplaced(builtin)),
    }
}

/// The last argument of an action that has at most one solution.
fn compute(query: &mut Query<impl Asker>, builtin: Builtin, given: &[Term]) -> Fallible<Option<Term>> {
    let items = match (builtin, given) {
        (Builtin::Length, [whole]) => return Ok(length(query, whole)?.map(|length| Term::Number(length as f64))),
        (Builtin::Min, _) => return extreme(query, given, Ordering::Less),
        (Builtin::Max, _) => return extreme(query, given, Ordering::Greater),
        (Builtin::Concat, [front @ .., last]) => return concat(query, front, last).map(Some),
        (Builtin::Delete, _) => return delete(query, given).map(Some),
        (Builtin::Reverse, [Term::String(text)]) => {
            return strings::string(query, &text.chars().rev().collect::<String>()).map(Some);
        }
        (Builtin::Reverse, [whole]) => {
            let items = items_of(query, whole)?;
            return Ok(Some(items.into_iter().fold(whole.tail().clone(), |rest, item| Term::cons(item, rest))));
        }
        (Builtin::Sort, [whole]) => sorted(query, whole)?,
        (Builtin::Shuffle, [whole]) => {
            let mut items = items_of(query, whole)?;
            (1..items.len()).rev().for_each(|at| items.swap(at, numbers::random_below(query, at + 1)));
            items
        }
        (_, [a, b]) => {
            let (mut items, others) = (sorted(query, a)?, sorted(query, b)?);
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

pub(super) fn items_of(query: &mut Query<impl Asker>, whole: &Term) -> Fallible<Vec<Term>> {
    let items: Vec<Term> = list(whole)?.items().cloned().collect();
    query.spend(items.len())?;
    Ok(items)
}

fn sorted(query: &mut Query<impl Asker>, whole: &Term) -> Fallible<Vec<Term>> {
    query.spend(whole.shape().size as usize)?;
    let mut items = items_of(query, whole)?;
    items.sort();
    Ok(items)
}

fn member(query: &mut Query<impl Asker>, item: &Term, whole: &Term) -> Fallible<Answers> {
    if whole.op() == Some(Op::Collection) {
        return collections::collection_member(query, item, whole);
    }
    Answers::members(query, item, list(whole)?)
}

/// `None` for a term that has no length.
pub fn length(query: &mut Query<impl Asker>, term: &Term) -> Fallible<Option<usize>> {
    let length = match term {
        Term::String(text) => text.chars().count(),
        _ if term.is_list() => term.items().count(),
        _ if term.op() == Some(Op::Collection) => return Ok(Some(store::collection(query, term)?.len())),
        _ => return Ok(None),
    };
    query.spend(length / 16)?;
    Ok(Some(length))
}

fn concat(query: &mut Query<impl Asker>, front: &[Term], last: &Term) -> Fallible<Term> {
    if front.iter().chain([last]).map(|part| u64::from(part.shape().size)).sum::<u64>() > MAX_SIZE.into() {
        return Err(over_limit(MAX_SIZE, "parts in one term"));
    }
    let mut items = Vec::new();
    for part in front {
        items.append(&mut items_of(query, part)?);
    }
    Ok(Term::list_with_tail(items, list(last)?.clone()))
}

fn nth(query: &mut Query<impl Asker>, index: &Term, whole: &Term, item: &Term) -> Fallible<Answers> {
    let text = if let Term::String(text) = whole { text } else { list(whole).map(|_| "")? };
    let letters = text.chars().map(|letter| Term::string(letter.encode_utf8(&mut [0; 4])));
    if !matches!(index, Term::Var(_)) {
        let at = number(index)?.trunc();
        let found = whole
            .items()
            .nth(at as usize)
            .cloned()
            .or_else(|| text.chars().nth(at as usize).map(|letter| Term::string(letter.encode_utf8(&mut [0; 4]))));
        let Some(found) = found.filter(|_| at >= 0.0) else {
            let length = length(query, whole)?.unwrap_or(0);
            return Err(mistake(format!("nth: index {at} is out of bounds ({length})")));
        };
        query.spend(at as usize / 16)?;
        return query.answer(item, &found);
    }
    let rows = (0..).zip(whole.items().cloned().chain(letters));
    let rows: Vec<Term> = rows.map(|(at, item)| Term::list([item, Term::Number(f64::from(at))])).collect();
    query.spend(rows.len())?;
    Ok(Answers::from_source(&Term::list([item.clone(), index.clone()]), Source::Items(Term::list(rows))))
}

fn extreme(query: &mut Query<impl Asker>, given: &[Term], wanted: Ordering) -> Fallible<Option<Term>> {
    let better = |best: Term, item: Term| if item.cmp(&best) == wanted { item } else { best };
    let [template, condition] = given else {
        query.spend(given[0].shape().size as usize)?;
        return Ok(list(&given[0])?.items().cloned().reduce(better));
    };
    let best = query.collect(template, condition, 0)?.into_iter().reduce(better);
    Ok(best.map(|best| query.import(&best)))
}

fn delete(query: &mut Query<impl Asker>, given: &[Term]) -> Fallible<Term> {
    let (start, end, whole) = match given {
        [Term::Number(at), whole] => (at.trunc(), at.trunc() + 1.0, whole),
        [start, end, whole] => (number(start)?.trunc(), number(end)?.trunc(), whole),
        [pattern @ Term::String(_), whole] if !whole.is_list() => return strings::replace(query, whole, pattern, ""),
        [unwanted, whole] => {
            let (items, mut kept, mut bound) = (items_of(query, whole)?, Vec::new(), false);
            query.trial(|query| -> Fallible {
                for item in items {
                    // As in Jason, the first item that matches binds the pattern for the others.
                    let matches = |query: &mut Query<_>| query.unify(unwanted, 0, &item, 0);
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
        Term::String(text) => strings::string(
            query,
            &text.chars().enumerate().filter(|(at, _)| stays(*at)).map(|(_, c)| c).collect::<String>(),
        ),
        _ if whole.is_list() => {
            let items = items_of(query, whole)?.into_iter().enumerate();
            Ok(Term::list(items.filter(|(at, _)| stays(*at)).map(|(_, item)| item)))
        }
        _ => Err(wrong("a list or a string", whole)),
    }
}

/// The beginnings of a list, longest first, perhaps those of each of its endings too, and then `[]`.
fn beginnings(part: &Term, whole: &Term, of_endings: bool) -> Answers {
    // A pattern of known length has one candidate, which saves building the others.
    let written = part.items().count();
    let most = if part.tail().is_nil() { written } else { usize::MAX };
    let (list, length, shortest) = (whole.clone(), whole.items().take(most).count(), written.max(1));
    Answers::from_source(part, Source::Beginnings { list, length, shortest, most: of_endings.then_some(most) })
}
