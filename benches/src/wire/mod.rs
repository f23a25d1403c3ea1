//! body-client and a real mind-server beside bare tonic. Each side has a server process, and its client in this one.
//!
//! Both servers use tokio's threaded runtime, and both clients `TCP_NODELAY`. In a round trip, our frame has a sense
//! event and a report, and its answer starts an action. tonic's are empty. The client's runtime has one thread, as in a
//! headless `sim-world`, or else a thread for I/O, as with `lockstep_blocking`.
//!
//! A rate is the best of seven rounds of 200 frames. A percept is added in one frame and removed in the next. An event
//! that a plan writes runs `+spot(O, D, B) <- -+see(O, D, B)`.

pub mod bare;
mod ours;

use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::Result;
use tokio::runtime::{Builder, Runtime};

use crate::bench::Bench;
use crate::process::Running;
use crate::table::{Row, number, time};
use ours::Load;

const ITEMS_A_FRAME: u64 = 1000;
/// The server's default.
const IN_FLIGHT: u64 = 8;

/// What one agent senses in one frame: `see(Object, Distance, Bearing)`. Each comes in one frame and goes in the next.
#[derive(Clone, Copy)]
struct Sight {
    agent: u64,
    object: usize,
    distance: u32,
    bearing: f64,
    goes: bool,
}

const OBJECTS: usize = 100;

fn objects() -> Vec<String> {
    (0..OBJECTS).map(|number| format!("object{number}")).collect()
}

fn sights(frame: u64) -> impl Iterator<Item = Sight> {
    (1..=ITEMS_A_FRAME).map(move |agent| {
        let (turn, goes) = ((frame + agent) / 2 + agent * 7, (frame + agent) % 2 == 1);
        Sight {
            agent,
            object: turn as usize % OBJECTS,
            distance: turn as u32 % 50,
            bearing: (turn % 360) as f64 + 0.5,
            goes,
        }
    })
}

struct Servers {
    bare: String,
    ours: String,
}

pub fn run(bench: &Bench) -> Result<Vec<Row>> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("watcher.asl"), include_str!("watcher.asl"))?;
    let mut server = bench.program("mind-server")?;
    server
        .arg("--minds")
        .arg(folder.path())
        .arg("--store")
        .arg(folder.path().join("store"))
        .env("MINDWIRE_LOG", "warn");
    let (_ours, ours) = Running::server(&mut server)?;
    let mut echo = Running::start(Command::new(std::env::current_exe()?).arg("--bare-tonic"))?;
    let servers = Servers { bare: echo.line()?, ours };

    let one_thread = Builder::new_current_thread().enable_all().build()?;
    let two_threads = Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let mut rows = vec![
        round_trip(bench, &servers, &one_thread, "Round trip with one agent")?,
        round_trip(bench, &servers, &two_threads, "The same, with the client's I/O on a second thread")?,
    ];
    for (pace, in_flight) in [("in lockstep", 1), ("8 frames in flight", IN_FLIGHT)] {
        rows.extend(one_thread.block_on(rates(bench, &servers, pace, in_flight))?);
    }
    Ok(rows)
}

fn round_trip(bench: &Bench, servers: &Servers, runtime: &Runtime, what: &str) -> Result<Row> {
    let (rounds, trips) = (bench.size(10, 2), 1000);
    runtime.block_on(async {
        let mut bare = bare::Client::dial(&servers.bare).await?;
        let mut ours = ours::Client::attach(&servers.ours, Load::Pings).await?;
        let mut times = [Vec::new(), Vec::new()];
        for _ in 0..rounds {
            for _ in 0..trips {
                times[0].push(timed(ours.lockstep(1)).await?);
            }
            for _ in 0..trips {
                times[1].push(timed(bare.ping()).await?);
            }
        }
        let [(our, our_p99), (their, their_p99)] = times.map(|mut times| {
            times.sort();
            (times[times.len() / 2], times[times.len() * 99 / 100])
        });
        let row = Row::new(what, format!("{} (p99 {})", time(our), time(our_p99)));
        let row = row.peer(format!("tonic {} (p99 {})", time(their), time(their_p99)));
        Ok(row.at_most(our.div_duration_f64(their), 2.0).void_unless(ours.has_all().await?))
    })
}

async fn rates(bench: &Bench, servers: &Servers, pace: &str, in_flight: u64) -> Result<Vec<Row>> {
    let (rounds, frames) = (bench.size(7, 2), 200);
    let mut rows = Vec::new();
    for (what, load) in [
        ("Percepts that come and go", Load::Percepts),
        ("Sense events that a plan writes into a belief", Load::Noted),
        ("Sense events that no plan wants", Load::Ignored),
    ] {
        let mut bare = bare::Client::dial(&servers.bare).await?;
        let mut ours = ours::Client::attach(&servers.ours, load).await?;
        let (mut our, mut their) = (Duration::MAX, Duration::MAX);
        for _ in 0..rounds {
            let time =
                if in_flight == 1 { timed(ours.lockstep(frames)).await } else { timed(ours.stream(frames)).await };
            our = our.min(time?);
            their = their.min(timed(bare.deliver(frames, in_flight, load == Load::Percepts)).await?);
        }
        let rate =
            |time: Duration| format!("{} M/s", number((frames * ITEMS_A_FRAME) as f64 / time.as_secs_f64() / 1e6));
        let row = Row::new(format!("{what}, {pace}"), rate(our)).peer(format!("tonic {}", rate(their)));
        let ratio = their.div_duration_f64(our);
        let row = if load == Load::Ignored { row.ratio(ratio) } else { row.at_least(ratio, 0.25) };
        rows.push(row.void_unless(ours.has_all().await?));
    }
    Ok(rows)
}

async fn timed(work: impl Future<Output = Result<()>>) -> Result<Duration> {
    let start = Instant::now();
    work.await.map(|()| start.elapsed())
}
