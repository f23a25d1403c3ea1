//! Why this plan and no other: noted as it is chosen, or worked out afterwards for a frame that is older than that.

use std::sync::Arc;

use mind_lang::Term;
use mind_lang::ir::Trigger;

use super::explanation::{Candidate, Choice, Link, Place, Verdict};
use super::hindsight::MAX_ITEMS;
use super::history::{Entry, EntryKind};
use super::text::bindings;
use super::{Above, breakpoints, chain, failures, hindsight, observer};
use crate::effect::StackId;
use crate::intentions::{Mind, Origin, Trial, event_title, select, trial};
use crate::query::Reach;
use crate::shared::{PlanRef, Shared};

/// Choices are kept for this many frames of one stack.
const MAX_DEPTH: usize = 1_000;

fn candidate(plan: &PlanRef, verdict: Verdict, shared: &Shared) -> Candidate {
    Candidate::new(Place::new(plan, plan.open(shared).span, shared), verdict)
}

/// The verdict on a plan that was tried. If it applies, its slots are the last of `vars`, from `base` on.
fn verdict(
    Trial { plan: reference, applies, is_taken }: Trial,
    reach: Option<Box<Reach>>,
    shared: &Shared,
    vars: &[Term],
    base: u32,
) -> Candidate {
    let (plan, with) = (reference.open(shared), |verdict| candidate(reference, verdict, shared));
    match (applies, reach.zip(plan.context.as_ref())) {
        _ if is_taken => with(Verdict::AlreadyRunning),
        (Ok(true), _) => with(Verdict::Chosen).with_bindings(bindings(&plan.variables, base, vars)),
        (_, Some((reach, context))) => reach.verdict(with(Verdict::Applies).place, context, &plan.variables),
        (Ok(false), None) => with(Verdict::TriggerDiffers),
        (Err(fault), None) => with(Verdict::Error).because(&fault.message),
    }
}

pub fn note_plan_tried(mind: &mut Mind<impl Above>, id: StackId, trial: Trial, base: u32) {
    mind.observer.consider(verdict(trial, mind.out.reach.take(), mind.shared, &mind.agent.stacks[id].vars, base));
}

pub fn note_outranked(mind: &mut Mind<impl Above>, later: &[PlanRef]) {
    later
        .iter()
        .take(MAX_ITEMS)
        .for_each(|plan| mind.observer.consider(candidate(plan, Verdict::Outranked, mind.shared)));
}

/// A plan has been pushed, perhaps in place of the spent frame of a tail call.
#[cold]
pub fn note_plan_taken(mind: &mut Mind<impl Above>, id: StackId, spent: Option<usize>) {
    let stack = &mind.agent.stacks[id];
    let depth = stack.frames.len() - 1;
    let (plan, trigger) = (stack.frames[depth].plan.open(mind.shared), stack.frames[depth].trigger);
    if mind.out.watched {
        let is_first = depth == 0 && spent.is_none() && stack.parent.is_none();
        let is_own = matches!(stack.intention.origin, Origin::Nobody);
        let choice = observer::conclude(mind, chain::title(mind, id, depth), true);
        if is_first && is_own {
            note_spawner(mind, id, &choice.subject);
        }
        let removed = spent.filter(|_| mind.observer.depth > depth);
        let choices = &mut observer::mark(mind, id).choices;
        if let Some(removed) = removed.filter(|removed| *removed < choices.len()) {
            choices.remove(removed);
        }
        choices.resize(depth.min(MAX_DEPTH), None);
        choices.extend((depth < MAX_DEPTH).then(|| Some(choice.clone())));
        let place = chain::place_in(mind, id, plan.span);
        if matches!(trigger, Trigger::Failed | Trigger::TestFailed) {
            failures::note_recovery(mind, id, &place);
        }
        note_choice(mind, id, format!("`{}` takes the plan at {place}", choice.subject), choice);
    }
    breakpoints::break_at_heading(mind, id, plan.span);
}

/// Puts a choice on the timeline.
pub fn note_choice(mind: &mut Mind<impl Above>, id: StackId, text: String, choice: Arc<Choice>) {
    add_choice(mind, id, text, choice, false);
}

fn add_choice(mind: &mut Mind<impl Above>, id: StackId, text: String, choice: Arc<Choice>, is_ignored: bool) {
    let is_taken = choice.candidates.iter().any(|candidate| candidate.verdict == Verdict::Chosen);
    if !is_taken {
        mind.observer.fruitless = Some(choice.clone());
    }
    observer::jot(mind, EntryKind::Choice, |mind, entry| Entry {
        text,
        chain: chain::chain_at(mind, id, !is_taken),
        choice: Some(choice),
        is_ignored,
        ..entry
    });
}

/// No plan applies, or the one that does is `single` and runs elsewhere.
#[cold]
pub fn note_no_plan(mind: &mut Mind<impl Above>, id: StackId, trigger: Trigger, goal: &Term) {
    let candidates = &mut mind.observer.candidates;
    if candidates.is_empty() {
        return;
    }
    let is_single = candidates.iter().any(|candidate| candidate.verdict == Verdict::AlreadyRunning);
    let choice = observer::conclude(mind, event_title(trigger, goal, &mind.agent.stacks[id].vars), true);
    let text = match is_single {
        true => format!("`{}` is passed over, as its plan is running already", choice.subject),
        false => format!("no plan for `{}` applies", choice.subject),
    };
    // A goal for which no plan applies fails, and the failure has an entry of its own.
    add_choice(mind, id, text, choice, is_single || matches!(trigger, Trigger::Added | Trigger::Removed));
}

/// `!!goal`
#[cold]
pub fn note_spawn(mind: &mut Mind<impl Above>, id: StackId, goal: &Term) {
    if observer::notebook(mind).spawned.len() < MAX_ITEMS {
        // Without its own spawner's, or the chain of a goal that posts itself would never end.
        let own = chain::chain_at(mind, id, true).into_iter().filter(|link| link.frame.is_some());
        let chain = own.map(|link| Link { frame: None, ..link }).collect();
        observer::notebook(mind).spawned.push_back((event_title(Trigger::Achieve, goal, &[]), chain));
    }
}

fn note_spawner(mind: &mut Mind<impl Above>, id: StackId, subject: &str) {
    let spawned = &mut observer::notebook(mind).spawned;
    if let Some((_, chain)) = spawned.iter().position(|(goal, _)| goal == subject).and_then(|at| spawned.remove(at)) {
        observer::mark(mind, id).spawner = Some(chain);
    }
}

/// How the plans for a frame's event fare now. It asks, so it is only for a portrait.
pub(super) fn review_plans(mind: &mut Mind<impl Above>, id: StackId, depth: usize) -> Arc<Choice> {
    let frame = mind.agent.stacks[id].frames[depth].clone();
    // Which sub-plans are in scope depends on the frames that were there.
    let above = mind.agent.stacks[id].frames.split_off(depth);
    let found = frame.goal.key().and_then(|key| select::candidates(mind, id, frame.trigger, key).ok());
    mind.agent.stacks[id].frames.extend(above);
    let mut plans = found.unwrap_or_default();
    if plans.iter().all(|(plan, _)| *plan != frame.plan) {
        // Its program has been replaced since, or its plan removed.
        let plan = frame.plan.open(mind.shared);
        let written = frame.goal.key().map_or(&[][..], |key| plan.code().plans_for(frame.trigger, key));
        plans = written.iter().map(|number| (frame.plan.sibling(*number), Vec::new())).collect();
    }
    let own = plans.iter().position(|(plan, _)| *plan == frame.plan).unwrap_or(0);
    mind.out.reach = None;
    mind.observer.begin_choice(depth);
    for (plan, inherited) in plans[..own].iter().take(MAX_ITEMS) {
        let found = hindsight::afterwards(mind, candidate(plan, Verdict::Unknown, mind.shared), |mind| {
            mind.ask(|query| {
                query.stack = Some(id);
                let goal = query.import(&frame.goal.standalone());
                let base = query.mark().slots;
                let applies = trial::applies(query, &plan.open(query.shared), &goal, inherited);
                let trial = Trial { plan, applies: &applies, is_taken: false };
                verdict(trial, query.out.reach.take(), query.shared, &query.vars, base)
            })
        });
        mind.observer.consider(match found.verdict {
            Verdict::Chosen => Candidate::new(found.place, Verdict::Applies)
                .with_bindings(found.bindings)
                .because("it was not taken when the event came"),
            _ => found,
        });
    }
    mind.observer.consider(candidate(&frame.plan, Verdict::Chosen, mind.shared));
    for (plan, _) in plans.iter().skip(own + 1).take(MAX_ITEMS) {
        mind.observer.consider(candidate(plan, Verdict::Outranked, mind.shared));
    }
    observer::conclude(mind, chain::title(mind, id, depth), false)
}
