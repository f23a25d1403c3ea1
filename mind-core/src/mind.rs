//! An agent at work: its own state, what the whole world shares, and a place for its effects.
//!
//! While it thinks, an agent writes to nothing but itself and its [`Scratch`], so agents can think in any order.

use crate::fault::Fallible;
use mind_lang::Term;
use mind_lang::ir::{Builtin, Code, Key, Name, Phase};
use rand_pcg::Pcg32;
use rustc_hash::FxHashMap;

use crate::agent::Agent;
use crate::bdi::{Mail, Pausing, StackId, Visit, Work};
use crate::beliefs::{PERCEPT, signature};
use crate::body::{Body, Ticket};
use crate::builtins::{Errand, InternalAction, Store};
use crate::frame::{ActionId, Ending, GoalId, ProblemKind};
pub(crate) use crate::loaded::Loaded;
use crate::query::{Paused, Query, Reach, Reads};
use crate::settings::{Limits, Settings};
use crate::spares::Spares;

/// What every agent of a world reads, and none changes, but for the ledger.
#[derive(Clone, Default)]
pub(crate) struct Shared {
    pub settings: Settings,
    /// World time in milliseconds. A thinking agent has its own, in its scratch.
    pub now: u64,
    /// There is no game, so a message to a name that no agent has can go nowhere.
    pub is_closed: bool,
    /// The number of this frame, and of the last whose answer the body had received when it made this one.
    pub frame: u64,
    pub received: u64,
    /// Each keeps its place for as long as any agent uses it, so that a running intention keeps its plans.
    pub programs: Vec<Loaded>,
    /// How many programs and plans there have been.
    pub added: (u32, u64),
    pub bodies: Vec<Body>,
    /// Where each living agent is kept.
    pub names: FxHashMap<Name, u32>,
    pub internal_actions: FxHashMap<Name, InternalAction>,
    pub directory: crate::world::Directory,
    pub ledger: crate::memory::Ledger,
}

impl Shared {
    /// Gives a program its place.
    pub fn add_program(&mut self, loaded: Loaded) -> u32 {
        let (programs, earlier_plans) = self.added;
        self.added = (programs + 1, earlier_plans + loaded.program.code.plans.len() as u64);
        let place = self.programs.iter().position(|loaded| loaded.serial == 0).unwrap_or_else(|| {
            self.programs.push(Loaded::default());
            self.programs.len() - 1
        });
        self.programs[place] = Loaded { serial: programs + 1, earlier_plans, ..loaded };
        place as u32
    }

    /// False only if no program has an emergency block for an event of this predicate.
    #[inline]
    pub fn may_be_emergency(&self, key: Key) -> bool {
        self.programs.iter().any(|loaded| loaded.emergencies.may_meet(key))
    }

    #[inline]
    pub fn program_of(&self, agent: &Agent) -> &Loaded {
        &self.programs[agent.program as usize]
    }
}

/// What an agent asks of the world. The world gives the ids.
pub(crate) enum Effect {
    Start(Ticket, Term),
    Cancel(Ticket),
    /// An action is over without a report.
    Forget(ActionId),
    Sense(StackId, u64, Term),
    Outcome(GoalId, Ending),
    Mail(Mail),
    Print(String),
    Problem(ProblemKind, String),
    Trace(&'static str, Vec<(&'static str, String)>),
    /// An emotion changed, by its number.
    Emotion(usize),
    /// The foremost behavior and its phase.
    Phase(Option<(Name, Phase)>),
    /// `.stopMAS`, with its delay and its code.
    Stop(u64, i32),
    /// The stack waits for it under this number.
    Errand(StackId, u64, Errand),
}

/// Working memory that is lent to each agent in turn.
#[derive(Default)]
pub(crate) struct Scratch {
    /// The thinking agent's time: the frame's, or an earlier one while it catches up.
    pub now: u64,
    /// It is at a moment before the frame, whose senses and reports it has yet to get.
    pub is_between_frames: bool,
    /// What the step that it is taking has changed, as far as any condition may read it.
    pub changes: Reads,
    pub has_intended: bool,
    pub is_watchdog_due: bool,
    pub trail: Vec<u32>,
    pub pausing: Pausing,
    /// The paused searches that the next to begin may be one of.
    pub paused: Vec<Paused>,
    pub reach: Option<Box<Reach>>,
    pub visits: Vec<Visit>,
    /// The behavior that is advancing has entered a phase, which the one above it has yet to hear.
    pub has_entered_phase: bool,
    /// `[source(percept)]`, for events to share.
    pub perceived: Perceived,
    /// The thinking agent's stream, moved here so that a query can draw from it and still only read the agent.
    pub random: Stream,
    pub store: Option<Box<Store>>,
    /// Changes to beliefs that a query asked for.
    pub put_off: Vec<(Builtin, Term)>,
    /// A mistake that made part of a condition false, and has not been told yet.
    pub passed_over: Option<crate::fault::Fault>,
    /// The thinking agent gave up the rest of its budget.
    pub has_yielded: bool,
    /// Steps that the thinking agent has taken in this frame.
    pub steps: u64,
    /// The bytes of what it has sent out in this frame.
    pub sent: u64,
    /// The bytes of the world's problems in this frame.
    pub told: usize,
    pub effects: Vec<Effect>,
    pub spares: Spares,
    /// Whether the thinking agent is watched, and whether it can come to a breakpoint.
    pub watched: bool,
    pub breaks: bool,
    /// A query has drawn a random number, or asked the host or the world.
    pub unrepeatable: bool,
    pub observer: crate::inspect::Observer,
}

pub(crate) struct Perceived(pub Term);

impl Default for Perceived {
    fn default() -> Perceived {
        Perceived(signature(PERCEPT))
    }
}

pub(crate) struct Stream(pub Pcg32);

impl Default for Stream {
    fn default() -> Stream {
        Stream(Pcg32::new(0, 0))
    }
}

/// No decision depends on what outlasts a frame in it, and a copy of a world has no inspector.
impl Clone for Scratch {
    fn clone(&self) -> Scratch {
        Scratch::default()
    }
}

pub(crate) struct Mind<'a> {
    pub agent: &'a mut Agent,
    pub shared: &'a Shared,
    pub loaded: &'a Loaded,
    pub out: &'a mut Scratch,
}

impl<'a> Mind<'a> {
    #[inline]
    pub fn with<T>(agent: &mut Agent, shared: &Shared, out: &mut Scratch, work: impl FnOnce(&mut Mind) -> T) -> T {
        std::mem::swap(&mut agent.random, &mut out.random.0);
        out.store = agent.more.as_mut().and_then(|more| more.store.take());
        (out.steps, out.sent, out.has_yielded) = (0, 0, false);
        out.now = agent.more.as_ref().and_then(|more| more.behind).unwrap_or(shared.now);
        (out.watched, out.breaks) = out.observer.attends(&agent.name);
        let mut mind = Mind { loaded: shared.program_of(agent), agent, shared, out };
        let result = work(&mut mind);
        mind.keep_up_with_conditions();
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
    pub fn query<T>(&mut self, id: StackId, ask: impl FnOnce(&mut Query) -> T) -> T {
        self.query_for(Some(id), ask)
    }

    /// Asks with variables of its own.
    pub fn ask<T>(&mut self, ask: impl FnOnce(&mut Query) -> T) -> T {
        self.query_for(None, ask)
    }

    #[inline(always)]
    pub fn query_for<T>(&mut self, id: Option<StackId>, ask: impl FnOnce(&mut Query) -> T) -> T {
        let vars = id.map_or_else(Vec::new, |id| std::mem::take(&mut self.agent.stacks[id].vars));
        let mut query = Query::new(self.agent, self.shared, self.out, id, vars);
        let result = ask(&mut query);
        let vars = query.vars;
        if let Some(id) = id {
            std::mem::forget(std::mem::replace(&mut self.agent.stacks[id].vars, vars));
        }
        result
    }

    /// As [`Mind::watch`], for a caller that changes nothing if it gets a pause.
    #[inline]
    pub fn try_watch<T>(&mut self, id: StackId, ask: impl FnOnce(&mut Query) -> Fallible<T>) -> Fallible<T> {
        let mut reads = Reads::default();
        let result = self.try_query(Work::Review(id), |query| {
            let result;
            (result, reads) = query.noting_reads(|query| query.trial(ask));
            result
        });
        self.watch_for(id, &reads);
        if self.has_paused() {
            self.make_stale(id);
        }
        result
    }

    /// Asks with a stack's variables, binds nothing, and has the stack reviewed when the answer may have changed.
    pub fn watch<T>(&mut self, id: StackId, ask: impl FnOnce(&mut Query) -> T) -> T {
        let (result, reads) = self.query(id, |query| query.noting_reads(|query| query.trial(ask)));
        self.watch_for(id, &reads);
        result
    }

    pub fn watch_for(&mut self, id: StackId, reads: &Reads) {
        reads.iter().for_each(|key| self.watch_predicate(id, key));
    }

    #[inline]
    fn watch_predicate(&mut self, id: StackId, key: Key) {
        let stack = &mut self.agent.stacks[id];
        stack.reads.insert(key);
        self.agent.interest.insert(key);
        if !std::mem::replace(&mut stack.watching, true) {
            self.agent.more().watching.push(id);
        }
    }

    /// Notes that a predicate changed.
    #[inline]
    pub fn touch(&mut self, key: Key) {
        if self.agent.interest.may_meet(key) {
            self.agent.more().changed.insert(key);
        }
    }

    /// As [`Mind::touch`], for beliefs and levels, which the agent's own steps change too.
    #[inline]
    pub fn touch_belief(&mut self, key: Key) {
        if self.agent.interest.may_meet(key) {
            self.agent.more().changed.insert(key);
            self.out.changes.insert(key);
        }
    }

    pub fn emit(&mut self, effect: Effect) {
        self.out.effects.push(effect);
    }

    /// Adds a line to the trace. The fields are made only if somebody reads it.
    #[inline]
    pub fn trace(&mut self, kind: &'static str, fields: impl FnOnce(&Self) -> Vec<(&'static str, String)>) {
        if self.shared.settings.trace {
            self.emit(Effect::Trace(kind, fields(self)));
        }
    }
}
