//! Plays the mind against somebody's body, and reports which rules of the protocol it keeps.
//!
//! Invariant: no mind runs here, and no world is kept. Of `mind-server` it takes only the port and the streams.
//!
//! The `referee` judges every frame, and knows nothing of why an answer was given. The trials, in `acting`,
//! `streams`, `guessing` and `redials`, choose answers that put the body where each rule applies.

mod acting;
mod actions;
mod agents;
mod changes;
mod controls;
mod guesses;
mod guessing;
mod redials;
mod referee;
mod report;
mod rules;
mod run;
mod samples;
mod stream;
mod streams;

use std::io;
use std::time::Duration;

use mind_lang::Term;
use tokio::net::TcpListener;
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;

pub use report::Report;

use mind_server::transport::{Door, Port};
use mind_server::{Access, Settings};
use run::Run;
use stream::Stream;

/// How a body is checked.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// Actions with arguments that the body takes. For the others, arguments are made up from its percepts.
    pub actions: Vec<Term>,
    /// How long to wait for a body. 2 minutes unless set.
    pub wait: Duration,
    /// How long to wait for its next frame, or for anything that it owes. 10 s unless set.
    pub patience: Duration,
    /// The names and sites that are answered. Any token is taken.
    pub access: Access,
}

impl Default for Options {
    fn default() -> Options {
        let (wait, patience) = (Duration::from_secs(120), Duration::from_secs(10));
        Options { actions: Vec::new(), wait, patience, access: Access::default() }
    }
}

/// Checks the first body that attaches, over gRPC or WebSocket. `stop` ends it early, with the findings so far.
///
/// # Errors
/// If no body comes, or one of [`Options::actions`] does not fit it.
pub async fn check(listener: TcpListener, options: Options, stop: impl Future<Output = ()>) -> io::Result<Report> {
    let mut settings = Settings::default();
    settings.access = options.access.clone();
    (settings.access.anonymous_bodies, settings.access.anonymous_operators) = (true, true);
    settings.check(listener.local_addr()?)?;
    let (arrive, arrivals) = mpsc::channel(1);
    let door = Door::new(&settings, move |link| {
        let (arrive, (end, ended)) = (arrive.clone(), oneshot::channel());
        async move {
            let _ = arrive.send(Stream::new(link, end)).await;
            ended.await.map_or(Ok(()), Err)
        }
    });
    let stopping = CancellationToken::new();
    let _stop_connections = stopping.clone().drop_guard();
    let port = Port::for_bodies(&door, stopping);

    let mut run = Run::new(options, arrivals);
    let ended = tokio::select! {
        ended = run.play() => ended,
        () = port.accept(listener) => Ok("The port was closed.".into()),
        () = stop => Ok("The check was interrupted.".into()),
    };
    let report = run.into_report();
    port.close(settings.shutdown_within).await;
    Ok(report.ended(ended?))
}
