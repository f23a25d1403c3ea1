//! The client for a game that runs its actions by itself. Every binding for another language stands on it.

mod controls;
mod event;
mod orders;
mod save;
mod saving;
mod tasks;
mod ticks;

use std::borrow::Borrow;
use std::time::Duration;

use rustc_hash::FxHashMap;

use crate::{AgentId, Audience, Bell, Connection, Emotion, Ending, Error, GoalId, Layer, Manifest, Message};
use crate::{Options, Phase, Spawn, Term, connection};
pub use controls::Pursuit;
pub use event::{Attachment, Event, Pace};
use orders::Orders;
pub(crate) use save::Save;
use saving::Saving;
use tasks::{Task, Tasks};
use ticks::Progress;

/// A game's agents and the line to their minds, with a clock. It never calls the game, and never waits.
///
/// In each tick call [`tick`](World::tick), move the running actions on, and then [`poll`](World::poll) until
/// [`Event::Done`]. Any other method may be called between two polls.
pub struct World {
    /// What a binding keeps in each save. A load replaces them with those of its save.
    #[doc(hidden)]
    pub notes: std::collections::BTreeMap<String, String>,
    layer: Layer<Task>,
    tasks: Tasks,
    orders: Orders,
    names: FxHashMap<String, AgentId>,
    options: Options,
    /// `None` until the first tick, so that a game which begins with a load replaces no stored minds before it.
    connection: Option<Connection>,
    bell: Bell,
    /// In seconds.
    time: f64,
    progress: Progress,
    saving: Saving,
    /// Why it can go on no longer.
    failure: Option<Error>,
}

impl World {
    /// What the bindings set [`Options::redial_after`] to, unless they are told otherwise.
    pub const REDIAL_AFTER: Duration = Duration::from_secs(20);

    /// Nothing is dialled before the first tick.
    pub fn new(options: Options, bodies: impl IntoIterator<Item = Manifest>) -> Result<World, Error> {
        connection::check(&options)?;
        Ok(World {
            notes: Default::default(),
            layer: Layer::new(bodies),
            tasks: Tasks { names: options.trace.then(Default::default), ..Tasks::default() },
            orders: Orders::default(),
            names: FxHashMap::default(),
            options,
            connection: None,
            bell: Bell::default(),
            time: 0.0,
            progress: Progress::default(),
            saving: Saving::default(),
            failure: None,
        })
    }

    /// World time in seconds: the sum of all ticks, and the only clock that minds have.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// How many ticks have begun.
    pub fn ticks(&self) -> u64 {
        self.tasks.tick
    }

    /// Whether minds were there at the last poll.
    pub fn is_attached(&self) -> bool {
        self.connection.as_ref().is_some_and(Connection::is_attached)
    }

    /// What to wait for after [`Event::Waiting`].
    pub fn bell(&self) -> Bell {
        self.bell.clone()
    }

    /// Why the world can go on no longer, if it cannot.
    pub fn check(&self) -> Result<(), Error> {
        self.failure.clone().map_or(Ok(()), Err)
    }

    /// Works on the minds, if they are in the process.
    #[cfg(feature = "in-process")]
    pub fn with_minds<R>(&self, work: impl FnOnce(&mut crate::InProcess) -> R) -> Option<R> {
        self.options.host.as_ref().map(|host| work(&mut host.lock()))
    }

    /// As [`Layer::add_body`].
    pub fn add_body(&mut self, manifest: Manifest) {
        self.layer.add_body(manifest);
    }

    /// Adds an agent. `None` means that a living one has its name.
    pub fn spawn(&mut self, spawn: Spawn) -> Option<AgentId> {
        if self.find(&spawn.name).is_some() {
            return None;
        }
        let (name, agent) = (spawn.name.clone(), self.layer.spawn(spawn));
        self.tasks.names.iter_mut().for_each(|names| _ = names.insert(agent, name.clone()));
        self.at_once(|world| world.tasks.trace(agent, "spawn", || []));
        self.saving.wake(&mut self.layer, agent, &name);
        self.names.insert(name, agent);
        Some(agent)
    }

    /// Removes an agent. Its actions are [stopped](Event::Stop), and its goals dropped.
    pub fn despawn(&mut self, agent: AgentId) {
        let Some(name) = self.layer.name(agent) else { return };
        self.names.remove(name);
        self.at_once(|world| {
            world.layer.despawn(&mut world.tasks, agent);
            world.tasks.trace(agent, "despawn", || []);
        });
        self.tasks.names.iter_mut().for_each(|names| _ = names.remove(&agent));
    }

    /// The living agent of this name.
    pub fn find(&self, name: &str) -> Option<AgentId> {
        self.names.get(name).copied().filter(|agent| self.layer.name(*agent).is_some())
    }

    /// `None` if there is no such agent.
    pub fn name(&self, agent: AgentId) -> Option<&str> {
        self.layer.name(agent)
    }

    /// As [`Layer::forget`].
    pub fn forget(&mut self, name: &str) {
        self.saving.dormant_goals.remove(name);
        self.layer.forget(name);
    }

    /// As [`Layer::forget_all`].
    pub fn forget_all(&mut self) {
        self.saving.dormant_goals.clear();
        self.layer.forget_all();
    }

    /// Says all that one sense perceives now. Only the difference is sent.
    pub fn perceive(&mut self, who: impl Into<Audience>, sense: &str, percepts: &[impl Borrow<Term>]) {
        self.layer.senses.set_borrowed(who, sense, percepts);
    }

    /// Something sensed once, which leaves no belief.
    pub fn event(&mut self, who: impl Into<Audience>, event: Term) {
        let who = who.into();
        if let Audience::Agent(agent) = who {
            self.at_once(|world| world.tasks.trace(agent, "event", || [Some(("event", event.to_string()))]));
        }
        self.layer.senses.event(who, event);
    }

    /// As [`Layer::send`].
    pub fn send(&mut self, message: Message) {
        self.layer.send(message);
    }

    /// As [`Layer::add_goal`]. If a load has brought an equal goal that the game has not asked for since, it is that one.
    pub fn add_goal(&mut self, agent: AgentId, goal: Term, priority: Option<i32>) -> Option<GoalId> {
        let Some(id) = self.saving.claim(&self.layer, agent, &goal) else {
            return self.layer.add_goal(agent, goal, priority);
        };
        priority.into_iter().for_each(|priority| self.layer.prioritise(id, priority));
        Some(id)
    }

    /// The agent's open goals that the game gave, those of a load included.
    pub fn goals(&mut self, agent: AgentId) -> Vec<(GoalId, Term)> {
        let ids = self.layer.goals.of(agent);
        ids.iter().for_each(|id| _ = self.saving.unclaimed.remove(id));
        ids.into_iter().filter_map(|id| Some((id, self.layer.goals.get(id)?.0.clone()))).collect()
    }

    /// As [`Layer::drop_goal`].
    pub fn drop_goal(&mut self, goal: GoalId) {
        self.layer.drop_goal(goal);
    }

    /// As [`Layer::drop_goals_matching`].
    pub fn drop_goals_matching(&mut self, agent: AgentId, pattern: Term) {
        self.layer.drop_goals_matching(agent, pattern);
    }

    /// As [`Layer::prioritise`].
    pub fn prioritise(&mut self, goal: GoalId, priority: i32) {
        self.layer.prioritise(goal, priority);
    }

    /// The actions that the game has been told to start and that have not ended, oldest first.
    pub fn actions(&self, agent: AgentId) -> impl Iterator<Item = &Term> {
        self.layer.actions.running(agent).filter(|(_, task)| task.is_with_game).map(|(action, _)| action)
    }

    /// The agent's emotions, each with its level now.
    pub fn emotions(&self, agent: AgentId) -> impl Iterator<Item = (&Emotion, f64)> {
        self.layer.emotions(agent).iter().map(|emotion| (emotion, emotion.level_at(self.tasks.time_ms)))
    }

    /// The behavior that the agent is busy with.
    pub fn phase(&self, agent: AgentId) -> Option<&Phase> {
        self.layer.phase(agent)
    }

    /// The next actions and behaviors that the agent has in mind under `lookahead`, from the one that is under way.
    pub fn way(&self, agent: AgentId) -> &[Term] {
        self.layer.way(agent)
    }

    /// Stops every action and drops every goal, which further polls tell. It gives the connection, to be
    /// [closed](Connection::close_blocking).
    pub fn close(&mut self) -> Option<Connection> {
        self.layer.cancel_all(&mut self.tasks);
        for agent in Vec::from_iter(self.layer.agents().map(|(agent, _)| agent)) {
            self.layer.goals.end_all_of(&mut self.tasks, agent, &Ending::Dropped);
        }
        self.failure = Some(Error::Closed);
        self.abandon_load();
        self.bell.ring();
        // The connection is the last to have minds in the process, and their inspector's port closes with it.
        self.options = Options::new("", "");
        self.connection.take()
    }
}
