//! The structure as Mindwire behaviors, with a body in lockstep.

use anyhow::{Context, Result, bail};
use mind_core::{ActionKind, BodyFrame, Command, Percept, Report};
use mind_lang::Term;

use super::structure::{Actions, CHOOSERS, Change, GUARDS, Side, child, guard};
use crate::lockstep::{self, ARRIVALS, Lockstep};

pub struct Minds {
    world: Lockstep,
    facts: Vec<Term>,
    agents: Vec<u64>,
}

fn source(facts: u32) -> String {
    let mut text = "!choose0.\n".to_owned();
    for node in 0..CHOOSERS {
        text += &format!("behavior choose{node} {{\n    execute {{\n");
        for rule in 0..=GUARDS {
            let condition = if rule < GUARDS { format!("fact{}", guard(facts, node, rule)) } else { "true".into() };
            let next = child(node, rule);
            let body = if next < CHOOSERS { format!("!choose{next}") } else { format!("act({next})") };
            text += &format!("        {condition} -> {body}.\n");
        }
        text += "    }\n}\n";
    }
    text
}

impl Minds {
    pub fn new(facts: u32, agents: Vec<u64>, actions: &mut Actions) -> Result<Minds> {
        let names: Vec<String> = (0..facts).map(|fact| format!("fact{fact}")).collect();
        let percepts = names.iter().map(|name| (name.clone(), 0)).collect();
        let world = Lockstep::new(&source(facts), vec![lockstep::action("act", 1, ActionKind::Open)], percepts)?;
        let facts = names.iter().map(|name| Term::atom(name)).collect();
        let mut minds = Minds { world, facts, agents };
        for first in (0..minds.agents.len()).step_by(ARRIVALS) {
            let frame = minds.arrival(first);
            minds.exchange(frame, actions)?;
        }
        Ok(minds)
    }

    fn arrival(&self, first: usize) -> BodyFrame {
        let mut frame = BodyFrame::default();
        for (id, bits) in (first as u64 + 1..).zip(&self.agents[first..]).take(ARRIVALS) {
            frame.spawns.push(lockstep::spawn(id));
            let held = self.facts.iter().enumerate().filter(|(fact, _)| bits >> fact & 1 == 1);
            frame.percepts.extend(held.map(|(_, term)| Percept { agent: Some(id), term: term.clone(), holds: true }));
        }
        frame
    }

    /// An action starts only once the last one is reported as cancelled, so a tick has frames until none is owed.
    fn exchange(&mut self, mut frame: BodyFrame, actions: &mut Actions) -> Result<()> {
        loop {
            let mut has_cancelled = false;
            for (id, command) in self.world.step(frame)? {
                let agent = id as u32 - 1;
                match command {
                    Command::Start(action, term) => {
                        let leaf = term.args().first().and_then(Term::as_number).context("an action has no number")?;
                        actions.start(agent, leaf as u32);
                        self.world.reports.push((action, Report::Started));
                    }
                    Command::Cancel(action) => {
                        actions.stop(agent);
                        self.world.reports.push((action, Report::Cancelled));
                        has_cancelled = true;
                    }
                    Command::Flush => bail!("agent {id} was flushed"),
                }
            }
            if !has_cancelled {
                return Ok(());
            }
            frame = BodyFrame::default();
        }
    }
}

impl Side for Minds {
    fn tick(&mut self, changes: &[Change], actions: &mut Actions) -> Result<()> {
        self.world.tick += 1;
        let percepts = changes.iter().map(|&Change { agent, fact }| {
            let bits = &mut self.agents[agent as usize];
            *bits ^= 1 << fact;
            let (term, holds) = (self.facts[fact as usize].clone(), *bits >> fact & 1 == 1);
            Percept { agent: Some(u64::from(agent) + 1), term, holds }
        });
        let frame = BodyFrame { percepts: percepts.collect(), ..BodyFrame::default() };
        self.exchange(frame, actions)
    }
}
