//! Who must make way, and for whom.

use std::sync::Arc;

use mind_lang::Term;
use mind_lang::ir::{Behavior, Code, Trigger, Way};

use super::objects::needs::Needs;
use super::objects::{needs, reserving};
use super::running::Running;
use super::{Above, instances};
use crate::effect::StackId;
use crate::intentions::{Mind, Suspender, unwind};

impl Suspender {
    /// Adds the needs of a behavior that has not begun. One without needs of its own stands for those below it.
    pub(super) fn expect(&mut self, code: &Code, behavior: &Behavior) {
        let below = behavior.below.iter().filter(|_| behavior.needs.is_empty());
        let behaviors = below.filter_map(|plan| code.plans[*plan as usize].behavior.as_deref()).chain([behavior]);
        let needs = behaviors.flat_map(|behavior| behavior.needs.iter().flatten());
        let needs = needs.filter(|need| need.way != Way::Seen && need.class.is_ground());
        self.needs.extend(needs.map(|need| (need.class.clone(), need.way == Way::Offering)));
    }

    /// A goal that is about to be posted.
    pub(super) fn of_goal(code: &Code, goal: Option<Term>) -> Arc<Suspender> {
        let mut suspender = Suspender::default();
        let plans = goal.as_ref().and_then(Term::key).map_or(&[][..], |key| code.plans_for(Trigger::Achieve, key));
        for behavior in plans.iter().filter_map(|plan| code.plans[*plan as usize].behavior.as_deref()) {
            suspender.expect(code, behavior);
        }
        suspender.goals.extend(goal);
        Arc::new(suspender)
    }
}

/// Whether a behavior at or below a stack passes a test.
fn any_behavior(mind: &Mind<impl Above>, top: StackId, test: &impl Fn(StackId, &Running) -> bool) -> bool {
    mind.agent.stacks.get(top).is_some_and(|stack| {
        mind.agent.behavior_of(stack).is_some_and(|running| test(top, running))
            || stack.children.iter().any(|child| any_behavior(mind, *child, test))
    })
}

pub(super) fn has_the_body(mind: &Mind<impl Above>, top: StackId) -> bool {
    // A stack is younger than those above it.
    let is_below = |id| mind.agent.stacks.lineage(id).take_while(|stack| stack.id >= top).any(|stack| stack.id == top);
    mind.agent.claims().iter().any(|claim| claim.has_channels() && claim.stack >= top && is_below(claim.stack))
}

pub fn has_begun_behavior(mind: &Mind<impl Above>, top: StackId) -> bool {
    any_behavior(mind, top, &|_, running| running.phase.is_some())
}

pub fn describe_intention(mind: &mut Mind<impl Above>, root: StackId) -> Arc<Suspender> {
    let mut suspender = Suspender { root: Some(root), ..Suspender::default() };
    for id in mind.agent.stacks.tree(root).into_iter().rev() {
        for frame in mind.agent.stacks[id].frames.iter().rev().filter(|frame| !frame.part).take(32) {
            let label = Some(frame.plan.open(mind.shared).label().clone()).filter(Term::is_literal);
            suspender.goals.extend([frame.goal.standalone()].into_iter().chain(label));
        }
        if mind.agent.behavior(id).is_some_and(|running| running.ending.is_none()) {
            suspender.needs.extend(needs::classes_needed(mind, id));
            if mind.agent.running(id).phase.is_none() {
                let written = mind.written(id);
                suspender.expect(written.0.code(), &written);
            }
        }
    }
    Arc::new(suspender)
}

/// Gives up the work that is begun anew after an interruption: a plain rule, or a library goal. Written blocks,
/// whatever has reached a behavior, and rules under `resume` go on from where they were. Says whether there was any.
pub fn set_work_aside(mind: &mut Mind<impl Above>, id: StackId) -> bool {
    let mut moved = instances::displace_plain_instance(mind, id);
    let (now, rules) = (mind.now(), &mut mind.running(id).rules);
    rules
        .current()
        .map(|current| current.stack)
        .and_then(|stack| rules.instance_mut(stack))
        .map(|it| it.since.get_or_insert(now));
    let running = mind.agent.running(id);
    let jobs = [&running.main, &running.aside].into_iter().flatten().filter_map(|work| work.job.as_ref());
    let jobs = jobs.filter(|job| job.goal.is_some() && job.ended.is_none() && !has_begun_behavior(mind, job.stack));
    for job in jobs.map(|job| job.stack).filter(|job| !mind.agent.stacks[*job].is_ending()).collect::<Vec<_>>() {
        unwind::drop_stack(mind, job);
        moved = true;
    }
    reserving::release(mind, id);
    mind.running(id).needs.used().map(Needs::interrupt);
    moved
}
