//! What each run of a sweep is, and playing one.

use std::future::pending;
use std::num::NonZeroU64;
use std::sync::mpsc;

use anyhow::{Context, Result, bail, ensure};
use body_client::Minds;
use sim_world::{Edit, Options, Scenario, Summary};

use super::Args;
use super::figures::{Known, Row};
use crate::scenario::Source;
use crate::world::Until;

/// For a run that should end by itself, and does not.
const MOST_TICKS: u64 = 100_000;
const MOST_RUNS: u64 = 10_000_000;

/// The same for two combinations whose runs cannot differ.
type Fingerprint = (u64, Option<u64>, bool);

/// One of the values that a sweep goes through.
pub enum Choice {
    Edit(Edit),
    Mishaps(f64),
    PlainHrp(bool),
}

impl Choice {
    /// The name of its column.
    pub fn key(&self) -> &str {
        match self {
            Choice::Edit(edit) => edit.key(),
            Choice::Mishaps(_) => "mishaps",
            Choice::PlainHrp(_) => "plain_hrp",
        }
    }

    pub fn value(&self) -> String {
        match self {
            Choice::Edit(edit) => edit.value(),
            Choice::Mishaps(share) => share.to_string(),
            Choice::PlainHrp(is_on) => is_on.to_string(),
        }
    }
}

/// Runs are numbered from 0. The seed changes fastest, and the first key slowest.
pub struct Plan {
    scenario: Scenario,
    minds: Minds,
    /// For each key, its values. None is empty.
    pub axes: Vec<Vec<Choice>>,
    first_seed: u64,
    pub seeds: u64,
    ticks: Option<u64>,
    until: Until,
    pub sample_every: Option<NonZeroU64>,
}

impl Plan {
    pub fn new(source: &Source, args: &Args) -> Result<Plan> {
        let edits = args.set.iter().map(|axis| axis.0.iter().cloned().map(Choice::Edit).collect());
        let mishaps = args.mishaps.iter().copied().map(Choice::Mishaps).collect();
        let plain = args.plain_hrp.iter().copied().map(Choice::PlainHrp).collect();
        let axes: Vec<Vec<Choice>> = edits.chain([mishaps, plain]).filter(|axis: &Vec<_>| !axis.is_empty()).collect();
        for (at, axis) in axes.iter().enumerate() {
            let key = axis[0].key();
            ensure!(
                axes[..at].iter().all(|other| other[0].key() != key),
                "`{key}` is set twice: list its values in one --set"
            );
        }
        let seeds = args.seeds.get();
        let runs = axes.iter().try_fold(seeds, |runs, axis| runs.checked_mul(axis.len() as u64));
        ensure!(runs.is_some_and(|runs| runs <= MOST_RUNS), "that is more than {MOST_RUNS} runs");
        ensure!(args.seed.checked_add(seeds - 1).is_some(), "there are not {seeds} seeds from {} on", args.seed);
        let (scenario, minds) = source.both()?;
        let (ticks, until, sample_every) = (args.ticks, args.until.clone(), args.sample_every);
        Ok(Plan { scenario, minds, axes, first_seed: args.seed, seeds, ticks, until, sample_every })
    }

    pub fn combinations(&self) -> u64 {
        self.axes.iter().map(|axis| axis.len() as u64).product()
    }

    pub fn runs(&self) -> u64 {
        self.combinations() * self.seeds
    }

    pub fn seed(&self, run: u64) -> u64 {
        self.first_seed + run % self.seeds
    }

    /// For each key, which of its values the run has.
    pub fn positions(&self, run: u64) -> Vec<usize> {
        let mut rest = run / self.seeds;
        let take = |axis: &Vec<Choice>| {
            let position = rest % axis.len() as u64;
            rest /= axis.len() as u64;
            position as usize
        };
        let mut positions: Vec<usize> = self.axes.iter().rev().map(take).collect();
        positions.reverse();
        positions
    }

    pub fn choices(&self, run: u64) -> impl Iterator<Item = &Choice> {
        self.axes.iter().zip(self.positions(run)).map(|(axis, at)| &axis[at])
    }

    /// Such as `bodies.dog.speed=2, mishaps=0.1`.
    pub fn values(&self, run: u64) -> String {
        self.choices(run).map(|choice| format!("{}={}", choice.key(), choice.value())).collect::<Vec<_>>().join(", ")
    }

    /// Such as `bodies.dog.speed=2, seed 3`.
    pub fn describe(&self, run: u64) -> String {
        format!("{}{}seed {}", self.values(run), if self.axes.is_empty() { "" } else { ", " }, self.seed(run))
    }

    /// Plays a combination's tick 0, in which its agents spawn.
    pub fn rehearse(&self, combination: u64) -> Result<(Fingerprint, Known)> {
        let run = combination * self.seeds;
        let (scenario, mut options) = self.prepare(run)?;
        if self.ticks.is_none() && !scenario.ends() {
            bail!("a run of this world never ends: give --ticks, or --until and a condition");
        }
        options.ticks = Some(0);
        let world = (scenario.fingerprint(), options.mishaps.map(f64::to_bits), options.plain_hrp);
        let summary = play(&scenario, options).with_context(|| format!("cannot run with {}", self.describe(run)))?;
        Ok((world, Known::of(&summary)))
    }

    /// A row for each sample, or else one for the run's end.
    pub fn play(&self, run: u64) -> Result<Vec<Row>> {
        let (scenario, mut options) = self.prepare(run)?;
        let (sender, samples) = mpsc::channel();
        if self.sample_every.is_some() {
            options.sampler =
                Some(Box::new(move |summary| sender.send(Row::of(&summary)).map_err(std::io::Error::other)));
        }
        let last = play(&scenario, options)?;
        Ok(if self.sample_every.is_some() { samples.try_iter().collect() } else { vec![Row::of(&last)] })
    }

    fn prepare(&self, run: u64) -> Result<(Scenario, Options)> {
        let (mut options, mut edits) = (crate::run::in_process(self.minds.clone(), 1, None), Vec::new());
        (options.seed, options.ticks) = (self.seed(run), Some(self.ticks.unwrap_or(MOST_TICKS)));
        options.sample_every = self.sample_every;
        for choice in self.choices(run) {
            match choice {
                Choice::Edit(edit) => edits.push(edit.clone()),
                Choice::Mishaps(share) => options.mishaps = Some(*share),
                Choice::PlainHrp(is_on) => options.plain_hrp = *is_on,
            }
        }
        Ok((self.until.apply(self.scenario.with_edits(&edits)?)?, options))
    }
}

fn play(scenario: &Scenario, options: Options) -> Result<Summary> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build()?;
    runtime.block_on(sim_world::run(scenario, options, pending())).map_err(Into::into)
}
