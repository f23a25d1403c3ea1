//! A body comes back without having kept its place.

use super::{Puppet, comeback, compile, manifest, spawn, term, thawed};
use crate::{BodyFrame, Comeback, Command, Ending, GoalChange, Message, Percept, Report, RunningActions, Spawn};

impl Puppet {
    /// The pending resync goes through a checkpoint, and is asked for twice.
    fn resync(&mut self, actions: RunningActions, frame: BodyFrame) -> String {
        self.world.come_back(comeback(&self.world, actions)).unwrap();
        self.world = thawed(&self.world);
        self.world.come_back(comeback(&self.world, actions)).unwrap();
        self.frame(frame)
    }

    pub(super) fn printed(&self) -> String {
        self.last.printed.iter().map(|(_, text)| text.as_str()).collect::<Vec<_>>().join("; ")
    }
}

pub fn back() -> BodyFrame {
    BodyFrame { spawns: vec![spawn(1)], ..BodyFrame::default() }
}

pub fn goal(id: u64, goal: &str) -> (u64, GoalChange) {
    (1, GoalChange::Add { id, goal: term(goal), priority: None })
}

fn percepts(agent: Option<u64>, texts: &[&str]) -> Vec<Percept> {
    texts.iter().map(|text| Percept { agent, term: term(text), holds: true }).collect()
}

#[test]
fn actions_start_again_but_for_atomic_ones_that_may_have_happened() {
    let source = "!a. +!a <- .start(wag); move_to(x); say(there). -!a[reason(R)] <- say(R).";
    let mut dog = Puppet::new(source);
    assert_eq!(dog.resync(RunningActions::Stopped, back()), "start wag; start move_to(x)");
    assert_eq!((dog.id("wag"), dog.id("move_to(x)")), (1, 2));
    assert_eq!(dog.resync(RunningActions::Lost, back()), "start wag; start move_to(x)");
    assert_eq!(dog.report("move_to(x)", Report::Succeeded), "start say(there)");
    assert_eq!(dog.resync(RunningActions::Stopped, back()), "start wag; start say(there)");
    assert_eq!(dog.resync(RunningActions::Lost, back()), "start wag; start say(body_lost)");
    assert_eq!((dog.problems().as_str(), dog.id("say(body_lost)")), ("", 7));
}

#[test]
fn a_cancel_under_way_counts_as_done_and_never_times_out() {
    let mut dog = Puppet::new("!a. @[resume] +!a <- move_to(x). @[priority(5)] +food <- eat(bowl).");
    assert_eq!(dog.event("food"), "cancel move_to(x); start eat(bowl)");
    assert_eq!(dog.resync(RunningActions::Lost, back()), "start eat(bowl)");
    assert_eq!(dog.report("eat(bowl)", Report::Succeeded), "start move_to(x)");
    dog.time += 60_000;
    assert_eq!((dog.tick(), dog.problems()), (String::new(), String::new()));
}

#[test]
fn only_percepts_that_changed_raise_events() {
    let mut dog = Puppet::new("own. +X[source(percept)] <- .print(X). -X[source(percept)] <- .print(not_, X).");
    let before = [percepts(Some(1), &["same", "gone", "own", "far[by(9)]", "moved"]), percepts(None, &["day", "rain"])];
    dog.frame(BodyFrame { percepts: before.concat(), ..BodyFrame::default() });
    let now = [percepts(Some(1), &["same", "far[by(3)]", "new"]), percepts(None, &["day", "moved"])];
    dog.resync(RunningActions::Lost, BodyFrame { percepts: now.concat(), ..back() });
    assert_eq!(dog.printed(), "not_far; not_gone; not_own; not_rain; far; new");
    assert!(dog.believes("own[source(self)] & far[by(3)] & not far[by(9)] & same & day & moved"));
    dog.frame(BodyFrame { spawns: vec![spawn(2)], ..BodyFrame::default() });
    assert_eq!(dog.printed(), "day; moved");
}

#[test]
fn agents_are_known_by_name_and_mind() {
    let mut dog = Puppet::new("!a. +!a <- .print(born). +mark(X) <- +marked(X).");
    dog.world.add_mind("other", compile(""));
    let events = (1..=4).map(|id| (Some(id), term(&format!("mark({id})")))).collect();
    dog.frame(BodyFrame { spawns: (2..=4).map(spawn).collect(), events, ..BodyFrame::default() });
    let spawns = vec![
        Spawn { id: 2, beliefs: vec![term("extra")], goals: vec![term("a")], ..spawn(1) },
        Spawn { id: 1, body: String::new(), ..spawn(2) },
        Spawn { mind: "other".into(), ..spawn(3) },
        Spawn { id: 4, ..spawn(5) },
    ];
    dog.resync(RunningActions::Lost, BodyFrame { spawns, ..BodyFrame::default() });
    assert_eq!((dog.printed().as_str(), dog.problems().as_str(), dog.world.agent_count()), ("born", "", 4));
    for (id, memory) in [(2, "marked(1) & not extra"), (1, "marked(2)"), (3, "not marked(_)"), (4, "not marked(_)")] {
        assert_eq!(dog.world.believes(id, &term(memory)), Ok(true), "{id}");
    }
}

#[test]
fn made_agents_and_mail_under_way_live_on() {
    let mut dog =
        Puppet::new("+make <- .create_agent(pup, \"mind.asl\"). +go <- .send(pup, tell, hi). +hi <- .print(heard).");
    dog.event("make");
    dog.tick();
    dog.event("go");
    dog.resync(RunningActions::Lost, back());
    assert_eq!((dog.printed().as_str(), dog.world.agent_count()), ("heard", 2));
}

#[test]
fn a_goal_is_pursued_once_and_its_id_may_come_to_mean_another() {
    let mut dog = Puppet::new("+!g(X) <- .print(X); .wait(go); !h. +!h.");
    let goals = vec![goal(1, "g(kept)"), goal(2, "g(left_out)"), goal(3, "g(old)")];
    dog.frame(BodyFrame { goals, ..BodyFrame::default() });
    dog.resync(RunningActions::Lost, BodyFrame { goals: vec![goal(1, "g(kept)"), goal(3, "g(new)")], ..back() });
    assert_eq!(dog.printed(), "new");
    assert!(dog.believes(".intend(g(left_out)) & .intend(g(old))"));
    dog.sense("go", true);
    let outcomes: Vec<_> = dog.last.outcomes.iter().map(|outcome| (outcome.id, outcome.ending.clone())).collect();
    assert_eq!(outcomes, [(1, Ending::Succeeded), (3, Ending::Succeeded)]);
}

#[test]
fn a_goal_that_comes_back_under_another_id_is_not_started_again() {
    let mut dog = Puppet::new("+!g(X) <- .print(X); .wait(go).");
    dog.frame(BodyFrame {
        goals: vec![goal(1, "g(twin)"), goal(2, "g(twin)"), goal(3, "g(own)")],
        ..BodyFrame::default()
    });
    let goals = vec![goal(1, "g(own)"), goal(2, "g(twin)"), goal(7, "g(twin)"), goal(8, "g(twin)")];
    dog.resync(RunningActions::Lost, BodyFrame { goals, ..back() });
    assert_eq!(dog.printed(), "twin");
    dog.sense("go", true);
    let mut ended: Vec<_> = dog.last.outcomes.iter().map(|outcome| outcome.id).collect();
    ended.sort_unstable();
    assert_eq!(ended, [1, 2, 7, 8]);
}

#[test]
fn a_frame_brings_kinds_of_body_even_for_its_own_resync() {
    let wolf = crate::Manifest { kind: "wolf".into(), ..super::manifest() };
    let as_wolf = |id| Spawn { body: "wolf".into(), ..spawn(id) };
    let mut dog = Puppet::new("+meet <- +met.");
    dog.event("meet");
    dog.resync(
        RunningActions::Lost,
        BodyFrame { bodies: vec![wolf.clone()], spawns: vec![as_wolf(1)], ..BodyFrame::default() },
    );
    assert_eq!((dog.problems().as_str(), dog.believes("met")), ("", true));
    dog.frame(BodyFrame { bodies: vec![wolf.clone()], spawns: vec![as_wolf(2)], ..BodyFrame::default() });
    assert_eq!((dog.problems().as_str(), dog.world.agent_count()), ("", 2));

    dog.frame(BodyFrame {
        bodies: vec![crate::Manifest { actions: Vec::new(), ..wolf.clone() }],
        ..BodyFrame::default()
    });
    assert!(dog.problems().contains("the body `wolf` is declared twice"), "{}", dog.problems());
    let bodies = (0..1030).map(|number| crate::Manifest { kind: number.to_string(), ..wolf.clone() }).collect();
    dog.frame(BodyFrame { bodies, ..BodyFrame::default() });
    assert!(dog.problems().contains("for a world's manifests"), "{}", dog.problems());
}

#[test]
fn an_agent_that_is_left_out_says_nothing_under_an_id_that_is_now_another_s() {
    let mut dog = Puppet::new("+!g <- wag.");
    dog.frame(BodyFrame { goals: vec![goal(1, "g")], ..BodyFrame::default() });
    let frame = BodyFrame { spawns: vec![Spawn { id: 1, ..spawn(2) }], ..BodyFrame::default() };
    assert_eq!(dog.resync(RunningActions::Lost, frame), "");
    assert_eq!((dog.last.outcomes.len(), dog.world.bookkeeping()), (0, 1));
}

#[test]
fn the_answer_has_all_emotions_phases_and_open_queries_under_the_new_id() {
    let source = "emotion fear { start 1. rate -0.1. } !b. !s. +!s <- .sense(tree(T)); .print(T). behavior b { execute { true -> wag. } }";
    let mut dog = Puppet::new(source);
    dog.resync(
        RunningActions::Stopped,
        BodyFrame { spawns: vec![Spawn { id: 9, ..spawn(1) }], ..BodyFrame::default() },
    );
    let last = dog.last.clone();
    assert_eq!(last.commands, [(9, Command::Start(1, term("wag")))]);
    assert_eq!((last.emotions.len(), last.emotions[0].agent, last.emotions[0].level), (1, 9, 0.99));
    assert_eq!((last.phases.len(), last.phases[0].agent, last.phases[0].phase.as_str()), (1, 9, "execute"));
    assert_eq!((last.queries.len(), last.queries[0].agent, last.queries[0].id), (1, 9, 1));
    dog.frame(BodyFrame { answers: vec![(1, vec![term("tree(elm)")])], ..BodyFrame::default() });
    assert_eq!(dog.printed(), "elm");
}

#[test]
fn the_clock_goes_on_from_where_it_was() {
    let mut dog = Puppet::new("emotion joy { rate 0.01. } !a. +!a <- .wait(10s); .print(up).");
    dog.time = 9000;
    dog.tick();
    dog.time = 0;
    dog.resync(RunningActions::Lost, back());
    assert_eq!((dog.last.emotions[0].level, dog.world.next_time()), (0.09, Some(1100)));
    dog.time = 900;
    assert_eq!((dog.tick(), dog.printed(), dog.problems()), (String::new(), String::new(), String::new()));
    dog.tick();
    assert_eq!(dog.printed(), "up");
    dog.time = 0;
    dog.tick();
    assert!(dog.problems().contains("100 ms, is before the last one's, 1100 ms"), "{}", dog.problems());
}

#[test]
fn a_changed_manifest_gives_new_channels_and_keeps_memories() {
    let mut dog = Puppet::new("!a. +!a <- +wise; .start(wag); .start(wander); whistle. +go <- hone(1).");
    let mut changed = manifest();
    changed.actions.retain(|action| action.name != "wag");
    changed
        .actions
        .iter_mut()
        .filter(|action| action.name == "wander")
        .for_each(|action| action.channels = vec!["hands".into()]);
    changed.actions.reverse();
    dog.world
        .come_back(Comeback { bodies: vec![changed], last_action: 70, ..comeback(&dog.world, RunningActions::Stopped) })
        .unwrap();
    assert_eq!(dog.frame(back()), "start wander; start whistle");
    assert!(dog.believes("wise") && dog.problems().contains("has no action `wag/0`"), "{}", dog.problems());
    assert_eq!(dog.event("go"), "");
    assert_eq!((dog.report("wander", Report::Succeeded).as_str(), dog.id("hone(1)")), ("start hone(1)", 71));
}

#[test]
fn a_faulty_comeback_changes_nothing() {
    let mut dog = Puppet::new("!a. +!a <- wag. +hi <- say(hi).");
    let before = dog.world.snapshot().checkpoint(&[]);
    let sound = || comeback(&Puppet::new("").world, RunningActions::Running);
    for faulty in [
        Comeback { bodies: vec![manifest(), manifest()], last_action: 9, ..sound() },
        Comeback { bodies: Vec::new(), last_action: 9, ..sound() },
        Comeback { last_action: u64::MAX, ..sound() },
    ] {
        assert!(dog.world.come_back(faulty).is_err());
    }
    assert!(dog.world.snapshot().checkpoint(&[]) == before);
    let hi = Message { from: "ann".into(), to: "agent1".into(), performative: "tell".into(), content: term("hi") };
    assert_eq!(dog.frame(BodyFrame { messages: vec![hi], ..BodyFrame::default() }), "start say(hi)");
}
