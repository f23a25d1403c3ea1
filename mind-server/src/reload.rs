//! Hot reload: looks for saved programs a few times a second.

use std::sync::Arc;

use mind_host::reload::{LOOK_EVERY, Watcher};

use crate::host::Host;

/// Keeps a server's minds up to date. It returns at once if they did not come from a folder.
pub async fn watch(host: Arc<Host>) {
    let Some(mut watcher) = Watcher::new(&host.minds()) else { return };
    loop {
        tokio::time::sleep(LOOK_EVERY).await;
        let reloaded;
        (reloaded, watcher) = match tokio::task::spawn_blocking(move || (watcher.look(), watcher)).await {
            Ok(looked) => looked,
            Err(error) => return tracing::error!("programs are no longer reloaded: {error}"),
        };
        if reloaded.iter().any(Result::is_ok) {
            host.replace_minds(watcher.minds().clone());
        }
        for mind in reloaded {
            match mind {
                Ok(name) => tracing::info!("reloaded the mind `{name}`"),
                Err(errors) => tracing::error!("{errors}"),
            }
        }
    }
}
