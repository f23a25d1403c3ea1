//! A body's side of the protocol, with no I/O and no clock. A [`Connection`](crate::Connection) drives it over gRPC,
//! and a simulation can drive it through faults of its own making.

mod encoding;
mod greeting;
mod kept;

use std::collections::VecDeque;
use std::mem;

use prost::bytes::Bytes;

use crate::layer::Framing;
use crate::performer::Performer;
use crate::proto::{self, AttachResponse, attach_response::Payload};
use crate::{Error, Layer, Notice, Opening, Options, RefusalKind};
use kept::Kept;

/// Why a stream is over.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Break {
    /// Dial again. This is the cause, for a person.
    Redial(String),
    /// Dialling again would not help.
    Final(Error),
}

/// One run of a body, over any number of streams. Envelopes are whole both ways.
///
/// Begin each stream with [`handle_dialled`](Session::handle_dialled), and drain
/// [`poll_envelope`](Session::poll_envelope) after every call. A stream ends with a [`Break`], or with
/// [`handle_lost`](Session::handle_lost).
pub struct Session {
    /// Its `opening` becomes `Resume` with the first answer: from then on, the minds are the server's to keep.
    options: Options,

    instance: u64,
    dials: u64,
    /// 0 until the first Welcome.
    epoch: u64,
    /// What the next Hello asks for.
    asks: proto::Opening,
    /// Whether the layer was loaded, and has not been resynced since.
    layer_fits_save: bool,
    stream: Stream,
    frames_in_flight: u32,
    /// Whether the last Welcome has accepted packed lists.
    packs: bool,
    /// Whether it has accepted a transient world.
    says_farewell: bool,
    /// Whether it has accepted anticipation, and whether it knows possessions, parks and questions.
    anticipates: bool,
    has_controls: bool,
    /// That of the last frame.
    tick: u64,
    outbox: VecDeque<Bytes>,
    wants_save: bool,
    exchange: Exchange,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stream {
    Down,
    Greeting,
    /// From a recovery's Welcome to the first new answer, which proves the replay.
    Replaying,
    Attached,
}

/// What a lockstep tick does next.
#[derive(PartialEq, Eq)]
pub(crate) enum Turn {
    Wait,
    Frame,
    Done,
}

/// What has passed between this body and its present minds. A resync forgets it.
#[derive(Default)]
struct Exchange {
    kept: Kept,
    answered: u64,
    mark: Vec<u8>,
    /// Kept here so that a lockstep tick can be carried on, across streams too.
    frames_this_tick: u32,
    /// The same for the further frames of a tick in real time.
    replies_this_tick: u32,
    /// A frame has had what the server does not know.
    was_misunderstood: bool,
    save: Save,
}

/// A save fits the layer only until the next frame is made.
#[derive(Default)]
enum Save {
    #[default]
    None,
    /// The last frame asked for one.
    Awaited,
    Ready {
        minds: Vec<u8>,
        offered: bool,
    },
}

impl Session {
    /// `instance` is random, and not 0.
    pub fn new<T>(options: Options, layer: &Layer<T>, instance: u64) -> Session {
        Session {
            asks: greeting::asking_for(&options.opening, layer.is_loaded()),
            layer_fits_save: layer.is_loaded(),
            options,

            instance,
            dials: 0,
            epoch: 0,
            stream: Stream::Down,
            frames_in_flight: 1,
            packs: false,
            says_farewell: false,
            anticipates: false,
            has_controls: false,
            tick: 0,
            outbox: VecDeque::new(),
            wants_save: false,
            exchange: Exchange::default(),
        }
    }

    /// Makes it the same run of the body as an earlier session, so that a server does not take it for another game.
    pub(crate) fn follow(&mut self, earlier: &Session) {
        (self.instance, self.dials) = (earlier.instance, earlier.dials);
    }

    /// Whether the present stream has been welcomed.
    pub fn is_attached(&self) -> bool {
        matches!(self.stream, Stream::Replaying | Stream::Attached)
    }

    /// Whether any stream has been welcomed.
    pub fn was_ever_attached(&self) -> bool {
        self.epoch != 0
    }

    /// A new stream has begun, in place of any other.
    pub fn handle_dialled<T>(&mut self, layer: &Layer<T>) {
        self.dials += 1;
        self.outbox = [encoding::hello(self.hello(layer))].into();
        self.stream = Stream::Greeting;
    }

    /// The stream is gone. Envelopes are ignored until the next is dialled.
    pub fn handle_lost(&mut self) {
        self.outbox.clear();
        self.stream = Stream::Down;
    }

    /// The run is over. Send what is left, and then end the stream.
    pub fn handle_leaving(&mut self) {
        if self.says_farewell && self.is_attached() {
            self.outbox.push_back(encoding::frame(
                proto::BodyFrame { farewell: true, tick: self.tick, ..Default::default() },
                false,
            ));
        }
    }

    /// The next encoded `AttachRequest` to send.
    pub fn poll_envelope(&mut self) -> Option<Bytes> {
        self.outbox.pop_front()
    }

    /// Takes what the server sent.
    pub fn handle_envelope<B: Performer>(
        &mut self,
        layer: &mut Layer<B::State>,
        body: &mut B,
        envelope: AttachResponse,
    ) -> Result<(), Break> {
        let handled = match (self.stream, envelope.payload) {
            (Stream::Down, _) | (_, None) => Ok(()),
            (_, Some(Payload::Refusal(refusal))) => Err(self.refused(layer, body, refusal)),
            (_, Some(Payload::Part(_))) => Err(broken_rule("its parts made up another part")),
            (Stream::Greeting, Some(Payload::Welcome(welcome))) => self.welcomed(layer, body, &welcome),
            (Stream::Greeting, Some(Payload::Frame(_))) => Err(broken_rule("it sent a frame before Welcome")),
            (_, Some(Payload::Welcome(_))) => Err(broken_rule("it sent a second Welcome")),
            (_, Some(Payload::Frame(answer))) => self.answered(layer, body, answer),
        };
        handled.inspect_err(|_| self.handle_lost())
    }

    /// Takes a lockstep tick as far as it can go, and says whether it is done. If not, call it again with the same
    /// tick when an envelope has come.
    pub fn lockstep<B: Performer>(
        &mut self,
        layer: &mut Layer<B::State>,
        body: &mut B,
        tick: u64,
        time_ms: u64,
    ) -> bool {
        let turn = self.turn(layer);
        match turn {
            Turn::Wait => {}
            Turn::Done => self.end_tick(),
            Turn::Frame => {
                self.send_frame(layer, body, (tick, time_ms), Framing::Plain);
                self.exchange.frames_this_tick += 1;
            }
        }
        turn == Turn::Done
    }

    pub(crate) fn end_tick(&mut self) {
        (self.exchange.frames_this_tick, self.exchange.replies_this_tick) = (0, 0);
    }

    pub(crate) fn turn<T>(&self, layer: &Layer<T>) -> Turn {
        let frames = self.exchange.frames_this_tick;
        if self.unanswered() > 0 {
            Turn::Wait
        } else if frames > 0 && !(layer.waits_for_frame() && frames < self.options.frames_per_tick) {
            Turn::Done
        } else if self.is_attached() {
            Turn::Frame
        } else {
            Turn::Wait
        }
    }

    /// Whether a frame could be sent in real time.
    pub(crate) fn has_room(&self) -> bool {
        let is_saving = matches!(self.exchange.save, Save::Awaited);
        self.is_attached() && self.unanswered() < u64::from(self.frames_in_flight) && !is_saving
    }

    /// Whether a frame in real time would follow guesses now. A game that saves must stay as its frame says.
    pub(crate) fn follows_guesses(&self) -> bool {
        self.anticipates && self.has_room() && !self.wants_save
    }

    /// Whether minds are there, and have answered every frame.
    pub(crate) fn is_idle(&self) -> bool {
        self.is_attached() && self.unanswered() == 0
    }

    /// Sends this tick's changes if it may, and else lets them queue up.
    pub fn real_time<B: Performer>(
        &mut self,
        layer: &mut Layer<B::State>,
        body: &mut B,
        tick: u64,
        time_ms: u64,
    ) -> Result<(), Break> {
        self.end_tick();
        if self.has_room() && !self.holds_for_save() {
            self.send_frame(layer, body, (tick, time_ms), self.real_time_framing());
            return Ok(());
        }
        layer.sense(body, time_ms);
        if layer.backlog() <= self.options.max_backlog {
            return Ok(());
        }
        let relied_on_layer = matches!(self.asks, proto::Opening::Recover | proto::Opening::LoadExact);
        let trouble =
            format!("more than {} changes wait for the minds, and are dropped for a resync", self.options.max_backlog);
        tracing::warn!("{trouble}");
        body.hear(Notice::Trouble(trouble));
        self.start_over(layer, body);
        if !relied_on_layer || self.stream == Stream::Down {
            return Ok(());
        }
        self.handle_lost();
        Err(Break::Redial(format!("more than {} changes have queued up for it", self.options.max_backlog)))
    }

    /// For a save between two ticks.
    pub(crate) fn saving_framing<T>(&self, layer: &Layer<T>) -> Framing {
        if self.has_controls && layer.has_arrivals() { Framing::StillSaving } else { Framing::Plain }
    }

    fn real_time_framing(&self) -> Framing {
        if self.follows_guesses() { Framing::Anticipating } else { Framing::Plain }
    }

    /// Between two ticks in real time: sends a further frame, if minds wait for it and have answered all others.
    pub fn reply_at_once<B: Performer>(&mut self, layer: &mut Layer<B::State>, body: &mut B, tick: u64, time_ms: u64) {
        let is_spent = self.exchange.replies_this_tick + 1 >= self.options.frames_per_tick;
        if self.is_idle() && layer.waits_for_frame() && !self.wants_save && !is_spent {
            self.exchange.replies_this_tick += 1;
            self.send_frame(layer, body, (tick, time_ms), self.real_time_framing());
        }
    }

    /// From now on frames ask for a save, until one is taken.
    pub fn request_save(&mut self) {
        self.wants_save = true;
    }

    /// The minds as they were after the last frame, if that asked for them and its tick is done.
    pub fn take_save(&mut self) -> Option<Vec<u8>> {
        let minds = (self.exchange.frames_this_tick == 0).then(|| self.take_answered_save())??;
        self.wants_save = false;
        Some(minds)
    }

    pub(crate) fn ask_for_save(&mut self, asks: bool) {
        self.wants_save = asks;
    }

    pub(crate) fn take_answered_save(&mut self) -> Option<Vec<u8>> {
        let Save::Ready { minds, .. } = &mut self.exchange.save else { return None };
        let minds = mem::take(minds);
        self.exchange.save = Save::None;
        Some(minds)
    }

    /// In real time no frame follows one that asks for a save, until the game has had a tick in which to take it.
    fn holds_for_save(&mut self) -> bool {
        match &mut self.exchange.save {
            Save::None => false,
            Save::Awaited => true,
            Save::Ready { offered, .. } => !mem::replace(offered, true),
        }
    }

    fn unanswered(&self) -> u64 {
        self.exchange.kept.last() - self.exchange.answered
    }

    /// While a save is wanted, every frame of a lockstep tick asks for it. Which is the tick's last is not known
    /// before its answer, and a further frame would change the run.
    pub(crate) fn send_frame<B: Performer>(
        &mut self,
        layer: &mut Layer<B::State>,
        body: &mut B,
        (tick, time_ms): (u64, u64),
        framing: Framing,
    ) {
        let save = self.wants_save && matches!(framing, Framing::Plain | Framing::StillSaving);
        let frame = proto::BodyFrame { save, ..layer.take_packed_frame(body, tick, time_ms, framing) };
        let unparks = || frame.spawns.iter().any(|spawn| !spawn.parked.is_empty());
        let controls = frame.possessions.len() + frame.parks.len() + frame.questions.len();
        self.exchange.was_misunderstood |= !self.has_controls && (controls > 0 || unparks());
        let envelope = encoding::frame(frame, self.packs);
        self.tick = tick;
        self.exchange.save = if save { Save::Awaited } else { Save::None };
        self.exchange.kept.push(envelope.clone());
        self.outbox.push_back(envelope);
    }

    fn answered<B: Performer>(
        &mut self,
        layer: &mut Layer<B::State>,
        body: &mut B,
        mut answer: proto::MindFrame,
    ) -> Result<(), Break> {
        let (exchange, number) = (&mut self.exchange, answer.number);
        if (1..=exchange.answered).contains(&number) {
            return Ok(());
        }
        if exchange.was_misunderstood {
            let message = "it is too old to possess, park, unpark or ask an agent".into();
            return Err(Break::Final(Error::Refused { kind: RefusalKind::UnsupportedVersion, message }));
        }
        if number != exchange.answered + 1 || number > exchange.kept.last() {
            return Err(broken_rule(format!("it answered frame {number}, which was not the next to answer")));
        }
        if matches!(exchange.save, Save::Awaited) && number == exchange.kept.last() {
            if answer.save.is_empty() {
                return Err(broken_rule(format!("its answer to frame {number} lacks the save that was asked for")));
            }
            exchange.save = Save::Ready { minds: mem::take(&mut answer.save), offered: false };
        }
        (exchange.answered, exchange.mark) = (number, mem::take(&mut answer.mark));
        exchange.kept.trim(answer.durable_through, number, self.options.max_kept_bytes);
        self.options.opening = Opening::Resume;
        if mem::replace(&mut self.stream, Stream::Attached) == Stream::Replaying {
            tracing::info!("world `{}` recovered exactly at frame {number}", self.options.world_id);
            body.hear(Notice::Recovered);
        }
        layer.try_apply(body, answer).map_err(|cause| broken_rule(format!("its answer to frame {number}, {cause}")))
    }

    fn refused<B: Performer>(&mut self, layer: &mut Layer<B::State>, body: &mut B, refusal: proto::Refusal) -> Break {
        match refusal.kind() {
            RefusalKind::NoHello | RefusalKind::ShuttingDown | RefusalKind::Unavailable => {}
            RefusalKind::Diverged => self.start_over(layer, body),
            kind => return Break::Final(Error::Refused { kind, message: refusal.message }),
        }
        Break::Redial(refusal.message)
    }

    /// Gives up what an exact recovery would need.
    fn start_over<B: Performer>(&mut self, layer: &mut Layer<B::State>, body: &mut B) {
        (self.asks, self.layer_fits_save) = (greeting::asking_for(&self.options.opening, false), false);
        self.exchange = Exchange::default();
        layer.resync(body);
    }
}

pub(crate) fn broken_rule(cause: impl Into<String>) -> Break {
    Break::Final(Error::Protocol(cause.into()))
}
