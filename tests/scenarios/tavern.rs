//! The tavern's first day and night. `TAVERN_TICKS` and `TAVERN_SEEDS` give longer runs, and scripts/soak.py watches memory.

use crate::play::{Deed, Play, play_at_once};

const GUESTS: [&str; 7] = ["ada", "bram", "cleo", "dirk", "edda", "hugo", "finn"];
const STOOLS: usize = 4;
/// In ticks, as all times here. The world begins at eleven.
const DAY: u64 = 7200;
const MIDNIGHT: u64 = 3900;
/// Just before opening time.
const MORNING: u64 = 6250;
/// From getting a stool to leaving it, if nothing goes wrong. A run of bad luck has no such bound.
const LONGEST_MEAL: u64 = 2400;
/// Two mouths tell it, each for a minute.
const RUMOUR: u64 = 2500;

/// Gives each run with its length.
fn runs(flags: &[&str]) -> impl Iterator<Item = (Play, u64)> {
    let ticks = std::env::var("TAVERN_TICKS").map_or(DAY, |ticks| ticks.parse().unwrap());
    let seeds = std::env::var("TAVERN_SEEDS").map_or(1, |seeds| seeds.parse().unwrap());
    (1..=seeds).map(move |seed: u64| {
        println!("seed {seed}");
        let length = ["--seed", &seed.to_string(), "--ticks", &ticks.to_string()];
        (play_at_once("tavern", &[&length, flags].concat()), ticks)
    })
}

/// From when to when the guest held a stool.
fn stays(play: &Play, guest: &str, end: u64) -> Vec<(u64, u64)> {
    let mut stays = Vec::new();
    for line in play.lines.iter().filter(|line| line["agent"] == guest && line["behavior"] == "take_a_seat") {
        let tick = line["tick"].as_u64().unwrap();
        if line["phase"] == "init" {
            stays.push((tick, end));
        } else if let Some((_, to)) = stays.last_mut().filter(|_| line["kind"] == "behavior_ended") {
            *to = tick.min(*to);
        }
    }
    stays
}

fn assert_all_are_served(play: &Play, end: u64, longest: u64) {
    let mut all = Vec::new();
    for guest in GUESTS {
        let meals: Vec<&Deed> = play.all(guest, "enjoy").into_iter().filter(|deed| deed.succeeded()).collect();
        for (from, to) in stays(play, guest, end) {
            let had = meals.iter().filter(|meal| (from + 1..=to).contains(&meal.to)).count();
            assert!(to - from < longest && (had == 1 || to == end), "{guest} had {had} from {from} to {to}");
            all.push(from..to);
        }
    }
    let fullest = all.iter().map(|stay| all.iter().filter(|other| other.contains(&stay.start)).count()).max();
    assert_eq!(fullest, Some(STOOLS));
    let made = play.count("greta", "cook") + play.count("otto", "pour");
    let enjoyed: usize = GUESTS.iter().map(|guest| play.count(guest, "enjoy")).sum();
    assert!((enjoyed..=enjoyed + STOOLS).contains(&made), "{made} made, {enjoyed} enjoyed");
}

/// Each day, everybody gets something done, and then goes to bed.
fn assert_nobody_is_stuck(play: &Play, end: u64) {
    let staff = [("otto", "pour"), ("otto", "ring"), ("greta", "cook"), ("wren", "let_go")];
    for (agent, duty) in staff.into_iter().chain(GUESTS.map(|guest| (guest, "enjoy"))) {
        let (done, sleeps) = (play.all(agent, duty), play.all(agent, "sleep"));
        for morning in (MORNING..end).step_by(DAY as usize) {
            let (day, night) = (morning.saturating_sub(DAY)..morning, morning - (MORNING - MIDNIGHT)..morning);
            assert!(
                done.iter().any(|deed| deed.succeeded() && day.contains(&deed.to)),
                "{agent}: no {duty} in {day:?}"
            );
            assert!(sleeps.iter().any(|deed| night.contains(&deed.from)), "{agent}: no sleep in {night:?}");
        }
    }
}

#[test]
fn every_guest_who_stays_is_served_and_a_rumour_spreads_and_fades() {
    for (play, end) in runs(&[]) {
        assert_all_are_served(&play, end, LONGEST_MEAL);
        assert_nobody_is_stuck(&play, end);

        let accusals: Vec<&Deed> = play.deeds.iter().filter(|deed| deed.action == "accuse(finn)").collect();
        let grudge = play.ticks_of(&accusals[0].agent, "belief", "grudge(finn)");
        assert!(grudge[0] == accusals[0].from && grudge[1] < grudge[0] + DAY, "{grudge:?}");

        let gossip: Vec<&Deed> = play.deeds.iter().filter(|deed| deed.action.contains("he cheats")).collect();
        assert!(gossip.iter().any(|told| told.agent != accusals[0].agent), "{gossip:#?}");
        for told in gossip {
            assert!(accusals.iter().any(|it| (it.from..it.from + RUMOUR).contains(&told.from)), "{told:?}");
        }
    }
}

#[test]
fn mishaps_leave_no_guest_unserved_and_nobody_stuck() {
    for (play, end) in runs(&["--mishaps", "0.1"]) {
        assert!(play.deeds.iter().any(|deed| deed.ending == "mishap"));
        assert_all_are_served(&play, end, DAY);
        assert_nobody_is_stuck(&play, end);
    }
}
