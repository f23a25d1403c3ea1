//! The decision structure that every side runs, and the record of what its agents do.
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

/// One fact of one agent is flipped.
#[derive(Clone, Copy)]
pub struct Change {
    pub agent: u32,
    pub fact: u32,
}

/// Agents that run the structure. Each has a bit for each fact.
pub trait Side {
    /// Applies the changes, and lets the agents decide.
    fn tick(&mut self, changes: &[Change], actions: &mut Actions) -> anyhow::Result<()>;
}

/// What each agent is doing, with a checksum over all agents and ticks that costs nothing for an idle one.
/// btcpp.cc has the same.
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
