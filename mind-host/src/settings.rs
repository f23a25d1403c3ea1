//! How a world runs, wherever it is hosted.

use mindwire_proto::v1 as proto;

use crate::{Limits, Recorder, TERM_DEPTH};

/// How a world runs, wherever it is hosted.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WorldSettings {
    /// The largest envelope that a body may send. 256 MiB unless set.
    pub frame_bytes: usize,
    /// How many items and terms one envelope may hold. 10,000,000 unless set.
    pub frame_items: usize,
    /// The memory that one envelope may take as it is decoded, as estimated beforehand. 512 MiB unless set.
    pub decoded_bytes: usize,
    /// The memory that a save may take as it is loaded, as estimated beforehand. 1 GiB unless set.
    pub loaded_bytes: usize,
    /// The deepest term in an envelope, from 1 to 64. 64 unless set.
    pub term_depth: usize,
    /// What no world or agent may pass.
    pub limits: Limits,
    /// Records every world. Off unless set.
    pub record: Option<Recorder>,
    /// How many agents keep a history from their spawn on, before any inspector asks. 0 unless set.
    pub history: usize,
    /// How many threads agents think on. It changes no decision. Only the caller's unless set.
    pub threads: usize,
}

impl Default for WorldSettings {
    fn default() -> WorldSettings {
        WorldSettings {
            frame_bytes: 256 << 20,
            frame_items: 10_000_000,
            decoded_bytes: 512 << 20,
            loaded_bytes: 1 << 30,
            term_depth: TERM_DEPTH,
            limits: Limits::default(),
            record: None,
            history: 0,
            threads: 1,
        }
    }
}

impl WorldSettings {
    /// The limits that a Welcome names.
    #[doc(hidden)]
    pub fn on_the_wire(&self, frames_in_flight: u16, part_bytes: usize) -> proto::Limits {
        proto::Limits {
            frame_bytes: self.frame_bytes as u64,
            term_depth: self.term_depth.clamp(1, TERM_DEPTH) as u32,
            frames_in_flight: frames_in_flight.max(1).into(),
            part_bytes: u32::try_from(part_bytes).unwrap_or(u32::MAX),
        }
    }
}
