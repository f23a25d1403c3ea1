//! The way round a few obstacles: A* over every corner of all that is in the way.

use super::{CLEARANCE, Trip, Turns};
use crate::space::Shape;
use glam::DVec2;
use pathfinding::directed::astar::astar;
use smallvec::SmallVec;
use std::cell::Cell;

/// More obstacles are in the way than it was to try.
pub(super) struct TooMany;

/// A point that can be hashed.
type Node = [u64; 2];

fn node(point: DVec2) -> Node {
    point.to_array().map(f64::to_bits)
}

fn point(node: &Node) -> DVec2 {
    node.map(f64::from_bits).into()
}

fn micrometres(metres: f64) -> u64 {
    (metres * 1e6) as u64
}

pub(super) fn find(trip: &Trip, most: usize) -> Result<Option<Turns>, TooMany> {
    let (mut known, gave_up) = (Vec::new(), Cell::new(false));
    let found = astar(
        &node(trip.from),
        |here| {
            let turns = next_turns(trip, point(here), &mut known, most);
            gave_up.set(turns.is_err());
            // Any node will end the search.
            turns.unwrap_or_default()
        },
        |here| micrometres(trip.least_from(point(here))),
        |here| gave_up.get() || trip.ends.contains(&point(here)),
    );
    if gave_up.get() {
        return Err(TooMany);
    }
    Ok(found.map(|(nodes, _)| nodes.iter().skip(1).rev().map(point).collect()))
}

/// The ends in a straight line from `here`, and such corners of whatever hides the others.
fn next_turns(trip: &Trip, here: DVec2, known: &mut Vec<Shape>, most: usize) -> Result<Vec<(Node, u64)>, TooMany> {
    let (mut open, mut turns) = (trip.ends.to_vec(), Vec::new());
    let mut is_met = SmallVec::<[bool; 32]>::new();
    while let Some(there) = open.pop() {
        let mut clear = trip.terrain.is_inside(there, trip.radius);
        let too_many = trip.terrain.any_in_the_way(here, there, trip.radius, |barrier| {
            clear = false;
            let number = known.iter().position(|shape| *shape == barrier.shape).unwrap_or_else(|| {
                known.push(barrier.shape);
                known.len() - 1
            });
            if number >= most {
                return true;
            }
            is_met.resize(known.len(), false);
            if !std::mem::replace(&mut is_met[number], true) {
                open.extend(barrier.shape.grown(trip.radius + CLEARANCE).corners());
            }
            false
        });
        if too_many {
            return Err(TooMany);
        }
        if clear {
            turns.push((node(there), micrometres(here.distance(there))));
        }
    }
    // Ties must not depend on the order in which the grid was filled.
    turns.sort_unstable();
    Ok(turns)
}
