//! Prefetches for the bodies whose turn comes soon: each pointer a few turns before what it points to.

use super::{Figure, Id, World};
use crate::prefetch::prefetch_first;
use std::mem::offset_of;

impl World {
    /// Bodies act in the order of their slots, mostly.
    #[inline]
    pub(super) fn prefetch_for_actions(&self, slot: usize) {
        let (things, figure) = (&self.state.things, |slot| self.in_slot(slot)?.figure.as_deref());
        things.prefetch(slot + 12);
        self.index.prefetch(slot + 8);
        figure(slot + 8).inspect(|&figure| prefetch_first(offset_of!(Figure, senses), figure));
        let activity = figure(slot + 3).and_then(|figure| figure.activities.first());
        if let Some(target) = activity.and_then(|activity| activity.target.thing()) {
            things.prefetch(target.slot);
        }
    }

    /// `ahead` gives the body that is so many turns away.
    #[inline]
    pub fn prefetch_for_senses(&self, ahead: impl Fn(usize) -> Option<Id>) {
        let things = &self.state.things;
        if let Some(body) = ahead(2) {
            things.prefetch(body.slot);
            self.index.prefetch(body.slot);
        }
        if let Some(body) = ahead(1) {
            self.figure(body).inspect(|figure| prefetch_first(128, &figure.senses));
            self.index.listed(body.slot).for_each(|slot| things.prefetch(slot));
        }
    }
}
