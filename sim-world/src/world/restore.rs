//! Makes a world of a saved [`State`], once nothing in that can lead out of bounds.

use super::{Activity, Figure, Location, News, Stage, State, Target, Thing, World};
use crate::scenario::model::{Model, Senses};
use glam::DVec2;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// No run counts this far, and counting on from here cannot overflow.
pub(crate) const HIGHEST_COUNT: u64 = 1 << 52;
/// Beyond any world, and small enough that areas and sums of distances stay finite.
const FARTHEST: f64 = 1e12;

/// A body's speed and senses never change in a run, so they are the file's, which may have been edited since the save.
fn give_abilities<'a>(model: &Model, things: impl Iterator<Item = &'a mut Thing>) {
    let entries = model.groups.iter().filter_map(|group| Some((group, group.agent.as_ref()?)));
    let own = entries.flat_map(|(group, setup)| group.names.iter().map(move |name| ((name, group.kind), setup)));
    let own: FxHashMap<_, _> = own.collect();
    for thing in things {
        let kind = &model.kinds[thing.kind];
        let (Some(figure), Some(body)) = (&mut thing.figure, &kind.body) else { continue };
        let setup = own.get(&(&thing.name, thing.kind));
        (figure.speed, figure.senses) = setup.map_or((kind.speed, body.senses), |it| (it.speed, it.senses));
    }
}

impl World {
    /// Gives the world's own value of this name its start again, or each for `*`.
    pub fn restart_value(&mut self, name: &str) {
        let declared = self.model.values.iter().zip(&mut self.state.values);
        for (declared, value) in declared.filter(|(declared, _)| self.model.words[declared.name] == name || name == "*")
        {
            (*value, self.changed) = (declared.start, true);
        }
    }

    /// The error names what is unsound.
    pub fn restore(model: Arc<Model>, state: State, news: Vec<News>, changed: bool) -> Result<Self, String> {
        let mut world = Self::of(model, state);
        if !world.has_sound_totals() {
            return Err("the world's totals are impossible".into());
        }
        if let Some(thing) = world.things().find(|thing| !world.is_sound(thing)) {
            return Err(format!("the state of `{}` is impossible", thing.name.escape_debug()));
        }
        if news.iter().any(|news| matches!(news, News::Arrived(_, Some(_)))) {
            return Err("it was made before the first tick".into());
        }
        let mut things = std::mem::take(&mut world.state.things);
        give_abilities(&world.model, things.iter_mut());
        things.iter().for_each(|thing| world.register(thing));
        (world.state.things, world.news, world.changed) = (things, news, changed);
        Ok(world)
    }

    fn has_sound_totals(&self) -> bool {
        let (state, model) = (&self.state, &self.model);
        let dealt = state.dealt.iter().map(|&dealt| dealt as u64);
        let mut counts =
            [state.tick, state.serial, state.handlings].into_iter().chain(state.numbers.clone()).chain(dealt);
        counts.all(|count| count <= HIGHEST_COUNT)
            && state.things.is_sound()
            && state.values.len() == model.values.len()
            && state.numbers.len() == model.kinds.len()
            && state.dealt.len() == model.kinds.len()
            && state.holding.len() == model.rules.len()
    }

    fn is_sound(&self, thing: &Thing) -> bool {
        let Some(kind) = self.model.kinds.get(thing.kind) else { return false };
        is_somewhere(thing.at)
            && !thing.name.is_empty()
            && thing.id.serial <= self.state.serial
            && thing.values.len() == kind.values.len()
            && [thing.location, thing.home].into_iter().all(|location| self.is_sound_location(location))
            && thing.figure.is_some() == kind.body.is_some()
            && thing.figure.as_deref().is_none_or(|figure| self.is_sound_figure(thing, figure))
    }

    /// A place lies on the ground and stays, so no thing comes to be inside itself.
    fn is_sound_location(&self, location: Location) -> bool {
        match location {
            Location::Ground(at) | Location::Flying { to: at, .. } => is_somewhere(at),
            Location::In(place, _) => self.get(place).is_some_and(|place| {
                let is_place = self.model.kinds.get(place.kind).is_some_and(|kind| kind.place);
                is_place && matches!(place.location, Location::Ground(_))
            }),
            Location::Carried(_) => true,
        }
    }

    fn is_sound_figure(&self, me: &Thing, figure: &Figure) -> bool {
        let (model, now) = (&self.model, self.state.tick);
        let Senses { smell, hearing, sight, angle, near } = figure.senses;
        let is_carried = |&id| self.get(id).is_some_and(|thing| thing.carrier() == Some(me.id));
        [figure.speed, smell, hearing, sight, angle, near].iter().all(|measure| (0.0..=FARTHEST).contains(measure))
            && figure.heading.is_finite()
            && figure.personality.is_none_or(|personality| personality < model.personalities.len())
            && figure.carried.iter().all(is_carried)
            && figure.gesture.is_none_or(|(action, tick)| action < model.actions.len() && tick <= now)
            && figure.speech.as_ref().is_none_or(|(_, tick)| *tick <= now)
            && figure.activities.iter().all(|activity| self.is_sound_activity(activity))
    }

    fn is_sound_activity(&self, activity: &Activity) -> bool {
        let has_sound_stage = match &activity.stage {
            Stage::New => true,
            Stage::Working(ticks) => *ticks <= HIGHEST_COUNT,
            Stage::Moving(walk) => {
                let mut way = walk.turns.iter().copied().chain([walk.goal]);
                walk.stalled <= HIGHEST_COUNT && walk.side.abs() == 1.0 && way.all(is_somewhere)
            }
        };
        has_sound_stage
            && activity.action < self.model.actions.len()
            && !matches!(activity.target, Target::Spot(at) if !is_somewhere(at))
    }
}

fn is_somewhere(at: DVec2) -> bool {
    at.abs().cmple(DVec2::splat(FARTHEST)).all()
}
