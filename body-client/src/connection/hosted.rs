//! The way to minds in the game's own process: each envelope is answered as it is sent.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use mind_host::InProcess;

use super::Event;
use super::bell::LONGEST_WAIT;
use crate::proto::{AttachResponse, Refusal, RefusalKind, attach_response::Payload};
use crate::{Bell, Notice};

/// The minds, which outlast a connection so that the next can load a save into them.
#[derive(Clone)]
pub(crate) struct Host(Arc<Mutex<InProcess>>);

impl From<InProcess> for Host {
    fn from(minds: InProcess) -> Host {
        Host(Arc::new(minds.into()))
    }
}

impl Host {
    pub fn lock(&self) -> MutexGuard<'_, InProcess> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) struct Hosted {
    host: Host,
    /// That of this stream's Welcome.
    epoch: Option<u64>,
    answers: VecDeque<Payload>,
}

impl Hosted {
    pub fn new(host: Host) -> Hosted {
        Hosted { host, epoch: None, answers: VecDeque::new() }
    }

    pub fn send(&mut self, envelope: &[u8]) {
        let mut minds = self.host.lock();
        let answer = if self.epoch.is_some_and(|epoch| epoch != minds.epoch()) {
            let message = "another connection has taken these minds".into();
            Payload::Refusal(Refusal { kind: RefusalKind::Superseded.into(), message })
        } else {
            minds.respond(envelope)
        };
        if let Payload::Welcome(welcome) = &answer {
            self.epoch = Some(welcome.epoch);
        }
        self.answers.push_back(answer);
    }

    pub fn try_receive(&mut self) -> Option<Event> {
        let payload = self.answers.pop_front_if(|_| !self.host.lock().is_held())?;
        Some(Ok(AttachResponse { payload: Some(payload) }))
    }

    /// Only a breakpoint makes it wait, and that holds the game's thread as a debugger would.
    pub fn receive(&mut self) -> Event {
        loop {
            match self.try_receive() {
                Some(event) => return event,
                None => Bell::default().wait(LONGEST_WAIT),
            }
        }
    }

    pub fn reload(&mut self) -> Vec<Notice> {
        let notice = |mind| match mind {
            Ok(name) => {
                tracing::info!("reloaded the mind `{name}`");
                Notice::Reloaded(name)
            }
            Err(errors) => {
                tracing::error!("{errors}");
                Notice::NotReloaded(errors)
            }
        };
        self.host.lock().reload().into_iter().map(notice).collect()
    }

    pub fn close(&mut self) {
        let mut minds = self.host.lock();
        if self.epoch == Some(minds.epoch()) {
            minds.close();
        }
    }
}
