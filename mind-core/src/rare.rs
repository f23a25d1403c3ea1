//! State that most of its owners never use, and that takes no room until one does.

use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Deserializer, Serialize};
use smallvec::{Array, SmallVec};

/// It reads, and is stored, as the value itself. Any change allocates it.
#[derive(Clone, Default)]
pub(crate) struct Rare<T>(Option<Box<T>>);

pub(crate) trait Blank: Default + 'static {
    /// The same as its default.
    const BLANK: &'static Self;

    fn is_blank(&self) -> bool;
}

impl<T: 'static> Blank for Vec<T> {
    const BLANK: &'static Self = &Vec::new();

    fn is_blank(&self) -> bool {
        self.is_empty()
    }
}

impl<T> Rare<T> {
    #[inline]
    pub fn is_unused(&self) -> bool {
        self.0.is_none()
    }

    /// The value, unless it was never changed.
    #[inline]
    pub fn used(&mut self) -> Option<&mut T> {
        self.0.as_deref_mut()
    }
}

impl<T: Blank> Rare<T> {
    pub fn is_blank(&self) -> bool {
        (**self).is_blank()
    }
}

impl<T: Blank> Deref for Rare<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.0.as_deref().unwrap_or(T::BLANK)
    }
}

impl<T: Blank> DerefMut for Rare<T> {
    fn deref_mut(&mut self) -> &mut T {
        self.0.get_or_insert_default()
    }
}

impl<T: Blank + Serialize> Serialize for Rare<T> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (**self).serialize(serializer)
    }
}

impl<'de, T: Blank + Deserialize<'de>> Deserialize<'de> for Rare<T> {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Rare<T>, D::Error> {
        T::deserialize(deserializer).map(|value| Rare((!value.is_blank()).then(|| Box::new(value))))
    }
}

/// For a list of large items that each agent has: it grows by an eighth, and not to twice its size.
#[inline(always)]
pub(crate) fn push_tightly<T>(list: &mut Vec<T>, item: T) {
    if list.len() == list.capacity() {
        list.reserve_exact(1 + list.len() / 8);
    }
    list.push(item);
}

/// A `SmallVec` would reserve whatever length a save claims.
pub(crate) fn short_list<'de, D: Deserializer<'de>, A: Array<Item: Deserialize<'de>>>(
    from: D,
) -> Result<SmallVec<A>, D::Error> {
    Vec::deserialize(from).map(SmallVec::from_iter)
}

/// Stores a map as a list, since text formats want keys that are strings.
pub(crate) mod as_list {
    use std::collections::BTreeMap;

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(map: &BTreeMap<impl Serialize, impl Serialize>, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(map)
    }

    pub fn deserialize<'de, D: Deserializer<'de>, K: Deserialize<'de> + Ord, V: Deserialize<'de>>(
        from: D,
    ) -> Result<BTreeMap<K, V>, D::Error> {
        Vec::deserialize(from).map(BTreeMap::from_iter)
    }
}
