//! The analysis behind `check` and `lsp`, on programs that are damaged at random.

use mind_lang::analysis::{Analysis, Surroundings};
use mind_lang::ir::Span;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

const PROGRAM: &str = r#"{ include("lib.asl", ns) }
emotion fear { rate -0.1 while not near(_). afraid above 0.5 until 0.2. }
near(X) :- at(X, D) & D < math.abs(3). /* é */
@flee[priority(5), maintain(afraid)]
+seen(X)[source(S)] : not ~foe(X) <: gone(X) <- if (p([X | T])) { !ns::run(T) } else { .print("🐕", S) }; +{ +!a <- b }.
{ +!run(_) <- a |&| .wait({ +b }, 1s). }
behavior cut(N) : ready {
    needs mug(M : mine(M))[3s] | seen(tree). // both
    execute { [min(D)] tree(T, D) -> !cut(N); chop(T). true -> .sense(x). }
    emergency +hit(Y) { dodge(Y) }
    switch_out to flee only : loud { shout }
}
emotion anger(Who) { halflife 2min. grudge(Who) above 0.5. }
remember seen(_) for 5s.
effect [cost(D)] chop(T) : tree(T, D) <- -+logs(1); if (p(T)) { .abolish(p(_)) }.
@[lookahead(cheapest)] +!fell <- chop(_).
joint saw(Log) {
    role Lead. role Mate : not grudge(Lead). claims token(saw(Log), 2)[3s] | bench. gather 9s. weighted.
    execute Lead { [score(A)] emotion(anger(Mate), A) -> .together; work(Log). }
    terminate Mate failure { shout }
}
"#;

const PIECES: &[&str] = &[
    "",
    "",
    "\n",
    ".",
    ". ",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "@",
    "!",
    "+",
    "-",
    "::",
    "~",
    ";",
    ",",
    "<-",
    "->",
    ":",
    "\"",
    "/*",
    "//",
    "X",
    "é",
    "behavior ",
    "emotion ",
    "joint ",
    "role ",
    "remember ",
    "effect ",
    "not ",
    "[]",
    ".wait",
    ".send",
    ".count",
];

fn within(inner: Span, outer: Span) -> bool {
    outer.start <= inner.start && inner.start <= inner.end && inner.end <= outer.end
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_place_that_it_names_is_in_the_text(
        edits in prop::collection::vec((any::<Index>(), 0..12usize, select(PIECES)), 0..5),
        cursors in any::<[Index; 6]>(),
    ) {
        let mut text = PROGRAM.to_owned();
        for (at, length, piece) in edits {
            let start = text.floor_char_boundary(at.index(text.len()));
            text.replace_range(start..text.floor_char_boundary(start + length), piece);
        }
        let read = |path: &str| Ok(if path == "a.asl" { text.clone().into() } else { "+!run(_).".into() });
        let analysis = Analysis::new("a.asl", &read, &[]);
        let is_real = |span: Span| analysis.sources().text(span.file).get(span.start as usize..span.end as usize).is_some();
        let surroundings = Surroundings { percepts: vec![("seen".into(), 1)], ..Surroundings::default() };
        prop_assert!(analysis.warnings(&surroundings).iter().all(|warning| warning.span.is_some_and(is_real)));
        for own in analysis.declarations() {
            // Editors refuse a whole outline in which one name lies outside its declaration.
            prop_assert!(is_real(own.span) && within(own.name_span, own.span) && within(own.heading, own.span), "{own:?}");
            prop_assert!(own.parts.iter().all(|part| within(part.span, own.span)), "{own:?}");
        }
        for offset in cursors.map(|at| text.floor_char_boundary(at.index(text.len() + 1)) as u32) {
            prop_assert!(analysis.definitions(0, offset).into_iter().all(is_real));
            prop_assert!(analysis.typing(0, offset).is_none_or(|typing| is_real(typing.span) && typing.span.end == offset));
        }
    }
}
