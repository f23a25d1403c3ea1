//! The state of one body or object.
//!
//! The short lists that every tick reads lie in place. In a crowd, following a pointer costs more than a whole step.

use crate::scenario::model::{ActionId, KindId, Senses};
use crate::space::{Lane, Turns};
use glam::DVec2;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::num::NonZeroU64;

/// Never reused. Older things sort first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct Id {
    pub serial: u64,
    pub(super) slot: usize,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Thing {
    pub id: Id,
    pub name: String,
    pub kind: KindId,
    /// Out of date while it is carried.
    pub at: DVec2,
    /// In the order of its kind's.
    pub values: SmallVec<[f64; 2]>,
    pub colour: Option<String>,
    pub location: Location,
    /// Where it started.
    pub home: Location,
    pub figure: Option<Box<Figure>>,
}

impl Thing {
    pub fn carrier(&self) -> Option<Id> {
        if let Location::Carried(by) = self.location { Some(by) } else { None }
    }

    pub fn is_flying(&self) -> bool {
        matches!(self.location, Location::Flying { .. })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Location {
    Ground(DVec2),
    /// In this place, in which each object has a numbered spot.
    In(Id, u32),
    Carried(Id),
    Flying {
        to: DVec2,
        target: Id,
    },
}

/// What a body has that an object lacks.
#[derive(Debug, Serialize, Deserialize)]
#[repr(C)]
pub(crate) struct Figure {
    pub heading: f64,
    /// A vector that points the same way, or else zero. It only saves work.
    #[serde(skip)]
    pub ahead: DVec2,
    /// The two ends of a line along which it has seen its work. What stops sight never changes.
    #[serde(skip)]
    pub sighted: Option<[DVec2; 2]>,
    pub speed: f64,
    /// The last field that every tick reads.
    pub activities: SmallVec<[Activity; 2]>,
    pub senses: Senses,
    pub personality: Option<usize>,
    /// In its hands or its bag, in the order taken.
    pub carried: Vec<Id>,
    /// Those in its hands, the least recently wielded or used first.
    pub in_hand: Vec<Id>,
    /// The last action that took no time, and its tick, so that watchers get to see it.
    pub gesture: Option<(ActionId, u64)>,
    /// Its last words, and their tick.
    pub speech: Option<(String, u64)>,
}

/// A running action.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Activity {
    pub key: u64,
    pub action: ActionId,
    pub target: Target,
    pub stage: Stage,
    /// The tick in which it fails with `mishap`, unless it would be done sooner and so fails then.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mishap: Option<NonZeroU64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Target {
    None,
    Thing(Id),
    Spot(DVec2),
}

impl Target {
    pub fn thing(self) -> Option<Id> {
        if let Self::Thing(id) = self { Some(id) } else { None }
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) enum Stage {
    #[default]
    New,
    Moving(Walk),
    /// For so many ticks by now.
    Working(u64),
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Walk {
    /// What the path was made for.
    pub goal: DVec2,
    pub turns: Turns,
    /// To which side it gives way: 1 or -1.
    pub side: f64,
    /// The shortest that the rest of the way has been, and for how many ticks.
    pub best: f64,
    pub stalled: u64,
    #[serde(skip)]
    pub lane: Lane,
}
