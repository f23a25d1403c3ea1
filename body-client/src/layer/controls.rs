//! The game's control over one mind: it takes the body for a while, parks the mind, or asks what it believes.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use super::Layer;
use crate::performer::Performer;
use crate::term::OnTheWire;
use crate::{AgentId, Outcome, Term, proto};

/// Names a [`park`](Layer::park) or an [`ask`](Layer::ask), until its [reply](Layer::take_reply) has been taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RequestId(pub u64);

/// What the minds have said to a request.
#[derive(Clone, Debug, PartialEq)]
pub enum Reply {
    /// The agent has left the world. This is its mind, for [`Spawn::unpark`](crate::Spawn::unpark).
    Parked(Vec<u8>),
    /// For each solution of a condition, the name and the value of each of its variables.
    Solutions(Vec<Vec<(String, Term)>>),
    /// Why there is neither, for a person.
    Refused(String),
}

#[derive(Default)]
pub(super) struct Controls {
    pub possessed: BTreeSet<AgentId>,
    /// Those that wait for the next frame.
    pub possessions: Vec<proto::Possession>,
    requests: BTreeMap<RequestId, Request>,
    /// Those whose minds have been asked for, and have yet to come.
    leaving: BTreeMap<AgentId, RequestId>,
    replies: BTreeMap<RequestId, Reply>,
    /// Why the minds have refused the spawn of a living agent.
    pub refusals: BTreeMap<AgentId, String>,
    last_request: u64,
}

struct Request {
    agent: AgentId,
    /// With none, it is a park.
    condition: Option<String>,
    is_sent: bool,
}

impl Controls {
    pub fn changing(&self) -> impl Iterator<Item = AgentId> {
        self.possessions.iter().map(|it| AgentId(it.agent)).chain(self.leaving.keys().copied())
    }

    pub fn is_leaving(&self, agent: AgentId) -> bool {
        self.leaving.contains_key(&agent)
    }

    /// Whether a frame has taken the agent out of its world.
    pub fn has_left(&self, agent: AgentId) -> bool {
        self.leaving.get(&agent).is_some_and(|id| self.requests[id].is_sent)
    }

    pub fn any_leaving(&self) -> bool {
        !self.leaving.is_empty()
    }

    pub fn is_waiting(&self) -> bool {
        !self.requests.is_empty()
    }

    /// The minds are to be told everything afresh.
    pub fn resync(&mut self) {
        self.possessions =
            self.possessed.iter().map(|agent| proto::Possession { agent: agent.0, released: false }).collect();
        self.requests.values_mut().for_each(|request| request.is_sent = false);
        self.refusals.clear();
    }

    /// One for an agent above `announced` waits for the frame with its spawn.
    pub fn take_questions(&mut self, announced: u64) -> Vec<proto::Question> {
        let is_due = |it: &Request| !it.is_sent && it.condition.is_some() && it.agent.0 <= announced;
        let unsent = self.requests.iter_mut().filter(|(_, it)| is_due(it));
        let question = |(id, request): (&RequestId, &mut Request)| {
            request.is_sent = true;
            proto::Question {
                id: id.0,
                agent: request.agent.0,
                condition: request.condition.clone().unwrap_or_default(),
            }
        };
        unsent.map(question).collect()
    }

    pub fn take_parks(&mut self) -> Vec<u64> {
        let parks = self.requests.values_mut().filter(|request| request.condition.is_none());
        parks.filter_map(|it| (!mem::replace(&mut it.is_sent, true)).then_some(it.agent.0)).collect()
    }

    fn open(&mut self, agent: AgentId, condition: Option<String>) -> RequestId {
        self.last_request += 1;
        self.requests.insert(RequestId(self.last_request), Request { agent, condition, is_sent: false });
        RequestId(self.last_request)
    }

    fn close(&mut self, id: RequestId, reply: Reply) {
        let Some(request) = self.requests.remove(&id) else { return };
        let refusal = self.refusals.get(&request.agent).map(|why| Reply::Refused(format!("it has no mind: {why}")));
        self.replies.insert(id, refusal.unwrap_or(reply));
    }
}

impl<T> Layer<T> {
    /// Gives the game the agent's body at once, as for a cutscene. Its actions end as cancelled. Its mind still perceives,
    /// but starts nothing, and its time limits stand still.
    pub fn possess(&mut self, body: &mut impl Performer<State = T>, agent: AgentId) {
        if self.agents.has(agent) && self.controls.possessed.insert(agent) {
            self.controls.possessions.push(proto::Possession { agent: agent.0, released: false });
            self.stream.guesses.by_agent.remove(agent);
            self.actions.end_all_of(body, agent);
        }
    }

    /// Gives a [possessed](Layer::possess) body back. Its mind goes on where it was.
    pub fn release(&mut self, agent: AgentId) {
        if self.controls.possessed.remove(&agent) {
            self.controls.possessions.push(proto::Possession { agent: agent.0, released: true });
        }
    }

    /// Whether the game has the agent's body.
    pub fn is_possessed(&self, agent: AgentId) -> bool {
        self.controls.possessed.contains(&agent)
    }

    /// Takes an agent out of the world. Its actions stop at once, and start again when it is unparked. It is gone, and the
    /// goals that the game gave it have ended as dropped, once the reply has its mind. `None` means that there is no such agent.
    pub fn park(&mut self, body: &mut impl Performer<State = T>, agent: AgentId) -> Option<RequestId> {
        if self.agents.has(agent) && !self.controls.is_leaving(agent) {
            let reported = self.actions.backlog();
            self.actions.end_all_of(body, agent);
            self.actions.reports().truncate(reported);
            let id = self.controls.open(agent, None);
            self.controls.leaving.insert(agent, id);
        }
        self.controls.leaving.get(&agent).copied()
    }

    /// For an action that a possession or a park has stopped, and that has turned out to have ended by itself. Says whether
    /// the minds can still be told.
    pub(crate) fn amend(&mut self, agent: AgentId, id: u64, outcome: &Outcome) -> bool {
        let is_parking = self.controls.is_leaving(agent) && !self.controls.has_left(agent) && !self.stream.afresh;
        self.actions.amend(agent, id, outcome, is_parking)
    }

    /// Asks for the solutions of a condition, written as in a plan's context, among what an agent believes. That changes
    /// nothing. `None` means that there is no such agent.
    pub fn ask(&mut self, agent: AgentId, condition: impl Into<String>) -> Option<RequestId> {
        self.agents.has(agent).then(|| self.controls.open(agent, Some(condition.into())))
    }

    /// The reply to a request, once the answer to the next frame has brought it.
    pub fn take_reply(&mut self, request: RequestId) -> Option<Reply> {
        self.controls.replies.remove(&request)
    }

    pub(crate) fn abandon_question(&mut self, request: RequestId) {
        self.controls.requests.retain(|id, it| *id != request || it.condition.is_none());
        self.controls.replies.retain(|id, reply| *id != request || matches!(reply, Reply::Parked(_)));
    }

    /// For a request that has had no reply: whether it has been sent, and whether it needs all else that waits to go with it.
    pub(crate) fn state_of(&self, request: RequestId) -> Option<(bool, bool)> {
        let Request { agent, condition, is_sent } = self.controls.requests.get(&request)?;
        Some((*is_sent, condition.is_none() || self.stream.afresh || agent.0 > self.stream.announced))
    }

    pub(super) fn hear_reply(&mut self, proto::Reply { id, variables, solutions, error }: proto::Reply) {
        let solution = |values: proto::Term| variables.iter().cloned().zip(Term::all_from_wire(values.args)).collect();
        let solutions = Reply::Solutions(solutions.into_iter().map(solution).collect());
        self.controls.close(RequestId(id), if error.is_empty() { solutions } else { Reply::Refused(error) });
    }

    pub(super) fn hear_parked(
        &mut self,
        body: &mut impl Performer<State = T>,
        proto::ParkedMind { agent, mind }: proto::ParkedMind,
    ) {
        let agent = AgentId(agent);
        let Some(id) = self.controls.leaving.remove(&agent) else { return };
        let Some(known) = self.agents.get(agent).filter(|_| !mind.is_empty()) else {
            return self
                .controls
                .close(id, Reply::Refused("it has no mind: it was despawned, or its spawn was refused".into()));
        };
        self.controls.close(id, Reply::Parked(known.spawn.seal(mind)));
        self.despawn(body, agent);
        // The minds need no despawn for it.
        self.stream.refused.insert(agent);
    }
}
