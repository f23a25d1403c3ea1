//! Tells `^!goal[state(S)]` plans what becomes of goals. A program with no such plan pays one check.

use mind_lang::Term;
use mind_lang::ir::Trigger;

use super::above::Above;
use super::events::{Event, EventKind, Origin};
use super::mind::Mind;
use super::plans;
use super::stack::State;
use crate::effect::StackId;
use crate::fault::Failure;

#[inline]
pub fn note_goal_state(mind: &mut Mind<impl Above>, goal: &Term, state: &str) {
    if plans::watches_goals(mind) {
        raise_state(mind, goal, state, None);
    }
}

#[inline]
pub fn note_goal_end(mind: &mut Mind<impl Above>, goal: &Term, how: &str) {
    if plans::watches_goals(mind) {
        raise_state(mind, goal, how, None);
        raise_state(mind, goal, "finished", None);
    }
}

/// Tells of the goal that a stack is working on.
#[inline]
pub fn note_top_goal<U: Above>(
    mind: &mut Mind<U>,
    id: StackId,
    state: &str,
    reason: impl FnOnce(&Mind<U>) -> Option<Term>,
) {
    if plans::watches_goals(mind)
        && let Some(goal) = goals_of(mind, id, usize::MAX).first()
    {
        raise_state(mind, goal, state, reason(mind));
    }
}

pub(super) fn note_dropped(mind: &mut Mind<impl Above>, id: StackId) {
    if plans::watches_goals(mind) {
        goals_of(mind, id, usize::MAX).iter().for_each(|goal| note_goal_end(mind, goal, "dropped"));
    }
}

/// The goal at `depth` fails. With a `-!` plan it is executing again, and without one all below it fail too.
pub(super) fn note_failure(mind: &mut Mind<impl Above>, id: StackId, depth: usize, fault: &Failure, handled: bool) {
    if !plans::watches_goals(mind) || fault.unhandled {
        return;
    }
    let goals = goals_of(mind, id, depth);
    let Some((top, below)) = goals.split_first() else { return };
    raise_state(mind, top, "failed", Some(fault.error.clone()));
    if !handled {
        raise_state(mind, top, "finished", None);
        below.iter().for_each(|goal| note_goal_end(mind, goal, "failed"));
    } else if !fault.error.is("fail_goal", 0) {
        raise_state(mind, top, "executing", Some(Term::atom("has_failure_plan")));
    }
}

/// A stack's goals from the frame at `depth` down.
fn goals_of(mind: &Mind<impl Above>, id: StackId, depth: usize) -> Vec<Term> {
    let stack = &mind.agent.stacks[id];
    let posted = match &stack.state {
        State::Posting(Trigger::Achieve, goal) if depth >= stack.frames.len() => Some(goal),
        _ => None,
    };
    let frames = stack.frames.iter().take(depth.saturating_add(1)).rev().filter(|frame| frame.achieves());
    posted.into_iter().chain(frames.map(|frame| &frame.goal)).cloned().collect()
}

/// Queues the event ahead of all others but those of its kind.
fn raise_state(mind: &mut Mind<impl Above>, goal: &Term, state: &str, reason: Option<Term>) {
    if !goal.key().is_some_and(|key| plans::has_plans(mind, Trigger::State, key)) {
        return;
    }
    let reason = Term::structure("reason", [reason.unwrap_or_else(|| Term::string(""))]);
    let state = Term::structure("state", [Term::atom(state)]).with_annotations([reason]);
    let literal = goal.with_annotations([state]).standalone();
    let events = &mut mind.agent.events;
    let at = events.iter().take_while(|event| matches!(event.kind, EventKind::New(Trigger::State, ..))).count();
    let priority = events.get(at).map_or(0, |event| event.priority.max(0));
    mind.out.steps += at as u64 / 16;
    if events.len() < mind.shared.settings.limits.events {
        events.insert(at, Event { priority, kind: EventKind::New(Trigger::State, literal, Origin::Nobody) });
    }
}
