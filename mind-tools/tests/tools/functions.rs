//! Calls of what is no function or no internal action, in expressions and in arguments that are conditions.

use crate::check::report;
use crate::projects::run_in;
use crate::silence::names;

/// The report on a plan with these steps, where the host has registered `geo.far`.
fn checked(steps: &str) -> String {
    let source = format!(
        "{{ register_function(\"my.twice\", 1, \"twice\") }} {{ register_function(\"geo.km\", 1, \"geo.far\") }}
        twice(X, 2 * X). v(1). +!s <- {steps}."
    );
    report(&[("a.asl", &source)], &[""], |setup, _| setup.internal_actions.push("geo.far".into()))
}

#[track_caller]
fn refused(text: &str, all: &[&str]) {
    for steps in all {
        let out = checked(steps);
        assert!(out.contains(text) && out.ends_with(" 1 error, 0 warnings\n"), "{steps}\n{out}");
    }
}

#[test]
fn a_dotted_name_where_only_a_number_fits_is_an_error() {
    refused("did you mean `.count`?", &[".cuont(v(_)) > 5", "1 == .cuont(v(_))", ".print(.cuont(v(_)) + 1)"]);
    refused(
        "there is no internal action or function `my.f`",
        &["?v(X); X <= my.f(2)", "my.f(2) \\== 1 + 1", "my.f = 3", ".print(math.abs(my.f(2)))", "+w([a | -my.f(2)])"],
    );
    refused("there is no internal action or function `math.sqr`", &[".print(math.sqr(2) + 1)", "math.sqr(2) > 1"]);
    refused("is an internal action, not a function", &[".max([1]) > 3", "geo.far(a) > 3", "geo.far(a) + 1 > 3"]);
    assert!(mind_lang::parse_term("a(my.f(2) + 1)").is_err());
}

#[test]
fn every_argument_that_is_a_condition_is_checked() {
    refused(
        "did you mean `.count`?",
        &[
            ".wait(.cuont(v(_), 3))",
            ".wait(.cuont(v(_)) == 1)",
            ".wait(v(_) & not .cuont(v(_), 3), 100)",
            ".print(.count(.cuont(v(_), 3)))",
            ".eval(_, .cuont(v(_), 3))",
        ],
    );
}

#[test]
fn what_could_be_data_gets_a_warning() {
    for (steps, hint) in [
        ("count(v(_)) > 5", "`.count`"),
        ("limit > 5", "capital"),
        ("X = count(v(_)); X > 5", "`.count`"),
        ("X = .lenght([1, 2]); .print(X)", "`.length`"),
        (".print(.lenght([1, 2]))", "`.length`"),
        ("X = my.f(2); .print(X)", "register_function"),
        ("X = .max([1, 2]); .print(X)", "last argument"),
        ("X = geo.far(a); X > 1", "last argument"),
        (".asserta({ w :- .membr(1, [1]) })", "`.member`"),
    ] {
        let out = checked(steps);
        assert!(names(&out) == ["unknown-function"] && out.contains(hint) && out.contains(" 0 errors"), "{out}");
    }
}

#[test]
fn functions_and_data_are_left_alone() {
    for steps in [
        "my.twice(2) > 3; geo.km(a) + 1 > 3; .count(v(_) & geo.far(a, _)) > 0",
        "X = .print(a); X",
        "X = count(3); .print(X)",
        "?v(X); X == www.example.org; X < b; X < pair(1, 2)",
        ".wait(100); .wait({ +v(_) }); .wait(\"+v(1)\"); .wait(my.twice(2)); .wait(geo.far(a, 1)); .wait(v(2))",
    ] {
        assert_eq!(checked(steps), "checked 1 file: 0 errors, 0 warnings\n", "{steps}");
    }
}

#[test]
fn an_allowed_unknown_function_fails_when_it_is_reached() {
    for test in ["my.f(2) > 100", "not my.f(2) < 100", "my.f(2) \\== 1", "my.f(2) + 1 > 0", "1 < .max([0])"] {
        let source = format!("!s. +!s : {test} <- .print(many). +!s <- .print(few).");
        let files = [("a.asl", &*source)];
        let refused = run_in(&files, &["a.asl"], |_| ());
        assert!(!refused.ok && refused.out.is_empty(), "{test}");
        let run = run_in(&files, &["a.asl"], |options| options.allow_unknown_actions = true);
        assert!(run.out == "[a] few\n" && run.log.contains("a number"), "{test}\n{}{}", run.out, run.log);
    }
}
