//! What anticipation gains between two actions, and what it costs the minds.
//!
//! Hand-overs are read from a trace of 2,400 ticks. In lockstep none of them may lose a tick, or the section fails. CPU
//! time is that of the whole server process, and in lockstep the best of five.

mod hand_overs;
mod play;
mod proxy;

use std::thread;
use std::time::Duration;

use anyhow::Result;

use crate::bench::Bench;
use crate::table::{Row, count, time};
use hand_overs::HandOvers;
use play::{Pace, Played, Setup, play};

const ROUND_TRIP: Duration = Duration::from_millis(100);

pub fn run(bench: &Bench) -> Result<Vec<Row>> {
    let village = Setup { scenario: "village", dogs: None, ticks: bench.size(2_400, 400), pace: Pace::RealTime };
    let dogs = Some(bench.size(2_000, 500));
    let crowd = Setup { scenario: "crowd", dogs, ticks: bench.size(600, 200), pace: Pace::RealTime };
    // Once, before threads ask for them.
    bench.programs()?;

    eprintln!("real time");
    let (near, far) = together(
        || side_by_side(bench, village),
        || side_by_side(bench, Setup { pace: Pace::Delayed(ROUND_TRIP), ..village }),
    )?;
    let crowded = side_by_side(bench, crowd)?;
    eprintln!("lockstep");
    let [village_in_step, crowd_in_step] = [village, crowd].map(|setup| Setup { pace: Pace::Lockstep, ..setup });
    let (stepped, crowd_stepped) = (in_turns(bench, village_in_step)?, in_turns(bench, crowd_in_step)?);

    // Only then is every lost tick the fault of real time.
    let is_fair = HandOvers::read(&stepped[0].trace)?.share() == 1.0;
    let (on_loopback, share) = hand_overs("on loopback", &near)?;
    Ok(vec![
        on_loopback.target("≥ 90%", share >= 0.9).void_unless(is_fair),
        hand_overs(&format!("with a round trip of {}", time(ROUND_TRIP)), &far)?.0.void_unless(is_fair),
        cost(village, &near, 1.33),
        cost(crowd, &crowded, 1.33),
        cost(village_in_step, &stepped, 1.0).void_unless(stepped[0].trace == stepped[1].trace),
        cost(crowd_in_step, &crowd_stepped, 1.0),
    ])
}

fn together<T: Send>(one: impl FnOnce() -> Result<T> + Send, other: impl FnOnce() -> Result<T>) -> Result<(T, T)> {
    thread::scope(|scope| {
        let (one, other) = (scope.spawn(one), other());
        Ok((one.join().expect("a run does not panic")?, other?))
    })
}

/// With anticipation and without. In real time they mostly sleep, so they can share the same seconds of the machine.
fn side_by_side(bench: &Bench, setup: Setup) -> Result<[Played; 2]> {
    together(|| play(bench, setup, true), || play(bench, setup, false)).map(Into::into)
}

/// The cheapest run with anticipation, and the cheapest without.
fn in_turns(bench: &Bench, setup: Setup) -> Result<[Played; 2]> {
    let mut best = [play(bench, setup, true)?, play(bench, setup, false)?];
    for _ in 1..bench.size(5, 1) {
        for (best, anticipates) in best.iter_mut().zip([true, false]) {
            let played = play(bench, setup, anticipates)?;
            if played.minds < best.minds {
                *best = played;
            }
        }
    }
    Ok(best)
}

/// Also gives the share with anticipation.
fn hand_overs(line: &str, [with, without]: &[Played; 2]) -> Result<(Row, f64)> {
    let (with, without) = (HandOvers::read(&with.trace)?, HandOvers::read(&without.trace)?);
    let row = Row::new(format!("`village` {line}: hand-overs that lose no tick"), with.text());
    Ok((row.peer(format!("without: {}", without.text())), with.share()))
}

fn cost(Setup { scenario, dogs, ticks, pace }: Setup, [with, without]: &[Played; 2], most: f64) -> Row {
    let dogs = dogs.map(|dogs| format!(" of {} dogs", count(dogs))).unwrap_or_default();
    let pace = if pace == Pace::Lockstep { "lockstep" } else { "real time" };
    Row::new(format!("`{scenario}`, {} ticks{dogs} in {pace}: the server's CPU time", count(ticks)), time(with.minds))
        .peer(format!("without: {}", time(without.minds)))
        .at_most(with.minds.div_duration_f64(without.minds), most)
}
