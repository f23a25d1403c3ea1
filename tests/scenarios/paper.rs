//! The eight scenarios of Plch's problems. Each test finds its point in the trace, beside that of plain HRP.

use crate::play::{Deed, Play, folder, play};
use std::fs;

/// SF-HRP and the control. Their row in the docs must be current, and both must tidy up.
fn both(scenario: &str) -> [Play; 2] {
    let flags = ["--seed", "1", "--ticks", "10000", "--plain-hrp"];
    let plays = [&flags[..4], &flags].map(|flags| play(&folder(scenario), flags));
    let labels = ["goals achieved", "ticks taken", "distance walked", "tool handlings", "objects out of place"];
    let cells = labels.map(|label| {
        let figures = plays.each_ref().map(|play| play.total(label).split([',', '(', 'm']).next().unwrap().trim());
        figures.join(" / ")
    });
    let row = format!("| `{scenario}` | {} |", cells.join(" | "));
    let docs = fs::read_to_string(folder("../docs/scenarios.md")).unwrap();
    assert!(docs.contains(&row), "docs/scenarios.md lacks this row; run scripts/compare --write\n{row}");
    for play in &plays {
        assert_ne!(play.total("ticks taken"), "10000", "it never ended");
    }
    assert_eq!(plays[0].total("objects out of place"), "0");
    plays
}

/// The names of those of the agent's successful actions that are listed, with repeats merged.
fn outline<'a>(play: &Play, agent: &str, beginnings: &[&'a str]) -> Vec<&'a str> {
    let done = play.all(agent, "").into_iter().filter(|deed| deed.succeeded());
    let mut outline: Vec<_> =
        done.filter_map(|deed| beginnings.iter().copied().find(|it| deed.action.starts_with(it))).collect();
    outline.dedup();
    outline
}

#[test]
fn woodcutter_warrior_never_stows_the_axe_for_a_fight() {
    let [full, plain] = both("woodcutter-warrior");
    let course =
        |play| outline(play, "ulf", &["chop", "strike", "stow(axe", "wield(axe", "wield(shield", "stow(shield"]);
    let fight = ["wield(shield", "strike", "stow(shield", "chop"];
    assert_eq!(course(&full), [&["wield(axe", "chop"][..], &fight, &fight, &["stow(axe"]].concat());
    assert_eq!(course(&plain)[..6], ["wield(axe", "chop", "stow(axe", "wield(axe", "wield(shield", "strike"]);
    assert_eq!([full.total("goals achieved"), plain.total("goals achieved")], ["1 of 1"; 2]);
}

#[test]
fn deep_preparation_makes_one_trip_to_the_shed_before_cleanup() {
    let [full, plain] = both("deep-preparation");
    let course = |play| outline(play, "ulf", &["pick_up", "put_down", "chop", "hone"]);
    assert_eq!(course(&full), ["pick_up", "chop", "hone", "chop", "hone", "chop", "put_down"]);
    let errand = ["chop", "pick_up", "hone", "put_down"];
    assert_eq!(course(&plain), [&["pick_up"][..], &errand, &errand, &["chop", "put_down"]].concat());
}

#[test]
fn cross_plan_makes_one_trip_to_the_shed_for_two_jobs() {
    let [full, plain] = both("cross-plan");
    let course = |play| outline(play, "greta", &["pick_up", "put_down", "sow", "trim"]);
    assert_eq!(course(&full), ["pick_up", "sow", "trim", "put_down"]);
    assert_eq!(course(&plain), ["pick_up", "sow", "pick_up", "trim", "put_down"]);
}

#[test]
fn cleanup_leaves_a_childs_tool_with_its_parent() {
    let [full, plain] = both("cleanup");
    let course = |play| outline(play, "greta", &["pick_up(spade", "put_down(spade", "dig", "sow"]);
    assert_eq!(course(&full), [&["pick_up(spade"][..], &["dig", "sow"].repeat(3), &["put_down(spade"]].concat());
    assert_eq!(course(&plain), ["pick_up(spade", "dig", "put_down(spade", "sow"].repeat(3));
}

#[test]
fn chaining_does_the_job_for_the_tool_in_hand_first() {
    let [full, plain] = both("chaining");
    let course = |play| outline(play, "greta", &["pick_up(can", "water(rose", "water(bean", "sweep"]);
    assert_eq!(course(&full), ["pick_up(can", "water(rose", "water(bean", "sweep"]);
    assert_eq!(course(&plain), ["pick_up(can", "water(rose", "sweep", "pick_up(can", "water(bean"]);
}

#[test]
fn new_orders_are_followed_as_they_come() {
    let [full, plain] = both("new-orders");
    assert_eq!(outline(&full, "hal", &["chop", "water", "sweep"]), ["chop", "water", "sweep", "water", "chop"]);
    for play in [&full, &plain] {
        assert_eq!(play.total("goals achieved"), "2 of 3, 1 dropped");
        for verb in ["prioritise", "drop"] {
            let tick = play.ticks_of("hal", "order", verb)[0];
            assert!(play.deeds.iter().any(|deed| deed.to == tick && deed.ending == "cancelled"), "{verb}");
        }
    }
    let dropped = full.ticks_of("hal", "order", "drop")[0];
    assert_eq!(full.first("hal", "say(\"No more wood").from, dropped);
    assert!(full.first("hal", "put_down(axe").from > dropped);
    assert!(full.count("hal", "pick_up") <= plain.count("hal", "pick_up"));
}

#[test]
fn dinner_fails_before_any_action_while_the_spoon_is_taken() {
    let [full, plain] = both("dinner");
    let asked = full.ticks_of("ben", "order", "give")[0];
    let returned = full.first("ada", "put_down(spoon1)").to;
    let meanwhile: Vec<&Deed> = full.all("ben", "").into_iter().filter(|deed| deed.from < returned).collect();
    assert_eq!(meanwhile, [full.first("ben", "say")]);
    assert_eq!(meanwhile[0].from, asked);
    for diner in ["ada", "ben"] {
        let course = ["pick_up(fork", "pick_up(knife", "pick_up(spoon", "eat", "put_down"];
        assert_eq!(outline(&full, diner, &course), course);
    }
    // The control keeps the object list, and has no use for anything else here.
    assert_eq!(plain.deeds, full.deeds);
}

#[test]
fn emergency_dodges_whistles_and_ends_in_joy_and_anger() {
    let [full, plain] = both("emergency");
    let thrown = full.ticks_of("ulf", "event", "incoming(hatchet1)")[0];
    let dodge = full.first("ulf", "dodge(hatchet1)");
    assert_eq!((dodge.from, dodge.succeeded()), (thrown, true));
    assert!(full.all("ulf", "stow").iter().all(|stow| stow.from > dodge.to), "an emergency skips switch_out");
    assert!(full.ticks_of("ulf", "event", "hit(hatchet1)").is_empty());

    let whistle = full.first("ulf", "whistle");
    assert_eq!((whistle.from, whistle.to), (full.first("ulf", "move_to(well)").from, full.first("ulf", "sip").to));
    let feelings = |play: &Play| ["ulf", "bo"].map(|agent| outline(play, agent, &["cheer", "rage"]));
    assert_eq!(feelings(&full), [["cheer"], ["rage"]]);

    // The flag leaves written phases alone, so the control for those is the same behavior with `execute` only.
    assert_eq!(plain.deeds, full.deeds);
    let bare = without_phases("emergency", "lumberjack.asl");
    assert_eq!(bare.ticks_of("ulf", "event", "hit(hatchet1)").len(), 1);
    assert!(bare.all("ulf", "whistle").is_empty() && feelings(&bare).concat().is_empty());
}

fn without_phases(scenario: &str, program: &str) -> Play {
    let copy = tempfile::TempDir::new().unwrap();
    for file in fs::read_dir(folder(scenario)).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), copy.path().join(file.file_name())).unwrap();
    }
    let text = fs::read_to_string(copy.path().join(program)).unwrap();
    let is_phase = |line: &str| ["emergency", "switched", "terminate"].iter().any(|it| line.trim().starts_with(it));
    fs::write(copy.path().join(program), text.lines().filter(|line| !is_phase(line)).collect::<Vec<_>>().join("\n"))
        .unwrap();
    play(copy.path(), &["--plain-hrp", "--ticks", "10000"])
}

#[test]
fn errands_go_in_one_round_with_each_tool_fetched_once() {
    let [full, plain] = both("errands");
    let walked = |play: &Play| play.total("distance walked").trim_end_matches(" m").parse::<f64>().unwrap();
    assert_eq!([full.total("goals achieved"), plain.total("goals achieved")], ["6 of 6"; 2]);
    assert_eq!([full.count("pia", "pick_up"), plain.count("pia", "pick_up")], [4, 6]);
    assert!(walked(&full) < 0.5 * walked(&plain), "{} against {}", walked(&full), walked(&plain));
}
