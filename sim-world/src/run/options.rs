//! What a run is told, and how it can fail.

use crate::{Save, Summary, Timing};
use std::io::{self, Write};
use std::num::NonZeroU64;
use tokio::net::TcpListener;

type Keeper = Box<dyn FnOnce(&[u8]) -> io::Result<()> + Send>;
pub(super) type Sampler = Box<dyn FnMut(Summary) -> io::Result<()> + Send>;
pub(super) type Timer = Box<dyn FnMut(Timing) -> io::Result<()> + Send>;

/// How to [`run`](crate::run) a scenario.
#[non_exhaustive]
pub struct Options {
    /// The mind server, such as `http://127.0.0.1:50051`. The world waits until it is there.
    pub mind_url: String,
    /// Reaches the minds so, in place of `mind_url`: in this process, say. The fields below override its own.
    pub line: Option<body_client::Options>,
    /// Names the world on that server. By default the scenario's name, made unique, and deleted after the run.
    pub world_id: Option<String>,
    /// The server's token for bodies.
    pub token: Option<String>,
    /// With `https`: the certificates to trust, as PEM, in place of the system's.
    pub ca_cert: Option<Vec<u8>>,
    /// Gives the new world's agents the minds that are stored under its id.
    pub resume: bool,
    /// Goes on from a save, whose minds, `seed` and `plain_hrp` hold.
    pub load: Option<Save>,
    /// Is given the save when the run ends.
    pub save: Option<Keeper>,
    /// Seeds the world and its minds. 1 unless set.
    pub seed: u64,
    /// How many ticks to play, from the start or from the save.
    pub ticks: Option<u64>,
    /// Runs behaviors as plain HRP.
    pub plain_hrp: bool,
    /// In real time, starts the actions that minds have foreseen. On unless set.
    pub anticipate: bool,
    /// The share of lasting actions, from 0 to 1, that fails with `mishap`. Unless set it is the save's, or none.
    pub mishaps: Option<f64>,
    /// Where to serve the viewer; the world then runs in real time. Without it, it runs in lockstep.
    pub viewer: Option<TcpListener>,
    /// The names that the viewer answers to, beside `localhost` and IP addresses. `*` is any.
    pub viewer_hosts: Vec<String>,
    /// With a list, the viewer answers only loopback and these networks.
    pub viewer_networks: Option<Vec<ipnet::IpNet>>,
    /// Where the viewer's page finds the inspector. By default at `mind_url`.
    pub inspector_url: Option<String>,
    /// With a viewer, waits for the minds in each tick all the same, so that a breakpoint holds the world.
    pub lockstep: bool,
    /// Without a viewer, the most seconds of world time in one of real time. Full speed unless set.
    pub speed: Option<f64>,
    /// Gets what bodies did, as JSON Lines.
    pub trace: Option<Box<dyn Write + Send>>,
    /// Adds what minds did to the trace.
    pub trace_minds: bool,
    /// Without a viewer, is told of each tick once the minds have answered it.
    pub timer: Option<Timer>,
    /// Is given the summary so far in the first tick, in every `sample_every`, and in the last.
    pub sampler: Option<Sampler>,
    /// In ticks, counted from the world's start. A second of world time unless set.
    pub sample_every: Option<NonZeroU64>,
}

impl Options {
    /// An endless headless run.
    pub fn new(mind_url: impl Into<String>) -> Self {
        Self {
            mind_url: mind_url.into(),
            line: None,
            world_id: None,
            token: None,
            ca_cert: None,
            resume: false,
            load: None,
            save: None,
            seed: 1,
            ticks: None,
            plain_hrp: false,
            anticipate: true,
            mishaps: None,
            viewer: None,
            viewer_hosts: Vec::new(),
            viewer_networks: None,
            inspector_url: None,
            lockstep: false,
            speed: None,
            trace: None,
            trace_minds: false,
            timer: None,
            sampler: None,
            sample_every: None,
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
    /// The timer failed.
    #[error("cannot write the timings: {0}")]
    Timer(io::Error),
    /// The sampler failed.
    #[error("cannot write the samples: {0}")]
    Samples(io::Error),
    /// The condition that ends the run names an emotion that its agent lacks.
    #[error("in the condition that ends the run, {0}")]
    Until(String),
    /// The save could not be made or kept.
    #[error("the world was not saved: {0}")]
    Save(io::Error),
}
