//! The size of a step changes nothing.

use std::fmt::Write;

use proptest::prelude::*;

use super::invariants::Shown;
use super::programs::Dice;
use super::{Puppet, seeded, spawn, term, thawed, world};
use crate::{BodyFrame, Limits, Report, Settings, Spawn, World};

const MOODS: [&str; 3] = ["joy", "fear", "anger"];
const FACTS: [&str; 6] = ["joy_high", "fear_high", "anger_high", "f0", "f1", "f2"];

fn condition(dice: &mut Dice) -> String {
    format!("{}{}", dice.pick(&["", "not "]), dice.pick(&FACTS))
}

fn delay(dice: &mut Dice) -> usize {
    100 + dice.below(9_000)
}

fn step(dice: &mut Dice) -> String {
    match dice.below(8) {
        0 | 1 => format!(".feel({}, {})", dice.pick(&MOODS), dice.pick(&[-0.4, -0.1, 0.2, 0.5])),
        2 => format!("{}f{}", dice.pick(&["+", "-"]), dice.below(3)),
        3 => format!(".wait({}, {}, _)", condition(dice), delay(dice)),
        4 => format!(".at(\"now +{} ms\", {{ +!tally(at) }})", delay(dice)),
        5 => format!("(.wait({}) ||| .wait({}))", delay(dice), condition(dice)),
        6 => "-+stamp(system.time, math.random)".to_owned(),
        _ => format!("!tally({})", dice.below(3)),
    }
}

/// Each begins with a wait, so that nothing goes round without end.
fn steps(dice: &mut Dice) -> String {
    (0..=dice.below(3)).fold(format!(".wait({})", delay(dice)), |text, _| text + "; " + &step(dice))
}

/// Emotions that drive each other, loops of timers, and a behavior with every kind of clock.
fn program(seed: u64) -> String {
    let dice = &mut Dice::new(seed);
    let mut text = "@[atomic] +!tally(K) : n(K, N) <- -n(K, N); +n(K, N + 1).\n+!tally(K) <- +n(K, 1).\n".to_owned();
    for mood in MOODS {
        let rates = [0; 2].map(|_| dice.pick(&[-0.07, -0.013, 0.011, 0.05]));
        let (condition, until) = (format!("f{}", dice.below(3)), dice.pick(&["0.3", "0.45"]));
        let other = dice.pick(&[&condition[..], "joy_high"]);
        let other = if mood == "joy" { &condition } else { other };
        let _ = writeln!(
            text,
            "emotion {mood} {{ rate {} while {other}. rate {}. {mood}_high above 0.6 until {until}. }}",
            rates[0], rates[1]
        );
        let _ = writeln!(text, "{}{mood}_high <- !tally({mood}); {}.", dice.pick(&["+", "-"]), steps(dice));
    }
    for goal in 0..=dice.below(3) {
        let _ = writeln!(text, "!g{goal}. +!g{goal} <- {}; !g{goal}.", steps(dice));
    }
    text += "!b. behavior b { persistent. execute {\n";
    for _ in 0..=dice.below(3) {
        let flag = dice.pick(&["", "[cooldown(7s)]", "[timeout(4s)]", "[sticky]"]);
        let _ = writeln!(text, "{flag} {} -> {}{}.", condition(dice), steps(dice), dice.pick(&["", "", "; .fail"]));
    }
    text + "} }\n"
}

fn begin(source: &str, limits: Limits) -> World {
    let mut world = world(source, Settings { limits, ..Settings::default() });
    world.step(BodyFrame { spawns: vec![Spawn { body: String::new(), ..spawn(1) }], ..BodyFrame::default() });
    world
}

/// Its beliefs and levels once it has caught up.
fn state(mut world: World, time: u64) -> Vec<String> {
    while world.is_busy() {
        world.step(BodyFrame { time, ..BodyFrame::default() });
    }
    let levels =
        world.agents().flat_map(|agent| &agent.feelings().all).map(|feeling| format!("{:.9}", feeling.level(time)));
    levels.collect::<Vec<_>>().into_iter().chain(world.beliefs(1).iter().map(ToString::to_string)).collect()
}

fn after(source: &str, times: impl IntoIterator<Item = u64>) -> Vec<String> {
    let (mut world, mut last) = (begin(source, Limits::default()), 0);
    for time in times {
        world.step(BodyFrame { time, ..BodyFrame::default() });
        last = time;
    }
    state(world, last)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn other_steps_leave_the_same_beliefs_and_levels(seed: u64) {
        const SPAN: u64 = 300_000;
        let (source, mut dice) = (Shown(program(seed)), Dice::new(!seed));
        let mut cuts: Vec<u64> = (0..dice.below(40)).map(|_| dice.below(SPAN as usize) as u64).chain([SPAN]).collect();
        cuts.sort_unstable();
        let in_ticks = after(&source.0, (1..=SPAN / 50).map(|tick| tick * 50));
        assert_eq!(after(&source.0, [SPAN]), in_ticks);
        assert_eq!(after(&source.0, cuts), in_ticks);
    }
}

const EARNER: &str = "coins(0). !earn. +!earn <- .wait(100); ?coins(N); -+coins(N + 1); !earn.";

#[test]
fn a_long_step_keeps_timers_and_rates_in_order() {
    let source = "emotion hunger { rate 0.01. starving above 0.5. } emotion anger { rate 0.005 while starving. }
        coins(0). !earn. +!earn <- .wait(9s); ?coins(N); -+coins(N + 1); !earn.";
    assert_eq!(after(source, [100_000])[..3], ["1.000000000", "0.249995000", "coins(11)[source(self)]"]);
}

#[test]
fn what_passes_the_budget_is_made_up_in_later_frames_and_across_a_checkpoint() {
    let (mut world, night) = (begin(EARNER, Limits::default()), 8 * 3_600_000);
    world.step(BodyFrame { time: night, ..BodyFrame::default() });
    assert!(world.is_busy() && world.believes(1, &term("coins(N) & N > 2880 & N < 100000")).unwrap());
    assert_eq!(state(thawed(&world), night), ["coins(288000)[source(self)]"]);
}

#[test]
fn a_step_that_could_never_be_made_up_is_skipped_with_a_warning() {
    let mut world = begin(EARNER, Limits::default());
    let answer = world.step(BodyFrame { time: 1 << 41, ..BodyFrame::default() });
    assert!(!world.is_busy() && answer.problems[0].message.contains("so it skips"), "{:?}", answer.problems);
}

#[test]
fn a_condition_on_a_drifting_level_is_checked_within_a_long_step() {
    let source = "emotion joy { rate 0.01. } !g. +!g <- .wait(emotion(joy, L) & L >= 0.3); +at(system.time).";
    assert_eq!(after(source, [90_000])[1], "at(30000)[source(self)]");
}

#[test]
fn an_action_that_ends_within_a_long_step_is_not_too_late() {
    let mut puppet =
        Puppet::new("!b. behavior b { execute { [timeout(2s)] true -> move_to(a); chop(a). true -> wander. } }");
    puppet.time += 800;
    assert_eq!(puppet.report("move_to(a)", Report::Succeeded), "start chop(a)");
    puppet.time += 60_000;
    assert_eq!(puppet.report("chop(a)", Report::Succeeded), "start move_to(a)");
}

#[test]
fn a_cancel_is_not_given_up_on_before_the_frame_that_answers_it() {
    let mut puppet = Puppet::new("!g. +!g <: there <- wander.");
    assert_eq!(puppet.sense("there", true), "cancel wander");
    puppet.time += 60_000;
    puppet.report("wander", Report::Cancelled);
    assert_eq!(puppet.problems(), "");
}

#[test]
fn only_what_still_holds_at_the_frame_is_started() {
    let mut puppet = Puppet::new(
        "emotion joy { rate 0.01. glad above 0.1. wild above 0.5. }
        !b. behavior b { persistent. execute { wild -> whistle. glad -> say(hi). } }",
    );
    puppet.time += 90_000;
    assert_eq!(puppet.tick(), "start whistle");
}

#[test]
fn a_rule_whose_actions_took_no_time_waits_for_the_clock() {
    let mut puppet = Puppet::new("!b. behavior b { execute { true -> move_to(a). true -> say(no). } }");
    for _ in 0..3 {
        puppet.time -= 100;
        assert_eq!(puppet.report("move_to(a)", Report::Succeeded), "");
        assert_eq!(puppet.tick(), "start move_to(a)");
    }
}

#[test]
fn a_failure_that_crosses_a_cancel_is_none() {
    let mut puppet = Puppet::new("!b. behavior b { execute { left -> move_to(l). true -> move_to(r). } }");
    assert_eq!(puppet.sense("left", true), "cancel move_to(r); start move_to(l)");
    puppet.report("move_to(r)", Report::Failed(term("late")));
    assert_eq!(puppet.sense("left", false), "cancel move_to(l); start move_to(r)");
}
