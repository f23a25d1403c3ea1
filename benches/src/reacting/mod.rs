//! One decision structure on Mindwire, two behavior tree libraries and plain Rust; what idle agents cost; and scores.
//!
//! A figure is the CPU time of the best of five rounds of eight ticks, or for idle agents of nine rounds of 200. After
//! each round, all sides must have started as many actions, and have the same checksum over every agent's action at
//! every tick. Memory is the growth of a process's peak, frames and changes included.
//!
//! bonsai-bt has `Select` and `Sequence` with `memory(false)`, which clone each child that they enter. BehaviorTree.CPP
//! has `ReactiveFallback` and `ReactiveSequence`, with conditions that read through a raw pointer and have no ports.
//! Its trees are what needs 4 GB.

mod bonsai;
mod btcpp;
mod contest;
mod minds;
mod native;
mod needs;
pub mod player;
pub mod scores;
mod side;
mod stream;
mod structure;

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;

use crate::bench::{Bench, peer};
use crate::table::{Row, bytes, count, number, time};
use contest::{Contest, own};
use player::Kind;
use structure::READINGS;

/// The per cent of agents that change in a tick, and the target. The busiest is first, so that the others meet agents
/// with a past.
const SHARES: [(usize, Option<f64>); 3] = [(100, Some(10.0)), (10, Some(100.0)), (1, None)];
const LIBRARIES: [&str; 2] = ["bonsai-bt", "BehaviorTree.CPP"];
const TICKS: usize = 8;

pub fn run(bench: &Bench) -> Result<Vec<Row>> {
    let folder = tempfile::tempdir()?;
    let how = "--btcpp or MINDWIRE_BTCPP to the prefix that version 4 is installed under";
    let btcpp = peer(LIBRARIES[1], how, btcpp::compile(bench.btcpp.as_deref(), folder.path()));
    let mut rows = Vec::new();
    for facts in READINGS {
        rows.extend(reading(bench, facts, btcpp.as_deref())?);
    }
    Ok(rows)
}

fn reading(bench: &Bench, facts: u32, btcpp: Option<&Path>) -> Result<Vec<Row>> {
    let (agents, rounds) = bench.size((10_000, 5), (1_000, 1));
    eprintln!("{facts} facts");
    let mut players =
        vec![("Mindwire", own(Kind::Mindwire)?), ("native", own(Kind::Native)?), (LIBRARIES[0], own(Kind::Bonsai)?)];
    players.extend(btcpp.map(|program| (LIBRARIES[1], Command::new(program))));
    let mut best = [(); SHARES.len()].map(|_| vec![Duration::MAX; players.len()]);
    let mut contest = Contest::new(facts, agents, players)?;
    let (mut changes, mut switches) = (0, 0);
    for _ in 0..rounds {
        for ((share, _), best) in SHARES.iter().zip(&mut best) {
            let round = contest.round(agents * share / 100, agents, TICKS)?;
            best.iter_mut().zip(round.cpu).for_each(|(best, cpu)| *best = cpu.min(*best));
            changes += agents * share / 100 * TICKS;
            switches += round.switches;
        }
    }

    let (mut rows, mut limits) = (Vec::new(), Vec::new());
    let nanos = |nanos: f64| format!("{} ns", number(nanos));
    for ((share, target), best) in SHARES.iter().zip(best).rev() {
        let cpu: Vec<f64> = best.iter().map(|cpu| cpu.as_nanos() as f64 / (agents * TICKS) as f64).collect();
        let what = format!("{facts} facts, {share}% of agents change");
        let (row, ratio) = beside_libraries(what.clone(), &cpu, nanos);
        rows.push(match target {
            Some(target) => row.at_least(btcpp.and(Some(ratio)), *target),
            None => row,
        });
        let limit = Row::new(format!("{what}: distance to the limit"), nanos(cpu[0]));
        limits.push(limit.peer(format!("native {}", nanos(cpu[1]))).ratio(cpu[0] / cpu[1]));
    }
    rows.extend(limits);
    let memory: Vec<f64> = contest.memory()?.iter().map(|grown| *grown as f64 / agents as f64).collect();
    let row = beside_libraries(format!("{facts} facts: memory of an agent"), &memory, bytes).0;
    rows.push(if facts == 9 { row.target("≤ 6 KB", memory[0] <= 6000.0) } else { row });
    let switching = format!("{}%", number(100.0 * switches as f64 / changes as f64));
    rows.push(Row::new(format!("{facts} facts: changes that switch the action"), switching).peer("equal checksums"));
    Ok(rows)
}

/// From a figure for each player, a row and the ratio to the better library.
fn beside_libraries(what: String, figures: &[f64], show: impl Fn(f64) -> String) -> (Row, f64) {
    let (ours, libraries) = (figures[0], &figures[2..]);
    let named = |(place, name)| format!("{name} {}", libraries.get(place).map_or("missing".into(), |each| show(*each)));
    let peers: Vec<String> = LIBRARIES.iter().enumerate().map(named).collect();
    let ratio = libraries.iter().copied().fold(f64::INFINITY, f64::min) / ours;
    (Row::new(what, show(ours)).peer(peers.join(", ")).ratio(ratio), ratio)
}

pub fn idle(bench: &Bench) -> Result<Vec<Row>> {
    const CHANGED: usize = 100;
    const TICKS: usize = 200;
    let (crowds, rounds) = bench.size(([1_000, 100_000], 9), ([1_000, 10_000], 1));
    let mut rows = Vec::new();
    for facts in READINGS {
        eprintln!("{facts} facts");
        let start = |agents| {
            Contest::new(facts, agents, vec![("Mindwire", own(Kind::Mindwire)?), ("native", own(Kind::Native)?)])
        };
        let mut contests = [start(crowds[0])?, start(crowds[1])?];
        for (which, pools) in [("any", crowds), ("the same", [CHANGED; 2])] {
            let mut best = [Duration::MAX; 2];
            for _ in 0..rounds {
                for ((contest, among), best) in contests.iter_mut().zip(pools).zip(&mut best) {
                    *best = (contest.round(CHANGED, among, TICKS)?.cpu[0] / TICKS as u32).min(*best);
                }
            }
            let [few, many] = best;
            let what = format!("{facts} facts: a tick in which {which} {CHANGED} of {} change", count(crowds[1]));
            let row = Row::new(what, time(many)).peer(format!("of {}: {}", count(crowds[0]), time(few)));
            rows.push(row.at_most(many.div_duration_f64(few), 1.5));
        }
    }
    Ok(rows)
}
