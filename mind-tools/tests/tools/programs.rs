//! What `exec` does where Jason is no yardstick: files as people save them, and what docs/jason.md says differs.

use std::fs;

use mind_lang::ir::Builtin;

pub struct Run {
    pub ok: bool,
    pub out: String,
    pub log: String,
}

/// Runs the files that lie at the top of a new folder.
pub fn run(files: &[(&str, &str)]) -> Run {
    let folder = tempfile::Builder::new().prefix("my minds é").tempdir().unwrap();
    let mut agents = Vec::new();
    for (name, source) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, source).unwrap();
        agents.extend((!name.contains('/')).then(|| path.to_str().unwrap().parse().unwrap()));
    }
    let (mut out, mut log) = (Vec::new(), Vec::new());
    let ok = mind_tools::exec(&agents, 1, &mut out, &mut log).unwrap();
    Run { ok, out: String::from_utf8(out).unwrap(), log: String::from_utf8(log).unwrap() }
}

#[track_caller]
pub fn prints(source: &str, expected: &str) {
    let Run { out, log, .. } = run(&[("a.asl", source)]);
    assert_eq!(out.replace("[a] ", "").lines().collect::<Vec<_>>().join("|"), expected, "{log}");
}

#[test]
fn files_may_be_saved_in_any_of_the_usual_ways() {
    let main = "// Crème, 犬\n{ include(\"my parts/é.asl\") }\n!go.\n+!go : food(F)\n    <- .print(F, .length(F)). // the end\n";
    let part = "/* 犬 */\nfood(\"crème 犬\").\n";
    let ways: [fn(&str) -> String; 6] = [
        str::to_owned,
        |text| format!("\u{feff}{text}"),
        |text| text.replace('\n', "\r\n"),
        |text| text.replace('\n', "\r"),
        |text| text.replace("    ", "\t"),
        |text| text.trim_end().to_owned(),
    ];
    for way in ways {
        let Run { out, log, .. } = run(&[("a.asl", &way(main)), ("my parts/é.asl", &way(part))]);
        assert_eq!((out.as_str(), log.as_str()), ("[a] crème 犬7\n", ""));
    }
}

#[test]
fn indexes_count_characters() {
    prints(
        r#"!g. +!g <- .nth(1, "é犬x", A); .substring("é犬x", B, 1, 2); .substring("x", "é犬x", C); .delete(0, "é犬", D);
           .findall(P, .suffix(P, "é犬"), E); .print(A, B, C, D, E)."#,
        r#"犬犬2犬["é犬","犬",""]"#,
    );
}

#[test]
fn any_name_passes_through_text() {
    prints(
        r#"!g. +!g <- T = f('O\'Brien', 'not', 'a.b', 'a\nb'); .term2string(T, S); .term2string(U, S); U == T; .print(S);
           .concat('boys\'', 'oak', C); .print(C)."#,
        r"f('O\'Brien','not','a.b','a\nb')|boys'oak",
    );
}

#[test]
fn text_with_too_long_a_number_is_refused() {
    let why = "`568105584918935295` would lose digits as a number, so use a name for an id";
    for step in [r#".term2string(_, "f(568105584918935295)")"#, r#".add_plan("+!h <- f(568105584918935295).")"#] {
        let Run { out, log, .. } = run(&[("a.asl", &format!("!g. +!g <- {step}; .print(read)."))]);
        assert!(out.is_empty() && log.contains(why), "{log}");
    }
}

#[test]
fn the_calendar_follows_world_time() {
    prints(
        "!g. +!g <- .wait(951782400000 + 3723004); .date(Y, M, D); .time(H, N, S, Ms); .print([Y, M, D, H, N, S, Ms]).",
        "[2000,2,29,1,2,3,4]",
    );
}

#[test]
fn a_collection_travels_as_a_copy() {
    prints(
        "!g. +!g <- .map.put(M, k, 1); .send(self, achieve, use(M)); .map.put(M, k, 2).
         +!use(M) <- .map.get(M, k, V); .map.copy(M, Own); .map.put(Own, j, V); .print(Own); .map.clear(M).
         -!use(_)[error_msg(Why)] <- .print(Why).",
        "{j->1,k->1}|this collection came in a message: change a copy of it",
    );
}

#[test]
fn a_condition_on_a_collection_is_watched() {
    prints(
        "!g. +!g <- .queue.create(Q); !!fill(Q); .wait(.queue.head(Q, X)); .print(X).
         +!fill(Q) <- .wait(5); .queue.add(Q, job).",
        "job",
    );
}

#[test]
fn every_branch_of_a_fork_gives_its_bindings() {
    prints("!g. +!g <- (X = 1) |&| (.wait(5); Y = 2); .print(X, Y).", "12");
}

#[test]
fn a_race_fails_when_its_last_branch_does() {
    prints("!g. +!g <- .fail ||| (.wait(5); .print(last); .fail). -!g <- .print(lost).", "last|lost");
}

#[test]
fn a_deadline_belongs_to_its_own_attempt() {
    prints(
        "!g. +!g <- !w(60)[hard_deadline(100)]; !w(60)[hard_deadline(100)]; !!w(60)[hard_deadline(10)].
         +!w(T) <- .wait(T); .print(done). -!w(_)[error(E)] <- .print(E).",
        "done|done|deadline_reached",
    );
}

#[test]
fn a_clone_has_the_other_intentions_and_its_own_beliefs() {
    let source = "n(1). !later. !g. +!g <- .clone(b); -+n(2). +!later <- .wait(10); ?n(N); .print(N).";
    assert_eq!(run(&[("a.asl", source)]).out, "[a] 2\n[b] 1\n");
}

#[test]
fn agents_hear_of_sleep_and_of_their_end() {
    let main = r#"!g. +!g <- .create_agent(b, "parts/b.asl"); .wait(10); .send(b, tell, x); .wait(10);
        .kill_agent(b, 5); .wait(10); .all_names(L); .print(L); .stopMAS(7, 3). +jag_shutting_down(T) <- .print(T)."#;
    let part = "+jag_sleeping <- .print(z). +jag_awaking <- .print(up). +jag_shutting_down(T) <- .print(T).";
    let Run { ok, out, .. } = run(&[("a.asl", main), ("parts/b.asl", part)]);
    assert_eq!(out, "[b] z\n[b] up\n[b] z\n[b] 5\n[b] up\n[b] z\n[a] [a]\n[a] 7\n");
    assert!(!ok, "the code was not 0");
}

#[test]
fn a_file_that_cannot_be_loaded_fails_only_the_step_that_names_it() {
    let main = r#"!a. !b. !c. +!a <- .include("none.asl"). +!b <- .create_agent(b, "parts/b.asl"). +!c <- .wait(5); .print(on)."#;
    let Run { out, log, .. } = run(&[("a.asl", main), ("parts/b.asl", "\n+!g <- .")]);
    assert_eq!(out, "[a] on\n");
    for part in ["cannot read none.asl", "b.asl has errors", "b.asl:2:8", "a.asl:1:20"] {
        assert!(log.contains(part), "{log}");
    }
}

#[test]
fn files_that_a_program_names_need_no_reader() {
    use mind_core::{BodyFrame, Settings, Spawn, World};
    let read = |path: &str| match path {
        "a.asl" => Ok(r#"!g("b.asl"). +!g(File) <- .create_agent(b, File)."#.into()),
        "b.asl" => Ok(r#"{ include("c.asl") }"#.into()),
        _ => Ok("!g. +!g <- .print(here).".into()),
    };
    let mut world = World::new(Settings::default());
    world.add_mind("a", mind_lang::compile("a.asl", &read).unwrap().into());
    let spawns = vec![Spawn { id: 1, name: "a".into(), mind: "a".into(), ..Spawn::default() }];
    world.step(BodyFrame { spawns, ..BodyFrame::default() });
    assert_eq!(world.step(BodyFrame::default()).printed, [("b".to_owned(), "here".to_owned())]);
}

#[test]
fn no_arguments_upset_an_internal_action() {
    let values = r#"_ 0 -1 1e300 (0/0) a "" "é(%" [] [b,1|_] f(X,X) {+!g} {a;!b} {+!h<-a} {p:-q} S Q M ~_ (1+_)"#;
    let values: Vec<&str> = values.split(' ').collect();
    let endless = [Builtin::StopMas, Builtin::Random, Builtin::Range, Builtin::DropAllDesires, Builtin::DropAllEvents];
    let mut drawn = 1usize;
    for builtin in Builtin::ALL.iter().filter(|builtin| !endless.contains(builtin)) {
        let mut source = String::from("+!h(C) <- C. -!h(_).");
        for (number, arity) in builtin.arity().take(4).cycle().take(24).enumerate() {
            let mut draw = |_| {
                drawn = drawn.wrapping_mul(1_103_515_245).wrapping_add(12_345) % (1 << 31);
                values[(drawn >> 16) % values.len()]
            };
            let args = (0..arity).map(&mut draw).collect::<Vec<_>>().join(", ");
            let call = if arity == 0 { builtin.name().to_owned() } else { format!("{}({args})", builtin.name()) };
            source += &format!(
                " !t{number}. +!t{number} <- .set.add(S, a); .queue.create(Q); .map.put(M, a, S); !h({call})."
            );
        }
        let Run { out, log, .. } =
            run(&[("a.asl", &source), ("b.asl", "!g. +!g <- .wait(9); .print(alive); .stopMAS.")]);
        assert!(out.ends_with("[b] alive\n"), "{}: {log}", builtin.name());
    }
}

#[test]
fn a_message_to_nobody_fails_its_step() {
    prints("!g. +!g <- .send(ghost, tell, boo); .print(sent). -!g[error(E)] <- .print(E).", "receiver_not_found");
}

#[test]
fn an_idle_behavior_does_not_change_how_intentions_take_turns() {
    let count =
        "n(0). !go. +!go <- .wait(10); !!inc; !!inc; .wait(10); ?n(M); .print(M). +!inc <- ?n(N); X = N + 1; -+n(X).";
    prints(count, "1");
    prints(&format!("{count} !idle. behavior idle {{ persistent. execute {{ never -> .print(x). }} }}"), "1");
}

#[test]
fn a_rule_runs_to_its_end_without_a_body_too() {
    let rules = "second -> .print(c); +over; .print(d). true -> !note; .print(a); .print(b).";
    prints(&format!("!b. behavior b {{ until over. execute {{ {rules} }} }} +!note <- +second."), "a|b|c|d");
}

#[test]
fn what_is_left_out_of_a_told_list_is_named() {
    let Run { out, log, .. } = run(&[("a.asl", "!g. +!g <- .send(a, tell, [p(_), p(1)]). +p(X) <- .print(X).")]);
    assert_eq!(out, "[a] 1\n");
    assert!(log.contains("`p(_0)` is left out of a list that a told"), "{log}");
}

#[test]
fn a_failure_in_the_last_of_nested_retries_passes_all_of_them() {
    prints(
        "!top. +!top <- !g(1). -!top <- .print(lost).
        +!g(N) <- .print(N); .fail. -!g(N) : N < 3 <- !g(N + 1). -!g(_) <- .fail.",
        "1|2|3|lost",
    );
}
