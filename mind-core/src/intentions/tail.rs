//! Makes tail calls free.

use mind_lang::Term;
use mind_lang::ir::{Key, Step, Trigger};
use smallvec::SmallVec;

use super::above::Above;
use super::mind::Mind;
use super::stack::Frame;
use super::{expiry, goal_states};
use crate::effect::StackId;
use crate::query::operands;
use crate::shared::{PlanRef, Shared};

/// The frame for the same event, if it and all above it have nothing left to do.
#[inline]
fn spent_frame(frames: &[Frame], shared: &Shared, trigger: Trigger, key: Key) -> Option<usize> {
    let mut depth = frames.len();
    loop {
        depth = depth.checked_sub(1).filter(|depth| frames.len() - depth <= 64)?;
        let frame = &frames[depth];
        let plan = frame.plan.open(shared);
        if frame.part || !matches!(plan.steps[frame.next as usize].0, Step::End) || !plan.subplans.is_empty() {
            return None;
        }
        let same = (frame.trigger == trigger || frame.achieves() && trigger == Trigger::Achieve)
            && frame.goal.key() == Some(key);
        // A frame with conditions must stay, unless the one below it watches the same for the same goal.
        let repeats = |below: &Frame| below.plan == frame.plan && below.goal == frame.goal && frame.goal.is_ground();
        if frame.guarded && !(same && depth + 1 == frames.len() && frames[..depth].last().is_some_and(repeats)) {
            return None;
        }
        if same {
            return Some(depth);
        }
    }
}

/// Whether a goal is one more pass of a loop that has acted or failed, in tail position or not.
#[inline]
pub fn comes_round(frames: &[Frame], key: Key) -> bool {
    let has_tried = |frame: &Frame| frame.acted || frame.trigger == Trigger::Failed;
    let is_same = |frame: &Frame| has_tried(frame) && frame.achieves() && frame.goal.key() == Some(key);
    // A frame that has acted lies on others that have.
    frames.iter().take(2).any(has_tried) && frames.iter().rev().take(64).any(is_same)
}

/// Frees the slots from a [`spent_frame`] up, and gives that frame, which the new one replaces. Those above it
/// stay, so that `-!` plans, `.intend` and `.drop_intention` still find them.
#[inline]
pub(super) fn release_tail(
    mind: &mut Mind<impl Above>,
    id: StackId,
    trigger: Trigger,
    key: Key,
    goal: &Term,
) -> Option<usize> {
    let frames = &mind.agent.stacks[id].frames;
    let depth = spent_frame(frames, mind.shared, trigger, key)?;
    if mind.agent.stacks[id].has_way && depth < Above::frames_of_way(mind.agent, id) {
        return None;
    }
    let base = frames[depth].base;
    let is_local = |goal: &Term| !goal.is_ground() && goal.variable_count() > base;
    let mut freed = !is_local(goal) && !frames[depth + 1..].iter().any(|frame| is_local(&frame.goal));
    if freed && !frames[depth].goal.is_ground() {
        freed = hand_down(mind, id, depth);
    }
    if freed {
        operands::truncate(&mut mind.agent.stacks[id].vars, base as usize);
    }
    for frame in mind.agent.stacks[id].frames[depth..].iter_mut().filter(|_| freed) {
        (frame.base, frame.acted, frame.spent, frame.guarded) = (base, true, true, false);
    }
    freed.then_some(depth)
}

/// Has what a frame has bound in its goal refer to no slot of its own. Says whether that could be done.
#[inline(never)]
fn hand_down(mind: &mut Mind<impl Above>, id: StackId, depth: usize) -> bool {
    let (frame, mut returned) = (&mind.agent.stacks[id].frames[depth], SmallVec::<[u32; 4]>::new());
    let base = frame.base;
    frame.goal.each_variable(&mut |slot| returned.push(slot));
    mind.query(id, |query| {
        returned.into_iter().all(|slot| {
            let value = query.substitute(&Term::Var(slot), 0).ok().filter(|value| value.variable_count() <= base);
            value.map(|value| query.vars[slot as usize] = value).is_some()
        })
    })
}

pub(super) fn remove_spent(mind: &mut Mind<impl Above>, id: StackId, depth: usize, successor: &PlanRef) {
    let shared = mind.shared;
    let stack = &mut mind.agent.stacks[id];
    let frame = &stack.frames[depth];
    if frame.plan != *successor && frame.plan.open(shared).single.is_some() {
        return;
    }
    let Some(frame) =
        (if depth + 1 == stack.frames.len() { stack.frames.pop() } else { Some(stack.frames.remove(depth)) })
    else {
        return;
    };
    let mut traits = depth.checked_sub(1).map_or(stack.floor, |below| stack.frames[below].traits);
    for above in &mut stack.frames[depth..] {
        traits = traits.with(&above.plan.open(shared));
        above.traits = traits;
    }
    expiry::forget_expiry(mind, id, &frame);
    if frame.trigger == Trigger::Achieve {
        goal_states::note_goal_end(mind, &frame.goal, "achieved");
    }
    mind.out.literals.keep(frame.goal);
}
