//! Looks into an agent without changing it, for stories and tools.

use std::fmt::Write;

use mind_lang::Term;

use super::World;
use crate::agent::{Mind, Workspace};
use crate::explain::activity;
use crate::frame::AgentId;
use crate::intentions::{failure, schedule};
use crate::lookahead;

#[doc(hidden)]
impl World {
    /// Works on a copy, so that not even a random number is drawn.
    fn look<T>(&self, agent: AgentId, look: impl FnOnce(&mut Mind) -> T) -> Option<T> {
        let mut copy = self.places[*self.ids.get(&agent)? as usize].as_ref()?.agent.clone();
        Some(Mind::with(&mut copy, &self.shared, &mut Workspace::default(), look))
    }

    /// Whether any agent is in a query, or a search for a way, that goes on in the next frame.
    pub fn is_querying(&self) -> bool {
        self.places.iter().flatten().any(|seat| {
            seat.agent.pause().is_some() || lookahead::ways(&seat.agent).iter().any(|way| way.job.is_some())
        })
    }

    /// Whether a condition holds for an agent.
    pub fn believes(&self, agent: AgentId, condition: &Term) -> Result<bool, String> {
        let holds = self.look(agent, |mind| {
            mind.ask(|query| {
                let condition = query.import(&condition.standalone());
                query.holds(&condition, 0)
            })
        });
        holds.ok_or_else(|| format!("agent {agent} does not exist"))?.map_err(|fault| fault.message)
    }

    /// The name of a living agent.
    pub fn name_of(&self, agent: AgentId) -> Option<&str> {
        Some(self.places[*self.ids.get(&agent)? as usize].as_ref()?.agent.name.as_str())
    }

    /// Whether an agent ran out of budget, so that a frame at the same time would do more.
    pub fn is_busy(&self) -> bool {
        self.busy
    }

    /// An agent's beliefs, by name.
    pub fn beliefs(&self, agent: AgentId) -> Vec<Term> {
        let facts = |mind: &mut Mind| {
            let beliefs = mind.agent.beliefs.tables().into_iter().flat_map(|table| table.iter());
            beliefs.filter(|belief| belief.body().is_none()).map(|belief| belief.literal()).collect()
        };
        self.look(agent, facts).unwrap_or_default()
    }

    /// An agent's oldest way from its start, as it was last searched or checked. For each goal and action: how many goals it
    /// lies below, its term, and for a goal, the label of its plan.
    pub fn way(&self, agent: AgentId) -> Vec<(u32, Term, Option<Term>)> {
        self.look(agent, lookahead::follow::whole_way).unwrap_or_default()
    }

    /// What each of an agent's stacks waits for, with the goals that led there.
    pub fn stacks(&self, agent: AgentId) -> String {
        let describe = |mind: &mut Mind| {
            let mut text = String::new();
            for id in mind.agent.stacks.ids().into_iter().filter(|id| mind.agent.stacks[*id].children.is_empty()) {
                let _ = writeln!(
                    text,
                    "{}, at priority {}{}",
                    activity::activity(mind, id),
                    schedule::priority(mind, id),
                    failure::goal_stack(mind, id)
                );
            }
            for row in mind.agent.phases(false) {
                let _ = writeln!(text, "behavior {} is in {}", row[0].standalone(), row[1]);
            }
            text
        };
        self.look(agent, describe).unwrap_or_default()
    }
}

#[cfg(test)]
impl World {
    pub(crate) fn agents(&mut self) -> impl Iterator<Item = &mut crate::agent::Agent> {
        self.places.iter_mut().flatten().map(|seat| &mut triomphe::Arc::make_mut(seat).agent)
    }

    pub(crate) fn registry(&self) -> std::sync::Arc<crate::shared::registry::Registry> {
        self.shared.registry.clone()
    }

    /// How many agents think in the next frame, whatever happens.
    pub(crate) fn restless(&self) -> usize {
        self.restless.len()
    }

    pub(crate) fn settings(&self) -> &crate::settings::Settings {
        &self.shared.settings
    }

    /// Has every agent check every condition in the next frame, as an engine that did not follow change would.
    pub(crate) fn recheck_everything(&mut self) {
        for place in 0..self.places.len() as u32 {
            let Some(seat) = self.places[place as usize].as_mut().map(triomphe::Arc::make_mut) else { continue };
            self.restless.push((seat.age, place));
            Mind::with(&mut seat.agent, &self.shared, &mut self.workspace, |mind| {
                mind.agent.stacks.ids().into_iter().for_each(|id| crate::intentions::conditions::make_stale(mind, id));
                let records = mind.agent.more.iter_mut().flat_map(|more| &mut more.upper.behaviors.records);
                records.for_each(|running| running.rules.leaders.clear());
            });
        }
    }

    /// How many entries the world's own tables have.
    pub(crate) fn bookkeeping(&self) -> usize {
        self.actions.len()
            + self.orphans.len()
            + self.queries.len()
            + self.alarms.len()
            + self.ids.len()
            + self.mail.len()
            + self.company.size()
            + self.guessing.size()
            + self.shared.registry.size()
    }
}
