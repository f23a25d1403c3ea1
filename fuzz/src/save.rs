//! The input is a save's magic and its sections, which get a right checksum here. A save of minds that is accepted
//! is played on.

use std::io::{Read, Write};
use std::sync::LazyLock;

use body_client::seal::Seal;
use lz4_flex::frame::{FrameDecoder, FrameEncoder};
use mindwire_proto::v1::{self as proto, Opening, attach_request::Payload, attach_response};
use sim_world::{Save, Scenario};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::stream::{answer, arrival, busy, envelope, hello, open, send, spawn};
use super::{CUT, files, in_project, pieces};

const MINDS: &[u8] = b"MINDSAVE";
const WORLD: Seal = Seal { magic: *b"MWWORLD\n", version: 1 };

static WOODLAND: LazyLock<Scenario> =
    LazyLock::new(|| Scenario::parse("woodland", "world.toml", super::phrase::WOODLAND.as_bytes()).unwrap());

/// A save of one agent after each of its first frames, and sim-world's fixtures. Larger saves would be slow.
pub fn seeds() -> Vec<Vec<u8>> {
    let mut stream = open();
    assert!(send(&mut stream, &envelope(Payload::Hello(hello()))));
    let frames = [arrival()].into_iter().chain((2..10).map(|number| busy(number, 1..number * 2)));
    let saving = frames.map(|frame| envelope(Payload::Frame(proto::BodyFrame { save: true, ..frame })));
    let minds = saving.map(|envelope| match answer(&mut stream, &envelope) {
        attach_response::Payload::Frame(answer) => unpack(&answer.save),
        other => panic!("{other:?}"),
    });
    let sections = |save: Vec<u8>| [&WORLD.magic[..], &WORLD.open::<5>(&save).unwrap()[..4].join(CUT), b""].join(CUT);
    let worlds = files(&in_project("sim-world/tests/fixtures"), ".save").into_iter().map(sections);
    minds.chain(worlds).collect()
}

/// The version stays with the magic. The last section is the server's, which is empty here.
fn unpack(save: &[u8]) -> Vec<u8> {
    let mut unpacked = Vec::new();
    FrameDecoder::new(&save[20..]).read_to_end(&mut unpacked).unwrap();
    let (mut rest, mut pieces) = (&unpacked[..], vec![&save[..12]]);
    for _ in 0..3 {
        let length = u64::from_le_bytes(rest.split_off(..8).unwrap().try_into().unwrap());
        pieces.extend(rest.split_off(..length as usize));
    }
    pieces.push(b"");
    pieces.join(CUT)
}

fn pack(version: [u8; 4], sections: &[&[u8]]) -> Vec<u8> {
    let mut packer = FrameEncoder::new(Vec::new());
    for section in sections {
        packer.write_all(&[&(section.len() as u64).to_le_bytes(), *section].concat()).unwrap();
    }
    let packed = packer.finish().unwrap();
    let checksum = xxh3_64_with_seed(&packed, u32::from_le_bytes(version).into());
    [MINDS, &version, &checksum.to_le_bytes(), &packed].concat()
}

pub fn run(input: &[u8]) -> bool {
    let pieces = pieces(input);
    let (head, sections) = (pieces[0], &pieces[1..]);
    let Some(&version) = head.strip_prefix(MINDS).and_then(<[u8]>::first_chunk) else {
        return Save::read(&WOODLAND, &WORLD.wrap(sections)).is_ok();
    };
    let (mut stream, is_exact) = (open(), input.len().is_multiple_of(2));
    let opening = if is_exact { Opening::LoadExact } else { Opening::Load }.into();
    let hello = proto::Hello { opening, save: pack(version, sections), ..hello() };
    let spawns = if is_exact { Vec::new() } else { vec![spawn(1)] };
    let frames = [proto::BodyFrame { spawns, ..busy(10, 1..20) }, proto::BodyFrame { save: true, ..busy(11, 20..30) }];
    [Payload::Hello(hello)].into_iter().chain(frames.map(Payload::Frame)).all(|it| send(&mut stream, &envelope(it)))
}
