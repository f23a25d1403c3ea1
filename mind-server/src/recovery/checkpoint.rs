//! A checkpoint as it is stored: magic, format, checksum, and a protobuf message whose tags never change.

use std::collections::BTreeMap;

use mind_host::input::Input;
use prost::Message;
use prost::bytes::Bytes;
use xxhash_rust::xxh3::xxh3_64;

const MAGIC: &[u8; 4] = b"MWCP";
const FORMAT: u32 = 1;

#[derive(Clone, PartialEq, Message)]
pub struct Checkpoint {
    /// The epoch in which frames were last numbered from 1.
    #[prost(uint64, tag = "1")]
    pub since: u64,
    #[prost(uint64, tag = "2")]
    pub frames: u64,
    #[prost(fixed64, tag = "3")]
    pub digest: u64,
    /// The last answers, which the body may not have.
    #[prost(message, repeated, tag = "4")]
    pub answers: Vec<Answer>,
    /// Those that the world has yet to take, by number.
    #[prost(btree_map = "uint64, message", tag = "5")]
    pub inputs: BTreeMap<u64, Input>,
    #[prost(uint64, tag = "6")]
    pub last_input: u64,
    /// The minds, in a format with a version of its own.
    #[prost(bytes = "vec", tag = "7")]
    pub world: Vec<u8>,
    #[prost(uint64, tag = "8")]
    pub tick: u64,
    /// The last epoch in which a body that had had no answer was welcomed to these minds.
    #[prost(uint64, tag = "9")]
    pub welcomed: u64,
}

#[derive(Clone, PartialEq, Message)]
pub struct Answer {
    /// The running hash of the answers before this one.
    #[prost(fixed64, tag = "1")]
    pub digest_before: u64,
    #[prost(bytes = "bytes", tag = "2")]
    pub envelope: Bytes,
}

impl Checkpoint {
    pub fn to_bytes(&self) -> Vec<u8> {
        let content = self.encode_to_vec();
        [&MAGIC[..], &FORMAT.to_le_bytes(), &xxh3_64(&content).to_le_bytes(), &content].concat()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Checkpoint, String> {
        let corrupt = |cause: &str| format!("is corrupt: {cause}");
        let rest = bytes.strip_prefix(MAGIC).ok_or_else(|| corrupt("it does not begin as a checkpoint does"))?;
        let (format, rest) = rest.split_first_chunk().ok_or_else(|| corrupt("it is cut short"))?;
        let format = u32::from_le_bytes(*format);
        if format > FORMAT {
            return Err(format!("is from a newer version: it has format {format}, and this version reads {FORMAT}"));
        }
        let (checksum, content) = rest.split_first_chunk().ok_or_else(|| corrupt("it is cut short"))?;
        if format != FORMAT || u64::from_le_bytes(*checksum) != xxh3_64(content) {
            return Err(corrupt("its checksum is wrong"));
        }
        Checkpoint::decode(content).map_err(|error| corrupt(&error.to_string()))
    }
}
