//! Explanations, as short stories. A `Puppet::new` is a late-comer's agent, and a `Puppet::watched` has a history.

mod bounds;
mod breakpoints;
mod failures;
mod history;
mod operator;
mod plans;
mod rules;
mod standing;
mod switches;
mod unobtrusive;

use std::sync::Arc;

use super::{Puppet, spawn, world};
use crate::inspect::{AgentView, Choice, Entry, EntryKind, Link};
use crate::{BodyFrame, MindFrame, Settings};

const AGENT: &str = "agent1";

impl Puppet {
    fn watched(source: &str) -> Puppet {
        let mut world = world(source, Settings::default());
        world.watch(AGENT);
        let mut puppet = Puppet { world, time: 0, started: Vec::new(), last: MindFrame::default() };
        puppet.frame(BodyFrame { spawns: vec![spawn(1)], ..BodyFrame::default() });
        puppet
    }

    fn view(&self) -> AgentView {
        self.world.portrait(AGENT).unwrap().explain()
    }

    fn summary(&self) -> String {
        self.view().summary.join("\n")
    }

    /// The choice of the innermost plan or rule behind its first action.
    fn last_choice(&self) -> Arc<Choice> {
        self.view().actions[0].chain.last().unwrap().choice.clone().unwrap()
    }

    fn entries(&self, kind: EntryKind) -> Vec<Arc<Entry>> {
        let entries = self.world.history(AGENT, (0, 0)).unwrap().entries;
        entries.into_iter().filter(|entry| entry.kind == kind).collect()
    }

    /// What was noted with the last entry of this kind and text.
    fn notes(&self, kind: EntryKind, text: &str) -> Vec<String> {
        self.entries(kind).iter().rfind(|entry| entry.text == text).expect("there is such an entry").notes.clone()
    }
}

/// Each candidate's line and reason.
fn reasons(choice: &Choice) -> Vec<String> {
    choice.candidates.iter().map(|candidate| format!("{} {}", candidate.place.start().0, candidate.reason())).collect()
}

/// Each link's kind, title, step and bindings.
fn links(chain: &[Link]) -> Vec<String> {
    let link = |link: &Link| {
        let bindings = link.bindings.iter().map(|binding| format!(" {}={}", binding.name, binding.value));
        format!("{} {} at {}{}", link.kind, link.title, link.step.text(), bindings.collect::<String>())
    };
    chain.iter().map(link).collect()
}

#[test]
fn a_possessed_agent_is_said_to_wait_for_the_game() {
    let mut puppet = Puppet::watched("!go. +!go <- move_to(a).");
    puppet.frame(crate::BodyFrame { possessions: vec![(1, true)], ..crate::BodyFrame::default() });
    puppet.report("move_to(a)", crate::Report::Cancelled);
    let summary = puppet.summary();
    assert!(summary.contains("`move_to(a)`: the game has the body"), "{summary}");
}
