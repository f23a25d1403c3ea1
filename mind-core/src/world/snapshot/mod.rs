//! A world's minds as bytes: a checkpoint, which holds its sources, or a save, which runs on its reader's programs.
//!
//! Both have two layers. The stable one holds what any version of the engine, and of the programs, can go on from.
//! The exact one holds the rest as the engine has it, and counts only while its layout is the same.

mod agents;
pub(crate) mod container;
mod layers;
mod layout1;
mod programs;
mod read;
mod restart;
mod write;

use super::World;
use container::Kind;

const FREED_TOGETHER: usize = 128;

/// A world as it was at one moment. It shares the agents with the world until they change.
pub struct Snapshot(World);

/// A world that was read from bytes.
pub struct Restored {
    /// It has the internal actions of the world that read it.
    pub world: World,
    /// False if an edit or another layout has changed any agent, or one could not be kept.
    pub exact: bool,
    /// What the writer added.
    pub extra: Vec<u8>,
}

impl Snapshot {
    /// Bytes for [`World::restore`], with some of the caller's own.
    pub fn checkpoint(&self, extra: &[u8]) -> Vec<u8> {
        container::seal(Kind::Checkpoint, &write::sections(&self.0, Kind::Checkpoint, extra))
    }

    /// Bytes for [`World::load`], with some of the caller's own. They hold no source text.
    pub fn save(&self, extra: &[u8]) -> Vec<u8> {
        container::seal(Kind::Save, &write::sections(&self.0, Kind::Save, extra))
    }

    /// Frees it, and calls `pause` between every so many of the agents that it alone still holds.
    #[doc(hidden)]
    pub fn free_gently(mut self, pause: impl Fn()) {
        self.0.places.retain(|seat| seat.as_ref().is_some_and(triomphe::Arc::is_unique));
        while let Some(left @ 1..) = self.0.places.len().checked_sub(FREED_TOGETHER) {
            self.0.places.truncate(left);
            pause();
        }
    }
}

/// A world that has one dormant agent, as bytes.
pub(super) fn write_parked(alone: &World) -> Vec<u8> {
    container::seal(Kind::Parked, &write::sections(alone, Kind::Parked, &[]))
}

/// That world, under the reader's programs. Nothing in it is trusted.
pub(super) fn read_parked(reader: &World, bytes: &[u8]) -> Result<World, String> {
    read::read(reader, Kind::Parked, bytes, reader.shared.settings.limits.memory).map(|restored| restored.world)
}

#[doc(hidden)]
impl World {
    /// Takes little time, so that the bytes can be made on another thread.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot(self.clone())
    }

    /// The world in a checkpoint. It takes this one's internal actions, and shares its programs where they are the same.
    pub fn restore(&self, checkpoint: &[u8]) -> Result<Restored, String> {
        read::read(self, Kind::Checkpoint, checkpoint, u64::MAX)
    }

    /// The agents in a save, under this world's programs, internal actions and limits. Nothing in it is trusted, and
    /// it may unpack to `most_bytes`.
    pub fn load(&self, save: &[u8], most_bytes: u64) -> Result<Restored, String> {
        read::read(self, Kind::Save, save, most_bytes)
    }
}
