//! Path finding: the shortest way over the corners of obstacles.
//!
//! The graph is never built. Only obstacles that turn out to be in the way lend their corners, so a search costs the
//! same in a large world as in a small one, and obstacles may come and go.
//!
//! A [`detour`] tries every corner of all that is in the way, which takes time with the cube of their number. So past a
//! few dozen obstacles a [`scan`] takes over, which turns only to go round what it sees.

mod detour;
mod enclosure;
mod scan;
#[cfg(test)]
mod tests;

use super::{Terrain, angle_of, direction};
use glam::DVec2;
use scan::Scan;
use smallvec::{SmallVec, smallvec};
use std::f64::consts::TAU;

/// Paths keep this far from obstacles, so that rounding never puts a corner inside one.
const CLEARANCE: f64 = 0.02;
/// So many obstacles in the way are quickly searched corner by corner.
const FEW: usize = 32;
/// From how many sides a destination is tried.
const APPROACHES: u32 = 16;

/// The last turn first.
pub(crate) type Turns = SmallVec<[DVec2; 1]>;

/// A figure of `radius` is to get to one of `ends`, which lie at `gap` from `to`.
struct Trip<'a> {
    terrain: &'a Terrain,
    radius: f64,
    from: DVec2,
    to: DVec2,
    gap: f64,
    ends: SmallVec<[DVec2; APPROACHES as usize]>,
}

impl Trip<'_> {
    /// Scans if more than `few` obstacles are in the way.
    fn way(&self, few: usize) -> Option<Turns> {
        detour::find(self, few).unwrap_or_else(|detour::TooMany| {
            let mut scan = Scan::new(self);
            // The only way may lead through a gap that the scan has passed up.
            scan.find().or_else(|| if scan.is_shut { None } else { detour::find(self, usize::MAX).ok()? })
        })
    }

    /// The distance to the ends if nothing is in the way.
    fn least_from(&self, here: DVec2) -> f64 {
        (here.distance(self.to) - self.gap).max(0.0)
    }
}

impl Terrain {
    /// The turns of a short way for a figure of `radius` to within `gap` of `to`.
    pub fn path(&self, from: DVec2, to: DVec2, gap: f64, radius: f64) -> Option<Turns> {
        let mut ends = self.approaches(from, to, gap, radius).peekable();
        let nearest = *ends.peek()?;
        if self.is_passable(from, nearest, radius) {
            return Some(smallvec![nearest]);
        }
        Trip { terrain: self, radius, from, to, gap, ends: ends.collect() }.way(FEW)
    }

    /// Where one can stand at `gap` from `to` with no wall between, the side of `from` first.
    fn approaches(&self, from: DVec2, to: DVec2, gap: f64, radius: f64) -> impl Iterator<Item = DVec2> {
        let facing = (gap > 0.0).then(|| angle_of(from - to));
        let side = move |side, facing| to + direction(facing + TAU * f64::from(side) / f64::from(APPROACHES)) * gap;
        (0..facing.map_or(1, |_| APPROACHES))
            .map(move |number| facing.map_or(to, |facing| side(number, facing)))
            .filter(move |&end| self.is_free(end, radius) && self.is_visible(end, to))
    }
}
