//! What every section is given: the settings, and the programs to measure.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

const PROGRAMS: [&str; 3] = ["mindwire", "mind-server", "sim-world"];

#[derive(clap::Args)]
pub struct Bench {
    /// Measures once and with smaller crowds: a rough look, and not the figures that the targets are about
    #[arg(long)]
    pub quick: bool,
    /// Jason 3.3: a folder with its jars, or one jar
    #[arg(long, env = "MINDWIRE_JASON", value_name = "PATH")]
    pub jason: Option<PathBuf>,
    /// The Java that runs Jason [default: java]
    #[arg(long, env = "MINDWIRE_JAVA", value_name = "PROGRAM")]
    pub java: Option<PathBuf>,
    /// BehaviorTree.CPP 4: the prefix that it is installed under
    #[arg(long, env = "MINDWIRE_BTCPP", value_name = "DIR")]
    pub btcpp: Option<PathBuf>,
    /// The release build of benches/big-brain
    #[arg(long, env = "MINDWIRE_BIG_BRAIN", value_name = "PROGRAM")]
    pub big_brain: Option<PathBuf>,
    /// A folder of other programs for `reasoning`, laid out like benches/reasoning
    #[arg(long, env = "MINDWIRE_REASONING", value_name = "DIR")]
    pub reasoning: Option<PathBuf>,
    /// A folder with mindwire, mind-server and sim-world [default: builds them]
    #[arg(long, env = "MINDWIRE_PROGRAMS", value_name = "DIR")]
    programs: Option<PathBuf>,
    /// A folder with the mind-server and sim-world of an earlier build, for `system` to compare with
    #[arg(long, env = "MINDWIRE_BASELINE", value_name = "DIR")]
    pub baseline: Option<PathBuf>,
    #[command(flatten)]
    pub claims: crate::claims::Options,
    #[command(flatten)]
    pub planning: crate::planning::Options,
    #[arg(skip)]
    built: OnceLock<PathBuf>,
}

/// The checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the crate is in a workspace")
}

/// A copy of a built-in scenario, to edit.
pub fn copy_of(scenario: &str) -> Result<TempDir> {
    let copy = tempfile::tempdir()?;
    for file in fs::read_dir(root().join("scenarios").join(scenario))? {
        let file = file?;
        fs::copy(file.path(), copy.path().join(file.file_name()))?;
    }
    Ok(copy)
}

/// A peer that was found. Otherwise it tells why not and `how` to set it, and the benchmark goes on without.
pub fn peer<T>(name: &str, how: &str, found: Result<T>) -> Option<T> {
    found.inspect_err(|why| eprintln!("{name} is missing: {why:#}\nSet {how}. See docs/benchmarks.md.")).ok()
}

impl Bench {
    /// `full`, or `quick` under `--quick`.
    pub fn size<T>(&self, full: T, quick: T) -> T {
        if self.quick { quick } else { full }
    }

    /// The folder of the release programs, which are built at the first call.
    pub fn programs(&self) -> Result<&Path> {
        match self.programs.as_ref().or(self.built.get()) {
            Some(folder) => Ok(folder),
            None => build().map(|folder| self.built.get_or_init(|| folder).as_path()),
        }
    }

    /// A command for one of them.
    pub fn program(&self, name: &str) -> Result<Command> {
        program_in(self.programs()?, name)
    }
}

pub fn program_in(folder: &Path, name: &str) -> Result<Command> {
    let path = std::path::absolute(folder.join(name))?;
    ensure!(path.is_file(), "there is no program {}", path.display());
    // The user's own settings would change what is measured.
    Ok(without_variables(Command::new(path), &["MINDWIRE_"]))
}

/// Builds the programs beside this one, and gives that folder.
fn build() -> Result<PathBuf> {
    let own = env::current_exe()?;
    let folder = own.parent().context("this program is in no folder")?;
    let cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    // `cargo run` sets these, and build scripts that watch them would run again.
    let mut cargo = without_variables(cargo, &["CARGO_PKG_", "CARGO_MANIFEST_"]);
    cargo.current_dir(root()).args(["build", "--release", "--target-dir"]).arg(folder.join(".."));
    cargo.args(PROGRAMS.iter().flat_map(|name| ["--bin", name]));
    ensure!(cargo.status().context("cannot start cargo")?.success(), "cargo could not build the programs");
    Ok(folder.to_owned())
}

fn without_variables(mut command: Command, prefixes: &[&str]) -> Command {
    for (name, _) in env::vars_os() {
        if prefixes.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            command.env_remove(name);
        }
    }
    command
}
