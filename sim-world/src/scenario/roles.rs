//! Tells a checker which minds a world uses, and what it will give them.

use super::model::{Change, Model};
use body_client::Spawn;

pub(super) fn cast(model: &Model) -> Vec<Spawn> {
    let mut cast = Vec::new();
    let mut add = |spawn: Spawn, personalities: &[usize]| {
        cast.extend(personalities.is_empty().then(|| spawn.clone()));
        for personality in personalities.iter().map(|&personality| &model.personalities[personality]) {
            let mut spawn = spawn.clone();
            spawn.personality.clone_from(&personality.overrides);
            spawn.beliefs.extend(personality.beliefs.iter().cloned());
            cast.push(spawn);
        }
    };
    for group in &model.groups {
        let kind = &model.kinds[group.kind];
        let (Some(agent), Some(body), Some(name)) = (&group.agent, &kind.body, group.names.first()) else { continue };
        let mut spawn = Spawn::new(name, &agent.mind, &kind.name);
        spawn.beliefs.clone_from(&agent.beliefs);
        let given = model.orders.iter().filter(|order| matches!(order.change, Change::Give(_)));
        spawn.goals =
            given.filter(|order| group.names.contains(&order.agent)).map(|order| order.goal.clone()).collect();
        spawn.goals.dedup();
        add(spawn, if agent.personality.is_some() { agent.personality.as_slice() } else { &body.personalities });
    }
    for (kind, body) in model.kinds.iter().filter_map(|kind| Some((kind, kind.body.as_ref()?))) {
        add(Spawn::new("", &body.mind, &kind.name), &body.personalities);
    }
    cast
}
