//! Unification. As in Jason, the left term's annotations must be among the right term's.

use mind_lang::Term;
use mind_lang::ir::{Name, Op, Structure};

use super::resolve::deeper;
use super::{Asker, Flow, Query, operands};
use crate::beliefs::{Belief, SELF, with_source};

impl<'q, A: Asker> Query<'q, A> {
    /// Unifies two terms. After `Ok(false)` some bindings may be left, so the caller backtracks.
    #[inline]
    pub fn unify(&mut self, a: &Term, base_a: u32, b: &Term, base_b: u32) -> Flow {
        self.unify_at(a, base_a, b, base_b, 0)
    }

    /// Gives a clause its slots, and unifies a goal with its head, whatever their annotations.
    #[inline(always)]
    pub fn unify_head(&mut self, goal: &Term, base: u32, belief: &Belief) -> Flow {
        let (own, patterns, args) = (self.vars.len() as u32, belief.head().args(), goal.args());
        let taken = operands::open(&mut self.vars, belief.slots as usize, patterns, args, base);
        for (arg, pattern) in args.iter().zip(patterns).skip(taken) {
            let fits = match operands::fit(&mut self.vars, &mut self.out.trail, pattern, own, (arg, base)) {
                Some(fits) => fits,
                None => self.unify_further(arg, base, pattern, own, 1)?,
            };
            if !fits {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Unifies a trigger, whose slots are the last from `own` on, with an event.
    pub fn unify_trigger(&mut self, trigger: &Term, own: u32, event: &Term) -> Flow {
        if !trigger.is_literal() {
            return self.unify(trigger, own, &with_source(event, &SELF), 0);
        }
        for (pattern, arg) in trigger.args().iter().zip(event.args()) {
            let fits = operands::fit(&mut self.vars, &mut self.out.trail, pattern, own, (arg, 0));
            if !fits.map_or_else(|| self.unify_further(pattern, own, arg, 0, 1), Ok)? {
                return Ok(false);
            }
        }
        if let Some(fits) = trigger
            .annotations()
            .is_nil()
            .then_some(true)
            .or_else(|| self.decider().source_fits(trigger.annotations(), own, event))
        {
            return Ok(fits);
        }
        let offered = self.resolve(with_source(event, &SELF).annotations(), 0)?;
        self.match_annotations(trigger.annotations(), own, &offered, &mut 0)
    }

    fn unify_at(&mut self, a: &Term, base_a: u32, b: &Term, base_b: u32, depth: u16) -> Flow {
        match operands::unify(&mut self.vars, &mut self.out.trail, (a, base_a), (b, base_b)) {
            Some(fits) => Ok(fits),
            None => self.unify_further(a, base_a, b, base_b, depth),
        }
    }

    #[inline(never)]
    fn unify_further(&mut self, a: &Term, base_a: u32, b: &Term, base_b: u32, depth: u16) -> Flow {
        match a {
            Term::Var(number) => match self.follow(base_a + number) {
                (slot, Term::Var(_)) => self.bind(slot, b, base_b, depth),
                (_, value) => self.unify_values(&value.clone(), 0, b, base_b, depth),
            },
            _ => self.unify_values(a, base_a, b, base_b, depth),
        }
    }

    /// `a` is not a variable.
    fn unify_values(&mut self, a: &Term, base_a: u32, b: &Term, base_b: u32, depth: u16) -> Flow {
        let computed = |term: &Term| term.op().is_some_and(|op| op.is_arithmetic() || op.is_open_literal());
        match (a, b) {
            (_, Term::Var(number)) => match self.follow(base_b + number) {
                (slot, Term::Var(_)) => self.bind(slot, a, base_a, depth),
                (_, value) => self.unify_values(a, base_a, &value.clone(), 0, depth),
            },
            _ if computed(a) || computed(b) => {
                let (a, b) = (self.walk(a, base_a, true, depth)?, self.walk(b, base_b, true, depth)?);
                deeper(depth, |depth| match (&a, &b) {
                    (Term::Struct(open), _) if open.op().is_open_literal() => self.unify_open(open, &b, depth),
                    (_, Term::Struct(open)) if open.op().is_open_literal() => self.unify_with_open(&a, open, depth),
                    _ => self.unify_compounds(&a, 0, &b, 0, depth),
                })
            }
            (Term::Struct(_) | Term::Cons(_), _) | (_, Term::Struct(_)) => {
                deeper(depth, |depth| self.unify_compounds(a, base_a, b, base_b, depth))
            }
            _ => Ok(a == b),
        }
    }

    fn unify_compounds(&mut self, a: &Term, base_a: u32, b: &Term, base_b: u32, depth: u16) -> Flow {
        self.spend(1)?;
        if let (Term::Cons(_), Term::Cons(_)) = (a, b) {
            return self.unify_lists((a.clone(), base_a), (b.clone(), base_b), depth);
        }
        if a.name().is_none() {
            return Ok(a == b);
        }
        if a.op() == b.op() && matches!(a.op(), Some(Op::Body | Op::Plan)) {
            return self.unify_code(a, base_a, b, base_b, depth);
        }
        if a.name() != b.name() || a.op() != b.op() || a.args().len() != b.args().len() {
            return Ok(false);
        }
        for (a, b) in a.args().iter().zip(b.args()) {
            if !self.unify_at(a, base_a, b, base_b, depth)? {
                return Ok(false);
            }
        }
        if a.annotations().is_nil() {
            return Ok(true);
        }
        let offered = self.walk(b.annotations(), base_b, true, depth)?;
        self.match_annotations(a.annotations(), base_a, &offered, &mut 0)
    }

    /// Plans unify by label, trigger, context and body. A variable among steps takes one, or if it is last, the rest.
    #[cold]
    fn unify_code(&mut self, a: &Term, base_a: u32, b: &Term, base_b: u32, depth: u16) -> Flow {
        let (a, b) = (self.substitute(a, base_a)?, self.substitute(b, base_b)?);
        if a.op() == Some(Op::Plan) {
            return self.unify_at(&plan_parts(&a), 0, &plan_parts(&b), 0, depth);
        }
        let body = |steps: &[Term]| Term::operation(Op::Body, steps.to_vec());
        let (mut left, mut right) = (a.args(), b.args());
        loop {
            let fits = match (left, right) {
                ([], []) => return Ok(true),
                ([x @ Term::Var(_)], [y @ Term::Var(_)]) => return self.unify_at(x, 0, y, 0, depth),
                ([rest @ Term::Var(_)], steps) | (steps, [rest @ Term::Var(_)]) => {
                    return self.unify_at(rest, 0, &body(steps), 0, depth);
                }
                ([x @ Term::Var(_), ..], [y @ Term::Var(_), ..]) => self.unify_at(x, 0, y, 0, depth)?,
                ([one @ Term::Var(_), ..], steps @ [_, ..]) | (steps @ [_, ..], [one @ Term::Var(_), ..]) => {
                    self.unify_at(one, 0, &body(&steps[..1]), 0, depth)?
                }
                ([x, ..], [y, ..]) => self.unify_at(x, 0, y, 0, depth)?,
                _ => false,
            };
            if !fits {
                return Ok(false);
            }
            (left, right) = (&left[1..], &right[1..]);
        }
    }

    /// A loop, so that a long list takes no stack.
    fn unify_lists(&mut self, mut a: (Term, u32), mut b: (Term, u32), depth: u16) -> Flow {
        loop {
            let (Term::Cons(left), Term::Cons(right)) = (&a.0, &b.0) else {
                return self.unify_at(&a.0, a.1, &b.0, b.1, depth);
            };
            self.spend(1)?;
            if !self.unify_at(&left.head, a.1, &right.head, b.1, depth)? {
                return Ok(false);
            }
            (a, b) = (self.value(&left.tail, a.1), self.value(&right.tail, b.1));
        }
    }

    fn value(&self, term: &Term, base: u32) -> (Term, u32) {
        if let Term::Var(number) = term { (self.follow(base + number).1.clone(), 0) } else { (term.clone(), base) }
    }

    #[inline]
    fn bind(&mut self, slot: u32, term: &Term, base: u32, depth: u16) -> Flow {
        let built = operands::build(&self.vars, term, base, &mut self.out.literals);
        let (slot, value) = match built.map_or_else(|| self.walk(term, base, true, depth), Ok)? {
            Term::Var(other) if other == slot => return Ok(true),
            // The younger slot points to the older, which outlives it.
            Term::Var(other) => (slot.max(other), Term::Var(slot.min(other))),
            value => {
                let mut cyclic = false;
                if !value.is_ground() {
                    value.each_variable(&mut |inner| cyclic |= inner == slot);
                }
                if cyclic {
                    return Ok(false);
                }
                (slot, value)
            }
        };
        self.assign(slot, value);
        Ok(true)
    }

    /// Matches the wanted annotations with different ones of the resolved list `offered`, after passing over `skip`
    /// other ways to.
    pub fn match_annotations(&mut self, wanted: &Term, base: u32, offered: &Term, skip: &mut u32) -> Flow {
        let mark = self.mark();
        let fits = match (wanted, offered.tail()) {
            (Term::Cons(_), Term::Var(_)) => self.fill_annotations(wanted, base, offered)?,
            (Term::Cons(cell), _) => {
                for (position, candidate) in offered.items().enumerate() {
                    self.spend(2)?;
                    if self.unify(&cell.head, base, candidate, 0)? {
                        let others =
                            offered.items().enumerate().filter(|(other, _)| *other != position && !cell.tail.is_nil());
                        let others = Term::list(others.map(|(_, other)| other.clone()));
                        let rest = || self.match_annotations(&cell.tail, base, &others, skip);
                        if stacker::maybe_grow(512 << 10, 8 << 20, rest)? {
                            return Ok(true);
                        }
                    }
                    self.undo(mark);
                }
                false
            }
            _ => wanted.is_nil() || self.unify(wanted, base, offered, 0)?,
        };
        if fits && *skip == 0 {
            return Ok(true);
        }
        *skip -= u32::from(fits);
        self.undo(mark);
        Ok(false)
    }

    /// In `a[x, y] = _[First | Others]`, the unbound tail takes whatever finds no partner.
    #[cold]
    fn fill_annotations(&mut self, wanted: &Term, base: u32, offered: &Term) -> Flow {
        let (mut partners, mut rest) = (offered.items().collect::<Vec<_>>(), Vec::new());
        for annotation in self.resolve(wanted, base)?.items() {
            self.spend(partners.len())?;
            let fits = |partner: &&Term| self.commit(|query| query.unify(annotation, 0, partner, 0)).unwrap_or(false);
            match partners.iter().position(fits) {
                Some(at) => _ = partners.remove(at),
                None => rest.push(annotation.clone()),
            }
        }
        self.unify(offered.tail(), 0, &Term::list(rest), 0)
    }

    /// Takes a resolved literal apart to fit `X[a]`, `~X` or `NS::X`.
    fn unify_open(&mut self, open: &Structure, other: &Term, depth: u16) -> Flow {
        let args = open.args();
        if other.op() == Some(open.op()) {
            return self.unify_compounds(&Term::Struct(open.clone()), 0, other, 0, depth);
        }
        let Some(name) = other.name().filter(|_| other.is_literal()) else {
            return Ok(open.op() == Op::Namespaced
                && self.unify_at(&args[0], 0, &Term::word("default"), 0, depth)?
                && self.unify_at(&args[1], 0, other, 0, depth)?);
        };
        let (namespace, negated, functor) = name.parts();
        let renamed = |name: Name| Term::literal(name, &mut other.args().to_vec(), other.annotations().clone());
        Ok(match open.op() {
            Op::Annotated => {
                self.unify_at(&args[0], 0, &other.annotated(Term::Nil), 0, depth)?
                    && self.match_annotations(open.annotations(), 0, other.annotations(), &mut 0)?
            }
            Op::Negated => {
                negated
                    && self.unify_at(&args[0], 0, &renamed(Name::from_parts(namespace, false, functor)), 0, depth)?
            }
            _ => {
                self.unify_at(&args[0], 0, &Term::atom(namespace.unwrap_or("default")), 0, depth)?
                    && self.unify_at(&args[1], 0, &renamed(Name::from_parts(None, negated, functor)), 0, depth)?
            }
        })
    }

    fn unify_with_open(&mut self, other: &Term, open: &Structure, depth: u16) -> Flow {
        if open.op() != Op::Annotated {
            return self.unify_open(open, other, depth);
        }
        Ok(self.match_annotations(other.annotations(), 0, open.annotations(), &mut 0)?
            && self.unify_at(&other.annotated(Term::Nil), 0, &open.args()[0], 0, depth)?)
    }
}

/// `[Label, Trigger, Context, Body]`
pub(super) fn plan_parts(plan: &Term) -> Term {
    let [label, trigger, context, _, body, ..] = plan.args() else { return Term::Nil };
    let context = if context.is_nil() { Term::word("true") } else { context.clone() };
    Term::list([label.clone(), trigger.clone(), context, body.clone()])
}
