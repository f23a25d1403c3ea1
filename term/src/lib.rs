//! The terms of the agent language, and their text, for both sides of the wire.
//!
//! A body has the [`Term`] of this page: plain data that a game builds and takes apart. A mind has `engine::Term`,
//! which shares its parts and can also be code. Both are read and printed by the module `text`.
//!
//! Invariant: it knows nothing of programs, agents or the protocol, so that a body which links it links no mind.

mod data;
#[cfg(feature = "engine")]
#[doc(hidden)]
pub mod engine;
#[doc(hidden)]
pub mod text;

pub use data::{ParseTermError, Term};
