//! Keeps an agent within its memory. The estimate follows from its state alone, so that a run repeats.
//!
//! Beliefs are weighed as they come and go. The rest is measured only once enough has happened for it to matter: each
//! step and each arrival counts as the most that it can have added.

use std::cmp::Reverse;

use mind_lang::Term;
use mind_lang::ir::TermTable;
use serde::{Deserialize, Serialize};

use crate::agent::{Agent, Timer};
use crate::bdi::{EventKind, Mail, PlanRef, Stack, StackId};
use crate::fault::{Fallible, Fault, over_limit};
use crate::mind::Mind;

/// The bytes of a list's cell, and about those of any other part of a term.
pub(crate) const PART: u64 = 48;
/// A belief of this many parts is worth looking for among the stacks' terms.
const LARGE: u32 = 1024;
/// About the most that a step leaves behind.
const STEP: u64 = 128;
/// What a message, an event or a timer takes beside its term.
pub(crate) const ENTRY: u64 = 96;
/// The estimate is right to within this fraction of the limit, which an agent full of beliefs also has left to think in.
const SLACK: u64 = 16;

/// What an agent takes beside its beliefs.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Usage {
    measured: u64,
    /// The number of the frame in which it was measured.
    frame: u64,
    /// The most that can have been added.
    since: u64,
}

/// The bytes of a term, as if it shared nothing.
#[inline]
pub(crate) fn weight(term: &Term) -> u64 {
    let inner = |part: &Term| match (part, u64::from(part.shape().size)) {
        (Term::Atom(_) | Term::Number(_) | Term::Var(_) | Term::Nil, 1) => 0,
        (Term::String(text), _) => PART + text.len() as u64,
        (_, size) => PART * size,
    };
    match term {
        Term::Struct(s) if s.name().extra_size() == 0 => {
            64 + inner(s.annotations()) + s.args().iter().map(|arg| 16 + inner(arg)).sum::<u64>()
        }
        _ => inner(term),
    }
}

pub(crate) fn plan_weight(plan: &PlanRef) -> u64 {
    ENTRY + if let PlanRef::Added(added, _) = plan { 2048 + 4 * weight(&added.term) } else { 0 }
}

#[cold]
pub(crate) fn out_of_memory(limit: u64) -> Fault {
    over_limit(limit, "bytes of memory for one agent")
}

impl Stack {
    fn terms(&self) -> impl Iterator<Item = &Term> {
        let loops = self.loops.iter().flat_map(|inner| &inner.search.pending).map(|(values, _)| values);
        self.vars.iter().chain(self.frames.iter().map(|frame| &frame.goal)).chain(loops)
    }

    fn terms_mut(&mut self) -> impl Iterator<Item = &mut Term> {
        let loops = self.loops.iter_mut().flat_map(|inner| &mut inner.search.pending).map(|(values, _)| values);
        self.vars.iter_mut().chain(self.frames.iter_mut().map(|frame| &mut frame.goal)).chain(loops)
    }

    fn bare_weight(&self) -> u64 {
        (512 + 64 * self.frames.len() + 16 * self.terms().count()) as u64
    }
}

impl Agent {
    /// The bytes of all but its beliefs, its collections and its stacks.
    fn queues_weight(&self) -> u64 {
        let events = self.events.iter().map(|event| match &event.kind {
            EventKind::New(_, literal, _) => literal,
            EventKind::Posted(_) => &Term::Nil,
        });
        let timers = self.more.iter().flat_map(|more| more.timers.0.values()).map(|timer| match timer {
            Timer::Raise(_, term) | Timer::Deadline(_, term) => term,
            _ => &Term::Nil,
        });
        let (mail, actions) =
            (self.mail.iter().map(|mail| &mail.content), self.actions().iter().map(|action| &action.term));
        let plans = self.own_plans().into_iter().flat_map(|own| own.before.iter().chain(&own.after));
        let terms = events.chain(timers).chain(mail).chain(actions);
        terms.map(|term| ENTRY + weight(term)).chain(plans.map(|own| plan_weight(&own.plan))).sum()
    }

    /// The bytes of each stack. A plan that recurses over a list holds it many times over, so equal parts count once,
    /// and are made one if that is worth the work.
    fn weigh_stacks(&mut self, limit: u64) -> Vec<(StackId, u64)> {
        let ids = self.stacks.ids();
        let apart =
            |id: &StackId| (*id, self.stacks[*id].bare_weight() + self.stacks[*id].terms().map(weight).sum::<u64>());
        let weights: Vec<_> = ids.iter().map(apart).collect();
        if total(&weights) < limit / SLACK {
            return weights;
        }
        let (mut table, mut numbers, mut weights) = (TermTable::default(), Vec::new(), Vec::new());
        let beliefs = self.beliefs.tables().into_iter().flat_map(|table| table.iter()).map(|belief| &belief.clause);
        beliefs.filter(|clause| clause.shape().size >= LARGE).for_each(|clause| _ = table.add(clause));
        let among_beliefs = table.repeated_bytes();
        for stack in ids.iter().map(|id| &self.stacks[*id]) {
            let before = table.bytes();
            numbers.push(stack.terms().map(|term| table.add(term)).collect::<Vec<_>>());
            weights.push((stack.id, stack.bare_weight() + table.bytes() - before));
        }
        if table.repeated_bytes() - among_beliefs > limit / SLACK
            && let Ok(shared) = TermTable::terms(table.into_rows())
        {
            for (id, numbers) in ids.into_iter().zip(numbers) {
                self.stacks[id].terms_mut().zip(numbers).for_each(|(term, at)| *term = shared[at as usize].clone());
            }
        }
        weights
    }
}

fn total(stacks: &[(StackId, u64)]) -> u64 {
    stacks.iter().map(|(_, bytes)| bytes).sum()
}

impl Mind<'_> {
    /// What is left beside its beliefs.
    #[inline]
    fn room(&self) -> u64 {
        let limit = self.limits().memory;
        limit.saturating_sub(self.agent.beliefs.weight()).max(limit / SLACK)
    }

    #[cold]
    fn measure(&mut self) -> Vec<(StackId, u64)> {
        let stacks = self.agent.weigh_stacks(self.limits().memory);
        let collections = self.out.store.as_ref().map_or(0, |store| store.bytes());
        let measured = self.agent.queues_weight() + collections + total(&stacks);
        self.agent.usage = Usage { measured, frame: self.shared.frame, since: 0 };
        stacks
    }

    /// Whether the last measure is too old to refuse anything by.
    fn is_measure_stale(&self) -> bool {
        self.agent.usage.frame != self.shared.frame || self.agent.usage.since >= self.limits().memory / SLACK
    }

    /// Makes room for an event, a message, a timer, an action or a plan.
    #[inline]
    pub fn afford(&mut self, bytes: u64) -> Fallible {
        let Usage { measured, since, .. } = self.agent.usage;
        if measured.saturating_add(since).saturating_add(bytes) > self.room() {
            if self.is_measure_stale() {
                self.measure();
            }
            if self.agent.usage.measured.saturating_add(bytes) > self.room() {
                return Err(out_of_memory(self.limits().memory));
            }
        }
        self.agent.usage.since = self.agent.usage.since.saturating_add(bytes);
        Ok(())
    }

    #[inline]
    pub fn can_believe(&mut self, bytes: u64) -> bool {
        let fits = |mind: &Self| {
            mind.agent.usage.measured.saturating_add(mind.agent.beliefs.weight() + bytes) <= mind.limits().memory
        };
        fits(self) || self.is_measure_stale() && (self.measure(), fits(self)).1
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
        self.out.sent = sent;
        Ok(())
    }

    /// Between two turns: frees collections, and fails the largest stacks if the agent has outgrown its memory.
    #[inline]
    pub fn look_after_memory(&mut self, steps: u64) {
        if self.out.store.as_ref().is_some_and(|store| store.is_sweep_due()) {
            self.sweep_collections();
        }
        let usage = &mut self.agent.usage;
        usage.since = usage.since.saturating_add(steps.saturating_mul(STEP));
        let (since, most) = (usage.since, usage.measured.saturating_add(usage.since));
        if since >= self.limits().memory / SLACK && most > self.room() {
            self.shed_stacks();
        }
    }

    #[cold]
    fn shed_stacks(&mut self) {
        let (mut stacks, limit) = (self.measure(), self.limits().memory);
        stacks.sort_by_key(|(id, bytes)| (Reverse(*bytes), Reverse(*id)));
        let mut left = total(&stacks);
        for (id, bytes) in stacks {
            if self.agent.usage.measured <= self.room() || left <= limit / SLACK {
                break;
            }
            self.fail(id, out_of_memory(limit));
            left -= bytes;
            self.agent.usage.measured = self.agent.usage.measured.saturating_sub(bytes);
        }
    }
}
