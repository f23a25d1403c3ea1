//! A stream over gRPC.

use futures_util::{Stream, StreamExt};
use mindwire_proto::Verbatim;
use prost::bytes::Bytes;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::body::Body;
use tonic::codegen::http::{Response, StatusCode, uri::PathAndQuery};
use tonic::metadata::MetadataMap;
use tonic::transport::{Channel, Endpoint};
use tonic::{Code, Request, Status};
use tower::ServiceExt;

use super::target::{Target, root_cause};
use crate::Error;
use crate::session::Break;

const ATTACH: &str = "/mindwire.v1.MindService/Attach";

/// Gives the server's pieces, once it has sent its headers.
pub(super) async fn open(
    target: &Target,
    to_send: UnboundedReceiver<Bytes>,
) -> Result<impl Stream<Item = Result<Bytes, Break>>, Break> {
    let channel = connect(target).await?.map_err(|error| Status::from_error(error.into()));
    let channel = channel.map_result(|response| only_grpc(response?));
    let mut client = tonic::client::Grpc::new(channel).max_decoding_message_size(usize::MAX);
    client.ready().await.map_err(|error| Break::Redial(root_cause(&error)))?;
    let mut request = Request::new(UnboundedReceiverStream::new(to_send));
    *request.metadata_mut() = MetadataMap::from_headers(target.headers.clone());
    let response = client.streaming(request, PathAndQuery::from_static(ATTACH), Verbatim).await;
    let answers = response.map_err(|status| match broken(target, &status) {
        // That is how an answer in HTTP/1 reads.
        Break::Redial(cause) if cause.contains("frame with invalid size") => {
            Break::Redial("something listens there, but does not speak HTTP/2, which gRPC needs".into())
        }
        Break::Redial(cause) => Break::Redial(format!("something listens there, but sent no Welcome: {cause}")),
        broken => broken,
    })?;
    Ok(answers.into_inner().map(|piece| piece.map_err(|status| broken(target, &status))))
}

async fn connect(target: &Target) -> Result<Channel, Break> {
    // tonic is given a stream that has its TLS already.
    let mut plain = target.uri.clone().into_parts();
    plain.scheme = "http".parse().ok();
    let mut endpoint =
        Endpoint::from(tonic::transport::Uri::from_parts(plain).unwrap_or_default()).origin(target.uri.clone());
    if let Some(silence) = target.redial_after {
        endpoint = endpoint.http2_keep_alive_interval(silence / 2).keep_alive_timeout(silence / 2);
    }
    let mut socket = Some(hyper_util::rt::TokioIo::new(target.connect().await?));
    let once = tower::service_fn(move |_| std::future::ready(socket.take().ok_or("the connection is lost")));
    endpoint.connect_with_connector(once).await.map_err(|error| Break::Redial(root_cause(&error)))
}

/// tonic would read a proxy's error page as a message.
fn only_grpc(response: Response<Body>) -> Result<Response<Body>, Status> {
    let (status, headers) = (response.status(), response.headers());
    let is_grpc = headers.get("content-type").is_some_and(|kind| kind.as_bytes().starts_with(b"application/grpc"));
    if headers.contains_key("grpc-status") || is_grpc && status == StatusCode::OK {
        return Ok(response);
    }
    let (code, advice) = match status {
        StatusCode::NOT_FOUND => {
            (Code::Unimplemented, ": a proxy has no route for gRPC, or another service answers there")
        }
        StatusCode::PAYLOAD_TOO_LARGE => {
            (Code::Unavailable, ": a proxy limits the size of a request, and a stream is one")
        }
        StatusCode::OK => (Code::Unavailable, ", but not in gRPC"),
        _ => (Code::Unavailable, ""),
    };
    Err(Status::new(code, format!("it answered HTTP {status}{advice}")))
}

/// HTTP's 404 arrives as `Unimplemented`, and a balancer's 502 and 503 as `Unavailable`.
fn broken(target: &Target, status: &Status) -> Break {
    if status.code() == Code::Unimplemented {
        let cause =
            if status.message().contains("HTTP 404") { status.message() } else { "another service answers there" };
        return Break::Final(Error::BadUrl { url: target.url.clone(), cause: cause.into() });
    }
    Break::Redial(std::error::Error::source(status).map_or_else(|| status.message().into(), root_cause))
}
