//! Serves the inspector over a recording.

use std::io;

use tokio::net::TcpListener;

use crate::endpoint::serve_host;
use crate::host::Host;
use crate::recovery::Ledger;
use crate::resident::{Resident, State};
use crate::store::Holder;
use crate::{Loader, Minds, Replay, Settings};

/// Like [`serve`](crate::serve), with a recording at its last tick as the one world. It takes no bodies.
pub async fn serve_replay(
    listener: TcpListener,
    replay: Replay,
    settings: Settings,
    shutdown: impl Future<Output = ()>,
) -> io::Result<()> {
    let own = settings.for_worlds();
    let world = tokio::task::spawn_blocking(move || replay.into_world(own)).await?.map_err(io::Error::other)?;
    let settings = Settings { store: None, record: None, reload: false, worlds: 1, ..settings };
    let mut host = Host::new(Minds::none(Loader::default()), settings);
    let room = host.make_room().map_err(|refusal| io::Error::other(refusal.message))?;
    let nobody = Holder { epoch: 0, instance: 0, dial: 0 };
    let resident = Resident::new(State::new(world, Ledger::default()), nobody, room, false);
    host.worlds.insert(resident.id.clone(), resident.into());
    host.only_shows = true;
    serve_host(listener, host.into(), shutdown).await
}
