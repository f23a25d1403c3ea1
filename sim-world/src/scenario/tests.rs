use super::*;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const GOOD: &str = r#"version = 1
size = [20, 10]
obstacles = [{ at = [10, 5], radius = 2 }]
[bodies.cook]
hands = 2
speed = 1.5
actions = ["move_to", "slice"]
[kinds.knife]
portable = true
values = { edge = 1 }
[kinds.table]
place = true
[actions.slice]
tool = "knife"
needs = { blunt = "Tool.edge > 0" }
do = "Tool.edge -= 0.5"
[[percepts]]
term = "blunt(It)"
sense = "touch"
of = "knife"
[personalities.calm]
fear.start = 0.1
[[agents]]
name = "ann"
body = "cook"
at = [2, 2]
personality = "calm"
goals = ["cook(soup)"]
[[objects]]
kind = "table"
at = [16, 5]
[[objects]]
kind = "knife"
in = "table1"
[[orders]]
agent = "ann"
prioritise = "cook(_)"
priority = 5
[[rules]]
every = 5
do = "add knife at table1"
"#;

fn parse(text: impl AsRef<[u8]>) -> Result<Scenario, String> {
    Scenario::parse("test", "my world/world.toml", text.as_ref()).map_err(|error| error.to_string())
}

#[test]
fn each_mistake_gets_its_line_and_cause() {
    #[rustfmt::skip]
    let cases = [
        ("version = 1", "version = 2", 1, "reads version 1"),
        ("version = 1", "", 1, "`version` is missing"),
        ("size = [20, 10]", "size = [20, 10, 5]", 2, "two numbers, not 3"),
        ("size = [20, 10]", "size = [20, nan]", 2, "from 1 to 100000, not NaN"),
        ("radius = 2", "radius = 2, size = [1, 1]", 3, "either a `radius` or a `size`"),
        ("radius = 2", "radius = 2, look = \"pnod\"", 3, "did you mean `pond`?"),
        ("hands = 2", "hands = 1.5", 5, "a whole number"),
        ("speed = 1.5", "sped = 1.5", 6, "did you mean `speed`?"),
        ("speed = 1.5", "speed = -inf", 6, "not -inf"),
        ("speed = 1.5", "speed = \"1.5\"", 6, "must be a number, not text"),
        ("speed = 1.5", "speed = 1,5", 6, "error"),
        ("\"move_to\"", "\"moveto\"", 7, "did you mean `move_to`?"),
        ("\"move_to\"", "“move_to”", 7, "curly quotes"),
        ("edge = 1 }", "edge = -1 }", 10, "outside its range"),
        ("edge = 1 }", "edge = 1, x = 2 }", 10, "built-in"),
        ("tool = \"knife\"", "tool = \"knive\"", 14, "did you mean `knife`?"),
        ("Tool.edge > 0", "Tool.egde > 0", 15, "did you mean `edge`?"),
        ("Tool.edge > 0", "Target.edge > 0", 15, "`Target` means nothing here"),
        ("Tool.edge > 0", "Tool.edge = 0", 15, "expected `<`"),
        ("Tool.edge > 0", "World.hour > 0", 15, "needs a `[day]`"),
        ("-= 0.5", "-= 1e999", 16, "is no number"),
        ("blunt(It)", "blunt(It", 18, "expected `,` or `)`"),
        ("\"touch\"", "\"tuch\"", 19, "did you mean `touch`?"),
        ("fear.start = 0.1", "fear = 0.1", 22, "`fear.start`"),
        ("fear.start = 0.1", "fear.start = 10", 22, "from 0 to 1"),
        ("name = \"ann\"", "name = \"Ann\"", 24, "cannot be a name"),
        ("name = \"ann\"", "name = \"table1\"", 24, "already something called"),
        ("body = \"cook\"", "body = \"knife\"", 25, "choose from `cook`"),
        ("at = [2, 2]", "at = [9, 5]", 26, "`ann` would start inside an obstacle"),
        ("at = [2, 2]", "at = [0.1, 5]", 26, "over the edge"),
        ("at = [2, 2]", "at = [2, 12]", 26, "outside the world"),
        ("at = [2, 2]", "at = [2, 2]\ncount = 3", 26, "add a `spread`"),
        ("= \"calm\"", "= \"clam\"", 27, "did you mean `calm`?"),
        ("cook(soup)", "cook(soup", 28, "is not a term"),
        ("cook(soup)", "cook(Soup)", 28, "a variable cannot"),
        ("[[objects]]", "[[agents]]\nbody = \"cook\"\nat = [2, 2.5]\n[[objects]]", 31, "on top of `ann`"),
        ("in = \"table1\"", "in = \"table\"", 34, "did you mean `table1`?"),
        ("portable = true", "", 34, "only a portable"),
        ("cook(_)", "bake", 35, "has not been given `bake`"),
        ("agent = \"ann\"", "agent = \"an\"", 36, "did you mean `ann`?"),
        ("every = 5", "", 39, "`at`, `every` or `when`"),
        ("add knife", "ad knife", 41, "did you mean `add`?"),
        ("add knife", "add table", 41, "places cannot be added"),
        ("add knife at table1", "take knife1", 41, "only an action"),
    ];
    for (good, bad, line, cause) in cases {
        let message = parse(GOOD.replacen(good, bad, 1)).err().unwrap_or_else(|| panic!("`{bad}` was accepted"));
        let first = message.split("\n\n").next().unwrap();
        assert!(first.contains(&format!("my world/world.toml:{line}:")) && first.contains(cause), "{bad}:\n{message}");
    }
}

#[test]
fn all_mistakes_are_reported_at_once_with_their_source() {
    let message = parse(GOOD.replace("speed", "sped").replace("agent = \"ann\"", "agent = \"anne\"")).unwrap_err();
    let expected = "\
error: unknown key `sped`
  ┌─ my world/world.toml:6:1
  │
6 │ sped = 1.5
  │ ^^^^
  │
  = hint: did you mean `speed`?

error: unknown agent `anne`
   ┌─ my world/world.toml:36:9
   │
36 │ agent = \"anne\"
   │         ^^^^^^
   │
   = hint: did you mean `ann`?";
    assert_eq!(message, expected);
}

#[test]
fn files_as_people_save_them_read_the_same() {
    let read = |text: &str| format!("{:?}", parse(text).unwrap().model);
    let windows = format!("\u{feff}# Küche\r\n{}", GOOD.replace('\n', "\r\n").replace(" = ", "\t=\t"));
    assert_eq!(read(windows.trim_end()), read(GOOD));
    assert_eq!(read(&GOOD.replace("fear.start", "\"fear.start\"")), read(GOOD));
    let latin = [GOOD.as_bytes(), b"# K\xfcche"].concat();
    assert!(parse(latin).unwrap_err().contains("world.toml:42: this is not UTF-8"));
}

#[test]
fn the_manifest_follows_from_the_actions() {
    let expected = Manifest::new("cook").action("move_to", 1, body_client::ActionKind::Fixed, ["legs"]);
    let expected = expected.action("slice", 0, body_client::ActionKind::Atomic, []);
    let percepts = [
        "blunt/1",
        "carrying/1",
        "claimed/1",
        "distance/2",
        "distance/3",
        "in_hand/1",
        "is_a/2",
        "offers/3",
        "place/2",
        "unavailable/1",
    ];
    let percepts = percepts.iter().filter_map(|percept| percept.split_once('/'));
    let expected = percepts.fold(expected, |manifest, (name, arity)| manifest.percept(name, arity.parse().unwrap()));
    assert_eq!(parse(GOOD).unwrap().manifests(), [expected]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_file_is_refused_or_runs(at in 0..GOOD.len(), cut in 0..12_usize, junk in "[a-zA-Zé0-9 .,()=-]{0,3}") {
        let text = format!("{}{junk}{}", &GOOD[..at], &GOOD[(at + cut).min(GOOD.len())..]);
        match parse(text) {
            Err(message) => prop_assert!(message.contains("world.toml:")),
            Ok(scenario) => {
                let mut world = crate::world::World::new(scenario.model, 1).unwrap();
                for _ in 0..110 {
                    world.advance();
                    world.conclude();
                }
            }
        }
    }
}
