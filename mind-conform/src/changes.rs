//! What has last happened to each agent, by which a guess is known to be void. A guess may answer a frame after later ones
//! have come, so this is kept from the first frame that asks for one.

use std::collections::BTreeMap;

use mindwire_proto::v1::{self as proto, ActionStatus, BodyFrame, term::Value};

use crate::actions::Actions;
use crate::agents::{Agents, WORLD};

/// A name and an arity.
pub type Predicate = (String, u32);

#[derive(Default)]
pub struct Changes {
    /// By agent, the last frame with a percept or an event of each predicate.
    sensed: BTreeMap<u64, BTreeMap<Predicate, u64>>,
    /// By agent, the last frame with something that voids any guess, and what that was.
    other: BTreeMap<u64, (u64, &'static str)>,
}

impl Changes {
    /// Before `actions` has seen the frame.
    pub fn see(&mut self, frame: &BodyFrame, agents: &Agents, actions: &Actions) {
        let percepts = frame.percepts.iter().map(|percept| (percept.agent, &percept.term));
        for (agent, term) in percepts.chain(frame.events.iter().map(|event| (event.agent, &event.term))) {
            if let Some(proto::Term { value: Some(Value::Name(name)), args, .. }) = term {
                self.sensed.entry(agent).or_default().insert((name.clone(), args.len() as u32), frame.number);
            }
        }
        let mut note = |agent: Option<u64>, what| self.other.extend(agent.map(|agent| (agent, (frame.number, what))));
        for item in frame.reports.iter().filter(|item| item.status() != ActionStatus::Started) {
            note(actions.all.get(&item.action).map(|action| action.sample.agent), "a final report");
        }
        frame.answers.iter().for_each(|answer| note(actions.asker(answer.query), "an answer to a query"));
        frame.goals.iter().for_each(|goal| note(Some(goal.agent), "a goal change"));
        frame.possessions.iter().for_each(|possession| note(Some(possession.agent), "a possession"));
        for message in &frame.messages {
            note(agents.living.iter().find(|(_, it)| it.name == message.receiver).map(|(id, _)| *id), "a message");
        }
        note((!frame.anticipate && !frame.still).then_some(WORLD), "no `anticipate`");
    }

    /// The predicates that have changed for an agent after this frame, each with the frame of its last change.
    pub fn sensed_after(&self, agent: u64, after: u64) -> impl Iterator<Item = (&Predicate, u64)> {
        let all = [agent, WORLD].into_iter().filter_map(|who| self.sensed.get(&who)).flatten();
        all.map(|(predicate, frame)| (predicate, *frame)).filter(move |(_, frame)| *frame > after)
    }

    /// A frame after this one that voids any guess for an agent, and what it has.
    pub fn other_after(&self, agent: u64, after: u64) -> Option<(u64, &'static str)> {
        [agent, WORLD].iter().filter_map(|who| self.other.get(who).copied()).find(|(frame, _)| *frame > after)
    }
}
