//! `mindwire conform`.

use std::process::ExitCode;

use anyhow::{Context, Result};
use humantime::Duration;
use mind_conform::Options;
use mind_lang::Term;

use crate::process::{self, Interrupt, Threads};
use crate::serve::SiteFlags;

#[derive(clap::Args)]
pub struct Args {
    /// Where the body finds its mind, over gRPC or WebSocket: HOST:PORT, or a port on loopback. Port 0 takes a free one
    #[arg(long, env = "MINDWIRE_LISTEN", value_name = "ADDR", default_value = "127.0.0.1:50051")]
    listen: String,
    /// An action that the body can do, such as 'move_to(3, 4)'. May be repeated [default: made up from its percepts]
    #[arg(long, env = "MINDWIRE_ACTION", value_name = "TERM", value_parser = action)]
    action: Vec<Term>,
    /// How long to wait for a body
    #[arg(long, env = "MINDWIRE_WAIT", value_name = "DURATION", default_value_t = Options::default().wait.into())]
    wait: Duration,
    /// How long to wait for its next frame, or for a report or an answer that it owes
    #[arg(long, env = "MINDWIRE_PATIENCE", value_name = "DURATION")]
    #[arg(default_value_t = Options::default().patience.into())]
    patience: Duration,
    #[command(flatten)]
    sites: SiteFlags,
}

fn action(text: &str) -> Result<Term, String> {
    mind_lang::parse_term(text).map_err(|error| error.to_string())
}

pub fn main(args: Args) -> ExitCode {
    process::run("warn", Threads::One, check(args))
}

async fn check(args: Args) -> Result<ExitCode> {
    let mut options = Options::default();
    (options.actions, options.wait, options.patience) = (args.action, args.wait.into(), args.patience.into());
    args.sites.apply(&mut options.access);
    let interrupt = Interrupt::listen()?;
    let listener = process::listen(&args.listen).await.with_context(|| format!("cannot listen on {}", args.listen))?;
    process::say(format_args!("listening on http://{}", listener.local_addr()?))?;
    let report = mind_conform::check(listener, options, interrupt.wait()).await?;
    process::say(&report)?;
    let is_broken = report.broken().next().is_some();
    Ok(if is_broken { ExitCode::FAILURE } else { interrupt.exit_code().unwrap_or(ExitCode::SUCCESS) })
}
