//! The percepts and sense events that wait for the next frame. They are packed as they come, so none is copied.

use mindwire_proto::packed::{Writer, unpack_frame};

use crate::{Term, packed, proto};

#[derive(Clone, Debug, Default)]
pub(super) struct Sensed {
    percepts: Writer,
    events: Writer,
}

impl Sensed {
    /// The agent 0 is everyone.
    pub fn percept(&mut self, agent: u64, term: &Term, removed: bool) {
        self.percepts.percept(agent, removed);
        packed::write(term, &mut self.percepts);
    }

    pub fn event(&mut self, agent: u64, term: &Term) {
        self.events.item(agent);
        packed::write(term, &mut self.events);
    }

    pub fn len(&self) -> usize {
        self.percepts.items() + self.events.items()
    }

    pub fn forget_percepts(&mut self) {
        self.percepts = Writer::default();
    }

    pub fn retain(&mut self, keeps: impl Fn(u64) -> bool) {
        self.percepts.retain(1, &keeps);
        self.events.retain(0, &keeps);
    }

    /// A frame with nothing else.
    pub fn into_frame(mut self) -> proto::BodyFrame {
        let (packed_percepts, packed_events) = (self.percepts.take(), self.events.take());
        proto::BodyFrame { packed_percepts, packed_events, ..Default::default() }
    }

    pub fn to_plain(&self) -> (Vec<proto::Percept>, Vec<proto::SenseEvent>) {
        let frame = plain(self.clone().into_frame());
        (frame.percepts, frame.events)
    }

    pub fn from_plain(percepts: &[proto::Percept], events: &[proto::SenseEvent]) -> Sensed {
        let mut sensed = Sensed::default();
        percepts.iter().for_each(|percept| sensed.percepts.plain_percept(percept));
        events.iter().for_each(|event| sensed.events.plain_event(event));
        sensed
    }
}

/// For a frame of this crate's own making.
pub(crate) fn plain(mut frame: proto::BodyFrame) -> proto::BodyFrame {
    unpack_frame(&mut frame).expect("a Writer made it");
    frame
}
