//! A 2D world with bodies for Mindwire minds, and its viewer.

#[doc(hidden)]
pub mod viewer;
