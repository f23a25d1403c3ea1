//! What a mind shows: its emotions, and what it is busy with.

use std::f64::consts::LN_2;

use mindwire_proto::packed::{Error, Reader};

use crate::proto;

/// A level that decays is at rest once it is this near.
const AT_REST: f64 = 0.001;

/// One emotion of an agent. The mind sends it only when it jumps or turns; in between it drifts or decays.
#[derive(Clone, Debug, PartialEq)]
pub struct Emotion {
    /// Its name in the program, with its arguments if it has any: `anger(bob)`.
    pub name: String,
    /// Change per second of world time. It is 0 during a decay.
    pub rate: f64,
    /// In place of a rate.
    pub decay: Option<Decay>,
    /// This agent's thresholds.
    pub thresholds: Vec<Threshold>,
    level: f64,
    since_ms: u64,
}

/// How a level falls or rises toward where it rests.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decay {
    /// The distance halves in so many milliseconds of world time.
    pub halflife_ms: f64,
    /// The level at which it rests.
    pub rest: f64,
}

/// A level of an emotion at which the agent comes to believe something.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Threshold {
    /// The belief that it keeps, such as `hungry` or `grudge(bob)`.
    pub belief: String,
    /// Whether the belief holds above the level or below it.
    pub above: bool,
    /// Where the belief begins.
    pub level: f64,
    /// Where it ends.
    pub until: f64,
    /// Whether it holds now.
    pub holds: bool,
}

/// The behavior that an agent is busy with.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Phase {
    /// The behavior's name.
    pub behavior: String,
    /// One of the nine phases, such as `execute`.
    pub phase: String,
}

impl Emotion {
    /// Its level, from 0 to 1, at this world time.
    pub fn level_at(&self, time_ms: u64) -> f64 {
        let passed = time_ms.saturating_sub(self.since_ms) as f64;
        let level = match self.decay {
            Some(Decay { halflife_ms, rest }) if passed > 0.0 => {
                let distance = (self.level - rest) * libm::exp2(-passed / halflife_ms);
                if distance.abs() < AT_REST { rest } else { rest + distance }
            }
            _ => self.level + self.rate * passed / 1000.0,
        };
        level.clamp(0.0, 1.0)
    }

    /// Its change per second as it passes this level, whether it drifts or decays.
    pub fn rate_at_level(&self, level: f64) -> f64 {
        self.decay.map_or(self.rate, |Decay { halflife_ms, rest }| (rest - level) * LN_2 * 1000.0 / halflife_ms)
    }

    /// Such a one is known only while it is not at rest.
    pub(crate) fn has_arguments(&self) -> bool {
        self.name.ends_with(')')
    }

    /// With the time at which it had that level.
    pub(crate) fn to_wire(&self) -> (proto::EmotionChange, u64) {
        let threshold = |Threshold { belief, above, level, until, holds }| proto::Threshold {
            belief,
            above,
            level,
            until_level: until,
            holds,
        };
        let Emotion { name, rate, decay, thresholds, level, since_ms } = self.clone();
        let thresholds = thresholds.into_iter().map(threshold).collect();
        let decay = decay.map(|Decay { halflife_ms, rest }| proto::Decay { halflife_ms, rest });
        (proto::EmotionChange { agent: 0, name, level, rate, thresholds, decay, over: false }, since_ms)
    }

    pub(crate) fn named(name: &str) -> Emotion {
        Emotion { name: name.into(), rate: 0.0, decay: None, thresholds: Vec::new(), level: 0.0, since_ms: 0 }
    }

    /// Takes a packed change, from after its name. Its thresholds are nearly always the same, and are not made anew.
    pub(crate) fn read(&mut self, reader: &mut Reader, since_ms: u64) -> Result<(), Error> {
        (self.level, self.rate, self.decay, self.since_ms) = (reader.number()?, reader.number()?, None, since_ms);
        let count = reader.code()? as usize;
        self.thresholds.truncate(count);
        for index in 0..count {
            let (belief, (above, holds)) = (reader.symbol()?, reader.sides()?);
            let (level, until) = (reader.number()?, reader.number()?);
            match self.thresholds.get_mut(index) {
                Some(known) => {
                    belief.clone_into(&mut known.belief);
                    (known.above, known.level, known.until, known.holds) = (above, level, until, holds);
                }
                None => self.thresholds.push(Threshold { belief: belief.into(), above, level, until, holds }),
            }
        }
        Ok(())
    }

    pub(crate) fn from_wire(change: proto::EmotionChange, since_ms: u64) -> Emotion {
        let threshold = |proto::Threshold { belief, above, level, until_level, holds }| Threshold {
            belief,
            above,
            level,
            until: until_level,
            holds,
        };
        let thresholds = change.thresholds.into_iter().map(threshold).collect();
        let decay = change.decay.filter(|decay| decay.halflife_ms > 0.0);
        let decay = decay.map(|proto::Decay { halflife_ms, rest }| Decay { halflife_ms, rest });
        Emotion { name: change.name, rate: change.rate, decay, thresholds, level: change.level, since_ms }
    }
}
