//! An agent that comes back in a still frame is an *arrival*: its body may not have told all that it perceives before
//! the first tick. So its percepts are collected until a frame in which it thinks, and only then compared with its beliefs.

use std::collections::{BTreeMap, BTreeSet};

use mind_lang::Term;

use super::percepts;
use crate::agent::{Agent, Mind};
use crate::beliefs::PERCEPT;
use crate::frame::{AgentId, BodyFrame, Percept};
use crate::intentions::{Arrival, believe};
use crate::world::World;
use crate::world::input::check_literal;

/// For agents that come back in this frame. `signed` are percepts that have ceased in any case.
pub(super) fn arrive(world: &mut World, places: &[u32], frame: &BodyFrame, signed: &[Term]) {
    for &place in places {
        world.place_mut(place).into_iter().for_each(|seat| forget(&mut seat.agent));
    }
    if !frame.still {
        return percepts::forget_own_percepts(world, places, &frame.percepts, signed);
    }
    for &place in places {
        world.arrivals.insert(place);
        world.with(place, |mind| {
            mind.agent.more().arrival = Some(Box::default());
            signed.iter().for_each(|percept| believe::perceive(mind, percept, false, &PERCEPT));
        });
    }
}

pub(in crate::world) fn forget(agent: &mut Agent) {
    agent.more.iter_mut().for_each(|more| more.arrival = None);
}

/// What an arrival alone perceives so far.
pub(in crate::world) fn collected(agent: &Agent) -> Option<&[Term]> {
    Some(&agent.more.as_ref()?.arrival.as_ref()?.percepts)
}

/// Takes the arrivals' own percepts out of a frame. Unless it is still, it then gets all that hold for them.
#[cold]
pub(in crate::world) fn attend(world: &mut World, frame: &mut BodyFrame) {
    let arrival = |place: &u32| {
        let agent = &world.places.get(*place as usize)?.as_ref()?.agent;
        Some((agent.id, (*place, Holding::of(collected(agent)?))))
    };
    let mut arrivals: BTreeMap<AgentId, (u32, Holding)> = world.arrivals.iter().filter_map(arrival).collect();
    let most = world.shared.settings.limits.beliefs;
    frame.percepts.retain(|percept| {
        let own = percept.agent.and_then(|agent| arrivals.get_mut(&agent));
        // A bad one is left to be refused as any other.
        !own.is_some_and(|(_, own)| check_literal("", &percept.term, true).is_ok() && own.change(percept, most))
    });
    let places = Vec::from_iter(BTreeSet::from_iter(arrivals.values().map(|(place, _)| *place)));
    world.arrivals = places.iter().copied().filter(|_| frame.still).collect();
    let mut all = Vec::new();
    for (agent, (place, holding)) in arrivals {
        let Some(seat) = world.place_mut(place) else { continue };
        if frame.still {
            seat.agent.more().arrival = Some(Box::new(Arrival { percepts: holding.in_order() }));
        } else {
            forget(&mut seat.agent);
            all.extend(holding.in_order().into_iter().map(|term| Percept { agent: Some(agent), term, holds: true }));
        }
    }
    if !frame.still {
        frame.percepts.append(&mut all);
        percepts::forget_own_percepts(world, &places, &frame.percepts, &[]);
        places.into_iter().for_each(|place| world.show_world(place));
    }
}

/// The changes that an agent's percepts have yet to make to its beliefs, for a question to a copy of it.
pub(in crate::world) fn foresee(world: &World, agent: &Agent) -> impl FnOnce(&mut Mind) + use<> {
    let changes = collected(agent).map(|own| {
        let holding: Vec<Term> = world.percepts.keys().chain(own).cloned().collect();
        (percepts::ceased(agent, &percepts::by_audience(&[], &holding)), holding)
    });
    move |mind| {
        let (gone, holding) = changes.unwrap_or_default();
        gone.iter().for_each(|percept| believe::perceive(mind, percept, false, &PERCEPT));
        holding.iter().for_each(|percept| believe::perceive(mind, percept, true, &PERCEPT));
    }
}

/// Percepts, each with when it came.
struct Holding {
    since: BTreeMap<Term, usize>,
    count: usize,
}

impl Holding {
    fn of(percepts: &[Term]) -> Holding {
        Holding { since: percepts.iter().cloned().zip(0..).collect(), count: percepts.len() }
    }

    /// Says whether it had room.
    fn change(&mut self, Percept { term, holds, .. }: &Percept, most: usize) -> bool {
        if !holds {
            self.since.remove(term);
        } else if self.since.len() < most {
            self.count += 1;
            self.since.entry(term.clone()).or_insert(self.count);
        } else {
            return false;
        }
        true
    }

    fn in_order(self) -> Vec<Term> {
        let mut percepts = Vec::from_iter(self.since);
        percepts.sort_unstable_by_key(|(_, since)| *since);
        percepts.into_iter().map(|(percept, _)| percept).collect()
    }
}
