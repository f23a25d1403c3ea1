//! Short cuts for atoms and numbers, which is what most terms are. They need nothing but a stack's slots.
//!
//! Each gives what the general way would, in as many steps, or else `None` before it has changed anything.

use std::cmp::Ordering;

use mind_lang::Term;
use mind_lang::ir::{Arg, MAX_DEPTH, MAX_SIZE, Op, Structure};

use super::arithmetic::operate;
use super::scratch::Literals;

#[inline(always)]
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

/// Frees the slots from `len` up, with no look at what else a number could be.
#[inline]
pub(crate) fn truncate(vars: &mut Vec<Term>, len: usize) {
    while vars.len() > len {
        match vars.last() {
            Some(Term::Number(_) | Term::Var(_)) => std::mem::forget(vars.pop()),
            _ => vars.truncate(vars.len() - 1),
        }
    }
}

/// The term, or what its slot holds. Its variables count from the first of `slots`.
#[inline(always)]
fn direct<'t>(term: &'t Term, slots: &'t [Term]) -> &'t Term {
    if let Term::Var(number) = term { slots.get(*number as usize).unwrap_or(term) } else { term }
}

/// The term, or the end of its chain of variables. An unbound one counts from 0.
#[inline(always)]
pub(crate) fn followed<'t>(term: &'t Term, base: u32, vars: &'t [Term]) -> &'t Term {
    let Term::Var(number) = term else { return term };
    let mut slot = base + number;
    loop {
        match &vars[slot as usize] {
            Term::Var(next) if *next != slot => slot = *next,
            value => return value,
        }
    }
}

/// The value of a number, or of operators on numbers.
#[inline(always)]
fn number(term: &Term, slots: &[Term]) -> Option<f64> {
    match term {
        Term::Struct(operation) => worked_out(operation, slots),
        _ => direct(term, slots).as_number(),
    }
}

fn worked_out(operation: &Structure, slots: &[Term]) -> Option<f64> {
    let [x, y] = operation.args() else { return None };
    match operation.op() {
        Op::Add => Some(number(x, slots)? + number(y, slots)?),
        Op::Subtract => Some(number(x, slots)? - number(y, slots)?),
        Op::Multiply => Some(number(x, slots)? * number(y, slots)?),
        op @ (Op::Divide | Op::Div | Op::Mod) => operate(op, number(x, slots)?, number(y, slots)?),
        _ => None,
    }
}

/// A relation other than `=..` between numbers, or the equality of atoms.
pub(super) fn compare(op: Op, a: &Term, b: &Term, slots: &[Term]) -> Option<bool> {
    let same = match (direct(a, slots), direct(b, slots)) {
        (Term::Atom(a), Term::Atom(b)) => a == b,
        (Term::Atom(_), Term::Number(_)) | (Term::Number(_), Term::Atom(_)) => false,
        _ => return Some(compares(op, number(a, slots)?.partial_cmp(&number(b, slots)?)?)),
    };
    match op {
        Op::Equal | Op::Unify => Some(same),
        Op::Different => Some(!same),
        _ => None,
    }
}

/// What came of a relation.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Related {
    No,
    Yes,
    /// It holds now that this slot is bound.
    Bound(u32),
}

impl From<bool> for Related {
    #[inline(always)]
    fn from(holds: bool) -> Related {
        if holds { Related::Yes } else { Related::No }
    }
}

#[inline(always)]
fn bind(vars: &mut [Term], slot: u32, value: Term) -> Option<Related> {
    // It holds nothing to free.
    std::mem::forget(std::mem::replace(&mut vars[slot as usize], value));
    Some(Related::Bound(slot))
}

#[inline(always)]
fn unify_number(vars: &mut [Term], term: &Term, base: u32, value: f64) -> Option<Related> {
    match followed(term, base, vars) {
        Term::Number(own) => Some((*own == value || own.is_nan() && value.is_nan()).into()),
        &Term::Var(slot) => {
            Arg::Number(value).put(&mut vars[slot as usize]);
            Some(Related::Bound(slot))
        }
        Term::Atom(_) => Some(Related::No),
        _ => None,
    }
}

#[inline(always)]
pub(super) fn unify(vars: &mut [Term], a: &Term, base_a: u32, b: &Term, base_b: u32) -> Option<Related> {
    let b = followed(b, base_b, vars);
    if let Term::Number(value) = *b {
        return unify_number(vars, a, base_a, value);
    }
    let (slot, value) = match (followed(a, base_a, vars), b) {
        (Term::Atom(a), Term::Atom(b)) => return Some((a == b).into()),
        (Term::Number(_), Term::Atom(_)) => return Some(Related::No),
        (Term::Var(a), Term::Var(b)) if a == b => return Some(Related::Yes),
        // The younger slot points to the older, which outlives it.
        (&Term::Var(a), &Term::Var(b)) => (a.max(b), Term::Var(a.min(b))),
        (Term::Var(slot), value) | (value, Term::Var(slot)) if value.is_settled() => (*slot, value.clone()),
        _ => return None,
    };
    bind(vars, slot, value)
}

/// A condition that is one relation.
pub(crate) fn relate(vars: &mut [Term], op: Op, a: &Term, b: &Term, base: u32) -> Option<Related> {
    let slots = vars.get(base as usize..)?;
    match (op, b) {
        (Op::Unify, Term::Struct(b)) if b.op().is_arithmetic() => {
            let value = worked_out(b, slots)?;
            unify_number(vars, a, base, value)
        }
        (Op::Unify, _) => unify(vars, a, base, b, base),
        _ if op.is_relation() && op != Op::Univ => compare(op, a, b, slots).map(Related::from),
        _ => None,
    }
}

/// Arithmetic, or a literal with few arguments, none of which needs to be rebuilt.
pub(crate) fn resolve(vars: &[Term], s: &Structure, base: u32, spares: &mut Literals) -> Option<Term> {
    let slots = vars.get(base as usize..)?;
    if s.op() != Op::Plain || !s.annotations().is_nil() {
        return worked_out(s, slots).map(Term::Number);
    }
    let filled = match s.args() {
        [a] => s.with_args([argument(vars, a, base)?], spares.take(1)),
        [a, b] => s.with_args([argument(vars, a, base)?, argument(vars, b, base)?], spares.take(2)),
        [a, b, c] => {
            let args = [argument(vars, a, base)?, argument(vars, b, base)?, argument(vars, c, base)?];
            s.with_args(args, spares.take(3))
        }
        [a, b, c, d] => {
            let [a, b, c, d] = [a, b, c, d].map(|arg| argument(vars, arg, base));
            s.with_args([a?, b?, c?, d?], spares.take(4))
        }
        _ => return None,
    };
    (filled.shape().depth <= MAX_DEPTH && filled.shape().size <= MAX_SIZE).then_some(Term::Struct(filled))
}

#[inline(always)]
pub(crate) fn argument<'t>(vars: &'t [Term], arg: &'t Term, base: u32) -> Option<Arg<'t>> {
    if let Term::Struct(operation) = arg
        && operation.shape().arithmetic
    {
        return worked_out(operation, vars.get(base as usize..)?).map(Arg::Number);
    }
    match followed(arg, base, vars) {
        Term::Number(value) => Some(Arg::Number(*value)),
        Term::Var(slot) => Some(Arg::Var(*slot)),
        value => value.is_settled().then_some(Arg::Like(value)),
    }
}
