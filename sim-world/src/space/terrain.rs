//! The world's edges and everything that stands still and is in the way.

use super::Shape;
use super::grid::{Grid, narrow};
use super::shape::CORNERS_OUT;
use glam::DVec2;
use rstar::{AABB, RTree, RTreeObject};
use smallvec::SmallVec;

/// An obstacle or a solid object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Barrier {
    pub shape: Shape,
    /// Whether it also stops sight and thrown things.
    pub tall: bool,
}

impl Barrier {
    /// With room for its corners.
    fn bounds(&self) -> (DVec2, DVec2) {
        self.shape.with_corners().bounds()
    }
}

impl RTreeObject for Barrier {
    type Envelope = AABB<[f64; 2]>;

    fn envelope(&self) -> Self::Envelope {
        let (min, max) = self.bounds();
        AABB::from_corners(min.into(), max.into())
    }
}

/// The line that a walker last found passable. It only saves work.
#[derive(Debug, Default)]
pub(crate) struct Lane {
    from: DVec2,
    to: DVec2,
    /// The terrain's count at that time.
    inserted: Option<u64>,
}

impl Lane {
    /// The walker has gone along it to this point.
    pub fn advance(&mut self, to: DVec2) {
        self.from = to;
    }
}

/// A barrier that touches more cells than this is kept in the tree.
const MOST_CELLS: usize = 64;

/// What a cell has of a barrier: enough to pass over it without reading it.
#[derive(Clone, Copy, Debug)]
struct Entry {
    /// Its bounds, rounded outward.
    min: [f32; 2],
    max: [f32; 2],
    number: u32,
}

#[derive(Debug)]
pub(crate) struct Terrain {
    pub(super) size: DVec2,
    /// Each small barrier once for every cell that it touches.
    grid: Grid<Entry>,
    /// By their numbers.
    small: Vec<Option<Barrier>>,
    vacant: Vec<u32>,
    /// How many barriers the grid was made for.
    planned: usize,
    large: RTree<Barrier>,
    /// How many barriers have ever been inserted.
    inserted: u64,
}

impl Terrain {
    pub fn new(size: DVec2, barriers: impl IntoIterator<Item = Barrier>) -> Self {
        let barriers: Vec<Barrier> = barriers.into_iter().collect();
        let (planned, large) = (barriers.len().max(8), RTree::new());
        let (grid, small) = (Grid::new(size, planned), Vec::with_capacity(planned));
        let mut terrain = Self { size, grid, small, vacant: Vec::new(), planned, large, inserted: 0 };
        barriers.into_iter().for_each(|barrier| terrain.insert(barrier));
        terrain
    }

    pub fn insert(&mut self, barrier: Barrier) {
        if self.small.len() > 2 * self.planned {
            let all = self.small.iter().flatten().chain(&self.large).copied();
            *self = Self { inserted: self.inserted, ..Self::new(self.size, all) };
        }
        self.inserted += 1;
        let (min, max) = barrier.bounds();
        if self.grid.count(min, max) > MOST_CELLS {
            return self.large.insert(barrier);
        }
        let number = self.vacant.pop().unwrap_or_else(|| {
            self.small.push(None);
            self.small.len() as u32 - 1
        });
        self.small[number as usize] = Some(barrier);
        let (low, high) = (narrow(min).map(f32::next_down), narrow(max).map(f32::next_up));
        self.grid.edit(min, max, |cell| cell.push(Entry { min: low, max: high, number }));
    }

    pub fn remove(&mut self, barrier: &Barrier) {
        let (min, max) = barrier.bounds();
        let mut numbers = self.grid.within(min, min).map(|entry| entry.number);
        let Some(number) = numbers.find(|&number| self.small[number as usize] == Some(*barrier)) else {
            self.large.remove(barrier);
            return;
        };
        drop(numbers);
        self.grid.edit(min, max, |cell| cell.retain(|entry| entry.number != number));
        self.small[number as usize] = None;
        self.vacant.push(number);
    }

    #[inline]
    pub fn is_inside(&self, point: DVec2, radius: f64) -> bool {
        point.cmpge(DVec2::splat(radius)).all() && point.cmple(self.size - radius).all()
    }

    /// How far the world goes on from a point, along a unit vector.
    pub(super) fn room_ahead(&self, point: DVec2, onward: DVec2) -> f64 {
        let ahead = DVec2::select(onward.cmpgt(DVec2::ZERO), self.size - point, point).max(DVec2::splat(1e-6));
        (ahead / onward.abs()).min_element()
    }

    /// Whether a figure of this radius can stand there.
    pub fn is_free(&self, point: DVec2, radius: f64) -> bool {
        self.is_inside(point, radius)
            && !self.any_around(point - radius, point + radius, |barrier| barrier.shape.grown(radius).contains(point))
    }

    /// Whether a figure of this radius can walk there in a straight line.
    pub fn is_passable(&self, from: DVec2, to: DVec2, radius: f64) -> bool {
        self.is_inside(to, radius) && !self.any_in_the_way(from, to, radius, |_| true)
    }

    /// As [`is_passable`](Self::is_passable), for a walker who asks at every step.
    #[inline]
    pub fn stays_passable(&self, from: DVec2, to: DVec2, radius: f64, lane: &mut Lane) -> bool {
        if self.is_known(from, to, lane) {
            return true;
        }
        // With a little to spare, so that the rounding of the steps leads into nothing.
        let is_wide = self.is_inside(from, radius + 1e-6) && self.is_passable(from, to, radius + 1e-6);
        *lane = Lane { from, to, inserted: is_wide.then_some(self.inserted) };
        is_wide || self.is_passable(from, to, radius)
    }

    /// Whether this line is the lane, and still passable.
    #[inline]
    pub fn is_known(&self, from: DVec2, to: DVec2, lane: &Lane) -> bool {
        (lane.from == from) & (lane.to == to) & (lane.inserted == Some(self.inserted))
    }

    /// Whether a ray gets there.
    pub fn is_visible(&self, from: DVec2, to: DVec2) -> bool {
        !self.any_in_the_way(from, to, 0.0, |barrier| barrier.tall)
    }

    /// `test` may be shown a barrier more than once.
    pub(super) fn any_in_the_way(
        &self,
        from: DVec2,
        to: DVec2,
        radius: f64,
        mut test: impl FnMut(&Barrier) -> bool,
    ) -> bool {
        self.stretches(from, to, radius).any(|(min, max, _)| {
            self.any_around(min, max, |barrier| barrier.shape.grown(radius).crosses(from, to) && test(barrier))
        })
    }

    /// What a figure of this radius would walk into first, and after which share of the way.
    pub(super) fn first_in_the_way(&self, from: DVec2, to: DVec2, radius: f64) -> Option<(Shape, f64)> {
        let mut first: Option<(Shape, f64)> = None;
        for (min, max, searched) in self.stretches(from, to, radius) {
            self.any_around(min, max, |&Barrier { shape, .. }| {
                if shape.grown(radius).crosses(from, to) {
                    let share = shape.grown(radius).entry(from, to);
                    // Ties must not depend on the order in which the grid was filled.
                    if first.is_none_or(|(other, least)| share < least || share == least && shape.key() < other.key()) {
                        first = Some((shape, share));
                    }
                }
                false
            });
            if first.is_some_and(|(_, share)| share <= searched) {
                break;
            }
        }
        first
    }

    /// Every shape that, grown by `by`, has a corner across this line, and some more. Their order is always the same.
    pub(super) fn grazed(&self, from: DVec2, to: DVec2, by: f64) -> SmallVec<[Shape; 8]> {
        let mut shapes = SmallVec::<[Shape; 8]>::new();
        for (min, max, _) in self.stretches(from, to, by * CORNERS_OUT) {
            self.any_around(min, max, |&Barrier { shape, .. }| {
                if shape.grown(by).with_corners().crosses(from, to) {
                    shapes.push(shape);
                }
                false
            });
        }
        shapes.sort_unstable_by_key(|shape| shape.key());
        shapes.dedup();
        shapes
    }

    /// Rectangles that cover a line and `margin` round it, each with the share of the line that is covered by then.
    fn stretches(&self, from: DVec2, to: DVec2, margin: f64) -> impl Iterator<Item = (DVec2, DVec2, f64)> {
        // A little more, so that rounding loses nothing at the very edge.
        let (count, margin, mut start) = (self.grid.stretches(to - from), margin + 1e-6, from);
        let each = 1.0 / f64::from(count);
        (1..count + 1).map(move |stretch| {
            let share = f64::from(stretch) * each;
            let end = from + (to - from) * share;
            let start = std::mem::replace(&mut start, end);
            (start.min(end) - margin, start.max(end) + margin, share)
        })
    }

    /// Tests the barriers whose bounds touch a rectangle, some of them more than once.
    pub(super) fn any_around(&self, min: DVec2, max: DVec2, mut test: impl FnMut(&Barrier) -> bool) -> bool {
        let (low, high) = (narrow(min), narrow(max));
        let touches = |Entry { min, max, .. }: &Entry| {
            (min[0] <= high[0]) & (min[1] <= high[1]) & (max[0] >= low[0]) & (max[1] >= low[1])
        };
        self.grid
            .any(min, max, |entry| touches(entry) && self.small[entry.number as usize].as_ref().is_some_and(&mut test))
            || (self.large.size() > 0
                && self.large.locate_in_envelope_intersecting(AABB::from_corners(min.into(), max.into())).any(test))
    }
}
