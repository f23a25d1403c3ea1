//! Tells from an event's arguments whether a plan is worth trying, and binds a flat trigger without unifying.

use mind_lang::Term;
use mind_lang::ir::{Arg, Comparison, Op, Plan, Sieve};

use super::simple::{compare, compares};
use crate::beliefs::Beliefs;

#[derive(Clone, Copy)]
pub(crate) enum Sifted<'t> {
    RuledOut,
    Passed {
        /// `None` if only unifying can tell.
        trigger: Option<Fit<'t>>,
        known: Known,
    },
}

/// What of a plan's context holds if its trigger fits.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Known {
    Nothing,
    /// Its [`Sieve::leading`] conjuncts.
    Leading,
    All,
}

/// How a flat trigger fits.
#[derive(Clone, Copy)]
pub(crate) struct Fit<'t> {
    takes: &'t [u8],
    /// The one variable of the event's that it binds.
    returns: Option<(u32, &'t Term)>,
}

#[inline(always)]
fn holds(test: &Comparison, args: &[Term]) -> Option<bool> {
    if let (Term::Var(at), Term::Number(right)) = (&test.left, &test.right)
        && let Some(Term::Number(left)) = args.get(*at as usize)
    {
        return Some(compares(test.op, left.partial_cmp(right)?));
    }
    compare(test.op, &test.left, &test.right, args)
}

/// `vars` are the slots that the arguments' variables stand for.
#[inline(always)]
pub(crate) fn sift<'t>(sieve: &'t Sieve, args: &'t [Term], vars: &[Term], beliefs: &Beliefs) -> Sifted<'t> {
    let (mut is_flat, mut returns) = (true, None);
    for test in &sieve.trigger {
        match holds(test, args) {
            Some(false) => return Sifted::RuledOut,
            Some(true) => {}
            None if returns.is_some() => is_flat = false,
            None => {
                returns = binding(test, args, vars);
                is_flat &= returns.is_some();
            }
        }
    }
    let mut known = if sieve.is_whole { Known::All } else { Known::Leading };
    for test in &sieve.context {
        // A rule may print or draw a random number, so what it stands for must be asked.
        let has_rules = |key: &_| beliefs.table(*key).is_some_and(|table| table.has_rules());
        match holds(test, args) {
            Some(true) => continue,
            Some(false) if !(beliefs.may_have_rules() && test.after.iter().any(has_rules)) => return Sifted::RuledOut,
            _ => known = Known::Nothing,
        }
        break;
    }
    let needs_no_rebuilding =
        |at: &u8| args.get(*at as usize).is_some_and(|arg| arg.is_settled() || matches!(arg, Term::Var(_)));
    let takes = sieve.takes.as_deref().filter(|takes| is_flat && takes.iter().all(needs_no_rebuilding));
    Sifted::Passed { trigger: takes.map(|takes| Fit { takes, returns }), known }
}

/// The slot and its value, if one side is an unbound variable and the other needs no rebuilding.
fn binding<'t>(test: &'t Comparison, args: &'t [Term], vars: &[Term]) -> Option<(u32, &'t Term)> {
    debug_assert_eq!(test.op, Op::Unify);
    let side = |side: &'t Term| if let Term::Var(at) = side { args.get(*at as usize) } else { Some(side) };
    match (side(&test.left)?, side(&test.right)?) {
        (&Term::Var(slot), value) | (value, &Term::Var(slot)) if value.is_settled() => {
            matches!(vars.get(slot as usize)?, Term::Var(own) if *own == slot).then_some((slot, value))
        }
        _ => None,
    }
}

impl Fit<'_> {
    /// Gives the plan its slots. Says which older slot it has bound.
    #[inline]
    pub fn bind(self, plan: &Plan, args: &[Term], vars: &mut Vec<Term>) -> Option<u32> {
        let base = vars.len() as u32;
        vars.extend((base..base + plan.variables.len() as u32).map(Term::Var));
        let (older, own) = vars.split_at_mut(base as usize);
        let returned = self.returns.map(|(slot, value)| {
            arg_of(value).put(&mut older[slot as usize]);
            slot
        });
        for (at, place) in self.takes.iter().zip(own) {
            let arg = &args[*at as usize];
            // Arithmetic and comparisons are quick on a slot that holds its value itself.
            arg_of(if let Term::Var(slot) = arg { settled_or(&older[*slot as usize], arg) } else { arg }).put(place);
        }
        returned
    }
}

#[inline(always)]
fn arg_of(term: &Term) -> Arg<'_> {
    match *term {
        Term::Number(value) => Arg::Number(value),
        Term::Var(slot) => Arg::Var(slot),
        _ => Arg::Like(term),
    }
}

#[inline]
fn settled_or<'t>(value: &'t Term, variable: &'t Term) -> &'t Term {
    if value.is_settled() { value } else { variable }
}
