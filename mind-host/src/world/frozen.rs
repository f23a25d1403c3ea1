//! A world as bytes: the core's snapshot, and what the server keeps beside it.

use mind_core::Snapshot;
use prost::Message;

use crate::edge::Edge;
use crate::input::Reload;

/// A world as it was between two frames.
pub struct Frozen {
    pub(super) snapshot: Snapshot,
    pub(super) edge: Edge,
    pub(super) versions: Vec<std::sync::Arc<Reload>>,
}

/// Checkpoints and saves hold it, so tags never change.
#[derive(Message)]
pub struct Beside {
    #[prost(message, required, tag = "1")]
    pub edge: Edge,
    /// A save has none, as they hold source text.
    #[prost(message, repeated, tag = "2")]
    pub versions: Vec<Reload>,
}

impl Frozen {
    /// A checkpoint. This is the slow part, so keep it off the frame's path.
    pub fn encode(&self) -> Vec<u8> {
        let versions = self.versions.iter().map(|version| Reload::clone(version)).collect();
        self.snapshot.checkpoint(&Beside { edge: self.edge.clone(), versions }.encode_to_vec())
    }

    /// Frees the agents that frames have replaced meanwhile. The allocator would make a frame pay for all at once.
    pub fn free_gently(self) {
        self.snapshot.free_gently(|| std::thread::sleep(std::time::Duration::from_millis(4)));
    }

    pub(super) fn save(&self) -> Vec<u8> {
        self.snapshot.save(&Beside { edge: self.edge.clone(), versions: Vec::new() }.encode_to_vec())
    }
}
