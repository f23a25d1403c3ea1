//! Taylor and Padgham's connecting layer: joins any Rust game to a Mindwire mind server.
//!
//! The game implements [`Body`]. A [`Layer`] turns the minds' commands into tokens of one tick each, and sends senses
//! only when they change. A [`Connection`] carries its frames, in lockstep or in real time.
//!
//! Invariant: it knows nothing of how minds think, and links none of their crates. The layer has no I/O and no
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
#[doc(hidden)]
pub mod seal;
#[doc(hidden)]
pub mod session;
mod term;

pub use body::{Body, Progress};
pub use connection::Connection;
pub use error::{Error, RefusalKind, SaveError};
pub use face::{Emotion, Phase, Threshold};
pub use layer::{Audience, Layer, Senses};
pub use manifest::{ActionKind, Manifest, Spawn};
pub use mindwire_proto::v1 as proto;
pub use mindwire_term::{ParseTermError, Term};
pub use notice::{Ending, Message, Notice, Outcome, Problem, ProblemKind, TraceEntry};
pub use options::{Opening, Options};

/// An agent of a [`Layer`]: 1, 2, 3 and so on, in the order of their spawns. Never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct AgentId(pub u64);

/// A goal from [`Layer::add_goal`]. Never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct GoalId(pub u64);
