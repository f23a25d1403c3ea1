//! A 2D world with bodies for Mindwire minds, and its viewer.
//!
//! [`Scenario::parse`] reads a `world.toml`, and [`run`] plays it against a mind server.
//!
//! Invariant: it reaches minds through `body-client` alone, as any game would, and links none of their crates. It
//! knows no dog and no axe: kinds, actions and percepts are data.

mod game;
mod picture;
mod prefetch;
mod run;
mod save;
mod scenario;
mod space;
mod summary;
mod trace;
mod viewer;
mod world;

pub use run::{Options, RunError, Timing, run};
pub use save::{LoadError, Save};
pub use scenario::{Edit, Scenario, ScenarioError};
pub use summary::{End, Reading, Summary};
