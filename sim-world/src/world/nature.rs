//! What happens without anybody's doing: time passes, values drift, thrown things fly and rules fire.

use super::{Id, Location, Roles, Thing, World};
use crate::scenario::model::{Kind, KindId, Model, Rule, Timing, Value};
use crate::scenario::phrase::{Quantity, Who};
use std::collections::BTreeSet;

/// Hours over which dawn and dusk fade.
const TWILIGHT: f64 = 1.5;

pub(crate) struct Clock {
    /// From 1.
    pub day: u64,
    /// From 0 up to 24.
    pub hour: f64,
    pub daylight: bool,
    /// From 0 to 1.
    pub light: f64,
}

/// Tells whether any value moved.
fn drift(declared: &[Value], values: &mut [f64], seconds: f64) -> bool {
    let mut moved = false;
    for (spec, value) in declared.iter().zip(values) {
        let new = (*value + spec.rate * seconds).clamp(spec.min, spec.max);
        moved |= std::mem::replace(value, new) != new;
    }
    moved
}

fn drifts(kind: &Kind) -> bool {
    kind.values.iter().any(|value| value.rate != 0.0)
}

/// Whether the rule can begin to hold of a thing only when that comes, or when an effect sets one of its values.
pub(super) fn reads_only_it(model: &Model, rule: &Rule) -> bool {
    let is_own = |side| matches!(side, Quantity::Number(_) | Quantity::Value(Some(Who::It), _));
    rule.timing == Timing::Change
        && rule.of.is_some_and(|class| !model.kinds.iter().any(|kind| kind.is(class) && drifts(kind)))
        && rule.when.iter().all(|comparison| is_own(comparison.left) && is_own(comparison.right))
}

impl World {
    pub fn clock(&self) -> Option<Clock> {
        let day = self.model.day?;
        let hours = day.start + self.seconds() * 24.0 / day.length;
        let hour = hours % 24.0;
        let light = ((hour - day.dawn).min(day.dusk - hour) / TWILIGHT + 0.5).clamp(0.0, 1.0);
        Some(Clock { day: (hours / 24.0) as u64 + 1, hour, daylight: (day.dawn..day.dusk).contains(&hour), light })
    }

    /// Begins the next tick.
    pub fn advance(&mut self) {
        let model = self.model.clone();
        self.state.tick += 1;
        let (tick, claims) = (self.state.tick, self.state.claims.len());
        self.state.claims.retain(|_, (_, lapses)| *lapses > tick);
        self.changed |= self.state.claims.len() < claims || model.day.is_some() || model.reads_time;
        self.changed |= drift(&model.values, &mut self.state.values, model.seconds(1));
        if std::mem::take(&mut self.unclamped) || model.kinds.iter().any(drifts) {
            for thing in self.state.things.iter_mut() {
                self.changed |= drift(&model.kinds[thing.kind].values, &mut thing.values, model.seconds(1));
            }
        }
        let flying: Vec<Id> = self.flying.iter().filter_map(|&slot| Some(self.state.things.get(slot)?.id)).collect();
        flying.into_iter().for_each(|missile| self.fly(missile));
    }

    /// Ends the tick, after the actions, so that minds sense what follows from an action together with its report.
    pub fn conclude(&mut self) {
        let model = self.model.clone();
        for (number, rule) in model.rules.iter().enumerate() {
            (0..self.turns(rule)).for_each(|_| self.follow(number, rule));
        }
    }

    /// A thrown thing is gone once it has landed or struck a wall.
    fn fly(&mut self, missile: Id) {
        let model = self.model.clone();
        let Some(&Thing { at, kind, location: Location::Flying { to, target }, .. }) = self.get(missile) else {
            return;
        };
        let kind = &model.kinds[kind];
        let next = at.move_towards(to, kind.speed * model.seconds(1));
        if !self.terrain.is_visible(at, next) {
            return self.remove(missile);
        }
        self.shift(missile, next);
        if next == to {
            let is_there =
                |victim: &Thing| self.position(victim).distance(to) <= self.kind(victim).radius + kind.radius;
            if self.get(target).is_some_and(is_there) {
                self.apply(&kind.hit, &Roles { target: Some(target), ..Roles::it(Some(missile)) });
            }
            self.remove(missile);
        }
    }

    /// How often a rule is due in this tick.
    fn turns(&self, rule: &Rule) -> u64 {
        let tick = self.state.tick;
        match (rule.timing, self.model.crowd.filter(|_| rule.of.is_none())) {
            (Timing::Change, _) => 1,
            (Timing::Once(at), _) => u64::from(tick == at),
            (Timing::Every { first, period }, None) => {
                u64::from(tick >= first && (tick - first).is_multiple_of(period))
            }
            // Each plot has a turn. They are spread over the period, so that no tick bears them all.
            (Timing::Every { first, period }, Some(crowd)) => {
                let had_by = |tick: u64| {
                    let ticks = u128::from((tick + period).saturating_sub(first));
                    ticks * crowd.count as u128 / (u128::from(period) * crowd.in_a_plot as u128)
                };
                (had_by(tick) - had_by(tick - 1)) as u64
            }
        }
    }

    /// This thing is new, or one of its values is set.
    pub(super) fn note_values(&mut self, id: Id, kind: KindId) {
        for (rule, touched) in self.model.rules.iter().zip(&mut self.touched) {
            if let Some(touched) = touched.as_mut().filter(|_| rule.of.is_some_and(|it| self.model.kinds[kind].is(it)))
            {
                touched.push(id);
            }
        }
    }

    fn follow(&mut self, number: usize, rule: &Rule) {
        let held = std::mem::take(&mut self.state.holding[number]);
        let touched = self.touched[number].as_mut().map(std::mem::take);
        let holds = |it: &Option<Id>| self.holds(&rule.when, &Roles::it(*it));
        let holding: BTreeSet<_> = match touched {
            Some(touched) => {
                let things = touched.into_iter().chain(held.iter().flatten().copied()).filter_map(|id| self.get(id));
                things.map(|thing| Some(thing.id)).filter(holds).collect()
            }
            None => self.subjects(rule.of).filter(holds).collect(),
        };
        for &it in holding.difference(&held) {
            // The effects for one thing may end the condition for the next.
            if self.holds(&rule.when, &Roles::it(it)) {
                self.apply(&rule.effects, &Roles::it(it));
            }
        }
        if rule.timing == Timing::Change {
            // A condition that its own effects ended fires again if it is back in the next tick.
            let still = holding.into_iter().filter(|&it| self.holds(&rule.when, &Roles::it(it))).collect();
            self.state.holding[number] = still;
        }
    }

    /// Each thing of a class; or without one, nothing in particular, once.
    pub(super) fn subjects(&self, class: Option<usize>) -> impl Iterator<Item = Option<Id>> {
        let members = class.map(|class| {
            let fits: Vec<bool> = self.model.kinds.iter().map(|kind| kind.is(class)).collect();
            let slots =
                self.kinds.iter().enumerate().filter(move |(_, kind)| kind.is_some_and(|kind| fits[kind as usize]));
            let things = &self.state.things;
            slots.inspect(|(slot, _)| things.prefetch(slot + 12)).filter_map(|(slot, _)| things.get(slot))
        });
        members.into_iter().flatten().map(|thing| Some(thing.id)).chain(class.is_none().then_some(None))
    }
}
