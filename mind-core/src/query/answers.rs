//! What an internal action gives: no answer, one, or several that are made as they are asked for.

use mind_lang::Term;
use mind_lang::ir::Op;
use serde::{Deserialize, Serialize};

use super::builtins::{numbers, strings};
use super::resolve::checked;
use super::{Asker, Query, operands};
use crate::beliefs::{Beliefs, Table};
use crate::fault::Fallible;

pub(crate) enum Answers {
    None,
    /// Its bindings have been made.
    One,
    Several(Box<Several>),
}

/// Values that a resolved term is unified with in turn.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Several {
    place: Term,
    source: Source,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Source {
    /// The items of a resolved list.
    Items(Term),
    /// Standalone terms, the next last.
    Standalone(Vec<Term>),
    /// The same for beliefs, of which a rule's body is solved next.
    Clauses(Vec<Term>),
    Range {
        next: f64,
        last: f64,
        step: f64,
    },
    /// So many random numbers, or items of a list.
    Draws(Option<Vec<Term>>, u64),
    /// The beginnings of `list`, from so many items down to `shortest`, and then `[]`. With `most`, those of each of its
    /// endings follow, from that many items down.
    Beginnings {
        list: Term,
        length: usize,
        shortest: usize,
        most: Option<usize>,
    },
    /// The beginnings or the endings of a string that are shorter than so many bytes, longest first.
    Ends {
        text: Term,
        below: usize,
        beginnings: bool,
    },
}

impl From<bool> for Answers {
    fn from(holds: bool) -> Answers {
        if holds { Answers::One } else { Answers::None }
    }
}

impl Answers {
    pub fn from_source(place: &Term, source: Source) -> Answers {
        Answers::Several(Box::new(Several { place: place.clone(), source }))
    }

    /// One for each item of a resolved list that `place` unifies with.
    pub fn members(query: &mut Query<impl Asker>, place: &Term, list: &Term) -> Fallible<Answers> {
        let Term::Cons(cell) = from_first_fit(query, list, place)? else { return Ok(Answers::None) };
        if !place.is_settled() && !cell.tail.is_nil()
            || matches!(from_first_fit(query, &cell.tail, place)?, Term::Cons(_))
        {
            return Ok(Answers::from_source(place, Source::Items(Term::Cons(cell.clone()))));
        }
        query.answer(place, &cell.head)
    }

    /// One for each of the standalone values that `place` unifies with.
    pub fn each(place: &Term, values: impl IntoIterator<Item = Term>) -> Answers {
        let mut values: Vec<Term> = values.into_iter().collect();
        values.reverse();
        if values.is_empty() { Answers::None } else { Answers::from_source(place, Source::Standalone(values)) }
    }

    /// A goal whose name or namespace is unbound, such as `X[source(ann)]`, is tried against every belief.
    pub(super) fn clauses(goal: Term, beliefs: &Beliefs) -> Answers {
        let all = beliefs.tables().into_iter().rev().flat_map(|table| Table::iter(table).rev());
        let clauses = all.map(|belief| match belief.body() {
            Some(body) => Term::operation(Op::Rule, vec![belief.literal(), body.clone()]),
            None => belief.literal(),
        });
        Answers::from_source(&goal, Source::Clauses(clauses.collect()))
    }

    /// Binds the first, for an internal action that is a step.
    pub fn take_first(self, query: &mut Query<impl Asker>) -> Fallible<bool> {
        let Answers::Several(mut several) = self else { return Ok(matches!(self, Answers::One)) };
        let mark = query.mark();
        while let Some((holds, _)) = several.next(query)? {
            if holds {
                return Ok(true);
            }
            query.undo(mark);
        }
        Ok(false)
    }
}

impl Several {
    pub(super) fn is_used_up(&self) -> bool {
        match &self.source {
            Source::Items(list) => !matches!(list, Term::Cons(_)),
            Source::Standalone(values) => values.is_empty(),
            _ => false,
        }
    }

    /// Tries the next value, if there is one. Says whether it fits, and what must then be solved.
    pub(super) fn next(&mut self, query: &mut Query<impl Asker>) -> Fallible<Option<(bool, Option<Term>)>> {
        query.without_pausing(|query| {
            let Some(value) = self.source.next(query, &self.place)? else { return Ok(None) };
            let (value, body) = match (&self.source, value.op(), value.args()) {
                (Source::Clauses(_), Some(Op::Rule), [head, body]) => (head, Some(body)),
                _ => (&value, None),
            };
            query.spend(1)?;
            let fits = query.unify(&self.place, 0, value, 0)?;
            Ok(Some((fits, body.filter(|_| fits).cloned())))
        })
    }
}

/// Whether two terms are literals that an argument tells apart.
fn differ(a: &Term, b: &Term) -> bool {
    let apart = |(a, b)| operands::same_leaf(a, b) == Some(false);
    a.key().zip(b.key()).is_some_and(|(one, other)| one != other || a.args().iter().zip(b.args()).any(apart))
}

/// A list from its first item on that `place` may unify with.
fn from_first_fit<'t>(query: &mut Query<impl Asker>, mut list: &'t Term, place: &Term) -> Fallible<&'t Term> {
    let mut passed = 0;
    while let Term::Cons(cell) = list
        && operands::same_leaf(place, &cell.head).map_or_else(|| differ(place, &cell.head), |same| !same)
    {
        (list, passed) = (&cell.tail, passed + 1);
    }
    query.spend(passed).map(|()| list)
}

impl Source {
    fn next(&mut self, query: &mut Query<impl Asker>, place: &Term) -> Fallible<Option<Term>> {
        Ok(match self {
            Source::Items(list) => {
                let Term::Cons(cell) = from_first_fit(query, list, place)? else { return Ok(None) };
                let (item, rest) = (cell.head.clone(), cell.tail.clone());
                *list = rest;
                Some(item)
            }
            Source::Standalone(values) | Source::Clauses(values) => values.pop().map(|value| query.import(&value)),
            Source::Range { next, last, step } => {
                let value = std::mem::replace(next, *next + *step);
                ((*last - value) * *step >= 0.0).then_some(Term::Number(value))
            }
            Source::Draws(_, 0) => None,
            Source::Draws(items, left) => {
                *left -= 1;
                match items {
                    Some(items) if items.is_empty() => None,
                    Some(items) => Some(items[numbers::random_below(query, items.len())].clone()),
                    None => Some(Term::Number(query.random())),
                }
            }
            Source::Beginnings { list, length, shortest, most } => {
                while let (Term::Cons(cell), Some(most), true) = (&*list, *most, length < shortest) {
                    *list = cell.tail.clone();
                    *length = list.items().take(most).count();
                }
                if length < shortest {
                    *self = Source::Standalone(Vec::new());
                    return Ok(Some(Term::Nil));
                }
                query.spend(*length)?;
                *length -= 1;
                Some(Term::list(list.items().take(*length + 1).cloned()))
            }
            Source::Ends { text, below, beginnings } => {
                let whole = text.as_text().unwrap_or_default();
                let end = |length| if *beginnings { whole.get(..length) } else { whole.get(whole.len() - length..) };
                let Some(end) = (0..*below).rev().find_map(end) else { return Ok(None) };
                *below = end.len();
                Some(strings::string(query, end)?)
            }
        })
    }
}

impl<A: Asker> Query<'_, A> {
    /// One answer, if the resolved term `place` unifies with `value`.
    pub fn answer(&mut self, place: &Term, value: &Term) -> Fallible<Answers> {
        self.spend(1)?;
        self.unify(place, 0, value, 0).map(Answers::from)
    }

    /// The same for a value that an internal action has built.
    pub fn give(&mut self, place: &Term, value: Term) -> Fallible<Answers> {
        self.answer(place, &checked(value)?)
    }

    /// The same for a list of standalone terms.
    pub fn give_list(&mut self, place: &Term, mut items: Vec<Term>) -> Fallible<Answers> {
        items.iter_mut().for_each(|item| *item = self.import(item));
        self.give(place, Term::list_with_tail(items, Term::Nil))
    }
}
