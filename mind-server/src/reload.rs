//! Hot reload: looks for saved programs a few times a second.

use std::sync::Arc;
use std::time::Duration;

use mind_host::reload::Watcher;

use crate::host::Host;

/// A change counts once two looks agree on it, so a save takes effect within twice this.
const LOOK_EVERY: Duration = Duration::from_millis(150);

/// Keeps a server's minds up to date. It returns at once if they did not come from a folder.
pub async fn watch(host: Arc<Host>) {
    let Some(mut watcher) = Watcher::new(&host.minds()) else { return };
    loop {
        tokio::time::sleep(LOOK_EVERY).await;
        let minds = match tokio::task::spawn_blocking(move || (watcher.look(), watcher)).await {
            Ok((minds, same)) => {
                watcher = same;
                minds
            }
            Err(error) => return tracing::error!("programs are no longer reloaded: {error}"),
        };
        if let Some((minds, names)) = minds {
            host.replace_minds(minds);
            names.iter().for_each(|name| tracing::info!("reloaded the mind `{name}`"));
        }
    }
}
