//! The machine's operations on atoms, numbers and small patterns, which is what most terms are. They need nothing but a
//! stack's slots, cannot go wrong, and give `None` for an operand that takes more.

use mind_lang::Term;
use mind_lang::ir::{MAX_DEPTH, MAX_SIZE, Op, Shape, Structure};

use super::arithmetic::operate;
use super::scratch::Literals;

/// A term of more parts than this is no pattern that somebody wrote.
const WRITTEN: u32 = 32;

/// Makes so many new unbound slots.
#[inline(always)]
pub(crate) fn allocate(vars: &mut Vec<Term>, count: usize) -> u32 {
    let base = vars.len() as u32;
    if count > 0 {
        vars.extend((base..base + count as u32).map(Term::Var));
    }
    base
}

/// Gives a trigger or a clause its slots. Its first arguments are most often new variables, which take a goal's values
/// with no unifying. Says how many have.
#[inline(always)]
pub(super) fn open(vars: &mut Vec<Term>, slots: usize, patterns: &[Term], args: &[Term], base: u32) -> usize {
    let own = allocate(vars, slots) as usize;
    let (older, mine) = vars.split_at_mut(own);
    let mut taken = 0;
    for ((pattern, arg), place) in patterns.iter().zip(args).zip(mine) {
        if !matches!(pattern, Term::Var(number) if *number as usize == taken) {
            break;
        }
        let value = followed(arg, base, older);
        if let Term::Number(value) = value {
            put(place, Term::Number(*value));
        } else if let Term::Var(slot) = value {
            put(place, Term::Var(*slot));
        } else if value.is_settled() {
            copy_into(place, value);
        } else {
            break;
        }
        taken += 1;
    }
    taken
}

#[inline(never)]
fn copy_into(place: &mut Term, value: &Term) {
    *place = value.clone();
}

/// Frees the slots from `len` up.
#[inline(always)]
pub(crate) fn truncate(vars: &mut Vec<Term>, len: usize) {
    while vars.len() > len {
        if let Some(Term::Number(_)) = vars.last() {
            std::mem::forget(vars.pop());
        } else {
            return vars.truncate(len);
        }
    }
}

/// Gives an unbound slot a value, or a slot that holds a number another.
#[inline(always)]
fn put(place: &mut Term, value: Term) {
    // It holds nothing to free.
    std::mem::forget(std::mem::replace(place, value));
}

/// The term, or the end of its chain of variables. An unbound one counts from 0.
#[inline(always)]
pub(crate) fn followed<'t>(term: &'t Term, base: u32, vars: &'t [Term]) -> &'t Term {
    let Term::Var(number) = term else { return term };
    let mut slot = base + number;
    loop {
        match vars.get(slot as usize) {
            Some(Term::Var(next)) if *next != slot => slot = *next,
            value => return value.unwrap_or(term),
        }
    }
}

/// What a variable stands for: in a plan, what its chain ends in, and in a filter, one of the event's arguments.
pub(crate) trait Operands: Copy {
    fn value<'t>(self, term: &'t Term) -> &'t Term
    where
        Self: 't;
}

impl Operands for (&[Term], u32) {
    #[inline(always)]
    fn value<'t>(self, term: &'t Term) -> &'t Term
    where
        Self: 't,
    {
        followed(term, self.1, self.0)
    }
}

impl Operands for &[Term] {
    #[inline(always)]
    fn value<'t>(self, term: &'t Term) -> &'t Term
    where
        Self: 't,
    {
        if let Term::Var(at) = term { self.get(*at as usize).unwrap_or(term) } else { term }
    }
}

/// The value of a number, or of operators on numbers.
#[inline(always)]
fn number(term: &Term, operands: impl Operands) -> Option<f64> {
    if let Term::Number(value) = operands.value(term) {
        return Some(*value);
    }
    if let Term::Struct(operation) = term { worked_out(operation, operands) } else { None }
}

#[inline]
pub(super) fn worked_out(operation: &Structure, operands: impl Operands) -> Option<f64> {
    let ([x, y], true) = (operation.args(), operation.shape().arithmetic) else { return None };
    let (x, y) = (number(x, operands)?, number(y, operands)?);
    match operation.op() {
        Op::Add => Some(x + y),
        Op::Subtract => Some(x - y),
        Op::Multiply => Some(x * y),
        op => divide(op, x, y),
    }
}

#[inline(never)]
fn divide(op: Op, x: f64, y: f64) -> Option<f64> {
    matches!(op, Op::Divide | Op::Div | Op::Mod).then(|| operate(op, x, y))?
}

/// A relation other than `=..` between numbers, or the equality of atoms.
#[inline(always)]
pub(crate) fn compare(op: Op, a: &Term, b: &Term, operands: impl Operands) -> Option<bool> {
    let same = match (operands.value(a), operands.value(b)) {
        (Term::Number(a), Term::Number(b)) => return Some(op.holds_of(a.partial_cmp(b)?)),
        (Term::Atom(a), Term::Atom(b)) => a == b,
        (Term::Atom(_), Term::Number(_)) | (Term::Number(_), Term::Atom(_)) => false,
        _ => return compare_sums(op, a, b, operands),
    };
    match op {
        Op::Equal | Op::Unify => Some(same),
        Op::Different => Some(!same),
        _ => None,
    }
}

#[inline(never)]
fn compare_sums(op: Op, a: &Term, b: &Term, operands: impl Operands) -> Option<bool> {
    Some(op.holds_of(number(a, operands)?.partial_cmp(&number(b, operands)?)?))
}

#[inline(always)]
fn unify_number(vars: &mut [Term], trail: &mut Vec<u32>, (term, base): (&Term, u32), value: f64) -> Option<bool> {
    match followed(term, base, vars) {
        Term::Number(own) => Some(*own == value || own.is_nan() && value.is_nan()),
        &Term::Var(slot) => {
            put(&mut vars[slot as usize], Term::Number(value));
            trail.push(slot);
            Some(true)
        }
        Term::Atom(_) | Term::Nil | Term::Cons(_) => Some(false),
        _ => None,
    }
}

#[inline(always)]
pub(super) fn unify(vars: &mut [Term], trail: &mut Vec<u32>, a: (&Term, u32), b: (&Term, u32)) -> Option<bool> {
    let right = followed(b.0, b.1, vars);
    if let Term::Number(value) = *right {
        return unify_number(vars, trail, a, value);
    }
    let (slot, value) = match (followed(a.0, a.1, vars), right) {
        (Term::Atom(a), Term::Atom(b)) => return Some(a == b),
        (Term::Nil, Term::Nil) => return Some(true),
        (Term::Number(_), Term::Atom(_)) | (Term::Nil, Term::Cons(_)) | (Term::Cons(_), Term::Nil) => {
            return Some(false);
        }
        (Term::Var(a), Term::Var(b)) if a == b => return Some(true),
        // The younger slot points to the older, which outlives it.
        (&Term::Var(a), &Term::Var(b)) => (a.max(b), Term::Var(a.min(b))),
        (Term::Var(slot), value) | (value, Term::Var(slot)) if value.is_settled() => (*slot, value.clone()),
        _ => return None,
    };
    put(&mut vars[slot as usize], value);
    trail.push(slot);
    Some(true)
}

/// A relation other than `=..`.
#[inline(always)]
pub(super) fn relate(vars: &mut [Term], trail: &mut Vec<u32>, op: Op, [a, b]: [&Term; 2], base: u32) -> Option<bool> {
    match (op, b) {
        (Op::Unify, Term::Struct(sum)) if sum.shape().arithmetic => {
            let value = worked_out(sum, (&*vars, base))?;
            unify_number(vars, trail, (a, base), value)
        }
        (Op::Unify, _) => unify(vars, trail, (a, base), (b, base)),
        (Op::Univ, _) => None,
        _ => compare(op, a, b, (&*vars, base)),
    }
}

/// Unifies an argument of a trigger or a clause, whose slots are the last from `own` on, with that of a goal.
///
/// Its own slots are not trailed, as they go together. After `None`, what it has bound is right as far as it goes.
#[inline(always)]
pub(super) fn fit(
    vars: &mut [Term],
    trail: &mut Vec<u32>,
    pattern: &Term,
    own: u32,
    arg: (&Term, u32),
) -> Option<bool> {
    let (older, mine) = vars.split_at_mut_checked(own as usize)?;
    let value = followed(arg.0, arg.1, older);
    match (pattern, value) {
        (Term::Var(number), _) if let Some(place) = unbound(mine, *number, own) => match value {
            Term::Number(value) => put(place, Term::Number(*value)),
            Term::Var(slot) => put(place, Term::Var(*slot)),
            _ if value.is_settled() => put(place, value.clone()),
            Term::Struct(sum) if std::ptr::eq(value, arg.0) => {
                put(place, Term::Number(worked_out(sum, (&*older, arg.1))?))
            }
            _ => return None,
        },
        (Term::Cons(_) | Term::Struct(_), Term::Cons(_) | Term::Struct(_)) if value.is_settled() => {
            return take_apart(mine, own, pattern, value);
        }
        _ => return unify(vars, trail, arg, (pattern, own)),
    }
    Some(true)
}

#[inline(always)]
fn unbound(mine: &mut [Term], number: u32, own: u32) -> Option<&mut Term> {
    mine.get_mut(number as usize).filter(|place| matches!(place, Term::Var(slot) if *slot == own + number))
}

/// Matches a pattern with a settled value, as far as it has new variables and constants.
fn take_apart(mine: &mut [Term], own: u32, pattern: &Term, value: &Term) -> Option<bool> {
    let mut part = |pattern: &Term, value: &Term| match pattern {
        Term::Var(number) => match unbound(mine, *number, own) {
            Some(place) => Some((put(place, value.clone()), true).1),
            None => same_leaf(mine.get(*number as usize)?, value),
        },
        Term::Cons(_) | Term::Struct(_) if matches!(value, Term::Cons(_) | Term::Struct(_)) => {
            take_apart(mine, own, pattern, value)
        }
        _ => same_leaf(pattern, value),
    };
    match (pattern, value) {
        _ if pattern.shape().size > WRITTEN => None,
        (Term::Cons(pattern), Term::Cons(value)) => {
            Some(part(&pattern.head, &value.head)? && part(&pattern.tail, &value.tail)?)
        }
        (Term::Struct(pattern), Term::Struct(value)) if is_bare(pattern) && is_bare(value) => {
            let mut fits = pattern.key() == value.key();
            for (pattern, value) in pattern.args().iter().zip(value.args()) {
                fits = fits && part(pattern, value)?;
            }
            Some(fits)
        }
        _ => None,
    }
}

/// Whether two terms unify, if that binds nothing and takes no look inside either.
#[inline(always)]
pub(super) fn same_leaf(a: &Term, b: &Term) -> Option<bool> {
    match (a, b) {
        (Term::Var(_) | Term::Struct(_), _) | (_, Term::Var(_) | Term::Struct(_)) | (Term::Cons(_), Term::Cons(_)) => {
            None
        }
        _ => Some(a == b),
    }
}

#[inline(always)]
fn is_bare(s: &Structure) -> bool {
    s.op() == Op::Plain && s.annotations().is_nil()
}

/// The term with its variables replaced and its arithmetic worked out, if their values need no rebuilding.
#[inline(always)]
pub(crate) fn build(vars: &[Term], term: &Term, base: u32, spares: &mut Literals) -> Option<Term> {
    match term {
        Term::Var(_) => match followed(term, base, vars) {
            Term::Number(value) => Some(Term::Number(*value)),
            value => (value.is_settled() || matches!(value, Term::Var(_))).then(|| value.clone()),
        },
        _ if term.is_settled() => Some(term.clone()),
        Term::Struct(sum) if sum.op() != Op::Plain => worked_out(sum, (vars, base)).map(Term::Number),
        Term::Struct(s) => build_literal(vars, s, base, spares).map(Term::Struct),
        _ => build_list(vars, term, base, spares),
    }
}

#[inline(never)]
fn build_list(vars: &[Term], list: &Term, base: u32, spares: &mut Literals) -> Option<Term> {
    let (Term::Cons(cell), ..=WRITTEN) = (list, list.shape().size) else { return None };
    let built = Term::cons(build(vars, &cell.head, base, spares)?, build(vars, &cell.tail, base, spares)?);
    is_within_limits(built.shape()).then_some(built)
}

#[inline(always)]
fn is_within_limits(shape: Shape) -> bool {
    shape.depth <= MAX_DEPTH && shape.size <= MAX_SIZE
}

/// As [`build`], for a structure that is not settled.
#[inline(never)]
pub(crate) fn build_literal(vars: &[Term], written: &Structure, base: u32, spares: &mut Literals) -> Option<Structure> {
    if !is_bare(written) || written.shape().size > WRITTEN {
        return None;
    }
    let built = written.refilled(spares.take(written.args().len()), |arg, place| {
        if !matches!(place, Term::Number(_)) {
            *place = Term::Number(0.0);
        }
        let value = followed(arg, base, vars);
        let number = if let Term::Number(number) = value {
            *number
        } else if let Term::Var(slot) = value {
            put(place, Term::Var(*slot));
            return Some(Shape { variables: true, ..Shape::LEAF });
        } else if let Term::Struct(sum) = arg
            && sum.op() != Op::Plain
            && !arg.is_settled()
        {
            worked_out(sum, (vars, base))?
        } else {
            return build_into(place, vars, arg, base, spares);
        };
        put(place, Term::Number(number));
        Some(Shape::LEAF)
    })?;
    is_within_limits(built.shape()).then_some(built)
}

#[inline(never)]
fn build_into(place: &mut Term, vars: &[Term], term: &Term, base: u32, spares: &mut Literals) -> Option<Shape> {
    put(place, build(vars, term, base, spares)?);
    Some(place.shape())
}
