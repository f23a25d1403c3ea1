//! A body's stream over gRPC.
//!
//! The service is written out and not generated, so that envelopes stay bytes here. Parsing a large one then happens
//! with its world's other work, off the runtime's threads, and a malformed one is refused in the protocol's words.

use std::convert::Infallible;
use std::future::{Ready, ready};
use std::task::{Context, Poll};

use futures_util::{StreamExt, TryStreamExt, stream};
use mind_host::edge::{self, malformed};
use mindwire_proto::Verbatim;
use mindwire_proto::v1::{RefusalKind, attach_response::Payload, mind_service_server::SERVICE_NAME};
use prost::bytes::Bytes;
use tonic::codegen::{BoxFuture, BoxStream, Service, http};
use tonic::server::{Grpc, NamedService, StreamingService};
use tonic::{Code, Request, Response, Status, Streaming, body::Body};

use super::connection::Peer;
use super::link::{Door, Outgoing, Unreadable};

#[derive(Clone)]
pub struct MindService(pub Door);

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
        let door = self.0.clone();
        Box::pin(async move {
            let path = request.uri().path();
            if path != format!("/{SERVICE_NAME}/Attach") {
                return Ok(Status::unimplemented(format!("there is no method {path}")).into_http());
            }
            let mut grpc = Grpc::new(Verbatim).max_decoding_message_size(door.settings.part_bytes);
            Ok(grpc.streaming(Attach(door), request).await)
        })
    }
}

struct Attach(Door);

impl StreamingService<Bytes> for Attach {
    type Response = Bytes;
    type ResponseStream = BoxStream<Bytes>;
    type Future = Ready<Result<Response<Self::ResponseStream>, Status>>;

    /// Returns at once: some clients send nothing until they have the response's headers.
    fn call(&mut self, request: Request<Streaming<Bytes>>) -> Self::Future {
        let door = self.0.clone();
        let peer = request.extensions().get::<Peer>().expect("each connection names its peer").clone();
        let pieces = request.into_inner().map_err(move |status| unreadable(&status, &door));
        let outgoing = self.0.enter(peer, self.0.settings.part_bytes, pieces.boxed());
        ready(Ok(Response::new(outgoing.flat_map(|outgoing| stream::iter(responses(outgoing))).boxed())))
    }
}

fn responses(outgoing: Outgoing) -> Vec<Result<Bytes, Status>> {
    match outgoing {
        Outgoing::Piece(piece) => vec![Ok(piece.into())],
        Outgoing::Refusal(refusal) => {
            let status = Status::new(code(refusal.kind()), &refusal.message);
            vec![Ok(edge::encode(Payload::Refusal(refusal)).into()), Err(status)]
        }
    }
}

/// Sorts gRPC's own errors.
fn unreadable(status: &Status, door: &Door) -> Unreadable {
    Unreadable::Refused(match status.code() {
        Code::OutOfRange => door.oversize(door.settings.part_bytes, "--max-part-bytes"),
        Code::Internal if std::error::Error::source(status).is_none() => malformed(status.message()),
        _ => return Unreadable::Broken,
    })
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
