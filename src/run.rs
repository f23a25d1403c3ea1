//! `mindwire run`: a mind server and a world in one process, with real gRPC between them.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};

use crate::process;
use crate::scenario::Source;
use crate::world::{self, WorldFlags};

/// With a viewer, this many agents keep a history, so that a click on one can tell what has happened already.
const WATCHED: usize = 300;

/// There is no other world to protect, and the largest crowd must fit.
pub const WORLD_MEMORY: u64 = 8 << 30;

/// Both sides log what agents print and what goes wrong. Once is enough.
const LOG: &str = "info,mind_server=error,mind_server::reload=info,body_client::session=warn,body_client::spawns=off";

#[derive(clap::Args)]
pub struct Args {
    /// A built-in scenario, or a folder with a world.toml and .asl files [default: dog-world]
    #[arg(env = "MINDWIRE_SCENARIO")]
    pub scenario: Option<PathBuf>,
    #[command(flatten)]
    pub flags: WorldFlags,
    #[command(flatten)]
    pub threads: process::ThreadsFlag,
    #[command(flatten)]
    pub record: crate::replay::RecordFlag,
}

pub fn main(args: Args) -> ExitCode {
    process::run(LOG, args.flags.threads(), run(args))
}

async fn run(args: Args) -> Result<ExitCode> {
    let (scenario, minds) = Source::find(args.scenario.as_deref())?.both()?;
    let listener = process::listen("0").await.context("cannot listen on loopback")?;
    let mut options = sim_world::Options::new(format!("http://{}", listener.local_addr()?));
    options.trace_minds = true;
    let mut settings = mind_server::Settings::default();
    settings.reload = true;
    settings.limits.world_memory = WORLD_MEMORY;
    settings.threads = args.threads.count();
    settings.history = if args.flags.headless { 0 } else { WATCHED };
    let recorder = args.record.recorder()?;
    settings.record = recorder.clone();
    let server = mind_server::serve(listener, minds, settings, std::future::pending());
    let ended = tokio::select! {
        ended = world::run(scenario, options, args.flags) => ended,
        ended = tokio::spawn(server) => {
            ended?.context("the mind server failed")?;
            bail!("the mind server stopped")
        }
    };
    recorder.inspect(mind_server::Recorder::finish);
    ended
}
