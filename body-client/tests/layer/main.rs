//! The layer with no server: tests play the minds' side with frames of their own.

mod actions;
mod dormant;
mod emotions;
mod exactly_once;
mod game;
mod goals;
mod saves;
mod senses;
mod session;
