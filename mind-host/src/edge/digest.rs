//! A running hash of what minds have decided. Bodies and recordings keep it, so the way it is made never changes.

use mindwire_proto::packed::{Error, Node, Order, Reader};
use mindwire_proto::v1::{MindFrame, Packed};
use prost::encoding::message::encode_repeated;
use prost::encoding::{double, encode_varint, uint32, uint64};
use xxhash_rust::xxh3::xxh3_64_with_seed;

const WITH_LENGTH: u8 = 2;

pub fn digest(previous: u64, answer: &MindFrame) -> u64 {
    xxh3_64_with_seed(&decisions(answer), previous)
}

/// An encoded MindFrame with only what a game acts on. The rest may be worded differently by another version, or
/// depend on who is watching. It is plain, whatever the stream's encoding.
pub fn decisions(answer: &MindFrame) -> Vec<u8> {
    let mut decisions = Vec::new();
    encode_repeated(2, &answer.commands, &mut decisions);
    if let Some(commands) = &answer.packed_commands {
        plain_commands(commands, &mut decisions).expect("the edge packed them");
    }
    encode_repeated(3, &answer.queries, &mut decisions);
    encode_repeated(4, &answer.outcomes, &mut decisions);
    encode_repeated(5, &answer.messages, &mut decisions);
    encode_repeated(17, &answer.guesses, &mut decisions);
    decisions
}

/// The bytes that prost makes of the same commands, without building them.
fn plain_commands(commands: &Packed, out: &mut Vec<u8>) -> Result<(), Error> {
    let unless_zero = |id: u64, out: &mut Vec<u8>| {
        if id != 0 {
            uint64::encode(1, &id, out);
        }
    };
    Reader::new(commands)?.each(|arrays, agent| {
        field(2, out, |out| {
            unless_zero(agent, out);
            match arrays.order()? {
                Order::Start(id) => field(2, out, |out| {
                    unless_zero(id, out);
                    plain_term(2, arrays, out)
                })?,
                Order::Cancel(id) => uint64::encode(3, &id, out),
                Order::Flush => bytes(4, &[], out),
            }
            Ok(())
        })
    })
}

fn plain_term(number: u8, arrays: &mut Reader, out: &mut Vec<u8>) -> Result<(), Error> {
    field(number, out, |out| {
        let node = arrays.node()?;
        let mut annotations = 0;
        match node {
            Node::Name { name, annotations: count, .. } => {
                bytes(1, name.text.as_bytes(), out);
                annotations = count.into();
            }
            Node::Number(value) => double::encode(2, &value, out),
            Node::Text(text) => bytes(3, text.as_bytes(), out),
            Node::List(_) => uint32::encode(4, &1, out),
            Node::Variable(variable) => uint32::encode(5, &variable, out),
        }
        (0..node.parts()).rev().try_for_each(|left| plain_term(if left < annotations { 7 } else { 6 }, arrays, out))
    })
}

#[inline]
fn bytes(number: u8, content: &[u8], out: &mut Vec<u8>) {
    out.push(number << 3 | WITH_LENGTH);
    encode_varint(content.len() as u64, out);
    out.extend_from_slice(content);
}

/// A message, whose length is filled in once it is known. That is nearly always one byte.
#[inline]
fn field(number: u8, out: &mut Vec<u8>, content: impl FnOnce(&mut Vec<u8>) -> Result<(), Error>) -> Result<(), Error> {
    out.extend_from_slice(&[number << 3 | WITH_LENGTH, 0]);
    let start = out.len();
    content(out)?;
    match out.len() - start {
        short @ ..0x80 => out[start - 1] = short as u8,
        long => {
            let mut length = Vec::new();
            encode_varint(long as u64, &mut length);
            out.splice(start - 1..start, length);
        }
    }
    Ok(())
}
