//! Servers on one store, and the programs on their disk.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::flaky::Flaky;
use crate::host::Host;
use crate::{Minds, Settings, Store};

/// It uses chance, time, mail, emotions, a sense query and a behavior, so that each is lost if recovery loses it.
const WORKER: &str = "
emotion fear { rate -0.5. frightened above 0.5. }
count(0).
!work.
+!work : count(N) <- -+count(N + 1); .random(R); walk(math.floor(R * 3) + 1); note(job(N, VERSION)); !work.
-!work[reason(R)] <- !own_up(R); !work.
+!own_up(R) <- note(failed(R)).
-!own_up(_).
+noise(N) <- .feel(fear, 0.3); .broadcast(tell, heard(N)).
+heard(N)[source(S)] <- .wait(70); .sense(see(X)); note(told(S, N, X)).
+frightened <- !hide.
+!order(N) <- note(order(N)).
behavior hide { priority 5. persistent. until not frightened. execute { true -> crouch. } }
";

pub struct Cluster {
    pub servers: Vec<Arc<Host>>,
    pub flaky: Flaky,
    pub settings: Settings,
    pub version: u32,
}

/// Each version is compiled once for all schedules.
pub fn minds(version: u32) -> Minds {
    static COMPILED: Mutex<BTreeMap<u32, Minds>> = Mutex::new(BTreeMap::new());
    let compile = || {
        let read = |_: &str| Ok(WORKER.replace("VERSION", &format!("v{version}")).into());
        Minds::compile("minds".as_ref(), ["worker.asl"], &read).unwrap_or_else(|error| panic!("{error}"))
    };
    COMPILED.lock().unwrap().entry(version).or_insert_with(compile).clone()
}

impl Cluster {
    pub fn new(seed: u64, servers: usize, change: impl FnOnce(&mut Settings)) -> Cluster {
        let flaky = Flaky::new(seed);
        let store = Some(Store::new("flaky", flaky.clone()));
        let mut settings = Settings { store, checkpoint_every: Duration::from_secs(1), ..Settings::default() };
        change(&mut settings);
        let minds = minds(0);
        let servers = (0..servers).map(|_| Arc::new(Host::new(minds.clone(), settings.clone()))).collect();
        Cluster { servers, flaky, settings, version: 0 }
    }

    pub fn store(&self) -> &Store {
        self.settings.store.as_ref().unwrap()
    }

    pub fn kill(&self, server: usize) {
        self.servers[server].closed.cancel();
    }

    pub fn shut_down(&self, server: usize) {
        let host = self.servers[server].clone();
        host.stopping.cancel();
        tokio::spawn(async move {
            super::pass(100).await;
            host.close().await;
        });
    }

    pub fn restart_the_dead(&mut self) {
        for server in self.servers.iter_mut().filter(|server| server.closed.is_cancelled()) {
            *server = Arc::new(Host::new(Minds::clone(&server.minds()), self.settings.clone()));
        }
    }

    pub fn edit_program(&mut self) {
        self.version += 1;
        let minds = minds(self.version);
        self.servers.iter().for_each(|server| server.replace_minds(minds.clone()));
    }
}
