//! Programs that run away. Each yields or ends in a located error, while another agent goes on.

use crate::programs::{Run, run};

/// Gives what was logged.
#[track_caller]
fn beside_another(source: &str, milliseconds: u32) -> String {
    let other = format!("!g. +!g <- .wait({milliseconds}); .print(alive); .stopMAS.");
    let Run { out, log, .. } = run(&[("a.asl", source), ("b.asl", &other)]);
    assert_eq!(out, "[b] alive\n", "{log}");
    log
}

#[track_caller]
fn ends_at(limit: &str, source: &str) {
    let log = beside_another(source, 40);
    assert!(log.contains(limit) && log.contains("a.asl:1:"), "{log}");
}

#[test]
fn endless_loops_yield() {
    let bodies = [
        "while (true) { }",
        "!g",
        "!!g",
        "for (.range(_, 1, 1e15)) { }",
        ".send(self, achieve, g)",
        ".df_register(a); !g",
    ];
    for body in bodies {
        assert_eq!(beside_another(&format!("!g. +!g <- {body}."), 3), "");
    }
}

#[test]
fn endless_recursion_ends() {
    ends_at("100000 goals on one stack", "!g. +!g <- !g; .print(never).");
    ends_at("100000 open goals", "p(N) :- p(N + 1). !g. +!g : p(1).");
    ends_at("100000 open goals", "p :- .findall(_, not p, _). !g. +!g <- ?p.");
}

#[test]
fn a_goal_that_doubles_itself_meets_a_limit() {
    ends_at("10000 intentions", "!g. +!g <- !!g; !!g; .wait(9s).");
    ends_at("10000 intentions", "!g. +!g <- !g |&| !g.");
}

#[test]
fn terms_cannot_grow_for_ever() {
    ends_at("bytes in one string", r#"!g("a"). +!g(S) <- .concat(S, S, T); !g(T)."#);
    ends_at("parts in one term", "!g(a). +!g(T) <- !g(f(T, T)).");
    ends_at("levels in one term", "!g(a). +!g(T) <- !g([T]).");
    ends_at("hold itself", "!g. +!g <- .set.add(S, a); .set.add(S, S); .print(S).");
}

#[test]
fn collections_count_only_while_something_refers_to_them() {
    let big = "big(0, a). big(N, f(T, T)) :- N > 0 & big(N - 1, T). !g.";
    let adding = |keep: &str| format!("{big} +!g : big(18, T) <- for (.range(_, 1, 30)) {{ .set.add(S, T); {keep} }}.");
    assert_eq!(beside_another(&adding(""), 40), "");
    ends_at("sets, queues and maps", &adding("+kept(S)"));
}

#[test]
fn a_list_of_a_million_items_overflows_no_stack() {
    let source = format!(
        "l([{}0]). !g. +!g : l(L) <- .reverse(L, R); .sort(R, S); .concat(S, [_], Open); .copy_term(Open, Copy); Open = Copy;
           .delete(0, Open, D); .nth(999998, D, N); .max(L, M); .suffix([Last], L); +kept(R); .print(.length(Open), N, M, Last).",
        "7,".repeat(999_999)
    );
    let Run { out, log, .. } = run(&[("a.asl", &source)]);
    assert_eq!(out, "[a] 1000001770\n", "{log}");
}
