//! One attached world: envelopes in and out, as bytes. It has no I/O, so it runs on whichever thread may block.

use std::sync::Arc;

use mindwire_proto::PROTOCOL_VERSION;
use mindwire_proto::v1::{self as proto, Refusal, RefusalKind, attach_request::Payload, attach_response};
use prost::Message;

use crate::edge::{self, Edge};
use crate::session::refusal;
use crate::{Minds, Settings, TERM_DEPTH};

/// One frame can hold a million bad items. The body is told of all; the log needs only a taste.
const PROBLEMS_LOGGED: usize = 20;

pub struct World {
    pub id: String,
    pub frames: u64,
    core: mind_core::World,
    /// The programs that the core has been given.
    minds: Arc<Minds>,
    edge: Edge,
}

impl World {
    /// Takes a stream's first envelope.
    pub fn open(envelope: &[u8], minds: Arc<Minds>) -> Result<World, Refusal> {
        let Payload::Hello(hello) = payload(envelope)? else {
            return Err(refusal(RefusalKind::OutOfOrder, "a frame came before Hello"));
        };
        edge::check_hello(&hello)?;
        let proto::Hello { seed, plain_hrp, trace, .. } = hello;
        let mut world = mind_core::World::new(mind_core::Settings { seed, plain_hrp, trace, ..Default::default() });
        for (name, program) in &minds.programs {
            world.add_mind(name, program.clone());
        }
        for (name, action) in minds.loader.internal_actions.clone() {
            world.add_internal_action(&name, move |args| action(args));
        }
        for body in hello.bodies {
            let added = edge::manifest(body).and_then(|manifest| world.add_body(manifest));
            added.map_err(|cause| refusal(RefusalKind::BadHello, cause))?;
        }
        Ok(World { id: hello.world_id, frames: 0, core: world, minds, edge: Edge::default() })
    }

    pub fn welcome(&self, settings: &Settings) -> Vec<u8> {
        let limits = proto::Limits {
            frame_bytes: settings.frame_bytes as u64,
            term_depth: TERM_DEPTH as u32,
            frames_in_flight: settings.frames_in_flight.max(1).into(),
        };
        let minds = self.minds.names().map(String::from).collect();
        let welcome = proto::Welcome { protocol_version: PROTOCOL_VERSION, limits: Some(limits), minds };
        encode(attach_response::Payload::Welcome(welcome))
    }

    /// Takes each later envelope, and gives its one answer.
    pub fn answer(&mut self, envelope: &[u8], minds: Arc<Minds>) -> Result<Vec<u8>, Refusal> {
        let Payload::Frame(frame) = payload(envelope)? else {
            return Err(refusal(RefusalKind::OutOfOrder, "a second Hello came on one stream"));
        };
        if frame.number != self.frames + 1 {
            let message = format!("a frame has the number {}, and the next is {}", frame.number, self.frames + 1);
            return Err(refusal(RefusalKind::OutOfOrder, message));
        }
        self.frames += 1;
        self.take_up(minds);
        let answer = self.edge.exchange(frame, |frame| self.core.step(frame));
        self.log(&answer);
        Ok(encode(attach_response::Payload::Frame(answer)))
    }

    /// Gives the core the programs that have been reloaded since the last frame.
    fn take_up(&mut self, minds: Arc<Minds>) {
        if Arc::ptr_eq(&self.minds, &minds) {
            return;
        }
        for (name, program) in &minds.programs {
            if !self.minds.programs.get(name).is_some_and(|known| Arc::ptr_eq(known, program)) {
                self.core.add_mind(name, program.clone());
            }
        }
        self.minds = minds;
    }

    fn log(&self, answer: &proto::MindFrame) {
        let world = &self.id;
        for proto::Printed { agent, text } in &answer.printed {
            tracing::info!(target: "mind_server::agents", world, "[{agent}] {text}");
        }
        for problem in answer.problems.iter().take(PROBLEMS_LOGGED) {
            tracing::warn!(target: "mind_server::agents", world, "{}", problem.message);
        }
        if let Some(more @ 1..) = answer.problems.len().checked_sub(PROBLEMS_LOGGED) {
            tracing::warn!(target: "mind_server::agents", world, "frame {} has {more} more problems", answer.number);
        }
    }
}

pub fn encode(payload: attach_response::Payload) -> Vec<u8> {
    proto::AttachResponse { payload: Some(payload) }.encode_to_vec()
}

fn payload(envelope: &[u8]) -> Result<Payload, Refusal> {
    let malformed = |cause: &str| refusal(RefusalKind::Malformed, format!("an envelope is malformed: {cause}"));
    let request = edge::decode(envelope).map_err(|error| malformed(&error.to_string()))?;
    request.payload.ok_or_else(|| malformed("it has neither a Hello nor a frame"))
}
