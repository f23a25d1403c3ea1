//! What all streams of a server share.

use std::sync::Arc;

use dashmap::DashMap;
use mindwire_proto::v1::{Refusal, RefusalKind};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use crate::edge::refusal;
use crate::metrics::Metrics;
use crate::resident::Resident;
use crate::{Minds, Settings};

pub struct Host {
    minds: watch::Sender<Arc<Minds>>,
    pub settings: Settings,
    pub stopping: CancellationToken,
    /// The worlds in memory, by id.
    pub worlds: DashMap<String, Arc<Resident>>,
    pub metrics: Metrics,
}

impl Host {
    pub fn new(minds: Minds, settings: Settings) -> Host {
        let (stopping, worlds, metrics) = Default::default();
        Host { minds: watch::Sender::new(Arc::new(minds)), settings, stopping, worlds, metrics }
    }

    pub fn minds(&self) -> Arc<Minds> {
        self.minds.borrow().clone()
    }

    /// Each world takes them up between two frames.
    pub fn replace_minds(&self, minds: Minds) {
        self.minds.send_replace(Arc::new(minds));
    }

    pub async fn unless_stopping<T>(&self, work: impl Future<Output = Result<T, Refusal>>) -> Result<T, Refusal> {
        let done = self.stopping.run_until_cancelled(work).await;
        done.unwrap_or_else(|| Err(refusal(RefusalKind::ShuttingDown, "the mind server is shutting down")))
    }
}

/// Runs a world's work off the runtime's threads: however long it takes, others are served, and a panic ends it alone.
pub async fn apart<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, Refusal> + Send + 'static,
) -> Result<T, Refusal> {
    tokio::task::spawn_blocking(work).await.unwrap_or_else(|error| {
        let Ok(panic) = error.try_into_panic() else {
            return Err(refusal(RefusalKind::ShuttingDown, "the mind server's runtime is shutting down"));
        };
        let cause = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref().copied());
        let message = format!("this world is quarantined after a panic: {}", cause.unwrap_or("no cause given"));
        Err(refusal(RefusalKind::Quarantined, message))
    })
}
