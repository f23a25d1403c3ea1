//! Reads the stage: its size, its clock, its own values and its scenery.

use super::model::{Day, Look, Model, Scenery, Value};
use super::phrase::WORLD_VALUES;
use super::reader::{Complaint, HUGE, Item, Table};
use crate::space::{Barrier, Shape};
use crate::viewer::looks;
use glam::DVec2;

/// The longest side of a world, in metres.
pub(super) const FAR: f64 = 100_000.0;

pub(super) fn read(root: &Table, model: &mut Model) {
    model.about = root.text("about").unwrap_or_default();
    model.size = root.require("size").and_then(|size| size.pair(1.0..=FAR)).unwrap_or(DVec2::splat(FAR));
    model.plot = model.size;
    model.tick_rate = root.get("tick_rate").and_then(|rate| rate.whole(1..=1000)).map_or(20, i32::unsigned_abs);
    model.ends = root.flag("ends");
    model.day = root.get("day").and_then(day);
    model.values = values(root, &WORLD_VALUES, model);
    model.obstacles = root.list("obstacles").into_iter().filter_map(|item| scenery(item, "rock", model)).collect();
    model.ground = root.list("ground").into_iter().filter_map(|item| scenery(item, "meadow", model)).collect();
}

fn day(item: Item) -> Option<Day> {
    let table = item.table(&["length", "start", "dawn", "dusk"])?;
    let hour = |key, default| table.number(key, 0.0..=24.0).unwrap_or(default);
    let length = table.require("length").and_then(|length| length.number(1.0..=HUGE)).unwrap_or(1.0);
    let day = Day { length, start: hour("start", 8.0), dawn: hour("dawn", 6.0), dusk: hour("dusk", 20.0) };
    if day.dawn >= day.dusk {
        table.complain(Complaint::new(format!("`dawn` ({}) must come before `dusk` ({})", day.dawn, day.dusk)));
    }
    Some(day)
}

/// The `values` of the world or of a kind.
pub(super) fn values(table: &Table, built_in: &[&str], model: &mut Model) -> Vec<Value> {
    let read = |item: Item| {
        if built_in.contains(&item.key()) {
            item.complain(Complaint::new(format!("`{}` is a built-in value; choose another name", item.key())));
        }
        let plain = Value { name: model.word(item.key_as_name()), start: 0.0, rate: 0.0, min: 0.0, max: HUGE };
        let value = match item.is_table().then(|| item.table(&["start", "rate", "min", "max"])).flatten() {
            None => Value { start: item.number(-HUGE..=HUGE).unwrap_or(0.0), ..plain },
            Some(table) => {
                let number = |key, default| table.number(key, -HUGE..=HUGE).unwrap_or(default);
                let (min, max) = (number("min", plain.min), number("max", plain.max));
                Value { start: number("start", min.max(0.0)), rate: number("rate", 0.0), min, max, ..plain }
            }
        };
        if !(value.min..=value.max).contains(&value.start) {
            let Value { start, min, max, .. } = value;
            let message = format!("`{}` starts at {start}, outside its range of {min} to {max}", item.key());
            item.complain(Complaint::new(message).hint("write it as `{ start = ..., min = ..., max = ... }`"));
        }
        value
    };
    table.entries("values").into_iter().map(read).collect()
}

/// A written look must be one of the `drawable`. The `default` need not: the viewer then shows a label.
pub(super) fn look(table: &Table, default: &str, drawable: &[&str]) -> Look {
    Look {
        name: table.get("look").and_then(|item| item.among(drawable)).unwrap_or(default).to_owned(),
        colour: table.text("colour"),
    }
}

/// A position inside the world.
pub(super) fn position(item: Item, model: &Model) -> Option<DVec2> {
    let (at, size) = (item.pair(-HUGE..=HUGE)?, model.size);
    let inside = at.cmpge(DVec2::ZERO).all() && at.cmple(size).all();
    let outside = || Complaint::new(format!("{at} is outside the world, which reaches from [0, 0] to {size}"));
    item.check(inside.then_some(at).ok_or_else(outside))
}

fn scenery(item: Item, default_look: &str, model: &Model) -> Option<Scenery> {
    let table = item.table(&["look", "colour", "at", "radius", "size", "low"])?;
    let centre = position(table.require("at")?, model)?;
    let shape = match (table.get("radius"), table.get("size")) {
        (Some(radius), None) => Shape::Circle { centre, radius: radius.number(0.01..=FAR)? },
        (None, Some(size)) => {
            let half = size.pair(0.01..=FAR)? / 2.0;
            Shape::Rect { min: centre - half, max: centre + half }
        }
        _ => {
            table.complain(Complaint::new("give either a `radius` or a `size`"));
            return None;
        }
    };
    Some(Scenery {
        look: look(&table, default_look, looks::SCENERY),
        barrier: Barrier { shape, tall: !table.flag("low") },
    })
}
