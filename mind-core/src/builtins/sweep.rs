//! Frees the collections that an agent no longer names.
//!
//! It looks through the agent and goes by no count of references, as a snapshot or an inspector may hold copies.

use mind_lang::Term;
use mind_lang::ir::{Op, TermTable};
use rustc_hash::FxHashSet;

use crate::mind::Mind;

/// Finds the collections that terms name.
pub(super) struct Finder {
    pending: Vec<Term>,
    seen: FxHashSet<usize>,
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

impl Mind<'_> {
    /// Only between steps, when every term is in the agent's state.
    #[cold]
    pub fn sweep_collections(&mut self) {
        let Some(store) = &mut self.out.store else { return };
        // Serializing meets each term of the state, in fields that are yet to be thought of too.
        let state = (&*self.agent, self.agent.objects(), &store.properties, &self.out.put_off);
        let mut terms = TermTable::gather(|| _ = rmp_serde::encode::write(&mut std::io::sink(), &state));
        let beliefs = self.agent.beliefs.tables().into_iter().flat_map(|table| table.iter());
        terms.extend(beliefs.map(|belief| belief.parts()).flat_map(|(clause, notes)| [clause.clone(), notes.clone()]));
        let parts = terms.iter().map(|term| term.shape().size as usize).sum();
        let mut finder = Finder { pending: Vec::new(), seen: FxHashSet::default() };
        finder.look_through(terms);
        store.sweep(finder, parts);
    }
}
