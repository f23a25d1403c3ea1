//! The sides that this program plays itself.

use std::io::{BufRead, Write};

use anyhow::{Result, ensure};

use super::bonsai::Bonsai;
use super::minds::{Choosers, Minds};
use super::native::{Chain, Native};
use super::needs::FACTS;
use super::scores::{Highest, Scored};
use super::side::{Compared, serve};
use super::structure::READINGS;

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Kind {
    Mindwire,
    Bonsai,
    Native,
    /// Mindwire in `scores`
    Scored,
    /// Plain Rust in `scores`
    Highest,
}

pub fn play(kind: Kind, input: impl BufRead, output: impl Write) -> Result<()> {
    let (compared, readings) = match kind {
        Kind::Mindwire | Kind::Bonsai | Kind::Native => (Compared::EachTick, &READINGS[..]),
        Kind::Scored | Kind::Highest => (Compared::EachRound, &[FACTS][..]),
    };
    serve(input, output, compared, |facts, agents, actions| {
        ensure!(readings.contains(&facts), "there cannot be {facts} facts");
        Ok(match kind {
            Kind::Mindwire => Box::new(Minds::new(Choosers::new(facts), agents, actions)?),
            Kind::Bonsai => Box::new(Bonsai::new(facts, agents)),
            Kind::Native => Box::new(Native::new(Chain { facts }, agents, actions)),
            Kind::Scored => Box::new(Minds::new(Scored::new(), agents, actions)?),
            Kind::Highest => Box::new(Native::new(Highest, agents, actions)),
        })
    })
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
    fn the_highest_score_runs() {
        let mut stream = Stream::new(FACTS, 120);
        let lines = [stream.crowd(), stream.round(120, 120, 1), stream.round(12, 120, 50)];
        let native = answers(Kind::Highest, &lines);
        assert!(native[0].ends_with(" 120") && !native[1].ends_with(" 120"), "{native:?}");
        assert_eq!(answers(Kind::Scored, &lines), native);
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
