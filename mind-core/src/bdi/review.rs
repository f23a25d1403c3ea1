//! Checks conditions again, but only those that read something which has changed.

use std::cmp::Reverse;

use mind_lang::Term;
use mind_lang::ir::{Condition, Plan};

use super::{StackId, State};
use crate::fault::Failure;
use crate::mind::Mind;

impl Mind<'_> {
    /// Has a stack's conditions checked before any action starts.
    pub fn make_stale(&mut self, id: StackId) {
        if let Some(stack) = self.agent.stacks.get_mut(id) {
            stack.stale = true;
            self.ask_review(id);
        }
    }

    /// Has the behaviors of a stack's intention look at how things stand.
    pub fn ask_review(&mut self, id: StackId) {
        let Some(root) = self.agent.stacks.get(id).map(|stack| stack.root) else { return };
        let to_review = &mut self.agent.more().to_review;
        if !to_review.contains(&root) {
            to_review.push(root);
        }
    }

    /// Reviews the most important intention that needs it. Says whether there was one.
    #[inline]
    pub(super) fn review(&mut self) -> bool {
        if self.agent.more.is_none() {
            return false;
        }
        self.spread_changes();
        let atomic = self.atomic_intention();
        let waiting = self.agent.more.iter().flat_map(|more| more.to_review.iter().copied().enumerate());
        let next = waiting
            .filter(|(_, root)| atomic.is_none_or(|atomic| atomic == *root))
            .min_by_key(|(_, root)| (Reverse(self.priority(*root)), *root));
        let Some((at, root)) = next else {
            return self.agent.more.as_ref().is_some_and(|more| !more.changed.is_empty());
        };
        self.agent.more().to_review.remove(at);
        self.out.steps += 1;
        if self.review_intention(root) {
            self.ask_review(root);
        }
        true
    }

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

    /// Makes the first change that is due, in the order that the language promises. Says whether there was one.
    fn review_intention(&mut self, root: StackId) -> bool {
        let tree = self.agent.stacks.tree(root);
        for id in tree.iter().rev() {
            let stack = &mut self.agent.stacks[*id];
            if stack.stale {
                stack.reads.clear();
                if self.check_success(*id) || self.check_goal_conditions(*id, 0) {
                    return true;
                }
            }
        }
        for id in &tree {
            if self.agent.stacks[*id].stale && (self.check_maintenance(*id, 0) || self.check_failure(*id)) {
                return true;
            }
        }
        if tree.iter().rev().any(|id| self.advance(*id)) {
            return true;
        }
        tree.iter().any(|id| {
            let stale = std::mem::take(&mut self.agent.stacks[*id].stale);
            stale && self.check_wait(*id) || self.select_rule(*id, stale)
        })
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
            condition(&plan).is_some_and(|condition| self.watched(id, plan.code(), condition, base) == wanted)
        })
    }

    /// Whether a watched condition holds. One that cannot be evaluated is reported, and does not.
    pub fn watched(&mut self, id: StackId, code: &mind_lang::ir::Code, condition: &Condition, base: u32) -> bool {
        let holds = self.watch(id, |query| query.holds_noted(&condition.term, base));
        self.warn_of_condition(code, condition.span);
        holds.unwrap_or_else(|fault| {
            self.report_at(code, condition.span, &fault);
            false
        })
    }

    /// Whether every stack of a tree is blocked.
    pub fn is_blocked(&self, top: StackId) -> bool {
        self.agent.stacks.tree(top).iter().all(|id| {
            let stack = &self.agent.stacks[*id];
            !stack.is_runnable() && !matches!(stack.state, State::Acting(ticket) if self.is_under_way(ticket))
        })
    }
}
