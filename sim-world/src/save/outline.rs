//! What a save needs of its `world.toml`. The state names things by their position in the model's lists, so these
//! must be the same. Numbers such as speeds, rates and times may differ, and there may be more actions, as there will be
//! when a release adds a standard one.

use crate::scenario::model::{ActionId, Kind, Model, Value};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct Outline {
    size: [f64; 2],
    tick_rate: u32,
    values: Vec<String>,
    kinds: Vec<KindOutline>,
    actions: Vec<String>,
    personalities: Vec<String>,
    rules: usize,
}

#[derive(Serialize, Deserialize)]
struct KindOutline {
    name: String,
    body: bool,
    place: bool,
    values: Vec<String>,
}

impl Outline {
    pub fn of(model: &Model) -> Self {
        let names = |values: &[Value]| values.iter().map(|value| model.words[value.name].clone()).collect();
        let kind = |kind: &Kind| KindOutline {
            name: kind.name.clone(),
            body: kind.body.is_some(),
            place: kind.place,
            values: names(&kind.values),
        };
        Self {
            size: model.size.into(),
            tick_rate: model.tick_rate,
            values: names(&model.values),
            kinds: model.kinds.iter().map(kind).collect(),
            actions: model.actions.iter().map(|action| action.name.clone()).collect(),
            personalities: model.personalities.iter().map(|personality| personality.name.clone()).collect(),
            rules: model.rules.len(),
        }
    }

    /// Gives the present position of each action that there was. The error says what has changed.
    pub fn fit(&self, now: &Self) -> Result<Vec<ActionId>, String> {
        let kinds = |outline: &Self| outline.kinds.iter().map(|kind| kind.name.clone()).collect::<Vec<_>>();
        same("`size`", self.size, now.size)?;
        same("`tick_rate`", self.tick_rate, now.tick_rate)?;
        same_names("the world's values", &self.values, &now.values)?;
        same_names("the kinds and bodies", &kinds(self), &kinds(now))?;
        for (then, now) in self.kinds.iter().zip(&now.kinds) {
            same(&format!("whether `{}` is a body", now.name), then.body, now.body)?;
            same(&format!("`place` of `{}`", now.name), then.place, now.place)?;
            same_names(&format!("the values of `{}`", now.name), &then.values, &now.values)?;
        }
        same("the number of personalities", self.personalities.len(), now.personalities.len())?;
        same_names("the personalities", &self.personalities, &now.personalities)?;
        same("the number of rules", self.rules, now.rules)?;
        let position = |name| now.actions.iter().position(|known| known == name);
        self.actions
            .iter()
            .map(|name| position(name).ok_or(format!("`{name}` is no longer among the actions")))
            .collect()
    }
}

fn same<T: PartialEq + std::fmt::Debug>(what: &str, then: T, now: T) -> Result<(), String> {
    if then == now { Ok(()) } else { Err(format!("{what} was {then:?}, and is now {now:?}")) }
}

fn same_names(what: &str, then: &[String], now: &[String]) -> Result<(), String> {
    if let Some(gone) = then.iter().find(|name| !now.contains(name)) {
        return Err(format!("`{gone}` is no longer among {what}"));
    }
    if let Some(new) = now.iter().find(|name| !then.contains(name)) {
        return Err(format!("`{new}` is new among {what}"));
    }
    if then == now { Ok(()) } else { Err(format!("{what} stand in another order")) }
}
