//! However large an agent is, what is kept and shown of it is small.

use super::super::Puppet;
use super::AGENT;
use crate::Report;
use crate::inspect::{EntryKind, Verdict};

#[test]
fn a_flood_of_choices_pushes_no_action_out_and_the_history_says_where_it_is_whole() {
    let mut puppet = Puppet::watched("!a. +!a <- hone(axe); !spin(0). +!spin(N) <- !spin(N + 1).");
    puppet.report("hone(axe)", Report::Succeeded);
    (0..15).for_each(|_| _ = puppet.tick());
    assert_eq!(puppet.entries(EntryKind::Action).len(), 1);
    assert!((200..2000).contains(&puppet.entries(EntryKind::Choice).len()));
    assert_eq!(puppet.world.history(AGENT, (0, 0)).unwrap().since, puppet.time);
}

#[test]
fn what_ended_ten_minutes_ago_is_let_go_and_what_goes_on_is_kept() {
    let mut puppet = Puppet::watched("!a. +!a <- .start(wag); hone(axe); wander.");
    puppet.report("hone(axe)", Report::Succeeded);
    puppet.time += 600_000;
    puppet.event("ping");
    let actions: Vec<_> = puppet.entries(EntryKind::Action).iter().map(|entry| entry.text.clone()).collect();
    assert_eq!(actions, ["wag", "wander"]);
    assert!(puppet.last_choice().recorded);
}

#[test]
fn a_deep_stack_is_shown_by_its_ends() {
    let puppet = Puppet::watched("!down(1200). +!down(0) <- wander. +!down(N) <- !down(N - 1); wag.");
    let chain = puppet.view().actions.remove(0).chain;
    assert_eq!((chain.len(), chain[8].omitted_before), (32, 1201 - 32));
    assert_eq!([&chain[0].title, &chain[31].title], ["+!down(1200)", "+!down(0)"]);
}

#[test]
fn many_intentions_and_huge_terms_are_cut_short() {
    let source = "!a. +!a <- .findall(N, .range(N, 1, 500), L); for (.member(N, L)) { !!idle([_ | L]) }.
        +!idle(L) <- .wait(never).";
    let mut puppet = Puppet::watched(source);
    (0..3).for_each(|_| _ = puppet.tick());
    let view = puppet.view();
    assert_eq!((view.intentions.len(), view.intention_count), (200, 500));
    let value = &view.intentions[0].stacks[0].frames[0].bindings[0].value;
    assert!(value.starts_with("[_,1,2,") && value.ends_with("...") && value.len() < 220, "{value}");
}

#[test]
fn a_condition_that_takes_too_long_is_given_up() {
    let source = "!a. +!a : big & .range(A, 1, 9000) & .range(B, 1, 9000) & A + B < 0 <- wag. +!a <- wander.";
    let mut puppet = Puppet::new(source);
    puppet.sense("big", true);
    let slow = puppet.last_choice().candidates[0].clone();
    assert_eq!(slow.verdict, Verdict::Unknown);
    assert_eq!(slow.reason(), "that cannot be worked out afterwards: it takes too long");
}

#[test]
fn a_portrait_is_explained_while_its_world_goes_on() {
    let mut puppet = Puppet::new("!a. +!a : sharp <- wag. +!a <- hone(axe); +sharp; !a.");
    let portrait = puppet.world.portrait(AGENT).unwrap();
    assert_eq!(puppet.report("hone(axe)", Report::Succeeded), "start wag");
    let action = std::thread::spawn(|| portrait.explain()).join().unwrap().actions.remove(0);
    assert_eq!(action.action, "hone(axe)");
    assert_eq!(action.chain[0].choice.as_ref().unwrap().candidates[0].verdict, Verdict::ConditionFails);
}
