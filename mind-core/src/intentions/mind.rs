//! An agent at work: its own state, what the whole world shares, and a place for its effects.
//!
//! While it thinks, an agent writes to nothing but itself and its [`Workspace`], so agents can think in any order.

use mind_lang::Term;
use mind_lang::ir::{Code, Key};

use super::above::{Above, Signal, Standing};
use super::note::Note;
use super::pause::Task;
use super::spares::Spares;
use super::state::Agent;
use super::{believe, conditions};
use crate::beliefs::{EVERYTHING, Reads, head, narrowed};
use crate::effect::{Effect, StackId};
use crate::fault::Fallible;
use crate::query::{Decider, Flow, Pausing, Query, Scratch, operands};
use crate::settings::Limits;
use crate::shared::{Loaded, Shared};

/// What one thread lends to each agent in turn.
pub(crate) struct Workspace<U: Above> {
    pub out: Scratch,
    pub spares: Spares,
    pub observer: U::Observer,
}

impl<U: Above<Observer: Default>> Default for Workspace<U> {
    fn default() -> Self {
        Workspace { out: Scratch::default(), spares: Spares::default(), observer: Default::default() }
    }
}

/// No decision depends on what outlasts a frame in it, and a copy of a world has no inspector.
impl<U: Above<Observer: Default>> Clone for Workspace<U> {
    fn clone(&self) -> Self {
        Workspace::default()
    }
}

/// A function that takes one sees of `U` what its own module's `Above` shows, and so nothing of a later module.
pub(crate) struct Mind<'a, U: Above> {
    pub agent: &'a mut Agent<U>,
    pub shared: &'a Shared,
    pub loaded: &'a Loaded,
    pub out: &'a mut Scratch,
    pub spares: &'a mut Spares,
    pub observer: &'a mut U::Observer,
}

impl<'a, U: Above> Mind<'a, U> {
    #[inline]
    pub fn with<T>(
        agent: &mut Agent<U>,
        shared: &Shared,
        space: &mut Workspace<U>,
        work: impl FnOnce(&mut Mind<U>) -> T,
    ) -> T {
        let Workspace { out, spares, observer } = space;
        std::mem::swap(&mut agent.random, &mut out.random.0);
        out.store = agent.more.as_mut().and_then(|more| more.store.take());
        (out.steps, out.sent, out.has_yielded) = (0, 0, false);
        out.now = agent.more.as_ref().and_then(|more| more.behind).unwrap_or(shared.now);
        (out.watched, out.breaks) = U::attends(observer, &agent.name);
        out.is_heard = out.watched || out.breaks || shared.settings.trace;
        let mut mind = Mind { loaded: shared.program(agent.program), agent, shared, out, spares, observer };
        let result = work(&mut mind);
        believe::keep_up_with_conditions(&mut mind);
        if let Some(fault) = mind.out.passed_over.take() {
            mind.report(format!("warning: {}", fault.message));
        }
        if let Some(store) = out.store.take() {
            agent.more().store = Some(store);
        }
        std::mem::swap(&mut agent.random, &mut out.random.0);
        result
    }

    #[inline]
    pub fn code(&self) -> &'a Code {
        &self.loaded.program.code
    }

    #[inline]
    pub fn limits(&self) -> &'a Limits {
        &self.shared.settings.limits
    }

    /// Asks with a stack's variables.
    #[inline]
    pub fn query<T>(&mut self, id: StackId, ask: impl FnOnce(&mut Query<Agent<U>>) -> T) -> T {
        self.query_for(Some(id), ask)
    }

    /// For what can be decided with a stack's variables, and with no machine.
    #[inline(always)]
    pub fn decider<'d>(&'d mut self, id: StackId, reads: Option<&'d mut Reads>) -> Decider<'d> {
        Decider {
            vars: &mut self.agent.stacks[id].vars,
            beliefs: &self.agent.beliefs,
            out: self.out,
            reads: reads.map(|reads| (reads, false)),
        }
    }

    /// Binds a step's condition to its first solution, if it has one.
    #[inline(always)]
    pub fn prove(&mut self, id: StackId, condition: &Term, base: u32) -> Flow {
        match (self.out.pausing != Pausing::Resuming)
            .then(|| self.decider(id, None).condition(condition, base, true))
            .flatten()
        {
            Some(holds) => Ok(holds),
            None => self.prove_by_search(id, condition, base),
        }
    }

    #[inline(never)]
    fn prove_by_search(&mut self, id: StackId, condition: &Term, base: u32) -> Flow {
        self.try_query(Task::Turn(id), |query| query.prove(condition, base))
    }

    /// A step's term with its variables replaced and its arithmetic worked out.
    #[inline(always)]
    pub fn resolve(&mut self, id: StackId, term: &Term, base: u32) -> Fallible<Term> {
        match operands::build(&self.agent.stacks[id].vars, term, base, &mut self.out.literals) {
            Some(built) => Ok(built),
            None => self.resolve_by_query(id, term, base),
        }
    }

    #[inline(never)]
    fn resolve_by_query(&mut self, id: StackId, term: &Term, base: u32) -> Fallible<Term> {
        self.try_query(Task::Turn(id), |query| query.resolve(term, base))
    }

    /// What [`Mind::try_track`] would find of a condition, and what that reads, if it takes no machine. Only the machine
    /// tells a watched agent how far it gets.
    #[inline]
    pub fn decide(&mut self, id: StackId, condition: &Term, base: u32, reads: &mut Reads) -> Option<bool> {
        let is_plain = !self.out.watched
            && !self.reads_narrowly(id)
            && matches!(self.out.pausing, Pausing::Allowed | Pausing::Barred);
        let holds = is_plain.then(|| self.decider(id, Some(reads)).condition(condition, base, false))??;
        self.track_reads(id, reads);
        Some(holds)
    }

    /// Asks with variables of its own.
    pub fn ask<T>(&mut self, ask: impl FnOnce(&mut Query<Agent<U>>) -> T) -> T {
        self.query_for(None, ask)
    }

    #[inline(always)]
    pub fn query_for<T>(&mut self, id: Option<StackId>, ask: impl FnOnce(&mut Query<Agent<U>>) -> T) -> T {
        let vars = id.map_or_else(Vec::new, |id| std::mem::take(&mut self.agent.stacks[id].vars));
        let mut query = Query::new(self.agent, self.shared, self.out, id, vars);
        let result = ask(&mut query);
        let vars = query.vars;
        if let Some(id) = id {
            std::mem::forget(std::mem::replace(&mut self.agent.stacks[id].vars, vars));
        }
        result
    }

    /// As [`Mind::try_query`], and also gives what the stack's condition has read.
    #[inline]
    pub fn try_noting_reads<T>(
        &mut self,
        task: Task,
        id: StackId,
        ask: impl FnOnce(&mut Query<Agent<U>>) -> Fallible<T>,
    ) -> (Fallible<T>, Reads) {
        let (mut reads, is_narrow) = (Reads::default(), self.reads_narrowly(id));
        let result = self.try_query(task, |query| {
            query.reads_narrowly = is_narrow;
            let result;
            (result, reads) = query.noting_reads(ask);
            result
        });
        (result, reads)
    }

    /// As [`Mind::track`], for a caller that changes nothing if it gets a pause.
    #[inline]
    pub fn try_track<T>(&mut self, id: StackId, ask: impl FnOnce(&mut Query<Agent<U>>) -> Fallible<T>) -> Fallible<T> {
        let (result, reads) = self.try_noting_reads(Task::Review(id), id, |query| query.trial(ask));
        self.track_reads(id, &reads);
        if self.has_paused() {
            conditions::make_stale(self, id);
        }
        result
    }

    /// Asks with a stack's variables, binds nothing, and has the stack reviewed when the answer may have changed.
    pub fn track<T>(&mut self, id: StackId, ask: impl FnOnce(&mut Query<Agent<U>>) -> T) -> T {
        let (result, reads) = self.query(id, |query| query.noting_reads(|query| query.trial(ask)));
        self.track_reads(id, &reads);
        result
    }

    #[inline]
    pub fn track_reads(&mut self, id: StackId, reads: &Reads) {
        let stack = &mut self.agent.stacks[id];
        for key in reads.iter() {
            stack.reads.insert(key);
            self.agent.interest.insert(key);
        }
        if !reads.is_empty() && !std::mem::replace(&mut stack.watching, true) {
            self.agent.more().watching.push(id);
        }
    }

    /// Notes that a predicate changed.
    #[inline]
    pub fn touch(&mut self, key: Key) {
        if self.agent.interest.may_meet(key) {
            self.agent.more().changed.predicates.insert(key);
        }
    }

    /// As [`Mind::touch`], for beliefs and levels, which the agent's own steps change too.
    #[inline]
    pub fn touch_belief(&mut self, key: Key, clause: &Term) {
        if self.agent.interest.may_meet(key) {
            let more = self.agent.more();
            for changes in [&mut more.changed, &mut self.out.changes] {
                changes.predicates.insert(key);
                if let Some(first) = head(clause).args().first().filter(|_| more.reads_narrowly) {
                    changes.facts.insert(narrowed(key, first).unwrap_or(EVERYTHING));
                }
            }
        }
    }

    /// Whether the conditions of a stack are to read predicates by first argument, so that of many stacks that wait for
    /// one predicate, only those are checked again whose belief has changed.
    #[inline]
    pub fn reads_narrowly(&mut self, id: StackId) -> bool {
        let is_worth_it = self.agent.stacks.len() > 16 && self.agent.stacks[id].behavior.is_none();
        if is_worth_it {
            self.agent.more().reads_narrowly = true;
        }
        is_worth_it
    }

    pub fn emit(&mut self, effect: Effect) {
        self.out.effects.push(effect);
    }

    #[inline(always)]
    pub fn signal(&mut self, signal: Signal) {
        U::route(self, signal);
    }

    #[inline(always)]
    pub fn note(&mut self, note: Note) {
        if self.out.is_heard {
            U::hear(self, note);
        }
    }

    #[inline]
    pub fn standing(&self, id: StackId) -> Standing {
        U::standing(self.agent, id)
    }

    #[inline]
    pub fn now(&self) -> u64 {
        self.out.now
    }

    /// The time after a delay.
    pub fn after(&self, delay: u64) -> u64 {
        self.now().saturating_add(delay)
    }

    /// An agent with no body has no action to stop at, and takes turns by single steps, as Jason's do.
    #[inline]
    pub fn takes_single_steps(&self) -> bool {
        self.agent.body.is_none()
    }
}
