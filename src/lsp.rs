//! `mindwire lsp`.

use std::process::ExitCode;

use anyhow::Context;

use crate::check::Against;
use crate::process;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    against: Against,
    /// Some editors pass this to every server. There is no other transport.
    #[arg(long, hide = true)]
    stdio: bool,
}

pub fn main(args: Args) -> ExitCode {
    let served = mind_tools::lsp(&args.against.setup()).context("cannot talk to the editor over stdin and stdout");
    process::exit_code(served.map(|was_shut_down| if was_shut_down { ExitCode::SUCCESS } else { ExitCode::FAILURE }))
}
