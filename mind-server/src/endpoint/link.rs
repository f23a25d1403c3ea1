//! A body's stream, whatever carries it.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use futures_util::future::BoxFuture;
use futures_util::stream::{self, BoxStream};
use futures_util::{FutureExt, Stream, StreamExt};
use mind_host::edge::{self, refusal};
use mindwire_proto::parts;
use mindwire_proto::v1::{Refusal, RefusalKind, attach_response::Payload};
use prost::bytes::Bytes;
use tokio::sync::{mpsc, oneshot};
use tokio_stream::wrappers::ReceiverStream;
use tokio_util::sync::CancellationToken;

use super::connection::Peer;
use crate::Settings;

/// So that a refusal fits the smallest `Hello.part_bytes`, and the trailers that gRPC clients take.
const REFUSAL_BYTES: usize = 1000;

/// Envelopes as they travel: whole ones, and parts.
pub type Pieces = BoxStream<'static, Result<Bytes, Refusal>>;

#[doc(hidden)]
pub struct Link {
    pub peer: Peer,
    /// The largest piece that its carrier takes.
    pub part_bytes: usize,
    pub pieces: Pieces,
    /// Cancelled if the pieces have ended because the connection broke.
    pub broken: CancellationToken,
    /// Takes whole envelopes. An empty one only wakes the task that sends them.
    pub answers: mpsc::Sender<Vec<u8>>,
    /// Larger answers are cut into parts, unless it is 0.
    pub cut_to: Arc<AtomicUsize>,
}

/// Why a carrier has no next piece.
pub enum Unreadable {
    Refused(Refusal),
    /// Nobody is left to tell.
    Broken,
}

/// What a carrier has to send. A refusal is the last.
pub enum Outgoing {
    Piece(Vec<u8>),
    Refusal(Refusal),
}

/// Where carriers hand their streams in.
#[derive(Clone)]
#[doc(hidden)]
pub struct Door {
    pub settings: Arc<Settings>,
    attend: Arc<dyn Fn(Link) -> BoxFuture<'static, Result<(), Refusal>> + Send + Sync>,
}

impl Door {
    /// `attend` runs a stream to its end. `Ok` means that the body left.
    pub fn new<F>(settings: &Settings, attend: impl Fn(Link) -> F + Send + Sync + 'static) -> Door
    where
        F: Future<Output = Result<(), Refusal>> + Send + 'static,
    {
        Door { settings: Arc::new(settings.clone()), attend: Arc::new(move |link| attend(link).boxed()) }
    }

    /// Has a stream attended in a task of its own.
    pub fn enter(
        &self,
        peer: Peer,
        part_bytes: usize,
        incoming: BoxStream<'static, Result<Bytes, Unreadable>>,
    ) -> impl Stream<Item = Outgoing> + use<> {
        let broken = CancellationToken::new();
        let pieces = until_broken(incoming, broken.clone());
        let (answers, outbound) = mpsc::channel(self.settings.frames_in_flight.max(1).into());
        let cut_to = Arc::new(AtomicUsize::new(0));
        let attending = (self.attend)(Link { peer, part_bytes, pieces, broken, answers, cut_to: cut_to.clone() });
        // A refusal has its own way out, so that a body which reads nothing cannot hold its session open.
        let (refuse, last_words) = oneshot::channel();
        tokio::spawn(async move {
            if let Err(refusal) = attending.await {
                let _ = refuse.send(shortened(refusal));
            }
        });
        let cut = move |answer| stream::iter(in_pieces(answer, cut_to.load(Ordering::Relaxed)));
        let last_words = last_words.into_stream().flat_map(stream::iter);
        ReceiverStream::new(outbound).flat_map(cut).map(Outgoing::Piece).chain(last_words.map(Outgoing::Refusal))
    }

    /// For a piece that its carrier will not read. `flag` sets `part_bytes`.
    pub fn oversize(&self, part_bytes: usize, flag: &str) -> Refusal {
        let frame_bytes = self.settings.frame_bytes;
        if frame_bytes <= part_bytes {
            return edge::too_large(frame_bytes);
        }
        let message = format!(
            "an envelope is larger than the limit of {part_bytes} bytes for one message ({flag}): \
             send it in parts, which may add up to {frame_bytes} bytes"
        );
        refusal(RefusalKind::TooLarge, message)
    }
}

fn until_broken(incoming: BoxStream<'static, Result<Bytes, Unreadable>>, broken: CancellationToken) -> Pieces {
    let sort = move |piece| match piece {
        Ok(piece) => Some(Ok(piece)),
        Err(Unreadable::Refused(refusal)) => Some(Err(refusal)),
        Err(Unreadable::Broken) => {
            broken.cancel();
            None
        }
    };
    tokio_stream::StreamExt::map_while(incoming, sort).fuse().boxed()
}

fn in_pieces(answer: Vec<u8>, limit: usize) -> Vec<Vec<u8>> {
    if answer.is_empty() {
        return Vec::new();
    }
    if limit == 0 || answer.len() <= limit {
        return vec![answer];
    }
    parts::cut(&answer, limit, "").map(|part| edge::encode(Payload::Part(part))).collect()
}

fn shortened(mut refusal: Refusal) -> Refusal {
    edge::shorten(&mut refusal.message, REFUSAL_BYTES);
    refusal
}
