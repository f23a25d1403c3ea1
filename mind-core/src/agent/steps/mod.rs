//! The steps of a plan, and the internal actions that need the whole agent.

mod calls;
pub(crate) mod goals;
pub(crate) mod inner;
pub(crate) mod library;
pub(crate) mod perform;
pub(crate) mod pursuits;
pub(crate) mod society;
