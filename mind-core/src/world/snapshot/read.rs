//! Sections to a world. Whatever they hold, the result is an error or a world that is safe to run.
//!
//! The exception is a paused query, which is not audited. A save's is dropped, so only a checkpoint can bring one.

use std::collections::BTreeSet;

use mind_lang::ir::TermTable;
use serde::de::DeserializeOwned;

use super::agents::Reader;
use super::container::Kind;
use super::layers::{Exact, LAYOUT, Stable};
use super::{Restored, container, layout1, programs};
use crate::audit::{Audit, HIGHEST_COUNT, Sound, ensure};
use crate::settings::Settings;
use crate::shared::{Body, Shared};
use crate::world::errands::Errands;
use crate::world::input::check_literal;
use crate::world::{Seat, World, guesses};

/// How many parts of terms, beliefs and the like a save may stand for: some for any, and more for each of its bytes.
const WORK: (u64, u64) = (16 << 20, 1024);

fn unpack<T: DeserializeOwned>(section: &[u8]) -> Sound<T> {
    let mut deserializer = rmp_serde::Deserializer::from_read_ref(section);
    // Terms are flat, so nothing sound nests deeper.
    // Paused searches inside one another take two levels each.
    deserializer.set_max_depth(112);
    T::deserialize(&mut deserializer).map_err(|error| error.to_string().chars().take(200).collect())
}

impl Exact<Seat> {
    /// For a snapshot whose own cannot be used.
    fn blank(agents: usize) -> Exact<Seat> {
        let (free, awake, restless, restarted, busy, askers, stop, errands, answer, next_turn) = Default::default();
        let places = (1..=agents as u64).map(|age| Some(Seat { age, ..Seat::default() })).collect();
        Exact {
            places,
            spawned: agents as u64,
            free,
            awake,
            restless,
            restarted,
            busy,
            askers,
            stop,
            errands,
            answer,
            next_turn,
        }
    }

    fn audit(&self, agents: usize, audit: &mut Audit) -> Sound {
        let mut free = self.free.clone();
        free.sort_unstable();
        let vacant = (0..).zip(&self.places).filter(|(_, seat)| seat.is_none()).map(|(place, _)| place);
        ensure(self.places.len() == agents + free.len() && vacant.eq(free), "its layers differ in their agents")?;
        let woken = self.awake.iter().chain(&self.restless).map(|(_, place)| place);
        ensure(woken.chain(&self.restarted).all(|place| (*place as usize) < self.places.len()), "an agent is missing")?;
        audit.spend(self.errands.pending.len() as u64 * 1000)?;
        ensure(self.spawned < HIGHEST_COUNT && self.errands.is_sound(), "a count is too high")
    }
}

pub(super) fn read(world: &World, kind: Kind, bytes: &[u8], most_bytes: u64) -> Sound<Restored> {
    let refused = |why: String| format!("the {} cannot be used: {why}", kind.name());
    let [terms, stable, exact, extra] = container::open(kind, bytes, most_bytes).map_err(refused)?;
    let budget = match kind {
        Kind::Save => WORK.0 + WORK.1 * bytes.len() as u64,
        Kind::Parked => WORK.0 / 16 + WORK.1 * bytes.len() as u64,
        Kind::Checkpoint => u64::MAX,
    };
    let build = || {
        let mut terms = TermTable::terms(unpack(&terms)?)?;
        let (stable, exact) = TermTable::reading(&mut terms, || -> Sound<_> {
            let stable: Stable = unpack(&stable)?;
            let exact = match stable.layout {
                LAYOUT => Some(unpack(&exact)?),
                1 => Some(layout1::convert(unpack(&exact)?)),
                _ => None,
            };
            Ok((stable, exact))
        })?;
        build(world, kind, stable, exact, Audit { budget })
    };
    let (world, exact) = build().map_err(refused)?;
    Ok(Restored { world, exact, extra })
}

fn build(
    reader: &World,
    kind: Kind,
    mut stable: Stable,
    exact: Option<Exact<Seat>>,
    mut audit: Audit,
) -> Sound<(World, bool)> {
    let (has_stacks, agents) = (exact.is_some(), std::mem::take(&mut stable.agents));
    let mut exact = exact.unwrap_or_else(|| Exact::blank(agents.len()));
    exact.audit(agents.len(), &mut audit)?;
    if kind != Kind::Checkpoint {
        let Settings { trace, limits, .. } = reader.shared.settings.clone();
        if agents.len() > limits.agents {
            return Err(format!("it passes the limit of {} agents in a world", limits.agents));
        }
        stable.settings = Settings { trace, limits, ..stable.settings };
        (stable.reloaded, stable.operations, exact.answer) = Default::default();
    }
    let (versions, predicates) = (std::mem::take(&mut stable.programs), std::mem::take(&mut stable.predicates));
    let places = std::mem::take(&mut exact.places);
    let mut world = without_agents(reader, stable, exact, &mut audit)?;
    let (found, patches) = programs::find_programs(reader, kind, versions, &mut world, &mut audit)?;
    let are_there = |place: &u32| world.shared.programs.get(*place as usize).is_some_and(|loaded| loaded.serial != 0);
    world.minds.retain(|name, place| are_there(place) && world.shared.programs[*place as usize].kind == *name);
    world.reloaded.retain(are_there);
    if kind == Kind::Save {
        for (name, place) in &reader.minds {
            if !world.minds.contains_key(name) {
                world.add_mind(name, reader.shared.programs[*place as usize].program.clone());
            }
        }
    }
    let is_exact =
        Reader::new(kind, has_stacks, found, patches, predicates, audit)?.settle(&mut world, agents, places)?;
    audit_ledgers(&world)?;
    if kind != Kind::Checkpoint || !is_exact {
        guesses::forget_all(&mut world);
    }
    Ok((world, is_exact))
}

fn without_agents(world: &World, stable: Stable, exact: Exact<Seat>, audit: &mut Audit) -> Sound<World> {
    let counts = [stable.frame, stable.last_action, stable.last_query, stable.agents_made, stable.plans_added];
    let are_low = counts.iter().all(|count| *count <= HIGHEST_COUNT) && stable.programs_added < u32::MAX / 2;
    ensure(are_low && stable.ahead <= stable.now, "a count is too high")?;
    audit.whole(stable.percepts.iter().chain(stable.mail.iter().map(|mail| &mail.content)))?;
    stable.percepts.iter().try_for_each(|percept| check_literal("a percept", percept, true))?;
    stable.resync.iter().try_for_each(|resync| Body::all(resync.bodies.clone()).map(drop))?;
    let askers = exact.askers.into_iter().chain(std::iter::repeat(Default::default()));
    let queries = stable.queries.into_iter().zip(askers);
    let shared = Shared {
        settings: stable.settings,
        now: stable.now,
        frame: stable.frame,
        added: (stable.programs_added, stable.plans_added),
        bodies: Body::all(stable.bodies)?,
        internal_actions: world.shared.internal_actions.clone(),
        directory: stable.directory,
        ..Shared::default()
    };
    Ok(World {
        shared,
        executor: world.executor.clone(),
        minds: stable.minds,
        reloaded: stable.reloaded,
        free: exact.free,
        spawned: exact.spawned,
        tick: stable.tick,
        ahead: stable.ahead,
        resync: stable.resync,
        restarted: exact.restarted,
        awake: exact.awake,
        restless: exact.restless,
        busy: exact.busy,
        next_turn: exact.next_turn,
        mail: stable.mail,
        departed: stable.departed,
        operations: stable.operations,
        last_percept: stable.percepts.len() as u64,
        percepts: stable.percepts.into_iter().zip(1..).collect(),
        actions: stable.orphans.iter().map(|(_, action)| (*action, None)).collect(),
        orphans: stable.orphans.into(),
        queries: queries.map(|((id, agent), (stack, number))| (id, (agent, stack, number))).collect(),
        last_action: stable.last_action,
        last_query: stable.last_query,
        stop: exact.stop,
        errands: Errands { made_so_far: stable.agents_made, reader: world.errands.reader.clone(), ..exact.errands },
        frame: exact.answer,
        ..World::default()
    })
}

fn audit_ledgers(world: &World) -> Sound {
    ensure(world.actions.keys().all(|action| (1..=world.last_action).contains(action)), "an action was never started")?;
    ensure(world.queries.keys().all(|query| *query <= world.last_query), "a query was never asked")?;
    let awake: BTreeSet<u32> = world.awake.iter().map(|(_, place)| *place).collect();
    let is_listed = |(place, seat): (u32, &Option<triomphe::Arc<Seat>>)| {
        seat.as_deref().is_none_or(|seat| !seat.awake || awake.contains(&place))
    };
    ensure((0..).zip(&world.places).all(is_listed), "an agent is awake and is not")
}
