//! `KEY=VALUE`: one change to a `world.toml`, made after it is parsed and before it is checked.

mod apply;
#[cfg(test)]
mod tests;

pub(super) use apply::apply;

use super::ScenarioError;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::str::FromStr;
use toml::de::DeValue;

/// A new value for one key of a `world.toml`, such as `bodies.dog.speed=2`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Edit {
    key: String,
    /// As TOML.
    value: String,
}

/// What an edit does to a world that is loaded from a save.
pub(crate) enum Reach<'a> {
    /// It holds from then on.
    Always,
    /// It gives the world's values of this name, or `*`, a new number.
    Value(&'a str),
    /// Nothing: it is about how agents and objects begin.
    Start,
}

impl Edit {
    /// `value` is TOML. Text needs no quotes, since a shell takes them away.
    pub fn new(key: &str, value: &str) -> Result<Self, ScenarioError> {
        let refuse = |why: String| Err(ScenarioError(why));
        let (key, value) = (key.trim().replace(['"', '\''], ""), value.trim());
        if key.contains('[') {
            let dotted = key.replace('[', ".").replace(']', "");
            return refuse(format!("a key has dots and no brackets, as in `{dotted}`, and lists count from 1"));
        }
        if key.split('.').any(str::is_empty) {
            return refuse(format!("`{key}` is no key: join names with dots, as in `bodies.dog.speed`"));
        }
        let value = match (DeValue::parse(value), value.parse::<f64>()) {
            (Ok(_), _) => value.to_owned(),
            // TOML has no `.5` and no `05`.
            (_, Ok(number)) if number.is_finite() => format!("{number:?}"),
            _ if value.is_empty() => return refuse(format!("`{key}` has no value")),
            (Err(error), _) if value.starts_with(['[', '{', '"', '\'']) => {
                return refuse(format!("`{value}` is not TOML: {}", error.message()));
            }
            _ => toml::Value::from(value).to_string(),
        };
        Ok(Self { key, value })
    }

    /// The dotted path.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// Text without its quotes, and anything else as TOML.
    pub fn value(&self) -> String {
        let parsed = DeValue::parse(&self.value).ok();
        parsed.as_ref().and_then(|value| value.get_ref().as_str()).unwrap_or(&self.value).to_owned()
    }

    pub(crate) fn reach(&self) -> Reach<'_> {
        let sets_start =
            DeValue::parse(&self.value).is_ok_and(|it| !it.get_ref().is_table() || it.get_ref().get("start").is_some());
        match self.key.split('.').collect::<Vec<_>>()[..] {
            ["values", name, "start"] => Reach::Value(name),
            ["values", name] if sets_start => Reach::Value(name),
            ["agents", _, "speed" | "smell" | "hearing" | "sight", ..] => Reach::Always,
            ["agents" | "objects" | "personalities", ..]
            | ["bodies", _, "mind" | "personalities", ..]
            | ["bodies" | "kinds", _, "values", _, "start"] => Reach::Start,
            ["bodies" | "kinds", _, "values", _] if sets_start => Reach::Start,
            _ => Reach::Always,
        }
    }

    pub(crate) fn json(&self) -> serde_json::Value {
        let value = self.value.parse::<toml::Value>().ok();
        value.and_then(|value| serde_json::to_value(value).ok()).unwrap_or_default()
    }

    /// How many positions its key and its value take up, after the end of the file.
    pub(super) fn width(&self) -> usize {
        self.value.len() + 2
    }
}

impl FromStr for Edit {
    type Err = ScenarioError;

    fn from_str(text: &str) -> Result<Self, ScenarioError> {
        let wrong = || ScenarioError("expected KEY=VALUE, such as `bodies.dog.speed=2`".into());
        let (key, value) = text.split_once('=').ok_or_else(wrong)?;
        Self::new(key, value)
    }
}

impl fmt::Display for Edit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let plain = self.value();
        let reads_back = Self::new(&self.key, &plain).is_ok_and(|read| read == *self);
        write!(out, "{}={}", self.key, if reads_back { &plain } else { &self.value })
    }
}
