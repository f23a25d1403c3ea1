//! The wire: the protocol's rules, body-client against a real server, and the programs as processes.

#[path = "../common/mod.rs"]
mod common;

mod body;
mod comebacks;
mod commands;
mod conform;
mod connection;
mod controls;
mod dialling;
mod embedding;
mod endpoint;
mod frames;
mod game;
mod line;
mod packed;
mod places;
mod processes;
mod recordings;
mod refusals;
mod restartable;
mod server;
mod services;
#[cfg(target_os = "linux")]
mod signals;
mod store;
mod threads;
