//! Checks conditions again, but only those that read something which has changed.

use mind_lang::Term;
use mind_lang::ir::{Condition, Plan, Trigger};
use smallvec::SmallVec;

use super::above::Above;
use super::events::Origin;
use super::mind::Mind;
use super::stack::{Stack, State};
use super::{events, failure, schedule, unwind, wait};
use crate::beliefs::Reads;
use crate::effect::StackId;
use crate::fault::Failure;

/// Has a stack's conditions checked before any action starts.
#[inline]
pub fn make_stale(mind: &mut Mind<impl Above>, id: StackId) {
    let Some(stack) = mind.agent.stacks.get_mut(id) else { return };
    stack.stale = true;
    let (root, is_dormant) = (stack.root, stack.dormant);
    if is_dormant {
        rouse(mind, id);
    }
    queue_review(mind, root);
}

fn rouse(mind: &mut Mind<impl Above>, id: StackId) {
    let mut next = Some(id);
    while let Some(stack) = next.and_then(|id| mind.agent.stacks.get_mut(id)) {
        (stack.dormant, next) = (false, stack.parent);
    }
}

/// Has the behaviors of a stack's intention look at how things stand.
#[inline]
pub fn ask_review(mind: &mut Mind<impl Above>, id: StackId) {
    mind.agent.stacks.get(id).map(|stack| stack.root).into_iter().for_each(|root| queue_review(mind, root));
}

#[inline(always)]
fn queue_review(mind: &mut Mind<impl Above>, root: StackId) {
    let to_review = &mut mind.agent.more().to_review;
    match to_review.last() {
        Some(last) if *last == root => {}
        Some(last) if *last > root => insert_in_order(to_review, root),
        _ => to_review.push(root),
    }
}

#[inline(never)]
fn insert_in_order(roots: &mut Vec<StackId>, root: StackId) {
    if let Err(at) = roots.binary_search(&root) {
        roots.insert(at, root);
    }
}

/// After a step, checks the conditions of plans that read what it has changed. One who takes single steps has a
/// whole review after each.
pub fn check_own_changes(mind: &mut Mind<impl Above>, id: StackId) {
    let (changes, atomic) = (std::mem::take(&mut mind.out.changes), schedule::atomic_intention(mind));
    let (stacks, Some(more), false) = (&mind.agent.stacks, &mind.agent.more, mind.takes_single_steps()) else {
        return;
    };
    // A review that was broken off has had its stacks forget what they read.
    let is_concerned = |stack: &&Stack| changes.concern(&stack.reads) || stack.stale && stack.reads.is_empty();
    let watching = more.watching.iter().map(|id| &stacks[*id]).filter(is_concerned);
    let mut concerned: SmallVec<[StackId; 4]> =
        watching.filter(|stack| atomic.is_none_or(|root| root == stack.root)).map(|stack| stack.id).collect();
    concerned.sort_unstable();
    let event = |mind: &Mind<_>| match &mind.agent.stacks.get(id)?.state {
        State::Posting(trigger @ (Trigger::Added | Trigger::Removed), literal) => Some((*trigger, literal.clone())),
        _ => None,
    };
    let raised = event(mind);
    for other in concerned {
        let _ = !mind.agent.stacks.has(other) || check_plans(mind, other, 0) || wait::check_wait(mind, other);
    }
    // The plan that the step's event was to run in has ended, but the belief is news all the same.
    if let Some((trigger, literal)) = raised.filter(|_| event(mind).is_none()) {
        events::queue_announced(mind, trigger, literal.standalone(), Origin::Nobody);
    }
}

/// A plan whose goal condition holds already, or whose maintenance condition does not, takes no step.
pub(super) fn check_new_frame(mind: &mut Mind<impl Above>, id: StackId) {
    let top = mind.agent.stacks[id].frames.len() - 1;
    check_plans(mind, id, top);
}

/// Says whether a condition of a frame from this one up has ended it.
pub fn check_plans(mind: &mut Mind<impl Above>, id: StackId, from: usize) -> bool {
    check_goal_conditions(mind, id, from) || check_maintenance(mind, id, from)
}

pub fn check_goal_conditions(mind: &mut Mind<impl Above>, id: StackId, from: usize) -> bool {
    mind.agent.stacks[id].is_unchecked = false;
    // Outermost first, as its success makes the inner ones moot.
    let Some(depth) = first_guard(mind, id, from, |plan| plan.until.as_ref(), true) else { return false };
    unwind::succeed_frame(mind, id, depth);
    true
}

pub fn check_maintenance(mind: &mut Mind<impl Above>, id: StackId, from: usize) -> bool {
    let Some(depth) = first_guard(mind, id, from, |plan| plan.maintain.as_ref(), false) else { return false };
    let fault =
        Failure::because("maintenance_failed", Term::word("maintenance"), "its maintenance condition does not hold");
    failure::fail_from(mind, id, depth, fault);
    true
}

/// The lowest frame whose condition gives `wanted`.
fn first_guard(
    mind: &mut Mind<impl Above>,
    id: StackId,
    from: usize,
    condition: fn(&Plan) -> Option<&Condition>,
    wanted: bool,
) -> Option<usize> {
    (from..mind.agent.stacks[id].live_frames().len()).find(|depth| {
        let frame = &mind.agent.stacks[id].frames[*depth];
        if !frame.guarded {
            return false;
        }
        let (plan, base) = (frame.plan.open(mind.shared), frame.base);
        let Some(condition) = condition(&plan) else { return false };
        let holds = tracked(mind, id, plan.code(), condition, base);
        mind.agent.stacks[id].is_unchecked |= holds.is_none();
        holds == Some(wanted)
    })
}

/// Whether a watched condition holds. One that cannot be evaluated is reported, and does not. `None` if it has paused.
pub fn tracked(
    mind: &mut Mind<impl Above>,
    id: StackId,
    code: &mind_lang::ir::Code,
    condition: &Condition,
    base: u32,
) -> Option<bool> {
    if let Some(holds) = mind.decide(id, &condition.term, base, &mut Reads::default()) {
        return Some(holds);
    }
    let holds = mind.try_track(id, |query| query.holds_noted(&condition.term, base));
    failure::warn_of_condition(mind, code, condition.span);
    match holds {
        Err(fault) if fault.is_pause() => None,
        Err(fault) => {
            failure::report_at(mind, code, condition.span, &fault);
            Some(false)
        }
        Ok(holds) => Some(holds),
    }
}
