//! A body's terms, and their text.

use mindwire_term::Term;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

fn term(source: &str) -> Term {
    source.parse().unwrap()
}

#[test]
fn source_text_prints_back_plainly() {
    for (source, printed) in [
        (" cut_wood( oak , 2.50 ) ", "cut_wood(oak,2.5)"),
        ("~tall(elm)[source(self), sure]", "~tall(elm)[source(self),sure]"),
        ("f([], [a, [-1e3]], \"a \\\"b\\\"\\n\")", "f([],[a,[-1000]],\"a \\\"b\\\"\\n\")"),
        ("'Old Tom'('plain', café, 犬)", "'Old Tom'(plain,café,犬)"),
        ("near(X, _, X, _)", "near(_0,_1,_0,_2)"),
        ("wait(500ms, 1.5s, 2min)", "wait(500,1500,120000)"),
        ("wait(1.1s, 8h, 1d)", "wait(1100,28800000,86400000)"),
        (
            "[9007199254740992, -18446744073709551616, 1e23]",
            "[9007199254740992,-18446744073709551616,99999999999999991611392]",
        ),
        (r"f('O\'Brien', not, 'a.b', 'a::b', '~')", r"f('O\'Brien','not','a.b','a::b','~')"),
        ("sit()", "sit"),
    ] {
        assert_eq!(term(source).to_string(), printed);
    }
}

#[test]
fn bad_text_names_the_cause_and_the_place() {
    for (source, message) in [
        ("", "expected a name, number, string or list but found the end at character 1"),
        ("é(oak", "expected `,` or `)` but found the end at character 6"),
        ("!eat", "expected a name, number, string or list but found `!` at character 1"),
        ("eat.", "expected the end but found `.` at character 4"),
        ("say(\"hi)", "a `\"` that is never closed at character 5"),
        ("say(\"\\q\")", "the unknown escape `\\q` in the text at character 5"),
        ("at(1e999)", "`1e999` is not a finite number at character 4"),
        ("at(3rd)", "`3rd` is not a finite number at character 4"),
        (
            "at(9007199254740993)",
            "`9007199254740993` would lose digits as a number (for an id, use a name such as `'9007199254740993'`) at character 4",
        ),
        ("''", "an empty name at character 1"),
        (&"[".repeat(100_000), "more than 64 levels of nesting at character 65"),
    ] {
        assert_eq!(source.parse::<Term>().unwrap_err().to_string(), format!("{message} of the term"));
    }
}

#[test]
fn a_stored_number_may_end_in_zeros_for_the_digits_that_it_lacks() {
    use serde::de::{Deserialize, value};
    let stored = |text| Term::deserialize(value::StrDeserializer::<value::Error>::new(text));
    assert_eq!(stored("1152921504606847000"), Ok(Term::Number((1u64 << 60) as f64)));
    assert!(stored("1152921504606847001").is_err() && "1152921504606847000".parse::<Term>().is_err());
}

#[test]
fn patterns_match_by_shape_and_repeat_their_variables() {
    assert!(term("pair(X, X, [Y])").matches(&term("pair(a, a, [b])[seen]")));
    for other in ["pair(a, b, [b])", "pair(a, a, [])", "pair(a, a)", "pear(a, a, [b])", "3"] {
        assert!(!term("pair(X, X, [Y])").matches(&term(other)), "{other}");
    }
}

#[test]
fn equal_values_are_equal_however_they_were_built() {
    assert_eq!(Term::number(-0.0), Term::number(0));
    assert_eq!(Term::Structure { name: "a".into(), args: vec![], annotations: vec![] }, Term::atom("a"));
    assert_ne!(Term::string("a"), Term::atom("a"));
    assert!([-2.0, -0.5, 0.0, 0.5, 2.0].map(Term::number).is_sorted());
}

fn ground_term() -> impl Strategy<Value = Term> {
    let name = "(not|div|true|::|[a-cnA7_~.' é\"\\\\\n\r\t]|\\PC){1,4}";
    let leaf = prop_oneof![
        name.prop_map(Term::atom),
        "[a\"'\\\\\t\r犬]{0,4}".prop_map(Term::string),
        (proptest::num::f64::NORMAL | proptest::num::f64::NEGATIVE).prop_map(Term::number),
    ];
    leaf.prop_recursive(3, 16, 3, move |inner| {
        let some = || proptest::collection::vec(inner.clone(), 0..3);
        prop_oneof![
            some().prop_map(Term::List),
            (name, some(), some()).prop_map(|(name, args, annotations)| Term::Structure { name, args, annotations }),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn what_is_printed_parses_back(term in ground_term()) {
        prop_assert_eq!(term.to_string().parse(), Ok(term));
    }

    #[test]
    fn whatever_parses_is_printed_so_that_it_parses_again(text in "[ab~X_1e.,()\\[\\]'\"\\\\ é-]{0,8}") {
        if let Ok(term) = text.parse::<Term>() {
            prop_assert_eq!(term.to_string().parse(), Ok(term));
        }
    }
}
