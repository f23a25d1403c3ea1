//! Jason projects under `exec`, and its options. tests/agentspeak has the projects for which Jason is the yardstick.

use std::collections::BTreeSet;
use std::fs;
use std::time::Duration;

use mind_tools::{Agents, ExecOptions};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::programs::Run;

pub const HELLO: (&str, &str) = ("bob.asl", "!g. +!g <- .print(hello).");

/// Runs these paths of a new folder. Its name is taken out of the log.
pub fn run_in(files: &[(&str, &str)], paths: &[&str], set: impl Fn(&mut ExecOptions)) -> Run {
    let folder = tempfile::Builder::new().prefix("my project é").tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let root = folder.path().join("").to_str().unwrap().to_owned();
    let agents: Vec<Agents> = paths.iter().map(|path| format!("{root}{path}").parse().unwrap()).collect();
    let (mut options, mut out, mut log) = (ExecOptions::new(1), Vec::new(), Vec::new());
    set(&mut options);
    let ok = mind_tools::exec_with(&agents, &options, &mut out, &mut log).unwrap();
    Run { ok, out: String::from_utf8(out).unwrap(), log: String::from_utf8(log).unwrap().replace(&root, "") }
}

pub fn project(text: &str) -> Run {
    run_in(&[("p.mas2j", text), HELLO], &["p.mas2j"], |_| ())
}

impl Run {
    #[track_caller]
    pub fn logged(self, parts: &[&str]) -> Run {
        assert!(parts.iter().all(|part| self.log.contains(part)), "{parts:?} are not all in:\n{}", self.log);
        self
    }

    #[track_caller]
    pub fn was_refused(self, parts: &[&str]) {
        assert!(!self.ok && self.out.is_empty(), "it ran: {}{}", self.out, self.log);
        self.logged(parts);
    }

    #[track_caller]
    pub fn printed(self, expected: &str) -> Run {
        assert_eq!((self.ok, self.out.as_str()), (true, expected), "{}", self.log);
        self
    }
}

#[test]
fn what_needs_no_java_runs_without_a_word() {
    let usual = "// Crème\nMAS p {\n    agents: /* 犬 */\n        bob [beliefs=\"a\"]; // he\n}\n";
    for text in [
        usual,
        &format!("\u{feff}{usual}"),
        &usual.replace('\n', "\r\n"),
        &usual.replace('\n', "\r"),
        "MAS p{agents:bob bob.asl//\n;}//",
        "MAS p { aslSourcePath: \".\"; \"$jasonJar/inc\"; agents: bob .\\bob #1; classpath: \"a.jar\"; }",
        "MAS p { infrastructure: Centralised(pool, 4, [a, f(\")\")]) agents: bob at \"c1\"; }",
        "MAS p { environment: jason.environment.Environment agents: bob agentClass jason.asSemantics.Agent; }",
        "MAS p { agents: bob [verbose=2, events=discard, size=1.5, mindinspector=\"gui(cycle,html)\", goals=\"\"]; }",
    ] {
        assert_eq!(project(text).printed("[bob] hello\n").log, "", "{text}");
    }
}

#[test]
fn every_class_that_matters_is_named_at_its_place() {
    let text = "MAS p {
  environment: farm.Barn(3, \"x\")
  agents:
    bob agentClass Picky agentArchClass a.Gui
        beliefBaseClass jason.bb.TextPersistentBB;
}";
    let named = [
        "the environment `farm.Barn` needs Java\n  --> p.mas2j:2:16",
        "the agent class `Picky` needs Java\n  --> p.mas2j:4:20",
        "the architecture `a.Gui` needs Java\n  --> p.mas2j:4:41",
        "the belief base `jason.bb.TextPersistentBB` needs Java\n  --> p.mas2j:5:25",
    ];
    project(text).logged(&["--without-java"]).was_refused(&named);
    let run = run_in(&[("p.mas2j", text), HELLO], &["p.mas2j"], |options| options.without_java = true);
    let warned = named.map(|text| text.replace("Java\n", "Java [needs-java]\n"));
    assert!(!run.printed("[bob] hello\n").logged(&warned.each_ref().map(String::as_str)).log.contains("error"));
}

#[test]
fn what_only_places_or_paces_agents_is_a_warning() {
    let text = "MAS p { infrastructure: Jade executionControl: Stepper agents: bob [events=requeue, belief=\"a\"];
        directives: log = my.Log; }";
    project(text).printed("[bob] hello\n").logged(&[
        "warning: the infrastructure `Jade`",
        "warning: the execution control `Stepper`",
        "warning: the directive `my.Log`",
        "warning: the option `events` has no effect",
        "did you mean `beliefs`?",
    ]);
}

#[test]
fn a_mistake_has_its_place_and_cause() {
    for (text, column, cause) in [
        ("", 1, "expected `MAS`, but the file ends"),
        ("mas p { agents: bob; }", 1, "expected `MAS`, but found `mas`"),
        ("MAS p { }", 5, "this project has no agents"),
        ("MAS p { agent: bob; }", 9, "did you mean `agents`?"),
        ("MAS p { agents: bob; aslSourcepath: \"a\"; }", 22, "did you mean `aslSourcePath`?"),
        ("MAS p { agents: bob }", 21, "expected `;`, but found `}`"),
        ("MAS p { agents: bob;", 21, "but the file ends"),
        ("MAS p { agents: bob; } }", 24, "expected nothing after the last `}`"),
        ("MAS p { agents: Bob; }", 17, "must begin with a small letter"),
        ("MAS p { agents: bob #2.5; }", 22, "`2.5` is not a number of agents"),
        ("MAS p { agents: bob #1000001; }", 17, "the limit of 1000000 agents"),
        ("MAS p { agents: ann bop.asl; }", 21, "did you mean `bob.asl`?"),
        ("MAS p { agents: alice; }", 17, "cannot find alice.asl, the program of `alice`"),
        ("MAS p { agents: bob [goals=\"g]; }", 28, "this string never ends"),
        ("MAS p { agents: bob [goals=“g”]; }", 28, "this is a curly quote"),
        ("MAS p { agents: bob; /* }", 22, "this comment never ends"),
        ("MAS p { agents: bob [beliefs=\"a(\\\"é\\\") b\"]; }", 40, "expected"),
        ("MAS p { agents: bob [beliefs=\"a, 3\"]; }", 31, "3 cannot be a belief"),
        ("MAS p { environment: E(1 agents: bob; }", 32, "expected `)`"),
        ("MAS p { agents: bob; aslSourcePath: src; }", 37, "expected a path in double quotes"),
    ] {
        project(text).was_refused(&[&format!("p.mas2j:1:{column}\n"), cause]);
    }
    let heavy = format!("MAS p {{ agents: bob [goals=\"{}g\"] #1000000; }}", "g, ".repeat(100));
    project(&heavy).was_refused(&["p.mas2j:1:17", "bytes for the names, beliefs and goals"]);
    project("MAS p { agents: bob\n bob; }").was_refused(&["p.mas2j:2:2", "expected `;`"]);
}

#[test]
fn a_program_that_several_agents_share_has_its_errors_told_once() {
    let run = run_in(&[("p.mas2j", "MAS p { agents: a; b a; }"), ("a.asl", "+!g <- .prnt(x).")], &[""], |_| ());
    assert_eq!((run.ok, run.log.matches("error:").count()), (false, 1), "{}", run.log);
}

#[test]
fn a_folder_stands_for_its_one_project() {
    let (one, two) = (("a.mas2j", "MAS p { agents: bob; }"), ("b.MAS2J", ""));
    run_in(&[one, HELLO], &[""], |_| ()).printed("[bob] hello\n");
    run_in(&[one, two], &[""], |_| ()).was_refused(&["holds 2 projects", "a.mas2j, b.MAS2J"]);
    run_in(&[HELLO], &[""], |_| ()).was_refused(&["holds no .mas2j file"]);
    run_in(&[("world.toml", "")], &[""], |_| ()).was_refused(&["mindwire run"]);
    run_in(&[], &["a.mas2j"], |_| ()).was_refused(&["cannot read a.mas2j"]);
}

#[test]
fn further_agents_may_join_one_project() {
    let files = [("p.mas2j", "MAS p { agents: bob; }"), HELLO, ("x.asl", HELLO.1)];
    run_in(&files, &["x.asl", "p.mas2j", "x.asl:1"], |_| ()).printed("[x] hello\n[bob] hello\n[x1] hello\n");
    run_in(&files, &["p.mas2j", "p.mas2j"], |_| ()).was_refused(&["p.mas2j is a second project"]);
    assert_eq!("p.mas2j:3".parse::<Agents>().unwrap_err(), "a project names and counts its own agents");
}

#[test]
fn a_line_that_an_agent_with_no_name_leaves_open_is_ended() {
    let files = [("p.mas2j", "MAS p { agents: a bob [verbose=0]; bob; c bob [verbose=0] #2; }"), HELLO];
    run_in(&files, &[""], |_| ()).printed("hello\n[bob] hello\nhellohello\n");
}

#[test]
fn until_takes_in_its_own_moment_and_ends_endless_loops() {
    let until = |source: &str, time| {
        run_in(&[("a.asl", source)], &["a.asl"], |options| options.until = Some(Duration::from_millis(time)))
    };
    let clock = "!g. +!g <- .wait(1000); .print(system.time); !g.";
    until(clock, 2000).printed("[a] 1000\n[a] 2000\n").logged(&["stopped at 2000 ms"]);
    until(clock, 1999).printed("[a] 1000\n");
    for endless in ["!g. +!g <- !g.", "!g. +!g <- .send(a, achieve, g)."] {
        until(endless, 3).printed("").logged(&["stopped at 3 ms"]);
    }
    assert_eq!(until(HELLO.1, 0).printed("[a] hello\n").log, "");
}

#[test]
fn shuffling_finds_every_outcome_of_a_race_and_a_seed_repeats_one() {
    let files = [
        ("p.mas2j", "MAS p { agents: judge; runner #3; }"),
        ("judge.asl", "+here[source(A)] <- .print(A)."),
        ("runner.asl", "!g. +!g <- .send(judge, tell, here)."),
    ];
    let race = |seed, shuffle| run_in(&files, &[""], |options| (options.seed, options.shuffle) = (seed, shuffle)).out;
    let outcomes = |shuffle| (1..=40).map(|seed| race(seed, shuffle)).collect::<BTreeSet<_>>().len();
    assert_eq!((outcomes(false), outcomes(true)), (1, 6));
    assert_eq!(race(7, true), race(7, true));
}

#[test]
fn a_shuffled_run_is_the_same_on_several_threads() {
    let busy = "!g. +!g <- for (.range(_, 1, 300)) { +seen }; .print(done).";
    let run = |threads| {
        run_in(&[("a.asl", busy)], &["a.asl:60"], |options| (options.threads, options.shuffle) = (threads, true)).out
    };
    assert_eq!(run(1).lines().count(), 60);
    assert_eq!(run(1), run(4));
}

#[test]
fn an_unknown_action_may_fail_when_it_is_called() {
    let files = [
        (
            "a.asl",
            r#"!g(1). !g(2). !g(3). !g(4). !g(5).
            +!g(1) <- gui.show(x). +!g(2) : not gui.is_open <- .print(closed). +!g(3) <- math.median([]).
            +!g(4) <- math.median([1], _). +!g(5) <- .include("more/b.asl"); !later.
            -!g(N) <- .print(failed(N))."#,
        ),
        ("more/b.asl", "+!later <- .print(loaded); gui.hide."),
    ];
    run_in(&files, &["a.asl"], |_| ()).was_refused(&["`gui.show`", "`math.median` is a function, not a step"]);
    let run = run_in(&files, &["a.asl"], |options| options.allow_unknown_actions = true);
    let printed: BTreeSet<&str> = run.out.lines().map(|line| line.trim_start_matches("[a] ")).collect();
    let expected = ["closed", "failed(1)", "failed(3)", "failed(4)", "failed(5)", "loaded"];
    assert_eq!(Vec::from_iter(printed), expected, "{}", run.log);
}

const WHOLE: &str = r#"MAS p { infrastructure: Local(a, [1]) /* é */
    agents: bob ./bob.asl [beliefs="a(\"é\"), b", x=1] #2 at "h"; aslSourcePath: "s"; }"#;

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn a_damaged_project_runs_or_is_told_where(
        at in 0..WHOLE.len(),
        gone in 0..4usize,
        put in r#"[\[\](){}"\\;:#,/*é a1\n]{0,3}"#,
    ) {
        let text: String = WHOLE.chars().take(at).chain(put.chars()).chain(WHOLE.chars().skip(at + gone)).collect();
        let Run { ok, log, .. } = project(&text);
        prop_assert!(ok || log.contains("--> p.mas2j:"), "{text}\n{log}");
    }
}
