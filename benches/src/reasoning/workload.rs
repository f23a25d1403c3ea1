//! A folder with an AgentSpeak program that runs on Mindwire and on Jason alike.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::bench::Bench;
use crate::process::{self, Finished};

#[derive(Debug)]
pub struct Workload {
    pub name: String,
    pub folder: PathBuf,
    pub agents: Vec<Agents>,
    pub expected: Option<Vec<String>>,
}

#[derive(Debug)]
pub struct Agents {
    pub name: String,
    pub file: String,
    pub count: usize,
}

/// A run of a workload.
pub struct Run {
    pub cost: Finished,
    pub printed: Vec<String>,
}

/// What agents printed, agent by agent, since Jason does not fix the order among them.
pub fn printed<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut lines: Vec<&str> = lines.filter(|line| line.starts_with('[')).map(str::trim_end).collect();
    lines.sort_by_key(|line| line.split(']').next());
    lines.into_iter().map(str::to_owned).collect()
}

impl Workload {
    /// The workloads in a folder, or the one that it is.
    pub fn all_in(folder: &Path) -> Result<Vec<Workload>> {
        let entries = fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
        let mut folders: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).chain([folder.into()]).collect();
        folders.retain(|folder| folder.join("agents.txt").is_file());
        folders.sort();
        ensure!(!folders.is_empty(), "neither {} nor a folder in it has an agents.txt", folder.display());
        folders.iter().map(|folder| Workload::read(folder)).collect()
    }

    pub fn read(folder: &Path) -> Result<Workload> {
        let read = |path: &Path| fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()));
        let (list, expected) = (folder.join("agents.txt"), folder.join("expected.txt"));
        let mut agents = Vec::new();
        for (line, text) in (1..).zip(read(&list)?.lines()) {
            match text.split_whitespace().collect::<Vec<_>>()[..] {
                [] => {}
                [name, file, count] if let Ok(count @ 1..) = count.parse() => {
                    agents.push(Agents { name: name.into(), file: file.into(), count });
                }
                _ => bail!("{}:{line}: expected a name, a file and a count, but found `{text}`", list.display()),
            }
        }
        ensure!(!agents.is_empty(), "{} names no agents", list.display());
        let expected = expected.exists().then(|| read(&expected)).transpose()?.map(|text| printed(text.lines()));
        let folder = folder.canonicalize()?;
        Ok(Workload { name: folder.file_name().unwrap_or_default().display().to_string(), folder, agents, expected })
    }

    pub fn on_mindwire(&self, bench: &Bench) -> Result<Run> {
        let agents = self.agents.iter().map(|Agents { name, file, count }| match count {
            1 => format!("{name}={file}"),
            _ => format!("{name}={file}:{count}"),
        });
        let cost = process::run(bench.program("mindwire")?.current_dir(&self.folder).arg("exec").args(agents));
        let cost = cost.with_context(|| format!("`{}` failed", self.name))?;
        Ok(Run { printed: printed(cost.stdout.lines()), cost })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_five_programs_are_found() {
        let all = Workload::all_in(&crate::bench::root().join("benches/reasoning")).unwrap();
        let sizes: Vec<(&str, usize)> =
            all.iter().map(|each| (&*each.name, each.agents.iter().map(|agents| agents.count).sum())).collect();
        assert_eq!(sizes, [("beliefs", 1), ("crowd", 10_001), ("events", 1), ("goals", 1), ("ring", 501)]);
        assert_eq!(all[3].expected.as_deref().unwrap(), ["[main] goals checksum 832040"]);
    }

    #[test]
    fn a_bad_folder_is_refused_with_the_place() {
        let folder = tempfile::tempdir().unwrap();
        let why = || Workload::all_in(folder.path()).unwrap_err().to_string();
        assert!(why().ends_with("has an agents.txt"));
        fs::write(folder.path().join("agents.txt"), "main main.asl 1\n\nnode node.asl 0\n").unwrap();
        assert!(why().ends_with("agents.txt:3: expected a name, a file and a count, but found `node node.asl 0`"));
    }

    #[test]
    fn only_each_agents_own_order_counts() {
        assert_eq!(printed("[b] 2\nnoise\n[a] 3\n[b] 1".lines()), ["[a] 3", "[b] 2", "[b] 1"]);
    }
}
