//! One page's conversation with the viewer.
//!
//! A page gets one scene for each `ready` that it sends, so nothing piles up for a slow or hidden one.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use axum::extract::ws::{Message, WebSocket};
use serde::Serialize;
use tokio::sync::{oneshot, watch};
use tokio::time::{Instant, sleep_until};

use super::control::{Control, Refusal};
use super::pace::Pace;
use super::scene::{Layout, Scene, View};
use super::{Inspector, Request, Shared, Sight};

/// The least time between two scenes for one page. The page interpolates between them.
const SCENE_INTERVAL: Duration = Duration::from_millis(33);
/// Many dots come less often, since they are small and hardly move on the screen.
const DOT_INTERVAL: Duration = Duration::from_micros(20);

/// A message to a page.
#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum Update<'a> {
    Layout(&'a Layout),
    Inspector(&'a Inspector),
    Scene(&'a Scene),
    Pace(Pace),
    Status(Option<String>),
    Notice(String),
}

/// Where a page stands with its next scene.
#[derive(Clone, Copy, PartialEq)]
enum Appetite {
    /// It has not asked.
    Sated,
    /// It has asked, and the world is told once the interval has passed.
    Early,
    /// It takes the next scene that it has not seen.
    Waiting,
}

/// Serves a page until it leaves or the world ends.
pub(super) async fn attend(mut socket: WebSocket, shared: Arc<Shared>) {
    tokio::select! {
        () = shared.events.closed() => {}
        Err(error) = converse(&mut socket, &shared) => tracing::debug!("a page left: {error}"),
    }
}

async fn converse(socket: &mut WebSocket, shared: &Shared) -> Result<std::convert::Infallible, axum::Error> {
    let (mut scene, mut pace) = (shared.scene.subscribe(), shared.pace.subscribe());
    let (mut status, mut notices) = (shared.status.subscribe(), shared.notices.subscribe());
    scene.mark_changed();
    pace.mark_changed();
    status.mark_changed();
    send(socket, Update::Layout(&shared.layout)).await?;
    send(socket, Update::Inspector(&shared.site.inspector)).await?;
    let (mut appetite, mut due) = (Appetite::Sated, Instant::now() + SCENE_INTERVAL);
    let (view, mut seen, mut part) =
        (watch::Sender::new(View::default()), None, oneshot::channel::<(Sight, Scene)>().1);
    loop {
        tokio::select! {
            message = socket.recv() => match receive(message, shared)? {
                Ok(Some(Control::Ready)) if appetite == Appetite::Sated => appetite = Appetite::Early,
                Ok(Some(Control::Look { view: new })) => {
                    view.send_replace(new);
                    shared.moved.notify_one();
                }
                Ok(_) => {}
                Err(refusal) => send(socket, Update::Notice(refusal.to_string())).await?,
            },
            () = sleep_until(due), if appetite == Appetite::Early => {
                appetite = Appetite::Waiting;
                shared.wanted.store(true, Ordering::Release);
                shared.asked.notify_one();
                let reply;
                (reply, part) = oneshot::channel();
                // An error means that the world has ended, which ends this conversation too.
                let _ = shared.requests.send(Request { view: view.subscribe(), seen, reply });
                shared.moved.notify_one();
            }
            Ok((sight, scene)) = &mut part, if appetite == Appetite::Waiting && !part.is_terminated() => {
                let dots = scene.dots.as_ref().map_or(0, |dots| dots.agents.len() / 4 + dots.objects.len() / 2);
                let interval = SCENE_INTERVAL.max(DOT_INTERVAL * dots as u32);
                (appetite, due, seen) = (Appetite::Sated, Instant::now() + interval, Some(sight));
                send(socket, Update::Scene(&scene)).await?;
            }
            Ok(()) = scene.changed(), if appetite == Appetite::Waiting => {
                let Some(newest) = scene.borrow_and_update().clone() else { continue };
                (appetite, due) = (Appetite::Sated, Instant::now() + SCENE_INTERVAL);
                send(socket, Update::Scene(&newest)).await?;
            }
            Ok(()) = pace.changed() => {
                let update = Update::Pace(*pace.borrow_and_update());
                send(socket, update).await?;
            }
            Ok(()) = status.changed() => {
                let update = Update::Status(status.borrow_and_update().clone());
                send(socket, update).await?;
            }
            Ok(notice) = notices.recv() => send(socket, Update::Notice(notice)).await?,
        }
    }
}

/// Carries out a page's message, and gives it back for what is left to do. The outer error ends the conversation.
fn receive(
    message: Option<Result<Message, axum::Error>>,
    shared: &Shared,
) -> Result<Result<Option<Control>, Refusal>, axum::Error> {
    let bytes = match message.ok_or_else(|| axum::Error::new("it closed its socket"))?? {
        message @ (Message::Text(_) | Message::Binary(_)) => message.into_data(),
        Message::Ping(_) | Message::Pong(_) | Message::Close(_) => return Ok(Ok(None)),
    };
    Ok(serde_json::from_slice(&bytes)
        .map_err(Refusal::from)
        .and_then(|control: Control| control.clone().apply(shared).map(|()| Some(control))))
}

async fn send(socket: &mut WebSocket, update: Update<'_>) -> Result<(), axum::Error> {
    socket.send(Message::text(serde_json::to_string(&update).map_err(axum::Error::new)?)).await
}
