//! An agent that stands still while one of its rules or plans could act has a warning that says why.

use proptest::prelude::*;

use super::chaos::Chaos;
use super::invariants::Shown;
use super::programs::{Dice, program};
use super::{Puppet, seeded, term};
use crate::Report;
use crate::inspect::{AgentView, Verdict};

/// Longer than four rests and the wait for a warning.
const STANDSTILL: u64 = 150_000;

/// What could act, as the inspector works it out from present beliefs.
fn could_act(view: &AgentView) -> Vec<String> {
    let is_suspended = |text: &str| text.contains("suspended");
    let waiting = view.actions.iter().filter(|action| action.stage == "waiting" && !is_suspended(&action.waits_for));
    let mut able: Vec<String> = waiting.map(|action| format!("{}: {}", action.action, action.waits_for)).collect();
    for behavior in &view.behaviors {
        let why = behavior.switched_out.as_ref().map_or(&behavior.activity, |switch| &switch.reason);
        let earlier = behavior.rules.candidates.iter().take_while(|rule| rule.verdict != Verdict::Chosen);
        let mut ready = earlier.filter(|rule| matches!(rule.verdict, Verdict::Applies | Verdict::FailedBefore));
        // A queue is no fault, however long it is.
        let waits_for_others =
            behavior.company.iter().any(|line| line.contains("it waits for") || line.contains("queue"));
        let is_kept_out = matches!(behavior.phase, "" | "switched") && !waits_for_others;
        let has_rule = behavior.phase == "execute" && ready.any(|rule| !rule.reason().contains("uninterruptible"));
        able.extend(((is_kept_out || has_rule) && !is_suspended(why)).then(|| format!("{}: {why}", behavior.goal)));
    }
    able
}

/// Gives how many agents stood still, and how many of those could have acted.
fn check(seed: u64) -> (usize, usize) {
    let mut dice = Dice::new(seed);
    let source = Shown(format!("!g{}.\n{}", dice.below(3), program(seed, false)));
    let mut chaos = Chaos::new(&source.0, seed, true);
    for _ in 0..60 {
        if dice.chance(20) { chaos.jolt() } else { chaos.stir() }
    }
    let (mut still, mut able) = (0, 0);
    for name in chaos.idlers(STANDSTILL) {
        let view = chaos.world.portrait(&name).unwrap().explain();
        let could = could_act(&view);
        (still, able) = (still + 1, able + usize::from(!could.is_empty()));
        assert!(could.is_empty() || !view.agent.warning.is_empty(), "{name} is silent: {could:#?}\n{}", chaos.stacks());
    }
    (still, able)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn nobody_stands_still_in_silence(seed: u64) {
        check(seed);
    }
}

#[test]
fn the_random_runs_have_agents_that_are_stuck() {
    let (still, able) = (0..100).map(check).fold((0, 0), |all, one| (all.0 + one.0, all.1 + one.1));
    assert!(able >= 5 && still > able, "{able} of {still}");
}

#[test]
fn a_flag_lasts_as_long_as_its_cause() {
    let flag = |puppet: &mut Puppet, later| {
        puppet.time += later;
        puppet.tick();
        puppet.world.summary("agent1").unwrap().warning
    };
    let mut puppet = Puppet::new("!g. +!g <: done <- wander. +bell <- move_to(gate).");
    puppet.event("bell");
    assert_eq!(flag(&mut puppet, 20_000), "");
    assert!(flag(&mut puppet, 600_000).contains("behind the open action `wander`"));
    puppet.sense("done", true);
    assert_eq!(flag(&mut puppet, 0), "");

    let mut puppet = Puppet::new("!live. +!live <- move_to(a); !live. +bell <- !live.");
    puppet.report("move_to(a)", Report::Failed(term("blocked")));
    assert!(flag(&mut puppet, 600_000).contains("`live` has failed"));
    puppet.event("bell");
    assert_eq!(flag(&mut puppet, 0), "");
}

#[test]
fn a_warning_that_recurs_is_told_ever_more_rarely() {
    let mut puppet = Puppet::new("+e(N) <- !go(N). +!go(N) <- say(N).");
    let told = |number: &usize| {
        puppet.event(&format!("e({number})"));
        puppet.time += 800;
        puppet.report(&format!("say({number})"), Report::Failed(term("hoarse")));
        !puppet.last.problems.is_empty()
    };
    assert_eq!((0..1000).filter(told).collect::<Vec<_>>(), [0, 10, 70, 430]);
}
