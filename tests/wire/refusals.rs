//! Each way in which the mind ends a stream, with its exact words.

use std::time::Duration;

use mindwire_proto::v1::{self as proto, BodyFrame, Hello, RefusalKind, attach_response::Payload};
use prost::Message;
use tonic::Code;

use crate::body::{Body, Envelope, event, hello};
use crate::server::Server;

#[tokio::test]
async fn a_stream_opened_before_hello_gets_its_headers_and_then_a_welcome() {
    let server = Server::start().await;
    let mut body = Body::open(&server.url).await;
    body.say_hello(hello("park"));
    let limits =
        Some(proto::Limits { frame_bytes: 256 << 20, term_depth: 64, frames_in_flight: 8, part_bytes: 1 << 20 });
    let welcome = proto::Welcome {
        protocol_version: 1,
        limits,
        minds: vec!["dog".into(), "typo".into()],
        epoch: 1,
        controls: true,
        ..Default::default()
    };
    assert_eq!(body.next().await, Payload::Welcome(welcome));
}

#[tokio::test]
async fn a_stream_with_no_hello_is_timed_out() {
    assert_eq!(mind_server::Settings::default().hello_within, Duration::from_secs(10));
    let server = Server::start_with("127.0.0.1:0", |it| it.hello_within = Duration::from_millis(20)).await;
    let message = Body::open(&server.url).await.refused(RefusalKind::NoHello, Code::DeadlineExceeded).await;
    assert_eq!(message, "no Hello came within the limit of 20ms (--max-hello-wait)");
}

#[tokio::test]
async fn a_body_that_is_silent_after_hello_is_never_timed_out() {
    let server = Server::start().await;
    let mut body = Body::with_rex(&server.url, "paused").await;
    tokio::time::pause();
    tokio::time::advance(Duration::from_secs(24 * 3600)).await;
    tokio::time::resume();
    body.runs_on().await;
}

#[tokio::test]
async fn another_protocol_version_is_refused() {
    let server = Server::start().await;
    let body = Body::open(&server.url).await;
    body.say_hello(Hello { protocol_version: 2, ..hello("park") });
    let message = body.refused(RefusalKind::UnsupportedVersion, Code::FailedPrecondition).await;
    assert_eq!(message, "Hello has protocol_version 2, and this server speaks 1");
}

#[tokio::test]
async fn a_bad_hello_is_refused_and_supersedes_nobody() {
    let server = Server::start().await;
    let mut owner = Body::with_rex(&server.url, "park").await;
    let (mut kindless, mut twice) = (hello("park"), hello("park"));
    kindless.bodies[0].actions[0].kind = 0;
    twice.bodies.push(twice.bodies[0].clone());
    for (hello, cause) in [
        (hello(""), "Hello's world_id has 0 bytes, and must have 1 to 256"),
        (hello(&"x".repeat(257)), "Hello's world_id has 257 bytes, and must have 1 to 256"),
        (hello("a\nb"), "Hello's world_id \"a\\nb\" has a control character"),
        (kindless, "the action `walk/1` of the body `dog` has no kind"),
        (twice, "`dog`"),
    ] {
        let body = Body::open(&server.url).await;
        body.say_hello(hello);
        let message = body.refused(RefusalKind::BadHello, Code::InvalidArgument).await;
        assert!(message.contains(cause), "{message}");
    }
    owner.runs_on().await;
}

#[tokio::test]
async fn envelopes_out_of_order_are_refused() {
    let server = Server::start().await;
    let refused = |body: Body| body.refused(RefusalKind::OutOfOrder, Code::FailedPrecondition);

    let mut body = Body::open(&server.url).await;
    body.send(BodyFrame::default());
    assert_eq!(refused(body).await, "a frame came before Hello");

    let body = Body::with_rex(&server.url, "park").await;
    body.say_hello(hello("park"));
    assert_eq!(refused(body).await, "a second Hello came on one stream");

    for (frames, message) in [(0, "the number 1, and the next is 2"), (2, "the number 3, and the next is 2")] {
        let mut body = Body::with_rex(&server.url, "park").await;
        body.frames = frames;
        body.send(BodyFrame::default());
        assert_eq!(refused(body).await, format!("a frame has {message}"));
    }
}

#[tokio::test]
async fn a_malformed_envelope_is_refused_while_other_worlds_run_on() {
    let server = Server::start().await;
    let mut others = Vec::new();
    for index in 0..8 {
        others.push(Body::with_rex(&server.url, &format!("zone {index}")).await);
    }
    let name_not_utf8 = vec![0x2a, 3, 0x12, 1, 0xff];
    let truncated = vec![0x32, 9, 8];
    for (frame, cause) in [
        (None, "it has neither a Hello nor a frame"),
        (Some(name_not_utf8), "Spawn.name"),
        (Some(truncated), "BodyFrame.percepts"),
    ] {
        let body = Body::with_rex(&server.url, "rogue").await;
        body.send_raw(Envelope { hello: None, frame });
        let message = body.refused(RefusalKind::Malformed, Code::InvalidArgument).await;
        assert!(message.starts_with("an envelope is malformed: ") && message.contains(cause), "{message}");
        for other in &mut others {
            other.runs_on().await;
        }
    }
}

#[tokio::test]
async fn an_envelope_may_be_as_large_as_the_limit_and_no_larger() {
    let padded = |length| BodyFrame { number: 2, events: vec![event(1, &"x".repeat(length))], ..Default::default() };
    let limit = Envelope { hello: None, frame: Some(padded(1000).encode_to_vec()) }.encoded_len();
    let server = Server::start_with("127.0.0.1:0", |it| it.frame_bytes = limit).await;
    let mut body = Body::with_rex(&server.url, "park").await;
    assert_eq!(body.exchange(padded(1000)).await.problems, []);

    // The larger one is refused while it is still being sent.
    for length in [1001, 5_000_000] {
        let mut body = Body::with_rex(&server.url, "park").await;
        body.send(padded(length));
        let message = body.refused(RefusalKind::TooLarge, Code::ResourceExhausted).await;
        assert_eq!(message, format!("an envelope is larger than the limit of {limit} bytes (--max-frame-bytes)"));
    }
}

#[tokio::test]
async fn each_body_with_the_same_world_id_supersedes_the_last() {
    let server = Server::start().await;
    let mut earlier = Body::with_rex(&server.url, "park").await;
    for _ in 0..3 {
        let mut later = Body::with_rex(&server.url, "park").await;
        let message = earlier.refused(RefusalKind::Superseded, Code::Aborted).await;
        assert_eq!(message, "another body has attached as the world `park`");
        later.runs_on().await;
        earlier = later;
    }
}

#[tokio::test]
async fn a_shutdown_is_told_to_every_stream() {
    let server = Server::start().await;
    let bodies = [Body::with_rex(&server.url, "park").await, Body::open(&server.url).await];
    let stopped = tokio::spawn(server.stop());
    for body in bodies {
        let message = body.refused(RefusalKind::ShuttingDown, Code::Unavailable).await;
        assert_eq!(message, "the mind server is shutting down");
    }
    stopped.await.unwrap();
}
