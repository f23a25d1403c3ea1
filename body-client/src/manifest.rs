//! What a game declares: its kinds of body, and the agents that it spawns.

use prost::Message;

use crate::seal::Seal;
use crate::term::OnTheWire;
use crate::{AgentId, SaveError, Term, proto};

/// It has one section: a `Spawn` of the protocol, with a name, a mind, a body and `parked`.
const PARKED: Seal = Seal { magic: *b"MWPARKED", version: 1 };

/// What a kind of body can do and perceive.
#[derive(Clone, Debug, PartialEq)]
pub struct Manifest {
    pub(crate) kind: String,
    pub(crate) actions: Vec<ActionSpec>,
    percepts: Vec<(String, usize)>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct ActionSpec {
    name: String,
    arity: usize,
    pub kind: ActionKind,
    pub channels: std::sync::Arc<[String]>,
}

/// Taylor and Padgham's three kinds of action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ActionKind {
    /// One token, run as the command arrives. It takes no world time.
    Atomic,
    /// Lasts until it succeeds or fails.
    Fixed,
    /// Lasts until it is cancelled or fails.
    Open,
}

impl Manifest {
    /// A kind of body that can do nothing yet.
    pub fn new(kind: impl Into<String>) -> Manifest {
        Manifest { kind: kind.into(), actions: Vec::new(), percepts: Vec::new() }
    }

    /// Adds an action, with the channels (legs, mouth, tail) that it occupies.
    #[must_use]
    pub fn action<'a>(
        mut self,
        name: impl Into<String>,
        arity: usize,
        kind: ActionKind,
        channels: impl IntoIterator<Item = &'a str>,
    ) -> Manifest {
        let channels = channels.into_iter().map(String::from).collect();
        self.actions.push(ActionSpec { name: name.into(), arity, kind, channels });
        self
    }

    /// Declares a percept or a sense event, so that programs can be checked against it.
    #[must_use]
    pub fn percept(mut self, name: impl Into<String>, arity: usize) -> Manifest {
        self.percepts.push((name.into(), arity));
        self
    }

    /// The text of a `.body` file, by which `mindwire check` and stories know this body.
    pub fn to_body_file(&self) -> String {
        let spelled = |name: &str| Term::Atom(name.into()).to_string();
        let action = |ActionSpec { name, arity, kind, channels }: &ActionSpec| {
            let channels = channels.iter().fold(String::new(), |all, channel| all + " " + &spelled(channel));
            format!("action {}/{arity} {}{channels}\n", spelled(name), format!("{kind:?}").to_lowercase())
        };
        let percepts = self.percepts.iter().map(|(name, arity)| format!("percept {}/{arity}\n", spelled(name)));
        self.actions.iter().map(action).chain(percepts).collect()
    }

    pub(crate) fn spec(&self, action: &Term) -> Option<&ActionSpec> {
        Some(&self.actions[self.index_of(action)?])
    }

    pub(crate) fn index_of(&self, action: &Term) -> Option<usize> {
        self.actions.iter().position(|spec| action.name() == Some(&spec.name) && action.args().len() == spec.arity)
    }

    #[doc(hidden)]
    pub fn to_wire(&self) -> proto::Manifest {
        let percept = |(name, arity): &(String, usize)| proto::PerceptSpec { name: name.clone(), arity: *arity as u32 };
        proto::Manifest {
            kind: self.kind.clone(),
            actions: self.actions.iter().map(ActionSpec::to_wire).collect(),
            percepts: self.percepts.iter().map(percept).collect(),
        }
    }
}

impl ActionSpec {
    fn to_wire(&self) -> proto::ActionSpec {
        let (name, channels) = (self.name.clone(), self.channels.to_vec());
        proto::ActionSpec { name, arity: self.arity as u32, kind: self.kind.to_wire().into(), channels }
    }
}

impl ActionKind {
    pub(crate) fn to_wire(self) -> proto::ActionKind {
        match self {
            ActionKind::Atomic => proto::ActionKind::Atomic,
            ActionKind::Fixed => proto::ActionKind::Fixed,
            ActionKind::Open => proto::ActionKind::Open,
        }
    }

    pub(crate) fn from_wire(kind: proto::ActionKind) -> ActionKind {
        match kind {
            proto::ActionKind::Atomic => ActionKind::Atomic,
            proto::ActionKind::Open => ActionKind::Open,
            proto::ActionKind::Fixed | proto::ActionKind::Unspecified => ActionKind::Fixed,
        }
    }
}

/// A new agent.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Spawn {
    /// How programs refer to it. Unique among the living.
    pub name: String,
    /// Its kind of mind: `dog` for `dog.asl`.
    pub mind: String,
    /// The kind of one [`Manifest`], or empty for an agent without a body.
    pub body: String,
    /// Overrides of its program's emotions, such as `("fear.start", 0.1)` or `("fear.frightened", 0.3)`.
    pub personality: Vec<(String, f64)>,
    /// Beliefs beside its program's.
    pub beliefs: Vec<Term>,
    /// Goals after its program's.
    pub goals: Vec<Term>,
    parked: Vec<u8>,
}

impl Spawn {
    /// An agent just as its program describes it.
    pub fn new(name: impl Into<String>, mind: impl Into<String>, body: impl Into<String>) -> Spawn {
        let (name, mind, body) = (name.into(), mind.into(), body.into());
        Spawn { name, mind, body, personality: Vec::new(), beliefs: Vec::new(), goals: Vec::new(), parked: Vec::new() }
    }

    /// The agent that was [parked](crate::Layer::park), with the name, the mind and the kind of body that it had. Only
    /// `body` may be changed. It can be spawned in any world, also under edited programs.
    pub fn unpark(parked: &[u8]) -> Result<Spawn, SaveError> {
        let [spawn] = PARKED.open(parked)?;
        proto::Spawn::decode(spawn).map(Spawn::from_wire).map_err(|error| SaveError::Damaged(error.to_string()))
    }

    pub(crate) fn is_parked(&self) -> bool {
        !self.parked.is_empty()
    }

    pub(crate) fn seal(&self, parked: Vec<u8>) -> Vec<u8> {
        let spawn = Spawn { parked, ..Spawn::new(&self.name, &self.mind, &self.body) };
        PARKED.wrap(&[&spawn.to_wire(AgentId(0)).encode_to_vec()])
    }

    pub(crate) fn from_wire(spawn: proto::Spawn) -> Spawn {
        Spawn {
            personality: spawn.personality.into_iter().map(|it| (it.name, it.value)).collect(),
            beliefs: Term::all_from_wire(spawn.beliefs),
            goals: Term::all_from_wire(spawn.goals),
            parked: spawn.parked,
            ..Spawn::new(spawn.name, spawn.mind, spawn.body)
        }
    }

    pub(crate) fn to_wire(&self, agent: AgentId) -> proto::Spawn {
        let one_trait = |(name, value): &(String, f64)| proto::Trait { name: name.clone(), value: *value };
        proto::Spawn {
            agent: agent.0,
            name: self.name.clone(),
            mind: self.mind.clone(),
            body: self.body.clone(),
            personality: self.personality.iter().map(one_trait).collect(),
            beliefs: self.beliefs.iter().map(Term::to_wire).collect(),
            goals: self.goals.iter().map(Term::to_wire).collect(),
            parked: self.parked.clone(),
        }
    }
}
