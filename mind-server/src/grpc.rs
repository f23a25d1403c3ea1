//! The gRPC endpoint, with health and reflection.
//!
//! The service is written out and not generated, so that envelopes stay bytes here. Parsing a large one then happens
//! with its world's other work, off the runtime's threads, and a malformed one is refused in the protocol's words.

use std::convert::Infallible;
use std::future::{Ready, ready};
use std::io;
use std::pin::pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use mindwire_proto::v1::{Refusal, RefusalKind, attach_response::Payload, mind_service_server::SERVICE_NAME};
use prost::bytes::{Buf, BufMut, Bytes};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;
use tokio_stream::{Stream, StreamExt};
use tonic::codec::{Codec, DecodeBuf, Decoder, EncodeBuf, Encoder};
use tonic::codegen::{BoxFuture, BoxStream, Service, http};
use tonic::server::{Grpc, NamedService, StreamingService};
use tonic::transport::{Server, server::TcpIncoming};
use tonic::{Code, Request, Response, Status, Streaming, body::Body};
use tonic_health::ServingStatus;

use crate::edge::refusal;
use crate::host::Host;
use crate::{Minds, Settings, edge, greeting, reload};

/// TCP's keepalive and not HTTP/2's: the kernel answers it, so a game held in a debugger is not given up.
const KEEPALIVE: Duration = Duration::from_secs(30);

/// Serves worlds until `shutdown` is ready. Each is then told so, and this returns once all clients have hung up, or
/// after [`Settings::shutdown_within`].
pub async fn serve(
    listener: TcpListener,
    minds: Minds,
    settings: Settings,
    shutdown: impl Future<Output = ()>,
) -> io::Result<()> {
    let host = Arc::new(Host::new(minds, settings));
    // Streams run in tasks of their own, and must end even if this future is dropped.
    let _stop_streams = host.stopping.clone().drop_guard();
    if host.settings.reload {
        tokio::spawn(host.stopping.clone().run_until_cancelled_owned(reload::watch(host.clone())));
    }
    let (health, health_service) = tonic_health::server::health_reporter();
    health.set_service_status(SERVICE_NAME, ServingStatus::Serving).await;
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(mindwire_proto::DESCRIPTORS)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let router = Server::builder()
        .add_service(MindService(host.clone()))
        .add_service(health_service)
        .add_service(reflection().build_v1().map_err(io::Error::other)?)
        .add_service(reflection().build_v1alpha().map_err(io::Error::other)?);
    let mut serving = pin!(router.serve_with_incoming_shutdown(connections(listener), host.stopping.cancelled()));
    tokio::select! {
        ended = &mut serving => return ended.map_err(io::Error::other),
        () = shutdown => tracing::info!(worlds = host.worlds.len(), "shutting down"),
    }
    for service in ["", SERVICE_NAME] {
        health.set_service_status(service, ServingStatus::NotServing).await;
    }
    host.stopping.cancel();
    let limit = host.settings.shutdown_within;
    tokio::time::timeout(limit, serving).await.map_or_else(
        |_| {
            tracing::warn!("not waiting for clients that are still connected after {limit:?}");
            Ok(())
        },
        |ended| ended.map_err(io::Error::other),
    )
}

fn connections(listener: TcpListener) -> impl Stream<Item = io::Result<TcpStream>> {
    let incoming = TcpIncoming::from(listener).with_nodelay(Some(true)).with_keepalive(Some(KEEPALIVE));
    incoming.with_keepalive_interval(Some(KEEPALIVE)).then(|accepted| async {
        if let Err(error) = &accepted {
            // Out of file descriptors, most likely. Trying again at once would spin.
            tracing::warn!("cannot accept a connection: {error}");
            tokio::time::sleep(Duration::from_millis(500)).await;
        }
        accepted
    })
}

#[derive(Clone)]
struct MindService(Arc<Host>);

impl NamedService for MindService {
    const NAME: &'static str = SERVICE_NAME;
}

impl Service<http::Request<Body>> for MindService {
    type Response = http::Response<Body>;
    type Error = Infallible;
    type Future = BoxFuture<Self::Response, Infallible>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<Result<(), Infallible>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: http::Request<Body>) -> Self::Future {
        let host = self.0.clone();
        Box::pin(async move {
            let path = request.uri().path();
            if path != format!("/{SERVICE_NAME}/Attach") {
                return Ok(Status::unimplemented(format!("there is no method {path}")).into_http());
            }
            let mut grpc = Grpc::new(Verbatim).max_decoding_message_size(host.settings.frame_bytes);
            Ok(grpc.streaming(Attach(host), request).await)
        })
    }
}

struct Attach(Arc<Host>);

impl StreamingService<Bytes> for Attach {
    type Response = Vec<u8>;
    type ResponseStream = BoxStream<Vec<u8>>;
    type Future = Ready<Result<Response<Self::ResponseStream>, Status>>;

    /// Returns at once: some clients send nothing until they have the response's headers.
    fn call(&mut self, request: Request<Streaming<Bytes>>) -> Self::Future {
        let host = self.0.clone();
        let peer = request.remote_addr().map(|address| address.to_string()).unwrap_or_default();
        let (answers, outbound) = mpsc::channel(host.settings.frames_in_flight.max(1).into());
        // A refusal has its own way out, so that a body which reads nothing cannot hold its session open.
        let (refuse, last_words) = mpsc::channel(2);
        tokio::spawn(async move {
            let envelopes = request.into_inner().map_while(|received| unreadable(received, &host.settings));
            if let Err(refusal) = greeting::greet(&host, &peer, envelopes, &answers).await {
                let status = Status::new(code(refusal.kind()), &refusal.message);
                let _ = refuse.try_send(Ok(edge::encode(Payload::Refusal(refusal))));
                let _ = refuse.try_send(Err(status));
            }
        });
        let responses = ReceiverStream::new(outbound).map(Ok).chain(ReceiverStream::new(last_words));
        ready(Ok(Response::new(Box::pin(responses) as _)))
    }
}

/// Sorts gRPC's own errors. `None` is a broken connection, where nobody is left to tell.
fn unreadable(received: Result<Bytes, Status>, settings: &Settings) -> Option<Result<Bytes, Refusal>> {
    let status = match received {
        Ok(envelope) => return Some(Ok(envelope)),
        Err(status) => status,
    };
    match status.code() {
        Code::OutOfRange => {
            let message = format!("an envelope is larger than the limit of {} bytes", settings.frame_bytes);
            Some(Err(refusal(RefusalKind::TooLarge, message)))
        }
        Code::Internal if std::error::Error::source(&status).is_none() => {
            Some(Err(refusal(RefusalKind::Malformed, format!("an envelope is malformed: {}", status.message()))))
        }
        _ => None,
    }
}

fn code(kind: RefusalKind) -> Code {
    match kind {
        RefusalKind::NoHello => Code::DeadlineExceeded,
        RefusalKind::UnsupportedVersion | RefusalKind::OutOfOrder => Code::FailedPrecondition,
        RefusalKind::BadHello | RefusalKind::Malformed => Code::InvalidArgument,
        RefusalKind::TooLarge => Code::ResourceExhausted,
        RefusalKind::Superseded | RefusalKind::Diverged => Code::Aborted,
        RefusalKind::Quarantined | RefusalKind::Unspecified => Code::Internal,
        RefusalKind::ShuttingDown | RefusalKind::Unavailable => Code::Unavailable,
        RefusalKind::Unauthenticated => Code::Unauthenticated,
        RefusalKind::BadSave => Code::DataLoss,
    }
}

/// The codec that leaves bytes as they are.
struct Verbatim;

impl Codec for Verbatim {
    type Encode = Vec<u8>;
    type Decode = Bytes;
    type Encoder = Verbatim;
    type Decoder = Verbatim;

    fn encoder(&mut self) -> Verbatim {
        Verbatim
    }

    fn decoder(&mut self) -> Verbatim {
        Verbatim
    }
}

impl Encoder for Verbatim {
    type Item = Vec<u8>;
    type Error = Status;

    fn encode(&mut self, envelope: Vec<u8>, buffer: &mut EncodeBuf<'_>) -> Result<(), Status> {
        buffer.put_slice(&envelope);
        Ok(())
    }
}

impl Decoder for Verbatim {
    type Item = Bytes;
    type Error = Status;

    fn decode(&mut self, buffer: &mut DecodeBuf<'_>) -> Result<Option<Bytes>, Status> {
        Ok(Some(buffer.copy_to_bytes(buffer.remaining())))
    }
}
