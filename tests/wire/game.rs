//! A small game on body-client, with one dog.

use body_client::{
    ActionKind, AgentId, Body, Connection, Ending, Error, Layer, Manifest, Notice, Options, Outcome, Progress, Senses,
    Spawn, Term,
};

use crate::common::repeat_until;
use crate::server::soon;

pub const REX: AgentId = AgentId(1);

/// A walk takes as many ticks as it is told. The game keeps a diary of what ends, and when.
#[derive(Clone, Default)]
pub struct Game {
    pub tick: u64,
    time_ms: u64,
    pub smells: Vec<Term>,
    pub diary: Vec<String>,
}

impl Body for Game {
    type Tokens = f64;
    type Token = f64;

    fn parse(&mut self, _: AgentId, action: &Term) -> Result<f64, Term> {
        Ok(action.args()[0].as_number().unwrap_or_default())
    }

    fn next_token(&mut self, _: AgentId, left: &mut f64) -> Result<Option<f64>, Term> {
        *left -= 1.0;
        Ok(Some(*left))
    }

    fn execute(&mut self, _: AgentId, left: f64) -> Progress {
        if left > 0.0 { Progress::Continues } else { Progress::Done }
    }

    fn sense(&mut self, senses: &mut Senses) {
        senses.set(REX, "smell", self.smells.clone());
    }

    fn query(&mut self, _: AgentId, _: &Term) -> Vec<Term> {
        vec![term("see(cat)"), term("hear(cat)")]
    }

    fn notice(&mut self, notice: Notice) {
        self.diary.push(match notice {
            Notice::Ended { action, outcome: Outcome::Succeeded, .. } => action.to_string(),
            Notice::Ended { action, outcome: Outcome::Failed(reason), .. } => format!("{action} failed: {reason}"),
            Notice::Ended { action, .. } => format!("{action} cancelled"),
            Notice::GoalEnded { ending: Ending::Failed(reason), .. } => format!("goal failed: {reason}"),
            Notice::GoalEnded { ending, .. } => format!("goal {ending:?}"),
            Notice::Problem(problem) => format!("{:?}", problem.kind),
            Notice::Printed { text, .. } => text,
            Notice::Recovered => "recovered".into(),
            Notice::Resynced { remembered } => format!("resynced {remembered}"),
            _ => return,
        });
    }
}

pub struct Park {
    pub layer: Layer<f64>,
    pub game: Game,
    pub connection: Connection,
}

pub fn term(source: &str) -> Term {
    source.parse().unwrap()
}

pub fn dog() -> Manifest {
    let dog = Manifest::new("dog").action("walk", 1, ActionKind::Fixed, ["legs"]);
    dog.action("bark", 1, ActionKind::Atomic, ["mouth"])
}

impl Park {
    pub fn new(url: &str) -> Park {
        Park::with(Options::new(url, "park"))
    }

    pub fn with(options: Options) -> Park {
        let mut layer = Layer::new([dog()]);
        layer.spawn(Spawn::new("rex", "dog", "dog"));
        Park { connection: Connection::open(options, &layer).unwrap(), layer, game: Game::default() }
    }

    fn next_tick(&mut self) -> u64 {
        self.game.tick += 1;
        self.layer.act(&mut self.game);
        self.game.tick
    }

    /// One tick, and what ended in it.
    pub async fn lockstep(&mut self) -> Result<Vec<String>, Error> {
        let tick = self.next_tick();
        self.game.time_ms = tick * 50;
        soon(self.connection.lockstep(&mut self.layer, &mut self.game, tick, tick * 50)).await?;
        Ok(std::mem::take(&mut self.game.diary))
    }

    /// One tick in which rex senses this.
    pub async fn sense(&mut self, event: &str) -> Vec<String> {
        self.layer.senses().event(REX, term(event));
        self.lockstep().await.unwrap()
    }

    /// World time stands still, so that how fast this loop spins cannot time anything out.
    pub fn real_time(&mut self) {
        let (tick, time_ms) = (self.next_tick(), self.game.time_ms);
        self.connection.real_time(&mut self.layer, &mut self.game, tick, time_ms).unwrap();
    }

    pub fn real_time_until(&mut self, done: impl Fn(&Park) -> bool) {
        repeat_until(|| {
            self.real_time();
            done(self)
        });
    }
}
