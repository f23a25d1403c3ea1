//! Plays a scenario against a mind server.

mod options;
mod timing;
mod watched;

pub use options::{Options, RunError};
pub use timing::Timing;

use crate::game::{Game, Layer};
use crate::save::{self, Birth};
use crate::trace::Trace;
use crate::{End, Save, Scenario, Summary};
use body_client::{Connection, Opening};
use options::{Sampler, Timer};
use std::io;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};
use tokio::time::{Interval, MissedTickBehavior, timeout};

/// How long a run that has ended waits for a server: for one that is away to give the minds, or to say goodbye.
const PATIENCE: Duration = Duration::from_secs(5);

const ATTENTION: Duration = Duration::from_millis(10);

/// Runs until the last tick, the scenario's [condition](Scenario::until), the end of a headless one that `ends`, or `shutdown`.
///
/// However it stops, the trace is flushed. The actions still running are cancelled, unless they go into a save.
pub async fn run(
    scenario: &Scenario,
    mut options: Options,
    shutdown: impl Future<Output = ()> + Send,
) -> Result<Summary, RunError> {
    let mut run = Run::open(scenario, &mut options)?;
    if run.exchanged {
        run.observe()?;
    }
    let play = async {
        match options.viewer.take() {
            Some(listener) => run.watched(listener, &mut options).await,
            None => run.headless(options.speed, options.timer.take()).await,
        }
    };
    let mut played = tokio::select! {
        biased;
        () = shutdown => Ok(()),
        played = play => played,
    };
    match options.save.filter(|_| played.is_ok()) {
        Some(keep) => played = run.save().await.and_then(|save| keep(&save).map_err(RunError::Save)),
        None => run.layer.cancel_all(&mut run.game),
    }
    played = played.and_then(|()| run.sample());
    let summary = run.summary();
    let flushed = run.game.trace.flush().map_err(RunError::Trace);
    let _ = timeout(PATIENCE, run.connection.close()).await;
    played.and(flushed).map(|()| summary)
}

/// A second world with the same id would take the first one's place on the server.
fn unique_id(name: &str) -> String {
    static RUNS: AtomicU64 = AtomicU64::new(0);
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    format!("{name}-{:x}-{:x}-{}", now.as_micros(), std::process::id(), RUNS.fetch_add(1, Ordering::Relaxed))
}

struct Run {
    game: Game,
    layer: Layer,
    connection: Connection,
    birth: Birth,
    last_tick: u64,
    saves: bool,
    /// Whether the minds have had the present tick.
    exchanged: bool,
    /// The minds of a loaded world, until it moves on.
    loaded_minds: Option<Vec<u8>>,
    /// Whether the scenario's condition has held.
    has_arrived: bool,
    sampler: Option<Sampler>,
    sample_every: u64,
    /// The tick of the last sample.
    sampled: Option<u64>,
}

impl Run {
    fn open(scenario: &Scenario, options: &mut Options) -> Result<Self, RunError> {
        let (traces, trace) = (options.trace.is_some(), Trace::new(options.trace.take()));
        let (mut game, layer, birth, loaded_minds) = match options.load.take() {
            Some(Save { mut game, layer, minds, birth }) => {
                game.trace = trace;
                (game, layer, birth, Some(minds))
            }
            None => {
                let (game, layer) = Game::new(scenario, options.seed, trace)?;
                (game, layer, Birth { seed: options.seed, plain_hrp: options.plain_hrp }, None)
            }
        };
        if let Some(share) = options.mishaps {
            game.world.set_mishaps(share, birth.seed);
        }
        let transient = options.world_id.is_none();
        let world_id = options.world_id.get_or_insert_with(|| unique_id(&scenario.model.name)).clone();
        let mut line = options.line.take().unwrap_or_else(|| body_client::Options::new(&options.mind_url, ""));
        line.world_id = world_id;
        (line.seed, line.plain_hrp, line.trace) = (birth.seed, birth.plain_hrp, options.trace_minds && traces);
        (line.token, line.ca_cert, line.transient) = (options.token.take(), options.ca_cert.take(), transient);
        line.anticipate = options.anticipate;
        line.opening = match &loaded_minds {
            Some(minds) => Opening::Load(minds.clone()),
            None if options.resume => Opening::Resume,
            None => Opening::NewGame,
        };
        Ok(Self {
            connection: Connection::open(line, &layer)?,
            last_tick: options.ticks.map_or(u64::MAX, |ticks| ticks.saturating_add(game.world.state.tick)),
            saves: options.save.is_some(),
            exchanged: loaded_minds.is_some(),
            has_arrived: false,
            sampler: options.sampler.take(),
            sample_every: options.sample_every.map_or(game.world.model.tick_rate.into(), u64::from),
            sampled: None,
            game,
            layer,
            birth,
            loaded_minds,
        })
    }

    fn now(&self) -> (u64, u64) {
        (self.game.world.state.tick, self.game.world.milliseconds())
    }

    fn is_at_last_tick(&self) -> bool {
        self.has_arrived || self.now().0 >= self.last_tick
    }

    fn is_at_end(&self) -> bool {
        self.is_at_last_tick() || self.game.is_over()
    }

    fn advance(&mut self) {
        self.game.tick(&mut self.layer);
        (self.exchanged, self.loaded_minds) = (false, None);
        // Seen before the minds have this tick, so that a save can be asked for with it.
        self.has_arrived |= self.game.has_arrived(&self.layer);
    }

    /// Looks at a tick that the minds have been given.
    fn observe(&mut self) -> Result<(), RunError> {
        self.game.check()?;
        self.game.check_until(&self.layer, self.exchanged)?;
        self.has_arrived |= self.game.has_arrived(&self.layer);
        let is_due = self.sampled.is_none() || self.now().0.is_multiple_of(self.sample_every);
        if is_due { self.sample() } else { Ok(()) }
    }

    fn sample(&mut self) -> Result<(), RunError> {
        let tick = self.now().0;
        if self.sampler.is_none() || self.sampled.replace(tick) == Some(tick) {
            return Ok(());
        }
        let summary = self.summary();
        self.sampler.as_mut().map_or(Ok(()), |sampler| sampler(summary)).map_err(RunError::Samples)
    }

    fn summary(&self) -> Summary {
        let ends =
            [(self.has_arrived, End::Until), (self.game.is_over(), End::Goals), (self.is_at_last_tick(), End::Ticks)];
        let ended_by = ends.into_iter().find_map(|(has, end)| has.then_some(end));
        Summary { seed: self.birth.seed, ended_by, ..self.game.summary(&self.layer) }
    }

    /// Gives the minds the present tick in lockstep. Cancel-safe.
    async fn exchange(&mut self) -> Result<(), RunError> {
        if self.saves && self.is_at_last_tick() {
            self.connection.request_save();
        }
        let (tick, time) = self.now();
        self.connection.lockstep(&mut self.layer, &mut self.game, tick, time).await?;
        self.exchanged = true;
        self.observe()
    }

    async fn headless(&mut self, speed: Option<f64>, mut timer: Option<Timer>) -> Result<(), RunError> {
        let mut pace = speed.map(|speed| metronome(self.game.world.model.seconds(1) / speed));
        let (mut began, mut yielded) = (Instant::now(), Instant::now());
        loop {
            if !self.exchanged {
                let (exchanged, waiting) = timing::with_waiting(self.exchange()).await;
                exchanged?;
                let timing = Timing { tick: self.now().0, world: began.elapsed().saturating_sub(waiting), waiting };
                timer.as_mut().map_or(Ok(()), |timer| timer(timing)).map_err(RunError::Timer)?;
            }
            if self.is_at_end() {
                return Ok(());
            }
            if let Some(pace) = &mut pace {
                self.game.trace.flush().map_err(RunError::Trace)?;
                pace.tick().await;
            }
            began = Instant::now();
            // Minds in the process never make it wait, and a shutdown must be heard.
            if began - yielded > ATTENTION {
                tokio::task::yield_now().await;
                (began, yielded) = (Instant::now(), began);
            }
            self.advance();
        }
    }

    async fn save(&mut self) -> Result<Vec<u8>, RunError> {
        let minds = loop {
            match timeout(PATIENCE, self.fetch_minds()).await {
                Ok(minds) => break minds?,
                Err(_) if self.connection.is_attached() => tracing::info!("waiting for the minds, to save them"),
                Err(_) => {
                    return Err(RunError::Save(io::Error::other("the mind server, which has its minds, is away")));
                }
            }
        };
        save::write(&self.game, &self.layer, &minds, self.birth).map_err(RunError::Save)
    }

    /// A run that was interrupted plays up to the end of the next whole tick, since a frame of the save's own would
    /// change the rest of the run. Cancel-safe.
    async fn fetch_minds(&mut self) -> Result<Vec<u8>, RunError> {
        self.connection.request_save();
        loop {
            if let Some(minds) = self.loaded_minds.take().or_else(|| self.connection.take_save()) {
                return Ok(minds);
            }
            if self.exchanged && !self.is_at_end() {
                self.advance();
            }
            self.exchange().await?;
        }
    }
}

/// After a stall it goes on from then, without a rush.
fn metronome(seconds: f64) -> Interval {
    let period = Duration::try_from_secs_f64(seconds).unwrap_or_default();
    let mut interval = tokio::time::interval(period.clamp(Duration::from_nanos(1), Duration::from_hours(24)));
    interval.set_missed_tick_behavior(MissedTickBehavior::Delay);
    interval
}
