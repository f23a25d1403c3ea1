//! Breakpoints on lines and phases.

use mind_lang::ir::Phase;

use super::super::{Puppet, spawn};
use super::{AGENT, links};
use crate::BodyFrame;
use crate::inspect::Site;

const SOURCE: &str = "// Counts, and then works.
+go <-
    for (.range(N, 1, 2)) {
        .print(N)
    };
    !work(oak).
behavior work(T) { execute {
    true ->
        chop(T).
} }
";

fn line(file: &str, line: usize) -> Site {
    Site::Line { file: file.into(), line }
}

/// The innermost link of each hit when every agent senses `go`.
fn hits(agent: Option<&str>, site: Site) -> Vec<String> {
    let mut puppet = Puppet::new(SOURCE);
    puppet.world.set_breakpoint(agent, site).unwrap();
    let events = vec![(None, super::super::term("go"))];
    let commands = puppet.frame(BodyFrame { spawns: vec![spawn(2)], events, ..BodyFrame::default() });
    assert_eq!(commands, "start chop(oak); start chop(oak)");
    puppet.world.take_hits().iter().map(|hit| format!("{}: {}", hit.agent, links(&hit.chain).pop().unwrap())).collect()
}

#[test]
fn a_hit_has_the_bindings_of_its_moment() {
    let at = |n| format!("agent1: plan +go at .print(N) N={n}");
    assert_eq!(hits(Some(AGENT), line("mind.asl", 4)), [at(1), at(2)]);
}

#[test]
fn the_heading_of_a_plan_or_a_rule_is_hit_when_it_is_taken() {
    assert_eq!(hits(Some(AGENT), line("mind.asl", 2)), ["agent1: plan +go at .range(N, 1, 2)"]);
    assert_eq!(hits(Some(AGENT), line("mind.asl", 8)), ["agent1: rule true at chop(T) T=oak"]);
}

#[test]
fn a_phase_is_hit_by_any_agent() {
    let site = Site::Phase { phase: Phase::Execute, behavior: Some("work".into()) };
    assert_eq!(hits(None, site), [1, 2].map(|id| format!("agent{id}: behavior +!work(oak) at work(T) T=oak")));
    assert_eq!(hits(None, Site::Phase { phase: Phase::Cleanup, behavior: None }), [""; 0]);
}

#[test]
fn one_on_a_line_without_code_moves_down_or_is_refused() {
    let mut world = Puppet::new(SOURCE).world;
    let moved = world.set_breakpoint(None, line("mind.asl", 5)).unwrap();
    assert_eq!(moved.site, line("mind.asl", 6));
    assert_eq!(world.set_breakpoint(None, line("mind.asl", 6)).unwrap(), moved);
    let mut refusal = |site| world.set_breakpoint(None, site).unwrap_err();
    assert_eq!(refusal(line("mind.asl", 10)), "mind.asl has no plan, rule or step on line 10 or below it");
    assert_eq!(refusal(line("ind.asl", 1)), "there is no file `ind.asl`; there are: mind.asl");
    let typo = Site::Phase { phase: Phase::Init, behavior: Some("wrok".into()) };
    assert_eq!(refusal(typo), "there is no behavior `wrok`; did you mean `work`?");
    assert!(world.clear_breakpoint(moved.id) && !world.clear_breakpoint(moved.id));
}
