//! Measures Mindwire beside its peers, and prints the table of docs/benchmarks.md.
//!
//! Invariant: both sides of a ratio are measured in one run, in turns, and by the same rule.

mod anticipation;
mod bench;
mod claims;
mod experiments;
mod lockstep;
mod lookahead;
mod page;
mod parking;
mod planning;
mod process;
mod reacting;
mod reasoning;
mod system;
mod table;
mod wire;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use clap::builder::PossibleValuesParser;

use bench::Bench;
use table::Row;

struct Section {
    /// What the command line calls it.
    name: &'static str,
    /// What the table calls it.
    title: &'static str,
    run: fn(&Bench) -> Result<Vec<Row>>,
}

const SECTIONS: &[Section] = &[
    Section { name: "reasoning", title: "Reasoning", run: reasoning::stressing },
    Section { name: "ordinary", title: "Ordinary programs", run: reasoning::ordinary },
    Section { name: "memory", title: "Memory", run: reasoning::memory },
    Section { name: "reacting", title: "Reacting: CPU time for each agent and tick", run: reacting::run },
    Section { name: "idle", title: "Idle agents", run: reacting::idle },
    Section { name: "scores", title: "Scores", run: reacting::scores::run },
    Section { name: "claims", title: "Claims", run: claims::run },
    Section { name: "wire", title: "The wire", run: wire::run },
    Section { name: "system", title: "Whole system", run: system::run },
    Section { name: "anticipation", title: "Anticipation", run: anticipation::run },
    Section { name: "parking", title: "Parking", run: parking::run },
    Section { name: "lookahead", title: "Looking ahead", run: lookahead::run },
    Section { name: "planning", title: "Planning", run: planning::run },
    Section { name: "experiments", title: "Experiments", run: experiments::run },
];

/// Measures Mindwire beside its peers, and prints a Markdown table. See docs/benchmarks.md
#[derive(Parser)]
struct Args {
    /// The sections to run [default: all]
    #[arg(value_name = "SECTION", value_parser = PossibleValuesParser::new(SECTIONS.iter().map(|section| section.name)))]
    sections: Vec<String>,
    /// Also puts the sections that ran into docs/benchmarks.md
    #[arg(long, conflicts_with_all = ["quick", "reasoning", "people", "slots", "shapes"])]
    write: bool,
    /// Plays one side of `reacting` or `scores` on stdin and stdout
    #[arg(long, hide = true)]
    play: Option<reacting::player::Kind>,
    /// Plays one world of `claims` on stdin and stdout
    #[arg(long, hide = true)]
    live: Option<claims::shape::Shape>,
    /// Is the server that `wire` compares with
    #[arg(long, hide = true)]
    bare_tonic: bool,
    /// Is the planner of `planning`, and prints a plan
    #[arg(long, hide = true, num_args = 2, value_names = ["DOMAIN", "PROBLEM"])]
    solve: Vec<PathBuf>,
    /// Prints the problem's translation in place of a plan
    #[arg(long, hide = true, requires = "solve")]
    translation: bool,
    #[command(flatten)]
    bench: Bench,
}

fn main() -> ExitCode {
    run(&Args::parse()).unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::FAILURE
    })
}

fn run(args: &Args) -> Result<ExitCode> {
    anyhow::ensure!(!cfg!(debug_assertions), "this is a debug build: use `cargo run --release --bin mindwire-bench`");
    if let Some(kind) = args.play {
        return reacting::player::play(kind, io::stdin().lock(), io::stdout()).map(|()| ExitCode::SUCCESS);
    }
    if let Some(shape) = args.live {
        let size = args.bench.claims.size();
        return claims::game::play(shape, size, io::stdin().lock(), io::stdout()).map(|()| ExitCode::SUCCESS);
    }
    if args.bare_tonic {
        return wire::bare::serve().map(|()| ExitCode::SUCCESS);
    }
    if let [domain, problem] = &args.solve[..] {
        io::stdout().write_all(planning::solve::files(domain, problem, args.translation)?.as_bytes())?;
        return Ok(ExitCode::SUCCESS);
    }
    let (mut measured, mut code) = (Vec::new(), ExitCode::SUCCESS);
    for section in SECTIONS {
        if !args.sections.is_empty() && !args.sections.iter().any(|name| name == section.name) {
            continue;
        }
        eprintln!("== {}", section.name);
        match (section.run)(&args.bench) {
            Ok(rows) => measured.push((section.title, rows)),
            Err(error) => {
                eprintln!("error: {}: {error:#}", section.name);
                code = ExitCode::FAILURE;
            }
        }
    }
    if measured.is_empty() {
        return Ok(code);
    }
    if measured.iter().flat_map(|(_, rows)| rows).any(Row::is_void) {
        code = ExitCode::FAILURE;
    }
    let (machine, table) = (page::machine(), table::render(&measured));
    println!("{machine}\n\n{table}");
    if args.write {
        let titles: Vec<&str> = SECTIONS.iter().map(|section| section.title).collect();
        page::write(&bench::root().join("docs/benchmarks.md"), &machine, &table, &titles)?;
    }
    Ok(code)
}
