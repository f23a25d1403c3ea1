//! The start of a stream, whatever carries it: up to a Hello that may attach.

use std::sync::Arc;

use mindwire_proto::v1::{Hello, Refusal, RefusalKind, attach_request::Payload};
use prost::bytes::Bytes;
use tokio::sync::mpsc;
use tokio_stream::{Stream, StreamExt};

use crate::edge::{self, refusal};
use crate::host::{Host, apart};
use crate::session;

/// Runs a stream to its end. `Ok` means that the body left.
pub async fn greet(
    host: &Arc<Host>,
    peer: &str,
    mut envelopes: impl Stream<Item = Result<Bytes, Refusal>> + Unpin,
    answers: &mpsc::Sender<Vec<u8>>,
) -> Result<(), Refusal> {
    let greeted = host.unless_stopping(hello(host, &mut envelopes)).await;
    let Some(hello) = greeted.inspect_err(|refusal| tracing::warn!(peer, "refused: {}", refusal.message))? else {
        return Ok(());
    };
    session::attend(host, peer, hello, host.settings.on_the_wire(), envelopes, answers).await
}

async fn hello(
    host: &Host,
    envelopes: &mut (impl Stream<Item = Result<Bytes, Refusal>> + Unpin),
) -> Result<Option<Hello>, Refusal> {
    let limit = host.settings.hello_within;
    let late = |_| refusal(RefusalKind::NoHello, format!("no Hello came within the limit of {limit:?}"));
    let Some(envelope) = tokio::time::timeout(limit, envelopes.next()).await.map_err(late)?.transpose()? else {
        return Ok(None);
    };
    let Payload::Hello(hello) = apart(move || edge::payload(&envelope)).await? else {
        return Err(refusal(RefusalKind::OutOfOrder, "a frame came before Hello"));
    };
    edge::check_hello(&hello)?;
    Ok(Some(hello))
}
