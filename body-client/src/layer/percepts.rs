//! What one sense of one agent holds.

use std::borrow::Borrow;
use std::cell::OnceCell;
use std::collections::btree_map::{BTreeMap, Entry};

use smallvec::SmallVec;

use super::keys::{Keys, decode, key};
use crate::Term;

type Places = SmallVec<[u32; 16]>;

/// A set of terms.
#[derive(Debug)]
pub(super) enum Percepts {
    /// For a sense that is replaced whole. A tree's least node would be most of an agent's memory.
    Listed(List),
    /// For one that changes term by term. A map, as a set has no entries.
    Tree(BTreeMap<Term, ()>),
}

#[derive(Debug, Default)]
pub(super) struct List {
    /// As they were given, so that a sense which gives the same again costs one comparison.
    keys: Keys,
    /// The first place of each key, in the order of the keys.
    sorted: SmallVec<[u32; 4]>,
}

impl Default for Percepts {
    fn default() -> Percepts {
        Percepts::Listed(List::default())
    }
}

impl Percepts {
    /// `its_key` is made once, for all the senses that are asked.
    pub fn contains(&self, percept: &Term, its_key: &OnceCell<Vec<u8>>) -> bool {
        match self {
            Percepts::Listed(List { keys, sorted }) => {
                sorted.binary_search_by(|&place| keys.get(place).cmp(its_key.get_or_init(|| key(percept)))).is_ok()
            }
            Percepts::Tree(terms) => terms.contains_key(percept),
        }
    }

    /// Sorted.
    pub fn all(&self) -> Vec<Term> {
        match self {
            Percepts::Listed(List { keys, sorted }) => sorted.iter().map(|&place| decode(keys.get(place))).collect(),
            Percepts::Tree(terms) => terms.keys().cloned().collect(),
        }
    }

    /// In the order in which they were given, if they were given together.
    pub fn as_given(&self) -> Vec<Term> {
        let Percepts::Listed(List { keys, sorted }) = self else { return self.all() };
        let mut places = sorted.clone();
        places.sort_unstable();
        places.into_iter().map(|place| decode(keys.get(place))).collect()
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
            Percepts::Listed(_) => {
                *self = Percepts::Tree(self.all().into_iter().map(|term| (term, ())).collect());
                self.tree()
            }
        }
    }

    pub fn are(&self, given: &Keys) -> bool {
        matches!(self, Percepts::Listed(list) if list.keys == *given)
    }

    /// Tells `changed` of each term that is lost (`true`), and then of each that is gained, in the order given.
    pub fn replaced(self, terms: &[impl Borrow<Term>], keys: &Keys, mut changed: impl FnMut(&Term, bool)) -> Percepts {
        let mut sorted = Places::from_iter(0..keys.len() as u32);
        sorted.sort_unstable_by_key(|&place| (keys.get(place), place));
        sorted.dedup_by_key(|place| keys.get(*place));
        let old = match self {
            Percepts::Listed(list) => list,
            Percepts::Tree(terms) => {
                let mut list = List { sorted: (0..terms.len() as u32).collect(), ..List::default() };
                terms.keys().for_each(|term| list.keys.push(term));
                list
            }
        };
        let (mut before, mut gained) = (old.sorted.iter().map(|&place| old.keys.get(place)).peekable(), Places::new());
        for &place in &sorted {
            while let Some(lost) = before.next_if(|&old| old < keys.get(place)) {
                changed(&decode(lost), true);
            }
            if before.next_if_eq(&keys.get(place)).is_none() {
                gained.push(place);
            }
        }
        before.for_each(|lost| changed(&decode(lost), true));
        gained.sort_unstable();
        gained.into_iter().for_each(|place| changed(terms[place as usize].borrow(), false));
        Percepts::Listed(List { keys: keys.clone(), sorted: SmallVec::from_slice(&sorted) })
    }
}
