//! A recording's file: 8 bytes that say what it is, a version, and then records, which are only ever appended.
//!
//! A record is its length, that length inverted, a protobuf message packed with LZ4, and a checksum that takes in the
//! record before. So a file that was cut short can be told from one that was damaged.

use std::cmp::Ordering;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::Path;

use mindwire_proto::v1 as proto;
use prost::Message;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::input::Input;

const MAGIC: &[u8; 8] = b"MINDWREC";
/// Each later one must go on reading the earlier ones.
const VERSION: u32 = 1;
const RELEASE: &str = env!("CARGO_PKG_VERSION");
/// Of the rules by which minds decide. Raise it when a change makes them decide otherwise than the last release.
pub const REVISION: u32 = 1;
/// LZ4 cannot pack more tightly.
const MOST_PACKED: usize = 255;

/// Tags never change.
#[derive(Message)]
struct Record {
    #[prost(oneof = "Entry", tags = "1, 2, 3, 4, 5, 6")]
    entry: Option<Entry>,
}

#[derive(prost::Oneof)]
pub enum Entry {
    /// The first.
    #[prost(message, tag = "1")]
    Start(Start),
    #[prost(message, tag = "2")]
    Exchange(Exchange),
    #[prost(message, tag = "3")]
    Input(Input),
    #[prost(message, tag = "4")]
    Resync(Resync),
    /// The last, unless the recording was cut short.
    #[prost(message, tag = "5")]
    End(()),
    /// A kind of its own, so that a release which would skip its packed lists says that it is too old.
    #[prost(message, tag = "6")]
    PackedExchange(Exchange),
}

#[derive(Message)]
pub struct Start {
    #[prost(string, tag = "1")]
    pub world: String,
    /// The release that made it.
    #[prost(string, tag = "2")]
    pub release: String,
    /// With the sources, the manifests, the seed and the limits.
    #[prost(bytes, tag = "3")]
    pub checkpoint: Vec<u8>,
    /// The [`REVISION`] that made it. 0.1.0 wrote none.
    #[prost(uint32, tag = "4")]
    pub revision: u32,
}

impl Start {
    pub fn new(world: &str, checkpoint: Vec<u8>) -> Start {
        Start { world: world.to_owned(), release: RELEASE.to_owned(), checkpoint, revision: REVISION }
    }

    /// Who made it, unless this version did. That may be why it does not replay.
    pub fn other_maker(&self) -> Option<String> {
        let release = &self.release;
        match self.revision.cmp(&REVISION) {
            Ordering::Less => Some(format!(
                "an earlier version of Mindwire made it ({release}), \
                 and CHANGELOG.md lists what has been corrected since"
            )),
            Ordering::Greater => Some(format!("a later version of Mindwire made it ({release}), whose rules differ")),
            Ordering::Equal => (release != RELEASE).then(|| format!("Mindwire {release} made it")),
        }
    }
}

#[derive(Message)]
pub struct Exchange {
    /// A BodyFrame.
    #[prost(bytes, tag = "1")]
    pub frame: Vec<u8>,
    /// The part of its MindFrame that a game acts on. A digest could not say how another answer differs.
    #[prost(bytes, tag = "2")]
    pub decisions: Vec<u8>,
}

#[derive(Message)]
pub struct Resync {
    /// Only what a resync reads of it, and so no token.
    #[prost(message, required, tag = "1")]
    pub hello: proto::Hello,
    /// The server's limits, as JSON.
    #[prost(string, tag = "2")]
    pub rules: String,
}

pub struct Appender {
    file: File,
    checksum: u64,
}

impl Appender {
    pub fn begin(mut file: File) -> io::Result<Appender> {
        file.write_all(&[&MAGIC[..], &VERSION.to_le_bytes()].concat())?;
        Ok(Appender { file, checksum: 0 })
    }

    /// Nothing is buffered, so a process that is killed loses at most the record that it was writing.
    pub fn append(&mut self, entry: Entry) -> io::Result<()> {
        let plain = Record { entry: Some(entry) }.encode_to_vec();
        i32::try_from(plain.len()).map_err(|_| io::Error::other("a record is larger than 2 GiB"))?;
        let packed = lz4_flex::compress_prepend_size(&plain);
        let length = packed.len() as u32;
        self.checksum = xxh3_64_with_seed(&packed, self.checksum);
        let parts = [&length.to_le_bytes()[..], &(!length).to_le_bytes(), &packed, &self.checksum.to_le_bytes()];
        self.file.write_all(&parts.concat())
    }
}

/// A place between two records.
#[derive(Clone, Copy)]
pub struct Position {
    offset: u64,
    checksum: u64,
}

pub struct Reader {
    file: BufReader<File>,
    /// As it was when opened. A server may still be adding to it.
    length: u64,
    pub position: Position,
}

fn invalid(why: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, why.into())
}

impl Reader {
    pub fn open(path: &Path) -> io::Result<Reader> {
        // Opening a pipe might never end.
        let about = std::fs::metadata(path)?;
        if !about.is_file() {
            return Err(invalid("it is not a file"));
        }
        let (mut file, mut header) = (BufReader::new(File::open(path)?), Vec::new());
        file.by_ref().take(12).read_to_end(&mut header)?;
        if header.iter().zip(MAGIC).any(|(byte, wanted)| byte != wanted) {
            return Err(invalid("it is not a recording of Mindwire's"));
        }
        match header.get(8..).and_then(|version| version.try_into().ok()).map(u32::from_le_bytes) {
            None => Err(invalid("it is cut short before its start")),
            Some(0) => Err(invalid("it is corrupt at byte 8")),
            Some(1..=VERSION) => {
                Ok(Reader { file, length: about.len(), position: Position { offset: 12, checksum: 0 } })
            }
            Some(newer) => Err(invalid(format!(
                "it is from a newer Mindwire: its format is {newer}, and this one reads up to {VERSION}"
            ))),
        }
    }

    pub fn go_to(&mut self, position: Position) -> io::Result<()> {
        self.position = position;
        self.file.seek(SeekFrom::Start(position.offset)).map(drop)
    }

    pub fn is_at_end(&self) -> bool {
        self.position.offset >= self.length
    }

    pub fn corrupt(&self) -> io::Error {
        invalid(format!("it is corrupt near byte {}", self.position.offset))
    }

    fn bytes<const N: usize>(&mut self) -> io::Result<[u8; N]> {
        let mut bytes = [0; N];
        self.file.read_exact(&mut bytes).map(|()| bytes)
    }

    /// `None` where the file ends, between two records or within one.
    pub fn next(&mut self) -> io::Result<Option<Entry>> {
        let left = self.length.saturating_sub(self.position.offset);
        if left < 8 {
            return Ok(None);
        }
        let (length, inverted) = (u32::from_le_bytes(self.bytes()?), u32::from_le_bytes(self.bytes()?));
        if length != !inverted {
            return Err(self.corrupt());
        }
        if left < u64::from(length) + 16 {
            return self.go_to(self.position).map(|()| None);
        }
        let mut packed = vec![0; length as usize];
        self.file.read_exact(&mut packed)?;
        let checksum = u64::from_le_bytes(self.bytes()?);
        let is_whole = checksum == xxh3_64_with_seed(&packed, self.position.checksum);
        let record = is_whole.then(|| unpack(&packed)).flatten().ok_or_else(|| self.corrupt())?;
        self.position = Position { offset: self.position.offset + u64::from(length) + 16, checksum };
        record.entry.map(Some).ok_or_else(|| invalid("it is from a newer Mindwire: it has a record of an unknown kind"))
    }
}

fn unpack(packed: &[u8]) -> Option<Record> {
    let (size, rest) =
        lz4_flex::block::uncompressed_size(packed).ok().filter(|(size, _)| *size <= MOST_PACKED * packed.len())?;
    Record::decode(&lz4_flex::decompress(rest, size).ok()?[..]).ok()
}
