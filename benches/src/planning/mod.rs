//! The total-order problems of the 2020 International Planning Competition, beside the planner that won that track.
//!
//! Problems are taken by file name. `--quick` gives 2 s for each of the first two. HyperTensioN runs with `typredicate
//! pullup dejavu`, as it did in the competition.

mod hddl;
mod peers;
mod problems;
pub mod solve;
#[cfg(test)]
mod tests;

use std::env;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::bench::{Bench, peer};
use crate::process;
use crate::table::{Row, time};
use peers::{Hypertension, Verifier};

/// A problem that is solved within this is run again, and the best time counts.
const BRIEF: Duration = Duration::from_millis(300);

#[derive(clap::Args)]
#[group(id = "planning")]
pub struct Options {
    /// For `planning`: a folder with a folder of HDDL problems for each domain
    #[arg(long, env = "MINDWIRE_HDDL", value_name = "DIR")]
    hddl: Option<PathBuf>,
    /// A checkout of HyperTensioN
    #[arg(long, env = "MINDWIRE_HYPERTENSION", value_name = "DIR")]
    hypertension: Option<PathBuf>,
    /// The pandaPIparser that verifies plans
    #[arg(long, env = "MINDWIRE_PANDA", value_name = "PROGRAM")]
    panda: Option<PathBuf>,
}

/// What became of a problem.
#[derive(Clone, Copy)]
struct Outcome {
    /// Ours and the peer's, for each that has solved it.
    times: [Option<Duration>; 2],
    is_refuted: bool,
}

struct Contest {
    rival: Option<Hypertension>,
    verifier: Option<Verifier>,
    limit: Duration,
    rounds: usize,
}

pub fn run(bench: &Bench) -> Result<Vec<Row>> {
    let Options { hddl, hypertension, panda } = &bench.planning;
    let domains = hddl.as_deref().context("no folder is given").and_then(|it| problems::domains(it, bench.size(5, 2)));
    let Some(domains) = peer("The folder of domains", "--hddl or MINDWIRE_HDDL", domains) else {
        return Ok(vec![Row::new("Problems solved", "no domains").at_least(None, 1.0)]);
    };
    let rival = Hypertension::find(hypertension.as_deref());
    let contest = Contest {
        rival: peer("HyperTensioN", "--hypertension or MINDWIRE_HYPERTENSION", rival),
        verifier: peer("pandaPIparser", "--panda or MINDWIRE_PANDA", Verifier::find(panda.as_deref())),
        limit: Duration::from_secs(bench.size(10, 2)),
        rounds: bench.size(3, 1),
    };
    let (mut rows, mut all) = (Vec::new(), Vec::new());
    for domain in domains {
        let outcomes = domain.problems.iter().map(|files| contest.play(files)).collect::<Result<Vec<_>>>()?;
        rows.push(contest.domain_row(&domain.name, &outcomes));
        all.extend(outcomes);
    }
    rows.extend(contest.totals(&all));
    Ok(rows)
}

impl Contest {
    fn play(&self, files: &[PathBuf; 2]) -> Result<Outcome> {
        let mut ours = Command::new(env::current_exe()?);
        ours.arg("--solve").args(files);
        let mut commands = [Some(ours), self.rival.as_ref().map(|rival| rival.command(files))];
        let mut run = |side: usize| process::run_for(commands[side].as_mut().context("it is missing")?, self.limit);
        let mut best = [run(0), run(1)];
        for side in (1..self.rounds).flat_map(|_| [0, 1]) {
            if let Some(best) = best[side].as_mut().ok().filter(|best| best.cpu < BRIEF) {
                best.cpu = run(side)?.cpu.min(best.cpu);
            }
        }
        let [ours, theirs] = best.each_ref().map(|run| match run {
            Ok(run) => time(run.cpu),
            Err(error) => format!("none ({})", error.to_string().lines().next().unwrap_or_default()),
        });
        eprintln!("{}: {ours}, HyperTensioN {theirs}", files[1].display());
        let verdict = self.verifier.as_ref().zip(best[0].as_ref().ok()).map(|(it, run)| it.verify(files, &run.stdout));
        let is_refuted = verdict.is_some_and(|verdict| verdict.inspect_err(|why| eprintln!("{why:#}")).is_err());
        Ok(Outcome { times: best.map(|run| Some(run.ok()?.cpu)), is_refuted })
    }

    fn domain_row(&self, name: &str, outcomes: &[Outcome]) -> Row {
        let means = means(outcomes);
        let mean = |side: usize| means.map(|means| format!(", {}", time(means[side]))).unwrap_or_default();
        let figures = [0, 1].map(|side| format!("{} of {}{}", solved(outcomes, side), outcomes.len(), mean(side)));
        let row = self.row(format!("{name}: solved, and CPU time"), figures, outcomes);
        if let Some(means) = means { row.ratio(ratio(means)) } else { row }
    }

    fn totals(&self, all: &[Outcome]) -> [Row; 3] {
        let (counts, means) = ([0, 1].map(|side| solved(all, side)), means(all));
        let both = all.iter().filter(|outcome| outcome.times.iter().all(Option::is_some)).count();
        let share = self.rival.as_ref().map(|_| counts[0] as f64 / counts[1].max(1) as f64);
        let times = means.map(|means| means.map(time)).unwrap_or_default();
        let valid = counts[0] - all.iter().filter(|outcome| outcome.is_refuted).count();
        let verified = match self.verifier {
            Some(_) => {
                Row::new("Plans verified", format!("{valid} of {}", counts[0])).target("all", valid == counts[0])
            }
            None => Row::new("Plans verified", "").at_least(None, 1.0),
        };
        [
            self.row(format!("Problems solved, of {}", all.len()), counts.map(|it| it.to_string()), all)
                .at_least(share, 1.0),
            self.row(format!("CPU time: geometric mean of the {both} that both solve"), times, all)
                .at_least(means.map(ratio), 5.0),
            verified.void_unless(valid == counts[0]),
        ]
    }

    fn row(&self, what: String, [ours, theirs]: [String; 2], outcomes: &[Outcome]) -> Row {
        let peer = self.rival.as_ref().map(|_| format!("HyperTensioN {theirs}")).unwrap_or_default();
        Row::new(what, ours).peer(peer).void_unless(outcomes.iter().all(|outcome| !outcome.is_refuted))
    }
}

fn solved(outcomes: &[Outcome], side: usize) -> usize {
    outcomes.iter().filter(|outcome| outcome.times[side].is_some()).count()
}

/// Each side's geometric mean, over the problems that both have solved.
fn means(outcomes: &[Outcome]) -> Option<[Duration; 2]> {
    let both: Vec<_> = outcomes.iter().filter_map(|outcome| Some([outcome.times[0]?, outcome.times[1]?])).collect();
    let mean = |side: usize| both.iter().map(|times| times[side].as_secs_f64().ln()).sum::<f64>() / both.len() as f64;
    (!both.is_empty()).then(|| [0, 1].map(|side| Duration::from_secs_f64(mean(side).exp())))
}

fn ratio([ours, theirs]: [Duration; 2]) -> f64 {
    theirs.div_duration_f64(ours)
}
