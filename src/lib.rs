//! The three Mindwire programs: flags, logging, signals and the built-in scenarios.
//!
//! Invariant: nothing here knows how minds think or how bodies move. To embed Mindwire, use the crates
//! `mind-server`, `mind-core` and `body-client`; this library only lets the programs share their code.

mod check;
mod commands;
mod conform;
mod exec;
mod lsp;
mod networks;
mod new;
mod output;
mod process;
mod progress;
mod replay;
mod run;
mod scenario;
mod secret;
mod serve;
mod sweep;
mod test;
mod world;
mod worlds;

#[doc(hidden)]
pub use {commands::main as mindwire, serve::main as mind_server, world::main as sim_world};
