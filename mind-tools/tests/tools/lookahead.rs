//! What `check` says of effects and of plans that look ahead, and where the other warnings make room for them.

use crate::check::folder;

const BODY: &str = "action walk/1 fixed legs\naction buy/1 fixed hands\npercept at/1\npercept coins/1\npercept price/2";
const SEARCH: &str = "@[lookahead] +!shop <- buy(bread).";

fn report(source: &str) -> String {
    folder(&[("a.asl", source), ("a.body", BODY)])
}

#[track_caller]
fn quiet(sources: &[&str]) {
    for source in sources {
        assert_eq!(report(source), "checked 2 files: 0 errors, 0 warnings\n", "{source}");
    }
}

#[track_caller]
fn warns_once(source: &str, text: &str) {
    let report = report(source);
    assert!(report.contains(text) && report.ends_with(" 0 errors, 1 warning\n"), "{source}\n{report}");
}

#[test]
fn mistakes_in_effects() {
    insta::assert_snapshot!(report(
        "stock(bread, 1). stock(wine, 2).
effect wlak(To) <- -+at(To).
effect shop <- +at(home).
effect buy(X) : coins(C) & fed <- -+coin(C - 1); -+stock(X, 0); +fed.
@[lookahead(cheapest)] +!shop <- buy(bread)."
    ));
    warns_once("effect walk(To) <- -+at(To). effect buy(_).", "no plan of this program looks ahead");
    warns_once(&format!("effect [cost(Far)] walk(_). {SEARCH}"), "a cost needs one");
    warns_once(&format!("effect walk(_) : coin(_). {SEARCH}"), "did you mean `coins/1`?");
    warns_once(&format!("effect walk(_) <- if (at(x)) {{ .abolish(seen(_)) }}. {SEARCH}"), "no percept `seen/1`");
    warns_once(&format!("effect walk(X) : at(X) & not at(X). {SEARCH}"), "can never hold");
}

#[test]
fn sound_effects() {
    quiet(&[
        "effect [cost(P)] buy(X) : price(X, P). @[lookahead(cheapest)] +!shop <- buy(bread).",
        "effect [cost(N)] buy(X) <- ?price(X, P); N = 2 * P. @[lookahead(cheapest)] +!shop <- buy(bread).",
        &format!("effect rest <- -+at(bed). behavior rest {{ execute {{ true -> .done. }} }} {SEARCH}"),
        &format!("purse(3). effect buy(_) : purse(N) <- -+purse(N - 1). {SEARCH}"),
        &format!("stock(a, 1). stock(b, 1). effect buy(X) <- -stock(X, _); +stock(X, 0). {SEARCH}"),
        "effect buy(_). +!learn <- .add_plan({ @[lookahead] +!shop <- buy(bread) }).",
        "effect(magic). effect[strong].",
    ]);
    let without_body = folder(&[("a.asl", "effect fly(To) <- -+above(To). @[lookahead] +!go <- walk.")]);
    assert_eq!(without_body, "checked 1 file: 0 errors, 0 warnings\n");
}

#[test]
fn flags_that_do_not_look_ahead() {
    warns_once("@[look_ahead] +!a.", "did you mean `lookahead`?");
    warns_once("@[lookahead(cheap)] +!a.", "takes no argument but `cheapest`");
    warns_once("@[lookahead, cheapest] +!a.", "did you mean `lookahead(cheapest)`?");
    warns_once("@lookahead +!a.", "flags go in brackets: `@[lookahead]`");
}

#[test]
fn a_search_may_take_any_plan_below_it_and_the_next_after_it() {
    let plans = "+!get <- !pay. +!pay <- buy(a). +!pay <- buy(b).";
    quiet(&[
        &format!("@[lookahead] +!dine <- !get. {plans}"),
        "@[lookahead] +!dine <- buy(a). +!dine <- buy(b).",
        "@[lookahead] +!dine <- ?dish(_). +?dish(_). +?dish(a).",
        "!dine. @[lookahead] +!dine <- !fill. +!fill : coins(0). +!fill <- buy(a); !fill.",
    ]);
    warns_once(&format!("@[lookahead] +!dine <- buy(a). {plans}"), "can never be chosen");
    warns_once("+!dine <- buy(a). @[lookahead] +!dine <- buy(b).", "can never be chosen");
}

#[test]
fn the_context_of_an_effect_binds_an_actions_variables_only_in_a_search() {
    let effect = "effect buy(X) : price(X, _).";
    quiet(&[
        &format!("{effect} @[lookahead] +!shop <- buy(X); walk(X); buy(_)."),
        &format!("{effect} @[lookahead] +!dine <- !shop. +!shop <- buy(X); walk(X)."),
    ]);
    warns_once(&format!("{effect} {SEARCH} +!other <- buy(X); walk(X)."), "an action needs one");
    warns_once(&format!("{effect} @[lookahead] +!shop <- walk(X); buy(X)."), "an action needs one");
}
