//! A stream of raw envelopes, over either carrier.

use std::sync::Arc;

use futures_util::{SinkExt, StreamExt};
use mindwire_proto::v1::{self as proto, RefusalKind, attach_request, attach_response::Payload};
use mindwire_proto::{Verbatim, parts};
use prost::Message as _;
use prost::bytes::Bytes;
use rustls::pki_types::{CertificateDer, pem::PemObject};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tokio_tungstenite::tungstenite::Message;
use tonic::transport::{Certificate, Channel, ClientTlsConfig};

use crate::body::{dog, event};
use crate::server::soon;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Carrier {
    Grpc,
    WebSocket,
}

pub const CARRIERS: [Carrier; 2] = [Carrier::Grpc, Carrier::WebSocket];

#[derive(Debug, PartialEq)]
pub enum Heard {
    Envelope(Bytes),
    /// The gRPC status or the close code, with its text.
    End(u16, String),
    Broken,
}

pub struct Line {
    pub carrier: Carrier,
    outbound: mpsc::UnboundedSender<Bytes>,
    inbound: mpsc::UnboundedReceiver<Heard>,
    frames: u64,
}

pub fn address(url: &str) -> &str {
    url.split_once("://").unwrap().1
}

pub async fn connect(url: &str) -> std::io::Result<TcpStream> {
    let stream = TcpStream::connect(address(url)).await?;
    stream.set_nodelay(true).map(|()| stream)
}

pub async fn encrypted(url: &str, certificate: &str, protocols: &[&str]) -> tokio_rustls::client::TlsStream<TcpStream> {
    let mut roots = rustls::RootCertStore::empty();
    roots.add(CertificateDer::from_pem_slice(certificate.as_bytes()).unwrap()).unwrap();
    #[allow(deprecated, reason = "the one provider that is built")]
    let builder = rustls::ClientConfig::builder();
    let mut config = builder.with_root_certificates(roots).with_no_client_auth();
    config.alpn_protocols = protocols.iter().map(|name| name.as_bytes().into()).collect();
    let connector = tokio_rustls::TlsConnector::from(Arc::new(config));
    connector.connect("localhost".try_into().unwrap(), connect(url).await.unwrap()).await.unwrap()
}

pub fn envelope(payload: attach_request::Payload) -> Vec<u8> {
    proto::AttachRequest { payload: Some(payload) }.encode_to_vec()
}

impl Line {
    /// Returns once the server has answered the opening, having sent no envelope.
    pub async fn open(carrier: Carrier, url: &str) -> Line {
        Line::dial(carrier, url, None).await.expect("the server is there")
    }

    /// With a `certificate` to trust, over TLS.
    pub async fn dial(carrier: Carrier, url: &str, certificate: Option<&str>) -> Option<Line> {
        let ((outbound, envelopes), (heard, inbound)) = (mpsc::unbounded_channel(), mpsc::unbounded_channel());
        match (carrier, certificate) {
            (Carrier::Grpc, _) => soon(over_grpc(url, certificate, envelopes, heard)).await?,
            (_, None) => soon(over_websocket(connect(url).await.ok()?, envelopes, heard)).await?,
            (_, Some(pem)) => soon(over_websocket(encrypted(url, pem, &["http/1.1"]).await, envelopes, heard)).await?,
        }
        Some(Line { carrier, outbound, inbound, frames: 0 })
    }

    /// A world with one dog: rex, agent 1.
    pub async fn with_rex(carrier: Carrier, url: &str, hello: proto::Hello) -> Line {
        let mut line = Line::open(carrier, url).await;
        line.greet(hello).await;
        line.spawn_rex().await;
        line
    }

    pub async fn greet(&mut self, hello: proto::Hello) -> proto::Welcome {
        self.say_hello(hello);
        self.welcome().await
    }

    pub async fn welcome(&mut self) -> proto::Welcome {
        match self.next().await {
            Payload::Welcome(welcome) => welcome,
            other => panic!("expected a Welcome, and got {other:?}"),
        }
    }

    pub async fn spawn_rex(&mut self) {
        let answer = self.exchange(proto::BodyFrame { spawns: vec![dog(1, "rex")], ..Default::default() }).await;
        assert_eq!(answer.problems, []);
    }

    pub fn send(&self, envelope: Vec<u8>) {
        let _ = self.outbound.send(envelope.into());
    }

    pub fn send_part(&self, part: proto::Part) {
        self.send(envelope(attach_request::Payload::Part(part)));
    }

    pub fn send_in_parts(&self, envelope: &[u8], token: &str) {
        parts::cut(envelope, parts::HELLO_PART_BYTES, token).for_each(|part| self.send_part(part));
    }

    pub fn say_hello(&self, hello: proto::Hello) {
        self.send(envelope(attach_request::Payload::Hello(hello)));
    }

    /// Its envelope, with the next number.
    pub fn numbered(&mut self, frame: proto::BodyFrame) -> Vec<u8> {
        self.frames += 1;
        envelope(attach_request::Payload::Frame(proto::BodyFrame { number: self.frames, ..frame }))
    }

    pub async fn hear(&mut self) -> Heard {
        soon(self.inbound.recv()).await.unwrap_or(Heard::Broken)
    }

    pub async fn next(&mut self) -> Payload {
        match self.hear().await {
            Heard::Envelope(bytes) => proto::AttachResponse::decode(bytes).unwrap().payload.unwrap(),
            end => panic!("over {:?} the stream ended: {end:?}", self.carrier),
        }
    }

    pub async fn answer(&mut self) -> proto::MindFrame {
        match self.next().await {
            Payload::Frame(frame) => frame,
            other => panic!("over {:?}, expected a frame and got {other:?}", self.carrier),
        }
    }

    pub async fn exchange(&mut self, frame: proto::BodyFrame) -> proto::MindFrame {
        let envelope = self.numbered(frame);
        self.send(envelope);
        self.answer().await
    }

    /// Rex senses an event.
    pub async fn sense(&mut self, source: &str) -> proto::MindFrame {
        self.exchange(proto::BodyFrame { events: vec![event(1, source)], ..Default::default() }).await
    }

    /// Checks that rex still has a mind.
    pub async fn runs_on(&mut self) {
        assert_eq!(self.sense("greet(world)").await.printed[0].text, "hello world");
    }

    /// Checks that a Refusal comes next, and then the end that repeats it. Gives its text and that end's code.
    pub async fn refused_with_code(mut self, kind: RefusalKind) -> (String, u16) {
        let refusal = match self.next().await {
            Payload::Refusal(refusal) => refusal,
            other => panic!("over {:?}, expected a Refusal and got {other:?}", self.carrier),
        };
        assert_eq!(refusal.kind(), kind, "{}", refusal.message);
        let Heard::End(code, text) = self.hear().await else { panic!("no end followed the Refusal") };
        assert!(!text.is_empty() && refusal.message.starts_with(&text), "{text}");
        (refusal.message, code)
    }

    pub async fn refused(self, kind: RefusalKind) -> String {
        self.refused_with_code(kind).await.0
    }
}

async fn over_grpc(
    url: &str,
    certificate: Option<&str>,
    envelopes: mpsc::UnboundedReceiver<Bytes>,
    heard: mpsc::UnboundedSender<Heard>,
) -> Option<()> {
    let mut endpoint = Channel::from_shared(url.to_owned()).unwrap();
    if let Some(pem) = certificate {
        let tls = ClientTlsConfig::new().ca_certificate(Certificate::from_pem(pem)).domain_name("localhost");
        endpoint = endpoint.tls_config(tls).unwrap();
    }
    let mut grpc = tonic::client::Grpc::new(endpoint.connect().await.ok()?).max_decoding_message_size(usize::MAX);
    grpc.ready().await.ok()?;
    let request = tonic::Request::new(UnboundedReceiverStream::new(envelopes));
    let path = "/mindwire.v1.MindService/Attach".parse().unwrap();
    let mut responses = grpc.streaming(request, path, Verbatim).await.ok()?.into_inner();
    tokio::spawn(async move {
        let end = loop {
            match responses.message().await {
                Ok(Some(envelope)) => _ = heard.send(Heard::Envelope(envelope)),
                Ok(None) => break Heard::End(0, String::new()),
                Err(status) if std::error::Error::source(&status).is_some() => break Heard::Broken,
                Err(status) => break Heard::End(status.code() as u16, status.message().into()),
            }
        };
        let _ = heard.send(end);
    });
    Some(())
}

/// Like a simple game, it reads nothing while it has something to send, and gives up if sending fails.
async fn over_websocket(
    stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    mut envelopes: mpsc::UnboundedReceiver<Bytes>,
    heard: mpsc::UnboundedSender<Heard>,
) -> Option<()> {
    let (mut socket, _) = tokio_tungstenite::client_async("ws://localhost/v1/attach", stream).await.ok()?;
    tokio::spawn(async move {
        loop {
            tokio::select! {
                biased;
                envelope = envelopes.recv() => match envelope {
                    Some(envelope) => socket.send(Message::Binary(envelope)).await.ok()?,
                    None => return socket.close(None).await.ok(),
                },
                message = socket.next() => match message?.ok()? {
                    Message::Binary(envelope) => _ = heard.send(Heard::Envelope(envelope)),
                    Message::Close(close) => {
                        let _ = heard.send(close.map_or(Heard::Broken, |it| Heard::End(it.code.into(), it.reason.to_string())));
                        return socket.flush().await.ok();
                    }
                    other => panic!("the server sent {other:?}"),
                },
            }
        }
    });
    Some(())
}
