//! Runs the minds of one world: a [`BodyFrame`] goes in, and a [`MindFrame`] comes out.
//!
//! Invariant: a mind is a pure function of program, seed and inputs. No I/O, clock, tokio or protobuf enters this
//! crate, and nothing is ordered by a hash, so a run can be replayed and its tests never sleep.
//!
//! ```
//! use mind_core::{BodyFrame, Settings, Spawn, World};
//!
//! let program = mind_lang::compile("greeter.asl", &|_| Ok("!hi. +!hi <- .print(hello).".into())).unwrap();
//! let mut world = World::new(Settings::default());
//! world.add_mind("greeter", program.into());
//! let spawn = Spawn { id: 1, name: "ann".into(), mind: "greeter".into(), ..Spawn::default() };
//! let answer = world.step(BodyFrame { spawns: vec![spawn], ..BodyFrame::default() });
//! assert_eq!(answer.printed, [("ann".to_owned(), "hello".to_owned())]);
//! ```

#![warn(clippy::iter_over_hash_type)]

mod agent;
mod audit;
mod behaviors;
mod beliefs;
mod body;
mod cache;
mod effect;
mod emotions;
mod explain;
mod fault;
mod frame;
mod intentions;
mod lookahead;
mod pack;
mod patch;
mod query;
mod rare;
mod settings;
mod shared;
mod shift;
#[cfg(test)]
mod tests;
mod weight;
mod words;
mod world;

pub use emotions::feeling::check_personality;
pub use frame::*;
pub use settings::{Limits, Settings};
pub use shared::manifest::check_body;
#[doc(hidden)]
pub use world::{Comeback, Restored, RunningActions, Snapshot, Unfinished};
pub use world::{Executor, Tally, World};

/// Why an agent does what it does.
#[doc(hidden)]
pub mod inspect {
    pub use crate::explain::*;
    pub use crate::world::{Operation, Portrait};
}
