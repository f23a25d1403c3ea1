//! From a Hello to a world that is ready for its frames: who holds it, and which minds it gets.

use std::sync::Arc;

use mind_host::edge::refusal;
use mind_host::world::HostedWorld;
use mindwire_proto::v1::{Hello, Opening, Refusal, RefusalKind};
use prost::bytes::Bytes;

use crate::host::Host;
use crate::pending::{self, Pending};
use crate::recovery::{Checkpoint, Ledger};
use crate::resident::{Line, Resident, State};
use crate::store::{Claim, Claimed, Denial, Holder};
use crate::threads::apart;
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

/// The world that a Hello would begin. It comes before any claim, so that a faulty Hello or save disturbs nobody.
pub async fn open(host: &Arc<Host>, hello: &Arc<Hello>) -> Result<HostedWorld, Refusal> {
    if host.only_shows {
        return Err(refusal(
            RefusalKind::BadHello,
            "this server shows a recording or a game's own minds, and takes no body",
        ));
    }
    let (host, hello) = (host.clone(), hello.clone());
    apart(move || HostedWorld::open(&hello, &host.minds(), &host.settings.for_worlds())).await
}

/// `welcomed` is the epoch of a Welcome that the body has had already.
pub async fn attach(
    host: &Arc<Host>,
    hello: Arc<Hello>,
    fresh: HostedWorld,
    welcomed: Option<u64>,
) -> Result<Attached, Refusal> {
    let _turn = host.turns.take(&hello.world_id).await;
    let earlier = host.worlds.get(&hello.world_id).map(|resident| resident.clone());
    let room = earlier.is_none().then(|| host.make_room()).transpose()?;

    let in_memory = earlier.as_ref().map(|resident| resident.tenancy().holder);
    let has_minds = earlier.as_ref().is_some_and(|it| it.tenancy().pending.as_ref().is_none_or(Pending::has_former));
    let claim = Claim::new(&hello, in_memory.filter(|_| has_minds).map(|holder| holder.epoch));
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
        pending::withdraw(earlier).await;
    }

    // A store that has forgotten the world has nothing newer than what its own body left here.
    let is_newest = |mine: Holder| claimed.previous.map_or(mine.is(claim.instance), |last| last.epoch == mine.epoch);
    let since = welcomed.unwrap_or(holder.epoch);
    if let Some(resident) = earlier.clone().filter(|_| has_minds && in_memory.is_some_and(is_newest))
        && resident.state.lock().await.sound
    {
        resident.tenancy().holder = holder;
        let footing = if claim.goes_on {
            go_on(&resident, hello.clone(), true).await?
        } else {
            stand_in(host, &resident, &hello, fresh, since).await?
        };
        return finish(host, resident, &hello, footing).await;
    }
    let room = room.or_else(|| host.unload(&*earlier?)).map_or_else(|| host.make_room(), Ok)?;
    let resident = |state| Arc::new(Resident::new(state, holder, room, host.settings.store.is_some()));
    let (resident, footing) = match claimed.checkpoint {
        Some(checkpoint) => {
            let (state, is_whole) = thaw(host, &hello.world_id, checkpoint).await?;
            let resident = resident(state);
            let footing = go_on(&resident, hello.clone(), is_whole).await?;
            (resident, footing)
        }
        None => {
            let (state, footing) = begin(&hello, fresh, since);
            let resident = resident(state);
            let replaces = !claim.goes_on && claimed.previous.is_some();
            resident.tenancy().pending = replaces.then(|| Pending::new(&hello, None));
            (resident, footing)
        }
    };
    finish(host, resident, &hello, footing).await
}

/// With no store, memory is all that knows of holders.
pub async fn stake(
    host: &Host,
    claim: &Claim,
    in_memory: Option<Holder>,
) -> Result<Result<Claimed, Denial>, StoreError> {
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
    if !holder.is(hello.instance) || hello.epoch > holder.epoch || resident.tenancy().pending.is_some() {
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

/// The minds that the Hello opened.
fn begin(hello: &Hello, fresh: HostedWorld, epoch: u64) -> (State, Footing) {
    let (how, exact) = match hello.opening() {
        Opening::Load => ("load", false),
        Opening::LoadExact => ("load", true),
        _ => ("new", false),
    };
    let mut state = State::new(fresh, Ledger::default());
    let footing = Footing { how, exact, ..start_anew(&mut state, epoch) };
    (state, footing)
}

/// Puts those in the place of a resident's own, which are stored first and kept at hand.
async fn stand_in(
    host: &Host,
    resident: &Resident,
    hello: &Hello,
    fresh: HostedWorld,
    epoch: u64,
) -> Result<Footing, Refusal> {
    store_changes(host, resident).await?;
    let (fresh, footing) = begin(hello, fresh, epoch);
    let mut state = resident.state.lock().await;
    state.ledger.inputs.refuse("the world is being replaced");
    let former = std::mem::replace(&mut *state, fresh);
    resident.tenancy().pending = Some(Pending::new(hello, Some(former)));
    Ok(footing)
}

async fn store_changes(host: &Host, resident: &Resident) -> Result<(), Refusal> {
    if resident.state.lock().await.is_stored() {
        return Ok(());
    }
    upkeep::checkpoint(host, resident).await.map_err(|cause| refusal(RefusalKind::Unavailable, cause))
}

async fn thaw(host: &Arc<Host>, id: &str, bytes: Vec<u8>) -> Result<(State, bool), Refusal> {
    let (host, id) = (host.clone(), id.to_owned());
    apart(move || {
        let bad = |cause| refusal(RefusalKind::BadSave, format!("the stored world `{id}` {cause}"));
        let checkpoint = Checkpoint::from_bytes(&bytes).map_err(bad)?;
        drop(bytes);
        let (world, is_whole) = HostedWorld::thaw(&id, &checkpoint.world, &host.minds(), &host.settings.for_worlds())?;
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
                    if is_unanswered(&hello) {
                        state.ledger.note_welcome(epoch);
                        state.version += 1;
                    }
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

fn is_unanswered(hello: &Hello) -> bool {
    hello.recovery.as_ref().is_none_or(|recovery| recovery.answered == 0)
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

/// A beginning that replaces nothing is stored before the body hears of it: its frames could be replayed on no earlier
/// checkpoint.
async fn finish(
    host: &Arc<Host>,
    resident: Arc<Resident>,
    hello: &Hello,
    footing: Footing,
) -> Result<Attached, Refusal> {
    resident.tenancy().is_transient = hello.transient;
    let is_pending = resident.tenancy().pending.is_some();
    if !is_pending && (footing.how != "exact" || is_unanswered(hello)) {
        store_changes(host, &resident).await?;
    }
    resident.visit(HostedWorld::attached).await.map_err(|cause| refusal(RefusalKind::Quarantined, cause))?;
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

pub fn denied(denial: Denial, world: &str) -> Refusal {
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
