//! The open worlds, by numbers that are never used twice.

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError, RwLock};

use body_client::{AgentId, Audience, World};

use crate::face::Faces;
use crate::foreign::Lent;
use crate::replies::LentReply;
use crate::requests::Requests;
use crate::status::{Done, Failure, MwStatus, guard};

/// A world, from `mw_open` until `mw_close`. None is 0.
pub type MwWorld = u64;
/// An agent of one world, from `mw_spawn` or `mw_unpark` until `mw_despawn` or the reply to `mw_park`. None is 0, and
/// none comes again.
pub type MwAgent = u64;

/// In place of an agent: all of them, those yet to be spawned included.
pub const MW_EVERYONE: MwAgent = 0;

pub struct Open {
    pub world: World,
    /// What the last event points to.
    pub event: Lent,
    pub faces: Faces,
    pub next_action: Lent,
    pub requests: Requests,
    pub reply: LentReply,
    /// The inspector's URL.
    pub inspector: Option<std::ffi::CString>,
}

impl Deref for Open {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl DerefMut for Open {
    fn deref_mut(&mut self) -> &mut World {
        &mut self.world
    }
}

static WORLDS: RwLock<BTreeMap<MwWorld, Arc<Mutex<Open>>>> = RwLock::new(BTreeMap::new());
/// Far from small numbers, so that an agent or a stray value is not taken for a world.
static NEXT: AtomicU64 = AtomicU64::new(0x4d57 << 32);

pub fn add(world: World) -> MwWorld {
    let (event, faces, next_action, requests, reply) = Default::default();
    let open = Open { world, event, faces, next_action, requests, reply, inspector: None };
    let handle = NEXT.fetch_add(1, Ordering::Relaxed);
    WORLDS.write().unwrap_or_else(PoisonError::into_inner).insert(handle, Arc::new(open.into()));
    handle
}

pub fn remove(handle: MwWorld) -> Done<Arc<Mutex<Open>>> {
    let mut worlds = WORLDS.write().unwrap_or_else(PoisonError::into_inner);
    let removed = worlds.remove(&handle);
    if worlds.is_empty() {
        // An empty tree keeps a node, which a leak checker would list.
        *worlds = BTreeMap::new();
    }
    known(handle, removed)
}

fn known<T>(handle: MwWorld, found: Option<T>) -> Done<T> {
    found.ok_or_else(|| {
        MwStatus::BadHandle.because(format!("there is no world {handle}: it was never opened, or is closed"))
    })
}

pub fn visit<T>(handle: MwWorld, work: impl FnOnce(&mut Open) -> Done<T>) -> Done<T> {
    let open = known(handle, WORLDS.read().unwrap_or_else(PoisonError::into_inner).get(&handle).cloned())?;
    let mut open =
        open.lock().map_err(|_| MwStatus::Panicked.because("the library's own code has failed in this world"))?;
    work(&mut open)
}

/// The whole of a function that works on a world.
pub fn with(handle: MwWorld, work: impl FnOnce(&mut Open) -> Done) -> MwStatus {
    guard(|| visit(handle, work))
}

/// One whose mind has been parked counts until the game has had that reply. The world ignores what it is told.
pub fn living(open: &Open, agent: MwAgent) -> Done<AgentId> {
    let id = AgentId(agent);
    if open.name(id).is_some() || open.requests.parks.contains_key(&id) { Ok(id) } else { Err(no_agent(agent)) }
}

pub fn no_agent(agent: MwAgent) -> Failure {
    MwStatus::BadHandle.because(format!("there is no agent {agent}: it was never spawned, or is despawned or parked"))
}

pub fn audience(world: &Open, agent: MwAgent) -> Done<Audience> {
    if agent == MW_EVERYONE { Ok(Audience::Everyone) } else { living(world, agent).map(Audience::Agent) }
}
