//! Taylor and Padgham's connecting layer: joins any Rust game to a Mindwire mind server.
//!
//! The game implements [`Body`]. A [`Layer`] turns the minds' commands into tokens of one tick each, and sends senses
//! only when they change. A [`Connection`] carries its frames, in lockstep or in real time.
//!
//! Invariant: it knows nothing of how minds think, and links none of their crates. The layer has no I/O and no
//! clock, so a game's tests can drive it with frames of their own.
//!
//! ```no_run
//! use body_client::{ActionKind, AgentId, Body, Connection, Layer, Manifest, Options, Progress, Senses, Spawn, Term};
//!
//! struct Corridor {
//!     walker: AgentId,
//!     position: f64,
//! }
//!
//! impl Body for Corridor {
//!     type Tokens = f64; // where a walk leads
//!     type Token = f64; // one stride
//!
//!     fn parse(&mut self, _: AgentId, action: &Term) -> Result<f64, Term> {
//!         action.args()[0].as_number().ok_or("not_a_place".into())
//!     }
//!     fn next_token(&mut self, _: AgentId, goal: &mut f64) -> Result<Option<f64>, Term> {
//!         let left = *goal - self.position;
//!         Ok((left.abs() > 0.01).then(|| left.clamp(-0.5, 0.5)))
//!     }
//!     fn execute(&mut self, _: AgentId, stride: f64) -> Progress {
//!         self.position += stride;
//!         Progress::Continues
//!     }
//!     fn sense(&mut self, senses: &mut Senses) {
//!         senses.set(self.walker, "touch", (self.position >= 10.0).then(|| Term::atom("at_door")));
//!     }
//! }
//!
//! let mut layer = Layer::new([Manifest::new("person").action("walk_to", 1, ActionKind::Fixed, ["legs"])]);
//! let walker = layer.spawn(Spawn::new("ada", "guard", "person")); // her mind is guard.asl
//! let mut game = Corridor { walker, position: 0.0 };
//! let mut connection = Connection::open(Options::new("http://127.0.0.1:50051", "corridor"), &layer)?;
//! for tick in 0..600 {
//!     layer.act(&mut game);
//!     connection.real_time(&mut layer, &mut game, tick, tick * 50)?;
//!     std::thread::sleep(std::time::Duration::from_millis(50));
//! }
//! # Ok::<(), body_client::Error>(())
//! ```

mod body;
mod connection;
mod error;
mod face;
mod layer;
mod manifest;
mod notice;
mod options;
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
pub use notice::{Ending, Message, Notice, Outcome, Problem, ProblemKind, TraceEntry};
pub use options::{Opening, Options};
pub use term::{ParseTermError, Term};

/// An agent of a [`Layer`]: 1, 2, 3 and so on, in the order of their spawns. Never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct AgentId(pub u64);

/// A goal from [`Layer::add_goal`]. Never reused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
pub struct GoalId(pub u64);
