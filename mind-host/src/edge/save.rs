//! The memory that a save takes once it is unpacked and read, as estimated in one pass that keeps none of it.

use std::io::{self, BufRead, Read};

use lz4_flex::frame::FrameDecoder;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The terms and the two layers. The server's own section is protobuf.
const MESSAGEPACK_SECTIONS: usize = 3;
/// The reader refuses what nests deeper.
const DEEPEST: usize = 128;

/// An entry of a list of plain values.
const PLAIN: u64 = 32;
/// An entry that is a list or a structure, beside what it holds.
const COMPOUND: u64 = 48;
/// An entry of the table of terms, which is first a row and then a term.
const ROW: u64 = 160;
/// An empty place in one of a layer's own lists has the size of an agent, or of a program.
const VACANCY: u64 = 1024;
/// A field of a structure, or an entry of a map.
const FIELD: u64 = 8;
/// Of each byte that is not weighed by itself: the server's own section, and what follows a section's value.
const UNREAD: u64 = 96;

/// Whether a save may take more than `limit` bytes. One that cannot be read that far is the core's to refuse.
pub fn is_too_large(save: &[u8], limit: u64) -> bool {
    let Some(packed) = packed(save) else { return false };
    let (mut unpacker, mut left) = (FrameDecoder::new(packed), Some(limit));
    for section in 0..=MESSAGEPACK_SECTIONS {
        let mut length = [0; 8];
        if unpacker.read_exact(&mut length).is_err() {
            break;
        }
        let length = u64::from_le_bytes(length);
        let (mut bytes, is_messagepack) = (unpacker.by_ref().take(length), section < MESSAGEPACK_SECTIONS);
        spend(&mut left, length);
        if is_messagepack {
            _ = weigh(&mut bytes, section == 0, &mut left);
        }
        spend(&mut left, bytes.limit().saturating_mul(UNREAD));
        if left.is_none() || io::copy(&mut bytes, &mut io::sink()).is_err() {
            break;
        }
    }
    left.is_none()
}

/// What follows the magic, the version and the checksum, if that is right.
fn packed(save: &[u8]) -> Option<&[u8]> {
    let (version, rest) = save.strip_prefix(b"MINDSAVE")?.split_first_chunk()?;
    let (checksum, packed) = rest.split_first_chunk()?;
    (xxh3_64_with_seed(packed, u32::from_le_bytes(*version).into()) == u64::from_le_bytes(*checksum)).then_some(packed)
}

fn spend(left: &mut Option<u64>, cost: u64) {
    *left = left.and_then(|left| left.checked_sub(cost));
}

/// What a MessagePack value begins with.
enum Token {
    Nil,
    /// So many bytes follow.
    Number(u64),
    Text(u64),
    /// So many values follow.
    List(u64),
    Map(u64),
}

/// Goes through one value, until nothing is left to spend.
fn weigh(bytes: &mut impl BufRead, is_terms: bool, left: &mut Option<u64>) -> io::Result<()> {
    // How many values each open list or map still has, and whether it is a map.
    let mut open = vec![(1, true)];
    while left.is_some() && open.len() <= DEEPEST {
        let Some((values, in_map)) = open.pop() else { break };
        if values == 0 {
            continue;
        }
        open.push((values - 1, in_map));
        let (token, is_key) = (token(bytes)?, in_map && values % 2 == 0);
        let entry = match token {
            Token::Text(_) if is_key && open.len() > 1 => 0,
            _ if in_map => FIELD,
            _ if is_terms && open.len() == 2 => ROW,
            Token::Nil if open.len() <= 3 => VACANCY,
            Token::Nil | Token::Number(_) => PLAIN,
            _ => COMPOUND,
        };
        spend(left, entry);
        match token {
            Token::Nil => {}
            Token::Number(length) => skip(bytes, length)?,
            Token::Text(length) => {
                // The name of a field is not copied.
                spend(left, if is_key && length <= 32 { 0 } else { 2 * length });
                skip(bytes, left.map_or(0, |_| length))?;
            }
            Token::List(values) => open.push((values, false)),
            Token::Map(entries) => open.push((2 * entries, true)),
        }
    }
    Ok(())
}

fn token(bytes: &mut impl BufRead) -> io::Result<Token> {
    let first = byte(bytes)?;
    let mut length = |width: u8| (0..width).try_fold(0, |length, _| byte(bytes).map(|it| length << 8 | u64::from(it)));
    Ok(match first {
        0x80..=0x8f => Token::Map((first & 0x0f).into()),
        0x90..=0x9f => Token::List((first & 0x0f).into()),
        0xa0..=0xbf => Token::Text((first & 0x1f).into()),
        0xc0 => Token::Nil,
        0xc4..=0xc6 => Token::Text(length(1 << (first - 0xc4))?),
        0xc7..=0xc9 => Token::Text(length(1 << (first - 0xc7))? + 1),
        0xca..=0xcb => Token::Number(4 << (first - 0xca)),
        0xcc..=0xd3 => Token::Number(1 << (first & 3)),
        0xd4..=0xd8 => Token::Text((1 << (first - 0xd4)) + 1),
        0xd9..=0xdb => Token::Text(length(1 << (first - 0xd9))?),
        0xdc..=0xdd => Token::List(length(2 << (first - 0xdc))?),
        0xde..=0xdf => Token::Map(length(2 << (first - 0xde))?),
        _ => Token::Number(0),
    })
}

fn byte(bytes: &mut impl BufRead) -> io::Result<u8> {
    let first = *bytes.fill_buf()?.first().ok_or(io::ErrorKind::UnexpectedEof)?;
    bytes.consume(1);
    Ok(first)
}

fn skip(bytes: &mut impl BufRead, mut length: u64) -> io::Result<()> {
    while length > 0 {
        let step = length.min(bytes.fill_buf()?.len() as u64);
        if step == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        bytes.consume(step as usize);
        length -= step;
    }
    Ok(())
}
