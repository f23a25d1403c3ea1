//! Plays the built-in scenarios with `mind-server` and `sim-world` as two processes, and reads their traces.

mod bakery;
#[path = "../common/mod.rs"]
mod common;
mod crowd;
mod dog_world;
mod experiments;
mod files;
mod heist;
mod mishaps;
mod mistakes;
mod paper;
mod play;
mod save_files;
mod saves;
mod tap;
mod tavern;
mod village;
