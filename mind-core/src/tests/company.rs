//! Claims and joint behaviors, among several agents with random programs, failures, despawns, saves and reloads.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;

use super::chaos::Chaos;
use super::invariants::{Shown, assert_same, check_phases, runs};
use super::programs::{Dice, sociable_program};
use super::{Puppet, compile, fewer, loaded, seeded, term, thawed};
use crate::behaviors::company::joints;
use crate::behaviors::objects::reserving;
use crate::{BodyFrame, Percept, RunningActions, World};

const FRAMES: usize = 250;
const SEATS: [&str; 3] = ["is_a(stool, seat)", "is_a(bench, seat)", "slots(bench, 2)"];

/// What must hold between any two frames.
pub fn check(world: &mut World) {
    let (registry, is_busy) = (world.registry(), world.is_busy());
    let agents: Vec<_> = world.agents().map(|agent| agent.clone()).collect();
    let (mut holders, mut reserved) = (BTreeMap::<_, BTreeSet<_>>::new(), BTreeMap::<_, BTreeSet<_>>::new());
    let mut capacities = BTreeMap::new();
    for agent in &agents {
        assert!(
            is_busy || agent.upper().is_none_or(|upper| !upper.wishes.awaits_world),
            "{} has had no answer",
            agent.name
        );
        for running in agent.behaviors() {
            for (_, slot) in running.company.iter().flat_map(|company| &company.claims.booking.held) {
                holders.entry(slot.thing.clone()).or_default().insert(&agent.name);
                capacities
                    .entry(slot.thing.clone())
                    .and_modify(|it| *it = slot.capacity.min(*it))
                    .or_insert(slot.capacity);
            }
            for (_, slot) in reserving::booking(agent, running).unwrap_or_default().held {
                reserved.entry(slot.thing).or_default().insert(&agent.name);
            }
        }
        for entry in registry.entries_of(&agent.name) {
            assert!(agent.behavior(entry.stack).is_some(), "an ended behavior of {} holds or waits", agent.name);
            let overlooked = entry.waiting.as_ref().and_then(|it| registry.choose(&it.turn, &it.request));
            assert!(overlooked.is_none(), "{} waits for what is free", agent.name);
        }
        if let Some((id, members)) = joints::formed(agent).filter(|(id, _)| agent.running(*id).ending.is_none()) {
            for (name, stack) in members {
                let partner = agents.iter().find(|other| other.name == *name).and_then(|other| other.behavior(*stack));
                assert!(
                    partner.is_some_and(|it| it.ending.is_none()),
                    "{} waits for {name}, who has left {id:?}",
                    agent.name
                );
            }
        }
        assert!(agent.behaviors().filter(|it| it.joint().is_some_and(|joint| joint.is_formed())).count() <= 1);
    }
    for thing in holders.keys().chain(reserved.keys()) {
        let ((known, game), all) = (registry.holders(thing), holders.get(thing).into_iter().chain(reserved.get(thing)));
        assert_eq!(BTreeSet::from_iter(known), all.flatten().copied().collect(), "the holders of {thing}");
        let count = holders.get(thing).map_or(0, BTreeSet::len) as u32;
        assert!(count == 0 || count + game <= capacities[thing], "{thing} is held too often");
    }
}

pub fn run(source: &str, seed: u64, mut before_each: impl FnMut(&mut Chaos, usize)) -> Chaos {
    let (mut chaos, mut dice) = (Chaos::new(source, seed, true), Dice::new(seed / 3));
    chaos.crowd = 5;
    SEATS.iter().for_each(|seat| chaos.announce(seat, true));
    for frame in 0..FRAMES {
        before_each(&mut chaos, frame);
        chaos.stir();
        if dice.chance(4) {
            let thing = dice.pick(&["stool", "bench", "token(t0)"]);
            chaos.announce(&format!("game_claims({thing}, player)"), frame + 50 < FRAMES && dice.chance(40));
        }
        check(&mut chaos.world);
    }
    ["stool", "bench", "token(t0)"]
        .iter()
        .for_each(|thing| chaos.announce(&format!("game_claims({thing}, player)"), false));
    chaos
}

pub fn wind_up(mut chaos: Chaos) {
    assert!(chaos.calm_down(true), "something outlives its intention:\n{}", chaos.stacks());
    check(&mut chaos.world);
    assert_eq!(chaos.world.registry().size(), 0, "a claim outlives its behavior");
    chaos.close();
    runs(&chaos.trace).values().for_each(|phases| check_phases(phases));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_slot_is_held_too_often_or_too_long_and_nobody_waits_for_one_who_has_left(seed: u64) {
        let source = Shown(sociable_program(seed, false));
        wind_up(run(&source.0, seed, |_, _| ()));
    }

    #[test]
    fn no_claims_or_partners_deadlock(seed: u64) {
        let source = Shown(sociable_program(seed, true));
        let mut chaos = run(&source.0, seed, |_, _| ());
        // Rules that fail are tried again, so they may take turns for ever. That is no wait.
        let is_retrying = |chaos: &Chaos| chaos.log.iter().rev().take(60).any(|line| line.contains("failure("));
        let is_calm = chaos.calm_down(false);
        assert!(is_calm || chaos.has_logged_lately() && is_retrying(&chaos), "these wait for ever:\n{}", chaos.stacks());
    }
}

proptest! {
    #![proptest_config(fewer())]

    #[test]
    fn threads_checkpoints_and_saves_change_nothing(seed: u64) {
        let source = Shown(sociable_program(seed, false));
        let plain = run(&source.0, seed, |_, _| ());
        assert_same(&plain.log, &run(&source.0, seed, |chaos, frame| match frame % 14 {
            3 => chaos.world = thawed(&chaos.world),
            10 => chaos.world = loaded(&chaos.world, &source.0, RunningActions::Running),
            _ => chaos.world.set_threads(2 + frame % 3),
        }).log);
    }

    #[test]
    fn it_all_holds_across_reloads_and_saves_under_other_programs(seed: u64) {
        let versions = [seed, seed / 2].map(|seed| sociable_program(seed, false));
        let _shown = Shown(versions.join("// and then\n"));
        wind_up(run(&versions[0], seed, |chaos, frame| match frame % 40 {
            19 => chaos.world.add_mind("mind", compile(&versions[frame / 60 % 2])),
            39 => chaos.world = loaded(&chaos.world, &versions[frame / 50 % 2], RunningActions::Running),
            _ => {}
        }));
    }
}

#[test]
fn the_game_takes_a_seat_and_its_holder_finds_another() {
    let mut puppet = Puppet::new(
        "!dine. is_a(bench, seat). is_a(stool, seat). behavior dine { claims seat. execute { using(seat, S) -> eat(S). } }",
    );
    let first = puppet.started[0].1.clone();
    let (seat, other) = if first == "eat(bench)" { ("bench", "stool") } else { ("stool", "bench") };
    let mut claim = |seat: &str, holds| {
        let percept = Percept { agent: None, term: term(&format!("game_claims({seat}, player)")), holds };
        puppet.frame(BodyFrame { percepts: vec![percept], ..BodyFrame::default() })
    };
    assert_eq!(claim(seat, true), format!("cancel eat({seat}); start eat({other})"));
    assert_eq!(claim(other, true), format!("cancel eat({other})"));
    assert_eq!(claim(seat, false), format!("start eat({seat})"));
}

/// The properties above would pass on runs in which nothing happens.
#[test]
fn the_random_runs_queue_gather_and_part() {
    let (mut queued, mut formed, mut log) = (0, 0, String::new());
    for seed in 0..40 {
        let chaos = run(&sociable_program(seed, false), seed, |chaos, _| {
            for agent in chaos.world.agents() {
                queued += agent
                    .behaviors()
                    .filter(|it| it.company.as_ref().is_some_and(|it| it.claims.booking.is_queued))
                    .count();
                formed += usize::from(joints::formed(agent).is_some());
            }
        });
        log += &chaos.log.join("\n");
    }
    assert!(queued > 1000 && formed > 500, "{queued} queued, {formed} formed");
    assert_eq!(
        ["partner_left", "switched_out", "no_partner", "unavailable(token("].map(|reason| log.contains(reason)),
        [true; 4]
    );
}
