//! Each limit on minds, set by its flag and tried just below and just above, in a server whose memory is capped.

use mindwire_proto::v1::{self as proto, BodyFrame, MindFrame};

use super::limits::capped;
use super::{Program, launch};
use crate::body::{dog, event, hello, term};
use crate::common::command;
use crate::line::{Carrier, Line};

const SOURCE: &str = "
+believe(N) <- for (.range(I, 1, N)) { +known(I) }.
+tap(_).
+stay(_) <- .wait(1000000).
+descend(N) <- !down(N - 2); .my_name(_).
+!down(0).
+!down(N) <- !down(N - 1); .my_name(_).
+count(N) <- .count(.range(_, 1, N), _).
+spin(N) <- for (.range(_, 1, N)) { .my_name(_) }; .print(done).
";

fn server(flag: &str, value: &str) -> Program {
    capped(384, &[flag, value], SOURCE)
}

async fn rex(server: &Program) -> Line {
    Line::with_rex(Carrier::Grpc, &server.url, hello("park")).await
}

/// The frame for `below` has no problem, and that for `above` has this one.
async fn is_between(server: Program, [below, above]: [usize; 2], frame: impl Fn(usize) -> BodyFrame, problem: &str) {
    assert_eq!(rex(&server).await.exchange(frame(below)).await.problems, []);
    let mut line = rex(&server).await;
    let MindFrame { problems, .. } = line.exchange(frame(above)).await;
    assert!(problems.len() == 1 && problems[0].message.contains(problem), "{problems:?}");
    line.exchange(BodyFrame::default()).await;
}

fn sensing(sources: impl IntoIterator<Item = String>) -> BodyFrame {
    BodyFrame { events: sources.into_iter().map(|source| event(1, &source)).collect(), ..Default::default() }
}

#[tokio::test]
async fn agents() {
    let spawns = |count| (2..=count as u64).map(|id| dog(id, &format!("dog{id}"))).collect();
    let frame = |count| BodyFrame { spawns: spawns(count), ..Default::default() };
    is_between(server("--max-agents", "100"), [100, 101], frame, "the limit of 100 agents").await;
}

#[tokio::test]
async fn beliefs() {
    let frame = |count| sensing([format!("believe({count})")]);
    is_between(server("--max-beliefs", "100"), [100, 101], frame, "the limit of 100 beliefs").await;
}

#[tokio::test]
async fn events() {
    let frame = |count| sensing((0..count).map(|index| format!("tap({index})")));
    is_between(server("--max-events", "100"), [100, 101], frame, "the limit of 100 pending events").await;
}

#[tokio::test]
async fn intentions() {
    let frame = |count| sensing((0..count).map(|index| format!("stay({index})")));
    is_between(server("--max-intentions", "100"), [100, 101], frame, "the limit of 100 intentions").await;
}

/// Memory is estimated, so the step is a twelfth of the limit.
#[tokio::test]
async fn memory() {
    let note = |index| proto::Percept {
        agent: 1,
        term: term(&format!("note({index}, \"{}\")", "x".repeat(20_000))),
        removed: false,
    };
    let frame = |count| BodyFrame { percepts: (0..count).map(note).collect(), ..Default::default() };
    is_between(server("--max-agent-bytes", "256KiB"), [12, 13], frame, "the limit of 262144 bytes").await;
}

#[tokio::test]
async fn goal_depth() {
    let frame = |depth| sensing([format!("descend({depth})")]);
    is_between(server("--max-goal-depth", "100"), [100, 101], frame, "the limit of 100 goals").await;
}

/// The query takes a few steps beside one for each number.
#[tokio::test]
async fn query_steps() {
    let frame = |count| sensing([format!("count({count})")]);
    is_between(server("--max-query-steps", "1000"), [990, 1001], frame, "the limit of 1000 steps").await;
}

#[tokio::test]
async fn term_depth() {
    let server = server("--max-term-depth", "5");
    let welcome = Line::open(Carrier::WebSocket, &server.url).await.greet(hello("yard")).await;
    assert_eq!(welcome.limits.unwrap().term_depth, 5);
    let frame = |depth| sensing([(1..depth).fold("a".into(), |inner, _| format!("tap({inner})"))]);
    is_between(server, [5, 6], frame, "deeper than the limit of 5 levels").await;
}

#[tokio::test]
async fn past_its_steps_an_agent_goes_on_in_a_later_frame() {
    for (steps, at_once) in [("1000", true), ("100", false)] {
        let server = server("--max-steps", steps);
        let mut line = rex(&server).await;
        let (mut answer, mut frames) = (line.sense("spin(100)").await, 1);
        while answer.printed.is_empty() && frames < 10 {
            (answer, frames) = (line.exchange(BodyFrame::default()).await, frames + 1);
        }
        assert_eq!((answer.printed.len(), frames == 1), (1, at_once));
    }
}

#[test]
fn source_depth() {
    let nested = |depth| (0..depth).fold("a".to_owned(), |inner, _| format!("f({inner})")) + ".";
    capped(384, &["--max-source-depth", "20"], &nested(20));
    let (server, _minds) = launch(command("mind-server").args(["--max-source-depth", "20"]), &nested(21));
    server.finish().failed_with(&["dog.asl:1:", "deeper than the limit of 20"]);
}
