//! Possessing and releasing, and the properties that they share with parking.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::company::{check, run, wind_up};
use super::invariants::Shown;
use super::programs::{Dice, program, sociable_program};
use super::{Puppet, seeded, spawn, term, thawed};
use crate::{BodyFrame, Command, Ending, GoalChange, Report};

/// Gives the phases in which somebody was possessed, and those in which somebody was parked.
fn meddled(seed: u64) -> [BTreeSet<String>; 2] {
    let source = Shown(if seed.is_multiple_of(2) { sociable_program(seed, false) } else { program(seed, false) });
    let (mut dice, mut met) = (Dice::new(seed), <[BTreeSet<String>; 2]>::default());
    let mut chaos = run(&source.0, seed, |chaos, frame| {
        chaos.controls.anticipates = seed.is_multiple_of(3);
        if frame % 40 == 39 {
            chaos.world = thawed(&chaos.world);
        }
        if dice.chance(15) {
            let newest = chaos.world.agents().max_by_key(|agent| agent.id).map(|agent| agent.phases(true));
            let before = [chaos.controls.possessed.len(), chaos.controls.parked.len()];
            chaos.meddle();
            check(&mut chaos.world);
            let after = [chaos.controls.possessed.len(), chaos.controls.parked.len()];
            for sort in (0..2).filter(|sort| after[*sort] > before[*sort]) {
                met[sort].extend(newest.iter().flatten().map(|row| row[1].to_string()));
            }
        }
    });
    chaos.stop_meddling();
    chaos.controls.anticipates = false;
    wind_up(chaos);
    met
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn each_action_ends_once_each_phase_is_left_and_no_claim_leaks(seed: u64) {
        meddled(seed);
    }
}

#[test]
fn the_random_runs_possess_and_park_in_every_phase() {
    let mut met = <[BTreeSet<String>; 2]>::default();
    let is_whole = (0..400).any(|seed| {
        met.iter_mut().zip(meddled(seed)).for_each(|(all, more)| all.extend(more));
        met.iter().all(|phases| phases.len() == 9)
    });
    assert!(is_whole, "{met:?}");
}

impl Puppet {
    pub(super) fn possess(&mut self, stopped: &[&str]) -> String {
        let reports = stopped.iter().map(|action| (self.id(action), Report::Cancelled)).collect();
        self.frame(BodyFrame { possessions: vec![(1, true)], reports, ..BodyFrame::default() })
    }

    fn release(&mut self) -> String {
        self.frame(BodyFrame { possessions: vec![(1, false)], ..BodyFrame::default() })
    }

    pub(super) fn pass(&mut self, time: u64) -> String {
        self.time += time - 100;
        self.tick()
    }
}

#[test]
fn a_plain_plan_goes_on_from_the_action_that_was_stopped_and_the_mind_thinks_meanwhile() {
    let mut puppet = Puppet::new("!go. +!go <- move_to(a); move_to(b); eat(pie). +see(X) <- +saw(X).");
    puppet.report("move_to(a)", Report::Succeeded);
    assert_eq!(puppet.possess(&["move_to(b)"]), "");
    assert_eq!(puppet.event("see(ghost)") + &puppet.pass(60_000) + &puppet.problems(), "");
    assert!(puppet.believes("saw(ghost)"));
    assert_eq!(puppet.release(), "start move_to(b)");
    assert_eq!(puppet.report("move_to(b)", Report::Succeeded), "start eat(pie)");
}

#[test]
fn every_sort_of_time_limit_stands_still() {
    for plan in [
        "behavior go { timeout 10s. execute { true -> wander. } }",
        "behavior go { execute { [resume, timeout(10s)] true -> wander. } }",
        "+!go <- wander ||| .wait(10s).",
        "+!go <- !roam[hard_deadline(10s)]. +!roam <- wander.",
        "behavior go { deadline 10s. execute { true -> .done. } terminate { wander } }",
    ] {
        let mut puppet = Puppet::new(&format!("!go. {plan} -!go."));
        puppet.pass(3_900);
        puppet.possess(&["wander"]);
        assert_eq!(puppet.pass(3_600_000) + &puppet.problems(), "", "{plan}");
        assert_eq!(puppet.release(), "start wander", "{plan}");
        assert_eq!((puppet.pass(5_900), puppet.tick()), (String::new(), "cancel wander".to_owned()), "{plan}");
    }
}

#[test]
fn a_reaction_is_dropped_if_what_it_reacts_to_has_passed() {
    for (reaction, has_lapsed) in [
        ("+wasp <- move_to(away).", true),
        ("+buzz : wasp <- move_to(away).", true),
        ("+buzz <- move_to(away).", false),
        ("+wasp <- !flee. behavior flee : wasp { execute { true -> move_to(away). } } -!flee.", true),
        ("!idle. behavior idle { persistent. execute { never -> wag. } emergency +wasp { move_to(away) } }", true),
        ("!idle. behavior idle { persistent. execute { never -> wag. } emergency +buzz { move_to(away) } }", false),
    ] {
        for stays in [false, true] {
            let mut puppet = Puppet::new(reaction);
            puppet.possess(&[]);
            assert_eq!(puppet.sense("wasp", true) + &puppet.event("buzz") + &puppet.sense("wasp", stays), "");
            let expected = if has_lapsed && !stays { "" } else { "start move_to(away)" };
            assert_eq!(puppet.release(), expected, "{reaction}");
        }
    }
}

/// Who starts what in a frame.
fn starts(puppet: &mut Puppet, frame: BodyFrame) -> Vec<(u64, String)> {
    puppet.frame(frame);
    let start = |(agent, command): &(u64, Command)| match command {
        Command::Start(_, action) => Some((*agent, action.to_string())),
        _ => None,
    };
    puppet.last.commands.iter().filter_map(start).collect()
}

fn giving(agent: u64, goal: &str) -> BodyFrame {
    let add = GoalChange::Add { id: agent, goal: term(goal), priority: None };
    BodyFrame { goals: vec![(agent, add)], ..BodyFrame::default() }
}

fn taking(agent: u64, is_taken: bool) -> BodyFrame {
    BodyFrame { possessions: vec![(agent, is_taken)], ..BodyFrame::default() }
}

#[test]
fn a_possessed_member_leaves_its_joint_behavior_whatever_its_rule() {
    for rule in ["true -> wander.", "true -> .together; wander.", "[resume] true -> wander."] {
        let mut puppet = Puppet::new(&format!("joint cards(Mate) {{ role Lead. role Mate. execute {{ {rule} }} }}"));
        puppet.frame(BodyFrame { spawns: vec![spawn(2)], ..giving(1, "cards(agent2)") });
        let cancelled = puppet.started.iter().map(|(id, _)| (*id, Report::Cancelled)).collect::<Vec<_>>();
        assert_eq!(puppet.frame(taking(2, true)), "cancel wander; cancel wander", "{rule}");
        let mut outcomes = puppet.last.outcomes.clone();
        puppet.frame(BodyFrame { reports: cancelled, ..BodyFrame::default() });
        outcomes.append(&mut puppet.last.outcomes);
        let endings = Vec::from_iter(outcomes.into_iter().map(|outcome| outcome.ending));
        assert_eq!(endings, [Ending::Failed(term("partner_left"))], "{rule}");
        assert_eq!(puppet.frame(taking(2, false)), "", "{rule}");
    }
}

#[test]
fn a_possessed_waiter_is_passed_over_and_keeps_its_place() {
    let mut puppet = Puppet::new(
        "is_a(booth, phone). behavior call { claims phone. execute { using(phone, P) -> move_to(P); .done. } }",
    );
    puppet.frame(BodyFrame { spawns: (2..=4).map(spawn).collect(), ..BodyFrame::default() });
    (1..=4).for_each(|agent| _ = puppet.frame(giving(agent, "call")));
    let hang_up = |puppet: &mut Puppet| {
        let reports = vec![(puppet.id("move_to(booth)"), Report::Succeeded)];
        Vec::from_iter(starts(puppet, BodyFrame { reports, ..BodyFrame::default() }).into_iter().map(|it| it.0))
    };
    puppet.frame(taking(2, true));
    puppet.pass(60_000);
    assert_eq!(hang_up(&mut puppet), [3]);
    puppet.world = thawed(&puppet.world);
    assert_eq!(puppet.frame(taking(2, false)), "");
    assert_eq!(hang_up(&mut puppet), [2]);
    puppet.frame(taking(4, true));
    assert_eq!(hang_up(&mut puppet), [0; 0]);
    assert_eq!(starts(&mut puppet, taking(4, false)), [(4, "move_to(booth)".to_owned())]);
}
