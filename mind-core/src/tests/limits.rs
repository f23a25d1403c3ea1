//! Each limit, just below and just above.

use super::{Puppet, spawn, term, thawed};
use crate::{BodyFrame, Limits, Message, Report};

const MIB: u64 = 1 << 20;

/// What is printed and what goes wrong, until the agent has nothing left to think about.
fn outcome(source: &str, limits: Limits) -> (String, String) {
    let mut dog = Puppet::under(&format!("{source} +ping <- .print(alive)."), spawn(1), limits);
    let (mut printed, mut problems) = (dog.printed(), dog.problems());
    for _ in 0..300 {
        dog.tick();
        (printed, problems) = (printed + &dog.printed(), problems + &dog.problems());
        if dog.world.next_time().is_none() {
            break;
        }
    }
    dog.event("ping");
    assert_eq!(dog.printed(), "alive", "{problems}");
    (printed, problems)
}

/// `source` has `AMOUNT` for a number, and prints `ok` at its end.
#[track_caller]
fn between(source: &str, [below, above]: [usize; 2], limits: Limits, named: &str) {
    let with = |amount: usize| outcome(&source.replace("AMOUNT", &amount.to_string()), limits.clone());
    assert_eq!(with(below), ("ok".to_owned(), String::new()), "{source}");
    let (printed, problems) = with(above);
    assert!(printed.is_empty() && problems.contains(named), "{source}\n{printed}\n{problems}");
}

#[test]
fn beliefs() {
    let source = "!g. +!g <- for (.range(I, 1, AMOUNT)) { +b(I) }; +b(1); .print(ok).";
    between(source, [50, 51], Limits { beliefs: 50, ..Limits::default() }, "limit of 50 beliefs");
}

#[test]
fn pending_events() {
    let source = "!g. @[atomic] +!g <- for (.range(_, 1, AMOUNT)) { !!h }; .print(ok). +!h.";
    between(source, [50, 51], Limits { events: 50, ..Limits::default() }, "limit of 50 pending events");
}

#[test]
fn intentions() {
    let source = "!g(AMOUNT). +!g(1) <- .print(ok). +!g(I) <- !!g(I - 1); .wait(300).";
    between(source, [50, 51], Limits { intentions: 50, ..Limits::default() }, "limit of 50 intentions");
}

#[test]
fn goals_on_a_stack_and_in_a_query() {
    let limits = Limits { depth: 50, ..Limits::default() };
    between(
        "!g(AMOUNT). +!g(1) <- .print(ok). +!g(I) <- !g(I - 1); I > 0.",
        [50, 51],
        limits.clone(),
        "limit of 50 goals",
    );
    between(
        "p(1). p(I) :- I > 1 & p(I - 1). !g. +!g : p(AMOUNT) <- .print(ok).",
        [50, 51],
        limits,
        "limit of 50 open goals",
    );
}

#[test]
fn steps_of_a_query() {
    let source = "!g. +!g : .range(I, 1, 1000) & I >= AMOUNT <- .print(ok).";
    between(source, [490, 501], Limits { query_steps: 500, ..Limits::default() }, "limit of 500 steps");
}

#[test]
fn steps_of_a_frame() {
    let source = |count| format!("!g. +!g <- {}say(ok).", "X = 1; ".repeat(count));
    let limits = Limits { steps: 50, ..Limits::default() };
    assert_eq!(Puppet::under(&source(47), spawn(1), limits.clone()).started.len(), 1);
    let mut slow = Puppet::under(&source(50), spawn(1), limits);
    assert!(slow.started.is_empty() && slow.world.is_busy());
    assert_eq!((slow.tick().as_str(), slow.problems().as_str()), ("start say(ok)", ""));
}

#[test]
fn agents_and_unread_messages() {
    let mut dog = Puppet::under("", spawn(1), Limits { agents: 3, events: 5, ..Limits::default() });
    let tell = |number| Message {
        from: "ann".into(),
        to: "agent1".into(),
        performative: "tell".into(),
        content: term(&format!("n({number})")),
    };
    dog.frame(BodyFrame {
        spawns: (2..=3).map(spawn).collect(),
        messages: (0..5).map(tell).collect(),
        ..BodyFrame::default()
    });
    assert_eq!(dog.problems(), "");
    dog.frame(BodyFrame { spawns: vec![spawn(4)], messages: (5..11).map(tell).collect(), ..BodyFrame::default() });
    assert!(dog.problems().contains("limit of 3 agents") && dog.problems().contains("limit of 5 unread messages"));
    assert!(dog.believes(".count(n(_), 10)"));
}

#[test]
fn time_to_answer_a_cancel() {
    for (delay, is_late) in [(499, false), (500, true)] {
        let limits = Limits { cancel_time: 500, ..Limits::default() };
        let mut dog = Puppet::under("!g. +!g <- wag. +stop <- .drop_intention(g).", spawn(1), limits);
        dog.event("stop");
        dog.time += delay - 100;
        dog.tick();
        assert_eq!(dog.problems().contains("within 500 ms"), is_late);
        dog.report("wag", Report::Cancelled);
        assert_eq!(dog.problems().contains("has ended already"), is_late);
    }
}

/// `text(I, S)` gives a new string of 16 KiB, so that 64 of them are a MiB.
const TEXT: &str = "twice(0, \"0123456789abcdef\"). twice(N, T) :- N > 0 & twice(N - 1, S) & .concat(S, S, T).
    text(I, T) :- twice(10, S) & .concat(S, I, T). !g.";

#[test]
fn memory_wherever_it_is_held() {
    for holder in [
        "+!g <- for (.range(I, 1, AMOUNT)) { ?text(I, S); +b(S) }; .print(ok).",
        "+!g <- !h(AMOUNT). +!h(0) <- .print(ok). +!h(I) : text(I, S) <- !h(I - 1); .string(S).",
        "h(0). h(I) :- I > 0 & twice(10, S) & h(I - 1) & .string(S). +!g : h(AMOUNT div 2) <- .print(ok).",
        "@[atomic] +!g <- for (.range(I, 1, AMOUNT)) { ?text(I, S); !!h(S) }; .print(ok). +!h(_).",
        "+!g <- for (.range(I, 1, AMOUNT)) { ?text(I, S); .at(\"now +6 s\", { +h(S) }) }; .print(ok).",
        "+!g <- .queue.create(Q); for (.range(I, 1, AMOUNT * 4 div 3)) { ?text(I, S); .queue.add(Q, S) }; .print(ok).",
        "+!g : text(0, S) <- for (.range(_, 1, AMOUNT)) { .send(player, tell, S) }; .print(ok).",
    ] {
        let limits = Limits { memory: MIB, ..Limits::default() };
        between(&format!("{TEXT} {holder}"), [56, 76], limits, "limit of 1048576 bytes of memory");
    }
}

#[test]
fn doubling_ends_at_the_limit_on_memory() {
    for (first, step) in [("\"a\"", ".concat(X, X, Y)"), ("[a]", ".concat(X, X, Y)")] {
        let source = format!("!g({first}). +!g(X) <- {step}; !g(Y).");
        let (_, problems) = outcome(&source, Limits { memory: MIB, ..Limits::default() });
        assert!(problems.contains("limit of 1048576 bytes of memory") && problems.contains("mind.asl:1"), "{problems}");
    }
}

#[test]
fn a_flood_of_mail_is_cut_off_and_then_forgotten() {
    let mut dog = Puppet::under("+ping <- .print(alive).", spawn(1), Limits { memory: MIB, ..Limits::default() });
    let content = mind_lang::Term::structure("note", [mind_lang::Term::string(&"x".repeat(16 << 10))]);
    let signal = Message { from: "ann".into(), to: "agent1".into(), performative: "signal".into(), content };
    for (count, is_lost) in [(56, false), (76, true), (56, false)] {
        dog.frame(BodyFrame { messages: vec![signal.clone(); count], ..BodyFrame::default() });
        assert_eq!(dog.problems().contains("a message was lost: this passes the limit of 1048576 bytes"), is_lost);
    }
}

#[test]
fn what_is_shared_counts_once_and_only_the_largest_intention_fails() {
    let sum = "!g. +!g <- .findall(X, .range(X, 1, 2000), L); !sum(L, S); .print(S).
        +!sum([], 0). +!sum([H | T], S) <- !sum(T, R); S = H + R.";
    assert_eq!(outcome(sum, Limits { memory: MIB, ..Limits::default() }), ("2001000".to_owned(), String::new()));
    let hog = format!(
        "{TEXT} !small. +!small <- .wait(9s); .print(ok). +!g <- !g(0). +!g(I) : text(I, S) <- !g(I + 1); .string(S)."
    );
    let (printed, problems) = outcome(&hog, Limits { memory: MIB, ..Limits::default() });
    assert!(printed == "ok" && problems.contains("bytes of memory"), "{printed} {problems}");
}

#[test]
fn a_checkpoint_does_not_move_the_moment_at_which_memory_runs_out() {
    let source = format!(
        "{TEXT} +!g <- !g(0). +!g(I) : text(I, S) & twice(9, T) <- .wait(100); !g(I + 1); .string(S); .string(T)."
    );
    let [straight, broken] = [false, true].map(|breaks| {
        let mut dog = Puppet::under(&source, spawn(1), Limits { memory: MIB, ..Limits::default() });
        (0..200).position(|frame| {
            if breaks && frame % 16 == 0 {
                dog.world = thawed(&dog.world);
            }
            dog.tick();
            dog.problems().contains("bytes of memory")
        })
    });
    assert!(straight.is_some() && straight == broken, "{straight:?} {broken:?}");
}

#[test]
fn what_is_left_to_do_in_ninety_thousand_open_rules_fits_a_small_stack() {
    for rest in ["N = M + 1", "N = M + 1 & .number(N)", ".number(M) & N = M + 1", "one(I)[source(_)] & N = M + I"] {
        let source = format!(
            "one(1). len([], 0). len([_|T], N) :- len(T, M) & {rest}.
            !g. +!g <- .findall(I, .range(I, 1, 90000), L); ?len(L, N); .print(N)."
        );
        let limits = Limits { depth: 1_000_000, ..Limits::default() };
        let thread = std::thread::Builder::new().stack_size(1 << 20).spawn(move || outcome(&source, limits));
        assert_eq!(thread.unwrap().join().unwrap(), ("90000".to_owned(), String::new()), "{rest}");
    }
}
