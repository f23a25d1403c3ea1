//! The log's targets. They are the server's, since that is what users name in `MINDWIRE_LOG`.

pub const AGENTS: &str = "mind_server::agents";
pub const RECORDING: &str = "mind_server::recording";
pub const RELOAD: &str = "mind_server::reload";
pub const WORLD: &str = "mind_server::world";
