//! Where a failure began, and how it travelled.

use super::super::{Puppet, term};
use super::{links, reasons};
use crate::Report;
use crate::inspect::EntryKind;

/// Its one failure's text and notes.
fn travel(puppet: &Puppet) -> Vec<String> {
    let failures = puppet.entries(EntryKind::Failure);
    assert_eq!(failures.len(), 1);
    [vec![failures[0].text.clone()], failures[0].notes.clone()].concat()
}

fn failure_reasons(puppet: &Puppet) -> Vec<String> {
    reasons(puppet.entries(EntryKind::Failure)[0].choice.as_ref().unwrap())
}

#[test]
fn a_failed_action_travels_down_to_the_plan_that_handles_it() {
    let mut puppet = Puppet::watched("!dine.\n+!dine <- !get(pie).\n+!get(F) <- move_to(F).\n-!dine <- wander.");
    puppet.report("move_to(pie)", Report::Failed(term("blocked")));
    assert_eq!(
        travel(&puppet),
        [
            "the action move_to(pie) failed: blocked",
            "It began at the step `move_to(F)`, at mind.asl:3.",
            "`+!get(pie)` fails, and has no `-!` plan.",
            "`+!dine` fails, and has plans for that.",
            "The plan at mind.asl:4 takes over."
        ]
    );
    let chain = &puppet.entries(EntryKind::Failure)[0].chain;
    assert_eq!(links(chain), ["plan +!dine at !get(pie)", "plan +!get(pie) at move_to(F) F=pie"]);
    assert_eq!(puppet.entries(EntryKind::Action)[0].outcome, "failure(blocked)");
}

#[test]
fn a_goal_that_no_plan_applies_to_ends_its_intention_and_keeps_the_reasons() {
    let puppet = Puppet::watched("!live.\n+!live <- !dine.\n+!dine : food(F) <- eat(F).\n-!live : calm <- wander.");
    assert_eq!(
        travel(&puppet),
        [
            "no plan for +!dine applies now",
            "It began at the step `!dine`, at mind.asl:2.",
            "`+!live` fails, and has plans for that.",
            "None of those plans applies.",
            "The intention ends."
        ]
    );
    assert_eq!(failure_reasons(&puppet), ["3 `food(F)` does not hold"]);
    assert_eq!(
        puppet.summary(),
        "agent1 has no intention, and so does nothing until an event or a goal comes.\n\
         The last failure, at 0:00.1: no plan for +!dine applies now."
    );
}

#[test]
fn a_failure_in_a_branch_fails_the_fork_and_then_only_the_rule() {
    let source = "!work. behavior work { persistent. execute { true -> !both. } }\n+!both <- hone(axe) |&| wander.";
    let mut puppet = Puppet::watched(source);
    puppet.report("hone(axe)", Report::Failed(term("slipped")));
    assert_eq!(
        travel(&puppet)[1..],
        [
            "It began at the step `hone(axe)`, at mind.asl:2.",
            "The branch fails, and its fork with it.",
            "`+!both` fails, and has no `-!` plan.",
            "That fails a rule of `work`, and goes no further."
        ]
    );
    let cancelled = "It was cancelled: the rule `true` has failed: the action hone(axe) failed: slipped.";
    assert_eq!(puppet.notes(EntryKind::Action, "wander"), [cancelled]);
}

#[test]
fn a_behavior_fails_when_its_condition_breaks_and_not_when_it_has_closed() {
    let source =
        "!work. calm.\nbehavior work { while calm & not rain. execute { true -> wander. } terminate { hone(a) } }";
    let mut puppet = Puppet::watched(source);
    puppet.sense("rain", true);
    puppet.report("wander", Report::Cancelled);
    puppet.report("hone(a)", Report::Succeeded);
    assert_eq!(
        travel(&puppet),
        [
            "its `while` condition does not hold",
            "It began in `+!work`, at mind.asl:2.",
            "`+!work` fails, and has no `-!` plan.",
            "The intention ends."
        ]
    );
    assert_eq!(puppet.entries(EntryKind::Failure)[0].began.time, 200);
    assert_eq!(failure_reasons(&puppet), ["2 `not rain` does not hold"]);
    assert_eq!(puppet.entries(EntryKind::Phase).last().unwrap().outcome, "failure(maintenance)");
}

#[test]
fn a_behavior_with_no_rule_left_and_a_broken_maintenance_condition_keep_their_reasons() {
    let puppet = Puppet::watched("!work. tree(oak).\nbehavior work { execute { tree(T) & sharp -> chop(T). } }");
    assert_eq!(failure_reasons(&puppet), ["2 `sharp` does not hold with `T = oak`"]);
    let mut puppet = Puppet::watched("!go(a).\n@[maintain(not shut(P))] +!go(P) <- !walk. +!walk <- wander.");
    puppet.sense("shut(a)", true);
    assert_eq!(travel(&puppet)[1], "It began in `+!go(a)`, at mind.asl:2.");
    assert_eq!(failure_reasons(&puppet), ["2 `not shut(P)` does not hold with `P = a`"]);
}

#[test]
fn a_failure_in_init_fails_the_behavior_and_one_in_another_block_does_not() {
    let puppet = Puppet::watched("!work. behavior work { execute { true -> wander. } init { ?tools } }");
    assert_eq!(
        travel(&puppet)[2..],
        ["That fails the `init` of `work`.", "`+!work` fails, and has no `-!` plan.", "The intention ends."]
    );
    let puppet = Puppet::watched("!work. behavior work { execute { true -> .done. } finish { ?tools } }");
    assert_eq!(travel(&puppet)[2..], ["That ends only the `finish` block of `work`."]);
}
