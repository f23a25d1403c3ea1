//! An index changes no answer and no order, and a query that binds any argument does not look at the rest.

use proptest::prelude::*;

use super::programs::Dice;
use super::{Puppet, seeded, spawn};
use crate::Limits;

/// `1` and `1.0` are one number, as are `0` and `-0`.
const VALUES: [(&str, &str); 9] = [
    ("a", "a"),
    ("a_name_of_more_than_14_bytes", "a_name_of_more_than_14_bytes"),
    ("\"a\"", "\"a\""),
    ("0", "0"),
    ("-0", "0"),
    ("1", "1"),
    ("1.0", "1"),
    ("[a,1]", "[a,1]"),
    ("f(a)", "f(a)"),
];

const PROGRAM: &str = "+first(A, B, C) <- +row(A, B, C). +last(A, B, C) <- +>row(A, B, C).
    +gone(Row) <- .term2string(Pattern, Row); -Pattern.
    +ask(Row) <- .term2string(Pattern, Row); Pattern = row(A, B, C); .findall(row(A, B, C), Pattern, L); .print(L).";

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_table_answers_as_a_plain_list_does_while_it_grows_and_shrinks(seed: u64) {
        let (mut dice, mut puppet) = (Dice::new(seed), Puppet::new(PROGRAM));
        let mut list: Vec<[&str; 3]> = Vec::new();
        for round in 0..160 {
            let row = [(); 3].map(|()| dice.pick(&VALUES));
            let (written, value) = (row.map(|it| it.0).join(","), row.map(|it| it.1));
            let known = if list.is_empty() { value } else { dice.pick(&list) };
            let pattern = known.map(|part| if dice.chance(50) { part } else { "_" });
            let quoted = format!("{:?}", format!("row({})", pattern.join(",")));
            let fits = |row: &[&str; 3]| row.iter().zip(pattern).all(|(own, part)| part == "_" || *own == part);
            match (dice.below(10), round / 40 % 2 == 0) {
                (0..3, _) => {
                    puppet.event(&format!("ask({quoted})"));
                    let rows = list.iter().filter(|row| fits(row)).map(|row| format!("row({})", row.join(",")));
                    prop_assert_eq!(puppet.printed(), format!("[{}]", rows.collect::<Vec<_>>().join(",")), "{}", quoted);
                }
                (3, true) | (3..9, false) => {
                    puppet.event(&format!("gone({quoted})"));
                    list.iter().position(fits).map(|at| list.remove(at));
                }
                (kind, _) => {
                    let is_first = kind % 2 == 0;
                    puppet.event(&format!("{}({written})", if is_first { "first" } else { "last" }));
                    if !list.contains(&value) {
                        list.insert(if is_first { 0 } else { list.len() }, value);
                    }
                }
            }
            prop_assert_eq!(puppet.problems(), "");
        }
    }
}

fn table() -> String {
    (0..2000).map(|row| format!("link(n{row}, {}, kind({row})). ", row / 2)).collect()
}

#[test]
fn a_query_on_any_argument_of_two_thousand_beliefs_takes_a_few_steps() {
    let limits = Limits { query_steps: 40, ..Limits::default() };
    for (query, answer) in [
        ("link(n1999, X, _)", "[999]"),
        ("link(X, 999, _)", "[n1998,n1999]"),
        ("link(X, _, kind(1999))", "[n1999]"),
        ("link(n1999, Y, _) & link(X, Y - 1, _)", "[n1996,n1997]"),
    ] {
        let source = format!("{} !g. +!g <- .findall(X, {query}, L); .print(L).", table());
        let puppet = Puppet::under(&source, spawn(1), limits.clone());
        assert_eq!((puppet.printed(), puppet.problems()), (answer.to_owned(), String::new()), "{query}");
    }
}

#[test]
fn rules_and_beliefs_with_variables_keep_their_place_among_indexed_facts() {
    let source = format!(
        "link(first, N, _) :- N > 5. {} link(any, _, _). link(last, 7, x).
        !g. +!g <- .findall(X, link(X, 7, _), L); .findall(X, link(X, 2, _), M); .print(L, M).",
        table()
    );
    assert_eq!(Puppet::new(&source).printed(), "[first,n14,n15,any,last][n4,n5,any]");
}
