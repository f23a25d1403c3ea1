//! Carries out one step of a plan's body.

use mind_lang::Term;
use mind_lang::ir::{Code, Op, Plan, Step, Trigger, compile_plan};

use super::{calls, goals};
use crate::agent::Mind;
use crate::behaviors::{progress, running};
use crate::body::actions;
use crate::effect::StackId;
use crate::fault::{Blame, Failure, Fallible, Fault, wrong};
use crate::intentions::{
    Note, Origin, Outcome, State, Until, believe, conditions, events, failure, goal_states, loops, plans, select,
    stack, unwind, wait,
};
use crate::lookahead::follow;
use crate::query::{named, operands};
use crate::shared::PlanRef;

/// Takes a stack's next step, and up to step `last` those that follow, for as long as none touches anything but the stack.
/// Says whether the last was taken in an atomic plan.
pub fn run(mind: &mut Mind, id: StackId, last: u64) -> bool {
    let (code, program) = (mind.code(), mind.agent.program);
    let has_way = mind.agent.stacks[id].has_way;
    if has_way && !follow::before_step(mind, id) {
        return false;
    }
    let last = if has_way || plans::watches_goals(mind) || plans::has_subplans(mind) { 0 } else { last };
    loop {
        mind.note(Note::Step(id));
        let was_atomic = mind.agent.atomic.is_some() && mind.agent.stacks[id].traits().atomic;
        let Some((frame, below)) = mind.agent.stacks[id].frames.split_last_mut() else {
            unwind::finish(mind, id, Outcome::Succeeded);
            return false;
        };
        let is_inner = !below.is_empty() && !frame.guarded;
        let is_quiet = match frame.plan {
            PlanRef::Written(own, number) if own == program => {
                let (plan, at, base) = (&code.plans[number as usize], frame.next as usize, frame.base);
                frame.next += u32::from(!matches!(plan.steps[at].0, Step::End));
                step(mind, id, At { code, plan, at, base, is_inner, is_own: true }, last)
            }
            _ => step_elsewhere(mind, id, is_inner, last),
        };
        if !is_quiet || mind.out.steps >= last || !mind.out.put_off.is_empty() {
            return was_atomic;
        }
        mind.out.steps += 1;
    }
}

/// Where a stack is.
#[derive(Clone, Copy)]
struct At<'p> {
    code: &'p Code,
    plan: &'p Plan,
    at: usize,
    base: u32,
    /// The plan has no condition, and returns to another.
    is_inner: bool,
    /// It is of the agent's program, and not one that was added, included, or left from an earlier version.
    is_own: bool,
}

#[inline(never)]
fn step_elsewhere(mind: &mut Mind, id: StackId, is_inner: bool, last: u64) -> bool {
    let Some(frame) = mind.agent.stacks[id].frames.last_mut() else { return false };
    let (plan, at, base) = (frame.plan.open(mind.shared), frame.next as usize, frame.base);
    frame.next += u32::from(!matches!(plan.steps[at].0, Step::End));
    step(mind, id, At { code: plan.code(), plan: &plan, at, base, is_inner, is_own: false }, last)
}

/// Says whether it has touched nothing but the stack.
#[inline(always)]
fn step(mind: &mut Mind, id: StackId, place: At, last: u64) -> bool {
    let At { plan, at, base, .. } = place;
    let is_quiet = match &plan.steps[at].0 {
        Step::Achieve(goal) => {
            let (is_last, callees) =
                (matches!(plan.steps[at + 1].0, Step::End), plan.callees.get(at).and_then(Option::as_deref));
            achieve(mind, id, goal, base, (is_last, callees.filter(|_| place.is_own)), last)
        }
        Step::End if place.is_inner => unwind::pop_frame(mind, id, &Outcome::Succeeded).map(|()| true),
        Step::Check(condition) => check(mind, id, condition, base).map(|()| true),
        Step::Test(condition) => test(mind, id, condition, base),
        Step::Unless(condition, to) => mind.prove(id, condition, base).map(|holds| {
            loops::jump(mind, id, if holds { at as u32 + 1 } else { *to });
            true
        }),
        Step::Jump(to) => Ok((loops::jump(mind, id, *to), true).1),
        _ => take_step(mind, id, place),
    };
    match is_quiet {
        Ok(is_quiet) if mind.out.passed_over.is_none() => is_quiet,
        _ => deal_with_trouble(mind, id, place, is_quiet),
    }
}

#[inline(never)]
fn deal_with_trouble(mind: &mut Mind, id: StackId, At { code, plan, at, .. }: At, is_quiet: Fallible<bool>) -> bool {
    failure::warn_of_condition(mind, code, plan.steps[at].1);
    match is_quiet {
        Ok(is_quiet) => return is_quiet,
        Err(fault) if fault.is_pause() => loops::jump(mind, id, at as u32),
        Err(fault) => failure::fail(mind, id, fault),
    }
    false
}

/// Posts a subgoal, and before step `last` finds its plan too. Says whether that has touched nothing but the stack.
#[inline(never)]
fn achieve(
    mind: &mut Mind,
    id: StackId,
    goal: &Term,
    base: u32,
    known: (bool, Option<&[u32]>),
    last: u64,
) -> Fallible<bool> {
    let built = match goal {
        Term::Struct(written) if !goal.is_settled() => {
            operands::build_literal(&mind.agent.stacks[id].vars, written, base, &mut mind.out.literals)
        }
        _ => None,
    };
    let goal = built.map_or_else(|| any_subgoal(mind, id, goal, base), |built| Ok(Term::Struct(built)))?;
    if last == 0 {
        goal_states::note_goal_state(mind, &goal, "pending");
    }
    if events::announce(mind, Trigger::Achieve, &goal)
        || mind.out.steps >= last
        || mind.out.passed_over.is_some()
        || !mind.out.put_off.is_empty()
    {
        mind.agent.stacks[id].state = State::Posting(Trigger::Achieve, goal);
        return Ok(false);
    }
    mind.out.steps += 1;
    Ok(select::post(mind, id, (Trigger::Achieve, goal), known, None))
}

#[inline(never)]
fn any_subgoal(mind: &mut Mind, id: StackId, goal: &Term, base: u32) -> Fallible<Term> {
    let goal = resolve_goal(mind, id, goal, base)?;
    goals::set_deadline(mind, Some(id), &goal).map(|()| goal)
}

/// A step that may change anything.
#[inline(never)]
fn take_step(mind: &mut Mind, id: StackId, At { code, plan, at, base, .. }: At) -> Fallible<bool> {
    let step = &plan.steps[at].0;
    if !mind.out.changes.is_empty() {
        mind.out.changes = Default::default();
    }
    let rule = progress::rule_at_stake(mind, id, step);
    perform(mind, id, plan, step, base)?;
    if !mind.out.changes.is_empty() {
        failure::warn_of_condition(mind, code, plan.steps[at].1);
        rule.into_iter().for_each(|rule| progress::note_own_doing(mind, rule));
        conditions::check_own_changes(mind, id);
    }
    Ok(false)
}

#[inline]
fn perform(mind: &mut Mind, id: StackId, plan: &Plan, step: &Step, base: u32) -> Fallible {
    match step {
        Step::Spawn(goal) => {
            let goal = resolve_goal(mind, id, goal, base)?;
            goals::set_deadline(mind, None, &goal)?;
            mind.note(Note::Spawn(id, &goal));
            events::raise(mind, Trigger::Achieve, goal.standalone(), Origin::Nobody)?;
        }
        Step::Change(change, belief) => believe::change_belief(mind, id, *change, belief, base)?,
        Step::Act(action) => act_or_run(mind, id, action, base, plan.library)?,
        Step::Call(call) => calls::call(mind, id, call, base)?,
        Step::Loop(condition) => {
            loops::begin_loop(mind, id, condition.as_ref(), base)?;
            // The first pass is part of the same step.
            run(mind, id, 0);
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
        _ => end_body(mind, id, plan)?,
    }
    Ok(())
}

#[inline(always)]
fn resolve_goal(mind: &mut Mind, id: StackId, goal: &Term, base: u32) -> Fallible<Term> {
    let goal = mind.resolve(id, goal, base)?;
    if !goal.is_literal() {
        return Err(not_a_step("a goal", &goal));
    }
    Ok(goal)
}

#[inline(always)]
fn check(mind: &mut Mind, id: StackId, condition: &Term, base: u32) -> Fallible {
    if mind.prove(id, condition, base)? { Ok(()) } else { fail_check(mind, id, condition, base) }
}

#[cold]
fn fail_check(mind: &mut Mind, id: StackId, condition: &Term, base: u32) -> Fallible {
    let shown = mind.query(id, |query| query.substitute(condition, base))?.standalone().brief();
    Err(Failure::new(Blame::Plan, "constraint_failed", format!("{shown} does not hold")))
}

/// Says whether beliefs have answered it.
#[inline(never)]
fn test(mind: &mut Mind, id: StackId, condition: &Term, base: u32) -> Fallible<bool> {
    if mind.prove(id, condition, base)? {
        return Ok(true);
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
    Ok(false)
}

/// A variable in place of an action may hold an internal action or a whole body.
fn act_or_run(mind: &mut Mind, id: StackId, action: &Term, base: u32, library: bool) -> Fallible {
    let action = mind.resolve(id, action, base)?;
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

fn not_a_step(wanted: &str, found: &Term) -> Fault {
    let mut fault = wrong(wanted, found);
    fault.error = Term::atom(if let Term::Var(_) = found { "body_var_without_value" } else { "body_var_not_literal" });
    fault
}
