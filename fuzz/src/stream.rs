//! The host and the body that the targets for frames and saves share.

use std::sync::LazyLock;

use mind_host::{InProcess, Minds, WorldSettings};
use mindwire_proto::v1::{self as proto, ActionKind, attach_request::Payload, attach_response};
use prost::Message;

use super::in_project;

const ACTIONS: [(&str, usize, ActionKind, &[&str]); 12] = [
    ("move_to", 1, ActionKind::Fixed, &["legs"]),
    ("chop", 1, ActionKind::Fixed, &["legs", "hands"]),
    ("hone", 1, ActionKind::Fixed, &["hands"]),
    ("eat", 1, ActionKind::Fixed, &["legs", "mouth"]),
    ("say", 1, ActionKind::Atomic, &["mouth"]),
    ("wander", 0, ActionKind::Open, &["legs"]),
    ("whistle", 0, ActionKind::Open, &["mouth"]),
    ("wag", 0, ActionKind::Open, &["tail"]),
    ("pick_up", 1, ActionKind::Atomic, &["hands"]),
    ("put_down", 1, ActionKind::Atomic, &["hands"]),
    ("wield", 1, ActionKind::Atomic, &["hands"]),
    ("stow", 1, ActionKind::Atomic, &["hands"]),
];

/// The mind of mind-core's fixtures, under the name that they have for it.
static MINDS: LazyLock<Minds> = LazyLock::new(|| {
    let read = |path: &str| {
        let file = if path.ends_with("echo.asl") { "echo.asl" } else { "keeper.asl" };
        Ok(std::fs::read(in_project("mind-core/src/tests/fixtures").join(file)).unwrap())
    };
    Minds::compile("minds".as_ref(), ["mind.asl"], &read).unwrap()
});

/// With low limits, so that a slow input is a fault and not an endless plan.
pub fn open() -> InProcess {
    let mut settings = WorldSettings::default();
    (settings.limits.steps, settings.limits.query_steps) = (300, 10_000);
    InProcess::new(MINDS.clone(), settings)
}

pub fn envelope(payload: Payload) -> Vec<u8> {
    proto::AttachRequest { payload: Some(payload) }.encode_to_vec()
}

pub fn answer(stream: &mut InProcess, envelope: &[u8]) -> attach_response::Payload {
    proto::AttachResponse::decode(&stream.answer(envelope)[..]).unwrap().payload.unwrap()
}

/// Tells whether the envelope was accepted. An answer must be one that a body can read.
pub fn send(stream: &mut InProcess, envelope: &[u8]) -> bool {
    match answer(stream, envelope) {
        attach_response::Payload::Refusal(_) => return false,
        attach_response::Payload::Frame(mut answer) => mindwire_proto::packed::unpack_answer(&mut answer).unwrap(),
        _ => {}
    }
    true
}

pub fn term(source: &str) -> Option<proto::Term> {
    mind_host::edge::wire(&mind_lang::parse_term(source).unwrap())
}

pub fn hello() -> proto::Hello {
    let action = |&(name, arity, kind, channels): &(&str, usize, ActionKind, &[&str])| proto::ActionSpec {
        name: name.into(),
        arity: arity as u32,
        kind: kind.into(),
        channels: channels.iter().map(|channel| channel.to_string()).collect(),
    };
    let body = proto::Manifest { kind: "body".into(), actions: ACTIONS.iter().map(action).collect(), percepts: vec![] };
    proto::Hello { protocol_version: 1, world_id: "w".into(), bodies: vec![body], packed: true, ..Default::default() }
}

pub fn spawn(agent: u64) -> proto::Spawn {
    proto::Spawn {
        agent,
        name: format!("agent{agent}"),
        mind: "mind".into(),
        body: "body".into(),
        ..Default::default()
    }
}

/// A frame in which these actions succeed, and something happens.
pub fn busy(number: u64, actions: std::ops::Range<u64>) -> proto::BodyFrame {
    let status = proto::ActionStatus::Succeeded.into();
    proto::BodyFrame {
        number,
        tick: number,
        time_ms: number * 2000,
        reports: actions.map(|action| proto::ActionReport { action, status, reason: None }).collect(),
        events: vec![proto::SenseEvent { agent: 0, term: term(["wasp", "bell(1)", "stop"][number as usize % 3]) }],
        ..Default::default()
    }
}

/// The frame in which a keeper comes to life and is given work.
pub fn arrival() -> proto::BodyFrame {
    let percept = |text| proto::Percept { agent: 1, term: term(text), removed: false };
    let goal = |(id, goal)| {
        let add = proto::AddGoal { id, goal: term(goal), priority: Some(proto::Priority { value: 1 }) };
        proto::GoalChange { agent: 1, change: Some(proto::goal_change::Change::Add(add)) }
    };
    proto::BodyFrame {
        spawns: vec![spawn(1)],
        percepts: ["is_a(axe1, axe)", "place(axe1, shed)", "carrying(axe1)"].map(percept).into(),
        goals: (1..).zip(["work(oak)", "look", "call"]).map(goal).collect(),
        ..busy(1, 0..0)
    }
}
