//! Wakes a thread that waits for its minds.

use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::time::Duration;

/// Rings when something has come from a mind server. Any thread may wait for it, with no hold on its world.
#[derive(Clone, Default)]
pub struct Bell(Arc<(Mutex<bool>, Condvar)>);

/// No wait is longer, so that a caller gets to look at its signals, and at what rings no bell, such as a breakpoint in
/// the process.
pub(super) const LONGEST_WAIT: Duration = Duration::from_millis(50);

impl Bell {
    /// Returns once it has rung since the last wait, or after `patience`, or after 50 ms at most.
    pub fn wait(&self, patience: Duration) {
        let (has_rung, ringing) = &*self.0;
        let has_rung = has_rung.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = ringing.wait_timeout_while(has_rung, patience.min(LONGEST_WAIT), |has_rung| !*has_rung);
        *waited.unwrap_or_else(PoisonError::into_inner).0 = false;
    }

    pub(crate) fn ring(&self) {
        let (has_rung, ringing) = &*self.0;
        *has_rung.lock().unwrap_or_else(PoisonError::into_inner) = true;
        ringing.notify_all();
    }
}
