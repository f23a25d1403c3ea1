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
const LEVELS: usize = 5;

#[inline]
pub(super) fn is_large(world: &World) -> bool {
    world.places.len() >= LARGE
}

/// What any input needs of the agents in these places.
pub(super) fn warm_for_input(world: &World, places: impl Iterator<Item = u32>) {
    warm_agents(world, places);
}

/// A report also needs its action, and most often the first intention.
pub(super) fn warm_for_reports(world: &World, places: impl Iterator<Item = u32>) {
    for Seat { agent, .. } in warm_agents(world, places) {
        fetch_start(agent.actions(), 4);
        agent.more.as_ref().inspect(|more| fetch_start(&more.to_review[..], 1));
        if let Some(Some(stack)) = agent.stacks.places().first() {
            fetch(&stack.id);
            fetch(&stack.root);
        }
    }
}

#[inline]
fn warm_agents(world: &World, places: impl Iterator<Item = u32>) -> SmallVec<[&Seat; TOGETHER]> {
    let kept = places.filter_map(|place| world.places[place as usize].as_deref());
    let kept: SmallVec<[&Seat; TOGETHER]> = kept.inspect(|kept| fetch(*kept)).collect();
    kept.iter().for_each(|kept| kept.warm_agent());
    kept
}

/// What carrying out effects needs. `agent` gives the one that is so many turns ahead, if there is one.
#[inline]
pub(super) fn warm_for_effects<'p>(agent: impl Fn(usize) -> Option<&'p Seat>) {
    agent(12).map(fetch);
    agent(8).map(Seat::warm_agent);
    agent(4).and_then(|kept| kept.agent.more.as_ref()).inspect(|more| fetch_start(&more.upper.wishes.actions[..], 4));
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
        ahead(4).map(Seat::warm_behaviors);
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
        fetch_start(&self.agent.feelings()[..], 8);
    }

    #[inline]
    fn warm_lists(&self) {
        self.agent.stacks.places().iter().take(32).flatten().for_each(|stack| fetch(&stack.dormant));
        fetch_start(self.agent.stacks.vacancies(), 1);
        let Some(more) = &self.agent.more else { return };
        fetch_start(&more.watching[..], 2);
        fetch_start(&more.upper.wishes.actions[..], 4);
        fetch_start(&more.upper.wishes.claims[..], 16);
        fetch_start(&more.to_review[..], 1);
    }

    #[inline]
    fn warm_stacks(&self) {
        for stack in self.agent.stacks.places().iter().take(32).flatten().filter(|stack| !stack.dormant) {
            fetch(&**stack);
            self.agent.behavior_of(stack).map(fetch);
        }
    }

    #[inline]
    fn warm_behaviors(&self) {
        for stack in self.agent.stacks.places().iter().take(32).flatten().filter(|stack| !stack.dormant) {
            stack.frames.last().map(fetch);
            stack.reads.iter().take(8).for_each(|key| self.agent.beliefs.warm(key));
            fetch_start(&stack.children[..], 1);
            self.agent.behavior_of(stack).inspect(|running| fetch_start(&running.rules.instances[..], 8));
        }
    }
}
