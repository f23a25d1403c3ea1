//! The two shapes of obstacle.

use super::direction;
use glam::DVec2;
use std::f64::consts::{FRAC_PI_4, FRAC_PI_8};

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

    /// The corners of a polygon that encloses the shape: where a shortest path may turn.
    pub fn corners(self) -> Vec<DVec2> {
        match self {
            Self::Rect { min, max } => vec![min, DVec2::new(max.x, min.y), max, DVec2::new(min.x, max.y)],
            Self::Circle { centre, radius } => {
                let outer = radius / libm::cos(FRAC_PI_8);
                (0..8).map(|step| centre + direction(f64::from(step) * FRAC_PI_4) * outer).collect()
            }
        }
    }
}
