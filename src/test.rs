//! `mindwire test`.

use std::path::PathBuf;
use std::process::ExitCode;

use crate::process;

#[derive(clap::Args)]
pub struct Args {
    /// `.story` files, or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
}

pub fn main(args: &Args) -> ExitCode {
    process::exit_code(match mind_tools::test(&args.paths, &mut std::io::stdout()) {
        Ok(true) => Ok(ExitCode::SUCCESS),
        // With nobody reading, the stories that are left have not run, so that is no success either.
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::FAILURE),
    })
}
