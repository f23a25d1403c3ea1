//! The CPU time of a whole run, beside that of an earlier build.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use super::play::{server, world};
use crate::bench::{Bench, program_in, root};
use crate::process::{self, Finished};
use crate::table::{Row, count, time};

/// A run of both programs, from their starts.
pub struct Cost {
    pub world: Finished,
    server: Duration,
}

impl Cost {
    /// `programs` is their folder, and `flags` are the world's.
    pub fn of(programs: &Path, scenario: &Path, flags: &[String]) -> Result<Cost> {
        let folder = tempfile::tempdir()?;
        let (server, url) = server(program_in(programs, "mind-server")?, folder.path(), scenario, false)?;
        let mut world = world(program_in(programs, "sim-world")?, scenario, &url);
        let world = process::run(world.arg("--headless").args(flags))?;
        Ok(Cost { world, server: server.cpu()? })
    }

    fn both(&self) -> Duration {
        self.world.cpu + self.server
    }

    fn text(&self) -> String {
        format!("{} (world {})", time(self.both()), time(self.world.cpu))
    }
}

pub fn rows(bench: &Bench) -> Result<[Row; 2]> {
    let (dogs, ticks) = (bench.size(10_000, 1_000), bench.size(30_000, 6_000));
    let crowd = [format!("--dogs={dogs}"), "--ticks=600".into()];
    Ok([
        row(bench, "crowd", &format!("600 ticks of {} dogs", count(dogs)), &crowd, 0.5)?,
        row(bench, "village", &format!("{} ticks", count(ticks)), &[format!("--ticks={ticks}")], 1.0)?,
    ])
}

fn row(bench: &Bench, name: &str, length: &str, flags: &[String], most: f64) -> Result<Row> {
    let scenario = root().join("scenarios").join(name);
    let (mut ours, mut baseline) = (Vec::new(), Vec::new());
    for _ in 0..bench.size(3, 1) {
        ours.push(Cost::of(bench.programs()?, &scenario, flags)?);
        baseline.extend(bench.baseline.as_ref().map(|folder| Cost::of(folder, &scenario, flags)).transpose()?);
    }
    let [ours, baseline] = [ours, baseline].map(|runs| runs.into_iter().min_by_key(Cost::both));
    let what = format!("`{name}`, {length}: CPU time of world and server");
    let row = Row::new(what, ours.as_ref().map(Cost::text).unwrap_or_default());
    Ok(match ours.zip(baseline) {
        Some((ours, baseline)) => {
            let ratio = ours.both().div_duration_f64(baseline.both());
            row.peer(format!("baseline {}", baseline.text())).at_most(ratio, most)
        }
        None => row.at_most(None, most),
    })
}
