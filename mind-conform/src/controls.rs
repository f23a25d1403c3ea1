//! Plays along with a game that saves, possesses, parks and asks, as minds would that know nothing.

use mindwire_proto::v1::{self as proto, ActionKind, BodyFrame};

use crate::actions::State;
use crate::rules::Rule;
use crate::run::Run;

const NO_SAVE: &[u8] = b"mindwire conform has no minds to save";
const NO_MIND: &[u8] = b"mindwire conform has no mind to park";

impl Run {
    /// What the answer to a frame owes it, if anything. The referee has seen that frame.
    pub fn replies_to(&self, frame: &BodyFrame) -> Option<proto::MindFrame> {
        let agents = &self.referee.agents;
        let was_there = |agent: &u64| {
            let is_parked = frame.parks.contains(agent) && !frame.despawns.contains(agent);
            agents.living.contains_key(agent)
                || is_parked && agents.departed.get(agent).is_some_and(|(_, left_in)| *left_in == frame.number)
        };
        let park = |agent: &u64| proto::ParkedMind {
            agent: *agent,
            mind: if was_there(agent) { NO_MIND.into() } else { Vec::new() },
        };
        let reply = |proto::Question { id, agent, .. }: &proto::Question| proto::Reply {
            id: *id,
            error: if was_there(agent) { String::new() } else { format!("there is no agent {agent}") },
            ..Default::default()
        };
        (frame.save || !frame.parks.is_empty() || !frame.questions.is_empty()).then(|| proto::MindFrame {
            save: if frame.save { NO_SAVE.into() } else { Vec::new() },
            parked: frame.parks.iter().map(park).collect(),
            replies: frame.questions.iter().map(reply).collect(),
            ..Default::default()
        })
    }

    /// A body need not stop the actions of an agent that it possesses before it has their cancels.
    pub fn cancel_for_possessions(&mut self, frame: &BodyFrame) {
        let is_taken = |agent| frame.possessions.iter().any(|it| it.agent == agent && !it.released);
        let lasting = self.referee.actions.all.iter().filter(|(_, action)| action.sample.kind != ActionKind::Atomic);
        let running = lasting.filter(|(_, it)| matches!(it.state, State::Running) && it.cancelled_in.is_none());
        let ids: Vec<_> = running.filter(|(_, action)| is_taken(action.sample.agent)).map(|(id, _)| *id).collect();
        ids.into_iter().for_each(|id| self.cancel(id, Rule::CancelAnswered));
    }
}
