//! Keeps the world as a whole within its limits on agents and memory.

use mind_lang::ir::Name;
use triomphe::Arc;

use super::World;
use crate::agent::Mind;
use crate::shared::{AGENT, world_is_full};

/// So many agents are weighed again in each frame of a world that is half full.
const WEIGHED: usize = 1024;

/// Whether another agent may come. One that takes a dormant mind's name takes its place too.
pub(super) fn check_room_for(world: &World, name: &Name) -> Result<(), String> {
    let (limits, dormant) = (&world.shared.settings.limits, world.dormant.len());
    let why = if world.ids.len() + dormant - usize::from(world.dormant.contains_key(name)) >= limits.agents {
        format!("this passes the limit of {} agents in a world", limits.agents)
    } else if world.shared.ledger.free(limits) < AGENT {
        world_is_full(limits).message.clone()
    } else {
        return Ok(());
    };
    Err(if dormant == 0 { why } else { format!("{why}; {dormant} are dormant, which the game can forget") })
}

/// An agent tells the ledger when it grows. That one has shrunk is found here, once it matters.
#[inline]
pub(super) fn look_after_memory(world: &mut World) {
    world.shared.ledger.begin_frame();
    let limits = &world.shared.settings.limits;
    if world.shared.ledger.free(limits) < limits.world_memory / 2 {
        weigh_some(world);
    }
}

#[cold]
fn weigh_some(world: &mut World) {
    let batches = world.places.len().div_ceil(WEIGHED).max(1);
    let batch = world.places.chunks_mut(WEIGHED).nth((world.shared.frame % batches as u64) as usize);
    for seat in batch.into_iter().flatten().flatten().map(Arc::make_mut) {
        Mind::with(&mut seat.agent, &world.shared, &mut world.workspace, |mind| _ = mind.settle_up(0));
    }
}
