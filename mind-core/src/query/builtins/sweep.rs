//! Frees the collections that an agent no longer names.
//!
//! It looks through the agent and goes by no count of references, as a snapshot or an inspector may hold copies.

use mind_lang::Term;
use mind_lang::ir::Op;
use rustc_hash::FxHashSet;

/// Finds the collections that terms name.
pub(crate) struct Finder {
    pub pending: Vec<Term>,
    pub seen: FxHashSet<usize>,
}

impl Finder {
    /// Whatever holds them must outlive the finder.
    pub fn look_through(&mut self, terms: impl IntoIterator<Item = Term>) {
        self.pending.extend(terms.into_iter().filter(|term| term.shape().depth > 0));
    }

    pub fn next_collection(&mut self) -> Option<Term> {
        while let Some(term) = self.pending.pop() {
            if term.op() == Some(Op::Collection) {
                return Some(term);
            }
            let mut parts = vec![&term];
            while let Some(part) = parts.pop() {
                let is_new = part.shared_address().is_none_or(|address| self.seen.insert(address));
                match part {
                    _ if part.shape().depth == 0 || !is_new => {}
                    Term::Struct(s) if s.op() == Op::Collection => self.pending.push(part.clone()),
                    Term::Struct(s) => parts.extend(s.args().iter().chain([s.annotations()])),
                    Term::Cons(cell) => parts.extend([&cell.tail, &cell.head]),
                    _ => {}
                }
            }
        }
        None
    }
}
