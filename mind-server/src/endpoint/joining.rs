//! Pieces to whole envelopes that are within the limits.

use futures_util::stream::{self, BoxStream};
use futures_util::{StreamExt, TryStreamExt};
use mind_host::edge::{self, Bounds, Outline, malformed, too_large};
use mindwire_proto::parts::{self, Joiner};
use mindwire_proto::v1::Refusal;
use prost::bytes::Bytes;

use super::link::Pieces;
use crate::Settings;
use crate::threads::apart;

/// The most that a key and a length take.
const FIELD_HEAD_BYTES: usize = 6;

#[doc(hidden)]
pub struct Joining {
    joiner: Joiner,
    frame_bytes: usize,
    bounds: Bounds,
}

#[doc(hidden)]
impl Joining {
    pub fn new(settings: &Settings) -> Joining {
        let (frame_bytes, bounds) = (settings.frame_bytes, Bounds::of(&settings.for_worlds()));
        Joining { joiner: Joiner::new(frame_bytes as u64), frame_bytes, bounds }
    }

    pub fn is_midway(&self) -> bool {
        self.joiner.is_midway()
    }

    pub fn bytes_so_far(&self) -> usize {
        self.joiner.bytes_so_far()
    }

    /// Gives an envelope with its last piece.
    pub async fn push(&mut self, piece: Bytes) -> Result<Option<Bytes>, Refusal> {
        let outline = Outline::of(&piece)?;
        // An envelope may hold several payloads, of which the last counts, and all are parsed.
        let is_one_frame = matches!(&outline, Outline::Frame(frame) if piece.len() - frame.len() <= FIELD_HEAD_BYTES);
        let envelope = match outline {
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
        let bounds = self.bounds;
        if is_one_frame && bounds.surely_hold(envelope.len()) {
            return Ok(Some(envelope));
        }
        apart(move || bounds.check(&envelope).map(|()| Some(envelope))).await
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
