//! Carries a layer's frames to a mind server over gRPC, and its answers back.

mod dial;

use std::mem;
use std::time::Duration;

use tokio::runtime::{Builder, Handle, Runtime};
use tokio::sync::mpsc::{self, error::TryRecvError};
use tokio::task::JoinHandle;

use crate::{Body, Layer, Manifest, proto};
use dial::{Dialler, Event, Link};

pub use crate::proto::RefusalKind;

/// How a world attaches.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The mind server: `http://host:port`, or `host:port`.
    pub url: String,
    /// Names the world on that server. A later body with the same id takes over from this one.
    pub world_id: String,
    /// Seeds the minds' random numbers. 1 unless set.
    pub seed: u64,
    /// Runs behaviors as plain HRP.
    pub plain_hrp: bool,
    /// Asks for [`Notice::Trace`](crate::Notice::Trace).
    pub trace: bool,
    /// In lockstep, the most frames in one tick, so that an endless run of atomic actions cannot stop the clock.
    /// 8 unless set.
    pub frames_per_tick: u32,
    /// In real time, the most changes that queue up for a server that has stopped answering. Past that the
    /// connection counts as lost. 1,000,000 unless set.
    pub max_backlog: usize,
}

impl Options {
    /// The usual options for this server and world.
    pub fn new(url: impl Into<String>, world_id: impl Into<String>) -> Options {
        Options {
            url: url.into(),
            world_id: world_id.into(),
            seed: 1,
            plain_hrp: false,
            trace: false,
            frames_per_tick: 8,
            max_backlog: 1_000_000,
        }
    }
}

/// Why a connection is over for good. A server that is merely away is no error.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The URL cannot lead to a mind server.
    #[error("`{url}` is not a mind server's URL: {cause}")]
    BadUrl {
        /// As given.
        url: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The server ended the stream, and dialling again would not help.
    #[error("the mind server refused this world: {message}")]
    Refused {
        /// The sort of refusal.
        kind: RefusalKind,
        /// The server's words.
        message: String,
    },
    /// The server broke a rule of the protocol.
    #[error("the mind server broke the protocol: {0}")]
    Protocol(String),
    /// The background task could not start, or its runtime has shut down.
    #[error("the connection's background task is not running: {0}")]
    Runtime(String),
}

/// One world's line to its mind server, for use with one [`Layer`].
///
/// It dials in the background until a server answers, and again whenever the stream breaks; then the layer is
/// [resynced](Layer::resync). In each tick call either a lockstep method or [`real_time`](Connection::real_time).
pub struct Connection {
    events: mpsc::UnboundedReceiver<Event>,
    link: Option<Link>,
    failure: Option<Error>,
    /// Kept here so that a lockstep call that is dropped or runs out of patience can be carried on.
    frames_this_tick: u32,
    options: Options,
    task: JoinHandle<()>,
    handle: Handle,
    own_runtime: Option<Runtime>,
}

impl Connection {
    /// Starts dialling, and returns at once. It runs on the current tokio runtime, or else on a thread of its own.
    pub fn open<T>(options: Options, layer: &Layer<T>) -> Result<Connection, Error> {
        let endpoint = dial::endpoint(&options.url)?;
        let (handle, own_runtime) = match Handle::try_current() {
            Ok(handle) => (handle, None),
            Err(_) => {
                let built = Builder::new_multi_thread().worker_threads(1).thread_name("mindwire").enable_all().build();
                let runtime = built.map_err(|error| Error::Runtime(error.to_string()))?;
                (runtime.handle().clone(), Some(runtime))
            }
        };
        let hello = proto::Hello {
            protocol_version: mindwire_proto::PROTOCOL_VERSION,
            world_id: options.world_id.clone(),
            seed: options.seed,
            bodies: layer.manifests().iter().map(Manifest::to_wire).collect(),
            plain_hrp: options.plain_hrp,
            trace: options.trace,
            ..Default::default()
        };
        let (sender, events) = mpsc::unbounded_channel();
        let task = handle.spawn(Dialler { endpoint, url: options.url.clone(), hello, events: sender }.run());
        Ok(Connection { events, link: None, failure: None, frames_this_tick: 0, options, task, handle, own_runtime })
    }

    /// Whether minds were there when frames were last exchanged.
    pub fn is_attached(&self) -> bool {
        self.link.is_some()
    }

    /// Sends this tick's changes and waits for the answer, and for a server if there is none. While minds wait for
    /// what takes no time (an atomic action, a cancel, a sense query), further frames follow in the same tick.
    ///
    /// The future may be dropped at any point. Calling it again carries the same tick on.
    pub async fn lockstep<B: Body>(
        &mut self,
        layer: &mut Layer<B::Tokens>,
        body: &mut B,
        tick: u64,
        time_ms: u64,
    ) -> Result<(), Error> {
        self.receive_ready(layer, body)?;
        loop {
            let Some(link) = self.link.as_ref().filter(|_| layer.frames_in_flight() == 0) else {
                let event = self.events.recv().await;
                self.receive(layer, body, event)?;
                continue;
            };
            let more = layer.has_reply() && self.frames_this_tick < self.options.frames_per_tick;
            if self.frames_this_tick > 0 && !more {
                self.frames_this_tick = 0;
                return Ok(());
            }
            link.send(layer.take_frame(body, tick, time_ms));
            self.frames_this_tick += 1;
        }
    }

    /// [`lockstep`](Connection::lockstep) for a game loop that is not async. If `patience` runs out it returns
    /// `false`: draw a frame, and call it again with the same tick.
    ///
    /// # Panics
    /// If called from async code.
    pub fn lockstep_blocking<B: Body>(
        &mut self,
        layer: &mut Layer<B::Tokens>,
        body: &mut B,
        tick: u64,
        time_ms: u64,
        patience: Duration,
    ) -> Result<bool, Error> {
        let handle = self.handle.clone();
        let timed = async { tokio::time::timeout(patience, self.lockstep(layer, body, tick, time_ms)).await };
        handle.block_on(timed).map_or(Ok(false), |done| done.map(|()| true))
    }

    /// Carries out the answers that have come, sends this tick's changes, and never waits. While too many frames
    /// are unanswered, changes queue up in order; while there is no server, bodies stand idle.
    pub fn real_time<B: Body>(
        &mut self,
        layer: &mut Layer<B::Tokens>,
        body: &mut B,
        tick: u64,
        time_ms: u64,
    ) -> Result<(), Error> {
        self.frames_this_tick = 0;
        self.receive_ready(layer, body)?;
        if let Some(link) = self.link.as_ref().filter(|link| layer.frames_in_flight() < link.frames_in_flight) {
            link.send(layer.take_frame(body, tick, time_ms));
            return Ok(());
        }
        body.sense(layer.senses());
        if let Some(link) = self.link.take_if(|_| layer.backlog() > self.options.max_backlog) {
            link.give_up();
        }
        if self.link.is_none() {
            self.detach(layer, body);
        }
        Ok(())
    }

    fn receive_ready<B: Body>(&mut self, layer: &mut Layer<B::Tokens>, body: &mut B) -> Result<(), Error> {
        while self.failure.is_none() {
            match self.events.try_recv() {
                Err(TryRecvError::Empty) => break,
                event => self.receive(layer, body, event.ok())?,
            }
        }
        self.failure.clone().map_or(Ok(()), Err)
    }

    fn receive<B: Body>(
        &mut self,
        layer: &mut Layer<B::Tokens>,
        body: &mut B,
        event: Option<Event>,
    ) -> Result<(), Error> {
        match event.unwrap_or_else(|| Event::Failed(Error::Runtime("its runtime has shut down".into()))) {
            Event::Attached(link) => self.link = Some(link),
            // From a stream that was given up.
            Event::Answer(_) if self.link.is_none() => {}
            Event::Answer(frame) if layer.awaited() == Some(frame.number) => layer.apply(body, *frame),
            Event::Answer(frame) => {
                let cause = format!("it answered frame {}, which was not the next to answer", frame.number);
                return Err(self.fail(layer, body, Error::Protocol(cause)));
            }
            Event::Lost => self.detach(layer, body),
            Event::Failed(error) => return Err(self.fail(layer, body, error)),
        }
        Ok(())
    }

    fn detach<B: Body>(&mut self, layer: &mut Layer<B::Tokens>, body: &mut B) {
        self.link = None;
        self.frames_this_tick = 0;
        layer.resync(body);
    }

    fn fail<B: Body>(&mut self, layer: &mut Layer<B::Tokens>, body: &mut B, error: Error) -> Error {
        self.task.abort();
        self.detach(layer, body);
        self.failure.insert(error).clone()
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.task.abort();
        // A plain drop of a runtime blocks, and panics in async code.
        if let Some(runtime) = mem::take(&mut self.own_runtime) {
            runtime.shutdown_background();
        }
    }
}
