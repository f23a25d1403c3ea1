//! One stream, from its dial to its end, in a background task. It cuts and joins parts, and knows no other rule.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use futures_util::{Stream, StreamExt, TryFutureExt};
use mindwire_proto::parts::{self, HELLO_PART_BYTES, Joiner};
use prost::Message;
use prost::bytes::Bytes;
use tokio::runtime::Handle;
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::task::JoinHandle;

use super::target::Target;
use super::{Bell, Event, grpc, websocket};
use crate::proto::{AttachRequest, AttachResponse, attach_request, attach_response::Payload};
use crate::session::{Break, broken_rule};

/// A server sends its headers at once. Its Welcome has no deadline, since a large world takes long to load.
const HEADERS_WITHIN: Duration = Duration::from_secs(10);

/// Dropping it hangs up.
pub(super) struct Link {
    pub events: UnboundedReceiver<Event>,
    outbound: Option<UnboundedSender<Bytes>>,
    was_cut: Arc<AtomicBool>,
    task: JoinHandle<()>,
}

impl Link {
    /// Dials after `delay`.
    pub fn dial(runtime: &Handle, target: Target, delay: Duration, bell: Bell) -> Link {
        let (outbound, to_send) = mpsc::unbounded_channel();
        let (received, events) = mpsc::unbounded_channel();
        let was_cut = Arc::new(AtomicBool::new(false));
        let cut = was_cut.clone();
        let task = runtime.spawn(async move {
            let tell = |event| {
                let _ = received.send(event);
                bell.ring();
            };
            tokio::time::sleep(delay).await;
            let broken = match open(&target, to_send).await {
                Ok(pieces) => {
                    let broken = relay(pieces, &tell).await;
                    cut.store(true, Relaxed);
                    broken
                }
                Err(broken) => broken,
            };
            tell(Err(broken));
        });
        Link { events, outbound: Some(outbound), was_cut, task }
    }

    /// Whether the stream had opened, and has ended.
    pub fn was_cut(&self) -> bool {
        self.was_cut.load(Relaxed)
    }

    /// `limit` is the Welcome's, if one has come. If the stream has broken, an event says so.
    pub fn send(&self, envelope: Bytes, limit: Option<u32>, token: &str) {
        let Some(outbound) = &self.outbound else { return };
        let limit = limit.map_or(0, |limit| limit as usize).max(HELLO_PART_BYTES);
        if envelope.len() <= limit {
            let _ = outbound.send(envelope);
            return;
        }
        for part in parts::cut(&envelope, limit, token) {
            let request = AttachRequest { payload: Some(attach_request::Payload::Part(part)) };
            let _ = outbound.send(request.encode_to_vec().into());
        }
    }

    /// Closes the body's side, and waits for the server to close its own.
    pub async fn close(&mut self) {
        self.outbound = None;
        while let Some(Ok(_)) = self.events.recv().await {}
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.task.abort();
    }
}

async fn open(
    target: &Target,
    to_send: UnboundedReceiver<Bytes>,
) -> Result<impl Stream<Item = Result<Bytes, Break>>, Break> {
    let call = async {
        match target.is_websocket() {
            true => websocket::open(target, to_send).map_ok(StreamExt::left_stream).await,
            false => grpc::open(target, to_send).map_ok(StreamExt::right_stream).await,
        }
    };
    let silent = |_| Break::Redial(format!("nothing answered within {} s", HEADERS_WITHIN.as_secs()));
    tokio::time::timeout(HEADERS_WITHIN, call).await.map_err(silent)?
}

async fn relay(pieces: impl Stream<Item = Result<Bytes, Break>>, tell: &impl Fn(Event)) -> Break {
    let (mut joiner, mut pieces) = (Joiner::new(u64::MAX), pin!(pieces));
    loop {
        let piece = pieces.next().await.unwrap_or_else(|| Err(Break::Redial("it closed the stream".into())));
        match piece.and_then(|piece| join(&mut joiner, piece)) {
            Ok(Some(envelope)) => tell(Ok(envelope)),
            Ok(None) => {}
            Err(broken) => return broken,
        }
    }
}

fn join(joiner: &mut Joiner, bytes: Bytes) -> Result<Option<AttachResponse>, Break> {
    let envelope = decode(bytes)?;
    match envelope.payload {
        Some(Payload::Part(part)) => {
            let joined = joiner.push(part).map_err(|error| broken_rule(error.to_string()))?;
            joined.map(|bytes| decode(bytes.into())).transpose()
        }
        Some(Payload::Welcome(_) | Payload::Frame(_)) if joiner.is_midway() => {
            Err(broken_rule("it sent an envelope between the parts of another"))
        }
        _ => Ok(Some(envelope)),
    }
}

fn decode(bytes: Bytes) -> Result<AttachResponse, Break> {
    AttachResponse::decode(bytes).map_err(|error| broken_rule(error.to_string()))
}
