//! Brings things into the world, at the start and later.

use super::{Figure, Id, Location, MOST_THINGS, News, Thing, World};
use crate::scenario::model::{AgentSetup, KindId, Start};
use crate::space::direction;
use glam::DVec2;
use std::collections::BTreeMap;
use std::f64::consts::TAU;

/// How many random spots are tried for one thing.
const TRIES: u32 = 400;
/// Left round a thing, if there is room, so that bodies get at it.
const ELBOW_ROOM: f64 = 0.9;

#[derive(Clone, Copy)]
enum Area {
    Disc(DVec2, f64),
    /// Top left corner and size.
    Plot(DVec2, DVec2),
}

impl World {
    /// Things with a spot of their own go first, so that no scattered one takes it.
    pub(super) fn populate(&mut self) -> Result<(), String> {
        let model = self.model.clone();
        let mut groups: Vec<_> = model.groups.iter().enumerate().collect();
        groups.sort_by_key(|(_, group)| match group.start {
            Start::At(_) => 0,
            Start::Around(..) => 1,
            Start::Anywhere => 2,
            Start::In(_) => 3,
        });
        let mut filled = BTreeMap::new();
        for (number, group) in groups {
            for (nth, name) in group.names.iter().enumerate() {
                let plot = self.plot(nth, group.names.len());
                let (at, location) =
                    self.starting_location(group.kind, &group.start, plot, &mut filled).ok_or_else(|| name.clone())?;
                let figure = self.new_figure(group.kind, group.agent.as_ref());
                let id = self.insert(group.kind, name.clone(), at, |thing| {
                    (thing.location, thing.home, thing.figure) = (location, location, figure);
                    (thing.values, thing.colour) = (group.values[..].into(), group.colour.clone());
                });
                if let Location::Carried(carrier) = location {
                    self.figure_mut(carrier).into_iter().for_each(|figure| figure.carried.push(id));
                }
                self.news.extend(group.agent.as_ref().map(|_| News::Arrived(id, Some(number))));
            }
        }
        Ok(())
    }

    /// The `nth` of `count` parts of the world, row by row. A crowd placed so is spread evenly, and neighbours on the
    /// ground are neighbours in memory, which keeps a large one within the processor's caches.
    fn plot(&self, nth: usize, count: usize) -> Area {
        let size = self.model.size;
        let rows = ((count as f64 * size.y / size.x).sqrt() as usize).clamp(1, count);
        let (row, along) = (nth * rows / count, nth * rows % count);
        let width = rows.min(count - along) as f64 / count as f64;
        let corner = DVec2::new(along as f64 / count as f64, row as f64 / rows as f64);
        Area::Plot(corner * size, DVec2::new(width, 1.0 / rows as f64) * size)
    }

    /// `filled` counts the objects in each place so far.
    fn starting_location(
        &mut self,
        kind: KindId,
        start: &Start,
        plot: Area,
        filled: &mut BTreeMap<Id, u32>,
    ) -> Option<(DVec2, Location)> {
        let at = match start {
            Start::At(at) => *at,
            Start::Anywhere => self.free_spot(kind, plot).or_else(|| self.free_spot(kind, self.plot(0, 1)))?,
            Start::Around(centre, spread) => self.free_spot(kind, Area::Disc(*centre, *spread))?,
            Start::In(holder) => {
                let holder = self.get(self.named(holder)?)?;
                if holder.figure.is_some() {
                    return Some((holder.at, Location::Carried(holder.id)));
                }
                let spot = *filled.entry(holder.id).and_modify(|spot| *spot += 1).or_insert(0);
                return Some(self.spot(holder, spot));
            }
        };
        Some((at, Location::Ground(at)))
    }

    fn new_figure(&mut self, id: KindId, setup: Option<&AgentSetup>) -> Option<Box<Figure>> {
        let model = self.model.clone();
        let (kind, body) = (&model.kinds[id], model.kinds[id].body.as_ref()?);
        let personality = setup.and_then(|setup| setup.personality).or_else(|| {
            let turn = self.state.dealt[id].checked_rem(body.personalities.len())?;
            self.state.dealt[id] += 1;
            Some(body.personalities[turn])
        });
        Some(Box::new(Figure {
            heading: setup.and_then(|setup| setup.heading).unwrap_or_else(|| self.random() * TAU),
            ahead: DVec2::ZERO,
            sighted: None,
            speed: setup.map_or(kind.speed, |setup| setup.speed),
            senses: setup.map_or(body.senses, |setup| setup.senses),
            personality,
            carried: Vec::new(),
            in_hand: Vec::new(),
            activities: Default::default(),
            gesture: None,
            speech: None,
        }))
    }

    /// Adds an agent or an object as close to `near` as there is room, or anywhere.
    pub fn add(&mut self, kind: KindId, near: Option<DVec2>) -> Option<Id> {
        let at = match near {
            _ if self.state.things.len() >= MOST_THINGS => return None,
            None => self.free_spot(kind, self.plot(0, 1))?,
            Some(at) if self.has_room(kind, at, 0.0) => at,
            Some(at) => [1.5, 3.0, 6.0].into_iter().find_map(|spread| self.free_spot(kind, Area::Disc(at, spread)))?,
        };
        let figure = self.new_figure(kind, None);
        let is_agent = figure.is_some();
        let id = self.insert_numbered(kind, at, |thing| thing.figure = figure)?;
        self.news.extend(is_agent.then_some(News::Arrived(id, None)));
        Some(id)
    }

    /// Names are never used twice, since minds remember them.
    pub(super) fn insert_numbered(&mut self, kind: KindId, at: DVec2, setup: impl FnOnce(&mut Thing)) -> Option<Id> {
        while self.state.things.len() < MOST_THINGS {
            self.state.numbers[kind] += 1;
            let name = format!("{}{}", self.model.kinds[kind].name, self.state.numbers[kind]);
            if !self.model.named.contains_key(&name) && self.named(&name).is_none() {
                return Some(self.insert(kind, name, at, setup));
            }
        }
        None
    }

    fn free_spot(&mut self, kind: KindId, area: Area) -> Option<DVec2> {
        (0..TRIES).find_map(|attempt| {
            let (a, b) = (self.random(), self.random());
            let at = match area {
                Area::Disc(centre, spread) => centre + direction(a * TAU) * (b.sqrt() * spread),
                Area::Plot(corner, size) => corner + DVec2::new(a, b) * size,
            };
            self.has_room(kind, at, if attempt < TRIES / 2 { ELBOW_ROOM } else { 0.0 }).then_some(at)
        })
    }

    /// With a `margin`, it also keeps clear of objects that bodies could walk over.
    fn has_room(&self, kind: KindId, at: DVec2, margin: f64) -> bool {
        let kind = &self.model.kinds[kind];
        let room = kind.radius + margin;
        let bumps = kind.solid || kind.body.is_some();
        let in_the_way = |other: &Thing| {
            let matters = margin > 0.0 || (bumps && other.figure.is_some());
            matters && other.at.distance(at) < room + self.kind(other).radius
        };
        self.terrain.is_free(at, room) && !self.within(at, room + self.widest.max(margin)).any(in_the_way)
    }
}
