//! A grid of cells, each with a list of what lies there.
//!
//! It wraps round like a torus, so its memory follows the number of entries and not the size of the world, while cells
//! that are near on the ground are near in memory. A search costs the same however many entries there are.

use glam::DVec2;

const NONE: u32 = u32::MAX;

#[derive(Debug)]
pub(super) struct Grid<T> {
    cells_a_metre: f64,
    /// Both are powers of two.
    columns: u32,
    rows: u32,
    /// The first entry of each cell.
    heads: Vec<u32>,
    /// By the numbers that the caller gives them.
    entries: Vec<Entry<T>>,
}

#[derive(Clone, Copy, Debug)]
struct Entry<T> {
    value: T,
    /// `NONE` for a number that is not in use.
    cell: u32,
    next: u32,
}

/// The cells that a rectangle touches, each once.
#[derive(Clone)]
pub(super) struct Cells {
    /// The next one's, before wrapping.
    column: u32,
    row: u32,
    first_column: u32,
    last_column: u32,
    last_row: u32,
    columns: u32,
    rows: u32,
}

impl Iterator for Cells {
    type Item = u32;

    #[inline]
    fn next(&mut self) -> Option<u32> {
        if self.row > self.last_row {
            return None;
        }
        let cell = (self.row & (self.rows - 1)) * self.columns + (self.column & (self.columns - 1));
        let wraps = self.column >= self.last_column;
        (self.column, self.row) = if wraps { (self.first_column, self.row + 1) } else { (self.column + 1, self.row) };
        Some(cell)
    }
}

impl<T: Copy> Grid<T> {
    /// For about `count` entries in a world of this size.
    pub fn new(size: DVec2, count: usize) -> Self {
        let side = (1.5 * (size.element_product() / count.max(1) as f64).sqrt()).clamp(2.0, 12.0);
        let [mut columns, mut rows] = (size / side).to_array().map(|cells| (cells as u32 + 1).next_power_of_two());
        while u64::from(columns) * u64::from(rows) > 16 * (count as u64 + 4) {
            *(if columns > rows { &mut columns } else { &mut rows }) /= 2;
        }
        let heads = vec![NONE; (columns * rows) as usize];
        Self { cells_a_metre: 1.0 / side, columns, rows, heads, entries: Vec::with_capacity(count) }
    }

    #[inline]
    pub fn cells(&self, min: DVec2, max: DVec2) -> Cells {
        let along = |metres: f64| (metres * self.cells_a_metre).clamp(0.0, 1e9) as u32;
        let (column, row, columns, rows) = (along(min.x), along(min.y), self.columns, self.rows);
        let (last_column, last_row) = (along(max.x).min(column + columns - 1), along(max.y).min(row + rows - 1));
        Cells { column, row, first_column: column, last_column, last_row, columns, rows }
    }

    /// Into how many stretches a line is best cut, so that the cells round them are few.
    #[inline]
    pub fn stretches(&self, line: DVec2) -> u32 {
        let cells = (line.abs().max_element() * self.cells_a_metre) as u32;
        // A line that wraps round often would visit more cells than there are.
        if cells > self.columns * self.rows / 4 { 1 } else { cells.max(1) }
    }

    /// Enters the entry of this number, or moves it.
    #[inline]
    pub fn put(&mut self, number: usize, cell: u32, value: T) {
        if number >= self.entries.len() {
            self.entries.resize(number + 1, Entry { value, cell: NONE, next: NONE });
        }
        self.entries[number].value = value;
        if self.entries[number].cell != cell {
            self.remove(number);
            let next = std::mem::replace(&mut self.heads[cell as usize], number as u32);
            self.entries[number] = Entry { value, cell, next };
        }
    }

    pub fn remove(&mut self, number: usize) {
        let Some(entry) = self.entries.get_mut(number).filter(|entry| entry.cell != NONE) else { return };
        let (cell, next) = (std::mem::replace(&mut entry.cell, NONE) as usize, entry.next);
        let mut before = self.heads[cell];
        if before as usize == number {
            self.heads[cell] = next;
            return;
        }
        while self.entries[before as usize].next as usize != number {
            before = self.entries[before as usize].next;
        }
        self.entries[before as usize].next = next;
    }

    /// What lies in these cells, with its number. Some of it may be far away.
    #[inline]
    pub fn within(&self, mut cells: impl Iterator<Item = u32>) -> impl Iterator<Item = (usize, &T)> {
        let mut next = NONE;
        std::iter::from_fn(move || {
            while next == NONE {
                next = self.heads[cells.next()? as usize];
            }
            let (number, entry) = (next as usize, &self.entries[next as usize]);
            next = entry.next;
            Some((number, &entry.value))
        })
    }

    /// Every entry's number, cell and value.
    pub fn all(&self) -> impl Iterator<Item = (usize, u32, &T)> {
        let used = self.entries.iter().enumerate().filter(|(_, entry)| entry.cell != NONE);
        used.map(|(number, entry)| (number, entry.cell, &entry.value))
    }
}
