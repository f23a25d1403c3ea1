//! A mind leaves its world as bytes, and comes back into any.

use super::fixtures::{fixture, server};
use super::invariants::{Shown, run};
use super::programs::{program, sociable_program};
use super::{Puppet, loaded, spawn, term, thawed, world};
use crate::{
    BodyFrame, Command, Ending, GoalChange, Percept, ProblemKind, Report, RunningActions, Settings, Spawn, World,
};

fn park(world: &mut World, agent: u64) -> Vec<u8> {
    world.step(BodyFrame { parks: vec![agent], still: true, ..BodyFrame::default() }).parked.remove(0).1
}

/// In a new world, whose clock is at this time.
fn unparked(source: &str, parked: Vec<u8>, time: u64) -> (Puppet, String) {
    let mut puppet =
        Puppet { world: world(source, Settings::default()), time, started: Vec::new(), last: Default::default() };
    let commands = puppet.frame(BodyFrame { spawns: vec![Spawn { parked, ..spawn(1) }], ..BodyFrame::default() });
    (puppet, commands)
}

const ERRAND: &str = "!go. +!go <- move_to(a); move_to(b); eat(pie).";

fn in_mid_errand() -> Vec<u8> {
    let mut puppet = Puppet::new(ERRAND);
    puppet.pass(50_000);
    puppet.report("move_to(a)", Report::Succeeded);
    park(&mut puppet.world, 1)
}

#[test]
fn its_lasting_action_starts_again_in_any_world_and_under_an_edited_program() {
    let edited = format!("new_fact. +!other <- wag. {}", ERRAND.replace("pie", "plum"));
    for (source, time, meal) in [(ERRAND, 0, "pie"), (ERRAND, 9_000_000, "pie"), (&edited, 0, "plum")] {
        let (mut puppet, commands) = unparked(source, in_mid_errand(), time);
        assert_eq!(commands + &puppet.problems(), "start move_to(b)");
        assert_eq!(puppet.report("move_to(b)", Report::Succeeded), format!("start eat({meal})"));
        assert_eq!(puppet.believes("new_fact"), meal == "plum");
    }
}

#[test]
fn one_with_no_body_that_was_parked_for_an_hour_believes_and_feels_what_one_that_stayed_does() {
    let source = "emotion hunger { rate 0.001. hungry above 0.6 until 0.3. }
        emotion anger(Who) { halflife 20min. grudge(Who) above 0.5 until 0.2. }
        remember news(_) for 25min.
        meals(0). chimes(0). !live. !chime.
        +!live <- .feel(anger(bob), 0.9); +news(old); .wait(50min); +news(fresh).
        +!chime : chimes(N) <- .wait(7s); -+chimes(N + 1); .random(R); -+luck(R); !chime.
        +hungry : meals(N) <- .wait(90s); .feel(hunger, -0.5); -+meals(N + 1).";
    let bodiless = || Spawn { body: String::new(), ..spawn(1) };
    let [mut stayed, mut away] = [(); 2].map(|()| Puppet::with(source, bodiless()));
    let parked = park(&mut away.world, 1);
    (0..3600).for_each(|_| _ = stayed.pass(1000));
    away.time = stayed.time - 100;
    away.frame(BodyFrame { spawns: vec![Spawn { parked, ..bodiless() }], ..BodyFrame::default() });
    let state = |puppet: &mut Puppet| (puppet.world.beliefs(1), puppet.ask("emotion(Which, Level)"));
    assert_eq!(state(&mut away), state(&mut stayed));
    assert!(
        away.believes("chimes(514) & meals(6) & news(fresh) & not news(old) & not grudge(bob)"),
        "{:?}",
        state(&mut away)
    );
}

#[test]
fn a_phase_is_not_cut_off_for_the_time_that_its_body_was_away() {
    let source = "!work. behavior work { switch_out { hone(away) } execute { true -> wander. } }
        @[priority(5)] +alarm <- move_to(gate).";
    let mut puppet = Puppet::new(source);
    assert_eq!(puppet.event("alarm"), "cancel wander; start hone(away)");
    let (mut puppet, commands) = unparked(source, park(&mut puppet.world, 1), 3_600_000);
    assert_eq!(commands + &puppet.problems(), "start hone(away)");
    assert_eq!(puppet.report("hone(away)", Report::Succeeded), "start move_to(gate)");
}

#[test]
fn a_phase_that_began_while_its_body_was_away_has_all_its_time() {
    let behaviors = "emotion hunger { rate 0.02. hungry above 0.6. }
        !live. behavior live { execute { hungry -> move_to(gate). true -> !work. } }";
    for action in ["wander", "move_to(field)"] {
        let work = format!("behavior work {{ switch_out {{ hone(away) }} execute {{ true -> {action}. }} }}");
        let source = format!("{behaviors} {work}");
        let mut puppet = Puppet::new(&source);
        let (mut puppet, commands) = unparked(&source, park(&mut puppet.world, 1), 60_000);
        assert_eq!(commands + &puppet.problems(), "start hone(away)", "{source}");
        assert_eq!(puppet.report("hone(away)", Report::Succeeded), "start move_to(gate)");
    }
}

#[test]
fn under_an_earlier_clock_it_has_as_long_left_as_it_had() {
    let source = "emotion fear { start 1. rate -0.01. } !go. -!go.
        behavior go { timeout 30s. execute { true -> wander. } }";
    let mut puppet = Puppet::new(source);
    puppet.pass(20_000);
    let (mut puppet, commands) = unparked(source, park(&mut puppet.world, 1), 0);
    assert!(commands == "start wander" && puppet.believes("emotion(fear, 0.8)"));
    assert_eq!((puppet.pass(9_900), puppet.tick()), (String::new(), "cancel wander".to_owned()));
}

#[test]
fn no_time_of_a_later_clock_is_left_in_it() {
    const LATE: u64 = 1 << 40;
    fn times(value: &serde_json::Value) -> usize {
        let within =
            value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(|it| it.values()));
        within.map(times).sum::<usize>() + usize::from(value.as_u64().is_some_and(|it| it.abs_diff(LATE) < 1 << 30))
    }
    let count = |agent: &crate::agent::Agent| {
        let all = || serde_json::to_value((agent, agent.objects(), agent.cooldowns())).unwrap();
        times(&mind_lang::ir::TermTable::default().writing(all))
    };
    let mut found = 0;
    for seed in 0..150 {
        let source = Shown(if seed % 2 == 0 { sociable_program(seed, false) } else { program(seed, false) });
        let mut chaos = run(&source.0, seed, false, |chaos| chaos.time = chaos.time.max(LATE));
        let (id, before) = chaos.world.agents().map(|agent| (agent.id, count(agent))).last().unwrap();
        let (parked, mut early) = (park(&mut chaos.world, id), world(&source.0, Settings::default()));
        early.step(BodyFrame { spawns: vec![Spawn { parked, ..spawn(id) }], still: true, ..BodyFrame::default() });
        assert_eq!(early.agents().map(|agent| count(agent)).collect::<Vec<_>>(), [0]);
        found += before;
    }
    assert!(found > 500, "{found}");
}

#[test]
fn it_lets_its_claims_go_and_takes_up_what_it_perceives_now() {
    let source = "!sit. behavior sit { claims seat. execute { using(seat, S) -> move_to(S). } } -rain <- say(dry).";
    let mut puppet = Puppet::new(source);
    let percept = |agent, text| Percept { agent, term: term(text), holds: true };
    let percepts = vec![percept(None, "is_a(stool, seat)"), percept(Some(1), "rain")];
    assert_eq!(
        puppet.frame(BodyFrame { spawns: vec![spawn(2)], percepts, ..BodyFrame::default() }),
        "start move_to(stool)"
    );
    let parked = park(&mut puppet.world, 1);
    assert_eq!((puppet.tick(), puppet.last.commands[0].0), ("start move_to(stool)".to_owned(), 2));
    let back = BodyFrame { spawns: vec![Spawn { id: 3, parked, ..spawn(1) }], ..BodyFrame::default() };
    assert_eq!(puppet.frame(back), "start say(dry)");
    assert_eq!(puppet.world.believes(3, &term("place_in_queue(seat, 1)")), Ok(true));
}

/// The agent comes back in a still frame with these percepts of its own: unparked, or in a resync.
fn come_back_still(puppet: &mut Puppet, source: &str, is_parked: bool, percepts: &[&str]) {
    let parked = if is_parked { park(&mut puppet.world, 1) } else { Vec::new() };
    puppet.world = match is_parked {
        true => world(source, Settings::default()),
        false => loaded(&puppet.world, source, RunningActions::Stopped),
    };
    let percepts = percepts.iter().map(|it| Percept { agent: Some(1), term: term(it), holds: true }).collect();
    puppet.frame(BodyFrame {
        spawns: vec![Spawn { parked, ..spawn(1) }],
        percepts,
        still: true,
        ..BodyFrame::default()
    });
    puppet.world = thawed(&puppet.world);
}

#[test]
fn an_equal_goal_in_a_later_frame_is_the_one_that_it_pursues() {
    let source = "+!go <- move_to(a); eat(pie).";
    let give = |id| BodyFrame {
        goals: vec![(1, GoalChange::Add { id, goal: term("go"), priority: None })],
        ..BodyFrame::default()
    };
    for (is_parked, ticks) in [(true, 0), (true, 2), (false, 0), (false, 2)] {
        let mut puppet = Puppet::new(source);
        puppet.frame(give(1));
        come_back_still(&mut puppet, source, is_parked, &[]);
        (0..ticks).for_each(|_| _ = puppet.tick());
        puppet.frame(give(7));
        assert_eq!(puppet.report("move_to(a)", Report::Succeeded), "start eat(pie)");
        assert_eq!(puppet.report("eat(pie)", Report::Succeeded), "");
        let outcomes = Vec::from_iter(puppet.last.outcomes.iter().map(|it| (it.id, it.ending.clone())));
        assert_eq!(outcomes, [(7, Ending::Succeeded)]);
    }
}

#[test]
fn its_percepts_are_compared_in_the_first_frame_in_which_it_thinks() {
    let source = "+bell <- .print(bell). -bell <- .print(hush). +at(P) <- .print(P). -at(P) <- .print(left(P)).";
    let percept = |agent, text, holds| Percept { agent, term: term(text), holds };
    for is_parked in [true, false] {
        let mut puppet = Puppet::new(source);
        let percepts = vec![percept(None, "bell", true), percept(Some(1), "at(inn)", true)];
        puppet.frame(BodyFrame { percepts, ..BodyFrame::default() });
        come_back_still(&mut puppet, source, is_parked, &["at(gate)"]);
        assert_eq!(puppet.ask("at(P) & not bell"), "P [[gate]]");
        let percepts =
            vec![percept(None, "bell", true), percept(Some(1), "at(gate)", false), percept(Some(1), "at(mill)", true)];
        puppet.frame(BodyFrame { percepts, ..BodyFrame::default() });
        assert_eq!(Vec::from_iter(puppet.last.printed.iter().map(|(_, text)| text.as_str())), ["left(inn)", "mill"]);
        assert_eq!(puppet.ask("at(P) & bell"), "P [[mill]]");
    }
}

#[test]
fn bytes_that_are_damaged_or_another_agents_are_refused() {
    let parked = in_mid_errand();
    let changed = (0..parked.len()).map(|at| [&parked[..at], &[!parked[at]], &parked[at + 1..]].concat());
    let damaged = changed.chain((1..parked.len()).map(|at| parked[..at].to_vec()));
    let spawns =
        damaged.map(|parked| Spawn { parked, ..spawn(1) }).chain([Spawn { parked: parked.clone(), ..spawn(2) }]);
    let (frame, mut world) =
        (BodyFrame { spawns: spawns.collect(), ..BodyFrame::default() }, world(ERRAND, Settings::default()));
    let (count, answer) = (frame.spawns.len(), world.step(frame));
    assert_eq!(answer.problems.iter().filter(|it| it.kind == ProblemKind::SpawnRefused).count(), count);
    assert_eq!(world.agent_count(), 0);
}

/// A keeper who is coming back to his work.
#[test]
fn the_first_version_opens() {
    let mut world = server();
    let answer = world
        .step(BodyFrame { spawns: vec![Spawn { parked: fixture("1.parked"), ..spawn(1) }], ..BodyFrame::default() });
    let started = answer
        .commands
        .iter()
        .filter_map(|(_, it)| if let Command::Start(_, it) = it { Some(it.to_string()) } else { None });
    assert_eq!((Vec::from_iter(started).join("; "), answer.problems), ("hone(in)".to_owned(), Vec::new()));
    assert_eq!(world.believes(1, &term("phase(work, switch_in) & using(axe, axe1) & home(hut)")), Ok(true));
}

#[test]
#[ignore = "it writes a fixture"]
#[expect(clippy::disallowed_methods, reason = "the fixture is a file")]
fn write_parked_fixture() {
    let (mut world, mut script) = (server(), super::fixtures::Script::default());
    (0..9).for_each(|_| _ = script.play(&mut world));
    std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/src/tests/fixtures/new.parked"), park(&mut world, 1)).unwrap();
}
