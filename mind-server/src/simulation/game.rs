//! A small game on body-client, which notes all that passes between it and its minds.

use std::collections::BTreeMap;
use std::sync::Arc;

use body_client::session::{Break, Session};
use body_client::{ActionKind, AgentId, Body, Error, Layer, Manifest, Notice, Options, Progress, Spawn, Term};
use mind_host::edge;
use mindwire_proto::v1::{self as proto, AttachResponse, attach_request, attach_response};
use prost::bytes::Bytes;

use super::network::{Arrival, Stream};
use super::pass;
use crate::host::Host;

pub const WORLD: &str = "yard";

pub struct Game {
    session: Session,
    layer: Layer<u32>,
    pub yard: Yard,
    pub is_lockstep: bool,
    /// Otherwise noises are rare, so that guesses last.
    pub is_noisy: bool,
    pub tick: u64,
    has_acted: bool,
    pub stream: Option<Stream>,
    /// Why the session has ended for good.
    pub error: Option<Error>,
    pub refusals: Vec<proto::Refusal>,
    pub welcomes: Vec<proto::Welcome>,
    /// Each as it was sent.
    pub hellos: Vec<Bytes>,
    pub frames: BTreeMap<u64, proto::BodyFrame>,
    pub answers: BTreeMap<u64, proto::MindFrame>,
}

#[derive(Default)]
pub struct Yard {
    tick: u64,
    /// Tick, id and action.
    pub started: Vec<(u64, u64, String)>,
    /// The agent and the number of each job that was noted.
    pub jobs: Vec<(u64, u64)>,
    pub problems: Vec<String>,
    pub recoveries: u32,
}

impl Body for Yard {
    type Tokens = u32;
    type Token = ();

    fn parse(&mut self, _: AgentId, action: &Term) -> Result<u32, Term> {
        Ok(match action.name() {
            Some("walk") => action.args()[0].as_number().unwrap() as u32,
            Some("crouch") => u32::MAX,
            _ => 1,
        })
    }

    fn next_token(&mut self, _: AgentId, left: &mut u32) -> Result<Option<()>, Term> {
        Ok(left.checked_sub(1).map(|fewer| *left = fewer))
    }

    fn execute(&mut self, _: AgentId, (): ()) -> Progress {
        Progress::Continues
    }

    fn query(&mut self, _: AgentId, _: &Term) -> Vec<Term> {
        vec![format!("see({})", self.tick).parse().unwrap()]
    }

    fn notice(&mut self, notice: Notice) {
        match notice {
            Notice::Started { agent, id, action } => {
                let job =
                    action.args().iter().find(|it| it.name() == Some("job")).and_then(|it| it.args()[0].as_number());
                self.jobs.extend(job.map(|job| (agent.0, job as u64)));
                self.started.push((self.tick, id, action.to_string()));
            }
            Notice::Problem(problem) => self.problems.push(problem.message),
            Notice::Recovered => self.recoveries += 1,
            _ => {}
        }
    }
}

impl Game {
    pub fn new(instance: u64, change: impl FnOnce(&mut Options)) -> Game {
        let person = Manifest::new("person")
            .action("walk", 1, ActionKind::Fixed, ["legs"])
            .action("crouch", 0, ActionKind::Open, ["legs"])
            .action("note", 1, ActionKind::Atomic, []);
        let mut layer = Layer::new([person]);
        for name in ["ann", "bob"] {
            layer.spawn(Spawn::new(name, "worker", "person"));
        }
        let mut options = Options::new("nowhere", WORLD);
        change(&mut options);
        let session = Session::new(options, &layer, instance);
        let (yard, tick, has_acted, stream, error, refusals, welcomes, hellos, frames, answers) = Default::default();
        let is_lockstep = true;
        Game {
            session,
            layer,
            yard,
            is_lockstep,
            is_noisy: true,
            tick,
            has_acted,
            stream,
            error,
            refusals,
            welcomes,
            hellos,
            frames,
            answers,
        }
    }

    pub fn dial(&mut self, host: &Arc<Host>) {
        self.stream = Some(Stream::dial(host));
        self.session.handle_dialled(&self.layer);
        self.post();
    }

    /// The body gives its stream up. The server does not hear of that until the stream is dropped.
    pub fn hang_up(&mut self) -> Option<Stream> {
        self.session.handle_lost();
        self.stream.take()
    }

    /// Says goodbye.
    pub fn leave(mut self) {
        self.session.handle_leaving();
        self.post();
        self.stream.iter_mut().for_each(|stream| stream.deliver(usize::MAX));
    }

    pub async fn save(&mut self, host: &Arc<Host>) -> Vec<u8> {
        self.session.request_save();
        self.play_ticks(host, 1).await;
        self.session.take_save().unwrap()
    }

    /// Dials and gets its Welcome, but sends no frame.
    pub async fn greet(&mut self, host: &Arc<Host>) {
        self.dial(host);
        self.stream.iter_mut().for_each(|stream| stream.deliver(1));
        pass(200).await;
        assert!(self.receive(1) && self.session.is_attached(), "{:?}", self.refusals);
    }

    /// Goes as far with the present tick as it can.
    pub fn play(&mut self) {
        if !std::mem::replace(&mut self.has_acted, true) {
            self.yard.tick = self.tick;
            self.layer.act(&mut self.yard);
            if self.tick % if self.is_noisy { 4 } else { 14 } == 1 {
                self.layer.senses().event(AgentId(1), format!("noise({})", self.tick).parse().unwrap());
            }
        }
        let (layer, yard, tick) = (&mut self.layer, &mut self.yard, self.tick);
        let is_done = if self.is_lockstep {
            self.session.lockstep(layer, yard, tick, tick * 50)
        } else {
            self.session.real_time(layer, yard, tick, tick * 50).is_ok()
        };
        if is_done {
            (self.tick, self.has_acted) = (tick + 1, false);
        }
        self.post();
    }

    /// Takes the next envelope if there is one, as many times over as it is delivered.
    pub fn receive(&mut self, copies: usize) -> bool {
        match self.stream.as_mut().map_or(Arrival::Nothing, Stream::receive) {
            Arrival::Nothing => return false,
            Arrival::End => drop(self.hang_up()),
            Arrival::Envelope(envelope) => {
                let is_answer = matches!(envelope.payload, Some(attach_response::Payload::Frame(_)));
                self.note(&envelope);
                (0..if is_answer { copies } else { 1 }).for_each(|_| self.handle(AttachResponse::clone(&envelope)));
            }
        }
        true
    }

    /// Plays on a sound network until this holds, dialling this server whenever it has none.
    pub async fn play_until(&mut self, host: &Arc<Host>, is_done: impl Fn(&Game) -> bool) {
        for _ in 0..20_000 {
            if is_done(self) {
                return;
            }
            assert_eq!(self.error, None);
            if self.stream.is_none() {
                self.dial(host);
            }
            self.play();
            self.stream.iter_mut().for_each(|stream| stream.deliver(usize::MAX));
            pass(5).await;
            while self.receive(1) {}
        }
        panic!("stuck in tick {}, after {:?}", self.tick, self.refusals.last());
    }

    pub async fn play_ticks(&mut self, host: &Arc<Host>, ticks: u64) {
        let end = self.tick + ticks;
        self.play_until(host, |game| game.tick >= end).await;
    }

    /// How often an action has been started.
    pub fn count(&self, action: &str) -> usize {
        self.yard.started.iter().filter(|(_, _, started)| started == action).count()
    }

    fn handle(&mut self, envelope: AttachResponse) {
        match self.session.handle_envelope(&mut self.layer, &mut self.yard, envelope) {
            Ok(()) => self.post(),
            Err(Break::Redial(_)) => self.stream = None,
            Err(Break::Final(error)) => (self.stream, self.error) = (None, Some(error)),
        }
    }

    fn note(&mut self, envelope: &AttachResponse) {
        match envelope.payload.clone() {
            Some(attach_response::Payload::Frame(answer)) => {
                let earlier = self.answers.insert(answer.number, answer);
                assert_eq!(earlier, None, "the server sent an answer that the body had");
            }
            Some(attach_response::Payload::Welcome(welcome)) => {
                if !welcome.exact {
                    (self.frames, self.answers) = Default::default();
                }
                self.welcomes.push(welcome);
            }
            Some(attach_response::Payload::Refusal(refusal)) => self.refusals.push(refusal),
            _ => {}
        }
    }

    fn post(&mut self) {
        while let Some(envelope) = self.session.poll_envelope() {
            match edge::payload(&envelope).unwrap() {
                attach_request::Payload::Frame(frame) => {
                    let first = self.frames.entry(frame.number).or_insert_with(|| frame.clone());
                    assert_eq!(*first, frame, "the body sent another frame under the same number");
                }
                _ => self.hellos.push(envelope.clone()),
            }
            self.stream.iter_mut().for_each(|stream| stream.on_the_way.push_back(envelope.clone()));
        }
    }
}
