//! Why an agent does what it does.
//!
//! Invariant: nothing here changes a decision. What listens to an agent's notes runs no query, spends no step and keeps
//! text in place of terms. Whatever takes a query is worked out later, on a copy of the agent, and is marked as not
//! recorded.

#![allow(missing_docs, reason = "the inspector's protocol documents each field")]

mod action_notes;
pub(crate) mod action_views;
pub(crate) mod activity;
mod behavior_notes;
pub(crate) mod behavior_views;
mod belief_list;
mod breakpoints;
mod causes;
mod chain;
mod choices;
mod company;
mod explanation;
mod failures;
pub(crate) mod hindsight;
mod history;
mod keywords;
pub(crate) mod listen;
pub(crate) mod moods;
pub(crate) mod observer;
mod reach;
mod roster;
mod text;
mod verdicts;
mod view;
pub(crate) mod ways;

pub use belief_list::{BeliefList, BeliefView};
pub use breakpoints::{Breakpoint, Hit, Site};
pub use explanation::{Binding, Candidate, Choice, Link, Moment, Place, Verdict};
pub(crate) use hindsight::{Detail, MAX_DETAILS, MAX_ITEMS, QUERY_STEPS};
pub use history::{Entry, EntryKind, Excerpt};
pub(crate) use observer::{Notebook, Observer};
pub use roster::{Roster, Summary};
pub use view::*;

/// An agent with all that there is to explain.
pub(crate) trait Above:
    crate::lookahead::Above + crate::emotions::Above + crate::intentions::Above<Observer = Observer>
{
}
