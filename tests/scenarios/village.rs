//! The village's first day. scripts/soak.py watches it for much longer.

use crate::play::{Play, folder, play};

/// Some time after dusk.
const NIGHT: u64 = 3200;

fn day(flags: &[&str]) -> Play {
    play(&folder("village"), &[&["--ticks", &NIGHT.to_string()], flags].concat())
}

/// What the agent did before it first set out for a tool.
fn search<'a>(play: &'a Play, agent: &str, tool: &str) -> Vec<&'a str> {
    let found = play.first(agent, &format!("move_to({tool}")).from;
    play.all(agent, "").into_iter().filter(|deed| deed.from < found).map(|deed| deed.action.as_str()).collect()
}

#[test]
fn villagers_search_in_their_own_ways_share_tools_and_tidy_up_at_dusk() {
    let [full, plain] = std::thread::scope(|threads| {
        [&[][..], &["--plain-hrp"]].map(|flags| threads.spawn(|| day(flags))).map(|thread| thread.join().unwrap())
    });
    assert_eq!(search(&full, "kit", "can"), ["wander"]);
    assert!(search(&full, "mia", "hoe").ends_with(&["move_to(well)", "look_around", "move_to(barn)"]));
    assert!(full.all("mia", "wander").is_empty());
    for gardener in ["mia", "kit"] {
        assert!(full.count(gardener, "water") >= 3 && full.count(gardener, "pick_up(hoe1)") > 0, "{gardener}");
    }
    for person in ["mia", "kit", "ulf", "bo"] {
        assert!(full.count(person, "eat") > 0, "{person}");
    }
    for play in [&full, &plain] {
        assert_eq!(play.total("objects out of place"), "0");
        for agent in ["mia", "kit", "ulf", "bo", "rex", "pip"] {
            assert_eq!(play.first(agent, "sleep").to, NIGHT, "{agent}");
        }
    }
    // A lumberjack keeps the whetstone until dusk. Under plain HRP he takes it back after each use.
    let returns = |play: &Play| {
        let all = play.deeds.iter().filter(|deed| deed.action == "put_down(whetstone1)");
        all.filter(|deed| deed.from < 2600).count()
    };
    assert!(full.count("ulf", "hone") + full.count("bo", "hone") > 0);
    assert!(returns(&full) == 0 && returns(&plain) > 0);
}
