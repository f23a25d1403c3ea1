//! A lock for each world id. Attaching, checkpointing and unloading take turns under it; frames do not wait for it.

use std::sync::Arc;

use dashmap::DashMap;
use tokio::sync::{Mutex, OwnedMutexGuard};

#[derive(Default)]
pub struct Turns(DashMap<String, Arc<Mutex<()>>>);

pub struct Turn<'a> {
    turns: &'a Turns,
    id: String,
    guard: Option<OwnedMutexGuard<()>>,
}

impl Turns {
    pub async fn take(&self, id: &str) -> Turn<'_> {
        // Made first, so that the entry goes even if the wait is given up.
        let mut turn = Turn { turns: self, id: id.into(), guard: None };
        turn.guard = Some(self.lock(id).lock_owned().await);
        turn
    }

    pub fn try_take(&self, id: &str) -> Option<Turn<'_>> {
        let mut turn = Turn { turns: self, id: id.into(), guard: None };
        turn.guard = Some(self.lock(id).try_lock_owned().ok()?);
        Some(turn)
    }

    fn lock(&self, id: &str) -> Arc<Mutex<()>> {
        self.0.entry(id.into()).or_default().clone()
    }

    #[cfg(test)]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.guard = None;
        self.turns.0.remove_if(&self.id, |_, lock| Arc::strong_count(lock) == 1);
    }
}
