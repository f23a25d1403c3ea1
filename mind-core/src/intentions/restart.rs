//! The goals from which an agent can begin again, when its stacks are of no use: under an edited program.

use mind_lang::Term;
use mind_lang::ir::{Name, Trigger};
use serde::{Deserialize, Serialize};

use super::above::Above;
use super::events::{EventKind, Origin};
use super::mind::Mind;
use super::stack::{Outcome, Stack};
use super::state::Agent;
use super::{events, plans, schedule};
use crate::effect::StackId;
use crate::frame::GoalId;

/// It stands in a snapshot's stable layer.
#[derive(Serialize, Deserialize)]
pub(crate) struct TopGoal {
    /// Standalone.
    pub goal: Term,
    /// If the body gave it.
    pub id: Option<GoalId>,
    /// Whoever sent it in a message, and wants to hear how it ends.
    ordered_by: Option<Name>,
    /// In place of the written ones.
    priority: Option<i32>,
    suspended: bool,
    /// It has ended, and only its behaviors' closing phases are left.
    pub over: bool,
}

impl TopGoal {
    fn new(goal: Term, origin: &Origin) -> TopGoal {
        let mut top = TopGoal { goal, id: None, ordered_by: None, priority: None, suspended: false, over: false };
        match origin {
            Origin::Given(id, priority) => (top.id, top.priority) = (Some(*id), *priority),
            Origin::Ordered(order) => top.ordered_by = Some(order.0.clone()),
            Origin::Operator(priority) => top.priority = *priority,
            _ => {}
        }
        top
    }

    /// An intention that a belief began goes on from its first goal, as the belief is not news any more.
    fn of(root: &Stack) -> Option<TopGoal> {
        let intention = &root.intention;
        let goal = root.first_goal()?;
        let (priority, suspended, over) = (intention.priority, intention.suspended, root.is_ending());
        Some(TopGoal { priority, suspended, over, ..TopGoal::new(goal, &intention.origin) })
    }
}

impl<U: Above> Agent<U> {
    /// Oldest first.
    pub fn top_goals(&self, is_own: impl Fn(StackId) -> bool) -> Vec<TopGoal> {
        let stacks = self.stacks.ids().into_iter().map(|id| &self.stacks[id]);
        let roots =
            stacks.filter(|stack| stack.parent.is_none() && stack.intention.within.is_none() && is_own(stack.id));
        let pending = self.events.iter().filter_map(|event| match &event.kind {
            EventKind::New(Trigger::Achieve, goal, origin) => Some(TopGoal::new(goal.clone(), origin)),
            _ => None,
        });
        roots.filter_map(TopGoal::of).chain(pending).collect()
    }
}

/// A goal that the program has no plan for any more is left out, unless somebody waits to hear of it.
pub fn restart_goal(mind: &mut Mind<impl Above>, top: TopGoal) {
    let origin = match (top.id, top.ordered_by) {
        (Some(id), _) => Origin::Given(id, top.priority),
        (_, Some(sender)) => Origin::Ordered(Box::new((sender, top.goal.annotated(Term::Nil)))),
        _ if top.goal.key().is_some_and(|key| plans::has_plans(mind, Trigger::Achieve, key)) => Origin::Nobody,
        _ => return,
    };
    if top.over {
        return events::tell_origin(mind, origin, &Outcome::Dropped, None);
    }
    if let Some(id) = events::open_intention(mind, Trigger::Achieve, top.goal, origin) {
        let intention = &mut mind.agent.stacks[id].intention;
        (intention.priority, intention.suspended) = (top.priority, top.suspended);
        mind.agent.more().has_given_priority |= top.priority.is_some();
        schedule::schedule(mind, id);
    }
}
