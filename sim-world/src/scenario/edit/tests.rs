use crate::{Edit, Scenario};

const WORLD: &str = r#"version = 1
size = [20, 10]
values = { coins = 2, water = { start = 1, rate = -0.5 } }
[bodies.cat]
sight = 4
actions = ["move_to"]
[bodies.dog]
speed = 1.5
sight = { range = 5, angle = 90 }
[kinds.bone]
[personalities.calm]
fear = { start = 0.1, frightened = 0.5 }
"anger.rate" = -0.1
[personalities.bold]
[[agents]]
name = "rex"
body = "dog"
at = [12, 2]
personality = "calm"
[[agents]]
body = "dog"
count = 2
[[agents]]
body = "cat"
[objects]
kind = "bone"
[[rules]]
every = 5
do = "add bone"
"#;

fn edited(edits: &[&str]) -> Result<Scenario, String> {
    let edits: Result<Vec<Edit>, _> = edits.iter().map(|edit| edit.parse()).collect();
    let scenario = Scenario::parse("test", "world.toml", WORLD.as_bytes()).unwrap();
    edits.and_then(|edits| scenario.with_edits(&edits)).map_err(|error| error.to_string())
}

fn told(scenario: &Scenario) -> String {
    let model = &scenario.model;
    format!("{:?}", (model.size, &model.values, &model.kinds, &model.groups, &model.rules, &model.about, model.day))
}

#[test]
fn an_edit_gives_what_the_edited_file_gives() {
    for (edit, old, new) in [
        ("bodies.dog.speed=.5", "speed = 1.5", "speed = 0.5"),
        (" bodies.\"cat\".smell = 3 ", "sight = 4", "sight = 4\nsmell = 3"),
        ("bodies.*.hands=1", "sight =", "hands = 1\nsight ="),
        ("size=[30, 12]", "[20, 10]", "[30, 12]"),
        ("size.2=12", "[20, 10]", "[20, 12]"),
        ("about=It's a test, \"really\"", "version = 1", "version = 1\nabout = \"It's a test, \\\"really\\\"\""),
        ("day.length=60", "version = 1", "version = 1\nday = { length = 60 }"),
        ("values.water=3", "start = 1,", "start = 3,"),
        ("values.water={ start = 3 }", "start = 1, rate = -0.5", "start = 3"),
        ("values.coins.rate=1", "coins = 2", "coins = { start = 2, rate = 1 }"),
        ("bodies.dog.sight=7", "range = 5", "range = 7"),
        ("bodies.cat.sight.angle=30", "sight = 4", "sight = { range = 4, angle = 30 }"),
        ("agents.rex.personality=bold", "personality = \"calm\"", "personality = \"bold\""),
        ("agents.2.count=5", "count = 2", "count = 5"),
        ("agents.dog.speed=3", "body = \"dog\"", "body = \"dog\"\nspeed = 3"),
        ("agents.*.facing=90", "[[agents]]", "[[agents]]\nfacing = 90"),
        ("objects.bone.count=4", "kind = \"bone\"", "kind = \"bone\"\ncount = 4"),
        ("rules.1.when=count(bone) <= 2", "every = 5", "every = 5\nwhen = \"count(bone) <= 2\""),
    ] {
        let file = Scenario::parse("test", "world.toml", WORLD.replace(old, new).as_bytes()).unwrap();
        assert_eq!(told(&edited(&[edit]).unwrap()), told(&file), "{edit}");
        assert_ne!(told(&file), told(&edited(&[]).unwrap()), "{edit}");
    }
}

#[test]
fn a_personality_is_changed_however_the_file_writes_it() {
    let of_rex = |edits: &[&str]| {
        let model = edited(edits).unwrap().model;
        let own = model.groups.iter().find_map(|group| group.agent.as_ref()?.personality).unwrap();
        let written = |at: usize| -> Vec<String> {
            model.personalities[at].overrides.iter().map(|(key, value)| format!("{key}={value}")).collect()
        };
        (written(own).join(" "), written(0).len())
    };
    let calm = "personalities.calm";
    let edits = [&format!("{calm}.anger.rate=1")[..], &format!("{calm}.fear.frightened.until=0.2")];
    assert_eq!(of_rex(&edits).0, "fear.start=0.1 fear.frightened=0.5 anger.rate=1 fear.frightened.until=0.2");
    assert_eq!(of_rex(&[&format!("{calm}.fear={{ rate = 2 }}")]).0, "anger.rate=-0.1 fear.rate=2");
    let alone = of_rex(&["agents.rex.personality.joy.start=1"]);
    assert_eq!(alone, ("fear.start=0.1 fear.frightened=0.5 anger.rate=-0.1 joy.start=1".into(), 3));
}

#[test]
fn a_standard_action_keeps_what_is_not_changed() {
    let model = edited(&["actions.move_to.pace=2"]).unwrap().model;
    let walk = &model.actions[model.kinds[0].body.as_ref().unwrap().actions[0]];
    assert_eq!((walk.name.as_str(), walk.pace, walk.pose.as_str()), ("move_to", 2.0, "walk"));
}

#[test]
fn the_later_of_two_edits_holds() {
    let scenario = edited(&["bodies.dog.speed=2", "bodies.dog.speed=3"]).unwrap();
    assert_eq!((scenario.model.kinds[1].speed, scenario.model.edits.len()), (3.0, 1));
}

#[test]
fn a_wrong_edit_is_named_with_the_nearest_right_one() {
    for (edit, message) in [
        ("bodies.dog.sped=2", "cannot set `bodies.dog.sped=2`: unknown key `sped`\nhint: did you mean `speed`?"),
        ("bodies.dgo.speed=2", "unknown body `dgo`\nhint: did you mean `dog`?"),
        ("bodys.dog.speed=2", "did you mean `bodies`?"),
        ("dog.speed=2", "did you mean `bodies.dog.speed`?"),
        ("rex.speed=2", "did you mean `agents.rex.speed`?"),
        ("coins=2", "did you mean `values.coins`?"),
        ("World.coins=2", "did you mean `values.coins`?"),
        ("kinds.dog.speed=2", "did you mean `bodies.dog.speed`?"),
        ("values.coin=2", "did you mean `coins`?"),
        ("kinds.bone.values.size=2", "unknown value `size`"),
        ("personalities.clam.fear.start=0", "did you mean `calm`?"),
        ("actions.move_too.pace=2", "did you mean `move_to`?"),
        ("agents.rx.speed=2", "`agents` has no entry `rx`\nhint: did you mean `rex`?"),
        ("agents.0.speed=2", "numbered from 1 to 3"),
        ("orders.1.at=2", "it is empty"),
        ("agents[1].speed=2", "`agents.1.speed`"),
        ("agents.rex.personality=blod", "did you mean `bold`?"),
        ("bodies.dog.speed.top=2", "`bodies.dog.speed` is a single value, and has no `top`"),
        ("bodies.dog.speed=fast", "cannot set `bodies.dog.speed=fast`: `speed` must be a number, not text"),
        ("bodies.dog.speed=-1", "from 0.01 to 100, not -1"),
        ("bodies.dog.sight={ rang = 1 }", "cannot set `bodies.dog.sight={ rang = 1 }`: unknown key `rang`"),
        ("personalities.calm.fear.start=2", "from 0 to 1, not 2"),
        ("size=[1,", "is not TOML"),
        ("size=[5, 5]", "with `size=[5, 5]`"),
        ("size=", "has no value"),
        ("size", "expected KEY=VALUE"),
        ("bodies..speed=1", "is no key"),
    ] {
        let error = edited(&["tick_rate=10", edit, "about=fine"]).unwrap_err();
        assert!(error.contains(message), "{edit}: {error}");
    }
}
