//! What the engine takes for granted about an agent's actions and claims.

use super::actions::After;
use super::{Action, Stage, Ticket};
use crate::agent::Agent;
use crate::audit::{Sound, ensure};
use crate::bdi::{StackId, State};
use crate::mind::Shared;

impl Agent {
    pub fn audit_actions(&self, shared: &Shared) -> Sound {
        let claims = self.claims().iter().map(|claim| claim.ticket);
        let mut tickets: Vec<Ticket> = self.actions().iter().map(|action| action.ticket).chain(claims).collect();
        tickets.sort_unstable();
        let are_own = tickets.is_sorted_by(|a, b| a < b) && tickets.last().is_none_or(|last| *last <= self.serial);
        ensure(are_own, "two wishes for the body have one number")?;
        for claim in self.claims() {
            ensure(self.has_contexts(claim.stack, &claim.waited, shared), "a claim waits for a plan that is gone")?;
        }
        ensure(self.actions().iter().all(|action| self.is_sound(action, shared)), "an action belongs to no plan")
    }

    fn is_sound(&self, action: &Action, shared: &Shared) -> bool {
        let has_asker = if action.blocking {
            let asker = self.stacks.get(action.stack).filter(|stack| stack.root == action.root);
            asker.is_some_and(|stack| matches!(stack.state, State::Acting(ticket) if ticket == action.ticket))
        } else {
            self.stacks.get(action.root).is_some_and(|root| root.parent.is_none())
        };
        let is_action = action.term.is_literal() && action.term.is_settled();
        is_action
            && match &action.stage {
                Stage::Wanted(waited) => has_asker && self.has_contexts(action.stack, waited, shared),
                // One whose goal has started again is left over, until the next frame cancels it.
                Stage::Running => has_asker || action.root == StackId::default() && !action.blocking,
                Stage::Cancelling(after, ..) => has_asker || *after == After::Forget,
            }
    }

    /// Whether these frames of a stack are there, with the slots of their contexts.
    fn has_contexts(&self, id: StackId, depths: &Option<Vec<usize>>, shared: &Shared) -> bool {
        depths.iter().flatten().all(|depth| {
            let found = self.stacks.get(id).and_then(|stack| Some((stack, stack.frames.get(*depth)?)));
            found.is_some_and(|(stack, frame)| {
                let limit = stack.frames.get(depth + 1).map_or(stack.vars.len(), |above| above.base as usize);
                frame.base as usize + frame.plan.open(shared).variables.len() <= limit
            })
        })
    }
}
