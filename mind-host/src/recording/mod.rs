//! Recordings: all that reached one world, and what it decided, so that the run can be repeated and looked into.

mod difference;
mod file;
mod playback;
mod recorder;
mod replay;
#[cfg(test)]
mod tests;
mod writer;

pub use playback::Playback;
pub use recorder::{Recorded, Recorder, Tape};
pub use replay::{Replay, ReplayError};
