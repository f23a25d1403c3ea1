//! A whole run as one file: the world, its connecting layer and its minds.
//!
//! The first three sections are MessagePack with the names of fields. Those names are the format, so a field that is
//! added later needs a default.

mod outline;
#[cfg(test)]
mod tests;

use crate::game::{Game, Layer};
use crate::scenario::Reach;
use crate::world::{Misfit, State};
use crate::{Edit, Scenario, ScenarioError};
use body_client::SaveError;
use body_client::seal::Seal;
use outline::Outline;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::io;

const SEAL: Seal = Seal { magic: *b"MWWORLD\n", version: 1 };
/// Deeper than any save nests.
const DEEPEST: usize = 32;

/// A saved run, checked and ready for [`Options::load`](crate::Options::load). The mind server checks its minds.
pub struct Save {
    pub(crate) game: Game,
    pub(crate) layer: Layer,
    pub(crate) minds: Vec<u8>,
    pub(crate) birth: Birth,
}

/// How the run began, which holds for all of it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Birth {
    pub seed: u64,
    pub plain_hrp: bool,
}

#[derive(Serialize, Deserialize)]
struct Heading {
    scenario: String,
    outline: Outline,
    birth: Birth,
    /// The kind and number of its crowd.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    crowd: Option<(String, usize)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    edits: Vec<Edit>,
}

/// Why a save cannot be loaded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// It is no save, or is damaged or newer.
    #[error(transparent)]
    Unreadable(#[from] SaveError),
    /// It was made with another scenario.
    #[error("it is a save of the scenario `{saved}`, not of `{given}`")]
    OtherScenario {
        /// The name of the save's.
        saved: String,
        /// The name of the one that it was read for.
        given: String,
    },
    /// The scenario was [given a crowd](Scenario::with_crowd) of another size.
    #[error("it is a save of a crowd of {saved}, not of {given}")]
    OtherCrowd {
        /// The number in the save's.
        saved: usize,
        /// The number that was asked for.
        given: usize,
    },
    /// The scenario's `world.toml` has another size or tick rate, or has lost something that the save holds.
    #[error("world.toml has changed since it was saved: {0}")]
    Changed(String),
    /// The scenario was given this [edit](Scenario::with_edits), which could not reach those in the save.
    #[error("it is too late to set `{0}`: the save's agents and objects have begun already")]
    TooLate(String),
}

impl Save {
    /// The seed that its run began with, and goes on with.
    pub fn seed(&self) -> u64 {
        self.birth.seed
    }

    /// Reads what [`Options::save`](crate::Options::save) was given. A crowd has the size that it had then,
    /// and the edits that it ran with hold, unless the scenario has its own of the same key.
    pub fn read(scenario: &Scenario, bytes: &[u8]) -> Result<Self, LoadError> {
        let [heading, state, game, layer, minds] = SEAL.open(bytes)?;
        let heading: Heading = decode(heading)?;
        if heading.scenario != scenario.model.name {
            return Err(LoadError::OtherScenario { saved: heading.scenario, given: scenario.model.name.clone() });
        }
        let fresh = scenario.model.edits.iter().filter(|edit| !heading.edits.contains(edit));
        if let Some(edit) = fresh.clone().find(|edit| matches!(edit.reach(), Reach::Start)) {
            return Err(LoadError::TooLate(edit.to_string()));
        }
        let changed = |error: ScenarioError| LoadError::Changed(error.to_string());
        let (is_sized, scenario) = (scenario.is_sized(), scenario.after_edits(&heading.edits).map_err(changed)?);
        let model = &scenario.model;
        let model = match (heading.crowd, model.crowd) {
            (Some((of, saved)), Some(crowd)) if saved != crowd.count => {
                if is_sized {
                    return Err(LoadError::OtherCrowd { saved, given: crowd.count });
                }
                scenario.with_crowd(&of, saved).map_err(changed)?.model
            }
            _ => model.clone(),
        };
        let (outline, mut state) = (Outline::of(&model), decode::<State>(state)?);
        let moves = heading.outline.moves(&outline).map_err(LoadError::Changed)?;
        let held = state.refit(&moves, &model).map_err(|misfit| match misfit {
            Misfit::Lost(what) => LoadError::Changed(what),
            Misfit::Damaged => SaveError::Damaged("its state does not fit its own names".into()).into(),
        })?;
        let mut game = Game::restore(model, state, decode(game)?).map_err(SaveError::Damaged)?;
        match heading.outline.rules_of(&outline) {
            Some(was) => game.world.recall_rules(held, was),
            None => game.world.infer_rules(held),
        }
        for edit in fresh {
            if let Reach::Value(name) = edit.reach() {
                game.world.restart_value(name);
            }
        }
        let layer = Layer::load(scenario.manifests(), layer)?;
        Ok(Self { game, layer, minds: minds.to_vec(), birth: heading.birth })
    }
}

pub(crate) fn write(game: &Game, layer: &Layer, minds: &[u8], birth: Birth) -> io::Result<Vec<u8>> {
    let model = &game.world.model;
    let crowd = model.crowd.map(|crowd| (model.kinds[crowd.kind].name.clone(), crowd.count));
    let (scenario, edits) = (model.name.clone(), model.edits.clone());
    let heading = Heading { scenario, outline: Outline::of(model), birth, crowd, edits };
    let layer = layer.save().map_err(io::Error::other)?;
    Ok(SEAL.wrap(&[&encode(&heading)?, &encode(&game.world.state)?, &encode(&game.save())?, &layer, minds]))
}

fn encode(section: &impl Serialize) -> io::Result<Vec<u8>> {
    rmp_serde::to_vec_named(section).map_err(io::Error::other)
}

fn decode<T: DeserializeOwned>(section: &[u8]) -> Result<T, SaveError> {
    let mut reader = rmp_serde::Deserializer::from_read_ref(section);
    reader.set_max_depth(DEEPEST);
    T::deserialize(&mut reader).map_err(|error| SaveError::Damaged(error.to_string()))
}
