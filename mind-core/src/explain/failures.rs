//! Where a failure began, and how it travelled.

use std::sync::Arc;

use super::explanation::{Choice, Place};
use super::history::{Entry, EntryKind, Open};
use super::text::cut;
use super::{Above, causes, chain, observer, reach};
use crate::effect::StackId;
use crate::fault::{Blame, Failure};
use crate::intentions::{Mind, Outcome, State};

/// How many goals that fail in a row are named.
const GOALS_NAMED: usize = 8;

/// Begins a failure's entry, unless it is one that has come down to this stack. `depth` is the frame that fails as
/// a whole, or for a step, the number of frames.
pub fn note_failure_begun(mind: &mut Mind<impl Above>, id: StackId, depth: usize, fault: &Failure) {
    let (text, moment) = (cut(&fault.message), observer::moment(mind));
    let fruitless = mind.observer.fruitless.take();
    if observer::history(mind).get(Open::Failure(id)).is_some_and(|entry| entry.text == text) {
        return;
    }
    observer::history(mind).close(Open::Failure(id), moment, "");
    if !observer::history(mind).has_room(EntryKind::Failure, moment.time) {
        return;
    }
    let (chain, reason) = (chain::chain_at(mind, id, true), fault.reason());
    let stack = &mind.agent.stacks[id];
    let beginning = match (stack.frames.get(depth), chain.last()) {
        (Some(frame), _) => {
            let place = Place::new(&frame.plan, frame.plan.open(mind.shared).span, mind.shared);
            format!("It began in `{}`, at {place}.", chain::title(mind, id, depth))
        }
        (None, Some(link)) if !stack.frames.is_empty() => {
            format!("It began at the step `{}`, at {}.", link.step.text(), link.step)
        }
        (None, _) => format!("It began with `{}`.", chain::title(mind, id, depth)),
    };
    let choice = match fault.blame {
        Blame::World if reason.is("maintenance", 0) && !fault.error.is("action_failed", 0) => {
            broken_condition(mind, id, depth)
        }
        _ => fruitless.filter(|_| reason.is("no_applicable", 0) || reason.is("no_rule", 0)),
    };
    let entry = Entry { text, chain, choice, notes: vec![beginning], ..Entry::new(EntryKind::Failure, moment) };
    observer::history(mind).open(Open::Failure(id), entry);
}

/// The `while` or maintenance condition that was checked last.
fn broken_condition(mind: &mut Mind<impl Above>, id: StackId, depth: usize) -> Option<Arc<Choice>> {
    let reference = mind.agent.stacks[id].frames.get(depth)?.plan.clone();
    let plan = reference.open(mind.shared);
    let condition = plan.behavior.as_ref().map_or(&plan.maintain, |behavior| &behavior.maintain).as_ref()?;
    let place = Place::new(&reference, condition.span, mind.shared);
    mind.observer.candidates = vec![reach::take_reach(mind).verdict(place, condition, &plan.variables)];
    Some(observer::conclude(mind, chain::title(mind, id, depth), true))
}

/// A failure goes down a stack, to the `-!` plans of the goal at `handler` or to its end.
#[cold]
pub fn note_failing(mind: &mut Mind<impl Above>, id: StackId, depth: usize, fault: &Failure, handler: Option<usize>) {
    note_failure_begun(mind, id, depth, fault);
    let frames = &mind.agent.stacks[id].frames;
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
    notes.extend(
        passed.iter().take(GOALS_NAMED).map(|depth| format!("`{}` fails, {why}.", chain::title(mind, id, *depth))),
    );
    if passed.len() > GOALS_NAMED {
        notes.push(format!("So do {} more.", passed.len() - GOALS_NAMED));
    }
    notes.extend(handler.map(|depth| format!("`{}` fails, and has plans for that.", chain::title(mind, id, depth))));
    notes.into_iter().for_each(|note| observer::history(mind).annotate(Open::Failure(id), note));
}

pub(super) fn note_recovery(mind: &mut Mind<impl Above>, id: StackId, plan: &Place) {
    end_travel(mind, id, format!("The plan at {plan} takes over."));
}

/// A stack has ended, and is about to be closed.
#[cold]
pub fn note_stack_end(mind: &mut Mind<impl Above>, id: StackId, outcome: &Outcome) {
    if !matches!(outcome, Outcome::Failed(_)) {
        return;
    }
    let Some(parent) = mind.agent.stacks[id].parent.map(|parent| &mind.agent.stacks[parent]) else {
        return end_travel(mind, id, "The intention ends.".to_owned());
    };
    let (note, travels_on) = match parent.state {
        _ if parent.behavior.is_some() => causes::after_failure_of(mind, parent.id, id),
        State::Forked(false) if parent.children.len() > 1 => ("The other branches race on.".to_owned(), false),
        State::Forked(_) => ("The branch fails, and its fork with it.".to_owned(), true),
        _ => ("The plan that it was part of is being left anyway.".to_owned(), false),
    };
    let parent = parent.id;
    if !travels_on {
        return end_travel(mind, id, note);
    }
    let history = observer::history(mind);
    history.annotate(Open::Failure(id), note);
    if let Some(entry) = history.take(Open::Failure(id)) {
        history.open(Open::Failure(parent), entry);
    }
}

fn end_travel(mind: &mut Mind<impl Above>, id: StackId, note: String) {
    let moment = observer::moment(mind);
    observer::history(mind).annotate(Open::Failure(id), note);
    observer::history(mind).close(Open::Failure(id), moment, "");
}
