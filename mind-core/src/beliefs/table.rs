//! The facts and rules of one predicate, in order, with indexes once there are enough to want them.

use std::collections::{BTreeSet, VecDeque};
use std::sync::OnceLock;

use mind_lang::Term;

use super::Belief;

/// Up to this many are searched one by one.
const SMALL: usize = 8;
/// The fingerprint of what may match anything.
const ANY: u64 = 0;

/// A belief's place in its table. It stays the same until the table is next changed.
pub(crate) type Position = i64;

/// Fingerprints with positions. It is only ever read in order of position.
type Index = BTreeSet<(u64, Position)>;

#[derive(Clone, Default)]
pub(crate) struct Table {
    /// Removal leaves a gap, so that positions hold.
    entries: VecDeque<Option<Belief>>,
    first: Position,
    len: usize,
    weight: u64,
    /// One for each argument, and a last for all of them. Each is built when a query first binds that argument.
    indexes: OnceLock<Box<[OnceLock<Index>]>>,
}

/// What a query knows, for narrowing its search: an argument's number (the arity, for all), and its fingerprint.
pub(crate) type Probe = (usize, u64);

impl Table {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn weight(&self) -> u64 {
        self.weight
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn is_large(&self) -> bool {
        self.len > SMALL
    }

    pub fn get(&self, position: Position) -> Option<&Belief> {
        self.entries.get(usize::try_from(position - self.first).ok()?)?.as_ref()
    }

    pub fn set_notes(&mut self, position: Position, notes: Term) {
        let at = usize::try_from(position - self.first).ok();
        if let Some(belief) = at.and_then(|at| self.entries.get_mut(at)?.as_mut()) {
            self.weight -= belief.weight();
            *belief = Belief::from_parts(std::mem::take(&mut belief.clause), notes);
            self.weight += belief.weight();
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Belief> {
        self.entries.iter().flatten()
    }

    /// The first belief at or after a position that the probe does not rule out.
    #[inline]
    pub fn next(&self, from: Position, probe: Option<Probe>) -> Option<(Position, &Belief)> {
        if let Some((argument, fingerprint)) = probe {
            let index = self.index(argument)?;
            let first =
                |print| index.range((print, from)..).next().filter(|(found, _)| *found == print).map(|(_, at)| *at);
            let open = index.first().is_some_and(|(print, _)| *print == ANY).then(|| first(ANY)).flatten();
            let position = first(fingerprint).into_iter().chain(open).min()?;
            return Some((position, self.get(position)?));
        }
        let mut offset = (from.max(self.first) - self.first) as usize;
        loop {
            if let Some(belief) = self.entries.get(offset)? {
                return Some((self.first + offset as Position, belief));
            }
            offset += 1;
        }
    }

    /// The position of exactly this clause.
    pub fn find(&self, clause: &Term) -> Option<Position> {
        let probe = self.is_large().then(|| {
            let arity = super::head(clause).args().len();
            (arity, fingerprint(clause, arity))
        });
        let mut from = Position::MIN;
        loop {
            let (position, belief) = self.next(from, probe)?;
            if belief.clause == *clause {
                return Some(position);
            }
            from = position + 1;
        }
    }

    fn index(&self, argument: usize) -> Option<&Index> {
        let arity = self.iter().next()?.head().args().len();
        let indexes = self.indexes.get_or_init(|| (0..=arity).map(|_| OnceLock::new()).collect());
        Some(indexes.get(argument)?.get_or_init(|| {
            let entries = (self.first..).zip(&self.entries);
            entries
                .filter_map(|(position, entry)| Some((fingerprint(&entry.as_ref()?.clause, argument), position)))
                .collect()
        }))
    }

    fn each_index(&mut self, clause: &Term, mut update: impl FnMut(&mut Index, u64)) {
        for (argument, index) in self.indexes.get_mut().into_iter().flatten().enumerate() {
            if let Some(index) = index.get_mut() {
                update(index, fingerprint(clause, argument));
            }
        }
    }

    pub fn insert(&mut self, belief: Belief, last: bool) {
        let position = if last { self.first + self.entries.len() as Position } else { self.first - 1 };
        self.each_index(&belief.clause, |index, print| _ = index.insert((print, position)));
        self.weight += belief.weight();
        if self.entries.capacity() == 0 {
            // Most predicates of most agents hold one belief.
            self.entries.reserve_exact(1);
        }
        if last {
            self.entries.push_back(Some(belief));
        } else {
            self.entries.push_front(Some(belief));
            self.first = position;
        }
        self.len += 1;
    }

    pub fn remove(&mut self, position: Position) -> Option<Belief> {
        let belief = self.entries.get_mut(usize::try_from(position - self.first).ok()?)?.take()?;
        self.each_index(&belief.clause, |index, print| _ = index.remove(&(print, position)));
        self.len -= 1;
        self.weight -= belief.weight();
        while self.entries.pop_front_if(|entry| entry.is_none()).is_some() {
            self.first += 1;
        }
        while self.entries.pop_back_if(|entry| entry.is_none()).is_some() {}
        if self.entries.len() > 2 * self.len + 2 {
            self.entries.retain(Option::is_some);
            self.entries.shrink_to(2 * self.len);
            self.indexes.take();
        }
        Some(belief)
    }
}

fn fingerprint(clause: &Term, argument: usize) -> u64 {
    let head = super::head(clause);
    let part = head.args().get(argument).unwrap_or(head);
    if part.is_settled() { part.fingerprint().0 } else { ANY }
}
