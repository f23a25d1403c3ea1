//! Where a connection's envelopes go: to a server, or to minds in the process.

use prost::bytes::Bytes;
use tokio::runtime::Handle;

use super::dialler::Dialler;
#[cfg(feature = "in-process")]
use super::hosted::Hosted;
use super::target::Target;
use super::{Bell, Event};
use crate::{Error, Notice, Options};

pub(super) enum Line {
    Dialled(Box<Dialler>),
    #[cfg(feature = "in-process")]
    Hosted(Hosted),
}

/// What would keep a line from opening.
pub(crate) fn check(options: &Options) -> Result<(), Error> {
    #[cfg(feature = "in-process")]
    if options.host.is_some() {
        return Ok(());
    }
    Target::new(options).map(drop)
}

impl Line {
    pub fn open(options: &Options, bell: &Bell) -> Result<Line, Error> {
        #[cfg(feature = "in-process")]
        if let Some(host) = &options.host {
            return Ok(Line::Hosted(Hosted::new(host.clone())));
        }
        Ok(Line::Dialled(Dialler::new(options, bell.clone())?.into()))
    }

    pub fn send(&mut self, envelope: Bytes) {
        match self {
            Line::Dialled(dialler) => dialler.send(envelope),
            #[cfg(feature = "in-process")]
            Line::Hosted(hosted) => hosted.send(&envelope),
        }
    }

    pub fn try_receive(&mut self) -> Option<Event> {
        match self {
            Line::Dialled(dialler) => dialler.try_receive(),
            #[cfg(feature = "in-process")]
            Line::Hosted(hosted) => hosted.try_receive(),
        }
    }

    pub async fn receive(&mut self) -> Event {
        match self {
            Line::Dialled(dialler) => dialler.receive().await,
            #[cfg(feature = "in-process")]
            Line::Hosted(hosted) => hosted.receive(),
        }
    }

    /// Begins a new stream, and gives what to tell the game.
    pub fn reopen(&mut self, cause: String, was_attached: bool) -> Option<String> {
        match self {
            Line::Dialled(dialler) => dialler.redial(cause, was_attached),
            #[cfg(feature = "in-process")]
            Line::Hosted(_) => None,
        }
    }

    /// A server reloads programs by itself.
    pub fn reload(&mut self) -> Vec<Notice> {
        match self {
            Line::Dialled(_) => Vec::new(),
            #[cfg(feature = "in-process")]
            Line::Hosted(hosted) => hosted.reload(),
        }
    }

    pub fn runtime(&self) -> Option<Handle> {
        match self {
            Line::Dialled(dialler) => Some(dialler.handle.clone()),
            #[cfg(feature = "in-process")]
            Line::Hosted(_) => None,
        }
    }

    pub async fn close(&mut self) {
        match self {
            Line::Dialled(dialler) => dialler.close().await,
            #[cfg(feature = "in-process")]
            Line::Hosted(hosted) => hosted.close(),
        }
    }
}
