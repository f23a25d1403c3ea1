//! Envelopes to and from bytes.

use mindwire_proto::v1::{AttachResponse, Refusal, RefusalKind, attach_request, attach_response};
use prost::Message;

pub fn refusal(kind: RefusalKind, message: impl Into<String>) -> Refusal {
    Refusal { kind: kind.into(), message: message.into() }
}

pub fn encode(payload: attach_response::Payload) -> Vec<u8> {
    AttachResponse { payload: Some(payload) }.encode_to_vec()
}

pub fn payload(envelope: &[u8]) -> Result<attach_request::Payload, Refusal> {
    let malformed = |cause: &str| refusal(RefusalKind::Malformed, format!("an envelope is malformed: {cause}"));
    let request = super::decode::decode(envelope).map_err(|error| malformed(&error.to_string()))?;
    request.payload.ok_or_else(|| malformed("it has neither a Hello nor a frame"))
}
