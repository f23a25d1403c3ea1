//! What each stack does or waits for, and the short answer to "why is he standing there?".

use mind_lang::ir::Condition;

use super::explanation::{Candidate, Link, Place, Verdict};
use super::history::Entry;
use super::text::cut;
use super::view::{AgentView, StackView, WayView};
use super::{Above, action_views, behavior_views, causes, chain, hindsight, reach};
use crate::effect::StackId;
use crate::intentions::{Mind, Outcome, State, Then, Until, event_title, schedule, wait};
use crate::query::{conjuncts, shown};
use crate::shared::PlanRef;
use crate::words::{clock, seconds};

/// How many sentences of each sort the short answer has at most.
const SENTENCES: usize = 6;

/// In a few words.
pub fn activity(mind: &Mind<impl Above>, id: StackId) -> String {
    let stack = &mind.agent.stacks[id];
    if let Some(pause) = mind.agent.pause().filter(|pause| pause.task.stack() == Some(id)) {
        return format!("in a long query, for {} so far", seconds(mind.now().saturating_sub(pause.since)));
    }
    match &stack.state {
        _ if stack.is_searching => "looking for a way".to_owned(),
        State::Acting(ticket) => action_views::action_activity(mind, *ticket),
        State::Waiting(wait) => {
            let left = wait.deadline().map(|time| seconds(time.saturating_sub(mind.now())));
            let awaited = match &wait.until {
                Until::Time(_) => return format!("waiting for {} more", left.unwrap_or_default()),
                Until::Never => "waiting for its goal condition".to_owned(),
                Until::Event(trigger, literal) => {
                    format!("waiting for the event `{}`", event_title(*trigger, literal, &stack.vars))
                }
                Until::Condition(condition) => format!("waiting until `{}`", shown(condition, 0, &stack.vars)),
                Until::Together => "waiting for its partners at a `.together`".to_owned(),
                Until::Reply { .. } => "waiting for a reply".to_owned(),
                Until::Errand(..) => "waiting for the next frame".to_owned(),
                Until::Sense { pattern, .. } => {
                    format!("waiting for the body to sense `{}`", shown(pattern, 0, &stack.vars))
                }
            };
            left.into_iter().fold(awaited, |awaited, left| format!("{awaited}, for {left} more at most"))
        }
        _ if stack.behavior.is_some() => behavior_views::behavior_activity(mind, id),
        State::Forked(true) => "waiting for all its branches".to_owned(),
        State::Forked(false) => "waiting for the first of its branches".to_owned(),
        State::Unwinding(_) if !stack.children.is_empty() => "ending, once the behaviors below have".to_owned(),
        _ if schedule::is_suspended(mind, id) => "suspended until a `.resume`".to_owned(),
        _ => match mind.agent.atomic.and_then(|holder| mind.agent.stacks.get(holder)) {
            Some(holder) if holder.root != stack.root && holder.traits().atomic => {
                format!("waiting for an atomic plan under `{}`", chain::title(mind, holder.root, 0))
            }
            _ => "thinking, and out of steps for this frame".to_owned(),
        },
    }
}

/// Why a stack's plans are being left.
pub fn why_left(mind: &Mind<impl Above>, id: StackId) -> Option<String> {
    let stack = mind.agent.stacks.get(id)?;
    let State::Unwinding(unwinding) = &stack.state else { return None };
    let goal = || match stack.frames.get(unwinding.keep).filter(|frame| frame.part) {
        Some(_) => chain::links(mind, &[stack], true)
            .first()
            .map(|link| format!("the {} `{}`", link.kind, link.title))
            .unwrap_or_default(),
        None => format!("`{}`", chain::title(mind, id, unwinding.keep)),
    };
    Some(match (&unwinding.then, stack.parent) {
        (Then::Continue, _) if unwinding.keep >= stack.frames.len() => "another branch has ended".to_owned(),
        (Then::Continue, _) => format!("{} has been achieved", goal()),
        (Then::Retry(..), _) => format!("the context of the plan for {} has stopped holding", goal()),
        (Then::Recover(_, _, fault) | Then::End(Outcome::Failed(fault)), _) => {
            format!("{} has failed: {}", goal(), cut(&fault.message))
        }
        (Then::End(Outcome::Succeeded), _) => "a `.done` step has ended it".to_owned(),
        (Then::End(Outcome::Dropped), None) => format!("the intention for {} is dropped", goal()),
        (_, Some(parent)) if mind.agent.stacks[parent].behavior.is_some() => causes::why_dropped_by(mind, parent, id),
        (_, Some(parent)) => why_left(mind, parent)?,
    })
}

/// For a stack that waits for a condition, how far that gets now.
pub(super) fn awaited(mind: &mut Mind<impl Above>, id: StackId) -> Option<Candidate> {
    let frame = mind.agent.stacks[id].frames.last()?.clone();
    let plan = frame.plan.open(mind.shared);
    let condition = match wait::waiting_for(mind, id)? {
        Until::Never => return Some(review_condition(mind, id, &frame.plan, plan.until.as_ref()?)),
        Until::Condition(condition) => condition.clone(),
        _ => return None,
    };
    // It was handed to `.wait` as a term, so its conjuncts have no places of their own.
    let step = chain::place_in(mind, id, plan.steps[frame.next.saturating_sub(1) as usize].1);
    Some(hindsight::afterwards(mind, Candidate::new(step.clone(), Verdict::Unknown), |mind| {
        let _ = mind.query(id, |query| query.holds_noted(&condition, 0));
        match reach::take_reach(mind).failed().and_then(|at| conjuncts(&condition).get(at).copied()) {
            Some(conjunct) => Candidate::new(step, Verdict::ConditionFails)
                .because(format!("`{}` does not hold", shown(conjunct, 0, &mind.agent.stacks[id].vars))),
            None => Candidate::new(step, Verdict::Applies),
        }
    }))
}

/// How far a condition of a stack's top plan gets now.
pub fn review_condition(mind: &mut Mind<impl Above>, id: StackId, plan: &PlanRef, condition: &Condition) -> Candidate {
    let (place, base) = (Place::new(plan, condition.span, mind.shared), mind.agent.stacks[id].base());
    hindsight::afterwards(mind, Candidate::new(place.clone(), Verdict::Unknown), |mind| {
        let _ = mind.query(id, |query| query.holds_noted(&condition.term, base));
        reach::take_reach(mind).verdict(place, condition, &plan.open(mind.shared).variables)
    })
}

/// What a chain is for, and what began it.
fn purpose(chain: &[Link]) -> String {
    let is_own = |link: &&Link| link.place.file() != "(library)";
    let mut goals = chain.iter().filter(is_own).filter(|link| matches!(link.kind, "plan" | "behavior"));
    let (Some(first), last) = (goals.next(), goals.next_back()) else { return String::new() };
    match last.filter(|last| last.title != first.title) {
        Some(last) => format!(" for `{}`, which comes from `{}`", last.title, first.title),
        None => format!(" for `{}`", first.title),
    }
}

impl AgentView {
    pub fn in_short(&self, last_ignored: Option<&Entry>) -> Vec<String> {
        let name = &self.agent.name;
        let under_way = self.actions.iter().filter(|action| action.stage != "waiting").take(SENTENCES);
        let mut sentences: Vec<String> = under_way
            .map(|action| match action.stage {
                "running" => format!("{name} does `{}`{}.", action.action, purpose(&action.chain)),
                _ => format!("{name} waits for the body to stop `{}`.", action.action),
            })
            .collect();
        let is_idle = sentences.is_empty();
        if is_idle {
            sentences.push(match self.intention_count + self.pending.len() {
                0 => format!("{name} has no intention, and so does nothing until an event or a goal comes."),
                _ => format!("{name} has no action under way."),
            });
        }
        sentences.extend(self.ways.iter().take(SENTENCES).map(WayView::sentence));
        let switched = self.behaviors.iter().filter_map(|behavior| Some((behavior, behavior.switched_out.as_ref()?)));
        sentences.extend(switched.take(SENTENCES).map(|(behavior, switch)| match switch.suspender.as_str() {
            "" => format!("`{}` is switched out. {}", behavior.goal, switch.reason),
            suspender => format!("`{}` is switched out by `{suspender}`. {}", behavior.goal, switch.reason),
        }));
        if is_idle {
            sentences.extend(self.waits().take(SENTENCES));
            let failure = self.setbacks.first().map(|entry| ("failure", &**entry));
            let last = failure.or(last_ignored.map(|entry| ("event that came to nothing", entry)));
            sentences.extend(
                last.map(|(sort, entry)| format!("The last {sort}, at {}: {}.", clock(entry.began.time), entry.text)),
            );
        }
        sentences
    }

    /// What the stacks without children wait for, but for behaviors that are switched out.
    fn waits(&self) -> impl Iterator<Item = String> {
        self.intentions.iter().flat_map(move |intention| {
            let is_leaf = |stack: &&StackView| intention.stacks.iter().all(|other| other.parent != Some(stack.id));
            let is_told = |stack: &StackView| {
                self.behaviors.iter().any(|behavior| behavior.stack == stack.id && behavior.switched_out.is_some())
            };
            intention.stacks.iter().filter(is_leaf).filter(move |stack| !is_told(stack)).map(move |stack| {
                let subject = match stack.frames.last() {
                    Some(link) if matches!(link.kind, "plan" | "behavior") => {
                        format!("`{}` ({})", link.title, link.step)
                    }
                    Some(link) => format!("The {} `{}` ({})", link.kind, link.title, link.step),
                    None => format!("`{}`", intention.trigger),
                };
                let why = stack.awaited.as_ref().map_or_else(String::new, |awaited| format!(": {}", awaited.reason()));
                format!("{subject} is {}{why}.", stack.activity)
            })
        })
    }
}
