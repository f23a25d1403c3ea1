//! A running hash of what minds have decided. Bodies and recordings keep it, so the way it is made never changes.

use mindwire_proto::v1::MindFrame;
use prost::encoding::message::encode_repeated;
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub fn digest(previous: u64, answer: &MindFrame) -> u64 {
    xxh3_64_with_seed(&decisions(answer), previous)
}

/// An encoded MindFrame with only what a game acts on. The rest may be worded differently by another version, or
/// depend on who is watching.
pub fn decisions(answer: &MindFrame) -> Vec<u8> {
    let mut decisions = Vec::new();
    encode_repeated(2, &answer.commands, &mut decisions);
    encode_repeated(3, &answer.queries, &mut decisions);
    encode_repeated(4, &answer.outcomes, &mut decisions);
    encode_repeated(5, &answer.messages, &mut decisions);
    decisions
}
