//! The way through many obstacles: A* that finds its edges by casting rays.
//!
//! From each turn, a ray goes to the goal. What it hits offers the corners at its two sides, and a leg to each waits in
//! the queue unchecked. A leg that proves blocked offers the corners of what blocks it. One that proves clear makes a
//! new turn, and the ray that grazes its obstacle goes on to whatever stands behind. A turn looks only into the shadow
//! of its obstacle, since the turn before it has a shorter way to all else. So a turn costs a few short rays,
//! however many obstacles there are.

use super::enclosure::Enclosure;
use super::{CLEARANCE, Trip, Turns};
use crate::space::Shape;
use crate::space::shape::Key;
use glam::DVec2;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Metres that are more than any rounding.
const HAIR: f64 = 1e-6;

#[derive(Clone, Copy)]
struct Turn {
    at: DVec2,
    before: u32,
    walked: f64,
    /// The directions between which it looks, from right to left. The start looks all round, as does a turn in
    /// a narrow gap.
    view: Option<[DVec2; 2]>,
}

impl Turn {
    fn faces(&self, point: DVec2) -> bool {
        let towards = point - self.at;
        self.view.is_none_or(|[right, left]| right.perp_dot(towards) >= 0.0 && towards.perp_dot(left) >= 0.0)
    }
}

/// An obstacle that the scan has met.
struct Obstacle {
    /// Where the figure's centre cannot be.
    solid: Shape,
    /// The same with room for its corners.
    rim: Shape,
    corners: SmallVec<[DVec2; 8]>,
}

/// Where a leg goes. Ends, obstacles and their corners go by their numbers.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Aim {
    /// The leg is known to be clear.
    End(u8),
    Round {
        obstacle: u32,
        corner: u8,
    },
    /// Through the narrow gap to another obstacle.
    Squeeze {
        obstacle: u32,
        corner: u8,
        other: u32,
    },
}

/// Which way a path goes round a corner.
#[derive(PartialEq, Eq, Hash)]
enum Bend {
    Left,
    Right,
    Any,
}

pub(super) struct Scan<'a> {
    trip: &'a Trip<'a>,
    obstacles: Vec<Obstacle>,
    numbers: FxHashMap<Key, u32>,
    turns: Vec<Turn>,
    /// Legs: the least length of a path that takes one, its turn and its aim. The bits of a length sort as it does.
    queue: BinaryHeap<Reverse<(u64, u32, Aim)>>,
    /// Which turn has been offered the corners of which obstacle.
    met: FxHashSet<(u32, u32)>,
    /// The turn with the shortest way so far, for each obstacle and corner.
    rivals: FxHashMap<(u32, u8, Bend), u32>,
    /// The measure of its work.
    pub rays: usize,
    /// It has proved that there is no way.
    pub is_shut: bool,
}

impl<'a> Scan<'a> {
    pub fn new(trip: &'a Trip<'a>) -> Self {
        let (obstacles, numbers, turns, queue, met, rivals) = Default::default();
        Self { trip, obstacles, numbers, turns, queue, met, rivals, rays: 0, is_shut: false }
    }

    pub fn find(&mut self) -> Option<Turns> {
        let mut enclosure = Enclosure::new(self.trip);
        self.add_turn(Turn { at: self.trip.from, before: 0, walked: 0.0, view: None }, &[]);
        while let Some(Reverse((_, turn, aim))) = self.queue.pop() {
            match aim {
                Aim::End(_) => {
                    let back = std::iter::successors(Some(turn), |&turn| Some(self.turn(turn).before));
                    let turns = back.take_while(|&turn| turn > 0).map(|turn| self.turn(turn).at);
                    return Some([self.point(aim)].into_iter().chain(turns).collect());
                }
                Aim::Round { obstacle, corner } => self.go_round(turn, obstacle, corner),
                Aim::Squeeze { obstacle, corner, other } => self.squeeze(turn, obstacle, corner, other),
            }
            // Without this, only a visit to every corner of the world would show that there is no way.
            if enclosure.advance() == Some(true) {
                self.is_shut = true;
                return None;
            }
        }
        self.is_shut = std::iter::from_fn(|| enclosure.advance()).any(|is_shut| is_shut);
        None
    }

    fn turn(&self, number: u32) -> &Turn {
        &self.turns[number as usize]
    }

    fn obstacle(&self, number: u32) -> &Obstacle {
        &self.obstacles[number as usize]
    }

    fn point(&self, aim: Aim) -> DVec2 {
        match aim {
            Aim::End(end) => self.trip.ends[usize::from(end)],
            Aim::Round { obstacle, corner } | Aim::Squeeze { obstacle, corner, .. } => {
                self.obstacle(obstacle).corners[usize::from(corner)]
            }
        }
    }

    fn number(&mut self, shape: Shape) -> u32 {
        *self.numbers.entry(shape.key()).or_insert_with(|| {
            let (solid, wide) = (shape.grown(self.trip.radius), shape.grown(self.trip.radius + CLEARANCE));
            self.obstacles.push(Obstacle { solid, rim: wide.with_corners(), corners: wide.corners() });
            self.obstacles.len() as u32 - 1
        })
    }

    /// The first obstacle on a line, and the share of the line before it.
    fn cast(&mut self, from: DVec2, to: DVec2) -> Option<(u32, f64)> {
        self.rays += 1;
        let (shape, share) = self.trip.terrain.first_in_the_way(from, to, self.trip.radius)?;
        Some((self.number(shape), share))
    }

    /// What a ray hits and where, or else where it leaves the world.
    fn look(&mut self, from: DVec2, onward: DVec2) -> (Option<u32>, DVec2) {
        let ray = onward * self.trip.terrain.room_ahead(from, onward);
        self.cast(from, from + ray).map_or((None, from + ray), |(hit, share)| (Some(hit), from + ray * share))
    }

    /// `bounds` are the obstacles at the edges of its view.
    fn add_turn(&mut self, turn: Turn, bounds: &[u32]) {
        let (number, mut blocker) = (self.turns.len() as u32, None);
        self.turns.push(turn);
        bounds.iter().for_each(|&obstacle| self.meet(number, obstacle));
        for (&to, end) in self.trip.ends.iter().zip(0..).filter(|(to, _)| turn.faces(**to)) {
            if blocker.is_none_or(|blocker| !self.obstacle(blocker).solid.crosses(turn.at, to)) {
                match self.cast(turn.at, to) {
                    Some((hit, _)) => self.meet(number, *blocker.insert(hit)),
                    None => self.offer(number, Aim::End(end)),
                }
            }
        }
    }

    /// Offers the corners that stand beside an obstacle's outline.
    fn meet(&mut self, number: u32, obstacle: u32) {
        if !self.met.insert((number, obstacle)) {
            return;
        }
        let (turn, &Obstacle { solid, ref corners, .. }) = (*self.turn(number), self.obstacle(obstacle));
        let [right, left] = [1.0, -1.0].map(|side| solid.tangent(turn.at, side) - turn.at);
        for corner in 0..corners.len() as u8 {
            let to = self.point(Aim::Round { obstacle, corner });
            let is_beside = right.perp_dot(to - turn.at) <= 0.0 || left.perp_dot(to - turn.at) >= 0.0;
            if is_beside && to != turn.at && turn.faces(to) {
                self.offer(number, Aim::Round { obstacle, corner });
            }
        }
    }

    fn offer(&mut self, turn: u32, aim: Aim) {
        let (&Turn { at, walked, .. }, to) = (self.turn(turn), self.point(aim));
        let least = walked + at.distance(to) + self.trip.least_from(to);
        self.queue.push(Reverse((least.to_bits(), turn, aim)));
    }

    /// A turn that has as short a way to this corner.
    fn rival(&self, corner: &(u32, u8, Bend), walked: f64) -> Option<&Turn> {
        self.rivals.get(corner).map(|&rival| self.turn(rival)).filter(|rival| rival.walked < walked + HAIR)
    }

    /// Tries the leg from the turn `before` to this corner.
    fn go_round(&mut self, before: u32, obstacle: u32, corner: u8) {
        let (from, at) = (*self.turn(before), self.point(Aim::Round { obstacle, corner }));
        let (solid, leg) = (self.obstacle(obstacle).solid, at - from.at);
        let (walked, inward) = (from.walked + leg.length(), solid.centre() - at);
        let side = leg.perp_dot(inward).signum();
        let way_round = (obstacle, corner, if side > 0.0 { Bend::Left } else { Bend::Right });
        if let Some(rival) = self.rival(&way_round, walked) {
            // No shortest path crosses the rival's last leg, which may cut off the rest of the view.
            let source = self.turn(rival.before).at;
            if (from.faces(source) || side * leg.perp_dot(source - from.at) > -HAIR)
                && let (Some(hit), _) = self.look(from.at, leg.normalize())
            {
                self.meet(before, hit);
            }
            return;
        }
        if let Some((blocker, _)) = self.cast(from.at, at) {
            self.meet(before, blocker);
            return self.try_gap(before, obstacle, blocker);
        }

        let edge = solid.tangent(from.at, side);
        let onward = (edge - from.at).try_normalize().unwrap_or(inward.normalize().perp() * -side);
        let edge = edge - onward.perp() * side * HAIR;
        let (behind, horizon) = self.look(edge, onward);
        // Corners stand off their obstacles, so some lie on the other side of the shadow's edge.
        let grazed = self.trip.terrain.grazed(edge, horizon, self.trip.radius + CLEARANCE + HAIR);
        let bounds: SmallVec<[u32; 8]> = grazed.into_iter().map(|shape| self.number(shape)).chain(behind).collect();
        bounds.iter().for_each(|&bound| self.meet(before, bound));
        if horizon != edge && self.trip.terrain.is_inside(at, self.trip.radius) {
            let view = Some(if side > 0.0 { [horizon - at, inward] } else { [inward, horizon - at] });
            self.rivals.insert(way_round, self.turns.len() as u32);
            self.add_turn(Turn { at, before, walked, view }, &bounds);
        }
    }

    /// Two obstacles may leave a gap in which there is no room for their corners. Those next to it may lead through.
    fn try_gap(&mut self, turn: u32, one: u32, another: u32) {
        let (&Turn { at, walked, .. }, [a, b]) = (self.turn(turn), [one, another].map(|it| self.obstacle(it)));
        let Some(gap) = a.rim.overlap(b.rim).filter(|_| a.solid.overlap(b.solid).is_none()) else { return };
        for (obstacle, other) in [(one, another), (another, one)] {
            let mut corners: SmallVec<[_; 8]> = self.obstacle(obstacle).corners.iter().copied().zip(0..).collect();
            corners.sort_by(|(a, _), (b, _)| a.distance_squared(gap).total_cmp(&b.distance_squared(gap)));
            for &(to, corner) in &corners[..3] {
                if self.rival(&(obstacle, corner, Bend::Any), walked + at.distance(to)).is_none() {
                    self.offer(turn, Aim::Squeeze { obstacle, corner, other });
                }
            }
        }
    }

    /// As [`go_round`](Self::go_round), for a corner from which a path may go on in any direction.
    fn squeeze(&mut self, before: u32, obstacle: u32, corner: u8, other: u32) {
        let (from, at) = (*self.turn(before), self.point(Aim::Round { obstacle, corner }));
        let (walked, corner) = (from.walked + from.at.distance(at), (obstacle, corner, Bend::Any));
        if self.rival(&corner, walked).is_some() || !self.trip.terrain.is_inside(at, self.trip.radius) {
            return;
        }
        if let Some((blocker, _)) = self.cast(from.at, at) {
            return self.meet(before, blocker);
        }
        let turn = self.turns.len() as u32;
        self.rivals.insert(corner, turn);
        self.add_turn(Turn { at, before, walked, view: None }, &[obstacle, other]);
        self.try_gap(turn, obstacle, other);
    }
}
