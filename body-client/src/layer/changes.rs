//! What has lately changed for whom, by which a guess is known to be void. A guess comes some frames after the one that
//! it answers, so this is kept for every agent.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::roster::Roster;
use crate::{AgentId, Term};

/// A predicate's name and arity, hashed.
pub(super) type Predicate = u64;

/// Stands for a change that voids any guess.
const ANYTHING: Predicate = 0;
/// Of more predicates than this, an agent's changes are not told apart.
const MOST_PREDICATES: usize = 32;
pub(super) const EVERYONE: AgentId = AgentId(0);

pub(super) fn predicate(name: &str, arity: usize) -> Predicate {
    FxBuildHasher.hash_one((name, arity))
}

#[derive(Debug, Default)]
pub(super) struct Changes {
    /// The numbers of the first in a row of frames that have asked for guesses, and of the next frame.
    frames: Option<(u64, u64)>,
    /// Each predicate with the number of the last frame that has a change to it.
    by_agent: Roster<SmallVec<[(Predicate, u64); 4]>>,
}

impl Changes {
    #[inline]
    pub fn is_on(&self) -> bool {
        self.frames.is_some()
    }

    /// The frame of this number has been made.
    pub fn pass(&mut self, frame: u64, asks_for_guesses: bool) {
        match (asks_for_guesses, self.frames) {
            (true, frames) => self.frames = Some((frames.map_or(frame, |(first, _)| first), frame + 1)),
            (false, Some(_)) => *self = Changes::default(),
            (false, None) => {}
        }
    }

    #[inline]
    pub fn note_percept(&mut self, agent: AgentId, term: &Term) {
        if self.is_on() {
            self.note(agent, predicate(term.name().unwrap_or_default(), term.args().len()));
        }
    }

    pub fn note_anything(&mut self, agent: AgentId) {
        self.note(agent, ANYTHING);
    }

    fn note(&mut self, agent: AgentId, predicate: Predicate) {
        let Some((_, frame)) = self.frames else { return };
        let own = self.by_agent.get_or_insert_with(agent, SmallVec::new);
        if let Some(known) = own.iter_mut().find(|(known, _)| *known == predicate) {
            known.1 = frame;
        } else if own.len() < MOST_PREDICATES {
            own.push((predicate, frame));
        } else {
            *own = SmallVec::from_slice(&[(ANYTHING, frame)]);
        }
    }

    pub fn forget(&mut self, agent: AgentId) {
        self.by_agent.remove(agent);
    }

    /// Whether none of these predicates has changed for an agent after the frame of this number. `None` is all of them.
    pub fn have_spared(&self, agent: AgentId, after: u64, predicates: Option<&[Predicate]>) -> bool {
        let mut changes = [agent, EVERYONE].into_iter().filter_map(|who| self.by_agent.get(who)).flatten();
        let matters = |changed| changed == ANYTHING || predicates.is_none_or(|all| all.contains(&changed));
        self.frames.is_some_and(|(first, _)| first <= after)
            && !changes.any(|&(changed, frame)| frame > after && matters(changed))
    }
}
