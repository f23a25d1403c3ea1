//! Keeps the registry up with the agents, and grants their requests in turn.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use mind_lang::Term;
use mind_lang::ir::Name;

use super::agent_named;
use crate::agent::Agent;
use crate::behaviors::company::claims;
use crate::behaviors::objects::reserving;
use crate::beliefs::{GAME_CLAIMS, QUEUE};
use crate::effect::StackId;
use crate::shared::bookings::{Booking, Purpose};
use crate::shared::registry::{Entry, Registry, Turn};
use crate::world::World;

fn registry(world: &mut World) -> &mut Registry {
    Arc::make_mut(&mut world.shared.registry)
}

fn entries(world: &World, name: &Name) -> Vec<Entry> {
    let seat = world.shared.names.get(name).and_then(|place| world.places[*place as usize].as_ref());
    let Some((agent, age)) = seat.map(|seat| (&seat.agent, seat.age)) else { return Vec::new() };
    let (counts, mut entries) = (world.shared.program(agent.program).follows_queues, Vec::new());
    for running in agent.behaviors() {
        let entry = |purpose, booking: &Booking| {
            Entry::new((name, age), running.stack, purpose, booking, counts && purpose == Purpose::Claims)
        };
        let claimed = running.company.as_ref().map(|company| &company.claims.booking);
        entries.extend(
            claimed.filter(|it| !it.held.is_empty() || it.request.is_some()).map(|it| entry(Purpose::Claims, it)),
        );
        entries.extend(reserving::booking(agent, running).map(|booking| entry(Purpose::Needs, &booking)));
    }
    if agent.possession().is_some() {
        entries.retain_mut(|entry| {
            entry.waiting = None;
            !entry.held.is_empty()
        });
    }
    entries
}

/// An agent that has been away, or is a clone, loses the claims that others hold now.
pub(super) fn index(world: &mut World, name: &Name) {
    let mut own = entries(world, name);
    let is_lost = |it: &&Entry| {
        it.purpose == Purpose::Claims && !it.held.iter().all(|slot| world.shared.registry.has_room(slot, name))
    };
    let lost: Vec<StackId> = own.iter().filter(is_lost).map(|entry| entry.stack).collect();
    if !lost.is_empty() {
        take_away(world, name, lost);
        own = entries(world, name);
    }
    if !(own.is_empty() && world.shared.registry.entries_of(name).is_empty()) {
        registry(world).update(name, own);
    }
}

fn take_away(world: &mut World, name: &Name, behaviors: Vec<StackId>) {
    let Some((place, _)) = agent_named(world, name) else { return };
    world.with(place, |mind| {
        for id in behaviors {
            mind.agent.behavior(id).is_some().then(|| claims::lose(mind, id));
        }
    });
}

fn booking_mut<'a>(agent: &'a mut Agent, turn: &Turn) -> Option<&'a mut Booking> {
    agent.stacks.get(turn.stack)?;
    let running = agent.behavior_mut(turn.stack)?;
    match turn.purpose {
        Purpose::Claims => Some(&mut running.company.as_mut()?.claims.booking),
        Purpose::Needs => Some(&mut running.needs.used()?.acquiring.as_mut()?.reserved.booking),
    }
}

pub(super) fn grant(world: &mut World) {
    while world.shared.registry.has_news() {
        let Some((turn, reason)) = registry(world).pop_due() else { break };
        answer(world, &turn);
        reason.inspect(|thing| registry(world).pass_on(&turn, thing));
    }
    if world.shared.registry.has_news() {
        for name in registry(world).take_moved() {
            let follower = agent_named(world, &name).filter(|(_, agent)| agent.interest.may_meet(QUEUE));
            follower.map(|(place, _)| place).map(|place| world.with(place, |mind| mind.touch(QUEUE)));
        }
    }
}

fn answer(world: &mut World, turn: &Turn) -> Option<()> {
    let (place, registry) = (agent_named(world, &turn.name)?.0, &world.shared.registry);
    let waiting =
        registry.entries_of(&turn.name).iter().filter_map(|it| it.waiting.as_ref()).find(|it| it.turn == *turn)?;
    let granted = registry.choose(turn, &waiting.request);
    let seat = triomphe::Arc::make_mut(world.places[place as usize].as_mut()?);
    let booking = booking_mut(&mut seat.agent, turn)?;
    if granted.is_none() {
        registry.test_patience(turn, &waiting.request, &mut booking.patience);
    }
    if granted.is_some() || !booking.is_queued || turn.purpose == Purpose::Claims && waiting.request.may_be_partial() {
        world.with(place, |mind| match turn.purpose {
            Purpose::Claims => claims::take_answer(mind, turn.stack, granted),
            Purpose::Needs => reserving::take_answer(mind, turn.stack, granted),
        });
    }
    let own = entries(world, &turn.name);
    self::registry(world).update(&turn.name, own);
    Some(())
}

pub(super) fn retry(world: &mut World, name: &Name) {
    registry(world).retry(name);
}

/// Building the registry anew has changed nothing for anybody.
pub(super) fn forget_news(world: &mut World) {
    registry(world).forget_news();
}

/// The game's claims always succeed, so agents may lose theirs.
pub(super) fn count_game_claims(world: &mut World) {
    let mut counts = BTreeMap::<Term, u32>::new();
    for percept in world.percepts.keys().filter(|percept| percept.key() == Some(GAME_CLAIMS)) {
        *counts.entry(percept.args()[0].clone()).or_default() += 1;
    }
    let before = std::mem::replace(&mut world.company.game_claims, counts.clone());
    for thing in BTreeSet::from_iter(before.keys().chain(counts.keys()))
        .into_iter()
        .filter(|it| before.get(it) != counts.get(it))
    {
        registry(world).set_game_claims(thing, counts.get(thing).copied().unwrap_or(0));
        let mut holders: Vec<Name> = world.shared.registry.holders(thing).0.into_iter().cloned().collect();
        while let Some(name) = holders.pop().filter(|_| world.shared.registry.is_overfull(thing)) {
            let holds =
                |entry: &&Entry| entry.purpose == Purpose::Claims && entry.held.iter().any(|slot| slot.thing == *thing);
            let behaviors = entries(world, &name).iter().filter(holds).map(|entry| entry.stack).collect();
            take_away(world, &name, behaviors);
            index(world, &name);
        }
    }
}
