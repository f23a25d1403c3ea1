//! Translates totally ordered HDDL: a method becomes a plan, an action an `effect`, and the problem a plan under `lookahead`.
//!
//! The last action of that plan needs the `:goal`. A variable is bound by the context, or by a test before the first
//! subtask that has it. A type is a predicate, which is left out where it is certain, and `forall` is a literal for
//! each object. Partial orders, `or`, `exists` and conditional effects are refused.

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
