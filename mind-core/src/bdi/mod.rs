//! The BDI layer: events choose plans, plans run as stacks, and one unwinding ends them however they end.
//!
//! An intention is a tree of stacks. A stack has children only while its top frame waits for them: the branches of a
//! fork, or the rules and blocks of a behavior. Behaviors hook in at `begin_behavior`, `end_behavior` and the review.

mod audit;
mod audit_slots;
mod believe;
mod events;
mod expiry;
mod failure;
mod layout;
mod loops;
mod mail;
mod pause;
mod plans;
mod restart;
mod review;
mod schedule;
mod select;
mod sprint;
mod stack;
mod states;
mod step;
mod tail;
mod trial;
mod unwind;
mod wait;

pub(crate) use audit_slots::references;
pub(crate) use events::{Event, EventKind, Origin};
pub(crate) use layout::Layout;
pub(crate) use mail::{Mail, RECEIVED};
pub(crate) use pause::{Pause, Pausing, Work};
pub(crate) use plans::{Added, GONE, Own, OwnPlans, PlanHandle, PlanRef, is_unlabelled, with_label};
pub(crate) use restart::TopGoal;
pub(crate) use review::Visit;
pub(crate) use select::event_text;
pub(crate) use stack::{Frame, Outcome, Stack, StackId, Stacks, State, Traits};
pub(crate) use unwind::Then;
pub(crate) use wait::{Until, as_event};
