//! Finds what of a plan's trigger and context can be told from an event's arguments.

use crate::program::{Comparison, Filter, Plan};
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
    let mut trigger = Vec::new();
    for (at, arg) in (0..).zip(args) {
        let mut same = |right| trigger.push(Comparison { op: Op::Unify, left: Term::Var(at), right, after: [].into() });
        match (arg, if let Term::Var(slot) = arg { argument(*slot) } else { None }) {
            (Term::Atom(_) | Term::Number(_), _) => same(arg.clone()),
            (_, Some(first)) if first < at => same(Term::Var(first)),
            _ => {}
        }
    }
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
                context.push(Comparison { op, left, right, after: after.clone().into() });
            }
            _ if is_harmless(conjunct, &mut after) && after.len() <= MAX_PASSED => {}
            _ => break,
        }
    }
    Filter { is_whole: context.len() == conjuncts.len(), trigger: trigger.into(), context: context.into() }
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
