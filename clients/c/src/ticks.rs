//! Ticks, saves and loads: each is begun, and then polled to its end.

use std::time::{Duration, Instant};

use body_client::{AgentId, Event, Outcome, Pace};

use crate::events::{MwEvent, MwOutcome, lend_event};
use crate::foreign::{Out, list};
use crate::handles::{self, MwAgent, MwWorld, with};
use crate::status::{Done, MwStatus, bad_argument, guard};
use crate::terms::{MwTerm, fact, facts, term};

/// As the time that a poll or a pursuit may wait: until a server answers.
pub const MW_FOREVER: u32 = 0xffff_ffff;

/// Whether a tick waits for the minds.
#[repr(u32)]
#[expect(dead_code, reason = "it is for the header: a caller's number is checked before it is trusted")]
pub enum MwPace {
    /// One frame, and no waiting. A server's answer takes effect in a later tick, and that of minds in the process in this one.
    RealTime,
    /// It waits for the answer, and for a server, so that a run repeats exactly. Atomic actions, cancels and queries take
    /// no world time, for up to 8 frames in a tick.
    Lockstep,
}

/// How a world stands.
#[repr(C)]
pub struct MwState {
    /// World time in seconds: the sum of all ticks, and the only clock that minds have. A load sets it back.
    pub time: f64,
    /// How many ticks have begun.
    pub tick: u64,
    /// Whether minds were there at the last poll.
    pub is_attached: bool,
}

pub fn duration(seconds: f64) -> Done<f64> {
    if !(0.0..f64::INFINITY).contains(&seconds) {
        return Err(bad_argument(format!("time is in seconds from 0 up, and {seconds} is not")));
    }
    Ok(seconds)
}

pub fn patience(wait_ms: u32) -> Duration {
    if wait_ms == MW_FOREVER { Duration::MAX } else { Duration::from_millis(wait_ms.into()) }
}

/// Begins a tick of so many seconds, at an `MwPace`. Move your running actions on, and then poll until
/// `MW_EVENT_KIND_DONE`.
///
/// If the last lockstep tick is not over, lockstep goes on with that and adds no time. `is_new`, unless null, says which.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mw_tick(world: MwWorld, seconds: f64, pace: u32, is_new: *mut bool) -> MwStatus {
    with(world, |world| {
        let known = [Pace::RealTime, Pace::Lockstep].get(pace as usize);
        let pace = *known.ok_or_else(|| bad_argument(format!("{pace} is no MwPace")))?;
        let seconds = duration(seconds)?;
        world.check()?;
        unsafe { Out::optional(is_new) }.give(world.tick(seconds, pace));
        Ok(())
    })
}

/// Gives the next event, and waits this long at most for a server. Any other function may be called between two polls.
/// The event's pointers last until the next poll of this world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mw_poll(world: MwWorld, wait_ms: u32, event: *mut MwEvent) -> MwStatus {
    guard(|| {
        let (event, mut began) = (unsafe { Out::needed("event", event) }?, None);
        loop {
            let mut wait = None;
            let found = handles::visit(world, |open| {
                open.event.clear();
                let polled = open.world.poll()?;
                if polled == Event::Waiting {
                    let left = patience(wait_ms).saturating_sub(began.get_or_insert_with(Instant::now).elapsed());
                    wait = (!left.is_zero()).then(|| (open.world.bell(), left));
                }
                Ok(lend_event(polled, &mut open.event))
            })?;
            if let Some((bell, left)) = wait {
                bell.wait(left);
            } else if let Some(found) = found {
                event.give(found);
                return Ok(());
            }
        }
    })
}

/// Says how an action has ended, as an `MwOutcome`. A failure has a `reason`, which the program sees as `reason(R)`.
///
/// A report on an action that is over is ignored. An open action that has succeeded lasts until it is cancelled, and then
/// is stopped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mw_report(
    world: MwWorld,
    agent: MwAgent,
    id: u64,
    outcome: u32,
    reason: *const MwTerm,
) -> MwStatus {
    with(world, |world| {
        let outcome = match outcome {
            _ if outcome == MwOutcome::Succeeded as u32 => Outcome::Succeeded,
            _ if outcome == MwOutcome::Failed as u32 => {
                Outcome::Failed(fact("reason", unsafe { term("reason", reason) }?)?)
            }
            _ if outcome == MwOutcome::Cancelled as u32 => Outcome::Cancelled,
            _ => return Err(bad_argument(format!("{outcome} is no MwOutcome"))),
        };
        world.report(AgentId(agent), id, outcome);
        Ok(())
    })
}

/// Answers the query that the last poll gave, best first. Candidates that do not match are left out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mw_answer(world: MwWorld, candidates: *const MwTerm, count: usize) -> MwStatus {
    with(world, |world| unsafe { facts("candidates", candidates, count) }.map(|candidates| world.answer(&candidates)))
}

/// Begins a save between two ticks. Poll until `MW_EVENT_KIND_DONE`, and then save the game's own state.
///
/// With `in_ticks` it only asks the next tick's frame for one, for a game that must not wait for a server. Then save the
/// game's state at the `MW_EVENT_KIND_SENSE` that says so, and go on with the ticks until `MW_EVENT_KIND_SAVED`.
#[unsafe(no_mangle)]
pub extern "C" fn mw_save(world: MwWorld, in_ticks: bool) -> MwStatus {
    with(world, |world| {
        if in_ticks {
            world.request_save()
        } else {
            world.save()
        }
        Ok(())
    })
}

/// Begins a load between two ticks, to be polled until `MW_EVENT_KIND_DONE`. With `in_ticks` it goes on in the next ticks.
///
/// Each agent gets the saved mind of its name, at the next frame or whenever it is spawned, and the actions that were
/// running start again.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mw_load(world: MwWorld, save: *const u8, bytes: usize, in_ticks: bool) -> MwStatus {
    with(world, |world| {
        let save = unsafe { list("save", save, bytes) }?;
        if in_ticks {
            world.request_load(save)
        } else {
            world.load(save)
        }
        Ok(())
    })
}

/// Gives up a load that has not been accepted yet. The world goes on as it was.
#[unsafe(no_mangle)]
pub extern "C" fn mw_abandon_load(world: MwWorld) -> MwStatus {
    with(world, |world| {
        world.abandon_load();
        Ok(())
    })
}

/// How a world stands.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mw_state(world: MwWorld, state: *mut MwState) -> MwStatus {
    with(world, |world| {
        let now = MwState { time: world.time(), tick: world.ticks(), is_attached: world.is_attached() };
        unsafe { Out::needed("state", state) }.map(|state| state.give(now))
    })
}
