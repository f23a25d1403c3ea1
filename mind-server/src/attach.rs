//! From a Hello to a world that is ready for its frames: who holds it, and which minds it gets.

use std::sync::Arc;

use mindwire_proto::v1::{Hello, Opening, Refusal, RefusalKind};
use prost::bytes::Bytes;
use tokio::sync::OwnedSemaphorePermit;

use crate::edge::refusal;
use crate::host::Host;
use crate::recovery::{Checkpoint, Ledger};
use crate::resident::{Line, Resident, State};
use crate::store::{Claim, Claimed, Denial, Holder};
use crate::threads::apart;
use crate::world::World;
use crate::{StoreError, upkeep};

pub struct Attached {
    pub resident: Arc<Resident>,
    pub line: Arc<Line>,
    pub epoch: u64,
    pub footing: Footing,
}

/// Where body and minds go on from.
pub struct Footing {
    /// `new`, `exact`, `resync` or `load`.
    pub how: &'static str,
    pub exact: bool,
    pub last_frame: u64,
    pub agents: u64,
    /// Answers that the body lacks.
    pub answers: Vec<Bytes>,
}

pub async fn attach(host: &Arc<Host>, hello: Hello) -> Result<Attached, Refusal> {
    if host.replays {
        return Err(refusal(RefusalKind::BadHello, "this server shows a recording, and takes no body"));
    }
    let hello = Arc::new(hello);
    // Before the claim, so that a faulty Hello or save disturbs nobody.
    let fresh = open(host, &hello).await?;
    let _turn = host.turns.take(&hello.world_id).await;
    let earlier = host.worlds.get(&hello.world_id).map(|resident| resident.clone());
    let room = earlier.is_none().then(|| host.make_room()).transpose()?;

    let in_memory = earlier.as_ref().map(|resident| resident.tenancy().holder);
    let claim = Claim::new(&hello, in_memory.map(|holder| holder.epoch));
    // The store does not know of a Hello that was welcomed while it was away.
    if claim.judge(in_memory) == Err(Denial::Stale) {
        return Err(denied(Denial::Stale, &claim.world));
    }
    let claimed = match stake(host, &claim, in_memory).await {
        Ok(claimed) => claimed.map_err(|denial| denied(denial, &claim.world))?,
        Err(error) => return without_store(earlier, &hello, &claim, &error).await,
    };
    let holder = claim.holder(claimed.epoch);
    if let Some(earlier) = &earlier {
        earlier.cut(ousted(earlier, holder));
    }

    // A store that has forgotten the world has nothing newer than what its own body left here.
    let is_newest = |mine: Holder| claimed.previous.map_or(mine.is(claim.instance), |last| last.epoch == mine.epoch);
    if let Some(resident) = earlier.clone().filter(|_| claim.goes_on && in_memory.is_some_and(is_newest))
        && resident.state.lock().await.sound
    {
        resident.tenancy().holder = holder;
        let footing = go_on(&resident, hello, true).await?;
        return finish(host, resident, footing).await;
    }
    let room = room.or_else(|| host.unload(&*earlier?)).map_or_else(|| host.make_room(), Ok)?;
    move_in(host, hello, fresh, holder, claimed.checkpoint, room).await
}

async fn open(host: &Arc<Host>, hello: &Arc<Hello>) -> Result<World, Refusal> {
    let (host, hello) = (host.clone(), hello.clone());
    apart(move || World::open(&hello, &host.minds(), &host.settings)).await
}

/// With no store, memory is all that knows of holders.
async fn stake(host: &Host, claim: &Claim, in_memory: Option<Holder>) -> Result<Result<Claimed, Denial>, StoreError> {
    match &host.settings.store {
        Some(store) => store.claim(claim.clone()).await,
        None => {
            let claimed = || Claimed { previous: in_memory, epoch: host.next_epoch(), checkpoint: None };
            Ok(claim.judge(in_memory).map(|()| claimed()))
        }
    }
}

/// While the store is away, a world can still go on exactly with the body that it has. That takes no new epoch.
async fn without_store(
    earlier: Option<Arc<Resident>>,
    hello: &Hello,
    claim: &Claim,
    error: &StoreError,
) -> Result<Attached, Refusal> {
    let unavailable = || refusal(RefusalKind::Unavailable, error.to_string());
    let resident = earlier.filter(|_| hello.opening() == Opening::Recover).ok_or_else(unavailable)?;
    let holder = resident.tenancy().holder;
    if !holder.is(hello.instance) || hello.epoch > holder.epoch {
        return Err(unavailable());
    }
    resident.cut(ousted(&resident, holder));
    let mut state = resident.state.lock().await;
    let footing = recover(&mut state, hello).ok().filter(|_| state.sound).ok_or_else(unavailable)?;
    state.version += 1;
    drop(state);
    resident.tenancy().holder = claim.holder(holder.epoch);
    Ok(connect(resident, footing))
}

/// Brings a world into memory: the stored one if there is one to go on with, and else the one that the Hello opened.
async fn move_in(
    host: &Arc<Host>,
    hello: Arc<Hello>,
    fresh: World,
    holder: Holder,
    checkpoint: Option<Vec<u8>>,
    room: OwnedSemaphorePermit,
) -> Result<Attached, Refusal> {
    let resident = |state| Arc::new(Resident::new(state, holder, room, host.settings.store.is_some()));
    let Some(checkpoint) = checkpoint else {
        let (how, exact) = match hello.opening() {
            Opening::Load => ("load", false),
            Opening::LoadExact => ("load", true),
            _ => ("new", false),
        };
        let mut state = State::new(fresh, Ledger::default());
        let footing = Footing { how, exact, ..start_anew(&mut state, holder.epoch) };
        return finish(host, resident(state), footing).await;
    };
    let (state, is_whole) = thaw(host, &hello.world_id, checkpoint).await?;
    let resident = resident(state);
    let footing = go_on(&resident, hello, is_whole).await?;
    finish(host, resident, footing).await
}

async fn thaw(host: &Arc<Host>, id: &str, bytes: Vec<u8>) -> Result<(State, bool), Refusal> {
    let (host, id) = (host.clone(), id.to_owned());
    apart(move || {
        let bad = |cause| refusal(RefusalKind::BadSave, format!("the stored world `{id}` {cause}"));
        let checkpoint = Checkpoint::from_bytes(&bytes).map_err(bad)?;
        drop(bytes);
        let (world, is_whole) = World::thaw(&id, &checkpoint.world, &host.minds(), &host.settings)?;
        Ok((State::new(world, Ledger::from_checkpoint(checkpoint)), is_whole))
    })
    .await
}

/// Goes on with minds that have a past: exactly if that can be done, and else with a resync.
async fn go_on(resident: &Resident, hello: Arc<Hello>, is_whole: bool) -> Result<Footing, Refusal> {
    let epoch = resident.tenancy().holder.epoch;
    let mut state = resident.state.clone().lock_owned().await;
    apart(move || {
        if hello.opening() == Opening::Recover {
            let recovered = if is_whole { recover(&mut state, &hello) } else { Err("another version stored it") };
            match recovered {
                Ok(footing) => {
                    state.ledger.note_epoch(epoch);
                    return Ok(footing);
                }
                Err(cause) => tracing::warn!(world = hello.world_id, "the body cannot recover exactly: {cause}"),
            }
        }
        state.sound = false;
        let resynced = state.world.resync(&hello);
        state.sound = true;
        resynced.map(|()| start_anew(&mut state, epoch))
    })
    .await
}

fn recover(state: &mut State, hello: &Hello) -> Result<Footing, &'static str> {
    let answers = state.ledger.recover(hello)?;
    Ok(Footing { how: "exact", exact: true, last_frame: state.ledger.frames(), agents: state.world.agents(), answers })
}

fn start_anew(state: &mut State, epoch: u64) -> Footing {
    state.ledger.restart(epoch);
    state.version += 1;
    Footing { how: "resync", exact: false, last_frame: 0, agents: state.world.agents(), answers: Vec::new() }
}

/// A new beginning is stored before the body hears of it: its frames could be replayed on no earlier checkpoint.
async fn finish(host: &Arc<Host>, resident: Arc<Resident>, footing: Footing) -> Result<Attached, Refusal> {
    if footing.how != "exact" {
        upkeep::checkpoint(host, &resident).await.map_err(|cause| refusal(RefusalKind::Unavailable, cause))?;
    }
    resident.visit(World::attached).await.map_err(|cause| refusal(RefusalKind::Quarantined, cause))?;
    if host.worlds.insert(resident.id.clone(), resident.clone()).is_none() {
        host.spawn(upkeep::tend(host.clone(), resident.clone()));
    }
    Ok(connect(resident, footing))
}

fn connect(resident: Arc<Resident>, footing: Footing) -> Attached {
    let mut tenancy = resident.tenancy();
    let (line, epoch) = (tenancy.line.insert(Arc::default()).clone(), tenancy.holder.epoch);
    drop(tenancy);
    Attached { resident, line, epoch, footing }
}

/// What a world's body is told when the world has a new holder.
pub fn ousted(resident: &Resident, by: Holder) -> Refusal {
    let is_same_body = resident.tenancy().holder.is(by.instance);
    denied(if is_same_body { Denial::Stale } else { Denial::Superseded }, &resident.id)
}

fn denied(denial: Denial, world: &str) -> Refusal {
    match denial {
        Denial::Superseded => {
            refusal(RefusalKind::Superseded, format!("another body has attached as the world `{world}`"))
        }
        Denial::Stale => refusal(
            RefusalKind::Unavailable,
            format!("this body has attached as the world `{world}` on another stream"),
        ),
    }
}
