//! An agent's emotions: what moves them, and the beliefs that they keep.

pub(crate) mod changes;
pub(crate) mod feeling;

use std::collections::BTreeMap;
use std::sync::LazyLock;

use mind_lang::Term;
use mind_lang::ir::Emotion;
use serde::{Deserialize, Serialize};

use crate::beliefs::Reads;
use crate::effect::Which;
use crate::frame::{AgentId, EmotionChange};
use crate::intentions::Agent;
pub(crate) use feeling::{Feeling, Mood, moods, personalise};

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Feelings {
    /// One for each of the program's emotions. That of one with arguments stays at rest, as the pattern for its values.
    pub all: Vec<Feeling>,
    /// For the values that are not at rest.
    #[serde(default, with = "crate::rare::as_list")]
    pub about: BTreeMap<Which, Feeling>,
    /// What the conditions of their rates read.
    pub reads: Reads,
}

static NONE: LazyLock<Feelings> = LazyLock::new(Feelings::default);

impl Feelings {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Every level that the agent has.
    pub fn iter<'a>(&'a self, emotions: &'a [Emotion]) -> impl Iterator<Item = (Which, &'a Feeling)> {
        let plain = self.all.iter().zip(emotions).enumerate().filter(|(_, (_, emotion))| emotion.arity == 0);
        let plain = plain.map(|(at, (feeling, _))| ((at, Term::Nil), feeling));
        plain.chain(self.about.iter().map(|(which, feeling)| (which.clone(), feeling)))
    }

    pub fn get(&self, which: &Which) -> Option<&Feeling> {
        if which.1.is_nil() { self.all.get(which.0) } else { self.about.get(which) }
    }

    fn get_mut(&mut self, which: &Which) -> Option<&mut Feeling> {
        if which.1.is_nil() { self.all.get_mut(which.0) } else { self.about.get_mut(which) }
    }

    /// The levels go on from where they were at the first time, as if that had been the second.
    pub fn rewind(&mut self, from: u64, to: u64) {
        self.all.iter_mut().chain(self.about.values_mut()).for_each(|feeling| feeling.jump(to, feeling.level(from)));
    }

    /// For the body.
    pub fn describe(&self, emotions: &[Emotion], which: &Which, agent: AgentId, now: u64) -> Option<EmotionChange> {
        let (own, emotion) = (self.get(which), emotions.get(which.0)?);
        let change = own.or(self.all.get(which.0))?.describe(emotion, &which.1, agent, now);
        Some(if own.is_some() { change } else { EmotionChange { thresholds: Vec::new(), is_over: true, ..change } })
    }

    /// Whether what came from a snapshot can be the state of these emotions.
    pub fn fit(&self, emotions: &[Emotion], now: u64) -> bool {
        let is_value = |((at, about), feeling): (&Which, &Feeling)| {
            let beliefs = feeling.beliefs.as_ref().filter(|_| about.is_literal() && about.is_settled());
            beliefs.is_some_and(|all| all.iter().all(|belief| belief.is_literal() && belief.is_settled()))
                && emotions.get(*at).is_some_and(|it| it.arity == about.args().len() && feeling.fits(it, now))
        };
        self.all.len() == emotions.len()
            && self.all.iter().zip(emotions).all(|(feeling, it)| feeling.beliefs.is_none() && feeling.fits(it, now))
            && self.about.iter().all(is_value)
    }
}

/// Where the feelings are kept.
pub(crate) trait Above: crate::intentions::Above {
    fn feelings(&self) -> &Feelings;
    fn feelings_mut(&mut self) -> &mut Feelings;
}

impl<U: Above> Agent<U> {
    #[inline]
    pub fn feelings(&self) -> &Feelings {
        self.upper().map_or_else(|| &*NONE, |upper| upper.feelings())
    }

    #[inline]
    pub fn has_feelings(&self) -> bool {
        self.upper().is_some_and(|upper| !upper.feelings().is_empty())
    }

    #[inline]
    pub fn feelings_mut(&mut self) -> &mut Feelings {
        self.more().upper.feelings_mut()
    }

    /// When each emotion next meets a threshold.
    #[inline]
    pub fn crossings(&mut self) -> impl Iterator<Item = u64> {
        let feelings = self.more.iter_mut().map(|more| more.upper.feelings_mut()).filter(|own| !own.is_empty());
        feelings.flat_map(|own| own.all.iter_mut().chain(own.about.values_mut())).filter_map(Feeling::next_crossing)
    }
}
