//! `mind-server`: the reasoning service.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use mind_server::{Minds, Settings};

use crate::process::{self, Interrupt, Threads};

/// Serves minds to any number of worlds over gRPC.
#[derive(Parser)]
#[command(name = "mind-server", version)]
struct Cli {
    /// The folder of programs: each X.asl in it is a kind of mind named X
    #[arg(long, env = "MINDWIRE_MINDS", value_name = "DIR")]
    minds: PathBuf,
    /// Where to listen: HOST:PORT, or a port on loopback. Port 0 takes a free one
    #[arg(long, env = "MINDWIRE_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:50051")]
    listen: String,
    /// The largest frame that a body may send
    #[arg(long, env = "MINDWIRE_MAX_FRAME_BYTES", value_name = "N", default_value_t = Settings::default().frame_bytes)]
    #[arg(value_parser = clap::builder::RangedU64ValueParser::<usize>::new().range(1..=u32::MAX.into()))]
    max_frame_bytes: usize,
    /// Do not reload programs when their files are saved
    #[arg(long, env = "MINDWIRE_NO_RELOAD", value_parser = clap::builder::BoolishValueParser::new())]
    no_reload: bool,
}

/// The `mind-server` program.
pub fn main() -> ExitCode {
    process::run("info", Threads::Many, serve(process::arguments().unwrap_or_else(|error| error.exit())))
}

async fn serve(cli: Cli) -> Result<ExitCode> {
    let minds = Minds::load(&cli.minds)?;
    let interrupt = Interrupt::listen()?;
    let listener = process::listen(&cli.listen).await.with_context(|| format!("cannot listen on {}", cli.listen))?;
    let address = listener.local_addr()?;
    if !address.ip().is_loopback() {
        tracing::warn!("{address} is not loopback: whoever can reach it can attach worlds, and take over others'");
    }
    tracing::info!("minds: {}", minds.names().collect::<Vec<_>>().join(", "));
    process::say(format_args!("listening on http://{address}"))?;
    let mut settings = Settings::default();
    settings.frame_bytes = cli.max_frame_bytes;
    settings.reload = !cli.no_reload;
    mind_server::serve(listener, minds, settings, interrupt.wait()).await?;
    Ok(ExitCode::SUCCESS)
}
