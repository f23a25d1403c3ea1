//! Looks through an intention for the first change that is due: a condition that ends a goal, a phase, or a rule.

use mind_lang::ir::{Behavior, Phase};
use smallvec::SmallVec;

use super::running::{Running, Written};
use super::standing::of_child;
use super::{Above, phases, rules, running};
use crate::effect::StackId;
use crate::intentions::{Mind, Stack, Standing, conditions, wait};
use crate::shared::Shared;

/// A stack that a review looks at.
#[derive(Clone, Copy)]
pub(crate) struct Visit {
    id: StackId,
    standing: Standing,
    /// It is stale, and has a condition that could end it.
    has_conditions: bool,
    /// It has a behavior that may be due for another phase.
    may_move: bool,
}

pub fn review_intention(mind: &mut Mind<impl Above>, root: StackId) {
    mind.out.steps += 1;
    let mut visits = SmallVec::new();
    let has_conditions = survey(mind, root, &mut visits);
    if review_stacks(mind, &visits, has_conditions) {
        conditions::ask_review(mind, root);
    }
}

/// Lists the stacks of an intention that are not dormant, each before its children, and has the stale ones forget
/// what they read. Says whether any has conditions to check.
#[inline]
fn survey(mind: &mut Mind<impl Above>, root: StackId, visits: &mut SmallVec<[Visit; 16]>) -> bool {
    let Some(top) = mind.agent.stacks.get(root) else { return false };
    let visit = |id, standing| Visit { id, standing, has_conditions: false, may_move: false };
    let standing = Standing::of_intention(top);
    if standing.may_act() || !top.dormant {
        visits.push(visit(root, standing));
    }
    let (mut next, mut any_has_conditions) = (0, false);
    while let Some(own) = visits.get_mut(next) {
        let (stack, standing) = (&mut mind.agent.stacks[own.id], own.standing);
        stack.dormant = false;
        if stack.stale {
            stack.reads.clear();
        }
        let (stacks, stack) = (&mind.agent.stacks, &mind.agent.stacks[own.id]);
        let running = mind.agent.behavior_of(stack);
        (own.has_conditions, own.may_move) = outlook(stack, running, standing, mind.shared);
        any_has_conditions |= own.has_conditions;
        for child in &stack.children {
            let standing = of_child(standing, running, *child);
            if standing.may_act() || !stacks[*child].dormant {
                visits.push(visit(*child, standing));
            }
        }
        next += 1;
    }
    any_has_conditions
}

/// Success goes from the inside out, and then failure from the outside in. Says whether a condition ended a goal.
#[inline(never)]
fn check_conditions(mind: &mut Mind<impl Above>, visits: &[Visit]) -> bool {
    let guarded = || visits.iter().filter(|visit| visit.has_conditions).map(|visit| visit.id);
    guarded().rev().any(|id| running::check_success(mind, id) || conditions::check_goal_conditions(mind, id, 0))
        || guarded().any(|id| conditions::check_maintenance(mind, id, 0) || running::check_failure(mind, id))
}

/// Makes the first change that is due, in the order that the language promises. Says whether there was one.
#[inline]
fn review_stacks(mind: &mut Mind<impl Above>, visits: &[Visit], has_conditions: bool) -> bool {
    if has_conditions && (check_conditions(mind, visits) || mind.has_paused()) {
        return true;
    }
    for visit in visits.iter().rev() {
        // A condition may have raised an emergency.
        let may_move =
            || outlook(&mind.agent.stacks[visit.id], mind.agent.behavior(visit.id), visit.standing, mind.shared).1;
        if (visit.may_move || has_conditions && may_move()) && phases::advance(mind, visit.id, visit.standing) {
            return true;
        }
    }
    for &Visit { id, standing, .. } in visits {
        let stack = &mut mind.agent.stacks[id];
        let stale = std::mem::take(&mut stack.stale);
        let has_changed = match mind.agent.behavior(id) {
            None => stale && wait::check_wait(mind, id),
            Some(running) => (stale || running.has_selection_due()) && rules::select_rule(mind, id, standing),
        };
        if has_changed || mind.has_paused() {
            return true;
        }
    }
    for visit in visits.iter().rev().filter(|visit| !visit.standing.may_act()) {
        let (stacks, stack) = (&mind.agent.stacks, &mind.agent.stacks[visit.id]);
        let is_dormant = visit.standing == Standing::Yielding
            && !stack.stale
            && mind.agent.behavior_of(stack).is_some_and(|running| running.is_dormant())
            && stack.children.iter().all(|child| stacks[*child].dormant);
        mind.agent.stacks[visit.id].dormant = is_dormant;
    }
    false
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
    let Behavior { until, maintain, needs, blocks, .. } = &*Written::of(stack, shared);
    let has_conditions = running.timeout.is_some()
        || until.is_some()
        || maintain.is_some()
        || !needs.is_empty()
        || blocks.iter().any(|block| block.phase == Phase::Emergency);
    (is_guarded || has_conditions, may_move || !needs.is_empty())
}
