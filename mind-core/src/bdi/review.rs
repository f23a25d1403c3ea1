//! Checks conditions again, but only those that read something which has changed.

use std::cmp::Reverse;

use mind_lang::Term;
use mind_lang::ir::{Condition, Plan, Trigger};
use smallvec::SmallVec;

use super::{Origin, Stack, StackId, State};
use crate::agent::More;
use crate::fault::Failure;
use crate::hrp::Standing;
use crate::mind::Mind;

/// A stack that a review looks at.
#[derive(Clone, Copy)]
pub(crate) struct Visit {
    id: StackId,
    standing: Standing,
    /// It is stale, and has a condition that could end it.
    has_conditions: bool,
    /// It has a behavior that may be due for another phase.
    may_move: bool,
}

impl Mind<'_> {
    /// Has a stack's conditions checked before any action starts.
    #[inline]
    pub fn make_stale(&mut self, id: StackId) {
        let Some(stack) = self.agent.stacks.get_mut(id) else { return };
        stack.stale = true;
        let (root, is_dormant) = (stack.root, stack.dormant);
        if is_dormant {
            self.rouse(id);
        }
        self.queue_review(root);
    }

    fn rouse(&mut self, id: StackId) {
        let mut next = Some(id);
        while let Some(stack) = next.and_then(|id| self.agent.stacks.get_mut(id)) {
            (stack.dormant, next) = (false, stack.parent);
        }
    }

    /// Has the behaviors of a stack's intention look at how things stand.
    #[inline]
    pub fn ask_review(&mut self, id: StackId) {
        self.agent.stacks.get(id).map(|stack| stack.root).into_iter().for_each(|root| self.queue_review(root));
    }

    #[inline]
    fn queue_review(&mut self, root: StackId) {
        let to_review = &mut self.agent.more().to_review;
        if !to_review.contains(&root) {
            to_review.push(root);
        }
    }

    /// Reviews the most important intention that needs it. Says whether there was one.
    #[inline]
    pub(super) fn review(&mut self) -> bool {
        let is_due = |more: &More| !more.changed.is_empty() || !more.to_review.is_empty();
        self.agent.more.as_deref().is_some_and(is_due) && !self.has_paused() && self.review_next()
    }

    fn review_next(&mut self) -> bool {
        self.spread_changes();
        if self.has_paused() {
            return true;
        }
        let atomic = self.atomic_intention();
        let Some(more) = &self.agent.more else { return false };
        let next = match more.to_review[..] {
            [only] if atomic.is_none() => Some((0, only)),
            _ => (more.to_review.iter().copied().enumerate())
                .filter(|(_, root)| atomic.is_none_or(|atomic| atomic == *root))
                .min_by_key(|(_, root)| (Reverse(self.priority(*root)), *root)),
        };
        let Some((at, root)) = next else { return !more.changed.is_empty() };
        self.agent.more().to_review.swap_remove(at);
        self.review_intention(root);
        true
    }

    pub fn review_intention(&mut self, root: StackId) {
        self.out.steps += 1;
        let mut visits = std::mem::take(&mut self.out.visits);
        let has_conditions = self.survey(root, &mut visits);
        if self.review_stacks(&visits, has_conditions) {
            self.ask_review(root);
        }
        self.out.visits = visits;
    }

    #[inline]
    fn spread_changes(&mut self) {
        let more = self.agent.more();
        if more.changed.is_empty() {
            return;
        }
        let changed = std::mem::take(&mut more.changed);
        let rates = more.rate_reads.meets(&changed);
        for at in 0..more.watching.len() {
            let id = self.agent.more().watching[at];
            let stack = &mut self.agent.stacks[id];
            let disturbed = stack.behavior.as_mut().is_some_and(|behavior| behavior.disturb(&changed));
            if disturbed || stack.reads.meets(&changed) {
                self.make_stale(id);
            }
        }
        if rates {
            self.out.steps += 1;
            self.choose_rates();
        }
    }

    /// Lists the stacks of an intention that are not dormant, each before its children, and has the stale ones forget
    /// what they read. Says whether any has conditions to check.
    #[inline]
    fn survey(&mut self, root: StackId, visits: &mut Vec<Visit>) -> bool {
        let stacks = &mut self.agent.stacks;
        visits.clear();
        let Some(top) = stacks.get(root) else { return false };
        let visit = |id, standing| Visit { id, standing, has_conditions: false, may_move: false };
        let standing = Standing::of_intention(top);
        if standing.may_act() || !top.dormant {
            visits.push(visit(root, standing));
        }
        let (mut next, mut any_has_conditions) = (0, false);
        while let Some(own) = visits.get_mut(next) {
            let (stack, standing) = (&mut stacks[own.id], own.standing);
            stack.dormant = false;
            if stack.stale {
                stack.reads.clear();
            }
            let stack = &stacks[own.id];
            (own.has_conditions, own.may_move) = stack.outlook(standing, self.shared);
            any_has_conditions |= own.has_conditions;
            for child in &stack.children {
                let standing = standing.of_child(stack, *child);
                if standing.may_act() || !stacks[*child].dormant {
                    visits.push(visit(*child, standing));
                }
            }
            next += 1;
        }
        any_has_conditions
    }

    /// Success goes from the inside out, and then failure from the outside in. Says whether a condition ended a goal.
    #[inline(never)]
    fn check_conditions(&mut self, visits: &[Visit]) -> bool {
        let guarded = || visits.iter().filter(|visit| visit.has_conditions).map(|visit| visit.id);
        guarded().rev().any(|id| self.check_success(id) || self.check_goal_conditions(id, 0))
            || guarded().any(|id| self.check_maintenance(id, 0) || self.check_failure(id))
    }

    /// Makes the first change that is due, in the order that the language promises. Says whether there was one.
    #[inline]
    fn review_stacks(&mut self, visits: &[Visit], has_conditions: bool) -> bool {
        if has_conditions && (self.check_conditions(visits) || self.has_paused()) {
            return true;
        }
        for visit in visits.iter().rev() {
            // A condition may have raised an emergency.
            let may_move = || self.agent.stacks[visit.id].outlook(visit.standing, self.shared).1;
            if (visit.may_move || has_conditions && may_move()) && self.advance(visit.id, visit.standing) {
                return true;
            }
        }
        for &Visit { id, standing, .. } in visits {
            let stack = &mut self.agent.stacks[id];
            let stale = std::mem::take(&mut stack.stale);
            let has_changed = match &stack.behavior {
                None => stale && self.check_wait(id),
                Some(running) => (stale || running.has_selection_due()) && self.select_rule(id, standing),
            };
            if has_changed || self.has_paused() {
                return true;
            }
        }
        for visit in visits.iter().rev().filter(|visit| !visit.standing.may_act()) {
            let (stacks, stack) = (&self.agent.stacks, &self.agent.stacks[visit.id]);
            let is_dormant = visit.standing == Standing::Yielding
                && !stack.stale
                && stack.behavior.as_ref().is_some_and(|running| running.is_dormant())
                && stack.children.iter().all(|child| stacks[*child].dormant);
            self.agent.stacks[visit.id].dormant = is_dormant;
        }
        false
    }

    /// After a step, checks the conditions of plans that read what it has changed. One who takes single steps has a
    /// whole review after each.
    pub(super) fn check_own_changes(&mut self, id: StackId) {
        let (changes, atomic) = (std::mem::take(&mut self.out.changes), self.atomic_intention());
        let (stacks, Some(more), false) = (&self.agent.stacks, &self.agent.more, self.takes_single_steps()) else {
            return;
        };
        // A review that was broken off has had its stacks forget what they read.
        let is_concerned = |stack: &&Stack| stack.reads.meets(&changes) || stack.stale && stack.reads.is_empty();
        let watching = more.watching.iter().map(|id| &stacks[*id]).filter(is_concerned);
        let mut concerned: SmallVec<[StackId; 4]> =
            watching.filter(|stack| atomic.is_none_or(|root| root == stack.root)).map(|stack| stack.id).collect();
        concerned.sort_unstable();
        let event = |mind: &Self| match &mind.agent.stacks.get(id)?.state {
            State::Posting(trigger @ (Trigger::Added | Trigger::Removed), literal) => Some((*trigger, literal.clone())),
            _ => None,
        };
        let raised = event(self);
        for other in concerned {
            let _ = !self.agent.stacks.has(other)
                || self.check_goal_conditions(other, 0)
                || self.check_maintenance(other, 0)
                || self.check_wait(other);
        }
        // The plan that the step's event was to run in has ended, but the belief is news all the same.
        if let Some((trigger, literal)) = raised.filter(|_| event(self).is_none()) {
            self.queue_announced(trigger, literal.standalone(), Origin::Nobody);
        }
    }

    /// A plan whose goal condition holds already, or whose maintenance condition does not, takes no step.
    pub(super) fn check_new_frame(&mut self, id: StackId) {
        let top = self.agent.stacks[id].frames.len() - 1;
        let _ = self.check_goal_conditions(id, top) || self.check_maintenance(id, top);
    }

    fn check_goal_conditions(&mut self, id: StackId, from: usize) -> bool {
        // Outermost first, as its success makes the inner ones moot.
        let Some(depth) = self.first_guard(id, from, |plan| plan.until.as_ref(), true) else { return false };
        self.succeed_frame(id, depth);
        true
    }

    fn check_maintenance(&mut self, id: StackId, from: usize) -> bool {
        let Some(depth) = self.first_guard(id, from, |plan| plan.maintain.as_ref(), false) else { return false };
        let fault = Failure::because(
            "maintenance_failed",
            Term::word("maintenance"),
            "its maintenance condition does not hold",
        );
        self.fail_from(id, depth, fault);
        true
    }

    /// The lowest frame whose condition gives `wanted`.
    fn first_guard(
        &mut self,
        id: StackId,
        from: usize,
        condition: fn(&Plan) -> Option<&Condition>,
        wanted: bool,
    ) -> Option<usize> {
        (from..self.agent.stacks[id].live_frames().len()).find(|depth| {
            let frame = &self.agent.stacks[id].frames[*depth];
            if !frame.guarded {
                return false;
            }
            let (plan, base) = (frame.plan.open(self.shared), frame.base);
            condition(&plan).is_some_and(|condition| self.watched(id, plan.code(), condition, base) == Some(wanted))
        })
    }

    /// Whether a watched condition holds. One that cannot be evaluated is reported, and does not. `None` if it has paused.
    pub fn watched(
        &mut self,
        id: StackId,
        code: &mind_lang::ir::Code,
        condition: &Condition,
        base: u32,
    ) -> Option<bool> {
        let holds = self.try_watch(id, |query| query.holds_noted(&condition.term, base));
        self.warn_of_condition(code, condition.span);
        match holds {
            Err(fault) if fault.is_pause() => None,
            Err(fault) => {
                self.report_at(code, condition.span, &fault);
                Some(false)
            }
            Ok(holds) => Some(holds),
        }
    }

    /// Whether every stack of a tree is blocked.
    pub fn is_blocked(&self, top: StackId) -> bool {
        self.agent.stacks.get(top).is_none_or(|stack| {
            !stack.is_runnable()
                && !matches!(stack.state, State::Acting(ticket) if self.is_under_way(ticket))
                && stack.children.iter().all(|child| self.is_blocked(*child))
        })
    }
}
