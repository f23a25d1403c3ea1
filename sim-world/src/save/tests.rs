use super::*;
use crate::picture;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

const WOODLAND: &str = include_str!("../../tests/fixtures/woodland/world.toml");
const FIXTURE: &[u8] = include_bytes!("../../tests/fixtures/woodland-1.save");

fn scenario(name: &str, text: &str) -> Scenario {
    Scenario::parse(name, "world.toml", text.as_bytes()).unwrap_or_else(|error| panic!("{error}"))
}

fn refusal(scenario: &Scenario, save: &[u8]) -> String {
    Save::read(scenario, save).err().expect("it is refused").to_string()
}

/// With no minds, the actions that were running go on to their ends.
fn play(Save { mut game, mut layer, .. }: Save, ticks: u64) -> (Game, Layer) {
    for _ in 0..ticks {
        game.tick(&mut layer);
        let time = game.world.milliseconds();
        layer.take_frame(&mut game, 0, time);
        layer.apply(&mut game, Default::default());
        picture::scene(&game, &layer);
    }
    game.summary(&layer);
    (game, layer)
}

#[test]
fn the_first_version_opens_with_all_that_was_going_on() {
    let (game, layer) = play(Save::read(&scenario("woodland", WOODLAND), FIXTURE).unwrap(), 0);
    let scene = picture::scene(&game, &layer);
    let doing = |agent: &crate::viewer::scene::Agent| format!("{} {} {}", agent.name, agent.behavior, agent.phase);
    assert_eq!(scene.tick, 58);
    assert_eq!(
        Vec::from_iter(scene.agents.iter().map(doing)),
        ["ulf cut_wood emergency", "bo cut_wood execute", "grim  "]
    );
    assert_eq!(scene.objects.iter().filter(|object| object.flying).count(), 1);
    assert_eq!(game.summary(&layer).goals_given, 2);
}

#[test]
fn a_save_that_is_cut_short_changed_newer_or_foreign_is_refused() {
    let woodland = scenario("woodland", WOODLAND);
    for length in 0..FIXTURE.len() {
        assert_eq!(refusal(&woodland, &FIXTURE[..length]), "it is damaged: it is cut short");
    }
    for place in (0..FIXTURE.len()).step_by(7) {
        let mut changed = FIXTURE.to_vec();
        changed[place] ^= 1;
        refusal(&woodland, &changed);
    }
    assert_eq!(refusal(&woodland, &[FIXTURE, b"\n"].concat()), "it is damaged: its checksum does not fit");
    assert_eq!(refusal(&woodland, WOODLAND.as_bytes()), "it is not a save of this sort");
    let newer = Seal { version: 2, ..SEAL }.wrap(&[]);
    assert!(
        refusal(&woodland, &newer).starts_with("it is a save of version 2, and this program reads up to version 1")
    );
    assert_eq!(
        refusal(&scenario("heath", WOODLAND), FIXTURE),
        "it is a save of the scenario `woodland`, not of `heath`"
    );
}

#[test]
fn a_world_file_may_not_lose_what_the_save_holds() {
    for (old, new, cause) in [
        ("size = [24, 16]", "size = [24, 20]", "`size` was [24.0, 16.0], and is now [24.0, 20.0]"),
        ("tick_rate = 10", "tick_rate = 20", "`tick_rate` was 10, and is now 20"),
        ("berry", "plum", "`berry` is no longer among the kinds and bodies"),
        ("wood = 1 }", "sap = 1 }", "`wood` is no longer among the values of `tree`"),
        ("chop", "hew", "`chop` is no longer among the actions"),
        ("glad", "merry", "`glad` is no longer among the personalities"),
        ("well = { place = true,", "well = {", "`place` of `well` was true, and is now false"),
    ] {
        let text = WOODLAND.replace(old, new);
        let edited = scenario("woodland", &if new.contains("sap") { text.replace("t.wood", "t.sap") } else { text });
        assert_eq!(refusal(&edited, FIXTURE), format!("world.toml has changed since it was saved: {cause}"));
    }

    let actions = |text: &str| {
        let (game, layer) = play(Save::read(&scenario("woodland", text), FIXTURE).unwrap(), 1);
        let agents = picture::scene(&game, &layer).agents.into_iter();
        agents.flat_map(|agent| agent.actions).map(|action| action.text).collect::<Vec<_>>()
    };
    let edited = WOODLAND.replace("[actions]\n", "[actions]\nbow = { time = 1 }\n").replace("time = 4", "time = 5");
    assert!(actions(WOODLAND).len() >= 2);
    assert_eq!(actions(&edited), actions(WOODLAND));
}

fn saved(game: &Game, layer: &Layer) -> Vec<u8> {
    write(game, layer, &[], Birth { seed: 0, plain_hrp: false }).unwrap()
}

/// The save as a release wrote it that kept neither the starts of values nor the wordings of rules.
fn early(save: &[u8]) -> Vec<u8> {
    let mut sections = SEAL.open::<5>(save).unwrap();
    let mut heading: serde_json::Value = decode(sections[0]).unwrap();
    heading["outline"].as_object_mut().unwrap().retain(|key, _| key != "wordings" && key != "starts");
    let heading = encode(&heading).unwrap();
    sections[0] = &heading;
    SEAL.wrap(&sections)
}

/// Each thing with its kind, personality and values, by name.
fn census(game: &Game) -> Vec<String> {
    let model = &game.world.model;
    let describe = |thing: &crate::world::Thing| {
        let kind = game.world.kind(thing);
        let values = kind.values.iter().map(|value| &model.words[value.name]).zip(&thing.values);
        let values = std::collections::BTreeMap::from_iter(values.filter(|(name, _)| *name != "sap"));
        let personality = thing.figure.as_ref().and_then(|it| it.personality).map(|it| &model.personalities[it].name);
        format!("{} {} {personality:?} {values:?} {}", thing.name, kind.name, thing.at)
    };
    game.world.things().map(describe).collect()
}

#[test]
fn a_save_goes_on_alike_when_its_scenario_gains_loses_and_reorders() {
    let axe = "axe = { portable = true }\n";
    let richer = WOODLAND
        .replace(axe, "stone = { values = { weight = 2 } }\n")
        .replace("[actions]\n", &format!("{axe}[actions]\nbow = {{ time = 1 }}\n"))
        .replace("[bodies.woodsman]", "[bodies.crow]\n[personalities.sad]\n[bodies.woodsman]")
        .replace("{ wood = 1 }", "{ sap = 2, wood = 1 }")
        .replace("{ logs = 0 }", "{ rain = 1, logs = 0 }")
        .replacen("[[rules]]", "[[rules]]\nwhen = 'World.rain > 5'\ndo = 'add stone'\n[[rules]]", 1);
    let go_on = |text: &str, save: &[u8], ticks| play(Save::read(&scenario("woodland", text), save).unwrap(), ticks);
    let expected = census(&go_on(WOODLAND, FIXTURE, 200).0);
    assert_eq!(census(&go_on(&richer, FIXTURE, 200).0), expected);
    let (game, layer) = go_on(&richer, FIXTURE, 100);
    assert_eq!(census(&go_on(WOODLAND, &saved(&game, &layer), 100).0), expected);
}

const GIFT: &str = "[[rules]]\nwhen = 'World.time > 0.2'\ndo = 'add gift'\n";
const LATE: &str = "[[rules]]\nwhen = 'World.time > 100'\ndo = 'add prize'\n";
const STEADY: &str = "[[rules]]\nevery = 100\ndo = 'add prize'\n";

fn yard(rules: &[&str]) -> Scenario {
    let head = "version = 1\nsize = [9, 9]\nvalues = { rain = 3 }\nagents = [{ body = 'dog' }]\nbodies.dog = {}\n";
    scenario("yard", &format!("{head}kinds = {{ gift = {{}}, prize = {{}} }}\n{}", rules.concat()))
}

fn after_a_second(scenario: &Scenario) -> Vec<u8> {
    let (game, layer) = Game::new(scenario, 0, crate::trace::Trace::new(None)).unwrap();
    let (game, layer) = play(Save { game, layer, minds: Vec::new(), birth: Birth { seed: 0, plain_hrp: false } }, 20);
    saved(&game, &layer)
}

#[test]
fn a_rule_that_has_fired_does_not_fire_again_wherever_it_stands() {
    let save = after_a_second(&yard(&[GIFT, LATE]));
    let objects = |save: &[u8], rules: &[&str]| {
        let (game, _) = play(Save::read(&yard(rules), save).unwrap(), 5);
        Vec::from_iter(game.world.things().skip(1).map(|thing| thing.name.as_str())).join(" ")
    };
    let (tuned, richer) = (GIFT.replace("0.2", "0.3"), GIFT.replace("add gift", "add prize"));
    let edits: [&[&str]; 7] =
        [&[GIFT, LATE], &[LATE, GIFT], &[STEADY, LATE, GIFT], &[GIFT], &[], &[LATE, &tuned], &[STEADY, &richer]];
    for rules in edits {
        assert_eq!([objects(&save, rules), objects(&early(&save), rules)], ["gift1"; 2], "{rules:?}");
    }
    assert_eq!(objects(&save, &[&richer, GIFT, LATE]), "gift1 prize1", "a new rule fires");
}

#[test]
fn a_value_may_go_until_it_has_changed() {
    let dry = scenario("yard", "version = 1\nsize = [9, 9]\nagents = [{ body = 'dog' }]\nbodies.dog = {}");
    assert!(Save::read(&dry, &after_a_second(&yard(&[]))).is_ok());
    let rained = after_a_second(&yard(&["[[rules]]\nat = 0.1\ndo = 'World.rain += 1'"]));
    assert!(refusal(&dry, &rained).ends_with("`rain` is no longer among the world's values"));
}

/// Bytes that make numbers huge, negative or not numbers at all, and lists long.
const NASTY: [&[u8]; 7] = [
    &[0xcf, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff],
    &[0xcb, 0x7f, 0xf8, 0, 0, 0, 0, 0, 0],
    &[0xcb, 0xff, 0xf0, 0, 0, 0, 0, 0, 0],
    &[0xcb, 0x7f, 0xef, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff],
    &[0xdd, 0xff, 0xff, 0xff, 0xff],
    &[0xc0],
    &[0x90],
];

fn mutate(section: &mut Vec<u8>, random: &mut Pcg64Mcg) {
    let mut place = random.random_range(0..section.len());
    match random.random_range(0..4) {
        0 => section[place] = random.random(),
        1 => section[place] ^= 1 << random.random_range(0..3),
        // Aimed at a value that is a small number or a float, so that the rest still decodes.
        _ => {
            place += section[place..].iter().position(|&byte| byte < 0x20 || byte == 0xcb).unwrap_or(0);
            let end = section.len().min(place + if section[place] == 0xcb { 9 } else { 1 });
            let small = [random.random_range(0..24)];
            let value = NASTY.get(random.random_range(0..NASTY.len() + 4)).copied().unwrap_or(&small);
            section.splice(place..end, value.iter().copied());
        }
    }
}

#[test]
fn no_damage_beneath_the_checksum_leads_to_a_panic() {
    let (woodland, mut random) = (scenario("woodland", WOODLAND), Pcg64Mcg::seed_from_u64(1));
    let rounds = std::env::var("FUZZ_ROUNDS").map_or(2000, |rounds| rounds.parse().unwrap());
    let mut loaded = 0;
    for _ in 0..rounds {
        let mut sections = SEAL.open::<5>(FIXTURE).unwrap().map(<[u8]>::to_vec);
        let section = &mut sections[[0, 1, 1, 1, 1, 1, 2, 3][random.random_range(0..8)]];
        (0..random.random_range(1..3)).for_each(|_| mutate(section, &mut random));
        if let Ok(save) = Save::read(&woodland, &SEAL.wrap(&sections.each_ref().map(Vec::as_slice))) {
            play(save, 12);
            loaded += 1;
        }
    }
    assert!((rounds / 20..rounds / 2).contains(&loaded), "{loaded} of {rounds} were loaded");
}
