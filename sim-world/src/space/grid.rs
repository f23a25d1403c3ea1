//! A grid of cells, each with a list of what lies there.
//!
//! It wraps round like a torus, so its memory follows the number of entries and not the size of the world, while cells
//! that are near on the ground are near in memory. A search costs the same however many entries there are.

use glam::DVec2;
use smallvec::SmallVec;
use std::ops::Range;

/// A cell has room for a few entries in place, so that a search follows no pointer.
type Cell<T> = SmallVec<[T; 4]>;

/// A point in half the memory, for an entry.
pub(super) fn narrow(point: DVec2) -> [f32; 2] {
    point.to_array().map(|metres| metres as f32)
}

#[derive(Debug)]
pub(super) struct Grid<T> {
    cells_a_metre: f64,
    /// Both are powers of two.
    columns: u32,
    rows: u32,
    cells: Vec<Cell<T>>,
}

impl<T> Grid<T> {
    /// For about `count` entries in a world of this size.
    pub fn new(size: DVec2, count: usize) -> Self {
        let side = (1.5 * (size.element_product() / count.max(1) as f64).sqrt()).clamp(2.0, 12.0);
        let [mut columns, mut rows] = (size / side).to_array().map(|cells| (cells as u32 + 1).next_power_of_two());
        while u64::from(columns) * u64::from(rows) > 2 * count as u64 + 256 {
            *(if columns > rows { &mut columns } else { &mut rows }) /= 2;
        }
        let cells = (0..columns * rows).map(|_| Cell::new()).collect();
        Self { cells_a_metre: 1.0 / side, columns, rows, cells }
    }

    /// The columns and rows that a rectangle touches, before wrapping. None comes twice after it.
    #[inline]
    fn span(&self, min: DVec2, max: DVec2) -> [Range<u32>; 2] {
        let along = |metres: f64| (metres * self.cells_a_metre).clamp(0.0, 1e9) as u32;
        let span = |min, max, all| along(min)..(along(max) + 1).min(along(min) + all);
        [span(min.x, max.x, self.columns), span(min.y, max.y, self.rows)]
    }

    #[inline]
    fn place(&self, column: u32, row: u32) -> usize {
        ((row & (self.rows - 1)) * self.columns + (column & (self.columns - 1))) as usize
    }

    /// How many cells a rectangle touches.
    pub fn count(&self, min: DVec2, max: DVec2) -> usize {
        self.span(min, max).iter().map(ExactSizeIterator::len).product()
    }

    /// Into how many stretches a line is best cut, so that the cells round them are few.
    #[inline]
    pub fn stretches(&self, line: DVec2) -> u32 {
        let cells = (line.abs().max_element() * self.cells_a_metre) as u32;
        // A line that wraps round often would visit more cells than there are.
        if cells > self.columns * self.rows / 4 { 1 } else { cells.max(1) }
    }

    /// Changes each cell that a rectangle touches.
    #[inline]
    pub fn edit(&mut self, min: DVec2, max: DVec2, mut edit: impl FnMut(&mut Cell<T>)) {
        let [columns, rows] = self.span(min, max);
        for row in rows {
            for column in columns.clone() {
                let place = self.place(column, row);
                edit(&mut self.cells[place]);
            }
        }
    }

    /// What lies in the cells that a rectangle touches. Some of it may be far away.
    #[inline]
    pub fn within(&self, min: DVec2, max: DVec2) -> impl Iterator<Item = &T> {
        let [columns, rows] = self.span(min, max);
        rows.flat_map(move |row| columns.clone().flat_map(move |column| &self.cells[self.place(column, row)]))
    }

    /// Whether any of that passes the test. It is quicker than the iterator's `any`.
    #[inline]
    pub fn any(&self, min: DVec2, max: DVec2, mut test: impl FnMut(&T) -> bool) -> bool {
        let [columns, mut rows] = self.span(min, max);
        rows.any(|row| columns.clone().any(|column| self.cells[self.place(column, row)].iter().any(&mut test)))
    }

    pub fn into_entries(self) -> impl Iterator<Item = T> {
        self.cells.into_iter().flatten()
    }
}
