//! Tries one plan for an event.

use mind_lang::Term;
use mind_lang::ir::Plan;

use super::above::Above;
use super::failure;
use super::mind::Mind;
use super::note::{Note, Trial};
use super::pause::Task;
use super::stack::Stack;
use super::state::Agent;
use crate::effect::StackId;
use crate::fault::{Blame, Fallible};
use crate::query::{Flow, Query};
use crate::shared::PlanRef;

/// A plan that is tried for an event, with its parent plan's bindings if it is a sub-plan.
pub(super) struct Tried<'t> {
    pub reference: &'t PlanRef,
    pub inherited: &'t [Term],
    /// How many were tried before it.
    pub number: usize,
    /// Its filter has ruled it out, and it is tried only for a watched agent to see where it fails.
    pub is_ruled_out: bool,
}

/// Tries a plan on the machine. `None` if it applies, but is `single` and runs elsewhere.
#[inline(never)]
pub(super) fn ask(mind: &mut Mind<impl Above>, id: StackId, tried: Tried, goal: &Term) -> Fallible<Option<bool>> {
    let (plan, steps, mut is_taken) = (tried.reference.open(mind.shared), mind.out.steps, false);
    let base = mind.agent.stacks[id].vars.len() as u32;
    mind.out.reach = None;
    let applies = mind.try_query(Task::Turn(id), |query| {
        let mark = query.mark();
        let ask = |query: &mut Query<_>| applies(query, &plan, goal, tried.inherited);
        let applies = if tried.is_ruled_out { query.without_pausing(ask) } else { ask(query) };
        is_taken = plan.single.is_some() && matches!(applies, Ok(true)) && runs_elsewhere(query, tried.reference, base);
        if is_taken || !matches!(applies, Ok(true)) {
            query.undo(mark);
        }
        applies
    });
    mind.note(Note::PlanTried(id, Trial { plan: tried.reference, applies: &applies, is_taken }, base));
    let (passed_over, span) =
        (mind.out.passed_over.take(), plan.context.as_ref().map_or(plan.span, |context| context.span));
    if tried.is_ruled_out && !mind.has_paused() {
        debug_assert!(!matches!(applies, Ok(true)), "the filter is wrong about {}", plan.term);
        mind.out.steps = steps;
        return Ok(Some(false));
    }
    passed_over.into_iter().for_each(|fault| failure::report_at(mind, plan.code(), span, &fault));
    match applies {
        Ok(applies) => Ok((!is_taken).then_some(applies)),
        Err(fault) if fault.is_pause() => {
            let own = mind.agent.more().pause.as_mut().filter(|pause| pause.task == Task::Turn(id));
            own.into_iter().for_each(|pause| pause.tried = tried.number);
            Err(fault)
        }
        Err(fault) if fault.blame == Blame::Limit => {
            Err(failure::locate(mind, id, fault, Some(tried.reference.site(mind.shared, span))))
        }
        // As in Jason, a context that cannot be evaluated does not hold.
        Err(fault) => {
            failure::report_at(mind, plan.code(), span, &fault);
            Ok(Some(false))
        }
    }
}

/// Gives a plan its slots, and binds them if it is relevant and its context holds.
pub fn applies(query: &mut Query<Agent<impl Above>>, plan: &Plan, goal: &Term, inherited: &[Term]) -> Flow {
    let base = query.allocate(plan.variables.len());
    for (slot, value) in (base as usize..).zip(inherited).filter(|(_, value)| value.is_ground()) {
        query.vars[slot] = value.clone();
    }
    let is_relevant = query.unify_trigger(&plan.head, base, goal)?;
    plan.context
        .as_ref()
        .filter(|_| is_relevant)
        .map_or(Ok(is_relevant), |context| query.prove_noted(&context.term, base))
}

/// Takes back what a plan with slots from `base` has bound of a resolved goal.
pub fn unbind(vars: &mut Vec<Term>, goal: &Term, base: usize) {
    goal.each_variable(&mut |slot| vars[slot as usize] = Term::Var(slot));
    vars.truncate(base);
}

/// Whether a plan with slots from `base` is `single`, and another intention runs it for the same values.
fn runs_elsewhere(query: &mut Query<Agent<impl Above>>, reference: &PlanRef, base: u32) -> bool {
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
