//! The `mindwire` command.
fn main() {}
