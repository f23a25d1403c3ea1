//! Has the interpreter follow a way: each goal takes the plan, and each test the values, that the search chose.

use mind_lang::Term;
use mind_lang::ir::{Step, Trigger};

use super::choosing::Candidates;
use super::steps::{Sense, does_something, open_variables, sense_of};
use super::way::{Choice, Kind, MOST_REMEMBERED, Recovery, Way, fingerprint};
use super::{Above, find, forget, repair, ways, ways_mut, with_way};

use crate::body::actions;
use crate::effect::StackId;
use crate::fault::{Blame, Fault};
use crate::intentions::{Agent, Cause, Complaint, Mind, State, loops, schedule, select};
use crate::shared::PlanRef;

/// The share by which a number that the body reports may differ from an effect's.
const ROUNDING: f64 = 1e-6;

enum Next {
    Take,
    /// The way has settled what it gives.
    Pass,
    Check,
}

/// Says whether the interpreter is to take a stack's next step.
#[inline(never)]
pub fn before_step(mind: &mut Mind<impl Above>, id: StackId) -> bool {
    let Some(at) = find(mind.agent, id) else { return true };
    if ways(mind.agent)[at].is_over(mind.agent.stacks.get(id)) {
        forget(mind, at);
        return before_step(mind, id);
    }
    match with_way(mind, at, next_step) {
        Next::Take => return true,
        Next::Pass => mind.agent.stacks[id].frames.last_mut().into_iter().for_each(|frame| frame.next += 1),
        Next::Check => repair::check(mind, at),
    }
    false
}

fn next_step(mind: &mut Mind<impl Above>, way: &mut Way) -> Next {
    let (id, frames) = (way.stack, &mind.agent.stacks[way.stack].frames);
    way.reach = way.reach.min(frames.len());
    let is_handler = frames
        .get(way.reach..)
        .is_some_and(|above| matches!(above, [it] if it.trigger == Trigger::Failed && it.next == 0));
    if is_handler && way.recovery == Recovery::None {
        way.past.truncate(way.reach - way.depth);
        (way.reach, way.recovery, way.is_in_doubt) = (way.reach + 1, Recovery::Imagined, true);
    }
    let Some(frame) = frames.last().filter(|_| frames.len() == way.reach) else { return Next::Take };
    let (plan, at, base, is_guarded) = (frame.plan.open(mind.shared), frame.next, frame.base, frame.guarded);
    end_step(mind, way);
    let step = &plan.steps[at as usize].0;
    let has_choice = match step {
        _ if way.recovery == Recovery::Imagined => return Next::Check,
        Step::Jump(_) => return Next::Take,
        Step::End if !(is_guarded && plan.until.is_some()) => return Next::Take,
        Step::Call(call) => !matches!(sense_of(call), Sense::Skipped | Sense::Done),
        step => !matches!(step, Step::Spawn(_) | Step::Unless(..) | Step::Loop(_) | Step::Pass(..)),
    };
    if way.must_be_checked() {
        return Next::Check;
    }
    way.is_disturbed &= way.drift != 0;
    let is_here = |choice: &&Choice| (choice.depth as usize, choice.step) == (way.reach - way.depth, at);
    let kind = way.choices.get(way.next).filter(is_here).map(|choice| choice.kind.clone());
    let print = step.term().filter(|_| does_something(step)).and_then(|term| mind.resolve(id, term, base).ok());
    let print = print.and_then(|resolved| Some((resolved.key(), fingerprint(step, &resolved)?)));
    let mut bind = |values: &Term| {
        let open = open_variables(step.term().unwrap_or(&Term::Nil), base, &mind.agent.stacks[id].vars);
        values.is_nil() || mind.query(id, |query| query.accept(&open, values)).unwrap_or(false)
    };
    let next = match &kind {
        Some(Kind::Plan { .. }) => Next::Take,
        Some(Kind::Test(values)) if !matches!(step, Step::End) && bind(values) => Next::Pass,
        Some(Kind::Done) if does_something(step) => Next::Pass,
        Some(Kind::Deed { values, .. }) if bind(values) => Next::Take,
        Some(Kind::Horizon(key)) => {
            remember(&mut way.horizons, *key);
            way.is_in_doubt = true;
            Next::Take
        }
        None if !has_choice => Next::Take,
        _ => {
            way.forget_choices();
            return Next::Check;
        }
    };
    if kind.as_ref().is_some_and(|kind| !matches!(kind, Kind::Plan { .. })) {
        way.take();
        way.is_under_way = matches!(next, Next::Take);
    }
    way.is_fresh &= matches!(kind, Some(Kind::Plan { .. } | Kind::Test(_) | Kind::Done));
    if let Some((key, print)) = print {
        way.past.resize(way.reach - way.depth, Vec::new());
        way.past.last_mut().filter(|past| past.len() < MOST_REMEMBERED).into_iter().for_each(|past| past.push(print));
        if let (Some(key), Step::Act(_), Next::Take) = (key, step, &next) {
            way.latest.retain(|(other, _)| *other != key);
            remember(&mut way.latest, (key, print));
        }
    }
    next
}

fn remember<T>(list: &mut Vec<T>, item: T) {
    list.drain(..(list.len() + 1).saturating_sub(MOST_REMEMBERED));
    list.push(item);
}

/// Whether a fact that was not to go differs from this one in its numbers alone, and by no more than a share of them.
fn is_nearly_held(agent: &Agent<impl Above>, fact: &Term, changes: &[(bool, Term)], tolerance: f64) -> bool {
    let is_near = |(own, other): (&Term, &Term)| match own.as_number().zip(other.as_number()) {
        Some((own, other)) => (own - other).abs() <= tolerance * own.abs().max(1.0),
        None => own == other,
    };
    let held = fact.key().and_then(|key| agent.beliefs.table(key)).into_iter().flat_map(|table| table.iter());
    let mut near = held.map(|belief| &belief.clause).filter(|held| fact.args().iter().zip(held.args()).all(is_near));
    near.any(|held| !changes.iter().any(|(holds, gone)| !holds && gone == held))
}

/// The step that was under way has succeeded. Its author is told if its effect has not come true.
fn end_step(mind: &mut Mind<impl Above>, way: &mut Way) {
    let Some(Choice { kind, changes, .. }) = way.under_way() else { return };
    if let Kind::Deed { action, effect: Some(number), .. } = kind
        && let Some(effect) = mind.code().effects.get(*number as usize).filter(|_| way.drift != 0)
    {
        let is_last =
            |(at, (_, clause)): &(usize, &(bool, Term))| changes[at + 1..].iter().take(16).all(|it| it.1 != *clause);
        // What else has changed meanwhile may have moved a number.
        let tolerance = if way.is_trusting { f64::INFINITY } else { ROUNDING };
        let mut is_so = |clause: &Term, holds: bool| {
            mind.ask(|query| query.holds(clause, 0)).unwrap_or(false)
                || holds && is_nearly_held(mind.agent, clause, changes, tolerance)
        };
        let facts = changes.iter().enumerate().filter(is_last).map(|(_, change)| change);
        let mut facts: Vec<_> = facts.filter(|(_, clause)| clause.is_ground() && clause.is_literal()).collect();
        facts.sort_by_key(|(holds, _)| !holds);
        if let Some((holds, fact)) = facts.into_iter().find(|(holds, fact)| is_so(fact, *holds) != *holds) {
            let found = if *holds { "does not hold" } else { "still holds" };
            let message = format!("the effect of `{}` has not come true: `{}` {found}", action.brief(), fact.brief());
            let hint = "an effect is only imagined, so let it say what the body senses as the action ends".to_owned();
            mind.warn((mind.code(), effect.plan.span), way.stack, Complaint { cause: Cause::Past, message, hint });
        }
    }
    way.is_in_doubt |= way.job.take().is_some();
    (way.is_under_way, way.is_trusting) = (false, false);
}

/// Says whether a stack's way has dealt with its event.
#[inline(never)]
pub fn follow_goal(mind: &mut Mind<impl Above>, id: StackId, trigger: Trigger, goal: &Term) -> bool {
    let Some(at) = find(mind.agent, id) else { return false };
    let (way, stack) = (&ways(mind.agent)[at], &mind.agent.stacks[id]);
    let (depth, base) = (stack.frames.len(), stack.vars.len() as u32);
    let was_imagined = depth == way.depth || matches!(trigger, Trigger::Achieve | Trigger::Test) && !way.is_under_way;
    if way.opening.is_some() || depth != way.reach || !was_imagined {
        return false;
    }
    let step = stack.frames.last().filter(|_| depth > way.depth).map_or(0, |poster| poster.next.saturating_sub(1));
    let is_here = |choice: &&Choice| (choice.depth as usize, choice.step) == (depth - way.depth, step);
    let (must_be_checked, choice) = (way.must_be_checked(), way.choices.get(way.next).filter(is_here).cloned());
    match choice.filter(|_| !must_be_checked).and_then(|choice| bind_plan(mind, id, (trigger, goal), &choice)) {
        Some(plan) => {
            let way = &mut ways_mut(mind)[at];
            way.take();
            way.reach += 1;
            way.past.truncate(depth - way.depth);
            select::push_followed(mind, id, (trigger, goal.clone()), plan, base);
        }
        None => {
            if !must_be_checked {
                ways_mut(mind)[at].forget_choices();
            }
            mind.agent.stacks[id].state = State::Posting(trigger, goal.clone());
            repair::check(mind, at);
        }
    }
    true
}

/// Gives the plan of a choice its slots.
pub(super) fn bind_plan(
    mind: &mut Mind<impl Above>,
    id: StackId,
    (trigger, goal): (Trigger, &Term),
    choice: &Choice,
) -> Option<PlanRef> {
    let Kind::Plan { rank, values, .. } = &choice.kind else { return None };
    let reference = Candidates::of(mind, trigger, goal).get(*rank)?;
    let plan = reference.open(mind.shared);
    mind.query(id, |query| {
        let (mark, base) = (query.mark(), query.allocate(plan.variables.len()));
        let mut bind = || {
            let is_relevant = query.unify_trigger(&plan.head, base, goal)?;
            let chosen = query.resolve(&plan.chosen, base)?;
            Ok::<bool, Fault>(is_relevant && query.accept(&chosen, values)?)
        };
        bind().unwrap_or(false).then_some(()).or_else(|| (query.undo(mark), None).1)
    })?;
    Some(reference)
}

/// A plan under `lookahead` has been pushed, perhaps lower than it was posted, by a tail call.
pub fn set_out(mind: &mut Mind<impl Above>, id: StackId) {
    let (Some(at), depth) = (find(mind.agent, id), mind.agent.stacks[id].frames.len()) else { return };
    let way = &mut ways_mut(mind)[at];
    if way.opening.take().is_some() {
        (way.depth, way.reach) = (depth - 1, depth);
    }
}

pub fn frames_of_way(agent: &Agent<impl Above>, id: StackId) -> usize {
    ways(agent).iter().rfind(|way| way.stack == id && way.opening.is_none()).map_or(0, |way| way.reach)
}

/// A stack is about to leave all but so many frames.
pub fn leave(mind: &mut Mind<impl Above>, id: StackId, keep: usize) {
    while let Some(at) = find(mind.agent, id) {
        let has_joined =
            keep == mind.agent.stacks[id].frames.len() && matches!(mind.agent.stacks[id].state, State::Forked(_));
        let way = &mut ways_mut(mind)[at];
        if keep <= way.depth {
            forget(mind, at);
            continue;
        }
        if keep <= way.reach && !has_joined {
            way.next +=
                way.choices[way.next..].iter().take_while(|choice| choice.depth as usize > keep - way.depth).count();
            (way.reach, way.is_under_way, way.is_in_doubt, way.job, way.mishap) = (keep, false, true, None, None);
            way.recovery = Recovery::None;
            mind.agent.stacks[id].is_searching = false;
        }
        return;
    }
}

/// The number of the step of the action or the behavior that is under way, unless anything runs below it.
fn begun_step(mind: &Mind<impl Above>, way: &Way) -> Option<u32> {
    let stack = &mind.agent.stacks[way.stack];
    let frame = stack.frames.last().filter(|_| way.under_way().is_some_and(|choice| choice.action().is_some()))?;
    let (plan, step) = (frame.plan.open(mind.shared), frame.next.checked_sub(1)?);
    let is_its_step = matches!(plan.steps[step as usize].0, Step::Act(_) | Step::Behave)
        && frame.base as usize + plan.variables.len() <= stack.vars.len();
    let is_idle = stack.children.is_empty() && matches!(stack.state, State::Acting(_) | State::Behaving);
    (is_its_step && is_idle && stack.frames.len() == way.reach).then_some(step)
}

/// Whether the step that is under way has yet to get the body, or to get it again. What it needs may lapse meanwhile.
pub(super) fn waits_for_body(mind: &Mind<impl Above>, way: &Way) -> bool {
    let waits = match mind.agent.stacks[way.stack].state {
        State::Acting(ticket) => !actions::is_under_way(mind, ticket),
        _ => mind.agent.behavior(way.stack).is_some_and(|running| running.phase.is_none() && running.ending.is_none()),
    };
    waits && begun_step(mind, way).is_some()
}

/// An action or a behavior has failed. If beliefs are not as foreseen, that may be why, and the way is checked from that step.
pub fn mend(mind: &mut Mind<impl Above>, id: StackId, fault: &Fault) -> bool {
    let Some(at) = find(mind.agent, id).filter(|_| fault.blame == Blame::World) else { return false };
    let way = &ways(mind.agent)[at];
    let Some((choice, step)) = way.under_way().zip(begun_step(mind, way)) else { return false };
    let drift = way.drift.wrapping_add(choice.share());
    let way = &mut ways_mut(mind)[at];
    (way.next, way.taken, way.drift) = (way.next - 1, way.taken.saturating_sub(1), drift);
    (way.is_under_way, way.is_in_doubt, way.job, way.mishap) = (false, true, None, Some(fault.clone()));
    way.past.get_mut((way.reach - way.depth).wrapping_sub(1)).map(Vec::pop);
    loops::jump(mind, id, step);
    schedule::resume(mind, id);
    true
}

/// See `World::way`.
pub fn whole_way(mind: &mut Mind<impl Above>) -> Vec<(u32, Term, Option<Term>)> {
    let step = |choice: &Choice| match &choice.kind {
        Kind::Plan { goal, rank, .. } => {
            let plan = Candidates::of(mind, Trigger::Achieve, goal).get(*rank)?;
            Some((choice.depth, goal.clone(), Some(plan.open(mind.shared).label().clone())))
        }
        _ => Some((choice.depth, choice.action()?.clone(), None)),
    };
    ways(mind.agent).iter().take(1).flat_map(|way| &way.choices).filter_map(step).collect()
}
