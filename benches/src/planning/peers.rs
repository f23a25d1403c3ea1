//! The planner that ours is compared with, and the verifier of our plans.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::process;

pub struct Hypertension(PathBuf);

impl Hypertension {
    pub fn find(folder: Option<&Path>) -> Result<Hypertension> {
        let hype = folder.context("no folder is given")?.join("Hype.rb");
        process::run(Command::new("ruby").arg(&hype).arg("-h"))?;
        Ok(Hypertension(hype))
    }

    /// As in the competition. It fails if it finds no plan.
    pub fn command(&self, files: &[PathBuf; 2]) -> Command {
        let mut ruby = Command::new("ruby");
        ruby.arg("--disable=all").arg(&self.0).args(files).args(["typredicate", "pullup", "dejavu", "run"]);
        ruby.env("RUBY_THREAD_VM_STACK_SIZE", (1 << 30).to_string());
        ruby
    }
}

pub struct Verifier(PathBuf);

impl Verifier {
    pub fn find(program: Option<&Path>) -> Result<Verifier> {
        let program = program.context("no program is given")?;
        process::run(Command::new(program).arg("--help"))?;
        Ok(Verifier(program.to_owned()))
    }

    pub fn verify(&self, files: &[PathBuf; 2], plan: &str) -> Result<()> {
        let mut file = tempfile::NamedTempFile::new()?;
        file.write_all(plan.as_bytes())?;
        let output =
            process::run(Command::new(&self.0).args(["--verify", "--no-colour"]).args(files).arg(file.path()))?.stdout;
        ensure!(output.contains("Plan verification result: true"), "the verifier says: {output}");
        Ok(())
    }
}
