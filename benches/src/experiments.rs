//! `mindwire sweep` beside the loop over `mindwire run` that it replaces, and what samples add to a run.
//!
//! Times are the CPU time of whole processes. Both sides must walk the same distances.

use std::time::Duration;

use anyhow::{Context, Result};

use crate::bench::Bench;
use crate::process;
use crate::table::{Row, count, time};

struct Work {
    scenario: &'static str,
    set: &'static str,
    seeds: usize,
    ticks: usize,
}

const WORKS: [Work; 4] = [
    Work { scenario: "dog-world", set: "bodies.dog.speed=2", seeds: 40, ticks: 3000 },
    Work { scenario: "dog-world", set: "bodies.dog.speed=2", seeds: 400, ticks: 10 },
    Work { scenario: "tavern", set: "tick_rate=20", seeds: 4, ticks: 10_000 },
    Work { scenario: "crowd", set: "crowd.count=10000", seeds: 2, ticks: 200 },
];

impl Work {
    fn play(&self, bench: &Bench, command: &str, flags: &[&str]) -> Result<process::Finished> {
        let ticks = self.ticks.to_string();
        process::run(
            bench.program("mindwire")?.args([command, self.scenario, "--set", self.set, "--ticks", &ticks]).args(flags),
        )
    }

    /// The time, and the distance walked in each run.
    fn sweep(&self, bench: &Bench, seeds: usize) -> Result<(Duration, Vec<f64>)> {
        let swept = self.play(bench, "sweep", &["--seeds", &seeds.to_string()])?;
        let mut lines = swept.stdout.lines().map(|line| line.split(','));
        let column = lines.next().and_then(|mut heading| heading.position(|name| name == "distance_walked"));
        let walked = lines.map(|mut cells| cells.nth(column?)?.parse().ok()).collect::<Option<_>>();
        Ok((swept.cpu, walked.context("the table has no distances")?))
    }

    fn one_by_one(&self, bench: &Bench, seeds: usize, flags: &[&str]) -> Result<(Duration, Vec<f64>)> {
        let (mut cpu, mut walked) = (Duration::ZERO, Vec::new());
        for seed in 1..=seeds {
            let ran = self.play(
                bench,
                "run",
                &[&["--headless", "--summary", "-", "--seed", &seed.to_string()], flags].concat(),
            )?;
            cpu += ran.cpu;
            walked.extend(ran.stdout.parse::<serde_json::Value>()?["distance_walked"].as_f64());
        }
        Ok((cpu, walked))
    }
}

pub fn run(bench: &Bench) -> Result<Vec<Row>> {
    let (mut rows, folder) = (Vec::new(), tempfile::tempdir()?);
    let samples = folder.path().join("samples.csv");
    let ratio = |one: Duration, other: Duration| one.as_secs_f64() / other.as_secs_f64();
    for work in WORKS {
        let (seeds, mut best, mut is_same) = (bench.size(work.seeds, 2), [Duration::MAX; 3], true);
        for _ in 0..bench.size(2, 1) {
            let sampled = work.one_by_one(bench, seeds, &["--samples", &samples.to_string_lossy()])?;
            let sides = [work.sweep(bench, seeds)?, work.one_by_one(bench, seeds, &[])?, sampled];
            is_same &= sides.iter().all(|side| side.1 == sides[0].1);
            best = [0, 1, 2].map(|side| best[side].min(sides[side].0));
        }
        let ([swept, looped, sampled], what) =
            (best, format!("`{}`, {seeds} runs of {} ticks", work.scenario, count(work.ticks)));
        let row = Row::new(format!("{what}: a sweep"), time(swept)).peer(format!("a loop of `run`: {}", time(looped)));
        rows.push(row.ratio(ratio(looped, swept)).void_unless(is_same));
        rows.push(Row::new("That loop with `--samples`", time(sampled)).ratio(ratio(sampled, looped)));
    }
    Ok(rows)
}
