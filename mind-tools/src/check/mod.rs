//! `mindwire check`: every error and warning of some programs, without running them.

mod cast;
mod checker;
mod partners;
mod projects;

use std::collections::{BTreeSet, HashSet};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use mind_lang::analysis::{Analysis, Lint};
use mind_lang::ir::{Diagnostic, Severity, Sources};

use crate::{files, project};
pub use cast::Cast;
use cast::WORLD_FILE;
pub(crate) use checker::Checker;

/// What programs are checked against.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Setup {
    /// A `.body` file or a `world.toml` for every program, in place of what lies beside each.
    pub body: Option<PathBuf>,
    /// The internal actions that a program which embeds the server registers.
    pub internal_actions: Vec<String>,
    /// The sorts of warning that are not given.
    pub allow: Vec<Lint>,
    /// An unknown internal action is no error, as under the same option of `exec`.
    pub allow_unknown_actions: bool,
    /// A Java class that a project names is a warning and no error, as under the same option of `exec`.
    pub without_java: bool,
    read_world: fn(&Path) -> Result<Cast, String>,
}

impl Setup {
    /// This crate knows no world, so `read_world` reads a `world.toml` for it. Its error is ready to print.
    pub fn new(read_world: fn(&Path) -> Result<Cast, String>) -> Setup {
        Setup {
            body: None,
            internal_actions: Vec::new(),
            allow: Vec::new(),
            allow_unknown_actions: false,
            without_java: false,
            read_world,
        }
    }
}

/// How many mistakes [`check`] found.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Findings {
    /// Those that stop a program from running.
    pub errors: usize,
    /// Those that will probably bite.
    pub warnings: usize,
}

/// Checks the programs in these files and folders. Writes each mistake, and then a summary.
///
/// # Errors
/// If `out` cannot be written.
pub fn check(paths: &[PathBuf], setup: &Setup, out: &mut dyn Write) -> io::Result<Findings> {
    let (mut report, mut found) = (Report::default(), Found::default());
    for path in paths {
        if let Err(why) = found.search(path) {
            report.add_text(&format!("cannot check {}: {why}", path.display()));
        }
    }
    let mut checker = Checker::new(setup, &files::read_regular);
    for manifest in found.manifests.iter().chain(&setup.body) {
        checker.stage(manifest);
    }
    let projects: Vec<_> = found.projects.iter().map(|path| checker.open_project(path)).collect();
    for known in &projects {
        checker.check_project(known).iter().for_each(|mistake| report.add(mistake, &known.project.sources));
        known.project.members.iter().for_each(|member| found.file(&member.program));
    }
    let checked = check_programs(&found.programs, &mut checker, &mut report);
    for world in found.manifests.iter().filter(|path| !files::has_ending(path, "body")) {
        checker.check_world(world).iter().for_each(|(mistake, sources)| report.add(mistake, sources));
    }
    checker.unreadable().for_each(|text| report.add_text(text));
    report.texts.iter().try_for_each(|text| writeln!(out, "{text}\n"))?;
    let Findings { errors, warnings } = report.findings;
    let files = counted(checked + found.manifests.len() + projects.len(), "file");
    writeln!(out, "checked {files}: {}, {}", counted(errors, "error"), counted(warnings, "warning"))?;
    Ok(report.findings)
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Says how many files that took in.
fn check_programs(programs: &[PathBuf], checker: &mut Checker, report: &mut Report) -> usize {
    let analyses: Vec<Analysis> = programs.iter().map(|path| checker.analyse(path)).collect();
    let included: BTreeSet<PathBuf> = analyses.iter().flat_map(|analysis| identities(analysis).skip(1)).collect();
    let (mut checked, mut order) = (BTreeSet::new(), Vec::from_iter(programs.iter().zip(&analyses)));
    // An included file comes last, when it is known whether it was reached: in a cycle, all files are included.
    order.sort_by_cached_key(|(path, _)| included.contains(&files::identity(path)));
    for (path, analysis) in order {
        let is_mind = checker.is_mind(path);
        if checked.contains(&files::identity(path)) && !is_mind {
            continue;
        }
        let own: BTreeSet<PathBuf> = identities(analysis).collect();
        let may_be_part = !is_mind && !included.contains(&files::identity(path));
        let includers = if may_be_part { checker.includers(path) } else { Vec::new() };
        for analysis in includers.iter().chain(includers.is_empty().then_some(analysis)) {
            let sources = analysis.sources();
            let is_own: Vec<bool> = identities(analysis).map(|file| own.contains(&file)).collect();
            for mistake in checker.diagnose(analysis) {
                if mistake.span.is_none_or(|span| is_own.get(span.file as usize) != Some(&false)) {
                    report.add(&mistake, sources);
                }
            }
        }
        checked.extend(own);
    }
    checked.len()
}

fn identities(analysis: &Analysis) -> impl Iterator<Item = PathBuf> {
    analysis.files().map(|(_, path)| files::identity(path))
}

#[derive(Default)]
struct Report {
    texts: Vec<String>,
    /// A mistake in a file that several programs include is shown once.
    seen: HashSet<(Option<(PathBuf, u32)>, String)>,
    findings: Findings,
}

impl Report {
    fn add(&mut self, mistake: &Diagnostic, sources: &Sources) {
        let place = mistake.span.map(|span| (files::identity(sources.name(span.file)), span.start));
        if self.seen.insert((place, mistake.message.clone())) {
            self.texts.push(mistake.render(sources));
            match mistake.severity {
                Severity::Error => self.findings.errors += 1,
                Severity::Warning => self.findings.warnings += 1,
            }
        }
    }

    /// One error, or several that are ready to print.
    fn add_text(&mut self, text: &str) {
        let count = text.lines().filter(|line| line.starts_with("error:")).count();
        self.texts.push(if count == 0 { format!("error: {text}") } else { text.trim_end().to_owned() });
        self.findings.errors += count.max(1);
    }
}

#[derive(Default)]
struct Found {
    programs: Vec<PathBuf>,
    /// `.body` files and worlds.
    manifests: Vec<PathBuf>,
    /// Jason's `.mas2j` files.
    projects: Vec<PathBuf>,
    /// Links may lead in a circle, and paths may overlap.
    visited: BTreeSet<PathBuf>,
}

impl Found {
    fn search(&mut self, path: &Path) -> Result<(), String> {
        if path.metadata().map_err(|error| error.to_string())?.is_dir() {
            let is_empty = !self.folder(path).map_err(|error| error.to_string())?;
            return if is_empty { Err("it holds no .asl file".to_owned()) } else { Ok(()) };
        }
        if files::has_ending(path, "story") {
            return Err("it is a story, which `mindwire test` runs".to_owned());
        }
        self.file(path);
        if files::has_ending(path, "toml") {
            files::programs_in(files::folder_of(path)).iter().for_each(|program| self.file(program));
        }
        Ok(())
    }

    /// Says whether there is anything to check in it.
    fn folder(&mut self, folder: &Path) -> io::Result<bool> {
        if !self.visited.insert(files::identity(folder)) {
            return Ok(true);
        }
        let mut has_any = false;
        for path in files::entries(folder)? {
            // Cargo and other tools mark their output with this file. It may hold copies of programs.
            if path.is_dir() && !path.join("CACHEDIR.TAG").exists() {
                let inside = |error: io::Error| io::Error::other(format!("{}: {error}", path.display()));
                has_any |= self.folder(&path).map_err(inside)?;
            } else if ["asl", "body", project::ENDING].iter().any(|ending| files::has_ending(&path, ending))
                || path.ends_with(WORLD_FILE)
            {
                self.file(&path);
                has_any = true;
            }
        }
        Ok(has_any)
    }

    fn file(&mut self, path: &Path) {
        let is_manifest = files::has_ending(path, "body") || files::has_ending(path, "toml");
        if self.visited.insert(files::identity(path)) {
            let path = path.strip_prefix(".").unwrap_or(path).to_owned();
            if is_manifest {
                self.manifests.push(path);
            } else if files::has_ending(&path, project::ENDING) {
                self.projects.push(path);
            } else {
                self.programs.push(path);
            }
        }
    }
}
