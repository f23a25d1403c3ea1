//! An agent's own time. What falls due between two frames happens in order, each thing at its own time, so that the
//! size of a step changes nothing. Only actions wait for the frame, as the body cannot start them any earlier.

use crate::inspect::seconds;
use crate::mind::Mind;
use crate::query::POLLED;

/// How many budgets of steps an agent has in one frame for the time before it. With more to do it falls behind the
/// world, and catches up in the next frames.
const BUDGETS: u64 = 10;
/// One that would need more frames than this to catch up skips the rest.
const MOST_FRAMES: u64 = 1_000;
/// A polled condition is checked this often within a long step, and at most this many times.
const POLLING_TIME: u64 = 1_000;
const MOST_POLLS: u64 = 3_000;

impl Mind<'_> {
    #[inline]
    pub fn now(&self) -> u64 {
        self.out.now
    }

    /// The time after a delay.
    pub fn after(&self, delay: u64) -> u64 {
        self.now().saturating_add(delay)
    }

    /// Brings emotions and polled conditions up to now.
    pub fn catch_up(&mut self) {
        if !self.agent.feelings.is_empty() {
            self.cross_thresholds();
        }
        self.touch(POLLED);
    }

    /// Thinks at each moment after `last_frame`, and before this frame, at which something was due.
    pub fn live_through_step(&mut self, last_frame: u64) {
        if self.agent.pause().is_some() {
            return;
        }
        let behind = self.agent.more.as_mut().and_then(|more| more.behind.take());
        let (began, end) = (behind.unwrap_or(last_frame), self.shared.now);
        let polling_time = POLLING_TIME.max((end - began) / MOST_POLLS);
        let (mut left, mut moments) = (self.limits().steps.saturating_mul(BUDGETS), 0);
        (self.out.now, self.out.is_between_frames) = (began, true);
        while let Some(moment) = self.next_moment(polling_time).filter(|moment| *moment < end) {
            if self.agent.pause().is_some() {
                break;
            }
            if left == 0 {
                // One moment that takes it all is an endless loop, which no number of frames would get past.
                if moments > 1 {
                    self.fall_behind(began);
                }
                break;
            }
            (self.out.now, moments) = (moment, moments + 1);
            self.catch_up();
            let mut is_busy = true;
            while is_busy && left > 0 {
                (self.out.steps, self.out.has_yielded) = (0, false);
                is_busy = self.think_now();
                left = left.saturating_sub(self.out.steps + 1);
            }
        }
        self.out.is_between_frames = false;
    }

    /// A timer that was set for no delay at all waits for whatever comes next, as it waits for the next frame.
    fn next_moment(&mut self, polling_time: u64) -> Option<u64> {
        let (now, poll) = (self.now(), self.is_polled().then(|| self.after(polling_time)));
        let timer = self.agent.more.as_ref().and_then(|more| more.timers.first_after(now));
        let crossings = self.agent.feelings.iter_mut().filter_map(|feeling| feeling.next_crossing());
        crossings.filter(|time| *time > now).chain(timer).chain(poll).min()
    }

    fn fall_behind(&mut self, began: u64) {
        let (now, rest) = (self.now(), self.shared.now - self.now());
        if rest / MOST_FRAMES <= now - began {
            self.agent.more().behind = Some(now);
            return;
        }
        self.report(format!(
            "warning: its timers fall due too often to keep up with world time, so it skips {}\n  \
             hint: wait longer in its loops, or wait for a condition",
            seconds(rest)
        ));
    }
}
