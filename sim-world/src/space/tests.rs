//! The grids against a search of everything, while they grow, wrap round and lose entries.

use super::{Barrier, Index, Shape, Terrain};
use glam::DVec2;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::collections::BTreeMap;

const SIZE: DVec2 = DVec2::new(900.0, 400.0);

fn any_point() -> impl Strategy<Value = DVec2> {
    (-5.0..SIZE.x + 5.0, -5.0..SIZE.y + 5.0).prop_map(DVec2::from)
}

fn any_length() -> impl Strategy<Value = f64> {
    prop_oneof![8 => 0.1..20.0, 1 => 20.0..500.0]
}

fn sorted(numbers: impl IntoIterator<Item = usize>) -> Vec<usize> {
    let mut numbers = Vec::from_iter(numbers);
    numbers.sort_unstable();
    numbers
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn the_index_finds_each_point_in_range_once(
        steps in prop::collection::vec((0..60_usize, any_point(), any_length(), 0..12), 1..300),
    ) {
        // By number: where it is, and in which step it was entered. The even numbers are bodies.
        let (mut index, mut points) = (Index::new(SIZE, 0, 6.0), BTreeMap::<usize, (DVec2, usize)>::new());
        let mut companies = BTreeMap::new();
        for (step, (number, far, range, die)) in steps.into_iter().enumerate() {
            let at = match (points.get_mut(&number), die) {
                (Some(_), 0) => {
                    index.remove(number);
                    points.remove(&number);
                    far
                }
                (Some((at, _)), _) => {
                    *at = if die == 1 { far } else { *at + (far / SIZE - 0.5) * 3.0 };
                    index.shift(number, *at);
                    *at
                }
                (None, _) => {
                    index.insert(number, far / 30.0, number % 2 == 0);
                    points.entry(number).or_insert((far / 30.0, step)).0
                }
            };
            let within = |at: DVec2, range| points.iter().filter(move |(_, (there, _))| there.distance(at) <= range);
            prop_assert!(sorted(index.near(at, range)).iter().eq(within(at, range).map(|(number, _)| number)));
            for (&body, &(at, entered)) in points.iter().filter(|(number, _)| *number % 2 == 0) {
                // The first is served by the lists.
                for range in [6, 9] {
                    let others = within(at, f64::from(range)).filter(|(number, _)| **number != body);
                    let mut found = Vec::new();
                    index.around(body, range.into(), |number| found.push(number));
                    prop_assert!(sorted(found).iter().eq(others.clone().map(|(number, _)| number)));
                    let has_body = others.clone().any(|(number, _)| number % 2 == 0);
                    prop_assert_eq!(index.any_body_around(body, range.into(), |_| true), has_body);
                    let who = sorted(others.map(|(_, (_, entered))| *entered));
                    let known = companies.entry((entered, range, index.company(body, range.into())));
                    prop_assert_eq!(&*known.or_insert(who.clone()), &who);
                }
            }
        }
    }

    #[test]
    fn the_terrain_stops_a_ray_wherever_a_barrier_does(
        steps in prop::collection::vec((any_point(), any_length(), any_point(), 0..4), 1..150),
    ) {
        let (mut terrain, mut barriers) = (Terrain::new(SIZE, []), Vec::<Barrier>::new());
        for (at, length, from, die) in steps {
            let shape = match die {
                0 if !barriers.is_empty() => {
                    let gone = barriers.swap_remove(length as usize % barriers.len());
                    terrain.remove(&gone);
                    gone.shape
                }
                1 => Shape::Circle { centre: at, radius: length / 4.0 },
                _ => Shape::Rect { min: at, max: at + DVec2::new(length, 1.0) },
            };
            if die > 0 {
                barriers.push(Barrier { shape, tall: true });
                terrain.insert(Barrier { shape, tall: true });
            }
            for (from, to) in [(from, at), shape.bounds(), (from, from + length)] {
                let stopped = barriers.iter().any(|barrier| barrier.shape.crosses(from, to));
                prop_assert_eq!(terrain.is_visible(from, to), !stopped);
                let shapes = barriers.iter().map(|barrier| barrier.shape.grown(0.5));
                let first = shapes.filter(|shape| shape.crosses(from, to)).map(|shape| shape.entry(from, to));
                let found = terrain.first_in_the_way(from, to, 0.5).map(|(_, share)| share);
                prop_assert_eq!(found, first.reduce(f64::min));
            }
        }
    }
}
