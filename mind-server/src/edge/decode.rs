//! Bytes to an envelope, even when a term in it is too deep for the protobuf parser, and what that would cost.

use std::sync::LazyLock;

use mindwire_proto::v1::{AttachRequest, Refusal, RefusalKind};
use prost::encoding::{DecodeContext, WireType, decode_key, decode_varint, skip_field};
use prost::{DecodeError, Message};
use prost_types::field_descriptor_proto::{Label, Type};
use prost_types::{FieldDescriptorProto, FileDescriptorSet};

use super::{malformed, refusal};
use crate::TERM_DEPTH;

/// How many messages the parser takes inside each other.
const PARSER_DEPTH: usize = 100;
/// Past the deepest legal term wherever it stands in a frame, and short of the parser's limit.
const CUT_DEPTH: usize = TERM_DEPTH + 16;
/// The key of field 15, with a length. `Term` has no such field, so the parser skips it.
const UNKNOWN_KEY: u8 = 15 << 3 | 2;
/// One level of a term takes at most so many numbers of a Packed, so packing never adds to the count of items.
const CODES_AN_ITEM: usize = 4;

/// One deep term must not cost a whole frame. So if parsing fails, terms are cut to a depth that the parser takes.
/// They are then still too deep, and are skipped like any other bad item.
pub fn decode(bytes: &[u8]) -> Result<AttachRequest, DecodeError> {
    AttachRequest::decode(bytes).or_else(|error| {
        let mut shallow = None;
        walk(bytes, CUT_DEPTH, &mut |found| {
            if let Found::TooDeep { key } = found {
                let first = &mut shallow.get_or_insert_with(|| bytes.to_vec())[key];
                *first = *first & 0x80 | UNKNOWN_KEY;
            }
            Some(())
        });
        AttachRequest::decode(&shallow.ok_or(error)?[..])
    })
}

/// An item of two bytes can take hundreds once it is parsed, so they are counted first.
pub fn check_items(envelope: &[u8], limit: usize) -> Result<(), Refusal> {
    let mut items = 0;
    let walked = walk(envelope, PARSER_DEPTH, &mut |found| {
        items += if let Found::Items(count) = found { count } else { 0 };
        (items <= limit).then_some(())
    });
    match walked {
        Some(()) => Ok(()),
        None if items <= limit => Err(malformed("a field is cut short, or is not protobuf")),
        None => {
            let message = format!("an envelope has more than the limit of {limit} items and terms (--max-frame-items)");
            Err(refusal(RefusalKind::TooLarge, message))
        }
    }
}

enum Found {
    /// Messages, and members of repeated fields.
    Items(usize),
    /// A message that is not entered, and the offset of its key.
    TooDeep { key: usize },
}

/// Goes through an envelope without building anything. `None` if it is malformed, or if `visit` says so.
fn walk(envelope: &[u8], depth: usize, visit: &mut impl FnMut(Found) -> Option<()>) -> Option<()> {
    walk_message(envelope, envelope.len(), SCHEMA.envelope, depth, visit)
}

/// `bytes` ends at the offset `end` of the envelope.
fn walk_message(
    mut bytes: &[u8],
    end: usize,
    message: usize,
    depth: usize,
    visit: &mut impl FnMut(Found) -> Option<()>,
) -> Option<()> {
    while !bytes.is_empty() {
        let key = end - bytes.len();
        let (number, wire_type) = decode_key(&mut bytes).ok()?;
        let field = SCHEMA.messages[message].iter().find(|(own, _)| *own == number).map(|(_, field)| *field);
        if wire_type != WireType::LengthDelimited {
            skip_field(wire_type, number, &mut bytes, DecodeContext::default()).ok()?;
            visit(Found::Items(field.is_some().into()))?;
            continue;
        }
        let length = usize::try_from(decode_varint(&mut bytes).ok()?).ok()?;
        let payload = bytes.split_off(..length)?;
        match field {
            None => {}
            Some(Field::Strings) => visit(Found::Items(1))?,
            Some(Field::Numbers) => visit(Found::Items(varints(payload)))?,
            Some(Field::Codes) => visit(Found::Items(varints(payload).div_ceil(CODES_AN_ITEM)))?,
            Some(Field::Doubles) => visit(Found::Items(payload.len().div_ceil(8 * CODES_AN_ITEM)))?,
            Some(Field::Message(_)) if depth == 0 => visit(Found::TooDeep { key })?,
            Some(Field::Message(inner)) => {
                visit(Found::Items(1))?;
                walk_message(payload, end - bytes.len(), inner, depth - 1, visit)?;
            }
        }
    }
    Some(())
}

fn varints(bytes: &[u8]) -> usize {
    bytes.iter().filter(|byte| **byte < 0x80).count()
}

/// The fields that can make a message grow.
struct Schema {
    /// By field number.
    messages: Vec<Vec<(u32, Field)>>,
    envelope: usize,
}

#[derive(Clone, Copy)]
enum Field {
    Message(usize),
    Strings,
    /// Varints, which may be packed.
    Numbers,
    /// The varints and the doubles that a Packed makes its terms of.
    Codes,
    Doubles,
}

static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let files = FileDescriptorSet::decode(mindwire_proto::DESCRIPTORS).expect("the build wrote them").file;
    let messages: Vec<_> = files.into_iter().flat_map(|file| file.message_type).collect();
    let index = |name: &str| messages.iter().position(|message| message.name() == name);
    let growing = |field: &FieldDescriptorProto| {
        let kind = match (field.r#type(), field.label()) {
            (Type::Message, _) => Field::Message(index(field.type_name().strip_prefix(".mindwire.v1.")?)?),
            (Type::String | Type::Bytes, Label::Repeated) => Field::Strings,
            (Type::Uint32, Label::Repeated) => Field::Codes,
            (Type::Double, Label::Repeated) => Field::Doubles,
            (_, Label::Repeated) => Field::Numbers,
            _ => return None,
        };
        Some((field.number().unsigned_abs(), kind))
    };
    Schema {
        envelope: index("AttachRequest").expect("the protocol has it"),
        messages: messages.iter().map(|message| message.field.iter().filter_map(growing).collect()).collect(),
    }
});
