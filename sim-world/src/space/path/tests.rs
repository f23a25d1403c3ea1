use super::*;
use crate::space::Barrier;
use pathfinding::directed::bfs::bfs;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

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
    assert_eq!(path.unwrap(), [DVec2::new(15.0, 10.0), DVec2::new(11.5, 12.5), DVec2::new(8.5, 12.5)]);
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

fn any_barrier() -> impl Strategy<Value = Barrier> {
    (0.0..18.0, 0.0..18.0, 0.2..2.0, 1.0..12.0, 0..3).prop_map(|(x, y, thin, long, sort)| match sort {
        0 => wall(x, y, thin, long),
        1 => wall(x, y, long, thin),
        _ => Barrier { shape: Shape::Circle { centre: DVec2::new(x, y), radius: thin }, tall: false },
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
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
        match terrain.path(at(from), at(to), 0.0, 0.4) {
            None => prop_assert!(bfs(&from, steps, |&here| here == to).is_none()),
            Some(mut turns) => {
                prop_assert_eq!(turns[0], at(to));
                turns.push(at(from));
                prop_assert!(turns.windows(2).all(|leg| terrain.is_passable(leg[1], leg[0], 0.4)));
            }
        }
    }
}
