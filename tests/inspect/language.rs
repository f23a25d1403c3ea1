//! Every corner of the language can be watched and explained, and does the same meanwhile.

use std::path::Path;

use mind_server::Minds;
use mindwire_proto::v1::{BodyFrame, MindFrame, Spawn};
use tonic::Code;

use crate::body::{Body, hello};
use crate::client::Client;
use crate::server::Server;

const FRAMES: u64 = 6;

/// The first answers to one agent of each mind.
async fn run(minds: Minds, is_inspected: bool) -> Vec<MindFrame> {
    let spawn =
        |(agent, mind): (u64, &str)| Spawn { agent, name: mind.into(), mind: mind.into(), ..Default::default() };
    let mut spawns: Vec<Spawn> = (1..).zip(minds.names()).map(spawn).collect();
    let server = Server::serve("127.0.0.1:0", minds, |settings| settings.history = 9 * usize::from(is_inspected)).await;
    let mut body = Body::greeted(&server.url, hello("world")).await;
    let (mut client, mut answers) = (Client::new(&server.url, "world", "hero").await, Vec::new());
    for tick in 0..FRAMES {
        let frame = BodyFrame { tick, time_ms: tick * 40, spawns: std::mem::take(&mut spawns), ..Default::default() };
        answers.push(MindFrame { mark: Default::default(), ..body.exchange(frame).await });
        if is_inspected && let Err(status) = client.agent().await {
            assert_eq!(status.code(), Code::NotFound, "{status}");
        }
    }
    answers
}

#[tokio::test]
async fn each_test_program_of_agentspeak_does_the_same_when_it_is_inspected() {
    let folders = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("mind-tools/tests/agentspeak")).unwrap();
    let mut compared = 0;
    for folder in folders.map(|folder| folder.unwrap().path()) {
        // Some are there for their syntax errors.
        let Ok(minds) = Minds::load(&folder) else { continue };
        assert_eq!(run(minds.clone(), true).await, run(minds, false).await, "{}", folder.display());
        compared += 1;
    }
    assert!(compared > 70, "only {compared} programs were compared");
}
