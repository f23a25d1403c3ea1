//! Finds what is near a point.

use super::grid::Grid;
use glam::DVec2;

/// Points, by small numbers that the caller gives them.
#[derive(Debug)]
pub(crate) struct Index {
    grid: Grid<DVec2>,
    size: DVec2,
    /// The number of points that the grid was made for.
    planned: usize,
}

impl Index {
    /// For about `count` points in a world of this size. It grows as needed.
    pub fn new(size: DVec2, count: usize) -> Self {
        Self { grid: Grid::new(size, count), size, planned: count }
    }

    /// Enters a point, or moves it.
    pub fn put(&mut self, number: usize, at: DVec2) {
        if number > 2 * self.planned {
            let old = std::mem::replace(self, Self::new(self.size, number));
            old.grid.all().for_each(|(number, _, &at)| self.put(number, at));
        }
        if let Some(cell) = self.grid.cells(at, at).next() {
            self.grid.put(number, cell, at);
        }
    }

    pub fn remove(&mut self, number: usize) {
        self.grid.remove(number);
    }

    /// Every point within `range`, in no useful order.
    #[inline]
    pub fn near(&self, at: DVec2, range: f64) -> impl Iterator<Item = usize> {
        // A little more, so that rounding loses none at the very edge.
        let reach = range + 1e-6;
        let around = self.grid.within(self.grid.cells(at - reach, at + reach));
        around.filter(move |(_, there)| there.distance_squared(at) <= range * range).map(|(number, _)| number)
    }

    /// Every point in a rectangle, in no useful order.
    pub fn inside(&self, min: DVec2, max: DVec2) -> impl Iterator<Item = usize> {
        let around = self.grid.within(self.grid.cells(min, max));
        around.filter(move |(_, at)| at.cmpge(min).all() && at.cmple(max).all()).map(|(number, _)| number)
    }
}
