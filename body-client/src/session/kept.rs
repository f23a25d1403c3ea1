//! The frames that a server may need again: the log from which killed minds are replayed.

use std::collections::VecDeque;

use prost::bytes::Bytes;

/// What keeping a frame costs beside its bytes, so that an idle world's tiny frames count for what they take.
const OVERHEAD: usize = 96;

/// Encoded envelopes with consecutive numbers, up to the last that was made.
#[derive(Default)]
pub(super) struct Kept {
    frames: VecDeque<Bytes>,
    /// Frames up to this number are gone.
    forgotten: u64,
    bytes: usize,
}

impl Kept {
    pub fn push(&mut self, envelope: Bytes) {
        self.bytes += envelope.len() + OVERHEAD;
        self.frames.push_back(envelope);
    }

    /// Forgets what is durable, and the oldest frames past the cap, but none that lacks its answer.
    pub fn trim(&mut self, durable_through: u64, answered: u64, max_bytes: usize) {
        while self.forgotten < answered && (self.forgotten < durable_through || self.bytes > max_bytes) {
            let Some(oldest) = self.frames.pop_front() else { return };
            self.bytes -= oldest.len() + OVERHEAD;
            self.forgotten += 1;
        }
    }

    /// The number of the oldest, or else of the next.
    pub fn first(&self) -> u64 {
        self.forgotten + 1
    }

    /// The number of the last frame that was made, or 0.
    pub fn last(&self) -> u64 {
        self.forgotten + self.frames.len() as u64
    }

    /// `None` if some of them are gone, or if that frame was never made.
    pub fn after(&self, number: u64) -> Option<impl Iterator<Item = Bytes>> {
        let all_kept = (self.forgotten..=self.last()).contains(&number);
        all_kept.then(|| self.frames.range((number - self.forgotten) as usize..).cloned())
    }
}
