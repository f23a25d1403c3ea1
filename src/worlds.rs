//! `mindwire worlds`: what a store holds.

use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use bytesize::ByteSize;
use mind_server::{Store, StoredWorld};

use crate::process::{self, Threads};

/// Where `mind-server` keeps its worlds unless it is told otherwise.
pub const DEFAULT_STORE: &str = "mindwire.db";
/// The value of `--store` that keeps worlds in memory alone.
pub const NO_STORE: &str = "none";

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
    /// The server's store: a file, or a postgres:// URL
    #[arg(long, global = true, env = "MINDWIRE_STORE", hide_env_values = true)]
    #[arg(value_name = "FILE|URL", default_value = DEFAULT_STORE)]
    store: String,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the stored worlds
    List {
        /// One JSON object for each world
        #[arg(long)]
        json: bool,
    },
    /// Delete stored worlds. One whose body is still attached is stored again
    Delete {
        /// Their ids
        #[arg(required = true, value_name = "WORLD")]
        worlds: Vec<String>,
    },
}

pub fn main(args: Args) -> ExitCode {
    process::run("warn", Threads::One, async move {
        ensure!(args.store != NO_STORE, "`--store {NO_STORE}` holds no worlds: give a file or a postgres:// URL");
        let store = Store::open_existing(&args.store).await?;
        match args.command {
            Command::List { json } => list(&store, json).await?,
            Command::Delete { worlds } => delete(&store, &worlds).await?,
        }
        Ok(ExitCode::SUCCESS)
    })
}

async fn list(store: &Store, json: bool) -> Result<()> {
    let worlds = store.worlds().await?;
    let written = |world: &StoredWorld| humantime::format_rfc3339_seconds(world.written).to_string();
    if json {
        return worlds.iter().try_for_each(|world @ StoredWorld { id, agents, tick, bytes, server, .. }| {
            let written = written(world);
            process::say(serde_json::json!({
                "world": id, "agents": agents, "tick": tick, "bytes": bytes, "written": written, "server": server,
            }))
        });
    }
    let width = worlds.iter().map(|world| world.id.chars().count()).fold("WORLD".len(), usize::max);
    let row = |[id, agents, tick, size, written, server]: [String; 6]| {
        process::say(format_args!("{id:width$}  {agents:>7}  {tick:>10}  {size:>10}  {written:20}  {server}"))
    };
    row(["WORLD", "AGENTS", "TICK", "SIZE", "WRITTEN", "SERVER"].map(String::from))?;
    worlds.iter().try_for_each(|world @ StoredWorld { id, agents, tick, bytes, server, .. }| {
        let size = ByteSize(*bytes).to_string();
        row([id.clone(), agents.to_string(), tick.to_string(), size, written(world), server.clone()])
    })
}

async fn delete(store: &Store, worlds: &[String]) -> Result<()> {
    let mut missing = Vec::new();
    for world in worlds {
        if store.delete(world).await? {
            process::say(format_args!("deleted {world}"))?;
        } else {
            missing.push(format!("`{world}`"));
        }
    }
    if !missing.is_empty() {
        bail!("the store `{store}` has no world {}", missing.join(" or "));
    }
    Ok(())
}
