//! Replaces variables by their values.

use mind_lang::Term;
use mind_lang::ir::{MAX_DEPTH, MAX_SIZE, Name, Op, Structure};
use smallvec::SmallVec;

use super::{Asker, Query, operands};
use crate::fault::{Fallible, Fault, over_limit, wrong};

/// The term, unless it is too deep or too large to be worked on safely.
#[inline]
pub(crate) fn checked(term: Term) -> Fallible<Term> {
    let shape = term.shape();
    if shape.depth > MAX_DEPTH {
        Err(too_deep())
    } else if shape.size > MAX_SIZE {
        Err(over_limit(MAX_SIZE, "parts in one term"))
    } else {
        Ok(term)
    }
}

pub(super) fn too_deep() -> Fault {
    over_limit(MAX_DEPTH, "levels in one term")
}

/// Goes one level into a term, on a new piece of stack if need be.
#[inline]
pub(super) fn deeper<T>(depth: u16, work: impl FnOnce(u16) -> Fallible<T>) -> Fallible<T> {
    match depth {
        0..16 => work(depth + 1),
        16..=MAX_DEPTH => stacker::maybe_grow(512 << 10, 4 << 20, || work(depth + 1)),
        _ => Err(too_deep()),
    }
}

impl<A: Asker> Query<'_, A> {
    /// The slot at the end of a chain of variables, and what it holds.
    #[inline(always)]
    pub(super) fn follow(&self, mut slot: u32) -> (u32, &Term) {
        loop {
            match &self.vars[slot as usize] {
                Term::Var(next) if *next != slot => slot = *next,
                value => return (slot, value),
            }
        }
    }

    /// The term, or what its slot holds. Enough to see a number without copying anything, which is the usual case.
    #[inline]
    pub(super) fn direct<'t>(&'t self, term: &'t Term, base: u32) -> &'t Term {
        if let Term::Var(number) = term { &self.vars[(base + number) as usize] } else { term }
    }

    /// The term with its variables replaced and its arithmetic worked out, as far as they are bound.
    pub fn resolve(&mut self, term: &Term, base: u32) -> Fallible<Term> {
        match operands::build(&self.vars, term, base, &mut self.out.literals) {
            Some(built) => Ok(built),
            None => self.walk(term, base, true, 0),
        }
    }

    /// The term with its variables replaced, and nothing evaluated: for conditions that are handed on.
    pub fn substitute(&mut self, term: &Term, base: u32) -> Fallible<Term> {
        self.walk(term, base, false, 0)
    }

    #[inline]
    pub(super) fn walk(&mut self, term: &Term, base: u32, evaluate: bool, depth: u16) -> Fallible<Term> {
        match term {
            Term::Var(number) => match self.follow(base + number) {
                (_, value @ Term::Var(_)) => Ok(value.clone()),
                (_, value) if value.is_settled() => Ok(value.clone()),
                (_, value) => self.rebuild(&value.clone(), 0, evaluate, depth),
            },
            _ if term.is_settled() => Ok(term.clone()),
            _ => self.rebuild(term, base, evaluate, depth),
        }
    }

    fn rebuild(&mut self, term: &Term, base: u32, evaluate: bool, depth: u16) -> Fallible<Term> {
        self.spend(0)?;
        deeper(depth, |depth| match term {
            Term::Struct(s) => {
                if evaluate
                    && s.op().is_arithmetic()
                    && let Some(value) = self.calculate(s, base, depth)?
                {
                    return Ok(Term::Number(value));
                }
                self.rebuild_structure(s, base, evaluate, depth)
            }
            _ => self.rebuild_list(term, base, evaluate, depth),
        })
    }

    fn rebuild_structure(&mut self, s: &Structure, base: u32, evaluate: bool, depth: u16) -> Fallible<Term> {
        // A condition inside a term is evaluated when it is asked, not when it is passed along.
        let lazy = s.op().is_quoted() || matches!(s.op(), Op::Call(call) if call.unevaluated(s.args().len()) > 0);
        let evaluate = evaluate && !lazy;
        self.out.steps += u64::from(depth > 1);
        let mut args: SmallVec<[Term; 4]> = SmallVec::new();
        for arg in s.args() {
            match self.walk(arg, base, evaluate, depth)? {
                // Steps that a variable held take its place among the others.
                Term::Struct(steps) if s.op() == Op::Body && steps.op() == Op::Body => {
                    args.extend(steps.args().iter().cloned())
                }
                value => args.push(value),
            }
        }
        let annotations = match s.annotations() {
            Term::Nil => Term::Nil,
            annotations => self.walk(annotations, base, evaluate, depth - 1)?.sorted_set(),
        };
        if s.op().is_open_literal()
            && let Some(closed) = close(s.op(), &args, &annotations)?
        {
            return checked(closed);
        }
        checked(match s.op() {
            Op::Plain => Term::literal(s.name().clone(), &mut args, annotations),
            op => Term::Struct(Structure::new(op, s.name().clone(), &mut args, annotations)),
        })
    }

    fn rebuild_list(&mut self, list: &Term, mut base: u32, evaluate: bool, depth: u16) -> Fallible<Term> {
        let mut items: SmallVec<[Term; 4]> = SmallVec::new();
        let mut rest = list.clone();
        let tail = loop {
            rest = match &rest {
                Term::Cons(cell) if !rest.is_settled() => {
                    self.spend(1)?;
                    items.push(self.walk(&cell.head, base, evaluate, depth)?);
                    cell.tail.clone()
                }
                Term::Var(number) => match self.follow(base + number).1.clone() {
                    unbound @ Term::Var(_) => break unbound,
                    value => {
                        base = 0;
                        value
                    }
                },
                _ => break self.walk(&rest, base, evaluate, depth)?,
            };
        };
        checked(items.into_iter().rev().fold(tail, |rest, item| Term::cons(item, rest)))
    }

    /// Frees the slots from `len` up. The slots in `kept` keep their values, with new slots for variables in them.
    pub fn shrink(&mut self, len: u32, kept: &[u32]) -> Fallible {
        let mut values: SmallVec<[(u32, Term); 4]> = SmallVec::new();
        for slot in kept {
            if !self.vars[*slot as usize].is_ground() {
                values.push((*slot, self.substitute(&Term::Var(*slot), 0)?));
            }
        }
        self.vars.truncate(len as usize);
        let mut moved = rustc_hash::FxHashMap::default();
        for (slot, value) in values {
            self.vars[slot as usize] = value
                .rename(&mut |old| if old < len { old } else { *moved.entry(old).or_insert_with(|| self.allocate(1)) });
        }
        Ok(())
    }

    /// A copy of `count` slots that stands on its own, for a stack that branches off.
    pub fn export(&mut self, base: u32, count: usize) -> Fallible<Vec<Term>> {
        let values: Vec<Term> =
            (0..count as u32).map(|slot| self.substitute(&Term::Var(slot), base)).collect::<Fallible<_>>()?;
        let mut places: SmallVec<[(u32, u32); 8]> = SmallVec::new();
        for (slot, value) in (0..).zip(&values) {
            if let Term::Var(old) = value {
                places.push((*old, slot));
            }
        }
        let mut end = count as u32;
        let mut place = |old: u32| match places.iter().find(|(known, _)| *known == old) {
            Some((_, new)) => *new,
            None => {
                places.push((old, end));
                end += 1;
                end - 1
            }
        };
        let mut slots: Vec<Term> = values.iter().map(|value| value.rename(&mut place)).collect();
        slots.extend((count as u32..end).map(Term::Var));
        Ok(slots)
    }
}

/// The literal that `X[a]`, `~X` or `NS::X` stands for, once its variables are bound.
fn close(op: Op, args: &[Term], annotations: &Term) -> Fallible<Option<Term>> {
    let renamed =
        |literal: &Term, name: Name| Term::literal(name, &mut literal.args().to_vec(), literal.annotations().clone());
    let Some(inner) = args.last() else { return Ok(None) };
    let Some(name) = inner.name().filter(|_| inner.is_literal()) else {
        let open = matches!(inner, Term::Var(_)) || inner.op().is_some_and(Op::is_open_literal);
        return Ok((!open).then(|| inner.clone()));
    };
    let (namespace, negated, functor) = name.parts();
    Ok(match (op, &args[0]) {
        (Op::Annotated, _) => {
            let all = Term::list_with_tail(inner.annotations().items().cloned().collect(), annotations.clone());
            Some(inner.annotated(all.sorted_set()))
        }
        (Op::Negated, _) => Some(renamed(inner, Name::from_parts(namespace, true, functor))),
        (_, Term::Atom(namespace)) => {
            Some(renamed(inner, Name::from_parts(Some(namespace.as_str()), negated, functor)))
        }
        (_, Term::Var(_)) => None,
        (_, other) => return Err(wrong("an atom as the namespace", other)),
    })
}
