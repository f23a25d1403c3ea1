//! Very many of one thing in one agent: sources of a belief, waits, and behaviors that want the body.

use super::{Puppet, spawn, term, thawed};
use crate::{BodyFrame, Limits, Message, Report};

fn each(count: usize, event: &str) -> BodyFrame {
    BodyFrame {
        events: (0..count).map(|number| (Some(1), term(&format!("{event}({number})")))).collect(),
        ..BodyFrame::default()
    }
}

#[test]
fn a_belief_has_each_of_many_sources_once_and_in_order_and_goes_with_the_last() {
    let mut puppet =
        Puppet::new("+show <- .findall(S, alarm[source(S)], L); .print(L). +alarm[source(s17)] <- .print(news).");
    let say = |puppet: &mut Puppet, performative: &str, senders: &[usize]| {
        let message = |at| Message {
            from: format!("s{at}"),
            to: "agent1".into(),
            performative: performative.into(),
            content: term("alarm"),
        };
        puppet.frame(BodyFrame { messages: senders.iter().map(message).collect(), ..BodyFrame::default() });
        let news = puppet.last.printed.len();
        puppet.world = thawed(&puppet.world);
        puppet.event("show");
        (news, puppet.last.printed[0].1.clone())
    };
    let names = |numbers: std::ops::Range<usize>| {
        format!("[{}]", numbers.map(|at| format!("s{at}")).collect::<Vec<_>>().join(","))
    };
    assert_eq!(say(&mut puppet, "tell", &(10..50).rev().chain(10..50).collect::<Vec<_>>()), (1, names(10..50)));
    assert_eq!(say(&mut puppet, "untell", &(5..47).collect::<Vec<_>>()), (0, names(47..50)));
    assert_eq!(say(&mut puppet, "untell", &[47, 48, 49]), (0, names(0..0)));
    assert!(!puppet.believes("alarm"));
}

#[test]
fn of_many_waits_only_the_one_whose_belief_has_changed_takes_steps() {
    for plan in [
        "+job(I) <- .wait(ready(I)); .print(I).",
        "+job(I) <- .wait(not closed & ready(I)); .print(I).",
        "due(I) :- ready(I). +job(I) <- .wait(due(I)); .print(I).",
        "+job(I) <- !until(I); .print(I). +!until(I) <: ready(I).",
    ] {
        let mut puppet = Puppet::under(plan, spawn(1), Limits { steps: 150, ..Limits::default() });
        puppet.frame(each(300, "job"));
        while puppet.world.is_busy() {
            puppet.tick();
        }
        for number in [250, 3, 299, 40] {
            puppet.sense(&format!("ready({number})"), true);
            assert_eq!((&puppet.last.printed[0].1, puppet.world.is_busy()), (&number.to_string(), false), "{plan}");
        }
    }
}

#[test]
fn a_rule_that_stands_for_any_argument_ends_every_wait() {
    let mut puppet = Puppet::new("+job(I) <- .wait(ready(I)); .print(I). +all <- +{ ready(X) :- X >= 0 }.");
    puppet.frame(each(40, "job"));
    puppet.event("all");
    assert_eq!(puppet.last.printed.len(), 40);
}

#[test]
fn behaviors_that_queue_for_the_body_get_it_in_turn_and_cost_no_steps_meanwhile() {
    let source = "+job(I) <- !do(I). behavior do(I) { execute { true -> chop(I); .done. } }";
    let mut puppet = Puppet::under(source, spawn(1), Limits { steps: 100, ..Limits::default() });
    puppet.frame(each(200, "job"));
    while puppet.world.is_busy() {
        puppet.tick();
    }
    for number in 0..199 {
        assert_eq!(puppet.report(&format!("chop({number})"), Report::Succeeded), format!("start chop({})", number + 1));
        assert!(!puppet.world.is_busy());
    }
}
