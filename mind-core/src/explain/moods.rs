//! Emotions over time. A level is a line, so only its jumps and bends are kept.

use std::collections::{BTreeMap, VecDeque};

use mind_lang::Term;
use mind_lang::ir::Name;

use super::hindsight::MAX_ITEMS;
use super::history::{Entry, EntryKind, HISTORY_TIME};
use super::view::EmotionView;
use super::{Above, observer};
use crate::effect::Which;
use crate::emotions::Feeling;
use crate::frame::Decay;
use crate::intentions::Mind;

const MAX_BENDS: usize = 600;
/// Three for each half-life, until it is at rest.
const CURVE_POINTS: u32 = 30;

#[derive(Clone, Default)]
pub(crate) struct Moods(BTreeMap<(Name, Term), VecDeque<Bend>>);

#[derive(Clone, Copy)]
struct Bend {
    time: u64,
    level: f64,
    rate: f64,
    decay: Option<Decay>,
}

impl Bend {
    fn level_at(&self, time: u64) -> f64 {
        let passed = time.saturating_sub(self.time) as f64;
        match self.decay {
            Some(decay) => decay.level_after(self.level, passed),
            None => (self.level + self.rate * passed / 1000.0).clamp(0.0, 1.0),
        }
    }

    /// The points of its line up to a time, with the corner where it meets 0 or 1.
    fn points(&self, end: u64) -> impl Iterator<Item = (u64, f64)> {
        let last = self.level_at(end);
        let corner = (self.rate != 0.0 && (last == 0.0 || last == 1.0))
            .then(|| self.time.saturating_add(((last - self.level) / self.rate * 1000.0).round() as u64).min(end));
        let samples = self
            .decay
            .into_iter()
            .flat_map(|decay| (1..=CURVE_POINTS).map(move |third| third as f64 * decay.halflife / 3.0));
        let curve = samples.map(|delay| self.time.saturating_add(delay as u64)).take_while(move |time| *time < end);
        let between = corner.map(|time| (time, last)).into_iter().chain(curve.map(|time| (time, self.level_at(time))));
        [(self.time, self.level)].into_iter().chain(between).chain([(end, last)])
    }
}

pub(super) fn note_moods(mind: &mut Mind<impl Above>) {
    let (time, emotions, mut before) =
        (mind.now(), &mind.code().emotions, std::mem::take(&mut observer::notebook(mind).moods.0));
    let bend = |((at, about), feeling): (Which, &Feeling)| {
        (
            (emotions[at].name.clone(), about),
            Bend { time, level: feeling.level(time), rate: feeling.rate, decay: feeling.decay() },
        )
    };
    for (name, bend) in mind.agent.feelings().iter(emotions).take(MAX_ITEMS).map(bend).collect::<Vec<_>>() {
        let kept = before.remove(&name).unwrap_or_default();
        let bends = observer::notebook(mind).moods.0.entry(name).or_insert(kept);
        if bends.back().is_none_or(|last| {
            (last.rate, last.decay) != (bend.rate, bend.decay) || (last.level_at(time) - bend.level).abs() > 1e-9
        }) {
            bends.push_back(bend);
        }
        while bends.len() > MAX_BENDS || bends.get(1).is_some_and(|next| time - next.time > HISTORY_TIME) {
            bends.pop_front();
        }
    }
}

#[cold]
pub fn note_threshold(mind: &mut Mind<impl Above>, emotion: &Name, level: f64, belief: &Term, holds: bool) {
    let text = format!("{}{}", if holds { "+" } else { "-" }, belief.brief());
    let notes = vec![format!("`{emotion}` is at {level:.2}.")];
    observer::jot(mind, EntryKind::Emotion, |_, entry| Entry { text, notes, ..entry });
}

pub fn describe_emotions(mind: &mut Mind<impl Above>) -> Vec<EmotionView> {
    let (now, moods) = (mind.now(), std::mem::take(&mut observer::notebook(mind).moods));
    let emotions = &mind.code().emotions;
    let described = mind.agent.feelings().iter(emotions).take(MAX_ITEMS).map(|((at, about), feeling)| {
        let emotion = &emotions[at];
        let bends = || moods.0.get(&(emotion.name.clone(), about.clone())).into_iter().flatten();
        let ends = bends().skip(1).map(|next| next.time).chain([now]);
        let mut points: Vec<(u64, f64)> = bends().zip(ends).flat_map(|(bend, end)| bend.points(end)).collect();
        points.dedup_by(|a, b| a.0 == b.0 && (a.1 - b.1).abs() < 1e-9);
        EmotionView { now: feeling.describe(emotion, &about, mind.agent.id, now), points }
    });
    described.collect()
}
