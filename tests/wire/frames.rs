//! What frames carry, and what a bad item costs: itself, and nothing else.

use mindwire_proto::v1::{
    self as proto, ActionStatus, BodyFrame, GoalEnding, ProblemKind, command::Order, goal_change::Change, term::Value,
};
use prost::Message;

use crate::body::{Body, Envelope, dog, event, hello, kinds, problems, start, term};
use crate::server::Server;

async fn rex() -> (Server, Body) {
    let server = Server::start().await;
    let body = Body::with_rex(&server.url, "park").await;
    (server, body)
}

fn goal(id: u64, goal: Option<proto::Term>) -> BodyFrame {
    let change = Some(Change::Add(proto::AddGoal { id, goal, priority: None }));
    BodyFrame { goals: vec![proto::GoalChange { agent: 1, change }], ..Default::default() }
}

fn endings(frame: &proto::MindFrame) -> Vec<(u64, GoalEnding)> {
    frame.outcomes.iter().map(|outcome| (outcome.id, outcome.ending())).collect()
}

#[tokio::test]
async fn frames_sent_without_waiting_each_get_one_answer_and_then_the_stream_ends() {
    let server = Server::start().await;
    let mut body = Body::open(&server.url).await;
    body.say_hello(hello("park"));
    (0..100).for_each(|tick| body.send(BodyFrame { tick, time_ms: tick * 50, ..Default::default() }));
    body.close();
    body.next().await;
    for number in 1..=100 {
        let answer = proto::MindFrame { mark: Vec::new(), ..body.answer().await };
        assert_eq!(answer, proto::MindFrame { number, durable_through: number, ..Default::default() });
    }
    body.ends_with_ok().await;
}

#[tokio::test]
async fn every_kind_of_term_comes_back_as_it_went() {
    let (_server, mut body) = rex().await;
    let all = r#"all(oak, 'Old Tom', -2.5, "é\n", [], [a, [b]], ~tall(elm), tree(oak)[old, tall])"#;
    assert_eq!(body.sense(&format!("echo({all})")).await.commands, [start(1, 1, &format!("bark({all})"))]);
}

#[tokio::test]
async fn a_whole_world_percept_comes_and_goes() {
    let (_server, mut body) = rex().await;
    let smoke = |removed| BodyFrame {
        percepts: vec![proto::Percept { agent: 0, term: term("smell(smoke)"), removed }],
        ..Default::default()
    };
    assert_eq!(body.exchange(smoke(false)).await.commands, [start(1, 1, "bark(smelled(smoke, percept))")]);
    body.report(1, ActionStatus::Succeeded).await;
    assert_eq!(body.exchange(smoke(true)).await.commands, [start(1, 2, "bark(lost(smoke))")]);
}

#[tokio::test]
async fn a_goal_runs_its_actions_in_turn_and_its_end_is_told() {
    let (_server, mut body) = rex().await;
    assert_eq!(body.exchange(goal(7, term("go(3)"))).await.commands, [start(1, 1, "walk(3)")]);
    assert_eq!(body.report(1, ActionStatus::Started).await.commands, []);
    assert_eq!(body.report(1, ActionStatus::Succeeded).await.commands, [start(1, 2, "bark(arrived)")]);
    assert_eq!(endings(&body.report(2, ActionStatus::Succeeded).await), [(7, GoalEnding::Succeeded)]);
}

#[tokio::test]
async fn a_failure_reaches_the_program_even_with_no_reason_or_a_bad_one() {
    for (reason, heard, bad_items) in [(term("wall"), "wall", 0), (None, "unknown", 0), (term("X"), "unknown", 1)] {
        let (_server, mut body) = rex().await;
        body.exchange(goal(1, term("go(3)"))).await;
        let reports = vec![proto::ActionReport { action: 1, status: ActionStatus::Failed.into(), reason }];
        let answer = body.exchange(BodyFrame { reports, ..Default::default() }).await;
        assert_eq!(answer.commands, [start(1, 2, &format!("bark(gave_up({heard}))"))]);
        assert_eq!(kinds(&answer), vec![ProblemKind::BadItem; bad_items]);
    }
}

#[tokio::test]
async fn a_second_final_report_and_one_on_no_action_are_problems() {
    let (_server, mut body) = rex().await;
    body.sense("echo(woof)").await;
    assert_eq!(body.report(1, ActionStatus::Succeeded).await.problems, []);
    for action in [1, 99] {
        let answer = body.report(action, ActionStatus::Succeeded).await;
        assert_eq!(kinds(&answer), [ProblemKind::UnknownAction]);
        assert!(answer.problems[0].message.contains(&action.to_string()));
    }
    body.runs_on().await;
}

#[tokio::test]
async fn an_ignored_cancel_is_timed_out_in_world_time() {
    let (_server, mut body) = rex().await;
    body.exchange(goal(1, term("go(3)"))).await;
    assert_eq!(body.sense("stop").await.commands, [proto::Command { agent: 1, order: Some(Order::Cancel(1)) }]);
    assert_eq!(body.exchange(BodyFrame::default()).await.problems, []);
    let later = body.exchange(BodyFrame { time_ms: 3_600_000, ..Default::default() }).await;
    assert_eq!(kinds(&later), [ProblemKind::CancelTimedOut]);
}

/// In real time the clock jumps like this after the server has stalled.
#[tokio::test]
async fn a_cancel_answered_in_the_very_next_frame_is_not_timed_out() {
    let (_server, mut body) = rex().await;
    body.exchange(goal(1, term("go(3)"))).await;
    body.sense("stop").await;
    let reports = vec![proto::ActionReport { action: 1, status: ActionStatus::Cancelled.into(), reason: None }];
    assert_eq!(body.exchange(BodyFrame { time_ms: 60_000, reports, ..Default::default() }).await.problems, []);
}

#[tokio::test]
async fn a_query_takes_one_answer_less_its_bad_matches() {
    let (_server, mut body) = rex().await;
    let query = body.sense("look").await.queries.remove(0);
    assert_eq!((query.agent, query.pattern), (1, term("see(_)")));
    let matches = ["see(cat)", "see(X)", "see(bone)"].into_iter().filter_map(term).collect();
    let frame = BodyFrame { answers: vec![proto::SenseAnswer { query: query.id, matches }], ..Default::default() };
    let answer = body.exchange(frame.clone()).await;
    assert_eq!(answer.commands, [start(1, 1, "bark([see(cat), see(bone)])")]);
    assert_eq!(kinds(&answer), [ProblemKind::BadItem]);
    assert!(kinds(&body.exchange(frame).await).contains(&ProblemKind::UnknownQuery));
}

#[tokio::test]
async fn messages_cross_in_both_directions() {
    let (_server, mut body) = rex().await;
    let mail = |sender: &str, receiver: &str, content| proto::Message {
        sender: sender.into(),
        receiver: receiver.into(),
        performative: "tell".into(),
        content: term(content),
    };
    let messages = vec![mail("player", "rex", "ask(player)")];
    let answer = body.exchange(BodyFrame { messages, ..Default::default() }).await;
    assert_eq!(answer.messages, [mail("rex", "player", "fine")]);
}

#[tokio::test]
async fn emotions_follow_a_spawn_with_its_personality_and_then_only_changes() {
    let (_server, mut body) = rex().await;
    let personality = vec![proto::Trait { name: "fear.frightened".into(), value: 0.125 }];
    let spawns = vec![proto::Spawn { personality, ..dog(2, "timid") }];
    let answer = body.exchange(BodyFrame { spawns, ..Default::default() }).await;
    let frightened =
        proto::Threshold { belief: "frightened".into(), above: true, level: 0.125, until_level: 0.125, holds: true };
    let fear = proto::EmotionChange {
        agent: 2,
        name: "fear".into(),
        level: 0.2,
        rate: -0.1,
        thresholds: vec![frightened],
        ..Default::default()
    };
    assert_eq!(answer.emotions, [fear]);
    assert_eq!(body.exchange(BodyFrame { time_ms: 50, ..Default::default() }).await.emotions, []);
}

#[tokio::test]
async fn the_seed_alone_decides_what_is_random() {
    let server = Server::start().await;
    let mut rolls = Vec::new();
    for (world_id, seed, trace) in [("a", 1, false), ("b", 1, true), ("c", 2, false)] {
        let mut body = Body::greeted(&server.url, proto::Hello { seed, trace, ..hello(world_id) }).await;
        let frame = BodyFrame { spawns: vec![dog(1, "rex")], events: vec![event(1, "roll")], ..Default::default() };
        rolls.push(body.exchange(frame).await.commands.remove(0));
    }
    assert_eq!(rolls[0], rolls[1]);
    assert_ne!(rolls[0], rolls[2]);
}

#[tokio::test]
async fn a_bad_term_is_named_and_the_rest_of_its_frame_applies() {
    let (_server, mut body) = rex().await;
    let leaf = |value| proto::Term { value: Some(value), ..Default::default() };
    let some: Vec<_> = term("a").into_iter().collect();
    let bad_terms = [
        (None, "a term is missing or has no value"),
        (Some(proto::Term::default()), "a term is missing or has no value"),
        (Some(leaf(Value::List(false))), "a term is missing or has no value"),
        (Some(leaf(Value::Name(String::new()))), "a term has an empty name"),
        (Some(leaf(Value::Number(f64::NAN))), "the number NaN is not finite"),
        (term("see(X)"), "a term has a variable where a value is needed"),
        (
            Some(proto::Term { args: some.clone(), ..leaf(Value::Number(1.0)) }),
            "a term has `args` but is neither a name nor a list",
        ),
        (
            Some(proto::Term { annotations: some, ..leaf(Value::List(true)) }),
            "a term has `annotations` but is not a name",
        ),
    ];
    for (term, cause) in bad_terms {
        let events = vec![event(1, "greet(before)"), proto::SenseEvent { agent: 1, term }, event(1, "greet(after)")];
        let answer = body.exchange(BodyFrame { events, ..Default::default() }).await;
        let message = format!("frame {}, events[1]: {cause}", answer.number);
        assert_eq!(problems(&answer), [(ProblemKind::BadItem, message.as_str())]);
        assert_eq!(answer.printed.len(), 2);
    }
}

/// An event for rex, `f(f(...a))`, encoded as a frame's field from the inside out, with no recursion.
fn deep_event(depth: usize) -> Vec<u8> {
    let mut backwards = vec![b'a', 1, 0x0a];
    let mut wrap = |before: &[u8]| {
        let mut head = before.to_vec();
        prost::encoding::encode_varint(backwards.len() as u64, &mut head);
        backwards.extend(head.into_iter().rev());
    };
    (1..depth).for_each(|_| wrap(&[0x0a, 1, b'f', 0x32]));
    wrap(&[0x08, 1, 0x12]);
    wrap(&[0x3a]);
    backwards.into_iter().rev().collect()
}

#[tokio::test]
async fn a_term_of_any_excess_depth_costs_only_its_item() {
    let (_server, mut body) = rex().await;
    for depth in [64, 65, 99, 101, 100_000] {
        body.frames += 1;
        let rest = BodyFrame { number: body.frames, events: vec![event(1, "greet(you)")], ..Default::default() };
        body.send_raw(Envelope { hello: None, frame: Some([deep_event(depth), rest.encode_to_vec()].concat()) });
        let answer = body.answer().await;
        let message = format!("frame {}, events[0]: a term is deeper than the limit of 64 levels", body.frames);
        assert_eq!(problems(&answer), Vec::from_iter((depth > 64).then_some((ProblemKind::BadItem, &*message))));
        assert_eq!(answer.printed.len(), 1);
    }
}

#[tokio::test]
async fn an_action_too_deep_to_send_fails_and_the_body_never_sees_it() {
    let (_server, mut body) = rex().await;
    assert_eq!(body.exchange(goal(1, term("nest(62, a)"))).await.commands.len(), 1);
    body.report(1, ActionStatus::Succeeded).await;

    let answer = body.exchange(goal(2, term("nest(63, a)"))).await;
    let message = "the action `bark/1` cannot be sent to the body: a term is deeper than the limit of 64 levels";
    assert_eq!((problems(&answer), &answer.commands[..]), (vec![(ProblemKind::Fault, message)], &[][..]));
    assert_eq!(endings(&body.exchange(BodyFrame::default()).await), [(2, GoalEnding::Failed)]);
}

#[tokio::test]
async fn a_goal_that_is_a_bad_item_still_ends() {
    let (_server, mut body) = rex().await;
    for (id, bad) in [(1, None), (2, term("3"))] {
        let answer = body.exchange(goal(id, bad)).await;
        assert_eq!((kinds(&answer), endings(&answer)), (vec![ProblemKind::BadItem], vec![(id, GoalEnding::Failed)]));
    }
}

#[tokio::test]
async fn items_with_a_part_missing_are_named() {
    let (_server, mut body) = rex().await;
    let unprioritised = Some(Change::Prioritise(proto::PrioritiseGoal { id: 4, priority: None }));
    let frame = BodyFrame {
        reports: vec![proto::ActionReport { action: 5, status: 77, reason: None }],
        goals: [None, unprioritised].map(|change| proto::GoalChange { agent: 1, change }).into(),
        messages: vec![proto::Message::default()],
        ..Default::default()
    };
    let expected = [
        "frame 2, reports[0]: the report on action 5 has no status",
        "frame 2, goals[0]: it has no change",
        "frame 2, goals[1]: the new priority of goal 4 is missing",
        "frame 2, messages[0]: a term is missing or has no value",
    ];
    assert_eq!(problems(&body.exchange(frame).await), expected.map(|message| (ProblemKind::BadItem, message)));
}

#[tokio::test]
async fn an_unknown_agent_and_a_clock_that_runs_backwards_are_problems() {
    let (_server, mut body) = rex().await;
    body.exchange(BodyFrame { time_ms: 500, ..Default::default() }).await;
    let events = vec![event(9, "boo"), event(1, "greet(you)")];
    let answer = body.exchange(BodyFrame { time_ms: 499, events, ..Default::default() }).await;
    assert_eq!(kinds(&answer), [ProblemKind::BadItem, ProblemKind::UnknownAgent]);
    assert_eq!((answer.problems[1].agent, answer.printed.len()), (9, 1));
}

#[tokio::test]
async fn a_faulty_spawn_is_refused_with_its_cause() {
    let (_server, mut body) = rex().await;
    for (spawn, causes) in [
        (dog(0, "zero"), &["agent ids begin at 1"][..]),
        (dog(1, "again"), &["1"]),
        (dog(2, "rex"), &["rex"]),
        (proto::Spawn { mind: "cat".into(), ..dog(3, "tom") }, &["cat"]),
        (proto::Spawn { body: "robot".into(), ..dog(4, "k9") }, &["robot"]),
        (proto::Spawn { mind: "typo".into(), ..dog(5, "spot") }, &["bakr/1", "typo.asl:2"]),
        (proto::Spawn { goals: vec![proto::Term::default()], ..dog(6, "fido") }, &["`fido`", "in its goals"]),
    ] {
        let agent = spawn.agent;
        let events = vec![event(agent, "noise")];
        let answer = body.exchange(BodyFrame { spawns: vec![spawn], events, ..Default::default() }).await;
        assert_eq!((kinds(&answer), answer.problems[0].agent), (vec![ProblemKind::SpawnRefused], agent));
        assert!(causes.iter().all(|cause| answer.problems[0].message.contains(cause)), "{:?}", answer.problems);
    }
    body.runs_on().await;
}

#[tokio::test]
async fn an_agent_in_an_endless_loop_holds_up_no_frame() {
    let (_server, mut body) = rex().await;
    let spawns = vec![proto::Spawn { goals: term("spin").into_iter().collect(), ..dog(2, "dizzy") }];
    assert_eq!(body.exchange(BodyFrame { spawns, ..Default::default() }).await.problems, []);
    body.runs_on().await;
}
