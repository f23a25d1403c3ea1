//! A checked `world.toml`. Every name in it has become a position in one of the model's lists.

use super::Edit;
use super::phrase::{Condition, Effect, Template};
use crate::space::{Barrier, Shape};
use body_client::{ActionKind, Term};
use glam::DVec2;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub(crate) type KindId = usize;
pub(crate) type ClassId = usize;
pub(crate) type ActionId = usize;
/// A position in [`Model::words`].
pub(crate) type Word = usize;

/// The class of every body and object.
pub(crate) const THING: ClassId = 0;

#[derive(Debug, Default)]
pub(crate) struct Model {
    pub name: String,
    pub about: String,
    pub size: DVec2,
    /// The size as written. With a crowd, `obstacles` and `ground` repeat at this spacing.
    pub plot: DVec2,
    pub crowd: Option<Crowd>,
    pub tick_rate: u32,
    /// Whether the run is over once every given goal has ended.
    pub ends: bool,
    /// The run ends once one of these holds.
    pub until: Vec<Condition>,
    /// What was changed in the file before it was read.
    pub edits: Vec<Edit>,
    pub day: Option<Day>,
    /// The world's own.
    pub values: Vec<Value>,
    pub obstacles: Vec<Scenery>,
    pub ground: Vec<Scenery>,
    pub classes: Vec<String>,
    pub kinds: Vec<Kind>,
    pub actions: Vec<Action>,
    pub percepts: Vec<Percept>,
    pub rules: Vec<Rule>,
    pub personalities: Vec<Personality>,
    pub groups: Vec<Group>,
    /// The kind of everything that is there from the start.
    pub named: BTreeMap<String, KindId>,
    /// In the order in which they are due.
    pub orders: Vec<Order>,
    pub clicks: Vec<KindId>,
    /// The longest range of hearing that any agent has.
    pub keenest_hearing: f64,
    /// Whether a phrase reads `World.time`, so that percepts may change while nothing else does.
    pub reads_time: bool,
    /// Names of values, and the atoms of percepts and events.
    pub words: Vec<String>,
}

impl Model {
    pub fn word(&mut self, text: &str) -> Word {
        position_or_push(&mut self.words, text)
    }

    pub fn class(&mut self, name: &str) -> ClassId {
        position_or_push(&mut self.classes, name)
    }

    pub fn kinds_of(&self, class: ClassId) -> Vec<KindId> {
        (0..self.kinds.len()).filter(|&kind| self.kinds[kind].is(class)).collect()
    }

    /// The obstacles of the whole world.
    pub fn barriers(&self) -> impl Iterator<Item = Barrier> + Clone {
        let [columns, rows] = (self.size / self.plot).ceil().to_array().map(|plots| plots as u32);
        let rows = if self.obstacles.is_empty() { 0 } else { rows };
        let plots = (0..rows).flat_map(move |row| (0..columns).map(move |column| [column, row].map(f64::from)));
        let repeated = plots.flat_map(|plot| {
            let corner = DVec2::from(plot) * self.plot;
            self.obstacles.iter().map(move |it| Barrier { shape: it.barrier.shape.moved(corner), ..it.barrier })
        });
        repeated.filter(|barrier| self.crowd.is_none() || barrier.shape.bounds().1.cmple(self.size).all())
    }

    pub fn ticks(&self, seconds: f64) -> u64 {
        libm::round(seconds * f64::from(self.tick_rate)) as u64
    }

    /// Bodies with hands can ask for `distance/2`, unless `world.toml` gives them its own.
    pub fn has_built_in_distance(&self, kind: &Kind) -> bool {
        let is_distance = |term: &Template| term.args.len() == 2 && self.words[term.name] == "distance";
        kind.hands() > 0 && !self.percepts.iter().any(|percept| kind.is(percept.by) && is_distance(&percept.term))
    }

    pub fn seconds(&self, ticks: u64) -> f64 {
        ticks as f64 / f64::from(self.tick_rate)
    }
}

fn position_or_push(list: &mut Vec<String>, text: &str) -> usize {
    list.iter().position(|known| known == text).unwrap_or_else(|| {
        list.push(text.to_owned());
        list.len() - 1
    })
}

/// The agents whose number decides the size of the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crowd {
    pub kind: KindId,
    pub count: usize,
    /// How many of them the file describes.
    pub in_a_plot: usize,
    /// The highest `count` that a world's limits allow.
    pub most: usize,
}

impl Crowd {
    pub fn plots(self) -> f64 {
        self.count as f64 / self.in_a_plot as f64
    }

    /// How many the world has of something, if each plot has `each`.
    pub fn in_all(self, each: usize) -> usize {
        (each as u64 * self.count as u64).div_ceil(self.in_a_plot as u64) as usize
    }
}

/// `length` is in seconds, and the rest are hours of the clock.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Day {
    pub length: f64,
    pub start: f64,
    pub dawn: f64,
    pub dusk: f64,
}

/// A number that a thing or the world has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Value {
    pub name: Word,
    pub start: f64,
    /// Change per second.
    pub rate: f64,
    pub min: f64,
    pub max: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Look {
    pub name: String,
    pub colour: Option<String>,
}

#[derive(Debug)]
pub(crate) struct Scenery {
    pub look: Look,
    pub barrier: Barrier,
}

/// A kind of body or of object.
#[derive(Debug, Default)]
pub(crate) struct Kind {
    pub name: String,
    pub classes: Vec<ClassId>,
    pub look: Look,
    pub radius: f64,
    /// Of walking, or of flight when thrown.
    pub speed: f64,
    pub values: Vec<Value>,
    pub offers: Vec<(Word, f64)>,
    pub states: Vec<(String, Condition)>,
    pub solid: bool,
    pub portable: bool,
    pub place: bool,
    /// What it does to whoever it was thrown at.
    pub hit: Vec<Effect>,
    pub body: Option<BodyKind>,
}

impl Kind {
    pub fn is(&self, class: ClassId) -> bool {
        self.classes.contains(&class)
    }

    pub fn barrier(&self, at: DVec2) -> Option<Barrier> {
        self.solid.then_some(Barrier { shape: Shape::Circle { centre: at, radius: self.radius }, tall: false })
    }

    pub fn hands(&self) -> usize {
        self.body.as_ref().map_or(0, |body| body.hands)
    }
}

#[derive(Debug, Default)]
pub(crate) struct BodyKind {
    pub mind: String,
    pub hands: usize,
    pub senses: Senses,
    pub actions: Vec<ActionId>,
    /// Dealt out in turn to agents that name none.
    pub personalities: Vec<usize>,
}

/// Ranges in metres, 0 for a sense that is lacking.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Senses {
    pub smell: f64,
    pub hearing: f64,
    pub sight: f64,
    /// The whole width of the cone, in radians.
    pub angle: f64,
    /// Within this, things are seen all round.
    pub near: f64,
}

#[derive(Debug, Default)]
pub(crate) struct Personality {
    /// Empty for one that is written in place.
    pub name: String,
    pub overrides: Vec<(String, f64)>,
    pub beliefs: Vec<Term>,
}

/// A motion, then a time of work, then effects. Each may be left out.
#[derive(Debug)]
pub(crate) struct Action {
    pub name: String,
    pub takes: Takes,
    pub channels: Vec<String>,
    pub motion: Option<Motion>,
    /// A multiple of the body's speed.
    pub pace: f64,
    /// How far it flees, steps aside or wanders at a stretch.
    pub distance: f64,
    pub ticks: u64,
    /// Whether it repeats until it is cancelled.
    pub open: bool,
    /// The widest gap between the body and the target while it works.
    pub reach: f64,
    pub tool: Option<ClassId>,
    /// What must hold, and the reason given otherwise.
    pub needs: Vec<(String, Condition)>,
    pub effects: Vec<Effect>,
    pub pose: String,
}

impl Action {
    pub fn kind(&self) -> ActionKind {
        match self {
            Self { open: true, .. } => ActionKind::Open,
            Self { motion: None, ticks: 0, .. } => ActionKind::Atomic,
            _ => ActionKind::Fixed,
        }
    }
}

/// An action's one argument.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Takes {
    Nothing,
    Words,
    Class(ClassId),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Motion {
    To,
    Away,
    Aside,
    Wander,
    /// Once round on the spot, in the time of the work.
    Turn,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sense {
    Smell,
    Hearing,
    Sight,
    /// Of the body itself and what it carries.
    Touch,
    /// Everybody knows, wherever they are.
    Common,
}

#[derive(Debug)]
pub(crate) struct Percept {
    pub term: Template,
    pub sense: Sense,
    pub of: Option<ClassId>,
    pub by: ClassId,
    pub when: Condition,
    /// Whether it is given only to `.sense`.
    pub asked: bool,
}

/// Something that the world does by itself.
#[derive(Debug)]
pub(crate) struct Rule {
    pub timing: Timing,
    pub of: Option<ClassId>,
    pub when: Condition,
    pub effects: Vec<Effect>,
    pub wording: Wording,
}

/// A rule as it is written, without spaces. It has no name, so a save knows it by this.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Wording {
    pub of: String,
    pub when: String,
    pub effects: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Timing {
    /// Each time that the condition begins to hold.
    Change,
    Once(u64),
    Every {
        first: u64,
        period: u64,
    },
}

/// One entry of `[[agents]]` or `[[objects]]`.
#[derive(Debug)]
pub(crate) struct Group {
    pub kind: KindId,
    pub names: Vec<String>,
    pub start: Start,
    pub colour: Option<String>,
    pub values: Vec<f64>,
    pub agent: Option<AgentSetup>,
}

#[derive(Debug)]
pub(crate) enum Start {
    Anywhere,
    At(DVec2),
    Around(DVec2, f64),
    /// In this place, or in this agent's bag.
    In(String),
}

#[derive(Debug)]
pub(crate) struct AgentSetup {
    pub mind: String,
    pub personality: Option<usize>,
    pub beliefs: Vec<Term>,
    pub senses: Senses,
    pub speed: f64,
    pub heading: Option<f64>,
}

#[derive(Debug)]
pub(crate) struct Order {
    pub tick: u64,
    pub agent: String,
    pub goal: Term,
    pub change: Change,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Change {
    Give(Option<i32>),
    Drop,
    Prioritise(i32),
}
