//! Why an agent does what it does.
//!
//! Invariant: nothing here changes a decision. While an agent is watched, the engine calls the `note_*` hooks, which
//! run no query, spend no step and keep text in place of terms. Whatever takes a query is worked out later, on a
//! [`Portrait`], and is marked as not recorded. An agent that nobody watches pays one test of a flag for each hook.

#![allow(missing_docs, reason = "the inspector's protocol documents each field")]

mod beliefs;
mod breakpoints;
mod chain;
mod explanation;
mod failures;
mod history;
mod moods;
mod observer;
mod plans;
mod portrait;
mod reach;
mod roster;
mod standing;
mod text;
mod view;

pub use beliefs::{BeliefList, BeliefView};
pub use breakpoints::{Breakpoint, Hit, Site};
pub use explanation::{Binding, Candidate, Choice, Link, Moment, Place, Verdict};
pub(crate) use history::Open;
pub use history::{Entry, EntryKind, Excerpt};
pub(crate) use observer::Observer;
pub(crate) use portrait::MAX_ITEMS;
pub use portrait::Portrait;
pub use roster::{Roster, Summary};
pub(crate) use text::{clock, listed, seconds, shown};
pub use view::*;

pub use crate::world::Operation;
