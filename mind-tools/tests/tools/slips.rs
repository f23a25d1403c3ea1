//! What `exec` says of beginners' slips, and of runs that end with something left undone.

use std::time::Duration;

use mind_tools::Lint;

use crate::programs::Run;
use crate::projects::{HELLO, project, run_in};

fn alone(source: &str) -> Run {
    run_in(&[("a.asl", source)], &["a.asl"], |_| ())
}

fn for_a_second(source: &str) -> Run {
    let files = [("a.asl", source), ("b.asl", "price(3). +?slow <- .wait(never).")];
    run_in(&files, &["a.asl", "b.asl"], |options| options.until = Some(Duration::from_secs(1)))
}

#[test]
fn a_timer_that_has_outlived_its_cause_leaves_nothing_unfinished() {
    for steps in [
        ".send(b, askOne, price(P), price(P))",
        ".send(b, askOne, price(P), price(P), 5s)",
        "!quick[hard_deadline(5s)]",
        "!!quick[hard_deadline(5s)]",
        "!!quick; .wait(over, 5s)",
        ".wait(5s) ||| !quick",
    ] {
        let run = for_a_second(&format!("!s. +!s <- {steps}; .print(done). +!quick <- .wait(1); +over."));
        assert_eq!(run.printed("[a] done\n").log, "", "{steps}");
    }
}

#[test]
fn a_timer_that_still_matters_does() {
    for steps in [".wait(5s)", "!stuck[hard_deadline(5s)]", "!!stuck[hard_deadline(5s)]", r#".at("now +5 s", {+b})"#] {
        for_a_second(&format!("!s. +!s <- {steps}. +!stuck <- .wait(never).")).logged(&["stopped at 1000 ms"]);
    }
}

#[test]
fn a_deadlock_is_told_with_who_waits_where_and_for_what() {
    let run = for_a_second("!s. !t. !u.\n+!s <- .send(b, askOne, slow, _).\n+!t <- .suspend.\n+!u <- .wait({+go}).");
    let expected = "note: nothing more can happen, but 4 intentions still wait
  [a] `+!s` at a.asl:2 is waiting for a reply
  [a] `+!t` at a.asl:3 is suspended until a `.resume`
  [a] `+!u` at a.asl:4 is waiting for the event `+go`
  [b] `+?slow[source(a)]` at b.asl:1 is waiting until `never`
";
    assert_eq!(run.printed("").log, expected);
    alone("!s. +!s <- .wait(x) |&| .wait(y).").printed("").logged(&["1 intention still waits", "until `y`"]);
    let crowd = run_in(&[("a.asl", "!s. +!s <- .wait(x).")], &["a.asl:8"], |_| ());
    assert!(!crowd.logged(&["8 intentions", "[a5]", "and 3 more"]).log.contains("[a6]"));
}

#[test]
fn a_run_that_is_stopped_is_no_deadlock() {
    for stop in [".stopMAS", ".stopMAS(50)"] {
        assert_eq!(alone(&format!("!s. !t. +!s <- .wait(x). +!t <- {stop}.")).printed("").log, "");
    }
}

#[test]
fn a_name_in_a_package_is_taken_for_java() {
    for step in ["market.log(a)", "X = market.log(2) + 1"] {
        let run = alone(&format!("+!g <- {step}.")).logged(&["Java"]);
        assert!(!run.log.contains("math.log"), "{}", run.log);
    }
    alone("+!g <- market.log(a).").was_refused(&["--allow-unknown-actions"]);
    alone("+!g <- map.put(M, a, 1).").was_refused(&["did you mean `.map.put`?", "Java"]);
}

#[test]
fn a_slip_of_syntax_gets_one_error_with_its_cure() {
    for (source, cure) in [
        ("+!s <- .send(b, achieve, !g).", "a goal is passed without its `!`"),
        ("+!s <- .send(b, askOne, ?p).", "leave out the `?`"),
        ("+!s : !busy <- a.", "\"not\" is `not`, as in"),
        ("+!s <- if (!busy) { a }.", "\"not\" is `not`, as in"),
        ("+!s(N) : N =< 2 <- a.", "\"at most\" is `<=`"),
        ("+!s(N) : N <> 2 <- a.", "\"is not equal\" is"),
        ("+!s(N) : N === 2 <- a.", "\"is equal\" is"),
        ("+!s(N) <- N += 1.", "name a new one"),
        ("+!s(N) <- M is N + 1.", "needs only `=`"),
        ("+!s : a and b <- c.", "\"and\" is `&`"),
        ("likes(a, ).", "remove the last `,`"),
        ("+!s <- a;\n+!t <- b.", "a plan ends with `.`"),
        ("+!s <- a;\n+seen(X)[source(A)] : b <- c.", "a plan ends with `.`"),
        ("+!s <- if (a) { b };\n-!s <- c.", "a plan ends with `.`"),
        ("+!s <- a;\n@t +!t <- b.", "a plan ends with `.`"),
        ("+!s <- a;", "a plan ends with `.`"),
        ("+!s <- +!t.", "a step is `!goal`"),
        ("a;\n", "end the belief with `.`"),
        (r#"+!s <- .print("a"). .print("b")."#, "put `;` between steps"),
        ("+!s <- a.\n    ?b(X).", "put `;` between steps"),
        ("+!s <- a.\n    X = 1.", "put `;` between steps"),
        (".print(hello).", "steps belong in a plan's body"),
    ] {
        let run = alone(source).logged(&[cure]);
        assert_eq!((run.ok, run.log.matches("error:").count()), (false, 1), "{}", run.log);
    }
}

#[test]
fn a_project_that_may_not_mean_what_it_says_runs_with_a_warning() {
    let warns = |text: &str, parts: &[&str]| {
        let files = [("p.mas2j", &*format!("MAS p {{ {text} }}")), HELLO, ("al.asl", HELLO.1)];
        assert!(run_in(&files, &[""], |_| ()).logged(parts).ok);
    };
    warns(r#"agents: bob [beliefs="b(1)", beliefs="b(2)"];"#, &["this `beliefs` has no effect", "p.mas2j:1:22"]);
    warns("agents: bob al;", &["`al` is read as the program of `bob`", "`bob; al;`"]);
    warns("agents: bob; bob;", &["this agent is called `bob_1`"]);
    warns("agents: bob #2; bob2 bob;", &["this agent is called `bob2_1`"]);
    warns("infrastructure: Centralized agents: bob;", &["did you mean `Centralised`?"]);
    warns(r#"agents: bob; aslSourcePath: "src";"#, &["there is no folder src"]);
    assert_eq!(project("MAS p { agents: ann bob; }").printed("[ann] hello\n").log, "");
}

#[test]
fn an_error_in_an_option_speaks_only_of_what_is_written() {
    for (option, cause) in [
        (r#"beliefs="b(1); b(2)""#, ["expected `,`, but found `;`", "with commas between them"]),
        (r#"goals="!h""#, ["found `!`", "and no `!`"]),
        (r#"beliefs="b(1""#, ["but the string ends", "a bracket before it is still open"]),
        (r#"beliefs="b[a""#, ["but the string ends", "a `[` is still open"]),
    ] {
        project(&format!("MAS p {{ agents: bob [{option}]; }}")).was_refused(&cause);
    }
}

#[test]
fn a_file_with_a_further_ending_is_found() {
    let files =
        [("ring.mas2j.txt", ""), ("node.asl.txt", ""), ("p/p.mas2j", "MAS p { agents: n; }"), ("p/n.asl.txt", "")];
    for (path, hint) in [
        ("", "did you mean `ring.mas2j.txt`?"),
        ("ring.mas2j", "did you mean `ring.mas2j.txt`?"),
        ("ring.mas2j.txt", "rename it to `ring.mas2j`"),
        ("node.asl", "did you mean `node.asl.txt`? Rename it to `node.asl`"),
        ("p", "did you mean `n.asl.txt`?"),
    ] {
        run_in(&files, &[path], |_| ()).was_refused(&[hint]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_path_with_other_capitals_is_found() {
    let files = [
        ("p.mas2j", r#"MAS p { agents: bob; aslSourcePath: "Src/Agt"; }"#),
        ("q.mas2j", r#"MAS q { agents: bob; aslSourcePath: "src/agt"; }"#),
        ("src/agt/bob.asl", r#"{ include("Inc/Common.asl") }"#),
        ("src/agt/inc/common.asl", ""),
    ];
    run_in(&files, &["p.mas2j"], |_| ()).was_refused(&["did you mean `src/agt`?"]);
    run_in(&files, &["q.mas2j"], |_| ()).was_refused(&["did you mean `inc/common.asl`?"]);
}

#[test]
fn an_include_that_is_not_utf_8_gets_no_hint_on_paths() {
    let read =
        |path: &str| Ok(if path == "a.asl" { b"{ include(\"b.asl\") }".to_vec() } else { b"cr\xe8me.".to_vec() });
    let errors = mind_lang::compile("a.asl", &read).unwrap_err().to_string();
    assert!(errors.contains("save it as UTF-8") && !errors.contains("relative"), "{errors}");
}

#[test]
fn a_warning_can_be_turned_off_by_its_name() {
    let files = [("p.mas2j", "MAS p { infrastructure: Jade agents: bob [events=requeue]; }"), HELLO];
    let run = run_in(&files, &[""], |options| options.allow = vec![Lint::NeedsJava]).logged(&["[ignored-option]"]);
    assert!(!run.log.contains("[needs-java]"), "{}", run.log);
}

#[test]
fn an_action_without_a_body_may_lack_its_mark() {
    alone(r#"!s. +!s <- print("hi")."#).logged(&["did you mean the internal action, `.print`?"]);
    alone("!s. +!s <- go. +!go.").logged(&["did you mean the goal, `!go`?"]);
    assert!(!alone("!go. +!go <- go.").logged(&["has no body"]).log.contains("did you mean"));
    alone("!s. +!s <- go. +!go. -!s[error_msg(M)] <- .print(M).")
        .printed("[a] `go` is an action, and this agent has no body\n");
}

#[test]
fn a_misspelt_performative_is_traced_to_its_step() {
    for_a_second("!s.\n+!s <- .send(b, tel, x);\n.broadcast(askone, x).").logged(&[
        "`tel` is sent at a.asl:2\n  hint: did you mean `tell`?",
        "`askone` is sent at a.asl:3\n  hint: did you mean `askOne`?",
    ]);
}
