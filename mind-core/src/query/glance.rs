//! Answers a condition from a look at one predicate, in as many steps as the solver would take.

use mind_lang::Term;
use mind_lang::ir::{Key, Name, Op};

use super::INNER;
use super::solve::TRUE;
use crate::beliefs::{Belief, Beliefs, Table};

/// The answer to a condition that binds nothing.
#[derive(Clone, Copy)]
pub(crate) struct Glance {
    pub holds: bool,
    pub read: Option<Key>,
    pub steps: u64,
}

/// For an atom, perhaps under `not`, and for a condition that begins with a predicate of which nothing is believed.
#[inline(always)]
pub(crate) fn glance(condition: &Term, beliefs: &Beliefs) -> Option<Glance> {
    match condition {
        Term::Atom(name) => at_atom(name, beliefs),
        Term::Struct(both) if both.op() == Op::And => at_one(both.args().first()?, beliefs).filter(|it| !it.holds),
        _ => at_one(condition, beliefs),
    }
}

fn at_one(goal: &Term, beliefs: &Beliefs) -> Option<Glance> {
    let literal = |goal: &Term| match goal {
        Term::Atom(name) => at_atom(name, beliefs),
        _ => {
            let key = goal.key().filter(|key| !goal.shape().arithmetic && !INNER.contains(key) && *key != TRUE)?;
            beliefs.table(key).is_none().then_some(Glance { holds: false, read: Some(key), steps: 1 })
        }
    };
    match (goal.op()?, goal.args()) {
        (Op::Not, [inner]) => literal(inner).map(|it| Glance { holds: !it.holds, steps: it.steps + 1, ..it }),
        _ => literal(goal),
    }
}

/// No inner belief is an atom.
#[inline(always)]
fn at_atom(name: &Name, beliefs: &Beliefs) -> Option<Glance> {
    let key = name.key(0);
    if key == TRUE {
        return Some(Glance { holds: true, read: None, steps: 1 });
    }
    match beliefs.table(key) {
        None => Some(Glance { holds: false, read: Some(key), steps: 1 }),
        Some(Table::One(Belief { clause: Term::Atom(_), .. })) => {
            Some(Glance { holds: true, read: Some(key), steps: 2 })
        }
        _ => None,
    }
}
