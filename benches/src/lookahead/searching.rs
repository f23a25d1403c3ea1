//! One agent searches, with the default limits.

use std::time::Duration;

use anyhow::{Result, ensure};
use cpu_time::ThreadTime;
use mind_core::{ActionKind, BodyFrame};

use crate::bench::Bench;
use crate::lockstep::{self, Lockstep};
use crate::table::{Row, count, time};

const QUEENS: &str = include_str!("../../lookahead/queens.asl");
const BUSY: &str = include_str!("../../lookahead/busy.asl");

pub fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let (small, large) = (5, bench.size(20, 16));
    let (mut brief, mut long, mut busy) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..bench.size(5, 1) {
        keep_best(&mut brief, search(small)?);
        keep_best(&mut long, search(large)?);
        keep_best(&mut busy, frames(BUSY, long.len())?.0);
    }
    let whole = |queens: usize, frames: &[Duration]| {
        let unit = if frames.len() == 1 { "frame" } else { "frames" };
        let figure = format!("{} in {} {unit}", time(frames.iter().sum()), count(frames.len()));
        Row::new(format!("A search for {queens} queens"), figure)
    };
    let compared = |what: &str, [ours, theirs]: [Duration; 2]| {
        Row::new(what, time(ours)).peer(format!("ordinary steps {}", time(theirs))).ratio(ours.div_duration_f64(theirs))
    };
    let sides = [&long, &busy];
    Ok(vec![
        whole(small, &brief),
        whole(large, &long),
        compared("Its mean frame", sides.map(|frames| frames.iter().sum::<Duration>() / frames.len() as u32)),
        compared("Its longest frame", sides.map(|frames| frames.iter().copied().max().unwrap_or_default())),
    ])
}

/// Every run has the same frames, so each counts with its best time.
fn keep_best(best: &mut Vec<Duration>, frames: Vec<Duration>) {
    best.resize(frames.len(), Duration::MAX);
    best.iter_mut().zip(frames).for_each(|(best, frame)| *best = frame.min(*best));
}

fn search(queens: usize) -> Result<Vec<Duration>> {
    let board: String = (1..=queens).map(|column| format!("column({column}). ")).collect();
    let (frames, actions) = frames(&format!("{QUEENS}size({queens}). {board}"), usize::MAX)?;
    ensure!(actions == queens, "the way has {actions} of {queens} queens");
    Ok(frames)
}

/// The CPU time of each of an agent's frames until it rests, and the number of actions in its way.
fn frames(source: &str, most: usize) -> Result<(Vec<Duration>, usize)> {
    let mut minds = Lockstep::new(source, vec![lockstep::action("put", 2, ActionKind::Fixed)], Vec::new())?;
    let (mut frame, mut times) = (BodyFrame { spawns: vec![lockstep::spawn(1)], ..BodyFrame::default() }, Vec::new());
    while times.is_empty() || minds.world().is_busy() && times.len() < most {
        let began = ThreadTime::now();
        minds.step(std::mem::take(&mut frame))?;
        times.push(began.elapsed());
        minds.tick += 1;
    }
    Ok((times, minds.world().way(1).iter().filter(|(.., label)| label.is_none()).count()))
}
