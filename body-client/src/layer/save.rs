//! Saves and loads the layer, for a game that goes on exactly where it was.

use std::mem;

use prost::Message;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Agent, Layer, saved};
use crate::seal::Seal;
use crate::term::OnTheWire;
use crate::{AgentId, Emotion, Manifest, Phase, SaveError, Spawn, Term, proto};

const SEAL: Seal = Seal { magic: *b"MWLAYER\n", version: 1 };
/// No game counts this far, and counting on from here cannot overflow.
const HIGHEST_ID: u64 = 1 << 62;

impl<T> Layer<T> {
    /// Its agents, percepts, goals and running actions, and all that waits for the next frame, as versioned bytes.
    /// Call it when [`Connection::take_save`](crate::Connection::take_save) has given the minds.
    pub fn save(&self) -> Result<Vec<u8>, SaveError>
    where
        T: Serialize,
    {
        let stream = &self.stream;
        if !stream.in_flight.is_empty() || self.controls.is_waiting() {
            return Err(SaveError::Unanswered);
        }
        let answer =
            |(agent, answer): &(AgentId, proto::SenseAnswer)| saved::Answer { agent: agent.0, answer: answer.clone() };
        let mut saved = saved::Layer {
            agents: self.agents.iter().map(|(id, agent)| agent.save(id)).collect(),
            answers: stream.answers.iter().map(answer).collect(),
            refused: stream.refused.iter().map(|agent| agent.0).collect(),
            announced: stream.announced,
            last_agent: self.last_agent,
            possessed: self.controls.possessed.iter().map(|agent| agent.0).collect(),
            ..saved::Layer::default()
        };
        saved.pending.despawns = self.departed.iter().map(|agent| agent.0).collect();
        saved.pending.messages.clone_from(&self.messages);
        saved.pending.possessions.clone_from(&self.controls.possessions);
        (saved.pending.forget, saved.pending.forget_all) =
            (Vec::from_iter(self.forgets.names.clone()), self.forgets.all);
        self.senses.save(&mut saved);
        self.goals.save(&mut saved);
        self.actions.save(&mut saved)?;
        Ok(SEAL.wrap(&[&saved.encode_to_vec()]))
    }

    /// The layer that was [saved](Layer::save). Open a new connection for it, with
    /// [`Opening::Load`](crate::Opening::Load) and the minds that were saved with it.
    pub fn load(manifests: impl IntoIterator<Item = Manifest>, save: &[u8]) -> Result<Layer<T>, SaveError>
    where
        T: DeserializeOwned,
    {
        let [bytes] = SEAL.open(save)?;
        let mut saved = saved::Layer::decode(bytes).map_err(|error| SaveError::Damaged(error.to_string()))?;
        check_ids(&saved)?;
        let mut layer = Layer::new(manifests);
        for saved::Agent { spawn, emotions, phase, way } in mem::take(&mut saved.agents) {
            let agent = layer.admit(AgentId(spawn.agent), Spawn::from_wire(spawn));
            agent.emotions = emotions.into_iter().map(|it| Emotion::from_wire(it.change, it.since_ms)).collect();
            agent.phase = phase.map(|proto::PhaseChange { behavior, phase, .. }| Phase { behavior, phase });
            agent.way = Term::all_from_wire(way);
        }
        layer.senses.load(&mut saved);
        layer.goals.load(&mut saved);
        layer.actions.load(&mut saved)?;
        layer.last_agent = saved.last_agent;
        layer.departed = saved.pending.despawns.into_iter().map(AgentId).collect();
        layer.messages = saved.pending.messages;
        layer.controls.possessions = saved.pending.possessions;
        layer.controls.possessed = saved.possessed.into_iter().map(AgentId).collect();
        (layer.forgets.names, layer.forgets.all) =
            (saved.pending.forget.into_iter().collect(), saved.pending.forget_all);
        layer.stream.announced = saved.announced;
        layer.stream.refused = saved.refused.into_iter().map(AgentId).collect();
        layer.stream.answers = saved.answers.into_iter().map(|it| (AgentId(it.agent), it.answer)).collect();
        layer.stream.loaded = true;
        Ok(layer)
    }
}

fn check_ids(saved: &saved::Layer) -> Result<(), SaveError> {
    let in_range = saved.last_agent.max(saved.last_goal).max(saved.last_action) <= HIGHEST_ID
        && saved.announced <= saved.last_agent
        && saved.agents.iter().all(|agent| (1..=saved.last_agent).contains(&agent.spawn.agent))
        && saved.goals.iter().all(|goal| goal.add.id <= saved.last_goal);
    if in_range { Ok(()) } else { Err(SaveError::Damaged("an id is out of range".into())) }
}

impl Agent {
    fn save(&self, id: AgentId) -> saved::Agent {
        let emotions = self.emotions.iter().map(Emotion::to_wire);
        let phase = |Phase { behavior, phase }| proto::PhaseChange { agent: id.0, behavior, phase };
        saved::Agent {
            spawn: self.spawn.to_wire(id),
            emotions: emotions.map(|(change, since_ms)| saved::Emotion { change, since_ms }).collect(),
            phase: self.phase.clone().map(phase),
            way: self.way.iter().map(Term::to_wire).collect(),
        }
    }
}
