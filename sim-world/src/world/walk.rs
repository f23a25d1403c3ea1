//! Walking: where to, by which path, and each step past the others.

use super::thing::Walk;
use super::{Figure, Id, Location, Reason, Target, Thing, World};
use crate::scenario::model::{Action, ActionId, Motion};
use crate::space::{Lane, Shape, angle_of, direction, wrapped};
use glam::DVec2;
use smallvec::SmallVec;
use std::f64::consts::{FRAC_PI_2, FRAC_PI_6, PI, TAU};

/// A walk to a thing ends this far from its edge.
const STAND_OFF: f64 = 0.2;
/// The share of an open place's radius that counts as its middle.
const INNER: f64 = 0.25;
/// Near enough counts as there.
const SLACK: f64 = 0.05;
/// Seconds without getting closer, after which a walk to a target fails.
const PATIENCE: f64 = 4.0;
/// Likewise for a walk to a spot of the body's own choosing, which just ends.
const WHIM: f64 = 0.7;
/// Radians a second.
const TURNING: f64 = 10.0;
/// Radians that are not worth a turn.
const ALIGNED: f64 = 1e-9;
/// Ways round another figure, in twelfths of a turn to the favoured side.
const SWERVES: [f64; 9] = [1.0, 2.0, 3.0, 4.0, -1.0, -2.0, -3.0, 5.0, -4.0];

pub(super) enum Stride {
    To(DVec2),
    Wait,
    Arrived,
}

/// Whether it is known to need no turn.
fn faces(figure: &Figure, towards: DVec2) -> bool {
    figure.ahead.perp_dot(towards).abs() < 0.4 * ALIGNED * figure.ahead.dot(towards)
}

impl World {
    /// The circle that one must get to for a target. What lies in a place is reached from the edge of that place.
    #[inline]
    pub(super) fn extent(&self, target: Target) -> Result<(DVec2, f64), Reason> {
        let thing = match target {
            Target::Thing(id) => self.get(id).ok_or("gone")?,
            Target::Spot(at) => return Ok((at, 0.0)),
            Target::None => return Err("gone".into()),
        };
        // A place lies on the ground.
        let thing = if let Location::In(place, _) = thing.location { self.get(place).ok_or("gone")? } else { thing };
        Ok((self.position(thing), self.kind(thing).radius))
    }

    /// The circle that a walk ends at. One goes well into a place that is not solid.
    #[inline]
    fn destination(&self, target: Target) -> Result<(DVec2, f64), Reason> {
        let (at, size) = self.extent(target)?;
        let kind = target.thing().and_then(|id| self.get(id)).map(|thing| self.kind(thing));
        Ok((at, if kind.is_some_and(|kind| kind.place && !kind.solid) { size * INNER } else { size }))
    }

    pub(super) fn set_out(
        &mut self,
        agent: Id,
        heading: f64,
        action: ActionId,
        target: Target,
    ) -> Result<Walk, Reason> {
        let dice = [self.random(), self.random()];
        let (me, action) = (self.get(agent).ok_or("gone")?, &self.model.actions[action]);
        let goal = match action.motion {
            Some(Motion::Away) => self.refuge(me, self.extent(target)?.0, action.distance),
            Some(Motion::Aside) => self.sidestep(me, self.extent(target)?.0, action.distance, dice[0]),
            Some(Motion::Wander) => self.stroll(me, heading, action.distance, dice),
            _ => self.extent(target)?.0,
        };
        Ok(Walk { goal, turns: SmallVec::new(), side: 1.0, best: f64::MAX, stalled: 0, lane: Lane::default() })
    }

    /// The seconds that a walk takes if nothing is in its way, and its target stays.
    pub(super) fn least_walking_time(
        &self,
        me: &Thing,
        speed: f64,
        action: &Action,
        target: Target,
        walk: &Walk,
    ) -> f64 {
        let aim = self.destination(target).ok().filter(|_| action.motion == Some(Motion::To));
        let gap = aim.filter(|(_, size)| *size > 0.0).map_or(0.0, |(_, size)| size + self.kind(me).radius + STAND_OFF);
        (me.at.distance(walk.goal) - gap).max(0.0) / (speed * action.pace)
    }

    /// As far as `me` can go straight at this angle, up to `distance`.
    fn open_ground(&self, me: &Thing, angle: f64, distance: f64) -> DVec2 {
        let (radius, onward) = (self.kind(me).radius, direction(angle));
        let mut ends = (1..=6).rev().map(|sixths| me.at + onward * (distance * f64::from(sixths) / 6.0));
        ends.find(|&end| self.terrain.is_passable(me.at, end, radius + SLACK / 4.0)).unwrap_or(me.at)
    }

    fn refuge(&self, me: &Thing, threat: DVec2, distance: f64) -> DVec2 {
        let away = angle_of(me.at - threat);
        let ends = (0..16).map(|step| self.open_ground(me, away + f64::from(step) * TAU / 16.0, distance));
        // Counting the midpoint keeps the way from leading past the threat.
        let safety = |end: &DVec2| end.distance(threat) + end.midpoint(me.at).distance(threat);
        ends.max_by(|a, b| safety(a).total_cmp(&safety(b))).unwrap_or(me.at)
    }

    fn sidestep(&self, me: &Thing, threat: DVec2, distance: f64, die: f64) -> DVec2 {
        let across = angle_of(me.at - threat) + FRAC_PI_2.copysign(die - 0.5);
        let [one, other] = [across, across + PI].map(|angle| self.open_ground(me, angle, distance));
        if one.distance(me.at) + SLACK >= other.distance(me.at) { one } else { other }
    }

    /// Mostly onward, turning further the less room there is.
    fn stroll(&self, me: &Thing, heading: f64, distance: f64, dice: [f64; 2]) -> DVec2 {
        let (veer, length) = ((dice[0] - 0.5) * PI, distance * (0.4 + 0.6 * dice[1]));
        let way =
            |step: u32| self.open_ground(me, heading + veer + (f64::from(step) * TAU / 9.0).copysign(veer), length);
        let roomy = |share: f64| (0..9).map(way).find(|end| end.distance(me.at) >= length * share);
        roomy(0.6).or_else(|| roomy(0.1)).unwrap_or(me.at)
    }

    #[inline]
    pub(super) fn stride(
        &self,
        me: &Thing,
        speed: f64,
        action: &Action,
        target: Target,
        walk: &mut Walk,
    ) -> Result<Stride, Reason> {
        let (radius, aimed) = (self.kind(me).radius, action.motion == Some(Motion::To));
        let (goal, size) = if aimed { self.destination(target)? } else { (walk.goal, 0.0) };
        let widest_gap = size + radius + STAND_OFF;
        let leads_there = self.terrain.is_known(me.at, goal, &walk.lane);
        let gap = || if size == 0.0 && (leads_there || self.terrain.is_free(goal, radius)) { 0.0 } else { widest_gap };
        let distance = me.at.distance(goal);
        let stalled = if walk.stalled == 0 { 0.0 } else { self.model.seconds(walk.stalled) };
        // Somebody may be standing on the very spot.
        let settles = stalled > WHIM && (!aimed || (size == 0.0 && distance < 3.0 * self.widest));
        let is_near = distance <= widest_gap + SLACK && distance <= gap() + SLACK;
        if settles || (is_near && self.terrain.is_visible(me.at, goal)) {
            return Ok(Stride::Arrived);
        }
        if stalled > PATIENCE {
            return Err("blocked".into());
        }
        if goal != walk.goal && goal.distance(walk.goal) > distance / 8.0 {
            (walk.goal, walk.best) = (goal, f64::MAX);
            walk.turns.clear();
        }
        let Some(next) = self.next_turn(me, goal, gap, walk) else {
            return if aimed { Err("no_path".into()) } else { Ok(Stride::Arrived) };
        };
        self.mark_progress(me.at, walk);
        Ok(self.step(me, next, speed * action.pace * self.model.seconds(1), walk).map_or(Stride::Wait, Stride::To))
    }

    /// Cuts corners that have come into view, and finds a new path if the old one no longer serves.
    #[inline(always)]
    fn next_turn(&self, me: &Thing, goal: DVec2, gap: impl Fn() -> f64, walk: &mut Walk) -> Option<DVec2> {
        let radius = self.kind(me).radius;
        let is_open = |to: DVec2| self.terrain.is_passable(me.at, to, radius);
        while matches!(walk.turns[..], [.., after, _] if is_open(after)) {
            walk.turns.pop();
        }
        let serves = |&next: &DVec2| next != me.at && self.terrain.stays_passable(me.at, next, radius, &mut walk.lane);
        if !walk.turns.last().is_some_and(serves) {
            walk.turns = self.terrain.path(me.at, goal, gap(), radius)?;
        }
        walk.turns.last().copied()
    }

    #[inline(always)]
    fn mark_progress(&self, at: DVec2, walk: &mut Walk) {
        let (left, _) = walk.turns.iter().rev().fold((0.0, at), |(sum, from), &to| (sum + from.distance(to), to));
        if left < walk.best - 1e-6 {
            (walk.best, walk.stalled) = (left, 0);
            return;
        }
        walk.stalled += 1;
        if walk.stalled == self.model.ticks(PATIENCE / 2.0) {
            walk.side = -walk.side;
        }
    }

    /// The step nearest to straight on that ends clear of obstacles and figures.
    #[inline(always)]
    fn step(&self, me: &Thing, next: DVec2, length: f64, walk: &mut Walk) -> Option<DVec2> {
        let (radius, ahead) = (self.kind(me).radius, me.at.move_towards(next, length));
        let bumps = |to| {
            self.index.any_body_around(me.id.slot, radius + self.widest + length + SLACK, |slot| {
                let other =
                    self.in_slot(slot).map(|it| Shape::Circle { centre: it.at, radius: radius + self.kind(it).radius });
                other.is_some_and(|other| other.crosses(me.at, to) && !other.contains(me.at))
            })
        };
        if !bumps(ahead) {
            if self.terrain.is_known(me.at, next, &walk.lane) {
                walk.lane.advance(ahead);
                return Some(ahead);
            } else if self.terrain.is_passable(me.at, ahead, radius) {
                return Some(ahead);
            }
        }
        let (swerve, to) = SWERVES.into_iter().find_map(|swerve| {
            let to = me.at + direction(swerve * walk.side * FRAC_PI_6).rotate(ahead - me.at);
            (!bumps(to) && self.terrain.is_passable(me.at, to, radius)).then_some((swerve, to))
        })?;
        if swerve < 0.0 {
            walk.side = -walk.side;
        }
        Some(to)
    }

    #[inline]
    pub(super) fn step_to(&mut self, agent: Id, to: DVec2) {
        let Some(me) = self.get_mut(agent) else { return };
        let (step, is_facing) = (to - me.at, me.figure.as_ref().is_some_and(|figure| faces(figure, to - me.at)));
        if !is_facing {
            self.turn_to(agent, to);
        }
        self.state.walked += step.length();
        self.shift(agent, to);
    }

    pub(super) fn turn_to(&mut self, agent: Id, point: DVec2) {
        let Some(Thing { at, figure: Some(figure), .. }) = self.get_mut(agent) else { return };
        let towards = point - *at;
        if point == *at || faces(figure, towards) {
            return;
        }
        let turn = wrapped(angle_of(towards) - figure.heading);
        if turn.abs() < 0.4 * ALIGNED {
            figure.ahead = towards;
        } else if turn.abs() > ALIGNED {
            let most = TURNING * self.model.seconds(1);
            self.turn_by(agent, turn.clamp(-most, most));
        }
    }

    pub(super) fn turn_by(&mut self, agent: Id, angle: f64) {
        if let Some(figure) = self.figure_mut(agent) {
            (figure.heading, figure.ahead) = (wrapped(figure.heading + angle), DVec2::ZERO);
            self.changed = true;
        }
    }
}
