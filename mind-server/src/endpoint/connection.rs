//! Accepts connections, and speaks TLS, HTTP/1 and HTTP/2 on them.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::Request;
use axum::response::Response;
use futures_util::StreamExt;
use http_body_util::BodyExt;
use hyper_util::rt::{TokioExecutor, TokioIo};
use hyper_util::server::conn::auto::Builder;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tonic::codegen::Service;
use tonic::service::Routes;
use tonic::transport::server::TcpIncoming;

use super::grpc::MindService;
use super::socket::Socket;
use super::{Access, Door, guard, routes};
use crate::Settings;

/// TCP's keepalive, and no pings: the kernel answers it, so a game held in a debugger is not given up.
const KEEPALIVE: Duration = Duration::from_secs(30);
/// How long an idle connection may take to end, once it has been asked to.
const GOODBYE_WITHIN: Duration = Duration::from_secs(3);
/// The first byte of a TLS handshake, and of no HTTP request.
const TLS_HANDSHAKE: u8 = 0x16;
const HEADER_BYTES: u32 = 64 << 10;
/// A proxy may carry many worlds on one connection.
const STREAMS: u32 = 10_000;
/// Several streams' worth, so that a world which is not reading leaves room for the others on its connection.
const CONNECTION_WINDOW_BYTES: u32 = 16 << 20;

/// The other end of a request's connection.
#[derive(Clone)]
pub struct Peer {
    pub address: SocketAddr,
    pub encrypted: bool,
    /// Breaks the connection without a word.
    pub cut: CancellationToken,
}

#[doc(hidden)]
pub struct Port {
    access: Access,
    idle_within: Duration,
    grpc: Router,
    web: Router,
    stopping: CancellationToken,
    /// Each socket holds a receiver.
    open: watch::Sender<()>,
}

#[doc(hidden)]
impl Port {
    pub fn new(settings: &Settings, grpc: Routes, web: Router, stopping: CancellationToken) -> Arc<Port> {
        let (access, idle_within) = (settings.access.clone(), settings.idle_within);
        let (grpc, web) = (grpc.prepare().into_axum_router(), web.with_state(()));
        Arc::new(Port { access, idle_within, grpc, web, stopping, open: Default::default() })
    }

    /// With the two ways to attach, and nothing else.
    pub fn for_bodies(door: &Door, stopping: CancellationToken) -> Arc<Port> {
        Port::new(&door.settings, Routes::new(MindService(door.clone())), routes::attach(door), stopping)
    }

    /// Runs until it is dropped.
    pub async fn accept(self: &Arc<Self>, listener: TcpListener) {
        let incoming = TcpIncoming::from(listener).with_nodelay(Some(true));
        let mut incoming = incoming.with_keepalive(Some(KEEPALIVE)).with_keepalive_interval(Some(KEEPALIVE));
        while let Some(accepted) = incoming.next().await {
            match accepted {
                Ok(stream) => _ = tokio::spawn(self.clone().begin(stream)),
                Err(error) if error.kind() == std::io::ErrorKind::ConnectionAborted => {}
                Err(error) => {
                    // Out of file descriptors, most likely. Trying again at once would spin.
                    tracing::warn!("cannot accept a connection: {error}");
                    tokio::time::sleep(Duration::from_millis(500)).await;
                }
            }
        }
    }

    /// Tells all streams and connections to end, and waits for that.
    pub async fn close(&self, limit: Duration) {
        self.stopping.cancel();
        if timeout(limit, self.open.closed()).await.is_err() {
            tracing::warn!("not waiting for clients that are still connected after {limit:?}");
        }
    }

    async fn begin(self: Arc<Self>, stream: TcpStream) -> Option<()> {
        let address = stream.peer_addr().ok()?;
        let mut first = [0];
        self.promptly(stream.peek(&mut first)).await?.ok()?;
        let peer = Peer { address, encrypted: first == [TLS_HANDSHAKE], cut: CancellationToken::new() };
        let socket = Socket::new(stream, self.open.subscribe());
        match (&self.access.tls, peer.encrypted) {
            (_, false) => self.speak(socket, peer).await,
            (Some(tls), true) => match self.promptly(tls.accept(socket)).await? {
                Ok(socket) => self.speak(socket, peer).await,
                Err(error) => tracing::warn!(peer = %address, "a TLS handshake failed: {error}"),
            },
            (None, true) => tracing::warn!(peer = %address, "a client speaks TLS, and this server has no --tls-cert"),
        }
        Some(())
    }

    async fn promptly<T>(&self, step: impl Future<Output = T>) -> Option<T> {
        self.stopping.run_until_cancelled(timeout(self.idle_within, step)).await?.ok()
    }

    async fn speak(self: &Arc<Self>, socket: impl AsyncRead + AsyncWrite + Unpin + Send + 'static, peer: Peer) {
        let (activity, cut) = (Activity::default(), peer.cut.clone());
        let (port, requests) = (self.clone(), activity.clone());
        let service = hyper::service::service_fn(move |request: Request<hyper::body::Incoming>| {
            port.clone().respond(request.map(Body::new), peer.clone(), requests.begin())
        });
        let mut http = Builder::new(TokioExecutor::new());
        http.http1().max_buf_size(HEADER_BYTES as usize);
        http.http2().max_header_list_size(HEADER_BYTES).max_concurrent_streams(STREAMS);
        http.http2().initial_connection_window_size(CONNECTION_WINDOW_BYTES);
        let mut connection = pin!(http.serve_connection_with_upgrades(TokioIo::new(socket), service));
        tokio::select! {
            _ = connection.as_mut() => return,
            () = cut.cancelled() => return,
            () = activity.idle_for(self.idle_within) => {}
            () = self.stopping.cancelled() => {}
        }
        // It is asked to end before it is dropped, so that a request which is on its way is not lost.
        connection.as_mut().graceful_shutdown();
        tokio::select! {
            _ = connection => {}
            () = activity.idle_for(GOODBYE_WITHIN) => {}
        }
    }

    async fn respond(self: Arc<Self>, mut request: Request, peer: Peer, busy: Busy) -> Result<Response, Infallible> {
        let response = match guard::admit(&self.access, &peer, &request) {
            Ok(()) => {
                let mut router = if guard::is_grpc(&request) { self.grpc.clone() } else { self.web.clone() };
                request.extensions_mut().insert(peer);
                router.call(request).await?
            }
            Err(denial) => denial.answer(&peer, &request),
        };
        // A stream is busy for as long as its response lasts.
        let keep_busy = move |error| {
            let _ = &busy;
            error
        };
        Ok(response.map(|body| Body::new(body.map_err(keep_busy))))
    }
}

/// How many requests are under way on one connection.
#[derive(Clone, Default)]
struct Activity(watch::Sender<usize>);

/// One of them.
struct Busy(Activity);

impl Activity {
    fn begin(&self) -> Busy {
        self.0.send_modify(|requests| *requests += 1);
        Busy(self.clone())
    }

    async fn idle_for(&self, time: Duration) {
        let mut requests = self.0.subscribe();
        loop {
            let _ = requests.wait_for(|requests| *requests == 0).await;
            if timeout(time, requests.changed()).await.is_err() {
                return;
            }
        }
    }
}

impl Drop for Busy {
    fn drop(&mut self) {
        self.0.0.send_modify(|requests| *requests -= 1);
    }
}
