//! A game that only writes down what it is asked to do, and the minds' side of its layer.

use std::collections::BTreeSet;

use body_client::proto::{self, command::Order, term::Value};
use body_client::{ActionKind, AgentId, Body, Layer, Manifest, Notice, Progress, Spawn, Term};

#[derive(Default)]
pub struct Game {
    pub log: Vec<String>,
    pub notices: Vec<Notice>,
    /// The evaluator fails every step.
    pub blocked: bool,
    pub known: Vec<Term>,
    /// Channels that are out of their neutral pose.
    pub posed: BTreeSet<(AgentId, &'static str)>,
    /// Two actions may share a channel, as they can after a damaged save.
    pub lenient: bool,
}

#[derive(serde::Serialize, serde::Deserialize)]
pub struct Tokens {
    name: String,
    left: u32,
}

const ACTIONS: [(&str, usize, ActionKind, &[&str]); 5] = [
    ("walk", 1, ActionKind::Fixed, &["legs"]),
    ("jump", 1, ActionKind::Fixed, &["legs", "tail"]),
    ("wag", 0, ActionKind::Open, &["tail"]),
    ("flick", 0, ActionKind::Atomic, &["tail"]),
    ("yap", 0, ActionKind::Atomic, &[]),
];

impl Body for Game {
    type Tokens = Tokens;
    type Token = (String, u32);

    fn parse(&mut self, agent: AgentId, action: &Term) -> Result<Tokens, Term> {
        let left = action.args().first().map_or(Some(f64::MAX), Term::as_number).ok_or(Term::atom("not_a_number"))?;
        let (name, _, _, channels) = ACTIONS.iter().find(|spec| action.name() == Some(spec.0)).ok_or("unknown")?;
        for channel in *channels {
            assert!(self.posed.insert((agent, channel)) || self.lenient, "two actions share {channel}");
        }
        Ok(Tokens { name: name.to_string(), left: left as u32 })
    }

    fn next_token(&mut self, _: AgentId, tokens: &mut Tokens) -> Result<Option<(String, u32)>, Term> {
        let Some(left) = tokens.left.checked_sub(1) else { return Ok(None) };
        tokens.left = left;
        Ok(Some((tokens.name.clone(), left)))
    }

    fn evaluate(&self, _: AgentId, (name, _): &(String, u32)) -> Result<(), Term> {
        if self.blocked && name == "walk" { Err("blocked".into()) } else { Ok(()) }
    }

    fn execute(&mut self, _: AgentId, (name, left): (String, u32)) -> Progress {
        self.log.push(name);
        if left == 0 { Progress::Done } else { Progress::Continues }
    }

    fn neutral_pose(&mut self, agent: AgentId, _: Tokens, channels: &[String]) {
        self.posed.retain(|(whose, channel)| *whose != agent || !channels.iter().any(|name| name == channel));
        self.log.push(format!("rest({})", channels.join(",")));
    }

    fn query(&mut self, _: AgentId, _: &Term) -> Vec<Term> {
        self.known.clone()
    }

    fn notice(&mut self, notice: Notice) {
        self.notices.push(notice);
    }
}

pub struct Kennel {
    pub layer: Layer<Tokens>,
    pub game: Game,
}

pub const REX: AgentId = AgentId(1);

pub fn dog() -> Manifest {
    let add = |manifest: Manifest, (name, arity, kind, channels): (_, _, _, &[&'static str])| {
        manifest.action(name, arity, kind, channels.iter().copied())
    };
    ACTIONS.into_iter().fold(Manifest::new("dog"), add)
}

impl Kennel {
    /// One dog, of which the minds have been told.
    pub fn new() -> Kennel {
        let mut world = Kennel::untold();
        world.frame();
        world.answer(proto::MindFrame::default());
        world
    }

    pub fn untold() -> Kennel {
        let mut world = Kennel { layer: Layer::new([dog()]), game: Game::default() };
        world.spawn("rex");
        world
    }

    pub fn spawn(&mut self, name: &str) -> AgentId {
        self.layer.spawn(Spawn::new(name, "dog", "dog"))
    }

    pub fn frame(&mut self) -> proto::BodyFrame {
        self.layer.take_frame(&mut self.game, 0, 0)
    }

    pub fn answer(&mut self, frame: proto::MindFrame) {
        self.layer.apply(&mut self.game, frame);
    }

    pub fn order(&mut self, agent: AgentId, orders: impl IntoIterator<Item = Order>) {
        let commands = orders.into_iter().map(|order| proto::Command { agent: agent.0, order: Some(order) }).collect();
        self.answer(proto::MindFrame { commands, ..Default::default() });
    }

    /// What the game did since it was last asked, and in one more tick.
    pub fn tick(&mut self) -> String {
        self.layer.act(&mut self.game);
        std::mem::take(&mut self.game.log).join(" ")
    }

    pub fn reports(&mut self) -> String {
        let show = |report: &proto::ActionReport| {
            let reason = report.reason.as_ref().map_or(String::new(), |reason| format!(" {}", text(reason)));
            format!("{} {:?}{reason}", report.action, report.status())
        };
        self.frame().reports.iter().map(show).collect::<Vec<_>>().join(", ")
    }

    pub fn sensed(&mut self) -> String {
        sensed(&self.frame())
    }
}

pub fn sensed(frame: &proto::BodyFrame) -> String {
    let show = |agent, sign, term: &Option<proto::Term>| format!("{agent}{sign}{}", text(term.as_ref().unwrap()));
    let percepts = frame.percepts.iter().map(|it| show(it.agent, if it.removed { "-" } else { "+" }, &it.term));
    percepts.chain(frame.events.iter().map(|it| show(it.agent, "!", &it.term))).collect::<Vec<_>>().join(" ")
}

pub fn term(text: &str) -> Term {
    text.parse().unwrap()
}

pub fn start(id: u64, action: &str) -> Order {
    Order::Start(proto::StartAction { id, action: Some(wire(&term(action))) })
}

pub fn wire(term: &Term) -> proto::Term {
    let value = match term {
        Term::Number(value) => Value::Number(*value),
        Term::Variable(number) => Value::Variable(*number),
        _ => Value::Name(term.name().unwrap().into()),
    };
    proto::Term { value: Some(value), args: term.args().iter().map(wire).collect(), ..Default::default() }
}

pub fn text(term: &proto::Term) -> String {
    match term.value.as_ref().unwrap() {
        Value::Name(name) if term.args.is_empty() => name.clone(),
        Value::Name(name) => format!("{name}({})", term.args.iter().map(text).collect::<Vec<_>>().join(",")),
        Value::Number(value) => value.to_string(),
        other => panic!("no test sends {other:?}"),
    }
}
