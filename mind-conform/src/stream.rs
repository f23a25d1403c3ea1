//! One stream of the body's, envelope by envelope.

use std::sync::atomic::Ordering;
use std::time::Duration;

use futures_util::StreamExt;
use mind_host::edge::{self, Outline, refusal};
use mind_server::Settings;
use mind_server::transport::apart;
use mind_server::transport::{Joining, Link};
use mindwire_proto::packed::unpack_frame;
use mindwire_proto::parts::HELLO_PART_BYTES;
use mindwire_proto::v1::{self as proto, Refusal, RefusalKind, attach_request::Payload};
use tokio::sync::oneshot;
use tokio::time::{Instant, timeout};

use crate::report::Report;
use crate::rules::Rule;

/// Why no more can be asked of a stream.
pub enum Over {
    /// The body closed it.
    Left,
    /// Its connection ended with no goodbye.
    Broke,
    Silent,
    /// It sends frames, and by its own word has not had the answers.
    Behind,
    /// The body broke a rule for which a server ends the stream.
    Refused(Refusal),
}

pub struct Stream {
    link: Link,
    joining: Joining,
    end: oneshot::Sender<Refusal>,
}

impl Stream {
    pub fn new(link: Link, end: oneshot::Sender<Refusal>) -> Stream {
        Stream { link, joining: Joining::new(&Settings::default()), end }
    }

    /// A body that takes parts is given the lowest limit that a server may have, so that it needs them.
    pub fn limits_for(&mut self, hello: &proto::Hello) -> proto::Limits {
        self.link.cut_to.store(hello.part_bytes as usize, Ordering::Relaxed);
        if hello.part_bytes != 0 {
            self.link.part_bytes = HELLO_PART_BYTES;
        }
        Settings::default().on_the_wire(self.link.part_bytes)
    }

    pub async fn receive(&mut self, within: Duration, report: &mut Report) -> Result<Payload, Over> {
        let start = Instant::now();
        let envelope = loop {
            let left = within.checked_sub(start.elapsed()).ok_or(Over::Silent)?;
            let piece = match timeout(left, self.link.pieces.next()).await.map_err(|_| Over::Silent)? {
                Some(piece) => piece.map_err(|refusal| unreadable(refusal, false, report))?,
                None if self.link.broken.is_cancelled() => return Err(Over::Broke),
                None => return Err(Over::Left),
            };
            if let (size, limit) = (piece.len(), self.link.part_bytes)
                && size > limit
            {
                report.breaks(Rule::PartsSent, format!("an envelope has {size} bytes, and part_bytes is {limit}"));
            }
            let in_parts = self.joining.is_midway() || matches!(Outline::of(&piece), Ok(Outline::Part(_)));
            let joined = self.joining.push(piece).await.map_err(|refusal| unreadable(refusal, in_parts, report))?;
            if let Some(envelope) = joined {
                if in_parts {
                    report.keeps(Rule::PartsSent);
                }
                break envelope;
            }
        };
        let payload = apart(move || edge::payload(&envelope).and_then(unpacked)).await;
        payload.inspect(|_| report.keeps(Rule::Envelopes)).map_err(|refusal| unreadable(refusal, false, report))
    }

    /// A body that has gone is noticed by [`receive`](Self::receive), after the frames that it sent.
    pub async fn send(&self, envelope: Vec<u8>, within: Duration) -> Result<(), Over> {
        timeout(within, self.link.answers.send(envelope)).await.map(drop).map_err(|_| Over::Silent)
    }

    /// Breaks its connection. Keep the stream meanwhile, since dropping it would say goodbye.
    pub fn cut(&self) {
        self.link.peer.cut.cancel();
    }

    pub fn refuse(self, kind: RefusalKind, message: &str) {
        let _ = self.end.send(refusal(kind, message));
    }
}

/// The referee judges plain items.
fn unpacked(mut payload: Payload) -> Result<Payload, Refusal> {
    if let Payload::Frame(frame) = &mut payload {
        unpack_frame(frame).map_err(|cause| edge::malformed(format!("frame {}, {cause}", frame.number)))?;
    }
    Ok(payload)
}

fn unreadable(refusal: Refusal, in_parts: bool, report: &mut Report) -> Over {
    let rule = if in_parts || refusal.kind() == RefusalKind::TooLarge { Rule::PartsSent } else { Rule::Envelopes };
    fatal(rule, refusal, report)
}

pub fn fatal(rule: Rule, refusal: Refusal, report: &mut Report) -> Over {
    report.breaks(rule, &refusal.message);
    Over::Refused(refusal)
}
