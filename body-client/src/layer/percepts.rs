//! What one sense of one agent holds.

use std::collections::btree_map::{BTreeMap, Entry};

use crate::Term;

/// A set of terms, in their order.
#[derive(Debug)]
pub(super) enum Percepts {
    /// For a sense that is replaced whole. A tree's least node would be most of an agent's memory.
    Sorted(Box<[Term]>),
    /// For one that changes term by term. A map, as a set has no entries.
    Tree(BTreeMap<Term, ()>),
}

impl Default for Percepts {
    fn default() -> Percepts {
        Percepts::Sorted(Box::default())
    }
}

impl Percepts {
    pub fn contains(&self, percept: &Term) -> bool {
        match self {
            Percepts::Sorted(terms) => terms.binary_search(percept).is_ok(),
            Percepts::Tree(terms) => terms.contains_key(percept),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Term> {
        let (sorted, tree) = match self {
            Percepts::Sorted(terms) => (&terms[..], None),
            Percepts::Tree(terms) => (&[][..], Some(terms.keys())),
        };
        sorted.iter().chain(tree.into_iter().flatten())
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
            Percepts::Sorted(terms) => {
                *self = Percepts::Tree(std::mem::take(terms).into_iter().map(|term| (term, ())).collect());
                self.tree()
            }
        }
    }

    /// Tells `changed` of each term that is lost (`true`), and then of each that is gained, in the order given.
    pub fn replaced(self, given: impl IntoIterator<Item = Term>, mut changed: impl FnMut(&Term, bool)) -> Percepts {
        let mut now: Vec<(Term, usize)> = given.into_iter().zip(0..).collect();
        now.sort_unstable();
        now.dedup_by(|later, first| later.0 == first.0);
        let (mut before, mut gained) = (self.iter().peekable(), Vec::new());
        for (term, place) in &now {
            while let Some(lost) = before.next_if(|old| *old < term) {
                changed(lost, true);
            }
            if before.next_if_eq(&term).is_none() {
                gained.push((place, term));
            }
        }
        before.for_each(|lost| changed(lost, true));
        gained.sort_unstable_by_key(|(place, _)| *place);
        gained.into_iter().for_each(|(_, term)| changed(term, false));
        Percepts::Sorted(now.into_iter().map(|(term, _)| term).collect())
    }
}
