//! Which goals of a resync frame the agents are pursuing already.

use std::collections::BTreeMap;

use mind_lang::Term;
use mind_lang::ir::Trigger;

use crate::agent::Mind;
use crate::agent::steps::goals::prioritise;
use crate::frame::{AgentId, GoalChange, GoalId};
use crate::intentions::{EventKind, Origin, Stack, events};
use crate::world::World;

/// Takes out the goals that are pursued already. The others that a body once gave go on with no id, until
/// it [claims](claim) them.
pub(super) fn match_goals(world: &mut World, places: &[u32], changes: &mut Vec<(AgentId, GoalChange)>) {
    let mut given: BTreeMap<AgentId, BTreeMap<GoalId, Term>> = BTreeMap::new();
    for (agent, change) in changes.iter() {
        if let GoalChange::Add { id, goal, .. } = change {
            given.entry(*agent).or_default().entry(*id).or_insert_with(|| goal.standalone());
        }
    }
    let mut pursued: BTreeMap<(AgentId, GoalId), Option<i32>> = BTreeMap::new();
    for &place in places {
        world.with(place, |mind| {
            let agent = mind.agent.id;
            let found = adopt(mind, given.remove(&agent).unwrap_or_default());
            pursued.extend(found.into_iter().map(|(id, priority)| ((agent, id), priority)));
        });
    }
    changes.retain_mut(|(agent, change)| {
        let GoalChange::Add { id, priority, .. } = *change else { return true };
        let Some(had) = pursued.remove(&(*agent, id)) else { return true };
        priority.filter(|_| priority != had).map(|priority| *change = GoalChange::Prioritise(id, priority)).is_some()
    });
}

/// Gives the ids of these goals to the intentions that pursue them, and tells those ids with the priorities that they
/// had. A body that has begun again may number its goals otherwise, so the id counts only among equal goals.
fn adopt(mind: &mut Mind, mut given: BTreeMap<GoalId, Term>) -> Vec<(GoalId, Option<i32>)> {
    // A pending goal has nothing but its origin to hold its priority.
    let mut at = 0;
    while let Some(event) = mind.agent.events.get(at) {
        let is_given = matches!(event.kind, EventKind::New(Trigger::Achieve, _, Origin::Given(..)));
        at += usize::from(!is_given || events::open_event(mind, at));
    }
    let (mut found, mut renumbered) = (Vec::new(), Vec::new());
    for stack in mind.agent.stacks.ids() {
        let intention = &mind.agent.stacks[stack].intention;
        let Origin::Given(id, priority) = intention.origin else { continue };
        if given.get(&id) == Some(&intention.goal) {
            given.remove(&id);
            found.push((id, priority));
        } else {
            renumbered.push((id, stack, priority));
        }
    }
    renumbered.sort_by_key(|(id, ..)| *id);
    for (_, stack, priority) in renumbered {
        let intention = &mut mind.agent.stacks[stack].intention;
        let id = given.extract_if(.., |_, goal| *goal == intention.goal).next().map(|(id, _)| id);
        intention.origin = id.map_or(Origin::Nobody, |id| Origin::Given(id, priority));
        intention.is_unclaimed = id.is_none();
        found.extend(id.map(|id| (id, priority)));
    }
    found
}

/// Gives a new goal's id to the oldest unclaimed intention that pursues it. Says whether there is one.
pub(in crate::world) fn claim(mind: &mut Mind, id: GoalId, goal: &Term, priority: Option<i32>) -> bool {
    let is_meant = |it: &&Stack| it.intention.is_unclaimed && it.intention.goal == *goal && !it.is_ending();
    let Some(root) = mind.agent.stacks.iter().filter(is_meant).map(|stack| stack.id).min() else { return false };
    let intention = &mut mind.agent.stacks[root].intention;
    let had = intention.priority;
    (intention.origin, intention.is_unclaimed) = (Origin::Given(id, priority.or(had)), false);
    priority.filter(|_| priority != had).into_iter().for_each(|priority| prioritise(mind, root, priority));
    true
}
