//! What the parser says of mistakes, and that no text can upset it.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{Term, compile, parse_term};

fn errors(source: &[u8]) -> Option<String> {
    let read =
        |path: &str| if path == "dog.asl" { Ok(source.to_vec()) } else { Err("there is no such file".to_owned()) };
    compile("dog.asl", &read).err().map(|errors| errors.to_string())
}

macro_rules! mistakes {
    ($($name:ident: $source:expr,)*) => {$(
        #[test]
        fn $name() {
            insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
                insta::assert_snapshot!(errors($source.as_ref()).expect("it has a mistake"));
            });
        }
    )*};
}

mistakes! {
    missing_full_stops: "hungry\n!eat.\n+!eat <- chew\n+!nap <- doze.\n",
    missing_semicolon: "+!eat <-\n    chew\n    swallow.\n",
    comma_between_steps: "+!eat <- chew, swallow.\n+!nap : tired, safe <- doze.\n",
    full_stop_between_steps: "+!eat <- if (hungry) { chew. swallow }.\n",
    no_space_after_full_stop: "+!eat <- !chew.swallow.\n",
    unclosed_brackets: "+!eat <- chew(bone; swallow.\nlikes([bone, ball).\n+!nap <- if (tired) { doze.\n",
    unclosed_string_and_comment: "name(\"Rex).\n/* the rest\n",
    wrong_arrows: "+!eat :- chew.\nhungry <- empty.\n!nap <- doze.\n+!run -> go.\n",
    operators_of_other_languages: "a :- X != 1.\nb :- c && d.\nc :- d || e.\n# a comment\n",
    curly_quotes: "name(“Rex”).\nage(–1).\n",
    latin_1: b"name(rex).\nfood(\"cr\xe8me\").\n",
    capital_letters: "Hungry.\n+!eat <- Chew(bone).\n",
    empty_arguments: "+!eat <- chew().\n",
    arithmetic_on_names: "+!eat <- X = bones + 1; .print(\"a\" + X).\n+!nap <- X = math.sqr(2).\n",
    internal_actions: "+!eat : .wait(1) <- .pritn(a); .nth(1, [a]); my.pkg.act(1).\n",
    directives: "{ include(\"none.asl\") }\n{ inclde(\"a.asl\") }\n{ register_function(\"my.Sin\") }\n{ end }\n{ begin dg(a, b) }\n{ end }\n",
    include_cycle: "{ include(\"./dog.asl\") }\n",
    unclosed_blocks: "behavior a {\n    execute {\n        true -> wag.\n    terminate { bark }\n}\nemotion e { start 1.\n+food <- eat.\n",
    mistakes_in_a_behavior: "behavior a {\n    priorty 3.\n    execute { a => b. }\n    terminate sucess { a }\n}\nemotion e { start 2. }\n",
    wrong_claims: "behavior a {\n    claims seen(tree).\n    execute { true -> b. }\n}\nbehavior b {\n    claims token(x, 2, 3).\n    execute { true -> b. }\n}\nbehavior c {\n    claims token(x, math.abs(1, 2))[soon].\n    execute { true -> b. }\n}\n",
    wrong_roles: "behavior a { role A. execute { true -> b. } }\nbehavior b { gather 5s. execute { true -> b. } }\njoint c { role A. execute { true -> b. } }\njoint d { role A : keen. role B. execute { true -> b. } }\njoint e { role mate. execute { true -> b. } }\njoint f { role A. role A. execute { true -> b. } }\n",
    unknown_roles: "joint a {\n    role Lead. role Mate.\n    execute Mtae { true -> b. }\n    terminate _ { b }\n}\njoint b { role Lead. role Mate. execute Mtae { true -> b. } init Cook { b } }\nbehavior c { execute Lead { true -> b. } }\n",
    wrong_settings_of_a_joint: "joint a { role A. role B. gather soon. execute { .together -> b. } }\njoint b { role A. role B. execute { true -> b. } execute { true -> c. } }\n",
    wrong_scores: "behavior a { inertia -1. execute { true -> b. } }\nbehavior b { rescore 0. execute { true -> b. } }\nbehavior c { execute { [score(1), min(D)] p(D) -> b. [scroe(1)] q -> b. } }\n",
    wrong_arguments_of_emotions: "emotion a(bob) { start 0. }\nemotion b(X, X) { start 0. }\nemotion c(Who) { halflife 0s. }\nemotion d(Who) { halflife 1s. }\n+hit <- .feel(d, 0.5).\n",
    wrong_thresholds: "emotion a { cross(Who) above 0.5. }\nemotion b(Who) { grudge above 0.5. sore(Who, Why) above 0.6. }\nemotion c(Who) { distrusts(Who) below 0.3. }\n",
    wrong_remembering: "remember enemy(_)[source(bob)] for 5s.\nremember enemy(_) 5s.\nremember enemy(_) for 0.\nremember enemy(_) for long.\nremeber enemy(_) for 5s.\njiont a { }\n",
    wrong_headings_of_effects: "effect .print(a) <- +b.\neffect buy(X) :- coins(X).\neffect sell(X) -> +sold(X).\nefect walk <- +tired.\neffect run <- +tired\neffect rest <- -tired.\n",
    wrong_parts_of_effects: "effect [cost(-1)] a.\neffect [cots(1)] b.\neffect c <: done <- +done.\neffect d <- +e; !f; walk; .print(g).\n",
    wrong_places_to_look_ahead: "@[lookahead] behavior a { execute { true -> b. } }\n+!c <- !d. { @[lookahead] +!d <- e. }\n@[lookahead] effect f.\n",
    units_of_time: "+!nap <- .wait(3w).\n",
    long_numbers: "friend(568105584918935295).\n+!a <- X = -9007199254740993.0.\n",
    unclosed_atom: r"folder('C:\').",
    brackets_without_end: format!("likes({}).\n", "[".repeat(100_000)),
}

#[test]
fn every_kind_of_nesting_has_a_limit() {
    let kinds = [
        "[",
        "(",
        "f(",
        "{",
        "a[",
        "not ",
        "1 + ",
        "2 ** ",
        "(!a; ",
        "if (a) { ",
        "a. { +!g <- ",
        "a. { begin dg(g) } +!g <- ",
    ];
    for kind in kinds {
        let message = errors(format!("+!g <- {}", kind.repeat(5_000)).as_bytes()).unwrap();
        assert_eq!(message.matches("nests deeper than the limit").count(), 1, "{kind}: {message}");
    }
}

#[test]
fn durations_are_milliseconds() {
    let read = parse_term("[500ms, 1.1s, 2min, 8h, 1.1h, 2d, 7div 2]").unwrap();
    assert_eq!(read.to_string(), "[500,1100,120000,28800000,3960000,172800000,(7 div 2)]");
}

#[test]
fn a_whole_number_is_read_only_if_it_is_exact() {
    for exact in ["9007199254740992", "009007199254740994", "18446744073709551616.0", "1e30", "9007199254740993.5"] {
        assert_eq!(parse_term(exact).unwrap(), Term::number(exact.parse::<f64>().unwrap()));
    }
    for long in ["9007199254740993", "f(-9007199254740993)", "9007199254740993ms", &"9".repeat(400)] {
        assert!(parse_term(long).unwrap_err().list[0].is_long_number(), "{long}");
    }
    for number in
        (50..70).flat_map(|power| [1.0, -1.0, 1.1].map(|factor| Term::number(factor * (1u128 << power) as f64)))
    {
        assert_eq!(parse_term(&number.to_string()).unwrap(), number);
    }
}

#[test]
fn a_quoted_atom_is_the_name_that_a_game_sends() {
    for name in ["Old Oak", "not", "div", "true", "if", "this_ns", "item.sword", ".print", "a::b", "~a", "7up", ""] {
        assert_eq!(parse_term(&format!("'{name}'")).unwrap(), Term::atom(name));
    }
    for (source, name) in [(r"'O\'Brien'", "O'Brien"), (r"'a\\\n\r\t'", "a\\\n\r\t"), (r"'\d+\.'", r"\d+\.")] {
        assert_eq!(parse_term(source).unwrap(), Term::atom(name));
    }
    assert_eq!(errors(br"behavior a { uses 'Left Hand'. needs 'Smith\'s Axe'. execute { true -> 'if'(x). } }"), None);
}

#[test]
fn a_word_in_quotes_is_another_atom_as_in_jason() {
    let quoted = parse_term("'oak'").unwrap();
    assert_ne!(quoted, Term::atom("oak"));
    assert_eq!(quoted.to_string(), "'oak'");
}

fn names() -> impl Strategy<Value = String> {
    let piece = "not|div|mod|true|if|self|default|this_ns|print|math\\.pi|oak|n|Z|_|7|#0|::|::|'|'|[~.: \"\\\\\n\r\t\0é\u{301}]|\\PC";
    prop::collection::vec(piece, 0..5).prop_map(|pieces| pieces.concat())
}

const PIECES: &str = r##"a b X _ 1 2.5 3s "s" 'q' .print .findall .puts "#{X}" math.abs my.f ns :: ~ ! !! ? + - ^ @ : <- <: :- -> . ; ,
    ( ( ) ) [ ] { { } } | & |&| ||| not = == \== =.. * ** mod if elif else for while begin end include namespace dg ebdg
    joint role claims token score remember halflife weighted effect cost lookahead
    behavior execute needs until emotion rate above true é “ /* " '"##;

fn terms() -> impl Strategy<Value = Term> {
    let leaf = prop_oneof![
        "[a-zé][a-zA-Z0-9_]{3,20}".prop_map(|name| Term::atom(&name)),
        names().prop_map(|name| Term::atom(&name)),
        any::<f64>().prop_filter("finite", |number| number.is_finite()).prop_map(Term::number),
        "[ a-zé犬.,(']*".prop_map(|text| Term::string(&text)),
        (0..3u32).prop_map(Term::variable),
    ];
    leaf.prop_recursive(4, 30, 4, |inner| {
        let some = prop::collection::vec(inner, 0..4);
        prop_oneof![
            some.clone().prop_map(Term::list),
            (names(), some).prop_map(|(name, args)| Term::structure(&name, args))
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1996), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_tokens_compile_or_get_a_located_error(
        start in prop::sample::select(vec!["", "+!g <- ", "a :- ", "a({ ", "behavior b { ", "effect a ", "joint b { role A. role B ", "{ begin "]),
        pieces in prop::collection::vec(prop::sample::select(PIECES.split(' ').collect::<Vec<_>>()), 0..25),
    ) {
        let source = format!("{start}{}.", pieces.join(" "));
        if let Err(errors) = compile("dog.asl", &|_| Ok(source.clone().into())) {
            prop_assert!(errors.list.iter().all(|error| error.span.is_some_and(|span| source.get(span.start as usize..span.end as usize).is_some())));
            prop_assert!(errors.to_string().contains("dog.asl:"));
        }
    }

    #[test]
    fn any_name_reads_back(names in prop::collection::vec(names(), 20)) {
        for atom in names.iter().map(|name| Term::atom(name)) {
            prop_assert_eq!(parse_term(&atom.to_string()).unwrap(), atom);
        }
    }

    #[test]
    fn a_printed_term_reads_back(term in terms()) {
        prop_assert_eq!(parse_term(&term.to_string()).unwrap(), term.standalone());
    }
}
