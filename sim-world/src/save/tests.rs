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
    game.summary();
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
    assert_eq!(game.summary().goals_given, 2);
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
fn a_world_file_may_change_only_where_the_state_still_fits() {
    for (old, new, cause) in [
        ("size = [24, 16]", "size = [24, 20]", "`size` was [24.0, 16.0], and is now [24.0, 20.0]"),
        ("tick_rate = 10", "tick_rate = 20", "`tick_rate` was 10, and is now 20"),
        ("berry", "plum", "`berry` is no longer among the kinds and bodies"),
        ("{ wood = 1 }", "{ wood = 1, sap = 2 }", "`sap` is new among the values of `tree`"),
        ("{ logs = 0 }", "{ logs = 0, rain = 0 }", "`rain` is new among the world's values"),
        ("sip", "gulp", "`sip` is no longer among the actions"),
        ("glad", "merry", "`glad` is no longer among the personalities"),
        (
            "every = 1.5\n",
            "every = 1\ndo = \"add berry\"\n[[rules]]\nevery = 1.5\n",
            "the number of rules was 3, and is now 4",
        ),
    ] {
        let edited = scenario("woodland", &WOODLAND.replace(old, new));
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
