//! A body's stream over a WebSocket: one envelope in each binary message.

use std::error::Error;
use std::pin::pin;
use std::time::Duration;

use axum::Extension;
use axum::extract::State;
use axum::extract::ws::rejection::WebSocketUpgradeRejection;
use axum::extract::ws::{CloseFrame, Message, WebSocket, WebSocketUpgrade, close_code};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, Stream, StreamExt};
use mind_host::edge::{self, malformed};
use mindwire_proto::v1::{Refusal, RefusalKind, attach_response::Payload};
use prost::bytes::Bytes;
use tokio::sync::mpsc;
use tokio::task::JoinSet;
use tokio_stream::wrappers::ReceiverStream;
use tokio_tungstenite::tungstenite::{self, error::ProtocolError};

use super::connection::Peer;
use super::link::{Door, Outgoing, Unreadable};

pub const PATH: &str = "/v1/attach";

/// Messages are read ahead of the world, so that pings are answered while it thinks or stands at a breakpoint.
const READ_AHEAD: usize = 16;
/// The library clears this much before each read.
const READ_BUFFER_BYTES: usize = 16 << 10;
/// How long the body may take to answer a close frame.
const CLOSE_WITHIN: Duration = Duration::from_secs(5);
/// What a close frame can hold.
const REASON_BYTES: usize = 123;

pub async fn attach(
    State(door): State<Door>,
    Extension(peer): Extension<Peer>,
    upgrade: Result<WebSocketUpgrade, WebSocketUpgradeRejection>,
) -> Response {
    let limit = door.settings.websocket_part_bytes;
    match upgrade {
        Ok(upgrade) => {
            let upgrade = upgrade.max_message_size(limit).max_frame_size(limit).read_buffer_size(READ_BUFFER_BYTES);
            upgrade.on_upgrade(async move |socket| {
                peer.cut.clone().run_until_cancelled(carry(socket, door, peer)).await;
            })
        }
        Err(rejection) => {
            let text = format!("{PATH} is a WebSocket, and this request opens none: {}\n", rejection.body_text());
            (StatusCode::UPGRADE_REQUIRED, [(header::UPGRADE, "websocket")], text).into_response()
        }
    }
}

async fn carry(socket: WebSocket, door: Door, peer: Peer) {
    let (mut sink, messages) = socket.split();
    let (received, pieces) = mpsc::channel(READ_AHEAD);
    let outgoing = door.enter(peer, door.settings.websocket_part_bytes, ReceiverStream::new(pieces).boxed());
    // In a task of its own, since the one that writes may have to wait for a frame.
    let (mut reading, mut writing) = (JoinSet::new(), pin!(write(&mut sink, outgoing)));
    reading.spawn(async move { read(messages, received, &door).await });
    tokio::select! {
        _ = reading.join_next() => writing.await,
        () = &mut writing => drop(tokio::time::timeout(CLOSE_WITHIN, reading.join_next()).await),
    }
}

/// Reads on after the session has ended, since a body that is still sending may read nothing until it is done.
async fn read(mut messages: SplitStream<WebSocket>, received: mpsc::Sender<Result<Bytes, Unreadable>>, door: &Door) {
    while let Some(message) = messages.next().await {
        let piece = match message {
            Ok(Message::Binary(piece)) => Ok(piece),
            Ok(Message::Text(_)) => Err(Unreadable::Refused(text())),
            Ok(Message::Ping(_) | Message::Pong(_) | Message::Close(_)) => continue,
            Err(error) => Err(refusal_for(&error, door).map_or(Unreadable::Broken, Unreadable::Refused)),
        };
        let _ = received.send(piece).await;
    }
}

fn text() -> Refusal {
    malformed("it came as a text message, and must be protobuf in a binary one")
}

fn refusal_for(error: &axum::Error, door: &Door) -> Option<Refusal> {
    match error.source()?.downcast_ref()? {
        tungstenite::Error::Capacity(_) => {
            Some(door.oversize(door.settings.websocket_part_bytes, "--max-websocket-part-bytes"))
        }
        tungstenite::Error::Utf8(_) => Some(text()),
        tungstenite::Error::Protocol(ProtocolError::ResetWithoutClosingHandshake) => None,
        tungstenite::Error::Protocol(error) => Some(malformed(error)),
        _ => None,
    }
}

async fn write(sink: &mut SplitSink<WebSocket, Message>, outgoing: impl Stream<Item = Outgoing>) {
    let mut outgoing = pin!(outgoing);
    let mut close = CloseFrame { code: close_code::NORMAL, reason: "".into() };
    while let Some(next) = outgoing.next().await {
        let piece = match next {
            Outgoing::Piece(piece) => piece,
            Outgoing::Refusal(refusal) => {
                let reason = &refusal.message[..refusal.message.floor_char_boundary(REASON_BYTES)];
                close = CloseFrame { code: code(refusal.kind()), reason: reason.into() };
                edge::encode(Payload::Refusal(refusal))
            }
        };
        // If the body has gone, the session still takes the frames that it sent, and then ends.
        let _ = sink.send(Message::binary(piece)).await;
    }
    let _ = sink.send(Message::Close(Some(close))).await;
}

fn code(kind: RefusalKind) -> u16 {
    match kind {
        RefusalKind::ShuttingDown => close_code::AWAY,
        RefusalKind::UnsupportedVersion | RefusalKind::OutOfOrder => close_code::PROTOCOL,
        RefusalKind::BadHello | RefusalKind::Malformed | RefusalKind::BadSave => close_code::INVALID,
        RefusalKind::NoHello | RefusalKind::Unauthenticated | RefusalKind::Superseded => close_code::POLICY,
        RefusalKind::TooLarge => close_code::SIZE,
        // Not 1013, "try again later": clients that know only the codes of RFC 6455 reject it.
        RefusalKind::Unavailable | RefusalKind::Diverged => close_code::ERROR,
        RefusalKind::Quarantined | RefusalKind::Unspecified => close_code::ERROR,
    }
}
