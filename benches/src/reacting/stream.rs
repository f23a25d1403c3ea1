//! The seeded facts and changes, as the lines that players read.

use std::fmt::Write;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

pub struct Stream {
    facts: u32,
    agents: usize,
    random: Pcg64Mcg,
}

impl Stream {
    pub fn new(facts: u32, agents: usize) -> Stream {
        Stream { facts, agents, random: Pcg64Mcg::seed_from_u64(1) }
    }

    /// Each fact of each agent holds with a chance of a half.
    pub fn crowd(&mut self) -> String {
        let mut line = self.facts.to_string();
        for _ in 0..self.agents {
            _ = write!(line, " {}", self.random.random_range(0..1u64 << self.facts));
        }
        line
    }

    /// In each tick, `changed` different agents have one fact flipped. They are drawn from `among` agents, which are
    /// spread evenly over the crowd, and come in the order of their numbers, as a game's loop would find them.
    pub fn round(&mut self, changed: usize, among: usize, ticks: usize) -> String {
        let mut line = changed.to_string();
        let mut pool: Vec<usize> = (0..among).map(|place| place * self.agents / among).collect();
        for _ in 0..ticks {
            (0..changed).for_each(|place| pool.swap(place, self.random.random_range(place..among)));
            pool[..changed].sort_unstable();
            for agent in &pool[..changed] {
                _ = write!(line, " {agent} {}", self.random.random_range(0..self.facts));
            }
        }
        line
    }
}
