//! Bytes to an envelope, even when a term in it is too deep for the protobuf parser.

use std::sync::LazyLock;

use mindwire_proto::v1::AttachRequest;
use prost::encoding::{WireType, decode_key, decode_varint, encode_varint};
use prost::{DecodeError, Message};
use prost_types::{DescriptorProto, FileDescriptorSet};

use crate::TERM_DEPTH;

/// Past the deepest legal term wherever it stands in a frame, and short of the parser's 100.
const CUT_DEPTH: usize = TERM_DEPTH + 16;

static SCHEMA: LazyLock<Vec<DescriptorProto>> = LazyLock::new(|| {
    let files = FileDescriptorSet::decode(mindwire_proto::DESCRIPTORS).expect("the build wrote them").file;
    files.into_iter().flat_map(|file| file.message_type).collect()
});

/// One deep term must not cost a whole frame. So if parsing fails, terms are cut to a depth that the parser takes.
/// They are then still too deep, and are skipped like any other bad item.
pub fn decode(bytes: &[u8]) -> Result<AttachRequest, DecodeError> {
    AttachRequest::decode(bytes).or_else(|error| {
        let shallow = schema("AttachRequest").and_then(|envelope| cut(bytes, envelope, 0)).ok_or(error)?;
        AttachRequest::decode(&shallow[..])
    })
}

fn schema(name: &str) -> Option<&'static DescriptorProto> {
    SCHEMA.iter().find(|message| message.name() == name)
}

/// A copy of an encoded message, without what lies below [`CUT_DEPTH`]. `None` if it is malformed.
fn cut(mut bytes: &[u8], message: &DescriptorProto, depth: usize) -> Option<Vec<u8>> {
    let mut copy = Vec::new();
    while !bytes.is_empty() && depth < CUT_DEPTH {
        let field = bytes;
        let (number, wire_type) = decode_key(&mut bytes).ok()?;
        let key = &field[..field.len() - bytes.len()];
        let length = match wire_type {
            WireType::Varint => decode_varint(&mut bytes).ok().map(|_| 0)?,
            WireType::ThirtyTwoBit => 4,
            WireType::SixtyFourBit => 8,
            WireType::LengthDelimited => usize::try_from(decode_varint(&mut bytes).ok()?).ok()?,
            WireType::StartGroup | WireType::EndGroup => return None,
        };
        let payload = bytes.split_off(..length)?;
        match nested(message, number).filter(|_| wire_type == WireType::LengthDelimited) {
            Some(inner) => {
                let payload = cut(payload, inner, depth + 1)?;
                copy.extend_from_slice(key);
                encode_varint(payload.len() as u64, &mut copy);
                copy.extend(payload);
            }
            None => copy.extend_from_slice(&field[..field.len() - bytes.len()]),
        }
    }
    Some(copy)
}

/// The type of a field that is itself a message.
fn nested(message: &DescriptorProto, number: u32) -> Option<&'static DescriptorProto> {
    let field = message.field.iter().find(|field| u32::try_from(field.number()) == Ok(number))?;
    schema(field.type_name().strip_prefix(".mindwire.v1.")?)
}
