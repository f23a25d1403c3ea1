//! The whole system: scenarios, with mind and world as two processes and gRPC between them.
//!
//! Times are the best of three runs. Ticks come from `--timings`, after 60 that do not count. Peak memory is resident,
//! over the whole run, with the programs' code. Of the shares, `world` is all that `sim-world` does but wait, `mind` is
//! the server's `mindwire_frame_seconds`, and `wire` is the rest: gRPC, the kernel and waking threads. Checkpoints go
//! to the default SQLite store every 5 s.
//!
//! One more dog compares 100,000 with 10,000. One more villager compares 2,400 with 400, who share the village's few
//! tools.

mod cost;
mod obstacles;
pub mod play;

use std::fs;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::bench::{Bench, copy_of, root};
use crate::table::{Row, bytes, count, time};
use play::{Played, Setup, play};

/// One of 30 ticks in a second.
const BUDGET: Duration = Duration::from_nanos(1_000_000_000 / 30);
/// Added to the village, for each plot.
const VILLAGERS: &str = r#"
[[agents]]
body = "gardener"
count = 2
beliefs = ["tends(rose)", "home(cottage)"]

[[agents]]
body = "lumberjack"
count = 2
beliefs = ["lumberjack", "home(lodge)"]
"#;

pub fn run(bench: &Bench) -> Result<Vec<Row>> {
    let sizes = bench.size([1_000, 10_000, 100_000], [100, 1_000, 10_000]);
    let mut plays = Vec::new();
    for dogs in sizes {
        plays.push((dogs, crowd(bench, dogs, false, ticks(bench))?));
    }
    // In turns, since the machine's pace changes from minute to minute.
    for _ in 1..bench.size(3, 1) {
        for (dogs, best) in &mut plays {
            let played = crowd(bench, *dogs, false, ticks(bench))?;
            if played.times.mean() < best.times.mean() {
                *best = played;
            }
        }
    }
    let mut rows = scaling(&plays);
    let (dogs, played) = most_dogs(bench, &plays)?;
    rows.extend(pace(dogs, &played));
    rows.push(checkpoints(bench, dogs)?);
    let ((few, small), (many, large)) = (&plays[1], &plays[2]);
    rows.push(Row::new("The server's memory for one more dog", growth(small, large, many - few)));
    rows.push(villager(bench)?);
    rows.extend(cost::rows(bench)?);
    rows.extend(obstacles::rows(bench)?);
    Ok(rows)
}

fn ticks(bench: &Bench) -> usize {
    bench.size(300, 60)
}

fn crowd(bench: &Bench, dogs: usize, store: bool, ticks: usize) -> Result<Played> {
    let scenario = &root().join("scenarios/crowd");
    let played = play(bench, &Setup { scenario, dogs: Some(dogs), store, warm_up: bench.size(60, 20), ticks })?;
    eprintln!("{} dogs: {} a tick ({})", count(dogs), time(played.times.mean()), shares(&played));
    Ok(played)
}

fn scaling(plays: &[(usize, Played)]) -> Vec<Row> {
    let mut rows = Vec::new();
    let mut series = |what: &str, text: &dyn Fn(&Played) -> String, value: &dyn Fn(&Played) -> f64| {
        for (place, (dogs, played)) in plays.iter().enumerate() {
            let row = Row::new(format!("{} dogs: {what}", count(*dogs)), text(played));
            rows.push(match plays[..place].last() {
                Some((_, tenth)) => row.at_most(value(played) / value(tenth), 12.0),
                None => row,
            });
        }
    };
    series("a tick", &|played| time(played.times.mean()), &|played| played.times.mean().as_secs_f64());
    let both = |played: &Played| played.peaks.iter().sum::<u64>() as f64;
    let each = |played: &Played| played.peaks.map(|peak| bytes(peak as f64)).join(" + ");
    series("peak memory of world and server", &each, &both);
    rows
}

/// Aims at the budget from each run, taking time to follow the number of dogs. Only a run that held counts.
fn most_dogs(bench: &Bench, plays: &[(usize, Played)]) -> Result<(usize, Played)> {
    let room = |played: &Played| BUDGET.div_duration_f64(played.times.mean());
    let nearest = plays.iter().min_by(|a, b| room(&a.1).ln().abs().total_cmp(&room(&b.1).ln().abs()));
    let mut aim = nearest.map_or(1000.0, |(dogs, played)| *dogs as f64 * room(played));
    let mut best: Option<(usize, Played)> = None;
    for attempt in 1..=8 {
        let dogs = ((aim * 0.97 / 100.0) as usize).clamp(1, 5000) * 100;
        let played = crowd(bench, dogs, false, ticks(bench))?;
        let room = room(&played);
        aim = dogs as f64 * room;
        if room >= 1.0 && best.as_ref().is_none_or(|(most, _)| dogs > *most) {
            best = Some((dogs, played));
        }
        if best.is_some() && (attempt >= bench.size(3, 1) || (1.0..1.05).contains(&room)) {
            break;
        }
    }
    best.context("no crowd held 30 ticks a second in eight runs: is the machine busy?")
}

fn shares(&Played { world, mind, .. }: &Played) -> String {
    let [world, wire, mind] = [world, (1.0 - world - mind).max(0.0), mind].map(|share| share * 100.0);
    format!("world {world:.0}%, wire {wire:.0}%, mind {mind:.0}%")
}

fn pace(dogs: usize, played: &Played) -> [Row; 3] {
    let [mean, p50, p99] = [played.times.mean(), played.times.percentile(50), played.times.percentile(99)].map(time);
    [
        Row::new("The most dogs that hold 30 ticks a second", count(dogs)),
        Row::new("Their ticks", format!("mean {mean}, p50 {p50}, p99 {p99}")),
        Row::new("Shares of those ticks", shares(played)),
    ]
}

/// At 30 ticks a second, the full run holds four of the default checkpoints, and the quick one holds one.
fn checkpoints(bench: &Bench, dogs: usize) -> Result<Row> {
    let ticks = bench.size(700, 200);
    let (mut without, mut with) = (Vec::new(), Vec::new());
    for _ in 0..bench.size(3, 1) {
        without.push(crowd(bench, dogs, false, ticks)?);
        with.push(crowd(bench, dogs, true, ticks)?);
    }
    let best = |runs: Vec<Played>| runs.into_iter().min_by_key(|played| played.times.percentile(99)).context("no run");
    let (without, with) = (best(without)?, best(with)?);
    let [plain, stored] = [&without, &with].map(|played| played.times.percentile(99));
    let what = format!("{} dogs: p99 of {ticks} ticks with {} checkpoints", count(dogs), with.checkpoints);
    let row = Row::new(what, time(stored)).peer(format!("no store: {}", time(plain)));
    Ok(match with.checkpoints {
        0 => row,
        _ => row.at_most(stored.div_duration_f64(plain), 1.2),
    })
}

fn growth(small: &Played, large: &Played, agents: usize) -> String {
    bytes((large.resident as f64 - small.resident as f64) / agents as f64)
}

fn villager(bench: &Bench) -> Result<Row> {
    let scenario = copy_of("village")?;
    let world = fs::read_to_string(scenario.path().join("world.toml"))?;
    let with = |villagers: usize| {
        let crowd = format!("crowd = {{ of = \"gardener\", count = {} }}\n", villagers / 2);
        fs::write(scenario.path().join("world.toml"), crowd + &world + VILLAGERS)?;
        play(bench, &Setup { scenario: scenario.path(), dogs: None, store: false, warm_up: 0, ticks: ticks(bench) })
    };
    let [few, many] = bench.size([400, 2_400], [100, 600]);
    Ok(Row::new("The server's memory for one more villager", growth(&with(few)?, &with(many)?, many - few)))
}
