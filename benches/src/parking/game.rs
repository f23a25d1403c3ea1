//! A game on body-client with the village's minds in its process. Its bodies only let time pass.

use std::fs;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use body_client::{
    AgentId, Body, Connection, InProcess, Layer, Manifest, Minds, Notice, Opening, Options, Progress, Reply, RequestId,
    Term, WorldSettings,
};
use sim_world::Scenario;

use crate::bench::root;

pub const TICKS_A_SECOND: u64 = 20;

pub struct Game {
    /// An action's state is the ticks that it has left.
    pub layer: Layer<u64>,
    pub bodies: Bodies,
    pub tick: u64,
    connection: Connection,
}

#[derive(Default)]
pub struct Bodies {
    pub starts: u64,
    problem: Option<String>,
}

impl Body for Bodies {
    type Tokens = u64;
    type Token = ();

    fn parse(&mut self, _: AgentId, action: &Term) -> Result<u64, Term> {
        self.starts += 1;
        Ok(if matches!(action.name(), Some("sleep" | "wander")) { u64::MAX } else { 20 + self.starts * 37 % 81 })
    }

    fn next_token(&mut self, _: AgentId, left: &mut u64) -> Result<Option<()>, Term> {
        Ok(left.checked_sub(1).map(|less| *left = less))
    }

    fn execute(&mut self, _: AgentId, (): ()) -> Progress {
        Progress::Continues
    }

    fn notice(&mut self, notice: Notice) {
        if let Notice::Problem(problem) = notice {
            self.problem.get_or_insert(problem.message);
        }
    }
}

/// The village's kinds of body.
pub fn manifests() -> Result<Vec<Manifest>> {
    let world = fs::read(root().join("scenarios/village/world.toml"))?;
    Ok(Scenario::parse("village", "world.toml", &world)?.manifests())
}

impl Game {
    pub fn open(layer: Layer<u64>, opening: Opening, tick: u64) -> Result<Game> {
        let minds = InProcess::new(Minds::load(&root().join("scenarios/village"))?, WorldSettings::default());
        let mut options = Options::in_process(minds, "parking");
        options.opening = opening;
        Ok(Game { connection: Connection::open(options, &layer)?, layer, bodies: Bodies::default(), tick })
    }

    /// Plays the next tick.
    pub fn advance(&mut self) -> Result<()> {
        self.tick += 1;
        self.layer.act(&mut self.bodies);
        self.exchange()
    }

    /// Gives the minds all that waits, at the present tick. Any problem is an error.
    pub fn exchange(&mut self) -> Result<()> {
        let Game { layer, bodies, tick, connection } = self;
        let time = *tick * 1000 / TICKS_A_SECOND;
        ensure!(connection.lockstep_blocking(layer, bodies, *tick, time, Duration::ZERO)?, "the minds did not answer");
        match bodies.problem.take() {
            Some(problem) => bail!("the minds have a problem: {problem}"),
            None => Ok(()),
        }
    }

    /// Parks them all in one frame.
    pub fn park(&mut self, agents: &[AgentId]) -> Result<Vec<Vec<u8>>> {
        let requests: Vec<_> = agents.iter().map(|agent| self.layer.park(&mut self.bodies, *agent)).collect();
        self.exchange()?;
        let parked = |request| match self.reply(request)? {
            Reply::Parked(mind) => Ok(mind),
            other => bail!("a park was answered with {other:?}"),
        };
        requests.into_iter().map(parked).collect()
    }

    /// The terms that an agent gives for the variable `Found` of a condition.
    pub fn find(&mut self, agent: AgentId, condition: &str) -> Result<Vec<Term>> {
        let request = self.layer.ask(agent, condition);
        self.exchange()?;
        match self.reply(request)? {
            Reply::Solutions(all) => {
                Ok(all.into_iter().flatten().filter(|(name, _)| name == "Found").map(|(_, term)| term).collect())
            }
            other => bail!("`{condition}` was answered with {other:?}"),
        }
    }

    fn reply(&mut self, request: Option<RequestId>) -> Result<Reply> {
        self.layer.take_reply(request.context("there is no such agent")?).context("a request had no reply")
    }
}
