//! Mindwire's side: agents with a body in lockstep, and the structure as their behaviors.

use anyhow::{Context, Result, bail};
use mind_core::{ActionKind, BodyFrame, Command, Percept, Report};
use mind_lang::Term;

use super::side::{Actions, Change, Side};
use super::structure::{CHOOSERS, GUARDS, child, guard};
use crate::lockstep::{self, ARRIVALS, Lockstep};

/// A program whose actions are `act(N)`, and how it perceives an agent's facts.
pub trait Mind {
    fn source(&self) -> String;
    /// The name and arity of each percept.
    fn declared(&self) -> Vec<(String, usize)>;
    fn held(&self, bits: u64) -> impl Iterator<Item = Term>;
    /// The percepts that go and come when `fact` has flipped, and left these bits.
    fn flipped(&self, bits: u64, fact: u32) -> impl IntoIterator<Item = (Term, bool)>;
}

/// The structure, with a percept for each fact.
pub struct Choosers {
    facts: Vec<Term>,
}

impl Choosers {
    pub fn new(facts: u32) -> Choosers {
        Choosers { facts: (0..facts).map(|fact| Term::atom(&format!("fact{fact}"))).collect() }
    }
}

impl Mind for Choosers {
    fn source(&self) -> String {
        source(self.facts.len() as u32)
    }

    fn declared(&self) -> Vec<(String, usize)> {
        self.facts.iter().map(|fact| (fact.to_string(), 0)).collect()
    }

    fn held(&self, bits: u64) -> impl Iterator<Item = Term> {
        self.facts.iter().enumerate().filter(move |(fact, _)| bits >> fact & 1 == 1).map(|(_, term)| term.clone())
    }

    fn flipped(&self, bits: u64, fact: u32) -> impl IntoIterator<Item = (Term, bool)> {
        [(self.facts[fact as usize].clone(), bits >> fact & 1 == 1)]
    }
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

pub struct Minds<M> {
    world: Lockstep,
    mind: M,
    agents: Vec<u64>,
}

impl<M: Mind> Minds<M> {
    pub fn new(mind: M, agents: Vec<u64>, actions: &mut Actions) -> Result<Minds<M>> {
        let act = lockstep::action("act", 1, ActionKind::Open);
        let mut minds = Minds { world: Lockstep::new(&mind.source(), vec![act], mind.declared())?, mind, agents };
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
            frame.percepts.extend(self.mind.held(*bits).map(|term| Percept { agent: Some(id), term, holds: true }));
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

impl<M: Mind> Side for Minds<M> {
    fn tick(&mut self, changes: &[Change], actions: &mut Actions) -> Result<()> {
        self.world.tick += 1;
        let mut percepts = Vec::with_capacity(changes.len());
        for &Change { agent, fact } in changes {
            let bits = &mut self.agents[agent as usize];
            *bits ^= 1 << fact;
            let percept = |(term, holds)| Percept { agent: Some(u64::from(agent) + 1), term, holds };
            percepts.extend(self.mind.flipped(*bits, fact).into_iter().map(percept));
        }
        self.exchange(BodyFrame { percepts, ..BodyFrame::default() }, actions)
    }
}
