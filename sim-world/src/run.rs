//! Plays a scenario against a mind server.

use crate::game::{Game, Layer};
use crate::trace::Trace;
use crate::viewer::{Event, Viewer};
use crate::{Scenario, Summary, picture};
use body_client::Connection;
use std::io::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{SystemTime, UNIX_EPOCH};
use tokio::net::TcpListener;

/// How to [`run`] a scenario.
#[non_exhaustive]
pub struct Options {
    /// The mind server, such as `http://127.0.0.1:50051`. The world waits until it is there.
    pub mind_url: String,
    /// Names the world on that server. By default the scenario's name, made unique.
    pub world_id: Option<String>,
    /// Seeds the world and its minds. 1 unless set.
    pub seed: u64,
    /// The last tick.
    pub ticks: Option<u64>,
    /// Runs behaviors as plain HRP.
    pub plain_hrp: bool,
    /// Where to serve the viewer; the world then runs in real time. Without it, it runs in lockstep at full speed.
    pub viewer: Option<TcpListener>,
    /// Gets what bodies did, as JSON Lines.
    pub trace: Option<Box<dyn Write + Send>>,
    /// Adds what minds did to the trace.
    pub trace_minds: bool,
}

impl Options {
    /// An endless headless run.
    pub fn new(mind_url: impl Into<String>) -> Self {
        Self {
            mind_url: mind_url.into(),
            world_id: None,
            seed: 1,
            ticks: None,
            plain_hrp: false,
            viewer: None,
            trace: None,
            trace_minds: false,
        }
    }
}

/// Why a run stopped before its end.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// No free spot was found for the thing of this name.
    #[error("there is no room for `{0}`: make the world or its `spread` larger, or put fewer things in it")]
    NoRoom(String),
    /// The mind server would not create an agent, for this reason.
    #[error("{0}")]
    SpawnRefused(String),
    /// The mind server cannot be used.
    #[error(transparent)]
    Mind(#[from] body_client::Error),
    /// The trace could not be written.
    #[error("cannot write the trace: {0}")]
    Trace(io::Error),
}

/// Runs until the last tick, the end of a headless scenario that `ends`, or `shutdown`.
///
/// However it stops, the actions still running are cancelled and the trace is flushed.
pub async fn run(
    scenario: &Scenario,
    options: Options,
    shutdown: impl Future<Output = ()> + Send,
) -> Result<Summary, RunError> {
    let world_id = options.world_id.unwrap_or_else(|| unique_id(&scenario.model.name));
    let mut line = body_client::Options::new(&options.mind_url, world_id);
    (line.seed, line.plain_hrp) = (options.seed, options.plain_hrp);
    line.trace = options.trace_minds && options.trace.is_some();
    let (game, layer) = Game::new(scenario, options.seed, Trace::new(options.trace))?;
    let connection = Connection::open(line, &layer)?;
    let mut run = Run { game, layer, connection, last_tick: options.ticks.unwrap_or(u64::MAX) };
    let play = async {
        match options.viewer {
            Some(listener) => run.watched(listener, &options.mind_url).await,
            None => run.headless().await,
        }
    };
    let played = tokio::select! {
        biased;
        () = shutdown => Ok(()),
        played = play => played,
    };
    run.layer.cancel_all(&mut run.game);
    let flushed = run.game.trace.flush().map_err(RunError::Trace);
    played.and(flushed).map(|()| run.game.summary())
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
    last_tick: u64,
}

impl Run {
    fn now(&self) -> (u64, u64) {
        (self.game.world.state.tick, self.game.world.milliseconds())
    }

    async fn headless(&mut self) -> Result<(), RunError> {
        loop {
            let (tick, time) = self.now();
            self.connection.lockstep(&mut self.layer, &mut self.game, tick, time).await?;
            self.game.check()?;
            if tick >= self.last_tick || self.game.is_over() {
                return Ok(());
            }
            self.game.tick(&mut self.layer);
        }
    }

    /// A scenario that has ended stays on view.
    async fn watched(&mut self, listener: TcpListener, url: &str) -> Result<(), RunError> {
        let mut viewer = Viewer::serve(listener, picture::layout(&self.game.world));
        while self.now().0 < self.last_tick {
            viewer.show(|| picture::scene(&self.game, &self.layer));
            match viewer.next().await {
                Event::Tick => self.real_tick(&viewer, url)?,
                Event::Drop { kind, at } | Event::Add { kind, at } => self.click(&viewer, &kind, at),
                Event::Look => {}
            }
        }
        Ok(())
    }

    /// Time stands still while there are no minds, so that no order and no enemy comes without them.
    fn real_tick(&mut self, viewer: &Viewer, url: &str) -> Result<(), RunError> {
        if self.connection.is_attached() {
            self.game.tick(&mut self.layer);
        }
        let (tick, time) = self.now();
        self.connection.real_time(&mut self.layer, &mut self.game, tick, time)?;
        viewer.set_status(match self.connection.is_attached() {
            false => Some(format!("Waiting for the mind server at {url}")),
            true => self.game.is_over().then(|| "Every goal has ended.".to_owned()),
        });
        self.game.check()?;
        self.game.trace.flush().map_err(RunError::Trace)
    }

    fn click(&mut self, viewer: &Viewer, name: &str, at: [f64; 2]) {
        let model = &self.game.world.model;
        let kind = model.clicks.iter().copied().find(|&kind| model.kinds[kind].name == name);
        match kind.and_then(|kind| self.game.world.add(kind, Some(at.into()))) {
            Some(_) => self.game.settle(&mut self.layer),
            None => viewer.tell(format!("No room for {name} there.")),
        }
    }
}
