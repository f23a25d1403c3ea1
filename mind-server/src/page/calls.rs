//! `POST /inspect/METHOD`: InspectService in protobuf's JSON form.
//!
//! A call goes through the gRPC service itself, so the page can ask nothing that a script cannot.

use std::sync::{Arc, LazyLock};

use axum::Json;
use axum::body::Bytes;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use mindwire_proto::v1::inspect_service_server::{InspectServiceServer, SERVICE_NAME};
use prost::Message;
use prost_reflect::{DescriptorPool, DynamicMessage, MessageDescriptor, SerializeOptions, ServiceDescriptor};
use tonic::codec::{Codec, DecodeBuf, Decoder, EncodeBuf, Encoder};
use tonic::{Code, Request, Status};

use crate::host::Host;
use crate::inspect::Inspector;

static SERVICE: LazyLock<ServiceDescriptor> = LazyLock::new(|| {
    let pool = DescriptorPool::decode(mindwire_proto::DESCRIPTORS).expect("the protocol's descriptors are valid");
    pool.get_service_by_name(SERVICE_NAME).expect("the protocol has the inspector's service")
});

pub async fn call(State(host): State<Arc<Host>>, Path(method): Path<String>, body: Bytes) -> Response {
    match answer(host, &method, &body).await {
        Ok(json) => ([(header::CONTENT_TYPE, "application/json")], json).into_response(),
        Err(status) => failure(&status),
    }
}

async fn answer(host: Arc<Host>, name: &str, body: &[u8]) -> Result<Vec<u8>, Status> {
    let Some(method) = SERVICE.methods().find(|method| method.name() == name) else {
        let names: Vec<_> = SERVICE.methods().map(|method| method.name().to_owned()).collect();
        return Err(Status::not_found(format!("there is no method `{name}`, only {}", names.join(", "))));
    };
    let request = parse(method.input(), body)
        .map_err(|error| Status::invalid_argument(format!("this is no {} in JSON: {error}", method.input().name())))?;
    let path = format!("/{SERVICE_NAME}/{name}").try_into().expect("a method's name fits in a path");
    let service = InspectServiceServer::new(Inspector(host));
    let mut client = tonic::client::Grpc::new(service).max_decoding_message_size(usize::MAX);
    let response = client.unary(Request::new(request), path, Dynamic(method.output())).await?;
    let mut json = serde_json::Serializer::new(Vec::new());
    let written =
        response.get_ref().serialize_with_options(&mut json, &SerializeOptions::new().skip_default_fields(false));
    written.map_err(|error| Status::internal(error.to_string()))?;
    Ok(json.into_inner())
}

fn parse(kind: MessageDescriptor, body: &[u8]) -> serde_json::Result<DynamicMessage> {
    let mut json = serde_json::Deserializer::from_slice(if body.is_empty() { b"{}" } else { body });
    let message = DynamicMessage::deserialize(kind, &mut json)?;
    json.end().map(|()| message)
}

/// A `google.rpc.Status`, under the HTTP status that its code stands for.
fn failure(status: &Status) -> Response {
    let http = match status.code() {
        Code::InvalidArgument | Code::FailedPrecondition | Code::OutOfRange => StatusCode::BAD_REQUEST,
        Code::NotFound => StatusCode::NOT_FOUND,
        Code::ResourceExhausted => StatusCode::TOO_MANY_REQUESTS,
        Code::Unavailable => StatusCode::SERVICE_UNAVAILABLE,
        _ => StatusCode::INTERNAL_SERVER_ERROR,
    };
    (http, Json(serde_json::json!({ "code": status.code() as i32, "message": status.message() }))).into_response()
}

/// Sends any message, and reads one of this kind.
#[derive(Clone)]
struct Dynamic(MessageDescriptor);

impl Codec for Dynamic {
    type Encode = DynamicMessage;
    type Decode = DynamicMessage;
    type Encoder = Dynamic;
    type Decoder = Dynamic;

    fn encoder(&mut self) -> Dynamic {
        self.clone()
    }

    fn decoder(&mut self) -> Dynamic {
        self.clone()
    }
}

impl Encoder for Dynamic {
    type Item = DynamicMessage;
    type Error = Status;

    fn encode(&mut self, message: DynamicMessage, into: &mut EncodeBuf<'_>) -> Result<(), Status> {
        message.encode(into).map_err(|error| Status::internal(error.to_string()))
    }
}

impl Decoder for Dynamic {
    type Item = DynamicMessage;
    type Error = Status;

    fn decode(&mut self, from: &mut DecodeBuf<'_>) -> Result<Option<DynamicMessage>, Status> {
        DynamicMessage::decode(self.0.clone(), from).map(Some).map_err(|error| Status::internal(error.to_string()))
    }
}
