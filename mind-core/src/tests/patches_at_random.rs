//! Random programs, saved at random moments and loaded under random patches.

use std::collections::BTreeSet;

use proptest::prelude::*;

use super::invariants::{Shown, assert_same, check_phases, run, runs};
use super::programs::{Dice, ERRANDS, EVENTS, FEELINGS, GOALS, program};
use super::snapshots::{end_in_order, interrupted};
use super::{Puppet, compile, fewer, loaded, seeded, thawed};
use crate::{Report, RunningActions};

/// Plans for goals and events that nothing posts.
fn unused_plans(seed: u64) -> String {
    let rename = |text: String, (old, count): (&str, usize)| {
        (0..count).fold(text, |text, number| text.replace(&format!("{old}{number}"), &format!("un{old}{number}")))
    };
    [("g", GOALS), ("e", EVENTS)]
        .into_iter()
        .fold(program(seed, false).replace(FEELINGS, "").replace(ERRANDS, ""), rename)
        .replace("+stop", "+halt")
}

/// Changes some steps and conditions, adds steps with new variables, and deletes rules and blocks.
fn patched(source: &str, dice: &mut Dice) -> String {
    let edits = [
        ("(0)", "(7)"),
        ("; ", "; New = 3; hone(New); "),
        (" <- ", " <- say(5); "),
        ("f1", "f2"),
        ("true ->", "thing(Y) ->"),
        (" -> ", " & thing(Z) -> "),
        ("priority(10)", "priority(30)"),
        ("needs axe", "needs saw"),
        ("behavior g5", "behavior h5"),
    ];
    let line = |line: &str| {
        let (old, new) = dice.pick(&edits);
        match dice.below(20) {
            0 if line.ends_with(" }") && line.contains(" { ") && !line.starts_with("emotion") => String::new(),
            0..6 if !line.starts_with("+stop") && !line.starts_with("effect") => line.replacen(old, new, 1) + "\n",
            _ => line.to_owned() + "\n",
        }
    };
    source.lines().map(line).collect()
}

const PLANS: usize = 7;

/// The steps of plans that form a binary tree, in which every action has a term of its own.
fn tree(dice: &mut Dice) -> Vec<Vec<String>> {
    let plan = |own: usize| {
        let mut steps: Vec<String> = (0..3)
            .map(|at| match dice.below(4) {
                0 => format!("for (.member(M{at}, [a, b])) {{ move_to(m({own}, {at}, M{at}, X)) }}"),
                1 => format!("if (X > 9) {{ move_to(m({own}, {at}, high)) }} else {{ move_to(m({own}, {at}, K)) }}"),
                _ => format!("move_to(m({own}, {at}, X))"),
            })
            .collect();
        for child in [2 * own + 1, 2 * own + 2].into_iter().filter(|child| *child < PLANS) {
            let step = format!("!p{child}(X, R{child}); move_to(m({own}, after, {child}, R{child}))");
            steps.insert(dice.below(steps.len() + 1), step);
        }
        steps
    };
    (0..PLANS).map(plan).collect()
}

fn text(plans: &[Vec<String>], edited: Option<usize>) -> String {
    let plan = |(own, steps): (usize, &Vec<String>)| {
        let context = if edited == Some(own) { "z(Z) & k(K)" } else { "k(K)" };
        format!("+!p{own}(A, r(R)) : {context} <- X = A + K; {}; R = X.\n", steps.join("; "))
    };
    let mut plans: Vec<String> = plans.iter().enumerate().map(plan).collect();
    plans.rotate_left(edited.unwrap_or(0));
    format!("k(4). z(0). !p0(1, _).\n{}", plans.concat())
}

/// Lets up to so many actions succeed.
fn obey(puppet: &mut Puppet, count: usize) {
    for _ in 0..count {
        let (_, action) = puppet.started.last().unwrap().clone();
        if puppet.report(&action, Report::Succeeded).is_empty() {
            return assert_eq!(puppet.problems(), "");
        }
    }
}

proptest! {
    #![proptest_config(fewer())]

    #[test]
    fn a_patch_to_plans_that_the_run_never_uses_leaves_it_the_same(seed: u64) {
        let source = Shown(program(seed, false));
        let straight = run(&(source.0.clone() + &unused_plans(seed / 2)), seed, true, |_| ());
        let broken = interrupted(&(source.0.clone() + &unused_plans(seed / 2)), seed, |chaos, dice| {
            let new = unused_plans(dice.below(1000) as u64) + &source.0;
            chaos.world = loaded(&chaos.world, &new, RunningActions::Running);
        });
        assert_same(&straight.commands, &broken.commands);
    }

    #[test]
    fn a_reload_that_changes_no_meaning_leaves_the_run_the_same(seed: u64) {
        let source = Shown(program(seed, false));
        let reloaded = interrupted(&source.0, seed, |chaos, _| chaos.world.add_mind("mind", compile(&source.0)));
        assert_same(&run(&source.0, seed, true, |_| ()).commands, &reloaded.commands);
    }

    #[test]
    fn under_any_patch_every_action_phase_and_goal_ends_once(seed: u64) {
        let mut source = Shown(program(seed, false));
        let first = source.0.clone();
        let chaos = end_in_order(interrupted(&first, seed, |chaos, dice| {
            let new = patched(&first, dice);
            source.0 += &format!("// and then\n{new}");
            match dice.chance(70) {
                true => chaos.world = loaded(&chaos.world, &new, RunningActions::Running),
                false => chaos.world.add_mind("mind", compile(&new)),
            }
            chaos.world = thawed(&chaos.world);
            chaos.stir();
            chaos.world = thawed(&chaos.world);
        }));
        runs(&chaos.trace).values().for_each(|phases| check_phases(phases));
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_finished_step_runs_twice_outside_the_goal_that_starts_again(seed: u64) {
        let mut dice = Dice::new(seed);
        let (mut plans, edited) = (tree(&mut dice), dice.below(PLANS));
        let old = text(&plans, None);
        let at = dice.below(plans[edited].len() + 1);
        plans[edited].insert(at, format!("New = Z + X; move_to(m({edited}, new, New))"));
        let new = Shown(text(&plans, Some(edited)));

        let [mut straight, mut broken] = [(); 2].map(|()| Puppet::new(&old));
        obey(&mut straight, 1000);
        obey(&mut broken, dice.below(straight.started.len()));
        broken.load(&new.0);
        let has_restarted = !broken.last.problems.is_empty();
        assert!(!has_restarted || broken.problems().contains(&format!("+!p{edited}(")), "{}", broken.problems());
        obey(&mut broken, 1000);

        let is_below = |plan: usize| std::iter::successors(Some(plan), |own| Some(own.checked_sub(1)? / 2)).any(|own| own == edited);
        let may_repeat = |action: &str| has_restarted && (0..PLANS).any(|plan| is_below(plan) && action.starts_with(&format!("move_to(m({plan},")));
        let steps = |puppet: &Puppet| -> Vec<String> { puppet.started.iter().map(|(_, action)| action.clone()).filter(|action| !action.contains("new")).collect() };
        let once = |puppet: &Puppet| -> Vec<String> { steps(puppet).into_iter().filter(|action| !may_repeat(action)).collect() };
        assert_eq!(once(&broken), once(&straight));
        assert_eq!(BTreeSet::from_iter(steps(&broken)), BTreeSet::from_iter(steps(&straight)));
    }
}
