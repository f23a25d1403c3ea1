//! Walkers who cross a world of many obstacles, and one of ten times as many on ten times the ground.
//!
//! A figure is the CPU time of the world alone over 900 ticks. All walkers set out in the same tick.

use std::fs;
use std::time::Duration;

use anyhow::Result;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::cost::Cost;
use super::play::timing;
use crate::bench::Bench;
use crate::table::{Row, count, time};

const WALKERS: usize = 10;
const MIND: &str = "!go.\n+!go <- move_to(flag).\n-!go <- .wait(1000); !go.\n";
/// The world is a square of square cells, this many metres wide. No obstacle covers the middle of one.
const CELL: f64 = 4.0;

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    Scattered,
    Maze,
    /// Scattered, with a wall from edge to edge before the goal.
    Shut,
}

const LAYOUTS: [(Layout, &str); 3] =
    [(Layout::Scattered, "scattered"), (Layout::Maze, "in a maze"), (Layout::Shut, "with no way through")];

pub fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let sizes = bench.size([1_000, 10_000], [100, 1_000]);
    let mut rows = Vec::new();
    for (layout, name) in LAYOUTS {
        let mut runs = Vec::new();
        for _ in 0..bench.size(3, 1) {
            runs.push([walk(bench, layout, sizes[0])?, walk(bench, layout, sizes[1])?]);
        }
        let best = |size: usize| runs.iter().map(|run| &run[size]).min_by_key(|walk| walk.cpu);
        let Some((few, many)) = best(0).zip(best(1)) else { continue };
        let row = Row::new(format!("{} obstacles {name}: CPU time of the world", count(sizes[1])), many.text());
        let row = row.peer(format!("{}: {}", count(sizes[0]), few.text()));
        let is_right = [few, many].iter().all(|walk| walk.has_moved == (layout != Layout::Shut));
        rows.push(row.at_most(many.cpu.div_duration_f64(few.cpu), 12.0).void_unless(is_right));
    }
    Ok(rows)
}

struct Walk {
    cpu: Duration,
    longest_tick: Duration,
    has_moved: bool,
}

impl Walk {
    fn text(&self) -> String {
        format!("{} (longest tick {})", time(self.cpu), time(self.longest_tick))
    }
}

fn walk(bench: &Bench, layout: Layout, obstacles: usize) -> Result<Walk> {
    let scenario = tempfile::tempdir()?;
    fs::write(scenario.path().join("world.toml"), world(layout, obstacles))?;
    fs::write(scenario.path().join("walker.asl"), MIND)?;
    let flags = ["--ticks=900", "--timings=/dev/stdout"].map(String::from);
    let world = Cost::of(bench.programs()?, scenario.path(), &flags)?.world;
    // Tick 0 connects and spawns.
    let ticks = world.stdout.lines().filter_map(|line| timing(line).ok()).skip(1);
    let longest_tick = ticks.map(|[world, _]| world).max().unwrap_or_default();
    Ok(Walk { cpu: world.cpu, longest_tick, has_moved: !world.stdout.contains("distance walked: 0.0 m") })
}

/// The walkers start along one edge, and their goal is in a far corner.
fn world(layout: Layout, obstacles: usize) -> String {
    let (cells, mut random) = (obstacles.isqrt() + 1, Pcg64Mcg::seed_from_u64(1));
    let (side, middle) = (cells as f64 * CELL, |cell: usize| (cell as f64 + 0.5) * CELL);
    let wall = |x: f64, y: f64, size: [f64; 2]| format!("{{ at = [{x}, {y}], size = {size:?} }}");
    // One for each point at which four cells meet.
    let joints = (1..cells).flat_map(|row| (1..cells).map(move |column| [column, row].map(|it| it as f64 * CELL)));
    let mut obstacles: Vec<String> = joints
        .map(|[x, y]| match layout {
            // Each wall leads towards the top or the left edge, so they never shut a cell in.
            Layout::Maze if random.random() => wall(x, y - CELL / 2.0, [0.3, CELL]),
            Layout::Maze => wall(x - CELL / 2.0, y, [CELL, 0.3]),
            Layout::Scattered | Layout::Shut => {
                let [x, y] = [x, y].map(|it| it + random.random_range(-1.2..1.2));
                format!("{{ at = [{x}, {y}], radius = {} }}", random.random_range(0.3..0.6))
            }
        })
        .collect();
    obstacles.extend((layout == Layout::Shut).then(|| wall(side - 2.0 * CELL, side / 2.0, [0.3, side])));
    let walkers: Vec<String> = (0..WALKERS)
        .map(|nth| format!("{{ body = 'walker', at = [{}, {}] }}", middle(0), middle(nth * cells / WALKERS)))
        .collect();
    let (obstacles, walkers, far) = (obstacles.join(",\n"), walkers.join(",\n"), middle(cells - 1));
    format!(
        "version = 1\nsize = [{side}, {side}]\nobstacles = [{obstacles}]\nagents = [{walkers}]\n\
         objects = [{{ name = 'flag', kind = 'post', at = [{far}, {}] }}]\n\
         kinds.post = {{}}\nbodies.walker = {{ radius = 0.4, speed = 2, actions = ['move_to'] }}\n",
        middle(0)
    )
}
