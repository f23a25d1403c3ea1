//! Reads figures off the world and off its agents' faces: for the summary, and for the condition that ends a run.

use super::{Game, Layer};
use crate::scenario::model::{Value, Word};
use crate::scenario::phrase::{Comparison, Quantity};
use crate::scenario::reader::Complaint;
use crate::summary::Reading;
use crate::world::{Roles, Thing, rounded};
use crate::{RunError, Summary};
use body_client::Emotion;
use std::collections::BTreeMap;

impl Game {
    /// It knows nothing of how the run began or ended.
    pub fn summary(&self, layer: &Layer) -> Summary {
        let (world, model) = (&self.world, &self.world.model);
        let mut out_of_place: Vec<String> = world.out_of_place().map(|thing| thing.name.clone()).collect();
        out_of_place.sort();
        let mut things: Vec<&Thing> =
            world.things().filter(|it| it.figure.is_some() || !it.values.is_empty()).collect();
        things.sort_unstable_by_key(|thing| thing.id);
        let (agents, objects) =
            things.into_iter().map(|thing| self.reading(thing, layer)).partition(|it| it.emotions.is_some());
        Summary {
            scenario: model.name.clone(),
            set: model.edits.iter().map(|edit| (edit.key().to_owned(), edit.json())).collect(),
            ticks: world.state.tick,
            seconds: world.seconds(),
            distance_walked: world.state.walked,
            tool_handlings: world.state.handlings,
            out_of_place,
            values: self.named(&model.values, world.values()),
            counts: model.kinds.iter().zip(world.counts()).map(|(kind, &count)| (kind.name.clone(), count)).collect(),
            agents,
            objects,
            ..self.summary.clone()
        }
    }

    fn reading(&self, thing: &Thing, layer: &Layer) -> Reading {
        let (kind, at) = (self.world.kind(thing), self.world.position(thing));
        let personality = thing.figure.as_ref().and_then(|figure| figure.personality);
        let personality = personality.map(|at| &self.world.model.personalities[at].name);
        let emotions = self.agent(thing.id).map_or(&[][..], |agent| layer.emotions(agent)).iter();
        Reading {
            name: thing.name.clone(),
            is_original: self.world.model.named.contains_key(&thing.name),
            kind: kind.name.clone(),
            personality: personality.filter(|name| !name.is_empty()).cloned(),
            x: rounded(at.x),
            y: rounded(at.y),
            values: self.named(&kind.values, &thing.values),
            emotions: thing.figure.as_ref().map(|_| emotions.map(|it| (it.name.clone(), self.level(it))).collect()),
        }
    }

    fn named(&self, declared: &[Value], values: &[f64]) -> BTreeMap<String, f64> {
        let names = declared.iter().map(|value| self.world.model.words[value.name].clone());
        names.zip(values.iter().copied().map(rounded)).collect()
    }

    fn level(&self, emotion: &Emotion) -> f64 {
        rounded(emotion.level_at(self.world.milliseconds()))
    }

    /// `None` for an agent that is gone.
    fn emotions<'a>(&self, layer: &'a Layer, agent: Word) -> Option<&'a [Emotion]> {
        Some(layer.emotions(self.agent(self.world.named(&self.world.model.words[agent])?)?))
    }

    /// Whether the condition that ends the run holds.
    pub fn has_arrived(&self, layer: &Layer) -> bool {
        let model = &self.world.model;
        let measure = |quantity| match quantity {
            Quantity::Emotion(agent, name) => {
                Some(self.level(self.emotions(layer, agent)?.iter().find(|it| it.name == model.words[name])?))
            }
            other => self.world.measure(other, &Roles::default()).map(rounded),
        };
        model.until.iter().any(|all| all.iter().all(|comparison| comparison.holds(measure)))
    }

    /// The emotions that this condition names are known only once the minds have answered.
    pub fn check_until(&self, layer: &Layer, have_answered: bool) -> Result<(), RunError> {
        let model = &self.world.model;
        for quantity in model.until.iter().flatten().flat_map(|Comparison { left, right, .. }| [*left, *right]) {
            let Quantity::Emotion(agent, name) = quantity else { continue };
            let Some(emotions) = self.emotions(layer, agent).filter(|all| have_answered || !all.is_empty()) else {
                continue;
            };
            let (who, name) = (&model.words[agent], model.words[name].as_str());
            if !emotions.iter().any(|emotion| emotion.name == name) {
                let values = model.kinds[model.named[who]].values.iter().map(|value| model.words[value.name].as_str());
                let known = values.chain(emotions.iter().map(|emotion| emotion.name.as_str()));
                let message = format!("`{who}` has no value or emotion `{name}`");
                let complaint = Complaint { message, ..Complaint::unknown("figure", name, known) };
                return Err(RunError::Until(complaint.to_string()));
            }
        }
        Ok(())
    }
}
