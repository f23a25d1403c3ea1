//! Who may act, who must make way, and for whom.

use std::sync::Arc;

use mind_lang::Term;
use mind_lang::ir::{Behavior, Code, Phase, Trigger, Way};
use serde::{Deserialize, Serialize};

use super::work::Work;
use crate::bdi::{Stack, StackId, State};
use crate::body::Claim;
use crate::mind::Mind;

/// Whatever runs next, as far as the one that makes way needs to know it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Suspender {
    /// Its intention. `None` for a rule of the same intention.
    pub root: Option<StackId>,
    /// What `to NAME` and `from NAME` are matched against: its goals, innermost first, and their plans' labels.
    pub goals: Vec<Term>,
    /// The classes that it needs, each with whether it is an `offering`.
    pub needs: Vec<(Term, bool)>,
}

/// What a stack may do, given everything above it.
#[derive(Clone)]
pub(crate) enum Standing {
    Active,
    /// It is in a `switched` block, so it gets only channels that nobody else wants.
    Spare,
    /// Its actions stop, and its behaviors switch out.
    Yielding(Arc<Suspender>),
    /// Its actions stop, and its behaviors stand still.
    Frozen,
}

impl Standing {
    pub fn may_act(&self) -> bool {
        matches!(self, Standing::Active | Standing::Spare)
    }
}

impl Stack {
    /// Whether all of it is on its way out.
    pub fn is_ending(&self) -> bool {
        matches!(&self.state, State::Unwinding(unwinding) if unwinding.ends_stack())
    }
}

impl Suspender {
    /// Adds the needs of a behavior that has not begun. One without needs of its own stands for those below it.
    fn expect(&mut self, code: &Code, behavior: &Behavior) {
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

impl Mind<'_> {
    pub fn standing(&self, id: StackId) -> Standing {
        let stack = &self.agent.stacks[id];
        let Some(parent) = stack.parent else {
            return match &stack.intention.suspender {
                Some(suspender) => Standing::Yielding(suspender.clone()),
                None if stack.intention.suspended && !stack.is_ending() => Standing::Yielding(Arc::default()),
                None => Standing::Active,
            };
        };
        let above = self.standing(parent);
        let Some(running) =
            self.agent.stacks[parent].behavior.as_deref().filter(|_| !matches!(above, Standing::Frozen))
        else {
            return above;
        };
        // A phase that must run to its end does so although its behavior is asked to make way.
        let own = if let Standing::Spare = above { Standing::Spare } else { Standing::Active };
        let is_job = |work: &Work| work.job.as_ref().is_some_and(|job| job.stack == id);
        match (&running.emergencies.work, &running.aside, &running.main) {
            (Some(emergency), _, _) if is_job(emergency) => own,
            (Some(_), _, _) => Standing::Frozen,
            (_, Some(aside), _) if is_job(aside) && aside.phase == Phase::Switched => Standing::Spare,
            (_, Some(aside), _) if is_job(aside) => own,
            _ if running.rules.is_displaced(id) => Standing::Frozen,
            (_, Some(_), _) => Standing::Yielding(running.suspender.clone().unwrap_or_default()),
            (_, _, Some(main)) if is_job(main) && matches!(main.phase, Phase::Terminate | Phase::Finish) => own,
            (_, _, Some(main)) if is_job(main) => above,
            _ => match running.rules.parked(id) {
                Some(suspender) => Standing::Yielding(suspender.clone()),
                None if running.needs.is_acquiring() && running.ending.is_none() && above.may_act() => Standing::Frozen,
                None => above,
            },
        }
    }

    /// The claims of the behaviors at or below a stack.
    fn claims_below(&self, top: StackId) -> impl Iterator<Item = &Claim> {
        self.agent
            .claims()
            .iter()
            .filter(move |claim| self.agent.stacks.lineage(claim.stack).any(|stack| stack.id == top))
    }

    pub fn has_behavior(&self, top: StackId) -> bool {
        self.claims_below(top).next().is_some()
    }

    pub(super) fn has_the_body(&self, top: StackId) -> bool {
        self.claims_below(top).any(Claim::has_channels)
    }

    pub(super) fn has_begun_behavior(&self, top: StackId) -> bool {
        self.claims_below(top).any(|claim| self.agent.running(claim.stack).phase.is_some())
    }

    pub fn suspender_of(&self, root: StackId) -> Option<StackId> {
        self.agent.stacks.get(root)?.intention.suspender.as_ref()?.root
    }

    /// Whether an intention waits for another to end, directly or through others. It must then not switch that one out.
    pub fn makes_way_for(&self, root: StackId, other: StackId) -> bool {
        std::iter::successors(self.suspender_of(root), |root| self.suspender_of(*root))
            .any(|suspender| suspender == other)
    }

    /// Has one intention make way for another, until that one ends. Says whether that is news.
    pub fn switch_out(&mut self, holder: StackId, suspender: StackId) -> bool {
        if self.agent.stacks[holder].intention.suspender.is_some() {
            return false;
        }
        self.agent.stacks[holder].intention.suspender = Some(self.describe_intention(suspender));
        if self.out.watched {
            self.note_switch(holder, suspender);
        }
        self.stir(holder);
        true
    }

    fn stir(&mut self, root: StackId) {
        self.agent.stacks.tree(root).into_iter().for_each(|id| self.make_stale(id));
    }

    /// Lets intentions come back. `is_over` is given each that is switched out, and its suspender.
    pub fn end_switches(&mut self, is_over: impl Fn(StackId, StackId) -> bool) {
        if self.agent.body.is_none() && self.agent.claims().is_empty() && self.agent.more().shown.is_none() {
            return;
        }
        let over = |stack: &&Stack| self.suspender_of(stack.id).is_some_and(|suspender| is_over(stack.id, suspender));
        for root in self.agent.stacks.iter().filter(over).map(|stack| stack.id).collect::<Vec<_>>() {
            self.agent.stacks[root].intention.suspender = None;
            self.stir(root);
        }
    }

    /// After an intention's priority has changed, a switch stands only if the suspender still outranks.
    pub fn reconsider_switches(&mut self, root: StackId) {
        self.agent.more().claims.iter_mut().filter(|claim| claim.root == root).for_each(|claim| claim.chained = None);
        let involved = |stack: &&Stack| {
            let suspender = self.suspender_of(stack.id).filter(|suspender| stack.id == root || *suspender == root);
            suspender.is_some_and(|suspender| self.rank(suspender) <= self.rank(stack.id))
        };
        let freed: Vec<StackId> = self.agent.stacks.iter().filter(involved).map(|stack| stack.id).collect();
        self.end_switches(|holder, _| freed.contains(&holder));
    }

    pub(super) fn describe_intention(&mut self, root: StackId) -> Arc<Suspender> {
        let mut suspender = Suspender { root: Some(root), ..Suspender::default() };
        for id in self.agent.stacks.tree(root).into_iter().rev() {
            for frame in self.agent.stacks[id].frames.iter().rev().filter(|frame| !frame.part).take(32) {
                let label = Some(frame.plan.open(self.shared).label().clone()).filter(Term::is_literal);
                suspender.goals.extend([frame.goal.standalone()].into_iter().chain(label));
            }
            if self.agent.stacks[id].behavior.as_ref().is_some_and(|running| running.ending.is_none()) {
                suspender.needs.extend(self.classes_needed(id));
                if self.agent.running(id).phase.is_none() {
                    let written = self.written(id);
                    suspender.expect(written.0.code(), &written);
                }
            }
        }
        Arc::new(suspender)
    }

    /// Gives up the work that is begun anew after an interruption: a plain rule, or a library goal. Written blocks, and
    /// whatever has reached a behavior, go on from where they were. Says whether there was any.
    pub(super) fn set_work_aside(&mut self, id: StackId) -> bool {
        let mut moved = self.displace_plain_instance(id);
        let running = self.agent.running(id);
        let jobs = [&running.main, &running.aside].into_iter().flatten().filter_map(|work| work.job.as_ref());
        let jobs = jobs.filter(|job| job.goal.is_some() && job.ended.is_none() && !self.has_begun_behavior(job.stack));
        for job in jobs.map(|job| job.stack).filter(|job| !self.agent.stacks[*job].is_ending()).collect::<Vec<_>>() {
            self.drop_stack(job);
            moved = true;
        }
        self.running(id).needs.interrupt();
        moved
    }
}
