//! Which intention makes way for which.

use super::{Above, arbiter};
use crate::effect::StackId;
use crate::intentions::{Mind, Note, Stack, conditions, wait};

pub fn suspender_of(mind: &Mind<impl Above>, root: StackId) -> Option<StackId> {
    mind.agent.stacks.get(root)?.intention.suspender.as_ref()?.root
}

/// Whether an intention waits for another to end, directly or through others. It must then not switch that one out.
pub fn makes_way_for(mind: &Mind<impl Above>, root: StackId, other: StackId) -> bool {
    std::iter::successors(suspender_of(mind, root), |root| suspender_of(mind, *root))
        .any(|suspender| suspender == other)
}

/// Has one intention make way for another, until that one ends. Says whether that is news.
pub fn switch_out(mind: &mut Mind<impl Above>, holder: StackId, suspender: StackId) -> bool {
    if mind.agent.stacks[holder].intention.suspender.is_some() {
        return false;
    }
    mind.agent.stacks[holder].intention.suspender = Some(Above::describe(mind, suspender));
    mind.agent.stacks[holder].intention.switched_at = mind.now();
    mind.agent.wishes().has_switched = true;
    wait::set_watchdog(mind);
    mind.note(Note::Switched(holder, suspender));
    stir(mind, holder);
    true
}

fn stir(mind: &mut Mind<impl Above>, root: StackId) {
    mind.agent.stacks.tree(root).into_iter().for_each(|id| conditions::make_stale(mind, id));
}

/// Lets intentions come back. `is_over` is given each that is switched out, and its suspender.
pub fn end_switches(mind: &mut Mind<impl Above>, is_over: impl Fn(StackId, StackId) -> bool) {
    if !mind.agent.wishes().has_switched {
        return;
    }
    let over = |stack: &&Stack| suspender_of(mind, stack.id).is_some_and(|suspender| is_over(stack.id, suspender));
    for root in mind.agent.stacks.iter().filter(over).map(|stack| stack.id).collect::<Vec<_>>() {
        mind.agent.stacks[root].intention.suspender = None;
        stir(mind, root);
    }
    let has_switched = mind.agent.stacks.iter().any(|stack| stack.intention.suspender.is_some());
    mind.agent.wishes().has_switched = has_switched;
}

/// After an intention's priority has changed, a switch stands only if the suspender still outranks.
pub fn reconsider_switches(mind: &mut Mind<impl Above>, root: StackId) {
    mind.agent.wishes().claims.iter_mut().filter(|claim| claim.root == root).for_each(|claim| claim.chained = None);
    let involved = |stack: &&Stack| {
        let suspender = suspender_of(mind, stack.id).filter(|suspender| stack.id == root || *suspender == root);
        suspender.is_some_and(|suspender| arbiter::rank(mind, suspender) <= arbiter::rank(mind, stack.id))
    };
    let freed: Vec<StackId> = mind.agent.stacks.iter().filter(involved).map(|stack| stack.id).collect();
    end_switches(mind, |holder, _| freed.contains(&holder));
}
