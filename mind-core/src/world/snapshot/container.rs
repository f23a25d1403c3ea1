//! The outside of a snapshot: 8 bytes that say what it is, a version, a checksum, and then sections packed with LZ4.
//! A parked mind is small and there are many, so it is deflated, with a dictionary.

use std::io::{Read, Write};

use flate2::{Compress, Compression, Decompress, bufread::ZlibDecoder, write::ZlibEncoder};
use lz4_flex::frame::{FrameDecoder, FrameEncoder};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::audit::{Sound, ensure};
use crate::pack::YIELD_AFTER_BYTES;

/// Of the container and the stable layer. Each later one must go on reading the earlier ones.
const VERSION: u32 = 1;
/// The sections of one parked mind, for the field names that all have. It is a part of the format, and never changes.
const DICTIONARY: &[u8] = include_bytes!("parked-1.dictionary");
const CUT_SHORT: &str = "it is cut short";

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Save,
    Checkpoint,
    Parked,
}

impl Kind {
    fn magic(self) -> &'static [u8; 8] {
        match self {
            Kind::Save => b"MINDSAVE",
            Kind::Checkpoint => b"MINDCKPT",
            Kind::Parked => b"MINDPARK",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Kind::Save => "save",
            Kind::Checkpoint => "checkpoint",
            Kind::Parked => "parked mind",
        }
    }
}

/// The table of terms, the stable layer, the exact layer, and the caller's own bytes.
pub type Sections = [Vec<u8>; 4];

fn write(packer: &mut impl Write, sections: &Sections) -> std::io::Result<()> {
    for section in sections {
        packer.write_all(&(section.len() as u64).to_le_bytes())?;
        for (count, piece) in section.chunks(YIELD_AFTER_BYTES).enumerate() {
            (count > 0).then(std::thread::yield_now);
            packer.write_all(piece)?;
        }
    }
    Ok(())
}

pub fn seal(kind: Kind, sections: &Sections) -> Vec<u8> {
    let pack = || -> std::io::Result<Vec<u8>> {
        if kind == Kind::Parked {
            let mut deflater = Compress::new(Compression::best(), false);
            deflater.set_dictionary(DICTIONARY)?;
            let mut packer = ZlibEncoder::new_with_compress(Vec::new(), deflater);
            return write(&mut packer, sections).and_then(|()| packer.finish());
        }
        let mut packer = FrameEncoder::new(Vec::new());
        write(&mut packer, sections)?;
        Ok(packer.finish()?)
    };
    let packed = pack().expect("writing to memory cannot fail");
    let checksum = xxh3_64_with_seed(&packed, VERSION.into());
    [&kind.magic()[..], &VERSION.to_le_bytes(), &checksum.to_le_bytes(), &packed].concat()
}

pub fn open(kind: Kind, bytes: &[u8], most_bytes: u64) -> Sound<Sections> {
    let foreign = || format!("it is not a {} of Mindwire's", kind.name());
    let rest = bytes.strip_prefix(kind.magic()).ok_or_else(foreign)?;
    let (version, rest) = rest.split_first_chunk().ok_or(CUT_SHORT)?;
    let (checksum, packed) = rest.split_first_chunk().ok_or(CUT_SHORT)?;
    let version = u32::from_le_bytes(*version);
    if version > VERSION {
        return Err(format!(
            "it is from a newer Mindwire: its format is {version}, and this one reads up to {VERSION}"
        ));
    }
    let is_whole = xxh3_64_with_seed(packed, version.into()) == u64::from_le_bytes(*checksum);
    ensure(is_whole, "it is corrupt or cut short: its checksum is wrong")?;

    if kind != Kind::Parked {
        return read(FrameDecoder::new(packed), most_bytes);
    }
    let mut inflater = Decompress::new(false);
    inflater.set_dictionary(DICTIONARY).map_err(|error| error.to_string())?;
    read(ZlibDecoder::new_with_decompress(packed, inflater), most_bytes)
}

fn read(mut unpacker: impl Read, most_bytes: u64) -> Sound<Sections> {
    let corrupt = |error| format!("it is corrupt: {error}");
    let (mut left, mut sections) = (most_bytes, Sections::default());
    for section in &mut sections {
        let mut length = [0; 8];
        unpacker.read_exact(&mut length).map_err(corrupt)?;
        let length = u64::from_le_bytes(length);
        left =
            left.checked_sub(length).ok_or_else(|| format!("unpacked, it passes the limit of {most_bytes} bytes"))?;
        let read = unpacker.by_ref().take(length).read_to_end(section).map_err(corrupt)?;
        ensure(read as u64 == length, CUT_SHORT)?;
    }
    Ok(sections)
}
