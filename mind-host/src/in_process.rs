//! A stream with no connection and no store.

use mindwire_proto::PROTOCOL_VERSION;
use mindwire_proto::v1::{Hello, Opening, Refusal, RefusalKind, Welcome, attach_request, attach_response};

use crate::edge::{self, Bounds, refusal};
use crate::world::HostedWorld;
use crate::{Minds, WorldSettings};

/// The minds of one body, in the caller's process. Envelopes get the checks and conversions that a server gives them.
///
/// Nothing is lost on the way, so envelopes are whole, frames may have any number, and there is nothing to recover.
pub struct InProcess {
    minds: Minds,
    settings: WorldSettings,
    world: Option<HostedWorld>,
    epoch: u64,
}

impl InProcess {
    /// It has no world until a Hello comes.
    pub fn new(minds: Minds, settings: WorldSettings) -> InProcess {
        InProcess { minds, settings, world: None, epoch: 0 }
    }

    /// Answers an encoded `AttachRequest` with an encoded `AttachResponse`.
    ///
    /// Each Hello replaces the world, with a new game or with the minds of its save. A refusal changes nothing.
    pub fn answer(&mut self, envelope: &[u8]) -> Vec<u8> {
        edge::encode(self.take(envelope).unwrap_or_else(attach_response::Payload::Refusal))
    }

    fn take(&mut self, envelope: &[u8]) -> Result<attach_response::Payload, Refusal> {
        if envelope.len() > self.settings.frame_bytes {
            return Err(edge::too_large(self.settings.frame_bytes));
        }
        Bounds::of(&self.settings).check(envelope)?;
        match (edge::payload(envelope)?, &mut self.world) {
            (attach_request::Payload::Frame(frame), Some(world)) => {
                Ok(attach_response::Payload::Frame(world.answer(frame)))
            }
            (attach_request::Payload::Hello(hello), _) => self.open(&hello).map(attach_response::Payload::Welcome),
            _ => Err(refusal(RefusalKind::OutOfOrder, "a frame came before Hello")),
        }
    }

    fn open(&mut self, hello: &Hello) -> Result<Welcome, Refusal> {
        edge::check_hello(hello)?;
        let world = self.world.insert(HostedWorld::open(hello, &self.minds, &self.settings)?);
        world.attached();
        self.epoch += 1;
        Ok(Welcome {
            protocol_version: PROTOCOL_VERSION,
            limits: Some(self.settings.on_the_wire(1, self.settings.frame_bytes)),
            minds: self.minds.names().map(String::from).collect(),
            epoch: self.epoch,
            exact: hello.opening() == Opening::LoadExact,
            agents: world.agents(),
            packed: hello.packed,
            ..Welcome::default()
        })
    }
}

#[cfg(test)]
mod tests {
    use mindwire_proto::v1::{AttachRequest, AttachResponse, BodyFrame};
    use prost::Message;

    use super::*;
    use crate::world::tests::{WALKER, commands, frame, hello, minds, with_rex};
    use attach_request::Payload as Request;
    use attach_response::Payload as Response;

    fn host() -> InProcess {
        InProcess::new(minds(WALKER), WorldSettings { frame_bytes: 10_000, ..WorldSettings::default() })
    }

    fn greeting(opening: Opening, save: Vec<u8>) -> Request {
        Request::Hello(Hello { protocol_version: PROTOCOL_VERSION, save, ..hello(opening) })
    }

    fn send(host: &mut InProcess, request: Request) -> Response {
        let answer = host.answer(&AttachRequest { payload: Some(request) }.encode_to_vec());
        AttachResponse::decode(&answer[..]).unwrap().payload.unwrap()
    }

    fn told(host: &mut InProcess, request: Request) -> String {
        match send(host, request) {
            Response::Welcome(Welcome { epoch, exact, agents, .. }) => format!("{epoch}: {agents} agents, {exact}"),
            Response::Frame(answer) => commands(&answer),
            Response::Refusal(refusal) => format!("{:?}", refusal.kind()),
            Response::Part(_) => panic!("an answer is whole"),
        }
    }

    #[test]
    fn a_game_is_played_saved_and_loaded_in_envelopes() {
        let mut host = host();
        assert_eq!(told(&mut host, greeting(Opening::Unspecified, Vec::new())), "1: 0 agents, false");
        let saving = Request::Frame(BodyFrame { save: true, ..with_rex(frame(1)) });
        let Response::Frame(answer) = send(&mut host, saving) else { panic!("no frame") };
        assert_eq!(commands(&answer), "1 walk(home)");
        assert_eq!(told(&mut host, greeting(Opening::LoadExact, answer.save.clone())), "2: 1 agents, true");
        assert_eq!(told(&mut host, Request::Frame(frame(2))), "");
        assert_eq!(told(&mut host, greeting(Opening::Load, answer.save)), "3: 1 agents, false");
        assert_eq!(told(&mut host, Request::Frame(with_rex(frame(1)))), "1 walk(home)");
    }

    #[test]
    fn a_refusal_leaves_the_world_as_it_was() {
        let mut host = host();
        assert_eq!(told(&mut host, Request::Frame(frame(1))), "OutOfOrder");
        send(&mut host, greeting(Opening::Unspecified, Vec::new()));
        assert_eq!(told(&mut host, greeting(Opening::Load, b"no save".into())), "BadSave");
        assert_eq!(told(&mut host, greeting(Opening::Load, vec![0; 10_000])), "TooLarge");
        assert_eq!(told(&mut host, Request::Frame(with_rex(frame(1)))), "1 walk(home)");
    }
}
