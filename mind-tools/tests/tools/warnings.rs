//! Each warning: how it reads, and the programs on which it must keep quiet.

use std::fs;
use std::path::Path;

use crate::check::folder;

fn warnings(source: &str) -> String {
    folder(&[("a.asl", source)])
}

#[track_caller]
fn quiet(sources: &[&str]) {
    for source in sources {
        assert_eq!(warnings(source), "checked 1 file: 0 errors, 0 warnings\n", "{source}");
    }
}

const BODY: &str =
    "action walk/0 fixed legs\naction wander/0 open legs\naction wave/0 fixed hands\naction say/1 atomic mouth";

fn with_body(source: &str) -> String {
    folder(&[("a.asl", source), ("a.body", BODY)])
}

/// Each source has one warning with this text, or with no text, none.
#[track_caller]
fn each_with_body(text: &str, sources: &[&str]) {
    let ending = if text.is_empty() { " 0 errors, 0 warnings\n" } else { " 0 errors, 1 warning\n" };
    let reports = sources.iter().map(|source| (source, with_body(source)));
    let wrong = reports.filter(|(_, report)| !report.contains(text) || !report.ends_with(ending));
    let wrong: Vec<_> = wrong.map(|(source, report)| format!("{source}\n{report}")).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn goals_without_plans() {
    insta::assert_snapshot!(warnings(
        "!patorl.
+!patrol <- !visit(gate, 2); !visit(twoer); !!rest; !alarm.
+!visit(gate).
+!visit(tower).
+alarm <- ring."
    ));
    quiet(&[
        "!go. +!G <- .print(G).",
        "!go. behavior go { persistent. execute { true -> wander. } }",
        "+!a <- !fetch(axe).",
        "+!a <- .add_plan({ +!b <- wave }); !b.",
        "+!a <- .add_plan(\"+!b <- wave.\"); !b.",
        "+!a <- !b. { +!b <- wave. }",
        "+!a(N) <- !b(N + 1, [x, y]). +!b(3, [_ | _]).",
        "!a. -!a[error(no_relevant)].",
        "!a. // no-warn: another agent teaches it",
    ]);
}

#[test]
fn unbound_variables() {
    insta::assert_snapshot!(warnings(
        "+!go(Place) <- move_to(Palce).
+!a : D < 3 & tree(_, D).
+!b : not tree(T, _) <- chop(T).
+!c <- .findall(X, p(X), L); .print(L, X).
+!d <- for (p(X)) { .print(X) }; Y = X + 1; +q(Y).
+!e <- if (p(X)) { eat(X) } else { drop(X) }; eat(_).
behavior f { until foe(E) & dead(E). execute { true -> strike(E). } }"
    ));
    quiet(&[
        "+!a <- !b(X); eat(X). +!b(1).",
        "+!a <- ?p(X); -q(Y); .sense(r(Z)); .send(bob, askOne, s(_), A); eat(X, Y, Z, A).",
        "+!a <- if (p(X)) { true } else { X = 1 }; eat(X).",
        "+!a : p(X) | X = 1 <- eat(X).",
        "+!a : .count(p(X) & X > 1) > 2 & p(N, N + 1).",
        "+!a <- .wait({ +p(X) }); .wait(q(Y) & Y > 1, 10, T); eat(X, T).",
        "+!a[source(S)] <- .add_plan({ +!b(X) <- .print(X, S) }).",
        "big(X, Y) :- X > Y.",
        "@[maintain(near(T))] +!a <- ?tree(T).",
        "behavior a(N) : size(S) { timeout N * S. needs mug(M : mine(M)). execute { [min(D)] p(T, D) -> go(T). } }",
    ]);
}

#[test]
fn unreachable_plans() {
    insta::assert_snapshot!(warnings(
        "+!count(N) <- !count(N - 1).
+!count(0).
+seen(X) : foe(X) <- flee.
+seen(Y) : armed & foe(Y) <- fight.
+!eat : hungry & not hungry."
    ));
    quiet(&[
        "+!a(0). +!a(_).",
        "+!a(X, X). +!a(_, _).",
        "+!a[urgent]. +!a.",
        "+!a([]). +!a([_ | _]). +!a(_).",
        "+!a : not p(_). +!a : not p(1).",
        "+!a : not p(_X). +!a : q(X) & not p(X).",
        "+!a : coin. +!a : coin. coin :- math.random < 0.5.",
        "@first +!a <- .remove_plan(first). +!a.",
        "+!a. -!a. +a.",
        "@[single] +!a <- wave. +!a <- nod.",
        "@[single(X)] behavior a(X) { execute { true -> wave. } } +!a(_).",
        "{ begin mg(warm) } +!warm <- +warm. { end }",
    ]);
    let library = ("lib/b.asl", "+!greet <- wave.");
    assert!(folder(&[("a.asl", "+!greet <- bow. { include(\"lib/b.asl\") }"), library]).ends_with("0 warnings\n"));
    assert!(folder(&[("a.asl", "{ include(\"lib/b.asl\") } +!greet <- bow."), library]).contains("at lib/b.asl:1"));
}

#[test]
fn unreachable_rules() {
    insta::assert_snapshot!(warnings(
        "behavior work {
    execute {
        tree(T)         -> chop(T).
        tree(T) & blunt -> hone(T).
        true            -> wander.
        tired           -> rest.
    }
}"
    ));
    quiet(&[
        "behavior a { execute { day -> !b. day -> stroll. } } +!b.",
        "behavior a { execute { [cooldown(5s)] true -> bark. true -> wander. } }",
        "behavior a { execute { true -> +seen. tired -> rest. } }",
        "behavior a(T) { execute { tree(T) -> chop(T). tree(U) -> chop(U). } }",
    ]);
}

#[test]
fn behaviors_that_never_succeed() {
    insta::assert_snapshot!(warnings(
        "+!day <- !patrol; go_home.
+!job <- !cut.
+bored <- !patrol.
behavior guard { execute { [sticky] alarm -> !patrol. } }
behavior patrol { execute { true -> wander. } terminate success { cheer } }
behavior cut { execute { tree(T) -> chop(T). } }"
    ));
    quiet(&[
        "+!a <- !b; rest. behavior b { until night. execute { true -> wander. } }",
        "+!a <- !b; rest. behavior b { execute { true -> if (night) { .done } else { wander }. } }",
        "+!a <- !b; rest. +night <- .succeed_goal(b). behavior b { execute { true -> wander. } }",
        "+!a <- !!b. behavior b { execute { true -> wander. } }",
        "+!a <- !b. behavior b { persistent. execute { true -> wander. } }",
        "+!a <- !b. +night <- .drop_desire(b). behavior b { execute { true -> wander. } }",
        "behavior a { execute { day -> !b. true -> !b. } } behavior b { execute { true -> wander. } }",
        "behavior a { execute { day -> !b. } } behavior b { execute { tree(T) -> chop(T). } }",
    ]);
}

#[test]
fn polled_conditions() {
    insta::assert_snapshot!(warnings(
        "emotion hunger { rate 0.1. }
peckish :- level(V) & V > 0.5.
level(V) :- emotion(hunger, V).
+!a <: peckish <- .wait(system.time > 500).
behavior b { execute { math.random < 0.1 -> bark. } }"
    ));
    quiet(&[
        "emotion hunger { rate 0.1. } +!a : emotion(hunger, V) & V > math.random <- .wait(math.random(500)).",
        "emotion pride { start 0.5. } +!a <: emotion(pride, V) & V > 0.5 <- wag.",
    ]);
}

#[test]
fn misspelt_flags_and_names() {
    insta::assert_snapshot!(warnings(
        "emotion hunger { hungry above 0.5. }
@a[priorty(5), singel, priority(high), priority, cooldown(5s)]
+!a : hungy & emotion(hungre, 1).
@priority(5) +!fight.
behavior work { execute { true -> chop. } switch_out to figth { shout } switch_in from lunch { sigh } }"
    ));
    quiet(&[
        "@a[priority(-5), single, atomic, resume, maintain(calm), result(1), cost(3)] +!a.",
        "@[single(X, Y), expires(T)] +seen(X) : near(Y, T).",
        "behavior a { execute { [resume, cooldown(5s, X)] seen(X) -> wave. } }",
        "@errand +called <- go. behavior a { execute { true -> chop. } switch_out to errand { x } switch_in from called { y } }",
        "pos_x(1). item(1). cell1(a). +!a : pos_y(_) & items(_) & cell2(_).",
    ]);
}

#[test]
fn flags_need_their_values() {
    each_with_body(
        "has no value yet, and this flag needs one",
        &[
            "@[single(X)] +!a <- ?p(X).",
            "@[expires(T)] behavior a { execute { true -> walk. } }",
            "behavior a { execute { [cooldown(5s, X)] p -> ?q(X); walk. } }",
        ],
    );
    each_with_body("did you mean `expires(Time)`?", &["@[expire(5s)] +!a.", "@[expires] +!a."]);
}

#[test]
fn loops_that_one_failure_ends() {
    insta::assert_snapshot!(warnings(
        "!live. !guard(gate).
+!live <- !stroll; !live.
+!stroll <- walk.
+!guard(Post) <- watch(Post); !guard(Post).
-!guard(_) <- .print(oops).
+dawn <- while (true) { crow }."
    ));
    each_with_body(
        "this loop ends for good",
        &[
            "!a. +!a <- walk; !b. +!b <- wave; !c. +!c <- !a.",
            "!a. +!a : tired <- wave; !a. +!a <- walk; !a.",
            "!a. +!a : awake <- walk; !a. +!a.",
            "!a. +!a <- if (awake) { walk; !a }.",
            "!a. +!a <- walk; !!a.",
            "!a. +!a <- while (awake) { !b }. +!b <- walk.",
            "!a. +!a <- !!b. -!a <- !a. +!b <- walk; !b.",
            "!a. +!a <- !b; wave; !a. +!b <- walk. -!b.",
            "!a. +!a <- !b; !a. behavior b { until night. execute { true -> walk. } }",
            "!a(0). +!a(N) <- walk; !a(N + 1).",
            "+dawn <- !a. +!a <- walk; !a.",
        ],
    );
    each_with_body(
        "",
        &[
            "!a. +!a <- walk; !a. -!a <- .wait(1s); !a.",
            "!a. +!a <- walk; !a. -!G <- !G.",
            "!a. +!a <- walk; !a. { -!a <- !a. }",
            "!a. +!a <- !b; !a. +!b <- walk. -!b.",
            "!a. +!a <- !b. -!a <- !a. +!b <- while (true) { walk }.",
            "!a. +!a <- .wait(1s); .print(tick); !a.",
            "!a. +!a <- !!b; .wait(1s); !a. +!b <- walk.",
            "!a. +!a <- walk ||| .wait(1s); !a.",
            "!a. +!a <- walk; !a. +tick : not .desire(a) <- !a.",
            "!a(3). +!a(0). +!a(N) <- walk; !a(N - 1).",
            "!a. +!a <- for (.range(_, 1, 3)) { walk }.",
            "!a. behavior a { persistent. execute { true -> !b. } } +!b <- walk; !b.",
            "+!a <- walk; !a.",
            "+thief <- !a. +!a <- walk; !a. -!a.",
            "+thief <- !a. +!a : thief <- walk; !a. +!a.",
        ],
    );
}

#[test]
fn first_behaviors_that_one_failure_ends() {
    insta::assert_snapshot!(warnings("!live.\nbehavior live { execute { true -> wander. } }"));
    each_with_body(
        "fails for good",
        &[
            "!a. behavior a { execute { day -> walk. } }",
            "!a. +!a <- wave; !!b. behavior b { execute { true -> walk. } }",
        ],
    );
    each_with_body(
        "",
        &[
            "!a. behavior a { persistent. execute { true -> walk. } }",
            "!a. behavior a { until night. execute { true -> walk. } }",
            "!a. behavior a { while day. execute { true -> walk. } }",
            "!a. behavior a { timeout 8h. execute { true -> walk. } }",
            "!a. behavior a { execute { true -> walk; .done. } }",
            "!a. behavior a { execute { day -> walk. true -> .wait(1s). } }",
            "!a. behavior a { execute { true -> walk. } } -!a <- !a.",
            "behavior a { execute { true -> walk. } }",
        ],
    );
}

#[test]
fn what_never_gets_the_body() {
    let check = |text, settings: &str, rivals: &[&str]| {
        let live = format!("!live. behavior live {{ persistent. {settings} execute {{ not hurt -> wander. }} }}");
        rivals.iter().for_each(|rival| each_with_body(text, &[&format!("{live} {rival}")]));
    };
    insta::assert_snapshot!(with_body(
        "!live.
behavior live { persistent. execute { true -> wander. } }
+bell <- say(coming); walk.
+foe <- !fight.
behavior fight { until not foe. execute { true -> wave. } }
@[priority(-1)] +friend <- wave."
    ));
    let b = |settings| format!("behavior b {{ {settings} execute {{ true -> wave; .done. }} }}");
    check("waits for `legs`", "", &["+bell <- !b. +!b <- walk.", "@[priority(5)] +bell <- !!b. +!b <- walk."]);
    check("never gets `mouth`", "priority 5.", &["+bell <- say(hello).", "!b. @[priority(4)] +!b <- say(hello)."]);
    check("`b` never gets the body", "priority 5.", &[&format!("+bell <- !b. {}", b("priority 5."))]);
    check(
        "`b` never gets the body",
        "uses legs.",
        &[&format!("!b. {}", b("")), &format!("-day <- !b. {}", b("uses hands, legs."))],
    );
    check("", "priority 5. uses legs.", &["+bell <- wave.", &format!("+bell <- !b. {}", b("uses hands."))]);
    check("", "until night.", &["+bell <- walk."]);
    check(
        "",
        "",
        &[
            "+bell <- wave; say(hello).",
            "@[priority(1)] +bell <- !b. +!b <- walk.",
            "+bell <- !b. @[priority(1)] +!b <- walk.",
            "+bell <- .suspend(live); walk; .resume(live).",
            "+bell <- .prioritise(b, 5); !b. +!b <- walk.",
            "+hurt <- walk.",
            "+bell <- +hurt; walk.",
            "@[expires(5s)] +bell <- walk.",
            "+!order <- walk.",
            &format!("@[priority(1)] +bell <- !b. {}", b("")),
        ],
    );
    each_with_body("", &[&format!("!b. !a. {} behavior a {{ persistent. execute {{ true -> walk. }} }}", b(""))]);
}

#[test]
fn goals_that_pile_up() {
    insta::assert_snapshot!(warnings(
        "+enemy(E, Distance) : Distance < 9 <- !fight(E).
+foe(E, _) <- !!fight(E).
+!fight(E) <- strike(E)."
    ));
    let check = |text, triggers: &[&str]| {
        triggers.iter().for_each(|trigger| each_with_body(text, &[&format!("{trigger} +!fight(_) <- walk.")]));
    };
    check(
        "this goal piles up",
        &[
            "+enemy(E, _D) <- say(E); !b(E). +!b(E) <- !fight(E).",
            "+enemy(E, D) <- .print(D); !fight(E).",
            "+enemy(E, _) <- !b(E). +!b(E) <- .wait({ -enemy(E, _) }).",
            "+health(H) : H < 20 <- !fight(all).",
            "+enemy(_) <- !fight(all). -enemy(_).",
            "@[single] +enemy(E, _) <- !!fight(E).",
            "+enemy(E, _) <- !b(E). behavior b(E) { until dead(E). execute { true -> walk. } }",
        ],
    );
    check(
        "",
        &[
            "+enemy(E) <- !fight(E).",
            "+enemy(E, near) <- !fight(E).",
            "+enemy(E, D) <- !fight([E, D]).",
            "+enemy(E, _) : not .desire(fight(E)) <- !fight(E).",
            "+enemy(E, _) : idle(E) <- !fight(E). idle(E) :- not .intend(fight(E)).",
            "+enemy(E, _) : .desire(fight(E)). +enemy(E, _) <- !fight(E).",
            "+enemy(E, _) : not busy <- +busy; !fight(E); -busy.",
            "+enemy(E, _) <- .drop_desire(fight(E)); !fight(E).",
            "@[single(E)] +enemy(E, _) <- !fight(E).",
            "+enemy(E, _) <- !!b(E). @[single(E)] +!b(E) <- !fight(E).",
            "+enemy(E, _) <- !b(E). +!b(E) <- +known(E); say(E).",
            "+enemy(E, _) <- !b(E). +!b(E) <- .wait(1s); .wait(calm, 1s); .print(E).",
            "+shout(_) <- !fight(all).",
            "+attacked(By, _) <- !fight(By).",
            "+enemy(E, _)[source(captain)] <- !fight(E).",
        ],
    );
}

#[test]
fn a_long_circle_of_plans_is_one_loop() {
    let plans: String = (0..3000).map(|at| format!("+!g{at} <- walk; !g{}.\n", (at + 1) % 3000)).collect();
    assert!(warnings(&format!("!g0.\n{plans}")).ends_with("0 errors, 1 warning\n"));
}

#[test]
fn the_examples_of_the_docs_get_no_warning() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let files = |folder| fs::read_dir(root.join(folder)).unwrap().map(|entry| entry.unwrap().path());
    let with_ending =
        |folder, ending| files(folder).filter(move |path| path.extension().is_some_and(|own| own == ending));
    let mut count = 0;
    for page in with_ending("docs", "md").chain([root.join("README.md")]) {
        let text = fs::read_to_string(&page).unwrap();
        for example in text.split("```asl\n").skip(1).filter_map(|rest| rest.split("```").next()) {
            // An excerpt may leave out the plans for its goals, and the behaviors that it names.
            let is_excerpt = |line: &str| {
                !page.ends_with("README.md") && (line.contains("no plan for") || line.contains("is called"))
            };
            let report = warnings(example);
            assert!(report.contains(" 0 errors"), "{}: {report}", page.display());
            assert!(
                report.lines().all(|line| !line.starts_with("warning") || is_excerpt(line)),
                "{}: {report}",
                page.display()
            );
            count += 1;
        }
    }
    assert!(count > 10);
    let body = fs::read_to_string(root.join("docs/tutorial/gardener.body")).unwrap();
    for program in with_ending("docs/tutorial", "asl") {
        let report = folder(&[("a.asl", &fs::read_to_string(program).unwrap()), ("a.body", &body)]);
        assert!(report.ends_with("0 errors, 0 warnings\n"), "{report}");
    }
}

#[test]
fn an_error_raises_no_false_alarms() {
    let sources = [
        "!go. +!go <- walk(.",
        "!go.\n{ include(\"missing.asl\") }",
        "+!a <- !b(1); rest.\nbehavior b(X) {\n  until at(X.\n  execute { true -> wander. }\n}",
    ];
    for source in sources {
        assert!(warnings(source).ends_with("1 error, 0 warnings\n"), "{}", warnings(source));
    }
}
