//! Where a failure began, and how it travelled.

use std::sync::Arc;

use super::text::cut;
use super::{Choice, Entry, EntryKind, Open, Place};
use crate::bdi::{Outcome, StackId, State};
use crate::fault::{Blame, Failure};
use crate::mind::Mind;

/// How many goals that fail in a row are named.
const GOALS_NAMED: usize = 8;

impl Mind<'_> {
    /// Begins a failure's entry, unless it is one that has come down to this stack. `depth` is the frame that fails as
    /// a whole, or for a step, the number of frames.
    pub fn note_failure_begun(&mut self, id: StackId, depth: usize, fault: &Failure) {
        let (text, moment) = (cut(&fault.message), self.moment());
        let fruitless = self.out.observer.fruitless.take();
        if self.history().get(Open::Failure(id)).is_some_and(|entry| entry.text == text) {
            return;
        }
        self.history().close(Open::Failure(id), moment, "");
        if !self.history().has_room(EntryKind::Failure, moment.time) {
            return;
        }
        let (chain, reason) = (self.chain_at(id, true), fault.reason());
        let stack = &self.agent.stacks[id];
        let beginning = match (stack.frames.get(depth), chain.last()) {
            (Some(frame), _) => {
                let place = Place::new(&frame.plan, frame.plan.open(self.shared).span, self.shared);
                format!("It began in `{}`, at {place}.", self.title(id, depth))
            }
            (None, Some(link)) if !stack.frames.is_empty() => {
                format!("It began at the step `{}`, at {}.", link.step.text(), link.step)
            }
            (None, _) => format!("It began with `{}`.", self.title(id, depth)),
        };
        let choice = match fault.blame {
            Blame::World if reason.is("maintenance", 0) && !fault.error.is("action_failed", 0) => {
                self.broken_condition(id, depth)
            }
            _ => fruitless.filter(|_| reason.is("no_applicable", 0) || reason.is("no_rule", 0)),
        };
        let entry = Entry { text, chain, choice, notes: vec![beginning], ..Entry::new(EntryKind::Failure, moment) };
        self.history().open(Open::Failure(id), entry);
    }

    /// The `while` or maintenance condition that was checked last.
    fn broken_condition(&mut self, id: StackId, depth: usize) -> Option<Arc<Choice>> {
        let reference = self.agent.stacks[id].frames.get(depth)?.plan.clone();
        let plan = reference.open(self.shared);
        let condition = plan.behavior.as_ref().map_or(&plan.maintain, |behavior| &behavior.maintain).as_ref()?;
        let place = Place::new(&reference, condition.span, self.shared);
        self.out.observer.candidates = vec![self.take_reach().verdict(place, condition, &plan.variables)];
        Some(self.conclude(self.title(id, depth), true))
    }

    /// A failure goes down a stack, to the `-!` plans of the goal at `handler` or to its end.
    #[cold]
    pub fn note_failing(&mut self, id: StackId, depth: usize, fault: &Failure, handler: Option<usize>) {
        self.note_failure_begun(id, depth, fault);
        let frames = &self.agent.stacks[id].frames;
        let passed = (handler.map_or(0, |handler| handler + 1)..frames.len().min(depth + 1)).rev();
        let passed: Vec<usize> = passed.filter(|depth| !frames[*depth].part).collect();
        let why = match fault.blame {
            Blame::Limit => "as no `-!` plan runs for a limit",
            _ if fault.unhandled => "as the search for a `-!` plan is over",
            _ => "and has no `-!` plan",
        };
        let mut notes = Vec::new();
        if fault.unhandled && fault.blame != Blame::Limit {
            notes.push("None of those plans applies.".to_owned());
        }
        notes
            .extend(passed.iter().take(GOALS_NAMED).map(|depth| format!("`{}` fails, {why}.", self.title(id, *depth))));
        if passed.len() > GOALS_NAMED {
            notes.push(format!("So do {} more.", passed.len() - GOALS_NAMED));
        }
        notes.extend(handler.map(|depth| format!("`{}` fails, and has plans for that.", self.title(id, depth))));
        notes.into_iter().for_each(|note| self.history().annotate(Open::Failure(id), note));
    }

    pub(super) fn note_recovery(&mut self, id: StackId, plan: &Place) {
        self.end_travel(id, format!("The plan at {plan} takes over."));
    }

    /// A stack has ended, and is about to be closed.
    #[cold]
    pub fn note_stack_end(&mut self, id: StackId, outcome: &Outcome) {
        if !matches!(outcome, Outcome::Failed(_)) {
            return;
        }
        let Some(parent) = self.agent.stacks[id].parent.map(|parent| &self.agent.stacks[parent]) else {
            return self.end_travel(id, "The intention ends.".to_owned());
        };
        let (note, travels_on) = match parent.state {
            _ if parent.behavior.is_some() => self.after_failure_of(parent.id, id),
            State::Forked(false) if parent.children.len() > 1 => ("The other branches race on.".to_owned(), false),
            State::Forked(_) => ("The branch fails, and its fork with it.".to_owned(), true),
            _ => ("The plan that it was part of is being left anyway.".to_owned(), false),
        };
        let parent = parent.id;
        if !travels_on {
            return self.end_travel(id, note);
        }
        let history = self.history();
        history.annotate(Open::Failure(id), note);
        if let Some(entry) = history.take(Open::Failure(id)) {
            history.open(Open::Failure(parent), entry);
        }
    }

    fn end_travel(&mut self, id: StackId, note: String) {
        let moment = self.moment();
        self.history().annotate(Open::Failure(id), note);
        self.history().close(Open::Failure(id), moment, "");
    }
}
