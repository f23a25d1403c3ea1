//! Settles what agents want of each other, within the frame: claims, and joint behaviors.
//!
//! Agents think, the world answers, and those who got an answer think again. All of that but the thinking is on one thread,
//! in an order that follows from the agents' ages, so the number of threads changes nothing. Agents with claims or joint
//! behaviors start their actions last.

mod claims;
mod deadlock;
mod joints;

use std::collections::{BTreeMap, BTreeSet};

use mind_lang::Term;
use mind_lang::ir::Name;

use super::World;
use crate::agent::Agent;
use crate::effect::Members;

/// How often the world answers in one frame. Whoever is answered last thinks in the next.
const ROUNDS: usize = 32;

/// It follows from the agents and the world's percepts, and nothing in it is due between two frames.
#[derive(Clone, Default)]
pub(super) struct Company {
    /// The agents whose records may have changed.
    changed: Vec<Name>,
    /// Joint behaviors that a member has ended or left, each with whether that is success.
    parted: Vec<(Members, bool)>,
    /// The places of the agents who would start an action.
    held: Vec<u32>,
    has_new_game_claims: bool,
    game_claims: BTreeMap<Term, u32>,
    joints: joints::Joints,
}

impl Company {
    pub fn attend_to(&mut self, name: &Name) {
        if self.changed.last() != Some(name) {
            self.changed.push(name.clone());
        }
    }

    pub fn hold(&mut self, place: u32) {
        self.held.push(place);
    }

    pub fn part(&mut self, members: Members, is_success: bool) {
        self.parted.push((members, is_success));
    }

    /// For an agent that comes or goes.
    pub fn attend_to_all_of(&mut self, agent: &Agent, has_joints: bool, leaves: bool) {
        if has_joints || !agent.claims().is_empty() {
            self.attend_to(&agent.name);
        }
        self.parted
            .extend(crate::behaviors::company::joints::parting(agent).filter(|_| leaves).map(|all| (all, false)));
    }

    pub fn note_game_claims(&mut self) {
        self.has_new_game_claims = true;
    }

    #[inline]
    pub fn is_due(&self) -> bool {
        self.has_news() || !self.held.is_empty()
    }

    #[inline]
    fn has_news(&self) -> bool {
        !self.changed.is_empty() || !self.parted.is_empty() || self.has_new_game_claims
    }

    #[cfg(test)]
    pub fn size(&self) -> usize {
        self.changed.len() + self.parted.len() + self.held.len() + self.joints.size()
    }
}

fn agent_named<'w>(world: &'w World, name: &Name) -> Option<(u32, &'w Agent)> {
    let place = *world.shared.names.get(name)?;
    Some((place, &world.places[place as usize].as_ref()?.agent))
}

/// After the agents have thought, with `spent` steps.
#[inline(never)]
pub(super) fn keep_company(world: &mut World, mut spent: u64) {
    for round in 1.. {
        settle(world);
        let is_last = round == ROUNDS || spent >= world.frame_steps();
        if is_last {
            put_off_awake(world);
        }
        world.shared.is_settled = world.awake.is_empty();
        if world.shared.is_settled {
            std::mem::take(&mut world.company.held).into_iter().for_each(|place| _ = world.with(place, |_| ()));
        }
        if world.awake.is_empty() {
            break;
        }
        let (was_busy, next_turn) = (world.busy, std::mem::take(&mut world.next_turn));
        // What has been thought out is carried out, whatever is left of the budget.
        spent = if world.shared.is_settled { spent.saturating_add(world.think(0)) } else { world.think(spent) };
        world.busy |= was_busy;
        world.next_turn = if next_turn == 0 { world.next_turn } else { next_turn };
        if is_last {
            settle(world);
            put_off_awake(world);
            break;
        }
    }
    world.shared.is_settled = false;
    let mut seen = BTreeSet::new();
    world.restless.retain(|agent| seen.insert(*agent));
}

/// For a frame in which nobody thinks.
pub(super) fn settle_unthought(world: &mut World) {
    settle(world);
    put_off_awake(world);
}

fn put_off_awake(world: &mut World) {
    let (awake, next_turn) = (std::mem::take(&mut world.awake), world.next_turn);
    world.put_off(&awake);
    world.next_turn = next_turn;
}

fn settle(world: &mut World) {
    while world.company.has_news() {
        joints::tell_of_partings(world);
        if std::mem::take(&mut world.company.has_new_game_claims) {
            claims::count_game_claims(world);
        }
        let (mut changed, mut seen) = (std::mem::take(&mut world.company.changed), BTreeSet::new());
        changed.retain(|name| seen.insert(name.clone()));
        for name in &changed {
            claims::index(world, name);
            joints::index(world, name);
            let awaits =
                agent_named(world, name).filter(|(_, it)| it.upper().is_some_and(|own| own.wishes.awaits_world));
            awaits
                .map(|(place, _)| place)
                .map(|place| world.with(place, |mind| mind.agent.wishes().awaits_world = false));
        }
        claims::grant(world);
        joints::attend(world, &changed);
        deadlock::break_one(world);
    }
}

/// For a world that has just been read. Unless all its agents go on exactly, some may have let go of things.
pub(super) fn find_company(world: &mut World, is_exact: bool) {
    world.shared.has_company = world.shared.programs.iter().any(|loaded| loaded.has_company);
    let agents = world.places.iter().flatten().map(|seat| &seat.agent);
    world.shared.has_company |= agents.flat_map(|agent| agent.behaviors()).any(|running| running.company.is_some());
    claims::count_game_claims(world);
    let names: Vec<Name> = world.places.iter().flatten().map(|seat| seat.agent.name.clone()).collect();
    let earlier = std::mem::take(&mut world.awake);
    for name in &names {
        claims::index(world, name);
        joints::index(world, name);
    }
    if is_exact {
        claims::forget_news(world);
    } else {
        names.iter().for_each(|name| claims::retry(world, name));
        world.company.changed.extend(names);
        settle(world);
    }
    put_off_awake(world);
    world.awake = earlier;
}
