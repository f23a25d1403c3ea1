//! `mindwire new`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;

use crate::process;

#[derive(clap::Args)]
pub struct Args {
    /// The folder for it. It is made if need be, and nothing in it is overwritten
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

pub fn main(args: &Args) -> ExitCode {
    process::exit_code(write(&args.folder))
}

fn write(folder: &Path) -> Result<ExitCode> {
    let written: String = mind_tools::new(folder)?.iter().map(|path| format!("wrote {}\n", path.display())).collect();
    let folder = for_shell(folder);
    process::say(format!(
        "{written}
mindwire run {folder}      # watch it in a browser
mindwire check {folder}    # find mistakes
mindwire test {folder}     # play its story"
    ))?;
    Ok(ExitCode::SUCCESS)
}

fn for_shell(path: &Path) -> String {
    let text = path.to_string_lossy();
    let text = if text.starts_with('-') { format!("./{text}") } else { text.into_owned() };
    let is_plain = |c: char| c.is_alphanumeric() || "._-/:".contains(c) || c == std::path::MAIN_SEPARATOR;
    if text.chars().all(is_plain) { text } else { format!("'{}'", text.replace('\'', r"'\''")) }
}
