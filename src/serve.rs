//! `mind-server`: the reasoning service.

mod access;
mod limits;
mod store;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use mind_server::Settings;

use crate::process::{self, Interrupt, Threads};
pub use access::{AccessFlags, SiteFlags};
use limits::LimitFlags;
use store::StoreFlags;

/// Serves minds to any number of worlds, over gRPC and WebSocket.
#[derive(Parser)]
#[command(name = "mind-server", version)]
struct Cli {
    /// The folder of programs: each X.asl in it is a kind of mind named X
    #[arg(long, env = "MINDWIRE_MINDS", value_name = "DIR", required_unless_present = "probe")]
    minds: Option<PathBuf>,
    /// Where to listen: HOST:PORT, or a port on loopback. Port 0 takes a free one
    #[arg(long, env = "MINDWIRE_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:50051")]
    listen: String,
    /// Do not reload programs when their files are saved
    #[arg(long, env = "MINDWIRE_NO_RELOAD", value_parser = clap::builder::BoolishValueParser::new())]
    no_reload: bool,
    /// Keep a history of up to this many agents of each world from their spawn on, and not only once an inspector asks
    #[arg(long, env = "MINDWIRE_HISTORY", value_name = "AGENTS", default_value_t = 0)]
    #[arg(num_args = 0..=1, default_missing_value = "1000")]
    history: usize,
    /// Serve nothing: ask the server at --listen for its health, and exit with 0 or 1
    #[arg(long, env = "MINDWIRE_PROBE", value_parser = clap::builder::BoolishValueParser::new())]
    probe: bool,
    #[command(flatten)]
    threads: process::ThreadsFlag,
    #[command(flatten)]
    store: StoreFlags,
    #[command(flatten)]
    record: crate::replay::RecordFlag,
    #[command(flatten)]
    access: AccessFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

/// The `mind-server` program.
pub fn main() -> ExitCode {
    process::run("info", Threads::Many, serve(process::arguments().unwrap_or_else(|error| error.exit())))
}

async fn serve(cli: Cli) -> Result<ExitCode> {
    if cli.probe {
        return probe(&cli.listen).await.with_context(|| format!("no healthy mind server is at {}", cli.listen));
    }
    let minds = cli.limits.loader().load(&cli.minds.context("--minds DIR is needed")?)?;
    let mut settings = Settings::default();
    settings.reload = !cli.no_reload;
    settings.history = cli.history;
    settings.threads = cli.threads.count();
    settings.access = cli.access.read()?;
    settings.record = cli.record.recorder()?;
    cli.limits.apply(&mut settings);
    cli.store.apply(&mut settings);

    let interrupt = Interrupt::listen()?;
    let listener = process::listen(&cli.listen).await.with_context(|| format!("cannot listen on {}", cli.listen))?;
    let address = listener.local_addr()?;
    settings.check(address)?;
    settings.store = cli.store.open().await?;
    tracing::info!("minds: {}", minds.names().collect::<Vec<_>>().join(", "));
    let scheme = if settings.access.tls.is_some() { "https" } else { "http" };
    process::say(format_args!("listening on {scheme}://{address}"))?;
    mind_server::serve(listener, minds, settings, interrupt.wait()).await?;
    Ok(ExitCode::SUCCESS)
}

/// A name may have several addresses, of which the server has bound one.
async fn probe(listen: &str) -> Result<ExitCode> {
    let mut health = Err(std::io::ErrorKind::AddrNotAvailable.into());
    for address in process::addresses(listen).await? {
        health = mind_server::probe(address).await;
        if health.is_ok() {
            break;
        }
    }
    Ok(health.map(|()| ExitCode::SUCCESS)?)
}
