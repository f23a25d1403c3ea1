//! A Hello with a save is welcomed before it takes the world over, so a load that is given up has changed nothing.
//! Whoever holds the world plays on until the load's first frame.

use std::sync::Arc;

use dashmap::DashMap;
use mind_host::edge::refusal;
use mindwire_proto::v1::{Hello, Refusal, RefusalKind};
use tokio::sync::OwnedSemaphorePermit;

use crate::attach::{denied, stake};
use crate::host::Host;
use crate::resident::Line;
use crate::store::{Claim, Denial, Holder};

/// The loads that wait for their first frame. Each has a world in memory, so there is one for each id at most.
#[derive(Default)]
pub struct Loads(DashMap<String, (Holder, Arc<Line>)>);

/// A load's place among them.
pub struct Reservation<'a> {
    loads: &'a Loads,
    world: String,
    /// For its Welcome. No other body will get it.
    pub epoch: u64,
    pub line: Arc<Line>,
    _room: Option<OwnedSemaphorePermit>,
}

/// Refuses what could not attach now.
pub async fn reserve<'a>(host: &'a Host, hello: &Hello) -> Result<Reservation<'a>, Refusal> {
    let world = hello.world_id.clone();
    let _turn = host.turns.take(&world).await;
    let in_memory = host.worlds.get(&world).map(|resident| resident.tenancy().holder);
    let earlier = host.loads.0.get(&world).map(|load| load.clone());
    let room = (in_memory.is_none() && earlier.is_none()).then(|| host.make_room()).transpose()?;

    let claim = Claim { reserves: true, ..Claim::new(hello, None) };
    let known = [in_memory, earlier.as_ref().map(|(holder, _)| *holder)];
    if known.into_iter().any(|holder| claim.judge(holder) == Err(Denial::Stale)) {
        return Err(denied(Denial::Stale, &world));
    }
    let claimed = stake(host, &claim, in_memory).await;
    let claimed = claimed.map_err(|error| refusal(RefusalKind::Unavailable, error.to_string()))?;
    let epoch = claimed.map_err(|denial| denied(denial, &world))?.epoch;
    if let Some((holder, line)) = earlier {
        line.cut(denied(if holder.is(claim.instance) { Denial::Stale } else { Denial::Superseded }, &world));
    }
    let line = Arc::<Line>::default();
    host.loads.0.insert(world.clone(), (claim.holder(epoch), line.clone()));
    Ok(Reservation { loads: &host.loads, world, epoch, line, _room: room })
}

impl Drop for Reservation<'_> {
    fn drop(&mut self) {
        self.loads.0.remove_if(&self.world, |_, (_, line)| Arc::ptr_eq(line, &self.line));
    }
}
