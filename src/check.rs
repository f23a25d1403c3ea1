//! `mindwire check`.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use body_client::{Manifest, Spawn, Term, proto};
use clap::builder::BoolishValueParser;
use mind_core::{ActionKind, ActionSpec};
use mind_tools::{Cast, Lint, Setup};

use crate::process;

#[derive(clap::Args)]
pub struct Args {
    /// Programs, Jason projects (FILE.mas2j), or folders to search for them
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Fail on warnings too
    #[arg(long, env = "MINDWIRE_STRICT", value_parser = BoolishValueParser::new())]
    strict: bool,
    /// Give a warning for a project's environment and other Java classes, in place of an error
    #[arg(long, env = "MINDWIRE_WITHOUT_JAVA", value_parser = BoolishValueParser::new())]
    without_java: bool,
    #[command(flatten)]
    against: Against,
}

/// What programs are checked against.
#[derive(clap::Args)]
pub struct Against {
    /// A .body file or a world.toml [default: the world.toml beside a program, or else its NAME.body]
    #[arg(long, env = "MINDWIRE_BODY", value_name = "FILE")]
    body: Option<PathBuf>,
    /// Internal actions that your own server registers, separated by commas
    #[arg(long, env = "MINDWIRE_INTERNAL_ACTIONS", value_name = "NAMES", value_delimiter = ',')]
    internal_actions: Vec<String>,
    /// Warnings to turn off, by the names that they show in brackets, separated by commas
    #[arg(long, env = "MINDWIRE_ALLOW", value_name = "NAMES", value_delimiter = ',')]
    allow: Vec<Lint>,
    /// Accept unknown internal actions, as exec does under this flag
    #[arg(long, env = "MINDWIRE_ALLOW_UNKNOWN_ACTIONS", value_parser = BoolishValueParser::new())]
    allow_unknown_actions: bool,
}

impl Against {
    pub fn setup(self) -> Setup {
        let mut setup = Setup::new(read_world);
        setup.body = self.body.map(|path| if path.is_dir() { path.join("world.toml") } else { path });
        setup.internal_actions = self.internal_actions;
        setup.allow = self.allow;
        setup.allow_unknown_actions = self.allow_unknown_actions;
        setup
    }
}

pub fn main(args: Args) -> ExitCode {
    let mut setup = args.against.setup();
    setup.without_java = args.without_java;
    process::exit_code(match mind_tools::check(&args.paths, &setup, &mut std::io::stdout()) {
        Ok(found) if found.errors == 0 && (found.warnings == 0 || !args.strict) => Ok(ExitCode::SUCCESS),
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(ExitCode::FAILURE),
    })
}

fn read_world(path: &Path) -> Result<Cast, String> {
    let bytes = std::fs::read(path).map_err(|error| format!("cannot read {}: {error}", path.display()))?;
    let world = sim_world::Scenario::parse("world", &path.to_string_lossy(), &bytes).map_err(|all| all.to_string())?;
    Ok(Cast {
        bodies: world.manifests().iter().map(body).collect(),
        classes: world.classes().to_vec(),
        agents: world.cast().into_iter().map(agent).collect(),
    })
}

fn body(manifest: &Manifest) -> mind_core::Manifest {
    let proto::Manifest { kind, actions, percepts } = manifest.to_wire();
    let action = |action: proto::ActionSpec| ActionSpec {
        kind: match action.kind() {
            proto::ActionKind::Atomic => ActionKind::Atomic,
            proto::ActionKind::Open => ActionKind::Open,
            _ => ActionKind::Fixed,
        },
        name: action.name,
        arity: action.arity as usize,
        channels: action.channels,
    };
    let percepts = percepts.into_iter().map(|percept| (percept.name, percept.arity as usize)).collect();
    mind_core::Manifest { kind, actions: actions.into_iter().map(action).collect(), percepts }
}

fn agent(spawn: Spawn) -> mind_core::Spawn {
    let terms =
        |terms: Vec<Term>| terms.iter().filter_map(|term| mind_lang::parse_term(&term.to_string()).ok()).collect();
    let Spawn { name, mind, body, personality, beliefs, goals, .. } = spawn;
    mind_core::Spawn {
        name,
        mind,
        body,
        personality,
        beliefs: terms(beliefs),
        goals: terms(goals),
        ..Default::default()
    }
}
