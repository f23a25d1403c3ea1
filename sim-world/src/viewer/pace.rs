//! When ticks are due: pause and speed.

use std::time::Duration;

use serde::Serialize;
use tokio::sync::watch;
use tokio::time::{Instant, sleep_until};

/// How far a world may fall behind and still catch up. After a longer stall it goes on from now, without a rush.
const MAX_LAG: Duration = Duration::from_millis(250);

/// How fast the world goes. All pages share it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(super) struct Pace {
    pub paused: bool,
    /// World seconds in one real second.
    pub speed: f64,
}

impl Default for Pace {
    fn default() -> Self {
        Self { paused: false, speed: 1.0 }
    }
}

/// Beats once for each tick, at the current [`Pace`].
pub(super) struct Metronome {
    tick_seconds: f64,
    pace: watch::Receiver<Pace>,
    last: Instant,
}

impl Metronome {
    pub fn new(tick_seconds: f64, pace: watch::Receiver<Pace>) -> Self {
        Self { tick_seconds, pace, last: Instant::now() }
    }

    /// Waits for the next beat. Cancel-safe.
    pub async fn tick(&mut self) {
        loop {
            let due = self.due();
            tokio::select! {
                biased;
                Ok(()) = self.pace.changed() => {}
                due = reach(due) => {
                    let now = Instant::now();
                    self.last = if now - due > MAX_LAG { now } else { due };
                    return;
                }
            }
        }
    }

    /// `None` is never.
    fn due(&mut self) -> Option<Instant> {
        let pace = *self.pace.borrow_and_update();
        if pace.paused {
            return None;
        }
        self.last.checked_add(Duration::try_from_secs_f64(self.tick_seconds / pace.speed).ok()?)
    }
}

async fn reach(due: Option<Instant>) -> Instant {
    let Some(due) = due else { return std::future::pending().await };
    sleep_until(due).await;
    due
}
