//! `sim-world`: a world whose minds are on a server.

use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{Parser, builder::BoolishValueParser};
use sim_world::Options;

use super::{WorldFlags, run};
use crate::scenario::Source;
use crate::{process, secret};

/// A refused spawn ends the run, whose error tells it.
const LOG: &str = "info,body_client::spawns=off";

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
    /// The world's name on the mind server [default: a made-up one, whose minds are deleted after the run]
    #[arg(long, env = "MINDWIRE_WORLD_ID", value_name = "ID")]
    world_id: Option<String>,
    /// Give the agents the minds that are stored under --world-id [default: a new game, which replaces them]
    #[arg(long, env = "MINDWIRE_RESUME", value_parser = BoolishValueParser::new())]
    resume: bool,
    /// The mind server's token for bodies
    #[arg(long, env = "MINDWIRE_TOKEN", value_name = "TOKEN", hide_env_values = true, allow_hyphen_values = true)]
    token: Option<String>,
    /// A file that holds that token
    #[arg(long, env = "MINDWIRE_TOKEN_FILE", value_name = "FILE", conflicts_with = "token")]
    token_file: Option<PathBuf>,
    /// For an https:// mind server: the certificate to trust, as PEM [default: the system's]
    #[arg(long, env = "MINDWIRE_CA_CERT", value_name = "FILE")]
    ca_cert: Option<PathBuf>,
    /// Where a browser finds the mind server's inspector, for the viewer [default: the --mind URL]
    #[arg(long, env = "MINDWIRE_INSPECTOR_URL", value_name = "URL", value_parser = web_address)]
    inspector_url: Option<String>,
    #[command(flatten)]
    flags: WorldFlags,
}

/// The `sim-world` program.
pub fn main() -> ExitCode {
    let cli: Cli = process::arguments().unwrap_or_else(|error| error.exit());
    process::run(LOG, cli.flags.threads(), async {
        let scenario = Source::find(cli.scenario.as_deref())?.world()?;
        run(scenario, cli.options()?, cli.flags).await
    })
}

impl Cli {
    fn options(&self) -> Result<Options> {
        ensure!(
            !self.resume || self.world_id.is_some(),
            "--resume needs the --world-id under which the minds are stored"
        );
        ensure!(!self.resume || self.flags.load.is_none(), "--resume cannot go with --load: a save has its own minds");
        let mut options = Options::new(&self.mind);
        (options.world_id, options.resume) = (self.world_id.clone(), self.resume);
        options.token = self.token.as_deref().map(|token| secret::trim(token).into());
        options.inspector_url = self.inspector_url.clone();
        if let Some(path) = &self.token_file {
            let cannot = || format!("cannot use --token-file `{}`", path.display());
            let token = secret::read(path).with_context(cannot)?;
            ensure!(!token.is_empty(), "{}: it is empty", cannot());
            options.token = Some(token);
        }
        if let Some(path) = &self.ca_cert {
            options.ca_cert =
                Some(fs::read(path).with_context(|| format!("cannot use --ca-cert `{}`", path.display()))?);
        }
        Ok(options)
    }
}

fn web_address(text: &str) -> Result<String, &'static str> {
    let rest = text.strip_prefix("http://").or_else(|| text.strip_prefix("https://"));
    let rest = rest.filter(|rest| !rest.is_empty() && !rest.starts_with('/') && !rest.contains(['#', ' ']));
    rest.map(|_| text.to_owned()).ok_or("expected an address such as http://localhost:50051")
}
