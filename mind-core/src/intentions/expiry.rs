//! `expires(T)`: a plan that has not begun to act in time is given up.

use mind_lang::Term;
use mind_lang::ir::{Step, Trigger};

use super::above::Above;
use super::mind::Mind;
use super::stack::Frame;
use super::timers::Timer;
use super::{failure, select, unwind};
use crate::effect::StackId;
use crate::fault::{Failure, Fallible, duration};

/// For the plan that has just been pushed. A stack's plans that expire together share a timer.
pub(super) fn set_expiry(mind: &mut Mind<impl Above>, id: StackId, delay: &Term) -> Fallible {
    let base = mind.agent.stacks[id].base();
    let delay = mind.query(id, |query| duration(&query.resolve(delay, base)?))?;
    let time = mind.after(delay.max(1));
    mind.agent.stacks[id].frames.last_mut().into_iter().for_each(|frame| frame.expires = time);
    mind.agent.more().timers.remove((time, id.serial()));
    mind.agent.more().timers.insert((time, id.serial()), Timer::Expiry(id));
    Ok(())
}

/// For a frame that has been taken off its stack.
#[inline(always)]
pub(super) fn forget_expiry(mind: &mut Mind<impl Above>, id: StackId, frame: &Frame) {
    if frame.expires != 0 && mind.agent.stacks[id].frames.iter().all(|other| other.expires != frame.expires) {
        mind.agent.clear_timer(Some((frame.expires, id.serial())));
    }
}

/// Drops the intention, or if anything waits for the plan, fails the plan's goal: that has not been done.
pub fn expire(mind: &mut Mind<impl Above>, id: StackId) {
    let (now, Some(stack)) = (mind.now(), mind.agent.stacks.get(id)) else { return };
    let is_late = |frame: &Frame| !frame.acted && (1..=now).contains(&frame.expires);
    let Some(depth) = stack.live_frames().iter().position(is_late) else { return };
    let has_more = |frame: &Frame| !matches!(frame.plan.open(mind.shared).steps[frame.next as usize].0, Step::End);
    let is_awaited = stack.parent.is_some() || stack.frames[..depth].iter().any(|it| it.achieves() || has_more(it));
    let subgoal = stack.frames[depth].goal.key().filter(|_| depth > 0);
    if !is_awaited && !subgoal.is_some_and(|key| select::can_handle(mind, id, Trigger::Failed, key)) {
        return unwind::drop_stack(mind, id);
    }
    let fault = Failure::because("expired", Term::word("expired"), "its plan did not begin to act in time");
    failure::fail_from(mind, id, depth, fault);
}
