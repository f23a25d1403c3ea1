//! Which predicates conditions read, so that they are checked again only when one of those changes.

use mind_lang::ir::{Key, Name};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

/// Read by conditions that change with time or chance, and touched in every frame.
pub(crate) const POLLED: Key = Name::short_key("$polled", 0);
/// Read by conditions on goals and intentions.
pub(crate) const INTENTIONS: Key = Name::short_key("$intentions", 0);
/// Read by conditions on beliefs of any name, and touched when too much changed to list.
pub(crate) const EVERYTHING: Key = Name::short_key("$everything", 0);

/// The predicates that a condition read when it was last checked. Its answer cannot change until one of them does.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<Key>")]
pub(crate) struct Reads(SmallVec<[Key; 4]>);

/// A `SmallVec` would reserve whatever length a save claims.
impl From<Vec<Key>> for Reads {
    fn from(keys: Vec<Key>) -> Reads {
        Reads(keys.into_iter().take(257).collect())
    }
}

impl Reads {
    #[inline]
    pub fn insert(&mut self, key: Key) {
        if self.has(key) {
            return;
        }
        match self.0.len() {
            0..256 => self.0.push(key),
            _ if self.0.last() != Some(&EVERYTHING) => self.0.push(EVERYTHING),
            _ => {}
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Key> {
        self.0.iter().copied()
    }

    pub fn extend(&mut self, other: &Reads) {
        other.0.iter().for_each(|key| self.insert(*key));
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn has(&self, key: Key) -> bool {
        self.iter().any(|own| own == key)
    }

    /// Whether any of these was changed.
    pub fn meets(&self, changed: &Reads) -> bool {
        self.0.iter().any(|key| *key == EVERYTHING || changed.has(*key) || changed.has(EVERYTHING))
    }
}

/// Predicates in 16 bytes, at the price of seeming to hold a few more than were put in: a Bloom filter.
#[derive(Clone, Copy, Default)]
pub(crate) struct Interest([u64; 2]);

impl Interest {
    #[inline]
    fn bits(key: Key) -> [u64; 2] {
        if key == EVERYTHING { [u64::MAX; 2] } else { [1 << (key.0 & 63), 1 << (key.0 >> 6 & 63)] }
    }

    #[inline]
    pub fn insert(&mut self, key: Key) {
        let [a, b] = Interest::bits(key);
        self.0 = [self.0[0] | a, self.0[1] | b];
    }

    #[inline]
    pub fn extend(&mut self, reads: &Reads) {
        reads.iter().for_each(|key| self.insert(key));
    }

    /// False only if a change to this predicate meets none of those that were put in.
    #[inline]
    pub fn may_meet(&self, key: Key) -> bool {
        let [a, b] = Interest::bits(key);
        self.0[0] & a != 0 && self.0[1] & b != 0
    }
}

impl FromIterator<Key> for Interest {
    fn from_iter<I: IntoIterator<Item = Key>>(keys: I) -> Interest {
        let mut interest = Interest::default();
        keys.into_iter().for_each(|key| interest.insert(key));
        interest
    }
}
