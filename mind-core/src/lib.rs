//! Runs the minds of one world: frames in, frames out.
