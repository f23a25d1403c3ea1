//! An agent's own time. What falls due between two frames happens in order, each thing at its own time, so that the
//! size of a step changes nothing. Only actions wait for the frame, as the body cannot start them any earlier.

use super::{Mind, interest, thinking};
use crate::beliefs::POLLED;
use crate::emotions::changes;
use crate::words::seconds;

/// How many budgets of steps an agent has in one frame for the time before it. With more to do it falls behind the
/// world, and catches up in the next frames.
const BUDGETS: u64 = 10;
/// One that would need more frames than this to catch up skips the rest.
const MOST_FRAMES: u64 = 1_000;
/// A polled condition is checked this often within a long step, and at most this many times.
const POLLING_TIME: u64 = 1_000;
const MOST_POLLS: u64 = 3_000;

/// Brings emotions and polled conditions up to now.
pub fn catch_up(mind: &mut Mind) {
    if mind.agent.has_feelings() {
        changes::cross_thresholds(mind);
    }
    mind.touch(POLLED);
}

/// Thinks at each moment after `last_frame`, and before this frame, at which something was due.
pub fn live_through_step(mind: &mut Mind, last_frame: u64) -> u64 {
    if mind.agent.pause().is_some() {
        return 0;
    }
    let behind = mind.agent.more.as_mut().and_then(|more| more.behind.take());
    let (began, end) = (behind.unwrap_or(last_frame), mind.shared.now);
    let polling_time = POLLING_TIME.max((end - began) / MOST_POLLS);
    let budget = mind.limits().steps.saturating_mul(BUDGETS);
    let (mut left, mut moments) = (budget, 0);
    (mind.out.now, mind.out.is_between_frames) = (began, true);
    while let Some(moment) = next_moment(mind, polling_time).filter(|moment| *moment < end) {
        if mind.agent.pause().is_some() {
            break;
        }
        if left == 0 {
            // One moment that takes it all is an endless loop, which no number of frames would get past.
            if moments > 1 {
                fall_behind(mind, began);
            }
            break;
        }
        (mind.out.now, moments) = (moment, moments + 1);
        catch_up(mind);
        let mut is_busy = true;
        while is_busy && left > 0 {
            (mind.out.steps, mind.out.has_yielded) = (0, false);
            is_busy = thinking::think_now(mind);
            left = left.saturating_sub(mind.out.steps + 1);
        }
    }
    mind.out.is_between_frames = false;
    budget - left
}

/// For an agent that has been out of its world since this time, perhaps with something left to think about.
pub fn live_since(mind: &mut Mind, time: u64) {
    let began = mind.agent.more.as_ref().and_then(|more| more.behind).unwrap_or(time);
    if began < mind.shared.now {
        (mind.out.now, mind.out.is_between_frames) = (began, true);
        thinking::think_now(mind);
        mind.out.is_between_frames = false;
        live_through_step(mind, began);
    }
}

/// A timer that was set for no delay at all waits for whatever comes next, as it waits for the next frame.
fn next_moment(mind: &mut Mind, polling_time: u64) -> Option<u64> {
    let (now, poll) = (mind.now(), interest::is_polled(mind).then(|| mind.after(polling_time)));
    let timer = mind.agent.more.as_ref().and_then(|more| more.timers.first_after(now));
    let crossings = mind.agent.crossings();
    crossings.filter(|time| *time > now).chain(timer).chain(poll).min()
}

fn fall_behind(mind: &mut Mind, began: u64) {
    let (now, rest) = (mind.now(), mind.shared.now - mind.now());
    if rest / MOST_FRAMES <= now - began {
        mind.agent.more().behind = Some(now);
        return;
    }
    mind.report(format!(
        "warning: its timers fall due too often to keep up with world time, so it skips {}\n  \
             hint: wait longer in its loops, or wait for a condition",
        seconds(rest)
    ));
}
