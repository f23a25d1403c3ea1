use std::fs;

use crate::common::run;

#[test]
fn a_new_scenario_checks_tests_and_runs() {
    let parent = tempfile::tempdir().unwrap();
    let folder = parent.path().join("games/my jardín");
    let folder = folder.to_str().unwrap();
    assert!(run("mindwire", &["new", folder]).succeeded().stdout.contains(&format!("mindwire run '{folder}'")));
    let checked = run("mindwire", &["check", "--strict", folder]).succeeded();
    assert_eq!(checked.stdout, "checked 2 files: 0 errors, 0 warnings\n");
    assert!(run("mindwire", &["test", folder]).succeeded().stdout.ends_with("1 passed, 0 failed\n"));

    let trace = parent.path().join("trace");
    let ran = run("mindwire", &["run", folder, "--headless", "--trace", trace.to_str().unwrap()]).succeeded();
    assert!(ran.stdout.contains("goals achieved: 1") && ran.stdout.contains("out of place: 0"), "{}", ran.stdout);
    assert!(!ran.stderr.contains("WARN"), "{}", ran.stderr);
    assert!(fs::read_to_string(trace).unwrap().contains("drink(well)"));
}

#[test]
fn nothing_is_overwritten() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mine) = (folder.path().to_str().unwrap(), folder.path().join("gardener.asl"));
    fs::write(&mine, "mine.").unwrap();
    run("mindwire", &["new", path]).failed_with(&["gardener.asl is there already"]);
    run("mindwire", &["new", mine.to_str().unwrap()]).failed_with(&["cannot make the folder", "gardener.asl"]);
    assert_eq!(fs::read_to_string(&mine).unwrap(), "mine.");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);

    fs::rename(mine, folder.path().join("notes.asl")).unwrap();
    run("mindwire", &["new", path]).succeeded();
    assert_eq!(folder.path().read_dir().unwrap().count(), 4);
}
