//! A crowd of bakers, whose beliefs change only as they have foreseen.

use std::time::Duration;

use anyhow::{Result, ensure};
use cpu_time::ThreadTime;
use mind_core::{ActionId, ActionKind, AgentId, BodyFrame, Command, Percept, Report, Settings};
use mind_lang::Term;

use crate::bench::Bench;
use crate::lockstep::{self, Lockstep};
use crate::table::{Row, count, time};

const BAKER: &str = include_str!("../../lookahead/baker.asl");
/// Enough to go on to the next loaf, and too few to check what is left of a way. So any search runs out of them.
const STEPS: u64 = 200;
/// In each round.
const LOAVES: u32 = 10;
const QUIET_TICKS: u32 = 1_000;

pub fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let size = bench.size(1_000, 100);
    let (mut ours, mut plain) = (Bakery::new(BAKER, size)?, Bakery::new(&BAKER.replace("@[lookahead]", ""), size)?);
    let mut idle = Bakery::new("", size)?;
    let (mut quiet, mut baking) = ([Duration::MAX; 2], [Duration::MAX; 2]);
    for _ in 0..bench.size(5, 1) {
        for (side, best) in [&mut ours, &mut idle].into_iter().zip(&mut quiet) {
            *best = mean(QUIET_TICKS, || side.tick(Vec::new()))?.min(*best);
        }
        for (side, best) in [&mut ours, &mut plain].into_iter().zip(&mut baking) {
            *best = mean(LOAVES, || side.finish_loaves())?.min(*best);
        }
    }
    let searches = std::mem::take(&mut ours.searches);
    ours.tick(vec![Percept { agent: None, term: flour("rye"), holds: true }])?;
    ensure!(ours.searches == size, "{} of {size} bakers are seen to search after a surprise", ours.searches);

    let bakers = format!("{} bakers", count(size as usize));
    let compared = |what: &str, peer: &str, [ours, theirs]: [Duration; 2]| {
        let row = Row::new(format!("{bakers}: {what}"), time(ours));
        row.peer(format!("{peer} {}", time(theirs))).ratio(ours.div_duration_f64(theirs))
    };
    Ok(vec![
        Row::new(format!("{bakers}: searches while all goes as foreseen"), searches.to_string())
            .target("0", searches == 0),
        compared("a tick in mid-action", "idle agents", quiet),
        compared("a tick in which each ends an action", "without `lookahead`", baking),
    ])
}

fn mean(times: u32, mut work: impl FnMut() -> Result<()>) -> Result<Duration> {
    let began = ThreadTime::now();
    (0..times).try_for_each(|_| work())?;
    Ok(began.elapsed() / times)
}

fn flour(grain: &str) -> Term {
    Term::structure("flour", [Term::atom(grain)])
}

fn loaves(count: u32) -> Term {
    Term::structure("loaves", [Term::Number(count.into())])
}

struct Bakery {
    minds: Lockstep,
    running: Vec<(AgentId, ActionId)>,
    /// Of each baker.
    loaves: u32,
    searches: u64,
}

impl Bakery {
    /// Plays until all have their ways.
    fn new(source: &str, size: u64) -> Result<Bakery> {
        let mut settings = Settings::default();
        settings.limits.steps = STEPS;
        let (bake, declared) = (lockstep::action("bake", 1, ActionKind::Fixed), ["flour", "loaves"]);
        let minds = Lockstep::with(settings, source, vec![bake], declared.map(|name| (name.into(), 1)).into())?;
        let mut bakery = Bakery { minds, running: Vec::new(), loaves: 0, searches: 0 };
        let own = (1..=size).map(|id| Percept { agent: Some(id), term: loaves(0), holds: true });
        let percepts = own.chain([Percept { agent: None, term: flour("wheat"), holds: true }]).collect();
        bakery.step(BodyFrame {
            spawns: (1..=size).map(lockstep::spawn).collect(),
            percepts,
            ..BodyFrame::default()
        })?;
        while bakery.minds.world().is_busy() {
            bakery.tick(Vec::new())?;
        }
        Ok(Bakery { searches: 0, ..bakery })
    }

    fn finish_loaves(&mut self) -> Result<()> {
        let (changes, bakers) = ([(loaves(self.loaves), false), (loaves(self.loaves + 1), true)], self.running.len());
        let mut percepts = Vec::with_capacity(2 * bakers);
        for (id, action) in self.running.drain(..) {
            percepts.extend(changes.clone().map(|(term, holds)| Percept { agent: Some(id), term, holds }));
            self.minds.reports.push((action, Report::Succeeded));
        }
        self.loaves += 1;
        self.tick(percepts)?;
        ensure!(bakers > 0 && self.running.len() == bakers, "{} of {bakers} bakers go on", self.running.len());
        Ok(())
    }

    fn tick(&mut self, percepts: Vec<Percept>) -> Result<()> {
        self.step(BodyFrame { percepts, ..BodyFrame::default() })
    }

    fn step(&mut self, frame: BodyFrame) -> Result<()> {
        self.minds.tick += 1;
        for (id, command) in self.minds.step(frame)? {
            let Command::Start(action, _) = command else { anyhow::bail!("an action of baker {id} is cancelled") };
            self.running.push((id, action));
        }
        self.searches += self.minds.world().tally().exhausted;
        Ok(())
    }
}
