//! An agent's tables by predicate.
//!
//! A key alone tells where its table lies, so that place can be fetched ahead. The usual hash map does not give it away,
//! and in a large world waits for memory twice in each search. This is linear probing in Robin Hood order.

use std::sync::{Arc, Mutex, PoisonError};

use mind_lang::ir::Key;
use serde::{Deserialize, Serialize};

use super::reads::{EVERYTHING, Reads};
use super::table::Table;
use crate::cache::fetch_start;

/// Up to this many places may all be taken. Of more, a quarter stay free.
const FEW: usize = 8;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Tables {
    /// None, or a power of two of them.
    places: Box<[Option<(Key, Table)>]>,
    len: usize,
    #[serde(skip)]
    pub witness: Option<Witness>,
}

/// Notes each predicate that is looked up, however that is done.
#[derive(Clone, Default)]
pub(crate) struct Witness(Arc<Mutex<Reads>>);

impl Witness {
    #[cold]
    #[inline(never)]
    fn note(&self, key: Key) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(key);
    }

    pub fn reads(&self) -> Reads {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}

/// Where a table is, or would go. It holds until a table is added or removed.
#[derive(Clone, Copy)]
pub(super) struct Spot(usize);

impl Tables {
    #[inline(always)]
    fn wrap(&self, at: usize) -> usize {
        at & self.places.len().wrapping_sub(1)
    }

    /// How far a place is past the one that a key asks for.
    #[inline(always)]
    fn distance(&self, key: Key, at: usize) -> usize {
        self.wrap(at.wrapping_sub(key.0 as usize))
    }

    #[inline(always)]
    pub fn search(&self, key: Key) -> (Spot, Option<&Table>) {
        self.witness.as_ref().inspect(|witness| witness.note(key));
        let (mut at, mut distance) = (self.wrap(key.0 as usize), 0);
        loop {
            match self.places.get(at) {
                Some(Some((own, table))) if *own == key => return (Spot(at), Some(table)),
                Some(Some((own, _))) if self.distance(*own, at) >= distance => {}
                _ => return (Spot(at), None),
            }
            (at, distance) = (self.wrap(at + 1), distance + 1);
        }
    }

    /// For a spot where a table was found.
    #[inline(always)]
    pub fn table_mut(&mut self, Spot(at): Spot) -> &mut Table {
        &mut self.places[at].as_mut().expect("a table was found there").1
    }

    /// Asks for what a search for this key reads.
    #[inline(always)]
    pub fn warm(&self, key: Key) {
        self.places.get(self.wrap(key.0 as usize)..).into_iter().for_each(|from| fetch_start(from, 3));
    }

    #[inline(always)]
    pub fn warm_first(&self) {
        fetch_start(&self.places, 13);
    }

    /// For the spot where a search for the key found nothing.
    #[inline]
    pub fn insert(&mut self, Spot(mut at): Spot, key: Key, table: Table) {
        let size = self.places.len();
        if self.len >= if size <= FEW { size } else { size / 4 * 3 } {
            self.grow();
            at = self.search(key).0.0;
        }
        let mut moved = self.places[at].replace((key, table));
        while let Some(entry) = moved {
            at = self.wrap(at + 1);
            moved = self.places[at].replace(entry);
        }
        self.len += 1;
    }

    #[cold]
    fn grow(&mut self) {
        let places = vec![None; (2 * self.places.len()).max(2)].into();
        let old = std::mem::replace(self, Tables { places, len: 0, witness: None });
        for (key, table) in old.places.into_iter().flatten() {
            self.insert(self.search(key).0, key, table);
        }
        self.witness = old.witness;
    }

    /// For a spot where a table was found.
    #[inline]
    pub fn remove(&mut self, Spot(mut at): Spot) -> Option<Table> {
        let removed = self.places[at].take();
        self.len -= 1;
        loop {
            let next = self.wrap(at + 1);
            if self.places[next].as_ref().is_none_or(|(key, _)| self.distance(*key, next) == 0) {
                return removed.map(|(_, table)| table);
            }
            self.places.swap(at, next);
            at = next;
        }
    }

    /// In no order that a decision may depend on.
    pub fn iter(&self) -> impl Iterator<Item = &Table> {
        self.witness.as_ref().inspect(|witness| witness.note(EVERYTHING));
        self.places.iter().flatten().map(|(_, table)| table)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use mind_lang::Term;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::beliefs::{Belief, SELF};

    fn clause(table: &Table) -> Term {
        table.get(0).unwrap().clause.clone()
    }

    #[test]
    fn it_holds_what_a_map_would_however_keys_collide() {
        for seed in 0..200 {
            let mut random = rand_pcg::Pcg32::seed_from_u64(seed);
            // Few low bits make long runs, and inverted ones make runs that wrap around the end.
            let (count, spread, flip) = (1 + seed % 40, 1 << (seed % 7), if seed % 2 == 0 { 0 } else { u64::MAX });
            let keys: Vec<Key> = (0..count).map(|at| Key((at << 32 | random.random_range(0..spread)) ^ flip)).collect();
            let (mut tables, mut model) = (Tables::default(), BTreeMap::new());
            for step in 0..200 {
                let (key, fact) = (keys[random.random_range(0..keys.len())], Term::atom(&format!("f{step}")));
                match tables.search(key) {
                    (spot, None) => {
                        tables.insert(spot, key, Table::One(Belief::new(&fact, &SELF)));
                        model.insert(key, fact);
                    }
                    (spot, Some(_)) if step % 3 == 0 => {
                        tables.remove(spot);
                        model.remove(&key);
                    }
                    _ => {}
                }
                for key in &keys {
                    assert_eq!(tables.search(*key).1.map(clause).as_ref(), model.get(key), "seed {seed}, step {step}");
                }
                assert_eq!((tables.len, tables.iter().count()), (model.len(), model.len()));
            }
        }
    }
}
