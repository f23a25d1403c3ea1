//! Serves the inspector over minds that run in a game's own process.

use std::io;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use mind_host::world::HostedWorld;
use mind_host::{InProcess, Keeper};
use tokio::sync::MutexGuard;

use crate::endpoint::serve_host;
use crate::host::Host;
use crate::recovery::Ledger;
use crate::resident::{Resident, State};
use crate::store::Holder;
use crate::{Loader, Minds, Settings};

struct Window {
    host: Arc<Host>,
    shown: Option<Arc<Resident>>,
    serving: Option<JoinHandle<io::Result<()>>>,
}

/// Serves the inspector over these minds for as long as they last, on a thread of its own, and gives its URL.
///
/// It listens on loopback, and with the port 0 on any that is free.
pub fn open_inspector(minds: &mut InProcess, port: u16) -> io::Result<String> {
    let cannot =
        |error: io::Error| io::Error::new(error.kind(), format!("the inspector cannot listen on port {port}: {error}"));
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(cannot)?;
    listener.set_nonblocking(true)?;
    let url = format!("http://{}", listener.local_addr()?);
    let settings = Settings { shutdown_within: Default::default(), ..Settings::default() };
    let mut host = Host::new(Minds::none(Loader::default()), settings);
    host.only_shows = true;
    let (host, runtime) = (Arc::new(host), tokio::runtime::Builder::new_current_thread().enable_all().build()?);
    let served = host.clone();
    let serve = async move {
        let stopping = served.stopping.clone().cancelled_owned();
        serve_host(tokio::net::TcpListener::from_std(listener)?, served, stopping).await
    };
    let serving = thread::Builder::new().name("inspector".into()).spawn(move || runtime.block_on(serve))?;
    minds.hand_to(Box::new(Window { host, shown: None, serving: Some(serving) }));
    Ok(url)
}

/// A visit is brief, and the game's thread may be one that a runtime forbids to block on its locks.
fn lock(resident: &Resident) -> MutexGuard<'_, State> {
    loop {
        match resident.state.try_lock() {
            Ok(state) => return state,
            Err(_) => thread::yield_now(),
        }
    }
}

impl Keeper for Window {
    fn replace(&mut self, world: Option<HostedWorld>) -> Option<HostedWorld> {
        let former = self.shown.take().map(|resident| {
            self.host.unload(&resident);
            let world = &mut lock(&resident).world;
            // A call that is under way may still look at it.
            let copy = world.copy(&self.host.settings.for_worlds());
            std::mem::replace(world, copy)
        });
        if let Some((world, room)) = world.zip(self.host.make_room().ok()) {
            let holder = Holder { epoch: 0, instance: 0, dial: 0 };
            let resident = Arc::new(Resident::new(State::new(world, Ledger::default()), holder, room, false));
            resident.tenancy().line = Some(Arc::default());
            self.host.worlds.insert(resident.id.clone(), resident.clone());
            self.shown = Some(resident);
        }
        former
    }

    fn lend(&mut self, work: &mut dyn FnMut(&mut HostedWorld)) {
        let Some(resident) = &self.shown else { return };
        let State { world, ledger, .. } = &mut *lock(resident);
        ledger.inputs.due(0).iter().for_each(|input| world.take(input));
        work(world);
        resident.note(world);
    }

    fn is_held(&self) -> bool {
        self.shown.as_ref().is_some_and(|resident| *resident.held.borrow())
    }
}

impl Drop for Window {
    /// The thread must be gone before a game unloads this code.
    fn drop(&mut self) {
        self.replace(None);
        self.host.stopping.cancel();
        self.serving.take().map(JoinHandle::join);
    }
}
