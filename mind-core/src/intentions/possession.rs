//! What an agent keeps while the game has its body. `agent::cutscene` begins and ends that.

use mind_lang::Term;
use serde::{Deserialize, Serialize};

use super::above::Above;
use super::mind::Mind;

use crate::effect::StackId;
use crate::shift::FAR;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Possession {
    pub since: u64,
    /// Those that wait for the body, each with its grounds when it began to.
    pub reactions: Vec<(Reaction, Grounds)>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Reaction {
    /// An intention that a change of beliefs began, or the stack of an emergency's block.
    Running(StackId),
    /// A behavior's emergency that has yet to begin: its first step and its slots.
    Pending(StackId, u32, Vec<Term>),
}

/// Whether a reaction's context holds, and whether the change that it reacts to is still in force.
pub(crate) type Grounds = [bool; 2];

impl<U: Above> Mind<'_, U> {
    /// When a time limit that begins now runs out. In a cutscene it stands still from the start.
    #[inline]
    pub fn limit_after(&self, delay: u64) -> u64 {
        self.agent.possession().map_or(self.now(), |it| it.since.saturating_add(FAR)).saturating_add(delay)
    }
}
