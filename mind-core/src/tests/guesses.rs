//! Anticipation. The random body fails a run in which a mind cancels what it had guessed.

use proptest::prelude::*;

use super::invariants::{Shown, assert_same, check_phases, run, runs};
use super::programs::program;
use super::{Puppet, compile, fewer, seeded, spawn, term, thawed};
use crate::{BodyFrame, Guess, Percept, Report};

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_mind_starts_what_it_has_guessed_and_everything_still_ends_once(seed: u64) {
        let source = Shown(program(seed, false));
        let mut chaos = run(&source.0, seed, true, |chaos| chaos.controls.anticipates = true);
        chaos.controls.anticipates = false;
        assert!(chaos.calm_down(true), "something outlives its intention:\n{}", chaos.stacks());
        chaos.close();
        runs(&chaos.trace).values().for_each(|phases| check_phases(phases));
    }
}

proptest! {
    #![proptest_config(fewer())]

    #[test]
    fn neither_a_checkpoint_nor_an_inspector_changes_a_guess(seed: u64) {
        let source = Shown(program(seed, false));
        let straight = run(&source.0, seed, true, |chaos| chaos.controls.anticipates = true);
        let mut frames = 0..;
        let broken = run(&source.0, seed, true, |chaos| {
            chaos.controls.anticipates = true;
            match frames.next().unwrap() % 7 {
                0 => chaos.world = thawed(&chaos.world),
                3 => chaos.world.watch_crowd(9),
                _ => {}
            }
        });
        assert_same(&straight.commands, &broken.commands);
    }
}

#[test]
fn the_random_runs_take_guesses_and_chains_of_them() {
    let runs =
        (0..60).map(|seed| run(&program(seed, false), seed, false, |it| it.controls.anticipates = true).controls);
    let (taken, chained) = runs.fold((0, 0), |all, it| (all.0 + it.steps_taken, all.1 + it.steps_in_chains));
    assert!(taken > 100 && chained > 5, "{taken} and {chained}");
}

impl Puppet {
    fn real_time(&mut self, frame: BodyFrame) -> Option<Guess> {
        self.frame(BodyFrame { anticipate: true, ..frame });
        self.last.guesses.iter().find(|guess| guess.agent == 1).cloned()
    }

    fn guess(&mut self) -> Option<Guess> {
        self.real_time(BodyFrame::default())
    }
}

fn foreseen(guess: &Guess) -> String {
    Vec::from_iter(guess.steps.iter().flat_map(|step| &step.starts).map(|(_, it)| it.to_string())).join("; ")
}

fn taking(guess: &Guess) -> BodyFrame {
    let reports = guess.steps.iter().map(|step| (step.after, Report::Succeeded)).collect();
    BodyFrame { taken: guess.steps.iter().map(|step| (1, step.starts[0].0)).collect(), reports, ..BodyFrame::default() }
}

const ERRAND: &str =
    "!go. +!go <- move_to(well); say(here); if (rain) { move_to(home) } else { move_to(inn) }; eat(pie).";

#[test]
fn a_guess_runs_through_atomic_actions_and_names_what_it_has_read() {
    let mut puppet = Puppet::new(&format!("{ERRAND} +wolf <- wander. +!other : snow <- wag."));
    let guess = puppet.guess().unwrap();
    assert_eq!(foreseen(&guess), "say(here); move_to(inn)");
    let mut names = guess.depends_on.clone().unwrap();
    names.sort();
    assert_eq!((names, guess.until), (vec![("rain".to_owned(), 0), ("wolf".to_owned(), 0)], u64::MAX));
    let summary = puppet.world.portrait("agent1").unwrap().explain().summary;
    assert!(summary.last().unwrap().ends_with("with `say(here)`, and then `move_to(inn)`."), "{summary:?}");

    let next = puppet.real_time(taking(&guess)).unwrap();
    assert_eq!((puppet.last.commands.len(), puppet.problems(), foreseen(&next)), (0, String::new(), "eat(pie)".into()));
    assert!(puppet.believes("doing(move_to(inn))"));
}

#[test]
fn a_predicate_has_the_name_that_the_body_gives_it() {
    let source = "!go. +!go <- move_to(a); if ('Old Oak'(_) | ~safe | bag::coins(3)) { wag } else { wander }.";
    let mut names = Puppet::new(source).guess().unwrap().depends_on.unwrap();
    names.sort();
    assert_eq!(names, [("Old Oak", 1), ("bag::coins", 1), ("~safe", 0)].map(|(name, arity)| (name.to_owned(), arity)));
}

#[test]
fn no_guess_is_made_while_the_world_runs_an_errand_for_it() {
    let mut puppet = Puppet::new(&format!("{ERRAND} +bell <- .df_register(porter); +rain."));
    assert_eq!(puppet.real_time(BodyFrame { events: vec![(Some(1), term("bell"))], ..BodyFrame::default() }), None);
    assert_eq!(foreseen(&puppet.guess().unwrap()), "say(here); move_to(home)");
}

#[test]
fn only_a_change_that_it_depends_on_makes_it_guess_anew() {
    let (mut puppet, percept) = (Puppet::new(ERRAND), |text| Percept { agent: Some(1), term: term(text), holds: true });
    puppet.guess().unwrap();
    assert_eq!(puppet.real_time(BodyFrame { percepts: vec![percept("snow")], ..BodyFrame::default() }), None);
    let anew = puppet.real_time(BodyFrame { percepts: vec![percept("rain")], ..BodyFrame::default() });
    assert_eq!(foreseen(&anew.unwrap()), "say(here); move_to(home)");
}

#[test]
fn a_guess_lasts_until_something_falls_due() {
    let mut puppet = Puppet::new(&format!("{ERRAND} !bell. +!bell <- .wait(1s); +rain."));
    assert_eq!(puppet.guess().unwrap().until, 1100);
    let anew = (0..9).find_map(|_| puppet.guess()).unwrap();
    assert_eq!((puppet.time, foreseen(&anew)), (1100, "say(here); move_to(home)".into()));
}

#[test]
fn what_depends_on_the_very_time_is_not_guessed() {
    for step in
        ["say(system.time)", "?emotion(thirst, L); say(L)", ".feel(thirst, -0.1); say(ah)", ".all_names(L); say(L)"]
    {
        let mut puppet = Puppet::new(&format!("emotion thirst {{ rate 0.01. }} !go. +!go <- move_to(well); {step}."));
        assert_eq!(puppet.guess(), None, "{step}");
    }
}

#[test]
fn mail_and_reloads_wait_until_the_body_has_heard_that_a_guess_is_off() {
    let source = format!("{ERRAND} +cloud <- .send(agent1, tell, rain).");
    for is_reload in [false, true] {
        let mut puppet = Puppet::new(&source);
        let guess = puppet.real_time(BodyFrame { spawns: vec![spawn(2)], ..BodyFrame::default() }).unwrap();
        if is_reload {
            puppet.world.add_mind("mind", compile(&format!("rain. {source}")));
        } else {
            puppet.real_time(BodyFrame { events: vec![(Some(2), term("cloud"))], ..BodyFrame::default() });
        }
        assert_eq!(puppet.guess().unwrap().steps, []);
        puppet.real_time(BodyFrame { unanswered: 1, ..BodyFrame::default() });
        assert!(!puppet.believes("rain"));
        puppet.real_time(BodyFrame { unanswered: 2, ..taking(&guess) });
        assert_eq!(puppet.problems(), "");
        assert!(puppet.believes("doing(move_to(inn))") && (is_reload || puppet.believes("rain")));
        (0..3).for_each(|_| _ = puppet.guess());
        assert!(puppet.believes("rain"));
    }
}

#[test]
fn a_step_that_was_never_guessed_is_a_bad_item() {
    let mut puppet = Puppet::new(ERRAND);
    let guess = puppet.guess().unwrap();
    puppet.tick();
    puppet.world.step(BodyFrame { time: puppet.time, taken: vec![(7, 1), (1, u64::MAX)], ..BodyFrame::default() });
    let answer = puppet.world.step(BodyFrame { time: puppet.time, ..taking(&guess) });
    assert!(answer.problems[0].message.contains("a guess that is void"), "{:?}", answer.problems);
}
