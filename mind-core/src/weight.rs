//! About how many bytes things take. It follows from their values alone, so that a run repeats.

use mind_lang::Term;
use mind_lang::ir::Structure;

use crate::fault::{Fault, over_limit};

/// The bytes of a list's cell, and about those of any other part of a term.
pub(crate) const PART: u64 = 48;
/// What a message, an event or a timer takes beside its term.
pub(crate) const ENTRY: u64 = 96;
/// What a stack takes beside its frames and its terms.
pub(crate) const STACK: u64 = 512;

/// The bytes of a term, as if it shared nothing.
#[inline]
pub(crate) fn weight(term: &Term) -> u64 {
    match term {
        Term::Struct(s) if s.name().extra_size() == 0 => {
            let flat = 64 + 16 * s.args().len() as u64;
            // At this depth and size no part is compound or long, so only a string can add to it.
            let is_flat = s.shape().depth <= 1 && s.shape().size as usize == 1 + s.args().len();
            if is_flat && !s.args().iter().any(|arg| matches!(arg, Term::String(_) | Term::Struct(_))) {
                return flat;
            }
            flat + parts_weight(s)
        }
        _ => part_weight(term),
    }
}

fn parts_weight(s: &Structure) -> u64 {
    part_weight(s.annotations()) + s.args().iter().map(part_weight).sum::<u64>()
}

#[inline]
fn part_weight(part: &Term) -> u64 {
    match part {
        Term::Number(_) | Term::Var(_) | Term::Nil => 0,
        Term::Atom(name) if name.extra_size() == 0 => 0,
        Term::String(text) => PART + text.len() as u64,
        _ => PART * u64::from(part.shape().size),
    }
}

#[cold]
pub(crate) fn out_of_memory(limit: u64) -> Fault {
    over_limit(limit, "bytes of memory for one agent")
}
