//! One stream. Envelopes stay on their way until the schedule lets them arrive.

use std::collections::VecDeque;
use std::sync::Arc;

use mind_host::edge;
use mindwire_proto::v1::{AttachResponse, attach_request, attach_response::Payload};
use prost::Message;
use prost::bytes::Bytes;
use tokio::sync::mpsc::{self, error::TryRecvError};
use tokio_stream::{StreamExt, wrappers::UnboundedReceiverStream};

use crate::host::Host;
use crate::session;

pub struct Stream {
    pub host: Arc<Host>,
    pub on_the_way: VecDeque<Bytes>,
    to_server: mpsc::UnboundedSender<Bytes>,
    from_server: mpsc::Receiver<Vec<u8>>,
}

pub enum Arrival {
    Envelope(Box<AttachResponse>),
    Nothing,
    End,
}

impl Stream {
    pub fn dial(host: &Arc<Host>) -> Stream {
        let ((to_server, envelopes), (answers, from_server)) = (mpsc::unbounded_channel::<Bytes>(), mpsc::channel(8));
        let server = host.clone();
        host.spawn(async move {
            let mut envelopes = UnboundedReceiverStream::new(envelopes);
            let Some(first) = envelopes.next().await else { return };
            let Ok(attach_request::Payload::Hello(hello)) = edge::payload(&first) else { panic!("no Hello") };
            let limits = mindwire_proto::v1::Limits { frames_in_flight: 8, ..Default::default() };
            if let Err(refusal) = session::attend(&server, "body", hello, limits, envelopes.map(Ok), &answers).await {
                let _ = answers.send(edge::encode(Payload::Refusal(refusal))).await;
            }
        });
        Stream { host: host.clone(), on_the_way: VecDeque::new(), to_server, from_server }
    }

    pub fn deliver(&mut self, envelopes: usize) {
        for envelope in self.on_the_way.drain(..envelopes.min(self.on_the_way.len())) {
            let _ = self.to_server.send(envelope);
        }
    }

    pub fn receive(&mut self) -> Arrival {
        match self.from_server.try_recv() {
            Ok(envelope) => Arrival::Envelope(Box::new(AttachResponse::decode(&envelope[..]).unwrap())),
            Err(TryRecvError::Empty) => Arrival::Nothing,
            Err(TryRecvError::Disconnected) => Arrival::End,
        }
    }
}
