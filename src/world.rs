//! `sim-world`: the world service, and the flags that `mindwire run` shares with it.

use std::fs::File;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Args, Parser, builder::BoolishValueParser};
use sim_world::{Options, Scenario};
use tokio::net::TcpListener;

use crate::process::{self, Interrupt, Threads};
use crate::scenario::Source;

/// A refused spawn ends the run, whose error tells it.
const LOG: &str = "info,body_client::spawns=off";
const USUAL_VIEWER: &str = "127.0.0.1:7700";

/// A 2D world with bodies for the minds of a mind server.
#[derive(Parser)]
#[command(name = "sim-world", version)]
struct Cli {
    /// A built-in scenario, or a folder with a world.toml [default: dog-world]
    #[arg(env = "MINDWIRE_SCENARIO")]
    scenario: Option<PathBuf>,
    /// The mind server, such as http://127.0.0.1:50051. The world waits until it is there
    #[arg(long, env = "MINDWIRE_MIND", value_name = "URL")]
    mind: String,
    /// The world's name on the mind server [default: the scenario's, with a unique suffix]
    #[arg(long, env = "MINDWIRE_WORLD_ID", value_name = "ID")]
    world_id: Option<String>,
    #[command(flatten)]
    flags: WorldFlags,
}

#[derive(Args)]
pub struct WorldFlags {
    /// No viewer: run in lockstep as fast as it goes, and print a summary
    #[arg(long, env = "MINDWIRE_HEADLESS", value_parser = BoolishValueParser::new())]
    headless: bool,
    /// Stop after this many ticks [default: run until interrupted]
    #[arg(long, env = "MINDWIRE_TICKS", value_name = "N", allow_negative_numbers = true)]
    ticks: Option<u64>,
    /// Seeds the world and the minds. Headless runs with one seed are the same
    #[arg(long, env = "MINDWIRE_SEED", value_name = "S", default_value_t = 1, allow_negative_numbers = true)]
    seed: u64,
    /// Write what happens to this file, as JSON Lines
    #[arg(long, env = "MINDWIRE_TRACE", value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Run behaviors as plain HRP: the control for SF-HRP
    #[arg(long, env = "MINDWIRE_PLAIN_HRP", value_parser = BoolishValueParser::new())]
    plain_hrp: bool,
    /// Where to serve the viewer: HOST:PORT, or a port on loopback [default: 127.0.0.1:7700, or else a free port]
    #[arg(long, env = "MINDWIRE_VIEWER", value_name = "ADDR")]
    viewer: Option<String>,
}

impl WorldFlags {
    pub fn threads(&self) -> Threads {
        if self.headless { Threads::One } else { Threads::Many }
    }
}

/// The `sim-world` program.
pub fn main() -> ExitCode {
    let cli: Cli = process::arguments().unwrap_or_else(|error| error.exit());
    process::run(LOG, cli.flags.threads(), async {
        let scenario = Source::find(cli.scenario.as_deref())?.world()?;
        let mut options = Options::new(cli.mind);
        options.world_id = cli.world_id;
        run(&scenario, options, cli.flags).await
    })
}

/// Runs a world to its end. `options` has what the flags do not cover.
pub async fn run(scenario: &Scenario, mut options: Options, flags: WorldFlags) -> Result<ExitCode> {
    let interrupt = Interrupt::listen()?;
    (options.seed, options.ticks, options.plain_hrp) = (flags.seed, flags.ticks, flags.plain_hrp);
    if !flags.headless {
        options.viewer = Some(listen_for_viewers(flags.viewer.as_deref()).await?);
    }
    // Last, so that a run which cannot start leaves an earlier trace alone.
    if let Some(path) = &flags.trace {
        let file = File::create(path).with_context(|| format!("cannot write the trace to `{}`", path.display()))?;
        options.trace = Some(Box::new(file));
    }
    if let Some(listener) = &options.viewer {
        process::say(format_args!("viewer: http://{}", listener.local_addr()?))?;
    }
    let summary = sim_world::run(scenario, options, interrupt.wait()).await?;
    if flags.headless {
        process::say(summary)?;
    }
    // A signal is how an endless run ends, but it cuts a counted one short.
    Ok(interrupt.exit_code().filter(|_| flags.ticks.is_some()).unwrap_or(ExitCode::SUCCESS))
}

async fn listen_for_viewers(address: Option<&str>) -> Result<TcpListener> {
    let Some(address) = address else {
        return match process::listen(USUAL_VIEWER).await {
            Ok(listener) => Ok(listener),
            Err(_) => process::listen("0").await.context("cannot serve the viewer on loopback"),
        };
    };
    process::listen(address).await.with_context(|| format!("cannot serve the viewer on {address}"))
}
