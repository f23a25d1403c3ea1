//! Tells `^!goal[state(S)]` plans what becomes of goals. A program with no such plan pays one check.

use mind_lang::Term;
use mind_lang::ir::Trigger;

use super::events::EventKind;
use super::{Event, Origin, StackId, State};
use crate::fault::Failure;
use crate::mind::Mind;

impl Mind<'_> {
    #[inline]
    pub fn note_goal_state(&mut self, goal: &Term, state: &str) {
        if self.watches_goals() {
            self.raise_state(goal, state, None);
        }
    }

    #[inline]
    pub fn note_goal_end(&mut self, goal: &Term, how: &str) {
        if self.watches_goals() {
            self.raise_state(goal, how, None);
            self.raise_state(goal, "finished", None);
        }
    }

    /// Tells of the goal that a stack is working on.
    #[inline]
    pub fn note_top_goal(&mut self, id: StackId, state: &str, reason: impl FnOnce(&Self) -> Option<Term>) {
        if self.watches_goals()
            && let Some(goal) = self.goals_of(id, usize::MAX).first()
        {
            self.raise_state(goal, state, reason(self));
        }
    }

    pub(super) fn note_dropped(&mut self, id: StackId) {
        if self.watches_goals() {
            self.goals_of(id, usize::MAX).iter().for_each(|goal| self.note_goal_end(goal, "dropped"));
        }
    }

    /// The goal at `depth` fails. With a `-!` plan it is executing again, and without one all below it fail too.
    pub(super) fn note_failure(&mut self, id: StackId, depth: usize, fault: &Failure, handled: bool) {
        if !self.watches_goals() || fault.unhandled {
            return;
        }
        let goals = self.goals_of(id, depth);
        let Some((top, below)) = goals.split_first() else { return };
        self.raise_state(top, "failed", Some(fault.error.clone()));
        if !handled {
            self.raise_state(top, "finished", None);
            below.iter().for_each(|goal| self.note_goal_end(goal, "failed"));
        } else if !fault.error.is("fail_goal", 0) {
            self.raise_state(top, "executing", Some(Term::atom("has_failure_plan")));
        }
    }

    /// A stack's goals from the frame at `depth` down.
    fn goals_of(&self, id: StackId, depth: usize) -> Vec<Term> {
        let stack = &self.agent.stacks[id];
        let posted = match &stack.state {
            State::Posting(Trigger::Achieve, goal) if depth >= stack.frames.len() => Some(goal),
            _ => None,
        };
        let frames = stack.frames.iter().take(depth.saturating_add(1)).rev().filter(|frame| frame.achieves());
        posted.into_iter().chain(frames.map(|frame| &frame.goal)).cloned().collect()
    }

    /// Queues the event ahead of all others but those of its kind.
    fn raise_state(&mut self, goal: &Term, state: &str, reason: Option<Term>) {
        if !goal.key().is_some_and(|key| self.has_plans(Trigger::State, key)) {
            return;
        }
        let reason = Term::structure("reason", [reason.unwrap_or_else(|| Term::string(""))]);
        let state = Term::structure("state", [Term::atom(state)]).with_annotations([reason]);
        let literal = goal.with_annotations([state]).standalone();
        let events = &mut self.agent.events;
        let at = events.iter().take_while(|event| matches!(event.kind, EventKind::New(Trigger::State, ..))).count();
        let priority = events.get(at).map_or(0, |event| event.priority.max(0));
        self.out.steps += at as u64 / 16;
        if events.len() < self.shared.settings.limits.events {
            events.insert(at, Event { priority, kind: EventKind::New(Trigger::State, literal, Origin::Nobody) });
        }
    }
}
