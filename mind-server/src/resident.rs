//! A world in a server's memory.

use std::sync::Arc;

use tokio::sync::{Mutex, watch};
use tokio_util::sync::CancellationToken;

use crate::host::apart;
use crate::input::Input;
use crate::world::World;

pub struct Resident {
    pub world: Arc<Mutex<World>>,
    /// While it is true, the answer to a lockstep frame is kept back. It is set and cleared in [`visit`](Self::visit),
    /// and follows [`World::is_held`].
    pub held: watch::Sender<bool>,
    pub superseded: CancellationToken,
}

#[allow(dead_code, reason = "for the inspector")]
impl Resident {
    pub fn new(world: World) -> Resident {
        Resident { world: Arc::new(Mutex::new(world)), held: Default::default(), superseded: Default::default() }
    }

    /// Whether its body is there.
    pub fn is_attached(&self) -> bool {
        !self.superseded.is_cancelled()
    }

    /// Works on the world between two frames. The world waits meanwhile, so copy what is needed and leave.
    pub async fn visit<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&mut World) -> T + Send + 'static,
    ) -> Result<T, String> {
        let (mut world, resident) = (self.world.clone().lock_owned().await, self.clone());
        let visit = move || {
            let result = work(&mut world);
            resident.held.send_replace(world.is_held());
            Ok(result)
        };
        apart(visit).await.map_err(|refusal| refusal.message)
    }

    /// `Ok` means that the world takes this input exactly once, before its next frame.
    pub async fn submit(self: &Arc<Self>, input: Input) -> Result<(), String> {
        self.visit(move |world| world.take(&input)).await
    }
}
