//! Worlds that panic or stall. No program can do either, so these tests put their own step in the core's place.

use std::sync::{Arc, Barrier};
use std::time::Duration;

use mind_core::{BodyFrame, MindFrame};
use mindwire_proto::v1::{self as proto, RefusalKind, attach_request::Payload};
use prost::Message;
use tokio::sync::mpsc;
use tokio::task::JoinHandle;
use tokio_stream::wrappers::UnboundedReceiverStream;

use crate::session::Host;
use crate::{Minds, Settings};

const PANIC: u64 = 1;
const STALL: u64 = 2;
static STALLED: Barrier = Barrier::new(2);

fn think(world: &mut mind_core::World, frame: BodyFrame) -> MindFrame {
    match frame.tick {
        PANIC => panic!("a bug"),
        STALL => (0..2).for_each(|_| _ = STALLED.wait()),
        _ => {}
    }
    world.step(frame)
}

fn host() -> Arc<Host> {
    let minds = Minds::compile("minds".as_ref(), ["idle.asl"], &|_| Ok("idle.".into())).unwrap();
    Arc::new(Host::new(minds, Settings::default(), think))
}

struct Body {
    envelopes: mpsc::UnboundedSender<Result<prost::bytes::Bytes, proto::Refusal>>,
    answers: mpsc::Receiver<Vec<u8>>,
    session: JoinHandle<Result<(), proto::Refusal>>,
    frames: u64,
}

impl Body {
    async fn attach(host: &Arc<Host>, world_id: &str) -> Body {
        let ((envelopes, inbound), (outbound, answers)) = (mpsc::unbounded_channel(), mpsc::channel(1));
        let host = host.clone();
        let session = async move { host.attend("test", UnboundedReceiverStream::new(inbound), &outbound).await };
        let mut body = Body { envelopes, answers, session: tokio::spawn(session), frames: 0 };
        body.send(Payload::Hello(proto::Hello {
            protocol_version: 1,
            world_id: world_id.into(),
            ..Default::default()
        }));
        assert!(body.is_answered().await);
        body
    }

    fn send(&self, payload: Payload) {
        self.envelopes.send(Ok(proto::AttachRequest { payload: Some(payload) }.encode_to_vec().into())).unwrap();
    }

    fn send_frame(&mut self, tick: u64) -> &mut Body {
        self.frames += 1;
        self.send(Payload::Frame(proto::BodyFrame { number: self.frames, tick, ..Default::default() }));
        self
    }

    async fn is_answered(&mut self) -> bool {
        tokio::time::timeout(Duration::from_secs(120), self.answers.recv()).await.expect("it hangs").is_some()
    }
}

#[tokio::test]
async fn a_world_that_panics_is_quarantined_and_the_others_run_on() {
    let host = host();
    let (mut faulty, mut other) = (Body::attach(&host, "faulty").await, Body::attach(&host, "other").await);
    assert!(!faulty.send_frame(PANIC).is_answered().await);
    let refusal = faulty.session.await.unwrap().unwrap_err();
    assert_eq!(refusal.kind(), RefusalKind::Quarantined);
    assert_eq!(refusal.message, "this world is quarantined after a panic: a bug");
    assert!(other.send_frame(0).is_answered().await);
    assert!(!host.worlds.contains_key("faulty"));
}

/// This test's runtime has one thread, so a frame that ran on it would stop everything.
#[tokio::test]
async fn a_world_in_a_long_frame_holds_up_neither_others_nor_a_shutdown() {
    let host = host();
    let mut busy = Body::attach(&host, "busy").await;
    busy.send_frame(STALL);
    tokio::task::spawn_blocking(|| STALLED.wait()).await.unwrap();
    assert!(Body::attach(&host, "other").await.send_frame(0).is_answered().await);
    host.stopping.cancel();
    assert_eq!(busy.session.await.unwrap().unwrap_err().kind(), RefusalKind::ShuttingDown);
    STALLED.wait();
}

#[tokio::test]
async fn a_body_that_reads_nothing_can_still_be_superseded() {
    let host = host();
    let mut deaf = Body::attach(&host, "park").await;
    (0..50).for_each(|_| _ = deaf.send_frame(0));
    let mut later = Body::attach(&host, "park").await;
    assert_eq!(deaf.session.await.unwrap().unwrap_err().kind(), RefusalKind::Superseded);
    assert!(later.send_frame(0).is_answered().await);

    drop(later.envelopes);
    assert_eq!(later.session.await.unwrap(), Ok(()));
    assert!(host.worlds.is_empty());
}
