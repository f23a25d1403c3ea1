//! What goes into a world's minds and what comes out: the wire's frames, as plain Rust.
//!
//! Frames and spawns gain fields as the protocol does, so build them with `..Default::default()`.

use mind_lang::Term;
use serde::{Deserialize, Serialize};

/// Chosen by the body, and never reused in one world.
pub type AgentId = u64;
/// Chosen by the mind, from 1 upward, and never reused in one world.
pub type ActionId = u64;
/// Chosen by whoever gives a goal from outside.
pub type GoalId = u64;

/// What a kind of body can do and perceive.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Manifest {
    /// The name that spawns refer to.
    pub kind: String,
    /// Every action that the body carries out.
    pub actions: Vec<ActionSpec>,
    /// Name and arity of each percept and sense event. Empty means undeclared.
    pub percepts: Vec<(String, usize)>,
}

/// One action of a body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ActionSpec {
    /// Its name in programs.
    pub name: String,
    /// How many arguments it takes.
    pub arity: usize,
    /// How it ends.
    pub kind: ActionKind,
    /// The parts of the body that it occupies.
    pub channels: Vec<String>,
}

/// Taylor and Padgham's three kinds of action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ActionKind {
    /// Takes no world time.
    Atomic,
    /// Lasts until it succeeds or fails.
    Fixed,
    /// Lasts until it is cancelled.
    Open,
}

/// Everything that happened in the world since the last frame.
///
/// Applied in this order: taken, despawns, spawns, percepts, events, possessions, reports, answers, goals, messages,
/// questions, parks.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BodyFrame {
    /// The world's tick, for traces.
    pub tick: u64,
    /// World time in milliseconds. A time before the last frame's is a problem, and the clock stays.
    pub time: u64,
    /// How many earlier frames had no answer yet when the body made this one: 0 in lockstep.
    pub unanswered: u32,
    /// Agents that leave. Their running actions end as cancelled, with no report.
    pub despawns: Vec<AgentId>,
    /// Agents that arrive.
    pub spawns: Vec<Spawn>,
    /// Lasting percepts that come and go, in order.
    pub percepts: Vec<Percept>,
    /// One-off sense events, which leave no belief. `None` is every agent.
    pub events: Vec<(Option<AgentId>, Term)>,
    /// How actions are going.
    pub reports: Vec<(ActionId, Report)>,
    /// Every match for a [`SenseQuery`], by its id.
    pub answers: Vec<(u64, Vec<Term>)>,
    /// Goals given, dropped and re-prioritised from outside, in order.
    pub goals: Vec<(AgentId, GoalChange)>,
    /// Messages to agents from names outside the world's agents.
    pub messages: Vec<Message>,
    /// Names of dormant minds to forget, before the spawns. A name that is not dormant is ignored.
    #[serde(default)]
    pub forget: Vec<String>,
    /// Forgets every dormant mind, before the spawns.
    #[serde(default)]
    pub forget_all: bool,
    /// Further kinds of body, which come before all else. One that the world has already is ignored.
    #[serde(default)]
    pub bodies: Vec<Manifest>,
    /// Asks for [`MindFrame::guesses`]. A frame without it voids all guesses.
    #[serde(default)]
    pub anticipate: bool,
    /// The steps of guesses that the body has carried out, each by its agent and its first action.
    #[serde(default)]
    pub taken: Vec<(AgentId, ActionId)>,
    /// Agents whose bodies the game takes (`true`) or gives back.
    #[serde(default)]
    pub possessions: Vec<(AgentId, bool)>,
    /// Agents that leave, and whose minds come back in [`MindFrame::parked`].
    #[serde(default)]
    pub parks: Vec<AgentId>,
    /// Each gets one [`Reply`].
    #[serde(default)]
    pub questions: Vec<Question>,
    /// The items are applied, but no time passes, no mail is delivered and nobody thinks.
    #[serde(default)]
    pub still: bool,
}

/// Asks what an agent believes. It changes nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    /// Names it in its reply.
    pub id: u64,
    /// Who is asked.
    pub agent: AgentId,
    /// Source text, as in a plan's context.
    pub condition: String,
}

/// The answer to a [`Question`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    /// That of the question.
    pub id: u64,
    /// The condition's variables, but for those that begin with `_`.
    pub variables: Vec<String>,
    /// For each solution a list of their values, or why there is no answer.
    pub solutions: Result<Vec<Term>, String>,
}

/// What a mind would start next if an action succeeded and nothing else changed. The protocol's `Guess` has the rules.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Guess {
    /// Whose it is.
    pub agent: AgentId,
    /// In order. With none, its last guess is called off.
    pub steps: Vec<GuessStep>,
    /// The name and arity of each predicate whose change voids it. `None` is every one.
    pub depends_on: Option<Vec<(String, usize)>>,
    /// The world time from which it is void.
    pub until: u64,
}

/// One hand-over of a [`Guess`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GuessStep {
    /// The action whose success it follows.
    pub after: ActionId,
    /// What starts then.
    pub starts: Vec<(ActionId, Term)>,
}

/// A new agent.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Spawn {
    /// How frames refer to it.
    pub id: AgentId,
    /// How programs refer to it. Unique among the living.
    pub name: String,
    /// Its kind of mind.
    pub mind: String,
    /// Its kind of body. Empty for an agent without one.
    pub body: String,
    /// Overrides of its program's emotions: `("fear.start", 0.1)`, `("fear.rate", -0.02)` (the rate without a
    /// condition), `("fear.rate.2", 0.1)` (the second written), `("fear.frightened", 0.3)` (a threshold, which takes
    /// its `until` along) and `("fear.frightened.until", 0.1)`.
    pub personality: Vec<(String, f64)>,
    /// Beliefs beside its program's.
    pub beliefs: Vec<Term>,
    /// Goals after its program's.
    pub goals: Vec<Term>,
    /// A mind from [`MindFrame::parked`] to go on from, in place of `personality`, `beliefs` and `goals`.
    #[serde(default)]
    pub parked: Vec<u8>,
}

/// A lasting percept that comes or goes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Percept {
    /// Who perceives it. `None` is the whole world, agents yet to be spawned included.
    pub agent: Option<AgentId>,
    /// What is perceived.
    pub term: Term,
    /// Whether it comes or goes.
    pub holds: bool,
}

/// The body's word on an action. All but `Started` are final.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Report {
    /// It is under way.
    Started,
    /// It did what it should.
    Succeeded,
    /// It could not, for this reason.
    Failed(Term),
    /// It was stopped.
    Cancelled,
}

/// A change, from outside, to what an agent wants.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum GoalChange {
    /// Starts a new intention, whose end is told as a [`GoalOutcome`].
    Add {
        /// Names the goal in its outcome.
        id: GoalId,
        /// The goal.
        goal: Term,
        /// Replaces the priorities written in the program.
        priority: Option<i32>,
    },
    /// Drops the goal that was added under this id.
    Drop(GoalId),
    /// Drops every goal that matches, whoever gave it.
    DropMatching(Term),
    /// Gives the goal that was added under this id a new priority.
    Prioritise(GoalId, i32),
}

/// A message between an agent and a name outside the world's agents.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Message {
    /// The sender's name.
    pub from: String,
    /// The receiver's name.
    pub to: String,
    /// `tell`, `achieve`, and so on.
    pub performative: String,
    /// What is said.
    pub content: Term,
}

/// The minds' answer to one [`BodyFrame`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MindFrame {
    /// To be carried out in order.
    pub commands: Vec<(AgentId, Command)>,
    /// Goal-directed sensing.
    pub queries: Vec<SenseQuery>,
    /// How goals from outside ended.
    pub outcomes: Vec<GoalOutcome>,
    /// Messages to names that are not agents of this world.
    pub messages: Vec<Message>,
    /// Emotions that jumped, changed their rate or crossed a threshold. All of an agent's come with its spawn.
    pub emotions: Vec<EmotionChange>,
    /// Agents whose foremost behavior or its phase changed.
    pub phases: Vec<PhaseChange>,
    /// Agents whose way has changed: the next actions and behaviors that each has in mind, from the one under way.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ways: Vec<(AgentId, Vec<Term>)>,
    /// Bad items of the body's frame, and faults in programs.
    pub problems: Vec<Problem>,
    /// What agents printed: name and text.
    pub printed: Vec<(String, String)>,
    /// What the minds did, if [`Settings::trace`](Settings::trace) is on.
    pub trace: Vec<TraceEntry>,
    /// After [`BodyFrame::anticipate`]. Each replaces its agent's last.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub guesses: Vec<Guess>,
    /// One for each of [`BodyFrame::parks`], in a versioned format. Empty if there was no such agent.
    #[serde(skip)]
    pub parked: Vec<(AgentId, Vec<u8>)>,
    /// One for each of [`BodyFrame::questions`].
    #[serde(skip)]
    pub replies: Vec<Reply>,
}

/// An order to a body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Command {
    /// Begin this action.
    Start(ActionId, Term),
    /// Stop this action, and report how it ended.
    Cancel(ActionId),
    /// Cancel every action of this agent.
    Flush,
}

/// A `.sense` that waits for the body's answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SenseQuery {
    /// Names the query in its answer.
    pub id: u64,
    /// Who asks.
    pub agent: AgentId,
    /// What is asked. Its variables are numbered from 0.
    pub pattern: Term,
}

/// How a goal from outside ended.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GoalOutcome {
    /// Whose goal it was.
    pub agent: AgentId,
    /// The id that it was given under.
    pub id: GoalId,
    /// How it ended.
    pub ending: Ending,
}

/// The three ways in which a goal ends.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    /// It was achieved.
    Succeeded,
    /// It failed, for this reason.
    Failed(Term),
    /// It was given up.
    Dropped,
}

/// An emotion as it stands at the frame's time. Until its next change it drifts at `rate`, within 0..1, or decays.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EmotionChange {
    /// Who feels it.
    pub agent: AgentId,
    /// Its name in the program, with its arguments if it has any: `anger(bob)`.
    pub name: String,
    /// From 0 to 1.
    pub level: f64,
    /// Change per second.
    pub rate: f64,
    /// This agent's thresholds.
    pub thresholds: Vec<ThresholdState>,
    /// In place of a rate.
    #[serde(default)]
    pub decay: Option<Decay>,
    /// It has arguments, and has come back to rest. It is not told of again until it moves.
    #[serde(default)]
    pub is_over: bool,
}

/// How an emotion's level falls or rises toward where it rests.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decay {
    /// The distance halves in so many milliseconds.
    pub halflife: f64,
    /// The level at which it rests.
    pub rest: f64,
}

/// One threshold of an emotion.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ThresholdState {
    /// The belief that it keeps.
    pub belief: String,
    /// Whether the belief holds above the level or below it.
    pub above: bool,
    /// Where the belief begins.
    pub level: f64,
    /// Where it ends.
    pub until: f64,
    /// Whether it holds now.
    pub holds: bool,
}

/// The behavior that an agent is busy with. Both names are empty when there is none.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PhaseChange {
    /// Who behaves.
    pub agent: AgentId,
    /// The behavior's name.
    pub behavior: String,
    /// One of the nine phases.
    pub phase: String,
}

/// Something that went wrong without stopping the world.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    /// What sort of thing.
    pub kind: ProblemKind,
    /// The agent concerned.
    pub agent: Option<AgentId>,
    /// The place and the cause, for a person.
    pub message: String,
}

/// The sorts of [`Problem`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ProblemKind {
    /// An item names an agent that does not exist.
    UnknownAgent,
    /// A report names an action that was never started, or has ended.
    UnknownAction,
    /// An answer names a query that was never asked, or was answered.
    UnknownQuery,
    /// The agent was not created.
    SpawnRefused,
    /// Any other item that was skipped.
    BadItem,
    /// The body gave no final report after a cancel.
    CancelTimedOut,
    /// A program's mistake ended an intention.
    Fault,
}

/// One line of a trace.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TraceEntry {
    /// When.
    pub tick: u64,
    /// The agent's name.
    pub agent: String,
    /// What sort of thing happened, such as `phase`.
    pub kind: String,
    /// The line's other fields.
    pub fields: Vec<(String, String)>,
}
