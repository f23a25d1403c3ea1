//! Scored rules: inertia, draws, and what a drifting score costs.

use super::programs::Dice;
use super::{Puppet, spawn, term, world};
use crate::{BodyFrame, Command, Percept, Report, Settings};

/// Both scores are drawn anew in each frame, within 5% of 1 and of 1.01.
fn switches(setting: &str) -> usize {
    let source =
        format!("!live. behavior live {{ {setting} persistent. execute {{ [score(S)] o(O, S) -> move_to(O). }} }}");
    let (mut puppet, mut dice, mut percepts) = (Puppet::new(&source), Dice::new(5), Vec::<Percept>::new());
    for _ in 0..2000 {
        let fresh = [("a", 1.0), ("b", 1.01)].map(|(name, score)| {
            let noisy = score * (0.95 + dice.below(1001) as f64 / 10_000.0);
            Percept { agent: Some(1), term: term(&format!("o({name}, {noisy})")), holds: true }
        });
        let gone =
            std::mem::replace(&mut percepts, fresh.to_vec()).into_iter().map(|it| Percept { holds: false, ..it });
        let cancels = puppet
            .last
            .commands
            .iter()
            .filter_map(|(_, it)| if let Command::Cancel(id) = it { Some(*id) } else { None });
        let reports = cancels.map(|id| (id, Report::Cancelled)).collect();
        puppet.frame(BodyFrame { percepts: gone.chain(fresh).collect(), reports, ..BodyFrame::default() });
    }
    puppet.started.len() - 1
}

#[test]
fn noise_on_two_near_scores_causes_a_tenth_of_the_switches_that_it_does_without_inertia() {
    let (with, without) = (switches(""), switches("inertia 0."));
    assert!(without > 500 && with * 10 <= without, "{with} and {without}");
}

#[test]
fn a_weighted_tier_draws_in_proportion_and_keeps_to_what_it_drew() {
    let source = "!live. behavior live { weighted. execute {
        [score(6)] true -> move_to(a). [score(3)] true -> move_to(b). [score(1)] .member(_, [1, 2, 3]) -> move_to(c). } }";
    let mut world = world(source, Settings::default());
    let answer = world.step(BodyFrame { spawns: (1..=2000).map(spawn).collect(), ..BodyFrame::default() });
    let count = |action| {
        answer.commands.iter().filter(|(_, it)| matches!(it, Command::Start(_, own) if *own == term(action))).count()
    };
    for (action, share) in [("move_to(a)", 1200), ("move_to(b)", 600), ("move_to(c)", 200)] {
        assert!(count(action).abs_diff(share) < 70, "{action}: {}", count(action));
    }
    world.recheck_everything();
    assert_eq!(world.step(BodyFrame { time: 100, ..BodyFrame::default() }).commands, []);
}

#[test]
fn drifting_scores_are_worked_out_in_turns_and_not_in_every_frame() {
    let source = "emotion hunger { rate 0.1. } !live. behavior live { rescore 1s. execute {
        [score(H)] emotion(hunger, H) -> eat(bread). [score(0.5)] true -> wander. } }";
    let mut world = world(source, Settings::default());
    world.step(BodyFrame { spawns: (1..=500).map(spawn).collect(), ..BodyFrame::default() });
    let mut switches = Vec::new();
    for time in (100..=8000).step_by(100) {
        assert!(world.next_time().is_none_or(|next| next > time - 100) && world.restless() == 0);
        let answer = world.step(BodyFrame { time, ..BodyFrame::default() });
        switches.extend(answer.commands.iter().filter(|(_, it)| matches!(it, Command::Cancel(_))).map(|_| time));
    }
    // Hunger beats 0.5 by a tenth after 5.5 s.
    assert_eq!((switches.len(), switches[0], switches[499]), (500, 5600, 6500));
    assert!(switches.chunk_by(|a, b| a == b).all(|frame| frame.len() < 100));
}

#[test]
fn the_curves_give_their_values() {
    let puppet = Puppet::new("");
    assert!(
        puppet.believes("math.exp(0) == 1 & math.abs(math.exp(1) - math.e) < 1e-12 & math.lerp(2, 4, 0.25) == 2.5")
    );
    assert!(puppet.believes("math.clamp(5, 0, 1) == 1 & math.clamp(-5, 0, 1) == 0 & math.clamp(0.5, 0, 1) == 0.5"));
}

#[test]
fn the_highest_score_runs_whichever_beliefs_have_changed_and_whatever_ran_meanwhile() {
    let source = "!live. behavior live { inertia 0. persistent. execute { alarm -> wander.
        [score(S)] a(S) -> move_to(a). [score(S)] b(S) -> move_to(b). [score(S)] o(O, S) -> move_to(O). } }";
    let (mut puppet, mut dice) = (Puppet::new(source), Dice::new(9));
    let (mut levels, mut has_alarm) = ([None::<usize>; 4], false);
    for _ in 0..1500 {
        let (which, mut percepts) = (dice.below(5), Vec::new());
        let mut sense = |text: String, holds| percepts.push(Percept { agent: Some(1), term: term(&text), holds });
        if let Some(start) = ["a(", "b(", "o(c, ", "o(d, "].get(which) {
            let new = (dice.below(6) > 0).then(|| 4 * (1 + dice.below(20)) + which);
            std::mem::replace(&mut levels[which], new).inspect(|old| sense(format!("{start}{old})"), false));
            new.inspect(|new| sense(format!("{start}{new})"), true));
        } else {
            has_alarm = !has_alarm;
            sense("alarm".to_owned(), has_alarm);
        }
        puppet.frame(BodyFrame { percepts, ..BodyFrame::default() });
        let cancels = puppet
            .last
            .commands
            .iter()
            .filter_map(|(_, it)| if let Command::Cancel(id) = it { Some(*id) } else { None });
        puppet
            .frame(BodyFrame { reports: cancels.map(|id| (id, Report::Cancelled)).collect(), ..BodyFrame::default() });
        let best =
            levels.iter().flatten().max().map(|level| format!("doing(move_to({}))", ["a", "b", "c", "d"][level % 4]));
        let doing = if has_alarm { "doing(wander)".to_owned() } else { best.unwrap_or("not doing(_)".to_owned()) };
        assert!(puppet.believes(&doing), "{doing} with {levels:?}");
    }
}
