//! Emotions. A level is a line or a curve through time, so it costs nothing until it jumps, bends or meets a threshold.

use mind_lang::Term;
use mind_lang::ir::{Emotion, Name, nearest};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Feelings;
use crate::effect::Which;
use crate::frame::{AgentId, Decay, EmotionChange, ThresholdState};
use crate::rare::short_list;

/// A level that decays is at rest once it is this near.
const AT_REST: f64 = 0.001;

/// One agent's state of one emotion, with its personality's numbers.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Feeling {
    pub level: f64,
    pub since: u64,
    pub rate: f64,
    /// Its half-life in milliseconds, while it decays.
    #[serde(default)]
    pub halflife: Option<f64>,
    /// Its `start`.
    #[serde(default)]
    pub rest: f64,
    /// If the emotion has arguments: the beliefs of its thresholds, for these values.
    #[serde(default)]
    pub beliefs: Option<Box<[Term]>>,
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
    /// A literal with its arguments, or `[]`.
    #[serde(default)]
    pub about: Term,
    pub level: f64,
    /// The beliefs that its thresholds keep.
    pub beliefs: Vec<Term>,
}

pub(crate) fn moods(emotions: &[Emotion], feelings: &Feelings, now: u64) -> Vec<Mood> {
    let mood = |((at, about), feeling): (Which, &Feeling)| {
        let held = (0..).zip(&feeling.thresholds).filter(|(_, own)| own.holds);
        let beliefs = held.map(|(number, _)| feeling.belief(&emotions[at], number).clone()).collect();
        Mood { name: emotions[at].name.clone(), about, level: feeling.level(now), beliefs }
    };
    feelings.iter(emotions).map(mood).collect()
}

impl Decay {
    /// Where a level is after so many milliseconds.
    pub fn level_after(self, level: f64, time: f64) -> f64 {
        let distance = (level - self.rest) * libm::exp2(-time / self.halflife);
        if distance.abs() < AT_REST && time > 0.0 { self.rest } else { self.rest + distance }
    }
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
fn within_range(level: f64) -> f64 {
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
            halflife: None,
            rest: emotion.start,
            beliefs: None,
            rates,
            thresholds: emotion.thresholds.iter().map(threshold).collect(),
            crossing: None,
        }
    }

    /// Whether what came from a snapshot can be this emotion's state.
    pub fn fits(&self, emotion: &Emotion, now: u64) -> bool {
        let levels = self.thresholds.iter().flat_map(|own| [own.level, own.until]).chain([self.level, self.rest]);
        (self.rates.len(), self.thresholds.len()) == (emotion.rates.len() + 1, emotion.thresholds.len())
            && self.since <= now
            && self.halflife.is_none_or(|time| Some(time) == emotion.halflife)
            && self.beliefs.as_ref().is_none_or(|beliefs| beliefs.len() == self.thresholds.len())
            && levels.chain(self.rates.iter().copied()).chain([self.rate]).all(f64::is_finite)
            && self.thresholds.iter().all(|own| own.side.abs() == 1.0)
    }

    /// The belief that the threshold of this number keeps.
    pub fn belief<'a>(&'a self, emotion: &'a Emotion, number: usize) -> &'a Term {
        self.beliefs.as_ref().map_or(&emotion.thresholds[number].belief, |own| &own[number])
    }

    pub fn level(&self, now: u64) -> f64 {
        let passed = now.saturating_sub(self.since) as f64;
        within_range(match self.decay() {
            None => self.level + self.rate * passed / 1000.0,
            Some(decay) => decay.level_after(self.level, passed),
        })
    }

    pub fn decay(&self) -> Option<Decay> {
        self.halflife.map(|halflife| Decay { halflife, rest: self.rest })
    }

    /// Goes on from where it is now, along another curve. Says whether that differs.
    pub fn bend(&mut self, now: u64, rate: f64, halflife: Option<f64>) -> bool {
        let differs = (rate, halflife) != (self.rate, self.halflife);
        if differs {
            self.jump(now, self.level(now));
            (self.rate, self.halflife) = (rate, halflife);
        }
        differs
    }

    pub fn jump(&mut self, now: u64, level: f64) {
        (self.level, self.since, self.crossing) = (within_range(level), now, None);
    }

    pub fn is_drifting(&self, now: u64) -> bool {
        let level = self.level(now);
        self.rate > 0.0 && level < 1.0
            || self.rate < 0.0 && level > 0.0
            || self.halflife.is_some() && level != within_range(self.rest)
    }

    pub fn is_at_rest(&self, now: u64) -> bool {
        self.level(now) == within_range(self.rest) && !self.is_drifting(now)
    }

    /// The first millisecond from which it stays at rest.
    fn rests_from(&self) -> Option<u64> {
        let delay = match self.halflife {
            Some(halflife) => halflife * libm::log2((self.level - self.rest).abs() / AT_REST).max(0.0) + 1.0,
            None if self.rate != 0.0 && self.rest == f64::from(self.rate > 0.0) => {
                (self.rest - self.level) / self.rate * 1000.0
            }
            None => return None,
        };
        self.since.checked_add(delay.ceil() as u64)
    }

    /// The first millisecond at which a threshold's belief changes, or at which one with arguments is forgotten.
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
        let crossing =
            |threshold| if self.halflife.is_some() { self.crossing_in_decay(threshold) } else { crossing(threshold) };
        self.thresholds.iter().filter_map(crossing).chain(self.beliefs.as_ref().and_then(|_| self.rests_from())).min()
    }

    fn crossing_in_decay(&self, threshold: &Threshold) -> Option<u64> {
        let has_changed = |time| threshold.holds_at(self.level(time)) != threshold.holds;
        let (mut early, mut late) = (self.since, self.rests_from().filter(|end| has_changed(*end))?);
        while early < late {
            let middle = early.midpoint(late);
            (early, late) = if has_changed(middle) { (early, middle) } else { (middle + 1, late) };
        }
        Some(late)
    }

    pub fn describe(&self, emotion: &Emotion, about: &Term, agent: AgentId, now: u64) -> EmotionChange {
        let text = |term: &Term| if let Term::Atom(name) = term { name.text() } else { term.to_string() };
        let thresholds = emotion.thresholds.iter().zip(&self.thresholds).enumerate().map(|(number, (written, own))| {
            ThresholdState {
                belief: text(self.belief(emotion, number)),
                above: written.above,
                level: own.level,
                until: own.until,
                holds: own.holds,
            }
        });
        EmotionChange {
            agent,
            name: if about.is_nil() { emotion.name.text() } else { text(about) },
            level: self.level(now),
            rate: self.rate,
            thresholds: thresholds.collect(),
            decay: self.decay(),
            is_over: false,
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
            Trait::Start => (feeling.level, feeling.rest) = (*value, *value),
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
        let belief = threshold
            .belief
            .name()
            .filter(|_| emotion.arity > 0)
            .map_or_else(|| threshold.belief.to_string(), Name::to_string);
        traits.push((format!("{name}.{belief}"), Trait::Threshold(at)));
        traits.push((format!("{name}.{belief}.until"), Trait::Until(at)));
    }
    traits
}
