//! The thief's first robbery, by his own mind and under the player's clicks.

use crate::play::{Deed, Play, folder, play_at_once};
use std::collections::BTreeSet;
use std::fs;

const GUARDS: [&str; 4] = ["ada", "bram", "cole", "dirk"];

/// The ticks at which a guard came to hold this belief of an emotion.
fn came_to(play: &Play, guard: &str, belief: &str) -> Vec<u64> {
    let lines = play.lines.iter().filter(|line| line["agent"] == guard && line["belief"] == belief);
    lines.filter(|line| line["holds"] == "true").map(|line| line["tick"].as_u64().unwrap()).collect()
}

fn by_guards<'a>(play: &'a Play, action: &str) -> Vec<&'a Deed> {
    play.deeds.iter().filter(|deed| GUARDS.contains(&deed.agent.as_str()) && deed.action.starts_with(action)).collect()
}

/// The most guards that were in a turn of attack at the end of any tick.
fn most_attackers(play: &Play) -> usize {
    let (mut attackers, mut most) = (Vec::new(), 0);
    for tick in play.lines.chunk_by(|a, b| a["tick"] == b["tick"]) {
        for line in tick.iter().filter(|line| line["behavior"].as_str().is_some_and(|it| it.starts_with("attack"))) {
            attackers.retain(|&agent| agent != &line["agent"]);
            attackers.extend((line["phase"] == "execute").then_some(&line["agent"]));
        }
        most = most.max(attackers.len());
    }
    most
}

/// Plays a copy in which this text of the world is replaced.
fn edited(old: &str, new: &str, ticks: &str) -> Play {
    let copy = tempfile::tempdir().unwrap();
    for file in ["world.toml", "guard.asl", "guest.asl", "thief.asl"] {
        let text = fs::read_to_string(folder("heist").join(file)).unwrap();
        fs::write(copy.path().join(file), text.replacen(old, new, 1)).unwrap();
    }
    play_at_once(copy.path().to_str().unwrap(), &["--ticks", ticks])
}

fn shows_it_all(flags: &[&str]) {
    let play = play_at_once("heist", &[&["--ticks", "1500"], flags].concat());

    let feelings = play.lines.iter().filter(|line| line["kind"] == "emotion" && line["agent"] != "fox");
    let beliefs: BTreeSet<&str> = feelings.map(|line| line["belief"].as_str().unwrap()).collect();
    assert_eq!(beliefs, BTreeSet::from(["wanted(fox)", "wary(fox)"]));
    assert!(play.count("lady", "admire") > 0 && play.count("earl", "admire") > 0);

    // One guard makes up his own mind, and his call brings the rest.
    let call = by_guards(&play, "shout")[0];
    assert!(came_to(&play, &call.agent, "wary(fox)")[0] < call.from);
    for guard in GUARDS {
        assert!(came_to(&play, guard, "wanted(fox)")[0] <= call.from + 2, "{guard}");
    }

    assert_eq!(most_attackers(&play), 2);
    assert!(GUARDS.iter().filter(|guard| play.count(guard, "strike(fox)") > 0).count() > 2, "they take turns");
    let blows = [by_guards(&play, "strike"), by_guards(&play, "fall_back")].concat();
    let waits = |deed: &&Deed| {
        let others = blows.iter().filter(|blow| blow.overlaps(deed) && blow.agent != deed.agent);
        BTreeSet::from_iter(others.map(|blow| &blow.agent)).len() >= 2
    };
    assert!(by_guards(&play, "menace").iter().any(waits));

    let gone = play.first("fox", "vanish").to;
    assert!(by_guards(&play, "run_to(at(").iter().any(|deed| deed.from > gone && deed.succeeded()));
    let poke = by_guards(&play, "poke")[0];
    let walks = by_guards(&play, &poke.action.replace("poke", "move_to"));
    assert!(poke.from > gone && walks.iter().any(|walk| walk.agent != poke.agent && walk.to <= poke.from));
    assert!(play.count("fox", "stash") > 0);
}

#[test]
fn guards_suspect_the_thief_alone_call_each_other_attack_by_twos_and_search() {
    shows_it_all(&[]);
}

#[test]
fn they_do_so_through_mishaps() {
    for seed in ["1", "2", "3"] {
        shows_it_all(&["--mishaps", "0.1", "--seed", seed]);
    }
}

#[test]
fn the_thief_hides_where_a_mark_leads_him_and_one_guard_looks_into_a_pebble() {
    let clicks = "[[rules]]\nat = 1\ndo = [\"add mark at holly\", \"add pebble at laurel\"]\n\n[[rules]]";
    let play = edited("[[rules]]", clicks, "400");
    let walk = play.first("fox", "follow(mark1)");
    let rest = play.first("fox", "hide(holly)");
    assert!(walk.succeeded() && walk.to <= rest.from && rest.to - walk.to == 120, "{walk:?} {rest:?}");
    assert!(play.all("fox", "sneak_to").iter().any(|deed| deed.from >= rest.to));
    let curious: BTreeSet<&str> = by_guards(&play, "move_to(pebble1)").iter().map(|deed| &*deed.agent).collect();
    assert_eq!(curious.len(), 1);
}

#[test]
fn the_successor_of_a_beaten_thief_is_a_stranger_to_the_guards() {
    let play = edited("Target.health -= 1", "Target.health = 0", "1200");
    let caught = play.ticks_of("fox", "kind", "despawn")[0];
    let noticed = GUARDS.iter().flat_map(|guard| came_to(&play, guard, "wary(thief1)")).min().unwrap();
    assert!(noticed > caught + 200, "not before he has walked to the court");
    assert!(by_guards(&play, "strike(thief1)").iter().any(|deed| deed.succeeded()));
}
