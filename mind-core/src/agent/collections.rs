//! Finds the sets, queues and maps that an agent still names, so that the others are freed.

use mind_lang::ir::TermTable;
use rustc_hash::FxHashSet;

use super::Mind;
use crate::query::Finder;

/// Only between steps, when every term is in the agent's state.
#[cold]
pub(super) fn sweep(mind: &mut Mind) {
    let Some(store) = &mut mind.out.store else { return };
    // Serializing meets each term of the state, in fields that are yet to be thought of too.
    let state = (&*mind.agent, mind.agent.objects(), &store.properties, &mind.out.put_off);
    let mut terms = TermTable::gather(|| _ = rmp_serde::encode::write(&mut std::io::sink(), &state));
    let beliefs = mind.agent.beliefs.tables().into_iter().flat_map(|table| table.iter());
    terms.extend(beliefs.map(|belief| belief.parts()).flat_map(|(clause, notes)| [clause.clone(), notes.clone()]));
    let parts = terms.iter().map(|term| term.shape().size as usize).sum();
    let mut finder = Finder { pending: Vec::new(), seen: FxHashSet::default() };
    finder.look_through(terms);
    store.sweep(finder, parts);
}
