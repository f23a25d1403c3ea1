//! Reads a parked mind, and brings it back.

use std::cell::RefCell;
use std::ffi::c_char;

use body_client::Spawn;

use crate::agents::admit;
use crate::foreign::{Lent, Out, list, optional_text};
use crate::handles::{MwAgent, MwWorld, with};
use crate::status::{Done, MwStatus, bad_argument, guard};

/// Who a parked mind is, as in its `MwSpawn`.
#[repr(C)]
pub struct MwParked {
    pub name: *const c_char,
    pub mind: *const c_char,
    /// Empty for none.
    pub body: *const c_char,
}

thread_local! {
    static READ: RefCell<Lent> = RefCell::default();
}

/// Brings a parked agent back under its name, in any world. `body` is a kind of body, or null for the one that it had. If
/// its minds refuse it, a problem says why, and it stands idle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mw_unpark(
    world: MwWorld,
    parked: *const u8,
    bytes: usize,
    body: *const c_char,
    agent: *mut MwAgent,
) -> MwStatus {
    with(world, |world| unsafe {
        let (agent, mut spawn) = (Out::needed("agent", agent)?, read(parked, bytes)?);
        if let Some(body) = optional_text("body", body)? {
            spawn.body = body.into();
        }
        agent.give(admit(world, spawn)?);
        Ok(())
    })
}

/// Says who a parked mind is. The pointers last until this thread's next `mw_read_parked`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mw_read_parked(parked: *const u8, bytes: usize, who: *mut MwParked) -> MwStatus {
    guard(|| {
        let (who, Spawn { name, mind, body, .. }) = unsafe { (Out::needed("who", who)?, read(parked, bytes)?) };
        READ.with_borrow_mut(|lent| {
            lent.clear();
            who.give(MwParked { name: lent.text(&name), mind: lent.text(&mind), body: lent.text(&body) });
        });
        Ok(())
    })
}

unsafe fn read(parked: *const u8, bytes: usize) -> Done<Spawn> {
    Spawn::unpark(unsafe { list("parked", parked, bytes) }?)
        .map_err(|error| bad_argument(format!("`parked` cannot be read as a parked mind: {error}")))
}
