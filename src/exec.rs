//! `mindwire exec`: agents with no body, on a virtual clock.

use std::io::{self, BufWriter};
use std::process::ExitCode;

use anyhow::Context;
use clap::builder::BoolishValueParser;

use crate::process;

#[derive(clap::Args)]
pub struct Args {
    /// A Jason project (FILE.mas2j, or a folder with one), or agents as [NAME=]FILE.asl[:COUNT]. An agent is named
    /// after its file or NAME, and COUNT gives NAME1, NAME2 and so on
    #[arg(required = true, value_name = "PROJECT|AGENTS")]
    agents: Vec<mind_tools::Agents>,
    /// Seeds the agents' random numbers, and their order under --shuffle
    #[arg(long, env = "MINDWIRE_SEED", value_name = "S", default_value_t = 1, allow_negative_numbers = true)]
    seed: u64,
    /// Stop at this time on the virtual clock, such as 500ms, 30s or 2h
    #[arg(long, env = "MINDWIRE_EXEC_UNTIL", value_name = "TIME")]
    until: Option<humantime::Duration>,
    /// Draw the order in which agents think from the seed, to study races
    #[arg(long, env = "MINDWIRE_SHUFFLE", value_parser = BoolishValueParser::new())]
    shuffle: bool,
    /// Let an unknown internal action fail when it is called, in place of refusing its program
    #[arg(long, env = "MINDWIRE_ALLOW_UNKNOWN_ACTIONS", value_parser = BoolishValueParser::new())]
    allow_unknown_actions: bool,
    /// Leave out a project's environment and other Java classes, in place of refusing it
    #[arg(long, env = "MINDWIRE_WITHOUT_JAVA", value_parser = BoolishValueParser::new())]
    without_java: bool,
    /// Warnings to turn off, by the names that they show in brackets, separated by commas
    #[arg(long, env = "MINDWIRE_ALLOW", value_name = "NAMES", value_delimiter = ',')]
    allow: Vec<mind_tools::Lint>,
    #[command(flatten)]
    threads: process::ThreadsFlag,
}

pub fn main(args: Args) -> ExitCode {
    let (out, log) = (&mut BufWriter::new(io::stdout().lock()), &mut io::stderr());
    let mut options = mind_tools::ExecOptions::new(args.seed);
    options.threads = args.threads.count();
    options.until = args.until.map(Into::into);
    options.shuffle = args.shuffle;
    options.allow_unknown_actions = args.allow_unknown_actions;
    options.without_java = args.without_java;
    options.allow = args.allow;
    let ran = mind_tools::exec_with(&args.agents, &options, out, log);
    process::exit_code(match ran {
        Ok(true) => Ok(ExitCode::SUCCESS),
        Ok(false) => Ok(ExitCode::FAILURE),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(ExitCode::SUCCESS),
        Err(error) => Err(error).context("cannot write the output"),
    })
}
