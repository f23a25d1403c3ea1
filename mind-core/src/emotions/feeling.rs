//! Emotions. A level is a line through time, so it costs nothing until it jumps, bends or meets a threshold.

use mind_lang::Term;
use mind_lang::ir::{Emotion, Name, nearest};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::frame::{AgentId, EmotionChange, ThresholdState};
use crate::rare::short_list;

/// One agent's state of one emotion, with its personality's numbers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Feeling {
    pub level: f64,
    pub since: u64,
    pub rate: f64,
    #[serde(deserialize_with = "short_list")]
    pub rates: SmallVec<[f64; 3]>,
    #[serde(deserialize_with = "short_list")]
    pub thresholds: SmallVec<[Threshold; 2]>,
    /// What [`Feeling::next_crossing`] gave, until any of the above changes.
    #[serde(skip)]
    pub crossing: Option<Option<u64>>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Threshold {
    /// 1 for `above` and -1 for `below`, so that one piece of arithmetic serves both.
    side: f64,
    level: f64,
    until: f64,
    pub holds: bool,
}

/// What of an emotion carries over to another version of its program. It stands in a snapshot's stable layer.
#[derive(Serialize, Deserialize)]
pub(crate) struct Mood {
    pub name: Name,
    pub level: f64,
    /// The beliefs that its thresholds keep.
    pub beliefs: Vec<Term>,
}

pub(crate) fn moods(emotions: &[Emotion], feelings: &[Feeling], now: u64) -> Vec<Mood> {
    let mood = |(emotion, feeling): (&Emotion, &Feeling)| {
        let held = emotion.thresholds.iter().zip(&feeling.thresholds).filter(|(_, own)| own.holds);
        let beliefs = held.map(|(written, _)| written.belief.clone()).collect();
        Mood { name: emotion.name.clone(), level: feeling.level(now), beliefs }
    };
    emotions.iter().zip(feelings).map(mood).collect()
}

impl Threshold {
    pub(super) fn holds_at(&self, level: f64) -> bool {
        // A level cannot pass 0 or 1, so an `until` there lets go on reaching it.
        let lingers = self.holds && self.until != self.level;
        let edge = if lingers { self.until } else { self.level };
        self.side * (level - edge) > 0.0 || lingers && level == edge && edge > 0.0 && edge < 1.0
    }
}

/// Rounded, so that 0.1 + 0.2 is not above 0.3.
pub(super) fn within_range(level: f64) -> f64 {
    (level.clamp(0.0, 1.0) * 1e12).round() / 1e12
}

impl Feeling {
    pub fn new(emotion: &Emotion, now: u64) -> Feeling {
        let threshold = |written: &mind_lang::ir::Threshold| Threshold {
            side: if written.above { 1.0 } else { -1.0 },
            level: written.level,
            until: written.until,
            holds: false,
        };
        // The last rate applies when no written one does. A personality may set it.
        let rates = emotion.rates.iter().map(|(rate, _)| *rate).chain([0.0]).collect();
        Feeling {
            level: emotion.start,
            since: now,
            rate: 0.0,
            rates,
            thresholds: emotion.thresholds.iter().map(threshold).collect(),
            crossing: None,
        }
    }

    /// Whether what came from a snapshot can be this emotion's state.
    pub fn fits(&self, emotion: &Emotion, now: u64) -> bool {
        let levels = self.thresholds.iter().flat_map(|own| [own.level, own.until]).chain([self.level]);
        (self.rates.len(), self.thresholds.len()) == (emotion.rates.len() + 1, emotion.thresholds.len())
            && self.since <= now
            && levels.chain(self.rates.iter().copied()).chain([self.rate]).all(f64::is_finite)
            && self.thresholds.iter().all(|own| own.side.abs() == 1.0)
    }

    pub fn level(&self, now: u64) -> f64 {
        within_range(self.level + self.rate * now.saturating_sub(self.since) as f64 / 1000.0)
    }

    pub fn rate(&self) -> f64 {
        self.rate
    }

    pub fn is_drifting(&self, now: u64) -> bool {
        self.rate > 0.0 && self.level(now) < 1.0 || self.rate < 0.0 && self.level(now) > 0.0
    }

    /// The first millisecond at which a threshold's belief changes.
    #[inline]
    pub fn next_crossing(&mut self) -> Option<u64> {
        debug_assert!(self.crossing.is_none_or(|known| known == self.find_crossing()));
        self.crossing.unwrap_or_else(|| *self.crossing.insert(self.find_crossing()))
    }

    fn find_crossing(&self) -> Option<u64> {
        let crossing = |threshold: &Threshold| {
            let edge = if threshold.holds { threshold.until } else { threshold.level };
            let delay = (edge - self.level) / self.rate * 1000.0;
            let first = self.since.checked_add((delay.is_finite() && delay > -1.0).then_some(delay as u64)?)?;
            (first..first.saturating_add(3))
                .find(|time| threshold.holds_at(self.level(*time)) != threshold.holds)
                .or_else(|| {
                    // So slow a drift that a few milliseconds are lost in the rounding.
                    let later = first.saturating_add((1e-8 / self.rate.abs()) as u64);
                    (threshold.holds_at(self.level(later)) != threshold.holds).then_some(later)
                })
        };
        self.thresholds.iter().filter_map(crossing).min()
    }

    pub fn describe(&self, emotion: &Emotion, agent: AgentId, now: u64) -> EmotionChange {
        let thresholds = emotion.thresholds.iter().zip(&self.thresholds).map(|(written, own)| ThresholdState {
            belief: if let Term::Atom(name) = &written.belief { name.text() } else { written.belief.to_string() },
            above: written.above,
            level: own.level,
            until: own.until,
            holds: own.holds,
        });
        EmotionChange {
            agent,
            name: emotion.name.text(),
            level: self.level(now),
            rate: self.rate,
            thresholds: thresholds.collect(),
        }
    }
}

/// Why a spawn of this program with this personality would be refused.
#[doc(hidden)]
pub fn check_personality(program: &mind_lang::Program, personality: &[(String, f64)]) -> Result<(), String> {
    let emotions = &program.code.emotions;
    let mut feelings: Vec<Feeling> = emotions.iter().map(|emotion| Feeling::new(emotion, 0)).collect();
    let personality: Vec<_> = personality.iter().map(|(key, value)| (Name::new(key), *value)).collect();
    personalise(&mut feelings, emotions, &personality)
}

/// Applies a personality's overrides, or says which one is wrong.
pub(crate) fn personalise(
    feelings: &mut [Feeling],
    emotions: &[Emotion],
    personality: &[(Name, f64)],
) -> Result<(), String> {
    // A threshold takes its `until` along, so those are set after.
    let (untils, others): (Vec<_>, Vec<_>) = personality.iter().partition(|(key, _)| key.as_str().ends_with(".until"));
    for (key, value) in others.into_iter().chain(untils) {
        let (key, mut known) = (key.as_str(), Vec::new());
        let found = emotions.iter().enumerate().find_map(|(at, emotion)| {
            let traits = traits(emotion);
            known.extend(traits.iter().map(|(name, _)| name.clone()));
            traits.into_iter().find(|(name, _)| name == key).map(|(_, which)| (at, which))
        });
        let Some((at, which)) = found else {
            let hint = nearest(key, &known)
                .map_or(format!("it has: {}", known.join(", ")), |near| format!("did you mean `{near}`?"));
            return Err(format!("the personality sets `{key}`, which the program lacks; {hint}"));
        };
        if !value.is_finite() || !matches!(which, Trait::Rate(_)) && !(0.0..=1.0).contains(value) {
            return Err(format!(
                "the personality sets `{key}` to {value}, but a level is from 0 to 1 and a rate is finite"
            ));
        }
        let feeling = &mut feelings[at];
        match which {
            Trait::Start => feeling.level = *value,
            Trait::Rate(rate) => feeling.rates[rate] = *value,
            Trait::Threshold(threshold) => {
                let threshold = &mut feeling.thresholds[threshold];
                (threshold.level, threshold.until) =
                    (within_range(*value), within_range(threshold.until + value - threshold.level));
            }
            Trait::Until(threshold) => {
                let threshold = &mut feeling.thresholds[threshold];
                if threshold.side * (value - threshold.level) > 0.0 {
                    return Err(format!(
                        "the personality sets `{key}` to {value}, beyond its threshold of {}",
                        threshold.level
                    ));
                }
                threshold.until = *value;
            }
        }
    }
    Ok(())
}

#[derive(Clone, Copy)]
enum Trait {
    Start,
    Rate(usize),
    Threshold(usize),
    Until(usize),
}

fn traits(emotion: &Emotion) -> Vec<(String, Trait)> {
    let name = &emotion.name;
    let plain_rate = emotion.rates.iter().position(|(_, condition)| condition.is_none()).unwrap_or(emotion.rates.len());
    let mut traits = vec![(format!("{name}.start"), Trait::Start), (format!("{name}.rate"), Trait::Rate(plain_rate))];
    traits.extend((0..emotion.rates.len()).map(|rate| (format!("{name}.rate.{}", rate + 1), Trait::Rate(rate))));
    for (at, threshold) in emotion.thresholds.iter().enumerate() {
        traits.push((format!("{name}.{}", threshold.belief), Trait::Threshold(at)));
        traits.push((format!("{name}.{}.until", threshold.belief), Trait::Until(at)));
    }
    traits
}
