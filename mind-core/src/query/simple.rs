//! Short cuts for atoms and numbers, which is what most terms are.
//!
//! Each gives what the general way would, in as many steps, or else `None` before it has changed anything.

use std::cmp::Ordering;

use mind_lang::Term;
use mind_lang::ir::{Key, MAX_DEPTH, MAX_SIZE, Op, Sieve, Structure};

use super::arithmetic::operate;
use super::solve::TRUE;
use super::{INNER, Query};
use crate::beliefs::{Beliefs, Table};

#[inline]
pub(super) fn compares(op: Op, order: Ordering) -> bool {
    match op {
        Op::Equal | Op::Unify => order.is_eq(),
        Op::Different => order.is_ne(),
        Op::Less => order.is_lt(),
        Op::LessOrEqual => order.is_le(),
        Op::Greater => order.is_gt(),
        _ => order.is_ge(),
    }
}

/// The term, or what its slot holds. Its variables count from the first of `slots`.
#[inline(always)]
fn direct<'t>(term: &'t Term, slots: &'t [Term]) -> &'t Term {
    if let Term::Var(number) = term { slots.get(*number as usize).unwrap_or(term) } else { term }
}

/// The value of a number, or of operators on numbers.
#[inline(always)]
fn number(term: &Term, slots: &[Term]) -> Option<f64> {
    match term {
        Term::Struct(operation) => worked_out(operation, slots),
        _ => direct(term, slots).as_number(),
    }
}

pub(super) fn worked_out(operation: &Structure, slots: &[Term]) -> Option<f64> {
    match (operation.op(), operation.args()) {
        (op @ (Op::Add | Op::Subtract | Op::Multiply | Op::Divide | Op::Div | Op::Mod), [x, y]) => {
            operate(op, number(x, slots)?, number(y, slots)?)
        }
        _ => None,
    }
}

/// A relation other than `=..` between numbers, or the equality of atoms.
#[inline]
pub(super) fn compare(op: Op, a: &Term, b: &Term, slots: &[Term]) -> Option<bool> {
    let same = match (direct(a, slots), direct(b, slots)) {
        (Term::Atom(a), Term::Atom(b)) => a == b,
        (Term::Atom(_), Term::Number(_)) | (Term::Number(_), Term::Atom(_)) => false,
        (Term::Number(a), Term::Number(b)) => return Some(compares(op, a.partial_cmp(b)?)),
        _ => return Some(compares(op, number(a, slots)?.partial_cmp(&number(b, slots)?)?)),
    };
    match op {
        Op::Equal | Op::Unify => Some(same),
        Op::Different => Some(!same),
        _ => None,
    }
}

/// The answer to a condition that binds nothing.
#[derive(Clone, Copy)]
pub(crate) struct Glance {
    pub holds: bool,
    pub read: Option<Key>,
    pub steps: u64,
}

/// For an atom, perhaps under `not`, and for a condition that begins with a predicate of which nothing is believed.
#[inline]
pub(crate) fn glance(condition: &Term, beliefs: &Beliefs) -> Option<Glance> {
    let literal = |goal: &Term| {
        let key = goal.key().filter(|key| !goal.shape().arithmetic && !INNER.contains(key))?;
        if key == TRUE {
            return Some(Glance { holds: true, read: None, steps: 1 });
        }
        match (beliefs.table(key), goal) {
            (None, _) => Some(Glance { holds: false, read: Some(key), steps: 1 }),
            (Some(Table::One(belief)), Term::Atom(_)) if belief.clause == *goal => {
                Some(Glance { holds: true, read: Some(key), steps: 2 })
            }
            _ => None,
        }
    };
    let simple = |goal: &Term| match (goal.op()?, goal.args()) {
        (Op::Not, [inner]) => literal(inner).map(|it| Glance { holds: !it.holds, steps: it.steps + 1, ..it }),
        _ => literal(goal),
    };
    match (condition.op()?, condition.args()) {
        (Op::And, [first, ..]) => simple(first).filter(|first| !first.holds),
        _ => simple(condition),
    }
}

/// What the arguments of an event alone say about a plan.
#[derive(PartialEq)]
pub(crate) enum Sifted {
    RuledOut,
    /// Its context holds if its trigger fits.
    ContextHolds,
    Open,
}

#[inline]
pub(crate) fn sift(sieve: &Sieve, args: &[Term], beliefs: &Beliefs) -> Sifted {
    if sieve.trigger.iter().any(|(a, b)| compare(Op::Unify, a, b, args) == Some(false)) {
        return Sifted::RuledOut;
    }
    for test in &sieve.context {
        // A rule may print or draw a random number, so what it stands for must be asked.
        let has_rules = |key: &_| beliefs.table(*key).is_some_and(|table| table.has_rules());
        match compare(test.op, &test.left, &test.right, args) {
            Some(true) => {}
            Some(false) if !test.after.iter().any(has_rules) => return Sifted::RuledOut,
            _ => return Sifted::Open,
        }
    }
    if sieve.is_whole { Sifted::ContextHolds } else { Sifted::Open }
}

impl Query<'_> {
    /// The term, or the end of its chain of variables. An unbound one counts from 0.
    #[inline(always)]
    fn deref<'t>(&'t self, term: &'t Term, base: u32) -> &'t Term {
        if let Term::Var(number) = term { self.follow(base + number).1 } else { term }
    }

    /// Binds an unbound slot.
    #[inline(always)]
    pub(super) fn set(&mut self, slot: u32, value: Term) {
        // It holds nothing to free.
        std::mem::forget(std::mem::replace(&mut self.vars[slot as usize], value));
        self.out.trail.push(slot);
    }

    #[inline(always)]
    pub(super) fn unify_simply(&mut self, a: &Term, base_a: u32, b: &Term, base_b: u32) -> Option<bool> {
        let (slot, value) = match (self.deref(a, base_a), self.deref(b, base_b)) {
            (&Term::Var(slot), &Term::Number(value)) | (&Term::Number(value), &Term::Var(slot)) => {
                (slot, Term::Number(value))
            }
            (Term::Atom(a), Term::Atom(b)) => return Some(a == b),
            (Term::Number(a), Term::Number(b)) => return Some(a == b || a.is_nan() && b.is_nan()),
            (Term::Atom(_), Term::Number(_)) | (Term::Number(_), Term::Atom(_)) => return Some(false),
            (Term::Var(a), Term::Var(b)) if a == b => return Some(true),
            // The younger slot points to the older, which outlives it.
            (&Term::Var(a), &Term::Var(b)) => (a.max(b), Term::Var(a.min(b))),
            (Term::Var(slot), value) | (value, Term::Var(slot)) if value.is_settled() => (*slot, value.clone()),
            _ => return None,
        };
        self.set(slot, value);
        Some(true)
    }

    /// A condition that is one relation.
    #[inline]
    pub(super) fn relate_simply(&mut self, condition: &Term, base: u32) -> Option<bool> {
        let Term::Struct(relation) = condition else { return None };
        let slots = self.vars.get(base as usize..)?;
        match (relation.op(), relation.args()) {
            (Op::Unify, [a, Term::Struct(b)]) if b.op().is_arithmetic() => {
                self.unify_simply(a, base, &Term::Number(worked_out(b, slots)?), 0)
            }
            (Op::Unify, [a, b]) => self.unify_simply(a, base, b, base),
            (op, [a, b]) if op.is_relation() && op != Op::Univ => compare(op, a, b, slots),
            _ => None,
        }
    }

    /// A literal with few arguments, none of which needs to be rebuilt.
    #[inline]
    pub(super) fn resolve_simply(&self, s: &Structure, base: u32) -> Option<Term> {
        let slots = self.vars.get(base as usize..)?;
        if s.op() != Op::Plain || !s.annotations().is_nil() {
            return worked_out(s, slots).map(Term::Number);
        }
        let value = |arg: &Term| self.resolve_argument(arg, base, slots);
        let filled = match s.args() {
            [a] => Structure::plain(s.name(), [value(a)?]),
            [a, b] => Structure::plain(s.name(), [value(a)?, value(b)?]),
            [a, b, c] => Structure::plain(s.name(), [value(a)?, value(b)?, value(c)?]),
            [a, b, c, d] => Structure::plain(s.name(), [value(a)?, value(b)?, value(c)?, value(d)?]),
            _ => return None,
        };
        (filled.shape().depth <= MAX_DEPTH && filled.shape().size <= MAX_SIZE).then_some(Term::Struct(filled))
    }

    #[inline]
    fn resolve_argument(&self, arg: &Term, base: u32, slots: &[Term]) -> Option<Term> {
        if let Term::Struct(operation) = arg
            && operation.op().is_arithmetic()
        {
            return worked_out(operation, slots).map(Term::Number);
        }
        match self.deref(arg, base) {
            Term::Number(value) => Some(Term::Number(*value)),
            Term::Var(slot) => Some(Term::Var(*slot)),
            value => value.is_settled().then(|| value.clone()),
        }
    }
}
