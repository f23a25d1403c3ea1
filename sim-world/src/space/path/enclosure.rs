//! Proves that a trip has no way, by finding a ring of obstacles between its start and its ends.
//!
//! It goes from each obstacle in the way to those that leave no gap to it, and counts how often it crosses the straight
//! line to each end. A ring that crosses a line an odd number of times has the start on one side and that end on the
//! other. The world's four edges count as obstacles.

use super::Trip;
use crate::space::Shape;
use crate::space::shape::Key;
use glam::DVec2;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// A bit for each end.
type Ends = u32;

/// All its shapes are grown by the figure's radius.
pub(super) struct Enclosure<'a> {
    trip: &'a Trip<'a>,
    edges: [Shape; 4],
    in_the_way: Vec<Shape>,
    open: VecDeque<(Shape, Ends)>,
    /// The lines that were crossed an odd number of times on the way to each obstacle.
    reached: FxHashMap<Key, Ends>,
    cut_off: Ends,
}

impl<'a> Enclosure<'a> {
    pub fn new(trip: &'a Trip<'a>) -> Self {
        let (size, mut in_the_way) = (trip.terrain.size, Vec::new());
        for &end in trip.ends.iter().rev() {
            trip.terrain.any_in_the_way(trip.from, end, trip.radius, |barrier| {
                in_the_way.push(barrier.shape.grown(trip.radius));
                false
            });
        }
        let (right, bottom) = (size.with_y(0.0), size.with_x(0.0));
        let edges = [(DVec2::ZERO, right), (DVec2::ZERO, bottom), (right, size), (bottom, size)];
        let edges = edges.map(|(min, max)| Shape::Rect { min, max }.grown(trip.radius));
        Self { trip, edges, in_the_way, open: VecDeque::new(), reached: FxHashMap::default(), cut_off: 0 }
    }

    /// Goes on by one obstacle, and tells whether all ends are cut off. `None` if none is left.
    pub fn advance(&mut self) -> Option<bool> {
        let (shape, crossed) = self.open.pop_front().or_else(|| self.begin_anew())?;
        let Trip { terrain, radius, .. } = *self.trip;
        let (min, max) = shape.grown(radius).bounds();
        terrain.any_around(min, max, |barrier| {
            self.join(shape, crossed, barrier.shape.grown(radius));
            false
        });
        self.edges.into_iter().for_each(|edge| self.join(shape, crossed, edge));
        Some(self.cut_off.count_ones() as usize == self.trip.ends.len())
    }

    fn begin_anew(&mut self) -> Option<(Shape, Ends)> {
        let shape = std::iter::from_fn(|| self.in_the_way.pop()).find(|it| !self.reached.contains_key(&it.key()))?;
        self.reached.insert(shape.key(), 0);
        Some((shape, 0))
    }

    fn join(&mut self, shape: Shape, crossed: Ends, next: Shape) {
        let Some(joint) = shape.overlap(next).filter(|_| next != shape) else { return };
        let crossed = crossed ^ self.crossings(shape.centre(), joint) ^ self.crossings(joint, next.centre());
        let earlier = *self.reached.entry(next.key()).or_insert_with(|| {
            self.open.push_back((next, crossed));
            crossed
        });
        self.cut_off |= earlier ^ crossed;
    }

    fn crossings(&self, a: DVec2, b: DVec2) -> Ends {
        let is_left = |from: DVec2, to: DVec2, point: DVec2| (to - from).perp_dot(point - from) > 0.0;
        let from = self.trip.from;
        let crosses = |end| is_left(from, end, a) != is_left(from, end, b) && is_left(a, b, from) != is_left(a, b, end);
        self.trip.ends.iter().fold(0, |ends, &end| ends << 1 | Ends::from(crosses(end)))
    }
}
