//! Terms with their variables' values as short text, made without a query.

use std::convert::Infallible;

use mind_lang::Term;
use mind_lang::ir::{Name, Op, Structure};

/// As long as [`Term::brief`] makes a text, and more parts of a term than fit in that.
pub(crate) const LONGEST: usize = 200;
const MAX_BINDINGS: usize = 32;

/// A term whose variables count from `base`, with their values.
pub(crate) fn shown(term: &Term, base: u32, vars: &[Term]) -> String {
    filled(term, base, vars, &mut { LONGEST }).brief()
}

fn filled(term: &Term, base: u32, vars: &[Term], parts_left: &mut usize) -> Term {
    let verbatim = |text| Term::Struct(Structure::new(Op::Verbatim, Name::new(text), &mut [], Term::Nil));
    let Ok(filled) = term.replace::<Infallible>(&mut |part| {
        if part.is_ground() {
            return Ok(Some(part.clone()));
        }
        let Some(left) = parts_left.checked_sub(1) else { return Ok(Some(verbatim("..."))) };
        *parts_left = left;
        let Term::Var(number) = part else { return Ok(None) };
        Ok(Some(match value(base + number, vars) {
            Some(value) => filled(value, 0, vars, parts_left),
            None => verbatim("_"),
        }))
    });
    filled
}

/// What a slot holds, unless it is unbound.
fn value(mut slot: u32, vars: &[Term]) -> Option<&Term> {
    loop {
        match vars.get(slot as usize)? {
            Term::Var(next) if *next == slot => return None,
            Term::Var(next) => slot = *next,
            value => return Some(value),
        }
    }
}

/// The values of those of these variables that have one.
pub(crate) fn values(numbers: impl Iterator<Item = u32>, base: u32, vars: &[Term]) -> Vec<(u32, String)> {
    let bound = numbers.filter_map(|number| Some((number, shown(value(base + number, vars)?, 0, vars))));
    bound.take(MAX_BINDINGS).collect()
}

/// A term for showing, in which the variables from `base` on have these names.
pub(crate) fn named(term: &Term, names: &[String], base: u32) -> Term {
    let Ok(shown) = term.replace::<Infallible>(&mut |part| {
        let Term::Var(slot) = part else { return Ok(part.is_ground().then(|| part.clone())) };
        let name = slot.checked_sub(base).and_then(|at| names.get(at as usize)).filter(|name| *name != "_");
        Ok(name.map(|name| Term::Struct(Structure::new(Op::Verbatim, Name::new(name), &mut [], Term::Nil))))
    });
    shown
}
