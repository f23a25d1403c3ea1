//! The life of one stream, whatever carries it: Hello, frames, and every way in which it ends.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use dashmap::DashMap;
use mindwire_proto::v1::{Refusal, RefusalKind};
use prost::bytes::Bytes;
use tokio::sync::{mpsc, watch};
use tokio_stream::{Stream, StreamExt};
use tokio_util::sync::CancellationToken;

use crate::world::World;
use crate::{Minds, Settings};

/// What all streams of a server share.
pub struct Host {
    minds: watch::Sender<Arc<Minds>>,
    pub settings: Settings,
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
    pub fn new(minds: Minds, settings: Settings) -> Host {
        let (stopping, worlds, claims) = Default::default();
        Host { minds: watch::Sender::new(Arc::new(minds)), settings, stopping, worlds, claims }
    }

    pub fn minds(&self) -> Arc<Minds> {
        self.minds.borrow().clone()
    }

    /// Each world takes them up before its next frame.
    pub fn replace_minds(&self, minds: Minds) {
        self.minds.send_replace(Arc::new(minds));
    }

    /// Runs a stream to its end. `Ok` means that the body left.
    pub async fn attend(
        &self,
        peer: &str,
        envelopes: impl Stream<Item = Result<Bytes, Refusal>> + Unpin,
        answers: &mpsc::Sender<Vec<u8>>,
    ) -> Result<(), Refusal> {
        let attended = self.stopping.run_until_cancelled(self.greet(peer, envelopes, answers)).await;
        attended.unwrap_or_else(|| Err(refusal(RefusalKind::ShuttingDown, "the mind server is shutting down")))
    }

    async fn greet(
        &self,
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
        &self,
        envelopes: &mut (impl Stream<Item = Result<Bytes, Refusal>> + Unpin),
    ) -> Result<Option<World>, Refusal> {
        let limit = self.settings.hello_within;
        let late = |_| refusal(RefusalKind::NoHello, format!("no Hello came within the limit of {limit:?}"));
        let Some(hello) = tokio::time::timeout(limit, envelopes.next()).await.map_err(late)?.transpose()? else {
            return Ok(None);
        };
        let minds = self.minds();
        apart(move || World::open(&hello, minds)).await.map(Some)
    }

    /// Gives the number of frames answered.
    async fn serve(
        &self,
        mut world: World,
        mut envelopes: impl Stream<Item = Result<Bytes, Refusal>> + Unpin,
        answers: &mpsc::Sender<Vec<u8>>,
    ) -> Result<u64, Refusal> {
        let mut answer = world.welcome(&self.settings);
        while answers.send(answer).await.is_ok() {
            let Some(envelope) = envelopes.next().await.transpose()? else { break };
            let minds = self.minds();
            (answer, world) = apart(move || Ok((world.answer(&envelope, minds)?, world))).await?;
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

#[cfg(test)]
mod tests {
    use mindwire_proto::v1::{self as proto, attach_request::Payload};
    use prost::Message;

    use super::*;

    /// A Hello and this many frames.
    fn envelopes(frames: u64) -> impl Stream<Item = Result<Bytes, Refusal>> + Unpin {
        let hello = proto::Hello { protocol_version: 1, world_id: "park".into(), ..Default::default() };
        let frames = (1..=frames).map(|number| Payload::Frame(proto::BodyFrame { number, ..Default::default() }));
        let encode = |payload| Ok(proto::AttachRequest { payload: Some(payload) }.encode_to_vec().into());
        tokio_stream::iter([Payload::Hello(hello)].into_iter().chain(frames).map(encode))
    }

    #[tokio::test]
    async fn a_body_that_reads_nothing_can_be_superseded_and_no_claim_outlives_its_stream() {
        let minds = Minds::compile("minds".as_ref(), ["idle.asl"], &|_| Ok("idle.".into())).unwrap();
        let host = Host::new(minds, Settings::default());
        let ((to_deaf, mut deaf), (to_later, later)) = (mpsc::channel(1), mpsc::channel(9));
        let (first, second) = tokio::join!(host.attend("deaf", envelopes(50), &to_deaf), async {
            deaf.recv().await.expect("a Welcome");
            host.attend("later", envelopes(3), &to_later).await
        });
        assert_eq!(first.unwrap_err().kind(), RefusalKind::Superseded);
        assert_eq!((second, later.len()), (Ok(()), 4));
        assert!(host.worlds.is_empty());
    }
}
