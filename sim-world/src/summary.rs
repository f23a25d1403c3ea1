//! What a run has come to.

use serde::{Serialize, Serializer};
use std::collections::BTreeMap;
use std::fmt;

/// The totals of one run over all its agents, and the state in which they are.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The scenario's name.
    pub scenario: String,
    /// That of the world and its minds.
    pub seed: u64,
    /// The [edits](crate::Scenario::with_edits) that it ran with.
    pub set: BTreeMap<String, serde_json::Value>,
    /// Why the run has ended. `None` while it goes on, and if it was interrupted.
    pub ended_by: Option<End>,
    /// The last tick.
    pub ticks: u64,
    /// The world time of that tick.
    pub seconds: f64,
    /// Goals that the world gave.
    pub goals_given: u64,
    /// Those that succeeded.
    pub goals_achieved: u64,
    /// Those that failed.
    pub goals_failed: u64,
    /// Those that were dropped.
    pub goals_dropped: u64,
    /// In metres.
    pub distance_walked: f64,
    /// How often an object was picked up, put down, wielded or stowed.
    pub tool_handlings: u64,
    /// The names of the objects that are not where they started, in alphabetical order.
    pub out_of_place: Vec<String>,
    /// How many mistakes in their programs the minds have reported.
    pub faults: u64,
    /// The world's own.
    pub values: BTreeMap<String, f64>,
    /// How many there are of each kind of body and object.
    pub counts: BTreeMap<String, usize>,
    /// From the oldest on.
    #[serde(serialize_with = "by_name")]
    pub agents: Vec<Reading>,
    /// Those that have values, from the oldest on.
    #[serde(serialize_with = "by_name")]
    pub objects: Vec<Reading>,
}

/// Why a run has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum End {
    /// Its [condition](crate::Scenario::until) has come to hold.
    Until,
    /// Its world `ends`, and every given goal has ended.
    Goals,
    /// It has played all its ticks.
    Ticks,
}

/// The state of one agent or object.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reading {
    /// Its name in the world.
    #[serde(skip)]
    pub name: String,
    /// Whether it was there from the start.
    #[serde(skip)]
    pub is_original: bool,
    /// Its kind of body or object.
    pub kind: String,
    /// That of an agent, if it has one with a name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub personality: Option<String>,
    /// In metres from the left.
    pub x: f64,
    /// In metres from the top.
    pub y: f64,
    /// Those that `world.toml` declares for its kind.
    pub values: BTreeMap<String, f64>,
    /// The levels of an agent's emotions. One with arguments is there only while it is not at rest.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub emotions: Option<BTreeMap<String, f64>>,
}

fn by_name<S: Serializer>(readings: &[Reading], out: S) -> Result<S::Ok, S::Error> {
    out.collect_map(readings.iter().map(|reading| (&reading.name, reading)))
}

impl End {
    /// How summaries write it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Until => "until",
            Self::Goals => "goals",
            Self::Ticks => "ticks",
        }
    }
}

impl Serialize for End {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(self.name())
    }
}

impl Summary {
    /// Each total under its name.
    pub fn totals(&self) -> [(&'static str, f64); 8] {
        [
            ("goals_given", self.goals_given as f64),
            ("goals_achieved", self.goals_achieved as f64),
            ("goals_failed", self.goals_failed as f64),
            ("goals_dropped", self.goals_dropped as f64),
            ("distance_walked", self.distance_walked),
            ("tool_handlings", self.tool_handlings as f64),
            ("objects_out_of_place", self.out_of_place.len() as f64),
            ("faults", self.faults as f64),
        ]
    }
}

impl Reading {
    /// Its values and then its emotions. An emotion that shares a value's name is called `emotion(NAME)`.
    pub fn figures(&self) -> impl Iterator<Item = (String, f64)> {
        let emotions = self.emotions.iter().flatten().map(|(name, &level)| {
            let is_taken = self.values.contains_key(name) || ["x", "y"].contains(&name.as_str());
            (if is_taken { format!("emotion({name})") } else { name.clone() }, level)
        });
        self.values.iter().map(|(name, &value)| (name.clone(), value)).chain(emotions)
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.goals_given > 0 {
            write!(out, "goals achieved: {} of {}", self.goals_achieved, self.goals_given)?;
            for (count, how) in [(self.goals_failed, "failed"), (self.goals_dropped, "dropped")] {
                if count > 0 {
                    write!(out, ", {count} {how}")?;
                }
            }
            writeln!(out)?;
        }
        write!(out, "ticks taken: {}\ndistance walked: {:.1} m", self.ticks, self.distance_walked)?;
        write!(out, "\ntool handlings: {}\nobjects out of place: {}", self.tool_handlings, self.out_of_place.len())?;
        if (1..=12).contains(&self.out_of_place.len()) {
            write!(out, " ({})", self.out_of_place.join(", "))?;
        }
        if self.ended_by == Some(End::Until) {
            write!(out, "\nended by: its condition")?;
        }
        self.values.iter().try_for_each(|(name, value)| write!(out, "\nWorld.{name}: {value}"))
    }
}
