//! Lasting actions that fail for no reason, as they do in real games.
//!
//! An activity's fate is a hash of the seed and its key, so nothing is drawn from the world's random stream.

use super::{Stage, Target, Thing, World};
use crate::scenario::model::ActionId;
use body_client::ActionKind;
use serde::{Deserialize, Serialize};
use std::num::NonZeroU64;
use xxhash_rust::xxh3::xxh3_128_with_seed;

/// The least and the most seconds for which an open action runs before its mishap.
const OPEN_FOR: (f64, f64) = (1.0, 10.0);

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Mishaps {
    share: f64,
    seed: u64,
}

impl Mishaps {
    /// If this activity fails, how far into it: from 0 up to 1.
    fn fate(self, key: u64) -> Option<f64> {
        let hash = xxh3_128_with_seed(&key.to_le_bytes(), self.seed);
        let [whether, when] = [hash as u64, (hash >> 64) as u64].map(|bits| (bits >> 11) as f64 / (1u64 << 53) as f64);
        (whether < self.share).then_some(when)
    }
}

impl World {
    /// From now on, this share of lasting actions fails.
    pub fn set_mishaps(&mut self, share: f64, seed: u64) {
        self.state.mishaps = (share > 0.0).then_some(Mishaps { share, seed });
    }

    /// The tick in which an activity fails, if it does. This is its first tick, and `stage` is what that left.
    #[inline]
    pub(super) fn plan_mishap(
        &self,
        me: &Thing,
        speed: f64,
        key: u64,
        action: ActionId,
        target: Target,
        stage: &Stage,
    ) -> Option<NonZeroU64> {
        let (when, action) = (self.state.mishaps?.fate(key)?, &self.model.actions[action]);
        let ticks = match (action.kind(), stage) {
            (ActionKind::Atomic, _) => return None,
            (ActionKind::Open, _) => self.model.ticks(OPEN_FOR.0 + when * (OPEN_FOR.1 - OPEN_FOR.0)),
            (_, Stage::Moving(walk)) => {
                let walking = self.model.ticks(self.least_walking_time(me, speed, action, target, walk));
                (when * walking.saturating_add(action.ticks) as f64) as u64
            }
            _ => (when * action.ticks as f64) as u64,
        };
        NonZeroU64::new(self.state.tick.saturating_add(ticks).max(1))
    }
}
