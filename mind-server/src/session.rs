//! The life of one stream after its Hello, whatever carries it.

use std::pin::Pin;
use std::sync::Arc;
use std::time::Instant;

use futures_util::stream::{Peekable, Stream, StreamExt};
use mind_host::edge::{self, refusal};
use mindwire_proto::PROTOCOL_VERSION;
use mindwire_proto::v1::{self as proto, Refusal, RefusalKind, attach_request, attach_response::Payload};
use prost::bytes::Bytes;
use tokio::sync::mpsc;

use crate::attach::{Attached, attach, open};
use crate::host::Host;
use crate::metrics::Meter;
use crate::recovery::Outcome;
use crate::resident::{Line, Resident, State};
use crate::store::loads;
use crate::threads::{BRIEF, apart};
use crate::{load, pending, upkeep};

/// So many bytes of frames bring a checkpoint forward, well before a body has kept as many as it will.
const BACKLOG: usize = 64 << 20;
/// A larger frame is not expected to be brief, whatever the last one was.
const BRIEF_BYTES: usize = 64 << 10;

struct Session {
    host: Arc<Host>,
    resident: Arc<Resident>,
    line: Arc<Line>,
    meter: Meter,
    /// Whether this stream has offered packed lists.
    packs: bool,
}

/// Serves a body whose Hello has been checked. Envelopes are whole both ways. `Ok` means that the body left.
pub async fn attend(
    host: &Arc<Host>,
    peer: &str,
    hello: proto::Hello,
    limits: proto::Limits,
    envelopes: impl Stream<Item = Result<Bytes, Refusal>> + Unpin,
    answers: &mpsc::Sender<Vec<u8>>,
) -> Result<(), Refusal> {
    let (world, packs, transient) = (hello.world_id.clone(), hello.packed, hello.transient);
    let anticipation = hello.anticipation;
    let welcome = |epoch, exact, last_frame, agents| {
        edge::encode(Payload::Welcome(proto::Welcome {
            protocol_version: PROTOCOL_VERSION,
            limits: Some(limits),
            minds: host.minds().names().map(String::from).collect(),
            epoch,
            exact,
            last_frame,
            agents,
            packed: packs,
            transient,
            anticipation,
            controls: true,
        }))
    };
    // Its large futures are boxed, as a build with no optimisation copies each onto the stack many times.
    let attended = async {
        let (hello, mut envelopes) = (Arc::new(hello), envelopes.peekable());
        let fresh = host.unless_stopping(open(host, &hello)).await?;
        let mut welcomed = None;
        if loads(&hello) {
            let load = host.unless_stopping(load::reserve(host, &hello)).await?;
            let welcome = welcome(load.epoch, hello.opening() == proto::Opening::LoadExact, 0, fresh.agents());
            let begins = async { Ok(answers.send(welcome).await.is_ok() && begins(&mut envelopes).await?) };
            if !load.line.unless_cut(host.unless_stopping(begins)).await? {
                return Ok(0);
            }
            welcomed = Some(load.epoch);
        }
        let Attached { resident, line, epoch, footing } =
            host.unless_stopping(Box::pin(attach(host, hello, fresh, welcomed))).await?;
        tracing::info!(world, peer, how = %footing.how, agents = footing.agents, "attached");
        let session =
            Arc::new(Session { host: host.clone(), resident, line, meter: host.metrics.attached(footing.how), packs });
        let welcome = welcomed.is_none().then(|| welcome(epoch, footing.exact, footing.last_frame, footing.agents));
        let serving = Box::pin(session.serve(welcome, footing.answers, envelopes, answers));
        let served = session.line.unless_cut(host.unless_stopping(serving)).await;
        session.end(&served).await;
        served
    };
    attended
        .await
        .map(|frames| tracing::info!(world, frames, "left"))
        .inspect_err(|refusal| tracing::warn!(world, peer, "refused: {}", refusal.message))
}

/// Waits for a stream's first frame, and leaves it there. False if the body leaves instead.
async fn begins(envelopes: &mut Peekable<impl Stream<Item = Result<Bytes, Refusal>> + Unpin>) -> Result<bool, Refusal> {
    match Pin::new(envelopes).peek().await.cloned() {
        Some(envelope) => pending::begins(envelope?).await,
        None => Ok(false),
    }
}

/// Before work in place, sees to it that no task waits for this thread but the one that will send the answer.
///
/// The runtime keeps the task that was woken last for the waking thread, and lets others take those before it. That may
/// be the connection's, which reading has woken. Yielding would always do, but would wake another thread for each frame.
async fn make_way(answers: &mpsc::Sender<Vec<u8>>) {
    if answers.capacity() < answers.max_capacity() || answers.try_send(Vec::new()).is_err() {
        tokio::task::yield_now().await;
    }
}

impl Session {
    /// Gives the number of frames that came.
    async fn serve(
        self: &Arc<Self>,
        welcome: Option<Vec<u8>>,
        lacking: Vec<Bytes>,
        mut envelopes: Peekable<impl Stream<Item = Result<Bytes, Refusal>> + Unpin>,
        answers: &mpsc::Sender<Vec<u8>>,
    ) -> Result<u64, Refusal> {
        let (mut is_heard, is_load) = (true, welcome.is_none());
        if let Some(welcome) = welcome {
            is_heard = answers.send(welcome).await.is_ok();
        }
        for answer in lacking {
            let answer = if self.packs { answer } else { apart(move || edge::unpacked(answer)).await? };
            is_heard = is_heard && self.send(answer, &mut envelopes, answers).await;
        }
        let is_pending = self.resident.tenancy().pending.is_some();
        if is_pending && is_heard && (is_load || begins(&mut envelopes).await?) {
            pending::commit(&self.host, &self.resident, &self.line).await?;
        }
        let mut frames = 0;
        while is_heard && let Some(envelope) = envelopes.next().await.transpose()? {
            frames += 1;
            let (mut state, session) = (self.resident.state.clone().lock_owned().await, self.clone());
            let is_brief = state.was_brief && envelope.len() <= BRIEF_BYTES;
            let work = move || session.frame(&mut state, &envelope);
            let outcome = match is_brief.then(|| self.host.in_place.take()).flatten() {
                Some(place) => {
                    make_way(answers).await;
                    place.run(work)?
                }
                None => apart(work).await?,
            };
            let Some(outcome) = outcome else {
                self.farewell().await;
                return Ok(frames - 1);
            };
            match outcome {
                Outcome::Answer(answer) => is_heard = self.send(answer, &mut envelopes, answers).await,
                Outcome::Replayed => {}
                Outcome::CaughtUp => tracing::info!(world = self.resident.id, frames, "caught up"),
            }
            self.resident.answered.notify_waiters();
        }
        Ok(frames)
    }

    /// Waits while a breakpoint holds the world, unless the body shows that it does not wait. False if it has gone.
    async fn send(
        &self,
        answer: Bytes,
        envelopes: &mut Peekable<impl Stream + Unpin>,
        answers: &mpsc::Sender<Vec<u8>>,
    ) -> bool {
        let (mut held, next_envelope) = (self.resident.held.subscribe(), Pin::new(envelopes).peek());
        tokio::select! {
            biased;
            _ = held.wait_for(|held| !held) => {}
            _ = next_envelope => {}
        }
        answers.send(answer.into()).await.is_ok()
    }

    /// `None` for a farewell.
    fn frame(&self, state: &mut State, envelope: &[u8]) -> Result<Option<Outcome>, Refusal> {
        self.line.check()?;
        let began = Instant::now();
        let attach_request::Payload::Frame(frame) = edge::payload(envelope)? else {
            return Err(refusal(RefusalKind::OutOfOrder, "a second Hello came on one stream"));
        };
        if frame.farewell {
            return Ok(None);
        }
        self.offer_reloads(state);
        let settings = &self.host.settings;
        let (_thinker, threads) = self.host.thinkers.join(settings.threads);
        state.world.core.set_threads(threads);
        (state.sound, state.world.packs) = (false, self.packs);
        let outcome =
            state.ledger.run(&mut state.world, frame, settings.frames_in_flight.into(), settings.store.is_some());
        state.sound = true;

        let took = began.elapsed();
        // An embedding program's internal actions may block on the runtime, which its own threads must not do.
        state.was_brief = took < BRIEF && !state.world.has_internal_actions();
        state.version += 1;
        state.backlog += envelope.len();
        if state.backlog >= BACKLOG {
            state.backlog = 0;
            self.resident.hurry.notify_one();
        }
        if let Ok(Outcome::Answer(_)) = outcome {
            self.meter.frame(took, state.world.core.tally());
        }
        if outcome.is_ok() {
            self.resident.note(&state.world);
        }
        outcome.map(Some)
    }

    /// For a world that is not transient, it is a leave like any other.
    async fn farewell(&self) {
        let _turn = self.host.turns.take(&self.resident.id).await;
        if self.line.check().is_ok() && self.resident.tenancy().is_transient {
            upkeep::forget_if_transient(&self.host, &self.resident).await;
            self.host.unload(&self.resident);
        }
    }

    /// A world may have older programs than the server: they were saved just now, or it ran on another server.
    fn offer_reloads(&self, state: &mut State) {
        let minds = self.host.minds();
        if state.ledger.inputs.has_reload() || state.minds.as_ref().is_some_and(|known| Arc::ptr_eq(known, &minds)) {
            return;
        }
        for reload in state.world.reloads(&minds) {
            self.resident.offer(state, reload, None);
        }
        state.minds = Some(minds);
    }

    /// The world is stored before its body hears of the end, so that any server can go on from this very frame.
    async fn end(&self, served: &Result<u64, Refusal>) {
        self.resident.detach(&self.line);
        if self.line.check().is_err() {
            return;
        }
        let _turn = self.host.turns.take(&self.resident.id).await;
        if self.resident.unloaded.is_cancelled() {
            return;
        }
        if served.as_ref().is_err_and(|refusal| refusal.kind() == RefusalKind::Quarantined) {
            self.resident.cut(refusal(RefusalKind::Unavailable, "the world has been quarantined"));
            self.host.unload(&self.resident);
        } else if !self.resident.is_attached() && !pending::withdraw(&self.resident).await {
            self.host.unload(&self.resident);
        } else if !self.resident.is_attached() && !self.resident.tenancy().failing {
            // A failure is logged, and tried again for as long as the world is in memory.
            let _ = upkeep::checkpoint(&self.host, &self.resident).await;
            self.resident.hurry.notify_one();
        }
    }
}
