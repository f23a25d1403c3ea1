//! Which stacks can run, and in what order.

use super::above::Above;
use super::events;
use super::events::{Event, EventKind};
use super::mind::Mind;
use super::stack::{Stack, State};
use crate::effect::StackId;

#[inline]
pub fn next_ready(mind: &mut Mind<impl Above>) -> Option<StackId> {
    loop {
        let at = match atomic_intention(mind) {
            None => 0,
            Some(root) => {
                let is_own = |id: StackId| mind.agent.stacks.get(id).is_some_and(|stack| stack.root == root);
                mind.agent.ready.iter().rposition(|(_, id)| is_own(*id))?
            }
        };
        let (_, id) = mind.agent.ready.remove(at)?;
        let Some(stack) = mind.agent.stacks.get_mut(id) else { continue };
        stack.queued = false;
        if stack.is_runnable() && !is_suspended(mind, id) {
            return Some(id);
        }
    }
}

#[inline]
pub fn requeue(mind: &mut Mind<impl Above>, id: StackId, single_steps: bool) {
    let Some(stack) = mind.agent.stacks.get(id) else { return };
    if single_steps && matches!(stack.state, State::Posting(..) | State::Recovering(..)) {
        queue_as_event(mind, id);
    } else {
        schedule(mind, id);
    }
}

/// Has a stack wait behind the pending events, if its agent takes single steps.
pub(super) fn queue_as_event(mind: &mut Mind<impl Above>, id: StackId) {
    let single_steps = mind.takes_single_steps();
    match mind.agent.stacks.get_mut(id) {
        Some(stack) if single_steps && !stack.queued && !stack.traits().atomic => {
            stack.queued = true;
            let priority = priority(mind, id);
            events::queue_event(mind, Event { priority, kind: EventKind::Posted(id) });
        }
        _ => schedule(mind, id),
    }
}

/// Queues a stack, if it can run.
#[inline]
pub fn schedule(mind: &mut Mind<impl Above>, id: StackId) {
    let Some(stack) = mind.agent.stacks.get_mut(id).filter(|stack| stack.is_runnable() && !stack.queued) else {
        return;
    };
    stack.queued = true;
    let priority = priority(mind, id);
    let ready = mind.spares.ready.lend(&mut mind.agent.ready);
    if ready.back().is_none_or(|(last, _)| *last >= priority) {
        ready.push_back((priority, id));
    } else {
        ready.insert(ready.partition_point(|(other, _)| *other >= priority), (priority, id));
    }
}

/// Lets a blocked stack go on with its next step.
pub fn resume(mind: &mut Mind<impl Above>, id: StackId) {
    mind.agent.stacks[id].state = State::Ready;
    schedule(mind, id);
}

/// The priority of the intention that a stack belongs to: the highest written on it, unless one was given.
#[inline]
pub fn priority(mind: &Mind<impl Above>, id: StackId) -> i32 {
    let stacks = &mind.agent.stacks;
    let Some(root) = stacks.get(id).and_then(|stack| stacks.get(stack.root)) else { return 0 };
    if let Some(given) = root.intention.priority {
        return given;
    }
    if root.children.is_empty() || !mind.loaded.has_priorities {
        return root.traits().priority.unwrap_or(0);
    }
    let mut highest = None;
    let mut pending: smallvec::SmallVec<[&Stack; 4]> = smallvec::smallvec![root];
    while let Some(stack) = pending.pop() {
        highest = highest.max(stack.traits().priority);
        let parked = |child: StackId| Above::is_parked(mind.agent, stack, child);
        pending.extend(stack.children.iter().filter(|child| !parked(**child)).map(|child| &stacks[*child]));
    }
    highest.unwrap_or(0)
}

/// Whether no intention can have a priority.
#[inline]
pub fn are_priorities_equal(mind: &Mind<impl Above>) -> bool {
    // After a reload, an intention may still run a plan of the program before.
    mind.shared.programs.iter().all(|loaded| !loaded.has_priorities || loaded.kind != mind.loaded.kind)
        && mind.agent.more.as_ref().is_none_or(|more| !more.has_given_priority && more.plans.is_none())
}

/// A suspended intention's behaviors still run their phases, to switch out.
pub fn is_suspended(mind: &Mind<impl Above>, id: StackId) -> bool {
    let stacks = &mind.agent.stacks;
    let stack = &stacks[id];
    stacks[stack.root].intention.suspended
        && !matches!(stack.state, State::Unwinding(_))
        && !stacks.lineage(id).any(|above| above.behavior.is_some())
}

#[inline]
pub fn note_atomic(mind: &mut Mind<impl Above>, id: StackId) {
    if mind.agent.stacks.get(id).is_some_and(|stack| stack.traits().atomic) && atomic_intention(mind).is_none() {
        mind.agent.atomic = Some(id);
    }
}

/// The intention that alone may run.
#[inline]
pub fn atomic_intention(mind: &mut Mind<impl Above>) -> Option<StackId> {
    let holder = mind.agent.stacks.get(mind.agent.atomic?).filter(|stack| stack.traits().atomic);
    // It lapses when it may not act, or has branched into a behavior: either way it waits for others.
    let acts = |stack: &&Stack| mind.standing(stack.id).may_act() && !mind.agent.stacks.has_behavior(stack.id);
    let root = holder.filter(acts).map(|stack| stack.root);
    if root.is_none() {
        mind.agent.atomic = None;
    }
    root
}
