//! `--record`, and `mindwire replay`, which runs a recording again, and serves the inspector over it.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use mind_server::{Loader, Recorder, Replay, Settings};

use crate::process::{self, Interrupt, Threads};
use crate::serve::AccessFlags;

/// This many agents have their timelines ready. Any other gets its own when it is first asked about.
const WATCHED: usize = 100;

#[derive(clap::Args)]
pub struct RecordFlag {
    /// Record for `mindwire replay`: to a new file, or in a folder to a file for each world
    #[arg(long, env = "MINDWIRE_RECORD", value_name = "PATH")]
    record: Option<PathBuf>,
}

impl RecordFlag {
    pub fn recorder(&self) -> Result<Option<Recorder>> {
        let recorder =
            |path: &PathBuf| Recorder::new(path).with_context(|| format!("cannot record to `{}`", path.display()));
        self.record.as_ref().map(recorder).transpose()
    }
}

#[derive(clap::Args)]
pub struct Args {
    /// A file that --record wrote
    file: PathBuf,
    /// Then serve the inspector over it, with a slider for its ticks
    #[arg(long)]
    inspect: bool,
    /// Where the inspector listens: HOST:PORT, or a port on loopback. Port 0 takes a free one
    #[arg(long, value_name = "ADDR", default_value = "0", requires = "inspect")]
    listen: String,
    #[command(flatten)]
    access: AccessFlags,
}

pub fn main(args: Args) -> ExitCode {
    process::run("warn", Threads::Many, replay(args))
}

async fn replay(Args { file, inspect, listen, access }: Args) -> Result<ExitCode> {
    let replay = tokio::task::spawn_blocking(move || Replay::verify(&file, Loader::default())).await??;
    if !inspect {
        return process::say(replay).map(|()| ExitCode::SUCCESS);
    }
    let mut settings = Settings::default();
    settings.access = access.read()?;
    // It takes no body, so it needs no token for one.
    settings.access.anonymous_bodies = true;
    settings.history = WATCHED;
    let interrupt = Interrupt::listen()?;
    let listener = process::listen(&listen).await.with_context(|| format!("cannot listen on {listen}"))?;
    settings.check(listener.local_addr()?)?;
    let scheme = if settings.access.tls.is_some() { "https" } else { "http" };
    process::say(format_args!("listening on {scheme}://{}\n{replay}", listener.local_addr()?))?;
    mind_server::serve_replay(listener, replay, settings, interrupt.wait()).await?;
    Ok(ExitCode::SUCCESS)
}
