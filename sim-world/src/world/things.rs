//! Where the things are kept.

use super::Thing;
use branches::prefetch_read_data;
use serde::{Deserialize, Serialize};

const AHEAD: usize = 6;

#[inline(always)]
fn fetch<T>(value: &T) {
    let start = std::ptr::from_ref(value).cast::<u8>();
    (0..size_of::<T>().div_ceil(64)).for_each(|line| prefetch_read_data::<u8, 0>(start.wrapping_add(64 * line)));
}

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

    pub fn get(&self, slot: usize) -> Option<&Thing> {
        self.slots.get(slot)?.as_ref()
    }

    /// For a walk through the slots, at this one: asks the processor for those that come soon, with their figures.
    #[inline]
    pub fn fetch_ahead(&self, slot: usize) {
        self.slots.get(slot + 2 * AHEAD).map(fetch);
        self.get(slot + AHEAD).and_then(|thing| thing.figure.as_deref()).map(fetch);
    }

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
