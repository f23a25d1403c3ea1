//! One side in a process of its own, so that its memory and its heap are its own.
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

use super::bonsai::Bonsai;
use super::minds::Minds;
use super::native::Native;
use super::structure::{Actions, Change, READINGS, Side};

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Kind {
    Mindwire,
    Bonsai,
    Native,
}

pub fn play(kind: Kind, input: impl BufRead, mut output: impl Write) -> Result<()> {
    writeln!(output, "ready")?;
    let mut lines = input.lines();
    let (facts, agents) = numbers::<u64>(&lines.next().context("there is no input")??)?;
    ensure!(READINGS.contains(&facts), "there cannot be {facts} facts");
    let crowd = agents.len();
    let mut actions = Actions::new(crowd);
    let mut side: Box<dyn Side> = match kind {
        Kind::Mindwire => Box::new(Minds::new(facts, agents, &mut actions)?),
        Kind::Bonsai => Box::new(Bonsai::new(facts, agents)),
        Kind::Native => Box::new(Native::new(facts, agents, &mut actions)),
    };
    let mut round = |ticks: &mut dyn Iterator<Item = &[Change]>| -> Result<()> {
        let start = ProcessTime::now();
        for changes in ticks {
            side.tick(changes, &mut actions)?;
            actions.end_tick();
        }
        let cpu = start.elapsed().as_nanos();
        Ok(writeln!(output, "{cpu} {} {}", actions.checksum, actions.starts)?)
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reacting::stream::Stream;

    /// The checksum and the starts after each line.
    fn answers(kind: Kind, lines: &[String]) -> Vec<String> {
        let mut output = Vec::new();
        play(kind, lines.join("\n").as_bytes(), &mut output).unwrap();
        let output = String::from_utf8(output).unwrap();
        output.lines().skip(1).map(|line| line.split_once(' ').unwrap().1.to_owned()).collect()
    }

    #[test]
    fn all_sides_do_the_same() {
        for facts in READINGS {
            let mut stream = Stream::new(facts, 120);
            let lines = [stream.crowd(), stream.round(120, 120, 25), stream.round(12, 120, 10)];
            let native = answers(Kind::Native, &lines);
            let starts: Vec<u64> = native.iter().map(|line| line.split_once(' ').unwrap().1.parse().unwrap()).collect();
            assert!(starts[0] == 120 && starts[1] > 240 && starts[2] > starts[1], "{starts:?}");
            assert_eq!(answers(Kind::Bonsai, &lines), native);
            assert_eq!(answers(Kind::Mindwire, &lines), native);
        }
    }

    #[test]
    fn the_checksum_tells_who_switched_and_when() {
        let end = |round: &str| answers(Kind::Native, &["9 0 0".into(), round.into()]).remove(1);
        // Fact 0 switches the action, and then fact 1, which guards a later rule, does not.
        assert_ne!(end("1 0 0 0 1"), end("1 1 0 1 1"));
        assert_ne!(end("1 0 0 1 0"), end("1 1 0 0 0"));
        assert_eq!(end("1 0 0 0 1"), end("1 0 0 0 2"));
    }
}
