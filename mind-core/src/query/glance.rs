//! Answers a condition from a look at one predicate, in as many steps as the solver would take.

use mind_lang::Term;
use mind_lang::ir::{Key, Op};

use super::INNER;
use super::solve::TRUE;
use crate::beliefs::{Beliefs, Table};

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
