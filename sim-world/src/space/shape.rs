//! The two shapes of obstacle.

use super::direction;
use glam::DVec2;
use smallvec::SmallVec;
use std::f64::consts::{FRAC_PI_4, FRAC_PI_8};
use std::sync::LazyLock;

/// The directions of an octagon's corners.
static OCTAGON: LazyLock<[DVec2; 8]> = LazyLock::new(|| std::array::from_fn(|step| direction(step as f64 * FRAC_PI_4)));

/// How much further an octagon's corners are from its centre than its sides, rounded up.
pub(super) const CORNERS_OUT: f64 = 1.0824;

/// Stands for a shape, in a set or an order.
pub(super) type Key = (bool, [u64; 4]);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    Rect { min: DVec2, max: DVec2 },
    Circle { centre: DVec2, radius: f64 },
}

impl Shape {
    /// Where the centre of a figure of radius `by` cannot be. Rectangles keep their square corners.
    pub fn grown(self, by: f64) -> Self {
        match self {
            Self::Rect { min, max } => Self::Rect { min: min - by, max: max + by },
            Self::Circle { centre, radius } => Self::Circle { centre, radius: radius + by },
        }
    }

    pub fn moved(self, by: DVec2) -> Self {
        match self {
            Self::Rect { min, max } => Self::Rect { min: min + by, max: max + by },
            Self::Circle { centre, radius } => Self::Circle { centre: centre + by, radius },
        }
    }

    pub fn bounds(self) -> (DVec2, DVec2) {
        match self {
            Self::Rect { min, max } => (min, max),
            Self::Circle { centre, radius } => (centre - radius, centre + radius),
        }
    }

    /// The edge itself is outside.
    pub fn contains(self, point: DVec2) -> bool {
        match self {
            Self::Rect { min, max } => point.cmpgt(min).all() && point.cmplt(max).all(),
            Self::Circle { centre, radius } => point.distance_squared(centre) < radius * radius,
        }
    }

    /// Whether the line from `from` to `to` passes through the inside.
    pub fn crosses(self, from: DVec2, to: DVec2) -> bool {
        let along = to - from;
        match self {
            Self::Rect { min, max } => {
                let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
                for axis in 0..2 {
                    let (low, high) = (min[axis] - from[axis], max[axis] - from[axis]);
                    if along[axis] != 0.0 {
                        let (a, b) = (low / along[axis], high / along[axis]);
                        (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
                    } else if low >= 0.0 || high <= 0.0 {
                        return false;
                    }
                }
                enter < leave
            }
            Self::Circle { centre, .. } => {
                let length = along.length_squared();
                let share = if length > 0.0 { ((centre - from).dot(along) / length).clamp(0.0, 1.0) } else { 0.0 };
                self.contains(from + along * share)
            }
        }
    }

    /// For a line that [crosses](Self::crosses) it: the share of the line that lies before it.
    pub(super) fn entry(self, from: DVec2, to: DVec2) -> f64 {
        let along = to - from;
        match self {
            // An axis along which the line does not move gives minus infinity.
            Self::Rect { min, max } => ((min - from) / along).min((max - from) / along).max_element(),
            Self::Circle { centre, radius } => {
                let length = along.length_squared();
                let nearest = (centre - from).dot(along) / length;
                let within = radius * radius - centre.distance_squared(from + along * nearest);
                nearest - (within.max(0.0) / length).sqrt()
            }
        }
        .max(0.0)
    }

    /// Where its outline is, seen from a point outside, with the shape to the left (1) or the right (-1) of the view.
    pub(super) fn tangent(self, from: DVec2, side: f64) -> DVec2 {
        match self {
            Self::Rect { min, .. } => self.corners().into_iter().fold(min, |outermost, corner| {
                if side * (outermost - from).perp_dot(corner - from) < 0.0 { corner } else { outermost }
            }),
            Self::Circle { centre, radius } => {
                let out = from - centre;
                let cosine_squared = (radius * radius / out.length_squared()).min(1.0);
                centre + out * cosine_squared + out.perp() * side * (cosine_squared * (1.0 - cosine_squared)).sqrt()
            }
        }
    }

    /// A point that lies in both, if they overlap.
    pub(super) fn overlap(self, other: Self) -> Option<DVec2> {
        match (self, other) {
            (Self::Rect { min, max }, Self::Rect { min: low, max: high }) => {
                let (min, max) = (min.max(low), max.min(high));
                min.cmplt(max).all().then(|| min.midpoint(max))
            }
            (Self::Rect { min, max }, circle) | (circle, Self::Rect { min, max }) => {
                Some(circle.centre().clamp(min, max)).filter(|&nearest| circle.contains(nearest))
            }
            (Self::Circle { centre, radius }, Self::Circle { centre: far, radius: more }) => {
                Some(centre.lerp(far, radius / (radius + more))).filter(|&between| self.contains(between))
            }
        }
    }

    pub(super) fn centre(self) -> DVec2 {
        match self {
            Self::Rect { min, max } => min.midpoint(max),
            Self::Circle { centre, .. } => centre,
        }
    }

    /// The corners of a polygon that encloses the shape: where a shortest path may turn.
    pub(super) fn corners(self) -> SmallVec<[DVec2; 8]> {
        match self {
            Self::Rect { min, max } => [min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)][..].into(),
            Self::Circle { centre, radius } => {
                let outer = radius / libm::cos(FRAC_PI_8);
                OCTAGON.map(|corner| centre + corner * outer).into()
            }
        }
    }

    /// A shape that has all its corners, on the edge at least.
    pub(super) fn with_corners(self) -> Self {
        match self {
            Self::Rect { .. } => self,
            Self::Circle { centre, radius } => Self::Circle { centre, radius: radius * CORNERS_OUT },
        }
    }

    pub(super) fn key(self) -> Key {
        match self {
            Self::Rect { min, max } => (false, [min.x, min.y, max.x, max.y].map(f64::to_bits)),
            Self::Circle { centre, radius } => (true, [centre.x, centre.y, radius, 0.0].map(f64::to_bits)),
        }
    }
}
