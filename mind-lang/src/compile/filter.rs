//! Finds what of a plan's trigger and context can be told from an event's arguments.

use std::cmp::Ordering;

use crate::program::{Comparison, Filter, Plan, Test};
use crate::term::{Key, Op, Term};

/// So many beliefs before a comparison take as long to look at as the context does.
const MAX_PASSED: usize = 8;

pub(super) fn filter(plan: &Plan) -> Filter {
    let args = plan.head.args();
    // Arithmetic may hold a mistake, of which the author would then not hear.
    if !plan.head.is_literal() || plan.head.shape().arithmetic || args.len() > 64 {
        return Filter::default();
    }
    let argument = |slot: u32| args.iter().position(|arg| *arg == Term::Var(slot)).map(|at| at as u32);
    let constants = (0..).zip(args).filter(|(_, arg)| matches!(arg, Term::Atom(_) | Term::Number(_)));
    let same =
        |(at, arg): (u32, &Term)| Test { comparison: comparison(Op::Unify, Term::Var(at), arg.clone()), after: None };
    let trigger: Vec<Test> = constants.map(same).collect();
    let conjuncts = plan.context.as_ref().map_or(&[][..], |context| match context.term.op() {
        Some(Op::And) => context.term.args(),
        _ => std::slice::from_ref(&context.term),
    });
    let (mut context, mut after) = (Vec::new(), Vec::new());
    for conjunct in conjuncts {
        let mut is_of_arguments = true;
        conjunct.each_variable(&mut |slot| is_of_arguments &= argument(slot).is_some());
        match (conjunct.op(), conjunct.args()) {
            (Some(op), [left, right]) if op.is_relation() && op != Op::Univ && is_of_arguments => {
                let [left, right] = [left, right].map(|side| side.rename(&mut |slot| argument(slot).unwrap_or(slot)));
                context.push(Test { comparison: comparison(op, left, right), after: Some(after.clone().into()) });
            }
            _ if is_harmless(conjunct, &mut after) && after.len() <= MAX_PASSED => {}
            _ => break,
        }
    }
    Filter { is_whole: context.len() == conjuncts.len(), tests: trigger.into_iter().chain(context).collect() }
}

fn comparison(op: Op, left: Term, right: Term) -> Comparison {
    let by_order = [Ordering::Less, Ordering::Equal, Ordering::Greater].map(|order| op.holds_of(order));
    match (&left, &right) {
        (Term::Var(at), Term::Number(value)) => Comparison::Number(*at, *value, by_order),
        (Term::Var(at), Term::Atom(_)) if by_order[0] == by_order[2] => Comparison::Atom(*at, right, by_order[1]),
        _ => Comparison::Terms(op, left, right),
    }
}

/// Whether nobody could tell that it was not asked, as long as no rule stands for the beliefs that it adds to `asked`.
fn is_harmless(conjunct: &Term, asked: &mut Vec<Key>) -> bool {
    match (conjunct.op(), conjunct.args()) {
        _ if conjunct.shape().arithmetic => false,
        (Some(Op::Plain), _) => conjunct.key().map(|key| asked.push(key)).is_some(),
        (Some(Op::Not), [inner]) => inner.is_literal() && is_harmless(inner, asked),
        (Some(op), _) => op.is_relation() && op != Op::Univ,
        _ => false,
    }
}
