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

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn the_index_finds_each_point_in_range_once(
        steps in prop::collection::vec((0..60_usize, any_point(), any_length(), 0..4), 1..200),
    ) {
        let (mut index, mut points) = (Index::new(SIZE, 0), BTreeMap::new());
        for (number, at, range, die) in steps {
            if die == 0 {
                index.remove(number);
                points.remove(&number);
            } else {
                index.put(number, at);
                points.insert(number, at);
            }
            let mut found: Vec<usize> = index.near(at, range * 4.0).collect();
            found.sort_unstable();
            let near = points.iter().filter(|(_, there)| there.distance(at) <= range * 4.0);
            prop_assert_eq!(found, near.map(|(number, _)| *number).collect::<Vec<_>>());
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
            }
        }
    }
}
