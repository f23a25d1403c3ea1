//! Puts a table into the page, in place of the sections that it has anew.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::table::{HEAD, heading};

const MEASURED: &str = "Measured on ";

/// The line that names the hardware.
pub fn machine() -> String {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let info = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = info.lines().find_map(|line| Some(line.strip_prefix("model name")?.split_once(':')?.1.trim()));
    format!("{MEASURED}{cores} cores ({}).", model.unwrap_or(std::env::consts::ARCH))
}

pub fn write(path: &Path, machine: &str, table: &str, titles: &[&str]) -> Result<()> {
    let page = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    let page = merge(&page, machine, table, titles).with_context(|| {
        format!("{} has no line that begins with `{MEASURED}` and has the table under it", path.display())
    })?;
    fs::write(path, page).with_context(|| format!("cannot write {}", path.display()))
}

fn merge(page: &str, machine: &str, table: &str, titles: &[&str]) -> Option<String> {
    let (before, rest) = page.split_once(&format!("\n{MEASURED}"))?;
    let (_, rest) = rest.split_once(HEAD)?;
    let (old, after) = rest.split_at(rest.find("\n\n").unwrap_or(rest.trim_end().len()));
    let sections = titles.iter().filter_map(|title| section(table, title).or(section(old, title)));
    Some(format!("{before}\n{machine}\n\n{HEAD}{}{after}", sections.collect::<String>()))
}

/// A section's lines, each after its line break.
fn section<'a>(table: &'a str, title: &str) -> Option<&'a str> {
    let rest = &table[table.find(&format!("\n{}", heading(title)))?..];
    Some(rest[1..].find("\n| **").map_or(rest, |end| &rest[..=end]))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::table::{Row, render};

    fn table(sections: &[(&'static str, &str)]) -> String {
        render(&sections.iter().map(|(title, ours)| (*title, vec![Row::new("x", *ours)])).collect::<Vec<_>>())
    }

    #[test]
    fn only_the_sections_that_ran_are_replaced() {
        let page = |machine, sections| format!("# Page\n\nMeasured on {machine}.\n\n{}\n\nMore.\n", table(sections));
        let old = page("one", &[("A", "old"), ("C", "old")]);
        let merged = merge(&old, "Measured on two.", &table(&[("B", "new"), ("C", "new")]), &["A", "B", "C"]);
        assert_eq!(merged.unwrap(), page("two", &[("A", "old"), ("B", "new"), ("C", "new")]));
        assert_eq!(merge("# Page\n", "Measured on two.", HEAD, &[]), None);
    }
}
