//! What the layer tells the game.

use crate::term::OnTheWire;
use crate::{AgentId, GoalId, Term, proto};

pub use crate::proto::ProblemKind;

/// Something that happened, for [`Body::notice`](crate::Body::notice).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Notice {
    /// A mind ordered an action. Exactly one [`Notice::Ended`] follows.
    Started {
        /// Who acts.
        agent: AgentId,
        /// Unique in this world, also across resyncs. Loading a save takes the ids back with it.
        id: u64,
        /// What it does.
        action: Term,
    },
    /// An action is over.
    Ended {
        /// Who acted.
        agent: AgentId,
        /// As in its [`Notice::Started`].
        id: u64,
        /// What it did.
        action: Term,
        /// How it went.
        outcome: Outcome,
    },
    /// A goal from [`Layer::add_goal`](crate::Layer::add_goal) is over. Each ends exactly once.
    GoalEnded {
        /// Whose goal it was.
        agent: AgentId,
        /// Which goal.
        id: GoalId,
        /// How it went.
        ending: Ending,
    },
    /// An agent wrote to a name that is no agent's.
    Message(Message),
    /// Something went wrong without stopping the world. It has been logged.
    Problem(Problem),
    /// An agent used `.print`. It has been logged.
    Printed {
        /// The agent's name.
        agent: String,
        /// What it printed.
        text: String,
    },
    /// What a mind did, if [`Options::trace`](crate::Options::trace) is on.
    Trace(TraceEntry),
    /// The server is back, and no action was lost or repeated. It has been logged.
    Recovered,
    /// The minds are being told all agents, percepts and goals afresh, and the actions that were running have failed
    /// with `body_lost`. It has been logged.
    Resynced {
        /// How many agents the minds remember. The others start from their programs.
        remembered: u64,
    },
    /// The server is away, or too much has queued up for it. The connection sees to that, and this says what it has
    /// logged.
    Trouble(String),
    /// Minds in the process have taken up the saved program of this name. It has been logged.
    Reloaded(String),
    /// A saved program has these errors, and minds in the process go on without it. It has been logged.
    NotReloaded(String),
}

/// How an action ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// It did what it should.
    Succeeded,
    /// It could not, for this reason.
    Failed(Term),
    /// It was stopped.
    Cancelled,
}

/// How a goal ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    /// It was achieved.
    Succeeded,
    /// It failed, for this reason.
    Failed(Term),
    /// It was given up, or its agent was despawned.
    Dropped,
}

/// Mail between an agent and a name outside the world's agents, such as the player's.
#[derive(Clone, Debug, PartialEq)]
pub struct Message {
    /// The sender's name.
    pub sender: String,
    /// The receiver's name.
    pub receiver: String,
    /// `tell`, `achieve`, and so on.
    pub performative: String,
    /// What is said.
    pub content: Term,
}

/// A bad item in a frame, or a fault in a program.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Problem {
    /// What sort of thing.
    pub kind: ProblemKind,
    /// The agent concerned.
    pub agent: Option<AgentId>,
    /// The place and the cause, for a person.
    pub message: String,
}

/// One line of the minds' trace.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TraceEntry {
    /// When.
    pub tick: u64,
    /// The agent's name.
    pub agent: String,
    /// What sort of thing happened, such as `phase`.
    pub kind: String,
    /// The line's other fields, in order.
    pub fields: Vec<(String, String)>,
}

impl Message {
    pub(crate) fn into_wire(self) -> proto::Message {
        let Message { sender, receiver, performative, content } = self;
        proto::Message { sender, receiver, performative, content: Some(content.to_wire()) }
    }

    pub(crate) fn from_wire(message: proto::Message) -> Message {
        let proto::Message { sender, receiver, performative, content } = message;
        Message { sender, receiver, performative, content: Term::from_wire(content) }
    }
}

impl Problem {
    pub(crate) fn from_wire(problem: proto::Problem) -> Problem {
        let agent = (problem.agent != 0).then_some(AgentId(problem.agent));
        Problem { kind: problem.kind(), agent, message: problem.message }
    }
}

impl TraceEntry {
    pub(crate) fn from_wire(entry: proto::TraceEntry) -> TraceEntry {
        let fields = entry.fields.into_iter().map(|field| (field.name, field.value)).collect();
        TraceEntry { tick: entry.tick, agent: entry.agent, kind: entry.kind, fields }
    }
}
