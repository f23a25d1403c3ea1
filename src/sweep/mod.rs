//! `mindwire sweep`: a scenario with every combination of some values, on several seeds.
//!
//! Invariant: a run is what `mindwire run --headless` does with the same values and seed, and the table's order is the runs'
//! own. So the table does not depend on the number of threads.

mod axis;
mod cell;
mod figures;
mod plan;
mod plot;
mod table;
mod workers;

use std::collections::BTreeMap;
use std::num::NonZeroU64;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use clap::builder::BoolishValueParser;

use crate::output::{self, Output};
use crate::process::{self, Interrupt, Threads};
use crate::progress::Progress;
use crate::scenario::Source;
use crate::world::{Until, share};
use axis::Axis;
use plan::Plan;
use table::Table;

/// What agents print would come from all runs at once. Their faults are counted.
const LOG: &str = "off";

#[derive(clap::Args)]
pub struct Args {
    /// A built-in scenario, or a folder with a world.toml and .asl files [default: dog-world]
    #[arg(env = "MINDWIRE_SCENARIO")]
    scenario: Option<PathBuf>,
    /// Values for a key of world.toml, as a list or a range: bodies.dog.speed=1,2,3 or bodies.dog.speed=1..3:0.5
    #[arg(long, env = "MINDWIRE_SET", value_name = "KEY=VALUES", value_delimiter = '\n')]
    set: Vec<Axis>,
    /// How many seeds each combination is run with
    #[arg(long, env = "MINDWIRE_SEEDS", value_name = "N", default_value = "1", allow_negative_numbers = true)]
    #[arg(value_parser = seed_count)]
    seeds: NonZeroU64,
    /// The first of those seeds
    #[arg(long, env = "MINDWIRE_SEED", value_name = "S", default_value_t = 1, allow_negative_numbers = true)]
    seed: u64,
    /// Stop each run after this many ticks [default: 100000 if a run can end by itself, and else required]
    #[arg(long, env = "MINDWIRE_TICKS", value_name = "N", allow_negative_numbers = true)]
    ticks: Option<u64>,
    #[command(flatten)]
    until: Until,
    /// Fail each of these shares of lasting actions, from 0 to 1
    #[arg(long, env = "MINDWIRE_MISHAPS", value_name = "SHARES", value_delimiter = ',', value_parser = share)]
    mishaps: Vec<f64>,
    /// Run behaviors as plain HRP. With =false,true, run them in both ways
    #[arg(long, env = "MINDWIRE_PLAIN_HRP", value_name = "BOTH", value_parser = BoolishValueParser::new())]
    #[arg(value_delimiter = ',', num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    plain_hrp: Vec<bool>,
    /// Write a row for every Nth tick of each run, and not only for its last
    #[arg(long, env = "MINDWIRE_SAMPLE_EVERY", value_name = "N", allow_negative_numbers = true)]
    sample_every: Option<NonZeroU64>,
    /// Write the table to this file, as CSV [default: stdout]
    #[arg(long, env = "MINDWIRE_OUT", value_name = "FILE")]
    out: Option<PathBuf>,
    /// Draw the mean and the spread of --figure over the first key that has several values
    #[arg(long, env = "MINDWIRE_PLOT", value_name = "FILE.svg")]
    plot: Option<PathBuf>,
    /// The columns that --plot draws [default: distance_walked]
    #[arg(long, env = "MINDWIRE_FIGURE", value_name = "NAME", value_delimiter = ',')]
    figure: Vec<String>,
    /// How many runs go at once. It changes nothing in the table [default: one for each core]
    #[arg(long, env = "MINDWIRE_THREADS", value_name = "N", allow_negative_numbers = true)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Accepted from a line for `run`: a sweep never has a viewer
    #[arg(long = "headless", hide = true)]
    _headless: bool,
}

fn seed_count(text: &str) -> Result<NonZeroU64, &'static str> {
    text.parse().map_err(|_| "expected how many, such as 10. The first is that of --seed")
}

pub fn main(args: Args) -> ExitCode {
    process::run(LOG, Threads::One, sweep(args))
}

async fn sweep(args: Args) -> Result<ExitCode> {
    let (out, picture) = outputs(&args)?;
    let plan = Arc::new(Plan::new(&Source::find(args.scenario.as_deref())?, &args)?);
    let threads = process::thread_count(args.threads);
    let mut table = Table::new(plan.clone(), out);
    let drawn = if args.figure.is_empty() { &["distance_walked".to_owned()][..] } else { &args.figure };
    let known = rehearse(&plan, threads).await?;
    drawn.iter().try_for_each(|figure| known.check(figure))?;

    let interrupt = Interrupt::listen()?;
    let progress = Progress::start(Some(plan.runs()), "runs");
    let (count, playing) = (progress.as_ref().map(Progress::counter), plan.clone());
    let mut played = workers::start(plan.runs(), threads, move |run| playing.play(run))?;
    loop {
        let next = tokio::select! {
            next = played.recv() => next,
            () = interrupt.wait() => None,
        };
        let Some((run, rows)) = next else { break };
        table.add(run, rows)?;
        count.iter().for_each(|count| count());
    }
    drop((progress, played));

    table.finish()?;
    if let Some(file) = picture.filter(|_| table.played().next().is_some()) {
        file.write(plot::draw(&table, drawn)?.as_bytes())?;
    }
    process::tell(table.report());
    Ok(interrupt.exit_code().unwrap_or(if table.is_whole() { ExitCode::SUCCESS } else { ExitCode::FAILURE }))
}

fn outputs(args: &Args) -> Result<(Option<Output>, Option<Output>)> {
    ensure!(args.plot.is_some() || args.figure.is_empty(), "--figure needs --plot: the table has every figure");
    let is_svg = |path: &&PathBuf| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("svg"));
    if let Some(path) = args.plot.as_ref().filter(|path| !is_svg(path)) {
        bail!("a plot is SVG, so its name must end in .svg, and `{}` does not", path.display());
    }
    output::check_distinct(&[("table", &args.out), ("plot", &args.plot)], 0)?;
    let out = args.out.as_deref().filter(|path| *path != "-");
    Ok((output::prepare("table", out)?, output::prepare("plot", args.plot.as_deref())?))
}

/// Reads and spawns each combination, so that a wrong one is refused before any runs.
async fn rehearse(plan: &Arc<Plan>, threads: usize) -> Result<figures::Known> {
    let (mut known, mut worlds, rehearsing) = (figures::Known::default(), BTreeMap::new(), plan.clone());
    let mut rehearsed = workers::start(plan.combinations(), threads, move |at| rehearsing.rehearse(at))?;
    while let Some((at, result)) = rehearsed.recv().await {
        let world = result.map(|(world, figures)| {
            known.add(figures);
            world
        });
        worlds.insert(at, world);
    }
    // In order, so that the same mistake is told whichever thread was first.
    let mut first_with = BTreeMap::new();
    for (at, world) in worlds {
        if let Some(earlier) = first_with.insert(world?, at) {
            let [one, other] = [earlier, at].map(|at| plan.values(at * plan.seeds));
            let hint = "times are rounded to whole ticks, and a later --set overrides an earlier one";
            bail!("`{one}` and `{other}` are the same world\nhint: {hint}");
        }
    }
    Ok(known)
}
