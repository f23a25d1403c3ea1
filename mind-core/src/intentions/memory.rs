//! Keeps an agent within its memory. The estimate follows from its state alone, so that a run repeats.
//!
//! Beliefs are weighed as they come and go. The rest is measured only once enough has happened for it to matter: each
//! step and each arrival counts as the most that it can have added.

use std::cmp::Reverse;

use super::above::Above;
use super::failure;
use super::mind::Mind;
use super::state::Agent;
use crate::effect::{Mail, StackId};
use crate::fault::{Fallible, Fault};
use crate::settings::Limits;
use crate::shared::{AGENT, LEEWAY, MOST, PlanRef, UNREAD, Usage, world_is_full};
use crate::weight::{ENTRY, out_of_memory, weight};

/// About the most that a step leaves behind.
const STEP: u64 = 128;

/// A refusal by the world costs so many steps, so that the frames of one that has run away stay short.
const REFUSAL: u64 = 2_000;

/// The estimate is right to within this fraction of the limit, which an agent full of beliefs also has left to think in.
const SLACK: u64 = 16;

/// Stacks that seem to have doubled to this many bytes, or to their share of the world, may only hold the same terms many times.
const WORTH_A_LOOK: u64 = 1 << 20;

pub(crate) fn plan_weight(plan: &PlanRef) -> u64 {
    ENTRY + if let PlanRef::Added(added, _) = plan { 2048 + 4 * weight(&added.term) } else { 0 }
}

impl<U: Above> Agent<U> {
    /// Whether so many more bytes of beliefs fit, with no need to measure or to tell the ledger.
    #[inline]
    pub fn has_room_for(&self, bytes: u64, limits: &Limits) -> bool {
        self.usage.measured.saturating_add(self.beliefs.weight() + bytes) <= limits.memory.min(self.usage.ceiling)
    }

    /// What is left beside its beliefs.
    #[inline]
    fn room(&self, limits: &Limits) -> u64 {
        limits.memory.saturating_sub(self.beliefs.weight()).max(limits.memory / SLACK)
    }

    /// As [`Mind::afford`], if the bytes fit without measuring. Says whether they did.
    #[inline]
    pub fn take_room(&mut self, bytes: u64, limits: &Limits) -> bool {
        let since = self.usage.since.saturating_add(bytes);
        let whole = self.usage.measured.saturating_add(since).saturating_add(self.beliefs.weight());
        let fits = whole <= limits.memory.min(self.usage.ceiling);
        if fits {
            self.usage.since = since;
        }
        fits
    }
}

impl<U: Above> Mind<'_, U> {
    #[inline]
    fn room(&self) -> u64 {
        self.agent.room(self.limits())
    }

    /// What every agent may be wrong by at once, with little harm to the world's count.
    fn share_of_world(&self) -> u64 {
        self.limits().world_memory / 8 / (self.shared.names.len() as u64 + 1)
    }

    /// Tells the ledger what the agent takes, with `wanted` more bytes if the world has them, which it says.
    #[inline(never)]
    pub fn settle_up(&mut self, wanted: u64) -> bool {
        let (usage, limits, ledger) = (self.agent.usage, self.limits(), &self.shared.ledger);
        if usage.settled != self.shared.frame || usage.since > usage.measured / 8 {
            self.measure(wanted);
            self.agent.usage.settled = self.shared.frame;
        }
        let (usage, beliefs) = (self.agent.usage, self.agent.beliefs.weight());
        let rest = usage.measured.saturating_add(usage.since).min(MOST);
        // Agents share their program's initial beliefs.
        let own =
            AGENT + beliefs.saturating_sub(self.loaded.beliefs.weight()) + rest + UNREAD * self.agent.mail.len() as u64;
        let free = limits.world_memory.saturating_sub((ledger.held() + own).saturating_sub(usage.counted));
        let granted = if wanted <= free { wanted } else { 0 };
        ledger.count(&mut self.agent.usage, own + granted);

        let leeway = self.share_of_world().clamp(LEEWAY.0, LEEWAY.1).max(usage.measured / 4).min(free - granted);
        self.agent.usage.ceiling = (beliefs + rest + granted).saturating_add(leeway);
        granted == wanted
    }

    /// Looks into the stacks' terms only if that may matter, and then gives each stack's bytes.
    fn measure(&mut self, wanted: u64) -> Vec<(StackId, u64)> {
        let others = self.agent.queues_weight() + self.out.store.as_ref().map_or(0, |store| store.bytes());
        let ((before, apart_before), apart) = (self.agent.usage.stacks, self.agent.stacks_weight());
        let mut bytes = apart.min(before.saturating_add(apart.saturating_sub(apart_before)));
        let (mut stacks, mut frame) = (Vec::new(), 0);
        let is_suspect = bytes > before.saturating_mul(2).max(WORTH_A_LOOK.min(self.share_of_world()));
        if others + bytes + wanted > self.room() || is_suspect {
            (stacks, frame) = (self.agent.weigh_stacks(self.limits().memory / SLACK), self.shared.frame);
            bytes = stacks.iter().map(|(_, bytes)| bytes).sum();
        }
        self.agent.usage =
            Usage { measured: others + bytes, frame, since: 0, stacks: (bytes, apart), ..self.agent.usage };
        stacks
    }

    /// Whether the last measure is too old or too rough to refuse anything by.
    fn is_measure_stale(&self) -> bool {
        self.agent.usage.frame != self.shared.frame || self.agent.usage.since >= self.limits().memory / SLACK
    }

    /// Makes room for an event, a message, a timer, an action or a plan.
    #[inline]
    pub fn afford(&mut self, bytes: u64) -> Fallible {
        if self.agent.take_room(bytes, self.limits()) { Ok(()) } else { self.afford_closely(bytes) }
    }

    #[inline(never)]
    fn afford_closely(&mut self, bytes: u64) -> Fallible {
        let usage = self.agent.usage;
        if usage.measured.saturating_add(usage.since).saturating_add(bytes) > self.room() && self.is_measure_stale() {
            self.measure(bytes);
        }
        if self.agent.usage.measured.saturating_add(bytes) > self.room() {
            return Err(out_of_memory(self.limits().memory));
        }
        if !self.settle_up(bytes) {
            return Err(self.refusal());
        }
        self.agent.usage.since = self.agent.usage.since.saturating_add(bytes);
        Ok(())
    }

    #[inline]
    pub fn afford_belief(&mut self, bytes: u64) -> Fallible {
        if self.agent.has_room_for(bytes, self.limits()) { Ok(()) } else { self.afford_belief_closely(bytes) }
    }

    #[inline(never)]
    fn afford_belief_closely(&mut self, bytes: u64) -> Fallible {
        let limits = self.limits();
        let fits =
            |agent: &Agent<_>| agent.usage.measured.saturating_add(agent.beliefs.weight() + bytes) <= limits.memory;
        if !(fits(self.agent) || self.is_measure_stale() && (self.measure(bytes), fits(self.agent)).1) {
            return Err(out_of_memory(limits.memory));
        }
        if self.settle_up(bytes) { Ok(()) } else { Err(self.refusal()) }
    }

    #[cold]
    fn refusal(&mut self) -> Fault {
        self.out.steps += REFUSAL;
        world_is_full(self.limits())
    }

    /// A message is about to become beliefs or events.
    pub fn note_read(&mut self, mail: &Mail) {
        let usage = &mut self.agent.usage;
        let bytes = ENTRY + weight(&mail.content);
        usage.since = usage.since.saturating_sub(bytes.saturating_sub(usage.measured));
        usage.measured = usage.measured.saturating_sub(bytes);
    }

    /// Counts what leaves in this frame, which is written out in full on its way to the body.
    pub fn afford_to_send(&mut self, bytes: u64) -> Fallible {
        let sent = self.out.sent.saturating_add(bytes);
        if sent > self.limits().memory {
            return Err(out_of_memory(self.limits().memory));
        }
        // The ledger hears of whole kilobytes.
        let news = ((sent >> 10) - (self.out.sent >> 10)) << 10;
        if news > 0 && !self.shared.ledger.send(news, self.limits()) {
            return Err(self.refusal());
        }
        self.out.sent = sent;
        Ok(())
    }

    /// Between two turns: fails the largest stacks if the agent has outgrown its memory.
    #[inline]
    pub fn look_after_memory(&mut self, steps: u64) {
        let usage = &mut self.agent.usage;
        usage.since = usage.since.saturating_add(steps.saturating_mul(STEP));
        let most = usage.measured.saturating_add(usage.since).saturating_add(self.agent.beliefs.weight());
        if most > usage.ceiling.saturating_add(64 * STEP).min(self.shared.settings.limits.memory) {
            self.look_closely();
        }
    }

    #[inline(never)]
    fn look_closely(&mut self) {
        let Usage { measured, since, .. } = self.agent.usage;
        if since >= self.limits().memory / SLACK && measured.saturating_add(since) > self.room() {
            self.shed_stacks();
        }
        self.settle_up(0);
        // Stacks and collections grow without asking.
        if self.agent.usage.measured > measured && self.shared.ledger.is_overdrawn(self.limits()) {
            let stacks = self.agent.weigh_stacks(self.limits().memory / SLACK);
            let largest = stacks.into_iter().max_by_key(|(id, bytes)| (*bytes, *id));
            largest.into_iter().for_each(|(id, _)| failure::fail(self, id, world_is_full(self.limits())));
        }
    }

    #[cold]
    fn shed_stacks(&mut self) {
        let (mut stacks, limit) = (self.measure(0), self.limits().memory);
        stacks.sort_by_key(|(id, bytes)| (Reverse(*bytes), Reverse(*id)));
        let mut left = self.agent.usage.stacks.0;
        for (id, bytes) in stacks {
            if self.agent.usage.measured <= self.room() || left <= limit / SLACK {
                break;
            }
            failure::fail(self, id, out_of_memory(limit));
            left -= bytes;
            self.agent.usage.measured = self.agent.usage.measured.saturating_sub(bytes);
        }
    }
}
