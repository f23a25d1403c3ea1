//! What an agent's queues and stacks weigh.

use mind_lang::Term;
use mind_lang::ir::TermTable;

use super::above::Above;
use super::census::Census;
use super::events::EventKind;
use super::memory::plan_weight;
use super::pause::Pause;
use super::stack::Stack;
use super::state::Agent;
use super::timers::Timer;
use crate::effect::StackId;
use crate::weight::{ENTRY, STACK, weight};

/// A belief of this many parts is worth looking for among the stacks' terms.
const LARGE: u32 = 1024;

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
        STACK + (64 * self.frames.len() + 16 * self.terms().count()) as u64
    }
}

impl<U: Above> Agent<U> {
    /// The bytes of all but its beliefs, its collections and its stacks.
    pub(super) fn queues_weight(&self) -> u64 {
        let events = self.events.iter().map(|event| match &event.kind {
            EventKind::New(_, literal, _) => literal,
            EventKind::Posted(_) => &Term::Nil,
        });
        let timers = self.more.iter().flat_map(|more| more.timers.values()).map(|timer| match timer {
            Timer::Raise(_, term) | Timer::Deadline(_, term) | Timer::Fade(term, _) => term,
            _ => &Term::Nil,
        });
        let mail = self.mail.iter().map(|mail| &mail.content);
        let plans = self.own_plans().into_iter().flat_map(|own| own.before.iter().chain(&own.after));
        let terms = events.chain(timers).chain(mail);
        terms.map(|term| ENTRY + weight(term)).chain(plans.map(|own| plan_weight(&own.plan))).sum::<u64>()
            + self.upper().map_or(0, U::weight)
            + self.pause().map_or(0, Pause::weight)
    }

    /// The bytes of its stacks, if their terms shared nothing.
    pub(super) fn stacks_weight(&self) -> u64 {
        self.stacks.iter().map(|stack| stack.bare_weight() + stack.terms().map(weight).sum::<u64>()).sum()
    }

    /// The bytes of each stack. A plan that recurses over a list holds it many times over, so equal parts count once,
    /// and are made one if they take more than `spare`.
    pub(super) fn weigh_stacks(&mut self, spare: u64) -> Vec<(StackId, u64)> {
        let mut census = Census::default();
        let beliefs = self.beliefs.tables().into_iter().flat_map(|table| table.iter()).map(|belief| &belief.clause);
        beliefs.filter(|clause| clause.shape().size >= LARGE).for_each(|clause| _ = census.add(clause));
        let (among_beliefs, mut weights) = (census.repeated_bytes, Vec::new());
        for stack in self.stacks.ids().into_iter().map(|id| &self.stacks[id]) {
            let before = census.bytes;
            stack.terms().for_each(|term| _ = census.add(term));
            weights.push((stack.id, stack.bare_weight() + census.bytes - before));
        }
        if census.repeated_bytes - among_beliefs > spare.max(census.bytes) {
            self.share_equal_terms();
        }
        weights
    }

    fn share_equal_terms(&mut self) {
        let mut table = TermTable::default();
        let numbers: Vec<u32> = self.stacks.iter().flat_map(Stack::terms).map(|term| table.add(term)).collect();
        let Ok(shared) = TermTable::terms(table.into_rows()) else { return };
        let terms = self.stacks.iter_mut().flat_map(Stack::terms_mut);
        terms.zip(numbers).for_each(|(term, number)| *term = shared[number as usize].clone());
    }
}
