//! The decision structure that every side runs.
//!
//! Nodes are numbered level by level from the root, 0. The first 21 choose, and the 64 after them act.

pub const CHOOSERS: u32 = 21;
/// The rules of a node that have a guard. The one after them always applies.
pub const GUARDS: u32 = 3;

/// How many facts there are: one for each guard, or three for each level.
pub const READINGS: [u32; 2] = [CHOOSERS * GUARDS, 3 * GUARDS];

pub fn child(node: u32, rule: u32) -> u32 {
    node * 4 + 1 + rule
}

/// The fact that guards a rule.
pub fn guard(facts: u32, node: u32, rule: u32) -> u32 {
    let level = u32::from(node >= 1) + u32::from(node >= 5);
    GUARDS * if facts == CHOOSERS * GUARDS { node } else { level } + rule
}
