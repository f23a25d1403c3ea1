//! The world's edges and everything that stands still and is in the way.

use super::Shape;
use super::grid::{Cells, Grid};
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

/// A barrier that touches more cells than this is kept in the tree.
const MOST_CELLS: usize = 64;

#[derive(Debug)]
pub(crate) struct Terrain {
    size: DVec2,
    /// Each barrier once for every cell that it touches.
    grid: Grid<Barrier>,
    /// The grid's numbers go up to `used`, without the `vacant` ones.
    used: usize,
    vacant: Vec<usize>,
    /// How many barriers there are, and how many the grid was made for.
    count: usize,
    planned: usize,
    large: RTree<Barrier>,
}

impl Terrain {
    pub fn new(size: DVec2, barriers: impl IntoIterator<Item = Barrier>) -> Self {
        let barriers: Vec<Barrier> = barriers.into_iter().collect();
        let (planned, large) = (barriers.len().max(8), RTree::new());
        let grid = Grid::new(size, planned);
        let mut terrain = Self { size, grid, used: 0, vacant: Vec::new(), count: 0, planned, large };
        barriers.into_iter().for_each(|barrier| terrain.insert(barrier));
        terrain
    }

    /// `None` for a large one.
    fn cells(&self, barrier: &Barrier) -> Option<Cells> {
        let (min, max) = barrier.shape.bounds();
        Some(self.grid.cells(min, max)).filter(|cells| cells.clone().nth(MOST_CELLS).is_none())
    }

    pub fn insert(&mut self, barrier: Barrier) {
        if self.count > 2 * self.planned {
            let first_cell = |barrier: &Barrier| self.cells(barrier).and_then(|mut cells| cells.next());
            let small = self.grid.all().filter(|(_, cell, barrier)| first_cell(barrier) == Some(*cell));
            *self = Self::new(self.size, small.map(|(.., barrier)| barrier).chain(&self.large).copied());
        }
        self.count += 1;
        let Some(cells) = self.cells(&barrier) else { return self.large.insert(barrier) };
        for cell in cells {
            let number = self.vacant.pop().unwrap_or(self.used);
            self.used = self.used.max(number + 1);
            self.grid.put(number, cell, barrier);
        }
    }

    pub fn remove(&mut self, barrier: &Barrier) {
        self.count = self.count.saturating_sub(1);
        let Some(cells) = self.cells(barrier) else {
            self.large.remove(barrier);
            return;
        };
        for cell in cells {
            let found = self.grid.within([cell].into_iter()).find(|(_, other)| *other == barrier);
            if let Some((number, _)) = found {
                self.grid.remove(number);
                self.vacant.push(number);
            }
        }
    }

    pub fn is_inside(&self, point: DVec2, radius: f64) -> bool {
        point.cmpge(DVec2::splat(radius)).all() && point.cmple(self.size - radius).all()
    }

    /// Whether a figure of this radius can stand there.
    pub fn is_free(&self, point: DVec2, radius: f64) -> bool {
        self.is_inside(point, radius)
            && !self.any_around(point, point, radius, |barrier| barrier.shape.grown(radius).contains(point))
    }

    /// Whether a figure of this radius can walk there in a straight line.
    pub fn is_passable(&self, from: DVec2, to: DVec2, radius: f64) -> bool {
        self.is_inside(to, radius) && !self.any_in_the_way(from, to, radius, |_| true)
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
        self.any_around(from, to, radius, |barrier| barrier.shape.grown(radius).crosses(from, to) && test(barrier))
    }

    fn any_around(&self, a: DVec2, b: DVec2, margin: f64, mut test: impl FnMut(&Barrier) -> bool) -> bool {
        let (min, max) = (a.min(b) - margin, a.max(b) + margin);
        let touches = |barrier: &Barrier| {
            let (low, high) = barrier.shape.bounds();
            (low.cmple(max) & high.cmpge(min)).all()
        };
        self.grid.within(self.grid.cells(min, max)).any(|(_, barrier)| touches(barrier) && test(barrier))
            || (self.large.size() > 0
                && self.large.locate_in_envelope_intersecting(AABB::from_corners(min.into(), max.into())).any(test))
    }
}
