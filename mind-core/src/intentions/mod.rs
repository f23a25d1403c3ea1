//! Events choose plans, plans run as stacks, and one unwinding ends them however they end.
//!
//! An intention is a tree of stacks. A stack has children only while its top frame waits for them: the branches of a
//! fork, or the rules and blocks of a behavior.

mod above;
mod audit_slots;
pub(crate) mod audit_stacks;
pub(crate) mod believe;
mod census;
pub(crate) mod conditions;
pub(crate) mod events;
pub(crate) mod expiry;
pub(crate) mod fading;
pub(crate) mod failure;
pub(crate) mod first_goals;
pub(crate) mod goal_states;
mod layout;
pub(crate) mod loops;
pub(crate) mod mail;
mod memory;
mod mind;
mod note;
mod pause;
pub(crate) mod plans;
pub(crate) mod possession;
pub(crate) mod restart;
pub(crate) mod schedule;
pub(crate) mod select;
mod spares;
pub(crate) mod stack;
mod state;
mod tail;
mod timers;
pub(crate) mod titles;
pub(crate) mod trial;
pub(crate) mod unwind;
pub(crate) mod wait;
mod warnings;
mod weigh;

pub(crate) use above::{Above, Signal, Standing, Suspender, Visit};
pub(crate) use audit_slots::references;
pub(crate) use events::{Event, EventKind, Origin};
pub(crate) use first_goals::FirstGoals;
pub(crate) use layout::Layout;
pub(crate) use loops::{Loop, Passes};
pub(crate) use mail::{TELL, ask_number};
pub(crate) use mind::{Mind, Workspace};
pub(crate) use note::{Note, Trial};
pub(crate) use pause::Task;
pub(crate) use plans::{Own, OwnPlans, is_unlabelled};
pub(crate) use restart::TopGoal;
pub(crate) use stack::{Frame, Intention, Outcome, Stack, Stacks, State, Traits};
pub(crate) use state::{Agent, Arrival, More};
pub(crate) use timers::{Timer, TimerId, Timers};
pub(crate) use titles::event_title;
pub(crate) use unwind::Then;
pub(crate) use wait::{PATIENCE, Until, as_event};
pub(crate) use warnings::{Cause, Complaint, Warning};
