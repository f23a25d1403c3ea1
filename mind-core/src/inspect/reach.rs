//! How far a condition got. A watched agent's conditions are solved one conjunct at a time, with the same steps in the
//! same order, so what is noted is what decided: nothing is asked a second time.

use mind_lang::Term;
use mind_lang::ir::{Condition, Op};

use super::text::{named, values};
use super::{Candidate, Place, Verdict};
use crate::mind::Mind;
use crate::query::{Flow, Next, Query};

#[derive(Default)]
pub(crate) struct Reach {
    /// How many conjuncts held at the furthest. It is all of them if there was a solution.
    held: Option<usize>,
    is_solved: bool,
    /// The condition's variables when it first got that far.
    values: Vec<(u32, String)>,
    error: Option<String>,
    /// A mistake that made a part of it false.
    warning: Option<String>,
}

struct Conjunction<'t> {
    whole: &'t Term,
    conjuncts: Vec<&'t Term>,
    base: u32,
}

/// In the order of [`Condition::conjuncts`].
pub(super) fn conjuncts(condition: &Term) -> Vec<&Term> {
    let (mut found, mut pending) = (Vec::new(), vec![condition]);
    while let Some(term) = pending.pop() {
        match term.op() {
            Some(Op::And) => pending.extend(term.args().iter().rev()),
            _ => found.push(term),
        }
    }
    found
}

impl<'q> Query<'q> {
    /// As [`Query::solve`], and for a watched agent it leaves a [`Reach`] with the observer.
    #[inline]
    pub fn solve_noted(&mut self, condition: &Term, base: u32, next: Next<'_, 'q>) -> Flow {
        if self.out.watched {
            self.solve_by_conjuncts(condition, base, next)
        } else {
            self.solve(condition, base, next)
        }
    }

    /// As [`Query::prove`].
    #[inline]
    pub fn prove_noted(&mut self, condition: &Term, base: u32) -> Flow {
        self.commit(|query| query.solve_noted(condition, base, &mut |_| Ok(true)))
    }

    /// As [`Query::holds`].
    pub fn holds_noted(&mut self, condition: &Term, base: u32) -> Flow {
        self.trial(|query| query.solve_noted(condition, base, &mut |_| Ok(true)))
    }

    #[cold]
    fn solve_by_conjuncts(&mut self, whole: &Term, base: u32, next: Next<'_, 'q>) -> Flow {
        let (mut reach, was_warned) = (Reach::default(), self.out.passed_over.is_some());
        let result = self.solve_from(&Conjunction { whole, conjuncts: conjuncts(whole), base }, 0, &mut reach, next);
        reach.warning = self.out.passed_over.as_ref().filter(|_| !was_warned).map(|fault| fault.message.clone());
        self.out.observer.reach = Some(reach);
        result
    }

    fn solve_from(&mut self, all: &Conjunction, at: usize, reach: &mut Reach, next: Next<'_, 'q>) -> Flow {
        let result = match all.conjuncts.get(at) {
            Some(conjunct) => stacker::maybe_grow(512 << 10, 8 << 20, || {
                self.solve(conjunct, all.base, &mut |query| query.solve_from(all, at + 1, reach, next))
            }),
            None => next(self),
        };
        // Whatever this conjunct bound has been undone if it failed, so the slots are as when it was tried.
        let error = result.as_ref().err().filter(|_| reach.error.is_none());
        if error.is_some() || reach.error.is_none() && reach.held < Some(at) {
            let mut numbers = std::collections::BTreeSet::new();
            all.whole.each_variable(&mut |number| _ = numbers.insert(number));
            *reach = Reach {
                held: Some(at),
                is_solved: at == all.conjuncts.len(),
                values: values(numbers.into_iter(), all.base, &self.vars),
                error: error.map(|fault| fault.message.clone()),
                warning: None,
            };
        }
        result
    }
}

impl Reach {
    /// The number of the conjunct that failed.
    pub(super) fn failed(&self) -> Option<usize> {
        self.held.filter(|_| !self.is_solved)
    }

    /// The verdict on what stands at `place` with this condition: [`Verdict::Applies`] if that had a solution.
    pub fn verdict(self, place: Place, condition: &Condition, names: &[String]) -> Candidate {
        let conjunct = self.failed().and_then(|at| condition.conjuncts.get(at)).map(|span| place.at(*span));
        let (verdict, particulars) = match self.error {
            Some(error) => (Verdict::Error, Some(error)),
            None if self.is_solved => (Verdict::Applies, None),
            None => (Verdict::ConditionFails, self.warning),
        };
        let mut candidate = Candidate::new(place, verdict).with_bindings(named(self.values, names));
        candidate.conjunct = conjunct;
        particulars.into_iter().fold(candidate, Candidate::because)
    }
}

impl Mind<'_> {
    /// How far the last noted condition got.
    pub fn take_reach(&mut self) -> Reach {
        self.out.observer.reach.take().unwrap_or_default()
    }
}
