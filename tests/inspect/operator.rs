//! An operator's changes, as text.

use mindwire_proto::v1::operate_request::Change::{AddBelief, AddGoal, DropBelief, DropGoal};
use mindwire_proto::v1::{ActionStatus, BodyFrame, command::Order};
use tonic::Code;

use crate::body::start;
use crate::client::{kennel, refused};

#[tokio::test]
async fn a_goal_is_added_and_dropped_and_the_body_is_told_no_outcome() {
    let (_server, mut body, mut client) = kennel().await;
    client.operate(AddGoal("!go(3).".into()), Some(40)).await.unwrap();
    assert_eq!(body.exchange(BodyFrame::default()).await.commands, [start(1, 1, "walk(3)")]);
    let intention = client.agent().await.unwrap().intentions.remove(0);
    assert_eq!((intention.trigger.as_str(), intention.giver.as_str(), intention.priority), ("+!go(3)", "operator", 40));

    client.operate(DropGoal("go(_)".into()), None).await.unwrap();
    let answer = body.exchange(BodyFrame::default()).await;
    assert!(matches!(answer.commands[0].order, Some(Order::Cancel(_))) && answer.outcomes.is_empty());
    assert_eq!(body.report(1, ActionStatus::Cancelled).await.outcomes, []);
}

#[tokio::test]
async fn a_belief_is_added_and_dropped_with_its_events() {
    let (_server, mut body, mut client) = kennel().await;
    client.operate(AddBelief("+smell(pie)[source(bob)]".into()), None).await.unwrap();
    assert_eq!(body.exchange(BodyFrame::default()).await.commands, [start(1, 1, "bark(smelled(pie, bob))")]);
    body.report(1, ActionStatus::Succeeded).await;
    client.operate(DropBelief("smell(_)".into()), None).await.unwrap();
    assert_eq!(body.exchange(BodyFrame::default()).await.commands, [start(1, 2, "bark(lost(pie))")]);
    assert_eq!(client.beliefs("smell").await.unwrap().total, 0);
}

#[tokio::test]
async fn a_faulty_change_is_refused_with_its_place_and_changes_nothing() {
    let (_server, mut body, mut client) = kennel().await;
    for (change, priority, part) in [
        (AddGoal("go(3".into()), None, "go(3"),
        (AddGoal(String::new()), None, "expected a term"),
        (AddGoal("a & b".into()), None, "a goal must be an atom or a structure"),
        (AddBelief("smell(X)".into()), None, "a belief must have no variable"),
        (AddBelief("a".into()), Some(1), "only a goal that is added can have a priority"),
        (DropBelief("a".repeat(100_000)), None, "the limit of 65536 bytes"),
    ] {
        refused(client.operate(change, priority).await, Code::InvalidArgument, part);
    }
    client.agent = "felix".into();
    refused(client.operate(AddGoal("go(1)".into()), None).await, Code::NotFound, "there is no agent `felix`");
    let answer = body.exchange(BodyFrame::default()).await;
    assert_eq!((answer.commands, answer.problems), (vec![], vec![]));
}
