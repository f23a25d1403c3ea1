//! A behavior may hold one thing while one below it waits for another. This finds agents who so wait for each other.

use std::collections::{BTreeMap, BTreeSet};

use mind_lang::Term;
use mind_lang::ir::Name;

use super::agent_named;
use crate::behaviors::company::claims;
use crate::effect::StackId;
use crate::shared::bookings::{Purpose, Slot};
use crate::shared::registry::Waiting;
use crate::world::World;

/// A request in the queue, and the things that its agent cannot let go before that is granted, each with its holder.
struct Stuck<'w> {
    waiting: &'w Waiting,
    keeps: Vec<(&'w Term, StackId)>,
}

fn stuck<'w>(world: &'w World, name: &Name) -> Vec<Stuck<'w>> {
    let (Some((_, agent)), entries) = (agent_named(world, name), world.shared.registry.entries_of(name)) else {
        return Vec::new();
    };
    let waiting =
        entries.iter().filter(|entry| entry.purpose == Purpose::Claims).filter_map(|entry| entry.waiting.as_ref());
    let stuck = |waiting: &'w Waiting| {
        let behind = claims::held_up_by(agent, waiting.turn.stack);
        let holders = entries.iter().filter(|entry| behind.contains(&entry.stack));
        Stuck {
            waiting,
            keeps: holders.flat_map(|entry| entry.held.iter().map(|slot| (&slot.thing, entry.stack))).collect(),
        }
    };
    let is_live =
        |it: &&Waiting| !it.request.is_timed && agent.behavior(it.turn.stack).is_some_and(|own| own.ending.is_none());
    waiting.filter(is_live).map(stuck).filter(|stuck| !stuck.keeps.is_empty()).collect()
}

/// Fails the holder whose agent came last. If more must give way, that shows once it has.
pub(super) fn break_one(world: &mut World) {
    let registry = &world.shared.registry;
    if registry.entangled.len() < 2 {
        return;
    }
    let mut knot: Vec<Stuck> = registry.entangled.iter().flat_map(|name| stuck(world, name)).collect();
    loop {
        let mut keepers = BTreeMap::<&Term, BTreeSet<&Name>>::new();
        for Stuck { waiting, keeps } in &knot {
            keeps.iter().for_each(|(thing, _)| _ = keepers.entry(thing).or_default().insert(&waiting.turn.name));
        }
        let count = knot.len();
        knot.retain(|Stuck { waiting, .. }| {
            let is_kept = |slot: &Slot| {
                keepers.get(&slot.thing).is_some_and(|all| {
                    all.len() - usize::from(all.contains(&waiting.turn.name)) >= slot.capacity as usize
                })
            };
            waiting.request.sets.iter().all(|set| {
                // Two wants of one class need two things.
                set.iter().any(|want| {
                    let rivals = set.iter().filter(|other| other.class == want.class).count();
                    let open = want.slots.iter().filter(|slot| !is_kept(slot)).count();
                    open < rivals && open < want.slots.len()
                })
            })
        });
        if knot.len() == count {
            break;
        }
    }
    let wanted: BTreeSet<&Term> =
        knot.iter().flat_map(|it| it.waiting.request.slots()).map(|slot| &slot.thing).collect();
    let holders = knot
        .iter()
        .filter_map(|it| Some((&it.waiting.turn, it.keeps.iter().find(|(thing, _)| wanted.contains(thing))?.1)));
    let Some((turn, holder)) = holders.max_by_key(|(turn, _)| *turn) else { return };
    agent_named(world, &turn.name)
        .map(|(place, _)| place)
        .map(|place| world.with(place, |mind| claims::break_deadlock(mind, holder)));
}
