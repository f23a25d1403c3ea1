//! Envelopes to and from bytes.

use std::fmt::Display;

use mindwire_proto::v1::{AttachResponse, Part, Refusal, RefusalKind, attach_request, attach_response};
use prost::bytes::Bytes;
use prost::{Message, Oneof};

const NO_PAYLOAD: &str = "it has neither a Hello nor a frame";

pub fn refusal(kind: RefusalKind, message: impl Into<String>) -> Refusal {
    Refusal { kind: kind.into(), message: message.into() }
}

pub fn malformed(cause: impl Display) -> Refusal {
    refusal(RefusalKind::Malformed, format!("an envelope is malformed: {cause}"))
}

pub fn encode(payload: attach_response::Payload) -> Vec<u8> {
    AttachResponse { payload: Some(payload) }.encode_to_vec()
}

/// A kept answer, for a stream that has not offered packed lists, as the one before it may have.
pub fn unpacked(envelope: Bytes) -> Result<Bytes, Refusal> {
    let corrupt = |cause| refusal(RefusalKind::BadSave, format!("a stored answer is corrupt: {cause}"));
    let response = AttachResponse::decode(&envelope[..]).map_err(|error| corrupt(error.to_string()))?;
    let Some(attach_response::Payload::Frame(mut answer)) = response.payload else { return Ok(envelope) };
    mindwire_proto::packed::unpack_answer(&mut answer).map_err(corrupt)?;
    Ok(encode(attach_response::Payload::Frame(answer)).into())
}

/// The Hello or the frame in a whole envelope.
pub fn payload(envelope: &[u8]) -> Result<attach_request::Payload, Refusal> {
    match super::decode::decode(envelope).map_err(malformed)?.payload {
        None => Err(malformed(NO_PAYLOAD)),
        Some(attach_request::Payload::Part(_)) => Err(malformed("its parts make up another Part")),
        Some(payload) => Ok(payload),
    }
}

/// An envelope's payload, neither parsed nor copied.
#[derive(Oneof)]
pub enum Outline {
    #[prost(bytes = "bytes", tag = "1")]
    Hello(Bytes),
    #[prost(bytes = "bytes", tag = "2")]
    Frame(Bytes),
    #[prost(bytes = "bytes", tag = "3")]
    Part(Bytes),
}

impl Outline {
    pub fn of(envelope: &Bytes) -> Result<Outline, Refusal> {
        #[derive(Message)]
        struct AttachRequest {
            #[prost(oneof = "Outline", tags = "1, 2, 3")]
            payload: Option<Outline>,
        }
        AttachRequest::decode(envelope.clone()).map_err(malformed)?.payload.ok_or_else(|| malformed(NO_PAYLOAD))
    }
}

pub fn part(part: Bytes) -> Result<Part, Refusal> {
    Part::decode(part).map_err(malformed)
}

/// Skips all other fields.
pub fn token_of_hello(hello: Bytes) -> Result<String, Refusal> {
    #[derive(Message)]
    struct Hello {
        #[prost(string, tag = "7")]
        token: String,
    }
    Ok(Hello::decode(hello).map_err(malformed)?.token)
}

pub fn too_large(frame_bytes: usize) -> Refusal {
    let message = format!("an envelope is larger than the limit of {frame_bytes} bytes (--max-frame-bytes)");
    refusal(RefusalKind::TooLarge, message)
}
