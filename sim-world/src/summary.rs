//! What a run came to.

use serde::Serialize;
use std::fmt;

/// The totals of one run, over all its agents.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// Goals that the world gave.
    pub goals_given: u64,
    /// Those that succeeded.
    pub goals_achieved: u64,
    /// Those that failed.
    pub goals_failed: u64,
    /// Those that were dropped.
    pub goals_dropped: u64,
    /// The last tick.
    pub ticks: u64,
    /// In metres.
    pub distance_walked: f64,
    /// How often an object was picked up, put down, wielded or stowed.
    pub tool_handlings: u64,
    /// The names of the objects that are not where they started, in alphabetical order.
    pub out_of_place: Vec<String>,
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "goals achieved: {} of {}", self.goals_achieved, self.goals_given)?;
        for (count, how) in [(self.goals_failed, "failed"), (self.goals_dropped, "dropped")] {
            if count > 0 {
                write!(out, ", {count} {how}")?;
            }
        }
        write!(out, "\nticks taken: {}\ndistance walked: {:.1} m", self.ticks, self.distance_walked)?;
        write!(out, "\ntool handlings: {}\nobjects out of place: {}", self.tool_handlings, self.out_of_place.len())?;
        if (1..=12).contains(&self.out_of_place.len()) {
            write!(out, " ({})", self.out_of_place.join(", "))?;
        }
        Ok(())
    }
}
