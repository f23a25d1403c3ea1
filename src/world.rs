//! `sim-world`: the world service, and the flags that `mindwire run` shares with it.

mod samples;
mod save_file;

use std::fs::{self, File};
use std::io::{IsTerminal, LineWriter, Write};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use body_client::{Error, RefusalKind};
use clap::{Args, Parser, builder::BoolishValueParser};
use sim_world::{Edit, Options, RunError, Save, Scenario, Timing};
use tokio::net::TcpListener;

use crate::networks::AnonymousFrom;
use crate::output;
use crate::process::{self, Interrupt, Threads};
use crate::progress::Progress;
use crate::scenario::Source;
use crate::secret;

/// A refused spawn ends the run, whose error tells it.
const LOG: &str = "info,body_client::spawns=off";
const STDOUT: &str = "-";
const USUAL_VIEWER: &str = "127.0.0.1:7700";

/// A 2D world with bodies for the minds of a mind server.
#[derive(Parser)]
#[command(name = "sim-world", version)]
struct Cli {
    /// A built-in scenario, or a folder with a world.toml [default: dog-world]
    #[arg(env = "MINDWIRE_SCENARIO")]
    scenario: Option<PathBuf>,
    /// The mind server, such as http://127.0.0.1:50051. The world waits until it is there
    #[arg(long, env = "MINDWIRE_MIND", value_name = "URL")]
    mind: String,
    /// The world's name on the mind server [default: a made-up one, whose minds are deleted after the run]
    #[arg(long, env = "MINDWIRE_WORLD_ID", value_name = "ID")]
    world_id: Option<String>,
    /// Give the agents the minds that are stored under --world-id [default: a new game, which replaces them]
    #[arg(long, env = "MINDWIRE_RESUME", value_parser = BoolishValueParser::new())]
    resume: bool,
    /// The mind server's token for bodies
    #[arg(long, env = "MINDWIRE_TOKEN", value_name = "TOKEN", hide_env_values = true, allow_hyphen_values = true)]
    token: Option<String>,
    /// A file that holds that token
    #[arg(long, env = "MINDWIRE_TOKEN_FILE", value_name = "FILE", conflicts_with = "token")]
    token_file: Option<PathBuf>,
    /// For an https:// mind server: the certificate to trust, as PEM [default: the system's]
    #[arg(long, env = "MINDWIRE_CA_CERT", value_name = "FILE")]
    ca_cert: Option<PathBuf>,
    /// Where a browser finds the mind server's inspector, for the viewer [default: the --mind URL]
    #[arg(long, env = "MINDWIRE_INSPECTOR_URL", value_name = "URL", value_parser = web_address)]
    inspector_url: Option<String>,
    #[command(flatten)]
    flags: WorldFlags,
}

#[derive(Args)]
pub struct WorldFlags {
    /// No viewer: run in lockstep as fast as it goes, and print a summary
    #[arg(long, env = "MINDWIRE_HEADLESS", value_parser = BoolishValueParser::new())]
    pub headless: bool,
    /// With --headless: at most this many seconds of world time in a real second. The run is the same
    #[arg(long, env = "MINDWIRE_SPEED", value_name = "X", value_parser = speed, allow_negative_numbers = true)]
    speed: Option<f64>,
    /// With a viewer: wait for the minds in each tick, so that a breakpoint holds the world
    #[arg(long, env = "MINDWIRE_LOCKSTEP", value_parser = BoolishValueParser::new())]
    lockstep: bool,
    /// Stop after this many ticks, counted from the save with --load [default: run until interrupted]
    #[arg(long, env = "MINDWIRE_TICKS", value_name = "N", allow_negative_numbers = true)]
    ticks: Option<u64>,
    #[command(flatten)]
    until: Until,
    /// Give a key of world.toml another value, such as bodies.dog.speed=2. It may be repeated
    #[arg(long, env = "MINDWIRE_SET", value_name = "KEY=VALUE", value_delimiter = '\n')]
    set: Vec<Edit>,
    /// How many dogs a scenario with a crowd of them has, such as `crowd`. Its world grows with them
    #[arg(long, env = "MINDWIRE_DOGS", value_name = "N", allow_negative_numbers = true)]
    dogs: Option<usize>,
    /// Seeds the world and the minds. Headless runs with one seed are the same [default: 1]
    #[arg(long, env = "MINDWIRE_SEED", value_name = "S", allow_negative_numbers = true)]
    seed: Option<u64>,
    /// Fail this share of lasting actions, from 0 to 1, with the reason `mishap` [default: 0, or the save's]
    #[arg(long, env = "MINDWIRE_MISHAPS", value_name = "SHARE", value_parser = share, allow_negative_numbers = true)]
    mishaps: Option<f64>,
    /// Write what happens to this file, as JSON Lines
    #[arg(long, env = "MINDWIRE_TRACE", value_name = "FILE")]
    trace: Option<PathBuf>,
    /// When the run ends, write its totals, values and emotions to this file, as JSON. `-` is stdout
    #[arg(long, env = "MINDWIRE_SUMMARY", value_name = "FILE")]
    summary: Option<PathBuf>,
    /// Write those figures to this file as the run goes on, as CSV. `-` is stdout
    #[arg(long, env = "MINDWIRE_SAMPLES", value_name = "FILE")]
    samples: Option<PathBuf>,
    /// How many ticks lie between two --samples [default: a second of world time]
    #[arg(long, env = "MINDWIRE_SAMPLE_EVERY", value_name = "N", allow_negative_numbers = true)]
    sample_every: Option<NonZeroU64>,
    /// With --headless: write each tick's time in the world and waiting for the minds to this file, as JSON Lines
    #[arg(long, env = "MINDWIRE_TIMINGS", value_name = "FILE")]
    timings: Option<PathBuf>,
    /// Save the world and its minds to this file when the run ends or is interrupted
    #[arg(long, env = "MINDWIRE_SAVE", value_name = "FILE")]
    save: Option<PathBuf>,
    /// Go on from a save of this scenario, with the --seed and --plain-hrp that it began with
    #[arg(long, env = "MINDWIRE_LOAD", value_name = "FILE")]
    load: Option<PathBuf>,
    /// Run behaviors as plain HRP: the control for SF-HRP
    #[arg(long, env = "MINDWIRE_PLAIN_HRP", value_parser = BoolishValueParser::new())]
    plain_hrp: bool,
    /// In real time: start no action before its mind has heard that the last one has ended
    #[arg(long, env = "MINDWIRE_NO_ANTICIPATION", value_parser = BoolishValueParser::new())]
    no_anticipation: bool,
    /// Where to serve the viewer: HOST:PORT, or a port on loopback [default: 127.0.0.1:7700, or else a free port]
    #[arg(long, env = "MINDWIRE_VIEWER", value_name = "ADDR")]
    viewer: Option<String>,
    /// Let the viewer answer to these names too, beside localhost and IP addresses
    #[arg(long, env = "MINDWIRE_ALLOW_HOST", value_name = "NAME", value_delimiter = ',', value_parser = host_name)]
    allow_host: Vec<String>,
    #[command(flatten)]
    anonymous_from: AnonymousFrom,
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
    /// Whether it runs at a pace that somebody can follow.
    pub fn is_watched(&self) -> bool {
        !self.headless || self.speed.is_some()
    }

    pub fn threads(&self) -> Threads {
        if self.headless { Threads::One } else { Threads::Many }
    }

    fn check_outputs(&self) -> Result<()> {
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
    fn change(&self, scenario: &Scenario) -> Result<Scenario> {
        let mut scenario = scenario.with_edits(&self.set)?;
        if let Some(dogs) = self.dogs {
            scenario = scenario.with_crowd("dog", dogs).with_context(|| format!("cannot use --dogs {dogs}"))?;
        }
        self.until.apply(scenario)
    }
}

/// The `sim-world` program.
pub fn main() -> ExitCode {
    let cli: Cli = process::arguments().unwrap_or_else(|error| error.exit());
    process::run(LOG, cli.flags.threads(), async {
        let scenario = Source::find(cli.scenario.as_deref())?.world()?;
        run(scenario, cli.options()?, cli.flags).await
    })
}

impl Cli {
    fn options(&self) -> Result<Options> {
        ensure!(
            !self.resume || self.world_id.is_some(),
            "--resume needs the --world-id under which the minds are stored"
        );
        ensure!(!self.resume || self.flags.load.is_none(), "--resume cannot go with --load: a save has its own minds");
        let mut options = Options::new(&self.mind);
        (options.world_id, options.resume) = (self.world_id.clone(), self.resume);
        options.token = self.token.as_deref().map(|token| secret::trim(token).into());
        options.inspector_url = self.inspector_url.clone();
        if let Some(path) = &self.token_file {
            let cannot = || format!("cannot use --token-file `{}`", path.display());
            let token = secret::read(path).with_context(cannot)?;
            ensure!(!token.is_empty(), "{}: it is empty", cannot());
            options.token = Some(token);
        }
        if let Some(path) = &self.ca_cert {
            options.ca_cert =
                Some(fs::read(path).with_context(|| format!("cannot use --ca-cert `{}`", path.display()))?);
        }
        Ok(options)
    }
}

fn speed(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|speed: &f64| speed.is_finite() && *speed > 0.0).ok_or("expected a number above 0")
}

pub fn share(text: &str) -> Result<f64, &'static str> {
    let share = text.parse().ok().filter(|share| (0.0..=1.0).contains(share));
    share.ok_or("expected a number from 0 to 1, such as 0.1 for one action in ten")
}

fn web_address(text: &str) -> Result<String, &'static str> {
    let rest = text.strip_prefix("http://").or_else(|| text.strip_prefix("https://"));
    let rest = rest.filter(|rest| !rest.is_empty() && !rest.starts_with('/') && !rest.contains(['#', ' ']));
    rest.map(|_| text.to_owned()).ok_or("expected an address such as http://localhost:50051")
}

fn host_name(text: &str) -> Result<String, &'static str> {
    let name = text.trim();
    let is_name = name == "*" || !name.contains([':', '/', '*', '@', ' ']);
    is_name.then(|| name.to_owned()).ok_or("expected a name with no scheme or port, such as `world`")
}

/// Runs a world to its end. `options` has what the flags do not cover.
pub async fn run(scenario: Scenario, mut options: Options, flags: WorldFlags) -> Result<ExitCode> {
    let interrupt = Interrupt::listen()?;
    (options.seed, options.ticks, options.plain_hrp) = (flags.seed.unwrap_or(1), flags.ticks, flags.plain_hrp);
    options.anticipate = !flags.no_anticipation;
    ensure!(flags.headless || flags.speed.is_none(), "--speed needs --headless: the viewer has a speed of its own");
    ensure!(flags.headless || flags.timings.is_none(), "--timings needs --headless: only that run is timed");
    (options.speed, options.lockstep, options.mishaps) = (flags.speed, flags.lockstep, flags.mishaps);
    ensure!(flags.samples.is_some() || flags.sample_every.is_none(), "--sample-every needs --samples and a file");
    let scenario = flags.change(&scenario)?;
    options.load = flags.load.as_deref().map(|path| save_file::read(path, &scenario)).transpose()?;
    if let Some(saved) =
        options.load.as_ref().map(Save::seed).filter(|&saved| flags.seed.is_some_and(|seed| seed != saved))
    {
        tracing::warn!("--seed changes nothing here: a save goes on with its own, which is {saved}");
    }
    options.save = flags.save.as_deref().map(save_file::keeper).transpose()?.map(|keep| Box::new(keep) as _);
    let report = output::prepare("summary", flags.summary.as_deref().filter(|path| *path != STDOUT))?;
    if !flags.headless {
        options.viewer = Some(listen_for_viewers(flags.viewer.as_deref()).await?);
        options.viewer_hosts.clone_from(&flags.allow_host);
        options.viewer_networks = flags.anonymous_from.networks()?;
    }
    // Last, so that a run which cannot start leaves an earlier trace alone.
    flags.check_outputs()?;
    let (timings, trace) = (create("timings", flags.timings.as_deref())?, create("trace", flags.trace.as_deref())?);
    // Lines that go to the terminal show progress enough, and would run into the bar.
    let is_piped = flags.samples.as_deref().is_some_and(|path| path == STDOUT);
    let has_bar = flags.headless && !is_piped && ![&trace, &timings].into_iter().flatten().any(File::is_terminal);
    options.trace = trace.map(|file| Box::new(file) as _);
    options.sampler = flags.samples.clone().map(|path| Box::new(samples::writer(path)) as _);
    options.sample_every = flags.sample_every;
    let inspector = options.inspector_url.as_ref().unwrap_or(&options.mind_url);
    if let Some(listener) = &options.viewer {
        process::say(format_args!("viewer: http://{}", listener.local_addr()?))?;
        process::say(format_args!("inspector: {inspector}"))?;
    } else if flags.speed.is_some() {
        tracing::info!("inspector: {inspector}");
    }
    let progress = has_bar.then(|| Progress::start(flags.ticks, "ticks")).flatten();
    let (count, mut timings) = (progress.as_ref().map(Progress::counter), timings.map(LineWriter::new));
    options.timer = Some(Box::new(move |Timing { tick, world, waiting, .. }| {
        // Tick 0 is the start, and no part of --ticks.
        count.iter().filter(|_| tick > 0).for_each(|count| count());
        let (world, waiting) = (world.as_micros(), waiting.as_micros());
        let write = |file: &mut LineWriter<File>| {
            writeln!(file, r#"{{"tick":{tick},"world_us":{world},"waiting_us":{waiting}}}"#)
        };
        timings.as_mut().map_or(Ok(()), write)
    }));
    let ended = sim_world::run(&scenario, options, interrupt.wait()).await;
    drop(progress);
    let summary = ended.map_err(|error| match (&error, &flags.load) {
        (RunError::Mind(Error::Refused { kind: RefusalKind::BadSave, .. }), Some(path)) => {
            anyhow::Error::from(error).context(save_file::cannot_load(path))
        }
        _ => error.into(),
    })?;
    let json = || serde_json::to_string_pretty(&summary).map(|json| json + "\n");
    if let Some(file) = report {
        file.write(json()?.as_bytes())?;
    }
    if flags.summary.as_deref().is_some_and(|path| path == STDOUT) {
        process::say(json()?)?;
    } else if flags.headless && !is_piped {
        process::say(summary)?;
    }
    // A signal is how an endless run ends, but it cuts a counted one short.
    Ok(interrupt
        .exit_code()
        .filter(|_| flags.ticks.is_some() || !flags.until.until.is_empty())
        .unwrap_or(ExitCode::SUCCESS))
}

fn create(what: &str, path: Option<&Path>) -> Result<Option<File>> {
    let create =
        |path: &Path| File::create(path).with_context(|| format!("cannot write the {what} to `{}`", path.display()));
    path.map(create).transpose()
}

async fn listen_for_viewers(address: Option<&str>) -> Result<TcpListener> {
    let Some(address) = address else {
        return match process::listen(USUAL_VIEWER).await {
            Ok(listener) => Ok(listener),
            Err(_) => process::listen("0").await.context("cannot serve the viewer on loopback"),
        };
    };
    process::listen(address).await.with_context(|| format!("cannot serve the viewer on {address}"))
}
