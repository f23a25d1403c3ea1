//! What looking ahead costs a game: while an agent searches, and while a crowd follows its ways.
//!
//! Times are CPU time, and the best of five. A tick in mid-action has no percepts or reports, and is compared with
//! agents that have no plans. A tick in which each baker ends an action has a report and two percepts for each, and
//! building that frame is counted. A percept that nobody foresaw comes last, and the section fails unless all then
//! search.

mod following;
mod searching;

use anyhow::Result;

use crate::bench::Bench;
use crate::table::Row;

pub fn run(bench: &Bench) -> Result<Vec<Row>> {
    Ok(searching::rows(bench)?.into_iter().chain(following::rows(bench)?).collect())
}
