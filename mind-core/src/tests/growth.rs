//! An agent that goes on for ever stays the same size.

use super::Puppet;
use crate::Report;

/// The number of values in the stored form of the agent's world.
fn size(puppet: &mut Puppet) -> usize {
    // Equal terms are stored once, so the number of rows would vary with the values.
    let sections = super::fuzz::unpacked(&puppet.world.snapshot().save(&[]));
    serde_json::to_string(&sections[1..]).unwrap().matches([',', '[', '{']).count()
}

#[track_caller]
fn stays_flat(source: &str, mut frame: impl FnMut(&mut Puppet, usize)) {
    let mut puppet = Puppet::new(source);
    let mut peak = |rounds: std::ops::Range<usize>| {
        let sizes = rounds.map(|round| {
            frame(&mut puppet, round);
            assert_eq!(puppet.problems(), "");
            if round % 600 >= 588 { size(&mut puppet) } else { 0 }
        });
        sizes.max().unwrap()
    };
    let (early, late) = (peak(0..600), peak(600..1200));
    assert!(late <= early, "{source} grew from {early} to {late}");
}

fn finish_last(puppet: &mut Puppet, report: Report) {
    let (_, action) = puppet.started.last().unwrap().clone();
    assert!(puppet.report(&action, report).contains("start"));
}

#[test]
fn tail_calls_are_free() {
    for source in [
        "!a(0). +!a(N) <- move_to(N); !a(N + 1).",
        "!a. +!a <- move_to(x); !b. +!b <- move_to(y); !c. +!c <- !a.",
        "!a(0). +!a(N) <- move_to(N); if (N mod 2 == 0) { !a(N + 1) } else { !a(N + 3) }.",
        "!go. +!go <- !a(0, Sum); say(Sum). +!a(N, Sum) <- move_to(N); !a(N + 1, Sum).",
        "!a. +!a <: done <- move_to(x); !a.",
        "!a. @a[single, priority(3), maintain(not done)] +!a <- move_to(x); !a.",
        "n(0). +n(N) <- move_to(N); -+n(N + 1).",
        "!a. +!a <- while (true) { !b(X); move_to(X) }. +!b(f(Y)) <- Y = 1.",
        "!a. +!a <- !b; !a. behavior b { execute { true -> move_to(x); .done. } }",
    ] {
        stays_flat(source, |puppet, _| finish_last(puppet, Report::Succeeded));
    }
    stays_flat("!a. +!a <- move_to(x). -!a <- !a.", |puppet, _| {
        finish_last(puppet, Report::Failed(super::term("blocked")))
    });
}

#[test]
fn a_goal_that_made_a_tail_call_still_catches_failure_and_can_be_dropped() {
    let source = "!a. +!a <- move_to(x); !b. +!b <- move_to(y); !a. -!b <- say(caught). +halt <- .drop_intention(b).";
    for (halts, expected) in [(false, "start say(caught)"), (true, "cancel move_to(x)")] {
        let mut puppet = Puppet::new(source);
        (0..6).for_each(|_| finish_last(&mut puppet, Report::Succeeded));
        let commands = if halts {
            puppet.event("halt")
        } else {
            puppet.report("move_to(x)", Report::Failed(super::term("blocked")))
        };
        assert_eq!(commands, expected);
    }
}

#[test]
fn ever_new_names_are_forgotten() {
    let source = "!b. behavior b { persistent. execute { is_a(X, _) -> +seen(X); -seen(X). } } behavior c { needs axe. execute { true -> wag. } }";
    stays_flat(source, |puppet, round| {
        for holds in [true, false] {
            puppet.sense(&format!("is_a(an_object_with_a_long_name_{round}, pebble)"), holds);
            puppet.sense(&format!("predicate_{round}"), holds);
        }
    });
}
