//! What authors run without a game: programs on their own, checks, and stories.
//!
//! Invariant: no network and no wall clock. Each tool drives mind-core directly, on a virtual clock.

mod check;
mod exec;
mod files;
mod lines;
mod manifest;
mod story;

pub use check::{Cast, Findings, Setup, check};
pub use exec::{Agents, exec};
pub use manifest::read_manifest;
pub use story::test;
