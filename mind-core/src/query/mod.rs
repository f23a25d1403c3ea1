//! Asks what an agent believes. A query changes the variables of the stack that asks, and no belief.
//!
//! Variables are slots of one vector. A term of a program counts its variables from a `base`; a term in a slot counts
//! from 0. An unbound slot holds its own number.

mod answers;
mod arithmetic;
pub(crate) mod builtins;
mod decide;
mod lookup;
mod machine;
pub(crate) mod operands;
mod reach;
mod relations;
mod resolve;
mod scratch;
mod search;
mod show;
pub(crate) mod solutions;
mod unify;

use mind_lang::Term;
use mind_lang::ir::{Builtin, Key, Name};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::beliefs::{Beliefs, Reads};
use crate::effect::StackId;
use crate::fault::{Fallible, Fault, over_limit};
use crate::shared::{PlanHandle, PlanRef, Shared};
use crate::weight::{PART, out_of_memory, weight};
pub(crate) use answers::Answers;
pub(crate) use builtins::store::{Listed, Store};
pub(crate) use builtins::sweep::Finder;
pub(crate) use builtins::terms::{with_nested_source, without_sources};
pub(crate) use builtins::{misplaced, mistake};
pub(crate) use decide::{Decider, passes};
pub(crate) use reach::{Reach, conjuncts};
pub(crate) use resolve::checked;
pub(crate) use scratch::{Pausing, Scratch};
pub(crate) use search::{Findings, Paused};
pub(crate) use show::{LONGEST, named, shown, values};

/// `Ok(true)` stops the search and keeps the bindings. `Ok(false)` asks for the next solution.
pub(crate) type Flow = Fallible<bool>;

const TRUE: Key = Name::short_key("true", 0);
/// A query may take this many steps in one frame, however small the agent's budget is.
const LEAST_QUERY_STEPS: u64 = 10_000;

/// The agent that asks, as far as a query needs more of it than its beliefs.
pub(crate) trait Asker: Sized {
    fn beliefs(&self) -> &Beliefs;
    /// Those that it had when its query paused, if one has.
    fn paused_beliefs(&self) -> Option<&Beliefs>;
    /// The plan that a stack is in, its first slot, and its next step.
    fn top_frame(&self, stack: StackId) -> Option<(&PlanRef, u32, u32)>;
    /// An internal action about its goals, its plans or other agents.
    fn answer(query: &mut Query<Self>, builtin: Builtin, args: &[Term]) -> Fallible<Answers>;
    /// A belief that is read off its state.
    fn inner_belief(query: &mut Query<Self>, key: Key, goal: &Term, base: u32) -> Fallible<Answers>;
}

pub(crate) struct Query<'q, A> {
    pub agent: &'q A,
    /// The agent's, or those that it had when the query paused.
    pub beliefs: &'q Beliefs,
    pub shared: &'q Shared,
    pub out: &'q mut Scratch,
    /// The stack that asks.
    pub stack: Option<StackId>,
    pub vars: Vec<Term>,
    /// Kept only for conditions that are watched.
    pub reads: Option<Reads>,
    pub reads_narrowly: bool,
    /// Its open goals.
    depth: u32,
    most_depth: u32,
    /// Its searches inside one another.
    nesting: u32,
    last_step: u64,
    /// Past this step, its searches pause.
    pause_at: u64,
    /// The bytes of what internal actions built for the goals that are still open.
    held: u64,
}

/// A point to backtrack to.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Mark {
    trail: u32,
    pub slots: u32,
}

impl<'q, A: Asker> Query<'q, A> {
    #[inline]
    pub fn new(
        agent: &'q A,
        shared: &'q Shared,
        out: &'q mut Scratch,
        stack: Option<StackId>,
        vars: Vec<Term>,
    ) -> Self {
        out.trail.clear();
        let last_step = out.steps.saturating_add(shared.settings.limits.query_steps);
        let (beliefs, most_depth) = (agent.beliefs(), shared.settings.limits.depth.clamp(16, u32::MAX as usize) as u32);
        Query {
            agent,
            beliefs,
            shared,
            out,
            stack,
            vars,
            reads: None,
            reads_narrowly: false,
            depth: 0,
            nesting: 0,
            most_depth,
            last_step,
            pause_at: u64::MAX,
            held: 0,
        }
    }

    /// Lets its searches pause once they have had their share of the frame. One that has paused goes on with the beliefs
    /// that it had.
    #[inline]
    pub fn allow_pause(&mut self) {
        self.pause_at = 0;
        self.renew_share();
        if !self.out.paused.is_empty() {
            self.beliefs = self.agent.paused_beliefs().unwrap_or(self.beliefs);
        }
    }

    #[inline]
    fn renew_share(&mut self) {
        if self.pause_at != u64::MAX {
            self.pause_at = self.out.steps.saturating_add(self.shared.settings.limits.steps.max(LEAST_QUERY_STEPS));
        }
    }

    #[inline(always)]
    fn is_pause_due(&self) -> bool {
        self.out.steps > self.pause_at && !self.out.must_finish
    }

    /// For work that could not be begun anew.
    #[inline]
    pub fn without_pausing<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let pause_at = std::mem::replace(&mut self.pause_at, u64::MAX);
        let result = work(self);
        self.pause_at = pause_at;
        result
    }

    /// Binds an unbound slot.
    #[inline(always)]
    fn assign(&mut self, slot: u32, value: Term) {
        self.vars[slot as usize] = value;
        self.out.trail.push(slot);
    }

    /// Counts what was bound since `mark`, of which the steps since `began` can have built only so much.
    #[inline]
    fn hold(&mut self, mark: Mark, began: u64) -> Fallible {
        let (work, limit) = (self.out.steps - began, self.shared.settings.limits.memory);
        if work >= 16 {
            let bound =
                self.out.trail.iter().skip(mark.trail as usize).filter_map(|slot| self.vars.get(*slot as usize));
            self.held += bound.map(weight).sum::<u64>().min(work * PART);
        }
        if self.held > limit { Err(out_of_memory(limit)) } else { Ok(()) }
    }

    /// The asking stack's plan, its first slot, and its next step.
    pub fn top_frame(&self) -> Option<(PlanHandle<'q>, u32, u32)> {
        self.agent.top_frame(self.stack?).map(|(plan, base, next)| (plan.open(self.shared), base, next))
    }

    /// Unifies a resolved term with a standalone value for good, or binds nothing.
    pub fn accept(&mut self, place: &Term, value: &Term) -> Flow {
        self.commit(|query| {
            let value = query.import(value);
            query.unify(place, 0, &value, 0)
        })
    }

    /// Whether two standalone terms unify.
    pub fn fit(&mut self, pattern: &Term, term: &Term) -> bool {
        self.trial(|query| {
            let (pattern, term) = (query.import(pattern), query.import(term));
            query.unify(&pattern, 0, &term, 0).unwrap_or(false)
        })
    }

    /// Counts work against the agent's budget and the query's limit.
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Fallible {
        self.out.steps += steps as u64;
        if self.out.steps > self.last_step {
            return Err(self.out_of_steps());
        }
        Ok(())
    }

    #[cold]
    fn out_of_steps(&self) -> Fault {
        over_limit(self.shared.settings.limits.query_steps, "steps for one query")
    }

    #[inline]
    pub fn read(&mut self, key: Key) {
        if let Some(reads) = &mut self.reads {
            reads.insert(key);
        }
    }

    /// The answer depends on the time, or on other agents.
    pub fn read_moment(&mut self) {
        self.read(crate::beliefs::POLLED);
        self.out.holds_until = 0;
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { trail: self.out.trail.len() as u32, slots: self.vars.len() as u32 }
    }

    #[inline]
    pub fn undo(&mut self, mark: Mark) {
        if self.out.trail.len() > mark.trail as usize || self.vars.len() > mark.slots as usize {
            self.take_back(mark);
        }
    }

    fn take_back(&mut self, mark: Mark) {
        self.decider().unbind(mark.trail as usize, mark.slots);
        operands::truncate(&mut self.vars, mark.slots as usize);
    }

    #[inline(always)]
    fn decider(&mut self) -> Decider<'_> {
        Decider {
            vars: &mut self.vars,
            beliefs: self.beliefs,
            out: self.out,
            reads: self.reads.as_mut().map(|reads| (reads, self.reads_narrowly)),
        }
    }

    /// Makes new unbound slots, and gives the first.
    #[inline]
    pub fn allocate(&mut self, count: usize) -> u32 {
        operands::allocate(&mut self.vars, count)
    }

    /// A standalone term, with fresh slots for its variables.
    #[inline]
    pub fn import(&mut self, term: &Term) -> Term {
        if term.is_ground() {
            return term.clone();
        }
        let base = self.allocate(term.variable_count() as usize);
        term.rename(&mut |number| base + number)
    }

    /// Runs `attempt`. If it succeeds its bindings stay, and the slots that it needed on the way are freed.
    #[inline]
    pub fn commit(&mut self, attempt: impl FnOnce(&mut Self) -> Flow) -> Flow {
        let mark = self.mark();
        let result = attempt(self);
        if !matches!(result, Ok(true)) {
            self.undo(mark);
        } else if self.vars.len() > mark.slots as usize {
            self.free_slots(mark)?;
        }
        result
    }

    fn free_slots(&mut self, mark: Mark) -> Fallible {
        let bound: SmallVec<[u32; 8]> =
            self.out.trail.drain(mark.trail as usize..).filter(|slot| *slot < mark.slots).collect();
        self.out.trail.extend(&bound);
        self.shrink(mark.slots, &bound).inspect_err(|_| self.undo(mark))
    }

    /// Runs `attempt`, and takes back whatever it bound.
    #[inline]
    pub fn trial<T>(&mut self, attempt: impl FnOnce(&mut Self) -> T) -> T {
        let mark = self.mark();
        let result = attempt(self);
        self.undo(mark);
        result
    }

    /// Runs `attempt`, and also gives the predicates that it read.
    pub fn noting_reads<T>(&mut self, attempt: impl FnOnce(&mut Self) -> T) -> (T, Reads) {
        self.reads = Some(Reads::default());
        (attempt(self), self.reads.take().unwrap_or_default())
    }
}
