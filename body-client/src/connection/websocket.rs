//! A stream over a WebSocket: one piece in each binary message.

use std::time::Duration;

use futures_util::stream::SplitSink;
use futures_util::{SinkExt, Stream, StreamExt};
use prost::bytes::Bytes;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::task::JoinSet;
use tokio::time::{Instant, interval_at, timeout};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::http::StatusCode;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, Message};
use tokio_tungstenite::{WebSocketStream, client_async_with_config};

use super::target::{Socket, Target, root_cause};
use crate::Error;
use crate::session::{Break, broken_rule};

/// The library clears this much before each read.
const READ_BUFFER_BYTES: usize = 16 << 10;
/// For a server that may be silent for as long as it likes. A ping now and then keeps a proxy from hanging up.
const PING_EVERY: Duration = Duration::from_secs(30);

/// Gives the server's pieces, once it has taken the WebSocket.
pub(super) async fn open(
    target: &Target,
    to_send: UnboundedReceiver<Bytes>,
) -> Result<impl Stream<Item = Result<Bytes, Break>>, Break> {
    let mut request = (&target.uri).into_client_request().map_err(|error| broken(target, &error))?;
    request.headers_mut().extend(target.headers.clone());
    let config = WebSocketConfig::default().read_buffer_size(READ_BUFFER_BYTES);
    let opened = client_async_with_config(request, target.connect().await?, Some(config)).await;
    let (sink, messages) = opened.map_err(|error| broken(target, &error))?.0.split();
    // In a task of its own, so that a long write holds up no answer. It ends with the stream.
    let mut writing = JoinSet::new();
    writing.spawn(write(sink, to_send, target.redial_after.map_or(PING_EVERY, |silence| silence / 2)));
    let silence = target.redial_after.unwrap_or(Duration::MAX);
    Ok(futures_util::stream::unfold((messages, writing), move |(mut messages, writing)| async move {
        let piece = loop {
            match timeout(silence, messages.next()).await {
                Ok(Some(Ok(Message::Binary(piece)))) => break Ok(piece),
                Ok(Some(Ok(Message::Text(_)))) => break Err(broken_rule("it sent a text message")),
                // Not at its close frame, which comes before it has stored the minds.
                Ok(None) => return None,
                Ok(Some(Ok(_))) => {}
                Ok(Some(Err(error))) => break Err(broken(target, &error)),
                Err(_) => break Err(Break::Redial(format!("it has been silent for {silence:?}"))),
            }
        };
        Some((piece, (messages, writing)))
    }))
}

async fn write(
    mut sink: SplitSink<WebSocketStream<Socket>, Message>,
    mut to_send: UnboundedReceiver<Bytes>,
    ping_every: Duration,
) -> Result<(), tungstenite::Error> {
    let mut pings = interval_at(Instant::now() + ping_every, ping_every);
    pings.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    loop {
        tokio::select! {
            _ = pings.tick() => sink.send(Message::Ping(Bytes::new())).await?,
            piece = to_send.recv() => match piece {
                Some(piece) => sink.send(Message::Binary(piece)).await?,
                None => return sink.close().await,
            },
        }
    }
}

fn broken(target: &Target, error: &tungstenite::Error) -> Break {
    let tungstenite::Error::Http(response) = error else { return Break::Redial(root_cause(error)) };
    let status = response.status();
    let text = response.body().as_deref().map(String::from_utf8_lossy).unwrap_or_default();
    let words: String = text.lines().next().unwrap_or_default().chars().take(300).collect();
    let cause = format!("it answered HTTP {status}{}{words}", if words.is_empty() { "" } else { ": " });
    match status {
        StatusCode::NOT_FOUND | StatusCode::FORBIDDEN => Break::Final(Error::BadUrl { url: target.url.clone(), cause }),
        _ => Break::Redial(cause),
    }
}
