//! Envelopes as bytes, packed or plain.

use mindwire_proto::packed::WORTH_PACKING;
use prost::Message;
use prost::bytes::Bytes;

use crate::layer::plain;
use crate::proto::{self, AttachRequest, attach_request::Payload};

pub(super) fn hello(hello: proto::Hello) -> Bytes {
    encode(Payload::Hello(hello))
}

/// A frame stays packed if the server takes that, and one of its lists is long.
pub(super) fn frame(frame: proto::BodyFrame, packs: bool) -> Bytes {
    let lists = [&frame.packed_percepts, &frame.packed_events, &frame.packed_reports];
    let stays = packs && lists.into_iter().flatten().any(|list| list.ids.len() >= WORTH_PACKING);
    encode(Payload::Frame(if stays { frame } else { plain(frame) }))
}

/// A kept frame, for a server that does not take packed lists, as the one before it may have.
pub(super) fn unpacked(envelope: Bytes) -> Bytes {
    match AttachRequest::decode(&envelope[..]).map(|request| request.payload) {
        Ok(Some(Payload::Frame(kept))) => frame(kept, false),
        // A term is too deep for the parser. If that frame is packed, the replay is refused as diverged.
        _ => envelope,
    }
}

fn encode(payload: Payload) -> Bytes {
    AttachRequest { payload: Some(payload) }.encode_to_vec().into()
}
