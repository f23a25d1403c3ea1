//! What a reload needs to know of the goals that an agent began with.

use mind_lang::Term;
use mind_lang::ir::Key;
use serde::{Deserialize, Serialize};

use super::above::Above;
use super::mind::Mind;
use crate::fault::{Blame, Failure};

/// A program that fails ever new goals of an initial one's name must not fill the list.
const MOST_STOPPED: usize = 64;

/// What a reload needs to know of the goals that an agent began with.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct FirstGoals {
    /// The predicates of those that came with its spawn.
    pub spawned_with: Vec<Key>,
    /// Those that a mistake in the program has ended.
    pub stopped: Vec<Term>,
}

/// For a goal of the agent's own that has failed, with nothing to catch that.
#[cold]
pub fn note_stopped(mind: &mut Mind<impl Above>, goal: Term, fault: &Failure) {
    let is_mistake =
        fault.blame != Blame::World || fault.error.is("behavior_failed", 0) && fault.reason().is("no_rule", 0);
    if is_mistake && goal.is_literal() && goal.key().is_some_and(|key| is_first_goal(mind, key)) {
        let stopped = &mut mind.agent.more().first_goals.get_or_insert_default().stopped;
        if stopped.len() < MOST_STOPPED && !stopped.contains(&goal) {
            stopped.push(goal);
        }
    }
}

pub fn is_first_goal(mind: &Mind<impl Above>, key: Key) -> bool {
    let first = mind.agent.more.as_ref().and_then(|more| more.first_goals.as_ref());
    first.is_some_and(|first| first.spawned_with.contains(&key))
        || mind.code().goals.iter().any(|(goal, _)| goal.key() == Some(key))
}
