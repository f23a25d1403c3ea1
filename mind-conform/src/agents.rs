//! The body's agents, with their percepts and goals, as its frames have told them.

use std::collections::{BTreeMap, BTreeSet};

use mind_host::edge;
use mindwire_proto::v1::{self as proto, BodyFrame, goal_change::Change};

use crate::report::Report;
use crate::rules::Rule;

/// In a percept or an event, everybody.
pub const WORLD: u64 = 0;

#[derive(Default)]
pub struct Agents {
    pub living: BTreeMap<u64, Agent>,
    /// Each that has left, with the number of the frame that said so.
    pub departed: BTreeMap<u64, (Agent, u64)>,
    /// By agent and source text.
    percepts: BTreeMap<(u64, String), Held>,
    /// Those that the body has added and not dropped, by agent and id.
    goals: BTreeSet<(u64, u64)>,
    /// The outcomes of dropped goals, for the next answer.
    pub outcomes: Vec<proto::GoalOutcome>,
    /// What held when a resync was demanded. If an item leans on it, the resync has left something out.
    before: Option<Box<Agents>>,
}

#[derive(Clone, Default)]
pub struct Agent {
    pub name: String,
    /// The kind of its body.
    pub body: String,
    pub is_possessed: bool,
    /// The last frame that possessed or released it, or 0.
    pub changed_hands_in: u64,
}

struct Held {
    term: proto::Term,
    since_frame: u64,
}

impl Agents {
    pub fn demand_resync(&mut self) {
        let before = Agents { before: None, ..std::mem::take(self) };
        self.before = Some(Box::new(before));
    }

    /// The agent's own, and then the world's.
    pub fn percepts_of(&self, agent: u64) -> impl Iterator<Item = &proto::Term> {
        let of = |agent: u64| self.percepts.range((agent, String::new())..).take_while(move |(key, _)| key.0 == agent);
        of(agent).chain(of(WORLD)).map(|(_, held)| &held.term)
    }

    pub fn see(&mut self, frame: &BodyFrame, bodies: &[proto::Manifest], report: &mut Report) {
        let number = frame.number;
        for &id in &frame.despawns {
            self.check_living(id, number, "a despawn", report);
            self.depart(id, number);
        }
        self.forget_departed(&frame.despawns);
        self.spawn(frame, bodies, report);
        for percept in &frame.percepts {
            if percept.agent == WORLD || self.check_living(percept.agent, number, "a percept", report) {
                self.perceive(percept, number, report);
            }
        }
        for event in frame.events.iter().filter(|event| event.agent != WORLD) {
            self.check_living(event.agent, number, "an event", report);
        }
        for goal in &frame.goals {
            self.check_living(goal.agent, number, "a goal", report);
            self.change_goal(goal);
        }
        for possession in &frame.possessions {
            self.check_living(possession.agent, number, "a possession", report);
            if let Some(agent) = self.living.get_mut(&possession.agent) {
                (agent.is_possessed, agent.changed_hands_in) = (!possession.released, number);
            }
        }
    }

    /// After all else in the frame. A park that names nobody is no fault, and gets an empty mind.
    pub fn park(&mut self, frame: &BodyFrame) {
        frame.parks.iter().for_each(|id| self.depart(*id, frame.number));
        self.forget_departed(&frame.parks);
    }

    fn depart(&mut self, id: u64, number: u64) {
        self.departed.extend(self.living.remove(&id).map(|agent| (id, (agent, number))));
    }

    fn forget_departed(&mut self, just_left: &[u64]) {
        if !just_left.is_empty() {
            self.percepts.retain(|(agent, _), _| !self.departed.contains_key(agent));
            self.goals.retain(|(agent, _)| !self.departed.contains_key(agent));
        }
    }

    /// Whether a mind may start actions for it.
    pub fn can_act(&self, id: u64) -> bool {
        self.living.get(&id).is_some_and(|agent| !agent.is_possessed)
    }

    fn spawn(&mut self, frame: &BodyFrame, bodies: &[proto::Manifest], report: &mut Report) {
        if frame.spawns.is_empty() {
            return;
        }
        let mut names: BTreeSet<_> = self.living.values().map(|agent| agent.name.clone()).collect();
        for proto::Spawn { agent: id, name, mind, body, .. } in &frame.spawns {
            let spawn = format!("frame {}: the spawn of `{name}`", frame.number);
            let is_spent = *id == WORLD || self.living.contains_key(id) || self.departed.remove(id).is_some();
            let fault = if *id == WORLD { "the id 0".into() } else { format!("the id {id}, which was used before") };
            report.judge(Rule::AgentIds, is_spent.then(|| format!("{spawn} has {fault}")));
            let fault = if name.is_empty() || mind.is_empty() {
                Some("lacks a name or a mind".into())
            } else if !names.insert(name.clone()) && !is_spent {
                Some("has the name of a living agent".into())
            } else if !body.is_empty() && !bodies.iter().any(|manifest| manifest.kind == *body) {
                Some(format!("has the body `{body}`, which is not in Hello or a frame"))
            } else {
                None
            };
            report.judge(Rule::Spawns, fault.map(|fault| format!("{spawn} {fault}")));
            // Even a faulty one lives, so that one mistake breaks one rule.
            if *id != WORLD {
                self.living.insert(*id, Agent { name: name.clone(), body: body.clone(), ..Agent::default() });
            }
        }
    }

    fn check_living(&self, agent: u64, number: u64, item: &str, report: &mut Report) -> bool {
        if self.living.contains_key(&agent) {
            report.keeps(Rule::LivingAgents);
            return true;
        }
        let lived_before = self.before.as_ref().is_some_and(|before| before.living.contains_key(&agent));
        let (rule, state) = match self.departed.get(&agent) {
            Some((_, frame)) => (Rule::LivingAgents, format!("left in frame {frame}")),
            None if lived_before => (Rule::Resync, "had no spawn in the resync".into()),
            None => (Rule::LivingAgents, "was never spawned".into()),
        };
        report.breaks(rule, format!("frame {number}: {item} names agent {agent}, which {state}"));
        false
    }

    fn perceive(&mut self, percept: &proto::Percept, number: u64, report: &mut Report) {
        let (Some(term), Some(text)) = (&percept.term, edge::source(percept.term.as_ref())) else { return };
        let key = (percept.agent, text);
        let held = match percept.removed {
            true => self.percepts.remove(&key),
            false => self.percepts.insert(key.clone(), Held { term: term.clone(), since_frame: number }),
        };
        let held_before = self.before.as_ref().is_some_and(|before| before.percepts.contains_key(&key));
        let (rule, fault) = match (percept.removed, held) {
            (false, Some(_)) => (Rule::PerceptChanges, "is added, and holds already"),
            (true, None) if held_before => (Rule::Resync, "is removed, and was not sent in the resync"),
            (true, None) => (Rule::PerceptChanges, "is removed, and does not hold"),
            _ => return report.keeps(Rule::PerceptChanges),
        };
        report.breaks(rule, format!("frame {number}: `{}` of agent {} {fault}", key.1, key.0));
    }

    fn change_goal(&mut self, &proto::GoalChange { agent, ref change }: &proto::GoalChange) {
        match change {
            Some(Change::Add(goal)) => _ = self.goals.insert((agent, goal.id)),
            Some(Change::Drop(id)) if self.goals.remove(&(agent, *id)) => {
                let ending = proto::GoalEnding::Dropped.into();
                self.outcomes.push(proto::GoalOutcome { agent, id: *id, ending, reason: None });
            }
            Some(Change::DropMatching(_)) => self.goals.retain(|goal| goal.0 != agent),
            _ => {}
        }
    }

    /// What the first frame of a resync plainly lacks. Any one agent or percept may have gone while the stream was
    /// down, so it takes all agents, or all percepts that had never changed.
    pub fn left_out_of_resync(&self) -> Option<String> {
        let before = self.before.as_ref()?;
        let ids: BTreeMap<_, _> = self.living.iter().map(|(id, agent)| (&agent.name, *id)).collect();
        let id_now = |old: u64| before.living.get(&old).map_or(Some(WORLD), |agent| ids.get(&agent.name).copied());
        if let (Some(agent), true) = (before.living.values().next(), self.living.is_empty()) {
            return Some(format!("it has no spawns, though `{}` was alive", agent.name));
        }
        let steady = before.percepts.iter().filter(|(_, held)| held.since_frame == 1);
        let steady: Vec<_> = steady.filter_map(|((agent, text), _)| Some((id_now(*agent)?, text.clone()))).collect();
        if let Some((agent, text)) = steady.first().filter(|_| !steady.iter().any(|it| self.percepts.contains_key(it)))
        {
            return Some(format!("it has none of the percepts that held all along, such as `{text}` of agent {agent}"));
        }
        let mut goals = before.goals.iter().filter_map(|(agent, id)| Some((id_now(*agent)?, *id)));
        let is_dropped = |(agent, id): (u64, u64)| self.outcomes.iter().any(|it| (it.agent, it.id) == (agent, id));
        let (agent, id) = goals.find(|goal| !self.goals.contains(goal) && !is_dropped(*goal))?;
        Some(format!("it lacks goal {id} of agent {agent}, which has had no outcome"))
    }
}
