//! Taylor and Padgham's connecting layer: joins any Rust game to Mindwire's minds, on a server or in its own process.
//!
//! The game implements [`Body`]. A [`Layer`] turns the minds' commands into tokens of one tick each, and sends senses
//! only when they change. A [`Connection`] carries its frames, in lockstep or in real time.
//!
//! A [`World`] does the same for a game that runs its actions by itself, as tasks or coroutines. Every binding for another
//! language stands on it.
//!
//! Invariant: it knows nothing of how minds think, and links their crates only with the feature `in-process`. The layer has no I/O and no
//! clock, so a game's tests can drive it with frames of their own.
//!
//! ```no_run
#![doc = include_str!("../examples/corridor.rs")]
//! ```
//!
//! The walker's mind:
//!
//! ```text
#![doc = include_str!("../examples/guard.asl")]
//! ```

mod body;
mod connection;
mod error;
mod face;
mod layer;
mod manifest;
mod notice;
mod options;
mod packed;
mod performer;
#[doc(hidden)]
pub mod seal;
#[doc(hidden)]
pub mod session;
mod term;
mod world;

pub use body::{Body, Progress};
pub use connection::{Bell, Connection};
pub use error::{Error, RefusalKind, SaveError};
pub use face::{Decay, Emotion, Phase, Threshold};
pub use layer::{Audience, Layer, Reply, RequestId, Senses};
pub use manifest::{ActionKind, Manifest, Spawn};
#[cfg(feature = "in-process")]
pub use mind_host::{Files, InProcess, LoadError, Loader, Minds, Recorder, WorldSettings};
pub use mindwire_proto::v1 as proto;
pub use mindwire_term::{ParseTermError, Term};
pub use notice::{Ending, Message, Notice, Outcome, Problem, ProblemKind, TraceEntry};
pub use options::{Opening, Options};
pub use world::{Attachment, Event, Pace, Pursuit, World};

/// An agent of a [`Layer`]: 1, 2, 3 and so on, in the order of their spawns. Never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct AgentId(pub u64);

/// A goal from [`Layer::add_goal`]. Never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct GoalId(pub u64);
