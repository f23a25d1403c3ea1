//! `mindwire` and its subcommands.

use std::process::ExitCode;

use clap::error::{ContextKind, ContextValue};
use clap::{Parser, Subcommand};

use crate::replay::RecordFlag;
use crate::world::WorldFlags;
use crate::{exec, process, run};

/// Minds for game and simulation characters. With no command, runs Dog World.
#[derive(Parser)]
#[command(name = "mindwire", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    flags: WorldFlags,
    #[command(flatten)]
    threads: process::ThreadsFlag,
    #[command(flatten)]
    record: RecordFlag,
}

/// Each has a module with its `Args` and a `main`.
#[derive(Subcommand)]
enum Command {
    /// Run a scenario's minds and world in one process
    Run(run::Args),
    /// Run a scenario with every combination of some values, on several seeds, and write a table
    Sweep(crate::sweep::Args),
    /// Report the errors in programs, and what will probably bite
    Check(crate::check::Args),
    /// Run .story files, which test characters without a game
    Test(crate::test::Args),
    /// Write a small scenario to start from
    New(crate::new::Args),
    /// Play the mind against a game's body, and report each rule of the protocol as kept or broken
    Conform(crate::conform::Args),
    /// Run a recording again, and check that the minds decide the same
    Replay(crate::replay::Args),
    /// Serve an editor over the Language Server Protocol, on stdin and stdout
    Lsp(crate::lsp::Args),
    /// Run agents with no body on a virtual clock, until .stopMAS or until nothing can happen any more
    Exec(exec::Args),
    /// List or delete the worlds in a mind server's store
    Worlds(crate::worlds::Args),
}

/// The `mindwire` program.
pub fn main() -> ExitCode {
    let Cli { command, flags, threads, record } = process::arguments().unwrap_or_else(|error| with_tip(error).exit());
    let scenario = std::env::var_os("MINDWIRE_SCENARIO").filter(|name| !name.is_empty()).map(Into::into);
    match command.unwrap_or(Command::Run(run::Args { scenario, flags, threads, record })) {
        Command::Run(args) => run::main(args),
        Command::Sweep(args) => crate::sweep::main(args),
        Command::Check(args) => crate::check::main(args),
        Command::Conform(args) => crate::conform::main(args),
        Command::Replay(args) => crate::replay::main(args),
        Command::Lsp(args) => crate::lsp::main(args),
        Command::New(args) => crate::new::main(&args),
        Command::Test(args) => crate::test::main(&args),
        Command::Exec(args) => exec::main(args),
        Command::Worlds(args) => crate::worlds::main(args),
    }
}

/// `mindwire dog-world` is an easy slip for `mindwire run dog-world`.
fn with_tip(mut error: clap::Error) -> clap::Error {
    let word = error.get(ContextKind::InvalidSubcommand).map(ToString::to_string);
    if let Some(word) = word.filter(|word| crate::scenario::Source::find(Some(word.as_ref())).is_ok()) {
        let tip = format!("to run this scenario: mindwire run {word}");
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}
