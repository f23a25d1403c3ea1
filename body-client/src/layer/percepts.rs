//! What one sense of one agent holds.

use std::collections::btree_map::{BTreeMap, Entry};

use smallvec::SmallVec;

use super::keys::{Keys, decode};
use crate::Term;

type Places = SmallVec<[usize; 16]>;

/// A set of terms, in their order.
#[derive(Debug)]
pub(super) enum Percepts {
    /// For a sense that is replaced whole. A tree's least node would be most of an agent's memory.
    Sorted(Keys),
    /// For one that changes term by term. A map, as a set has no entries.
    Tree(BTreeMap<Term, ()>),
}

impl Default for Percepts {
    fn default() -> Percepts {
        Percepts::Sorted(Keys::default())
    }
}

impl Percepts {
    pub fn contains(&self, percept: &Term) -> bool {
        match self {
            Percepts::Sorted(keys) => keys.contains(percept),
            Percepts::Tree(terms) => terms.contains_key(percept),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Term> {
        let (sorted, tree) = match self {
            Percepts::Sorted(keys) => (Some(keys.iter()), None),
            Percepts::Tree(terms) => (None, Some(terms.keys())),
        };
        sorted.into_iter().flatten().map(decode).chain(tree.into_iter().flatten().cloned())
    }

    /// Tells `gained` of it, if it is new.
    pub fn add(&mut self, percept: Term, gained: impl FnOnce(&Term)) {
        if let Entry::Vacant(vacant) = self.tree().entry(percept) {
            gained(vacant.key());
            vacant.insert(());
        }
    }

    /// Says whether it was there.
    pub fn remove(&mut self, percept: &Term) -> bool {
        self.tree().remove(percept).is_some()
    }

    fn tree(&mut self) -> &mut BTreeMap<Term, ()> {
        match self {
            Percepts::Tree(terms) => terms,
            Percepts::Sorted(keys) => {
                *self = Percepts::Tree(keys.iter().map(|key| (decode(key), ())).collect());
                self.tree()
            }
        }
    }

    /// Tells `changed` of each term that is lost (`true`), and then of each that is gained, in the order given.
    pub fn replaced(self, given: impl IntoIterator<Item = Term>, mut changed: impl FnMut(&Term, bool)) -> Percepts {
        let terms: Vec<Term> = given.into_iter().collect();
        let (keys, mut order) = (Keys::of(&terms), Places::from_iter(0..terms.len()));
        order.sort_unstable_by_key(|&place| (keys.get(place), place));
        order.dedup_by_key(|place| keys.get(*place));
        let before = match self {
            Percepts::Sorted(keys) => keys,
            Percepts::Tree(terms) => Keys::of(terms.keys()),
        };
        let (mut before, mut gained) = (before.iter().peekable(), Places::new());
        for &place in &order {
            while let Some(lost) = before.next_if(|&old| old < keys.get(place)) {
                changed(&decode(lost), true);
            }
            if before.next_if_eq(&keys.get(place)).is_none() {
                gained.push(place);
            }
        }
        before.for_each(|lost| changed(&decode(lost), true));
        gained.sort_unstable();
        gained.into_iter().for_each(|place| changed(&terms[place], false));
        Percepts::Sorted(keys.select(&order))
    }
}
