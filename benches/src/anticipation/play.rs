//! One run of `mind-server` and `sim-world` as two processes, with or without anticipation.

use std::fs;
use std::net::TcpStream;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite;

use super::proxy;
use crate::bench::{Bench, root};
use crate::process::Running;
use crate::system::play::{server, world};

/// The scenarios have 20 ticks in a second, so a tick then lasts as long as a frame at 60 Hz.
const SPEED: f64 = 3.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    Lockstep,
    RealTime,
    /// Real time, with this round trip.
    Delayed(Duration),
}

#[derive(Clone, Copy)]
pub struct Setup {
    pub scenario: &'static str,
    /// A crowd is not traced.
    pub dogs: Option<usize>,
    pub ticks: usize,
    pub pace: Pace,
}

pub struct Played {
    pub trace: String,
    /// The server's CPU time.
    pub minds: Duration,
}

pub fn play(bench: &Bench, Setup { scenario, dogs, ticks, pace }: Setup, anticipates: bool) -> Result<Played> {
    let (folder, scenario) = (tempfile::tempdir()?, root().join("scenarios").join(scenario));
    let (server, mut url) = server(bench.program("mind-server")?, folder.path(), &scenario, false)?;
    if let Pace::Delayed(round_trip) = pace {
        url = proxy::delay(&url, round_trip)?;
    }
    let (mut world, trace) = (world(bench.program("sim-world")?, &scenario, &url), folder.path().join("trace"));
    world.arg(format!("--ticks={ticks}")).args((!anticipates).then_some("--no-anticipation"));
    world.arg(if pace == Pace::Lockstep { "--headless" } else { "--viewer=127.0.0.1:0" });
    match dogs {
        Some(dogs) => world.arg(format!("--dogs={dogs}")),
        None => world.arg("--trace").arg(&trace),
    };
    let mut world = Running::start(&mut world)?;
    if pace != Pace::Lockstep {
        let line = world.line()?;
        let viewer = line.strip_prefix("viewer: http://");
        speed_up(viewer.with_context(|| format!("sim-world printed `{line}` in place of its viewer"))?)?;
    }
    world.finish()?;
    let minds = server.stop()?;
    Ok(Played { trace: if dogs.is_none() { fs::read_to_string(trace)? } else { String::new() }, minds })
}

/// Sets the speed as a page would, and leaves.
fn speed_up(viewer: &str) -> Result<()> {
    let stream = TcpStream::connect(viewer)?;
    stream.set_read_timeout(Some(Duration::from_secs(60)))?;
    let (mut socket, _) = tungstenite::client(format!("ws://{viewer}/socket"), stream)?;
    socket.send(json!({ "type": "speed", "speed": SPEED }).to_string().into())?;
    loop {
        let update: Value = socket.read()?.to_text()?.parse()?;
        ensure!(update["notice"].is_null(), "the viewer says {}", update["notice"]);
        if update["pace"]["speed"] == SPEED {
            return Ok(());
        }
    }
}
