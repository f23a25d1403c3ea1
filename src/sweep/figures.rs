//! A summary as the named numbers of one row.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, bail};
use sim_world::{End, Reading, Summary};

use super::cell::rounded;

/// A kind with more things than this has only its means in the table.
const MOST_NAMED: usize = 20;

/// Columns stand in this order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Column {
    group: Group,
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Group {
    Total(usize),
    World,
    Count,
    Mean,
    Agent,
}

pub struct Row {
    pub ended_by: Option<End>,
    pub figures: Vec<(Column, f64)>,
}

impl Row {
    pub fn of(summary: &Summary) -> Row {
        let mut figures = Vec::new();
        let mut add = |group, name: String, value: f64| figures.push((Column { group, name }, value));
        let totals =
            [("ticks", summary.ticks as f64), ("seconds", summary.seconds)].into_iter().chain(summary.totals());
        totals.enumerate().for_each(|(at, (name, value))| add(Group::Total(at), name.into(), value));
        summary.values.iter().for_each(|(name, &value)| add(Group::World, format!("World.{name}"), value));
        summary.counts.iter().for_each(|(kind, &count)| add(Group::Count, format!("count({kind})"), count as f64));
        let mut sums = BTreeMap::<(&str, String), (f64, f64)>::new();
        for it in summary.agents.iter().chain(&summary.objects) {
            for (name, value) in steady_figures(it) {
                if it.is_original && summary.counts[&it.kind] <= MOST_NAMED {
                    add(Group::Agent, format!("{}.{name}", it.name), value);
                }
                let (sum, count) = sums.entry((&it.kind, name)).or_default();
                (*sum, *count) = (*sum + value, *count + 1.0);
            }
        }
        for ((kind, name), (sum, count)) in sums {
            add(Group::Mean, format!("mean({kind}.{name})"), rounded(sum / count));
        }
        Row { ended_by: summary.ended_by, figures }
    }
}

/// An emotion with arguments is unknown while at rest, so a mean of it would mislead.
fn steady_figures(reading: &Reading) -> impl Iterator<Item = (String, f64)> {
    reading.figures().filter(|(name, _)| name.starts_with("emotion(") || !name.ends_with(')'))
}

/// The figures that can be foreseen at tick 0.
#[derive(Default)]
pub struct Known {
    names: BTreeSet<String>,
    /// Kinds of which there is none yet.
    absent: BTreeSet<String>,
}

impl Known {
    pub fn of(summary: &Summary) -> Known {
        let absent = summary.counts.iter().filter(|(_, count)| **count == 0).map(|(kind, _)| kind.clone());
        let names = Row::of(summary).figures.into_iter().map(|(column, _)| column.name);
        Known { names: names.collect(), absent: absent.collect() }
    }

    pub fn add(&mut self, other: Known) {
        self.names.extend(other.names);
        self.absent.extend(other.absent);
    }

    pub fn check(&self, figure: &str) -> Result<()> {
        let may_come = |kind: &String| figure.starts_with(&format!("mean({kind}."));
        if self.names.contains(figure) || self.absent.iter().any(may_come) {
            return Ok(());
        }
        let names: Vec<&str> = self.names.iter().map(String::as_str).collect();
        let alike: Vec<&str> = names.iter().copied().filter(|name| name.contains(figure)).collect();
        let hint = match mind_lang::ir::nearest(figure, &names) {
            Some(name) => format!("did you mean `{name}`?"),
            None => format!("choose from `{}`", if alike.is_empty() { &names } else { &alike }.join("`, `")),
        };
        bail!("there is no figure `{figure}`\nhint: {hint}")
    }
}
