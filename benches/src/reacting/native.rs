//! The limit: an `if` chain, run only for the agents that changed.

use super::structure::{Actions, Change, Side, child, guard};

pub struct Native {
    facts: u32,
    agents: Vec<u64>,
}

impl Native {
    pub fn new(facts: u32, agents: Vec<u64>, actions: &mut Actions) -> Native {
        (0..).zip(&agents).for_each(|(agent, bits)| actions.start(agent, decide(facts, *bits)));
        Native { facts, agents }
    }
}

fn decide(facts: u32, bits: u64) -> u32 {
    (0..3).fold(0, |node, _| {
        let holds = |rule| bits >> guard(facts, node, rule) & 1 == 1;
        child(node, (0..3).find(|rule| holds(*rule)).unwrap_or(3))
    })
}

impl Side for Native {
    fn tick(&mut self, changes: &[Change], actions: &mut Actions) -> anyhow::Result<()> {
        for change in changes {
            let bits = &mut self.agents[change.agent as usize];
            *bits ^= 1 << change.fact;
            actions.keep(change.agent, decide(self.facts, *bits));
        }
        Ok(())
    }
}
