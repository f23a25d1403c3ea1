//! Carries a layer's frames to its minds, on a server or in the process, and their answers back.

mod bell;
mod cuts;
mod dialler;
mod grpc;
#[cfg(feature = "in-process")]
mod hosted;
mod line;
mod link;
mod target;
mod websocket;

use std::time::{Duration, Instant};

use futures_util::FutureExt;

use crate::performer::Performer;
use crate::proto::AttachResponse;
use crate::session::{Break, Session};
use crate::world::Save;
use crate::{Error, Layer, Notice, Opening, Options};
pub use bell::Bell;
#[cfg(feature = "in-process")]
pub(crate) use hosted::Host;
use line::Line;
pub(crate) use line::check;

/// A whole envelope, or the stream's end.
type Event = Result<AttachResponse, Break>;

/// One world's line to its minds, for use with one [`Layer`] and a [`Body`](crate::Body).
///
/// It dials in the background until a server answers, and again whenever the stream breaks. The world then goes on
/// exactly where it was, or if that cannot be, it is [resynced](Layer::resync). In each tick call either a lockstep
/// method or [`real_time`](Connection::real_time).
pub struct Connection {
    pub(crate) session: Session,
    line: Result<Line, Error>,
    bell: Bell,
}

impl Connection {
    /// Starts dialling, and returns at once. It runs on the current tokio runtime, or else on a thread of its own.
    /// Minds in the process need neither.
    pub fn open<T>(mut options: Options, layer: &Layer<T>) -> Result<Connection, Error> {
        if let Opening::Load(save) = &mut options.opening {
            *save = Save::read(save)?.minds;
        }
        Connection::open_with(options, layer, Bell::default(), None)
    }

    pub(crate) fn open_with<T>(
        options: Options,
        layer: &Layer<T>,
        bell: Bell,
        earlier: Option<&Connection>,
    ) -> Result<Connection, Error> {
        let instance = getrandom::u64().map_err(|error| Error::Runtime(error.to_string()))?.max(1);
        let line = Ok(Line::open(&options, &bell)?);
        let mut connection = Connection { session: Session::new(options, layer, instance), line, bell };
        if let Some(earlier) = earlier {
            connection.session.follow(&earlier.session);
        }
        connection.greet(layer);
        Ok(connection)
    }

    /// Whether minds were there when frames were last exchanged.
    pub fn is_attached(&self) -> bool {
        self.session.is_attached()
    }

    /// Sends this tick's changes and waits for the answer, and for a server if there is none. While minds wait for
    /// what takes no time (an atomic action, a cancel, a sense query), further frames follow in the same tick.
    ///
    /// The future may be dropped at any point. Calling it again carries the same tick on.
    pub async fn lockstep<B: Performer>(
        &mut self,
        layer: &mut Layer<B::State>,
        body: &mut B,
        tick: u64,
        time_ms: u64,
    ) -> Result<(), Error> {
        self.reload(body);
        self.receive_ready(layer, body)?;
        while !self.session.lockstep(layer, body, tick, time_ms) {
            self.send();
            let event = self.line()?.receive().await;
            self.receive(layer, body, event)?;
        }
        Ok(())
    }

    /// [`lockstep`](Connection::lockstep) for a game loop that is not async. If `patience` runs out it returns
    /// `false`: draw a frame, and call it again with the same tick.
    pub fn lockstep_blocking<B: Performer>(
        &mut self,
        layer: &mut Layer<B::State>,
        body: &mut B,
        tick: u64,
        time_ms: u64,
        patience: Duration,
    ) -> Result<bool, Error> {
        let began = Instant::now();
        self.reload(body);
        self.receive_ready(layer, body)?;
        while !self.session.lockstep(layer, body, tick, time_ms) {
            self.send();
            while !self.receive_one(layer, body)? {
                let Some(left) = patience.checked_sub(began.elapsed()) else { return Ok(false) };
                self.bell.wait(left);
            }
        }
        Ok(true)
    }

    /// Carries out the answers that have come, sends this tick's changes, and never waits. While too many frames
    /// are unanswered or there is no server, running actions go on, and changes queue up in order.
    pub fn real_time<B: Performer>(
        &mut self,
        layer: &mut Layer<B::State>,
        body: &mut B,
        tick: u64,
        time_ms: u64,
    ) -> Result<(), Error> {
        self.reload(body);
        self.receive_ready(layer, body)?;
        self.send_in_real_time(layer, body, tick, time_ms)
    }

    /// For a game in real time that has nothing to do until its next tick: waits for one answer, and carries it out. If minds
    /// then wait for what takes no time, it sends a further frame of the last tick, as lockstep does.
    ///
    /// So a near server costs no idle tick even where no guess holds. The future may be dropped at any point.
    pub async fn between_ticks<B: Performer>(
        &mut self,
        layer: &mut Layer<B::State>,
        body: &mut B,
        tick: u64,
        time_ms: u64,
    ) -> Result<(), Error> {
        if self.session.is_idle() {
            return std::future::pending().await;
        }
        let event = self.line()?.receive().await;
        self.receive(layer, body, event)?;
        self.session.reply_at_once(layer, body, tick, time_ms);
        self.send();
        Ok(())
    }

    /// Asks for the minds as bytes. Call [`take_save`](Connection::take_save) after each tick until it has them: in
    /// lockstep that is the next tick. Saving changes nothing that the minds do in lockstep.
    pub fn request_save(&mut self) {
        self.session.request_save();
    }

    /// The minds that were [asked for](Connection::request_save), for [`Opening::Load`](crate::Opening::Load).
    /// They fit the game and the layer as they are now, so save those before the next frame is exchanged.
    pub fn take_save(&mut self) -> Option<Vec<u8>> {
        self.session.take_save()
    }

    /// Says goodbye, and waits until the server has stored the minds, or deleted a [transient](Options::transient)
    /// world's. With no server it returns at once.
    pub async fn close(mut self) {
        self.say_goodbye().await;
    }

    async fn say_goodbye(&mut self) {
        self.session.handle_leaving();
        self.send();
        if let (Ok(line), true) = (&mut self.line, self.session.is_attached()) {
            line.close().await;
        }
    }

    /// [`close`](Connection::close) for a game that is not async. It returns `false` if `patience` ran out.
    ///
    /// # Panics
    /// If called from async code.
    pub fn close_blocking(mut self, patience: Duration) -> bool {
        let runtime = self.line.as_ref().ok().and_then(Line::runtime);
        // It is dropped outside the runtime, so that it can wait for its thread.
        let closing = self.say_goodbye();
        match runtime {
            Some(runtime) => runtime.block_on(async { tokio::time::timeout(patience, closing).await.is_ok() }),
            None => closing.now_or_never().is_some(),
        }
    }

    pub(crate) fn reload(&mut self, body: &mut impl Performer) {
        self.line.iter_mut().flat_map(Line::reload).for_each(|notice| body.hear(notice));
    }

    pub(crate) fn send_in_real_time<B: Performer>(
        &mut self,
        layer: &mut Layer<B::State>,
        body: &mut B,
        tick: u64,
        time_ms: u64,
    ) -> Result<(), Error> {
        let was_attached = self.is_attached();
        let sent = self.session.real_time(layer, body, tick, time_ms);
        self.send();
        sent.or_else(|broken| self.broke(layer, body, broken, was_attached))
    }

    /// Sends what the session has made.
    pub(crate) fn send(&mut self) {
        while let (Some(envelope), Ok(line)) = (self.session.poll_envelope(), &mut self.line) {
            line.send(envelope);
        }
    }

    /// Says whether anything had come.
    pub(crate) fn receive_one<B: Performer>(
        &mut self,
        layer: &mut Layer<B::State>,
        body: &mut B,
    ) -> Result<bool, Error> {
        let Some(event) = self.line()?.try_receive() else { return Ok(false) };
        self.receive(layer, body, event).map(|()| true)
    }

    fn line(&mut self) -> Result<&mut Line, Error> {
        self.line.as_mut().map_err(|failure| failure.clone())
    }

    fn greet<T>(&mut self, layer: &Layer<T>) {
        self.session.handle_dialled(layer);
        self.send();
    }

    fn receive_ready<B: Performer>(&mut self, layer: &mut Layer<B::State>, body: &mut B) -> Result<(), Error> {
        while self.receive_one(layer, body)? {}
        Ok(())
    }

    fn receive<B: Performer>(&mut self, layer: &mut Layer<B::State>, body: &mut B, event: Event) -> Result<(), Error> {
        let was_attached = self.is_attached();
        let handled = event.and_then(|envelope| self.session.handle_envelope(layer, body, envelope));
        self.send();
        handled.or_else(|broken| self.broke(layer, body, broken, was_attached))
    }

    fn broke<B: Performer>(
        &mut self,
        layer: &mut Layer<B::State>,
        body: &mut B,
        broken: Break,
        was_attached: bool,
    ) -> Result<(), Error> {
        self.session.handle_lost();
        let has_worked = self.session.was_ever_attached();
        let cause = match broken {
            Break::Redial(cause) => cause,
            // The address was right before, so a balancer has no server, or a certificate is being replaced.
            Break::Final(Error::BadUrl { cause, .. } | Error::Tls { cause, .. }) if has_worked => cause,
            Break::Final(error) => {
                if has_worked {
                    layer.resync(body);
                }
                self.line = Err(error.clone());
                return Err(error);
            }
        };
        if let Some(trouble) = self.line()?.reopen(cause, was_attached) {
            tracing::warn!("{trouble}");
            body.hear(Notice::Trouble(trouble));
        }
        self.greet(layer);
        Ok(())
    }
}
