//! The body as the mind sees it: its actions, and the arbiter that gives out channels, claims and turns.

pub(crate) mod actions;
pub(crate) mod arbiter;
pub(crate) mod audit_actions;
mod deadlock;
pub(crate) mod switches;
pub(crate) mod turns;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::effect::StackId;
use crate::fault::Fault;
use crate::intentions::{Agent, Mind, Suspender};
use crate::shift::Shift;
pub(crate) use actions::{Action, Stage};
pub(crate) use arbiter::Claim;

/// What an agent has and wants of its body.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Wishes {
    /// In the order in which they were asked for.
    pub actions: Vec<Action>,
    /// One for each behavior, oldest first.
    pub claims: Vec<Claim>,
    /// When an action last ended.
    pub last_acted: u64,
    /// An intention may be switched out.
    pub has_switched: bool,
    /// It has asked the world something, and gives out nothing until the answer, which comes in this frame.
    #[serde(default)]
    pub awaits_world: bool,
}

impl Wishes {
    pub fn shift(&mut self, shift: Shift) {
        let waits = self.actions.iter_mut().flat_map(|it| &mut it.since);
        waits.chain(self.claims.iter_mut().flat_map(|it| &mut it.since)).for_each(|time| shift.limit(time));
        shift.limit(&mut self.last_acted);
        for action in &mut self.actions {
            if let Stage::Cancelling(_, (time, _), _) = &mut action.stage {
                shift.moment(time);
            }
        }
    }
}

/// Whose turn it is, when the body is free for a behavior.
pub(crate) enum Turn {
    Its,
    /// That of one that has been put ahead of it.
    Another,
    /// That is not known yet.
    Later,
}

/// Where the wishes are kept, and what the arbiter has behaviors do.
pub(crate) trait Above: crate::intentions::Above {
    fn wishes(&self) -> &Wishes;
    fn wishes_mut(&mut self) -> &mut Wishes;
    /// What an action that a stack starts ends with, if that is not its intention.
    fn owner_for(mind: &Mind<Self>, id: StackId) -> Option<StackId>;
    /// An intention, as far as one that makes way for it needs to know it.
    fn describe(mind: &mut Mind<Self>, root: StackId) -> Arc<Suspender>;
    /// An intention has begun to wait for the body. Says whether any other must now hurry.
    fn hurry_others(mind: &mut Mind<Self>, waiter: StackId) -> bool;
    /// Whether a stack's behavior does not simply wait if another gets the body first.
    fn is_pressed(mind: &Mind<Self>, id: StackId) -> bool;
    /// Whether what others do in this frame can change what the agent does.
    fn has_company(mind: &Mind<Self>) -> bool;
    fn give_turn(mind: &mut Mind<Self>, id: StackId) -> Turn;
    /// Fails a behavior whose claim is part of a deadlock.
    fn give_up_claim(mind: &mut Mind<Self>, id: StackId, fault: Fault);
}

impl<U: Above> Agent<U> {
    #[inline]
    pub fn actions(&self) -> &[Action] {
        self.upper().map_or(&[], |upper| &upper.wishes().actions)
    }

    #[inline]
    pub fn claims(&self) -> &[Claim] {
        self.upper().map_or(&[], |upper| &upper.wishes().claims)
    }

    #[inline]
    pub fn wishes(&mut self) -> &mut Wishes {
        self.more().upper.wishes_mut()
    }
}
