//! What holds on gRPC and WebSocket alike, what is WebSocket's own, and connections that never get that far.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use mindwire_proto::v1::{self as proto, Hello, RefusalKind, attach_request, attach_response::Payload};
use prost::Message as _;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio_tungstenite::tungstenite::Message;

use super::{Program, frame_of, get};
use crate::body::{hello, start};
use crate::common::{Port, run};
use crate::line::{CARRIERS, Carrier, Line, address, connect, envelope};
use crate::server::{Server, soon};

#[tokio::test]
async fn a_stream_opened_before_hello_is_welcomed_with_its_carriers_limit() {
    let server = Server::start().await;
    for (carrier, part_bytes) in CARRIERS.into_iter().zip([1 << 20, 60 << 10]) {
        let mut line = Line::open(carrier, &server.url).await;
        let limits = proto::Limits { frame_bytes: 256 << 20, term_depth: 64, frames_in_flight: 8, part_bytes };
        assert_eq!(line.greet(hello(&format!("{carrier:?}"))).await.limits, Some(limits));
        line.spawn_rex().await;
        assert_eq!(line.sense("leave").await.commands, [start(1, 1, "walk(9)")]);
    }
}

#[tokio::test]
async fn a_body_that_is_frozen_for_two_minutes_carries_on() {
    let server = Server::start().await;
    for carrier in CARRIERS {
        let mut line = Line::with_rex(carrier, &server.url, hello("park")).await;
        tokio::time::pause();
        for _ in 0..120 {
            tokio::time::advance(Duration::from_secs(1)).await;
        }
        tokio::time::resume();
        line.runs_on().await;
    }
}

#[tokio::test]
async fn on_websocket_each_refusal_is_followed_by_a_fitting_close_code() {
    let server = Server::start().await;
    let open = || Line::open(Carrier::WebSocket, &server.url);
    let of = |hello| envelope(attach_request::Payload::Hello(hello));
    for (first, kind, code) in [
        (of(Hello { protocol_version: 2, ..hello("park") }), RefusalKind::UnsupportedVersion, 1002),
        (envelope(attach_request::Payload::Frame(Default::default())), RefusalKind::OutOfOrder, 1002),
        (of(Hello { part_bytes: 1023, ..hello("park") }), RefusalKind::BadHello, 1007),
        (of(Hello { opening: 99, ..hello("park") }), RefusalKind::BadHello, 1007),
        (vec![], RefusalKind::Malformed, 1007),
        (vec![0xff; 9], RefusalKind::Malformed, 1007),
        (vec![0; 70_000], RefusalKind::TooLarge, 1009),
    ] {
        let line = open().await;
        line.send(first);
        assert_eq!(line.refused_with_code(kind).await.1, code);
    }
    let earlier = Line::with_rex(Carrier::WebSocket, &server.url, hello("park")).await;
    let later = Line::with_rex(Carrier::WebSocket, &server.url, hello("park")).await;
    assert_eq!(earlier.refused_with_code(RefusalKind::Superseded).await.1, 1008);
    let stopped = tokio::spawn(server.stop());
    assert_eq!(later.refused_with_code(RefusalKind::ShuttingDown).await.1, 1001);
    stopped.await.unwrap();
}

#[tokio::test]
async fn a_refusal_reaches_a_body_that_is_still_sending() {
    let server = Server::start().await;
    for carrier in CARRIERS {
        let mut line = Line::with_rex(carrier, &server.url, hello("park")).await;
        let huge = frame_of(&mut line, 15 << 20);
        line.send(huge);
        line.refused(RefusalKind::TooLarge).await;

        let mut line = Line::with_rex(carrier, &server.url, hello("park")).await;
        line.send(vec![0xff]);
        let frame = frame_of(&mut line, 60_000);
        (0..250).for_each(|_| line.send(frame.clone()));
        line.refused(RefusalKind::Malformed).await;
    }
}

#[tokio::test]
async fn a_refusal_that_quotes_a_huge_name_is_shortened() {
    let server = Server::start().await;
    for carrier in CARRIERS {
        let (line, mut hello) = (Line::open(carrier, &server.url).await, hello("park"));
        hello.bodies[0].actions[0] = proto::ActionSpec { name: "é".repeat(20_000), ..Default::default() };
        line.say_hello(Hello { part_bytes: 1024, ..hello });
        let message = line.refused(RefusalKind::BadHello).await;
        assert!(message.len() < 1010 && message.ends_with("has no kind"), "{message}");
    }
}

#[tokio::test]
async fn a_ping_is_answered_and_a_text_message_is_refused() {
    let server = Server::start().await;
    let opening = tokio_tungstenite::client_async("ws://localhost/v1/attach", connect(&server.url).await.unwrap());
    let (mut socket, _) = opening.await.unwrap();
    socket.send(Message::Ping("there?".into())).await.unwrap();
    assert_eq!(soon(socket.next()).await.unwrap().unwrap(), Message::Pong("there?".into()));

    socket.send(Message::text(r#"{"hello": {}}"#)).await.unwrap();
    let answer = proto::AttachResponse::decode(soon(socket.next()).await.unwrap().unwrap().into_data()).unwrap();
    let Some(Payload::Refusal(refusal)) = answer.payload else { panic!("{answer:?}") };
    let message = "an envelope is malformed: it came as a text message, and must be protobuf in a binary one";
    assert_eq!((refusal.kind(), refusal.message.as_str()), (RefusalKind::Malformed, message));
    assert!(soon(socket.next()).await.unwrap().unwrap().is_close());
}

#[tokio::test]
async fn plain_http_gets_health_and_is_told_what_the_attach_route_is() {
    let server = Server::start().await;
    assert!(get(&server.url, "/healthz", &[]).await.1.ends_with("\r\n\r\nok\n"));
    let (status, text) = get(&server.url, "/v1/attach", &[]).await;
    assert!(status == 426 && text.contains("/v1/attach is a WebSocket"), "{text}");
    assert_eq!(get(&server.url, "/v2/attach", &[]).await.0, 404);
    assert_eq!(get(&server.url, "/healthz", &[&format!("padding: {}", "x".repeat(200_000))]).await.0, 431);
}

#[tokio::test]
async fn a_connection_that_makes_no_request_is_closed_and_a_stream_is_not() {
    let server = Server::start().await;
    let mut lines = Vec::new();
    for carrier in CARRIERS {
        lines.push(Line::with_rex(carrier, &server.url, hello(&format!("{carrier:?}"))).await);
    }
    let beginnings: [&[u8]; 5] = [
        b"",
        b"GET /healthz HTTP/1.1\r\nhost: loc",
        b"GET /healthz HTTP/1.1\r\n\r\n",
        b"PRI * HTTP/2",
        b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\x04\0\0\0\0\0",
    ];
    for beginning in beginnings {
        let mut stream = connect(&server.url).await.unwrap();
        stream.write_all(beginning).await.unwrap();
        // Connections are accepted in order, so this one's clock is running now.
        get(&server.url, "/healthz", &[]).await;
        tokio::time::pause();
        for _ in 0..15 {
            tokio::time::advance(Duration::from_secs(1)).await;
        }
        tokio::time::resume();
        soon(stream.read_to_end(&mut Vec::new())).await.unwrap();
    }
    for line in &mut lines {
        line.runs_on().await;
    }
}

#[test]
fn the_probe_tells_a_server_from_none() {
    let (server, nobody) = (Program::start(&["--body-token", "a", "--operator-token", "b"]), Port::reserve());
    let port = address(&server.url).rsplit(':').next().unwrap();
    for listen in [port, &format!("0.0.0.0:{port}"), &format!("localhost:{port}")] {
        run("mind-server", &["--probe", "--listen", listen]).succeeded();
    }
    run("mind-server", &["--probe", "--listen", &nobody.address])
        .failed_with(&["no healthy mind server", &nobody.address]);
}
