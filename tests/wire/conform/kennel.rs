//! A game on body-client's `World`, with one dog whose nose is never at rest.

use std::collections::BTreeMap;
use std::time::Duration;

use body_client::{
    ActionKind, AgentId, Error, Event, Manifest, Options, Outcome, Pace, Pursuit, Reply, RequestId, Spawn, World,
};

use crate::game::term;

const WALK_TICKS: u64 = 12;

pub struct Kennel {
    world: World,
    /// Whether the game keeps possessing, parking and asking the dog.
    meddles: bool,
    rex: Option<AgentId>,
    parked: Vec<u8>,
    /// By id, the tick in which each walk began.
    walks: BTreeMap<u64, u64>,
    pub replies: Vec<Reply>,
}

impl Kennel {
    pub fn new(url: &str, meddles: bool) -> Kennel {
        let dog = Manifest::new("dog")
            .action("bark", 0, ActionKind::Atomic, ["mouth"])
            .action("walk", 0, ActionKind::Fixed, ["legs"])
            .action("wag", 0, ActionKind::Open, ["tail"]);
        let mut world = World::new(Options::new(url, "kennel"), [dog]).unwrap();
        let rex = world.spawn(Spawn::new("rex", "dog", "dog"));
        Kennel { world, meddles, rex, parked: Vec::new(), walks: BTreeMap::new(), replies: Vec::new() }
    }

    /// Gives the error that has ended the game.
    pub fn play(&mut self, pace: Pace) -> Error {
        loop {
            if let Err(error) = self.tick(pace) {
                return error;
            }
        }
    }

    fn tick(&mut self, pace: Pace) -> Result<(), Error> {
        self.world.tick(0.02, pace);
        let now = self.world.ticks();
        if let Some(rex) = self.rex {
            for (id, _) in self.walks.extract_if(.., |_, began| now >= *began + WALK_TICKS) {
                self.world.report(rex, id, Outcome::Succeeded);
            }
        }
        loop {
            match self.world.poll()? {
                Event::Start { agent, id, action, .. } if action == term("bark") => {
                    // Between a step and its frame, if this is a guess.
                    self.ask()?;
                    self.world.report(agent, id, Outcome::Succeeded);
                }
                Event::Start { id, action, .. } if action == term("walk") => _ = self.walks.insert(id, now),
                Event::Cancel { agent, id } => self.world.report(agent, id, Outcome::Cancelled),
                Event::Sense { .. } => self.sense(),
                Event::Waiting => self.world.bell().wait(Duration::from_secs(1)),
                Event::Done => break,
                _ => {}
            }
        }
        if pace == Pace::RealTime {
            self.world.bell().wait(Duration::from_millis(2));
        }
        if self.meddles { self.meddle(now) } else { Ok(()) }
    }

    fn sense(&mut self) {
        if let Some(rex) = self.rex {
            self.world.perceive(rex, "nose", &[term(&format!("smell({})", self.world.ticks()))]);
        }
    }

    fn meddle(&mut self, tick: u64) -> Result<(), Error> {
        match (self.rex, tick % 37) {
            (Some(rex), 5) => self.world.possess(rex),
            (Some(rex), 8) => self.world.release(rex),
            (Some(_), 13) => self.ask()?,
            (Some(rex), 21) => {
                let request = self.world.park(rex).unwrap();
                let Reply::Parked(parked) = self.pursue(request)? else { panic!("{:?}", self.replies.last()) };
                (self.rex, self.parked) = (None, parked);
            }
            (None, 23) => self.rex = self.world.spawn(Spawn::unpark(&self.parked).unwrap()),
            _ => {}
        }
        Ok(())
    }

    fn ask(&mut self) -> Result<(), Error> {
        let request = self.rex.filter(|_| self.meddles).and_then(|rex| self.world.ask(rex, "smell(X)"));
        request.map_or(Ok(()), |request| self.pursue(request).map(drop))
    }

    fn pursue(&mut self, request: RequestId) -> Result<Reply, Error> {
        loop {
            match self.world.pursue(request)? {
                Pursuit::Sense => self.sense(),
                Pursuit::Waiting => self.world.bell().wait(Duration::from_secs(1)),
                Pursuit::Done(reply) => {
                    self.replies.push(reply.clone());
                    return Ok(reply);
                }
            }
        }
    }
}
