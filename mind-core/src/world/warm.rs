//! Fetches agents into the cache while those before them are worked on.
//!
//! An agent is a tree of small allocations, and in a large world none of them is in cache. Following it as the work goes
//! means waiting for each in turn. So each level of the tree is asked for one turn before the level below it is, and has
//! come by then. Nothing here changes anything.

use smallvec::SmallVec;

use super::{Seat, World};
use crate::cache::{fetch, fetch_start};

/// A world of fewer agents is mostly in cache as it is.
const LARGE: usize = 256;
/// How many items of a frame have their agents fetched together.
pub(super) const TOGETHER: usize = 16;
/// How many agents ahead the fetching begins.
const LEVELS: usize = 4;

#[inline]
pub(super) fn is_large(world: &World) -> bool {
    world.places.len() >= LARGE
}

/// What any input needs of the agents in these places.
pub(super) fn warm_for_input(world: &World, places: impl Iterator<Item = u32>) {
    let seats = places.filter_map(|place| world.places[place as usize].as_deref());
    let seats: SmallVec<[&Seat; TOGETHER]> = seats.inspect(|seat| fetch(*seat)).collect();
    seats.iter().for_each(|seat| seat.warm_agent());
    for more in seats.iter().filter_map(|seat| seat.agent.more.as_ref()) {
        fetch_start(&more.upper.wishes.actions[..], 4);
        fetch_start(&more.to_review[..], 1);
    }
}

/// What carrying out effects needs. `agent` gives the one that is so many turns ahead, if there is one.
#[inline]
pub(super) fn warm_for_effects<'p>(agent: impl Fn(usize) -> Option<&'p Seat>) {
    agent(12).map(fetch);
    agent(8).map(Seat::warm_agent);
    agent(4).and_then(|seat| seat.agent.more.as_ref()).inspect(|more| fetch_start(&more.upper.wishes.actions[..], 4));
}

/// To be called before each turn. `agent` gives the one whose turn has this number, if there is one.
#[inline]
pub(super) fn warm_minds<'p>(turn: usize, agent: impl Fn(usize) -> Option<&'p Seat>) {
    let warm = |last: usize| {
        let ahead = |level: usize| agent(last.checked_sub(level)?);
        ahead(0).map(fetch);
        ahead(1).map(Seat::warm_agent);
        ahead(2).map(Seat::warm_lists);
        ahead(3).map(Seat::warm_stacks);
    };
    (if turn == 0 { 0 } else { turn + LEVELS }..=turn + LEVELS).for_each(warm);
}

impl Seat {
    /// What tells whether a percept wakes it, and where its beliefs are.
    #[inline]
    pub(super) fn warm_senses(&self) {
        fetch(&self.awake);
        fetch(&self.agent.beliefs);
        fetch(&self.agent.more);
    }

    #[inline]
    fn warm_agent(&self) {
        self.agent.more.as_deref().map(fetch);
        fetch_start(self.agent.stacks.places(), 2);
        fetch_start(&self.agent.feelings().all, 8);
    }

    #[inline]
    fn warm_lists(&self) {
        self.agent.stacks.iter().take(32).for_each(fetch);
        let Some(more) = &self.agent.more else { return };
        fetch_start(&more.watching[..], 2);
        self.agent.beliefs.warm_first();
        fetch_start(&more.upper.wishes.actions[..], 4);
        fetch_start(&more.upper.wishes.claims[..], 16);
        fetch_start(&more.to_review[..], 1);
        fetch_start(&more.upper.behaviors.records[..], 64);
    }

    #[inline]
    fn warm_stacks(&self) {
        for stack in self.agent.stacks.iter().take(32).filter(|stack| !stack.dormant || stack.watching) {
            stack.frames.last().filter(|_| !stack.dormant).map(fetch);
            if let Some(running) = self.agent.behavior_of(stack) {
                fetch_start(&running.rules.instances[..], 5);
                fetch_start(&running.rules.leaders[..], 16);
            }
        }
    }
}
