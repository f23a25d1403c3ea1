use super::*;
use crate::space::{Barrier, Shape};
use pathfinding::directed::bfs::bfs;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

fn wall(x: f64, y: f64, width: f64, height: f64) -> Barrier {
    let min = DVec2::new(x, y);
    Barrier { shape: Shape::Rect { min, max: min + DVec2::new(width, height) }, tall: true }
}

fn terrain(barriers: impl IntoIterator<Item = Barrier>) -> Terrain {
    Terrain::new(DVec2::splat(20.0), barriers)
}

#[test]
fn the_way_round_a_wall_is_by_its_nearer_end() {
    let path = terrain([wall(9.0, 2.0, 2.0, 10.0)]).path(DVec2::new(5.0, 10.0), DVec2::new(15.0, 10.0), 0.0, 0.48);
    assert_eq!(path.unwrap()[..], [DVec2::new(15.0, 10.0), DVec2::new(11.5, 12.5), DVec2::new(8.5, 12.5)]);
}

#[test]
fn a_gap_lets_the_slim_through_and_stops_the_stout() {
    let terrain = terrain([wall(9.0, 0.0, 1.0, 5.0), wall(9.0, 6.0, 1.0, 14.0)]);
    let (from, to) = (DVec2::new(5.0, 15.0), DVec2::new(15.0, 15.0));
    assert!(terrain.path(from, to, 0.0, 0.4).is_some());
    assert!(terrain.path(from, to, 0.0, 0.6).is_none());
}

#[test]
fn a_thing_behind_a_thin_wall_is_not_reached_through_it() {
    let terrain = terrain([wall(10.0, 0.0, 0.1, 20.0)]);
    assert!(terrain.path(DVec2::new(5.0, 5.0), DVec2::new(10.3, 5.0), 1.0, 0.4).is_none());
}

fn trip(terrain: &Terrain, from: DVec2, to: DVec2, gap: f64) -> Trip<'_> {
    Trip { terrain, radius: 0.4, from, to, gap, ends: terrain.approaches(from, to, gap, 0.4).collect() }
}

fn length(trip: &Trip, turns: &Turns) -> f64 {
    let points: Vec<DVec2> = turns.iter().copied().chain([trip.from]).collect();
    assert!(trip.ends.contains(&points[0]));
    assert!(points.windows(2).all(|leg| trip.terrain.is_passable(leg[1], leg[0], trip.radius)));
    points.windows(2).map(|leg| leg[0].distance(leg[1])).sum()
}

fn tree(centre: DVec2) -> Barrier {
    Barrier { shape: Shape::Circle { centre, radius: 0.5 }, tall: false }
}

/// A square of so many cells of 4 m a side, with an obstacle wherever four of them meet.
fn cells(count: u32, more: &[Barrier], obstacle: impl Fn(DVec2, DVec2) -> Barrier) -> Terrain {
    let mut random = Pcg64Mcg::seed_from_u64(count.into());
    let joints = (1..count).flat_map(|y| (1..count).map(move |x| DVec2::new(x.into(), y.into()) * 4.0));
    let barriers = joints.map(|at| obstacle(at, DVec2::new(random.random(), random.random())));
    Terrain::new(DVec2::splat(f64::from(count) * 4.0), barriers.chain(more.iter().copied()))
}

/// It has no gap so narrow that a corner lies in the next tree.
fn forest(count: u32, more: &[Barrier]) -> Terrain {
    cells(count, more, |at, dice| tree(at + dice - 0.5))
}

fn maze(count: u32) -> Terrain {
    cells(count, &[], |at, dice| {
        if dice.x < 0.5 { wall(at.x - 0.1, at.y - 4.0, 0.2, 4.0) } else { wall(at.x - 4.0, at.y - 0.1, 4.0, 0.2) }
    })
}

/// Scans from the top left corner to the top right one. Gives whether there is a way, and the rays that it took.
fn cross(terrain: &Terrain) -> (bool, usize) {
    let trip = trip(terrain, DVec2::splat(1.5), DVec2::new(terrain.size.x - 1.5, 1.5), 1.0);
    let mut scan = Scan::new(&trip);
    (scan.find().is_some_and(|turns| length(&trip, &turns) > 0.0), scan.rays)
}

#[test]
fn ten_times_the_obstacles_take_at_most_twelve_times_the_rays() {
    let fenced = |count: u32, gap: f64| {
        let side = f64::from(count) * 4.0;
        forest(count, &[wall(side / 2.0, 0.0, 0.2, side - gap)])
    };
    let serpentine = |count: u32| {
        let walls = (1..count * count).map(|nth| wall(3.0 * f64::from(nth), f64::from(nth % 2) * 3.0, 0.2, 27.0));
        Terrain::new(DVec2::new(3.0 * f64::from(count * count), 30.0), walls)
    };
    let hedge = |count: u32| {
        let trees = (0..count * count).map(|nth| tree(DVec2::new(30.0, nth.into())));
        Terrain::new(DVec2::new(60.0, f64::from(count * count) + 3.0), trees)
    };
    type Layout<'a> = &'a dyn Fn(u32) -> Terrain;
    let layouts: [(&str, Layout, bool); 4] = [
        ("maze", &maze, true),
        ("serpentine", &serpentine, true),
        ("hedge", &hedge, true),
        ("shut", &|count| fenced(count, 0.0), false),
    ];
    for (name, layout, is_open) in layouts {
        let [(found, few), (also_found, many)] = [20, 63].map(|count| cross(&layout(count)));
        assert_eq!([found, also_found], [is_open; 2], "{name}");
        assert!(many <= 12 * few, "{name}: {few} rays, then {many}");
    }
    // The worst case: nearly every corner could lie on a shorter way than that round the fence.
    for count in [20, 63] {
        let (found, rays) = cross(&fenced(count, 4.0));
        assert!(found && rays <= 150 * (count * count) as usize, "{rays} rays in {count} by {count} cells");
    }
}

#[test]
fn a_pen_is_known_to_be_shut_without_a_search_of_the_world() {
    let pen = [wall(390.0, 0.0, 0.2, 6.0), wall(390.0, 6.0, 5.0, 0.2), tree(DVec2::new(395.5, 6.0))];
    let (found, _) = cross(&forest(100, &pen));
    assert!(found);
    let (found, rays) = cross(&forest(100, &[&pen[..], &[wall(396.0, 6.0, 4.0, 0.2)]].concat()));
    assert!(!found && rays < 1000, "{rays} rays");
}

#[test]
fn the_scan_finds_ways_as_short_as_a_search_of_all_corners() {
    let mut random = Pcg64Mcg::seed_from_u64(1);
    for terrain in [forest(6, &[]), forest(5, &[wall(9.9, 0.0, 0.2, 18.0)]), maze(6), maze(5)] {
        for gap in [0.0, 1.0].repeat(50) {
            let [from, to] = [(); 2].map(|()| DVec2::new(random.random(), random.random()) * terrain.size);
            let trip = trip(&terrain, from, to, gap);
            if terrain.is_free(from, 0.4) && !trip.ends.is_empty() {
                let [ours, least] = [Scan::new(&trip).find(), detour::find(&trip, usize::MAX).ok().unwrap()]
                    .map(|turns| turns.map_or(-1.0, |turns| length(&trip, &turns)));
                assert!((ours - least).abs() < 0.01, "{ours} m and {least} m from {from} to {to}");
            }
        }
    }
}

#[test]
fn a_way_that_the_scan_passes_up_is_found_all_the_same() {
    let (mut random, mut passed_up) = (Pcg64Mcg::seed_from_u64(1), 0);
    for _ in 0..600 {
        let mut place = || DVec2::new(random.random(), random.random()) * 10.0;
        let terrain = Terrain::new(DVec2::splat(10.0), (0..36).map(|_| tree(place())).collect::<Vec<_>>());
        for trip in (0..8).map(|_| trip(&terrain, place(), place(), 0.0)) {
            if terrain.is_free(trip.from, 0.4) && !trip.ends.is_empty() {
                let has_way = detour::find(&trip, usize::MAX).is_ok_and(|turns| turns.is_some());
                assert!(trip.way(0).is_some() || !has_way, "from {} to {}", trip.from, trip.to);
                passed_up += u32::from(has_way && Scan::new(&trip).find().is_none());
            }
        }
    }
    assert!(passed_up > 0);
}

#[test]
fn a_path_does_not_depend_on_the_order_in_which_obstacles_came() {
    let trees: Vec<_> =
        (0..400).map(|nth| tree(DVec2::new((nth % 20).into(), (nth / 20).into()) * 3.0 + 3.0)).collect();
    let all_at_once = Terrain::new(DVec2::splat(63.0), trees.clone());
    let mut one_by_one = Terrain::new(DVec2::splat(63.0), [wall(1.0, 9.0, 60.0, 0.2)]);
    trees.into_iter().rev().for_each(|tree| one_by_one.insert(tree));
    one_by_one.remove(&wall(1.0, 9.0, 60.0, 0.2));
    let [one, other] = [all_at_once, one_by_one].map(|it| it.path(DVec2::ONE, DVec2::splat(62.0), 0.0, 0.4).unwrap());
    assert_eq!(one, other);
}

fn any_barrier() -> impl Strategy<Value = Barrier> {
    (0.0..18.0, 0.0..18.0, 0.2..2.0, 1.0..12.0, 0..3).prop_map(|(x, y, thin, long, sort)| match sort {
        0 => wall(x, y, thin, long),
        1 => wall(x, y, long, thin),
        _ => Barrier { shape: Shape::Circle { centre: DVec2::new(x, y), radius: thin }, tall: false },
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn paths_are_passable_and_found_wherever_a_flood_gets(barriers in prop::collection::vec(any_barrier(), 1..16)) {
        let terrain = terrain(barriers);
        let at = |(x, y): (i32, i32)| DVec2::new(f64::from(x), f64::from(y));
        let (from, to) = ((1, 1), (19, 19));
        let steps = |&(x, y): &(i32, i32)| {
            let sides = [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)];
            sides.into_iter().filter(|&next| terrain.is_passable(at((x, y)), at(next), 0.65)).collect::<Vec<_>>()
        };
        let trip = trip(&terrain, at(from), at(to), 0.0);
        let scanned = trip.ends.first().and_then(|_| Scan::new(&trip).find());
        for turns in [terrain.path(at(from), at(to), 0.0, 0.4), scanned] {
            match turns {
                None => prop_assert!(bfs(&from, steps, |&here| here == to).is_none()),
                Some(turns) => prop_assert!(length(&trip, &turns) >= at(from).distance(at(to)) - 1e-9),
            }
        }
    }
}
