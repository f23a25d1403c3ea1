//! Runs a workload on Jason, with the fastest of the settings that were tried.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::workload::{Agents, Run, Workload, printed};
use crate::bench::{Bench, peer};
use crate::process;

/// Without this, Jason prints into a window.
const LOGGING: &str = "handlers = java.util.logging.ConsoleHandler
.level = INFO
java.util.logging.ConsoleHandler.formatter = jason.runtime.MASConsoleLogFormatter
java.util.logging.ConsoleHandler.encoding = UTF-8
jason.infra.local.RunLocalMAS.level = WARNING
";

#[derive(Debug)]
pub struct Jason {
    java: PathBuf,
    class_path: PathBuf,
}

impl Jason {
    /// `None`, and a word on stderr, unless it is there and works.
    pub fn find(bench: &Bench) -> Option<Jason> {
        let how = "--jason or MINDWIRE_JASON to the folder with its jars, and --java or MINDWIRE_JAVA to Java 21";
        peer("Jason", how, Jason::probe(bench.jason.as_deref(), bench.java.as_deref()))
    }

    fn probe(path: Option<&Path>, java: Option<&Path>) -> Result<Jason> {
        let path = std::path::absolute(path.context("it is not set")?)?;
        ensure!(path.exists(), "there is no {}", path.display());
        let java = java.unwrap_or("java".as_ref());
        // It runs in another folder, and a bare name is for the PATH.
        let java = if java.components().count() > 1 { std::path::absolute(java)? } else { java.into() };
        let jason = Jason { java, class_path: if path.is_dir() { path.join("*") } else { path } };
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("agents.txt"), "main main.asl 1")?;
        fs::write(folder.path().join("main.asl"), "!start. +!start <- .print(hello); .stopMAS.")?;
        let run = jason.run_within(&Workload::read(folder.path())?, Duration::from_secs(30))?;
        ensure!(run.printed == ["[main] hello"], "a greeting came out as {:?}", run.cost.stderr);
        Ok(jason)
    }

    /// `None`, and a word on stderr, if it fails.
    pub fn run(&self, workload: &Workload) -> Option<Run> {
        let run = self.run_within(workload, Duration::from_secs(300));
        run.inspect_err(|error| eprintln!("Jason failed on `{}`: {error:#}", workload.name)).ok()
    }

    fn run_within(&self, workload: &Workload, limit: Duration) -> Result<Run> {
        let folder = tempfile::tempdir()?;
        let (logging, mas) = (folder.path().join("logging.properties"), folder.path().join("bench.mas2j"));
        fs::write(&logging, LOGGING)?;
        fs::write(&mas, project(workload))?;
        let mut java = Command::new(&self.java);
        // It runs among the sources, since it cannot take a path to them that has a space.
        java.current_dir(&workload.folder).args(["-XX:+UseSerialGC", "-Djava.awt.headless=true", "-cp"]);
        java.arg(&self.class_path).arg("jason.infra.local.RunLocalMAS").arg(mas).arg("--log-conf").arg(logging);
        // Without this, it listens on every interface.
        java.arg("--no-net");
        let cost = process::run_within(&mut java, limit)?;
        Ok(Run { printed: printed(cost.stderr.lines()), cost })
    }
}

fn project(workload: &Workload) -> String {
    let agents = workload.agents.iter().map(|Agents { name, file, count }| format!("{name} {file} #{count}; "));
    format!("MAS bench {{ infrastructure: Local(pool,1,1000) agents: {}}}\n", agents.collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_jason_or_java_is_named() {
        let folder = tempfile::tempdir().unwrap();
        let (there, gone) = (folder.path(), &*folder.path().join("gone"));
        let why = |path, java| Jason::probe(path, java).unwrap_err().to_string();
        assert_eq!(why(None, None), "it is not set");
        assert_eq!(why(Some(gone), None), format!("there is no {}", gone.display()));
        assert_eq!(why(Some(there), Some(gone)), format!("cannot start {}", gone.display()));
    }
}
