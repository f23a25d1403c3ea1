//! What authors run without a game: programs on their own, checks, stories and a language server.
//!
//! Invariant: no network and no wall clock. Each tool drives mind-core directly, on a virtual clock.

mod check;
mod exec;
mod files;
mod lines;
mod lsp;
mod manifest;
mod misnamed;
mod new;
mod project;
mod story;

pub use check::{Cast, Findings, Setup, check};
pub use exec::{Agents, ExecOptions, exec, exec_on, exec_with};
pub use lsp::lsp;
pub use manifest::read_manifest;
pub use mind_lang::analysis::Lint;
pub use new::new;
pub use story::{test, test_strictly};
