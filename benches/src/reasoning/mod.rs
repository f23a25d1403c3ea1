//! AgentSpeak programs on Mindwire and on Jason: their CPU time, and the memory of an agent.
//!
//! A time is the best of three, and `exec` may use every core. The ordinary programs: `blocks` rebuilds towers,
//! `cleaner` sweeps a grid, `contracts` is a contract net, `dialogue` asks and tells, `lists` has loops, lists and
//! strings, `queens` backtracks with rules, `recovery` retries with `-!` plans, and `routes` searches a graph with
//! recursive rules.

mod jason;
mod workload;

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};

use crate::bench::{Bench, root};
use crate::table::{Row, bytes, count, time};
use jason::Jason;
use workload::{Run, Workload};

/// Programs that each stress one part of the engine.
pub fn stressing(bench: &Bench) -> Result<Vec<Row>> {
    let own = || compare(bench, &root().join("benches/reasoning"), 25.0);
    bench.reasoning.as_ref().map_or_else(own, |folder| compare(bench, folder, ORDINARY))
}

/// Programs of the kinds that people write.
pub fn ordinary(bench: &Bench) -> Result<Vec<Row>> {
    compare(bench, &root().join("benches/ordinary"), ORDINARY)
}

/// How many times less CPU than Jason any ordinary program is to take.
const ORDINARY: f64 = 20.0;

fn compare(bench: &Bench, folder: &Path, target: f64) -> Result<Vec<Row>> {
    let workloads = Workload::all_in(folder)?;
    let jason = Jason::find(bench);
    let (mut rows, mut ratios, mut all_agree) = (Vec::new(), Vec::new(), true);
    for workload in &workloads {
        eprintln!("{}", workload.name);
        let (mut ours, mut theirs, mut jason) = (Vec::new(), Vec::new(), jason.as_ref());
        for _ in 0..bench.size(3, 1) {
            ours.push(workload.on_mindwire(bench)?);
            match jason.and_then(|jason| jason.run(workload)) {
                Some(run) => theirs.push(run),
                None => jason = None,
            }
        }
        let best = |runs: &[Run]| runs.iter().map(|run| run.cost.cpu).min();
        let (cpu, peer) = (best(&ours).unwrap_or(Duration::MAX), best(&theirs));
        let ratio = peer.map(|peer| peer.div_duration_f64(cpu));
        let row = Row::new(format!("`{}`: CPU time", workload.name), time(cpu)).peer(beside(peer.map(time)));
        let agrees = agree(workload, &ours, &theirs).inspect_err(|error| eprintln!("error: {error}")).is_ok();
        rows.push(row.at_least(ratio, target).void_unless(agrees));
        ratios.push(ratio);
        all_agree &= agrees;
    }
    let mean = geometric_mean(&ratios).into_iter().fold(Row::new("Geometric mean", ""), Row::ratio);
    rows.push(mean.void_unless(all_agree));
    Ok(rows)
}

fn beside(figure: Option<String>) -> String {
    format!("Jason {}", figure.as_deref().unwrap_or("missing"))
}

fn geometric_mean(ratios: &[Option<f64>]) -> Option<f64> {
    let sum: Option<f64> = ratios.iter().map(|ratio| ratio.map(f64::ln)).sum();
    Some((sum? / ratios.len() as f64).exp())
}

/// Every run must have printed what is expected, or else what our first run printed.
fn agree(workload: &Workload, ours: &[Run], theirs: &[Run]) -> Result<()> {
    let (source, expected) = match &workload.expected {
        Some(expected) => ("expected.txt has", expected),
        None => ("Mindwire printed", &ours[0].printed),
    };
    for (who, run) in ours.iter().map(|run| ("Mindwire", run)).chain(theirs.iter().map(|run| ("Jason", run))) {
        let place = run.printed.iter().zip(expected).take_while(|(one, other)| one == other).count();
        let line = |lines: &[String]| lines.get(place).map_or("nothing more".into(), |line| format!("`{line}`"));
        let (name, found, wanted) = (&workload.name, line(&run.printed), line(expected));
        ensure!(run.printed == *expected, "{name}: {who} printed {found} where {source} {wanted}");
    }
    Ok(())
}

pub fn memory(bench: &Bench) -> Result<Vec<Row>> {
    let [few, many] = bench.size([2_000, 10_000], [1_000, 3_000]);
    let jason = Jason::find(bench);
    let peaks = |walkers| -> Result<(f64, Option<f64>)> {
        let folder = tempfile::tempdir()?;
        let workload = crowd(walkers, folder.path())?;
        let (ours, theirs) = ([workload.on_mindwire(bench)?], jason.as_ref().and_then(|jason| jason.run(&workload)));
        agree(&workload, &ours, theirs.as_slice())?;
        Ok((ours[0].cost.peak as f64, theirs.map(|run| run.cost.peak as f64)))
    };
    let (small, large) = (peaks(few)?, peaks(many)?);
    let row = |what: String, ours: f64, theirs: Option<f64>| {
        let row = Row::new(what, bytes(ours)).peer(beside(theirs.map(bytes)));
        theirs.into_iter().fold(row, |row, theirs| row.ratio(theirs / ours))
    };
    let slope = |small: f64, large: f64| (large - small) / (many - few) as f64;
    let (ours, theirs) = (slope(small.0, large.0), small.1.zip(large.1).map(|(small, large)| slope(small, large)));
    let share = |peak: f64| peak / many as f64;
    Ok(vec![
        row("`crowd`: one more agent".into(), ours, theirs).target("≤ 2 KB", ours <= 2000.0),
        row(format!("`crowd`: the whole process, divided by {}", count(many)), share(large.0), large.1.map(share)),
    ])
}

/// The `crowd` program for another number of walkers, written into `folder`.
fn crowd(walkers: usize, folder: &Path) -> Result<Workload> {
    const SCORE: usize = 183;
    let original = root().join("benches/reasoning/crowd");
    for name in ["agents.txt", "main.asl", "walker.asl"] {
        fs::write(folder.join(name), fs::read_to_string(original.join(name))?.replace("10000", &walkers.to_string()))?;
    }
    let expected = Some(vec![format!("[main] crowd checksum {walkers} {}", walkers * SCORE)]);
    Ok(Workload { name: "crowd".into(), expected, ..Workload::read(folder)? })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::process::Finished;

    #[test]
    fn there_is_no_mean_without_every_ratio() {
        assert!((geometric_mean(&[Some(10.0), Some(40.0)]).unwrap() - 20.0).abs() < 1e-9);
        assert_eq!(geometric_mean(&[Some(10.0), None]), None);
    }

    #[test]
    fn outputs_that_differ_are_told_apart() {
        let run = |line: &str| [Run { cost: Finished::default(), printed: vec![line.into()] }];
        let folder = tempfile::tempdir().unwrap();
        let mut workload = crowd(2, folder.path()).unwrap();
        let right = "[main] crowd checksum 2 366";
        agree(&workload, &run(right), &run(right)).unwrap();
        let why = agree(&workload, &run("[main] 1"), &[]).unwrap_err();
        assert_eq!(why.to_string(), format!("crowd: Mindwire printed `[main] 1` where expected.txt has `{right}`"));
        workload.expected = None;
        let why = agree(&workload, &run("[main] 1"), &run("[main] 2")).unwrap_err();
        assert_eq!(why.to_string(), "crowd: Jason printed `[main] 2` where Mindwire printed `[main] 1`");
    }
}
