//! The rows of a sweep, in memory and as CSV.
//!
//! A run's rows go to the file as soon as it ends, so a sweep that is killed keeps them. They are put in order at the end.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::sync::Arc;

use anyhow::Result;
use sim_world::End;

use super::cell;
use super::figures::{Column, Row};
use super::plan::Plan;
use crate::output::Output;
use crate::process;

/// One row. A figure that it lacks is NaN, or past its end.
pub struct Line {
    ended_by: Option<End>,
    figures: Vec<f64>,
}

impl Line {
    pub fn get(&self, place: usize) -> Option<f64> {
        self.figures.get(place).copied().filter(|value| !value.is_nan())
    }
}

pub struct Table {
    pub plan: Arc<Plan>,
    /// With none, it goes to stdout at the end.
    file: Option<Output>,
    /// With each one's place in a line.
    columns: BTreeMap<Column, usize>,
    /// A run that has failed has the reason.
    runs: BTreeMap<u64, Result<Vec<Line>, String>>,
}

impl Table {
    pub fn new(plan: Arc<Plan>, file: Option<Output>) -> Table {
        Table { plan, file, columns: BTreeMap::new(), runs: BTreeMap::new() }
    }

    pub fn add(&mut self, run: u64, rows: Result<Vec<Row>>) -> Result<()> {
        let (known, is_first) = (self.columns.len(), self.runs.is_empty());
        let lines = rows.map(|rows| rows.into_iter().map(|row| self.line(row)).collect());
        self.runs.insert(run, lines.map_err(|error| format!("{error:#}")));
        match &self.file {
            Some(file) if is_first || self.columns.len() > known => file.write(&self.whole()?)?,
            Some(file) => file.append(&self.csv(None, [run])?)?,
            None => {}
        }
        Ok(())
    }

    fn line(&mut self, Row { ended_by, figures }: Row) -> Line {
        let mut line = Line { ended_by, figures: Vec::new() };
        for (column, value) in figures {
            let next = self.columns.len();
            let place = *self.columns.entry(column).or_insert(next);
            line.figures.resize(self.columns.len(), f64::NAN);
            line.figures[place] = value;
        }
        line
    }

    /// With no rows, an earlier file stays as it was.
    pub fn finish(&self) -> Result<()> {
        match &self.file {
            _ if self.runs.is_empty() => Ok(()),
            Some(file) => Ok(file.write(&self.whole()?)?),
            None => process::say(String::from_utf8(self.whole()?)?),
        }
    }

    fn whole(&self) -> Result<Vec<u8>> {
        let keys = self.plan.axes.iter().map(|axis| axis[0].key());
        let figures = self.columns.keys().map(|column| column.name.as_str());
        self.csv(Some(keys.chain(["seed", "ended_by"]).chain(figures).collect()), self.runs.keys().copied())
    }

    fn csv(&self, heading: Option<Vec<&str>>, runs: impl IntoIterator<Item = u64>) -> Result<Vec<u8>> {
        let mut out = csv::Writer::from_writer(Vec::new());
        heading.into_iter().try_for_each(|heading| out.write_record(heading))?;
        let failed = [Line { ended_by: None, figures: Vec::new() }];
        for run in runs {
            let choices = self.plan.choices(run).map(|choice| cell::text(&choice.value()).into_owned());
            let start: Vec<String> = choices.chain([self.plan.seed(run).to_string()]).collect();
            let (lines, otherwise) = self.runs[&run].as_ref().map_or((&failed[..], "error"), |lines| (lines, ""));
            for line in lines {
                start.iter().try_for_each(|cell| out.write_field(cell))?;
                out.write_field(line.ended_by.map_or(otherwise, End::name))?;
                let number = |&place: &usize| line.get(place).map_or(String::new(), |value| value.to_string());
                out.write_record(self.columns.values().map(number))?;
            }
        }
        Ok(out.into_inner()?)
    }

    /// Where a figure stands in each line.
    pub fn place(&self, figure: &str) -> Option<usize> {
        self.columns.iter().find(|(column, _)| column.name == figure).map(|(_, &place)| place)
    }

    /// The runs that did not fail, each with its number.
    pub fn played(&self) -> impl Iterator<Item = (u64, &[Line])> + Clone {
        self.runs.iter().filter_map(|(&run, lines)| Some((run, lines.as_deref().ok()?)))
    }

    /// Those whose last line is so.
    fn ending(&self, is_meant: impl Fn(&Line) -> bool) -> Vec<u64> {
        self.played().filter(|(_, lines)| lines.last().is_some_and(&is_meant)).map(|(run, _)| run).collect()
    }

    /// Says so if only some runs came to their own end, since a mean of their figures then misleads.
    pub fn cut_short(&self) -> Option<String> {
        let (cut, all) = (self.ending(|line| line.ended_by == Some(End::Ticks)).len(), self.played().count());
        (0 < cut && cut < all).then(|| format!("{cut} of {all} runs were cut short by the limit on ticks"))
    }

    /// Whether every run has been played to its end.
    pub fn is_whole(&self) -> bool {
        self.played().count() as u64 == self.plan.runs()
    }

    /// What the user should know of how it went.
    pub fn report(&self) -> String {
        let (done, all) = (self.runs.len() as u64, self.plan.runs());
        let mut report = if done == all { runs(all) } else { format!("stopped after {done} of {}", runs(all)) };
        if let Some(file) = self.file.as_ref().filter(|_| done > 0) {
            let _ = write!(report, ", in `{}`", file.path().display());
        }
        self.cut_short().into_iter().for_each(|note| {
            report += &format!(
                "
{note}"
            )
        });
        let mut warn = |what: &str, which: Vec<u64>, hint: &str| {
            let Some(&first) = which.first() else { return };
            let first = self.plan.describe(first);
            let _ = write!(report, "\n{what} {}, first with {first}{hint}", runs(which.len() as u64));
        };
        let has_faults = |line: &Line| self.place("faults").and_then(|place| line.get(place)) > Some(0.0);
        warn(
            "warning: programs had faults in",
            self.ending(has_faults),
            "\nhint: `mindwire run --headless` with those values shows them",
        );
        let errors: Vec<_> = self.runs.iter().filter_map(|(&run, lines)| Some((run, lines.as_ref().err()?))).collect();
        let cause = errors.first().map_or(String::new(), |(_, cause)| format!(": {cause}"));
        warn("error: the world failed in", errors.iter().map(|(run, _)| *run).collect(), &cause);
        report
    }
}

fn runs(count: u64) -> String {
    format!("{count} run{}", if count == 1 { "" } else { "s" })
}
