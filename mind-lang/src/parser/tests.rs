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
    units_of_time: "+!nap <- .wait(3h).\n",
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

const PIECES: &str = r##"a b X _ 1 2.5 3s "s" 'q' .print .findall .puts "#{X}" math.abs my.f ns :: ~ ! !! ? + - ^ @ : <- <: :- -> . ; ,
    ( ( ) ) [ ] { { } } | & |&| ||| not = == \== =.. * ** mod if elif else for while begin end include namespace dg ebdg
    behavior execute needs until emotion rate above true é “ /* " '"##;

fn terms() -> impl Strategy<Value = Term> {
    let leaf = prop_oneof![
        "[a-zé][a-zA-Z0-9_]{3,20}"
            .prop_filter("not a keyword", |name| name != "this_ns")
            .prop_map(|name| Term::atom(&name)),
        any::<f64>().prop_filter("finite", |number| number.is_finite()).prop_map(Term::number),
        "[ a-zé犬.,(']*".prop_map(|text| Term::string(&text)),
        (0..3u32).prop_map(Term::variable),
    ];
    leaf.prop_recursive(4, 30, 4, |inner| {
        let some = prop::collection::vec(inner, 0..4);
        prop_oneof![
            some.clone().prop_map(Term::list),
            ("[a-h]{1,2}", some).prop_map(|(name, args)| Term::structure(&name, args))
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1996), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_tokens_compile_or_get_a_located_error(
        start in prop::sample::select(vec!["", "+!g <- ", "a :- ", "a({ ", "behavior b { ", "{ begin "]),
        pieces in prop::collection::vec(prop::sample::select(PIECES.split(' ').collect::<Vec<_>>()), 0..25),
    ) {
        let source = format!("{start}{}.", pieces.join(" "));
        if let Err(errors) = compile("dog.asl", &|_| Ok(source.clone().into())) {
            prop_assert!(errors.list.iter().all(|error| error.span.is_some_and(|span| source.get(span.start as usize..span.end as usize).is_some())));
            prop_assert!(errors.to_string().contains("dog.asl:"));
        }
    }

    #[test]
    fn a_printed_term_reads_back(term in terms()) {
        prop_assert_eq!(parse_term(&term.to_string()).unwrap(), term.standalone());
    }
}
