//! Envelopes in parts, both ways.

use mindwire_proto::parts::Joiner;
use mindwire_proto::v1::{
    self as proto, BodyFrame, Hello, Part, RefusalKind, attach_request, attach_response::Payload,
};
use prost::Message;

use super::echo;
use crate::body::{hello, start};
use crate::line::{CARRIERS, Line, envelope};
use crate::server::Server;

#[tokio::test]
async fn a_large_frame_goes_in_parts_and_its_answer_comes_in_the_parts_asked_for() {
    let (server, length) = (Server::start().await, 1_200_000);
    let bark = [start(1, 1, &format!("bark(\"{}\")", "x".repeat(length)))];
    for (carrier, part_bytes) in CARRIERS.into_iter().flat_map(|carrier| [(carrier, 0), (carrier, 1024)]) {
        let mut line = Line::with_rex(carrier, &server.url, Hello { part_bytes, ..hello("park") }).await;
        let frame = line.numbered(echo(length));
        line.send_in_parts(&frame, "");
        let (mut joiner, mut pieces) = (Joiner::new(u64::MAX), 0);
        let answer = loop {
            pieces += 1;
            let payload = line.next().await;
            let Payload::Part(part) = payload.clone() else { break payload };
            assert!(payload.encoded_len() <= part_bytes as usize);
            if let Some(whole) = joiner.push(part).unwrap() {
                break proto::AttachResponse::decode(&whole[..]).unwrap().payload.unwrap();
            }
        };
        assert!(matches!(answer, Payload::Frame(frame) if frame.commands == bark));
        assert_eq!(pieces == 1, part_bytes == 0);
        line.runs_on().await;
    }
}

#[tokio::test]
async fn a_hello_may_come_in_parts() {
    let (server, mut large) = (Server::start().await, hello("park"));
    large.bodies[0].percepts = (0..20_000).map(|it| proto::PerceptSpec { name: format!("p{it}"), arity: 1 }).collect();
    for carrier in CARRIERS {
        let mut line = Line::open(carrier, &server.url).await;
        line.send_in_parts(&envelope(attach_request::Payload::Hello(large.clone())), "");
        line.welcome().await;
    }
}

#[tokio::test]
async fn parts_that_break_a_rule_are_refused() {
    let server = Server::start().await;
    let part = |total_bytes, data: &[u8]| {
        envelope(attach_request::Payload::Part(Part { total_bytes, data: data.into(), ..Default::default() }))
    };
    let (frame, inner) = (envelope(attach_request::Payload::Frame(BodyFrame::default())), part(9, b"abc"));
    for carrier in CARRIERS {
        for (pieces, cause) in [
            (vec![part(5, b"abc"), part(5, b"def")], "parts hold 6 bytes, and their total_bytes is 5"),
            (vec![part(5, b"abc"), part(6, b"d")], "a part has total_bytes 6, and the one before it had 5"),
            (vec![part(5, b"")], "a part has no data"),
            (vec![part(5, b"abc"), frame.clone()], "it came between the parts of another"),
            (vec![part(inner.len() as u64, &inner)], "its parts make up another Part"),
        ] {
            let line = Line::with_rex(carrier, &server.url, hello("park")).await;
            pieces.into_iter().for_each(|piece| line.send(piece));
            assert_eq!(line.refused(RefusalKind::Malformed).await, format!("an envelope is malformed: {cause}"));
        }
    }
}
