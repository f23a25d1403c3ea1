//! Reads `[bodies.*]` and `[kinds.*]`.

use super::actions;
use super::model::{BodyKind, ClassId, Kind, KindId, Model, Senses, THING};
use super::phrase::{Phrase, Scope, THING_VALUES, fixed_place};
use super::reader::{Complaint, HUGE, Item, Table, find};
use super::setting::{self, FAR};
use crate::viewer::looks;
use std::f64::consts::TAU;

const SHARED_KEYS: [&str; 7] = ["is", "look", "colour", "radius", "speed", "values", "offers"];
const OBJECT_KEYS: [&str; 5] = ["solid", "portable", "place", "states", "hit"];
const BODY_KEYS: [&str; 7] = ["mind", "actions", "hands", "smell", "hearing", "sight", "personalities"];

/// Reads all that refers to nothing else. Gives each kind's table, for [`complete`].
pub(super) fn declare<'a>(root: &Table<'a>, model: &mut Model) -> Vec<Table<'a>> {
    model.class("thing");
    let mut tables = Vec::new();
    for (section, keys) in [("bodies", &BODY_KEYS[..]), ("kinds", &OBJECT_KEYS[..])] {
        for item in root.entries(section) {
            let Some(table) = item.table(&[&SHARED_KEYS, keys].concat()) else { continue };
            let name = item.key_as_name();
            if model.kinds.iter().any(|kind| kind.name == name) {
                item.complain(Complaint::new(format!("`{name}` is both a body and a kind of object")));
            }
            let kind = shared(name, &table, model);
            model.kinds.push(if section == "bodies" { body(kind, &table, model) } else { object(kind, &table) });
            tables.push(table);
        }
    }
    tables
}

fn shared(name: &str, table: &Table, model: &mut Model) -> Kind {
    let mut classes = vec![THING];
    for class in [name].into_iter().chain(table.list("is").into_iter().filter_map(Item::name)) {
        if class == "words" {
            table.complain(Complaint::new("`words` cannot be a class, since an action may take words"));
        }
        let class = model.class(class);
        if !classes.contains(&class) {
            classes.push(class);
        }
    }
    let offer = |item: Item| Some((model.word(item.key_as_name()), item.number(-HUGE..=HUGE)?));
    Kind {
        name: name.to_owned(),
        classes,
        offers: table.entries("offers").into_iter().filter_map(offer).collect(),
        values: setting::values(table, &THING_VALUES, model),
        ..Kind::default()
    }
}

fn object(kind: Kind, table: &Table) -> Kind {
    let (solid, place) = (table.flag("solid"), table.flag("place"));
    let portable = table.flag("portable");
    if portable && (solid || place) {
        table.forbid("portable", "cannot go with `solid` or `place`");
    }
    let radius = table.number("radius", 0.01..=FAR).unwrap_or(if place { 1.5 } else { 0.3 });
    let look = setting::look(table, &kind.name, if place { looks::SCENERY } else { looks::OBJECTS });
    Kind { look, solid, place, portable, radius, speed: speed(table).unwrap_or(0.0), ..kind }
}

fn body(kind: Kind, table: &Table, model: &Model) -> Kind {
    let body = BodyKind {
        mind: table.text("mind").unwrap_or_else(|| kind.name.clone()),
        hands: table.get("hands").and_then(|hands| hands.whole(0..=8)).unwrap_or(0) as usize,
        senses: senses(table, Senses { angle: TAU / 3.0, ..Senses::default() }),
        personalities: table.list("personalities").into_iter().filter_map(|item| personality(item, model)).collect(),
        actions: Vec::new(),
    };
    let radius = table.number("radius", 0.05..=10.0).unwrap_or(0.4);
    let look = setting::look(table, &kind.name, looks::BODIES);
    Kind { body: Some(body), look, radius, speed: speed(table).unwrap_or(1.6), ..kind }
}

pub(super) fn speed(table: &Table) -> Option<f64> {
    table.number("speed", 0.01..=100.0)
}

pub(super) fn personality(item: Item, model: &Model) -> Option<usize> {
    let names = model.personalities.iter().map(|personality| personality.name.as_str());
    item.parsed(|name| find("personality", name, names.take_while(|name| !name.is_empty())))
}

/// `usual`, but for what the table says.
pub(super) fn senses(table: &Table, usual: Senses) -> Senses {
    let range = |table: &Table, key, usual| table.number(key, 0.0..=FAR).unwrap_or(usual);
    let (smell, hearing) = (range(table, "smell", usual.smell), range(table, "hearing", usual.hearing));
    match table.get("sight").filter(|sight| sight.is_table()).and_then(|s| s.table(&["range", "angle", "near"])) {
        None => Senses { smell, hearing, sight: range(table, "sight", usual.sight), ..usual },
        Some(cone) => Senses {
            smell,
            hearing,
            sight: range(&cone, "range", usual.sight),
            angle: cone.number("angle", 1.0..=360.0).map_or(usual.angle, f64::to_radians),
            near: range(&cone, "near", usual.near),
        },
    }
}

pub(super) fn class(item: Item, model: &Model) -> Option<ClassId> {
    item.parsed(|name| find("class", name, model.classes.iter().map(String::as_str)))
}

pub(super) fn kind(item: Item, model: &Model) -> Option<KindId> {
    item.parsed(|name| find("kind", name, model.kinds.iter().map(|kind| kind.name.as_str())))
}

pub(super) fn bodies(model: &Model) -> Vec<KindId> {
    (0..model.kinds.len()).filter(|&kind| model.kinds[kind].body.is_some()).collect()
}

/// Reads the rest, now that everything has a name.
pub(super) fn complete(root: &Table, tables: &[Table], model: &mut Model) {
    for (id, table) in tables.iter().enumerate() {
        let scope = Scope { it: Some(vec![id]), ..Scope::default() };
        for item in table.entries("states") {
            item.check(find("state", item.key(), looks::STATES.iter().copied()));
            let condition = item.parsed(|text| Phrase::parse(text, &scope, model, Phrase::condition));
            model.kinds[id].states.extend(condition.map(|condition| (item.key().to_owned(), condition)));
        }
        let scope = Scope { target: Some(model.kinds_of(THING)), ..scope };
        model.kinds[id].hit = actions::effects(table, "hit", &scope, model);
        for item in table.list("actions") {
            let action = item.parsed(|name| find("action", name, model.actions.iter().map(|a| a.name.as_str())));
            if let Some(body) = &mut model.kinds[id].body {
                body.actions.extend(action.filter(|action| !body.actions.contains(action)));
            }
        }
    }
    for item in root.list("clicks") {
        match kind(item, model) {
            Some(kind) if model.kinds[kind].place => item.complain(fixed_place()),
            kind => model.clicks.extend(kind),
        }
    }
}
