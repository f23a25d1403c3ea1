//! What there is to claim in each row, and who knows of it.

use std::fs;

use anyhow::{Context, Result};
use clap::ValueEnum;
use mind_lang::Term;

use crate::bench::root;
use crate::lockstep;

/// So many people live in a block. The blocks form a ring, so that nobody lives at an edge.
pub const BLOCK: usize = 8;
/// Beside its well, a block has these in turn.
const FURNITURE: [&str; 4] = ["seat", "bed", "seat", "workbench"];
/// The slots of the square's seats, in turn.
const SEATS: [usize; 3] = [1, 4, 10];

/// Each has its program in benches/claims.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum Shape {
    Town,
    Square,
    Token,
    Places,
    Chat,
    Neighbours,
}

#[derive(Clone, Copy)]
pub struct Size {
    pub people: usize,
    pub slots: usize,
}

fn thing(number: usize) -> Term {
    Term::atom(&format!("thing{number}"))
}

fn about(name: &str, number: usize, value: Term) -> Term {
    Term::structure(name, [thing(number), value])
}

impl Shape {
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn source(self) -> Result<String> {
        let path = root().join(format!("benches/claims/{}.asl", self.name()));
        fs::read_to_string(&path).with_context(|| format!("cannot read {}", path.display()))
    }

    pub fn has_objects(self) -> bool {
        matches!(self, Shape::Town | Shape::Square)
    }

    /// How many may hold each thing at a time.
    pub fn capacities(self, size: Size) -> Vec<usize> {
        match self {
            Shape::Town => vec![1; size.slots],
            Shape::Square => {
                let fit = |left: &mut usize, slots: usize| {
                    let slots = slots.min(*left);
                    *left -= slots;
                    (slots > 0).then_some(slots)
                };
                SEATS.into_iter().cycle().scan(size.slots, fit).collect()
            }
            Shape::Token | Shape::Places => vec![size.people / 8],
            Shape::Chat | Shape::Neighbours => Vec::new(),
        }
    }

    /// The percepts for the whole world.
    pub fn known_to_all(self, size: Size) -> Vec<Term> {
        let mut percepts = Vec::new();
        for (number, capacity) in self.capacities(size).into_iter().enumerate() {
            let slots = Term::number(capacity as f64);
            match self {
                Shape::Square => {
                    percepts.push(about("is_a", number, Term::atom("seat")));
                    percepts.extend((capacity > 1).then(|| about("slots", number, slots)));
                }
                Shape::Token | Shape::Places => percepts.push(about("room", number, slots)),
                Shape::Town | Shape::Chat | Shape::Neighbours => {}
            }
        }
        percepts
    }

    /// The percepts of one person, who is numbered from 0.
    pub fn known_to(self, person: usize, size: Size) -> Vec<Term> {
        let blocks = size.people / BLOCK;
        // Of `all`, which are shared out among the blocks, those of its own block and of the two beside it.
        let around = |all: usize| {
            let first = (person / BLOCK + blocks - 1) * all / blocks;
            (first..first + 3 * all / blocks).map(move |number| number % all)
        };
        match self {
            Shape::Town => {
                let home = person * size.slots / size.people;
                let describe = |number: usize| {
                    let is_first_of_block = number * blocks % size.slots < blocks;
                    let class = if is_first_of_block { "well" } else { FURNITURE[number % FURNITURE.len()] };
                    let distance = number.abs_diff(home).min(size.slots - number.abs_diff(home));
                    [about("is_a", number, Term::atom(class)), about("distance", number, Term::number(distance as f64))]
                };
                around(size.slots).flat_map(describe).collect()
            }
            Shape::Neighbours => {
                let near = |other: usize| Term::structure("near", [Term::atom(&lockstep::name(other as u64 + 1))]);
                around(size.people).filter(|other| *other != person).map(near).collect()
            }
            Shape::Square | Shape::Token | Shape::Places | Shape::Chat => Vec::new(),
        }
    }
}
