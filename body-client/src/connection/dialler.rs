//! The way to a server: one stream after another, with a backoff between them.

use std::time::Duration;

use prost::bytes::Bytes;
use tokio::runtime::{Builder, Handle, Runtime};
use tokio::sync::mpsc::error::TryRecvError;

use super::cuts::Cuts;
use super::link::Link;
use super::target::Target;
use super::{Bell, Event};
use crate::proto::attach_response::Payload;
use crate::session::Break;
use crate::{Error, Options};

const FIRST_BACKOFF: Duration = Duration::from_millis(20);
const LONGEST_BACKOFF: Duration = Duration::from_secs(1);
/// How long its own thread may take to end. A game may unload this code right afterwards.
const END_WITHIN: Duration = Duration::from_millis(200);

pub(super) struct Dialler {
    target: Target,
    token: String,
    link: Link,
    /// From this link's Welcome.
    part_bytes: Option<u32>,
    backoff: Duration,
    /// Why the last dial failed, so that a long wait is logged once.
    waiting: Option<String>,
    cuts: Cuts,
    /// Whether the stream had opened, and has broken with no word from the server.
    was_cut: bool,
    bell: Bell,
    pub handle: Handle,
    own_runtime: Option<Runtime>,
}

impl Dialler {
    /// It runs on the current tokio runtime, or else on a thread of its own.
    pub fn new(options: &Options, bell: Bell) -> Result<Dialler, Error> {
        let target = Target::new(options)?;
        let (handle, own_runtime) = match Handle::try_current() {
            Ok(handle) => (handle, None),
            Err(_) => {
                let built = Builder::new_multi_thread().worker_threads(1).thread_name("mindwire").enable_all().build();
                let runtime = built.map_err(|error| Error::Runtime(error.to_string()))?;
                (runtime.handle().clone(), Some(runtime))
            }
        };
        Ok(Dialler {
            token: options.token.clone().unwrap_or_default(),
            link: Link::dial(&handle, target.clone(), Duration::ZERO, bell.clone()),
            target,
            part_bytes: None,
            backoff: FIRST_BACKOFF,
            waiting: None,
            cuts: Cuts::default(),
            was_cut: false,
            bell,
            handle,
            own_runtime,
        })
    }

    pub fn send(&self, envelope: Bytes) {
        self.link.send(envelope, self.part_bytes, if self.part_bytes.is_some() { "" } else { &self.token });
    }

    pub fn try_receive(&mut self) -> Option<Event> {
        match self.link.events.try_recv() {
            Err(TryRecvError::Empty) => None,
            event => Some(self.note(event.ok())),
        }
    }

    pub async fn receive(&mut self) -> Event {
        let event = self.link.events.recv().await;
        self.note(event)
    }

    fn note(&mut self, event: Option<Event>) -> Event {
        let event = event.unwrap_or_else(|| Err(Break::Final(Error::Runtime("its runtime has shut down".into()))));
        match event.as_ref().map(|envelope| &envelope.payload) {
            Ok(Some(Payload::Welcome(welcome))) => self.part_bytes = Some(welcome.limits.map_or(0, |it| it.part_bytes)),
            // Not at the Welcome: a server that welcomes and then fails must not be dialled at full speed.
            Ok(Some(Payload::Frame(_))) => (self.backoff, self.waiting) = (FIRST_BACKOFF, None),
            _ => {}
        }
        self.was_cut = event.is_err() && self.link.was_cut();
        event
    }

    /// Gives what to tell the game, unless it has been told that already.
    pub fn redial(&mut self, cause: String, was_attached: bool) -> Option<String> {
        let (url, cause) = (&self.target.url, self.cuts.explain(cause, std::mem::take(&mut self.was_cut)));
        let trouble = if was_attached {
            Some(format!("lost the mind server at {url} ({cause}); waiting for it"))
        } else {
            (self.waiting.as_ref() != Some(&cause)).then(|| format!("waiting for the mind server at {url} ({cause})"))
        };
        self.link = Link::dial(&self.handle, self.target.clone(), jittered(self.backoff), self.bell.clone());
        (self.waiting, self.part_bytes, self.backoff) = (Some(cause), None, (self.backoff * 2).min(LONGEST_BACKOFF));
        trouble
    }

    pub async fn close(&mut self) {
        self.link.close().await;
    }
}

/// From half of it to all, so that the worlds of a lost server do not come back all at once.
fn jittered(backoff: Duration) -> Duration {
    let chance = f64::from(getrandom::u32().unwrap_or_default()) / f64::from(u32::MAX);
    backoff.mul_f64(0.5 + chance / 2.0)
}

impl Drop for Dialler {
    fn drop(&mut self) {
        match self.own_runtime.take() {
            // Async code must not block.
            Some(runtime) if Handle::try_current().is_ok() => runtime.shutdown_background(),
            Some(runtime) => runtime.shutdown_timeout(END_WITHIN),
            None => {}
        }
    }
}
