//! `mindwire exec`: agents with no body, on a virtual clock.

use std::io::{self, BufWriter};
use std::process::ExitCode;

use anyhow::Context;

use crate::process;

#[derive(clap::Args)]
pub struct Args {
    /// Agents, named after their file or NAME. COUNT gives NAME1, NAME2 and so on
    #[arg(required = true, value_name = "[NAME=]FILE.asl[:COUNT]")]
    agents: Vec<mind_tools::Agents>,
    /// Seeds the agents' random numbers
    #[arg(long, env = "MINDWIRE_SEED", value_name = "S", default_value_t = 1, allow_negative_numbers = true)]
    seed: u64,
    #[command(flatten)]
    threads: process::ThreadsFlag,
}

pub fn main(args: Args) -> ExitCode {
    let (out, log) = (&mut BufWriter::new(io::stdout().lock()), &mut io::stderr());
    let ran = mind_tools::exec_on(args.threads.count(), &args.agents, args.seed, out, log);
    process::exit_code(match ran {
        Ok(true) => Ok(ExitCode::SUCCESS),
        Ok(false) => Ok(ExitCode::FAILURE),
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(ExitCode::SUCCESS),
        Err(error) => Err(error).context("cannot write the output"),
    })
}
