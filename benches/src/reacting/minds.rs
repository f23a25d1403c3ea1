//! The structure as Mindwire behaviors, with a body in lockstep.

use anyhow::{Context, Result, bail};
use mind_core::{
    ActionId, ActionKind, ActionSpec, BodyFrame, Command, Manifest, Percept, Report, Settings, Spawn, World,
};
use mind_lang::Term;

use super::structure::{Actions, CHOOSERS, Change, GUARDS, Side, child, guard};

const TICK_MS: u64 = 33;
/// Agents arrive so many in a frame, or that one frame would be the peak of memory.
const ARRIVALS: usize = 100;

pub struct Minds {
    world: World,
    facts: Vec<Term>,
    agents: Vec<u64>,
    tick: u64,
    /// For the next frame.
    reports: Vec<(ActionId, Report)>,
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
        let program = mind_lang::compile("chooser.asl", &|_| Ok(source(facts).into()))?;
        // The largest crowd is more than a server allows by default.
        let mut settings = Settings::default();
        settings.limits.world_memory = 8 << 30;
        let mut world = World::new(settings);
        world.add_mind("chooser", program.into());
        let act = ActionSpec { name: "act".into(), arity: 1, kind: ActionKind::Open, channels: vec!["body".into()] };
        let names: Vec<String> = (0..facts).map(|fact| format!("fact{fact}")).collect();
        let percepts = names.iter().map(|name| (name.clone(), 0)).collect();
        world.add_body(Manifest { kind: "actor".into(), actions: vec![act], percepts }).map_err(anyhow::Error::msg)?;
        let facts = names.iter().map(|name| Term::atom(name)).collect();
        let mut minds = Minds { world, facts, agents, tick: 0, reports: Vec::new() };
        for first in (0..minds.agents.len()).step_by(ARRIVALS) {
            let frame = minds.arrival(first);
            minds.exchange(frame, actions)?;
        }
        Ok(minds)
    }

    fn arrival(&self, first: usize) -> BodyFrame {
        let mut frame = BodyFrame::default();
        for (id, bits) in (first as u64 + 1..).zip(&self.agents[first..]).take(ARRIVALS) {
            let (name, mind, body) = (format!("agent{id}"), "chooser".into(), "actor".into());
            frame.spawns.push(Spawn { id, name, mind, body, ..Spawn::default() });
            let held = self.facts.iter().enumerate().filter(|(fact, _)| bits >> fact & 1 == 1);
            frame.percepts.extend(held.map(|(_, term)| Percept { agent: Some(id), term: term.clone(), holds: true }));
        }
        frame
    }

    /// An action starts only once the last one is reported as cancelled, so a tick has frames until none is owed.
    fn exchange(&mut self, mut frame: BodyFrame, actions: &mut Actions) -> Result<()> {
        loop {
            let reports = std::mem::take(&mut self.reports);
            let answer = self.world.step(BodyFrame { tick: self.tick, time: self.tick * TICK_MS, reports, ..frame });
            if let Some(problem) = answer.problems.first() {
                bail!("the minds have a problem: {}", problem.message);
            }
            let mut has_cancelled = false;
            self.reports.reserve(answer.commands.len());
            for (id, command) in answer.commands {
                let agent = id as u32 - 1;
                match command {
                    Command::Start(action, term) => {
                        let leaf = term.args().first().and_then(Term::as_number).context("an action has no number")?;
                        actions.start(agent, leaf as u32);
                        self.reports.push((action, Report::Started));
                    }
                    Command::Cancel(action) => {
                        actions.stop(agent);
                        self.reports.push((action, Report::Cancelled));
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
        self.tick += 1;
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
