//! The life of one stream, whatever carries it: Hello, frames, and every way in which it ends.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use dashmap::DashMap;
use mindwire_proto::v1::{Refusal, RefusalKind};
use prost::bytes::Bytes;
use tokio::sync::mpsc;
use tokio_stream::{Stream, StreamExt};
use tokio_util::sync::CancellationToken;

use crate::world::{self, Think, World};
use crate::{Minds, Settings};

/// What all streams of a server share.
pub struct Host {
    pub minds: Minds,
    pub settings: Settings,
    pub think: Think,
    pub stopping: CancellationToken,
    /// Who holds each attached world's id, and how to tell it that another has taken over.
    pub worlds: DashMap<String, (u64, CancellationToken)>,
    claims: AtomicU64,
}

/// A stream's hold on a world id.
struct Claim<'a> {
    host: &'a Host,
    id: String,
    serial: u64,
    superseded: CancellationToken,
}

pub fn refusal(kind: RefusalKind, message: impl Into<String>) -> Refusal {
    Refusal { kind: kind.into(), message: message.into() }
}

impl Host {
    pub fn new(minds: Minds, settings: Settings, think: Think) -> Host {
        let (stopping, worlds, claims) = Default::default();
        Host { minds, settings, think, stopping, worlds, claims }
    }

    /// Runs a stream to its end. `Ok` means that the body left.
    pub async fn attend(
        self: &Arc<Self>,
        peer: &str,
        envelopes: impl Stream<Item = Result<Bytes, Refusal>> + Unpin,
        answers: &mpsc::Sender<Vec<u8>>,
    ) -> Result<(), Refusal> {
        let attended = self.stopping.run_until_cancelled(self.greet(peer, envelopes, answers)).await;
        attended.unwrap_or_else(|| Err(refusal(RefusalKind::ShuttingDown, "the mind server is shutting down")))
    }

    async fn greet(
        self: &Arc<Self>,
        peer: &str,
        mut envelopes: impl Stream<Item = Result<Bytes, Refusal>> + Unpin,
        answers: &mpsc::Sender<Vec<u8>>,
    ) -> Result<(), Refusal> {
        let opened = self.open(&mut envelopes).await;
        let Some(world) = opened.inspect_err(|refusal| tracing::warn!(peer, "refused: {}", refusal.message))? else {
            return Ok(());
        };
        let claim = self.claim(&world.id);
        let id = &claim.id;
        tracing::info!(world = id, peer, "attached");
        let served = claim.superseded.run_until_cancelled(self.serve(world, envelopes, answers)).await;
        let superseded = || refusal(RefusalKind::Superseded, format!("another body has attached as the world `{id}`"));
        served
            .unwrap_or_else(|| Err(superseded()))
            .map(|frames| tracing::info!(world = id, frames, "left"))
            .inspect_err(|refusal| tracing::warn!(world = id, peer, "refused: {}", refusal.message))
    }

    async fn open(
        self: &Arc<Self>,
        envelopes: &mut (impl Stream<Item = Result<Bytes, Refusal>> + Unpin),
    ) -> Result<Option<World>, Refusal> {
        let limit = self.settings.hello_within;
        let late = |_| refusal(RefusalKind::NoHello, format!("no Hello came within the limit of {limit:?}"));
        let Some(hello) = tokio::time::timeout(limit, envelopes.next()).await.map_err(late)?.transpose()? else {
            return Ok(None);
        };
        let host = self.clone();
        apart(move || World::open(&hello, &host.minds)).await.map(Some)
    }

    /// Gives the number of frames answered.
    async fn serve(
        &self,
        mut world: World,
        mut envelopes: impl Stream<Item = Result<Bytes, Refusal>> + Unpin,
        answers: &mpsc::Sender<Vec<u8>>,
    ) -> Result<u64, Refusal> {
        let (mut answer, think) = (world::welcome(&self.minds, &self.settings), self.think);
        while answers.send(answer).await.is_ok() {
            let Some(envelope) = envelopes.next().await.transpose()? else { break };
            (answer, world) = apart(move || Ok((world.answer(&envelope, think)?, world))).await?;
        }
        let frames = world.frames;
        // Freeing a large world takes as long as a frame does.
        tokio::task::spawn_blocking(move || drop(world));
        Ok(frames)
    }

    fn claim(&self, id: &str) -> Claim<'_> {
        let (serial, superseded) = (self.claims.fetch_add(1, Ordering::Relaxed), CancellationToken::new());
        if let Some((_, earlier)) = self.worlds.insert(id.into(), (serial, superseded.clone())) {
            earlier.cancel();
        }
        Claim { host: self, id: id.into(), serial, superseded }
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.host.worlds.remove_if(&self.id, |_, (serial, _)| *serial == self.serial);
    }
}

/// Runs a world's work off the runtime's threads: however long it takes, others are served, and a panic ends it alone.
async fn apart<T: Send + 'static>(work: impl FnOnce() -> Result<T, Refusal> + Send + 'static) -> Result<T, Refusal> {
    tokio::task::spawn_blocking(work).await.unwrap_or_else(|error| {
        let Ok(panic) = error.try_into_panic() else {
            return Err(refusal(RefusalKind::ShuttingDown, "the mind server's runtime is shutting down"));
        };
        let cause = panic.downcast_ref::<String>().map(String::as_str).or_else(|| panic.downcast_ref().copied());
        let message = format!("this world is quarantined after a panic: {}", cause.unwrap_or("no cause given"));
        Err(refusal(RefusalKind::Quarantined, message))
    })
}
