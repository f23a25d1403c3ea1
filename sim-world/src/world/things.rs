//! Where the things are kept.

use super::Thing;
use crate::prefetch::prefetch;
use serde::{Deserialize, Serialize};

/// A slab whose order of reuse is saved with it. Things are visited by slot, so that order shapes the run.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Things {
    slots: Vec<Option<Thing>>,
    /// The last is reused first.
    vacant: Vec<usize>,
}

impl Things {
    pub fn len(&self) -> usize {
        self.slots.len() - self.vacant.len()
    }

    #[inline]
    pub fn get(&self, slot: usize) -> Option<&Thing> {
        self.slots.get(slot)?.as_ref()
    }

    #[inline]
    pub fn prefetch(&self, slot: usize) {
        self.slots.get(slot).map(prefetch);
    }

    #[inline]
    pub fn get_mut(&mut self, slot: usize) -> Option<&mut Thing> {
        self.slots.get_mut(slot)?.as_mut()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Thing> {
        self.slots.iter().flatten()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut Thing> {
        self.slots.iter_mut().flatten()
    }

    /// Where the next thing goes.
    pub fn next_slot(&self) -> usize {
        self.vacant.last().copied().unwrap_or(self.slots.len())
    }

    pub fn insert(&mut self, thing: Thing) {
        match self.vacant.pop() {
            Some(slot) => self.slots[slot] = Some(thing),
            None => self.slots.push(Some(thing)),
        }
    }

    pub fn remove(&mut self, slot: usize) -> Option<Thing> {
        let thing = self.slots.get_mut(slot)?.take()?;
        self.vacant.push(slot);
        Some(thing)
    }

    /// Whether each thing is in its own slot, and each empty slot is listed once.
    pub fn is_sound(&self) -> bool {
        let mut listed = self.vacant.clone();
        listed.sort_unstable();
        let slots = self.slots.iter().enumerate();
        let empty = slots.clone().filter(|(_, thing)| thing.is_none()).map(|(slot, _)| slot);
        empty.eq(listed) && slots.clone().all(|(slot, thing)| thing.as_ref().is_none_or(|thing| thing.id.slot == slot))
    }
}
