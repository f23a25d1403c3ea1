//! The life of one stream after its Hello, whatever carries it.

use std::sync::Arc;

use mindwire_proto::PROTOCOL_VERSION;
use mindwire_proto::v1::{self as proto, Refusal, RefusalKind, attach_request, attach_response::Payload};
use prost::bytes::Bytes;
use tokio::sync::mpsc;
use tokio_stream::{Stream, StreamExt};

use crate::edge::{self, refusal};
use crate::host::{Host, apart};
use crate::resident::Resident;
use crate::world::World;

/// Serves a body whose Hello has been checked. Envelopes are whole both ways. `Ok` means that the body left.
pub async fn attend(
    host: &Arc<Host>,
    peer: &str,
    hello: proto::Hello,
    limits: proto::Limits,
    envelopes: impl Stream<Item = Result<Bytes, Refusal>> + Unpin,
    answers: &mpsc::Sender<Vec<u8>>,
) -> Result<(), Refusal> {
    let (id, opener) = (hello.world_id.clone(), host.clone());
    let opened = apart(move || World::open(&hello, &opener.minds(), &opener.settings)).await;
    let world = opened.inspect_err(|refusal| tracing::warn!(peer, "refused: {}", refusal.message))?;
    let resident = Arc::new(Resident::new(world));
    if let Some(earlier) = host.worlds.insert(id.clone(), resident.clone()) {
        earlier.superseded.cancel();
    }
    tracing::info!(world = id, peer, "attached");
    let serving = host.unless_stopping(serve(host, &resident, limits, envelopes, answers));
    let served = resident.superseded.run_until_cancelled(serving).await;
    host.worlds.remove_if(&id, |_, kept| Arc::ptr_eq(kept, &resident));
    let superseded = || refusal(RefusalKind::Superseded, format!("another body has attached as the world `{id}`"));
    served
        .unwrap_or_else(|| Err(superseded()))
        .map(|frames| tracing::info!(world = id, frames, "left"))
        .inspect_err(|refusal| tracing::warn!(world = id, peer, "refused: {}", refusal.message))
}

/// Gives the number of frames answered.
async fn serve(
    host: &Arc<Host>,
    resident: &Arc<Resident>,
    limits: proto::Limits,
    mut envelopes: impl Stream<Item = Result<Bytes, Refusal>> + Unpin,
    answers: &mpsc::Sender<Vec<u8>>,
) -> Result<u64, Refusal> {
    let minds = host.minds().names().map(String::from).collect();
    let welcome = proto::Welcome {
        protocol_version: PROTOCOL_VERSION,
        limits: Some(limits),
        minds,
        epoch: 1,
        ..Default::default()
    };
    let (mut answer, mut frames) = (edge::encode(Payload::Welcome(welcome)), 0);
    while answers.send(answer).await.is_ok() {
        let Some(envelope) = envelopes.next().await.transpose()? else { break };
        frames += 1;
        let (mut world, minds, shared) = (resident.world.clone().lock_owned().await, host.minds(), resident.clone());
        answer = apart(move || {
            let attach_request::Payload::Frame(frame) = edge::payload(&envelope)? else {
                return Err(refusal(RefusalKind::OutOfOrder, "a second Hello came on one stream"));
            };
            if frame.number != frames {
                let message = format!("a frame has the number {}, and the next is {frames}", frame.number);
                return Err(refusal(RefusalKind::OutOfOrder, message));
            }
            world.reloads(&minds).iter().for_each(|input| world.take(input));
            let answer = proto::MindFrame { durable_through: frames, ..world.answer(frame) };
            shared.held.send_replace(world.is_held());
            Ok(edge::encode(Payload::Frame(answer)))
        })
        .await?;
        let _ = resident.held.subscribe().wait_for(|held| !held).await;
    }
    Ok(frames)
}
