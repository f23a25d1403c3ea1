//! Where the wire's messages become the core's frames, and back.

mod cost;
mod decode;
mod digest;
mod envelope;
#[cfg(test)]
mod fuzz;
mod hello;
mod inbound;
mod outbound;
mod packed;
#[cfg(test)]
mod packed_tests;
mod plain;
mod problems;
mod save;
mod term;

use mind_core::{BodyFrame, MindFrame, Report};
use mind_lang::Term;
use mindwire_proto::v1 as proto;

pub use decode::Bounds;
pub use digest::{decisions, digest};
pub use envelope::{Outline, encode, malformed, part, payload, refusal, token_of_hello, too_large, unpacked};
pub use hello::{check_hello, manifest};
pub use outbound::emotion;
pub use plain::{bad_items, source, wire};
pub use problems::shorten;
pub use save::is_too_large;

/// One world's conversions. It answers in the body's place for orders that the wire could not carry.
///
/// Checkpoints and saves hold it, so tags never change.
#[derive(Clone, prost::Message)]
pub struct Edge {
    #[prost(message, repeated, tag = "1")]
    unsent_actions: Vec<Unsent>,
    #[prost(message, repeated, tag = "2")]
    unsent_queries: Vec<Unsent>,
    #[prost(uint32, tag = "3")]
    pub term_depth: u32,
}

#[derive(Clone, PartialEq, prost::Message)]
struct Unsent {
    #[prost(uint64, tag = "1")]
    agent: u64,
    #[prost(uint64, tag = "2")]
    id: u64,
}

impl Edge {
    /// Converts a frame, lets `think` answer it, and converts the answer, whose long lists it `packs` or not.
    pub fn exchange(
        &mut self,
        frame: proto::BodyFrame,
        packs: bool,
        think: impl FnOnce(BodyFrame) -> MindFrame,
    ) -> proto::MindFrame {
        let number = frame.number;
        let (mut frame, skipped) = inbound::frame(frame, self.term_depth as usize);
        let stays = |unsent: &Unsent| !frame.despawns.contains(&unsent.agent);
        let failure = |action: Unsent| (action.id, Report::Failed(Term::atom("unsendable")));
        frame.reports.extend(self.unsent_actions.drain(..).filter(stays).map(failure));
        frame.answers.extend(self.unsent_queries.drain(..).filter(stays).map(|query| (query.id, Vec::new())));

        let mut answer = think(frame);
        answer.problems = skipped.problems.finish(answer.problems);
        answer.outcomes.splice(..0, skipped.outcomes);
        outbound::frame(number, answer, self, packs)
    }
}

/// A term as source text, or nothing.
pub fn text(term: &Option<proto::Term>) -> String {
    term::pattern(term.as_ref()).map(|term| term.to_string()).unwrap_or_default()
}
