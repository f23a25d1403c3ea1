//! Whether claims, tokens and joint behaviors cost ten times as much in a world that is ten times as large.
//!
//! People stroll for 1 to 100 ticks, walk to a thing or a partner for 10 to 50, and use it or talk for 20 to 100. In
//! `town`, a block has 100 objects of one slot, and each person perceives three blocks with their distances.
//!
//! A figure is the best of five rounds of 300 ticks after one that warms up. It counts the bodies' bookkeeping, but not
//! spawning. A row fails if a slot is held too often, if somebody uses a thing that they do not hold or is stopped
//! while they hold it, or if partners do not begin to talk in the same frame. Unless it was cut short, the larger world
//! must have 8 to 12.5 times the grants of the smaller.

pub mod game;
pub mod shape;

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use crate::bench::Bench;
use crate::process::Running;
use crate::table::{Row, bytes, count, number, time};
use game::Round;
use shape::{BLOCK, Shape, Size};

const TICKS: u64 = 300;
/// The small world's neighbourhoods need three blocks.
const FEWEST: usize = 10 * 3 * BLOCK;

#[derive(clap::Args)]
pub struct Options {
    /// The people in the larger world of `claims`. The smaller has a tenth
    #[arg(long, value_name = "N", default_value_t = 2_400)]
    people: usize,
    /// The slots in that world
    #[arg(long, value_name = "N", default_value_t = 30_000)]
    slots: usize,
    /// The rows of `claims` to run [default: all]
    #[arg(long, value_name = "SHAPE", value_delimiter = ',')]
    shapes: Vec<Shape>,
    /// The seconds after which a row of `claims` is cut short
    #[arg(long, value_name = "SECONDS", default_value_t = 30)]
    cap: u32,
}

impl Options {
    pub fn size(&self) -> Size {
        Size { people: self.people, slots: self.slots }
    }
}

/// What one size of a shape has cost.
#[derive(Default)]
struct Cost {
    rounds: Vec<Round>,
    peak: u64,
}

impl Cost {
    /// The whole rounds after the first, which warms up.
    fn steady(&self) -> &[Round] {
        let whole = self.rounds.iter().take_while(|round| round.ticks == TICKS).count();
        self.rounds.get(1..whole).unwrap_or_default()
    }

    /// In the best steady round. With none, in all that was played.
    fn tick(&self) -> Duration {
        let best = self.steady().iter().map(|round| round.cpu / TICKS as u32).min();
        let all: Duration = self.rounds.iter().map(|round| round.cpu).sum();
        best.unwrap_or(all / self.sum(|round| round.ticks) as u32)
    }

    fn sum(&self, part: fn(&Round) -> u64) -> u64 {
        let counted = if self.steady().is_empty() { &self.rounds[..] } else { self.steady() };
        counted.iter().map(part).sum()
    }

    fn work(&self) -> String {
        let each_tick = |part| number(self.sum(part) as f64 / self.sum(|round| round.ticks) as f64);
        format!("{}, {}, {}", each_tick(|it| it.grants), each_tick(|it| it.waits), bytes(self.peak as f64))
    }
}

pub fn run(bench: &Bench) -> Result<Vec<Row>> {
    let Options { people, slots, ref shapes, cap } = bench.claims;
    ensure!(people >= FEWEST && slots >= people, "--people must be {FEWEST} or more, and --slots no less than that");
    let sizes = [1, 10].map(|part| Size { people: people / part, slots: slots / part });
    let mut rows = Vec::new();
    for &shape in Shape::value_variants().iter().filter(|shape| shapes.is_empty() || shapes.contains(shape)) {
        let name = shape.name();
        eprintln!("{name}");
        let among = if shape.has_objects() { format!(" among {} slots", count(slots)) } else { String::new() };
        let what = format!("`{name}`: a tick of {} people{among}", count(people));
        let costs = measure(shape, sizes, bench.size(5, 1), Duration::from_secs(cap.into()));
        let Some([large, small]) = costs.context(name.clone())? else {
            rows.push(Row::new(what, format!("none within {cap} s")).target("≤ 12×", false));
            continue;
        };
        let (is_rough, played) = (large.steady().is_empty(), large.sum(|round| round.ticks));
        let note = if is_rough { format!(" (cut short after {played} ticks)") } else { String::new() };
        let row = Row::new(what, time(large.tick()) + &note).peer(format!("a tenth: {}", time(small.tick())));
        let work = large.sum(|round| round.grants) as f64 / small.sum(|round| round.grants) as f64;
        // Few ticks have too few grants to compare.
        let is_like_work = if is_rough { work > 0.0 } else { (8.0..12.5).contains(&work) };
        rows.push(row.at_most(large.tick().div_duration_f64(small.tick()), 12.0).void_unless(is_like_work));
        let row = Row::new(format!("`{name}`: grants and waits in a tick, and peak memory"), large.work());
        rows.push(row.peer(format!("a tenth: {}", small.work())).ratio(work));
    }
    Ok(rows)
}

/// Both sizes play the same ticks, in turns. `None` if the people have not arrived within `cap`, or a tick takes as long.
fn measure(shape: Shape, sizes: [Size; 2], rounds: usize, cap: Duration) -> Result<Option<[Cost; 2]>> {
    let mut games = Vec::new();
    for Size { people, slots } in sizes {
        let mut command = Command::new(std::env::current_exe()?);
        command.args(["--live", &shape.name(), "--people", &people.to_string(), "--slots", &slots.to_string()]);
        let mut game = Running::start(&mut command)?;
        if game.line_within(cap)?.is_none() {
            return Ok(None);
        }
        games.push(game);
    }
    let (mut costs, start) = (<[Cost; 2]>::default(), Instant::now());
    for _ in 0..=rounds {
        let (mut ticks, mut limit) = (TICKS, cap.saturating_sub(start.elapsed()));
        for (game, cost) in games.iter_mut().zip(&mut costs) {
            game.tell(&format!("{ticks} {}", limit.as_millis()))?;
            let Some(answer) = game.line_within(limit + cap)? else { return Ok(None) };
            let round = Round::parse(&answer)?;
            cost.rounds.push(round);
            cost.peak = game.peak()?;
            (ticks, limit) = (round.ticks, cap);
        }
        if ticks < TICKS {
            break;
        }
    }
    Ok(Some(costs))
}
