//! Whether those who are parked cost the others anything.

use std::time::Duration;

use anyhow::Result;
use body_client::{Audience, Layer, Opening, Spawn, Term};
use cpu_time::ProcessTime;

use super::game::{Game, manifests};
use crate::bench::Bench;
use crate::table::{Row, count, time};

/// Characters arrive so many at a time, and one in a hundred stays awake.
const BATCH: usize = 1_000;
const STRIDE: usize = 100;
/// A round is one short day, which ends with a night of so many ticks.
const TICKS: u32 = 300;
const NIGHT: u32 = 50;

pub fn row(bench: &Bench) -> Result<Row> {
    let all = bench.size(100_000, 10_000);
    let (mut among, _parked) = populate(all, 1)?;
    let (mut alone, _) = populate(all, STRIDE)?;
    let mut best = [Duration::MAX; 2];
    for round in 0..=bench.size(5, 1) {
        for (game, best) in [&mut among, &mut alone].into_iter().zip(&mut best) {
            let tick = play_day(game)? / TICKS;
            if round > 0 {
                *best = tick.min(*best);
            }
        }
    }
    let what = format!("A tick of {} characters, of whom {} are awake", count(all), count(all / STRIDE));
    let row = Row::new(what, time(best[0])).peer(format!("those alone: {}", time(best[1])));
    Ok(row.at_most(best[0].div_duration_f64(best[1]), 1.5).void_unless(among.bodies.starts == alone.bodies.starts))
}

/// Spawns every `step`th of `all` characters, and gives the minds of those that it has parked too.
fn populate(all: usize, step: usize) -> Result<(Game, Vec<Vec<u8>>)> {
    let (mut game, mut parked) = (Game::open(Layer::new(manifests()?), Opening::NewGame, 0)?, Vec::new());
    for first in (0..all).step_by(BATCH) {
        let mut away = Vec::new();
        for number in (first..first + BATCH).step_by(step) {
            let mut spawn = Spawn::new(format!("villager{number}"), "villager", "gardener");
            spawn.beliefs = vec!["tends(rose)".parse()?, "home(cottage)".parse()?];
            let agent = game.layer.spawn(spawn);
            away.extend((number % STRIDE != 0).then_some(agent));
        }
        game.exchange()?;
        parked.extend(game.park(&away)?);
    }
    game.bodies.starts = 0;
    Ok((game, parked))
}

fn play_day(game: &mut Game) -> Result<Duration> {
    let began = ProcessTime::now();
    for tick in 0..TICKS {
        if tick == 0 || tick == TICKS - NIGHT {
            game.layer.senses().set(Audience::Everyone, "sky", (tick == 0).then(|| Term::atom("daylight")));
        }
        game.advance()?;
    }
    Ok(began.elapsed())
}
