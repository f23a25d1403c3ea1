//! The connecting layer, with no I/O: the game's calls and the minds' frames go in, and the body's frames come out.

mod actions;
mod answers;
mod changes;
mod controls;
mod dormant;
mod frames;
mod goals;
mod guesses;
mod keys;
mod percepts;
mod roster;
mod save;
mod saved;
mod sensed;
mod senses;
mod tokens;

use std::collections::{BTreeSet, VecDeque};

use crate::performer::Performer;
use crate::{AgentId, Emotion, Ending, GoalId, Manifest, Message, Outcome, Phase, Spawn, Term, proto};
use actions::Actions;
use controls::Controls;
use dormant::Forgets;
use goals::Goals;
use guesses::Guesses;
use roster::Roster;

pub use controls::{Reply, RequestId};
pub(crate) use frames::Framing;
pub(crate) use sensed::plain;
pub use senses::{Audience, Senses};

/// One world's agents as the body sees them: their actions, percepts, goals and faces.
///
/// `T` is the game's [`Body::Tokens`](crate::Body::Tokens). In each tick call [`act`](Layer::act), then let a
/// [`Connection`](crate::Connection) exchange frames. The same calls in the same order give the same frames.
pub struct Layer<T> {
    manifests: Vec<Manifest>,
    /// Those that were added since the last frame.
    new_manifests: Vec<proto::Manifest>,
    agents: Roster<Agent>,
    pub(crate) actions: Actions<T>,
    pub(crate) senses: Senses,
    pub(crate) goals: Goals,
    last_agent: u64,
    /// Agents despawned since the last frame. Nothing else that waits for the next frame may mention them.
    departed: BTreeSet<AgentId>,
    messages: Vec<proto::Message>,
    forgets: Forgets,
    controls: Controls,
    stream: Stream,
}

struct Agent {
    spawn: Spawn,
    manifest: Option<usize>,
    emotions: Vec<Emotion>,
    phase: Option<Phase>,
    way: Vec<Term>,
}

/// What is true only of the present minds, and goes with them.
#[derive(Default)]
struct Stream {
    frames_sent: u64,
    /// That of the last frame.
    time_ms: u64,
    /// The world time of each unanswered frame.
    in_flight: VecDeque<u64>,
    /// Agents up to this id have been sent.
    announced: u64,
    /// Agents whose spawn was refused: they have no mind to tell anything to.
    refused: BTreeSet<AgentId>,
    answers: Vec<(AgentId, proto::SenseAnswer)>,
    guesses: Guesses,
    /// A frame in which nobody thinks has carried what an intention waits for, and no other has followed.
    owes_thought: bool,
    /// Minds have come back in frames in which nobody thinks, and no other has followed.
    has_arrivals: bool,
    /// The next frame carries the state of the world, and not its changes.
    afresh: bool,
    /// It comes from a save, and has made no frame since.
    loaded: bool,
}

impl<T> Layer<T> {
    /// A world with these kinds of body, and no agents.
    pub fn new(manifests: impl IntoIterator<Item = Manifest>) -> Layer<T> {
        Layer {
            manifests: manifests.into_iter().collect(),
            new_manifests: Vec::new(),
            agents: Roster::default(),
            actions: Actions::new(),
            senses: Senses::new(),
            goals: Goals::default(),
            last_agent: 0,
            departed: BTreeSet::new(),
            messages: Vec::new(),
            forgets: Forgets::default(),
            controls: Controls::default(),
            stream: Stream::default(),
        }
    }

    /// Adds a kind of body, at any time before a spawn names it. If there is one of that name, nothing changes.
    pub fn add_body(&mut self, manifest: Manifest) {
        if self.manifests.iter().all(|known| known.kind != manifest.kind) {
            self.new_manifests.push(manifest.to_wire());
            self.manifests.push(manifest);
        }
    }

    /// Adds an agent. If the mind server refuses it, a [`Problem`](crate::Problem) says why, and it stands idle.
    pub fn spawn(&mut self, spawn: Spawn) -> AgentId {
        self.last_agent += 1;
        let id = AgentId(self.last_agent);
        self.admit(id, spawn);
        id
    }

    /// Removes an agent. Its actions end as cancelled and its goals as dropped, so call this while the game still
    /// has its body.
    pub fn despawn(&mut self, body: &mut impl Performer<State = T>, agent: AgentId) {
        if self.agents.remove(agent).is_some() {
            self.actions.end_all_of(body, agent);
            self.goals.end_all_of(body, agent, &Ending::Dropped);
            self.senses.close(agent);
            self.controls.possessed.remove(&agent);
            self.controls.refusals.remove(&agent);
            self.stream.guesses.by_agent.remove(agent);
            self.departed.insert(agent);
        }
    }

    /// Ends every action as cancelled, as when the game is over.
    pub fn cancel_all(&mut self, body: &mut impl Performer<State = T>) {
        self.actions.end_all(body, &Outcome::Cancelled);
    }

    /// The senses, for use outside [`Body::sense`](crate::Body::sense).
    pub fn senses(&mut self) -> &mut Senses {
        &mut self.senses
    }

    /// Gives an agent a goal, whose end is a [`Notice::GoalEnded`](crate::Notice::GoalEnded). A priority replaces
    /// those written in the program. `None` means that there is no such agent.
    pub fn add_goal(&mut self, agent: AgentId, goal: Term, priority: Option<i32>) -> Option<GoalId> {
        self.agents.has(agent).then(|| self.goals.add(agent, goal, priority))
    }

    /// Drops a goal, unless it has ended.
    pub fn drop_goal(&mut self, goal: GoalId) {
        self.goals.drop(goal);
    }

    /// Drops every goal of the agent that matches, whoever gave it.
    pub fn drop_goals_matching(&mut self, agent: AgentId, pattern: Term) {
        if self.agents.has(agent) {
            self.goals.drop_matching(agent, &pattern);
        }
    }

    /// Gives a goal a new priority, unless it has ended.
    pub fn prioritise(&mut self, goal: GoalId, priority: i32) {
        self.goals.prioritise(goal, priority);
    }

    /// Sends an agent a message from a name that is no agent's.
    pub fn send(&mut self, message: Message) {
        self.messages.push(message.into_wire());
    }

    /// The actions that the agent's body is carrying out, oldest first.
    pub fn actions(&self, agent: AgentId) -> impl Iterator<Item = &Term> {
        self.actions.running(agent).map(|(action, _)| action)
    }

    /// The agent's emotions, once its mind has told them. One with arguments is there only while it is not at rest.
    pub fn emotions(&self, agent: AgentId) -> &[Emotion] {
        self.agents.get(agent).map_or(&[], |agent| &agent.emotions)
    }

    /// The behavior that the agent is busy with.
    pub fn phase(&self, agent: AgentId) -> Option<&Phase> {
        self.agents.get(agent)?.phase.as_ref()
    }

    /// The next actions and behaviors that the agent has in mind under `lookahead`, from the one that is under way.
    pub fn way(&self, agent: AgentId) -> &[Term] {
        self.agents.get(agent).map_or(&[], |agent| &agent.way)
    }

    fn admit(&mut self, id: AgentId, spawn: Spawn) -> &mut Agent {
        let manifest = self.manifests.iter().position(|manifest| manifest.kind == spawn.body);
        self.senses.open(id);
        self.agents.get_or_insert_with(id, || Agent {
            spawn,
            manifest,
            emotions: Vec::new(),
            phase: None,
            way: Vec::new(),
        })
    }

    pub(crate) fn name(&self, agent: AgentId) -> Option<&str> {
        self.agents.get(agent).map(|agent| agent.spawn.name.as_str())
    }

    pub(crate) fn agents(&self) -> impl Iterator<Item = (AgentId, &str)> {
        self.agents.iter().map(|(id, agent)| (id, agent.spawn.name.as_str()))
    }

    pub(crate) fn manifest(&self, agent: AgentId) -> Option<&Manifest> {
        Some(&self.manifests[self.agents.get(agent)?.manifest?])
    }

    /// After a resync, lets go of all that was meant for the minds which a save has replaced.
    pub(crate) fn leave_minds_behind(&mut self) {
        self.messages.clear();
        self.senses.take();
        self.goals.take();
        (self.forgets.names, self.forgets.all) = Default::default();
        self.agents.retain(|_, agent| {
            agent.emotions.clear();
            true
        });
    }

    pub(crate) fn manifests(&self) -> &[Manifest] {
        &self.manifests
    }
}
