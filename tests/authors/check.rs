use std::fs;

use crate::common::{Process, command, run};

const WORLD: &str = r#"version = 1
size = [10, 10]

[bodies.cat]
actions = ["wander"]

[bodies.parrot]
mind = "pet"
actions = ["say"]

[[agents]]
body = "cat"
mind = "pet"
beliefs = "tame"
goals = "play"
personality = { "joy.happy" = 0.2 }

[[agents]]
body = "parrot"
"#;
const PET: &str = "emotion joy { happy above 0.5. }\n+!play : tame.\n";

/// The exit code and the report of `check` in a folder with these files.
fn check(files: &[(&str, &str)], args: &[&str]) -> (i32, String) {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    let finished = Process::start(command("mindwire").current_dir(&folder).arg("check").args(args)).finish();
    (finished.code.unwrap(), finished.stdout)
}

#[test]
fn the_built_in_scenarios_get_no_warning() {
    let checked = run("mindwire", &["check", "--strict", concat!(env!("CARGO_MANIFEST_DIR"), "/scenarios")]);
    assert!(checked.stdout.ends_with("0 errors, 0 warnings\n"), "{}", checked.stdout);
    checked.succeeded();
}

#[test]
fn a_mind_is_checked_against_each_body_that_uses_it() {
    let pet = format!("{PET}+happy <- wander; say(hello).");
    for path in [".", "pet.asl", "world.toml"] {
        let (code, out) = check(&[("world.toml", WORLD), ("pet.asl", &pet)], &[path]);
        assert_eq!(code, 1);
        assert!(
            out.contains("`parrot` has no action `wander/0`") && out.contains("`cat` has no action `say/1`"),
            "{out}"
        );
        assert!(out.ends_with("2 errors, 0 warnings\n"), "{out}");
    }
}

#[test]
fn a_claimed_class_is_one_of_the_world() {
    let world = format!("{WORLD}\n[kinds.bench]\nis = [\"seat\"]\n");
    let report = |claims: &str| {
        let pet = format!("{PET}behavior rest {{ claims {claims}. execute {{ true -> .done. }} }}");
        check(&[("world.toml", &world), ("pet.asl", &pet)], &["."]).1
    };
    let right = report("seat[2s] & token(turn, 2) | bench | offering(rest)");
    assert!(right.ends_with("0 errors, 0 warnings\n"), "{right}");
    let wrong = report("token(turn) & seet");
    assert!(wrong.contains("the world has no class `seet`") && wrong.contains("did you mean `seat`?"), "{wrong}");
}

#[test]
fn what_a_world_asks_of_its_minds_is_checked() {
    for (right, wrong, code, parts) in [
        ("\"play\"", "\"paly\"", 0, ["no plan for the goal `paly/0`", "world.toml:15", "did you mean `play/0`?"]),
        ("joy.happy", "joy.hapy", 1, ["sets `joy.hapy`", "world.toml:16", "did you mean `joy.happy`?"]),
        ("\"pet\"\nactions", "\"pat\"\nactions", 1, ["no program pat.asl", "world.toml:8", "did you mean `pet`?"]),
        ("\"tame\"", "\"tame(568105584918935295)\"", 1, ["would lose digits", "world.toml:14", "use a name"]),
        ("size", "sise", 1, ["`sise`", "world.toml:2", "`size`"]),
    ] {
        let found = check(&[("world.toml", &WORLD.replace(right, wrong)), ("pet.asl", PET)], &["."]);
        assert!(found.0 == code && parts.iter().all(|part| found.1.contains(part)), "{}", found.1);
    }
}

#[test]
fn a_world_can_be_named_for_a_program_that_it_does_not_know() {
    let files = [("town.toml", WORLD), ("new.asl", "+!go <- wander; wandr.")];
    let (code, out) = check(&files, &["new.asl", "--body", "town.toml"]);
    assert!(code == 1 && out.contains("the body `cat` has no action `wandr/0`"), "{out}");
    let (code, out) = check(&files, &["new.asl", "--body", "gone.body"]);
    assert!(code == 1 && out.contains("cannot read gone.body"), "{out}");
}

#[test]
fn an_included_file_that_would_stop_the_server_is_an_error() {
    let pet = format!("{PET}{{ include(\"part.asl\") }}");
    let (code, out) = check(&[("world.toml", WORLD), ("pet.asl", &pet), ("part.asl", "+!a <- .feel(joy, 1).")], &["."]);
    assert!(code == 1 && out.contains("part.asl works only when it is included"), "{out}");
    assert_eq!(
        check(&[("world.toml", WORLD), ("pet.asl", &pet), ("part.asl", "+!a <- !play.")], &[".", "--strict"]).0,
        0
    );
}

#[test]
fn needs_are_checked_against_the_classes_of_the_world() {
    let pet =
        format!("{PET}behavior watch {{ needs seen(parot) | seen(cat) | seen(thing). execute {{ true -> .done. }} }}");
    let (_, out) = check(&[("world.toml", WORLD), ("pet.asl", &pet)], &["."]);
    assert!(out.contains("did you mean `parrot`?") && out.ends_with("0 errors, 1 warning\n"), "{out}");
}

#[test]
fn warnings_fail_only_when_strict() {
    let files = [("a.asl", "!go. +!stop <- my.action.")];
    assert_eq!(check(&files, &["a.asl", "--internal-actions", "my.other,my.action"]).0, 0);
    assert_eq!(check(&files, &["a.asl", "--internal-actions", "my.action", "--strict"]).0, 1);
}

#[test]
fn warnings_are_allowed_by_name() {
    let files = [("a.asl", "!go. +!stop <- eat(X).")];
    let (code, out) = check(&files, &["a.asl", "--strict", "--allow", "no-plan"]);
    assert!(code == 1 && out.contains("needs one [unbound-variable]\n") && !out.contains("no plan"), "{out}");
    assert_eq!(check(&files, &["a.asl", "--strict", "--allow", "no-plan, unbound-variable"]).0, 0);
    let refused = run("mindwire", &["check", ".", "--allow", "polled,no-plans"]);
    assert_eq!((refused.code, refused.stdout.as_str()), (Some(2), ""));
    assert!(refused.stderr.contains("`no-plans`; did you mean `no-plan`?"), "{}", refused.stderr);
}

#[test]
fn a_warning_about_a_world_is_turned_off_by_the_flag_or_a_comment() {
    let code = |goals: &str, flags: &[&str]| {
        let world = WORLD.replace("\"play\"", goals);
        check(&[("world.toml", &world), ("pet.asl", PET)], &[&[".", "--strict"], flags].concat()).0
    };
    assert_eq!(code("\"nap\"", &[]), 1);
    assert_eq!(code("\"nap\"", &["--allow", "no-plan"]), 0);
    assert_eq!(code("\"nap\" # no-warn[no-plan]", &[]), 0);
}

#[test]
fn a_jason_project_is_checked_from_its_own_folder() {
    let files = [("p.mas2j", "MAS p { environment: Room agents: bob [goals=go]; }"), ("bob.asl", "+!go <- my.roll.")];
    for path in [".", "p.mas2j"] {
        let (code, out) = check(&files, &[path]);
        assert!(code == 1 && out.contains("the environment `Room` needs Java"), "{out}");
        let (code, out) = check(&files, &[path, "--without-java", "--allow-unknown-actions"]);
        assert!(code == 0 && out.ends_with("checked 2 files: 0 errors, 1 warning\n"), "{out}");
    }
}
