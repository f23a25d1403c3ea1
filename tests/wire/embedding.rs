//! A server with internal actions of its own, among them one that panics and one that stalls.

use std::sync::{Arc, Barrier};

use mind_server::{Loader, Term};
use mindwire_proto::v1::{BodyFrame, ProblemKind, RefusalKind};
use tonic::Code;

use crate::body::{Body, event, kinds, start};
use crate::server::{DOG, Server};

const PLANS: &str = "
+count <- .findall(X, host.sizes(X), All); bark(All).
+slip <- host.sizes.
+crash <- .bug.
+stall <- host.stall.
";

/// `host.stall` meets the barrier as it begins, and again before it ends.
async fn server() -> (Server, Arc<Barrier>) {
    let barrier = Arc::new(Barrier::new(2));
    let stalled = barrier.clone();
    let sizes = |args: &[Term]| match args {
        [_] => Ok(vec![vec![Term::atom("small")], vec![Term::atom("large")]]),
        _ => Err("it takes one argument".into()),
    };
    let minds = Loader::default()
        .internal_action("host.sizes", sizes)
        .internal_action(".bug", |_| panic!("a bug"))
        .internal_action("host.stall", move |_| Ok([stalled.wait(), stalled.wait()].map(|_| vec![]).into()))
        .compile("minds".as_ref(), ["dog.asl"], &|_| Ok(format!("{DOG}{PLANS}").into()));
    (Server::serve("127.0.0.1:0", minds.unwrap_or_else(|error| panic!("{error}")), |_| {}).await, barrier)
}

fn sensing(source: &str) -> BodyFrame {
    BodyFrame { events: vec![event(1, source)], ..Default::default() }
}

#[tokio::test]
async fn an_internal_action_gives_solutions_or_a_fault() {
    let (server, _) = server().await;
    let mut body = Body::with_rex(&server.url, "park").await;
    assert_eq!(body.sense("count").await.commands, [start(1, 1, "bark([small, large])")]);
    let answer = body.sense("slip").await;
    assert_eq!(kinds(&answer), [ProblemKind::Fault]);
    assert!(answer.problems[0].message.contains("it takes one argument"));
}

#[test]
fn an_internal_action_that_was_not_registered_is_named() {
    let error = Loader::default().compile("minds".as_ref(), ["dog.asl"], &|_| Ok(PLANS.into())).err().unwrap();
    assert!(error.to_string().contains("`host.sizes"), "{error}");
}

#[tokio::test]
async fn a_world_that_panics_is_quarantined_and_the_others_run_on() {
    let (server, _) = server().await;
    let (mut faulty, mut other) = (Body::with_rex(&server.url, "a").await, Body::with_rex(&server.url, "b").await);
    faulty.send(sensing("crash"));
    let message = faulty.refused(RefusalKind::Quarantined, Code::Internal).await;
    assert_eq!(message, "this world is quarantined after a panic: a bug");
    other.runs_on().await;
}

/// This test's runtime has one thread, so a frame that ran on it would stop everything.
#[tokio::test]
async fn a_world_in_a_long_frame_holds_up_neither_others_nor_a_shutdown() {
    let (server, barrier) = server().await;
    let mut busy = Body::with_rex(&server.url, "busy").await;
    busy.send(sensing("stall"));
    let begun = barrier.clone();
    tokio::task::spawn_blocking(move || begun.wait()).await.unwrap();
    Body::with_rex(&server.url, "other").await.runs_on().await;
    tokio::join!(server.stop(), busy.refused(RefusalKind::ShuttingDown, Code::Unavailable));
    barrier.wait();
}
