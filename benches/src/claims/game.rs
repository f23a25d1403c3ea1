//! The people's bodies, which keep their own count of who holds what.
//!
//! Each game is a process, so that it has its own heap and can be ended. Once the people are there it prints `ready`.
//! It then reads lines of ticks and milliseconds, plays until either have passed, and answers with a [`Round`].

use std::collections::BTreeMap;
use std::io::{BufRead, Write};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use cpu_time::ProcessTime;
use mind_core::{ActionId, ActionKind, BodyFrame, Command, Percept, Report};
use mind_lang::Term;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::shape::{Shape, Size};
use crate::lockstep::{self, ARRIVALS, Lockstep};

/// The least and the most ticks that an action takes. `None` is until it is cancelled.
type Ticks = Option<(u64, u64)>;

/// Each with its arity.
const ACTIONS: [(&str, usize, Ticks); 7] = [
    ("stroll", 0, Some((1, 100))),
    ("move_to", 1, Some((10, 50))),
    ("use", 1, Some((20, 100))),
    ("approach", 1, Some((10, 50))),
    ("talk", 1, Some((20, 100))),
    ("queue", 0, None),
    ("step_forward", 0, None),
];

#[derive(Clone, Copy, Default)]
pub struct Round {
    pub ticks: u64,
    pub cpu: Duration,
    /// How often somebody set out for a thing or a partner.
    pub grants: u64,
    /// How often somebody had to queue.
    pub waits: u64,
}

impl Round {
    pub fn parse(line: &str) -> Result<Round> {
        let numbers: Vec<u64> = line.split(' ').map_while(|word| word.parse().ok()).collect();
        let [ticks, nanos, grants, waits] = numbers[..] else { bail!("the game answered `{line}`") };
        Ok(Round { ticks, cpu: Duration::from_nanos(nanos), grants, waits })
    }
}

#[derive(Clone, Default)]
struct Person {
    action: Option<ActionId>,
    /// From when it sets out for a thing until it has used it.
    holds: Option<usize>,
    is_using: bool,
    talks_to: Option<usize>,
}

struct Game {
    minds: Lockstep,
    people: Vec<Person>,
    /// The free slots of each thing.
    room: Vec<usize>,
    /// By tick, the people whose actions end then.
    endings: BTreeMap<u64, Vec<(usize, ActionId)>>,
    random: Pcg64Mcg,
    round: Round,
}

pub fn play(shape: Shape, size: Size, input: impl BufRead, mut output: impl Write) -> Result<()> {
    let mut game = Game::new(shape, size)?;
    writeln!(output, "ready")?;
    for line in input.lines() {
        let line = line?;
        let (ticks, millis) = line.split_once(' ').context("a round needs its ticks and its milliseconds")?;
        let Round { ticks, cpu, grants, waits } = game.round(ticks.parse()?, Duration::from_millis(millis.parse()?))?;
        writeln!(output, "{ticks} {} {grants} {waits}", cpu.as_nanos())?;
    }
    Ok(())
}

/// The number in an action's argument, such as `thing17`.
fn subject(action: &Term) -> Result<usize> {
    let name = action.args().first().and_then(Term::as_text).unwrap_or_default();
    name.trim_start_matches(char::is_alphabetic).parse().with_context(|| format!("`{action}` names nothing"))
}

impl Game {
    fn new(shape: Shape, size: Size) -> Result<Game> {
        let kind = |ticks: Ticks| if ticks.is_some() { ActionKind::Fixed } else { ActionKind::Open };
        let actions = ACTIONS.map(|(name, arity, ticks)| lockstep::action(name, arity, kind(ticks)));
        let mut game = Game {
            minds: Lockstep::new(&shape.source()?, actions.into(), Vec::new())?,
            people: vec![Person::default(); size.people],
            room: shape.capacities(size),
            endings: BTreeMap::new(),
            random: Pcg64Mcg::seed_from_u64(1),
            round: Round::default(),
        };
        let perceived =
            |agent, terms: Vec<Term>| terms.into_iter().map(move |term| Percept { agent, term, holds: true });
        let percepts = perceived(None, shape.known_to_all(size)).collect();
        game.exchange(BodyFrame { percepts, ..BodyFrame::default() })?;
        for first in (0..size.people).step_by(ARRIVALS) {
            let mut frame = BodyFrame::default();
            for person in (first..size.people).take(ARRIVALS) {
                let id = person as u64 + 1;
                frame.spawns.push(lockstep::spawn(id));
                frame.percepts.extend(perceived(Some(id), shape.known_to(person, size)));
            }
            game.exchange(frame)?;
        }
        Ok(game)
    }

    fn round(&mut self, ticks: u64, limit: Duration) -> Result<Round> {
        let (cpu, clock) = (ProcessTime::now(), Instant::now());
        loop {
            self.tick()?;
            self.round.ticks += 1;
            if self.round.ticks >= ticks || clock.elapsed() >= limit {
                return Ok(Round { cpu: cpu.elapsed(), ..std::mem::take(&mut self.round) });
            }
        }
    }

    fn tick(&mut self) -> Result<()> {
        self.minds.tick += 1;
        for (person, action) in self.endings.remove(&self.minds.tick).unwrap_or_default() {
            let person = &mut self.people[person];
            if person.action != Some(action) {
                continue;
            }
            self.minds.reports.push((action, Report::Succeeded));
            if let Some(thing) = person.holds.take_if(|_| person.is_using) {
                self.room[thing] += 1;
            }
            *person = Person { holds: person.holds, ..Person::default() };
        }
        self.exchange(BodyFrame::default())
    }

    fn exchange(&mut self, frame: BodyFrame) -> Result<()> {
        let mut talkers = Vec::new();
        for (id, command) in self.minds.step(frame)? {
            let person = id as usize - 1;
            match command {
                Command::Start(action, term) => {
                    self.start(person, action, &term).with_context(|| format!("agent {id} began `{term}`"))?;
                    talkers.extend(self.people[person].talks_to.map(|partner| (person, partner)));
                }
                Command::Cancel(action) => {
                    let Person { holds, talks_to, .. } = std::mem::take(&mut self.people[person]);
                    ensure!(holds.or(talks_to).is_none(), "agent {id} was stopped before it had finished");
                    self.minds.reports.push((action, Report::Cancelled));
                }
                Command::Flush => bail!("agent {id} was flushed"),
            }
        }
        for (person, partner) in talkers {
            let is_heard = partner != person && self.people[partner].talks_to == Some(person);
            ensure!(is_heard, "agent {} talks to agent {}, who does not answer", person + 1, partner + 1);
        }
        Ok(())
    }

    fn start(&mut self, number: usize, action: ActionId, term: &Term) -> Result<()> {
        let known = ACTIONS.iter().find(|(name, arity, _)| term.is(name, *arity));
        let (name, _, ticks) = known.context("there is no such action")?;
        let person = &mut self.people[number];
        person.action = Some(action);
        match *name {
            "move_to" => {
                let thing = subject(term)?;
                ensure!(person.holds.replace(thing).is_none(), "it holds another thing");
                self.room[thing] = self.room[thing].checked_sub(1).context("all its slots are held")?;
                self.round.grants += 1;
            }
            "use" => {
                ensure!(person.holds == Some(subject(term)?), "it does not hold that");
                person.is_using = true;
            }
            "approach" => self.round.grants += 1,
            "talk" => person.talks_to = Some(subject(term)? - 1),
            "queue" => self.round.waits += 1,
            _ => {}
        }
        self.minds.reports.push((action, Report::Started));
        if let Some((least, most)) = *ticks {
            let end = self.minds.tick + self.random.random_range(least..=most);
            self.endings.entry(end).or_default().push((number, action));
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;

    const SMALL: Size = Size { people: 40, slots: 100 };

    #[test]
    fn every_shape_keeps_its_people_busy() {
        for shape in Shape::value_variants() {
            let mut game = Game::new(*shape, SMALL).unwrap();
            game.round(300, Duration::MAX).unwrap();
            let round = game.round(300, Duration::MAX).unwrap();
            assert!(round.grants >= 10, "{shape:?} has {} grants", round.grants);
            assert!(round.waits > 0 || !matches!(shape, Shape::Town | Shape::Token | Shape::Places), "{shape:?}");
        }
    }

    #[test]
    fn a_slot_that_is_held_too_often_is_an_error() {
        let mut game = Game::new(Shape::Token, SMALL).unwrap();
        game.room[0] -= 1;
        let error = game.round(300, Duration::MAX).err().unwrap();
        assert_eq!(error.root_cause().to_string(), "all its slots are held");
    }
}
