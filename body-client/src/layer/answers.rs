//! The packed lists of an answer, carried out as they are read.

use mindwire_proto::packed::{Error, Order, Reader};

use super::Layer;
use crate::performer::Performer;
use crate::proto::Packed;
use crate::{AgentId, Emotion, Phase, packed};

fn each(
    field: &str,
    list: Option<Box<Packed>>,
    item: impl FnMut(&mut Reader, u64) -> Result<(), Error>,
) -> Result<(), String> {
    let Some(list) = list else { return Ok(()) };
    Reader::new(&list).and_then(|reader| reader.each(item)).map_err(|error| error.in_field(field))
}

impl<T> Layer<T> {
    pub(super) fn obey_packed(
        &mut self,
        body: &mut impl Performer<State = T>,
        commands: Option<Box<Packed>>,
    ) -> Result<(), String> {
        each("packed_commands", commands, |reader, agent| {
            let agent = AgentId(agent);
            match reader.order()? {
                Order::Start(id) => self.start(body, agent, id, packed::read(reader)?),
                Order::Cancel(id) => self.actions.cancel(body, agent, id),
                Order::Flush => self.actions.flush(body, agent),
            }
            Ok(())
        })
    }

    pub(super) fn show_packed_emotions(&mut self, emotions: Option<Box<Packed>>, time_ms: u64) -> Result<(), String> {
        each("packed_emotions", emotions, |reader, agent| {
            let (name, mut departed) = (reader.symbol()?, Vec::new());
            let emotions = self.agents.get_mut(AgentId(agent)).map_or(&mut departed, |agent| &mut agent.emotions);
            let index = emotions.iter().position(|known| known.name == name).unwrap_or_else(|| {
                emotions.push(Emotion::named(name));
                emotions.len() - 1
            });
            emotions[index].read(reader, time_ms)
        })
    }

    pub(super) fn show_packed_phases(&mut self, phases: Option<Box<Packed>>) -> Result<(), String> {
        each("packed_phases", phases, |reader, agent| {
            let (behavior, phase) = (reader.symbol()?, reader.symbol()?);
            match self.agents.get_mut(AgentId(agent)).map(|agent| &mut agent.phase) {
                None => {}
                Some(shown) if behavior.is_empty() => *shown = None,
                Some(Some(shown)) => {
                    behavior.clone_into(&mut shown.behavior);
                    phase.clone_into(&mut shown.phase);
                }
                Some(shown) => *shown = Some(Phase { behavior: behavior.into(), phase: phase.into() }),
            }
            Ok(())
        })
    }
}
