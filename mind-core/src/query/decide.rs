//! The goals that leave nothing to come back to: relations, and predicates with one fact or none.
//!
//! The machine runs each goal through here first. So can whoever has a stack's slots at hand, and a condition that is all
//! such goals then needs no machine.

use mind_lang::Term;
use mind_lang::ir::{Comparison, Filter, Key, Op, Plan, Test};

use super::machine::goals_of;
use super::operands::{compare, fit, followed, open, relate, truncate, unify};
use super::{Scratch, TRUE};
use crate::beliefs::{Beliefs, INNER, Reads, SELF, Table, narrowed, only_source};

pub(crate) struct Decider<'d> {
    pub vars: &'d mut Vec<Term>,
    pub beliefs: &'d Beliefs,
    pub out: &'d mut Scratch,
    /// Kept only for conditions that are tracked, and perhaps [`narrowed`].
    pub reads: Option<(&'d mut Reads, bool)>,
}

impl Decider<'_> {
    /// Whether a goal holds. Unless it does, the caller takes back what it has bound.
    #[inline(always)]
    pub(super) fn goal(&mut self, goal: &Term, base: u32) -> Option<bool> {
        let Term::Struct(s) = goal else { return self.fact(goal, goal.key()?, base) };
        match (s.op(), s.args()) {
            (Op::Plain, _) if !s.shape().arithmetic => self.fact(goal, s.key(), base),
            (op, [a, b]) if op.is_relation() => relate(self.vars, &mut self.out.trail, op, [a, b], base),
            (Op::Not, [inner]) => self.not(inner, base),
            _ => None,
        }
    }

    #[inline(never)]
    fn not(&mut self, inner: &Term, base: u32) -> Option<bool> {
        let trail = self.out.trail.len();
        let holds = if inner.op() == Some(Op::Not) { None } else { self.goal(inner, base) };
        self.unbind(trail, u32::MAX);
        self.out.steps += u64::from(holds.is_some());
        holds.map(|holds| !holds)
    }

    #[inline(never)]
    fn fact(&mut self, goal: &Term, key: Key, base: u32) -> Option<bool> {
        if key == TRUE {
            self.out.steps += 1;
            return Some(true);
        }
        if matches!(goal, Term::Struct(_)) && INNER.contains(&key) {
            return None;
        }
        self.read(key, goal, base);
        let mut holds = false;
        if let Some(table) = self.beliefs.table(key) {
            let (Table::One(belief), Term::Nil) = (table, goal.annotations()) else { return None };
            holds = (belief.slots == 0 && belief.body().is_none()).then_some(true)?;
            for (arg, value) in goal.args().iter().zip(belief.clause.args()) {
                holds = holds && unify(self.vars, &mut self.out.trail, (arg, base), (value, 0))?;
            }
            self.out.steps += 1;
        }
        self.out.steps += 1;

        Some(holds)
    }

    #[inline(always)]
    pub(super) fn read(&mut self, key: Key, goal: &Term, base: u32) {
        match (&mut self.reads, goal.args().first()) {
            (Some((reads, true)), Some(first)) if !INNER.contains(&key) => {
                reads.insert(narrowed(key, followed(first, base, self.vars)).unwrap_or(key))
            }
            (Some((reads, _)), _) => reads.insert(key),
            (None, _) => {}
        }
    }

    /// Unbinds the slots below `kept` that were bound since the trail had this length.
    #[inline(always)]
    pub(super) fn unbind(&mut self, trail: usize, kept: u32) {
        while self.out.trail.len() > trail {
            if let Some(slot) = self.out.trail.pop().filter(|slot| *slot < kept) {
                self.vars[slot as usize] = Term::Var(slot);
            }
        }
    }

    #[inline(always)]
    fn all(&mut self, condition: &Term, base: u32) -> Option<bool> {
        let steps = self.out.steps;
        for goal in goals_of(condition) {
            match self.goal(goal, base) {
                Some(true) => {}
                Some(false) => return Some(false),
                None => return (self.out.steps = steps, None).1,
            }
        }
        Some(true)
    }

    /// Whether a condition holds. Its bindings stay if it does and they are to be `kept`.
    #[inline(never)]
    pub fn condition(&mut self, condition: &Term, base: u32, is_kept: bool) -> Option<bool> {
        self.out.trail.clear();
        let holds = self.all(condition, base);
        if holds != Some(true) || !is_kept {
            self.unbind(0, u32::MAX);
        }
        holds
    }

    /// Whether a plan that has passed its filter applies to an event. If it does, it has its slots.
    #[inline(always)]
    pub fn applies(&mut self, plan: &Plan, goal: &Term, has_context: bool) -> Option<bool> {
        self.out.trail.clear();
        let (own, patterns, args) = (self.vars.len() as u32, plan.head.args(), goal.args());
        let taken = open(self.vars, plan.variables.len(), patterns, args, 0);
        let is_taken = taken == patterns.len() && plan.head.is_literal() && plan.head.annotations().is_nil();
        let mut applies = if is_taken { Some(true) } else { self.fits(&plan.head, own, goal, taken) };
        if let (Some(true), true, Some(context)) = (applies, has_context, &plan.context) {
            applies = self.context(&context.term, own);
        }
        if applies != Some(true) {
            self.unbind(0, own);
            truncate(self.vars, own as usize);
        }
        applies
    }

    #[inline(never)]
    fn context(&mut self, context: &Term, base: u32) -> Option<bool> {
        self.all(context, base)
    }

    #[inline(never)]
    fn fits(&mut self, trigger: &Term, own: u32, goal: &Term, taken: usize) -> Option<bool> {
        let Term::Struct(trigger) = trigger else { return None };
        if trigger.op() != Op::Plain {
            return None;
        }
        for (pattern, arg) in trigger.args().get(taken..)?.iter().zip(goal.args().get(taken..)?) {
            if !fit(self.vars, &mut self.out.trail, pattern, own, (arg, 0))? {
                return Some(false);
            }
        }
        if trigger.annotations().is_nil() { Some(true) } else { self.source_fits(trigger.annotations(), own, goal) }
    }

    /// An event of the agent's own is given its source only when a plan asks.
    #[inline(never)]
    pub(super) fn source_fits(&mut self, wanted: &Term, own: u32, goal: &Term) -> Option<bool> {
        let source = if goal.annotations().is_nil() { &SELF } else { only_source(goal.annotations())? };
        unify(self.vars, &mut self.out.trail, (only_source(wanted)?, own), (source, 0))
    }
}

/// `None` if an event's arguments rule a plan out. Otherwise, whether its context has yet to be asked.
#[inline(always)]
pub(crate) fn passes(filter: &Filter, args: &[Term], beliefs: &Beliefs) -> Option<bool> {
    for Test { comparison, after } in &filter.tests {
        let holds = match comparison {
            Comparison::Number(at, number, by_order) => match args.get(*at as usize) {
                Some(Term::Number(own)) if own < number => Some(by_order[0]),
                Some(Term::Number(own)) if own > number => Some(by_order[2]),
                Some(Term::Number(own)) if own == number => Some(by_order[1]),
                _ => None,
            },
            Comparison::Atom(at, atom, is_same) => match args.get(*at as usize) {
                Some(own @ Term::Atom(_)) => Some((own == atom) == *is_same),
                _ => None,
            },
            Comparison::Terms(op, left, right) => compare_arguments(*op, left, right, args),
        };
        match (holds, after) {
            (Some(true), _) | (None, None) => {}
            (Some(false), None) => return None,
            // A rule may print or draw a random number, so what it stands for must be asked.
            (Some(false), Some(after)) if !(beliefs.may_have_rules() && beliefs.has_rules_for(after)) => return None,
            _ => return Some(true),
        }
    }
    Some(!filter.is_whole)
}

#[inline(never)]
fn compare_arguments(op: Op, left: &Term, right: &Term, args: &[Term]) -> Option<bool> {
    compare(op, left, right, args)
}
