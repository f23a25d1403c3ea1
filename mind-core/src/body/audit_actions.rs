//! What the engine takes for granted about an agent's actions and claims.

use super::Above;
use super::actions::{Action, Stage};
use crate::audit::{Sound, ensure};
use crate::effect::{After, StackId, Ticket};
use crate::intentions::{Agent, State};
use crate::shared::Shared;

pub fn audit_actions(agent: &Agent<impl Above>, shared: &Shared) -> Sound {
    let claims = agent.claims().iter().map(|claim| claim.ticket);
    let mut tickets: Vec<Ticket> = agent.actions().iter().map(|action| action.ticket).chain(claims).collect();
    tickets.sort_unstable();
    let are_own = tickets.is_sorted_by(|a, b| a < b) && tickets.last().is_none_or(|last| *last <= agent.serial);
    ensure(are_own, "two wishes for the body have one number")?;
    for claim in agent.claims() {
        ensure(has_contexts(agent, claim.stack, &claim.waited, shared), "a claim waits for a plan that is gone")?;
    }
    ensure(agent.actions().iter().all(|action| is_sound(agent, action, shared)), "an action belongs to no plan")
}

fn is_sound(agent: &Agent<impl Above>, action: &Action, shared: &Shared) -> bool {
    let has_asker = if action.blocking {
        let asker = agent.stacks.get(action.stack).filter(|stack| stack.root == action.root);
        asker.is_some_and(|stack| matches!(stack.state, State::Acting(ticket) if ticket == action.ticket))
    } else {
        agent.stacks.get(action.root).is_some_and(|root| root.parent.is_none())
    };
    let is_action = action.term.is_literal() && action.term.is_settled();
    is_action
        && match &action.stage {
            Stage::Wanted(waited) => has_asker && has_contexts(agent, action.stack, waited, shared),
            // One whose goal has started again is left over, until the next frame cancels it.
            Stage::Running => has_asker || action.root == StackId::default() && !action.blocking,
            Stage::Cancelling(after, ..) => has_asker || *after == After::Forget,
        }
}

/// Whether these frames of a stack are there, with the slots of their contexts.
fn has_contexts(agent: &Agent<impl Above>, id: StackId, depths: &Option<Vec<usize>>, shared: &Shared) -> bool {
    depths.iter().flatten().all(|depth| {
        let found = agent.stacks.get(id).and_then(|stack| Some((stack, stack.frames.get(*depth)?)));
        found.is_some_and(|(stack, frame)| {
            let limit = stack.frames.get(depth + 1).map_or(stack.vars.len(), |above| above.base as usize);
            frame.base as usize + frame.plan.open(shared).variables.len() <= limit
        })
    })
}
