//! Eight scored options on Mindwire, on big-brain and in plain Rust.
//!
//! A need has 128 levels, and a change flips one bit of one level. For Mindwire that is one percept that goes and one
//! that comes. A figure is the best of five rounds of 30 ticks.
//!
//! big-brain runs one `App::update` in a tick: eight scorer systems, the thinkers with the `Highest` picker, and eight
//! action systems. Bevy has `MinimalPlugins`, and is built with thin LTO and without debug tracing. big-brain takes
//! three updates to switch, and defers thinkers once they have taken 10 ms, so after each round it runs on, untimed,
//! until it has caught up.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use mind_lang::Term;

use super::contest::{Contest, own};
use super::minds::Mind;
use super::native::Decide;
use super::needs::{FACTS, NEEDS, SQUARED, level, need_of};
use super::player::Kind;
use crate::bench::{Bench, peer};
use crate::table::{Row, bytes, count, number, time};

/// The per cent of agents that change in a tick, and the target. The busiest is first, as in `reacting`.
const SHARES: [(usize, Option<f64>); 3] = [(100, None), (10, Some(0.2)), (1, None)];
const LIBRARY: &str = "big-brain";
const TICKS: usize = 30;
/// So many rounds of one tick come first, after each of which the sides must agree.
const SINGLE_TICKS: usize = 5;

/// A scored rule for each need.
pub struct Scored {
    names: [Term; NEEDS],
}

impl Scored {
    pub fn new() -> Scored {
        Scored { names: std::array::from_fn(|need| Term::atom(&format!("need{need}"))) }
    }

    fn percept(&self, facts: u64, need: usize) -> Term {
        let name = self.names[need].name().expect("an atom has a name").clone();
        Term::literal(name, &mut [Term::number(level(facts, need).into())], Term::Nil)
    }
}

impl Mind for Scored {
    fn source(&self) -> String {
        let rule = |need| {
            let score = if need < SQUARED { "L * L" } else { "L" };
            format!("        [score({score})] need{need}(L) -> act({}).\n", need + 1)
        };
        let rules: String = (0..NEEDS).map(rule).collect();
        format!("!live.\nbehavior live {{\n    inertia 0.\n    execute {{\n{rules}    }}\n}}\n")
    }

    fn declared(&self) -> Vec<(String, usize)> {
        self.names.iter().map(|name| (name.to_string(), 1)).collect()
    }

    fn held(&self, facts: u64) -> impl Iterator<Item = Term> {
        (0..NEEDS).map(move |need| self.percept(facts, need))
    }

    fn flipped(&self, facts: u64, fact: u32) -> impl IntoIterator<Item = (Term, bool)> {
        let need = need_of(fact);
        [(self.percept(facts ^ 1 << fact, need), false), (self.percept(facts, need), true)]
    }
}

/// The option with the highest score.
pub struct Highest;

impl Decide for Highest {
    fn decide(&self, facts: u64) -> u32 {
        let score = |need: usize| level(facts, need) * if need < SQUARED { level(facts, need) } else { 1.0 };
        (0..NEEDS).max_by(|one, other| score(*one).total_cmp(&score(*other))).unwrap_or_default() as u32 + 1
    }
}

fn find(program: Option<&Path>) -> Result<Command> {
    let program = std::path::absolute(program.context("it is not set")?)?;
    ensure!(program.is_file(), "there is no program {}", program.display());
    Ok(Command::new(program))
}

pub fn run(bench: &Bench) -> Result<Vec<Row>> {
    let (agents, rounds) = bench.size((10_000, 5), (1_000, 1));
    let how = "--big-brain or MINDWIRE_BIG_BRAIN to the release build of benches/big-brain";
    let mut players = vec![("Mindwire", own(Kind::Scored)?), ("native", own(Kind::Highest)?)];
    players.extend(peer(LIBRARY, how, find(bench.big_brain.as_deref())).map(|command| (LIBRARY, command)));
    let mut best = [(); SHARES.len()].map(|_| vec![Duration::MAX; players.len()]);
    let mut contest = Contest::new(FACTS, agents, players)?;
    let mut switches = 0;
    for _ in 0..SINGLE_TICKS {
        switches += contest.round(agents, agents, 1)?.switches;
    }
    for _ in 0..rounds {
        for ((share, _), best) in SHARES.iter().zip(&mut best) {
            let round = contest.round(agents * share / 100, agents, TICKS)?;
            best.iter_mut().zip(round.cpu).for_each(|(best, cpu)| *best = (cpu / TICKS as u32).min(*best));
        }
    }

    let library = |figure: Option<String>| format!("{LIBRARY} {}", figure.unwrap_or("missing".into()));
    let mut rows = Vec::new();
    for ((share, target), best) in SHARES.iter().zip(best).rev() {
        let (ours, theirs) = (best[0], best.get(2).copied());
        let row = Row::new(format!("A tick in which {share}% of {} agents change", count(agents)), time(ours));
        let row = row.peer(format!("{}, native {}", library(theirs.map(time)), time(best[1])));
        rows.push(match (*target, theirs.map(|theirs| ours.div_duration_f64(theirs))) {
            (Some(target), ratio) => row.at_most(ratio, target),
            (None, Some(ratio)) => row.ratio(ratio),
            (None, None) => row,
        });
    }
    let memory: Vec<String> = contest.memory()?.iter().map(|grown| bytes(*grown as f64 / agents as f64)).collect();
    rows.push(Row::new("Memory of an agent", &memory[0]).peer(library(memory.get(2).cloned())));
    let switching = format!("{}%", number(100.0 * switches as f64 / (agents * SINGLE_TICKS) as f64));
    rows.push(Row::new("Changes that switch the action", switching).peer("equal checksums"));
    Ok(rows)
}
