//! Asks what an agent believes. A query changes nothing but the variables of the stack that asks.
//!
//! Variables are slots of one vector. A term of a program counts its variables from a `base`; a term in a slot counts
//! from 0. An unbound slot holds its own number.

mod arithmetic;
mod glance;
mod inner;
mod reads;
mod resolve;
mod sieve;
pub(crate) mod simple;
mod solve;
mod unify;

use mind_lang::Term;
use mind_lang::ir::Key;
use smallvec::SmallVec;

use crate::agent::Agent;
use crate::bdi::StackId;
use crate::fault::{Fallible, Fault, over_limit};
use crate::memory::{PART, out_of_memory, weight};
use crate::mind::{Scratch, Shared};
pub(crate) use glance::{Glance, glance};
pub(crate) use inner::{DOING, EMOTION, INNER, PHASE, UNAVAILABLE, USING};
pub(crate) use reads::{EVERYTHING, INTENTIONS, Interest, POLLED, Reads};
pub(crate) use resolve::checked;
pub(crate) use sieve::{Fit, Known, Sifted, sift};
use simple::Related;

/// `Ok(true)` stops the search and keeps the bindings. `Ok(false)` asks for the next solution.
pub(crate) type Flow = Fallible<bool>;
/// What is done with each solution.
pub(crate) type Next<'n, 'q> = &'n mut dyn FnMut(&mut Query<'q>) -> Flow;

/// More solutions than this are not collected, as they would not fit an agent's memory.
const MAX_SOLUTIONS: usize = 5_000_000;

pub(crate) struct Query<'q> {
    pub agent: &'q Agent,
    pub shared: &'q Shared,
    pub out: &'q mut Scratch,
    /// The stack that asks.
    pub stack: Option<StackId>,
    pub vars: Vec<Term>,
    /// Kept only for conditions that are watched.
    pub reads: Option<Reads>,
    depth: usize,
    last_step: u64,
    /// The bytes of what internal actions built for the goals that are still open.
    held: u64,
}

/// A point to backtrack to.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    trail: usize,
    pub slots: u32,
}

impl<'q> Query<'q> {
    #[inline]
    pub fn new(
        agent: &'q Agent,
        shared: &'q Shared,
        out: &'q mut Scratch,
        stack: Option<StackId>,
        vars: Vec<Term>,
    ) -> Self {
        out.trail.clear();
        let last_step = out.steps.saturating_add(shared.settings.limits.query_steps);
        Query { agent, shared, out, stack, vars, reads: None, depth: 0, last_step, held: 0 }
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

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { trail: self.out.trail.len(), slots: self.vars.len() as u32 }
    }

    #[inline]
    pub fn undo(&mut self, mark: Mark) {
        if self.out.trail.len() > mark.trail || self.vars.len() > mark.slots as usize {
            self.take_back(mark);
        }
    }

    fn take_back(&mut self, mark: Mark) {
        while self.out.trail.len() > mark.trail {
            let Some(slot) = self.out.trail.pop() else { break };
            if slot < mark.slots {
                self.vars[slot as usize] = Term::Var(slot);
            }
        }
        simple::truncate(&mut self.vars, mark.slots as usize);
    }

    /// Whether a relation holds. What it bound is undone on backtracking.
    #[inline(always)]
    fn follows(&mut self, related: Related) -> bool {
        if let Related::Bound(slot) = related {
            self.out.trail.push(slot);
        }
        related != Related::No
    }

    /// Makes new unbound slots, and gives the first.
    #[inline]
    pub fn allocate(&mut self, count: usize) -> u32 {
        let base = self.vars.len() as u32;
        if count > 0 {
            self.vars.extend((base..base + count as u32).map(Term::Var));
        }
        base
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
        let bound: SmallVec<[u32; 8]> = self.out.trail.drain(mark.trail..).filter(|slot| *slot < mark.slots).collect();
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

    /// Goes on while holding what was bound since `mark`, of which the steps since `began` can have built only so much.
    #[inline]
    pub fn holding(&mut self, mark: Mark, began: u64, next: Next<'_, 'q>) -> Flow {
        let work = self.out.steps - began;
        if work < 16 {
            return next(self);
        }
        let bound = self.out.trail.iter().skip(mark.trail).filter_map(|slot| self.vars.get(*slot as usize));
        let (built, limit) = (bound.map(weight).sum::<u64>().min(work * PART), self.shared.settings.limits.memory);
        self.held += built;
        let result = if self.held > limit { Err(out_of_memory(limit)) } else { next(self) };
        self.held -= built;
        result
    }

    /// Runs `attempt`, and also gives the predicates that it read.
    pub fn noting_reads<T>(&mut self, attempt: impl FnOnce(&mut Self) -> T) -> (T, Reads) {
        self.reads = Some(Reads::default());
        (attempt(self), self.reads.take().unwrap_or_default())
    }

    /// Finds the first solution, and keeps its bindings.
    #[inline]
    pub fn prove(&mut self, condition: &Term, base: u32) -> Flow {
        match simple::relate(&mut self.vars, condition, base) {
            Some(related) => Ok(self.follows(related)),
            None => self.commit(|query| query.solve(condition, base, &mut |_| Ok(true))),
        }
    }

    /// Whether there is a solution. Binds nothing.
    pub fn holds(&mut self, condition: &Term, base: u32) -> Flow {
        self.trial(|query| query.solve(condition, base, &mut |_| Ok(true)))
    }

    /// The template for each solution, standalone.
    pub fn collect(&mut self, template: &Term, condition: &Term, base: u32) -> Fallible<Vec<Term>> {
        let (mut found, mut size) = (Vec::new(), 0);
        self.trial(|query| {
            query.solve(condition, base, &mut |query| {
                let item = query.resolve(template, base)?.standalone();
                size += item.shape().size as usize;
                if found.len() >= MAX_SOLUTIONS || size > mind_lang::ir::MAX_SIZE as usize {
                    return Err(over_limit(MAX_SOLUTIONS, "solutions, or their size passes that of a term"));
                }
                if size as u64 * (PART / 3) > query.shared.settings.limits.memory {
                    return Err(out_of_memory(query.shared.settings.limits.memory));
                }
                found.push(item);
                Ok(false)
            })
        })?;
        Ok(found)
    }

    /// One solution, if the resolved term `place` unifies with `value`.
    pub fn answer(&mut self, place: &Term, value: &Term, next: Next<'_, 'q>) -> Flow {
        self.spend(1)?;
        let mark = self.mark();
        if self.unify(place, 0, value, 0)? && next(self)? {
            return Ok(true);
        }
        self.undo(mark);
        Ok(false)
    }

    /// One solution for each of the standalone values that `place` unifies with.
    pub fn answers(&mut self, place: &Term, values: impl IntoIterator<Item = Term>, next: Next<'_, 'q>) -> Flow {
        for value in values {
            let mark = self.mark();
            let value = self.import(&value);
            if self.answer(place, &value, next)? {
                return Ok(true);
            }
            self.undo(mark);
        }
        Ok(false)
    }
}
