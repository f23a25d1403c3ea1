//! Tests that drive a world frame by frame. They live in the crate to look at state that no API shows.
//!
//! The properties are seeded. `PROPTEST_CASES=20000 cargo test -p mind-core` runs more of each.

mod budget;
mod chaos;
mod company;
mod corpus;
mod crowds;
mod cutscenes;
mod dormant;
mod errands;
mod explain;
mod feelings;
mod fixtures;
mod frames;
mod fuzz;
mod growth;
mod guesses;
mod indexes;
mod invariants;
mod layers;
mod limits;
mod lookahead;
mod lookahead_at_random;
mod operations;
mod parking;
mod patches;
mod patches_at_random;
mod pauses;
mod programs;
mod questions;
mod reload;
mod resync;
mod saves;
mod scores;
mod selection;

mod snapshots;
mod standstill;
mod threads;
mod time;
mod turns;

use mind_lang::Term;
use proptest::test_runner::{Config, RngSeed};

use crate::{
    ActionKind, ActionSpec, BodyFrame, Comeback, Command, Manifest, MindFrame, Percept, Report, RunningActions,
    Settings, Spawn, World,
};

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

#[expect(clippy::disallowed_methods, reason = "it only chooses how many cases a test runs")]
fn seeded() -> Config {
    let cases = std::env::var("PROPTEST_CASES").map_or(100, |cases| cases.parse().unwrap());
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1996),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    }
}

/// For properties whose cases each write and read many snapshots.
fn fewer() -> Config {
    Config { cases: seeded().cases.div_ceil(4), ..seeded() }
}

fn term(text: &str) -> Term {
    mind_lang::parse_term(text).unwrap()
}

fn compile(source: &str) -> std::sync::Arc<mind_lang::Program> {
    mind_lang::compile("mind.asl", &|_| Ok(source.into())).unwrap_or_else(|errors| panic!("{errors}")).into()
}

fn world(source: &str, settings: Settings) -> World {
    let mut world = World::new(settings);
    world.add_mind("mind", compile(source));
    world.add_body(manifest()).unwrap();
    world
}

fn manifest() -> Manifest {
    let spec = |(name, arity, kind, channels): (&str, _, _, &[&str])| ActionSpec {
        name: name.into(),
        arity,
        kind,
        channels: channels.iter().map(|channel| channel.to_string()).collect(),
    };
    Manifest { kind: "body".into(), actions: ACTIONS.map(spec).into(), percepts: Vec::new() }
}

/// The same body as before.
fn comeback(world: &World, actions: RunningActions) -> Comeback {
    let Settings { trace, limits, .. } = world.settings().clone();
    Comeback { bodies: vec![manifest()], actions, spawns_late: false, last_action: 0, trace, limits }
}

/// The world from a checkpoint of it, read by a server that has no programs.
fn thawed(world: &World) -> World {
    let restored = World::default().restore(&world.snapshot().checkpoint(&[])).unwrap();
    assert!(restored.exact, "{:?}", world.load(&world.snapshot().save(&[]), u64::MAX).err());
    restored.world
}

/// The world from a save of it, under this program.
fn loaded(world: &World, source: &str, actions: RunningActions) -> World {
    let server = self::world(source, world.settings().clone());
    let mut world = server.load(&world.snapshot().save(&[]), u64::MAX).unwrap().world;
    world.come_back(comeback(&world, actions)).unwrap();
    world
}

fn spawn(id: u64) -> Spawn {
    Spawn { id, name: format!("agent{id}"), mind: "mind".into(), body: "body".into(), ..Spawn::default() }
}

/// One agent, and a body that does only what a test says. Each method is one frame, and gives its commands as text.
struct Puppet {
    world: World,
    time: u64,
    started: Vec<(u64, String)>,
    last: MindFrame,
}

impl Puppet {
    fn new(source: &str) -> Puppet {
        Puppet::with(source, spawn(1))
    }

    fn with(source: &str, spawn: Spawn) -> Puppet {
        Puppet::under(source, spawn, Default::default())
    }

    fn under(source: &str, spawn: Spawn, limits: crate::Limits) -> Puppet {
        let world = world(source, Settings { trace: true, limits, ..Settings::default() });
        let mut puppet = Puppet { world, time: 0, started: Vec::new(), last: MindFrame::default() };
        puppet.frame(BodyFrame { spawns: vec![spawn], ..BodyFrame::default() });
        puppet
    }

    fn frame(&mut self, frame: BodyFrame) -> String {
        self.time += 100;
        self.last = self.world.step(BodyFrame { time: self.time, ..frame });
        let shown = self.last.commands.iter().map(|(_, command)| match command {
            Command::Start(id, action) => {
                self.started.push((*id, action.to_string()));
                format!("start {action}")
            }
            Command::Cancel(id) => format!("cancel {}", self.started.iter().find(|(own, _)| own == id).unwrap().1),
            Command::Flush => "flush".to_owned(),
        });
        shown.collect::<Vec<_>>().join("; ")
    }

    fn tick(&mut self) -> String {
        self.frame(BodyFrame::default())
    }

    fn event(&mut self, event: &str) -> String {
        self.frame(BodyFrame { events: vec![(Some(1), term(event))], ..BodyFrame::default() })
    }

    fn sense(&mut self, percept: &str, holds: bool) -> String {
        self.frame(BodyFrame {
            percepts: vec![Percept { agent: Some(1), term: term(percept), holds }],
            ..BodyFrame::default()
        })
    }

    fn id(&self, action: &str) -> u64 {
        self.started.iter().rev().find(|(_, own)| own == action).unwrap().0
    }

    fn report(&mut self, action: &str, report: Report) -> String {
        self.frame(BodyFrame { reports: vec![(self.id(action), report)], ..BodyFrame::default() })
    }

    fn believes(&self, condition: &str) -> bool {
        self.world.believes(1, &term(condition)).unwrap()
    }

    fn problems(&self) -> String {
        self.last.problems.iter().map(|problem| format!("{:?}: {}\n", problem.kind, problem.message)).collect()
    }
}
