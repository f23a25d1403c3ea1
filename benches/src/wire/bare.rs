//! tonic and prost alone, on the protocol's own messages: what any server on this wire must spend.

use anyhow::{Context, Result, ensure};
use mindwire_proto::v1::mind_service_client::MindServiceClient;
use mindwire_proto::v1::mind_service_server::{MindService, MindServiceServer};
use mindwire_proto::v1::{
    AttachRequest, AttachResponse, BodyFrame, MindFrame, Packed, attach_request, attach_response,
};
use tokio::sync::mpsc;
use tokio_stream::StreamExt;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::codegen::BoxStream;
use tonic::transport::server::TcpIncoming;
use tonic::{Request, Response, Status, Streaming};

use super::{ITEMS_A_FRAME, objects, sights};

struct Counter;

#[tonic::async_trait]
impl MindService for Counter {
    type AttachStream = BoxStream<AttachResponse>;

    /// Answers each frame with the number of its items.
    async fn attach(&self, request: Request<Streaming<AttachRequest>>) -> Result<Response<Self::AttachStream>, Status> {
        let count = |request: AttachRequest| {
            let Some(attach_request::Payload::Frame(frame)) = request.payload else { return AttachResponse::default() };
            let number = frame.packed_percepts.or(frame.packed_events).map_or(0, |list| list.ids.len() as u64);
            AttachResponse {
                payload: Some(attach_response::Payload::Frame(MindFrame { number, ..Default::default() })),
            }
        };
        Ok(Response::new(Box::pin(request.into_inner().map(move |request| request.map(count)))))
    }
}

/// On the kind of runtime that mind-server has. It prints its address.
pub fn serve() -> Result<()> {
    tokio::runtime::Runtime::new()?.block_on(async {
        let incoming = TcpIncoming::bind(([127, 0, 0, 1], 0).into())?.with_nodelay(Some(true));
        println!("http://{}", incoming.local_addr()?);
        Ok(tonic::transport::Server::builder().serve_with_incoming(MindServiceServer::new(Counter), incoming).await?)
    })
}

pub struct Client {
    requests: mpsc::UnboundedSender<AttachRequest>,
    answers: Streaming<AttachResponse>,
    /// Numbered beforehand, so that it looks nothing up: `see`, and then the objects.
    symbols: Packed,
}

impl Client {
    pub async fn dial(url: &str) -> Result<Client> {
        let (requests, outbound) = mpsc::unbounded_channel();
        let mut client = MindServiceClient::connect(url.to_owned()).await?;
        let answers = client.attach(UnboundedReceiverStream::new(outbound)).await?.into_inner();
        let names = [vec!["see".to_owned()], objects()].concat();
        let symbol_bytes = names.iter().map(|name| name.len() as u32).collect();
        Ok(Client {
            requests,
            answers,
            symbols: Packed { symbols: names.concat(), symbol_bytes, ..Default::default() },
        })
    }

    pub async fn ping(&mut self) -> Result<()> {
        self.send(BodyFrame { number: 1, ..Default::default() })?;
        self.receive(0).await
    }

    pub async fn deliver(&mut self, frames: u64, in_flight: u64, as_percepts: bool) -> Result<()> {
        for number in 0..frames + in_flight - 1 {
            if number < frames {
                let list = Some(self.pack(number, as_percepts).into());
                let (packed_percepts, packed_events) = if as_percepts { (list, None) } else { (None, list) };
                self.send(BodyFrame { number, packed_percepts, packed_events, ..Default::default() })?;
            }
            if number + 1 >= in_flight {
                self.receive(ITEMS_A_FRAME).await?;
            }
        }
        Ok(())
    }

    fn pack(&self, frame: u64, as_percepts: bool) -> Packed {
        let mut packed = self.symbols.clone();
        for sight in sights(frame) {
            packed.ids.push(sight.agent);
            packed.codes.extend(as_percepts.then_some(u32::from(sight.goes)));
            packed.codes.extend([1, 3, 8 * (sight.object as u32 + 1), 8 * sight.distance + 3, 4]);
            packed.numbers.push(sight.bearing);
        }
        packed
    }

    fn send(&self, frame: BodyFrame) -> Result<()> {
        let request = AttachRequest { payload: Some(attach_request::Payload::Frame(frame)) };
        self.requests.send(request).ok().context("the bare server has gone")
    }

    async fn receive(&mut self, items: u64) -> Result<()> {
        let payload = self.answers.message().await?.and_then(|answer| answer.payload);
        let has_all = matches!(payload, Some(attach_response::Payload::Frame(answer)) if answer.number == items);
        ensure!(has_all, "the bare server did not count {items} items");
        Ok(())
    }
}
