//! Reads what can happen: `[actions.*]`, `[[percepts]]` and `[[rules]]`.

use super::kinds::{bodies, class};
use super::model::{Action, Model, Motion, Percept, Rule, Sense, THING, Takes, Timing, Wording};
use super::phrase::{Condition, Effect, Phrase, Scope};
use super::reader::{Complaint, HUGE, Item, Mistakes, Table};
use super::setting::FAR;
use crate::viewer::looks;
use toml::de::DeTable;

const ACTION_KEYS: [&str; 12] =
    ["takes", "channels", "motion", "pace", "distance", "time", "open", "reach", "tool", "needs", "do", "pose"];
const MOTIONS: [(&str, Motion); 5] = [
    ("to", Motion::To),
    ("away", Motion::Away),
    ("aside", Motion::Aside),
    ("wander", Motion::Wander),
    ("turn", Motion::Turn),
];
const SENSES: [(&str, Sense); 5] = [
    ("smell", Sense::Smell),
    ("hearing", Sense::Hearing),
    ("sight", Sense::Sight),
    ("touch", Sense::Touch),
    ("common", Sense::Common),
];

pub(super) fn standard() -> DeTable<'static> {
    DeTable::parse(include_str!("standard.toml")).expect("the standard actions are TOML").into_inner()
}

/// The world's own actions, then the standard ones, so that a search by name finds the world's first.
pub(super) fn read_actions(root: &Table, model: &mut Model) {
    let (standard, none) = (standard(), Mistakes::default());
    let standard = Table::new(&standard, 0..0, &none);
    for item in root.entries("actions").into_iter().chain(standard.items()) {
        if let Some(table) = item.table(&ACTION_KEYS) {
            let action = action(item.key_as_name(), &table, model);
            model.actions.push(action);
        }
    }
    debug_assert!(none.0.borrow().is_empty(), "the standard actions have a mistake");
}

fn action(name: &str, table: &Table, model: &mut Model) -> Action {
    let takes = match table.get("takes") {
        None => Takes::Nothing,
        Some(item) if item.text() == Some("words") => Takes::Words,
        Some(item) => Takes::Class(class(item, model).unwrap_or(THING)),
    };
    let tool = table.get("tool").map(|item| class(item, model).unwrap_or(THING));
    let scope = Scope {
        agent: Some(bodies(model)),
        target: if let Takes::Class(class) = takes { Some(model.kinds_of(class)) } else { None },
        tool: tool.map(|class| model.kinds_of(class)),
        ..Scope::default()
    };
    let motion = motion(table, takes);
    let mut channels: Vec<String> = table.list("channels").into_iter().filter_map(Item::name).map(Into::into).collect();
    channels.extend(motion.map(|_| "legs".to_owned()));
    channels.sort();
    channels.dedup();
    let need = |item: Item| Some((item.key_as_name().to_owned(), condition(item, &scope, model)?));
    Action {
        name: name.to_owned(),
        takes,
        channels,
        motion,
        pace: table.number("pace", 0.01..=10.0).unwrap_or(1.0),
        distance: table.number("distance", 0.1..=FAR).unwrap_or(8.0),
        open: table.flag("open"),
        reach: table.number("reach", 0.3..=FAR).unwrap_or(0.8),
        tool,
        needs: table.entries("needs").into_iter().filter_map(need).collect(),
        ticks: table.number("time", 0.0..=HUGE).filter(|&time| time > 0.0).map_or(0, |time| model.ticks(time).max(1)),
        effects: effects(table, "do", &scope, model),
        pose: table.get("pose").and_then(|item| item.among(looks::POSES)).unwrap_or(name).to_owned(),
    }
}

fn motion(table: &Table, takes: Takes) -> Option<Motion> {
    let Some(item) = table.get("motion") else {
        table.forbid("pace", "needs a `motion`");
        table.forbid("distance", "needs a `motion`");
        return None;
    };
    let motion = item.one_of(&MOTIONS)?;
    if motion == Motion::Turn {
        table.require("time");
    } else if motion != Motion::Wander && !matches!(takes, Takes::Class(_)) {
        item.complain(Complaint::new("this motion needs a target").hint("add `takes = \"thing\"`, or a class"));
    }
    Some(motion)
}

fn condition(item: Item, scope: &Scope, model: &mut Model) -> Option<Condition> {
    item.parsed(|text| Phrase::parse(text, scope, model, Phrase::condition))
}

fn when(table: &Table, scope: &Scope, model: &mut Model) -> Condition {
    table.get("when").and_then(|item| condition(item, scope, model)).unwrap_or_default()
}

pub(super) fn effects(table: &Table, key: &str, scope: &Scope, model: &mut Model) -> Vec<Effect> {
    let effect = |item: Item| item.parsed(|text| Phrase::parse(text, scope, model, Phrase::effect));
    table.list(key).into_iter().filter_map(effect).collect()
}

pub(super) fn read_percepts(root: &Table, model: &mut Model) {
    model.percepts = root.list("percepts").into_iter().filter_map(|item| percept(item, model)).collect();
}

fn percept(item: Item, model: &mut Model) -> Option<Percept> {
    let table = item.table(&["term", "sense", "of", "by", "when", "asked"])?;
    let sense = table.require("sense").and_then(|sense| sense.one_of(&SENSES));
    let of = if matches!(sense, Some(Sense::Common) | None) { table.get("of") } else { Some(table.require("of")?) };
    let of = of.map(|item| class(item, model).unwrap_or(THING));
    let asked = table.flag("asked");
    let personal = sense != Some(Sense::Common) || asked;
    if !personal {
        table.forbid("by", "cannot narrow a `common` percept, which everybody has");
    }
    let by = table.get("by").and_then(|item| class(item, model)).unwrap_or(THING);
    let scope =
        Scope { agent: personal.then(|| bodies(model)), it: of.map(|of| model.kinds_of(of)), ..Scope::default() };
    let when = when(&table, &scope, model);
    let term = table.require("term")?.parsed(|text| Phrase::parse(text, &scope, model, Phrase::template))?;
    Some(Percept { term, sense: sense?, of, by, when, asked })
}

pub(super) fn read_rules(root: &Table, model: &mut Model) {
    model.rules = root.list("rules").into_iter().filter_map(|item| rule(item, model)).collect();
}

fn rule(item: Item, model: &mut Model) -> Option<Rule> {
    let table = item.table(&["at", "every", "of", "when", "do"])?;
    if ["at", "every", "when"].iter().all(|key| table.get(key).is_none()) {
        table.complain(Complaint::new("a rule needs `at`, `every` or `when`"));
    }
    table.require("do");
    let ticks = |key, least| table.number(key, least..=HUGE).map(|seconds| model.ticks(seconds).max(1));
    let timing = match (ticks("at", 0.0), ticks("every", 0.001)) {
        (None, None) => Timing::Change,
        (Some(at), None) => Timing::Once(at),
        (at, Some(period)) => Timing::Every { first: at.unwrap_or(period), period },
    };
    let of = table.get("of").map(|item| class(item, model).unwrap_or(THING));
    let scope = Scope { it: of.map(|of| model.kinds_of(of)), ..Scope::default() };
    let written = |key| Vec::from_iter(table.list(key).into_iter().filter_map(Item::text)).join(";").replace(' ', "");
    let wording = Wording { of: written("of"), when: written("when"), effects: written("do") };
    let (when, effects) = (when(&table, &scope, model), effects(&table, "do", &scope, model));
    Some(Rule { timing, of, when, effects, wording })
}
