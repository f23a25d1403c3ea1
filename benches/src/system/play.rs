//! One run of `mind-server` and `sim-world` as two processes, in lockstep.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde_json::Value;

use crate::bench::Bench;
use crate::process::Running;

pub struct Setup<'a> {
    pub scenario: &'a Path,
    pub dogs: Option<usize>,
    /// The default store in an empty folder, or none.
    pub store: bool,
    /// Ticks that do not count, and ticks that do.
    pub warm_up: usize,
    pub ticks: usize,
}

pub struct Played {
    pub times: Times,
    /// The shares of the time that the world worked and that the minds thought.
    pub world: f64,
    pub mind: f64,
    /// Checkpoints that were stored during the ticks that count.
    pub checkpoints: usize,
    /// Peak resident bytes of the world and of the server.
    pub peaks: [u64; 2],
    /// The server's resident bytes at the end.
    pub resident: u64,
}

/// Those of all ticks, the shortest first.
pub struct Times(Vec<Duration>);

impl Times {
    fn new(mut times: Vec<Duration>) -> Times {
        times.sort_unstable();
        Times(times)
    }

    pub fn mean(&self) -> Duration {
        self.0.iter().sum::<Duration>() / self.0.len() as u32
    }

    /// By nearest rank.
    pub fn percentile(&self, percent: usize) -> Duration {
        self.0[(self.0.len() * percent).div_ceil(100) - 1]
    }
}

/// Starts a `mind-server` in `folder`, with the default store or none, and gives its address too.
pub fn server(mut command: Command, folder: &Path, scenario: &Path, store: bool) -> Result<(Running, String)> {
    command.current_dir(folder).env("MINDWIRE_LOG", "warn").arg("--minds").arg(scenario);
    Running::server(command.args((!store).then_some("--store=none")))
}

/// Has a `sim-world` play against the server at `url`.
pub fn world(mut command: Command, scenario: &Path, url: &str) -> Command {
    // A dumb terminal gets no progress bar.
    command.env("MINDWIRE_LOG", "warn").env("TERM", "dumb").arg(scenario).args(["--mind", url]);
    command
}

pub fn play(bench: &Bench, setup: &Setup) -> Result<Played> {
    let folder = tempfile::tempdir()?;
    let (server, url) = server(bench.program("mind-server")?, folder.path(), setup.scenario, setup.store)?;
    let mut world = world(bench.program("sim-world")?, setup.scenario, &url);
    world.args(["--headless", "--timings=/dev/stdout"]).args(setup.dogs.map(|dogs| format!("--dogs={dogs}")));
    let mut world = Running::start(&mut world)?;

    (0..=setup.warm_up).try_for_each(|_| world.line().map(drop))?;
    let before = Metrics::read(&url)?;
    let ticks = (0..setup.ticks).map(|_| timing(&world.line()?)).collect::<Result<Vec<_>>>()?;
    let after = Metrics::read(&url)?;

    let times = Times::new(ticks.iter().map(|[world, waiting]| *world + *waiting).collect());
    let working: Duration = ticks.iter().map(|[world, _]| world).sum();
    Ok(Played {
        world: working.div_duration_f64(times.0.iter().sum()),
        mind: (after.thinking - before.thinking) / (after.at - before.at).as_secs_f64(),
        checkpoints: (after.checkpoints - before.checkpoints) as usize,
        peaks: [world.peak()?, server.peak()?],
        resident: server.resident()?,
        times,
    })
}

/// The time in the world, and the time waiting.
pub fn timing(line: &str) -> Result<[Duration; 2]> {
    let fields: Value = line.parse().unwrap_or_default();
    let [world, waiting] = ["world_us", "waiting_us"].map(|name| fields[name].as_u64().map(Duration::from_micros));
    world.zip(waiting).map(Into::into).with_context(|| format!("sim-world printed `{line}` in place of a timing"))
}

struct Metrics {
    at: Instant,
    /// Seconds.
    thinking: f64,
    checkpoints: f64,
}

impl Metrics {
    fn read(url: &str) -> Result<Metrics> {
        let address = url.trim_start_matches("http://");
        let (mut stream, mut page) = (TcpStream::connect(address)?, String::new());
        stream.set_read_timeout(Some(Duration::from_secs(60)))?;
        stream.write_all(format!("GET /metrics HTTP/1.0\r\nHost: {address}\r\n\r\n").as_bytes())?;
        stream.read_to_string(&mut page).context("cannot read the server's metrics")?;
        let value = |name: &str| {
            let value = page.lines().find_map(|line| line.strip_prefix(name)?.trim().parse().ok());
            value.with_context(|| format!("the server has no metric {name}"))
        };
        Ok(Metrics {
            at: Instant::now(),
            thinking: value("mindwire_frame_seconds_sum")?,
            checkpoints: value(r#"mindwire_checkpoints_total{outcome="succeeded"}"#)?,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_p99_of_200_ticks_is_the_third_longest() {
        let times = Times::new((1..=200).rev().map(Duration::from_millis).collect());
        assert_eq!([times.percentile(50), times.percentile(99)].map(|time| time.as_millis()), [100, 198]);
        assert_eq!(times.mean(), Duration::from_micros(100_500));
    }
}
