//! Works out on a copy of an agent what was not noted when it happened.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::explanation::{Candidate, Choice, Link};
use super::view::{IntentionView, StackView};
use super::{Above, activity, chain, choices, verdicts};
use crate::body::arbiter;
use crate::effect::StackId;
use crate::intentions::{Mind, Origin};

/// No list is longer.
pub(crate) const MAX_ITEMS: usize = 200;
/// How many frames and candidates one view has before its chains are cut to their ends, with no choices.
pub(crate) const MAX_DETAILS: usize = 4_000;
/// What one question may take, and all of a view's.
pub(crate) const QUERY_STEPS: u64 = 200_000;
const ALL_STEPS: u64 = 5_000_000;

/// Gives frames that have no recorded choice one that is worked out now, while the view has room.
pub(crate) struct Detail {
    pub reviewed: BTreeMap<(StackId, usize), Arc<Choice>>,
    pub room: usize,
}

impl Detail {
    pub fn fill(&mut self, mind: &mut Mind<impl Above>, chain: &mut Vec<Link>) {
        if self.room == 0 {
            if chain.len() > 2 {
                let omitted: usize = chain.drain(1..chain.len() - 1).map(|link| 1 + link.omitted_before).sum();
                chain[1].omitted_before += omitted;
            }
            return chain.iter_mut().for_each(|link| link.choice = None);
        }
        for link in chain {
            if let (None, Some((id, depth))) = (&link.choice, link.frame) {
                link.choice = self.review(mind, link.kind, id, depth);
            }
            link.choice.take_if(|_| self.room == 0);
            self.room = self.room.saturating_sub(1 + link.choice.as_ref().map_or(0, |choice| choice.candidates.len()));
        }
    }

    fn review(&mut self, mind: &mut Mind<impl Above>, kind: &str, id: StackId, depth: usize) -> Option<Arc<Choice>> {
        let choice = match (self.reviewed.get(&(id, depth)), kind) {
            (Some(known), _) => known.clone(),
            (None, "plan" | "behavior") => choices::review_plans(mind, id, depth),
            (None, "rule") => verdicts::review_rules(mind, mind.agent.stacks[id].parent?, MAX_ITEMS),
            _ => return None,
        };
        self.reviewed.insert((id, depth), choice.clone());
        Some(choice)
    }
}

pub fn view_intention(
    mind: &mut Mind<impl Above>,
    root: StackId,
    stacks_left: &mut usize,
    detail: &mut Detail,
) -> IntentionView {
    let mut stacks = Vec::new();
    for id in mind.agent.stacks.tree(root).into_iter().take((*stacks_left).max(1)) {
        *stacks_left = stacks_left.saturating_sub(1);
        let stack = &mind.agent.stacks[id];
        let (parent, mut frames) = (stack.parent.map(|parent| parent.serial()), chain::links(mind, &[stack], false));
        detail.fill(mind, &mut frames);
        let (activity, awaited) = (activity::activity(mind, id), activity::awaited(mind, id));
        stacks.push(StackView { id: id.serial(), parent, activity, frames, awaited });
    }
    let (trigger, giver) = (chain::title(mind, root, 0), giver(mind, root));
    IntentionView { id: root.serial(), trigger, giver, priority: arbiter::rank(mind, root), stacks }
}

/// Who gave an intention's goal. Empty if it is the agent's own.
pub fn giver(mind: &Mind<impl Above>, root: StackId) -> String {
    match &mind.agent.stacks[root].intention.origin {
        Origin::Given(..) => "body".to_owned(),
        Origin::Operator(_) => "operator".to_owned(),
        Origin::Ordered(order) => order.0.as_str().to_owned(),
        Origin::Asked(question) => question.0.as_str().to_owned(),
        _ => String::new(),
    }
}

/// The verdict that `judge` gives on present beliefs, or `unknown` if the agent itself might come to another.
pub fn afterwards<U: Above>(
    mind: &mut Mind<U>,
    unknown: Candidate,
    judge: impl FnOnce(&mut Mind<U>) -> Candidate,
) -> Candidate {
    let before = mind.out.steps;
    if before > ALL_STEPS {
        return unknown.because("the conditions before it took too long");
    }
    (mind.out.unrepeatable, mind.out.passed_over, mind.out.reach) = (false, None, None);
    let verdict = judge(mind);
    if mind.out.unrepeatable {
        unknown.because("it draws a random number, or asks the host or the world")
    } else if mind.out.steps - before > QUERY_STEPS {
        unknown.because("it takes too long")
    } else {
        verdict
    }
}
