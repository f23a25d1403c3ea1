//! Imagines one step of a plan.

use mind_lang::Term;
use mind_lang::ir::{Builtin, Group, Key, Op, Place, Plan, Step, Trigger};
use smallvec::SmallVec;

use super::choosing::{self, Candidates, Purpose};
use super::search::{NONE, Search, Sort, Untried};
use super::way::{Kind, fingerprint};
use super::{Above, attempt, effects};
use crate::beliefs::SELF;
use crate::fault::{Fallible, literal};
use crate::frame::ActionKind;
use crate::intentions::{Loop, Mind, Passes};
use crate::query::{Flow, operands, shown};

/// What a search makes of an internal action as a step.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sense {
    /// It only computes.
    Test,
    /// It changes beliefs.
    Change(Builtin),
    /// It is taken for granted: a message, a print, a wait for a time.
    Skipped,
    Condition,
    Done,
    /// What it gives is known only once it has been taken.
    Horizon,
}

pub(super) fn sense_of(call: &Term) -> Sense {
    let Some(Op::Call(builtin)) = call.op() else { return Sense::Horizon };
    let is_formula = |what: &Term| {
        what.op().is_some_and(|op| op.is_relation() || matches!(op, Op::Plain | Op::And | Op::Or | Op::Not))
    };
    match (builtin, call.args()) {
        (Builtin::Abolish | Builtin::Asserta | Builtin::Assertz, _) => Sense::Change(builtin),
        (Builtin::Done, []) => Sense::Done,
        (Builtin::Wait, [what] | [what, _]) if is_formula(what) => Sense::Condition,
        (Builtin::Wait, [what, ..]) if call.args().len() > 2 || what.op().is_some_and(|op| !op.is_arithmetic()) => {
            Sense::Horizon
        }
        (Builtin::Sense | Builtin::CreateAgent | Builtin::Include | Builtin::Done, _) => Sense::Horizon,
        (Builtin::AddPlan | Builtin::RemovePlan | Builtin::SucceedGoal | Builtin::FailGoal, _) => Sense::Horizon,
        (Builtin::Send, [_, _, _, _, ..]) | (Builtin::Puts, [_, _]) => Sense::Horizon,
        _ if builtin.group() == Group::Collections => Sense::Horizon,
        (Builtin::SetRandomSeed | Builtin::NamespaceSetProp | Builtin::ListRules | Builtin::ListPlans, _) => {
            Sense::Skipped
        }
        _ if builtin.place() == Place::Body || builtin.group() == Group::Output => Sense::Skipped,
        _ => Sense::Test,
    }
}

pub(super) fn plain_deed() -> Kind {
    Kind::Deed { values: Term::Nil, action: Term::Nil, effect: None }
}

/// A structure of the variables of a step that are still to be bound. They count from 0.
pub(super) fn open_variables(term: &Term, base: u32, vars: &[Term]) -> Term {
    let mut open = SmallVec::<[Term; 4]>::new();
    term.each_variable(&mut |number| {
        let own = Term::Var(base + number);
        if !operands::followed(&own, 0, vars).is_ground() && !open.contains(&own) {
            open.push(own);
        }
    });
    if open.is_empty() { Term::Nil } else { Term::structure("open", open) }
}

pub(super) fn take(search: &mut Search, mind: &mut Mind<impl Above>, last: u64) -> Flow {
    let frame = &search.frames[search.at.frame as usize];
    if search.is_unguarded && !frame.is_silent {
        search.is_unguarded = false;
        if frame.guard != NONE {
            return check_guards(search, mind);
        }
    }
    let (plan, base) = (frame.plan(mind), frame.base);
    let step = &plan.steps[search.at.next as usize].0;
    search.at.next += 1;
    if matches!(search.expected(), Some(Kind::Done)) {
        return Ok(search.choose(Kind::Done));
    }
    let Some(((level, matched), term)) = search.at.past.zip(step.term()).filter(|_| does_something(step)) else {
        return perform(search, mind, None, last);
    };
    let resolved = search.resolve(mind, term, base)?;
    let print = fingerprint(step, &resolved);
    let (finished, under_way) = search.aim.past.get(level as usize).map_or((&[][..], None), |it| (&it.0[..], it.1));
    let place = finished.iter().skip(matched as usize).position(|done| Some(*done) == print);
    let (is_finished, below) = (place.is_some(), (place.is_none() && under_way == print).then_some(level + 1));
    search.at.past = match place {
        Some(at) => Some((level, matched + at as u32 + 1)),
        None => search.at.past.filter(|_| takes_no_time(mind, step)),
    };
    if !(is_finished && resolved.is_ground()) {
        return perform(search, mind, below, last);
    }
    // Whoever has walked on may have to walk back.
    let is_overtaken = |(key, latest): &(Key, u64)| Some(*key) == resolved.key() && Some(*latest) != print;
    if matches!(step, Step::Act(_)) && search.aim.latest.iter().any(is_overtaken) {
        search.offer(Untried::Again);
    }
    Ok(search.choose(Kind::Done))
}

/// Such a step cannot take the agent anywhere, so what was finished before it still stands.
fn takes_no_time(mind: &Mind<impl Above>, step: &Step) -> bool {
    let kind = |action| mind.shared.bodies[mind.agent.body? as usize].action(action).map(|(kind, _)| kind);
    match step {
        Step::Act(action) => kind(action) == Some(ActionKind::Atomic),
        step => !matches!(step, Step::Achieve(_)),
    }
}

/// Whether a step must not be taken twice.
pub(super) fn does_something(step: &Step) -> bool {
    match step {
        Step::Call(call) => matches!(sense_of(call), Sense::Change(_) | Sense::Skipped),
        step => matches!(step, Step::Act(_) | Step::Achieve(_) | Step::Spawn(_) | Step::Change(..)),
    }
}

/// Imagines the step that has just been begun. A subgoal may have been pursued by a plan in the past.
pub(super) fn perform(search: &mut Search, mind: &mut Mind<impl Above>, past: Option<u32>, last: u64) -> Flow {
    let frame = &search.frames[search.at.frame as usize];
    let (plan, base, is_effect) = (frame.plan(mind), frame.base, matches!(frame.sort, Sort::Effect(_)));
    match &plan.steps[search.at.next as usize - 1].0 {
        Step::Achieve(goal) => {
            let goal = search.resolve(mind, goal, base)?;
            literal(&goal)?;
            choosing::pursue(search, mind, (Trigger::Achieve, goal), past, last)
        }
        Step::Act(written) => match search.resolve(mind, written, base)? {
            action if action.is_literal() => {
                let open = if action.is_ground() { Term::Nil } else { open_variables(written, base, &search.vars) };
                effects::try_effects(search, mind, (action, open), 0, last)
            }
            _ => Ok(stop_at_horizon(search, mind)),
        },
        Step::Test(condition) | Step::Check(condition) => test(search, mind, condition, base, last),
        Step::Call(call) => self::call(search, mind, call, base, last),
        Step::Change(change, belief) => {
            let belief = search.resolve(mind, belief, base)?;
            Ok(search.choose(plain_deed())
                && effects::change(search, mind, *change, &belief, is_effect).map(|()| true)?)
        }
        Step::Spawn(_) => Ok(true),
        Step::Unless(condition, to) => choosing::ask(search, mind, Some(condition), base, Purpose::Branch(*to), last),
        Step::Jump(to) => Ok((search.at.next = *to, true).1),
        Step::Loop(condition) => begin_loop(search, mind, &plan, condition.as_ref()).map(|()| true),
        Step::Pass(condition, exit) => begin_pass(search, mind, condition.as_ref(), *exit, last),
        Step::Fork { all, branches, join } => Ok(fork(search, if *all { branches } else { &branches[..1] }, *join)),
        Step::Behave => effects::behave(search, mind, last),
        Step::End => end(search, mind, &plan),
    }
}

fn test(search: &mut Search, mind: &mut Mind<impl Above>, condition: &Term, base: u32, last: u64) -> Flow {
    let purpose = Purpose::Test(open_variables(condition, base, &search.vars));
    choosing::ask(search, mind, Some(condition), base, purpose, last)
}

/// The test that has just been begun has no answer among the beliefs.
pub(super) fn fail_test(search: &mut Search, mind: &mut Mind<impl Above>, last: u64) -> Flow {
    let frame = &search.frames[search.at.frame as usize];
    let (plan, base, is_effect) = (frame.plan(mind), frame.base, matches!(frame.sort, Sort::Effect(_)));
    let step = &plan.steps[search.at.next as usize - 1].0;
    if let (Step::Test(condition), false) = (step, is_effect)
        && Candidates::of(mind, Trigger::Test, condition).get(0).is_some()
    {
        let goal = search.resolve(mind, condition, base)?;
        return choosing::pursue(search, mind, (Trigger::Test, goal), None, last);
    }
    let term = step.term().unwrap_or(&Term::Nil);
    Ok(attempt::stop(search, mind, |search, _| format!("`{}` does not hold", shown(term, base, &search.vars))))
}

fn call(search: &mut Search, mind: &mut Mind<impl Above>, call: &Term, base: u32, last: u64) -> Flow {
    match sense_of(call) {
        Sense::Test => test(search, mind, call, base, last),
        Sense::Change(builtin) => {
            let belief = search.resolve(mind, &call.args()[0], base)?;
            if !search.choose(plain_deed()) {
                return Ok(false);
            }
            match builtin {
                Builtin::Abolish => effects::abolish(search, mind, &belief).map(|()| true),
                _ => effects::add(search, &belief, &SELF, builtin == Builtin::Assertz).map(|()| true),
            }
        }
        Sense::Skipped => Ok(true),
        Sense::Condition => choosing::ask(search, mind, call.args().first(), base, Purpose::Wait, last),
        Sense::Done => {
            while search.frame().is_some_and(|frame| frame.pursuit().is_none()) {
                search.leave();
            }
            succeed(search, mind)
        }
        Sense::Horizon => Ok(stop_at_horizon(search, mind)),
    }
}

/// Ends the search with the step that has just been begun, unless a repair has come back to ask the same.
pub(super) fn stop_at_horizon(search: &mut Search, mind: &mut Mind<impl Above>) -> bool {
    let (mut key, mut next) = (Key(0), search.at.next);
    for frame in search.lineage().map(|at| &search.frames[at as usize]) {
        for term in frame.plan(mind).steps.iter().take(next as usize).filter_map(|(step, _)| step.term()) {
            let value = |slot| operands::followed(&Term::Var(slot), frame.base, &search.vars).fingerprint().0;
            key = key.mix(term.fingerprint().0);
            term.each_variable(&mut |slot| key = key.mix(value(slot)));
            mind.out.steps += 1;
        }
        next = frame.caller.next;
    }
    if search.aim.horizons.contains(&key.0) {
        return false;
    }
    if search.frame().is_some_and(|frame| frame.is_silent) {
        // It lies in a branch, so the fork is the last step that is known.
        let has_agreed = search.aim.guide.as_ref().is_none_or(|guide| guide.len() == search.trace.len());
        search
            .trace
            .last_mut()
            .filter(|_| has_agreed)
            .into_iter()
            .for_each(|(fork, _)| fork.kind = Kind::Horizon(key.0));
    } else if !search.choose(Kind::Horizon(key.0)) {
        return false;
    }
    while search.at.frame != NONE {
        search.leave();
    }
    true
}

/// Branches are imagined one after another, and of a race, the first.
fn fork(search: &mut Search, branches: &[u32], join: u32) -> bool {
    let frame = &search.frames[search.at.frame as usize];
    let (Sort::Goal(plan, _) | Sort::Branch(plan), base) = (&frame.sort, frame.base) else { return false };
    let plan = plan.clone();
    let kind = if let Some(known @ Kind::Horizon(_)) = search.expected() { known.clone() } else { plain_deed() };
    if !search.choose(kind) {
        return false;
    }
    search.at.next = join;
    for first in branches.iter().rev() {
        search.enter(Sort::Branch(plan.clone()), base, false, true);
        search.at.next = *first;
    }
    true
}

fn begin_loop(search: &mut Search, mind: &mut Mind<impl Above>, plan: &Plan, condition: Option<&Term>) -> Fallible {
    let frame = &search.frames[search.at.frame as usize];
    let (base, depth, slots) = (frame.base, frame.depth as usize, search.vars.len() as u32);
    let mut free = Vec::new();
    let own = Term::list((0..plan.variables.len() as u32).map(Term::Var));
    search.ask(mind, |query| query.substitute(&own, base))?.each_variable(&mut |slot| free.push(slot));
    let condition = condition.map(|condition| search.ask(mind, |query| query.substitute(condition, base)));
    let passes = condition.transpose()?.map(Passes::new).unwrap_or_default();
    search.begin_loop(Loop { depth, free, slots, search: passes, acted: false });
    Ok(())
}

fn begin_pass(
    search: &mut Search,
    mind: &mut Mind<impl Above>,
    condition: Option<&Term>,
    exit: u32,
    last: u64,
) -> Flow {
    let frame = &search.frames[search.at.frame as usize];
    let (base, depth) = (frame.base, frame.depth);
    let Some(mut inner) = search.end_loop(depth) else { return Ok(true) };
    mind.out.steps += inner.search.pending.len() as u64 / 8;
    inner.free.iter().for_each(|slot| search.free(*slot));
    if condition.is_none() {
        let has_more = search.ask(mind, |query| inner.search.next(query))?;
        search.begin_loop(inner);
        return Ok(has_more || leave_loop(search, exit));
    }
    // A `while` has no passes to list, so their place holds the beliefs that the last one began with.
    let beliefs = Term::Number((search.imagined.fingerprint() >> 12) as f64);
    let waits_for_world = std::mem::replace(&mut inner.search.variables, beliefs.clone()) == beliefs;
    search.begin_loop(inner);
    if waits_for_world && !matches!(search.frames[search.at.frame as usize].sort, Sort::Effect(_)) {
        return Ok(stop_at_horizon(search, mind));
    }
    choosing::ask(search, mind, condition, base, Purpose::Pass(exit), last)
}

pub(super) fn leave_loop(search: &mut Search, exit: u32) -> bool {
    search.end_loop(search.frames[search.at.frame as usize].depth);
    search.at.next = exit;
    true
}

fn end(search: &mut Search, mind: &mut Mind<impl Above>, plan: &Plan) -> Flow {
    let frame = &search.frames[search.at.frame as usize];
    let (base, is_guarded) = (frame.base, frame.guard == search.at.frame);
    match frame.sort {
        Sort::Effect(number) => Ok(effects::pay(search, mind, number, base)? && (search.leave(), true).1),
        Sort::Goal(..) => {
            if let Some(until) = plan.until.as_ref().filter(|_| is_guarded) {
                if !search.choose(plain_deed()) {
                    return Ok(false);
                }
                effects::come_true(search, mind, &until.term, base)?;
            }
            succeed(search, mind)
        }
        Sort::Branch(_) => Ok((search.leave(), true).1),
    }
}

/// The present frame's goal is achieved. Says whether it has not been so before, with the same outcome.
fn succeed(search: &mut Search, mind: &mut Mind<impl Above>) -> Flow {
    let pursuit = search.frame().and_then(|frame| frame.pursuit()).filter(|it| !it.is_tail_call).cloned();
    search.leave();
    let Some(pursuit) = pursuit else { return Ok(true) };
    let goal = search.resolve(mind, &pursuit.goal, 0)?;
    let place = goal.fingerprint().mix(search.imagined.fingerprint()).mix(!pursuit.sequel);
    Ok(!goal.is_ground() || choosing::visit(search, place, search.points.len() > pursuit.points as usize))
}

/// A goal condition that holds ends its plan, outermost first, and a maintenance condition that does not, the attempt.
fn check_guards(search: &mut Search, mind: &mut Mind<impl Above>) -> Flow {
    let below = |at: &u32| search.frames.get(search.frames[*at as usize].caller.frame as usize).map(|it| it.guard);
    let first = search.frame().map(|frame| frame.guard);
    let guarded: Vec<u32> = std::iter::successors(first, |at| below(at).filter(|at| *at != NONE)).collect();
    for at in guarded.into_iter().rev() {
        let frame = &search.frames[at as usize];
        let (plan, base, goal) = (frame.plan(mind), frame.base, frame.pursuit().map(|pursuit| pursuit.goal.clone()));
        let mut holds = |term: &Term| search.ask(mind, |query| query.holds(term, base));
        if plan.until.as_ref().map_or(Ok(false), |until| holds(&until.term))? {
            while search.at.frame != at {
                search.leave();
            }
            return succeed(search, mind);
        }
        if !plan.maintain.as_ref().map_or(Ok(true), |maintain| holds(&maintain.term))? {
            let goal = goal.unwrap_or_default().standalone().brief();
            return Ok(attempt::stop(search, mind, |_, _| {
                format!("the maintenance condition of `{goal}` does not hold")
            }));
        }
    }
    Ok(true)
}
