//! Which predicates conditions read, so that they are checked again only when one of those changes.

use mind_lang::Term;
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
pub(crate) struct Reads(SmallVec<[Key; 3]>);

/// A `SmallVec` would reserve whatever length a save claims.
impl From<Vec<Key>> for Reads {
    fn from(keys: Vec<Key>) -> Reads {
        Reads(keys.into_iter().take(257).collect())
    }
}

impl Reads {
    #[inline(always)]
    pub fn insert(&mut self, key: Key) {
        if !self.has(key) {
            if self.0.len() < self.0.inline_size() { self.0.push(key) } else { self.insert_many(key) }
        }
    }

    #[inline(never)]
    fn insert_many(&mut self, key: Key) {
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

    /// Says whether it was among them.
    pub fn remove(&mut self, key: Key) -> bool {
        self.0.iter().position(|own| *own == key).map(|at| self.0.remove(at)).is_some()
    }

    #[inline]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline(always)]
    pub fn has(&self, key: Key) -> bool {
        self.iter().any(|own| own == key)
    }

    /// Whether any of these was changed.
    #[inline]
    pub fn meets(&self, changed: &Reads) -> bool {
        let (own, changed) = (&self.0[..], &changed.0[..]);
        own.iter().any(|key| *key == EVERYTHING || changed.iter().any(|other| other == key || *other == EVERYTHING))
    }
}

/// Stands for the beliefs of a literal's predicate that have its first argument. An [`Interest`] takes it for the predicate.
pub(crate) fn narrowed(key: Key, first: &Term) -> Option<Key> {
    first.is_settled().then(|| Key(key.mix(first.fingerprint().0).0 << 12 | key.0 & 0xfff))
}

/// What has changed since conditions were last marked.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Changes {
    pub predicates: Reads,
    /// The same, [`narrowed`], while any condition may have read that.
    pub facts: Reads,
}

impl Changes {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.predicates.is_empty()
    }

    #[inline]
    pub fn concern(&self, reads: &Reads) -> bool {
        reads.meets(&self.predicates) || !self.facts.is_empty() && reads.meets(&self.facts)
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

    /// Whether every predicate was put in.
    pub fn is_full(&self) -> bool {
        self.0 == [u64::MAX; 2]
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
