//! The flags that `sim-world` and `mindwire run` share.

use std::num::NonZeroU64;
use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Args, builder::BoolishValueParser};
use sim_world::{Edit, Scenario};

use crate::networks::AnonymousFrom;
use crate::output;
use crate::process::Threads;

#[derive(Args)]
pub struct WorldFlags {
    /// No viewer: run in lockstep as fast as it goes, and print a summary
    #[arg(long, env = "MINDWIRE_HEADLESS", value_parser = BoolishValueParser::new())]
    pub headless: bool,
    /// With --headless: at most this many seconds of world time in a real second. The run is the same
    #[arg(long, env = "MINDWIRE_SPEED", value_name = "X", value_parser = speed, allow_negative_numbers = true)]
    pub speed: Option<f64>,
    /// With a viewer: wait for the minds in each tick, so that a breakpoint holds the world
    #[arg(long, env = "MINDWIRE_LOCKSTEP", value_parser = BoolishValueParser::new())]
    pub lockstep: bool,
    /// Stop after this many ticks, counted from the save with --load [default: run until interrupted]
    #[arg(long, env = "MINDWIRE_TICKS", value_name = "N", allow_negative_numbers = true)]
    pub ticks: Option<u64>,
    #[command(flatten)]
    pub until: Until,
    /// Give a key of world.toml another value, such as bodies.dog.speed=2. It may be repeated
    #[arg(long, env = "MINDWIRE_SET", value_name = "KEY=VALUE", value_delimiter = '\n')]
    pub set: Vec<Edit>,
    /// How many dogs a scenario with a crowd of them has, such as `crowd`. Its world grows with them
    #[arg(long, env = "MINDWIRE_DOGS", value_name = "N", allow_negative_numbers = true)]
    pub dogs: Option<usize>,
    /// Seeds the world and the minds. Headless runs with one seed are the same [default: 1]
    #[arg(long, env = "MINDWIRE_SEED", value_name = "S", allow_negative_numbers = true)]
    pub seed: Option<u64>,
    /// Fail this share of lasting actions, from 0 to 1, with the reason `mishap` [default: 0, or the save's]
    #[arg(long, env = "MINDWIRE_MISHAPS", value_name = "SHARE", value_parser = share, allow_negative_numbers = true)]
    pub mishaps: Option<f64>,
    /// Write what happens to this file, as JSON Lines
    #[arg(long, env = "MINDWIRE_TRACE", value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// When the run ends, write its totals, values and emotions to this file, as JSON. `-` is stdout
    #[arg(long, env = "MINDWIRE_SUMMARY", value_name = "FILE")]
    pub summary: Option<PathBuf>,
    /// Write those figures to this file as the run goes on, as CSV. `-` is stdout
    #[arg(long, env = "MINDWIRE_SAMPLES", value_name = "FILE")]
    pub samples: Option<PathBuf>,
    /// How many ticks lie between two --samples [default: a second of world time]
    #[arg(long, env = "MINDWIRE_SAMPLE_EVERY", value_name = "N", allow_negative_numbers = true)]
    pub sample_every: Option<NonZeroU64>,
    /// With --headless: write each tick's time in the world and waiting for the minds to this file, as JSON Lines
    #[arg(long, env = "MINDWIRE_TIMINGS", value_name = "FILE")]
    pub timings: Option<PathBuf>,
    /// Save the world and its minds to this file when the run ends or is interrupted
    #[arg(long, env = "MINDWIRE_SAVE", value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Go on from a save of this scenario, with the --seed and --plain-hrp that it began with
    #[arg(long, env = "MINDWIRE_LOAD", value_name = "FILE")]
    pub load: Option<PathBuf>,
    /// Run behaviors as plain HRP: the control for SF-HRP
    #[arg(long, env = "MINDWIRE_PLAIN_HRP", value_parser = BoolishValueParser::new())]
    pub plain_hrp: bool,
    /// In real time: start no action before its mind has heard that the last one has ended
    #[arg(long, env = "MINDWIRE_NO_ANTICIPATION", value_parser = BoolishValueParser::new())]
    pub no_anticipation: bool,
    /// Where to serve the viewer: HOST:PORT, or a port on loopback [default: 127.0.0.1:7700, or else a free port]
    #[arg(long, env = "MINDWIRE_VIEWER", value_name = "ADDR")]
    pub viewer: Option<String>,
    /// Let the viewer answer to these names too, beside localhost and IP addresses
    #[arg(long, env = "MINDWIRE_ALLOW_HOST", value_name = "NAME", value_delimiter = ',', value_parser = host_name)]
    pub allow_host: Vec<String>,
    #[command(flatten)]
    pub anonymous_from: AnonymousFrom,
}

#[derive(Args, Clone)]
pub struct Until {
    /// Stop a run once this holds, such as "rex.hunger > 0.9 | count(food) == 0". With several, any will do
    #[arg(long, env = "MINDWIRE_UNTIL", value_name = "CONDITION")]
    until: Vec<String>,
}

impl Until {
    pub fn apply(&self, scenario: Scenario) -> Result<Scenario> {
        Ok(if self.until.is_empty() { scenario } else { scenario.until(&self.until.join(" | "))? })
    }
}

impl WorldFlags {
    /// Whether somebody can watch and edit the minds as they run, or their time is to be told from the world's.
    pub fn needs_server(&self) -> bool {
        !self.headless || self.speed.is_some() || self.timings.is_some()
    }

    /// Whether the run is to end before it is interrupted.
    pub fn has_end(&self) -> bool {
        self.ticks.is_some() || !self.until.until.is_empty()
    }

    pub fn threads(&self) -> Threads {
        if self.headless { Threads::One } else { Threads::Many }
    }

    pub fn check_outputs(&self) -> Result<()> {
        let saves = [("save", &self.load), ("save", &self.save)];
        let rest = [
            ("trace", &self.trace),
            ("timings", &self.timings),
            ("summary", &self.summary),
            ("samples", &self.samples),
        ];
        output::check_distinct(&[&saves[..], &rest].concat(), saves.len())
    }

    /// The scenario as these flags change it.
    pub fn change(&self, scenario: &Scenario) -> Result<Scenario> {
        let mut scenario = scenario.with_edits(&self.set)?;
        if let Some(dogs) = self.dogs {
            scenario = scenario.with_crowd("dog", dogs).with_context(|| format!("cannot use --dogs {dogs}"))?;
        }
        self.until.apply(scenario)
    }
}

fn speed(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|speed: &f64| speed.is_finite() && *speed > 0.0).ok_or("expected a number above 0")
}

pub fn share(text: &str) -> Result<f64, &'static str> {
    let share = text.parse().ok().filter(|share| (0.0..=1.0).contains(share));
    share.ok_or("expected a number from 0 to 1, such as 0.1 for one action in ten")
}

fn host_name(text: &str) -> Result<String, &'static str> {
    let name = text.trim();
    let is_name = name == "*" || !name.contains([':', '/', '*', '@', ' ']);
    is_name.then(|| name.to_owned()).ok_or("expected a name with no scheme or port, such as `world`")
}
