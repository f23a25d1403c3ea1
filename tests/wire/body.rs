//! A body that speaks the protocol by hand, and so can break it.

use body_client::Term;
use mindwire_proto::v1::{self as proto, RefusalKind, attach_response::Payload, command::Order, term::Value};
use prost::Message;
use tokio::sync::mpsc;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::transport::Channel;
use tonic::{Code, Request, Streaming};

use crate::server::soon;

/// An `AttachRequest` whose payload is any bytes.
#[derive(Clone, PartialEq, Message)]
pub struct Envelope {
    #[prost(bytes = "vec", optional, tag = "1")]
    pub hello: Option<Vec<u8>>,
    #[prost(bytes = "vec", optional, tag = "2")]
    pub frame: Option<Vec<u8>>,
}

pub struct Body {
    outbound: Option<mpsc::UnboundedSender<Envelope>>,
    inbound: Streaming<proto::AttachResponse>,
    pub frames: u64,
}

pub async fn channel(url: &str) -> Channel {
    soon(Channel::from_shared(url.to_owned()).unwrap().connect()).await.unwrap()
}

pub fn hello(world_id: &str) -> proto::Hello {
    let action = |name: &str, kind: proto::ActionKind, channel: &str| proto::ActionSpec {
        name: name.into(),
        arity: 1,
        kind: kind.into(),
        channels: vec![channel.into()],
    };
    let actions =
        vec![action("walk", proto::ActionKind::Fixed, "legs"), action("bark", proto::ActionKind::Atomic, "mouth")];
    let bodies = vec![proto::Manifest { kind: "dog".into(), actions, percepts: vec![] }];
    proto::Hello { protocol_version: 1, world_id: world_id.into(), bodies, ..Default::default() }
}

pub fn dog(agent: u64, name: &str) -> proto::Spawn {
    proto::Spawn { agent, name: name.into(), mind: "dog".into(), body: "dog".into(), ..Default::default() }
}

pub fn event(agent: u64, source: &str) -> proto::SenseEvent {
    proto::SenseEvent { agent, term: term(source) }
}

impl Body {
    /// Returns once it has the response's headers, having sent nothing.
    pub async fn open(url: &str) -> Body {
        let mut grpc = tonic::client::Grpc::new(channel(url).await);
        grpc.ready().await.unwrap();
        let (outbound, envelopes) = mpsc::unbounded_channel();
        let request = Request::new(UnboundedReceiverStream::new(envelopes));
        let path = "/mindwire.v1.MindService/Attach".parse().unwrap();
        let inbound = soon(grpc.streaming(request, path, tonic_prost::ProstCodec::default())).await.unwrap();
        Body { outbound: Some(outbound), inbound: inbound.into_inner(), frames: 0 }
    }

    pub async fn greeted(url: &str, hello: proto::Hello) -> Body {
        let mut body = Body::open(url).await;
        body.say_hello(hello);
        assert!(matches!(body.next().await, Payload::Welcome(_)));
        body
    }

    /// A world with one dog: rex, agent 1.
    pub async fn with_rex(url: &str, world_id: &str) -> Body {
        let mut body = Body::greeted(url, hello(world_id)).await;
        let answer = body.exchange(proto::BodyFrame { spawns: vec![dog(1, "rex")], ..Default::default() }).await;
        assert_eq!(answer.problems, []);
        body
    }

    pub fn send_raw(&self, envelope: Envelope) {
        self.outbound.as_ref().unwrap().send(envelope).unwrap();
    }

    pub fn say_hello(&self, hello: proto::Hello) {
        self.send_raw(Envelope { hello: Some(hello.encode_to_vec()), frame: None });
    }

    /// Gives it the next number.
    pub fn send(&mut self, frame: proto::BodyFrame) {
        self.frames += 1;
        let frame = proto::BodyFrame { number: self.frames, ..frame };
        self.send_raw(Envelope { hello: None, frame: Some(frame.encode_to_vec()) });
    }

    pub async fn next(&mut self) -> Payload {
        soon(self.inbound.message()).await.unwrap().expect("the stream is open").payload.unwrap()
    }

    pub async fn answer(&mut self) -> proto::MindFrame {
        match self.next().await {
            Payload::Frame(frame) => frame,
            other => panic!("expected a frame, and got {other:?}"),
        }
    }

    pub async fn exchange(&mut self, frame: proto::BodyFrame) -> proto::MindFrame {
        self.send(frame);
        let answer = self.answer().await;
        assert_eq!(answer.number, self.frames);
        answer
    }

    /// Rex senses an event.
    pub async fn sense(&mut self, source: &str) -> proto::MindFrame {
        self.exchange(proto::BodyFrame { events: vec![event(1, source)], ..Default::default() }).await
    }

    pub async fn report(&mut self, action: u64, status: proto::ActionStatus) -> proto::MindFrame {
        let reports = vec![proto::ActionReport { action, status: status.into(), reason: None }];
        self.exchange(proto::BodyFrame { reports, ..Default::default() }).await
    }

    /// Checks that rex still has a mind.
    pub async fn runs_on(&mut self) {
        let answer = self.sense("greet(world)").await;
        assert_eq!(answer.printed, [proto::Printed { agent: "rex".into(), text: "hello world".into() }]);
    }

    /// Checks that a Refusal comes next, and then its status. Gives its text.
    pub async fn refused(mut self, kind: RefusalKind, code: Code) -> String {
        let Payload::Refusal(refusal) = self.next().await else { panic!("it was not refused") };
        let status = soon(self.inbound.message()).await.unwrap_err();
        assert_eq!((refusal.kind(), status.code(), status.message()), (kind, code, refusal.message.as_str()));
        refusal.message
    }

    pub fn close(&mut self) {
        self.outbound = None;
    }

    pub async fn ends_with_ok(mut self) {
        assert_eq!(soon(self.inbound.message()).await.unwrap(), None);
    }
}

pub fn term(source: &str) -> Option<proto::Term> {
    Some(wire(&source.parse().unwrap()))
}

fn wire(term: &Term) -> proto::Term {
    let (value, args) = match term {
        Term::Atom(name) | Term::Structure { name, .. } => (Value::Name(name.clone()), term.args()),
        Term::List(items) => (Value::List(true), &items[..]),
        Term::Number(value) => (Value::Number(*value), &[][..]),
        Term::String(text) => (Value::Text(text.clone()), &[][..]),
        Term::Variable(number) => (Value::Variable(*number), &[][..]),
    };
    let all = |terms: &[Term]| terms.iter().map(wire).collect();
    proto::Term { value: Some(value), args: all(args), annotations: all(term.annotations()) }
}

pub fn start(agent: u64, id: u64, action: &str) -> proto::Command {
    proto::Command { agent, order: Some(Order::Start(proto::StartAction { id, action: term(action) })) }
}

pub fn problems(frame: &proto::MindFrame) -> Vec<(proto::ProblemKind, &str)> {
    frame.problems.iter().map(|problem| (problem.kind(), problem.message.as_str())).collect()
}

pub fn kinds(frame: &proto::MindFrame) -> Vec<proto::ProblemKind> {
    frame.problems.iter().map(proto::Problem::kind).collect()
}
