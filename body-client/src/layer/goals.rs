//! Goals that the game gave, kept until they end so that new minds can be given them again.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use super::saved;
use crate::performer::Performer;
use crate::proto::{self, goal_change::Change};
use crate::term::OnTheWire;
use crate::{AgentId, Ending, GoalId, Term};

#[derive(Default)]
pub(crate) struct Goals {
    open: BTreeMap<GoalId, Goal>,
    by_agent: BTreeSet<(AgentId, GoalId)>,
    last_id: u64,
    changes: Vec<proto::GoalChange>,
}

struct Goal {
    agent: AgentId,
    term: Term,
    priority: Option<i32>,
    /// The game asked to drop it, and the mind has yet to say how it ended.
    dropping: bool,
}

impl Goals {
    pub fn add(&mut self, agent: AgentId, term: Term, priority: Option<i32>) -> GoalId {
        self.last_id += 1;
        let (id, goal) = (GoalId(self.last_id), Goal { agent, term, priority, dropping: false });
        self.changes.push(goal.to_wire(id));
        self.open.insert(id, goal);
        self.by_agent.insert((agent, id));
        id
    }

    pub fn drop(&mut self, id: GoalId) {
        if let Some(goal) = self.open.get_mut(&id).filter(|goal| !goal.dropping) {
            goal.dropping = true;
            self.changes.push(change(goal.agent, Change::Drop(id.0)));
        }
    }

    pub fn drop_matching(&mut self, agent: AgentId, pattern: &Term) {
        for id in self.of(agent) {
            self.open.entry(id).and_modify(|goal| goal.dropping |= pattern.matches(&goal.term));
        }
        self.changes.push(change(agent, Change::DropMatching(pattern.to_wire())));
    }

    pub fn prioritise(&mut self, id: GoalId, value: i32) {
        if let Some(goal) = self.open.get_mut(&id).filter(|goal| !goal.dropping) {
            goal.priority = Some(value);
            let prioritise = proto::PrioritiseGoal { id: id.0, priority: Some(proto::Priority { value }) };
            self.changes.push(change(goal.agent, Change::Prioritise(prioritise)));
        }
    }

    /// An outcome for a goal that has already ended here, with its agent's despawn, is ignored.
    pub fn end(&mut self, body: &mut impl Performer, id: GoalId, ending: Ending) {
        if let Some(Goal { agent, term, .. }) = self.open.remove(&id) {
            self.by_agent.remove(&(agent, id));
            body.goal_ended(agent, id, &term, ending);
        }
    }

    pub fn end_all_of(&mut self, body: &mut impl Performer, agent: AgentId, ending: &Ending) {
        for id in self.of(agent) {
            self.end(body, id, ending.clone());
        }
    }

    /// Forgets the changes that [`afresh`](Goals::afresh) makes up for.
    pub fn resync(&mut self, is_alive: impl Fn(AgentId) -> bool) {
        let is_pattern = |goal: &proto::GoalChange| matches!(goal.change, Some(Change::DropMatching(_)));
        self.changes.retain(|goal| is_pattern(goal) && is_alive(AgentId(goal.agent)));
    }

    /// Every open goal, for minds that may or may not remember it. One that is being dropped is given and dropped
    /// again, since minds pursue a remembered goal that is left out.
    pub fn afresh(&mut self) -> Vec<proto::GoalChange> {
        self.resync(|_| true);
        let mut changes = self.take();
        for (id, goal) in &self.open {
            changes.push(goal.to_wire(*id));
            changes.extend(goal.dropping.then(|| change(goal.agent, Change::Drop(id.0))));
        }
        changes
    }

    pub fn take(&mut self) -> Vec<proto::GoalChange> {
        mem::take(&mut self.changes)
    }

    /// The agents for whom changes wait.
    pub fn changing(&self) -> impl Iterator<Item = AgentId> {
        self.changes.iter().map(|change| AgentId(change.agent))
    }

    pub fn backlog(&self) -> usize {
        self.changes.len()
    }

    pub(super) fn save(&self, saved: &mut saved::Layer) {
        let save = |(id, goal): (&GoalId, &Goal)| saved::Goal {
            agent: goal.agent.0,
            add: goal.adding(*id),
            dropping: goal.dropping,
        };
        saved.goals = self.open.iter().map(save).collect();
        (saved.last_goal, saved.pending.goals) = (self.last_id, self.changes.clone());
    }

    pub(super) fn load(&mut self, saved: &mut saved::Layer) {
        for saved::Goal { agent, add, dropping } in saved.goals.drain(..) {
            let (agent, id, priority) = (AgentId(agent), GoalId(add.id), add.priority.map(|priority| priority.value));
            self.open.insert(id, Goal { agent, term: Term::from_wire(add.goal), priority, dropping });
            self.by_agent.insert((agent, id));
        }
        (self.last_id, self.changes) = (saved.last_goal, mem::take(&mut saved.pending.goals));
    }

    pub fn last(&self) -> GoalId {
        GoalId(self.last_id)
    }

    pub fn get(&self, id: GoalId) -> Option<(&Term, Option<i32>)> {
        self.open.get(&id).map(|goal| (&goal.term, goal.priority))
    }

    /// Takes an open goal back to how it stood in a save.
    pub fn restore(&mut self, id: GoalId, priority: Option<i32>) {
        self.open.entry(id).and_modify(|goal| (goal.priority, goal.dropping) = (priority, false));
    }

    pub fn of(&self, agent: AgentId) -> Vec<GoalId> {
        self.by_agent.range((agent, GoalId(0))..=(agent, GoalId(u64::MAX))).map(|(_, id)| *id).collect()
    }
}

impl Goal {
    fn to_wire(&self, id: GoalId) -> proto::GoalChange {
        change(self.agent, Change::Add(self.adding(id)))
    }

    fn adding(&self, id: GoalId) -> proto::AddGoal {
        let priority = self.priority.map(|value| proto::Priority { value });
        proto::AddGoal { id: id.0, goal: Some(self.term.to_wire()), priority }
    }
}

fn change(agent: AgentId, change: Change) -> proto::GoalChange {
    proto::GoalChange { agent: agent.0, change: Some(change) }
}
