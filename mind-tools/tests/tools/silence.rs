//! The names of warnings, and turning warnings off.

use std::fs;
use std::path::Path;

use mind_tools::Lint;

use crate::check::{folder, report};

/// The names in a report, in order.
pub fn names(report: &str) -> Vec<&str> {
    let headings = report.lines().filter(|line| line.starts_with("warning:"));
    headings.map(|line| line.strip_suffix(']').and_then(|line| line.rsplit_once(" [")).expect(line).1).collect()
}

/// What is left of a line's two warnings, and of the one in the next line, under this comment.
fn left(comment: &str) -> String {
    names(&folder(&[("a.asl", &format!("+!a <- !b; eat(X). {comment}\n+!c <- !d."))])).join(" ")
}

#[test]
fn a_comment_without_names_silences_its_line_whatever_follows() {
    for comment in [
        "// no-warn",
        "//no-warn",
        "// no-warn: another agent teaches it",
        "// no-warn no-plan is fine here",
        "// no-warn(on purpose)",
        "// no-warn [sic]",
        "// no-warn[see the notes]",
        "// no-warn - polled on purpose",
        "// eats // no-warn",
    ] {
        assert_eq!(left(comment), "no-plan", "{comment}");
    }
    assert_eq!(left("// this is not no-warn"), "no-plan unbound-variable no-plan");
}

#[test]
fn a_malformed_comment_silences_nothing_and_is_reported() {
    for comment in [
        "// no-warn(used-once)",
        "// no-warn(no-paln) it is taught",
        "// no-warn: used-once",
        "// no-warn: used-once since any will do",
        "// no-warn polled, no-plan",
        "// no-warn-fiel[used-once]",
        "// no-warn file[used-once]",
        "// no-warn[]",
        "// no-warning here",
    ] {
        assert_eq!(left(comment), "no-plan unbound-variable unknown-warning no-plan", "{comment}");
    }
}

#[test]
fn a_comment_counts_only_on_its_own_line_and_after_two_slashes() {
    for source in ["// no-warn\n!a.", "!a. /* no-warn */"] {
        assert_eq!(names(&folder(&[("a.asl", source)])), ["no-plan"], "{source}");
    }
}

#[test]
fn a_comment_with_names_silences_only_those() {
    assert_eq!(left("// no-warn[no-plan]"), "unbound-variable no-plan");
    assert_eq!(left("// no-warn [no-plan]: it is taught"), "unbound-variable no-plan");
    assert_eq!(left("// no-warn[polled]"), "no-plan unbound-variable no-plan");
    for both in ["no-plan,unbound-variable", " no-plan, unbound-variable, ", "no-plan unbound-variable"] {
        assert_eq!(left(&format!("// no-warn[{both}]")), "no-plan", "{both}");
    }
}

#[test]
fn a_comment_for_a_file_reaches_neither_its_includes_nor_its_includers() {
    assert_eq!(left("// no-warn-file[no-plan]"), "unbound-variable");
    let (main, part) = ("!a. { include(\"lib/b.asl\") }\n", "!b.\n");
    let off = |text| format!("{text}// no-warn-file[no-plan] taught later");
    let in_part = folder(&[("a.asl", &off(main)), ("lib/b.asl", part)]);
    assert!(in_part.contains("`b/0`") && !in_part.contains("`a/0`"), "{in_part}");
    let in_main = folder(&[("a.asl", main), ("lib/b.asl", &off(part))]);
    assert!(in_main.contains("`a/0`") && !in_main.contains("`b/0`"), "{in_main}");
}

#[test]
fn a_wrong_name_in_a_comment_silences_nothing_and_gets_the_nearest() {
    let source = "!a. // no-warn[polled, no-paln]\n// no-warn-file[unbound]\n// no-warn-file";
    insta::assert_snapshot!(folder(&[("a.asl", source)]));
    assert_eq!("Used_Once".parse::<Lint>().unwrap_err(), "no warning is called `Used_Once`; did you mean `used-once`?");
    assert!("all".parse::<Lint>().unwrap_err().contains("there are: unbound-variable, used-once"));
}

#[test]
fn what_is_turned_off_leaves_room_for_other_warnings() {
    let goals: String = (0..300).map(|at| format!("+!g{at} <- eat(X).\n")).collect();
    let files = [("a.asl", &*format!("{goals}!gone."))];
    let out = report(&files, &[""], |setup, _| setup.allow.push(Lint::UnboundVariable));
    assert_eq!(names(&out), ["no-plan"]);
}

#[test]
fn a_warning_about_the_body_is_turned_off_like_any_other() {
    let source = "behavior guard { needs stick. execute { true -> wander. } }";
    let check = |comment: &str, allow: &[Lint]| {
        let files = [("a.asl", &*format!("{source} {comment}")), ("a.body", "action wander/0 open legs")];
        names(&report(&files, &[""], |setup, _| setup.allow = allow.to_vec())).join(" ")
    };
    assert_eq!(check("", &[]), "cannot-fetch");
    assert_eq!(check("// no-warn[cannot-fetch]", &[]), "");
    assert_eq!(check("", &[Lint::CannotFetch]), "");
}

#[test]
fn the_docs_list_each_name_and_no_other() {
    let page = fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs/check.md")).unwrap();
    let (_, tables) = page.split_once("\n## Warnings").unwrap();
    let rows = tables.lines().filter_map(|row| row.strip_prefix("| `")?.split('`').next());
    let (mut listed, mut all) = (Vec::from_iter(rows), Vec::from_iter(Lint::ALL.iter().map(|lint| lint.name())));
    listed.sort_unstable();
    all.sort_unstable();
    assert_eq!(listed, all);
}
