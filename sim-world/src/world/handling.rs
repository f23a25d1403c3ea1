//! Hands, bags and places.

use super::{Id, Location, Reason, Thing, World};
use crate::scenario::model::ClassId;
use crate::scenario::phrase::Handling;
use crate::space::direction;
use glam::DVec2;
use std::collections::BTreeSet;

/// How far beyond its own edge a body can set something down.
const ARM: f64 = 1.2;
/// A claim outlasts its action by this many seconds, which bridges arriving and picking up.
const CLAIM_LAPSES: f64 = 0.5;
/// Turning by this from spot to spot fills a disc evenly, however many spots there are.
const GOLDEN_ANGLE: f64 = 2.399_963_229_728_653;

impl World {
    pub(super) fn can_handle(&self, agent: &Thing, handling: Handling, object: &Thing) -> Result<(), Reason> {
        match (handling, object.carrier()) {
            _ if self.kind(agent).hands() == 0 => Err("no_hands".into()),
            (_, Some(carrier)) if carrier == agent.id => Ok(()),
            (Handling::Take, Some(_)) => Err("taken".into()),
            (Handling::Take, None) if self.kind(object).portable && !object.is_flying() => Ok(()),
            (Handling::Take, None) => Err("not_portable".into()),
            _ => Err("not_carried".into()),
        }
    }

    /// Only what changes something counts as a handling.
    pub(super) fn handle(&mut self, agent: Id, handling: Handling, object: Id) {
        let (Some(who), Some(what), Some(figure)) = (self.get(agent), self.get(object), self.figure(agent)) else {
            return;
        };
        let (carried, in_hand) = (what.carrier() == Some(agent), figure.in_hand.contains(&object));
        match handling {
            _ if self.can_handle(who, handling, what).is_err() => return,
            Handling::Take if !carried => self.take(agent, object),
            Handling::Leave => self.leave(agent, object),
            Handling::Wield if !in_hand => self.wield(agent, object, self.kind(who).hands()),
            Handling::Wield => return self.touch(agent, object),
            Handling::Stow if in_hand => self.edit_hands(agent, |hands| hands.retain(|&held| held != object)),
            Handling::Take | Handling::Stow => return,
        }
        self.state.handlings += 1;
        self.changed = true;
    }

    fn take(&mut self, agent: Id, object: Id) {
        self.lift(object);
        self.get_mut(object).into_iter().for_each(|thing| thing.location = Location::Carried(agent));
        self.figure_mut(agent).into_iter().for_each(|figure| figure.carried.push(object));
    }

    /// With full hands, what has been idle longest goes into the bag first.
    fn wield(&mut self, agent: Id, object: Id, hands: usize) {
        if self.figure(agent).is_some_and(|figure| figure.in_hand.len() >= hands) {
            self.edit_hands(agent, |hands| drop(hands.drain(..1)));
            self.state.handlings += 1;
        }
        self.edit_hands(agent, |hands| hands.push(object));
    }

    /// Marks something in hand as just used.
    pub(super) fn touch(&mut self, agent: Id, object: Id) {
        self.edit_hands(agent, |hands| hands.sort_by_key(|&held| held == object));
    }

    fn edit_hands(&mut self, agent: Id, edit: impl FnOnce(&mut Vec<Id>)) {
        if let Some(figure) = self.figure_mut(agent) {
            edit(&mut figure.in_hand);
        }
    }

    /// Takes an object from wherever it is. The caller says where it goes.
    pub(super) fn lift(&mut self, object: Id) {
        self.state.claims.remove(&object);
        let Some(&Thing { location, .. }) = self.get(object) else { return };
        if let Location::Carried(carrier) = location {
            self.edit_hands(carrier, |hands| hands.retain(|&held| held != object));
            self.figure_mut(carrier).into_iter().for_each(|figure| figure.carried.retain(|&held| held != object));
        } else {
            self.index.remove(object.slot);
        }
    }

    pub(super) fn leave(&mut self, agent: Id, object: Id) {
        let (Some(who), Some(what)) = (self.get(agent), self.get(object)) else { return };
        let (at, location) = self.resting_place(who, what.home);
        self.lift(object);
        self.get_mut(object).into_iter().for_each(|thing| (thing.at, thing.location) = (at, location));
        self.index.insert(object.slot, at, false);
    }

    /// Its home if that is within reach, else the nearest place that is, else the ground.
    fn resting_place(&self, agent: &Thing, home: Location) -> (DVec2, Location) {
        let arm = self.kind(agent).radius + ARM;
        let gap = |place: &Thing| place.at.distance(agent.at) - self.kind(place).radius;
        let reaches = |place: &&Thing| gap(place) <= arm && self.terrain.is_visible(agent.at, place.at);
        match home {
            Location::Ground(at) if at.distance(agent.at) <= arm => return (at, home),
            Location::In(place, spot) if let Some(place) = self.get(place).filter(reaches) => {
                return self.spot_in(place, Some(spot));
            }
            _ => {}
        }
        let widest = self.model.kinds.iter().filter(|kind| kind.place).map(|kind| kind.radius).fold(0.0, f64::max);
        let places = self.within(agent.at, arm + widest).filter(|thing| self.kind(thing).place).filter(reaches);
        match places.min_by(|a, b| gap(a).total_cmp(&gap(b)).then(a.id.cmp(&b.id))) {
            Some(place) => self.spot_in(place, None),
            None => (agent.at, Location::Ground(agent.at)),
        }
    }

    /// The `wanted` spot of a place if it is free, else the first that is.
    fn spot_in(&self, place: &Thing, wanted: Option<u32>) -> (DVec2, Location) {
        let radius = self.kind(place).radius;
        let spot_of = |thing: &Thing| match thing.location {
            Location::In(holder, spot) if holder == place.id => Some(spot),
            _ => None,
        };
        let taken: BTreeSet<u32> = self.within(place.at, radius).filter_map(spot_of).collect();
        let spot = wanted.into_iter().chain(0..).find(|spot| !taken.contains(spot)).unwrap_or(0);
        self.spot(place, spot)
    }

    pub(super) fn spot(&self, place: &Thing, spot: u32) -> (DVec2, Location) {
        let out = self.kind(place).radius * (0.45 + 0.25 * f64::from(spot / 5 % 2));
        (place.at + direction(f64::from(spot) * GOLDEN_ANGLE) * out, Location::In(place.id, spot))
    }

    pub(super) fn tool_in_hand(&self, agent: &Thing, class: ClassId) -> Option<Id> {
        let mut held = agent.figure.as_ref()?.in_hand.iter().rev().copied();
        held.find(|&id| self.get(id).is_some_and(|thing| self.kind(thing).is(class)))
    }

    /// The first to set out for a portable object keeps the claim.
    pub(super) fn claim(&mut self, agent: Id, object: Id) {
        let free = self.get(object).is_some_and(|thing| self.kind(thing).portable && thing.carrier().is_none());
        let has_hands = self.get(agent).is_some_and(|thing| self.kind(thing).hands() > 0);
        if free && has_hands && self.state.claims.get(&object).is_none_or(|&(holder, _)| holder == agent) {
            let lapses = self.state.tick + self.model.ticks(CLAIM_LAPSES).max(2);
            self.changed |= self.state.claims.insert(object, (agent, lapses)).is_none();
        }
    }

    /// Who carries it or is on the way to it.
    pub(super) fn claimant(&self, object: &Thing) -> Option<Id> {
        object.carrier().or_else(|| self.state.claims.get(&object.id).map(|&(holder, _)| holder))
    }

    /// Portable objects that are not where they started.
    pub fn out_of_place(&self) -> impl Iterator<Item = &Thing> {
        self.things().filter(|thing| match (thing.location, thing.home) {
            (Location::In(place, _), Location::In(home, _)) => place != home,
            (location, home) => location != home,
        })
    }
}
