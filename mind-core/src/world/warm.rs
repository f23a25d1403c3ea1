//! Fetches agents into the cache a few at a time, before they are worked on.
//!
//! An agent is a tree of small allocations, and in a large world none of them is in cache. Following it as the work goes
//! means waiting for each in turn. Reading one level of several agents in a row lets the processor wait for all at once.
//! Nothing here changes anything.

use std::hint::black_box;

use super::{Place, World};
use crate::bdi::Stack;
use crate::frame::Percept;

/// How many agents are fetched together: enough to overlap their waits, and few enough to stay in the first-level cache.
pub(super) const TOGETHER: usize = 8;
/// A world of fewer agents is mostly in cache as it is.
const LARGE: usize = 256;

impl World {
    pub(super) fn is_large(&self) -> bool {
        self.places.len() >= LARGE
    }

    /// The beliefs that these percepts change.
    pub(super) fn warm_beliefs(&self, percepts: &[Percept]) {
        let (mut found, mut count, mut last) = ([None; 2 * TOGETHER], 0, None);
        for percept in percepts.iter().take(found.len()) {
            if std::mem::replace(&mut last, percept.agent) != percept.agent {
                let place = percept.agent.and_then(|agent| self.ids.get(&agent));
                found[count] = place.and_then(|place| Some((self.places[*place as usize].as_deref()?, &percept.term)));
                count += 1;
            }
        }
        let found = || found[..count].iter().flatten();
        found().for_each(|(kept, _)| _ = black_box((kept.awake, kept.agent.beliefs.len(), kept.agent.more.is_some())));
        found()
            .for_each(|(kept, term)| _ = black_box(term.key().and_then(|key| kept.agent.beliefs.table(key)).is_some()));
    }
}

/// What agents need to think: their stacks, but for those that are dormant, and what hangs on those.
pub(super) fn warm_minds<'p>(places: impl Iterator<Item = &'p Place> + Clone) {
    let agents = || places.clone().map(|kept| &kept.agent);
    let mores = || agents().filter_map(|agent| agent.more.as_deref());
    let stacks = || agents().flat_map(|agent| agent.stacks.iter().take(4 * TOGETHER));
    let active = || stacks().filter(|stack| !stack.dormant);
    for kept in places.clone() {
        let agent = &kept.agent;
        black_box((kept.age, agent.more.is_some(), agent.events.len(), agent.mail.len(), agent.serial, agent.id));
    }
    for more in mores() {
        black_box((
            more.watching.len(),
            more.actions.len(),
            more.claims.len(),
            more.to_review.len(),
            more.shown.is_some(),
        ));
    }
    for stack in stacks() {
        black_box(stack.dormant);
    }
    for more in mores() {
        black_box((more.watching.first().copied(), more.actions.first().map(|action| action.ticket)));
        more.claims.iter().take(4 * TOGETHER).for_each(|claim| _ = black_box(claim.held));
    }
    for stack in active() {
        let Stack { frames, parent, state, floor, intention, .. } = stack;
        black_box((frames.len(), parent.is_some(), std::mem::discriminant(state), floor.atomic, intention.suspended));
        stack.behavior.iter().for_each(|running| running.warm());
    }
    for stack in active() {
        black_box((stack.frames.last().map(|frame| frame.next), stack.children.first().copied()));
        stack.behavior.iter().for_each(|running| running.warm_instances());
    }
}
