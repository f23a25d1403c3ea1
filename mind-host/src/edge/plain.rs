//! The edge's conversions for a caller that has no world.

use mind_core::MindFrame;
use mind_lang::Term;
use mindwire_proto::v1 as proto;

use super::{Edge, term};

/// What a server would say of a frame's items before any mind sees them.
pub fn bad_items(frame: proto::BodyFrame) -> Vec<proto::Problem> {
    Edge { term_depth: crate::TERM_DEPTH as u32, ..Edge::default() }
        .exchange(frame, false, |_| MindFrame::default())
        .problems
}

/// A sound term without variables, as source text.
pub fn source(term: Option<&proto::Term>) -> Option<String> {
    term::ground(term).ok().map(|term| term.to_string())
}

pub fn wire(term: &Term) -> Option<proto::Term> {
    term::to_wire(term).ok()
}
