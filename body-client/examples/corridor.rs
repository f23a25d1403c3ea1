//! A whole game. Its minds: `mind-server --minds body-client/examples`

use body_client::{ActionKind, AgentId, Body, Connection, Error, Layer, Manifest, Notice, Options};
use body_client::{Progress, Senses, Spawn, Term};
use std::time::Duration;

struct Corridor {
    walker: AgentId,
    position: f64,
    over: bool,
}

impl Body for Corridor {
    type Tokens = f64; // where a walk leads
    type Token = f64; // one stride

    fn parse(&mut self, _: AgentId, action: &Term) -> Result<f64, Term> {
        action.args()[0].as_number().ok_or("not_a_place".into())
    }
    fn next_token(&mut self, _: AgentId, goal: &mut f64) -> Result<Option<f64>, Term> {
        Ok((*goal != self.position).then(|| (*goal - self.position).clamp(-0.5, 0.5)))
    }
    fn execute(&mut self, _: AgentId, stride: f64) -> Progress {
        self.position += stride;
        Progress::Continues
    }
    fn sense(&mut self, senses: &mut Senses) {
        senses.set(self.walker, "touch", (self.position >= 10.0).then(|| Term::atom("at_door")));
    }
    fn notice(&mut self, notice: Notice) {
        self.over |= matches!(notice, Notice::GoalEnded { .. });
    }
}

/// Gives where the walker ends up.
pub fn play(url: &str) -> Result<f64, Error> {
    let mut layer = Layer::new([Manifest::new("person").action("walk_to", 1, ActionKind::Fixed, ["legs"])]);
    let walker = layer.spawn(Spawn::new("ada", "guard", "person")); // her mind is guard.asl
    layer.add_goal(walker, Term::atom("reach_door"), None);
    let (mut game, mut tick) = (Corridor { walker, position: 0.0, over: false }, 0);
    let mut connection = Connection::open(Options::new(url, "corridor"), &layer)?;
    while !game.over {
        layer.act(&mut game);
        connection.real_time(&mut layer, &mut game, tick, tick * 20)?;
        std::thread::sleep(Duration::from_millis(20));
        tick += 1;
    }
    Ok(game.position)
}

fn main() -> Result<(), Error> {
    play("http://127.0.0.1:50051").map(|position| println!("Ada has walked {position} m."))
}
