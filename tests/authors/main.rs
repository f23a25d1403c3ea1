//! The commands for authors, as processes: `check` on worlds, `new`, and `lsp` over its real protocol.

#[path = "../common/mod.rs"]
mod common;

mod check;
mod editor;
mod exec;
mod lsp;
mod manual;
mod new;
mod stories;
