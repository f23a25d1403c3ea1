//! Breakpoints hold a lockstep world, and no other.

use std::time::Duration;

use mindwire_proto::v1::{BodyFrame, Breakpoint};
use tonic::Code;

use crate::body::{Body, event, start};
use crate::client::{Client, at_line, kennel, pass, refused};
use crate::server::DOG;

fn go_line() -> u32 {
    DOG.lines().position(|line| line.starts_with("+!go(")).unwrap() as u32 + 1
}

/// Sets a breakpoint, and sends a frame that comes to it.
async fn run_into_breakpoint(body: &mut Body, client: &mut Client) -> Breakpoint {
    let breakpoint = client.set_breakpoint(at_line("dog.asl", go_line() - 1)).await.unwrap();
    body.send(BodyFrame { tick: 5, events: vec![event(1, "leave")], ..Default::default() });
    client.until_held().await;
    breakpoint
}

#[tokio::test]
async fn a_hit_keeps_the_answer_back_until_the_world_is_resumed_or_stepped() {
    let (server, mut body, mut client) = kennel().await;
    let breakpoint = run_into_breakpoint(&mut body, &mut client).await;
    assert_eq!((breakpoint.file.as_str(), breakpoint.line), ("minds/dog.asl", go_line()));
    let hit = client.world().await.unwrap().hits.remove(0);
    assert_eq!((hit.breakpoint, hit.agent.as_str(), hit.tick), (breakpoint.id, "rex", 5));
    assert_eq!(hit.chain[1].step.as_ref().unwrap().text, "walk(Steps)");
    assert_eq!(client.agent().await.unwrap().actions[0].action, "walk(9)");
    Body::with_rex(&server.url, "garden").await.runs_on().await;
    assert!(tokio::time::timeout(Duration::ZERO, body.answer()).await.is_err());

    client.resume(true).await.unwrap();
    assert_eq!(body.answer().await.commands, [start(1, 1, "walk(9)")]);
    body.send(BodyFrame { tick: 6, ..Default::default() });
    assert_eq!(client.until_held().await.world.unwrap().tick, 6);

    client.clear_breakpoint(breakpoint.id).await.unwrap();
    client.resume(false).await.unwrap();
    body.answer().await;
    body.sense("leave").await;
}

#[tokio::test]
async fn a_body_that_does_not_wait_for_its_answer_is_not_held_again() {
    let (_server, mut body, mut client) = kennel().await;
    run_into_breakpoint(&mut body, &mut client).await;
    body.send(BodyFrame { tick: 6, unanswered: 1, ..Default::default() });
    assert_eq!([body.answer().await.number, body.answer().await.number], [2, 3]);

    body.exchange(BodyFrame { tick: 7, events: vec![event(1, "leave")], ..Default::default() }).await;
    let response = client.world().await.unwrap();
    let world = response.world.unwrap();
    assert_eq!((world.real_time, world.held, response.hits[0].tick), (true, false, 7));
    refused(client.resume(true).await, Code::FailedPrecondition, "runs in real time");
}

#[tokio::test]
async fn an_operator_who_walks_away_holds_nothing_for_good() {
    let (_server, mut body, mut client) = kennel().await;
    run_into_breakpoint(&mut body, &mut client).await;
    pass(200).await;
    assert!(client.worlds().await[0].held);
    pass(120).await;
    assert_eq!(body.answer().await.commands.len(), 1);
    assert_eq!(client.world().await.unwrap().breakpoints, []);
}

#[tokio::test]
async fn a_new_game_is_not_held_by_the_last_ones_breakpoint() {
    let (server, mut body, mut client) = kennel().await;
    run_into_breakpoint(&mut body, &mut client).await;
    drop(body);
    Body::with_rex(&server.url, "kennel").await.runs_on().await;
}

#[tokio::test]
async fn a_breakpoint_that_could_never_be_hit_is_refused() {
    let (_server, _body, mut client) = kennel().await;
    let in_phase = |phase: &str, behavior: &str| Breakpoint {
        phase: phase.into(),
        behavior: behavior.into(),
        ..Default::default()
    };
    for (breakpoint, part) in [
        (Breakpoint::default(), "either a file and a line"),
        (at_line("dog.asl", 0), "either a file and a line"),
        (at_line("dog.asl", 900), "no plan, rule or step on line 900"),
        (at_line("cat.asl", 1), "there are: minds/dog.asl, minds/typo.asl"),
        (in_phase("switchout", ""), "there is no phase `switchout`; there are: init,"),
        (in_phase("init", "fetch"), "there is no behavior `fetch`"),
    ] {
        refused(client.set_breakpoint(breakpoint).await, Code::InvalidArgument, part);
    }
    let for_felix = Breakpoint { agent: "felix".into(), ..in_phase("init", "") };
    refused(client.set_breakpoint(for_felix).await, Code::NotFound, "there is no agent `felix`");
    refused(client.clear_breakpoint(4).await, Code::NotFound, "there is no breakpoint 4");
}
