//! A whole agent: it puts the modules before it together, routes what they report, and thinks.

pub(crate) mod clock;
mod collections;
pub(crate) mod cutscene;
mod inbox;
pub(crate) mod interest;
mod performatives;
mod routing;
pub(crate) mod steps;
pub(crate) mod thinking;
pub(crate) mod watchdog;

use serde::{Deserialize, Serialize};

use crate::behaviors::Behaviors;
use crate::body::Wishes;
use crate::emotions::Feelings;
use crate::lookahead::Ways;
use crate::rare::Rare;
use crate::shift::Shift;

pub(crate) type Agent = crate::intentions::Agent<Upper>;
pub(crate) type Mind<'a> = crate::intentions::Mind<'a, Upper>;
pub(crate) type Query<'q> = crate::query::Query<'q, Agent>;
pub(crate) type Workspace = crate::intentions::Workspace<Upper>;

/// What an agent has beside its beliefs and intentions.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Upper {
    pub wishes: Wishes,
    pub behaviors: Behaviors,
    pub feelings: Feelings,
    #[serde(default, skip_serializing_if = "Rare::is_blank")]
    pub ways: Rare<Ways>,
}

pub(crate) fn shift_times(agent: &mut Agent, shift: Shift) {
    agent.shift_intentions(shift);
    agent.wishes().shift(shift);
    agent.behaviors_mut().shift(shift);
}

/// Its plans are about to change, so its ways are checked.
pub(crate) fn doubt_ways(agent: &mut Agent) {
    agent.more.iter_mut().flat_map(|more| more.upper.ways.used()).for_each(Ways::doubt);
}
