//! The facts and rules of one predicate, in order, with indexes once there are enough to want them.

use std::collections::VecDeque;
use std::sync::OnceLock;

use mind_lang::Term;
use serde::{Deserialize, Serialize};
use triomphe::Arc;

use super::index::{Index, Probe};
use super::notes::Notes;
use super::{Belief, head};

/// Up to this many are searched one by one.
pub(crate) const SMALL: usize = 8;

/// A belief's place in its table. It stays the same until the table is next changed.
pub(crate) type Position = i64;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Table {
    /// What most predicates of most agents hold. Its position is 0.
    One(Belief),
    /// Shared among agents and snapshots until one changes it.
    Many(Arc<Rows>),
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Rows {
    /// Removal leaves a gap, so that positions hold.
    entries: VecDeque<Option<Belief>>,
    first: Position,
    len: usize,
    rules: usize,
    weight: u64,
    /// One for each argument, and a last for all of them. Each is built when a query first binds that argument.
    #[serde(skip)]
    indexes: OnceLock<Box<[OnceLock<Index>]>>,
}

impl Table {
    #[inline]
    pub fn len(&self) -> usize {
        if let Table::Many(rows) = self { rows.len } else { 1 }
    }

    pub fn weight(&self) -> u64 {
        match self {
            Table::One(belief) => belief.weight(),
            Table::Many(rows) => rows.weight,
        }
    }

    #[inline]
    pub fn is_large(&self) -> bool {
        self.len() > SMALL
    }

    #[inline]
    pub fn has_rules(&self) -> bool {
        match self {
            Table::One(belief) => belief.body().is_some(),
            Table::Many(rows) => rows.rules > 0,
        }
    }

    #[inline]
    pub fn get(&self, position: Position) -> Option<&Belief> {
        match self {
            Table::One(belief) => (position == 0).then_some(belief),
            Table::Many(rows) => rows.get(position),
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Belief> {
        let (one, rows) = match self {
            Table::One(belief) => (Some(belief), Default::default()),
            Table::Many(rows) => (None, rows.entries.iter()),
        };
        one.into_iter().chain(rows.flatten())
    }

    /// The beliefs whose argument of this number (the arity, for all of them) may have this fingerprint.
    #[inline]
    pub fn probe(&self, argument: usize, fingerprint: u64) -> Option<Probe<'_>> {
        let Table::Many(rows) = self else { return None };
        Some(rows.index(argument)?.probe(fingerprint))
    }

    /// The first belief at or after a position that the probe does not rule out.
    #[inline]
    pub fn next(&self, from: Position, probe: Option<Probe>) -> Option<(Position, &Belief)> {
        match (self, probe) {
            (Table::One(belief), _) => (from <= 0).then_some((0, belief)),
            (Table::Many(rows), Some(probe)) => probe.next(from).and_then(|at| Some((at, rows.get(at)?))),
            (Table::Many(rows), None) => rows.next(from),
        }
    }

    /// Each belief that the probe does not rule out, in a ring that begins where the seed says.
    pub fn tour<'t>(&'t self, probe: Probe<'t>, seed: u64) -> impl Iterator<Item = &'t Belief> {
        let start = probe.span().map_or(0, |(first, last)| first + (seed % (last.abs_diff(first) + 1)) as Position);
        let from = move |from| {
            std::iter::successors(self.next(from, Some(probe)), move |(at, _)| self.next(at + 1, Some(probe)))
        };
        from(start).chain(from(Position::MIN).take_while(move |(at, _)| *at < start)).map(|(_, belief)| belief)
    }

    /// The position of exactly this clause.
    #[inline]
    pub fn find(&self, clause: &Term) -> Option<Position> {
        match self {
            Table::One(belief) => (belief.clause == *clause).then_some(0),
            Table::Many(rows) => rows.find(clause),
        }
    }

    pub fn insert(&mut self, belief: Belief, last: bool) {
        match self {
            Table::Many(rows) => _ = Arc::make_mut(rows).insert(belief, last),
            Table::One(other) => {
                let mut rows = Rows::default();
                rows.insert(other.clone(), true);
                rows.insert(belief, last);
                *self = Table::Many(Arc::new(rows));
            }
        }
    }

    pub(super) fn change_notes(&mut self, position: Position, change: impl FnOnce(&mut Notes)) {
        let renewed = |belief: &mut Belief| {
            change(&mut belief.notes);
            let in_notes = if let Notes::Few(notes) = &belief.notes { notes.variable_count() } else { 0 };
            belief.slots = belief.clause.variable_count().max(in_notes);
        };
        let rows = match self {
            Table::One(belief) => return renewed(belief),
            Table::Many(rows) => Arc::make_mut(rows),
        };
        let at = usize::try_from(position - rows.first).ok();
        if let Some(belief) = at.and_then(|at| rows.entries.get_mut(at)?.as_mut()) {
            rows.weight -= belief.weight();
            renewed(belief);
            rows.weight += belief.weight();
        }
    }

    /// Removes a belief, unless it is the last: no table is empty. Says whether it did.
    #[inline]
    pub(super) fn remove(&mut self, position: Position) -> bool {
        match self {
            Table::Many(rows) if rows.len > 1 => Arc::make_mut(rows).remove(position).is_some(),
            _ => false,
        }
    }
}

impl Rows {
    #[inline]
    fn get(&self, position: Position) -> Option<&Belief> {
        self.entries.get(usize::try_from(position - self.first).ok()?)?.as_ref()
    }

    #[inline]
    fn next(&self, from: Position) -> Option<(Position, &Belief)> {
        let mut offset = (from.max(self.first) - self.first) as usize;
        loop {
            if let Some(belief) = self.entries.get(offset)? {
                return Some((self.first + offset as Position, belief));
            }
            offset += 1;
        }
    }

    fn find(&self, clause: &Term) -> Option<Position> {
        let is_it = |entry: &Belief| belief_is(entry, clause);
        let arity = head(clause).args().len();
        let Some(print) = (self.len > SMALL).then(|| fingerprint(clause, arity)) else {
            let offset = self.entries.iter().position(|entry| entry.as_ref().is_some_and(is_it))?;
            return Some(self.first + offset as Position);
        };
        let (probe, mut from) = (self.index(arity)?.probe(print.unwrap_or_default()), Position::MIN);
        loop {
            let position = probe.next(from)?;
            if is_it(self.get(position)?) {
                return Some(position);
            }
            from = position + 1;
        }
    }

    #[inline]
    fn index(&self, argument: usize) -> Option<&Index> {
        let indexes = self.indexes.get_or_init(|| {
            let arity = self.entries.iter().flatten().next().map_or(0, |belief| belief.head().args().len());
            (0..=arity).map(|_| OnceLock::new()).collect()
        });
        Some(indexes.get(argument)?.get_or_init(|| {
            let mut index = Index::default();
            for (position, entry) in (self.first..).zip(&self.entries) {
                entry.iter().for_each(|belief| index.insert(fingerprint(&belief.clause, argument), position));
            }
            index
        }))
    }

    #[inline]
    fn each_index(&mut self, clause: &Term, mut update: impl FnMut(&mut Index, Option<u64>)) {
        let Some(indexes) = self.indexes.get_mut() else { return };
        for (argument, index) in indexes.iter_mut().enumerate() {
            if let Some(index) = index.get_mut() {
                update(index, fingerprint(clause, argument));
            }
        }
    }

    pub(super) fn insert(&mut self, belief: Belief, last: bool) -> Position {
        let position = if last { self.first + self.entries.len() as Position } else { self.first - 1 };
        self.put(position, belief);
        position
    }

    /// For a position that is free.
    #[inline]
    pub(super) fn put(&mut self, position: Position, belief: Belief) {
        self.each_index(&belief.clause, |index, print| index.insert(print, position));
        self.len += 1;
        self.rules += usize::from(belief.body().is_some());
        self.weight += belief.weight();
        while position < self.first {
            self.entries.push_front(None);
            self.first -= 1;
        }
        let offset = (position - self.first) as usize;
        while offset >= self.entries.len() {
            self.entries.push_back(None);
        }
        self.entries[offset] = Some(belief);
    }

    fn remove(&mut self, position: Position) -> Option<Belief> {
        let belief = self.take(position)?;
        if self.is_sparse() {
            self.close_gaps();
        }
        Some(belief)
    }

    /// Leaves every other belief at its position.
    #[inline]
    pub(super) fn take(&mut self, position: Position) -> Option<Belief> {
        let belief = self.entries.get_mut(usize::try_from(position - self.first).ok()?)?.take()?;
        self.each_index(&belief.clause, |index, print| index.remove(print, position));
        self.len -= 1;
        self.rules -= usize::from(belief.body().is_some());
        self.weight -= belief.weight();
        while self.entries.pop_front_if(|entry| entry.is_none()).is_some() {
            self.first += 1;
        }
        while self.entries.pop_back_if(|entry| entry.is_none()).is_some() {}
        Some(belief)
    }

    #[inline]
    pub(super) fn is_sparse(&self) -> bool {
        self.entries.len() > 2 * self.len + 2
    }

    pub(super) fn close_gaps(&mut self) {
        self.entries.retain(Option::is_some);
        self.entries.shrink_to(2 * self.len);
        self.indexes.take();
    }
}

/// Beliefs of one predicate mostly differ in their first argument, which is quicker to look at than the whole.
#[inline]
fn belief_is(belief: &Belief, clause: &Term) -> bool {
    belief.clause.args().first() == clause.args().first() && belief.clause == *clause
}

/// `None` for what may match anything.
#[inline]
fn fingerprint(clause: &Term, argument: usize) -> Option<u64> {
    let head = head(clause);
    let part = head.args().get(argument).unwrap_or(head);
    part.is_settled().then(|| part.fingerprint().0)
}
