//! Looks through an intention for the first change that is due: a condition that ends a goal, a phase, or a rule.

use super::Above;
use super::running::{Running, Written};
use super::standing::of_child;
use super::{phases, rules, running};
use crate::effect::StackId;
use crate::intentions::{Mind, Stack, Stacks, Standing, Visit, conditions, wait};
use crate::shared::Shared;

pub fn review_intention(mind: &mut Mind<impl Above>, root: StackId) {
    mind.out.steps += 1;
    let Some(top) = mind.agent.stacks.get(root) else { return };
    mind.agent.stacks[root].standing = mind.agent.standing_of_intention(top);
    let mut visits = std::mem::take(&mut mind.spares.visits);
    let records = mind.agent.more.as_mut().map_or(&mut [][..], |more| &mut more.upper.behaviors_mut().records);
    let has_conditions = survey(&mut mind.agent.stacks, records, mind.shared, root, &mut visits);
    if make_first_change(mind, &visits, has_conditions) {
        conditions::ask_review(mind, root);
    }
    mind.spares.visits = visits;
}

/// Lists the stacks of an intention that are not dormant, each before its children, and has the stale ones forget
/// what they read. Says whether any has conditions to check.
#[inline(never)]
fn survey(
    stacks: &mut Stacks,
    records: &mut [Running],
    shared: &Shared,
    root: StackId,
    visits: &mut Vec<Visit>,
) -> bool {
    visits.clear();
    visits.push(Visit::new(root, None));
    // The list is its own queue: what has been looked at is packed at its front.
    let (mut next, mut kept, mut has_conditions) = (0, 0, false);
    while let Some(&Visit { id, given, .. }) = visits.get(next) {
        next += 1;
        let stack = &mut stacks[id];
        let standing = given.unwrap_or(stack.standing);
        stack.standing = standing;
        stack.dormant &= !standing.may_act();
        if stack.dormant {
            continue;
        }
        let running = stack.behavior.map(|at| &mut records[at as usize]);
        let is_settled = running.as_ref().is_some_and(|running| running.settled == Some(standing));
        let mut own = Visit { standing, ..Visit::new(id, None) };
        if stack.stale || !is_settled {
            if stack.stale {
                stack.reads.clear();
            }
            (own.has_conditions, own.may_move) = outlook(stack, running.as_deref(), standing, shared);
            own.may_choose = stack.stale || running.as_ref().is_some_and(|running| running.has_selection_due());
            has_conditions |= own.has_conditions;
        }
        (visits[kept], kept) = (own, kept + 1);
        for &child in &stack.children {
            visits.push(Visit::new(child, (!is_settled).then(|| of_child(standing, running.as_deref(), child))));
        }
        if let Some(running) = running {
            running.settled = (!own.may_move && !own.may_choose).then_some(standing);
        }
    }
    visits.truncate(kept);
    has_conditions
}

/// Whether a stack is stale and has a condition that can end it or break into it, and whether its behavior may be due for
/// another phase.
#[inline(always)]
fn outlook(stack: &Stack, running: Option<&Running>, standing: Standing, shared: &Shared) -> (bool, bool) {
    let may_move = running.is_some_and(|running| !running.simply_executes(standing));
    if !stack.stale {
        return (false, may_move);
    }
    let is_guarded = stack.frames.iter().any(|frame| frame.guarded);
    let Some(running) = running else { return (is_guarded, false) };
    let written = &*Written::of(stack, shared);
    (is_guarded || running.timeout.is_some() || written.has_conditions, may_move || !written.needs.is_empty())
}

/// Success goes from the inside out, and then failure from the outside in. Says whether a condition ended a goal.
#[inline(never)]
fn check_conditions(mind: &mut Mind<impl Above>, visits: &[Visit]) -> bool {
    let guarded = || visits.iter().filter(|visit| visit.has_conditions).map(|visit| visit.id);
    guarded().rev().any(|id| running::check_success(mind, id) || conditions::check_goal_conditions(mind, id, 0))
        || guarded().any(|id| conditions::check_maintenance(mind, id, 0) || running::check_failure(mind, id))
        || mind.has_paused()
}

/// Makes the first change that is due, in the order that the language promises. Says whether there was one.
#[inline(always)]
fn make_first_change(mind: &mut Mind<impl Above>, visits: &[Visit], has_conditions: bool) -> bool {
    if has_conditions && check_conditions(mind, visits) {
        return true;
    }
    // Whatever is looked into may make a later stack stale, though it changes nothing else.
    let mut has_looked = has_conditions;
    for &Visit { id, standing, may_move, .. } in visits.iter().rev() {
        // A condition may have raised an emergency.
        if may_move
            || has_conditions && outlook(&mind.agent.stacks[id], mind.agent.behavior(id), standing, mind.shared).1
        {
            has_looked = true;
            if phases::advance(mind, id, standing) {
                return true;
            }
        }
    }
    for &Visit { id, standing, may_choose, .. } in visits {
        if !(may_choose || has_looked) {
            continue;
        }
        let stack = &mut mind.agent.stacks[id];
        let stale = std::mem::take(&mut stack.stale);
        let has_changed = match stack.behavior {
            None => stale && wait::check_wait(mind, id),
            Some(_) => (stale || mind.agent.running(id).has_selection_due()) && rules::select_rule(mind, id, standing),
        };
        if has_changed || mind.has_paused() {
            return true;
        }
    }
    for visit in visits.iter().rev().filter(|visit| visit.standing == Standing::Yielding) {
        let (stacks, stack) = (&mind.agent.stacks, &mind.agent.stacks[visit.id]);
        let is_dormant = !stack.stale
            && mind.agent.behavior_of(stack).is_some_and(Running::is_dormant)
            && stack.children.iter().all(|child| stacks[*child].dormant);
        mind.agent.stacks[visit.id].dormant = is_dormant;
    }
    false
}
