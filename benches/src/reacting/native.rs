//! The limit: plain Rust, run only for the agents that changed.

use super::side::{Actions, Change, Side};
use super::structure::{child, guard};

pub trait Decide {
    /// The action of an agent with these facts.
    fn decide(&self, bits: u64) -> u32;
}

/// The structure as an `if` chain.
pub struct Chain {
    pub facts: u32,
}

impl Decide for Chain {
    fn decide(&self, bits: u64) -> u32 {
        (0..3).fold(0, |node, _| {
            let holds = |rule| bits >> guard(self.facts, node, rule) & 1 == 1;
            child(node, (0..3).find(|rule| holds(*rule)).unwrap_or(3))
        })
    }
}

pub struct Native<D> {
    decider: D,
    agents: Vec<u64>,
}

impl<D: Decide> Native<D> {
    pub fn new(decider: D, agents: Vec<u64>, actions: &mut Actions) -> Native<D> {
        (0..).zip(&agents).for_each(|(agent, bits)| actions.start(agent, decider.decide(*bits)));
        Native { decider, agents }
    }
}

impl<D: Decide> Side for Native<D> {
    fn tick(&mut self, changes: &[Change], actions: &mut Actions) -> anyhow::Result<()> {
        for change in changes {
            let bits = &mut self.agents[change.agent as usize];
            *bits ^= 1 << change.fact;
            actions.keep(change.agent, self.decider.decide(*bits));
        }
        Ok(())
    }
}
