//! The ways that an agent has in mind.

use mind_lang::Term;

use super::explanation::{Candidate, Verdict};
use super::hindsight::MAX_ITEMS;
use super::history::{Entry, EntryKind};
use super::view::{WayStep, WayView};
use super::{Above, chain, observer};
use crate::effect::StackId;
use crate::intentions::Mind;
use crate::lookahead::{self, Kind, Way};
use crate::words::listed;

/// So many actions are named in the short answer.
const MOST_NAMED: usize = 8;

pub fn describe_ways(mind: &Mind<impl Above>) -> Vec<WayView> {
    let describe = |way: &Way| WayView {
        stack: way.stack.serial(),
        goal: chain::title(mind, way.stack, way.depth),
        searched: way.job.as_ref().map(|job| job.steps),
        steps: entered(mind, way).chain(steps(way)).take(MAX_ITEMS).collect(),
    };
    lookahead::ways(mind.agent).iter().take(MAX_ITEMS).map(describe).collect()
}

/// The goals below its plan that are being pursued, or of very many, the innermost.
fn entered(mind: &Mind<impl Above>, way: &Way) -> impl Iterator<Item = WayStep> {
    let frames = mind.agent.stacks.get(way.stack).map_or(0, |stack| stack.frames.len().min(way.reach));
    ((way.depth + 1).max(frames.saturating_sub(MAX_ITEMS / 4))..frames).map(move |depth| WayStep {
        kind: "goal",
        text: chain::title(mind, way.stack, depth).trim_start_matches('+').to_owned(),
        depth: (depth - way.depth) as u32,
        is_under_way: false,
    })
}

/// The goals and the actions that are left.
fn steps(way: &Way) -> impl Iterator<Item = WayStep> {
    way.rest().iter().enumerate().filter_map(|(at, choice)| {
        let (kind, text) = match (&choice.kind, choice.action()) {
            (Kind::Plan { goal, .. }, _) => ("goal", format!("!{}", goal.annotated(Term::Nil).brief())),
            (Kind::Horizon(_), _) => ("horizon", "what follows is looked into once this is known".to_owned()),
            (_, action) => ("action", action?.brief()),
        };
        Some(WayStep { kind, text, depth: choice.depth, is_under_way: at == 0 && way.under_way().is_some() })
    })
}

impl WayView {
    /// For the short answer.
    pub fn sentence(&self) -> String {
        let actions = self.steps.iter().filter(|step| step.kind == "action").map(|step| format!("`{}`", step.text));
        let mut actions: Vec<String> = actions.take(MOST_NAMED + 1).collect();
        actions.get_mut(MOST_NAMED).into_iter().for_each(|last| *last = "more".to_owned());
        match (self.searched, actions) {
            (Some(steps), _) => format!("A way for `{}` is being looked for, in {steps} steps so far.", self.goal),
            (None, actions) if actions.is_empty() => format!("The way for `{}` has no further action.", self.goal),
            (None, actions) => format!("The way for `{}` goes on with {}.", self.goal, listed(actions.into_iter())),
        }
    }
}

/// The plan that was noted last as chosen is not.
pub fn note_no_way(mind: &mut Mind<impl Above>, why: &str) {
    if let Some(last) = mind.observer.candidates.last_mut() {
        let failed = Candidate::new(last.place.clone(), Verdict::ConditionFails).because(why);
        *last = Candidate { conjunct: Some(last.place.clone()), ..failed };
    }
}

pub fn text(actions: &[Term]) -> String {
    actions.iter().map(Term::brief).collect::<Vec<_>>().join("; ")
}

pub fn note_way(mind: &mut Mind<impl Above>, id: StackId, actions: &[Term], cause: Option<&str>) {
    let text = match cause {
        Some(cause) => format!("the way did not go through, as {cause}. It is now `{}`", text(actions)),
        None => format!("the way is `{}`", text(actions)),
    };
    observer::jot(mind, EntryKind::Choice, |mind, entry| Entry {
        text,
        chain: chain::chain_at(mind, id, true),
        ..entry
    });
}
