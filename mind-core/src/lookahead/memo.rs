//! Where a search has been. Coming there again, at no less cost, cannot lead to anything new.

use std::collections::hash_map::Entry;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "Vec<(u64, f64)>", into = "Vec<(u64, f64)>")]
pub(super) struct Memo {
    /// A fingerprint of each place, with its cost, oldest first. 0 stands for one that has been overtaken.
    visits: Vec<(u64, f64)>,
    places: FxHashMap<u64, u32>,
}

impl From<Vec<(u64, f64)>> for Memo {
    fn from(visits: Vec<(u64, f64)>) -> Memo {
        let places =
            visits.iter().zip(0..).filter(|((key, _), _)| *key != 0).map(|((key, _), at)| (*key, at)).collect();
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
        match self.places.entry(key | 1) {
            Entry::Occupied(known) if self.visits[*known.get() as usize].1 <= cost => return false,
            _ if !may_come_back => return true,
            Entry::Occupied(mut known) => self.visits[known.insert(at) as usize].0 = 0,
            Entry::Vacant(place) => _ = place.insert(at),
        }
        self.visits.push((key | 1, cost));
        true
    }

    /// Forgets all but the first so many.
    pub fn truncate(&mut self, len: usize) {
        if len == 0 {
            self.places.clear();
            self.visits.clear();
        }
        for (key, _) in self.visits.drain(len.min(self.visits.len())..) {
            self.places.remove(&key);
        }
    }
}
