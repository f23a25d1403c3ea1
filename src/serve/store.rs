//! `mind-server`'s flags for where worlds last, and for how long they stay in memory.

use anyhow::{Result, ensure};
use humantime::Duration;
use mind_server::{Settings, Store};

use super::limits::{count, usual};
use crate::worlds::{DEFAULT_STORE, NO_STORE};

#[derive(clap::Args)]
#[command(next_help_heading = "Store")]
pub struct StoreFlags {
    /// Where checkpoints go: a file, a postgres:// URL for servers that share worlds, or `none`
    #[arg(long, env = "MINDWIRE_STORE", hide_env_values = true)]
    #[arg(value_name = "FILE|URL", default_value = DEFAULT_STORE)]
    store: String,
    /// How often a world that has changed is checkpointed
    #[arg(long, env = "MINDWIRE_CHECKPOINT_EVERY", value_name = "DURATION")]
    #[arg(default_value_t = usual().checkpoint_every.into())]
    checkpoint_every: Duration,
    /// How long a world stays in memory after its body has left
    #[arg(long, env = "MINDWIRE_UNLOAD_AFTER", value_name = "DURATION", default_value_t = usual().unload_after.into())]
    unload_after: Duration,
    /// The most worlds in memory
    #[arg(long, env = "MINDWIRE_MAX_WORLDS", value_name = "N", default_value_t = usual().worlds, value_parser = count())]
    max_worlds: usize,
}

impl StoreFlags {
    pub fn apply(&self, settings: &mut Settings) {
        settings.checkpoint_every = self.checkpoint_every.into();
        settings.unload_after = self.unload_after.into();
        settings.worlds = self.max_worlds;
    }

    /// Apart from the rest, so that a server which cannot start makes no file.
    pub async fn open(&self) -> Result<Option<Store>> {
        if self.store == NO_STORE {
            tracing::info!("store: none, so minds last only as long as this process");
            return Ok(None);
        }
        ensure!(!self.store.is_empty(), "--store is empty: give a file, a postgres:// URL or `{NO_STORE}`");
        let store = Store::open(&self.store).await?;
        tracing::info!("store: {store}");
        Ok(Some(store))
    }
}
