//! One side in a process of its own, so that its memory and its heap are its own. benches/big-brain includes this file.
//!
//! It prints `ready`, and then answers lines of numbers. btcpp.cc does the same.
//!
//! | Line | Answer |
//! |---|---|
//! | the number of facts, then each agent's facts as bits | as for a round |
//! | a round: the changes in each tick, then agent and fact for each change | CPU ns, checksum, actions started |

use std::io::{BufRead, Write};

use anyhow::{Context, Result, ensure};
use cpu_time::ProcessTime;

/// One fact of one agent is flipped.
#[derive(Clone, Copy)]
pub struct Change {
    pub agent: u32,
    pub fact: u32,
}

/// Agents that run the structure. Each has a bit for each fact.
pub trait Side {
    /// Applies the changes, and lets the agents decide.
    fn tick(&mut self, changes: &[Change], actions: &mut Actions) -> Result<()>;

    /// Goes on with no changes until every agent runs what it has chosen.
    fn settle(&mut self, _actions: &mut Actions) {}
}

/// What each agent is doing, with a checksum over all agents and ticks that costs nothing for an idle one.
/// btcpp.cc has the same.
#[derive(Default)]
pub struct Actions {
    /// A leaf's number, or 0.
    running: Vec<u8>,
    sum: u64,
    pub checksum: u64,
    pub starts: u64,
}

const ODD: u64 = 0x9e37_79b9_7f4a_7c15;

fn mix(value: u64) -> u64 {
    let value = value.wrapping_mul(ODD);
    (value ^ value >> 32).wrapping_mul(ODD)
}

impl Actions {
    pub fn new(agents: usize) -> Actions {
        Actions { running: vec![0; agents], sum: 0, checksum: 0, starts: 0 }
    }

    pub fn start(&mut self, agent: u32, leaf: u32) {
        self.starts += 1;
        self.set(agent, leaf);
    }

    pub fn stop(&mut self, agent: u32) {
        self.set(agent, 0);
    }

    /// Starts the leaf unless it is running.
    pub fn keep(&mut self, agent: u32, leaf: u32) {
        if u32::from(self.running[agent as usize]) != leaf {
            self.start(agent, leaf);
        }
    }

    pub fn end_tick(&mut self) {
        self.checksum = mix(self.checksum ^ self.sum);
    }

    fn set(&mut self, agent: u32, leaf: u32) {
        let old = std::mem::replace(&mut self.running[agent as usize], leaf as u8);
        let hash = |leaf: u64| mix(u64::from(agent) << 8 | leaf);
        self.sum = self.sum.wrapping_sub(hash(old.into())).wrapping_add(hash(leaf.into()));
    }
}

/// What the checksum and the starts are about.
#[derive(Clone, Copy, PartialEq)]
pub enum Compared {
    EachTick,
    /// What runs once a round has settled, which is not timed. It is for sides that take several ticks over a switch.
    EachRound,
}

/// `begin` is given the number of facts, and each agent's.
pub fn serve(
    input: impl BufRead,
    mut output: impl Write,
    compared: Compared,
    begin: impl FnOnce(u32, Vec<u64>, &mut Actions) -> Result<Box<dyn Side>>,
) -> Result<()> {
    writeln!(output, "ready")?;
    let mut lines = input.lines();
    let (facts, agents) = numbers::<u64>(&lines.next().context("there is no input")??)?;
    let crowd = agents.len();
    let mut actions = Actions::new(crowd);
    let mut settled = (compared == Compared::EachRound).then(|| Actions::new(crowd));
    let mut side = begin(facts, agents, &mut actions)?;
    let mut round = |ticks: &mut dyn Iterator<Item = &[Change]>| -> Result<()> {
        let start = ProcessTime::now();
        for changes in ticks {
            side.tick(changes, &mut actions)?;
            actions.end_tick();
        }
        let cpu = start.elapsed().as_nanos();
        if let Some(settled) = &mut settled {
            side.settle(&mut actions);
            (0..).zip(&actions.running).for_each(|(agent, leaf)| settled.keep(agent, u32::from(*leaf)));
            settled.end_tick();
        }
        let Actions { checksum, starts, .. } = settled.as_ref().unwrap_or(&actions);
        Ok(writeln!(output, "{cpu} {checksum} {starts}")?)
    };
    round(&mut [&[][..]].into_iter())?;
    for line in lines {
        let (each_tick, pairs) = numbers::<u32>(&line?)?;
        let changes: Vec<Change> = pairs.chunks_exact(2).map(|pair| Change { agent: pair[0], fact: pair[1] }).collect();
        let is_known = |change: &Change| (change.agent as usize) < crowd && change.fact < facts;
        ensure!(
            each_tick > 0 && changes.iter().all(is_known),
            "a round has no changes, or one for an unknown agent or fact"
        );
        round(&mut changes.chunks(each_tick as usize))?;
    }
    Ok(())
}

/// A line's first number, and the others.
fn numbers<T: std::str::FromStr<Err = std::num::ParseIntError>>(line: &str) -> Result<(u32, Vec<T>)> {
    let mut words = line.split(' ');
    Ok((words.next().unwrap_or_default().parse()?, words.map(str::parse).collect::<Result<_, _>>()?))
}
