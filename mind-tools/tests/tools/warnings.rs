//! Each warning: how it reads, and the programs on which it must keep quiet.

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
        "!go. behavior go { execute { true -> wander. } }",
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
fn variables_used_once() {
    insta::assert_snapshot!(warnings(
        "likes(Bob).
+seen(Enemy) : near(Enemey) <- hide.
+heard(Noise).
behavior a { until done(T). execute { tree(T) -> chop(T). } }"
    ));
    quiet(&["+heard(_Noise, _, _).", "behavior a(T) { execute { true -> chop(T). } }", "+!a(X). { +!b <- eat(X). }"]);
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
        "@errand +called <- go. behavior a { execute { true -> chop. } switch_out to errand { x } switch_in from called { y } }",
        "pos_x(1). item(1). cell1(a). +!a : pos_y(_) & items(_) & cell2(_).",
    ]);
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
