//! The inspector's gRPC service, as a script uses it.

#[path = "../wire/body.rs"]
#[allow(dead_code, reason = "the wire's tests use the rest")]
mod body;
#[path = "../common/mod.rs"]
mod common;
#[path = "../wire/server.rs"]
#[allow(dead_code, reason = "the wire's tests use the rest")]
mod server;

mod breakpoints;
mod client;
mod language;
mod operator;
mod questions;
mod scenarios;
mod together;
