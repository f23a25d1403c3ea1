//! A game on body-client that does nothing but sense. It makes each term as a game would, in the time that is measured.

use std::collections::BTreeSet;

use anyhow::Result;
use body_client::{
    ActionKind, AgentId, Body, Connection, Layer, Manifest, Notice, Options, Progress, Senses, Spawn, Term,
};

use super::{IN_FLIGHT, ITEMS_A_FRAME, Sight, objects, sights};

#[derive(Clone, Copy, PartialEq)]
pub enum Load {
    /// One agent, and only the `ping` of each frame, which it answers with an action.
    Pings,
    Percepts,
    Noted,
    Ignored,
}

pub struct Client {
    connection: Connection,
    layer: Layer<()>,
    game: Game,
}

struct Game {
    load: Load,
    objects: Vec<String>,
    /// It senses something new in frames up to this one.
    last_frame: u64,
    pings: u64,
    pongs: u64,
    said: BTreeSet<(AgentId, Term)>,
    problems: usize,
}

impl Game {
    fn term(&self, name: &str, sight: Sight) -> Term {
        Term::structure(
            name,
            [Term::atom(&self.objects[sight.object]), Term::number(sight.distance), Term::number(sight.bearing)],
        )
    }
}

impl Body for Game {
    type Tokens = ();
    type Token = ();

    fn parse(&mut self, agent: AgentId, action: &Term) -> Result<(), Term> {
        match action.name() {
            Some("pong") => self.pongs += 1,
            _ => _ = self.said.insert((agent, action.args()[0].clone())),
        }
        Ok(())
    }

    fn next_token(&mut self, _: AgentId, (): &mut ()) -> Result<Option<()>, Term> {
        Ok(None)
    }

    fn execute(&mut self, _: AgentId, (): ()) -> Progress {
        Progress::Done
    }

    fn sense(&mut self, senses: &mut Senses) {
        if self.pings == self.last_frame || self.pings - self.pongs == IN_FLIGHT {
            return;
        }
        self.pings += 1;
        senses.event(AgentId(1), Term::structure("ping", [Term::number(self.pings as f64)]));
        for sight in sights(self.pings) {
            match (self.load, AgentId(sight.agent)) {
                (Load::Pings, _) => return,
                (Load::Percepts, agent) if sight.goes => senses.remove(agent, &self.term("see", sight)),
                (Load::Percepts, agent) => senses.add(agent, self.term("see", sight)),
                (Load::Noted, agent) => senses.event(agent, self.term("spot", sight)),
                (Load::Ignored, agent) => senses.event(agent, self.term("see", sight)),
            }
        }
    }

    fn notice(&mut self, notice: Notice) {
        self.problems += usize::from(matches!(notice, Notice::Problem(_)));
    }
}

impl Client {
    pub async fn attach(url: &str, load: Load) -> Result<Client> {
        let body =
            Manifest::new("eyes").action("pong", 1, ActionKind::Atomic, []).action("say", 1, ActionKind::Atomic, []);
        let mut layer = Layer::new([body]);
        for agent in 0..if load == Load::Pings { 1 } else { ITEMS_A_FRAME } {
            layer.spawn(Spawn::new(format!("watcher{agent}"), "watcher", "eyes"));
        }
        let mut options = Options::new(url, "wire");
        // Each tick is then one round trip, with the report on the last action beside the new event.
        options.frames_per_tick = 1;
        let game =
            Game { load, objects: objects(), last_frame: 0, pings: 0, pongs: 0, said: BTreeSet::new(), problems: 0 };
        let mut client = Client { connection: Connection::open(options, &layer)?, layer, game };
        client.lockstep(2).await?;
        Ok(client)
    }

    pub async fn lockstep(&mut self, frames: u64) -> Result<()> {
        self.game.last_frame += frames;
        for _ in 0..frames {
            self.tick().await?;
        }
        Ok(())
    }

    /// In real time, as fast as answers make room.
    pub async fn stream(&mut self, frames: u64) -> Result<()> {
        self.game.last_frame += frames;
        while self.game.pings < self.game.last_frame {
            let tick = self.game.pings;
            self.connection.real_time(&mut self.layer, &mut self.game, tick, tick)?;
            tokio::task::yield_now().await;
        }
        // This waits for every answer, and takes one empty frame more.
        self.tick().await
    }

    /// Whether every ping was answered, and the minds believe just what they should.
    pub async fn has_all(mut self) -> Result<bool> {
        self.layer.senses().event(body_client::Audience::Everyone, Term::atom("tell"));
        for _ in 0..3 {
            self.tick().await?;
        }
        self.connection.close().await;
        let game = self.game;
        let is_believed = |sight: &Sight| game.load == Load::Noted || game.load == Load::Percepts && !sight.goes;
        let believed =
            sights(game.pings).filter(is_believed).map(|sight| (AgentId(sight.agent), game.term("see", sight)));
        Ok(game.problems == 0 && game.pongs == game.last_frame && game.said == believed.collect())
    }

    async fn tick(&mut self) -> Result<()> {
        let tick = self.game.pings;
        Ok(self.connection.lockstep(&mut self.layer, &mut self.game, tick, tick).await?)
    }
}
