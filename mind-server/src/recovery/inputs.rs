//! Outside input on its way to a world: offered, then stored, then taken.

use std::collections::BTreeMap;

use mind_host::input::{Change, Input};
use tokio::sync::oneshot;

use super::mark::Taken;

/// Tells whoever gave an input whether it was stored.
pub type Receipt = oneshot::Sender<Result<(), Unstored>>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unstored {
    /// No store has it, so no world will ever take it.
    Refused(String),
    /// The store was told to commit it, and did not answer. A server that loads that checkpoint would take it.
    InDoubt(String),
}

#[derive(Default)]
pub struct Inputs {
    pub waiting: BTreeMap<u64, Input>,
    pub last: u64,
    /// Those up to this number are in the store.
    stored: u64,
    /// Those up to this number have been in a write that may have been carried out.
    pub in_doubt: u64,
    receipts: BTreeMap<u64, Receipt>,
    /// Those that the stored checkpoint has as still waiting.
    pub taken: Vec<Taken>,
}

impl Inputs {
    pub fn stored(waiting: BTreeMap<u64, Input>, last: u64) -> Inputs {
        Inputs { waiting, last, stored: last, ..Inputs::default() }
    }

    /// With no receipt it waits for as long as the store is away.
    pub fn offer(&mut self, input: Input, receipt: Option<Receipt>) {
        self.last = self.last.saturating_add(1);
        self.waiting.insert(self.last, input);
        self.receipts.extend(receipt.map(|receipt| (self.last, receipt)));
    }

    pub fn has_reload(&self) -> bool {
        self.waiting.values().any(|input| matches!(input.change, Some(Change::Reload(_))))
    }

    /// A checkpoint after this frame, with the inputs up to `last`, has been written.
    pub fn confirm(&mut self, frame: u64, last: u64) {
        self.stored = last;
        self.taken.retain(|taken| taken.frame > frame);
        for (_, receipt) in self.receipts.extract_if(..=last, |_, _| true) {
            let _ = receipt.send(Ok(()));
        }
    }

    /// Drops each input that somebody waits for.
    pub fn refuse(&mut self, cause: &str) {
        for (number, receipt) in std::mem::take(&mut self.receipts) {
            self.waiting.remove(&number);
            let unstored = if number <= self.in_doubt { Unstored::InDoubt } else { Unstored::Refused };
            let _ = receipt.send(Err(unstored(cause.into())));
        }
    }

    /// Those to take before a new frame.
    pub fn due(&mut self, frame: u64) -> Vec<Input> {
        let numbers: Vec<u64> = self.waiting.range(..=self.stored).map(|(number, _)| *number).collect();
        numbers.into_iter().filter_map(|input| self.take(Taken { input, frame })).collect()
    }

    /// Those that were taken before this frame when it first ran.
    pub fn due_again(&mut self, frame: u64, history: &[Taken]) -> Vec<Input> {
        history.iter().filter(|taken| taken.frame == frame).filter_map(|taken| self.take(*taken)).collect()
    }

    fn take(&mut self, taken: Taken) -> Option<Input> {
        self.waiting.remove(&taken.input).inspect(|_| self.taken.push(taken))
    }
}
