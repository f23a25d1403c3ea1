//! Small slips that leave a program running, and the programs like them that are right.

use crate::check::folder;
use crate::silence::names;

#[track_caller]
fn each(expected: &[&str], sources: &[&str]) {
    for source in sources {
        let out = folder(&[("a.asl", source)]);
        assert!(names(&out) == expected && out.contains(" 0 errors"), "{source}\n{out}");
    }
}

#[test]
fn a_performative_near_a_standard_one() {
    let (slip, own) = ("+!a <- .send(b, tel, hi).", "+!kqml_received(_, tel, _, _).");
    each(&["unknown-performative"], &[slip, "+!a <- .send(b, askone, hi).", "+!a <- .broadcast(acheive, hi)."]);
    each(&[], &["+!a <- .send(b, sell, hi); .send(b, cfp, hi); .send(b, askOne, hi).", &format!("{slip} {own}")]);
    assert_eq!(folder(&[("a.asl", slip), ("b.asl", own)]), "checked 2 files: 0 errors, 0 warnings\n");
}

#[test]
fn a_new_value_for_a_variable() {
    each(&["reassigned"], &["+!a(N) <- N = N + 1.", "+!a(N, K) : N = K + 2 * N.", "+!a(L) <- L = [x | L]."]);
    each(&[], &["+!a(N) <- M = N + 1; !a(M).", "even(N) :- N = (N div 2) * 2.", "whole(N) :- N = math.floor(N)."]);
}

#[test]
fn a_misspelt_source() {
    each(&["unknown-annotation"], &["+vote(X)[sorce(A)] <- .print(X, A).", "+!a : vote[soucre(b)]."]);
    each(&[], &["+vote[source(a), force(1), course(b)].", "fact[sources([a])]. +!a : fact[sources(_)]."]);
}

#[test]
fn a_belief_with_another_number_of_arguments() {
    each(&["unknown-belief"], &["n(1). +!a : n(N, M) <- .print(N, M)."]);
    each(&[], &["n(1). n(1, 2). +!a : n(_, _).", "n(1). +n(_, _)[source(_)]."]);
}

#[test]
fn two_plans_with_one_label() {
    each(&["duplicate-label"], &["@p +!a. @p[atomic] +!b."]);
    each(&[], &["@p +!a. @q +!b. @[atomic] +!c. @[atomic] +!d. @r(1) +!e. @r(2) +!f."]);
    let twice = "{ include(\"b.asl\", x) } { include(\"b.asl\", y) }";
    assert_eq!(folder(&[("a.asl", twice), ("b.asl", "@p +!a.")]), "checked 2 files: 0 errors, 0 warnings\n");
}

#[test]
fn an_action_in_a_project_with_no_environment() {
    let program = ("a.asl", "+!a <- print(\"hi\"); go.\n+!go <- wave. // no-warn[no-environment]");
    let out = folder(&[("p.mas2j", "MAS p { agents: a; }"), program]);
    assert_eq!(names(&out), ["no-environment"; 2]);
    assert!(out.contains("`.print`?") && out.contains("`!go`?"), "{out}");
    for project in ["MAS p { environment: E agents: a; }", "MAS p { agents: a agentArchClass my.Arch; }"] {
        assert!(!folder(&[("p.mas2j", project), program]).contains("has no environment"), "{project}");
    }
}

#[test]
fn a_variable_in_a_projects_beliefs() {
    let check = |beliefs: &str| {
        folder(&[("p.mas2j", &format!("MAS p {{ agents: a [beliefs=\"{beliefs}\"] #2; }}")), ("a.asl", "")])
    };
    let out = check(r#"says(\"Hi\"), prefs([Ann,bob])"#);
    assert!(names(&out) == ["used-once"] && out.contains("`ann`"), "{out}");
    assert_eq!(check("any(_), same(X, X)"), "checked 2 files: 0 errors, 0 warnings\n");
}
