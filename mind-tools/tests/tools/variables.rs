//! "Used only once": the slips that it finds, and the harmless code that looks like them.

use crate::check::folder;
use crate::silence::names;

fn report(source: &str) -> String {
    folder(&[("a.asl", source)])
}

/// Each source has one warning of this sort, with the text that is given for it.
#[track_caller]
fn finds(sort: &str, cases: &[(&str, &str)]) {
    let is_right =
        |report: &str, text| names(report) == [sort] && report.contains(text) && report.contains(" 0 errors");
    let reports = cases.iter().map(|(source, text)| (source, report(source), *text));
    let wrong = reports.filter(|(_, report, text)| !is_right(report, *text));
    let wrong: Vec<_> = wrong.map(|(source, report, _)| format!("{source}\n{report}")).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[track_caller]
fn quiet(sources: &[&str]) {
    let wrong = sources.iter().map(|source| report(source)).filter(|out| !out.ends_with(" 0 errors, 0 warnings\n"));
    assert_eq!(wrong.collect::<String>(), "");
}

#[test]
fn each_sign_of_a_slip_has_its_hint() {
    insta::assert_snapshot!(report(
        "likes(Bob).
+seen(Enemy) : near(Enemey) <- hide.
+met(Friend) <- greet(friend).
+!roam <- !walk(Goal).
+!walk(To) <- move_to(To).
behavior a { until done(T). execute { tree(T) -> chop(T). } }"
    ));
}

#[test]
fn a_slip_of_the_hand_is_found_whether_or_not_the_right_name_is_used_again() {
    for (right, wrong) in [
        ("Place", "Palce"),
        ("Place", "Plce"),
        ("Place", "Placce"),
        ("Place", "Plave"),
        ("Place", "PLace"),
        ("Place", "PLACE"),
        ("Place", "Olace"),
        ("PLACE", "PLCE"),
        ("Who", "Woh"),
        ("Who", "Wo"),
        ("Id", "ID"),
        ("AgentId", "Agent_id"),
        ("NewPos", "NewPso"),
        ("OldX", "OldXX"),
        ("Spot1", "Spto1"),
        ("Größe", "Gröeß"),
    ] {
        let hint = format!("did you mean `{right}`?");
        finds(
            "used-once",
            &[
                (&format!("+!a({right}) : free({wrong}) <- wave."), &hint),
                (&format!("+!a({right}) : not busy({wrong}) <- go({right})."), &hint),
                (&format!("+!a({wrong}) : free({right}) <- go({right})."), &hint),
                (&format!("good({right}) :- free({wrong})."), &hint),
                (&format!("behavior a({right}) {{ execute {{ free({wrong}) -> go({right}); .done. }} }}"), &hint),
            ],
        );
    }
}

#[test]
fn a_slip_that_was_copied_is_found_in_each_plan() {
    let source = "+!a(Enemy) : near(Enemey) <- hit(Enemy). +!b(Enemy) : far(Enemey) <- shoot(Enemy).";
    assert_eq!(names(&report(source)), ["used-once"; 2]);
}

#[test]
fn a_renamed_variable_is_found_by_what_is_left_of_it() {
    finds(
        "used-once",
        &[
            ("+!a(Position) : free(Pos) <- wave.", "did you mean `Position`?"),
            ("+!a(Msg) <- -kept(Message).", "did you mean `Msg`?"),
            ("+!a(Tasks) : open(Task) <- wave.", "did you mean `Tasks`?"),
            ("+!a(_Who) <- -met(Who).", "did you mean `_Who`?"),
            ("+!a(X, Y) : cell(X, Z) <- wave. +!b : cell(X, Y) <- go(X, Y).", "did you mean `Y`?"),
            ("area(W, H, Area) :- Size = W * H.", "did you mean `Size`?"),
            ("+!a(N) <- Next = N + 1; !b(M). +!b(_).", "did you mean `Next`?"),
            ("big(N) :- N > 9. +!a : big(Size) <- wave.", "`big/1` needs one here"),
            ("+!a(Who) : foe(who) <- hit(Who).", "did you mean the variable `Who`?"),
            ("!visit(Home). +!visit(_).", "a constant begins with a small letter"),
            ("at(Home). +!a(Home) <- go(Home); go(home). +!b <- go(home).", "a constant begins with a small letter"),
        ],
    );
}

#[test]
fn a_variable_that_is_read_before_anything_binds_it_needs_no_other_sign() {
    finds(
        "unbound-variable",
        &[
            ("+!a(Spot) <- .send(bob, tell, at(Place)).", "a message needs one"),
            ("+!a <- .broadcast(achieve, go(Place)).", "a message needs one"),
            ("+!a <- .send(Boss, tell, done).", "this argument needs one"),
            ("+!a <- .findall(X, tree(T), L); .print(L).", "the list needs one"),
            ("+!a <- .concat(a, B, C); .print(C).", "this argument needs one"),
            ("+!a <- .printf(\"%s\", Name).", "printing needs one"),
            ("+!a <- .puts(\"#{Name}\").", "printing needs one"),
        ],
    );
}

#[test]
fn an_action_that_is_asked_for_a_result_is_reported_once() {
    let source = "+!a <- find(axe, Id); take(Id). +!b <- find(saw, Id); take(Id).";
    finds("unbound-variable", &[(source, "an action gives no value back")]);
}

#[test]
fn a_name_for_what_is_ignored_is_no_slip() {
    quiet(&[
        "+heard(Noise)[source(Sender)] <- hide.",
        "+heard(_Noise, _, _).",
        "-!a[error(Kind), error_msg(Text)] <- .print(Text).",
        "+!a(A) : pair(B, C) <- go(C).",
        "+!a(X1, Y1) : at(X2, Y2) & at(X, Y) <- go(X, Y).",
        "+!a(Spot1) : free(Spot2) & free(Spot) <- go(Spot).",
        "+!a(OldX) : row(OldY) & old(NewX) <- wave.",
        "+!a(Posx) : row(Posy) & col(XPos) & row(YPos) <- wave.",
        "+!a(MinCost) : most(MaxCost) & cost(Cost) <- wave.",
        "+!a(Pos) : at(NewPos) & at(PosNow) <- wave.",
        "+!a([Task | Tasks]) <- do(Task).",
        "+!a(Task) : all(Tasks) <- do(Tasks).",
        "+norm(Role, Rule) <- obey(Rule).",
        "+!a(Role) : law(Rule) <- obey(Rule). +!b(Role) <- play(Role).",
        "+!a : mine(Kind) & bin(OtherKind) <- wave. +!b : bin(Kind) <- use(Kind).",
        "+!a(N) <- face(n); go(N).",
        "+!a(S) : plan(Scheme) <- wave.",
        "+see(Dog, dog) <- bark(Dog).",
        "owns(owner). +!a(Owner) <- .send(owner, tell, hello).",
        "+!a <- !b(Result). +!b(R) <- ?p(R).",
        "+!a <- .send(bob, untell, at(Place)); .send(bob, askOne, at(Where), Answer); -at(Old).",
        "+!a <- .time(Hour, Minute, Second); .print(Hour).",
        "first(X, [X | Rest]).",
        "size([], Any). size([_ | T], N) :- size(T, N).",
        "guess(State, 0). +!a(State) <- go(State).",
        "+!a(X). { +!b <- eat(X). }",
        "behavior a(T) { execute { true -> chop(T). } }",
        "behavior a { execute { ripe(T) -> pick(T). tree(T) -> wander. } }",
    ]);
}

#[test]
fn a_plan_with_thousands_of_variables_still_shows_its_slip() {
    let steps: String = (0..20_000).map(|at| format!("?p(Value{at}, c{at}); ")).collect();
    finds("used-once", &[(&format!("+!a <- {steps}\n?q(Place); -r(Palce)."), "did you mean `Place`?")]);
}
