//! Chooses a plan for a stack's event, and pushes it.

use std::ops::Range;

use mind_lang::Term;
use mind_lang::ir::{Key, Op, Plan, Trigger};

use super::above::{Above, Signal};
use super::events::Origin;
use super::mind::Mind;
use super::note::{Note, Trial};
use super::stack::{Frame, Outcome, State};
use super::tail::comes_round;
use super::trial::Tried;
use super::{conditions, events, expiry, failure, goal_states, plans, schedule, tail, trial, unwind};
use crate::beliefs::{Beliefs, RECEIVED, SELF, with_source};
use crate::effect::StackId;
use crate::fault::{Blame, Failure, Fallible, Fault, event_text, over_limit};
use crate::query::{Decider, Pausing, Scratch, passes};
use crate::shared::{PlanHandle, PlanRef};

/// A plan to try, with its parent plan's bindings if it is a sub-plan.
type Candidate = (PlanRef, Vec<Term>);

enum Selection {
    /// By its place among those that were tried.
    Plan(usize),
    NoneApplies,
    /// Those that apply are `single`, and other intentions run them.
    Taken,
    NoneRelevant,
    /// One is under `lookahead`, and has no way for this reason.
    NoWay(String),
}

/// Finds a plan for the event that a stack is posting.
pub fn take_up(mind: &mut Mind<impl Above>, id: StackId) {
    match std::mem::take(&mut mind.agent.stacks[id].state) {
        State::Posting(trigger, goal) => post_any(mind, id, trigger, goal, None),
        State::Recovering(trigger, goal, fault) => post_any(mind, id, trigger, goal, Some(fault)),
        state => mind.agent.stacks[id].state = state,
    }
}

#[inline(never)]
fn post_any(mind: &mut Mind<impl Above>, id: StackId, trigger: Trigger, goal: Term, failure: Option<Fault>) {
    post(mind, id, (trigger, goal), (true, None), failure);
}

/// Pushes the plan for an event. `may_be_last` is false if the top plan is known to have steps left, `callees` are the
/// program's plans if the compiler has listed them, and `failure` is what a `-!` plan is being looked for.
///
/// Says whether that has touched nothing but the stack.
#[inline(always)]
pub fn post(
    mind: &mut Mind<impl Above>,
    id: StackId,
    (trigger, goal): (Trigger, Term),
    (may_be_last, callees): (bool, Option<&[u32]>),
    failure: Option<Fault>,
) -> bool {
    let Some(key) = goal.key() else { return false };
    let is_round =
        mind.agent.body.is_some() && trigger == Trigger::Achieve && comes_round(&mind.agent.stacks[id].frames, key);
    if is_round {
        mind.signal(Signal::CameRound(id));
    }
    if mind.agent.stacks[id].has_way && Above::follow_way(mind, id, trigger, &goal) {
        return false;
    }
    let spent = if may_be_last { tail::release_tail(mind, id, trigger, key, &goal) } else { None };
    let (code, program, stack) = (mind.code(), mind.agent.program, &mind.agent.stacks[id]);
    let (base, is_as_written) = (stack.vars.len() as u32, !code.has_subplans && mind.agent.own_plans().is_none());
    let selection = if stack.frames.len() >= mind.limits().depth {
        Err(too_deep(mind))
    } else if is_as_written {
        let numbers = callees.unwrap_or_else(|| code.plans_for(trigger, key));
        let plan = |at: usize| (&code.plans[numbers[at] as usize], &[][..]);
        match first_applicable(mind, id, &goal, numbers.len(), plan, |at| PlanRef::Written(program, numbers[at])) {
            Ok(Selection::Plan(at)) => {
                let chosen = (PlanRef::Written(program, numbers[at]), plan(at).0);
                return push(mind, id, (trigger, goal), chosen, base, spent) && !is_round;
            }
            selection => selection,
        }
    } else {
        match candidates(mind, id, trigger, key).and_then(|all| push_first(mind, id, (trigger, &goal), &all, spent)) {
            Ok(Selection::Plan(_)) => return false,
            selection => selection,
        }
    };
    go_without_plan(mind, id, (trigger, goal), selection, failure);
    false
}

/// For plans that are not simply its program's.
#[inline(never)]
fn push_first(
    mind: &mut Mind<impl Above>,
    id: StackId,
    (trigger, goal): (Trigger, &Term),
    candidates: &[Candidate],
    spent: Option<usize>,
) -> Fallible<Selection> {
    let plans: Vec<PlanHandle> = candidates.iter().map(|(plan, _)| plan.open(mind.shared)).collect();
    let (base, plan) = (mind.agent.stacks[id].vars.len() as u32, |at: usize| (&*plans[at], &candidates[at].1[..]));
    let selection = first_applicable(mind, id, goal, plans.len(), plan, |at| candidates[at].0.clone())?;
    if let Selection::Plan(at) = selection {
        push(mind, id, (trigger, goal.clone()), (candidates[at].0.clone(), &plans[at]), base, spent);
    }
    Ok(selection)
}

#[inline(always)]
fn first_applicable<'c>(
    mind: &mut Mind<impl Above>,
    id: StackId,
    goal: &Term,
    count: usize,
    candidate: impl Fn(usize) -> (&'c Plan, &'c [Term]) + Copy,
    reference: impl Fn(usize) -> PlanRef + Copy,
) -> Fallible<Selection> {
    // Only the machine can tell how far a context gets, or go on with one that has paused.
    let mut undecided = 0;
    if !(mind.out.watched || mind.out.pausing == Pausing::Resuming) {
        match decide(&mut mind.agent.stacks[id].vars, &mind.agent.beliefs, mind.out, goal, 0..count, candidate) {
            Ok(number) => return Ok(Selection::Plan(number)),
            Err(number) => undecided = number,
        }
    }
    search(mind, id, goal, undecided..count, candidate, reference)
}

/// The first of these plans that applies, or else the first that takes the machine, if any does.
#[inline(never)]
fn decide<'c>(
    vars: &mut Vec<Term>,
    beliefs: &Beliefs,
    out: &mut Scratch,
    goal: &Term,
    numbers: Range<usize>,
    candidate: impl Fn(usize) -> (&'c Plan, &'c [Term]),
) -> Result<usize, usize> {
    let (args, Range { start, end }) = (goal.args(), numbers);
    for number in start..end {
        let (plan, inherited) = candidate(number);
        let Some(has_context) = passes(&plan.filter, args, beliefs) else { continue };
        let is_simple = plan.single.is_none() && plan.lookahead.is_none() && inherited.is_empty();
        let applies =
            if is_simple { Decider { vars, beliefs, out, reads: None }.applies(plan, goal, has_context) } else { None };
        if applies != Some(false) {
            out.steps += (number - start) as u64 + u64::from(applies.is_some());
            return if applies.is_some() { Ok(number) } else { Err(number) };
        }
    }
    out.steps += (end - start) as u64;
    Err(end)
}

/// Goes on from a plan that takes the machine.
#[inline(never)]
fn search<'c>(
    mind: &mut Mind<impl Above>,
    id: StackId,
    goal: &Term,
    Range { start: mut number, end }: Range<usize>,
    candidate: impl Fn(usize) -> (&'c Plan, &'c [Term]) + Copy,
    reference: impl Fn(usize) -> PlanRef,
) -> Fallible<Selection> {
    if mind.out.pausing == Pausing::Resuming {
        number = mind.agent.pause().map_or(0, |pause| pause.tried);
    }
    mind.note(Note::PlansConsidered(id));
    let mut none = if end == 0 { Selection::NoneRelevant } else { Selection::NoneApplies };
    while number < end {
        let (plan, inherited) = candidate(number);
        let is_ruled_out = mind.out.watched && passes(&plan.filter, goal.args(), &mind.agent.beliefs).is_none();
        mind.out.steps += 1;
        let (own, base) = (reference(number), mind.agent.stacks[id].vars.len());
        let mut applies = trial::ask(mind, id, Tried { reference: &own, inherited, number, is_ruled_out }, goal)?;
        if applies == Some(true) && plan.lookahead.is_some() {
            trial::unbind(&mut mind.agent.stacks[id].vars, goal, base);
            if let Err(why) = Above::look_ahead(mind, id, goal, (&own, number))? {
                mind.note(Note::NoWay(&why));
                (none, applies) = (Selection::NoWay(why), Some(false));
            }
        }
        match applies {
            Some(true) if mind.out.watched => {
                mind.note(Note::PlansOutranked(&(number + 1..end).map(reference).collect::<Vec<_>>()));
                return Ok(Selection::Plan(number));
            }
            Some(true) => return Ok(Selection::Plan(number)),
            Some(false) => number += 1,
            None => (none, number) = (Selection::Taken, number + 1),
        }
        if !mind.out.watched {
            match decide(&mut mind.agent.stacks[id].vars, &mind.agent.beliefs, mind.out, goal, number..end, candidate) {
                Ok(number) => return Ok(Selection::Plan(number)),
                Err(undecided) => number = undecided,
            }
        }
    }
    Ok(none)
}

/// Says whether it has touched nothing but the stack.
#[inline(always)]
fn push(
    mind: &mut Mind<impl Above>,
    id: StackId,
    (trigger, goal): (Trigger, Term),
    (reference, plan): (PlanRef, &Plan),
    base: u32,
    spent: Option<usize>,
) -> bool {
    let is_watched = plans::watches_goals(mind);
    if trigger == Trigger::Achieve {
        if is_watched {
            goal_states::note_goal_state(mind, &goal, "executing");
        }
        mind.signal(Signal::Pursues(id, &goal));
    }
    if let Some(spent) = spent {
        tail::remove_spent(mind, id, spent, &reference);
    }
    let stack = &mut mind.agent.stacks[id];
    let (traits, guarded) = (stack.traits().with(plan), plan.until.is_some() || plan.maintain.is_some());
    let (part, acted) = (false, false);
    stack.frames.push(Frame {
        plan: reference,
        goal,
        trigger,
        next: 0,
        base,
        traits,
        part,
        guarded,
        acted,
        spent: false,
        expires: 0,
    });
    mind.note(Note::PlanTaken(id, spent));
    if !guarded && plan.expires.is_none() && plan.lookahead.is_none() {
        return !is_watched && mind.out.put_off.is_empty();
    }
    if plan.lookahead.is_some() {
        mind.signal(Signal::SetsOut(id));
    }
    match plan.expires.as_ref().map(|time| expiry::set_expiry(mind, id, time)) {
        Some(Err(fault)) => failure::fail(mind, id, fault),
        _ if guarded => conditions::check_new_frame(mind, id),
        _ => {}
    }
    false
}

#[cold]
fn too_deep(mind: &Mind<impl Above>) -> Fault {
    over_limit(mind.limits().depth, "goals on one stack: does a plan call itself for ever?")
}

#[inline(never)]
fn go_without_plan(
    mind: &mut Mind<impl Above>,
    id: StackId,
    (trigger, goal): (Trigger, Term),
    selection: Fallible<Selection>,
    failure: Option<Fault>,
) {
    if matches!(selection, Ok(Selection::NoneApplies | Selection::Taken | Selection::NoWay(_))) {
        mind.note(Note::NoPlan(id, trigger, &goal));
    }
    let fault = match (selection, failure) {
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
        (Ok(_), None) if trigger == Trigger::Achieve && goal.key() == Some(RECEIVED) => {
            match Above::obey(mind, &goal) {
                Ok(()) => return carry_on(mind, id),
                Err(fault) => fault,
            }
        }
        (Ok(_), None) if !matches!(trigger, Trigger::Achieve | Trigger::Test) => return carry_on(mind, id),
        (Ok(Selection::NoneApplies), None) => Failure::new(
            Blame::Plan,
            "no_applicable",
            format!("no plan for {} applies now", event_text(trigger, &goal)),
        )
        .with_jason_message(|| no_plan("applicable", trigger, &goal)),
        (Ok(Selection::NoWay(why)), None) => {
            let message = format!("no plan for {} applies now, as {why}", event_text(trigger, &goal));
            let mut fault = Failure::because("no_way", Term::word("no_way"), message);
            fault.blame = Blame::Plan;
            fault
        }
        (Ok(Selection::Taken), None) => {
            let goal = event_text(trigger, &goal);
            let message = format!(
                "the plan for {goal} is `single`, and another intention runs it; post it with `!!` if it may be left out"
            );
            Failure::new(Blame::Plan, "no_applicable", message)
        }
        (Ok(_), None) => {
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

/// The plans for a stack's event, in the order in which they are tried.
pub fn candidates(mind: &mut Mind<impl Above>, id: StackId, trigger: Trigger, key: Key) -> Fallible<Vec<Candidate>> {
    let mut candidates = subplans_in_scope(mind, id, trigger, key)?;
    if mind.agent.stacks[id].intention.within.is_none() || !mind.agent.stacks[id].frames.is_empty() {
        candidates
            .extend(mind.agent.plans(mind.shared, Some((trigger, key))).into_iter().map(|plan| (plan, Vec::new())));
    }
    Ok(candidates)
}

/// Pushes a plan that needs no choosing.
pub(super) fn push_chosen(mind: &mut Mind<impl Above>, id: StackId, plan: PlanRef, goal: Term) -> Fallible {
    if mind.agent.stacks[id].frames.len() >= mind.limits().depth {
        return Err(too_deep(mind));
    }
    push_first(mind, id, (Trigger::Added, &goal), &[(plan, Vec::new())], None).map(drop)
}

/// Pushes a plan that a way has chosen. It has its slots from `base` on.
pub fn push_followed(mind: &mut Mind<impl Above>, id: StackId, event: (Trigger, Term), plan: PlanRef, base: u32) {
    mind.note(Note::PlansConsidered(id));
    mind.note(Note::PlanTried(id, Trial { plan: &plan, applies: &Ok(true), is_taken: false }, base));
    push(mind, id, event, (plan.clone(), &plan.open(mind.shared)), base, None);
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

fn no_plan(kind: &str, trigger: Trigger, goal: &Term) -> String {
    let goal = with_source(goal, &SELF).standalone().brief();
    format!("Found a goal for which there is no {kind} plan: {}{goal}", Op::Trigger(trigger).symbol())
}
