//! Which goals of a resync frame the agents are pursuing already.

use std::collections::BTreeMap;

use mind_lang::Term;
use mind_lang::ir::Trigger;

use crate::agent::Mind;
use crate::frame::{AgentId, GoalChange, GoalId};
use crate::intentions::{EventKind, Origin, events};
use crate::world::World;

/// Takes out the goals that are pursued under their ids. The others that were given go on without one.
pub(super) fn match_goals(world: &mut World, places: &[u32], changes: &mut Vec<(AgentId, GoalChange)>) {
    let mut given: BTreeMap<(AgentId, GoalId), Term> = BTreeMap::new();
    for (agent, change) in changes.iter() {
        if let GoalChange::Add { id, goal, .. } = change {
            given.entry((*agent, *id)).or_insert_with(|| goal.standalone());
        }
    }
    let mut pursued: BTreeMap<(AgentId, GoalId), Option<i32>> = BTreeMap::new();
    for &place in places {
        world.with(place, |mind| {
            let agent = mind.agent.id;
            // A body that has begun again may use an id for another goal.
            disown_goals(mind, |id, goal, priority| {
                given.get(&(agent, id)) != Some(goal) || pursued.insert((agent, id), priority).is_some()
            });
        });
    }
    changes.retain_mut(|(agent, change)| {
        let GoalChange::Add { id, priority, .. } = *change else { return true };
        let Some(had) = pursued.remove(&(*agent, id)) else { return true };
        priority.filter(|_| priority != had).map(|priority| *change = GoalChange::Prioritise(id, priority)).is_some()
    });
}

/// Has nobody told of the given goals that `is_forgotten` picks, by id, goal and the priority that was given.
fn disown_goals(mind: &mut Mind, mut is_forgotten: impl FnMut(GoalId, &Term, Option<i32>) -> bool) {
    // A pending goal has nothing but its origin to hold its priority.
    let mut at = 0;
    while let Some(event) = mind.agent.events.get(at) {
        let is_given = matches!(event.kind, EventKind::New(Trigger::Achieve, _, Origin::Given(..)));
        at += usize::from(!is_given || events::open_event(mind, at));
    }
    for id in mind.agent.stacks.ids() {
        let intention = &mut mind.agent.stacks[id].intention;
        if matches!(intention.origin, Origin::Given(id, priority) if is_forgotten(id, &intention.goal, priority)) {
            intention.origin = Origin::Nobody;
        }
    }
}
