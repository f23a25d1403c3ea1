//! Reads the goals that the world gives: each agent's `goals`, and `[[orders]]`.

use super::cast::{fact, literal};
use super::model::{Change, Model, Order};
use super::reader::{Complaint, HUGE, Item, Table};

pub(super) fn read_goals(table: &Table, agents: &[String], model: &mut Model) {
    for goal in table.list("goals").into_iter().filter_map(fact) {
        let order =
            |agent: &String| Order { tick: 0, agent: agent.clone(), goal: goal.clone(), change: Change::Give(None) };
        model.orders.extend(agents.iter().map(order));
    }
}

pub(super) fn read(root: &Table, model: &mut Model) {
    let mut timed: Vec<_> =
        root.list("orders").into_iter().filter_map(|item| Some((order(item, model)?, item))).collect();
    timed.sort_by_key(|(order, _)| order.tick);
    for (order, item) in timed {
        let gives = |earlier: &Order| {
            matches!(earlier.change, Change::Give(_))
                && earlier.agent == order.agent
                && order.goal.matches(&earlier.goal)
        };
        if matches!(order.change, Change::Prioritise(_)) && !model.orders.iter().any(gives) {
            item.complain(Complaint::new(format!("`{}` has not been given `{}` by then", order.agent, order.goal)));
        }
        model.orders.push(order);
    }
    if model.ends && model.orders.is_empty() && root.get("orders").is_none() {
        root.forbid("ends", "waits for given goals to end, but no agent has `goals` and there are no `orders`");
    }
}

fn order(item: Item, model: &Model) -> Option<Order> {
    let table = item.table(&["at", "agent", "give", "drop", "prioritise", "priority"])?;
    let tick = table.number("at", 0.0..=HUGE).map_or(0, |seconds| model.ticks(seconds));
    let agent = table.require("agent").and_then(|item| item.parsed(|name| agent(name, model)));
    let priority = |item: Item| item.whole(i32::MIN..=i32::MAX);
    let (goal, change) = match ["give", "drop", "prioritise"].map(|key| table.get(key)) {
        [Some(goal), None, None] => (fact(goal)?, Change::Give(table.get("priority").and_then(priority))),
        [None, Some(goal), None] => {
            table.forbid("priority", "cannot go with `drop`");
            (literal(goal)?, Change::Drop)
        }
        [None, None, Some(goal)] => (literal(goal)?, Change::Prioritise(priority(table.require("priority")?)?)),
        _ => {
            table.complain(Complaint::new("an order needs one of `give`, `drop` and `prioritise`"));
            return None;
        }
    };
    Some(Order { tick, agent: agent?, goal, change })
}

fn agent(name: &str, model: &Model) -> Result<String, Complaint> {
    let is_agent = |kind: &usize| model.kinds[*kind].body.is_some();
    if model.named.get(name).is_some_and(is_agent) {
        return Ok(name.to_owned());
    }
    let agents = model.named.iter().filter(|(_, kind)| is_agent(kind)).map(|(name, _)| name.as_str());
    Err(Complaint::unknown("agent", name, agents))
}
