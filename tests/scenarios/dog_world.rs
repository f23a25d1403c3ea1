use crate::common;
use crate::play::{Play, folder, play, play_against, play_at_once};
use crate::tap::tap;
use mindwire_proto::v1::attach_request::Payload;
use std::collections::BTreeSet;
use std::fs;
use tempfile::TempDir;

/// The real dog.asl and the real world, but with this cast and no new food.
pub fn stage(cast: &str) -> TempDir {
    let world = fs::read_to_string(folder("dog-world").join("world.toml")).unwrap();
    let world = world[..world.find("[[agents]]").unwrap()].replace("count(food) < 4", "count(food) < 0");
    let stage = TempDir::new().unwrap();
    fs::write(stage.path().join("world.toml"), format!("{cast}\n{world}")).unwrap();
    fs::copy(folder("dog-world").join("dog.asl"), stage.path().join("dog.asl")).unwrap();
    stage
}

fn staged(cast: &str, ticks: &str) -> Play {
    play(stage(cast).path(), &["--ticks", ticks])
}

const ONE_BOWL: &str = r#"
    objects = [{ name = "bowl", kind = "food", at = [15, 10] }]
    agents = [{ name = "ada", body = "dog", personality = "placid", at = [10, 10] }]
"#;

#[test]
fn two_processes_act_as_one_does_and_another_seed_differs() {
    let flags = |seed| ["--ticks", "3000", "--seed", seed];
    let apart = play(&folder("dog-world"), &flags("1"));
    assert!(apart.deeds.len() > 200);
    assert_eq!(apart.deeds, play_at_once("dog-world", &flags("1")).deeds);
    assert_eq!(apart.total("ticks taken"), "3000");

    let other = play(&folder("dog-world"), &flags("2"));
    assert_ne!(apart.deeds, other.deeds);
    [apart, other].iter().for_each(assert_lively);
}

fn assert_lively(play: &Play) {
    let verbs = |from: u64, to: u64| -> BTreeSet<&str> {
        let deeds = play.deeds.iter().filter(|deed| (from..to).contains(&deed.from));
        deeds.filter_map(|deed| deed.action.split('(').next()).collect()
    };
    let everything = BTreeSet::from(["bark", "eat", "move_to", "run_from", "wag", "wander"]);
    assert_eq!(verbs(0, 200), everything, "in the first ten seconds");
    assert_eq!(verbs(1500, 3000), everything, "in the second half");
    for dog in ["rex", "biscuit", "pip", "luna", "otto"] {
        assert!(play.count(dog, "eat") > 0, "{dog} never ate");
    }
}

#[test]
fn a_walk_is_started_and_then_succeeds() {
    let play = staged(ONE_BOWL, "100");
    let walk = play.first("ada", "move_to(bowl)");
    // Four metres from nose to bowl, at 1.9 a second and 20 ticks.
    assert_eq!((walk.from, walk.to, walk.succeeded()), (0, 43, true));
    assert_eq!(play.first("ada", "eat(bowl)").from, walk.to);
}

#[test]
fn a_walk_fails_because_another_dog_ate_the_food_and_the_dog_finds_other_food() {
    let cast = r#"
        objects = [
            { name = "bowl", kind = "food", at = [15, 10], values.bites = 1 },
            { name = "spare", kind = "food", at = [8, 6] },
        ]
        agents = [
            { name = "ada", body = "dog", personality = "placid", at = [11, 10], smell = 9 },
            { name = "bob", body = "dog", personality = "placid", at = [16, 10] },
        ]
    "#;
    let play = staged(cast, "200");
    let (walk, meal) = (play.first("ada", "move_to(bowl)"), play.first("bob", "eat(bowl)"));
    assert!(meal.succeeded());
    assert_eq!((walk.ending.as_str(), walk.to), ("gone", meal.to + 1));
    assert!(play.first("ada", "move_to(spare)").from > walk.to);
    assert!(play.first("ada", "eat(spare)").succeeded());
}

#[test]
fn a_bark_aborts_a_walk() {
    let cast = r#"
        objects = [{ name = "bowl", kind = "food", at = [15, 10] }]
        agents = [
            { name = "pip", body = "dog", at = [10, 10], personality = { fear.frightened = 0.15 } },
            { name = "rex", body = "dog", at = [8, 7], personality = "fierce" },
        ]
    "#;
    let play = staged(cast, "60");
    let (walk, bark) = (play.first("pip", "move_to(bowl)"), play.first("rex", "bark(pip)"));
    assert_eq!(play.ticks_of("pip", "event", "barked_at(rex)"), [bark.to]);
    assert_eq!((walk.from, walk.to, walk.ending.as_str()), (0, bark.to, "cancelled"));
    assert_eq!(play.first("pip", "run_from(rex)").from, walk.to);
}

#[test]
fn a_dog_wags_while_it_walks() {
    let cast = ONE_BOWL
        .replace("[10, 10] }", r#"[10, 10] }, { body = "dog", personality = "placid", at = [12, 7], speed = 0.1 }"#);
    let play = staged(&cast, "60");
    let (walk, wag) = (play.first("ada", "move_to(bowl)"), play.first("ada", "wag"));
    assert!(walk.succeeded() && wag.overlaps(walk) && wag.to >= walk.to, "{walk:?} {wag:?}");
}

#[test]
fn nothing_is_said_while_the_senses_are_unchanged() {
    let stage = stage(ONE_BOWL);
    let (_server, url) = common::mind_server(stage.path(), "0");
    let (url, heard) = tap(&url);
    let play = play_against(&url, stage.path(), &["--ticks", "300"]);
    let frame = |message| if let Payload::Frame(frame) = message { Some(frame) } else { None };
    let frames: Vec<_> = heard.join().unwrap().into_iter().filter_map(frame).collect();
    assert_eq!(frames.last().unwrap().tick, 300);

    // The bowl is smelled in every tick of the walk and the meal. The wire hears of it as it comes and as it goes.
    let percepts = frames.iter().flat_map(|frame| frame.percepts.iter().map(|percept| (frame.tick, percept.removed)));
    assert_eq!(percepts.collect::<Vec<_>>(), [(0, false), (play.all("ada", "eat(bowl)")[2].to, true)]);
    let walk = play.first("ada", "move_to(bowl)");
    let on_the_way: Vec<_> = frames.iter().filter(|frame| (walk.from + 2..walk.to).contains(&frame.tick)).collect();
    assert!(on_the_way.len() > 30);
    assert!(on_the_way.iter().all(|frame| frame.events.is_empty() && frame.reports.is_empty()));
}

fn barking_match(ada_is_frightened_at: f64, bob_is_frightened_at: f64) -> Play {
    let dog = |name, x, threshold| {
        let personality = format!("{{ aggression.start = 0.7, fear.frightened = {threshold} }}");
        format!(r#"{{ name = "{name}", body = "dog", at = [{x}, 10], personality = {personality} }}"#)
    };
    let (ada, bob) = (dog("ada", 14, ada_is_frightened_at), dog("bob", 18, bob_is_frightened_at));
    staged(&format!("agents = [{ada}, {bob}]"), "120")
}

#[test]
fn the_timid_dog_loses_the_barking_match_and_swapped_thresholds_swap_the_loser() {
    for (play, timid, bold) in [(barking_match(0.4, 0.8), "ada", "bob"), (barking_match(0.8, 0.4), "bob", "ada")] {
        let flight = play.first(timid, &format!("run_from({bold})"));
        let barks =
            |dog| play.all(dog, "bark").iter().filter(|bark| bark.succeeded() && bark.to <= flight.from).count();
        assert!(barks(timid) >= 2 && barks(bold) >= 3, "{:#?}", play.deeds);
        assert!(play.all(bold, "run_from").is_empty());
    }
}

#[test]
fn hunger_breeds_aggression() {
    let cast = r#"agents = [
        { name = "ada", body = "dog", at = [16, 10], personality = { hunger.start = 0.7 }, smell = 40 },
    ]"#;
    let visit = |seconds: u32| {
        let stage = stage(cast);
        let world = stage.path().join("world.toml");
        let text = fs::read_to_string(&world).unwrap();
        fs::write(&world, format!("{text}\n[[rules]]\nat = {seconds}\ndo = 'add dog at ada'")).unwrap();
        let play = play(stage.path(), &["--ticks", &(seconds * 20 + 5).to_string()]);
        (play.all("ada", "wag").len(), play.all("ada", "bark").len())
    };
    assert_eq!((visit(1), visit(15)), ((1, 0), (0, 1)));
}
