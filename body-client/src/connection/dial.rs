//! The background task: dials until it is welcomed, passes the answers on, and dials again when the stream breaks.

use std::time::Duration;

use tokio::sync::{mpsc, oneshot};
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::transport::{Channel, Endpoint, Uri};
use tonic::{Code, Status, Streaming};

use super::Error;
use crate::proto::mind_service_client::MindServiceClient;
use crate::proto::{self, AttachRequest, AttachResponse, RefusalKind, attach_request, attach_response::Payload};

const FIRST_BACKOFF: Duration = Duration::from_millis(20);
const LONGEST_BACKOFF: Duration = Duration::from_secs(1);
const WELCOME_WITHIN: Duration = Duration::from_secs(10);
/// TCP's keepalive and not HTTP/2's: the kernel answers it, so a server held in a debugger is not given up.
const KEEPALIVE: Duration = Duration::from_secs(5);

pub(super) enum Event {
    Attached(Link),
    Answer(Box<proto::MindFrame>),
    Lost,
    Failed(Error),
}

/// The sending half of a welcomed stream. Dropping it hangs up for good.
pub(super) struct Link {
    /// First, so that it is dropped before the server can see the stream end.
    hang_up: oneshot::Sender<()>,
    frames: mpsc::UnboundedSender<AttachRequest>,
    pub frames_in_flight: usize,
}

impl Link {
    /// Hangs up on a server that has fallen behind, and dials again.
    pub fn give_up(self) {
        let _ = self.hang_up.send(());
    }

    /// If the stream has broken, [`Event::Lost`] is on its way.
    pub fn send(&self, frame: proto::BodyFrame) {
        let _ = self.frames.send(AttachRequest { payload: Some(attach_request::Payload::Frame(frame)) });
    }
}

/// The link, the signal that it was dropped, and the answers.
type Welcomed = (Link, oneshot::Receiver<()>, Streaming<AttachResponse>);

enum Break {
    Redial(String),
    Final(Error),
    /// The connection was dropped, and there is nothing to say.
    Quiet,
}

pub(super) struct Dialler {
    pub endpoint: Endpoint,
    pub url: String,
    pub hello: proto::Hello,
    pub events: mpsc::UnboundedSender<Event>,
}

/// Takes `http://host:port` or `host:port`.
pub(super) fn endpoint(url: &str) -> Result<Endpoint, Error> {
    let bad = |cause: &str| Error::BadUrl { url: url.into(), cause: cause.into() };
    let full = if url.contains("://") { url.into() } else { format!("http://{url}") };
    let uri: Uri = full.parse().map_err(|error| bad(&format!("{error}")))?;
    if uri.scheme_str() != Some("http") {
        return Err(bad("the scheme must be http"));
    }
    let Some(authority) = uri.authority().filter(|authority| !authority.host().is_empty()) else {
        return Err(bad("it names no host"));
    };
    let has_port = !authority.as_str().ends_with(authority.host());
    if has_port && authority.port_u16().is_none_or(|port| port == 0) {
        return Err(bad("the port must be a number from 1 to 65535"));
    }
    let endpoint = Endpoint::from(uri).tcp_nodelay(true);
    Ok(endpoint.tcp_keepalive(Some(KEEPALIVE)).tcp_keepalive_interval(Some(KEEPALIVE)).tcp_keepalive_retries(Some(4)))
}

impl Dialler {
    pub async fn run(self) {
        let (mut backoff, mut said_so) = (FIRST_BACKOFF, false);
        loop {
            let attempt = tokio::time::timeout(WELCOME_WITHIN, self.attach()).await;
            let no_welcome = || Err(Break::Redial(format!("no Welcome within {} s", WELCOME_WITHIN.as_secs())));
            let (was_attached, broken) = match attempt.unwrap_or_else(|_| no_welcome()) {
                Ok((link, hung_up, answers)) => (true, self.relay(link, hung_up, answers).await),
                Err(broken) => (false, broken),
            };
            match broken {
                Break::Quiet => return,
                Break::Final(error) => return self.tell(Event::Failed(error)),
                Break::Redial(cause) if was_attached => {
                    tracing::warn!("lost the mind server at {} ({cause}); waiting for it", self.url);
                    self.tell(Event::Lost);
                    backoff = FIRST_BACKOFF;
                }
                Break::Redial(cause) if !said_so => {
                    tracing::warn!("waiting for the mind server at {} ({cause})", self.url);
                }
                Break::Redial(cause) => tracing::debug!("no mind server at {} ({cause})", self.url),
            }
            said_so = true;
            tokio::time::sleep(backoff).await;
            backoff = (backoff * 2).min(LONGEST_BACKOFF);
        }
    }

    async fn attach(&self) -> Result<Welcomed, Break> {
        let channel = self.endpoint.connect().await.map_err(|error| Break::Redial(root_cause(&error)))?;
        self.greet(channel).await.map_err(|broken| match broken {
            Break::Redial(cause) => Break::Redial(format!("something listens there, but sent no Welcome: {cause}")),
            broken => broken,
        })
    }

    async fn greet(&self, channel: Channel) -> Result<Welcomed, Break> {
        let mut client = MindServiceClient::new(channel).max_decoding_message_size(usize::MAX);
        let (frames, outbound) = mpsc::unbounded_channel();
        let _ = frames.send(AttachRequest { payload: Some(attach_request::Payload::Hello(self.hello.clone())) });
        let response = client.attach(UnboundedReceiverStream::new(outbound)).await;
        let mut answers = response.map_err(|status| self.broken(&status))?.into_inner();
        let Payload::Welcome(welcome) = self.next(&mut answers).await? else {
            return Err(Break::Final(Error::Protocol("it sent a frame before Welcome".into())));
        };
        let frames_in_flight = welcome.limits.map_or(0, |limits| limits.frames_in_flight).max(1) as usize;
        let (hang_up, hung_up) = oneshot::channel();
        Ok((Link { frames, frames_in_flight, hang_up }, hung_up, answers))
    }

    async fn relay(
        &self,
        link: Link,
        mut hung_up: oneshot::Receiver<()>,
        mut answers: Streaming<AttachResponse>,
    ) -> Break {
        tracing::info!("attached world `{}` to the mind server at {}", self.hello.world_id, self.url);
        self.tell(Event::Attached(link));
        loop {
            let next = tokio::select! {
                biased;
                given_up = &mut hung_up => {
                    return given_up.map_or(Break::Quiet, |()| Break::Redial("it fell too far behind".into()));
                }
                next = self.next(&mut answers) => next,
            };
            match next {
                Ok(Payload::Frame(frame)) => self.tell(Event::Answer(Box::new(frame))),
                Ok(_) => return Break::Final(Error::Protocol("it sent a second Welcome".into())),
                Err(broken) => return broken,
            }
        }
    }

    /// The next Welcome or frame.
    async fn next(&self, answers: &mut Streaming<AttachResponse>) -> Result<Payload, Break> {
        loop {
            let envelope = answers.message().await.map_err(|status| self.broken(&status))?;
            match envelope.ok_or_else(|| Break::Redial("it closed the stream".into()))?.payload {
                Some(Payload::Refusal(refusal)) => {
                    return Err(match refusal.kind() {
                        RefusalKind::ShuttingDown | RefusalKind::NoHello => Break::Redial(refusal.message),
                        kind => Break::Final(Error::Refused { kind, message: refusal.message }),
                    });
                }
                Some(payload) => return Ok(payload),
                None => {}
            }
        }
    }

    fn broken(&self, status: &Status) -> Break {
        if status.code() == Code::Unimplemented {
            return Break::Final(Error::BadUrl {
                url: self.url.clone(),
                cause: "another service answers there".into(),
            });
        }
        Break::Redial(std::error::Error::source(status).map_or_else(|| status.message().into(), root_cause))
    }

    /// Nobody listens only once the connection has been dropped, which ends this task.
    fn tell(&self, event: Event) {
        let _ = self.events.send(event);
    }
}

/// The outer errors say only "transport error".
fn root_cause(mut error: &(dyn std::error::Error + 'static)) -> String {
    while let Some(source) = error.source() {
        error = source;
    }
    error.to_string()
}
