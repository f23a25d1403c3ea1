//! What can wake an agent: the predicates that its conditions have read, and for some, every frame.

use super::{Agent, Mind, Upper};
use crate::beliefs::{EVERYTHING, Interest, POLLED, Reads};
use crate::intentions::More;

/// Whether it must think in every frame.
pub fn is_polled(mind: &Mind) -> bool {
    let reads_it = |more: &More<Upper>| {
        more.upper.feelings.reads.has(POLLED) || more.watching.iter().any(|id| mind.agent.stacks[*id].reads.has(POLLED))
    };
    mind.agent.interest.may_meet(POLLED) && mind.agent.more.as_deref().is_some_and(reads_it)
}

/// Adds the predicates that its conditions have read.
pub fn add_reads(agent: &Agent, all: &mut Reads) {
    all.extend(&agent.feelings().reads);
    agent.upper().into_iter().flat_map(|upper| upper.ways.reads()).for_each(|key| all.insert(key));
    for stack in agent.more.iter().flat_map(|more| &more.watching).filter_map(|id| agent.stacks.get(*id)) {
        all.extend(&stack.reads);
        agent.behavior_of(stack).into_iter().flat_map(|running| running.rules.reads()).for_each(|own| all.extend(own));
    }
}

/// Narrows its interest to what it reads now. Between frames that follows from its state, so no snapshot holds it.
#[inline]
pub fn note_interest(agent: &mut Agent) {
    (agent.interest, agent.heeds_only_its_program) = (Interest::default(), true);
    let Some(more) = &mut agent.more else { return };
    agent.heeds_only_its_program = more.listening.is_empty() && more.plans.is_none();
    agent.interest.extend(&more.upper.feelings.reads);
    more.upper.behaviors.courted.iter().for_each(|reads| agent.interest.extend(reads));
    more.upper.ways.reads().for_each(|key| agent.interest.insert(key));
    more.reads_narrowly &= !more.watching.is_empty() || more.pause.is_some();
    if more.pause.is_some() {
        agent.interest.insert(EVERYTHING);
    }
    let (stacks, interest, behaviors) = (&mut agent.stacks, &mut agent.interest, &mut more.upper.behaviors);
    more.watching.retain(|id| {
        let Some(stack) = stacks.get_mut(*id) else { return false };
        interest.extend(&stack.reads);
        let has_reads = !stack.reads.is_empty();
        let is_watching =
            stack.behavior.is_some_and(|at| behaviors.add_reads_of_instances(at, stacks, interest)) || has_reads;
        if !is_watching {
            stacks[*id].watching = false;
        }
        is_watching
    });
}
