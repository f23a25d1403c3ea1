//! Why this rule, and why not an earlier one.

use super::super::{Puppet, term};
use super::{links, reasons};
use crate::Report;
use crate::inspect::EntryKind;

fn behavior(rules: &[&str]) -> String {
    format!("!work. behavior work {{ persistent. execute {{\n{}\n}} }}", rules.join("\n"))
}

/// How the rules of the first behavior fare now.
fn now(puppet: &Puppet) -> Vec<String> {
    let rules = puppet.view().behaviors.remove(0).rules;
    assert!(!rules.recorded);
    reasons(&rules)
}

#[test]
fn an_earlier_rule_names_its_failing_conjunct_and_a_later_one_is_outranked() {
    let rules = ["tree(T, D) & D < 3 & sharp -> chop(T).", "[min(D)] tree(T, D) -> move_to(T).", "true -> wander."];
    let source = format!("tree(elm, 9). tree(oak, 4). {}", behavior(&rules));
    let mut puppet = Puppet::watched(&source);
    let fails = "2 `D < 3` does not hold with `T = elm` and `D = 9`";
    assert_eq!(reasons(&puppet.last_choice()), [fails, "3 taken with `T = oak`", "4 outranked by an earlier one"]);
    assert_eq!(
        links(&puppet.view().actions[0].chain),
        ["behavior +!work at work", "rule tree(T, D) at move_to(T) T=oak"]
    );
    puppet.sense("tree(ash, 1)", true);
    assert_eq!(reasons(&puppet.last_choice())[0], fails);
    assert_eq!(
        now(&puppet),
        [
            "2 `sharp` does not hold with `T = ash` and `D = 1`",
            "3 taken with `T = oak`",
            "4 outranked by an earlier one: it holds too"
        ]
    );
    assert!(!Puppet::new(&source).last_choice().recorded);
}

#[test]
fn a_rule_that_failed_before_says_so() {
    let mut puppet = Puppet::watched(&format!("tree(oak). {}", behavior(&["tree(T) -> chop(T).", "true -> wander."])));
    puppet.report("chop(oak)", Report::Failed(term("blunt")));
    let expected = ["2 it has failed before with `T = oak`", "3 taken"];
    assert_eq!(reasons(&puppet.last_choice()), expected);
    assert_eq!(now(&puppet), expected);
}

#[test]
fn a_rule_that_cools_down_says_for_how_long() {
    let mut puppet = Puppet::watched(&behavior(&["[cooldown(2s)] true -> hone(axe).", "true -> wander."]));
    puppet.report("hone(axe)", Report::Succeeded);
    puppet.tick();
    assert_eq!(reasons(&puppet.last_choice())[0], "2 it is cooling down: 2 s are left");
    assert_eq!(now(&puppet)[0], "2 it is cooling down: 1.9 s are left");
}

#[test]
fn a_rule_that_took_no_time_sleeps() {
    let mut puppet = Puppet::watched(&format!("friend. {}", behavior(&["friend -> say(hello).", "true -> wander."])));
    puppet.report("say(hello)", Report::Succeeded);
    let sleeps = "2 it took no time, and sleeps until something that it reads changes";
    assert_eq!([&reasons(&puppet.last_choice())[0], &now(&puppet)[0]], [sleeps; 2]);
}

#[test]
fn an_earlier_rule_that_holds_waits_for_an_uninterruptible_one() {
    let mut puppet = Puppet::new(&behavior(&["wolf -> wander.", "[uninterruptible] true -> hone(axe)."]));
    puppet.sense("wolf", true);
    assert_eq!(now(&puppet), ["2 it holds: the running rule is `uninterruptible`", "3 taken"]);
}

#[test]
fn an_action_says_what_became_of_its_rule() {
    let rules = ["wolf -> whistle.", "tree(T) & sharp -> chop(T).", "[timeout(1s)] true -> wander."];
    let mut puppet = Puppet::watched(&behavior(&rules));
    let why = |puppet: &Puppet, action| puppet.notes(EntryKind::Action, action).join(" ");
    puppet.sense("tree(oak)", true);
    assert_eq!(puppet.sense("sharp", true), "cancel wander; start chop(oak)");
    assert_eq!(
        why(&puppet, "wander"),
        "It was cancelled: the earlier rule `tree(T) & sharp` (mind.asl:3) came to hold, and displaced `true`."
    );
    puppet.report("wander", Report::Cancelled);
    puppet.sense("sharp", false);
    assert_eq!(
        why(&puppet, "chop(oak)"),
        "It was cancelled: the rule `tree(T) & sharp` stopped holding, as `sharp` does not hold with `T = oak`."
    );
    puppet.time += 1000;
    puppet.report("chop(oak)", Report::Cancelled);
    assert_eq!(why(&puppet, "wander"), "It was cancelled: the rule `true` ran out of time.");
}

#[test]
fn a_behavior_with_no_rule_to_take_is_on_the_timeline_once() {
    let mut puppet = Puppet::watched(&behavior(&["tree(T) & sharp -> chop(T)."]));
    puppet.sense("tree(oak)", true);
    puppet.sense("tree(elm)", true);
    let texts: Vec<_> = puppet.entries(EntryKind::Choice).iter().map(|entry| entry.text.clone()).collect();
    assert_eq!(texts, ["`+!work` takes the plan at mind.asl:1", "`work` has no rule to take"]);
    assert_eq!(puppet.view().behaviors[0].activity, "in `execute`, with no rule to take");
}
