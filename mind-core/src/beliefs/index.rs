//! Finds the beliefs of a large predicate by one argument.

use std::collections::BTreeSet;
use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;

use super::table::Position;

/// The positions of the beliefs by the fingerprint of an argument. It is only ever read in order of position.
#[derive(Clone, Default)]
pub(super) struct Index {
    known: FxHashMap<u64, Bucket>,
    /// Those in which the argument has a variable, and so may match anything.
    open: BTreeSet<Position>,
}

#[derive(Clone)]
enum Bucket {
    One(Position),
    #[expect(clippy::box_collection, reason = "most buckets hold one position, and stay small this way")]
    Many(Box<BTreeSet<Position>>),
}

/// The beliefs that an index does not rule out.
#[derive(Clone, Copy)]
pub(crate) struct Probe<'t> {
    known: Option<&'t Bucket>,
    open: &'t BTreeSet<Position>,
}

impl Index {
    pub fn insert(&mut self, fingerprint: Option<u64>, position: Position) {
        let Some(fingerprint) = fingerprint else {
            self.open.insert(position);
            return;
        };
        match self.known.entry(fingerprint) {
            Entry::Vacant(vacant) => _ = vacant.insert(Bucket::One(position)),
            Entry::Occupied(mut bucket) => match bucket.get_mut() {
                Bucket::Many(positions) => _ = positions.insert(position),
                &mut Bucket::One(other) => _ = bucket.insert(Bucket::Many(Box::new([other, position].into()))),
            },
        }
    }

    pub fn remove(&mut self, fingerprint: Option<u64>, position: Position) {
        let Some(fingerprint) = fingerprint else {
            self.open.remove(&position);
            return;
        };
        let Entry::Occupied(mut bucket) = self.known.entry(fingerprint) else { return };
        match bucket.get_mut() {
            Bucket::Many(positions) if positions.len() > 1 => _ = positions.remove(&position),
            _ => _ = bucket.remove(),
        }
    }

    #[inline]
    pub fn probe(&self, fingerprint: u64) -> Probe<'_> {
        Probe { known: self.known.get(&fingerprint), open: &self.open }
    }
}

impl Probe<'_> {
    pub fn len(&self) -> usize {
        self.open.len()
            + match self.known {
                Some(Bucket::Many(positions)) => positions.len(),
                known => usize::from(known.is_some()),
            }
    }

    /// From its first position to its last, apart from the open ones.
    pub(super) fn span(&self) -> Option<(Position, Position)> {
        match self.known? {
            Bucket::One(position) => Some((*position, *position)),
            Bucket::Many(positions) => Some((*positions.first()?, *positions.last()?)),
        }
    }

    /// The first position at or after this one.
    #[inline]
    pub(super) fn next(&self, from: Position) -> Option<Position> {
        let known = match self.known {
            None => None,
            Some(Bucket::One(position)) => Some(*position).filter(|position| *position >= from),
            Some(Bucket::Many(positions)) => positions.range(from..).next().copied(),
        };
        if self.open.is_empty() {
            return known;
        }
        known.into_iter().chain(self.open.range(from..).next().copied()).min()
    }
}
