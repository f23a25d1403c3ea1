//! Pieces to whole envelopes that are within the limits.

use futures_util::stream::{self, BoxStream};
use futures_util::{StreamExt, TryStreamExt};
use mindwire_proto::parts::{self, Joiner};
use mindwire_proto::v1::{Refusal, RefusalKind};
use prost::bytes::Bytes;

use super::link::Pieces;
use crate::Settings;
use crate::edge::{self, Outline, malformed, refusal};
use crate::threads::apart;

pub struct Joining {
    joiner: Joiner,
    frame_bytes: usize,
    frame_items: usize,
}

impl Joining {
    pub fn new(settings: &Settings) -> Joining {
        let &Settings { frame_bytes, frame_items, .. } = settings;
        Joining { joiner: Joiner::new(frame_bytes as u64), frame_bytes, frame_items }
    }

    pub fn is_midway(&self) -> bool {
        self.joiner.is_midway()
    }

    /// Gives an envelope with its last piece.
    pub async fn push(&mut self, piece: Bytes) -> Result<Option<Bytes>, Refusal> {
        let envelope = match Outline::of(&piece)? {
            Outline::Part(part) => match self.joiner.push(edge::part(part)?) {
                Ok(Some(envelope)) => envelope.into(),
                Ok(None) => return Ok(None),
                Err(parts::Error::TooLarge { .. }) => return Err(too_large(self.frame_bytes)),
                Err(error) => return Err(malformed(error)),
            },
            _ if self.joiner.is_midway() => return Err(malformed("it came between the parts of another")),
            _ if piece.len() > self.frame_bytes => return Err(too_large(self.frame_bytes)),
            _ => piece,
        };
        let limit = self.frame_items;
        // An item takes at least a byte, so most envelopes need no count.
        if envelope.len() <= limit {
            return Ok(Some(envelope));
        }
        apart(move || edge::check_items(&envelope, limit).map(|()| Some(envelope))).await
    }

    /// An envelope that the stream's end cuts short is dropped, as one that was never sent.
    pub fn envelopes(self, pieces: Pieces) -> BoxStream<'static, Result<Bytes, Refusal>> {
        let next = |(mut joining, mut pieces): (Joining, Pieces)| async move {
            while let Some(piece) = pieces.try_next().await? {
                if let Some(envelope) = joining.push(piece).await? {
                    return Ok(Some((envelope, (joining, pieces))));
                }
            }
            Ok(None)
        };
        stream::try_unfold((self, pieces), next).fuse().boxed()
    }
}

pub fn too_large(frame_bytes: usize) -> Refusal {
    let message = format!("an envelope is larger than the limit of {frame_bytes} bytes (--max-frame-bytes)");
    refusal(RefusalKind::TooLarge, message)
}
