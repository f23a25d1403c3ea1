//! The one way in which plans are left early: by failure, by being dropped, or by a condition.
//!
//! It can pause: a behavior on the way runs its closing phases, which take world time, and then it goes on.

use mind_lang::Term;
use mind_lang::ir::Trigger;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::above::{Above, Signal};
use super::events::Origin;
use super::mind::Mind;
use super::note::Note;
use super::pause::Task;
use super::stack::{Frame, Outcome, Stack, State};
use super::warnings::Cause;
use super::{conditions, events, expiry, failure, first_goals, goal_states, plans, schedule, select, stack, wait};
use crate::beliefs::INTENTIONS;
use crate::effect::StackId;
use crate::fault::{Blame, Fallible, Fault};
use crate::query::operands;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Unwinding {
    /// How many frames stay.
    pub keep: usize,
    pub then: Then,
}

/// What follows once the frames are gone.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Then {
    /// The lowest frame to go has succeeded, and the one below goes on.
    Continue,
    /// This goal is given a plan anew.
    Retry(Trigger, Term),
    /// This goal has failed, and gets a `-!` plan.
    Recover(Trigger, Term, Fault),
    /// The stack ends.
    End(Outcome),
}

impl Unwinding {
    pub fn ends_stack(&self) -> bool {
        matches!(self.then, Then::End(_))
    }

    /// How the frame at this depth ends.
    fn outcome(&self, depth: usize) -> Outcome {
        match &self.then {
            Then::Continue if depth == self.keep => Outcome::Succeeded,
            Then::Recover(_, _, fault) if depth == self.keep => Outcome::Failed(fault.clone()),
            Then::End(outcome) if depth == 0 => outcome.clone(),
            _ => Outcome::Dropped,
        }
    }
}

/// Ends a stack and everything below it, as dropped.
pub fn drop_stack(mind: &mut Mind<impl Above>, id: StackId) {
    unwind(mind, id, 0, Then::End(Outcome::Dropped));
}

/// Ends the goal of the frame at `depth` with success.
pub fn succeed_frame(mind: &mut Mind<impl Above>, id: StackId, depth: usize) {
    unwind(mind, id, depth, Then::Continue);
}

/// Leaves all frames but `keep`. An unwinding that goes further already is left to itself.
pub fn unwind(mind: &mut Mind<impl Above>, id: StackId, keep: usize, then: Then) {
    let Some(stack) = mind.agent.stacks.get_mut(id) else { return };
    if let State::Unwinding(under_way) = &stack.state {
        let overrules = matches!(then, Then::End(Outcome::Dropped)) && !matches!(under_way.then, Then::End(_));
        if keep >= under_way.keep && !overrules {
            return;
        }
    }
    if stack.has_way {
        mind.signal(Signal::Leaves(id, keep));
    }
    if mind.agent.pause().is_some_and(|pause| pause.task == Task::Turn(id)) {
        mind.agent.more().pause = None;
    }
    if matches!(then, Then::End(Outcome::Dropped)) {
        goal_states::note_dropped(mind, id);
    }
    match std::mem::replace(&mut mind.agent.stacks[id].state, State::Unwinding(Box::new(Unwinding { keep, then }))) {
        State::Waiting(wait) => wait::stop_waiting(mind, id, &wait),
        State::Acting(ticket) => mind.signal(Signal::Abandoned(ticket)),
        // Behaviors that could not close while it was suspended can now.
        State::Unwinding(_) => {
            mind.agent.stacks.tree(id).into_iter().for_each(|below| conditions::make_stale(mind, below))
        }
        _ => {}
    }
    mind.touch(INTENTIONS);
    unwind_further(mind, id);
}

/// Goes as far as it can now. It is called again whenever a child or a behavior has ended.
pub fn unwind_further(mind: &mut Mind<impl Above>, id: StackId) {
    let stack = &mind.agent.stacks[id];
    let State::Unwinding(unwinding) = &stack.state else { return };
    if stack.behavior.is_some() {
        let outcome = unwinding.outcome(stack.frames.len() - 1);
        return mind.signal(Signal::Unwinds(id, outcome));
    }
    if !stack.children.is_empty() {
        // The last child to end calls back.
        return SmallVec::<[_; 4]>::from_slice(&stack.children).into_iter().for_each(|child| drop_stack(mind, child));
    }
    let State::Unwinding(unwinding) = std::mem::take(&mut mind.agent.stacks[id].state) else { return };
    let was_atomic = mind.agent.stacks[id].traits().atomic;
    while let Some(depth) = mind.agent.stacks[id].frames.len().checked_sub(1).filter(|depth| *depth >= unwinding.keep) {
        // Bindings made on the way stay if the goal succeeds.
        let outcome =
            if matches!(unwinding.then, Then::Continue) { Outcome::Succeeded } else { unwinding.outcome(depth) };
        if let Err(fault) = pop_frame(mind, id, &outcome) {
            return failure::fail(mind, id, fault);
        }
    }
    let stack = &mut mind.agent.stacks[id];
    match unwinding.then {
        Then::End(outcome) => return finish(mind, id, outcome),
        Then::Continue if stack.frames.is_empty() => return finish(mind, id, Outcome::Succeeded),
        Then::Continue => {}
        Then::Retry(trigger, goal) => stack.state = State::Posting(trigger, goal),
        Then::Recover(trigger, goal, fault) => {
            let annotations = Term::list(fault.annotations.iter().cloned()).standalone();
            let annotations = mind.query(id, |query| query.import(&annotations));
            let goal = goal.with_annotations(annotations.items().cloned());
            mind.agent.stacks[id].state = State::Recovering(trigger, goal, fault);
            if was_atomic && mind.takes_single_steps() {
                recover_atomically(mind, id);
            }
        }
    }
    schedule::requeue(mind, id, mind.takes_single_steps());
}

/// Jason keeps a failed plan below its `-!` plan, so that one is atomic too.
fn recover_atomically(mind: &mut Mind<impl Above>, id: StackId) {
    select::take_up(mind, id);
    let top = mind.agent.stacks.get_mut(id).and_then(|stack| stack.frames.last_mut());
    if let Some(handler) = top.filter(|frame| frame.trigger == Trigger::Failed && frame.next == 0) {
        handler.traits.atomic = true;
    }
}

/// Removes the top frame.
#[inline(always)]
pub fn pop_frame(mind: &mut Mind<impl Above>, id: StackId, outcome: &Outcome) -> Fallible {
    let Stack { frames, vars, loops, .. } = &mut mind.agent.stacks[id];
    let Some((frame, below)) = frames.split_last_mut() else { return Ok(()) };
    let depth = below.len();
    if let Some(loops) = loops.used() {
        while loops.pop_if(|inner| inner.depth > depth).is_some() {}
    }
    // Most goals have no variable, or get back numbers and atoms.
    let is_settled =
        |arg: &Term| if let Term::Var(slot) = arg { vars[*slot as usize].is_ground() } else { arg.is_ground() };
    let has_returned = || {
        matches!(outcome, Outcome::Succeeded)
            && frame.goal.annotations().is_nil()
            && frame.goal.args().iter().all(is_settled)
    };
    let is_freed = frame.goal.is_ground() || has_returned();
    if is_freed {
        operands::truncate(vars, frame.base as usize);
    }
    if !is_freed
        || frame.guarded
        || frame.expires != 0
        || depth == 0 && mind.out.is_heard
        || plans::has_subplans(mind)
        || plans::watches_goals(mind)
    {
        return see_frame_off(mind, id, outcome, is_freed);
    }
    if let Some(Frame { goal, .. }) = mind.agent.stacks[id].frames.pop() {
        mind.out.literals.keep(goal);
    }
    Ok(())
}

/// Removes a top frame whose end concerns more than its slots.
#[inline(never)]
fn see_frame_off(mind: &mut Mind<impl Above>, id: StackId, outcome: &Outcome, is_freed: bool) -> Fallible {
    let Some(frame) = mind.agent.stacks[id].frames.pop() else { return Ok(()) };
    let depth = mind.agent.stacks[id].frames.len();
    let kept = if is_freed { Ok(()) } else { free_slots(mind, id, &frame, outcome) };
    if frame.guarded {
        conditions::make_stale(mind, id);
    }
    expiry::forget_expiry(mind, id, &frame);
    if frame.achieves() && matches!(outcome, Outcome::Succeeded) {
        goal_states::note_goal_end(mind, &frame.goal, "achieved");
    }
    if plans::has_subplans(mind) && !frame.plan.open(mind.shared).subplans.is_empty() {
        let within = mind.agent.stacks.iter().filter(|other| other.intention.within == Some((id, depth)));
        within.map(|other| other.id).collect::<Vec<_>>().into_iter().for_each(|other| drop_stack(mind, other));
    }
    if depth == 0 && mind.out.is_heard && mind.agent.stacks[id].parent.is_none() {
        mind.note(Note::IntentionEnded(id, &frame, outcome));
    }
    mind.out.literals.keep(frame.goal);
    kept
}

/// Frees a frame's slots. What it bound in its goal stays if it succeeded, and is undone if not.
#[inline(never)]
fn free_slots(mind: &mut Mind<impl Above>, id: StackId, frame: &Frame, outcome: &Outcome) -> Fallible {
    let (mut returned, mut kept) = (SmallVec::<[u32; 4]>::new(), Ok(()));
    frame.goal.each_variable(&mut |slot| returned.push(slot));
    if matches!(outcome, Outcome::Succeeded) {
        returned.retain(|slot| !mind.agent.stacks[id].vars[*slot as usize].is_ground());
        kept = mind.query(id, |query| query.shrink(frame.base, &returned));
    }
    if kept.is_err() || !matches!(outcome, Outcome::Succeeded) {
        let vars = &mut mind.agent.stacks[id].vars;
        returned.iter().for_each(|slot| vars[*slot as usize] = Term::Var(*slot));
        vars.truncate(frame.base as usize);
    }
    kept
}

/// Closes a stack that has no frames left, and tells whoever waits for it.
pub fn finish(mind: &mut Mind<impl Above>, id: StackId, outcome: Outcome) {
    mind.note(Note::StackEnded(id, &outcome));
    let stack = &mut mind.agent.stacks[id];
    let (parent, lasted) = (stack.parent, stack.lasted);
    let Some(parent) = parent else {
        let origin = std::mem::take(&mut stack.intention.origin);
        if let (Outcome::Failed(fault), Origin::Nobody) = (&outcome, &origin) {
            let goal = stack.intention.goal.clone();
            first_goals::note_stopped(mind, goal, fault);
        }
        events::tell_origin(mind, origin, &outcome, Some(id));
        if let Outcome::Failed(fault) = &outcome
            && fault.blame != Blame::World
        {
            let goal = mind.agent.stacks[id].first_goal();
            mind.report_for(goal.map_or(Cause::Past, |goal| Cause::Lost(goal.annotated(Term::Nil))), fault.text());
        }
        stack::close_stack(mind, id);
        return mind.signal(Signal::IntentionEnded(id));
    };
    stack::close_stack(mind, id);
    mind.signal(Signal::PartEnded(id));
    match mind.agent.stacks[parent].state {
        _ if mind.agent.stacks[parent].behavior.is_some() => {
            mind.signal(Signal::ChildEnded { parent, child: id, outcome, lasted })
        }
        State::Forked(all) => branch_ended(mind, parent, all, outcome),
        _ if mind.agent.stacks[parent].children.is_empty() => unwind_further(mind, parent),
        _ => {}
    }
}

fn branch_ended(mind: &mut Mind<impl Above>, parent: StackId, all: bool, outcome: Outcome) {
    let stack = &mind.agent.stacks[parent];
    match outcome {
        // As in Jason, the other branches of `|||` race on.
        Outcome::Failed(fault) if !all && !stack.children.is_empty() => {
            if fault.blame != Blame::World {
                failure::report_failure(mind, &fault);
            }
        }
        Outcome::Failed(fault) => failure::fail(mind, parent, fault),
        _ if all && !stack.children.is_empty() => mind.signal(Signal::Stopped(parent)),
        _ => unwind(mind, parent, stack.frames.len(), Then::Continue),
    }
}
