//! Runs a world as its flags say, for `sim-world` and `mindwire run`.

mod flags;
mod samples;
mod save_file;
mod service;

pub use flags::{Until, WorldFlags, share};
pub use service::main;

use std::fs::File;
use std::io::{IsTerminal, LineWriter, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use body_client::{Error, RefusalKind};
use sim_world::{Options, RunError, Save, Scenario, Timing};
use tokio::net::TcpListener;

use crate::output;
use crate::process::{self, Interrupt};
use crate::progress::Progress;

const STDOUT: &str = "-";
const USUAL_VIEWER: &str = "127.0.0.1:7700";

/// Runs a world to its end. `options` has what the flags do not cover.
pub async fn run(scenario: Scenario, mut options: Options, flags: WorldFlags) -> Result<ExitCode> {
    let interrupt = Interrupt::listen()?;
    (options.seed, options.ticks, options.plain_hrp) = (flags.seed.unwrap_or(1), flags.ticks, flags.plain_hrp);
    options.anticipate = !flags.no_anticipation;
    ensure!(flags.headless || flags.speed.is_none(), "--speed needs --headless: the viewer has a speed of its own");
    ensure!(flags.headless || flags.timings.is_none(), "--timings needs --headless: only that run is timed");
    (options.speed, options.lockstep, options.mishaps) = (flags.speed, flags.lockstep, flags.mishaps);
    ensure!(flags.samples.is_some() || flags.sample_every.is_none(), "--sample-every needs --samples and a file");
    let scenario = flags.change(&scenario)?;
    options.load = flags.load.as_deref().map(|path| save_file::read(path, &scenario)).transpose()?;
    if let Some(saved) =
        options.load.as_ref().map(Save::seed).filter(|&saved| flags.seed.is_some_and(|seed| seed != saved))
    {
        tracing::warn!("--seed changes nothing here: a save goes on with its own, which is {saved}");
    }
    options.save = flags.save.as_deref().map(save_file::keeper).transpose()?.map(|keep| Box::new(keep) as _);
    let report = output::prepare("summary", flags.summary.as_deref().filter(|path| *path != STDOUT))?;
    if !flags.headless {
        options.viewer = Some(listen_for_viewers(flags.viewer.as_deref()).await?);
        options.viewer_hosts.clone_from(&flags.allow_host);
        options.viewer_networks = flags.anonymous_from.networks()?;
    }
    // Last, so that a run which cannot start leaves an earlier trace alone.
    flags.check_outputs()?;
    let (timings, trace) = (create("timings", flags.timings.as_deref())?, create("trace", flags.trace.as_deref())?);
    // Lines that go to the terminal show progress enough, and would run into the bar.
    let is_piped = flags.samples.as_deref().is_some_and(|path| path == STDOUT);
    let has_bar = flags.headless && !is_piped && ![&trace, &timings].into_iter().flatten().any(File::is_terminal);
    options.trace = trace.map(|file| Box::new(file) as _);
    options.sampler = flags.samples.clone().map(|path| Box::new(samples::writer(path)) as _);
    options.sample_every = flags.sample_every;
    let inspector = options.inspector_url.as_ref().unwrap_or(&options.mind_url);
    if let Some(listener) = &options.viewer {
        process::say(format_args!("viewer: http://{}", listener.local_addr()?))?;
        process::say(format_args!("inspector: {inspector}"))?;
    } else if flags.speed.is_some() {
        tracing::info!("inspector: {inspector}");
    }
    let progress = has_bar.then(|| Progress::start(flags.ticks, "ticks")).flatten();
    let (count, mut timings) = (progress.as_ref().map(Progress::counter), timings.map(LineWriter::new));
    options.timer = Some(Box::new(move |Timing { tick, world, waiting, .. }| {
        // Tick 0 is the start, and no part of --ticks.
        count.iter().filter(|_| tick > 0).for_each(|count| count());
        let (world, waiting) = (world.as_micros(), waiting.as_micros());
        let write = |file: &mut LineWriter<File>| {
            writeln!(file, r#"{{"tick":{tick},"world_us":{world},"waiting_us":{waiting}}}"#)
        };
        timings.as_mut().map_or(Ok(()), write)
    }));
    let ended = sim_world::run(&scenario, options, interrupt.wait()).await;
    drop(progress);
    let summary = ended.map_err(|error| match (&error, &flags.load) {
        (RunError::Mind(Error::Refused { kind: RefusalKind::BadSave, .. }), Some(path)) => {
            anyhow::Error::from(error).context(save_file::cannot_load(path))
        }
        _ => error.into(),
    })?;
    let json = || serde_json::to_string_pretty(&summary).map(|json| json + "\n");
    if let Some(file) = report {
        file.write(json()?.as_bytes())?;
    }
    if flags.summary.as_deref().is_some_and(|path| path == STDOUT) {
        process::say(json()?)?;
    } else if flags.headless && !is_piped {
        process::say(summary)?;
    }
    // A signal is how an endless run ends, but it cuts a counted one short.
    Ok(interrupt.exit_code().filter(|_| flags.has_end()).unwrap_or(ExitCode::SUCCESS))
}

fn create(what: &str, path: Option<&Path>) -> Result<Option<File>> {
    let create =
        |path: &Path| File::create(path).with_context(|| format!("cannot write the {what} to `{}`", path.display()));
    path.map(create).transpose()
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
