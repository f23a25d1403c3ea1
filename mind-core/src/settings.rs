//! What a world is told once, when it is made.

use serde::{Deserialize, Serialize};

/// How a world's minds run. Start from [`Settings::default`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// With an agent's name, it seeds that agent's random stream.
    pub seed: u64,
    /// Behaviors handle their own objects alone, as a control for SF-HRP.
    pub plain_hrp: bool,
    /// Fills [`MindFrame::trace`](MindFrame::trace). It changes no decision.
    pub trace: bool,
    /// What no agent may pass.
    pub limits: Limits,
}

/// Passing a limit ends one intention or refuses one item, with a message that names it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Limits {
    /// Agents in a world, dormant ones included.
    pub agents: usize,
    /// Beliefs of an agent.
    pub beliefs: usize,
    /// Pending events of an agent, and unread messages.
    pub events: usize,
    /// Intentions of an agent, counting each branch of a fork and each running rule.
    pub intentions: usize,
    /// Bytes of an agent, as they are estimated.
    pub memory: u64,
    /// Bytes of all agents and their mail, as they are estimated.
    pub world_memory: u64,
    /// Goals on one stack, and open goals in one query.
    pub depth: usize,
    /// Steps of an agent in a frame, after which it yields.
    pub steps: u64,
    /// Steps of one query.
    pub query_steps: u64,
    /// Milliseconds of world time in which a body must answer a cancel.
    pub cancel_time: u64,
    /// Steps of all agents in a frame, or 0 for no such budget. Those whose turn has not come go first in the next
    /// frame. A world that has one thinks on one thread.
    pub frame_steps: u64,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits {
            agents: 1_000_000,
            beliefs: 1_000_000,
            events: 100_000,
            intentions: 10_000,
            memory: 256 << 20,
            world_memory: 512 << 20,
            depth: 100_000,
            steps: 10_000,
            query_steps: 50_000_000,
            cancel_time: 5_000,
            frame_steps: 0,
        }
    }
}
