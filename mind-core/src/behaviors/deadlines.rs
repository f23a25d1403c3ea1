//! A behavior's clock: when its times have come, and how long its phases may take.

use mind_lang::ir::Phase;

use super::instances::Status;
use super::work::{Slot, Work};
use super::{Above, work};
use crate::body::{actions, arbiter};
use crate::effect::StackId;
use crate::intentions::{Cause, Complaint, Mind, Stack, State, Timer, conditions, titles};
use crate::words::seconds;

/// How long terminate and switch_out may keep somebody else waiting.
const SHORT_DEADLINE: u64 = 5_000;
const LONG_DEADLINE: u64 = 60_000;
/// Cleaning up means walking to where things belong.
const CLEANUP_DEADLINE: u64 = 600_000;

fn makes_way(phase: Phase) -> bool {
    matches!(phase, Phase::Terminate | Phase::SwitchOut)
}

impl Work {
    pub fn renew_deadline(&mut self, now: u64, written: Option<u64>) {
        let time = match self.phase {
            Phase::Init | Phase::Execute | Phase::Switched => return,
            Phase::Terminate | Phase::SwitchOut => written.unwrap_or(CLEANUP_DEADLINE),
            Phase::Cleanup => CLEANUP_DEADLINE.max(written.unwrap_or(0)),
            Phase::Finish | Phase::SwitchIn | Phase::Emergency => LONG_DEADLINE.max(written.unwrap_or(0)),
        };
        (self.began, self.deadline) = (now, Some(now.saturating_add(time)));
    }
}

/// The body has been away, so the phases that wait for an action of its have their time anew.
pub fn excuse_phases(mind: &mut Mind<impl Above>) {
    let stacks = mind.agent.claims().iter().map(|claim| claim.stack).filter(|id| actions::awaits_body(mind, *id));
    for id in stacks.collect::<Vec<_>>() {
        let (now, running) = (mind.shared.now, mind.running(id));
        let (written, emergency) = (running.deadline, running.emergencies.used().and_then(|it| it.work.as_mut()));
        let works = running.main.iter_mut().chain(&mut running.aside).chain(emergency);
        works.filter(|work| work.is_busy()).for_each(|work| work.renew_deadline(now, written));
    }
}

/// Whether a time has come. If not, the behavior is reviewed when it has.
pub(super) fn is_due(mind: &mut Mind<impl Above>, id: StackId, time: u64) -> bool {
    let (now, timer) = (mind.now(), mind.running(id).timer);
    if time > now {
        mind.out.holds_until = mind.out.holds_until.min(time);
    }
    if time > now && timer.is_none_or(|(set, _)| set <= now || set > time) {
        mind.agent.clear_timer(timer);
        mind.running(id).timer = Some(mind.agent.set_timer(time, Timer::Review(id)));
    }
    time <= now
}

/// As [`is_due`], for a time limit. An action may have ended at any time within a step, so its report in the
/// frame comes first.
pub(super) fn is_overdue(mind: &mut Mind<impl Above>, id: StackId, time: u64) -> bool {
    let awaits_report = mind.out.is_between_frames && actions::awaits_report(mind, id);
    is_due(mind, id, if awaits_report { time.max(mind.shared.now) } else { time })
}

/// Whether a phase has passed its deadline. If so, its author is told.
pub(super) fn is_too_slow(mind: &mut Mind<impl Above>, id: StackId, slot: Slot) -> bool {
    let Work { phase, began, deadline, .. } = *work::work_in(mind, id, slot);
    let may_be_hurried = makes_way(phase) && mind.agent.running(id).deadline.is_none();
    let awaited = may_be_hurried.then(|| waited_for_since(mind, id)).flatten();
    let hurried = awaited.map(|since| since.max(began).saturating_add(SHORT_DEADLINE));
    let Some(time) = deadline.into_iter().chain(hurried).min() else { return false };
    // The frame may bring a report, or a body that has been away.
    let awaits_frame = mind.out.is_between_frames && actions::awaits_body(mind, id);
    if !is_due(mind, id, if awaits_frame { time.max(mind.shared.now) } else { time }) {
        return false;
    }
    let (goal, lasted) = (titles::goal_text(mind, id), seconds(mind.now().saturating_sub(began)));
    let why = if Some(time) == hurried { ", as something else waits for the body" } else { "" };
    let message = format!("the `{}` of `{goal}` was cut off after {lasted}{why}", phase.name());
    let hint = "make it shorter, or allow it more time with `deadline`".to_owned();
    let job = work::work_in(mind, id, slot).job.as_ref().filter(|job| job.goal.is_none()).map(|job| job.stack);
    mind.warn_at_step(job.unwrap_or(id), Complaint { cause: Cause::Past, message, hint });
    true
}

/// Since when another intention, or an earlier rule above, has waited for a behavior to get out of the way.
fn waited_for_since(mind: &Mind<impl Above>, id: StackId) -> Option<u64> {
    let stacks = &mind.agent.stacks;
    let instances =
        stacks.lineage(id).filter_map(|stack| mind.agent.behavior_of(&stacks[stack.parent?])?.rules.instance(stack.id));
    let stopped = instances.filter(|instance| matches!(instance.status, Status::Parked(_) | Status::Dropped));
    stopped.filter_map(|instance| instance.since).chain(arbiter::awaited_since(mind, stacks[id].root)).min()
}

/// An intention has begun to wait for the body. Says whether any other has a phase whose time that may shorten.
pub fn hurry_others(mind: &mut Mind<impl Above>, waiter: StackId) -> bool {
    let claims = mind.agent.claims().iter().filter(|claim| claim.held && claim.root != waiter);
    let slow = claims.filter(|claim| mind.agent.running(claim.stack).phase.is_some_and(makes_way));
    let roots: Vec<StackId> = slow.map(|claim| claim.root).collect();
    roots.iter().for_each(|root| conditions::ask_review(mind, *root));
    !roots.is_empty()
}

/// Whether a behavior at or above a stack has a `timeout`.
pub fn has_timeout(mind: &Mind<impl Above>, id: StackId) -> bool {
    mind.agent.behaviors_above(id).any(|above| mind.agent.running(above).timeout.is_some())
}

/// Whether time alone will end a stack: by a timeout, a deadline, a search's time or a race with a wait.
pub fn is_timed(mind: &Mind<impl Above>, id: StackId) -> bool {
    let stacks = &mind.agent.stacks;
    let has_timer = |id: &StackId| matches!(&stacks[*id].state, State::Waiting(wait) if wait.deadline().is_some());
    let is_limited = |stack: &Stack| {
        let Some(parent) = stack.parent.map(|parent| &stacks[parent]) else { return false };
        let Some(running) = mind.agent.behavior_of(parent) else {
            return matches!(parent.state, State::Forked(false)) && parent.children.iter().any(has_timer);
        };
        running.rules.instance(stack.id).is_some_and(|instance| instance.timeout.is_some())
            || running.work_of(stack.id).is_some_and(|work| work.deadline.is_some() || running.needs.has_timed_search())
    };
    has_timeout(mind, id) || stacks.lineage(id).any(is_limited)
}
