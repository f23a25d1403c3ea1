//! Players that get the same stream in turns, and must do the same.

use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::ValueEnum;

use super::player::Kind;
use super::stream::Stream;
use crate::process::Running;

pub struct Contest {
    stream: Stream,
    players: Vec<Player>,
    starts: u64,
}

struct Player {
    name: &'static str,
    process: Running,
    /// Its peak before it had agents.
    empty: u64,
}

pub struct Round {
    /// For each player.
    pub cpu: Vec<Duration>,
    /// How many changes switched an action.
    pub switches: u64,
}

/// This program as a player.
pub fn own(kind: Kind) -> Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["--play", kind.to_possible_value().context("no name")?.get_name()]);
    Ok(command)
}

impl Contest {
    pub fn new(facts: u32, agents: usize, players: Vec<(&'static str, Command)>) -> Result<Contest> {
        let start = |(name, mut command): (&'static str, Command)| {
            let mut process = Running::start(&mut command)?;
            process.line()?;
            Ok(Player { name, empty: process.peak()?, process })
        };
        let players = players.into_iter().map(start).collect::<Result<_>>()?;
        let mut contest = Contest { stream: Stream::new(facts, agents), players, starts: 0 };
        let crowd = contest.stream.crowd();
        contest.play(&crowd)?;
        Ok(contest)
    }

    /// See [`Stream::round`].
    pub fn round(&mut self, changed: usize, among: usize, ticks: usize) -> Result<Round> {
        let line = self.stream.round(changed, among, ticks);
        self.play(&line)
    }

    /// By how many bytes each player's peak has grown.
    pub fn memory(&self) -> Result<Vec<u64>> {
        self.players.iter().map(|player| Ok(player.process.peak()?.saturating_sub(player.empty))).collect()
    }

    fn play(&mut self, line: &str) -> Result<Round> {
        let (mut cpu, mut first) = (Vec::new(), None);
        for Player { name, process, .. } in &mut self.players {
            let answer = process.ask(line).context(*name)?;
            let numbers: Vec<u64> = answer.split(' ').map_while(|word| word.parse().ok()).collect();
            let [nanos, checksum, starts] = numbers[..] else { bail!("{name} answered `{answer}`") };
            let (other, done) = *first.get_or_insert((*name, (checksum, starts)));
            ensure!(
                done == (checksum, starts),
                "the actions differ: {name} has the checksum {checksum} after {starts} starts, and {other} {} after {}",
                done.0,
                done.1
            );
            cpu.push(Duration::from_nanos(nanos));
        }
        let (_, (_, starts)) = first.context("there are no players")?;
        Ok(Round { cpu, switches: starts - std::mem::replace(&mut self.starts, starts) })
    }
}
