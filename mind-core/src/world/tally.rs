//! What one frame came to, in numbers. No decision reads them.

use super::World;

/// The counts of one frame, for a server's metrics.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// Agents alive after it.
    pub agents: u64,
    /// Percepts that came or went.
    pub percepts: u64,
    /// Sense events.
    pub senses: u64,
    /// Changes to goals from outside.
    pub goals: u64,
    /// Messages delivered, from agents and from outside.
    pub messages: u64,
    /// Actions started.
    pub started: u64,
    /// Actions that succeeded.
    pub succeeded: u64,
    /// Actions that failed.
    pub failed: u64,
    /// Actions that ended as cancelled: by a report, a despawn, or a cancel that timed out.
    pub cancelled: u64,
    /// Agents that ran out of budget.
    pub exhausted: u64,
}

impl World {
    /// The counts of the last frame.
    pub fn tally(&self) -> Tally {
        Tally { agents: self.ids.len() as u64, ..self.tally }
    }
}
