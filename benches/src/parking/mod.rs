//! What parked minds cost: in the ticks of the others, in bytes, and as they go and come back.
//!
//! Times include the layer's work, and are the best of five rounds. Sizes are those of the four villagers after every
//! 400 ticks of two days. The 100 who are unparked come from 25 runs with different seeds, at 14:00, with the percepts
//! that they had. Parking is the frame that parks them again, divided by 100.

mod crowd;
mod game;
mod village;

use std::time::Duration;

use anyhow::Result;
use body_client::Spawn;
use cpu_time::ProcessTime;

use crate::bench::Bench;
use crate::table::{Row, bytes, time};
use game::TICKS_A_SECOND;
use village::{Moment, VILLAGERS, Villager};

/// A frame at 60 Hz.
const FRAME: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// The tick at which the village's clock says 14:00.
const AFTERNOON: u64 = 1_200;
/// Each in seconds.
const ABSENCES: [(&str, u64); 2] = [("a minute", 60), ("an hour", 3_600)];

pub fn run(bench: &Bench) -> Result<Vec<Row>> {
    let mut rows = vec![crowd::row(bench)?, size(bench)?];
    let runs = (1..=bench.size(25, 5)).map(|seed| village::namesakes(bench, seed, AFTERNOON));
    let runs = runs.collect::<Result<Vec<_>>>()?;
    let villagers = villagers_of(&runs)?;
    let (mut parking, mut unparking, mut all_act) = (Duration::MAX, [Duration::MAX; 2], true);
    for _ in 0..bench.size(5, 1) {
        for ((_, seconds), best) in ABSENCES.iter().zip(&mut unparking) {
            let visit = visit(&runs[0], &villagers, *seconds)?;
            (parking, *best) = (visit.parking.min(parking), visit.unparking.min(*best));
            all_act &= visit.all_act;
        }
    }
    rows.push(Row::new("Parking a villager", time(parking / villagers.len() as u32)));
    for ((absence, _), best) in ABSENCES.iter().zip(unparking) {
        let row = Row::new(format!("The tick that unparks {} villagers after {absence}", villagers.len()), time(best));
        rows.push(row.target(format!("≤ {}", time(FRAME)), best <= FRAME).void_unless(all_act));
    }
    Ok(rows)
}

fn villagers_of(moments: &[Moment]) -> Result<Vec<Villager>> {
    Ok(moments.iter().map(Moment::villagers).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
}

fn size(bench: &Bench) -> Result<Row> {
    let villagers = villagers_of(&village::moments(bench, bench.size(24, 4), 400)?)?;
    let sizes = || villagers.iter().map(|villager| villager.mind.len() as f64);
    let (mean, largest) = (sizes().sum::<f64>() / villagers.len() as f64, sizes().fold(0.0, f64::max));
    let row = Row::new("A parked villager", format!("mean {}, largest {}", bytes(mean), bytes(largest)));
    Ok(row.target("≤ 2 KB", largest <= 2_000.0))
}

struct Visit {
    unparking: Duration,
    parking: Duration,
    /// Whether each had an action again by the end of its first tick.
    all_act: bool,
}

/// Brings them all into a village that has been without villagers for so many seconds, and parks them again.
fn visit(home: &Moment, villagers: &[Villager], seconds: u64) -> Result<Visit> {
    let mut game = home.load()?;
    game.park(&VILLAGERS)?;
    game.tick += seconds * TICKS_A_SECOND;
    game.exchange()?;

    let (began, mut agents) = (ProcessTime::now(), Vec::new());
    for Villager { mind, percepts } in villagers {
        let agent = game.layer.spawn(Spawn::unpark(mind)?);
        game.layer.senses().set_borrowed(agent, "all", percepts);
        agents.push(agent);
    }
    game.tick += 1;
    game.exchange()?;
    let unparking = began.elapsed();
    let all_act = agents.iter().all(|agent| game.layer.actions(*agent).next().is_some());

    let began = ProcessTime::now();
    game.park(&agents)?;
    Ok(Visit { unparking, parking: began.elapsed(), all_act })
}
