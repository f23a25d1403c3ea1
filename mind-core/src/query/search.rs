//! Runs the machine for a caller, and keeps a search that has had its share of a frame, to go on with in the next.
//!
//! A search that pauses takes back its bindings and gives a fault. Its caller changes nothing, and asks the same again
//! later. A search inside another pauses that one too, which is resumed at the goal that began the inner one.

use mind_lang::Term;
use mind_lang::ir::MAX_SIZE;
use serde::{Deserialize, Serialize};

use super::machine::Machine;
use super::reach::{conjuncts, is_marker};
use super::{Asker, Flow, Mark, Query};
use crate::beliefs::Reads;
use crate::fault::{Fallible, Fault, over_limit};
use crate::weight::{PART, out_of_memory, weight};

/// More solutions than this are not collected, as they would not fit an agent's memory.
const MAX_SOLUTIONS: usize = 5_000_000;
/// So few searches inside one another fit any thread's stack.
const SHALLOW: u32 = 8;
/// A search inside more than so many others runs to its end, as paused ones are stored and dropped by recursion.
const DEEPEST: u32 = 32;

/// What a caller has made of the solutions so far. A paused search keeps it as terms.
pub(crate) trait Findings {
    fn put_away(&mut self) -> Vec<Term>;
    fn take_out(&mut self, kept: Vec<Term>);
}

impl Findings for () {
    fn put_away(&mut self) -> Vec<Term> {
        Vec::new()
    }

    fn take_out(&mut self, _: Vec<Term>) {}
}

/// Terms, and a count.
impl Findings for (Vec<Term>, u64) {
    fn put_away(&mut self) -> Vec<Term> {
        self.0.push(Term::Number(self.1 as f64));
        std::mem::take(&mut self.0)
    }

    fn take_out(&mut self, mut kept: Vec<Term>) {
        *self = (kept.pop().and_then(|count| count.as_number()).map(|count| (kept, count as u64))).unwrap_or_default();
    }
}

/// A search that has paused. It is kept once it has ended too, as its caller may pause again in another.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Paused {
    /// What tells it from others: its condition with the values that it began with, its purpose, and its first free slot.
    question: (Term, Term, u32),
    progress: Stage,
    findings: Vec<Term>,
    /// How long the trail was at its start, what it has bound since, and the slots that it has added.
    trail: u32,
    bound: Vec<(u32, Term)>,
    added: Vec<Term>,
    reads: Option<Reads>,
    /// Its open goals, and the bytes that they hold.
    open: (u32, u64),
    steps_left: u64,
    /// The searches of the goal that it is at.
    inner: Vec<Paused>,
}

impl Paused {
    pub fn is_running(&self) -> bool {
        matches!(self.progress, Stage::Running(_))
    }

    /// About its bytes. Its findings may be millions, so the first stands for all.
    pub fn weight(&self) -> u64 {
        let findings = self.findings.len() as u64 * (16 + self.findings.first().map_or(0, weight));
        let open = u64::from(self.open.0) * 64 + self.open.1 + 16 * (self.bound.len() + self.added.len()) as u64;
        findings + open + self.inner.iter().map(Paused::weight).sum::<u64>()
    }
}

#[derive(Clone, Serialize, Deserialize)]
enum Stage {
    Running(Box<Machine<'static>>),
    Ended(Fallible<bool>),
}

type Each<'e, 'q, A, F> = &'e mut dyn FnMut(&mut Query<'q, A>, &mut F) -> Flow;

impl<'q, A: Asker> Query<'q, A> {
    /// Calls `each` for each solution, until it says stop. If it never does, nothing stays bound. `purpose` tells two
    /// searches for one condition apart.
    #[inline]
    pub fn search<F: Findings>(
        &mut self,
        (condition, base): (&Term, u32),
        purpose: &Term,
        findings: &mut F,
        each: Each<'_, 'q, A, F>,
    ) -> Flow {
        let (mark, open) = (self.mark(), (self.depth, self.held));
        self.nesting += 1;
        let result = if self.out.paused.is_empty() && self.nesting < SHALLOW {
            let mut machine = Machine::new(condition, base);
            match self.drive(&mut machine, findings, each) {
                Err(fault) if fault.is_pause() => {
                    self.keep_paused(machine, (condition, base, purpose), mark, findings, Vec::new());
                    Err(fault)
                }
                result => result,
            }
        } else {
            let mut resume = |query: &mut Self| query.resume((condition, base, purpose), findings, each);
            stacker::maybe_grow(512 << 10, 8 << 20, || {
                if self.nesting > DEEPEST { self.without_pausing(resume) } else { resume(self) }
            })
        };
        ((self.depth, self.held), self.nesting) = (open, self.nesting - 1);
        if matches!(result, Ok(false)) {
            self.undo(mark);
        }
        result
    }

    #[inline(always)]
    fn drive<'g, F>(&mut self, machine: &mut Machine<'g>, findings: &mut F, each: Each<'_, 'q, A, F>) -> Flow
    where
        'q: 'g,
    {
        while machine.run(self)? {
            if each(self, findings)? {
                return Ok(true);
            }
            machine.reject();
        }
        Ok(false)
    }

    fn question(&mut self, (condition, base, purpose): (&Term, u32, &Term)) -> (Term, Term, u32) {
        let (steps, last_step) = (self.out.steps, std::mem::replace(&mut self.last_step, u64::MAX));
        // It is the same question whether or not the agent is watched.
        let parts = conjuncts(condition).into_iter().filter(|part| !is_marker(part));
        let mut filled = |term: &Term| {
            let has_slots = (base + term.variable_count()) as usize <= self.vars.len();
            has_slots.then(|| self.substitute(term, base).ok()).flatten().unwrap_or_else(|| term.clone())
        };
        let (condition, purpose) = (Term::list(parts.map(&mut filled).collect::<Vec<_>>()), filled(purpose));
        (self.out.steps, self.last_step) = (steps, last_step);
        (condition, purpose, self.mark().slots)
    }

    /// Goes on with the paused search for this question, or begins one if there is none.
    #[cold]
    fn resume<F: Findings>(&mut self, asked: (&Term, u32, &Term), findings: &mut F, each: Each<'_, 'q, A, F>) -> Flow {
        let (mark, mut others) = (self.mark(), std::mem::take(&mut self.out.paused));
        let question = (!others.is_empty()).then(|| self.question(asked));
        let found = others.iter().position(|paused| Some(&paused.question) == question.as_ref());
        let mut machine = Machine::new(asked.0, asked.1);
        if let Some(at) = found {
            let paused = if others[at].is_running() { others.remove(at) } else { others[at].clone() };
            self.vars.extend(paused.added);
            paused.bound.into_iter().for_each(|(slot, value)| self.assign(slot, value));
            paused.reads.iter().flat_map(Reads::iter).for_each(|key| self.read(key));
            findings.take_out(paused.findings);
            match paused.progress {
                Stage::Running(own) => machine = Machine::lend(*own),
                Stage::Ended(result) => {
                    self.out.paused = others;
                    return result;
                }
            }
            machine.move_marks(paused.trail, mark.trail);
            ((self.depth, self.held), self.out.paused) = (paused.open, paused.inner);
            self.last_step = self.last_step.min(self.out.steps.saturating_add(paused.steps_left));
            self.renew_share();
        }
        let result = self.drive_on(&mut machine, findings, each);
        // What comes before a paused search would be asked again in each frame.
        let is_worth_keeping = found.is_some() || others.iter().any(Paused::is_running);
        match (result, question.filter(|_| is_worth_keeping)) {
            (Err(fault), _) if fault.is_pause() => {
                self.keep_paused(machine, asked, mark, findings, others);
                Err(fault)
            }
            (result, question) => {
                if let Some(question) = question {
                    let ended = self.record(question, Stage::Ended(result.clone()), mark, findings.put_away());
                    findings.take_out(ended.findings.clone());
                    others.push(ended);
                }
                self.out.paused = others;
                result
            }
        }
    }

    /// The paused searches that it finds are for the goal that it is at, and are forgotten once it is past that.
    pub(super) fn drive_on<'g, F>(
        &mut self,
        machine: &mut Machine<'g>,
        findings: &mut F,
        each: Each<'_, 'q, A, F>,
    ) -> Flow
    where
        'q: 'g,
    {
        if !self.out.paused.is_empty() {
            if machine.repeat_goal(self)? {
                if each(self, findings)? {
                    return Ok(true);
                }
                machine.reject();
            }
            self.out.paused.clear();
        }
        self.drive(machine, findings, each)
    }

    fn record(&mut self, question: (Term, Term, u32), progress: Stage, mark: Mark, findings: Vec<Term>) -> Paused {
        let value = |slot: &u32| (*slot, self.vars.get(*slot as usize).cloned().unwrap_or(Term::Var(*slot)));
        Paused {
            question,
            progress,
            findings,
            trail: mark.trail,
            bound: self.out.trail[mark.trail as usize..].iter().map(value).collect(),
            added: self.vars[mark.slots as usize..].to_vec(),
            reads: self.reads.clone(),
            open: (self.depth, self.held),
            steps_left: self.last_step.saturating_sub(self.out.steps),
            inner: Vec::new(),
        }
    }

    #[cold]
    fn keep_paused(
        &mut self,
        machine: Machine,
        asked: (&Term, u32, &Term),
        mark: Mark,
        findings: &mut dyn Findings,
        others: Vec<Paused>,
    ) {
        let progress = Stage::Running(Box::new(machine.into_owned()));
        let paused = self.record(Default::default(), progress, mark, findings.put_away());
        self.undo(mark);
        let (question, inner) = (self.question(asked), std::mem::replace(&mut self.out.paused, others));
        self.out.paused.push(Paused { question, inner, ..paused });
    }

    /// Finds the first solution, and keeps its bindings.
    #[inline]
    pub fn prove(&mut self, condition: &Term, base: u32) -> Flow {
        self.commit(|query| query.first(condition, base))
    }

    /// Whether there is a solution. Binds nothing.
    pub fn holds(&mut self, condition: &Term, base: u32) -> Flow {
        self.trial(|query| query.first(condition, base))
    }

    /// Finds the first solution, and keeps its bindings and every slot that it needed.
    #[inline(never)]
    pub fn first(&mut self, condition: &Term, base: u32) -> Flow {
        self.search((condition, base), &Term::Nil, &mut (), &mut |_, _| Ok(true))
    }

    pub fn count(&mut self, condition: &Term, base: u32) -> Fallible<f64> {
        let mut found = (Vec::new(), 0);
        let each: Each<'_, 'q, A, (Vec<Term>, u64)> = &mut |_, (_, count)| {
            *count += 1;
            Ok(false)
        };
        self.trial(|query| query.search((condition, base), &Term::word("$count"), &mut found, each))?;
        Ok(found.1 as f64)
    }

    /// The template for each solution, standalone.
    pub fn collect(&mut self, template: &Term, condition: &Term, base: u32) -> Fallible<Vec<Term>> {
        let (mut found, memory) = ((Vec::new(), 0), self.shared.settings.limits.memory);
        let each: Each<'_, 'q, A, (Vec<Term>, u64)> = &mut |query, (items, size)| {
            let item = query.resolve(template, base)?.standalone();
            *size += u64::from(item.shape().size);
            if items.len() >= MAX_SOLUTIONS || *size > MAX_SIZE.into() {
                return Err(too_many_solutions());
            }
            if *size * (PART / 3) > memory {
                return Err(out_of_memory(memory));
            }
            items.push(item);
            Ok(false)
        };
        let purpose = if template.is_nil() { &Term::word("$nothing") } else { template };
        self.trial(|query| query.search((condition, base), purpose, &mut found, each))?;
        Ok(found.0)
    }
}

#[cold]
fn too_many_solutions() -> Fault {
    over_limit(MAX_SOLUTIONS, "solutions, or their size passes that of a term")
}
