//! An agent's emotions: what moves them, and the beliefs that they keep.

pub(crate) mod changes;
pub(crate) mod feeling;

use serde::{Deserialize, Serialize};

use crate::beliefs::Reads;
use crate::intentions::Agent;
pub(crate) use feeling::{Feeling, Mood, moods, personalise};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Feelings {
    /// One for each of the program's emotions.
    pub all: Vec<Feeling>,
    /// What the conditions of their rates read.
    pub reads: Reads,
}

/// Where the feelings are kept.
pub(crate) trait Above: crate::intentions::Above {
    fn feelings(&self) -> &Feelings;
    fn feelings_mut(&mut self) -> &mut Feelings;
}

impl<U: Above> Agent<U> {
    #[inline]
    pub fn feelings(&self) -> &[Feeling] {
        self.upper().map_or(&[], |upper| &upper.feelings().all)
    }

    #[inline]
    pub fn feelings_mut(&mut self) -> &mut Feelings {
        self.more().upper.feelings_mut()
    }

    /// When each emotion next meets a threshold.
    #[inline]
    pub fn crossings(&mut self) -> impl Iterator<Item = u64> {
        self.more.iter_mut().flat_map(|more| &mut more.upper.feelings_mut().all).filter_map(Feeling::next_crossing)
    }
}
