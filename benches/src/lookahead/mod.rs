//! What looking ahead costs a game: while an agent searches, and while a crowd follows its ways.

mod following;
mod searching;

use anyhow::Result;

use crate::bench::Bench;
use crate::table::Row;

pub fn run(bench: &Bench) -> Result<Vec<Row>> {
    Ok(searching::rows(bench)?.into_iter().chain(following::rows(bench)?).collect())
}
