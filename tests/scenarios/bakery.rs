//! Bea's first batches, with the sacks that Rolf takes and the mill that breaks.

use crate::play::{Deed, Play, play_at_once};
use std::collections::BTreeSet;

/// Each action, with what it uses up and what it makes.
const RECIPES: [(&str, &[&str], &str); 23] = [
    ("reap", &[], "grain"),
    ("draw", &[], "water"),
    ("split", &[], "log"),
    ("milk", &[], "milk"),
    ("collect", &[], "egg"),
    ("pick", &[], "apples"),
    ("buy", &[], "flour"),
    ("grind", &["grain"], "flour"),
    ("pound", &["grain"], "flour"),
    ("saw", &["log"], "plank"),
    ("mend", &["plank"], ""),
    ("stoke", &["log"], "heat"),
    ("churn", &["milk"], "butter"),
    ("stew", &["apples", "water"], "filling"),
    ("knead", &["flour", "water"], "dough"),
    ("roll", &["flour", "butter"], "pastry"),
    ("whisk", &["flour", "egg", "milk"], "batter"),
    ("bake_loaf", &["heat", "dough"], "loaf"),
    ("bake_pie", &["heat", "pastry", "filling"], "pie"),
    ("bake_cake", &["heat", "batter"], "cake"),
    ("sell_loaf", &["loaf"], ""),
    ("sell_pie", &["pie"], ""),
    ("sell_cake", &["cake"], ""),
];
/// In ticks, as all times here.
const MILL_BREAKS: u64 = 1300;

fn name(deed: &Deed) -> &str {
    deed.action.split('(').next().unwrap()
}

/// Each thing is there when it is used, and none is made while she still has one. Gives the recipes that she followed.
fn assert_nothing_is_wasted(play: &Play) -> BTreeSet<&'static str> {
    let (mut basket, mut followed) = (BTreeSet::new(), BTreeSet::new());
    for deed in play.all("bea", "") {
        assert!(!["lacking", "cold", "poor"].contains(&deed.ending.as_str()), "{deed:?}");
        if let Some(&(recipe, uses, makes)) = RECIPES.iter().find(|it| it.0 == name(deed) && deed.succeeded()) {
            assert!(uses.iter().all(|thing| basket.remove(thing)), "{deed:?}");
            assert!(makes.is_empty() || basket.insert(makes), "{deed:?}");
            followed.insert(recipe);
        }
    }
    followed
}

#[test]
fn the_baker_finds_another_way_when_the_sack_is_taken_or_the_mill_breaks() {
    let play = play_at_once("bakery", &["--ticks", "9000"]);
    assert_eq!(assert_nothing_is_wasted(&play).len(), RECIPES.len());
    let deeds: Vec<&Deed> = play.all("bea", "").into_iter().filter(|deed| name(deed) != "say").collect();

    // She turns round as Rolf takes the sack, and does not first walk up to the empty stall.
    let taken = play.first("rolf", "snatch").to;
    assert_eq!((deeds[0].action.as_str(), deeds[0].ending.as_str()), ("move_to(market)", "cancelled"));
    assert_eq!(deeds[1].action, "move_to(field)");
    assert!((taken..taken + 20).contains(&deeds[1].from), "{:?} after {taken}", deeds[1]);

    // The mill breaks as she carries grain to it. A new sack has come, and the grain is kept for the next batch.
    let turn = deeds.iter().position(|deed| deed.action == "move_to(mill)" && deed.ending == "cancelled").unwrap();
    assert!((MILL_BREAKS..MILL_BREAKS + 20).contains(&deeds[turn + 1].from), "{:?}", deeds[turn + 1]);
    let sources = ["reap", "buy", "grind", "pound", "mend"];
    let next: Vec<&str> = deeds[turn..].iter().map(|deed| name(deed)).filter(|it| sources.contains(it)).collect();
    assert_eq!(next[..2], ["buy", "pound"]);

    // Mending pays only when both flours of a batch are still to come.
    for batch in deeds.split(|deed| name(deed).starts_with("sell")) {
        let mut later = batch.iter().skip_while(|deed| !name(deed).starts_with("bake"));
        assert!(later.all(|deed| name(deed) != "mend"), "{batch:#?}");
    }
    assert!(play.count("ada", "eat") > 1 && play.count("hugo", "eat") > 1);
}

#[test]
fn nobody_is_stuck_after_mishaps() {
    for seed in ["1", "2"] {
        let play = play_at_once("bakery", &["--ticks", "8000", "--mishaps", "0.1", "--seed", seed]);
        assert_nothing_is_wasted(&play);
        assert!(play.all("bea", "").iter().any(|deed| deed.ending == "mishap"));
        for (agent, action) in [("bea", "sell"), ("rolf", "use_up"), ("ada", "eat"), ("hugo", "eat")] {
            let late = play.all(agent, action).into_iter().any(|deed| deed.succeeded() && deed.to > 4000);
            assert!(late, "{agent} did not {action} in the second half, with seed {seed}");
        }
    }
}
