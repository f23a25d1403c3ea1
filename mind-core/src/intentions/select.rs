//! Chooses a plan for a stack's event, and pushes it.

use mind_lang::Term;
use mind_lang::ir::{Key, Op, Plan, Trigger};

use super::above::{Above, Signal};
use super::events::Origin;
use super::mind::Mind;
use super::note::{Note, Trial};
use super::pause::Task;
use super::stack::{Frame, Outcome, State};
use super::tail::comes_round;
use super::{conditions, events, expiry, failure, plans, schedule, states, tail, trial, unwind};
use crate::beliefs::{RECEIVED, SELF, with_source};
use crate::effect::StackId;
use crate::fault::{Blame, Failure, Fallible, Fault, over_limit};
use crate::query::Pausing;
use crate::shared::PlanRef;

/// A plan to try, with its parent plan's bindings if it is a sub-plan.
type Candidate = (PlanRef, Vec<Term>);

enum Selection {
    Plan(PlanRef, u32),
    NoneApplies,
    /// Those that apply are `single`, and other intentions run them.
    Taken,
    NoneRelevant,
}

/// Finds a plan for the event that a stack is posting.
pub fn take_up(mind: &mut Mind<impl Above>, id: StackId) {
    match std::mem::take(&mut mind.agent.stacks[id].state) {
        State::Posting(trigger, goal) => post(mind, id, trigger, goal, None),
        State::Recovering(trigger, goal, fault) => post(mind, id, trigger, goal, Some(fault)),
        state => mind.agent.stacks[id].state = state,
    }
}

/// `failure` is what a `-!` plan is being looked for.
pub(super) fn post(mind: &mut Mind<impl Above>, id: StackId, trigger: Trigger, goal: Term, failure: Option<Fault>) {
    let Some(key) = goal.key() else { return };
    if trigger == Trigger::Achieve && mind.agent.body.is_some() && comes_round(&mind.agent.stacks[id].frames, key) {
        mind.signal(Signal::CameRound(id));
    }
    let spent = tail::release_tail(mind, id, trigger, key, &goal);
    let choice = choose(mind, id, trigger, key, &goal);
    if matches!(choice, Ok(Selection::NoneApplies | Selection::Taken)) {
        mind.note(Note::NoPlan(id, trigger, &goal));
    }
    let fault = match (choice, failure) {
        (Ok(Selection::Plan(plan, base)), _) => return push(mind, id, trigger, goal, plan, base, spent),
        (Err(fault), failure) if fault.is_pause() => {
            let posted = |fault| State::Recovering(trigger, goal.clone(), fault);
            return mind.agent.stacks[id].state = failure.map_or(State::Posting(trigger, goal.clone()), posted);
        }
        (Err(fault), _) => fault,
        (Ok(_), Some(mut fault)) => {
            fault.unhandled = true;
            return failure::fail(mind, id, fault);
        }
        (Ok(Selection::Taken), None)
            if mind.agent.stacks[id].frames.is_empty() && mind.agent.stacks[id].parent.is_none() =>
        {
            return unwind::finish(mind, id, Outcome::Dropped);
        }
        (Ok(_), None) if trigger == Trigger::Achieve && key == RECEIVED => match Above::obey(mind, &goal) {
            Ok(()) => return carry_on(mind, id),
            Err(fault) => fault,
        },
        (Ok(_), None) if !matches!(trigger, Trigger::Achieve | Trigger::Test) => return carry_on(mind, id),
        (Ok(Selection::NoneApplies), None) => Failure::new(
            Blame::Plan,
            "no_applicable",
            format!("no plan for {} applies now", event_text(trigger, &goal)),
        )
        .with_jason_message(|| no_plan("applicable", trigger, &goal)),
        (Ok(Selection::Taken), None) => {
            let goal = event_text(trigger, &goal);
            let message = format!(
                "the plan for {goal} is `single`, and another intention runs it; post it with `!!` if it may be left out"
            );
            Failure::new(Blame::Plan, "no_applicable", message)
        }
        (Ok(Selection::NoneRelevant), None) => {
            Failure::new(Blame::Mistake, "no_relevant", format!("there is no plan for {}", event_text(trigger, &goal)))
                .with_jason_message(|| no_plan("relevant", trigger, &goal))
        }
    };
    mind.agent.stacks[id].state = State::Posting(trigger, goal);
    failure::fail(mind, id, fault);
}

/// Goes on after an event that needs no plan.
fn carry_on(mind: &mut Mind<impl Above>, id: StackId) {
    if mind.agent.stacks[id].frames.is_empty() {
        unwind::finish(mind, id, Outcome::Succeeded);
    }
}

#[inline]
fn choose(mind: &mut Mind<impl Above>, id: StackId, trigger: Trigger, key: Key, goal: &Term) -> Fallible<Selection> {
    check_depth(mind, id)?;
    let (code, program) = (mind.code(), mind.agent.program);
    if !code.has_subplans && mind.agent.own_plans().is_none() {
        let written = |number: &u32| (PlanRef::Written(program, *number), &[][..]);
        return first_applicable(mind, id, goal, code.plans_for(trigger, key).iter().map(written));
    }
    let candidates = candidates(mind, id, trigger, key)?;
    first_applicable(mind, id, goal, candidates.iter().map(|(plan, inherited)| (plan.clone(), &inherited[..])))
}

#[inline]
fn first_applicable<'c>(
    mind: &mut Mind<impl Above>,
    id: StackId,
    goal: &Term,
    candidates: impl Iterator<Item = (PlanRef, &'c [Term])>,
) -> Fallible<Selection> {
    let (shared, mut mistakes, mut culprit) = (mind.shared, Vec::new(), None);
    let (mut trials, base) = (Vec::new(), mind.agent.stacks[id].vars.len() as u32);
    let is_resuming = mind.out.pausing == Pausing::Resuming;
    let mut tried = if is_resuming { mind.agent.pause().map_or(0, |pause| pause.tried) } else { 0 };
    let mut candidates = candidates.skip(tried);
    let choice = mind.try_query(Task::Turn(id), |query| {
        let (mut choice, mark) = (Selection::NoneRelevant, query.mark());
        query.out.reach = None;
        for (reference, inherited) in &mut candidates {
            if matches!(choice, Selection::NoneRelevant) {
                choice = Selection::NoneApplies;
            }
            let plan = reference.open(shared);
            let mut applies = trial::applies(query, &plan, goal, inherited);
            let is_taken =
                plan.single.is_some() && matches!(applies, Ok(true)) && trial::is_taken(query, &reference, mark.slots);
            if is_taken {
                (applies, choice) = (Ok(false), Selection::Taken);
            }
            if query.out.watched {
                trials.push(Trial {
                    plan: reference.clone(),
                    applies: applies.clone(),
                    is_taken,
                    reach: query.out.reach.take(),
                });
            }
            mistakes.extend(query.out.passed_over.take().map(|fault| (reference.clone(), fault)));
            if let Ok(true) = applies {
                return Ok(Selection::Plan(reference, mark.slots));
            }
            query.undo(mark);
            match applies {
                // Only these end the search without a plan.
                Err(fault) if matches!(fault.blame, Blame::Limit | Blame::Pause) => {
                    culprit = Some(reference);
                    return Err(fault);
                }
                Err(fault) => mistakes.push((reference, fault)),
                Ok(_) => {}
            }
            tried += 1;
        }
        Ok(choice)
    });
    if mind.out.watched {
        let later = candidates.map(|(later, _)| later).take_while(|_| matches!(choice, Ok(Selection::Plan(..))));
        mind.note(Note::PlansTried { id, trials, later: later.collect(), base });
    }
    if mistakes.is_empty() && culprit.is_none() {
        choice
    } else {
        report_mistakes(mind, id, choice, mistakes, culprit, tried)
    }
}

#[inline(never)]
fn report_mistakes(
    mind: &mut Mind<impl Above>,
    id: StackId,
    choice: Fallible<Selection>,
    mistakes: Vec<(PlanRef, Fault)>,
    culprit: Option<PlanRef>,
    tried: usize,
) -> Fallible<Selection> {
    let shared = mind.shared;
    let place = |plan: &Plan| plan.context.as_ref().map_or(plan.span, |context| context.span);
    // As in Jason, a context that cannot be evaluated does not hold.
    for (plan, fault) in mistakes {
        let plan = plan.open(shared);
        failure::report_at(mind, plan.code(), place(&plan), &fault);
    }
    match (choice, culprit.map(|plan| plan.open(shared))) {
        (Err(fault), _) if fault.is_pause() => {
            mind.agent.more().pause.iter_mut().for_each(|pause| pause.tried = tried);
            Err(fault)
        }
        (Err(fault), Some(plan)) => Err(failure::locate(mind, id, fault, Some((plan.code(), place(&plan))))),
        (choice, _) => choice,
    }
}

/// The plans for a stack's event, in the order in which they are tried.
pub fn candidates(mind: &mut Mind<impl Above>, id: StackId, trigger: Trigger, key: Key) -> Fallible<Vec<Candidate>> {
    let mut candidates = subplans_in_scope(mind, id, trigger, key)?;
    if mind.agent.stacks[id].intention.within.is_none() || !mind.agent.stacks[id].frames.is_empty() {
        candidates
            .extend(mind.agent.plans(mind.shared, Some((trigger, key))).into_iter().map(|plan| (plan, Vec::new())));
    }
    Ok(candidates)
}

#[inline]
fn push(
    mind: &mut Mind<impl Above>,
    id: StackId,
    trigger: Trigger,
    goal: Term,
    reference: PlanRef,
    base: u32,
    spent: Option<usize>,
) {
    let plan = reference.open(mind.shared);
    if trigger == Trigger::Achieve {
        states::note_goal_state(mind, &goal, "executing");
        mind.signal(Signal::Pursues(id, &goal));
    }
    if let Some(spent) = spent {
        tail::remove_spent(mind, id, spent, &reference);
    }
    let stack = &mut mind.agent.stacks[id];
    let (traits, guarded) = (stack.traits().with(&plan), plan.until.is_some() || plan.maintain.is_some());

    stack.frames.push(Frame {
        plan: reference,
        goal,
        trigger,
        next: 0,
        base,
        traits,
        part: false,
        guarded,
        acted: false,
        spent: false,
        expires: 0,
    });
    mind.note(Note::PlanTaken(id, spent));
    if let Some(Err(fault)) = plan.expires.as_ref().map(|time| expiry::set_expiry(mind, id, time)) {
        return failure::fail(mind, id, fault);
    }
    if guarded {
        conditions::check_new_frame(mind, id);
    }
}

/// Pushes a plan that needs no choosing.
pub(super) fn push_chosen(mind: &mut Mind<impl Above>, id: StackId, plan: PlanRef, goal: Term) -> Fallible {
    check_depth(mind, id)?;
    if let Selection::Plan(plan, base) = first_applicable(mind, id, &goal, [(plan, &[][..])].into_iter())? {
        push(mind, id, Trigger::Added, goal, plan, base, None);
    }
    Ok(())
}

#[inline]
fn check_depth(mind: &Mind<impl Above>, id: StackId) -> Fallible {
    if mind.agent.stacks[id].frames.len() < mind.limits().depth {
        return Ok(());
    }
    Err(over_limit(mind.limits().depth, "goals on one stack: does a plan call itself for ever?"))
}

/// The sub-plans that the stack's top plan can see, innermost first.
fn subplans_in_scope(mind: &mut Mind<impl Above>, id: StackId, trigger: Trigger, key: Key) -> Fallible<Vec<Candidate>> {
    let mut scopes = Vec::new();
    let mut wanted: Option<PlanRef> = None;
    let mut at = Some((id, usize::MAX));
    'stacks: while let Some((stack, top)) = at.and_then(|(id, top)| Some((mind.agent.stacks.get(id)?, top))) {
        for frame in stack.frames.iter().take(top.saturating_add(1)).rev() {
            if wanted.as_ref().is_none_or(|wanted| *wanted == frame.plan) {
                scopes.push((stack.id, frame.plan.clone(), frame.base));
                let Some(parent) = frame.plan.open(mind.shared).parent else { break 'stacks };
                wanted = Some(frame.plan.sibling(parent));
            }
        }
        at = stack.parent.map(|parent| (parent, usize::MAX)).or(stack.intention.within);
    }
    let mut candidates = Vec::new();
    for (stack, owner, base) in scopes {
        let plan = owner.open(mind.shared);
        for subplan in plan.subplans.iter().map(|number| owner.sibling(*number)) {
            if matches!(subplan.open(mind.shared), plan if plan.trigger == trigger && plan.head.key().is_none_or(|own| own == key))
            {
                // As in Jason, it sees what the parent's trigger and context bound, and no more.
                let mut seen = plan.head.variable_count();
                seen = seen.max(plan.context.as_ref().map_or(0, |context| context.term.variable_count()));
                let values = mind.query(stack, |query| query.export(base, seen as usize))?;
                candidates.push((subplan, values[..seen as usize].to_vec()));
            }
        }
    }
    Ok(candidates)
}

/// Starts an intention for each running goal that has a sub-plan for this belief event.
pub(super) fn intend_within_goals(mind: &mut Mind<impl Above>, trigger: Trigger, literal: &Term) {
    for owner in mind.agent.stacks.ids() {
        let Some(stack) = mind.agent.stacks.get(owner) else { continue };
        let scope = stack
            .live_frames()
            .iter()
            .rposition(|frame| !frame.part && !frame.plan.open(mind.shared).subplans.is_empty());
        let Some(depth) = scope else { continue };
        let Some(id) = events::open_intention(mind, trigger, literal.clone(), Origin::Nobody) else { return };
        mind.agent.stacks[id].intention.within = Some((owner, depth));
        take_up(mind, id);
        schedule::queue_as_event(mind, id);
    }
}

/// Whether the stack could find any plan for this kind of event.
pub fn can_handle(mind: &mut Mind<impl Above>, id: StackId, trigger: Trigger, key: Key) -> bool {
    plans::has_plans(mind, trigger, key)
        || plans::has_subplans(mind) && subplans_in_scope(mind, id, trigger, key).is_ok_and(|plans| !plans.is_empty())
}

/// An event as it is written, for messages.
pub(crate) fn event_text(trigger: Trigger, literal: &Term) -> String {
    format!("{}{}", Op::Trigger(trigger).symbol(), literal.annotated(Term::Nil).standalone().brief())
}

fn no_plan(kind: &str, trigger: Trigger, goal: &Term) -> String {
    let goal = with_source(goal, &SELF).standalone().brief();
    format!("Found a goal for which there is no {kind} plan: {}{goal}", Op::Trigger(trigger).symbol())
}
