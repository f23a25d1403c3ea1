//! Working memory that is lent to each agent in turn.

use mind_lang::Term;
use mind_lang::ir::{Builtin, Structure};
use rand_pcg::Pcg32;

use super::builtins::store::Store;
use super::reach::Reach;
use super::search::Paused;
use crate::beliefs::{Changes, PERCEPT, signature};
use crate::effect::Effect;
use crate::fault::Fault;

#[derive(Default)]
pub(crate) struct Scratch {
    /// The thinking agent's time: the frame's, or an earlier one while it catches up.
    pub now: u64,
    /// It is at a moment before the frame, whose senses and reports it has yet to get.
    pub is_between_frames: bool,
    /// What the step that it is taking has changed, as far as any condition may read it.
    pub changes: Changes,
    pub has_intended: bool,
    pub is_watchdog_due: bool,
    pub trail: Vec<u32>,
    pub pausing: Pausing,
    /// A search has changed a collection. It could not start over after a load, so it does not pause.
    pub must_finish: bool,
    /// The paused searches that the next to begin may be one of.
    pub paused: Vec<Paused>,
    pub reach: Option<Box<Reach>>,
    /// The behavior that is advancing has entered a phase, which the one above it has yet to hear.
    pub has_entered_phase: bool,
    /// `[source(percept)]`, for events to share.
    pub perceived: Perceived,
    /// The thinking agent's stream, moved here so that a query can draw from it and still only read the agent.
    pub random: Stream,
    pub store: Option<Box<Store>>,
    /// Changes to beliefs that a query asked for.
    pub put_off: Vec<(Builtin, Term)>,
    /// A mistake that made part of a condition false, and has not been told yet.
    pub passed_over: Option<Fault>,
    /// The thinking agent gave up the rest of its budget.
    pub has_yielded: bool,
    /// Steps that the thinking agent has taken in this frame.
    pub steps: u64,
    /// The bytes of what it has sent out in this frame.
    pub sent: u64,
    /// The bytes of the world's problems in this frame.
    pub told: usize,
    pub effects: Vec<Effect>,
    pub literals: Literals,
    /// Whether anybody listens to the thinking agent's notes.
    pub is_heard: bool,
    /// Whether the thinking agent is watched, and whether it can come to a breakpoint.
    pub watched: bool,
    pub breaks: bool,
    /// A query has drawn a random number, or asked the host or the world.
    pub unrepeatable: bool,
    /// What has been decided since this was set would be decided alike at any time before it. 0 if that depends on the
    /// very time, or on anything outside the agent.
    pub holds_until: u64,
}

impl Default for Perceived {
    fn default() -> Perceived {
        Perceived(signature(PERCEPT))
    }
}

impl Default for Stream {
    fn default() -> Stream {
        Stream(Pcg32::new(0, 0))
    }
}

pub(crate) struct Perceived(pub Term);

pub(crate) struct Stream(pub Pcg32);

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Pausing {
    /// The agent is not thinking, or cannot leave its work half done.
    #[default]
    Barred,
    Allowed,
    Resuming,
    Paused,
}

/// Goals that are over, by arity, for new ones to take their memory.
#[derive(Default)]
pub(crate) struct Literals([Vec<Structure>; 4]);

impl Literals {
    #[inline(always)]
    pub fn take(&mut self, arity: usize) -> Option<Structure> {
        self.0.get_mut(arity.wrapping_sub(1))?.pop()
    }

    /// Only a small one is kept, as it keeps its arguments meanwhile.
    #[inline(always)]
    pub fn keep(&mut self, goal: Term) {
        if let Term::Struct(goal) = goal {
            self.keep_structure(goal);
        }
    }

    #[inline(always)]
    fn keep_structure(&mut self, goal: Structure) {
        if let Some(kept) = self.0.get_mut(goal.args().len().wrapping_sub(1))
            && (kept.len() < 64 && goal.shape().size as usize <= 16 && goal.is_unique())
        {
            kept.push(goal);
        }
    }
}
