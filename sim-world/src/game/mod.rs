//! Joins the world to the connecting layer: spawns, orders, actions, senses and what is heard back.

mod readings;
mod saved;
mod sensing;

use crate::scenario::model::{Change, Order};
use crate::trace::Trace;
use crate::world::{Id, News, Token, World};
use crate::{RunError, Scenario, Summary};
use body_client::{AgentId, Body, Ending, GoalId, Notice, Outcome, ProblemKind, Progress, Senses, Spawn, Term};
use rustc_hash::FxHashMap;
use sensing::{Digest, Sensed};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;

pub(crate) type Layer = body_client::Layer<Handle>;

/// How the layer knows one of the world's activities.
#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Handle {
    key: u64,
    /// Whose it is, once that has been looked up.
    #[serde(skip)]
    body: Option<Id>,
}

struct Member {
    agent: AgentId,
    id: Id,
    sensed: Sensed,
}

pub(crate) struct Game {
    pub world: World,
    pub trace: Trace,
    /// In the order of their spawns.
    members: Vec<Member>,
    /// Their bodies and names. This and the next are only ever looked up, so their order decides nothing.
    bodies: FxHashMap<AgentId, (Id, String)>,
    /// By the serial numbers of their bodies.
    agents: FxHashMap<u64, AgentId>,
    common: Digest,
    /// How many of the scenario's orders have been carried out.
    ordered: usize,
    /// Given goals that have not ended.
    goals: BTreeMap<GoalId, (AgentId, Term)>,
    /// Only its counts of goals and faults are kept up.
    summary: Summary,
    /// The first: a crowd of one mind would all be refused alike.
    refusal: Option<String>,
}

fn text(term: &Term) -> Value {
    term.to_string().into()
}

impl Game {
    /// The game at tick 0.
    pub fn new(scenario: &Scenario, seed: u64, trace: Trace) -> Result<(Self, Layer), RunError> {
        let mut layer = Layer::new(scenario.manifests());
        let world = World::new(scenario.model.clone(), seed).map_err(RunError::NoRoom)?;
        let mut game = Self { trace, ..Self::of(world) };
        game.settle(&mut layer);
        Ok((game, layer))
    }

    fn of(world: World) -> Self {
        Self {
            world,
            trace: Trace::new(None),
            members: Vec::new(),
            bodies: FxHashMap::default(),
            agents: FxHashMap::default(),
            common: None,
            ordered: 0,
            goals: BTreeMap::new(),
            summary: Summary::default(),
            refusal: None,
        }
    }

    pub fn tick(&mut self, layer: &mut Layer) {
        self.world.advance();
        layer.act(self);
        self.world.conclude();
        self.settle(layer);
    }

    /// Tells the layer who came and went, and gives the orders that are due.
    pub fn settle(&mut self, layer: &mut Layer) {
        for news in std::mem::take(&mut self.world.news) {
            match news {
                News::Arrived(id, group) => self.admit(layer, id, group),
                News::Left(id) => self.dismiss(layer, id),
                News::Event(id, event) => self.tell(layer.senses(), id, event),
            }
        }
        if self.bodies.len() < self.members.len() {
            self.members.retain(|member| self.bodies.contains_key(&member.agent));
        }
        let model = self.world.model.clone();
        while let Some(order) = model.orders.get(self.ordered).filter(|order| order.tick <= self.world.state.tick) {
            self.ordered += 1;
            self.order(layer, order);
        }
    }

    fn admit(&mut self, layer: &mut Layer, id: Id, group: Option<usize>) {
        let model = &self.world.model;
        let (Some(thing), Some(figure)) = (self.world.get(id), self.world.figure(id)) else { return };
        let kind = self.world.kind(thing);
        let setup = group.and_then(|group| model.groups[group].agent.as_ref());
        let Some(mind) = setup.map(|setup| &setup.mind).or(kind.body.as_ref().map(|body| &body.mind)) else { return };
        let mut spawn = Spawn::new(&thing.name, mind, &kind.name);
        if let Some(personality) = figure.personality.map(|personality| &model.personalities[personality]) {
            (spawn.personality, spawn.beliefs) = (personality.overrides.clone(), personality.beliefs.clone());
        }
        spawn.beliefs.extend(setup.into_iter().flat_map(|setup| setup.beliefs.clone()));
        let agent = layer.spawn(spawn);
        self.enrol(agent, id, thing.name.clone());
        self.world.changed = true;
        self.note(agent, "spawn", Vec::new);
    }

    fn enrol(&mut self, agent: AgentId, id: Id, name: String) {
        self.agents.insert(id.serial, agent);
        self.bodies.insert(agent, (id, name));
        self.members.push(Member { agent, id, sensed: Sensed::new(&self.world, id) });
    }

    fn dismiss(&mut self, layer: &mut Layer, id: Id) {
        let Some(agent) = self.agents.remove(&id.serial) else { return };
        layer.despawn(self, agent);
        self.note(agent, "despawn", Vec::new);
        self.bodies.remove(&agent);
    }

    fn tell(&mut self, senses: &mut Senses, id: Id, event: Term) {
        let Some(agent) = self.agent(id) else { return };
        self.note(agent, "event", || vec![("event", text(&event))]);
        senses.event(agent, event);
    }

    /// An order to an agent that is no more is skipped.
    fn order(&mut self, layer: &mut Layer, order: &Order) {
        let Some(agent) = self.world.named(&order.agent).and_then(|id| self.agent(id)) else { return };
        let (verb, priority) = match order.change {
            Change::Give(priority) => {
                let goal = layer.add_goal(agent, order.goal.clone(), priority);
                self.goals.extend(goal.map(|goal| (goal, (agent, order.goal.clone()))));
                self.summary.goals_given += 1;
                ("give", priority)
            }
            Change::Drop => {
                layer.drop_goals_matching(agent, order.goal.clone());
                ("drop", None)
            }
            Change::Prioritise(priority) => {
                let meant = self.goals.iter().filter(|(_, (whose, goal))| *whose == agent && order.goal.matches(goal));
                meant.for_each(|(&goal, _)| layer.prioritise(goal, priority));
                ("prioritise", Some(priority))
            }
        };
        let priority = priority.map(|priority| ("priority", priority.into()));
        self.note(agent, "order", || {
            [("order", verb.into()), ("goal", text(&order.goal))].into_iter().chain(priority).collect()
        });
    }

    pub fn agent(&self, id: Id) -> Option<AgentId> {
        self.agents.get(&id.serial).copied()
    }

    /// In the order of their spawns.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = Id> {
        self.members.iter().map(|member| member.id)
    }

    pub fn body_numbered(&self, serial: u64) -> Option<Id> {
        self.body(*self.agents.get(&serial)?).ok()
    }

    fn body(&self, agent: AgentId) -> Result<Id, Term> {
        self.bodies.get(&agent).map(|(id, _)| *id).ok_or_else(|| "gone".into())
    }

    fn note<'a>(&mut self, agent: AgentId, kind: &str, fields: impl FnOnce() -> Vec<(&'a str, Value)>) {
        if self.trace.is_on() {
            let name = self.bodies.get(&agent).map_or("", |(_, name)| name);
            self.trace.write(self.world.state.tick, name, kind, fields);
        }
    }

    fn action_ended(&mut self, agent: AgentId, id: u64, action: &Term, outcome: &Outcome) {
        let (kind, reason) = match outcome {
            Outcome::Succeeded => ("succeeded", None),
            Outcome::Failed(reason) => ("failed", Some(reason)),
            Outcome::Cancelled => ("cancelled", None),
        };
        let reason = reason.into_iter().map(|reason| ("reason", text(reason)));
        self.note(agent, kind, || [("id", id.into()), ("action", text(action))].into_iter().chain(reason).collect());
    }

    fn goal_ended(&mut self, id: GoalId, ending: &Ending) {
        let Some((agent, goal)) = self.goals.remove(&id) else { return };
        let (count, outcome, reason) = match ending {
            Ending::Succeeded => (&mut self.summary.goals_achieved, "succeeded", None),
            Ending::Failed(reason) => (&mut self.summary.goals_failed, "failed", Some(reason)),
            Ending::Dropped => (&mut self.summary.goals_dropped, "dropped", None),
        };
        *count += 1;
        let reason = reason.into_iter().map(|reason| ("reason", text(reason)));
        self.note(agent, "outcome", || {
            [("goal", text(&goal)), ("outcome", outcome.into())].into_iter().chain(reason).collect()
        });
    }

    /// Whether the scenario has come to its own end.
    pub fn is_over(&self) -> bool {
        self.world.model.ends && self.ordered == self.world.model.orders.len() && self.goals.is_empty()
    }

    /// Whether the run can go on.
    pub fn check(&mut self) -> Result<(), RunError> {
        if let Some(message) = self.refusal.take() {
            return Err(RunError::SpawnRefused(message));
        }
        self.trace.check().map_err(RunError::Trace)
    }
}

impl Body for Game {
    type Tokens = Handle;
    type Token = Token;

    fn parse(&mut self, agent: AgentId, action: &Term) -> Result<Handle, Term> {
        let body = self.body(agent)?;
        Ok(Handle { key: self.world.begin(body, action).map_err(Term::atom)?, body: Some(body) })
    }

    #[inline]
    fn next_token(&mut self, agent: AgentId, handle: &mut Handle) -> Result<Option<Token>, Term> {
        let body = match handle.body {
            Some(body) => body,
            None => *handle.body.insert(self.body(agent)?),
        };
        self.world.next_token(body, handle.key).map(Some).map_err(Term::atom)
    }

    #[inline]
    fn evaluate(&self, _: AgentId, token: &Token) -> Result<(), Term> {
        self.world.evaluate(token).map_err(Term::atom)
    }

    #[inline]
    fn execute(&mut self, _: AgentId, token: Token) -> Progress {
        if self.world.execute(token) { Progress::Done } else { Progress::Continues }
    }

    fn neutral_pose(&mut self, agent: AgentId, handle: Handle, _: &[String]) {
        if let Some(body) = handle.body.or_else(|| self.body(agent).ok()) {
            self.world.end(body, handle.key);
        }
    }

    fn sense(&mut self, senses: &mut Senses) {
        // What an atomic action has just caused. Comings and goings wait for the next tick.
        let is_event = |news: &mut News| matches!(news, News::Event(id, _) if self.agents.contains_key(&id.serial));
        for news in self.world.news.extract_if(.., is_event).collect::<Vec<_>>() {
            if let News::Event(id, event) = news {
                self.tell(senses, id, event);
            }
        }
        if std::mem::take(&mut self.world.changed) {
            self.perceive(senses);
        }
    }

    fn query(&mut self, agent: AgentId, pattern: &Term) -> Vec<Term> {
        self.body(agent).map_or_else(|_| Vec::new(), |body| self.world.answer(body, pattern))
    }

    fn notice(&mut self, notice: Notice) {
        match notice {
            Notice::Started { agent, id, action } => {
                self.note(agent, "start", || vec![("id", id.into()), ("action", text(&action))]);
            }
            Notice::Ended { agent, id, action, outcome } => self.action_ended(agent, id, &action, &outcome),
            Notice::GoalEnded { id, ending, .. } => self.goal_ended(id, &ending),
            Notice::Problem(problem) if problem.kind == ProblemKind::SpawnRefused => {
                self.refusal.get_or_insert(problem.message);
            }
            Notice::Problem(problem) if problem.kind == ProblemKind::Fault => self.summary.faults += 1,
            Notice::Trace(entry) => {
                let fields =
                    || entry.fields.iter().map(|(name, value)| (name.as_str(), value.as_str().into())).collect();
                self.trace.write(entry.tick, &entry.agent, &entry.kind, fields);
            }
            _ => {}
        }
    }
}
