//! Reads `crowd`: the file describes one plot, and the world is as many plots as a number of agents needs.

use super::model::{Crowd, Model};
use super::reader::{Complaint, Item, Table, find};
use super::setting::FAR;
use crate::world::MOST_THINGS;

/// `asked` replaces the file's `count`, and is within the limit.
pub(super) fn read(root: &Table, asked: Option<usize>, model: &mut Model) -> Option<()> {
    let table = root.get("crowd")?.table(&["of", "count"])?;
    let of = table.require("of")?;
    let bodies = super::kinds::bodies(model);
    let names = bodies.iter().map(|&kind| model.kinds[kind].name.as_str());
    let kind = bodies[of.parsed(|name| find("body", name, names))?];
    let name = &model.kinds[kind].name;

    let entries = [root.list("agents"), root.list("objects")].concat();
    let entries: Vec<Table> = entries.into_iter().filter_map(Item::any_table).collect();
    let count = |entry: &Table| entry.get("count").and_then(|count| count.whole(0..=MOST_THINGS as i32)).unwrap_or(1);
    let total = |meant: &dyn Fn(&Table) -> bool| -> usize {
        entries.iter().filter(|entry| meant(entry)).map(|entry| count(entry) as usize).sum()
    };
    let in_a_plot = total(&|entry| grows(entry) && entry.get("body").and_then(Item::text) == Some(name));
    if in_a_plot == 0 {
        let hint = format!("add an entry to `[[agents]]` with `body = \"{name}\"`, a `count` and no `at`");
        of.complain(Complaint::new(format!("a crowd of `{name}` has nobody to grow from")).hint(hint));
        return None;
    }
    // Each kind's count is rounded up.
    let room = MOST_THINGS.saturating_sub(total(&|entry| !grows(entry)) + model.kinds.len());
    let by_things = room * in_a_plot / total(&grows).max(model.obstacles.len());
    let by_side = ((FAR / model.plot.max_element()).powi(2) * in_a_plot as f64) as usize;
    let most = by_things.min(by_side).max(1);

    let written = table.get("count").and_then(|count| count.whole(1..=most as i32)).map(|count| count as usize);
    let crowd = Crowd { kind, count: asked.or(written).unwrap_or(in_a_plot), in_a_plot, most };
    model.size = model.plot * crowd.plots().sqrt();
    model.crowd = Some(crowd);
    Some(())
}

/// Whether an entry of `[[agents]]` or `[[objects]]` is spread over the world, and so grows with it.
pub(super) fn grows(entry: &Table) -> bool {
    entry.get("count").is_some() && entry.get("at").is_none() && entry.get("in").is_none()
}

#[cfg(test)]
mod tests;
