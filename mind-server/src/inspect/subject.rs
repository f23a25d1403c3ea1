//! The world that a call is about.

use std::sync::{Arc, Weak};
use std::time::Duration;

use mind_host::world::HostedWorld;
use mindwire_proto::v1 as proto;
use tokio::sync::Semaphore;
use tokio::time::Instant;
use tonic::Status;

use crate::host::Host;
use crate::resident::Resident;

/// How often a world that has been asked about is looked at for what has lapsed.
const TEND_EVERY: Duration = Duration::from_secs(10);

pub struct Subject(pub Arc<Resident>);

pub fn no_agent(world: &HostedWorld, agent: &str) -> Status {
    Status::not_found(format!("there is no agent `{agent}` in the world `{}`", world.id))
}

pub fn live(world: &HostedWorld) -> Result<(), Status> {
    let refusal = || Status::failed_precondition("this world is a recording, which can be neither changed nor held");
    world.playback.is_none().then_some(()).ok_or_else(refusal)
}

/// Does an inspector's work on a thread of its own. All inspectors together get two, so that worlds keep the rest.
pub async fn aside<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T, Status> {
    static THREADS: Semaphore = Semaphore::const_new(2);
    let permit = THREADS.acquire().await;
    let work = move || {
        let _until_done = permit;
        work()
    };
    tokio::task::spawn_blocking(work).await.map_err(|error| Status::internal(error.to_string()))
}

impl Subject {
    pub fn find(host: &Host, id: &str) -> Result<Subject, Status> {
        let resident = host.worlds.get(id).map(|resident| Subject(resident.clone()));
        resident.ok_or_else(|| Status::not_found(format!("there is no world `{id}` on this server")))
    }

    /// Works on the world between two frames, and also gives how it then stands.
    pub async fn visit<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut HostedWorld) -> Result<T, Status> + Send + 'static,
    ) -> Result<(proto::WorldState, T), Status> {
        let (resident, now, runtime) = (self.0.clone(), Instant::now().into_std(), tokio::runtime::Handle::current());
        let visit = move |world: &mut HostedWorld| {
            if world.inspection.last_asked.replace(now).is_none() {
                runtime.spawn(tend(Arc::downgrade(&resident)));
            }
            let result = work(world)?;
            resident.note(world);
            Ok((resident.summary(), result))
        };
        self.0.visit(visit).await.map_err(Status::unavailable)?
    }

    /// A visit to one agent, which is watched from then on.
    pub async fn watch<T: Send + 'static>(
        &self,
        agent: String,
        work: impl FnOnce(&HostedWorld, &str) -> Option<T> + Send + 'static,
    ) -> Result<(proto::WorldState, T), Status> {
        let now = Instant::now().into_std();
        self.visit(move |world| {
            world.core.summary(&agent).ok_or_else(|| no_agent(world, &agent))?;
            if world.inspection.watch(&mut world.core, &agent, now) {
                world.relive().map_err(|flaw| Status::data_loss(flaw.to_string()))?;
            }
            work(world, &agent).ok_or_else(|| no_agent(world, &agent))
        })
        .await
    }
}

/// Ends what nobody asks about any more, until nothing is left.
async fn tend(resident: Weak<Resident>) {
    loop {
        tokio::time::sleep(TEND_EVERY).await;
        let (Some(resident), now) = (resident.upgrade(), Instant::now().into_std()) else { return };
        let lapse = move |world: &mut HostedWorld| world.inspection.lapse(&mut world.core, &world.id, now);
        if resident.visit(lapse).await != Ok(true) {
            return;
        }
    }
}
