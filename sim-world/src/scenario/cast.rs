//! Reads who and what is there at the start: `[personalities.*]`, `[[agents]]` and `[[objects]]`.

use super::kinds;
use super::model::{AgentSetup, Group, Kind, KindId, Model, Personality, Start};
use super::reader::{Complaint, HUGE, Item, Table, find};
use super::setting::{self, FAR};
use crate::space::{Index, Terrain};
use crate::world::MOST_THINGS;
use body_client::Term;
use glam::DVec2;
use std::collections::BTreeMap;

#[derive(Default)]
struct Numbers {
    /// The last that was put after each name.
    last: BTreeMap<String, usize>,
    /// How many of each kind a crowd's plot has so far.
    in_a_plot: BTreeMap<KindId, usize>,
}

const SHARED_KEYS: [&str; 6] = ["name", "count", "at", "spread", "colour", "values"];
const OBJECT_KEYS: [&str; 2] = ["kind", "in"];
const AGENT_KEYS: [&str; 10] =
    ["body", "mind", "personality", "beliefs", "goals", "facing", "speed", "smell", "hearing", "sight"];

pub(super) fn read_personalities(root: &Table, model: &mut Model) {
    let named = |item: Item| Personality { name: item.key_as_name().to_owned(), ..personality(item) };
    model.personalities = root.entries("personalities").into_iter().map(named).collect();
}

fn personality(item: Item) -> Personality {
    let mut personality = Personality::default();
    for entry in item.entries() {
        match entry.key() {
            "beliefs" => personality.beliefs = entry.list().into_iter().filter_map(fact).collect(),
            key => overrides(key.to_owned(), entry, &mut personality.overrides),
        }
    }
    personality
}

/// `fear.start = 0.1` and `"fear.start" = 0.1` differ in TOML, but not here.
fn overrides(path: String, item: Item, found: &mut Vec<(String, f64)>) {
    if item.is_table() {
        item.entries().into_iter().for_each(|entry| overrides(format!("{path}.{}", entry.key()), entry, found));
    } else if path.contains('.') {
        let range = if path.split('.').nth(1) == Some("rate") { -HUGE..=HUGE } else { 0.0..=1.0 };
        found.extend(item.number(range).map(|number| (path, number)));
    } else {
        let hint = format!("write `{path}.start`, `{path}.rate` or `{path}.` and the name of a threshold");
        item.complain(Complaint::new(format!("`{path}` does not say what to change in the emotion")).hint(hint));
    }
}

/// A goal or a belief.
pub(super) fn literal(item: Item) -> Option<Term> {
    item.parsed(|text| match text.parse::<Term>() {
        Ok(term @ (Term::Atom(_) | Term::Structure { .. })) => Ok(term),
        Ok(_) => Err(Complaint::new(format!("`{text}` must be a name with or without arguments"))),
        Err(error) => Err(Complaint::new(format!("`{text}` is not a term: {error}"))),
    })
}

pub(super) fn fact(item: Item) -> Option<Term> {
    fn is_ground(term: &Term) -> bool {
        match term {
            Term::Variable(_) => false,
            Term::List(items) => items.iter().all(is_ground),
            other => other.args().iter().all(is_ground),
        }
    }
    let open = || Complaint::new("a variable cannot stand here").hint("names begin with a small letter");
    item.check(Some(literal(item)?).filter(is_ground).ok_or_else(open))
}

pub(super) fn read(root: &Table, model: &mut Model) {
    let (mut tables, mut numbers) = (Vec::new(), Numbers::default());
    for (section, keys) in [("objects", &OBJECT_KEYS[..]), ("agents", &AGENT_KEYS[..])] {
        for item in root.list(section) {
            let Some(table) = item.table(&[&SHARED_KEYS, keys].concat()) else { continue };
            if let Some(group) = group(&table, keys[0], &mut numbers, model) {
                super::orders::read_goals(&table, &group.names, model);
                model.groups.push(group);
                tables.push(table);
            }
        }
    }
    let usual = model.kinds.iter().filter_map(|kind| Some(kind.body.as_ref()?.senses));
    let own = model.groups.iter().filter_map(|group| Some(group.agent.as_ref()?.senses));
    model.keenest_hearing = usual.chain(own).map(|senses| senses.hearing).fold(0.0, f64::max);
    check_holders(&tables, model);
    check_room(&tables, model);
}

fn group(table: &Table, kind_key: &str, numbers: &mut Numbers, model: &mut Model) -> Option<Group> {
    let wants_body = kind_key == "body";
    let fitting: Vec<KindId> =
        (0..model.kinds.len()).filter(|&k| model.kinds[k].body.is_some() == wants_body).collect();
    let fitting_names = fitting.iter().map(|&kind| model.kinds[kind].name.as_str());
    let kind = fitting[table.require(kind_key)?.parsed(|name| find(kind_key, name, fitting_names))?];
    let names = names(table, kind, numbers, model);
    Some(Group {
        kind,
        start: start(table, names.len(), model).unwrap_or(Start::Anywhere),
        names,
        colour: table.text("colour"),
        values: values(table, &model.kinds[kind], model),
        agent: agent(table, kind, model),
    })
}

/// One `name` stands as it is. With a `count`, or with only the kind to go by, names are numbered.
fn names(table: &Table, kind: KindId, numbers: &mut Numbers, model: &mut Model) -> Vec<String> {
    let room = MOST_THINGS.saturating_sub(model.named.len()) as i32;
    let count = match (table.get("count"), model.crowd.filter(|_| super::crowd::grows(table))) {
        (Some(count), Some(crowd)) => {
            // Rounding the running total keeps the sum over a kind's entries exact.
            let total = numbers.in_a_plot.entry(kind).or_default();
            let before = crowd.in_all(*total);
            *total += count.whole(0..=MOST_THINGS as i32).unwrap_or(1) as usize;
            Some((crowd.in_all(*total) - before).min(room as usize))
        }
        (count, _) => count.map(|count| count.whole(0..=room).unwrap_or(1) as usize),
    };
    let written = table.get("name").and_then(|item| Some((item, item.name()?)));
    let names = match (written, count) {
        (Some((item, name)), None) => {
            if model.named.contains_key(name) {
                item.complain(Complaint::new(format!("there is already something called `{name}`")));
            }
            vec![name.to_owned()]
        }
        _ => {
            let stem = written.map_or(model.kinds[kind].name.as_str(), |(_, name)| name);
            let last = numbers.last.entry(stem.to_owned()).or_default();
            let numbered = std::iter::repeat_with(|| {
                *last += 1;
                format!("{stem}{last}")
            });
            numbered.filter(|name| !model.named.contains_key(name)).take(count.unwrap_or(1)).collect()
        }
    };
    model.named.extend(names.iter().map(|name| (name.clone(), kind)));
    names
}

fn start(table: &Table, count: usize, model: &Model) -> Option<Start> {
    if let Some(holder) = table.get("in") {
        table.forbid("at", "cannot go with `in`");
        table.forbid("spread", "cannot go with `in`");
        return holder.text().map(|name| Start::In(name.to_owned()));
    }
    let Some(item) = table.get("at") else {
        table.forbid("spread", "needs an `at` to spread around");
        return None;
    };
    let at = setting::position(item, model)?;
    if table.get("spread").is_some() {
        return Some(Start::Around(at, table.number("spread", 0.0..=FAR)?));
    }
    let crowded = || Complaint::new(format!("{count} cannot be at one spot")).hint("add a `spread`, in metres");
    item.check((count <= 1).then_some(Start::At(at)).ok_or_else(crowded))
}

fn values(table: &Table, kind: &Kind, model: &Model) -> Vec<f64> {
    let mut values: Vec<f64> = kind.values.iter().map(|value| value.start).collect();
    for item in table.entries("values") {
        let names = kind.values.iter().map(|value| model.words[value.name].as_str());
        if let Some(at) = item.check(find("value", item.key(), names)) {
            values[at] = item.number(kind.values[at].min..=kind.values[at].max).unwrap_or(values[at]);
        }
    }
    values
}

fn agent(table: &Table, kind: KindId, model: &mut Model) -> Option<AgentSetup> {
    let personality = table.get("personality").and_then(|item| {
        if !item.is_table() {
            return kinds::personality(item, model);
        }
        model.personalities.push(personality(item));
        Some(model.personalities.len() - 1)
    });
    let kind = &model.kinds[kind];
    let body = kind.body.as_ref()?;
    Some(AgentSetup {
        mind: table.text("mind").unwrap_or_else(|| body.mind.clone()),
        personality,
        beliefs: table.list("beliefs").into_iter().filter_map(fact).collect(),
        senses: kinds::senses(table, body.senses),
        speed: kinds::speed(table).unwrap_or(kind.speed),
        heading: table.number("facing", -360.0..=360.0).map(f64::to_radians),
    })
}

fn check_holders(tables: &[Table], model: &Model) {
    let holds = |kind: KindId| model.kinds[kind].place || model.kinds[kind].hands() > 0;
    for (group, table) in model.groups.iter().zip(tables) {
        let (Start::In(holder), Some(item)) = (&group.start, table.get("in")) else { continue };
        let kind = &model.kinds[group.kind];
        if !model.named.get(holder).is_some_and(|&kind| holds(kind)) {
            let holders = model.named.iter().filter(|(_, kind)| holds(**kind)).map(|(name, _)| name.as_str());
            item.complain(Complaint::unknown("place or agent with hands", holder, holders));
        } else if !kind.portable {
            let hint = format!("give `[kinds.{}]` the line `portable = true`, or use `at`", kind.name);
            item.complain(Complaint::new("only a portable object can be in something").hint(hint));
        }
    }
}

/// Nothing may start inside an obstacle, and no agent inside another.
fn check_room(tables: &[Table], model: &Model) {
    let placed = |group: &Group| if let Start::At(at) = group.start { Some(at) } else { None };
    if !model.groups.iter().any(|group| placed(group).is_some()) {
        return;
    }
    let obstacles = model.barriers();
    let solids = model.groups.iter().filter_map(|group| model.kinds[group.kind].barrier(placed(group)?));
    let (bare, full) = (Terrain::new(model.size, obstacles.clone()), Terrain::new(model.size, obstacles.chain(solids)));
    let widest = kinds::bodies(model).into_iter().map(|kind| model.kinds[kind].radius).fold(0.0, f64::max);
    let (mut agents, mut index) = (Vec::new(), Index::new(model.size, model.groups.len(), 0.0));
    for (group, table) in model.groups.iter().zip(tables) {
        let (Some(at), Some(item), Some(name)) = (placed(group), table.get("at"), group.names.first()) else {
            continue;
        };
        let kind = &model.kinds[group.kind];
        let radius = if kind.body.is_some() { kind.radius } else { 0.0 };
        let terrain = if kind.solid { &bare } else { &full };
        let touches = |&(_, there, wide): &(&str, DVec2, f64)| radius > 0.0 && at.distance(there) < radius + wide;
        let trouble = match index.near(at, radius + widest).map(|other| agents[other]).find(touches) {
            _ if !terrain.is_inside(at, radius) => Some("over the edge of the world".to_owned()),
            _ if !terrain.is_free(at, radius) => Some("inside an obstacle or a solid object".to_owned()),
            other => other.map(|(other, ..)| format!("on top of `{other}`")),
        };
        if let Some(trouble) = trouble {
            let hint = (radius > 0.0).then(|| format!("it needs {radius} m of room all round"));
            item.complain(Complaint { message: format!("`{name}` would start {trouble}"), hint });
        }
        if radius > 0.0 {
            index.insert(agents.len(), at, false);
            agents.push((name.as_str(), at, radius));
        }
    }
}
