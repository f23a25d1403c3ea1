//! The simulation: things, their actions and their senses. No I/O and no clock.
//!
//! Invariant: a world is a function of its scenario, its seed and the commands that it gets. All that changes is in
//! [`State`], which is plain data; the rest of [`World`] is derived from it and only makes searches quick.

mod action;
mod ahead;
mod effect;
mod handling;
mod mishap;
mod nature;
mod populate;
mod refit;
mod restore;
mod sense;
#[cfg(test)]
mod tests;
mod thing;
mod things;
mod walk;

pub(crate) use action::{Reason, Token};
pub(crate) use effect::{Roles, rounded};
pub(crate) use refit::{KindMoves, Misfit, Moved, Moves};
pub(crate) use restore::HIGHEST_COUNT;
pub(crate) use sense::{Cell, Ranges, Stock};
pub(crate) use thing::{Activity, Figure, Id, Location, Stage, Target, Thing};

use crate::scenario::model::{Kind, KindId, Model};
use crate::space::{Index, Terrain};
use body_client::Term;
use glam::DVec2;
use mishap::Mishaps;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use things::Things;

/// Stops a rule that adds things for ever from using up the memory.
pub(crate) const MOST_THINGS: usize = 1_000_000;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct State {
    pub tick: u64,
    random: Pcg64Mcg,
    things: Things,
    /// The last number given to a thing or an activity.
    serial: u64,
    values: Vec<f64>,
    /// For each kind, the last number in the name of an added thing.
    numbers: Vec<u64>,
    /// For each kind, how many personalities have been dealt out.
    dealt: Vec<usize>,
    /// For each rule, the things of which its condition held in the last tick.
    holding: Vec<BTreeSet<Option<Id>>>,
    /// Who is on the way to which object, and the tick in which that lapses.
    claims: BTreeMap<Id, (Id, u64)>,
    pub walked: f64,
    pub handlings: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    mishaps: Option<Mishaps>,
}

/// What the minds have yet to be told.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum News {
    /// With the group that it belongs to, if it was there from the start.
    Arrived(Id, Option<usize>),
    Left(Id),
    Event(Id, Term),
}

#[derive(Debug)]
pub(crate) struct World {
    pub model: Arc<Model>,
    pub state: State,
    pub news: Vec<News>,
    /// Whether anything that can be perceived may differ since this was last cleared.
    pub changed: bool,
    terrain: Terrain,
    /// All that nobody carries, by slot.
    index: Index,
    /// The kind of each slot's thing, which is quicker to search than the things.
    kinds: Vec<Option<u32>>,
    /// The slots of what is in the air.
    flying: BTreeSet<usize>,
    /// For each kind, the percepts that its bodies get unasked.
    automatic: Vec<Vec<usize>>,
    /// Whether values may lie outside their ranges, as they may when a save meets a changed `world.toml`.
    unclamped: bool,
    /// The radius of the largest body.
    widest: f64,
    /// Only ever looked up, so its order decides nothing.
    names: FxHashMap<SmallVec<[u8; 16]>, Id>,
    counts: Vec<usize>,
    /// For each rule that reads only a thing's own values, the things whose values were set since its last turn.
    touched: Vec<Option<Vec<Id>>>,
}

impl World {
    /// The world at tick 0, or the name of what found no room in it.
    pub fn new(model: Arc<Model>, seed: u64) -> Result<Self, String> {
        let kinds = model.kinds.len();
        let state = State {
            tick: 0,
            random: Pcg64Mcg::seed_from_u64(seed),
            things: Things::default(),
            serial: 0,
            values: model.values.iter().map(|value| value.start).collect(),
            numbers: vec![0; kinds],
            dealt: vec![0; kinds],
            holding: vec![BTreeSet::new(); model.rules.len()],
            claims: BTreeMap::new(),
            walked: 0.0,
            handlings: 0,
            mishaps: None,
        };
        let mut world = Self::of(model, state);
        world.populate()?;
        Ok(world)
    }

    /// None of the state's things is registered yet.
    fn of(model: Arc<Model>, state: State) -> Self {
        let widest = model.kinds.iter().filter(|kind| kind.body.is_some()).map(|kind| kind.radius).fold(0.0, f64::max);
        let automatic: Vec<_> = model.kinds.iter().map(|kind| sense::automatic(&model, kind)).collect();
        // Far enough for a step past the others, too.
        let reach = sense::longest_range(&model, &automatic).max(2.0 * widest + 1.0);
        Self {
            news: Vec::new(),
            changed: true,
            terrain: Terrain::new(model.size, model.barriers()),
            index: Index::new(model.size, model.named.len().max(state.things.len()), reach),
            kinds: Vec::new(),
            flying: BTreeSet::new(),
            automatic,
            unclamped: true,
            state,
            widest,
            names: FxHashMap::default(),
            counts: vec![0; model.kinds.len()],
            touched: model.rules.iter().map(|rule| nature::reads_only_it(&model, rule).then(Vec::new)).collect(),
            model,
        }
    }

    pub fn seconds(&self) -> f64 {
        self.model.seconds(self.state.tick)
    }

    pub fn milliseconds(&self) -> u64 {
        self.state.tick * 1000 / u64::from(self.model.tick_rate)
    }

    /// `None` once it has been removed.
    #[inline]
    pub fn get(&self, id: Id) -> Option<&Thing> {
        self.state.things.get(id.slot).filter(|thing| thing.id == id)
    }

    #[inline]
    fn get_mut(&mut self, id: Id) -> Option<&mut Thing> {
        self.state.things.get_mut(id.slot).filter(|thing| thing.id == id)
    }

    pub fn figure(&self, id: Id) -> Option<&Figure> {
        self.get(id)?.figure.as_deref()
    }

    #[inline]
    fn figure_mut(&mut self, id: Id) -> Option<&mut Figure> {
        self.get_mut(id)?.figure.as_deref_mut()
    }

    pub fn named(&self, name: &str) -> Option<Id> {
        self.names.get(name.as_bytes()).copied()
    }

    pub fn things(&self) -> impl Iterator<Item = &Thing> {
        self.state.things.iter()
    }

    pub fn count(&self) -> usize {
        self.state.things.len()
    }

    /// How many there are of each kind.
    pub fn counts(&self) -> &[usize] {
        &self.counts
    }

    /// The world's own, in the order of the model's.
    pub fn values(&self) -> &[f64] {
        &self.state.values
    }

    pub fn in_slot(&self, slot: usize) -> Option<&Thing> {
        self.state.things.get(slot)
    }

    /// The slot and kind of all in a rectangle that nobody carries, in no useful order. It reads no thing.
    pub fn inside(&self, min: DVec2, max: DVec2) -> impl Iterator<Item = (usize, &Kind)> {
        self.index.inside(min, max).filter_map(|slot| Some((slot, &self.model.kinds[self.kinds[slot]? as usize])))
    }

    pub fn kind(&self, thing: &Thing) -> &Kind {
        &self.model.kinds[thing.kind]
    }

    /// What is carried is where its carrier is.
    pub fn position(&self, thing: &Thing) -> DVec2 {
        thing.carrier().and_then(|carrier| self.get(carrier)).unwrap_or(thing).at
    }

    /// Bodies and objects within `range` that nobody carries, in no useful order.
    fn within(&self, at: DVec2, range: f64) -> impl Iterator<Item = &Thing> {
        self.index.near(at, range).filter_map(|slot| self.state.things.get(slot))
    }

    fn random(&mut self) -> f64 {
        self.state.random.random()
    }

    fn next_serial(&mut self) -> u64 {
        self.state.serial += 1;
        self.state.serial
    }

    #[inline]
    fn shift(&mut self, id: Id, to: DVec2) {
        let Some(thing) = self.get_mut(id) else { return };
        thing.at = to;
        self.index.shift(id.slot, to);
        self.changed = true;
    }

    fn insert(&mut self, kind: KindId, name: String, at: DVec2, setup: impl FnOnce(&mut Thing)) -> Id {
        let id = Id { serial: self.next_serial(), slot: self.state.things.next_slot() };
        let values = self.model.kinds[kind].values.iter().map(|value| value.start).collect();
        let location = Location::Ground(at);
        let mut thing = Thing { id, name, kind, at, values, colour: None, location, home: location, figure: None };
        setup(&mut thing);
        self.register(&thing);
        self.state.things.insert(thing);
        self.changed = true;
        id
    }

    /// Enters a thing in all that is derived from the state.
    fn register(&mut self, thing: &Thing) {
        let slot = thing.id.slot;
        if thing.carrier().is_none() {
            self.index.insert(slot, thing.at, thing.figure.is_some());
        }
        self.flying.extend(thing.is_flying().then_some(slot));
        self.kinds.resize(self.kinds.len().max(slot + 1), None);
        self.kinds[slot] = Some(thing.kind as u32);
        if let Some(barrier) = self.kind(thing).barrier(thing.at) {
            self.terrain.insert(barrier);
        }
        self.names.insert(thing.name.as_bytes().into(), thing.id);
        self.counts[thing.kind] += 1;
        self.note_values(thing.id, thing.kind);
    }

    /// What an agent carried stays behind.
    fn remove(&mut self, id: Id) {
        if self.get(id).is_none_or(|thing| self.kind(thing).place) {
            return;
        }
        for object in self.figure(id).map(|figure| figure.carried.clone()).unwrap_or_default() {
            self.leave(id, object);
        }
        self.lift(id);
        let Some(thing) = self.state.things.remove(id.slot) else { return };
        if let Some(barrier) = self.kind(&thing).barrier(thing.at) {
            self.terrain.remove(&barrier);
        }
        self.flying.remove(&id.slot);
        self.kinds[id.slot] = None;
        self.names.remove(thing.name.as_bytes());
        self.counts[thing.kind] -= 1;
        self.changed = true;
        if thing.figure.is_some() {
            self.news.push(News::Left(id));
        }
    }
}
