//! Mutated envelopes, from their bytes to a world's answer. `FUZZ_SEEDS=100000` makes a longer run.

use std::path::Path;

use mindwire_proto::v1::{self as proto, attach_request::Payload, goal_change::Change, term::Value};
use prost::Message;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64;

use super::{Bounds, Outline, check_hello, payload, wire};
use crate::world::HostedWorld;
use crate::{Minds, WorldSettings};

const DOG: &str = r"
emotion fear { start 0.2. rate -0.1. frightened above 0.5. }
+see(X, D) : D < 5 <- .feel(fear, D); walk(X).
-see(X, _) <- .send(player, tell, lost(X)).
+echo(X) <- bark(X); .sense(near(X, _), All); bark(All).
+!go(X) <- walk(X); !go([X]).
-!go(_)[reason(R)] <- bark(R).
behavior guard(X) { until safe. execute { see(X, _) -> bark(X). true -> walk(X). } }
";

fn term(source: &str) -> Option<proto::Term> {
    wire(&mind_lang::parse_term(source).unwrap())
}

fn hello() -> proto::Hello {
    let action = |name: &str, kind: proto::ActionKind| proto::ActionSpec {
        name: name.into(),
        arity: 1,
        kind: kind.into(),
        channels: vec![name.into()],
    };
    let actions = vec![action("walk", proto::ActionKind::Fixed), action("bark", proto::ActionKind::Atomic)];
    let bodies = vec![proto::Manifest { kind: "dog".into(), actions, percepts: vec![] }];
    proto::Hello { protocol_version: 1, world_id: "park".into(), bodies, trace: true, ..Default::default() }
}

/// Between them they have every kind of item.
fn frames() -> Vec<proto::BodyFrame> {
    let spawn = |agent: u64| proto::Spawn {
        agent,
        name: format!("dog{agent}"),
        mind: "dog".into(),
        body: "dog".into(),
        personality: vec![proto::Trait { name: "fear.frightened".into(), value: 0.7 }],
        beliefs: term("likes([a, \"b\", 3])[since(1)]").into_iter().collect(),
        goals: term("go(home)").into_iter().collect(),
        parked: Vec::new(),
    };
    let percept = |agent, removed| proto::Percept { agent, term: term("see(cat, 2)"), removed };
    let goal = |change| proto::GoalChange { agent: 1, change: Some(change) };
    let priority = Some(proto::Priority { value: -3 });
    let report = |action: u64| proto::ActionReport { action, status: action as i32, reason: term("stuck(mud)") };
    let nest = |inner| proto::Term { value: Some(Value::Name("echo".into())), args: vec![inner], annotations: vec![] };
    let nested = |depth| Some((0..depth).fold(term("1").unwrap(), |inner, _| nest(inner)));
    let event = |term| proto::SenseEvent { agent: 1, term };
    let message = |performative: &str| proto::Message {
        sender: "player".into(),
        receiver: "dog1".into(),
        performative: performative.into(),
        content: term("go(X)"),
    };
    let frame = |time_ms| proto::BodyFrame { number: 1, tick: 1, time_ms, ..Default::default() };
    vec![
        proto::BodyFrame { spawns: vec![spawn(1), spawn(2)], ..frame(1) },
        proto::BodyFrame { percepts: vec![percept(0, false), percept(1, false), percept(0, true)], ..frame(200) },
        proto::BodyFrame { events: vec![event(term("echo(~a)")), event(nested(63)), event(nested(110))], ..frame(300) },
        proto::BodyFrame { reports: (1..5).map(report).collect(), unanswered: 1, ..frame(400) },
        proto::BodyFrame {
            answers: vec![proto::SenseAnswer { query: 1, matches: term("near(a, 1)").into_iter().collect() }],
            messages: ["tell", "achieve", "askOne", "tellHow"].map(message).into(),
            ..frame(500)
        },
        proto::BodyFrame {
            goals: vec![
                goal(Change::Add(proto::AddGoal { id: 1, goal: term("guard(Y)"), priority })),
                goal(Change::Prioritise(proto::PrioritiseGoal { id: 1, priority })),
                goal(Change::DropMatching(term("go(_)").unwrap())),
                goal(Change::Drop(2)),
            ],
            ..frame(600)
        },
        proto::BodyFrame {
            anticipate: true,
            taken: vec![proto::TakenStep { agent: 1, action: 2 }],
            possessions: [false, true].map(|released| proto::Possession { agent: 1, released }).into(),
            questions: vec![proto::Question { id: 1, agent: 1, condition: "likes(L) & not see(_, 2)".into() }],
            ..frame(700)
        },
        proto::BodyFrame { parks: vec![1], still: true, ..frame(700) },
        proto::BodyFrame { despawns: vec![2, 3], spawns: vec![spawn(4)], save: true, ..frame(9000) },
    ]
}

fn mutate(bytes: &mut Vec<u8>, donors: &[Vec<u8>], random: &mut Pcg64) {
    let (at, donor) = (random.random_range(0..bytes.len()), donors.choose(random).unwrap());
    match random.random_range(0..10) {
        0 => bytes.truncate(at.max(1)),
        1 => bytes.insert(at, random.random()),
        2 => bytes.iter_mut().skip(at).take(8).for_each(|byte| *byte = 0xff),
        3 => bytes.iter_mut().skip(at).zip(&donor[donor.len() / 2..]).take(12).for_each(|(byte, new)| *byte = *new),
        // Protobuf merges messages that follow each other.
        4 | 5 => bytes.extend(donor),
        6 | 7 => bytes[at] = random.random_range(0..8),
        _ => bytes[at] ^= 1 << random.random_range(0..8),
    }
}

#[test]
fn no_envelope_panics_a_world_or_gets_an_answer_that_cannot_be_read() {
    let minds = Minds::compile(Path::new("minds"), ["dog.asl"], &|_| Ok(DOG.into())).unwrap();
    let open = |hello: &proto::Hello| HostedWorld::open(hello, &minds, &WorldSettings::default());
    let payloads = frames().into_iter().map(Payload::Frame).chain([Payload::Hello(hello())]);
    let sound: Vec<_> = payloads.map(|it| proto::AttachRequest { payload: Some(it) }.encode_to_vec()).collect();
    let (mut refused, mut problems, mut commands) = (0, 0, 0);
    let seeds = std::env::var("FUZZ_SEEDS").map_or(600, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let (mut random, mut world) = (Pcg64::seed_from_u64(seed), open(&hello()).unwrap());
        for mut bytes in sound.iter().chain(&sound).cloned() {
            (0..random.random_range(0..3)).for_each(|_| mutate(&mut bytes, &sound, &mut random));
            let (counted, outline) =
                (Bounds { items: bytes.len(), bytes: usize::MAX }.check(&bytes), Outline::of(&bytes.clone().into()));
            let is_protobuf = proto::AttachRequest::decode(&bytes[..]).is_ok_and(|it| it.payload.is_some());
            assert!(!is_protobuf || counted.is_ok() && outline.is_ok(), "seed {seed}");
            match payload(&bytes) {
                Ok(Payload::Frame(frame)) => {
                    let answer = world.answer(frame);
                    (problems, commands) = (problems + answer.problems.len(), commands + answer.commands.len());
                    assert!(proto::MindFrame::decode(&answer.encode_to_vec()[..]).is_ok(), "seed {seed}");
                }
                Ok(Payload::Hello(hello)) => _ = check_hello(&hello).and_then(|()| open(&hello)),
                Ok(Payload::Part(_)) => panic!("a part is no whole envelope"),
                Err(_) => refused += 1,
            }
        }
    }
    assert!(refused > 1000 && problems > 1000 && commands > 1000, "{refused}, {problems}, {commands}");
}
