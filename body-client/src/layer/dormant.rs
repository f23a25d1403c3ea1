//! Dormant minds that the game has asked to forget, until a frame says so.

use std::collections::BTreeSet;
use std::mem;

use super::Layer;
use crate::AgentId;

#[derive(Default)]
pub(super) struct Forgets {
    pub names: BTreeSet<String>,
    pub all: bool,
    /// Agents up to this id had minds before the last resync.
    pub veterans: u64,
}

impl<T> Layer<T> {
    /// Discards the dormant mind of this name: one that the server remembers from before a resume or a load, and that
    /// no spawn has taken. It comes before the next frame's spawns, so one of this name starts afresh.
    pub fn forget(&mut self, name: impl Into<String>) {
        self.forgets.names.insert(name.into());
    }

    /// [Forgets](Layer::forget) every dormant mind.
    pub fn forget_all(&mut self) {
        self.forgets.all = true;
    }

    /// A resync finds the minds of living agents dormant too. So its frame spares them, and `all` waits for the next.
    pub(super) fn take_forgets(&mut self) -> (Vec<String>, bool) {
        let Forgets { names, all, veterans } = &mut self.forgets;
        let mut spared = self.agents.iter().take_while(|(agent, _)| agent.0 <= *veterans).peekable();
        if self.stream.announced > 0 || spared.peek().is_none() {
            return (Vec::from_iter(mem::take(names)), mem::take(all));
        }
        if *all {
            names.extend(self.agents.starting_at(AgentId(*veterans + 1)).map(|(_, agent)| agent.spawn.name.clone()));
        }
        spared.for_each(|(_, agent)| _ = names.remove(&agent.spawn.name));
        (Vec::from_iter(mem::take(names)), false)
    }
}
