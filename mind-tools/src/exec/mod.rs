//! `mindwire exec`: agents with no body, on a clock that jumps whenever they are all idle.

mod cast;
mod console;

use std::collections::HashSet;
use std::io::{self, Write};
use std::time::Duration;

use mind_core::{BodyFrame, Settings, Spawn, World};
use mind_lang::Term;
use mind_lang::analysis::Lint;
use mind_lang::ir::{Options, Severity, Span, compile_under};

use crate::project::Project;
use crate::{files, misnamed};
pub use cast::Agents;
use console::Console;

/// Agents that only send each other mail would otherwise stop the clock for those that wait.
const FRAMES_PER_MILLISECOND: u32 = 100;

/// How [`exec_with`] runs agents. Start from [`ExecOptions::new`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ExecOptions {
    /// Seeds the agents' random numbers, and their order under `shuffle`.
    pub seed: u64,
    /// Agents think on up to this many threads. The output is the same.
    pub threads: usize,
    /// Nothing happens after this time on the virtual clock.
    pub until: Option<Duration>,
    /// Each frame draws the order in which agents think. Otherwise the oldest is first.
    pub shuffle: bool,
    /// An unknown internal action fails when it is called. Otherwise its program is refused.
    pub allow_unknown_actions: bool,
    /// The Java classes that a project names are left out with a warning. Otherwise the project is refused.
    pub without_java: bool,
    /// The sorts of warning that are not given.
    pub allow: Vec<Lint>,
}

impl ExecOptions {
    /// Those of [`exec`].
    pub fn new(seed: u64) -> ExecOptions {
        ExecOptions { seed, ..ExecOptions::default() }
    }
}

/// Runs agents until `.stopMAS`, or until nothing can happen any more. What they print goes to `out`, and all else to
/// `log`. Says whether they could all be started, and `.stopMAS` gave no code but 0.
///
/// # Errors
/// If `out` or `log` cannot be written.
pub fn exec(agents: &[Agents], seed: u64, out: &mut dyn Write, log: &mut dyn Write) -> io::Result<bool> {
    exec_with(agents, &ExecOptions::new(seed), out, log)
}

/// As [`exec`], with agents thinking on up to this many threads. The output is the same.
///
/// # Errors
/// If `out` or `log` cannot be written.
pub fn exec_on(
    threads: usize,
    agents: &[Agents],
    seed: u64,
    out: &mut dyn Write,
    log: &mut dyn Write,
) -> io::Result<bool> {
    exec_with(agents, &ExecOptions { threads, ..ExecOptions::new(seed) }, out, log)
}

/// As [`exec`], with any of the command's options.
///
/// # Errors
/// If `out` or `log` cannot be written.
pub fn exec_with(
    agents: &[Agents],
    options: &ExecOptions,
    out: &mut dyn Write,
    log: &mut dyn Write,
) -> io::Result<bool> {
    let project = cast::gather(agents, if options.without_java { Severity::Warning } else { Severity::Error });
    let mut told =
        project.mistakes.iter().filter(|mistake| mistake.lint.is_none_or(|lint| !options.allow.contains(&lint)));
    told.try_for_each(|mistake| writeln!(log, "{}\n", mistake.render(&project.sources)))?;
    let mut world = empty_world(options);
    if !add_minds(&mut world, &project, options, log)? || project.has_errors() {
        return Ok(false);
    }
    let spawns = spawns(&mut world, project);
    let mut console = Console::new(&spawns, out, log);
    let until = options.until.and_then(|time| u64::try_from(time.as_millis()).ok()).unwrap_or(u64::MAX);
    if !console.show(&world.step(BodyFrame { spawns, ..BodyFrame::default() }))? {
        return Ok(false);
    }
    let (mut frame, mut frames_at_this_time) = (BodyFrame::default(), 0);
    while let Some(next) = world.next_time() {
        frames_at_this_time = if next == frame.time { (frames_at_this_time + 1) % FRAMES_PER_MILLISECOND } else { 1 };
        (frame.tick, frame.time) = (frame.tick + 1, next.saturating_add(u64::from(frames_at_this_time == 0)));
        if frame.time > until {
            break;
        }
        if let Some(answer) = world.pass_time(&mut frame)
            && !console.show(&answer)?
        {
            return Ok(false);
        }
    }
    console.end_line()?;
    if frame.time > until && world.has_more_to_do() {
        writeln!(log, "note: stopped at {until} ms of virtual time, before the agents had finished")?;
    } else {
        console.show_unfinished(&world)?;
    }
    Ok(world.exit_code() == 0)
}

fn empty_world(options: &ExecOptions) -> World {
    let mut settings = Settings { seed: options.seed, ..Settings::default() };
    // It has no other world to protect.
    settings.limits.world_memory = 8 << 30;
    let mut world = World::new(settings);
    world.set_file_reader(files::read);
    world.set_threads(options.threads);
    world.close();
    if options.shuffle {
        world.shuffle();
    }
    world
}

/// Compiles each program once, as the kind of mind that its path names. Says whether none has an error.
fn add_minds(world: &mut World, project: &Project, options: &ExecOptions, log: &mut dyn Write) -> io::Result<bool> {
    let options = Options { folders: project.folders.clone(), allow_unknown_actions: options.allow_unknown_actions };
    let (mut seen, mut compiled) = (HashSet::new(), true);
    for member in project.members.iter().filter(|member| seen.insert(member.program.as_os_str())) {
        let mind = member.program.to_string_lossy();
        match compile_under(&mind, &files::read, options.clone()) {
            Ok(program) => world.add_mind(&mind, program.into()),
            Err(mut errors) => {
                misnamed::add_hints(&mut errors, &member.program, &project.folders);
                writeln!(log, "{errors}\n")?;
                compiled = false;
            }
        }
    }
    Ok(compiled)
}

/// Also tells the world how verbose each is.
fn spawns(world: &mut World, project: Project) -> Vec<Spawn> {
    let terms = |given: Vec<(Term, Span)>| given.into_iter().map(|(term, _)| term).collect();
    let mut spawns = Vec::new();
    for member in project.members {
        let mind = member.program.to_string_lossy().into_owned();
        let each = Spawn { mind, beliefs: terms(member.beliefs), goals: terms(member.goals), ..Spawn::default() };
        for name in member.names {
            let id = spawns.len() as u64 + 1;
            member.verbosity.into_iter().for_each(|level| world.set_verbosity(id, level));
            spawns.push(Spawn { id, name, ..each.clone() });
        }
    }
    spawns
}
