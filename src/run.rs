//! `mindwire run`: a world and its minds in one process.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use body_client::{InProcess, Minds, Recorder, WorldSettings};
use sim_world::{Options, Scenario};

use crate::process;
use crate::scenario::Source;
use crate::world::{self, WorldFlags};

/// With a viewer, this many agents keep a history, so that a click on one can tell what has happened already.
const WATCHED: usize = 300;

/// There is no other world to protect, and the largest crowd must fit.
const WORLD_MEMORY: u64 = 8 << 30;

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
    let recorder = args.record.recorder()?;
    let ended = if args.flags.needs_server() {
        served(scenario, minds, args, recorder.clone()).await
    } else {
        let mut options = in_process(minds, args.threads.count(), recorder.clone());
        options.trace_minds = true;
        world::run(scenario, options, args.flags).await
    };
    recorder.inspect(Recorder::finish);
    ended
}

/// For a run that nobody watches. Its programs stay as they were when it began.
pub fn in_process(minds: Minds, threads: usize, record: Option<Recorder>) -> Options {
    let mut settings = WorldSettings::default();
    (settings.limits.world_memory, settings.threads, settings.record) = (WORLD_MEMORY, threads, record);
    let mut options = Options::new("");
    options.line = Some(body_client::Options::in_process(InProcess::new(minds, settings), ""));
    options
}

/// With a server, for the inspector and for reloading.
async fn served(scenario: Scenario, minds: Minds, args: Args, record: Option<Recorder>) -> Result<ExitCode> {
    let listener = process::listen("0").await.context("cannot listen on loopback")?;
    let mut options = Options::new(format!("http://{}", listener.local_addr()?));
    options.trace_minds = true;
    let mut settings = mind_server::Settings::default();
    (settings.limits.world_memory, settings.threads, settings.record) = (WORLD_MEMORY, args.threads.count(), record);
    settings.reload = true;
    settings.history = if args.flags.headless { 0 } else { WATCHED };
    let server = mind_server::serve(listener, minds, settings, std::future::pending());
    tokio::select! {
        ended = world::run(scenario, options, args.flags) => ended,
        ended = tokio::spawn(server) => {
            ended?.context("the mind server failed")?;
            bail!("the mind server stopped")
        }
    }
}
