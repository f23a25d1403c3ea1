use std::fs;

use crate::common::run;

#[test]
fn a_project_runs_under_each_flag() {
    let folder = tempfile::tempdir().unwrap();
    let clock = "!g. +!g <- .wait(1000); .print(tick); gui.draw. -!g <- !g.";
    fs::write(folder.path().join("clock.asl"), clock).unwrap();
    fs::write(folder.path().join("p.mas2j"), "MAS p { environment: Tower agents: clock #6; }").unwrap();
    let exec = |flags: &[&str]| run("mindwire", &[&["exec", folder.path().to_str().unwrap()], flags].concat());

    exec(&[]).failed_with(&["the environment `Tower` needs Java", "`gui.draw`"]);
    let flags = ["--without-java", "--allow-unknown-actions", "--until", "1min 500ms"];
    let (plain, shuffled) = (exec(&flags).succeeded(), exec(&[&flags[..], &["--shuffle"]].concat()).succeeded());
    assert!(plain.stdout.starts_with("[clock1] tick\n[clock2] tick\n"), "{}", plain.stdout);
    assert_eq!([&plain, &shuffled].map(|run| run.stdout.lines().count()), [360, 360]);
    assert_ne!(plain.stdout, shuffled.stdout);
    let quiet = exec(&[&flags[..], &["--allow", "needs-java"]].concat()).succeeded();
    assert_eq!([plain, quiet].map(|run| run.stderr.contains("[needs-java]")), [true, false]);
}
