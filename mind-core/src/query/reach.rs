//! How far a condition got. For a watched agent the machine passes a marker before each conjunct, which costs no step,
//! so what is noted is what decided: nothing is asked a second time.

use std::collections::BTreeSet;

use mind_lang::Term;
use mind_lang::ir::Op;

use super::show::values;
use super::{Asker, Flow, Query};

#[derive(Default)]
pub(crate) struct Reach {
    /// How many conjuncts held at the furthest. It is all of them if there was a solution.
    held: Option<usize>,
    pub is_solved: bool,
    /// The condition's variables when it first got that far.
    pub values: Vec<(u32, String)>,
    pub error: Option<String>,
    /// A mistake that made a part of it false.
    pub warning: Option<String>,
    /// The conjunct that is being solved, and how many there are.
    at: (usize, usize),
    /// The condition's variables, and their first slot.
    variables: (BTreeSet<u32>, u32),
}

/// In the order of a condition's places.
pub(crate) fn conjuncts(condition: &Term) -> Vec<&Term> {
    let (mut found, mut pending) = (Vec::new(), vec![condition]);
    while let Some(term) = pending.pop() {
        match term.op() {
            Some(Op::And) => pending.extend(term.args().iter().rev()),
            _ => found.push(term),
        }
    }
    found
}

pub(super) fn is_marker(goal: &Term) -> bool {
    matches!((goal.op(), goal.args()), (Some(Op::Verbatim), [Term::Number(_)]))
}

impl Reach {
    /// The number of the conjunct that failed.
    pub fn failed(&self) -> Option<usize> {
        self.held.filter(|_| !self.is_solved)
    }

    fn note(&mut self, vars: &[Term]) {
        (self.held, self.is_solved) = (Some(self.at.0), self.at.0 == self.at.1);
        self.values = values(self.variables.0.iter().copied(), self.variables.1, vars);
    }
}

impl<A: Asker> Query<'_, A> {
    /// Has `ask` search for a condition. For a watched agent that leaves a [`Reach`].
    #[inline]
    pub fn noted(&mut self, condition: &Term, base: u32, ask: impl FnOnce(&mut Self, &Term) -> Flow) -> Flow {
        let marked = self.out.watched.then(|| self.begin_reach(condition, base));
        let was_warned = self.out.passed_over.is_some();
        let result = ask(self, marked.as_ref().unwrap_or(condition));
        if let (Some(_), Some(reach)) = (marked, &mut self.out.reach) {
            reach.warning = self.out.passed_over.as_ref().filter(|_| !was_warned).map(|fault| fault.message.clone());
            reach.error = result.as_ref().err().map(|fault| fault.message.clone());
            reach.error.is_some().then(|| reach.note(&self.vars));
        }
        result
    }

    #[cold]
    fn begin_reach(&mut self, condition: &Term, base: u32) -> Term {
        let (parts, mut numbers) = (conjuncts(condition), BTreeSet::new());
        condition.each_variable(&mut |number| _ = numbers.insert(number));
        self.out.reach = Some(Box::new(Reach { at: (0, parts.len()), variables: (numbers, base), ..Reach::default() }));
        let marker = |at: usize| Term::operation(Op::Verbatim, vec![Term::Number(at as f64)]);
        let marked = parts.iter().enumerate().flat_map(|(at, part)| [marker(at), (*part).clone()]);
        Term::operation(Op::And, marked.chain([marker(parts.len())]).collect())
    }

    pub(super) fn reach_conjunct(&mut self, conjunct: u32) {
        let Some(reach) = &mut self.out.reach else { return };
        reach.at.0 = conjunct as usize;
        if reach.held < Some(reach.at.0) {
            reach.note(&self.vars);
        }
    }

    pub(super) fn leave_conjunct(&mut self, conjunct: u32) {
        self.out.reach.iter_mut().for_each(|reach| reach.at.0 = conjunct.saturating_sub(1) as usize);
    }

    /// As [`Query::prove`].
    #[inline]
    pub fn prove_noted(&mut self, condition: &Term, base: u32) -> Flow {
        self.commit(|query| query.noted(condition, base, |query, condition| query.first(condition, base)))
    }

    /// As [`Query::holds`].
    pub fn holds_noted(&mut self, condition: &Term, base: u32) -> Flow {
        self.trial(|query| query.noted(condition, base, |query, condition| query.first(condition, base)))
    }
}
