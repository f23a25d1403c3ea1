//! Every story of the language, the tutorial and the cookbook passes, and a story that fails says why.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

type Runner = fn(&[PathBuf], &mut dyn Write) -> io::Result<bool>;

fn test(path: PathBuf) -> (bool, String) {
    test_by(mind_tools::test, path)
}

fn test_by(runner: Runner, path: PathBuf) -> (bool, String) {
    let mut out = Vec::new();
    let passed = runner(&[path], &mut out).unwrap();
    (passed, String::from_utf8(out).unwrap())
}

/// Runs a story about `mind.asl`, and gives the report without the folder's name.
fn tell(program: &str, story: impl AsRef<[u8]>) -> (bool, String) {
    tell_by(mind_tools::test, program, story)
}

fn tell_by(runner: Runner, program: &str, story: impl AsRef<[u8]>) -> (bool, String) {
    let folder = tempfile::Builder::new().prefix("a folder é").tempdir().unwrap();
    fs::write(folder.path().join("mind.asl"), program).unwrap();
    fs::write(folder.path().join("a.story"), story).unwrap();
    let (passed, report) = test_by(runner, folder.path().to_owned());
    (passed, report.replace(&format!("{}/", folder.path().display()), ""))
}

#[track_caller]
fn fails_with(program: &str, story: impl AsRef<[u8]>, words: &[&str]) {
    let (passed, report) = tell(program, story);
    assert!(!passed && words.iter().all(|word| report.contains(word)), "{report}");
}

const WALKER: &str = "+food(F) <- !dine(F).\n+!dine(F) <- move_to(F); eat(F).\n";
const HEADER: &str = "mind mind.asl\naction move_to/1 fixed legs\naction eat/1 fixed mouth\n";

#[test]
fn the_stories_of_the_language_pass() {
    let (passed, report) = test(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stories"));
    assert!(passed, "{report}");
}

#[test]
fn a_failure_shows_the_line_what_happened_and_the_stacks() {
    let (passed, report) = tell(WALKER, format!("{HEADER}sense +food(bowl)\nexpect start eat(_)\n"));
    assert!(!passed);
    let expected = "\
FAIL  a.story
error: expected `start eat(_0)`, but the mind sent `start move_to(bowl)`
  --> a.story:5:1
  |
5 | expect start eat(_)
  | ^^^^^^^^^^^^^^^^^^^
mind at 100 ms
  running: move_to(bowl)
  believes: food(bowl)
  doing `move_to(bowl)`, at priority 0
    in +!dine(bowl) at mind.asl:2
    in +food(bowl) at mind.asl:1

0 passed, 1 failed
";
    assert_eq!(report, expected);
}

#[test]
fn each_kind_of_line_can_fail() {
    let story = |lines: &str| format!("{HEADER}sense +food(bowl)\n{lines}");
    fails_with(WALKER, story(""), &["at the end of the story", "`start move_to(bowl)`"]);
    fails_with(WALKER, story("quiet\ndo move_to(bowl)"), &["a.story:5", "expected quiet"]);
    fails_with(WALKER, story("expect cancel move_to(bowl)"), &["expected `cancel move_to(bowl)`"]);
    fails_with(WALKER, story("succeed eat(bowl)"), &["eat(bowl) is not running"]);
    fails_with(WALKER, story("believes food(bone)"), &["does not hold", "believes: food(bowl)"]);
    fails_with(WALKER, story("expect print \"hi\""), &["the next is nothing"]);
    fails_with(WALKER, story("answer smell(_) with smell(a)"), &["asks for nothing"]);
}

#[test]
fn every_bad_line_is_named_in_one_pass() {
    let story = format!(
        "{HEADER}action eat fixed\nexpcet start x\nsense food\nsense +food(X)\nbob: quiet\nwait soon\ndo eat(a\n"
    );
    let words = [
        "expected NAME/ARITY",
        "did you mean `expect`?",
        "`+` or `-`",
        "no variable",
        "no agent `bob`",
        "a number",
        "a.story:10",
    ];
    fails_with(WALKER, story, &words);
    fails_with(WALKER, "# nothing\n", &["no `mind` line"]);
    fails_with(WALKER, "mind other.asl\n", &["cannot read other.asl"]);
    fails_with(WALKER, "mind mind.asl\nbody none.body\n", &["cannot read none.body", "a.story:2"]);
    fails_with(WALKER, b"mind mind.asl\n# caf\xe9\n", &["line 2 is not UTF-8"]);
    fails_with(
        WALKER,
        "mind mind.asl\naction move_too/1 fixed legs\n",
        &["no action `move_to/1`", "mind.asl:2", "`move_too/1`"],
    );
}

/// Each event is a fault of its own.
const CLUMSY: &str = "+trip <- !stand_up.\n+slip <- !hold_on.\n";

#[test]
fn an_expected_warning_is_used_up_and_not_shown() {
    let story = "mind mind.asl\nevent trip; slip\nexpect warning \"no plan for +!hold_on\"\n";
    let (passed, report) = tell(CLUMSY, story);
    assert!(passed && report.contains("+!stand_up") && !report.contains("hold_on"), "{report}");
    let both = format!("{story}expect warning \"mind.asl:1\"\n");
    assert_eq!(tell_by(mind_tools::test_strictly, CLUMSY, &both), (true, "ok    a.story\n1 passed, 0 failed\n".into()));

    let again = "expect warning \"hold_on\"";
    let words = ["a.story:4", "a warning with \"hold_on\", but mind has only those below", "no plan for +!stand_up"];
    fails_with(CLUMSY, format!("{story}{again}"), &words);
    fails_with(CLUMSY, format!("{both}{again}"), &["but mind has none"]);
}

#[test]
fn a_warning_is_one_agent_s() {
    let story = "mind mind.asl\nagent ann\nagent bob\nbob: event trip\n";
    fails_with(CLUMSY, format!("{story}expect warning \"stand_up\""), &["but ann has none", "[bob] at 100 ms"]);
    assert!(tell(CLUMSY, format!("{story}bob: expect warning \"stand_up\"")).0);
}

#[test]
fn a_warning_is_expected_by_a_string() {
    for text in ["", "no plan", "_", "\"open"] {
        fails_with(CLUMSY, format!("mind mind.asl\nexpect warning {text}"), &["write `expect warning \"TEXT\"`"]);
    }
}

#[test]
fn a_strict_test_fails_on_a_warning_and_gives_the_line_that_expects_it() {
    let story = "mind mind.asl\nevent trip\n";
    let (passed, report) = tell_by(mind_tools::test_strictly, CLUMSY, story);
    assert!(!passed && report.contains("[mind] at 100 ms: ") && report.contains("mind.asl:1"), "{report}");
    let line = report.lines().find_map(|line| line.split_once("write `")?.1.strip_suffix('`')).unwrap();
    assert!(tell_by(mind_tools::test_strictly, CLUMSY, format!("{story}{line}")).0, "{line}");
}

#[test]
fn a_mind_that_never_settles_fails() {
    fails_with("+go <- while (true) { X = 1 }.", "mind mind.asl\nevent go\n", &["never stops thinking", "in +go"]);
}

#[test]
fn a_story_may_be_saved_in_any_way() {
    let story = format!(
        "\u{feff}# Ünïcode\n{HEADER}\tsense\t+food(\"#é; x\")  # why\ndo move_to(_)\n\nexpect  start eat(\"#é; x\")"
    );
    let (passed, report) = tell(WALKER, story.replace('\n', "\r\n"));
    assert!(passed, "{report}");
}

#[test]
fn a_name_in_quotes_is_the_one_that_the_program_writes() {
    for name in [r"'O\'Brien'", "'a#b'", "'a;b'", "'Old Tom'", "'a/b'"] {
        let program = format!(
            "+see({name}) : .my_name({name}) <- {name}({name}).
             +hi[source(From)] : From == {name} <- .send(hall, tell, met(From))."
        );
        let story = format!(
            "mind mind.asl
             agent ann
             agent {name} # the second
             action {name}/1 fixed {name}, legs # and so on
             percept {name}/0
             {name}: sense +see({name}); +{name} # both
             {name}: do {name}({name})
             {name}: believes {name}
             {name}: despawn
             message {name} tell hi
             expect send hall tell met({name})"
        );
        let (passed, report) = tell(&program, story);
        assert!(passed, "{report}");
    }
}

#[test]
fn a_path_without_stories_is_an_error() {
    let folder = tempfile::tempdir().unwrap();
    assert!(matches!(test(folder.path().to_owned()), (false, report) if report.contains("no .story file")));
    assert!(matches!(test(folder.path().join("gone")), (false, report) if report.contains("gone")));
}

#[test]
fn each_step_of_the_tutorial_passes_and_is_shown_as_it_is() {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs");
    let (passed, report) = test(docs.join("tutorial"));
    assert!(passed && report.ends_with("7 passed, 0 failed\n"), "{report}");
    let page = fs::read_to_string(docs.join("tutorial.md")).unwrap();
    for file in fs::read_dir(docs.join("tutorial")).unwrap().map(|entry| entry.unwrap().path()) {
        let (kind, text) = (file.extension().unwrap().to_str().unwrap(), fs::read_to_string(&file).unwrap());
        let shown = text.split_once("body gardener.body\n").map_or(&*text, |(_, rest)| rest.trim_start());
        assert!(kind == "body" || page.contains(&format!("```{kind}\n{shown}```")), "{} differs", file.display());
    }
}

#[test]
fn each_recipe_of_the_cookbook_passes_and_is_shown_as_it_is() {
    let docs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs");
    let (passed, report) = test(docs.join("cookbook"));
    assert!(passed && report.ends_with("10 passed, 0 failed\n") && !report.contains("warning"), "{report}");
    let page = fs::read_to_string(docs.join("cookbook.md")).unwrap();
    let recipes: Vec<_> = page.split("\n## ").skip(1).collect();
    assert_eq!((recipes.len(), page.matches("```asl").count()), (10, 10));
    for recipe in recipes {
        let (name, _) = recipe.split_once("[Story](cookbook/").unwrap().1.split_once(".story").unwrap();
        let read = |kind| fs::read_to_string(docs.join(format!("cookbook/{name}.{kind}"))).unwrap();
        assert!(read("story").starts_with(&format!("mind {name}.asl\n")), "{name}.story runs another program");
        assert!(recipe.contains(&format!("```asl\n{}```", read("asl"))), "{name}.asl differs");
    }
}
