//! `check` on claims, joint behaviors, scores, emotions with arguments and `remember`, and those words as plain names.

use crate::check::{folder, report};
use crate::programs::prints;

const BODY: &str = "action walk/0 fixed legs\naction wander/0 open legs\naction say/1 atomic mouth
percept enemy/1\npercept tired/0\npercept slots/2\npercept claimed/1";

/// Each source has one warning with this text, or with no text, none.
#[track_caller]
fn each(text: &str, sources: &[&str]) {
    let ending = if text.is_empty() { " 0 errors, 0 warnings\n" } else { " 0 errors, 1 warning\n" };
    let reports = sources.iter().map(|source| (source, folder(&[("a.asl", source), ("a.body", BODY)])));
    let wrong = reports.filter(|(_, report)| !report.contains(text) || !report.ends_with(ending));
    let wrong: Vec<_> = wrong.map(|(source, report)| format!("{source}\n{report}")).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn roles_and_the_arguments_of_an_emotion_have_values() {
    each(
        "",
        &[
            "joint j { role A. role B. execute { true -> walk. } }",
            "joint j { role A. role B : not enemy(A) & A \\== B. until enemy(B). execute A { true -> say(B). } execute B { true -> say(A). } init B { say(A) } }",
            "joint j(N, B) : enemy(E) { role A. role B : E \\== B. gather N. claims token(t(A, B), N). execute { true -> walk. } }",
            "behavior b(T) { claims seat(S : not enemy(S))[T]. execute { using(seat, S) -> say(S). } }",
            "emotion e(Who) { halflife 1s. }",
            "emotion e(Who) { rate 1 while enemy(Who). rate 0.5 while Who \\== bob. wary(Who) above 0.5. }",
        ],
    );
    each("did you mean `Mate`?", &["joint j { role Lead. role Mate. execute { true -> say(Mtae). } }"]);
    each("`E` has no value yet", &["joint j { role A. role B : enemy(E) & E \\== A. execute { true -> say(E). } }"]);
    each(
        "ask this in the later one",
        &["joint j { role A. role B : not enemy(C). role C. execute { true -> walk. } }"],
    );
    each(
        "and a token needs one",
        &[
            "behavior b { claims token(t(E)). execute { true -> walk. } }",
            "behavior b { claims token(t(_)). execute { true -> walk. } }",
            "behavior b { claims token(t, N). execute { true -> walk. } }",
            "joint j { role A. role B. claims token(B). execute { true -> walk. } }",
        ],
    );
    each("and this setting needs one", &["joint j { role A. role B. gather T. execute { true -> walk. } }"]);
    each("and this flag needs one", &["behavior b { execute { [score(S)] tired -> walk. } }"]);
    each("and a feeling needs one", &["emotion e(Who) { halflife 1s. } +tired <- .feel(e(Who), 1)."]);
    each("`Woh` is used only once", &["emotion e(Who) { rate 1 while enemy(Woh). }"]);
}

#[test]
fn a_rule_hides_another_only_if_it_always_goes_first() {
    let scored = |rules: &str| format!("emotion e {{ rate 1. }} behavior b {{ execute {{ {rules} }} }}");
    let joint = |rules: &str| format!("joint j {{ role A. role B. {rules} }}");
    let waits = "behavior b { execute { true -> !g. tired -> walk. } }";
    each(
        "",
        &[
            &scored("[score(0.1)] true -> wander. [score(1)] tired -> walk."),
            &scored("[score(L)] emotion(e, L) -> wander. tired -> walk."),
            &scored("[score(math.random)] true -> wander. tired -> walk."),
            &joint("execute A { true -> walk. } execute B { true -> wander. }"),
            &joint("execute A { true -> walk. } execute { true -> wander. }"),
            &joint("execute { enemy(A) -> walk. enemy(B) -> wander. }"),
            &format!("{waits} behavior g {{ claims seat. until tired. execute {{ true -> walk. }} }}"),
            &format!("{waits} +!g <- !j. {}", joint("until tired. execute { true -> walk. }")),
            &format!("+!j <- walk. {}", joint("execute { true -> walk. }")),
        ],
    );
    each(
        "this rule can never be reached",
        &[
            &scored("true -> wander. [score(1)] tired -> walk."),
            &scored("[score(0.1)] true -> wander. tired -> walk."),
            &joint("execute { true -> walk. } execute B { tired -> wander. }"),
            &joint("execute A { true -> walk. } execute B { true -> walk. tired -> wander. }"),
            &format!("{waits} +!g <- walk; !!j. {}", joint("execute { true -> walk. }")),
        ],
    );
}

#[test]
fn a_level_that_decays_is_polled_unless_it_is_scored() {
    let rule = |flag| {
        format!(
            "emotion e(W) {{ halflife 1s. }} behavior b {{ execute {{ {flag} emotion(e(W), L) -> say([W, L]). }} }}"
        )
    };
    each("", &[&rule("[score(L)]")]);
    each("must be polled", &[&rule("")]);
}

#[test]
fn beliefs_and_emotions_are_looked_up() {
    each(
        "",
        &[
            "+!a : place_in_queue(seat, 1) & slots(_, 2) & not claimed(_) & game_claims(_, player).",
            "slots(bench, 3). +!a <- +claimed(bench).",
            "remember enemy(_) for 5s. remember called for 1s. +tired <- +called.",
            "remember rumour(_) for 5s. +rumour(_)[source(_)].",
        ],
    );
    each(
        "did you mean `tired/0`?",
        &[
            "joint j { role A. role B : not tierd. execute { true -> walk. } }",
            "behavior b { claims seat(S : enemy(S) & tierd). execute { true -> walk. } }",
            "behavior b { execute { [score(1)] tierd -> walk. } }",
            "remember tierd for 5s.",
            "remember tired(_) for 5s.",
        ],
    );
    each("follows from a rule", &["remember danger for 5s. danger :- enemy(_)."]);
    each("`emotion(e(_), Level)`", &["emotion e(Who) { halflife 1s. } +!a : emotion(e, 1)."]);
    each("the emotion is `e/0`", &["emotion e { halflife 1s. } +!a : emotion(e(bob), 1)."]);
    let without_body = |source| folder(&[("a.asl", source)]);
    assert!(without_body("remember enemy(_) for 5s. +enemy(_, _).").contains("did you mean `enemy/2`?"));
    assert!(
        without_body("remember enemy(_) for 5s. remember is_a(_, _) for 1s. +is_at(_, _).").ends_with(" 0 warnings\n")
    );
}

#[test]
fn every_role_has_rules_and_comes_to_meetings() {
    let joint = |rest: &str| format!("joint j {{ role A. role B. {rest} }}");
    let meets = "execute A { true -> .together; walk. }";
    each("the role `B` has no rule", &[&joint(meets)]);
    each("the role `B` never comes to a `.together`", &[&joint(&format!("{meets} execute B {{ true -> walk. }}"))]);
    each(
        "no joint behavior leads to this `.together`",
        &[
            "behavior b { execute { true -> .together. } }",
            &format!("{} +!g <- .together.", joint("execute { true -> !!g. }")),
        ],
    );
    each(
        "",
        &[
            &joint("persistent. execute A { true -> walk. }"),
            &format!("joint j {{ role A. role B : false. {meets} }}"),
            &joint(&format!("{meets} execute B {{ true -> walk. }} init B {{ .together }}")),
            &format!("{} +!g <- !h. +!h <- .together.", joint(&format!("{meets} execute B {{ true -> !g. }}"))),
            &format!("{} +!g <- .together.", joint("execute { enemy(G) -> !G. }")),
        ],
    );
}

#[test]
fn a_role_may_be_for_another_program() {
    let shared = "joint order { role Guest. role Server : waitress & at_bar.
        execute Guest { true -> .together. } execute Server { true -> !serve; .together; .done. } }";
    let check = |guest: &str, waitress: &str| {
        let (include, bar) = ("{ include(\"order.asl\") }", format!("{BODY}\npercept at_bar/0"));
        let (guest, waitress) = (guest.replace("INCLUDE", include), waitress.replace("INCLUDE", include));
        let files = [("guest.asl", &*guest), ("guest.body", BODY), ("w.asl", &waitress), ("w.body", &bar)];
        report(&[&files[..], &[("order.asl", shared)]].concat(), &["guest.asl"], |_, _| {})
    };
    let right = check("INCLUDE", "INCLUDE waitress. +!serve.");
    assert!(right.ends_with("0 errors, 0 warnings\n"), "{right}");
    let misspelt = check("INCLUDE", "INCLUDE waitres. +!srve.");
    assert!(misspelt.contains("no percept `waitress/0`") && misspelt.contains("the goal `serve/0`"), "{misspelt}");
    let outside = check("INCLUDE +!a : waitress <- !serve.", "INCLUDE waitress. +!serve.");
    assert!(outside.ends_with("0 errors, 2 warnings\n"), "{outside}");

    let own = "+!a <- !order; walk. joint order { role Guest. role Server. execute Guest { true -> .together. } }";
    let apart = check(own, "INCLUDE waitress. +!serve.");
    assert!(apart.ends_with("0 errors, 0 warnings\n"), "{apart}");
}

#[test]
fn settings_for_scores_need_a_score() {
    for setting in ["inertia 0.2", "weighted", "rescore 1s"] {
        let source = |flag| format!("behavior b {{ {setting}. execute {{ {flag} tired -> walk. }} }}");
        each("does nothing, as no rule of this behavior has a score", &[&source("")]);
        each("", &[&source("[score(1)]")]);
    }
    each("`score` is a flag of a behavior's rule", &["@[score(1)] +!a."]);
}

#[test]
fn what_waits_or_can_be_outscored_does_not_last_for_ever() {
    let chat = "joint chat { role A. role B. until tired. execute { true -> walk. } }";
    let live = |setting| format!("!live. behavior live {{ persistent. {setting} execute {{ true -> wander. }} }}");
    each(
        "",
        &[
            &format!("{} +tired <- walk.", live("claims seat.")),
            &format!("{} @[priority(1)] +tired <- !chat. {chat}", live("")),
            "behavior a { execute { [score(1)] true -> !b. [score(2)] tired -> walk. } } behavior b { execute { true -> wander. } }",
        ],
    );
    // Only a candidate makes way at an equal priority.
    each("the behavior `chat` never gets the body", &[&format!("{} +tired <- !chat. {chat}", live(""))]);
    each("can never succeed", &["+!a <- !j; walk. joint j { role A. role B. execute { true -> walk. } }"]);
}

#[test]
fn the_new_words_are_still_ordinary_names() {
    let words = "joint claims role gather score inertia weighted rescore remember halflife token";
    for word in words.split(' ') {
        let beliefs = "W.\nW(1).\nW(X, X) :- W(X).\n!W.\n@W +!W : W & W(1, Y) <- +W(2); !W(Y).\n+W(2) <- .print(added).
behavior W(N) {\nexecute {\nW(3) -> .done.\nW & W(N) -> .print(N); +W(3).\nW -> .print(never).\n}\n}";
        prints(&beliefs.replace('W', word), "added|1");
        let threshold = "emotion W {\nstart 1.\nW above 0.5.\n}\n!a. +!a : W & emotion(W, L) <- .print(L).";
        prints(&threshold.replace('W', word), "1");

        let source = "behavior b { uses W. needs seen(W) | seen(W(T : T \\== a)). execute { true -> W; W(1). } }";
        let source = source.replace('W', word);
        let program = mind_lang::compile("a.asl", &|_| Ok(source.clone().into())).unwrap();
        let carried = format!("behavior b {{ needs {word}(T : mine(T)). execute {{ true -> a. }} }}");
        let carrier = mind_lang::compile("a.asl", &|_| Ok(carried.clone().into())).unwrap();
        let actions: Vec<_> = program.code.actions.iter().map(|(name, arity, _)| (name.as_str(), *arity)).collect();
        assert_eq!(actions, [(word, 0), (word, 1)]);
        for program in [program, carrier] {
            let behavior = program.code.plans[0].behavior.as_ref().unwrap();
            assert!(behavior.claims.is_empty() && behavior.needs.iter().flatten().all(|need| need.class.is(word, 0)));
        }
    }
}
