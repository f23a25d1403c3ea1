//! Mindwire as a C library, on [`body_client::World`]. `include/mindwire.h` is generated from it.
//!
//! Invariant: no panic crosses it, no handle is a pointer, and it never calls the game. It has no logic of its own beside
//! checks and conversions.
//!
//! # Safety
//! Every pointer that a function takes is null, or valid for what the header says of it. That is all that any asks.
#![allow(clippy::missing_safety_doc, reason = "one rule holds for all, and stands above")]

mod agents;
mod events;
mod face;
mod foreign;
mod handles;
mod parked;
mod possession;
mod replies;
mod requests;
mod status;
mod terms;
mod ticks;
mod worlds;

/// Rises when a struct or a function of this header changes so that programs must be compiled again.
pub const MW_ABI_VERSION: u32 = 2;

/// The library's `MW_ABI_VERSION`, for a program that loads it at run time.
#[unsafe(no_mangle)]
pub extern "C" fn mw_abi_version() -> u32 {
    MW_ABI_VERSION
}
