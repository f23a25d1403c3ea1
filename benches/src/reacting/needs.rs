//! The eight scored options that both sides of `scores` choose from. benches/big-brain includes this file.
//!
//! An agent's facts are the bits of its eight needs, so a change moves one need by a little or by a lot.

pub const NEEDS: usize = 8;
/// The first so many options score their need's square, and the others the need itself.
pub const SQUARED: usize = 4;
const BITS: usize = 7;
pub const FACTS: u32 = (NEEDS * BITS) as u32;

/// The need that a fact is a bit of.
pub fn need_of(fact: u32) -> usize {
    fact as usize / BITS
}

/// Above 0 and at most 1. It and its square are exact in an `f32`, and no two options of an agent ever score the same.
pub fn level(facts: u64, need: usize) -> f32 {
    let steps = (facts >> (need * BITS)) as usize % (1 << BITS);
    (steps * NEEDS + need + 1) as f32 / (NEEDS << BITS) as f32
}
