//! Carries out one step of a plan's body.

use crate::query::named;

#[inline]
pub fn step(mind: &mut Mind, id: StackId) {
    mind.note(Note::Step(id));
    let Some(frame) = mind.agent.stacks[id].frames.last_mut() else {
        return unwind::finish(mind, id, Outcome::Succeeded);
    };
    let (plan, base, at) = (frame.plan.open(mind.shared), frame.base, frame.next as usize);
    let step = &plan.steps[at].0;
    if !matches!(step, Step::End) {
        frame.next += 1;
    }
    mind.out.changes.clear();
    let rule = progress::rule_at_stake(mind, id, step);
    let result = perform(mind, id, &plan, step, base);
    failure::warn_of_condition(mind, plan.code(), plan.steps[at].1);
    match result {
        Err(fault) if fault.is_pause() => loops::jump(mind, id, at as u32),
        Err(fault) => failure::fail(mind, id, fault),
        Ok(()) if mind.out.changes.is_empty() => {}
        Ok(()) => {
            rule.into_iter().for_each(|rule| progress::note_own_doing(mind, rule));
            conditions::check_own_changes(mind, id);
        }
    }
}

#[inline]
fn perform(mind: &mut Mind, id: StackId, plan: &Plan, step: &Step, base: u32) -> Fallible {
    match step {
        Step::Achieve(goal) => {
            let goal = resolve_goal(mind, id, goal, base)?;
            if !goal.annotations().is_nil() {
                goals::set_deadline(mind, Some(id), &goal)?;
            }
            states::note_goal_state(mind, &goal, "pending");
            events::announce(mind, Trigger::Achieve, &goal);
            mind.agent.stacks[id].state = State::Posting(Trigger::Achieve, goal);
        }
        Step::Spawn(goal) => {
            let goal = resolve_goal(mind, id, goal, base)?;
            goals::set_deadline(mind, None, &goal)?;
            mind.note(Note::Spawn(id, &goal));
            events::raise(mind, Trigger::Achieve, goal.standalone(), Origin::Nobody)?;
        }
        Step::Test(condition) => test(mind, id, condition, base)?,
        Step::Check(condition) => check(mind, id, condition, base)?,
        Step::Change(change, belief) => believe::change_belief(mind, id, *change, belief, base)?,
        Step::Act(action) => act_or_run(mind, id, action, base, plan.library)?,
        Step::Call(call) => calls::call(mind, id, call, base)?,
        Step::Unless(condition, to) => {
            if !mind.try_query(Task::Turn(id), |query| query.prove(condition, base))? {
                loops::jump(mind, id, *to);
            }
        }
        Step::Jump(to) => loops::jump(mind, id, *to),
        Step::Loop(condition) => {
            loops::begin_loop(mind, id, condition.as_ref(), base)?;
            // The first pass is part of the same step.
            self::step(mind, id);
        }
        Step::Pass(condition, exit) => loops::begin_pass(mind, id, condition.as_ref(), *exit, base)?,
        Step::Fork { all, branches, join } => {
            let vars = mind.query(id, |query| query.export(base, plan.variables.len()))?;
            for first in branches {
                stack::open_part(mind, id, *first, vars.clone())?;
            }
            loops::jump(mind, id, *join);
            mind.agent.stacks[id].state = State::Forked(*all);
        }
        Step::Behave => running::begin_behavior(mind, id)?,
        Step::End => end_body(mind, id, plan)?,
    }
    Ok(())
}

#[inline]
fn resolve_goal(mind: &mut Mind, id: StackId, goal: &Term, base: u32) -> Fallible<Term> {
    let goal = mind.try_query(Task::Turn(id), |query| query.resolve(goal, base))?;
    if !goal.is_literal() {
        return Err(not_a_step("a goal", &goal));
    }
    Ok(goal)
}

#[inline]
fn check(mind: &mut Mind, id: StackId, condition: &Term, base: u32) -> Fallible {
    if mind.try_query(Task::Turn(id), |query| query.prove(condition, base))? {
        return Ok(());
    }
    let shown = mind.query(id, |query| query.substitute(condition, base))?.standalone().brief();
    Err(Failure::new(Blame::Plan, "constraint_failed", format!("{shown} does not hold")))
}

fn test(mind: &mut Mind, id: StackId, condition: &Term, base: u32) -> Fallible {
    if mind.try_query(Task::Turn(id), |query| query.prove(condition, base))? {
        return Ok(());
    }
    let goal = mind.query(id, |query| query.resolve(condition, base))?;
    if !goal.key().is_some_and(|key| select::can_handle(mind, id, Trigger::Test, key)) {
        let message = format!("the test ?{} has no answer", goal.standalone().brief());
        let plan = mind.agent.stacks[id].frames.last().map(|frame| frame.plan.open(mind.shared));
        let written = || plan.map_or_else(String::new, |plan| named(condition, &plan.variables, 0).brief());
        let fault = Failure::new(Blame::Plan, "test_goal_failed", message);
        return Err(fault.with_jason_message(|| format!("Failed to test '{}'", written())));
    }
    mind.agent.stacks[id].state = State::Posting(Trigger::Test, goal);
    Ok(())
}

/// A variable in place of an action may hold an internal action or a whole body.
fn act_or_run(mind: &mut Mind, id: StackId, action: &Term, base: u32, library: bool) -> Fallible {
    let action = mind.try_query(Task::Turn(id), |query| query.resolve(action, base))?;
    match action.op() {
        Some(Op::Plain) => actions::request(mind, id, &action, true, library),
        Some(Op::Call(_) | Op::Custom) => calls::call(mind, id, &action, 0),
        Some(Op::Body) => run_body(mind, id, &action),
        Some(op) if op.is_relation() || matches!(op, Op::And | Op::Or | Op::Not) => check(mind, id, &action, 0),
        _ => Err(not_a_step("an action", &action)),
    }
}

/// Runs steps that came as a term, as a plan of their own whose arguments are their unbound variables.
fn run_body(mind: &mut Mind, id: StackId, body: &Term) -> Fallible {
    let mut variables = Vec::new();
    body.each_variable(&mut |slot| variables.push(Term::Var(slot)));
    let goal = Term::structure("steps", variables);
    let trigger = Term::operation(Op::Trigger(Trigger::Added), vec![goal.clone()]);
    let plan = Term::operation(Op::Plan, vec![Term::Nil, trigger, Term::Nil, Term::Nil, body.clone()]).standalone();
    let program = compile_plan(&plan).map_err(|why| Failure::new(Blame::Mistake, "wrong_arguments", why))?;
    mind.out.steps += u64::from(plan.shape().size);
    plans::push_program(mind, id, program, goal)
}

#[inline]
fn end_body(mind: &mut Mind, id: StackId, plan: &Plan) -> Fallible {
    let stack = &mind.agent.stacks[id];
    if stack.frames.last().is_some_and(|frame| frame.part) {
        hand_back(mind, id, plan.variables.len())?;
        mind.agent.stacks[id].frames.pop();
        unwind::finish(mind, id, Outcome::Succeeded);
    } else if plan.until.is_some() && stack.frames.last().is_some_and(|frame| frame.guarded) {
        // Only its condition ends such a plan.
        wait::block(mind, id, Until::Never, None, None);
    } else {
        unwind::pop_frame(mind, id, &Outcome::Succeeded)?;
        if mind.agent.stacks[id].frames.is_empty() {
            unwind::finish(mind, id, Outcome::Succeeded);
        }
    }
    Ok(())
}

/// Gives a branch's bindings to the plan that forked.
fn hand_back(mind: &mut Mind, id: StackId, slots: usize) -> Fallible {
    let parent =
        mind.agent.stacks[id].parent.filter(|parent| matches!(mind.agent.stacks[*parent].state, State::Forked(_)));
    let Some(parent) = parent else { return Ok(()) };
    let values = mind.query(id, |query| query.export(0, slots))?;
    let base = mind.agent.stacks[parent].base();
    mind.query(parent, |query| {
        for (slot, value) in (base..).zip(&values[..slots]).filter(|(_, value)| !matches!(value, Term::Var(_))) {
            query.accept(&Term::Var(slot), &value.standalone())?;
        }
        Ok(())
    })
}

use mind_lang::Term;
use mind_lang::ir::{Op, Plan, Step, Trigger, compile_plan};

use super::{calls, goals};
use crate::agent::Mind;
use crate::behaviors::{progress, running};
use crate::body::actions;
use crate::effect::StackId;
use crate::fault::{Blame, Failure, Fallible, Fault, wrong};
use crate::intentions::{
    Note, Origin, Outcome, State, Task, Until, believe, conditions, events, failure, loops, plans, select, stack,
    states, unwind, wait,
};

fn not_a_step(wanted: &str, found: &Term) -> Fault {
    let mut fault = wrong(wanted, found);
    fault.error = Term::atom(if let Term::Var(_) = found { "body_var_without_value" } else { "body_var_not_literal" });
    fault
}
