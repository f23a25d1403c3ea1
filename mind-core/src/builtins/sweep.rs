//! Frees the collections that an agent no longer names.
//!
//! It looks through the agent and counts no references, as a snapshot or an inspector may hold copies of its terms.

use mind_lang::ir::TermTable;

use crate::mind::Mind;

impl Mind<'_> {
    /// Only between steps, when every term is in the agent's state.
    #[cold]
    pub fn sweep_collections(&mut self) {
        let Some(store) = &mut self.out.store else { return };
        let mut terms = TermTable::default();
        // Serializing meets each term of the state, in fields that are yet to be thought of too.
        let state = (&*self.agent, self.agent.objects(), &store.properties, &self.out.put_off);
        let _ = terms.writing(|| rmp_serde::encode::write(&mut std::io::sink(), &state));
        for (clause, notes) in
            self.agent.beliefs.tables().into_iter().flat_map(|table| table.iter()).map(|belief| belief.parts())
        {
            terms.add(clause);
            terms.add(notes);
        }
        store.sweep(terms);
    }
}
