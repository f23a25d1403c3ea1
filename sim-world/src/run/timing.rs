//! Where the time of a tick goes.

use std::future::poll_fn;
use std::pin::pin;
use std::time::{Duration, Instant};

/// The real time that one tick took in lockstep.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Timing {
    /// Tick 0 is the one that connects and spawns.
    pub tick: u64,
    /// Moving and sensing, making the frames and carrying out their answers.
    pub world: Duration,
    /// The rest: the wire, and the minds' thinking.
    pub waiting: Duration,
}

/// Awaits `work`, and tells for how long it could not go on.
pub(super) async fn with_waiting<T>(work: impl Future<Output = T>) -> (T, Duration) {
    let (mut work, mut waiting, mut since) = (pin!(work), Duration::ZERO, Instant::now());
    let output = poll_fn(|context| {
        waiting += since.elapsed();
        let poll = work.as_mut().poll(context);
        since = Instant::now();
        poll
    });
    (output.await, waiting)
}
