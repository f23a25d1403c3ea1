//! Tries one plan for an event.

/// Gives a plan its slots, and binds them if it is relevant and its context holds.
#[inline(always)]
pub fn applies(query: &mut Query<Agent<impl Above>>, plan: &Plan, goal: &Term, inherited: &[Term]) -> Flow {
    query.spend(1)?;
    match sift(&plan.sieve, goal.args(), &query.vars, &query.agent.beliefs) {
        Sifted::RuledOut if query.out.watched => {
            see_where_it_fails(query, plan, goal, inherited);
            Ok(false)
        }
        Sifted::RuledOut => Ok(false),
        Sifted::Passed { trigger, known } => fits(query, plan, goal, inherited, trigger, known),
    }
}

/// For the inspector alone, so it costs the agent nothing.
#[cold]
fn see_where_it_fails(query: &mut Query<Agent<impl Above>>, plan: &Plan, goal: &Term, inherited: &[Term]) {
    let steps = query.out.steps;
    let applies = fits(query, plan, goal, inherited, None, Known::Nothing);
    debug_assert!(!matches!(applies, Ok(true)), "the sieve is wrong about {}", plan.term);
    (query.out.steps, query.out.passed_over) = (steps, None);
}

#[inline(never)]
fn fits(
    query: &mut Query<Agent<impl Above>>,
    plan: &Plan,
    goal: &Term,
    inherited: &[Term],
    fit: Option<Fit>,
    known: Known,
) -> Flow {
    let base = query.vars.len() as u32;
    let relevant = match fit {
        Some(fit) => {
            query.out.trail.extend(fit.bind(plan, goal.args(), &mut query.vars));
            true
        }
        None => unify_trigger(query, plan, goal, inherited)?,
    };
    match &plan.context {
        Some(context) if relevant && known != Known::All => query.prove_noted(&context.term, base),
        _ => Ok(relevant),
    }
}

fn unify_trigger(query: &mut Query<Agent<impl Above>>, plan: &Plan, goal: &Term, inherited: &[Term]) -> Flow {
    let base = query.allocate(plan.variables.len());
    for (slot, value) in (base as usize..).zip(inherited).filter(|(_, value)| value.is_ground()) {
        query.vars[slot] = value.clone();
    }
    if plan.head.is_literal() && plan.head.annotations().is_nil() {
        query.unify_arguments(&plan.head, base, goal, 0)
    } else {
        // An event of the agent's own is given its source only when a plan asks.
        query.unify(&plan.head, base, &with_source(goal, &SELF), 0)
    }
}

/// Whether a plan with slots from `base` is `single`, and another intention runs it for the same values.
pub(super) fn is_taken(query: &mut Query<Agent<impl Above>>, reference: &PlanRef, base: u32) -> bool {
    let (agent, shared, plan) = (query.agent, query.shared, reference.open(query.shared));
    let Some(each) = &plan.single else { return false };
    let values =
        |query: &mut Query<_>, base| query.resolve(&Term::list(each.to_vec()), base).ok().map(|it| it.standalone());
    let (own, root) = (values(query, base), query.stack.map(|id| agent.stacks[id].root));
    let mut runs_it = |stack: &Stack, depth: usize| {
        let frame = &stack.frames[depth];
        // By its term, so that the same plan of an older version of the program counts.
        let is_same = frame.plan == *reference
            || matches!(frame.plan.open(shared), other if other.single.is_some() && other.term == plan.term);
        if !is_same || each.is_empty() {
            return is_same;
        }
        // A tail call has freed the slots of a plan that is over.
        let limit = stack.frames.get(depth + 1).map_or(stack.vars.len(), |above| above.base as usize);
        if frame.base as usize + plan.variables.len() > limit {
            return false;
        }
        let lent = std::mem::replace(&mut query.vars, stack.vars.clone());
        let other = values(query, frame.base);
        query.vars = lent;
        other == own
    };
    let mut others = agent.stacks.iter().filter(|stack| Some(stack.root) != root);
    others.any(|stack| (0..stack.live_frames().len()).any(|depth| runs_it(stack, depth)))
}

use mind_lang::Term;
use mind_lang::ir::Plan;

use super::above::Above;
use super::stack::Stack;
use super::state::Agent;
use crate::beliefs::{SELF, with_source};
use crate::query::{Fit, Flow, Known, Query, Sifted, sift};
use crate::shared::PlanRef;
