//! A stream with no connection and no store.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Instant;

use mindwire_proto::PROTOCOL_VERSION;
use mindwire_proto::v1::{BodyFrame, Hello, MindFrame, Opening, Refusal, RefusalKind, Welcome};
use mindwire_proto::v1::{attach_request, attach_response};

use crate::edge::{self, Bounds, refusal};
use crate::reload::{LOOK_EVERY, Reloaded, Watcher};
use crate::world::HostedWorld;
use crate::{Minds, WorldSettings};

/// The minds of one body, in the caller's process. Envelopes get the checks and conversions that a server gives them.
///
/// Nothing is lost on the way, so envelopes are whole, frames may have any number, and there is nothing to recover.
pub struct InProcess {
    minds: Minds,
    settings: WorldSettings,
    keeper: Box<dyn Keeper>,
    epoch: u64,
    /// With the time of its last look.
    watcher: Option<(Watcher, Instant)>,
}

/// Has the world between two frames. An inspector is one, and lets others visit it meanwhile.
#[doc(hidden)]
pub trait Keeper: Send {
    /// Gives the world that it had, in exchange for this one.
    fn replace(&mut self, world: Option<HostedWorld>) -> Option<HostedWorld>;

    /// Does nothing if there is no world.
    fn lend(&mut self, work: &mut dyn FnMut(&mut HostedWorld));

    /// Whether a breakpoint keeps the last answer back.
    fn is_held(&self) -> bool {
        false
    }
}

impl Keeper for Option<HostedWorld> {
    fn replace(&mut self, world: Option<HostedWorld>) -> Option<HostedWorld> {
        std::mem::replace(self, world)
    }

    fn lend(&mut self, work: &mut dyn FnMut(&mut HostedWorld)) {
        self.iter_mut().for_each(work);
    }
}

impl InProcess {
    /// It has no world until a Hello comes.
    pub fn new(minds: Minds, settings: WorldSettings) -> InProcess {
        InProcess { minds, settings, keeper: Box::new(None), epoch: 0, watcher: None }
    }

    /// Lets [`reload`](InProcess::reload) watch the folder that the minds were loaded from.
    #[must_use]
    pub fn reloading(mut self) -> InProcess {
        self.watcher = Watcher::new(&self.minds).map(|watcher| (watcher, Instant::now()));
        self
    }

    /// Gives the world each program that has been saved. Call it between frames, as often as you like: it reads the
    /// files a few times a second. For each mind that changed, it gives the name, or else the errors.
    pub fn reload(&mut self) -> Vec<Reloaded> {
        let Some((watcher, looked)) = self.watcher.as_mut().filter(|(_, looked)| looked.elapsed() >= LOOK_EVERY) else {
            return Vec::new();
        };
        let reloaded = watcher.look();
        *looked = Instant::now();
        if reloaded.iter().any(Result::is_ok) {
            self.minds = watcher.minds().clone();
            self.keeper.lend(&mut |world| world.reloads(&self.minds).iter().for_each(|input| world.take(input)));
        }
        reloaded
    }

    /// Answers an encoded `AttachRequest` with an encoded `AttachResponse`.
    ///
    /// Each Hello replaces the world, with a new game or with the minds of its save. A refusal changes nothing, but for
    /// `QUARANTINED`, which follows a panic and ends the world.
    pub fn answer(&mut self, envelope: &[u8]) -> Vec<u8> {
        edge::encode(self.respond(envelope))
    }

    /// [`answer`](InProcess::answer), for a caller that would only decode it.
    pub fn respond(&mut self, envelope: &[u8]) -> attach_response::Payload {
        let answer = catch_unwind(AssertUnwindSafe(|| self.take(envelope))).unwrap_or_else(|panic| {
            self.keeper.replace(None);
            let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
            Err(refusal(
                RefusalKind::Quarantined,
                format!("the minds' own code failed: {}", cause.unwrap_or("a panic")),
            ))
        });
        answer.unwrap_or_else(attach_response::Payload::Refusal)
    }

    /// That of the last Welcome.
    pub fn epoch(&self) -> u64 {
        self.epoch
    }

    /// Ends the world, and waits until its recording is written.
    pub fn close(&mut self) {
        self.keeper.replace(None);
        self.settings.record.iter().for_each(crate::Recorder::finish);
    }

    #[doc(hidden)]
    pub fn hand_to(&mut self, mut keeper: Box<dyn Keeper>) {
        keeper.replace(self.keeper.replace(None));
        self.keeper = keeper;
    }

    #[doc(hidden)]
    pub fn is_held(&self) -> bool {
        self.keeper.is_held()
    }

    fn take(&mut self, envelope: &[u8]) -> Result<attach_response::Payload, Refusal> {
        if envelope.len() > self.settings.frame_bytes {
            return Err(edge::too_large(self.settings.frame_bytes));
        }
        let bounds = Bounds::of(&self.settings);
        if !bounds.surely_hold(envelope.len()) {
            bounds.check(envelope)?;
        }
        match edge::payload(envelope)? {
            attach_request::Payload::Frame(frame) => self.run(frame).map(attach_response::Payload::Frame),
            attach_request::Payload::Hello(hello) => self.open(&hello).map(attach_response::Payload::Welcome),
            attach_request::Payload::Part(_) => Err(edge::malformed("envelopes are whole here")),
        }
    }

    fn run(&mut self, frame: BodyFrame) -> Result<MindFrame, Refusal> {
        let (mut frame, mut answer) = (Some(frame), None);
        self.keeper.lend(&mut |world| answer = frame.take().map(|frame| world.answer(frame)));
        let answer = answer.ok_or_else(|| refusal(RefusalKind::OutOfOrder, "a frame came before Hello"))?;
        Ok(MindFrame { durable_through: answer.number, ..answer })
    }

    fn open(&mut self, hello: &Hello) -> Result<Welcome, Refusal> {
        edge::check_hello(hello)?;
        let mut world = HostedWorld::open(hello, &self.minds, &self.settings)?;
        // The body is in this process, and logs what it hears.
        world.set_quiet(true);
        world.attached();
        let agents = world.agents();
        self.keeper.replace(Some(world));
        self.epoch += 1;
        Ok(Welcome {
            protocol_version: PROTOCOL_VERSION,
            limits: Some(self.settings.on_the_wire(1, self.settings.frame_bytes)),
            minds: self.minds.names().map(String::from).collect(),
            epoch: self.epoch,
            exact: hello.opening() == Opening::LoadExact,
            agents,
            packed: hello.packed,
            anticipation: hello.anticipation,
            controls: true,
            ..Welcome::default()
        })
    }
}

#[cfg(test)]
mod tests {
    use mindwire_proto::v1::{AttachRequest, AttachResponse};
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
