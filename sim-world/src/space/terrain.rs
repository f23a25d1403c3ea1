//! The world's edges and everything that stands still and is in the way.

use super::Shape;
use glam::DVec2;
use rstar::{AABB, RTree, RTreeObject};

/// An obstacle or a solid object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Barrier {
    pub shape: Shape,
    /// Whether it also stops sight and thrown things.
    pub tall: bool,
}

impl RTreeObject for Barrier {
    type Envelope = AABB<[f64; 2]>;

    fn envelope(&self) -> Self::Envelope {
        let (min, max) = self.shape.bounds();
        AABB::from_corners(min.into(), max.into())
    }
}

#[derive(Debug)]
pub(crate) struct Terrain {
    size: DVec2,
    barriers: RTree<Barrier>,
}

impl Terrain {
    pub fn new(size: DVec2, barriers: impl IntoIterator<Item = Barrier>) -> Self {
        Self { size, barriers: RTree::bulk_load(barriers.into_iter().collect()) }
    }

    pub fn insert(&mut self, barrier: Barrier) {
        self.barriers.insert(barrier);
    }

    pub fn remove(&mut self, barrier: &Barrier) {
        self.barriers.remove(barrier);
    }

    pub fn is_inside(&self, point: DVec2, radius: f64) -> bool {
        point.cmpge(DVec2::splat(radius)).all() && point.cmple(self.size - radius).all()
    }

    /// Whether a figure of this radius can stand there.
    pub fn is_free(&self, point: DVec2, radius: f64) -> bool {
        self.is_inside(point, radius)
            && !self.around(point, point, radius).any(|barrier| barrier.shape.grown(radius).contains(point))
    }

    /// Whether a figure of this radius can walk there in a straight line.
    pub fn is_passable(&self, from: DVec2, to: DVec2, radius: f64) -> bool {
        self.is_inside(to, radius) && self.in_the_way(from, to, radius).next().is_none()
    }

    /// Whether a ray gets there.
    pub fn is_visible(&self, from: DVec2, to: DVec2) -> bool {
        !self.in_the_way(from, to, 0.0).any(|barrier| barrier.tall)
    }

    pub fn in_the_way(&self, from: DVec2, to: DVec2, radius: f64) -> impl Iterator<Item = &Barrier> {
        self.around(from, to, radius).filter(move |barrier| barrier.shape.grown(radius).crosses(from, to))
    }

    pub(super) fn around(&self, a: DVec2, b: DVec2, margin: f64) -> impl Iterator<Item = &Barrier> {
        let area = AABB::from_corners((a.min(b) - margin).into(), (a.max(b) + margin).into());
        self.barriers.locate_in_envelope_intersecting(area)
    }
}
