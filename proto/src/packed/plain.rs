//! Between packed and plain items, for a peer that reads only the plain ones, and for whatever is not in a hurry.

use super::{Error, Node, Order, Reader, Writer};
use crate::v1::{self as proto, ActionStatus, Packed, command, term::Value};

/// Past the deepest legal term, and short of what a protobuf parser takes. What is cut here is still too deep.
const CUT_DEPTH: usize = 80;

/// Moves a frame's packed items to its plain lists. The error names the field, the item and the cause.
pub fn unpack_frame(frame: &mut proto::BodyFrame) -> Result<(), String> {
    unpack("packed_percepts", &mut frame.packed_percepts, &mut frame.percepts, |reader, agent| {
        Ok(proto::Percept { agent, removed: reader.removed()?, term: Some(term(reader, 1)?) })
    })?;
    unpack("packed_events", &mut frame.packed_events, &mut frame.events, |reader, agent| {
        Ok(proto::SenseEvent { agent, term: Some(term(reader, 1)?) })
    })?;
    unpack("packed_reports", &mut frame.packed_reports, &mut frame.reports, |reader, action| {
        let status = reader.code()?.cast_signed();
        let reason = (status == ActionStatus::Failed as i32).then(|| term(reader, 1)).transpose()?;
        Ok(proto::ActionReport { action, status, reason })
    })
}

/// The same for an answer.
pub fn unpack_answer(answer: &mut proto::MindFrame) -> Result<(), String> {
    unpack("packed_commands", &mut answer.packed_commands, &mut answer.commands, |reader, agent| {
        let order = match reader.order()? {
            Order::Start(id) => command::Order::Start(proto::StartAction { id, action: Some(term(reader, 1)?) }),
            Order::Cancel(id) => command::Order::Cancel(id),
            Order::Flush => command::Order::Flush(proto::Flush {}),
        };
        Ok(proto::Command { agent, order: Some(order) })
    })?;
    unpack("packed_emotions", &mut answer.packed_emotions, &mut answer.emotions, |reader, agent| {
        let (name, level, rate) = (reader.symbol()?.into(), reader.number()?, reader.number()?);
        let thresholds = (0..reader.code()?).map(|_| threshold(reader)).collect::<Result<_, _>>()?;
        Ok(proto::EmotionChange { agent, name, level, rate, thresholds, decay: None, over: false })
    })?;
    unpack("packed_phases", &mut answer.packed_phases, &mut answer.phases, |reader, agent| {
        Ok(proto::PhaseChange { agent, behavior: reader.symbol()?.into(), phase: reader.symbol()?.into() })
    })
}

fn unpack<T>(
    field: &str,
    packed: &mut Option<Box<Packed>>,
    plain: &mut Vec<T>,
    read: impl Fn(&mut Reader, u64) -> Result<T, Error>,
) -> Result<(), String> {
    let Some(packed) = packed.take() else { return Ok(()) };
    let add = |reader: &mut Reader, id| read(reader, id).map(|item| plain.push(item));
    Reader::new(&packed).and_then(|reader| reader.each(add)).map_err(|error| error.in_field(field))
}

fn threshold(reader: &mut Reader) -> Result<proto::Threshold, Error> {
    let (belief, (above, holds)) = (reader.symbol()?.into(), reader.sides()?);
    Ok(proto::Threshold { belief, above, holds, level: reader.number()?, until_level: reader.number()? })
}

fn term(reader: &mut Reader, depth: usize) -> Result<proto::Term, Error> {
    let (value, args, annotations) = match reader.node()? {
        Node::Name { name, args, annotations } => (Value::Name(name.text.into()), args, annotations),
        Node::Number(value) => (Value::Number(value), 0, 0),
        Node::Text(text) => (Value::Text(text.into()), 0, 0),
        Node::List(items) => (Value::List(true), items, 0),
        Node::Variable(number) => (Value::Variable(number), 0, 0),
    };
    let mut terms = |count: u32| match depth {
        ..CUT_DEPTH => (0..count).map(|_| term(reader, depth + 1)).collect(),
        _ => reader.skip(count.into()).map(|()| Vec::new()),
    };
    Ok(proto::Term { value: Some(value), args: terms(args)?, annotations: terms(annotations)? })
}

impl Writer {
    /// A term with no value becomes one with an empty name, which is as bad an item.
    pub fn plain_term(&mut self, term: Option<&proto::Term>) {
        let Some(proto::Term { value: Some(value), args, annotations }) = term else { return self.name("", 0, 0) };
        match value {
            Value::Name(name) => {
                self.name(name, args.len(), annotations.len());
                args.iter().chain(annotations).for_each(|part| self.plain_term(Some(part)));
            }
            Value::List(_) => {
                self.list(args.len());
                args.iter().for_each(|item| self.plain_term(Some(item)));
            }
            Value::Number(value) => self.number(*value),
            Value::Text(text) => self.text(text),
            Value::Variable(number) => self.variable(*number),
        }
    }

    pub fn plain_percept(&mut self, percept: &proto::Percept) {
        self.percept(percept.agent, percept.removed);
        self.plain_term(percept.term.as_ref());
    }

    pub fn plain_event(&mut self, event: &proto::SenseEvent) {
        self.item(event.agent);
        self.plain_term(event.term.as_ref());
    }

    #[inline]
    pub fn plain_report(&mut self, report: &proto::ActionReport) {
        self.item(report.action);
        self.code(report.status.cast_unsigned());
        match &report.reason {
            _ if report.status != ActionStatus::Failed as i32 => {}
            None => self.name("unknown", 0, 0),
            reason => self.plain_term(reason.as_ref()),
        }
    }

    pub fn plain_command(&mut self, proto::Command { agent, order }: &proto::Command) {
        match order {
            Some(command::Order::Start(start)) => {
                self.start(*agent, start.id);
                self.plain_term(start.action.as_ref());
            }
            Some(command::Order::Cancel(action)) => self.cancel(*agent, *action),
            Some(command::Order::Flush(_)) => self.flush(*agent),
            None => {}
        }
    }
}
