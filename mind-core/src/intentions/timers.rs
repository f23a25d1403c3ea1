//! An agent's timers, soonest first.

use std::collections::BTreeMap;

use mind_lang::Term;
use mind_lang::ir::Trigger;
use serde::{Deserialize, Serialize};

use crate::effect::{StackId, Ticket};
use crate::shift::Shift;

/// A timer's time and serial number.
pub(crate) type TimerId = (u64, u64);

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Timer {
    /// A `.wait` or an ask runs out.
    Wait(StackId),
    /// A behavior has a timeout, a cooldown or a deadline.
    Review(StackId),
    /// `.at`
    Raise(Trigger, Term),
    /// A goal has a `hard_deadline`: in this intention, or in any.
    Deadline(Option<StackId>, Term),
    /// The body has not answered a cancel.
    GiveUp(Ticket),
    /// A class of object may be searched for again.
    Available,
    /// A plan of this stack has had its time to begin acting.
    Expiry(StackId),
    /// Waits that have lasted are looked into.
    Watchdog,
    /// A belief from this source is remembered no longer.
    Fade(Term, Term),
}

/// Most agents have one at most, and a tree's least node would take ten times its room.
#[derive(Clone, Default)]
pub(crate) struct Timers {
    /// `None` only if there is none at all.
    first: Option<(TimerId, Timer)>,
    later: BTreeMap<TimerId, Timer>,
}

impl Timers {
    pub fn len(&self) -> usize {
        usize::from(self.first.is_some()) + self.later.len()
    }

    #[inline]
    pub fn next_time(&self) -> Option<u64> {
        self.first.as_ref().map(|((time, _), _)| *time)
    }

    pub fn first_after(&self, now: u64) -> Option<u64> {
        let later = || self.later.range((now.checked_add(1)?, 0)..).next().map(|((time, _), _)| *time);
        self.next_time().filter(|time| *time > now).or_else(later)
    }

    pub fn iter(&self) -> impl Iterator<Item = (&TimerId, &Timer)> {
        self.first.iter().map(|(id, timer)| (id, timer)).chain(&self.later)
    }

    pub fn values(&self) -> impl Iterator<Item = &Timer> {
        self.iter().map(|(_, timer)| timer)
    }

    #[inline]
    pub fn insert(&mut self, id: TimerId, timer: Timer) {
        let (id, timer) = match &mut self.first {
            None => return self.first = Some((id, timer)),
            Some(first) if id < first.0 => std::mem::replace(first, (id, timer)),
            Some(_) => (id, timer),
        };
        self.later.insert(id, timer);
    }

    #[inline]
    pub fn pop_first(&mut self) -> Option<Timer> {
        let next = if self.later.is_empty() { None } else { self.shrinking(BTreeMap::pop_first) };
        std::mem::replace(&mut self.first, next).map(|(_, timer)| timer)
    }

    #[inline]
    pub fn remove(&mut self, id: TimerId) {
        match &self.first {
            Some((first, _)) if *first == id => self.pop_first(),
            _ => self.shrinking(|later| later.remove(&id)),
        };
    }

    pub fn retain(&mut self, keeps: impl Fn(&Timer) -> bool) {
        self.shrinking(|later| later.retain(|_, timer| keeps(timer)));
        if self.first.as_ref().is_some_and(|(_, timer)| !keeps(timer)) {
            self.pop_first();
        }
    }

    pub(super) fn shift(&mut self, shift: Shift) {
        let Timers { first, later } = std::mem::take(self);
        for ((mut time, serial), timer) in first.into_iter().chain(later) {
            match timer {
                Timer::Wait(_) | Timer::Deadline(..) | Timer::Watchdog => shift.limit(&mut time),
                _ => shift.moment(&mut time),
            }
            self.insert((time, serial), timer);
        }
    }

    /// An empty tree would keep its node.
    #[inline(never)]
    fn shrinking<T>(&mut self, change: impl FnOnce(&mut BTreeMap<TimerId, Timer>) -> T) -> T {
        let result = change(&mut self.later);
        if self.later.is_empty() {
            self.later = BTreeMap::new();
        }
        result
    }
}

/// As a list, since text formats want keys that are strings.
impl Serialize for Timers {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for Timers {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Timers, D::Error> {
        let mut later: BTreeMap<_, _> = Vec::deserialize(deserializer)?.into_iter().collect();
        let first = later.pop_first();
        Ok(Timers { first, later: if later.is_empty() { BTreeMap::new() } else { later } })
    }
}
