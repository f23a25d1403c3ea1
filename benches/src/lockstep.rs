//! A world of minds in this process, on one thread, for a benchmark that is their body.

use anyhow::{Result, bail};
use mind_core::{
    ActionId, ActionKind, ActionSpec, AgentId, BodyFrame, Command, Manifest, Report, Settings, Spawn, World,
};

const TICK_MS: u64 = 33;
const MIND: &str = "mind";
const BODY: &str = "actor";
/// Agents arrive so many in a frame, or that one frame would be the peak of memory.
pub const ARRIVALS: usize = 100;

pub struct Lockstep {
    world: World,
    pub tick: u64,
    /// For the next frame.
    pub reports: Vec<(ActionId, Report)>,
}

/// An action that takes the whole body.
pub fn action(name: &str, arity: usize, kind: ActionKind) -> ActionSpec {
    ActionSpec { name: name.into(), arity, kind, channels: vec!["body".into()] }
}

pub fn name(id: AgentId) -> String {
    format!("agent{id}")
}

pub fn spawn(id: AgentId) -> Spawn {
    Spawn { id, name: name(id), mind: MIND.into(), body: BODY.into(), ..Spawn::default() }
}

impl Lockstep {
    /// All agents have this program and this body.
    pub fn new(source: &str, actions: Vec<ActionSpec>, percepts: Vec<(String, usize)>) -> Result<Lockstep> {
        // The largest crowd is more than a server allows by default.
        let mut settings = Settings::default();
        settings.limits.world_memory = 8 << 30;
        Lockstep::with(settings, source, actions, percepts)
    }

    pub fn with(
        settings: Settings,
        source: &str,
        actions: Vec<ActionSpec>,
        percepts: Vec<(String, usize)>,
    ) -> Result<Lockstep> {
        let program = mind_lang::compile("mind.asl", &|_| Ok(source.into()))?;
        let mut world = World::new(settings);
        world.add_mind(MIND, program.into());
        world.add_body(Manifest { kind: BODY.into(), actions, percepts }).map_err(anyhow::Error::msg)?;
        Ok(Lockstep { world, tick: 0, reports: Vec::new() })
    }

    pub fn world(&self) -> &World {
        &self.world
    }

    /// Sends a frame with the time and the reports, and gives the commands. Any problem is an error.
    pub fn step(&mut self, frame: BodyFrame) -> Result<Vec<(AgentId, Command)>> {
        let reports = std::mem::take(&mut self.reports);
        let answer = self.world.step(BodyFrame { tick: self.tick, time: self.tick * TICK_MS, reports, ..frame });
        if let Some(problem) = answer.problems.first() {
            bail!("the minds have a problem: {}", problem.message);
        }
        self.reports.reserve(answer.commands.len());
        Ok(answer.commands)
    }
}
