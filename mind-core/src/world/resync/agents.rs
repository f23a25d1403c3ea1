//! Which spawns of a resync frame are agents that the minds remember.

use std::collections::{BTreeMap, BTreeSet};

use mind_lang::ir::Name;

use super::{RunningActions, dormant};
use crate::agent::Agent;
use crate::frame::{AgentId, BodyFrame, ProblemKind, Spawn};
use crate::world::World;

/// Gives the remembered agents their new ids and bodies, and leaves the spawns that are new. The others lie
/// dormant if it is said what becomes of their actions, and are despawned if not.
pub(super) fn recognise(world: &mut World, frame: &mut BodyFrame, dormancy: Option<RunningActions>) {
    if dormancy.is_some() {
        // Nobody is to lie dormant while waiting for one.
        world.run_errands();
    }
    let mut taken: BTreeSet<AgentId> = world.errands.made.clone();
    let mut known: BTreeMap<u32, (AgentId, Option<u32>)> = BTreeMap::new();
    // To a game that has begun again all of them were dormant, so it can forget any.
    let forgotten: BTreeSet<&String> = frame.forget.iter().collect();
    let is_kept = |spawn: &Spawn| dormancy.is_none() || !(frame.forget_all || forgotten.contains(&spawn.name));
    frame.spawns.retain(|spawn| {
        let is_free = taken.insert(spawn.id);
        let place = remembered(world, spawn).filter(|place| is_free && is_kept(spawn) && !known.contains_key(place));
        known.extend(place.map(|place| (place, (spawn.id, body_of_kind(world, &spawn.body)))));
        place.is_none()
    });
    let mut new_ids = BTreeMap::new();
    for place in 0..world.places.len() as u32 {
        let Some(old) = world.places[place as usize].as_ref().map(|seat| seat.agent.id) else { continue };
        match (known.get(&place), dormancy) {
            (Some((id, _)), _) => _ = new_ids.insert(old, *id),
            _ if world.errands.made(old) => _ = new_ids.insert(old, old),
            (None, Some(actions)) => dormant::lay_dormant(world, place, actions),
            (None, None) => world.despawn(old),
        }
    }
    renumber(world, &new_ids);
    for (place, (id, body)) in known {
        world.place_mut(place).into_iter().for_each(|seat| (seat.agent.id, seat.agent.body) = (id, body));
        check_fit(world, place);
    }
}

fn remembered(world: &World, spawn: &Spawn) -> Option<u32> {
    let place = *world.shared.names.get(&Name::new(&spawn.name))?;
    let agent = &world.places[place as usize].as_ref()?.agent;
    (is_meant(world, spawn, agent) && !world.errands.made(agent.id)).then_some(place)
}

/// For a spawn with the agent's name.
pub(super) fn is_meant(world: &World, spawn: &Spawn, agent: &Agent) -> bool {
    let has_body = spawn.body.is_empty() || body_of_kind(world, &spawn.body).is_some();
    has_body && world.shared.program(agent.program).kind == spawn.mind
}

pub(super) fn body_of_kind(world: &World, kind: &str) -> Option<u32> {
    world.shared.bodies.iter().position(|body| body.manifest.kind == kind).map(|body| body as u32)
}

/// All at once, as two agents may have swapped their ids.
fn renumber(world: &mut World, new_ids: &BTreeMap<AgentId, AgentId>) {
    let follow = |id: &mut AgentId| new_ids.get(id).map(|new| *id = *new).is_some();
    world.ids = new_ids.iter().filter_map(|(old, new)| Some((*new, *world.ids.get(old)?))).collect();
    world.queries.retain(|_, (agent, ..)| follow(agent));
    world.errands.pending.retain_mut(|(agent, ..)| follow(agent));
    world.errands.deaths =
        world.errands.deaths.iter().filter_map(|(time, old)| Some((*time, *new_ids.get(old)?))).collect();
}

/// An agent whose program does not fit its new body keeps its memories. Only the steps that it cannot take fail.
pub(super) fn check_fit(world: &mut World, place: u32) {
    let Some(agent) = world.places[place as usize].as_ref().map(|seat| &seat.agent) else { return };
    let (id, name, program, body) = (agent.id, agent.name.clone(), agent.program, agent.body);
    let newest = world.minds.get(&world.shared.program(agent.program).kind).copied().unwrap_or(program);
    let is_told = body.is_some_and(|body| world.fits.contains_key(&(newest, body)));
    match world.fit(newest, body, &[]) {
        Ok(_) if newest != program && !world.reloaded.contains(&newest) => world.reloaded.push(newest),
        Err(why) if !is_told => {
            world.problem(ProblemKind::Fault, Some(id), format!("`{}` is back, but {why}", name.as_str()))
        }
        _ => {}
    }
}
