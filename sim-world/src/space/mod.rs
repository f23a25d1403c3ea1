//! Geometry: what stands in the way, how to get round it, and what is near. Knows nothing of kinds or actions.

mod grid;
mod index;
mod path;
mod shape;
mod terrain;
#[cfg(test)]
mod tests;

pub(crate) use index::Index;
pub(crate) use path::Turns;
pub(crate) use shape::Shape;
pub(crate) use terrain::{Barrier, Lane, Terrain};

use glam::DVec2;
use std::f64::consts::{PI, TAU};

/// The unit vector at `angle` radians from the x axis.
pub(crate) fn direction(angle: f64) -> DVec2 {
    DVec2::new(libm::cos(angle), libm::sin(angle))
}

/// The inverse of [`direction`].
pub(crate) fn angle_of(vector: DVec2) -> f64 {
    libm::atan2(vector.y, vector.x)
}

/// The same angle, between minus and plus half a turn.
pub(crate) fn wrapped(angle: f64) -> f64 {
    if angle.abs() < PI { angle } else { libm::remainder(angle, TAU) }
}
