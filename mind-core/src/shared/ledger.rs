//! What all of a world's agents take together.
//!
//! An agent may grow a little without telling, so that the ledger is off its usual path. Threads share it, so which
//! agent is refused in the frame that fills a world can depend on their timing.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use serde::{Deserialize, Serialize};

use crate::fault::{Fault, over_limit};
use crate::settings::Limits;

/// What an agent takes that has nothing in it, with its part of a checkpoint that is being made.
pub(crate) const AGENT: u64 = 1536;

/// How far an agent may grow without telling, at least and at most. Between those, all share an eighth of the limit.
pub(crate) const LEEWAY: (u64, u64) = (1 << 10, 64 << 10);

/// A message counts so much more while it is unread, as a checkpoint holds it several times over.
pub(crate) const UNREAD: u64 = 256;

/// No agent takes more, whatever a snapshot says.
pub(crate) const MOST: u64 = 1 << 40;

/// What an agent takes beside its beliefs.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[repr(C)]
pub(crate) struct Usage {
    pub measured: u64,
    /// What it may take, with its beliefs, before it must tell the world's ledger.
    #[serde(default)]
    pub ceiling: u64,
    /// The most that can have been added.
    pub since: u64,
    /// The number of the frame in which it was measured, if that was done closely.
    pub frame: u64,
    /// Its stacks' share of the measure, and what they would have taken then if they had shared nothing.
    pub stacks: (u64, u64),
    /// What the ledger has for it, and the frame in which it was last measured for that.
    #[serde(default)]
    pub counted: u64,
    #[serde(default)]
    pub settled: u64,
}

#[derive(Default)]
pub(crate) struct Ledger {
    held: AtomicU64,
    /// What has been sent in this frame.
    sent: AtomicU64,
}

impl Clone for Ledger {
    fn clone(&self) -> Ledger {
        Ledger { held: self.held.load(Relaxed).into(), sent: self.sent.load(Relaxed).into() }
    }
}

#[cold]
pub(crate) fn world_is_full(limits: &Limits) -> Fault {
    over_limit(limits.world_memory, "bytes of memory for one world")
}

impl Ledger {
    #[inline]
    pub fn begin_frame(&mut self) {
        *self.sent.get_mut() = 0;
    }

    #[inline]
    pub fn free(&self, limits: &Limits) -> u64 {
        limits.world_memory.saturating_sub(self.held.load(Relaxed))
    }

    pub fn held(&self) -> u64 {
        self.held.load(Relaxed)
    }

    /// Whether it is so near its limit that agents must think one at a time, for runs to repeat.
    pub fn is_tight(&self, limits: &Limits) -> bool {
        self.free(limits) < limits.world_memory / 4 || self.sent.load(Relaxed) > limits.world_memory / 8
    }

    pub fn is_overdrawn(&self, limits: &Limits) -> bool {
        self.held.load(Relaxed).saturating_sub(limits.world_memory) > limits.world_memory / 8
    }

    pub fn enter(&self, usage: &mut Usage) {
        usage.counted = usage.counted.clamp(AGENT, MOST);
        self.held.fetch_add(usage.counted, Relaxed);
    }

    pub fn leave(&self, usage: &Usage) {
        self.held.fetch_sub(usage.counted, Relaxed);
    }

    pub fn count(&self, usage: &mut Usage, bytes: u64) {
        let before = std::mem::replace(&mut usage.counted, bytes.min(MOST));
        if before != usage.counted {
            self.held.fetch_add(usage.counted.wrapping_sub(before), Relaxed);
        }
    }

    /// Makes room in an agent that does not think. Says whether there was any.
    pub fn lend(&self, usage: &mut Usage, bytes: u64, limits: &Limits) -> bool {
        let fits = bytes <= self.free(limits) && usage.counted.saturating_add(bytes) <= limits.memory;
        if fits {
            usage.since = usage.since.saturating_add(bytes);
            self.count(usage, usage.counted + bytes + UNREAD);
        }
        fits
    }

    /// What is sent weighs about four times as much once it has arrived.
    pub fn send(&self, bytes: u64, limits: &Limits) -> bool {
        let room = self.free(limits) / 4;
        self.sent.fetch_update(Relaxed, Relaxed, |sent| sent.checked_add(bytes).filter(|sum| *sum <= room)).is_ok()
    }
}
