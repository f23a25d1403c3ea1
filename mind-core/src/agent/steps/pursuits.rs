//! Internal actions that look at goals and intentions.

use mind_lang::Term;
use mind_lang::ir::{Builtin, Op, Step, Trigger};

use crate::agent::{Agent, Query};
use crate::beliefs::{INTENTIONS, SELF, with_source};
use crate::effect::StackId;
use crate::fault::Fallible;
use crate::intentions::{Frame, Stack, State};
use crate::query::{Answers, checked, misplaced};
use crate::shared::place_notes;

/// A goal on a stack. A depth equal to the number of frames is the goal that the stack is posting.
pub(super) struct Pursued<'a> {
    pub stack: &'a Stack,
    pub depth: usize,
    pub goal: &'a Term,
}

/// Every goal that is pursued: oldest stack first, innermost goal first.
pub(super) fn pursued(agent: &Agent) -> impl Iterator<Item = Pursued<'_>> {
    let leaving =
        |stack: &Stack| agent.stacks.lineage(stack.id).skip(1).any(|above| matches!(above.state, State::Unwinding(_)));
    let closing = |stack: &Stack| {
        agent.stacks.lineage(stack.id).any(|above| agent.behavior_of(above).is_some_and(|b| b.is_closing()))
    };
    let stacks = agent
        .stacks
        .ids()
        .into_iter()
        .map(|id| &agent.stacks[id])
        .filter(move |stack| !leaving(stack) || closing(stack));
    stacks.flat_map(|stack| {
        let posted = match &stack.state {
            State::Posting(Trigger::Achieve, goal) => Some(Pursued { stack, depth: stack.frames.len(), goal }),
            _ => None,
        };
        let frames = stack.live_frames().iter().enumerate().rev().filter(|(_, frame)| frame.achieves());
        posted.into_iter().chain(frames.map(move |(depth, frame)| Pursued { stack, depth, goal: &frame.goal }))
    })
}

/// A goal as a pattern sees it: on its own, and with a source if the pattern asks for annotations.
pub fn as_seen_by(goal: &Term, pattern: &Term) -> Term {
    if pattern.is_literal() && pattern.annotations().is_nil() {
        goal.standalone()
    } else {
        with_source(goal, &SELF).standalone()
    }
}

fn number(id: StackId) -> Term {
    Term::Number(id.serial() as f64)
}

pub fn about_intentions(query: &mut Query, builtin: Builtin, args: &[Term]) -> Fallible<Answers> {
    query.read(INTENTIONS);
    query.spend(query.agent.stacks.len())?;
    match (builtin, args) {
        (Builtin::Fail, _) => Ok(Answers::None),
        (Builtin::Intend | Builtin::Desire, _) => intend(query, args, builtin == Builtin::Desire),
        (Builtin::Suspended, [pattern, _]) => {
            let agent = query.agent;
            let rows = pursued(agent).filter_map(|Pursued { stack, goal, .. }| {
                Some(Term::list([as_seen_by(goal, pattern), agent.why_blocked(stack)?]))
            });
            Ok(Answers::each(&Term::list(args.to_vec()), rows))
        }
        (Builtin::CurrentIntention, [place]) => {
            let Some(id) = query.stack else { return Ok(Answers::None) };
            let parts = [number(query.agent.stacks[id].root), means(query, id)?];
            Ok(Answers::each(place, [Term::structure("intention", parts)]))
        }
        (Builtin::Intention, _) => intentions(query, args),
        _ => Err(misplaced(builtin)),
    }
}

fn intend(query: &mut Query, args: &[Term], desired: bool) -> Fallible<Answers> {
    let agent = query.agent;
    let pending = agent.events.iter().filter(|_| desired).filter_map(|event| event.goal()).map(|goal| (goal, None));
    let intended = |Pursued { stack, depth, .. }: &Pursued| {
        desired || *depth < stack.frames.len() && !agent.stacks[stack.root].intention.suspended
    };
    let pursued = pursued(agent).filter(intended).map(|pursued| (pursued.goal, Some(pursued.stack.root)));
    let mut rows = Vec::new();
    for (goal, root) in pending.chain(pursued) {
        query.spend(1)?;
        if args[0].key().is_none_or(|key| goal.key() == Some(key)) {
            // A goal that has no intention yet leaves the second argument as it is.
            let goal = as_seen_by(goal, &args[0]);
            let root = args.get(1).map(|_| root.map_or(Term::Var(goal.variable_count()), number));
            rows.push(Term::list([goal].into_iter().chain(root)));
        }
    }
    Ok(Answers::each(&Term::list(args.iter().take(2).cloned()), rows))
}

fn intentions(query: &mut Query, args: &[Term]) -> Fallible<Answers> {
    let (agent, current) = (query.agent, args.get(3).is_some_and(|which| which.is("current", 0)));
    let leaves = agent.stacks.ids().into_iter().filter(|id| agent.stacks[*id].children.is_empty());
    let ids: Vec<StackId> = if current { query.stack.into_iter().collect() } else { leaves.collect() };
    let mut rows = Vec::new();
    for stack in ids.into_iter().map(|id| &agent.stacks[id]) {
        let state = match agent.why_blocked(stack) {
            _ if agent.stacks[stack.root].intention.suspended => Term::word("suspended"),
            Some(why) => Term::word("waiting").with_annotations([Term::structure("reason", [why])]),
            None => Term::word("running"),
        };
        let means = (args.len() > 2).then(|| means(query, stack.id)).transpose()?;
        rows.push(Term::list([number(stack.root), state].into_iter().chain(means)));
    }
    Ok(Answers::each(&Term::list(args.iter().take(3).cloned()), rows))
}

/// The standalone list of `im(Label, Trigger, StepsLeft, Bindings)` for a stack and those above it.
fn means(query: &mut Query, id: StackId) -> Fallible<Term> {
    let (agent, labels) = (query.agent, query.agent.labelled_plans(query.shared));
    let mut means = Vec::new();
    for stack in agent.stacks.lineage(id) {
        // The asking stack's variables are lent to this query.
        let vars = if Some(stack.id) == query.stack { query.vars.clone() } else { stack.vars.clone() };
        let own = std::mem::replace(&mut query.vars, vars);
        let described = stack.frames.iter().rev().filter(|frame| !frame.part).try_for_each(|frame| {
            query.spend(labels.len())?;
            let label = labels.iter().find(|(plan, _)| *plan == frame.plan).map(|(_, label)| label.clone());
            describe(query, frame, label).map(|im| means.push(im))
        });
        query.vars = own;
        described?;
    }
    let mut count = 0;
    let apart = means.iter().map(|im| {
        let first = count;
        count += im.variable_count();
        im.rename(&mut |number| first + number)
    });
    checked(Term::list(apart))
}

fn describe(query: &mut Query, frame: &Frame, label: Option<Term>) -> Fallible<Term> {
    let plan = frame.plan.open(query.shared);
    let label = label.or_else(|| plan.label().name().map(|_| plan.label().clone())).unwrap_or(Term::word("unlabelled"));
    let label = label.with_annotations(place_notes(plan.code(), plan.span));
    let trigger = Term::operation(Op::Trigger(frame.trigger), vec![with_source(&frame.goal, &SELF)]);
    let first = frame.next.saturating_sub(1) as usize;
    let steps = steps_left(&plan.steps, first).rename(&mut |slot| frame.base + slot);
    query.spend(plan.steps.len() + plan.variables.len())?;
    let mut bindings = Vec::new();
    // A tail call has freed the slots of the plan that made it.
    let spent =
        matches!(plan.steps[frame.next as usize].0, Step::End) && matches!(plan.steps[first].0, Step::Achieve(_));
    for slot in (frame.base..query.vars.len() as u32).take(if spent { 0 } else { plan.variables.len() }) {
        let value = query.substitute(&Term::Var(slot), 0)?;
        if !matches!(value, Term::Var(_)) {
            bindings.push(Term::structure("map", [Term::Var(slot), value]));
        }
    }
    Ok(Term::structure("im", [label, trigger, steps, Term::list(bindings)]).standalone())
}

/// The simple steps that are written from this one on. Branches and loops show as the steps inside them.
fn steps_left(steps: &[(Step, mind_lang::ir::Span)], first: usize) -> Term {
    let written = steps[first..].iter().filter_map(|(step, _)| {
        let op = match step {
            Step::Achieve(_) => Op::Achieve,
            Step::Spawn(_) => Op::Spawn,
            Step::Test(_) => Op::Test,
            Step::Change(change, _) => Op::Change(*change),
            Step::Act(term) | Step::Call(term) | Step::Check(term) => return Some(term.clone()),
            _ => return None,
        };
        Some(Term::operation(op, step.term().cloned().into_iter().collect()))
    });
    Term::operation(Op::Body, written.collect())
}
