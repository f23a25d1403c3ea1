//! What an inspector may ask of a world. Each call is quick: what takes time is done on the copy that it gives.

use std::sync::Arc;

use mind_lang::Program;
use mind_lang::ir::Name;

use super::portrait::Portrait;
use super::{World, guesses};
use crate::agent::{Agent, Mind};
use crate::explain::{BeliefList, Breakpoint, Entry, Excerpt, Hit, Moment, Roster, Site, Summary, observer};

#[doc(hidden)]
impl World {
    fn named(&self, name: &str) -> Option<&Agent> {
        let place = *self.shared.names.get(&Name::new(name))?;
        self.places[place as usize].as_ref().map(|seat| &seat.agent)
    }

    /// That of the last frame.
    pub fn moment(&self) -> Moment {
        Moment { tick: self.tick, time: self.shared.now }
    }

    pub fn agent_count(&self) -> usize {
        self.ids.len()
    }

    pub fn roster(&self, search: &str) -> Roster {
        Roster::new(search, self.places.iter().flatten().map(|seat| &seat.agent), &self.shared)
    }

    pub fn summary(&self, agent: &str) -> Option<Summary> {
        Some(Summary::new(self.named(agent)?, &self.shared))
    }

    pub fn portrait(&self, agent: &str) -> Option<Portrait> {
        let mut portrait = Portrait::new(self.named(agent)?, &self.shared, &self.workspace.observer, self.tick);
        portrait.guess = self.shared.names.get(&Name::new(agent)).and_then(|place| guesses::in_words(self, *place));
        Some(portrait)
    }

    pub fn belief_list(&self, agent: &str) -> Option<BeliefList> {
        let agent = self.named(agent)?;
        Some(BeliefList { beliefs: agent.beliefs.clone(), program: self.shared.program(agent.program).program.clone() })
    }

    /// Every version of a program that a place may be in.
    pub fn programs(&self) -> Vec<Arc<Program>> {
        let earlier = self.workspace.observer.programs.iter().filter_map(|program| program.upgrade());
        self.shared.programs.iter().map(|loaded| loaded.program.clone()).chain(earlier).collect()
    }

    /// Notes from now on what the agent of this name does, or from its spawn. Says whether that begins now.
    pub fn watch(&mut self, agent: &str) -> bool {
        let name = Name::new(agent);
        self.workspace.observer.asked.insert(name.clone());
        self.shared.names.get(&name).copied().is_some_and(|place| self.watch_if_due(place))
    }

    pub fn stop_watching(&mut self, agent: &str) {
        self.workspace.observer.lose_interest(&Name::new(agent));
    }

    /// Watches agents unasked, those that live and those to come, while fewer than this many are watched.
    pub fn watch_crowd(&mut self, count: usize) {
        self.workspace.observer.crowd = count;
        (0..self.places.len() as u32).take(count).for_each(|place| _ = self.watch_if_due(place));
    }

    /// A watched agent's timeline, after the `timeline` and `revision` of an earlier excerpt.
    pub fn history(&self, agent: &str, after: (u64, u64)) -> Option<Excerpt> {
        Some(self.workspace.observer.history(&Name::new(agent))?.excerpt(after))
    }

    pub fn history_entry(&self, agent: &str, id: u64) -> Option<Arc<Entry>> {
        self.workspace.observer.history(&Name::new(agent))?.entry(id)
    }

    /// Gives the breakpoint as it was set, on a line with code, or says why it cannot be.
    pub fn set_breakpoint(&mut self, agent: Option<&str>, site: Site) -> Result<Breakpoint, String> {
        let own_kind = agent.and_then(|name| self.named(name)).map(|agent| &self.shared.program(agent.program).kind);
        let is_current = |(number, kind): (u32, &String)| self.minds.get(kind).is_none_or(|newest| *newest == number);
        // A program that is no kind of mind was included or created while running, by any agent.
        let is_possible = |kind: &String| own_kind.is_none_or(|own| own == kind) || !self.minds.contains_key(kind);
        let programs = (0..).zip(&self.shared.programs);
        let programs =
            programs.filter(|(number, loaded)| is_current((*number, &loaded.kind)) && is_possible(&loaded.kind));
        let programs: Vec<_> = programs.map(|(_, loaded)| loaded.program.clone()).collect();
        self.workspace.observer.breakpoints.add(agent.map(String::from), site, &programs)
    }

    /// Says whether there was one with that id.
    pub fn clear_breakpoint(&mut self, id: u64) -> bool {
        self.workspace.observer.breakpoints.set.extract_if(.., |breakpoint| breakpoint.id == id).count() > 0
    }

    pub fn breakpoints(&self) -> &[Breakpoint] {
        &self.workspace.observer.breakpoints.set
    }

    /// The first hits since they were last taken.
    pub fn take_hits(&mut self) -> Vec<Hit> {
        std::mem::take(&mut self.workspace.observer.breakpoints.hits)
    }

    /// Opens a notebook for the agent in a place, if it is to be watched and is not yet.
    pub(super) fn watch_if_due(&mut self, place: u32) -> bool {
        let Some(seat) = self.places[place as usize].as_mut().map(triomphe::Arc::make_mut) else { return false };
        let is_due = self.workspace.observer.admit(&seat.agent.name, self.shared.now);
        if is_due {
            self.workspace.observer.tick = self.tick;
            Mind::with(&mut seat.agent, &self.shared, &mut self.workspace, observer::begin_notebook);
        }
        is_due
    }
}
