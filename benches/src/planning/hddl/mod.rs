//! Translates totally ordered HDDL: a method becomes a plan, an action an `effect`, and the problem a plan under `lookahead`.

mod forms;
mod joins;
mod model;
mod needs;
mod ranges;
mod read;
mod write;

pub use model::Model;
pub use read::read;
pub use write::{number, program, task_name};
