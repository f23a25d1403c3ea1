//! Bytes to an envelope, even when a term in it is too deep for the protobuf parser, and what that would cost.

use std::sync::LazyLock;

use mindwire_proto::v1::{AttachRequest, Refusal, RefusalKind};
use prost::encoding::{DecodeContext, WireType, decode_key, decode_varint, skip_field};
use prost::{DecodeError, Message};
use prost_types::field_descriptor_proto::{Label, Type};
use prost_types::{DescriptorProto, FieldDescriptorProto, FileDescriptorSet};

use super::cost::{Cost, MOST_A_BYTE};
use super::{malformed, refusal};
use crate::{TERM_DEPTH, WorldSettings};

/// How many messages the parser takes inside each other.
const PARSER_DEPTH: usize = 100;
/// Past the deepest legal term wherever it stands in a frame, and short of the parser's limit.
const CUT_DEPTH: usize = TERM_DEPTH + 16;
/// The key of field 15, with a length. `Term` has no such field, so the parser skips it.
const UNKNOWN_KEY: u8 = 15 << 3 | 2;
/// One level of a term takes at most so many numbers of a Packed, so packing never adds to the count of items.
const CODES_AN_ITEM: usize = 4;
/// The low bits of a code that stands for a string.
const TEXT_KIND: u8 = 5;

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

/// What one envelope may decode to. An item of two bytes can take hundreds once it is parsed, so it is weighed first.
#[derive(Clone, Copy)]
pub struct Bounds {
    pub items: usize,
    pub bytes: usize,
}

impl Bounds {
    pub fn of(settings: &WorldSettings) -> Bounds {
        Bounds { items: settings.frame_items, bytes: settings.decoded_bytes }
    }

    /// Whether a frame of this length needs no check.
    pub fn surely_hold(self, length: usize) -> bool {
        length <= self.items && length.saturating_mul(MOST_A_BYTE) <= self.bytes
    }

    pub fn check(self, envelope: &[u8]) -> Result<(), Refusal> {
        let (mut items, mut bytes, mut copy) = (0, envelope.len(), envelope.len());
        let walked = walk(envelope, PARSER_DEPTH, &mut |found| {
            match found {
                Found::Items { count, cost } => (items, bytes) = (items + count, bytes + cost),
                Found::Deep => bytes += std::mem::take(&mut copy),
                Found::TooDeep { .. } => {}
            }
            (items <= self.items && bytes <= self.bytes).then_some(())
        });
        let passed = if items > self.items {
            format!("has more than the limit of {} items and terms (--max-frame-items)", self.items)
        } else if bytes > self.bytes {
            format!("would decode to more than the limit of {} bytes (--max-decoded-bytes)", self.bytes)
        } else {
            return walked.ok_or_else(|| malformed("a field is cut short, or is not protobuf"));
        };
        Err(refusal(RefusalKind::TooLarge, format!("an envelope {passed}")))
    }
}

enum Found {
    /// Messages and members of repeated fields, and the bytes that they or a string will take.
    Items { count: usize, cost: usize },
    /// A message for which [`decode`] may copy the envelope.
    Deep,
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
    let (mut last, mut nth) = (0, 0);
    while !bytes.is_empty() {
        let key = end - bytes.len();
        let (number, wire_type) = decode_key(&mut bytes).ok()?;
        (last, nth) = (number, if number == last { nth + 1 } else { 0 });
        let field = SCHEMA.messages[message].iter().find(|(own, _)| *own == number).map(|(_, field)| *field);
        if wire_type != WireType::LengthDelimited {
            skip_field(wire_type, number, &mut bytes, DecodeContext::default()).ok()?;
            // A lone member of a list of numbers, of which an id costs the most.
            field.map_or(Some(()), |_| visit(Found::Items { count: 1, cost: Cost::ID.value(0, 0) }))?;
            continue;
        }
        let length = usize::try_from(decode_varint(&mut bytes).ok()?).ok()?;
        let payload = bytes.split_off(..length)?;
        let (count, cost) = match field {
            None => continue,
            Some(Field::String { cost, is_repeated }) => (is_repeated.into(), cost.value(nth, length)),
            Some(Field::Ids) => (varints(payload), varints(payload) * Cost::ID.value(0, 0)),
            Some(Field::Codes) => {
                let codes = varints(payload);
                (codes.div_ceil(CODES_AN_ITEM), codes * Cost::CODE.value(0, 0) + texts(payload) * Cost::TEXT)
            }
            Some(Field::Doubles) => (length.div_ceil(8 * CODES_AN_ITEM), length / 8 * Cost::DOUBLE.value(0, 0)),
            Some(Field::Message(..)) if depth == 0 => {
                visit(Found::TooDeep { key })?;
                continue;
            }
            Some(Field::Message(_, cost)) => (1, cost.value(nth, 0)),
        };
        visit(Found::Items { count, cost })?;
        if let Some(Field::Message(inner, _)) = field {
            if depth == PARSER_DEPTH - CUT_DEPTH {
                visit(Found::Deep)?;
            }
            walk_message(payload, end - bytes.len(), inner, depth - 1, visit)?;
        }
    }
    Some(())
}

fn varints(bytes: &[u8]) -> usize {
    bytes.iter().filter(|byte| **byte < 0x80).count()
}

/// How many codes may stand for strings.
fn texts(codes: &[u8]) -> usize {
    codes.split_inclusive(|byte| *byte < 0x80).filter(|code| code[0] & 7 == TEXT_KIND).count()
}

/// The fields that can make a message grow.
struct Schema {
    /// By field number.
    messages: Vec<Vec<(u32, Field)>>,
    envelope: usize,
}

#[derive(Clone, Copy)]
enum Field {
    Message(usize, Cost),
    String {
        cost: Cost,
        is_repeated: bool,
    },
    /// Varints, which may be packed.
    Ids,
    /// The varints and the doubles that a Packed makes its terms of.
    Codes,
    Doubles,
}

static SCHEMA: LazyLock<Schema> = LazyLock::new(|| {
    let files = FileDescriptorSet::decode(mindwire_proto::DESCRIPTORS).expect("the build wrote them").file;
    let messages: Vec<_> = files.into_iter().flat_map(|file| file.message_type).collect();
    let index = |name: &str| messages.iter().position(|message| message.name() == name);
    let growing = |owner: &str, field: &FieldDescriptorProto| {
        let is_repeated = field.label() == Label::Repeated;
        let kind = match field.r#type() {
            Type::Message => {
                let held = field.type_name().strip_prefix(".mindwire.v1.")?;
                Field::Message(index(held)?, Cost::of_message(owner, held, is_repeated))
            }
            Type::String | Type::Bytes => Field::String { cost: Cost::of_string(owner, is_repeated), is_repeated },
            _ if !is_repeated => return None,
            Type::Uint32 => Field::Codes,
            Type::Double => Field::Doubles,
            _ => Field::Ids,
        };
        Some((field.number().unsigned_abs(), kind))
    };
    let fields =
        |message: &DescriptorProto| message.field.iter().filter_map(|it| growing(message.name(), it)).collect();
    Schema {
        envelope: index("AttachRequest").expect("the protocol has it"),
        messages: messages.iter().map(fields).collect(),
    }
});
