//! An operator's goals and beliefs.

use super::super::{Puppet, term};
use super::AGENT;
use crate::inspect::{EntryKind, Operation};
use crate::{BodyFrame, GoalChange, Report};

#[test]
fn an_operators_goal_competes_with_its_priority_and_the_body_hears_nothing_of_it() {
    let mut puppet = Puppet::watched("+!go(P) <- move_to(P).");
    let goals = |change| BodyFrame { goals: vec![(1, change)], ..BodyFrame::default() };
    puppet.frame(goals(GoalChange::Add { id: 0, goal: term("go(far)"), priority: None }));
    puppet.world.operate(AGENT, Operation::AddGoal(term("go(1 + 2)"), Some(9))).unwrap();
    assert_eq!(puppet.tick(), "cancel move_to(far); start move_to(3)");
    let givers: Vec<_> = puppet.view().intentions.into_iter().map(|own| (own.giver, own.priority)).collect();
    assert_eq!(givers, [("body".into(), 0), ("operator".into(), 9)]);
    assert_eq!(puppet.frame(goals(GoalChange::Drop(0))), "");
    puppet.report("move_to(3)", Report::Succeeded);
    assert_eq!(puppet.last.outcomes, []);
    assert_eq!(puppet.entries(EntryKind::Operator)[0].text, "the operator adds the goal `go((1+2))`");
}

#[test]
fn goals_and_beliefs_are_dropped_by_pattern_and_beliefs_raise_their_events() {
    let mut puppet = Puppet::new("+wolf(W) <- !flee(W). +!flee(_) <- wander. -wolf(W) <- say(W). +calm <- -wolf(_).");
    let operate = |puppet: &mut Puppet, operation| {
        puppet.world.operate(AGENT, operation).unwrap();
        puppet.tick()
    };
    assert_eq!(operate(&mut puppet, Operation::AddBelief(term("wolf(grey)"))), "start wander");
    assert_eq!(operate(&mut puppet, Operation::DropGoals(term("flee(_)"))), "cancel wander");
    assert_eq!(puppet.event("calm"), "start say(grey)");
    puppet.sense("sun(high)", true);
    operate(&mut puppet, Operation::DropBeliefs(term("sun(_)")));
    assert!(!puppet.believes("sun(_)"));
}

#[test]
fn a_change_that_cannot_be_made_is_refused_or_reported() {
    let mut puppet = Puppet::new("");
    let refusal = |puppet: &mut Puppet, operation| puppet.world.operate(AGENT, operation).unwrap_err();
    assert!(refusal(&mut puppet, Operation::AddBelief(term("at(X)"))).starts_with("a belief must have no variable"));
    assert!(refusal(&mut puppet, Operation::AddGoal(term("3"), None)).starts_with("a goal must be an atom or a"));
    puppet.world.operate("nobody", Operation::AddBelief(term("here"))).unwrap();
    puppet.world.operate(AGENT, Operation::AddBelief(term("n(math.sum(3))"))).unwrap();
    puppet.tick();
    assert!(puppet.problems().starts_with("Fault: an operator's change was not made"), "{}", puppet.problems());
}
