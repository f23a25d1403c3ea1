//! Finds what is near a point.

use glam::DVec2;
use rstar::{AABB, RTree, primitives::GeomWithData};

/// How far anything may have moved before the tree is worth building again.
const STALE: f64 = 1.0;

type Entry<K> = GeomWithData<[f64; 2], K>;

/// An R-tree of positions that may be a little out of date. Searches widen by that much instead.
#[derive(Debug)]
pub(crate) struct Index<K> {
    tree: RTree<Entry<K>>,
    drift: f64,
}

impl<K: Copy + PartialEq> Index<K> {
    pub fn new(entries: impl IntoIterator<Item = (K, DVec2)>) -> Self {
        let entries = entries.into_iter().map(|(key, at)| Entry::new(at.into(), key)).collect();
        Self { tree: RTree::bulk_load(entries), drift: 0.0 }
    }

    pub fn insert(&mut self, key: K, at: DVec2) {
        self.tree.insert(Entry::new(at.into(), key));
    }

    /// Works only for an entry that has not moved.
    pub fn remove(&mut self, key: K, at: DVec2) {
        self.tree.remove(&Entry::new(at.into(), key));
    }

    /// Allows for every entry moving by up to `distance`.
    pub fn loosen(&mut self, distance: f64) {
        self.drift += distance;
    }

    pub fn is_stale(&self) -> bool {
        self.drift > STALE
    }

    /// Everything within `range`, and some that is further, in no useful order.
    pub fn near(&self, at: DVec2, range: f64) -> impl Iterator<Item = K> {
        let range = range + self.drift;
        let area = AABB::from_corners((at - range).into(), (at + range).into());
        self.tree.locate_in_envelope(area).map(|entry| entry.data)
    }
}
