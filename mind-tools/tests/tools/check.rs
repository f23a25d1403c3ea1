//! `check` on files and folders. Worlds are tested with the `mindwire` program, which reads them.

use std::fs;
use std::path::Path;

use mind_tools::Setup;

fn setup() -> Setup {
    Setup::new(|_| unreachable!("these tests have no world"))
}

/// What `check` writes for some paths of a folder with these files.
pub fn report(files: &[(&str, &str)], paths: &[&str], adjust: impl FnOnce(&mut Setup, &Path)) -> String {
    let folder = tempfile::Builder::new().prefix("my minds é").tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let (mut setup, mut out) = (setup(), Vec::new());
    adjust(&mut setup, folder.path());
    let paths: Vec<_> = paths.iter().map(|path| folder.path().join(path)).collect();
    let found = mind_tools::check(&paths, &setup, &mut out).unwrap();
    let out = String::from_utf8(out).unwrap().replace(&format!("{}/", folder.path().display()), "");
    let count = |heading| out.lines().filter(|line| line.starts_with(heading)).count();
    assert_eq!((found.errors, found.warnings), (count("error:"), count("warning:")), "{out}");
    out
}

pub fn folder(files: &[(&str, &str)]) -> String {
    report(files, &[""], |_, _| {})
}

const DOG: &str = "action bark/1 atomic mouth\naction wander/0 open legs\npercept smell/2\npercept barked_at/1\n";

#[test]
fn errors_misfits_and_warnings_come_in_one_pass() {
    let source = "\
+barked_at(Dog) <- bakr(Dog).
+!sniff <- .prnit(hello).
+!rest <- .wait(1s) wander.
behavior roam { uses leg. execute { true -> wander; !slep. } }
+!sleep <- !rest; .feel(joy, 1).
";
    insta::assert_snapshot!(folder(&[
        ("dog.asl", source),
        ("dog.body", DOG),
        ("cat.asl", "likes(fish)\nlikes(milk).")
    ]));
}

#[test]
fn percepts_are_checked_against_the_body() {
    let source = "\
emotion fear { frightened above 0.5. }
friend(rex).
+smel(Dog, dog) : not frightened & not friend(Dog) <- bark(Dog); +met(Dog).
+barked_at(Dog, _) : met(Dog) & not doing(wander) <- .sense(met(Dog)).
+thunder <- wander.
+rumour(_)[source(_)] : rumour(_) & news(_) <- wander.
";
    let files = [("dog.asl", source), ("crier.asl", "+!cry <- .broadcast(tell, news(1))."), ("dog.body", DOG)];
    insta::assert_snapshot!(folder(&files));
}

#[test]
fn patterns_that_match_nothing_and_marks_that_are_missing() {
    let source = "\
+!greet(Dog) : not doing(wnader) & not doing(bark(_)) <- bark(Dog); rest; done.
+!rest : not .desire(rest) <- .drop_desire(greet); .stop(wander).
";
    insta::assert_snapshot!(folder(&[("dog.asl", source), ("dog.body", DOG)]));
}

#[test]
fn a_given_body_goes_before_the_one_beside_the_program() {
    let files = [("dog.asl", "+!go <- fly."), ("dog.body", DOG), ("bird.body", "action fly/0 open wings")];
    assert!(report(&files, &["dog.asl"], |_, _| {}).contains("the body `dog` has no action `fly/0`"));
    let given = report(&files, &["dog.asl"], |setup, folder| setup.body = Some(folder.join("bird.body")));
    assert_eq!(given, "checked 1 file: 0 errors, 0 warnings\n");
}

#[test]
fn needs_want_the_actions_of_the_library() {
    let source = "behavior guard { needs stick. execute { true -> wander. } }";
    assert!(folder(&[("dog.asl", source), ("dog.body", DOG)]).contains("no action `move_to/1`, which `needs` uses"));
    let own = format!("{source}\n+!fetch(_) <- wander.\n+!put_back(_).");
    assert!(folder(&[("dog.asl", &own), ("dog.body", DOG)]).ends_with("0 errors, 0 warnings\n"));
}

#[test]
fn an_included_file_is_checked_through_its_includers_and_once() {
    let main = "emotion joy { happy above 0.5. }\n{ include(\"lib/manners.asl\") }\n+!bow.";
    let files = [
        ("ann.asl", main),
        ("bob.asl", main),
        ("lib/manners.asl", "{ include(\"deep/greet.asl\") }"),
        ("lib/deep/greet.asl", "+!greet <- .feel(joy, 0.1); !bow; !wave."),
    ];
    for paths in [&[""][..], &["lib/deep/greet.asl"], &["lib"], &["lib/deep/greet.asl", "bob.asl", "ann.asl"]] {
        let out = report(&files, paths, |_, _| {});
        assert!(out.contains("`wave/0`") && out.ends_with("0 errors, 1 warning\n"), "{paths:?}: {out}");
    }
}

#[test]
fn a_file_that_is_included_in_two_namespaces_has_its_warning_once() {
    let main = "{ include(\"lib/b.asl\", red) } { include(\"lib/b.asl\", blue) }";
    assert!(folder(&[("a.asl", main), ("lib/b.asl", "!gone.")]).ends_with("0 errors, 1 warning\n"));
}

#[test]
fn files_that_only_include_each_other_are_checked_too() {
    let out = folder(&[("a.asl", "{ include(\"b.asl\") }"), ("b.asl", "{ include(\"a.asl\") }")]);
    assert!(out.contains("includes itself") && out.ends_with("checked 2 files: 1 error, 0 warnings\n"), "{out}");
}

#[test]
fn registered_internal_actions_can_be_named() {
    let files = [("a.asl", "+!go <- dice.roll(6, N); .print(N).")];
    assert!(folder(&files).contains("there is no internal action or function `dice.roll`"));
    let named = report(&files, &[""], |setup, _| setup.internal_actions.push("dice.roll".into()));
    assert_eq!(named, "checked 1 file: 0 errors, 0 warnings\n");
}

#[test]
fn what_cannot_be_checked_is_an_error() {
    let files = [("empty/notes.txt", ""), ("a.story", ""), ("bad.body", "action bark atomic")];
    insta::assert_snapshot!(report(&files, &["gone.asl", "empty", "a.story", "bad.body"], |_, _| {}));
}

#[test]
fn a_file_as_windows_saves_it_gives_the_same_report() {
    let source = "// Café\n+!go(Place) <-\n\t.print(\"là\", Palce).";
    let saved = format!("\u{feff}{}", source.replace('\n', "\r\n"));
    assert_eq!(folder(&[("a.asl", &saved)]), folder(&[("a.asl", source)]));
}

#[test]
fn the_minds_of_the_sample_stories_get_no_warning() {
    let mut out = Vec::new();
    // Those in subfolders do odd things on purpose.
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stories").read_dir().unwrap();
    let paths =
        folder.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|own| own == "asl"));
    mind_tools::check(&paths.collect::<Vec<_>>(), &setup(), &mut out).unwrap();
    let out = String::from_utf8(out).unwrap();
    assert!(out.ends_with("0 errors, 0 warnings\n") && !out.contains("checked 0"), "{out}");
}

#[test]
fn a_body_may_have_names_that_need_quotes() {
    let body = r"action 'Pick Up'/1 fixed 'Left Hand', 'smith\'s arm'
percept 'item.seen'/1";
    let source = r"+'item.seen'(X) <- !take(X).
behavior take(X) { uses 'Left Hand', 'smith\'s arm'. execute { true -> 'Pick Up'(X); .done. } }";
    let report = folder(&[("a.asl", source), ("a.body", body)]);
    assert!(report.ends_with("0 errors, 0 warnings\n"), "{report}");
}
