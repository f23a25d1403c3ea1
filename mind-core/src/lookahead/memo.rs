//! Where a search has been. Coming there again, at no less cost, cannot lead to anything new.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

/// One table that grew at once would hold up a frame. So past this many places there are `SHARDS`, which grow one by one.
const MOST_UNSHARDED: usize = 896;
const SHARDS: usize = 128;

#[derive(Clone, Serialize, Deserialize)]
#[serde(from = "Vec<(u64, f64)>", into = "Vec<(u64, f64)>")]
pub(super) struct Memo {
    /// A fingerprint of each place, with its cost, oldest first. 0 stands for one that has been overtaken.
    visits: Vec<(u64, f64)>,
    /// Where each is among the visits. There is one table, or `SHARDS`.
    places: Vec<FxHashMap<u64, u32>>,
}

impl Default for Memo {
    fn default() -> Memo {
        Memo::from(Vec::new())
    }
}

impl From<Vec<(u64, f64)>> for Memo {
    fn from(visits: Vec<(u64, f64)>) -> Memo {
        let mut places = vec![FxHashMap::default(); if visits.len() < MOST_UNSHARDED { 1 } else { SHARDS }];
        for ((key, _), at) in visits.iter().zip(0..).filter(|((key, _), _)| *key != 0) {
            shard(&mut places, *key).insert(*key, at);
        }
        Memo { visits, places }
    }
}

impl From<Memo> for Vec<(u64, f64)> {
    fn from(memo: Memo) -> Self {
        memo.visits
    }
}

impl Memo {
    pub fn len(&self) -> usize {
        self.visits.len()
    }

    /// Says whether it is new, or cheaper than before. It is noted only if the search `may_come_back`.
    #[inline]
    pub fn visit(&mut self, key: u64, cost: f64, may_come_back: bool) -> bool {
        let at = self.visits.len() as u32;
        match shard(&mut self.places, key).entry(key | 1) {
            Entry::Occupied(known) if self.visits[*known.get() as usize].1 <= cost => return false,
            _ if !may_come_back => return true,
            Entry::Occupied(mut known) => self.visits[known.insert(at) as usize].0 = 0,
            Entry::Vacant(place) => _ = place.insert(at),
        }
        self.visits.push((key | 1, cost));
        if self.visits.len() == MOST_UNSHARDED && self.places.len() == 1 {
            *self = Memo::from(std::mem::take(&mut self.visits));
        }
        true
    }

    /// Forgets all but the first so many.
    pub fn truncate(&mut self, len: usize) {
        if len == 0 && self.visits.len() >= self.places.len() {
            self.places.iter_mut().for_each(FxHashMap::clear);
            self.visits.clear();
        }
        for (key, _) in self.visits.drain(len.min(self.visits.len())..) {
            shard(&mut self.places, key).remove(&key);
        }
    }
}

#[inline]
fn shard<T>(shards: &mut [T], key: u64) -> &mut T {
    &mut shards[(key >> 32) as usize & (shards.len() - 1)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_are_known_until_they_are_forgotten_however_many_there_are() {
        for count in [MOST_UNSHARDED - 1, MOST_UNSHARDED, 10 * MOST_UNSHARDED] {
            let mut memo = Memo::default();
            let new_ones = |memo: &mut Memo, cost| {
                let keys = (1..=count as u64).map(|number| number.wrapping_mul(0x9e37_79b9_7f4a_7c15));
                keys.filter(|key| memo.visit(*key, cost, true)).count()
            };
            assert_eq!([2.0, 2.0, 3.0].map(|cost| new_ones(&mut memo, cost)), [count, 0, 0]);
            memo.truncate(100);
            assert_eq!([2.0, 1.0].map(|cost| new_ones(&mut memo, cost)), [count - 100, count]);
            memo.truncate(0);
            assert_eq!(new_ones(&mut memo, 2.0), count);
        }
    }
}
