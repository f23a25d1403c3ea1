//! The connecting layer between a Rust game and a Mindwire mind server.
