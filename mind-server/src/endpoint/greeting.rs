//! The start of a stream, whatever carries it: up to a Hello that may attach.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use futures_util::TryStreamExt;
use mind_host::edge::{self, Outline, refusal};
use mindwire_proto::v1::{Hello, Refusal, RefusalKind, attach_request::Payload};
use prost::bytes::Bytes;
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout};

use super::joining::Joining;
use super::link::{Link, Pieces};
use crate::host::Host;
use crate::threads::apart;
use crate::{Settings, session};

/// A Hello may hold a large save, so its parts earn time as long as they come at least this fast.
const SLOWEST_BYTES_A_SECOND: f64 = 65536.0;

/// What the streams that have not said Hello yet share.
pub struct Greetings {
    turns: Semaphore,
    /// For the Hellos that are coming in parts, in KiB: as much as two of the largest take.
    room: Semaphore,
}

impl Greetings {
    pub fn new(settings: &Settings) -> Greetings {
        let permits = |count: usize| Semaphore::new(count.min(Semaphore::MAX_PERMITS));
        Greetings { turns: permits(settings.greetings), room: permits(settings.frame_bytes.div_ceil(1024) * 2) }
    }
}

/// Runs a stream to its end. `Ok` means that the body left.
pub async fn greet(host: Arc<Host>, greetings: Arc<Greetings>, mut link: Link) -> Result<(), Refusal> {
    let (settings, peer) = (&host.settings, link.peer.address.to_string());
    let mut joining = Joining::new(settings);
    let greeting = host.unless_stopping(async {
        let _turn = greetings.turns.try_acquire().map_err(|_| crowded(settings))?;
        hello(settings, &greetings, &mut joining, &mut link.pieces).await
    });
    let greeted = greeting.await.inspect_err(|refusal| {
        host.metrics.refused(refusal.kind());
        tracing::warn!(peer, "refused: {}", refusal.message);
    });
    let Some(hello) = greeted? else { return Ok(()) };
    link.cut_to.store(hello.part_bytes as usize, Ordering::Relaxed);
    let limits = settings.on_the_wire(link.part_bytes);
    session::attend(&host, &peer, hello, limits, joining.envelopes(link.pieces), &link.answers).await
}

fn crowded(settings: &Settings) -> Refusal {
    let limit = settings.greetings;
    refusal(
        RefusalKind::Unavailable,
        format!("the limit of {limit} streams awaiting Hello is reached (--max-greetings)"),
    )
}

fn full(settings: &Settings) -> Refusal {
    let limit = settings.frame_bytes;
    let message = format!("the Hellos under way pass twice the limit of {limit} bytes (--max-frame-bytes)");
    refusal(RefusalKind::Unavailable, message)
}

async fn hello(
    settings: &Settings,
    greetings: &Greetings,
    joining: &mut Joining,
    pieces: &mut Pieces,
) -> Result<Option<Hello>, Refusal> {
    let Some(envelope) = first_envelope(settings, greetings, joining, pieces).await? else { return Ok(None) };
    let Payload::Hello(mut hello) = apart(move || edge::payload(&envelope)).await? else {
        return Err(frame_before_hello());
    };
    // Taken out, so that it reaches no store, recording or inspector.
    settings.access.admit_body(&std::mem::take(&mut hello.token), "Hello")?;
    edge::check_hello(&hello)?;
    Ok(Some(hello))
}

async fn first_envelope(
    settings: &Settings,
    greetings: &Greetings,
    joining: &mut Joining,
    pieces: &mut Pieces,
) -> Result<Option<Bytes>, Refusal> {
    let (start, limit, mut received) = (Instant::now(), settings.hello_within, 0);
    let late =
        |_| refusal(RefusalKind::NoHello, format!("no Hello came within the limit of {limit:?} (--max-hello-wait)"));
    let mut room = greetings.room.try_acquire_many(0).map_err(|_| full(settings))?;
    loop {
        let earned = Duration::from_secs_f64(received as f64 / SLOWEST_BYTES_A_SECOND);
        let left = limit.saturating_add(earned).saturating_sub(start.elapsed());
        let Some(piece) = timeout(left, pieces.try_next()).await.map_err(late)?? else { return Ok(None) };
        if received == 0 {
            knock(settings, &piece)?;
        }
        received += piece.len();
        if let Some(envelope) = joining.push(piece).await? {
            return Ok(Some(envelope));
        }
        let more = joining.bytes_so_far() / 1024 - room.num_permits();
        room.merge(greetings.room.try_acquire_many(more as u32).map_err(|_| full(settings))?);
    }
}

/// Checks the token alone, so that nothing is kept or parsed for a stranger.
fn knock(settings: &Settings, piece: &Bytes) -> Result<(), Refusal> {
    match Outline::of(piece)? {
        Outline::Hello(hello) => settings.access.admit_body(&edge::token_of_hello(hello)?, "Hello"),
        Outline::Part(part) => settings.access.admit_body(&edge::part(part)?.token, "Hello's first Part"),
        Outline::Frame(_) => Err(frame_before_hello()),
    }
}

fn frame_before_hello() -> Refusal {
    refusal(RefusalKind::OutOfOrder, "a frame came before Hello")
}
