//! The game takes a body for a while, as for a cutscene.

use crate::foreign::Out;
use crate::handles::{MwAgent, MwWorld, living, with};
use crate::status::MwStatus;

/// Gives the game an agent's body at once. Its mind still perceives, but starts nothing, and its time limits stand still.
/// Its actions stop: the next poll tells of each, so stop them yourself if the game is paused.
#[unsafe(no_mangle)]
pub extern "C" fn mw_possess(world: MwWorld, agent: MwAgent) -> MwStatus {
    with(world, |world| living(world, agent).map(|agent| world.possess(agent)))
}

/// Gives a body back to its mind, which goes on where it was. If it is not possessed, nothing changes.
#[unsafe(no_mangle)]
pub extern "C" fn mw_release(world: MwWorld, agent: MwAgent) -> MwStatus {
    with(world, |world| living(world, agent).map(|agent| world.release(agent)))
}

/// Says whether the game has an agent's body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mw_is_possessed(world: MwWorld, agent: MwAgent, is_possessed: *mut bool) -> MwStatus {
    with(world, |world| {
        unsafe { Out::needed("is_possessed", is_possessed) }?.give(world.is_possessed(living(world, agent)?));
        Ok(())
    })
}
