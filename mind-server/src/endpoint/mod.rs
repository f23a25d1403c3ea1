//! The way in: one port for gRPC, WebSocket and HTTP, up to a stream whose Hello has been accepted.
//!
//! `connection` accepts, `guard` turns web pages and strangers away, and `routes` picks a service. `grpc` and
//! `websocket` each make a [`Link`], on which `greeting` waits for the Hello and `joining` makes envelopes whole.

mod access;
mod connection;
mod greeting;
mod grpc;
mod guard;
mod joining;
mod link;
mod probe;
mod routes;
mod socket;
mod tls;
mod websocket;

use std::io;
use std::sync::Arc;

use mindwire_proto::v1::mind_service_server::SERVICE_NAME;
use tokio::net::TcpListener;
use tonic_health::ServingStatus;

pub use access::{Access, Token};
pub use connection::Port;
pub use joining::Joining;
pub use link::{Door, Link};
pub use probe::probe;
pub use tls::{Tls, cryptography, read_pem};

use crate::host::Host;
use crate::{Minds, Settings, reload};

/// Serves worlds until `shutdown` is ready. Each is then told so, and this returns once all clients have hung up, or
/// after [`Settings::shutdown_within`].
pub async fn serve(
    listener: TcpListener,
    minds: Minds,
    settings: Settings,
    shutdown: impl Future<Output = ()>,
) -> io::Result<()> {
    serve_host(listener, Host::new(minds, settings).into(), shutdown).await
}

pub(crate) async fn serve_host(
    listener: TcpListener,
    host: Arc<Host>,
    shutdown: impl Future<Output = ()>,
) -> io::Result<()> {
    host.settings.check(listener.local_addr()?)?;

    // Streams run in tasks of their own, and must end even if this future is dropped.
    let _stop_tasks = [&host.stopping, &host.closed].map(|token| token.clone().drop_guard());
    if host.settings.reload {
        tokio::spawn(host.stopping.clone().run_until_cancelled_owned(reload::watch(host.clone())));
    }
    let (health, health_service) = tonic_health::server::health_reporter();
    health.set_service_status(SERVICE_NAME, ServingStatus::Serving).await;
    let door = door(&host);
    let grpc =
        routes::grpc(&host, &door)?.add_service(health_service.max_decoding_message_size(routes::QUESTION_BYTES));
    let port = Port::new(&host.settings, grpc, routes::web(&host, &door), host.stopping.clone());

    tokio::select! {
        () = port.accept(listener) => {}
        () = shutdown => tracing::info!(worlds = host.worlds.len(), "shutting down"),
    }
    for service in ["", SERVICE_NAME] {
        health.set_service_status(service, ServingStatus::NotServing).await;
    }
    port.close(host.settings.shutdown_within).await;
    host.close().await;
    if let Some(recorder) = host.settings.record.clone() {
        tokio::task::spawn_blocking(move || recorder.finish()).await?;
    }
    Ok(())
}

fn door(host: &Arc<Host>) -> Door {
    let greetings = Arc::new(greeting::Greetings::new(&host.settings));
    let shared = host.clone();
    Door::new(&host.settings, move |link: Link| greeting::greet(shared.clone(), greetings.clone(), link))
}
