//! `check` on Jason's project files.

use mind_tools::Lint;

use crate::check::{folder, report};
use crate::silence::names;

const FARM: [(&str, &str); 5] = [
    (
        "farm.mas2j",
        r#"MAS farm {
    agents: ann farmer.asl [beliefs="plant(oak)", goals="work"] #2; crow;
    aslSourcePath: "src/agt"; "src/lib";
}"#,
    ),
    (
        "src/agt/farmer.asl",
        "{ include(\"tools.asl\") }\nplait(hair). beast(ox).\n+!work : plant(_) & beost(_) <- !dig.",
    ),
    ("src/agt/crow.asl", "!caw. +!caw <- .broadcast(tell, beost(fox))."),
    ("src/lib/tools.asl", "+!dig <- !work."),
    ("notes/draft.asl", "!gone."),
];

#[test]
fn programs_are_read_with_the_projects_folders_and_beliefs_however_they_are_named() {
    for (path, files) in
        [("farm.mas2j", "4 files"), ("src", "3 files"), ("src/agt/farmer.asl", "2 files"), ("src/lib", "1 file")]
    {
        assert_eq!(report(&FARM, &[path], |_, _| {}), format!("checked {files}: 0 errors, 0 warnings\n"), "{path}");
    }
    let whole = folder(&FARM);
    assert!(whole.contains("`gone/0`") && whole.ends_with("checked 5 files: 0 errors, 1 warning\n"), "{whole}");
}

#[test]
fn without_the_project_the_same_programs_have_mistakes() {
    let tools = ("src/agt/tools.asl", FARM[3].1);
    assert!(folder(&FARM[1..4]).contains("cannot include tools.asl"));
    assert_eq!(names(&folder(&[FARM[1], FARM[2], tools])), ["unknown-belief"; 2]);
}

#[test]
fn a_slip_for_a_given_belief_is_found() {
    let files = [("p.mas2j", r#"MAS p { agents: bob [beliefs="hungry"]; }"#), ("bob.asl", "+!eat : hungy.")];
    assert!(folder(&files).contains("did you mean `hungry/0`?"));
}

#[test]
fn a_program_outside_the_projects_folder_belongs_to_it() {
    let project = r#"MAS p { agents: bob; aslSourcePath: "../shared"; "parts"; }"#;
    let files = [("p/p.mas2j", project), ("shared/bob.asl", "{ include(\"go.asl\") }"), ("p/parts/go.asl", "!gone.")];
    for path in ["p/p.mas2j", "p"] {
        let out = report(&files, &[path], |_, _| {});
        assert!(out.contains("`gone/0`") && out.ends_with("checked 3 files: 0 errors, 1 warning\n"), "{out}");
    }
}

#[test]
fn mistakes_in_a_project_come_in_one_pass_with_those_of_its_programs() {
    let project = r#"MAS inn {
    infrastructure: Jade
    environment: inn.Room
    agents:
        host [goals="serv", belief="open"];
        gest;
}"#;
    let files = [("inn.mas2j", project), ("host.asl", "+!serve <- !pour."), ("guest.asl", "")];
    insta::assert_snapshot!(report(&files, &["inn.mas2j"], |_, _| {}));
}

#[test]
fn a_project_that_cannot_be_read_is_one_error_and_its_folder_is_still_checked() {
    let out = folder(&[("p.mas2j", "MAS p { agents: bob"), ("bob.asl", "!gone.")]);
    assert!(out.contains("p.mas2j:1:") && out.ends_with("checked 2 files: 1 error, 1 warning\n"), "{out}");
}

#[test]
fn what_exec_can_leave_out_check_can_accept() {
    let files = [("p.mas2j", "MAS p { environment: Room agents: bob; }"), ("bob.asl", "+!a <- my.roll(6).")];
    assert!(folder(&files).ends_with("2 errors, 0 warnings\n"));
    let check = |allow: &[Lint]| {
        report(&files, &[""], |setup, _| {
            (setup.without_java, setup.allow_unknown_actions, setup.allow) = (true, true, allow.to_vec());
        })
    };
    assert_eq!(names(&check(&[])), ["needs-java"]);
    assert_eq!(check(&[Lint::NeedsJava]), "checked 2 files: 0 errors, 0 warnings\n");
}

#[test]
fn a_comment_in_a_project_turns_off_warnings_and_no_error() {
    let project = "MAS p { infrastructure: Jade // no-warn[needs-java]
        environment: Room // no-warn
        agents: bob [goals=\"rest\"]; // no-warn[no-plan]\n}";
    assert!(folder(&[("p.mas2j", project), ("bob.asl", "")]).ends_with("1 error, 0 warnings\n"));
}
