//! Jason projects: which one a program belongs to, and whether its programs have what it asks of them.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use mind_lang::analysis::{Analysis, Lint, Signature, Silence};
use mind_lang::ir::{Diagnostic, Severity, Span, parse_open_term};

use super::Checker;
use super::cast::{Goals, signature};
use crate::files;
use crate::project::{Member, Project, projects_in};

/// How many folders above a program are searched for its project. Gradle's layout has it in `src/main/asl`.
const PROJECT_LEVELS: usize = 3;
/// Looking for the hint of each takes time.
const MOST_REPORTED: usize = 200;

/// A project, with its members by the identity of their programs.
pub(super) struct Known {
    pub project: Project,
    programs: BTreeMap<PathBuf, Vec<usize>>,
    /// The identities of its folders.
    folders: Vec<PathBuf>,
    /// What it gives its agents, and what they may tell one another.
    beliefs: OnceCell<HashSet<Signature>>,
}

/// The projects that have been read.
#[derive(Default)]
pub(super) struct Projects {
    by_file: HashMap<PathBuf, Rc<Known>>,
    in_folder: HashMap<PathBuf, Vec<Rc<Known>>>,
    /// For each program, those that run it among the projects that are being checked.
    named: HashMap<PathBuf, Vec<Rc<Known>>>,
}

impl Known {
    fn read(path: &Path, java: Severity) -> Known {
        let (project, mut programs) = (Project::read(path, java), BTreeMap::<_, Vec<_>>::new());
        for (at, member) in project.members.iter().enumerate() {
            programs.entry(files::identity(&member.program)).or_default().push(at);
        }
        let folders = project.folders.iter().map(|folder| files::identity(Path::new(".").join(folder))).collect();
        Known { project, programs, folders, beliefs: OnceCell::new() }
    }

    pub fn runs(&self, program: &Path) -> bool {
        self.programs.contains_key(&files::identity(program))
    }

    /// Whether a file lies beside the project, or on its `aslSourcePath`.
    fn holds(&self, file: &Path) -> bool {
        let Some((own, listed)) = self.folders.split_first() else { return false };
        files::folder_of(file) == own || listed.iter().any(|folder| file.starts_with(folder))
    }

    /// Each program once, with the members that run it.
    fn programs(&self) -> impl Iterator<Item = (&Path, impl Iterator<Item = &Member>)> {
        let members = &self.project.members;
        self.programs.values().map(move |own| (&*members[own[0]].program, own.iter().map(move |at| &members[*at])))
    }
}

impl Projects {
    fn read(&mut self, path: &Path, java: Severity) -> Rc<Known> {
        Rc::clone(self.by_file.entry(files::identity(path)).or_insert_with(|| Rc::new(Known::read(path, java))))
    }

    fn beside(&mut self, folder: &Path, java: Severity) -> Vec<Rc<Known>> {
        if !self.in_folder.contains_key(folder) {
            let found = projects_in(folder).iter().map(|path| self.read(path, java)).collect();
            self.in_folder.insert(folder.to_owned(), found);
        }
        self.in_folder[folder].clone()
    }
}

impl Checker<'_> {
    fn java(&self) -> Severity {
        if self.setup.without_java { Severity::Warning } else { Severity::Error }
    }

    /// Reads a project that is to be checked. Its programs then belong to it, wherever they lie.
    pub(super) fn open_project(&self, path: &Path) -> Rc<Known> {
        let mut projects = self.projects.borrow_mut();
        let known = projects.read(path, self.java());
        for program in known.programs.keys() {
            projects.named.entry(program.clone()).or_default().push(Rc::clone(&known));
        }
        known
    }

    /// The nearest projects that run a file, or else those in whose folders it lies.
    pub(super) fn projects_of(&self, file: &Path) -> Vec<Rc<Known>> {
        let (mut projects, identity) = (self.projects.borrow_mut(), files::identity(file));
        if let Some(named) = projects.named.get(&identity) {
            return named.clone();
        }
        let folders = files::folders_from(files::folder_of(file)).take(PROJECT_LEVELS + 1);
        let mut near: Vec<Rc<Known>> = folders.flat_map(|folder| projects.beside(&folder, self.java())).collect();
        let is_run = near.iter().any(|known| known.programs.contains_key(&identity));
        near.retain(|known| if is_run { known.programs.contains_key(&identity) } else { known.holds(&identity) });
        near
    }

    /// Whether projects run a program, and none of them has anything that could carry out an action.
    pub(super) fn has_no_environment(&self, program: &Path) -> bool {
        let projects = self.projects_of(program);
        !projects.is_empty() && projects.iter().all(|known| known.runs(program) && !known.project.has_classes)
    }

    /// The beliefs that a program's projects give its agents, and those of its own that come from elsewhere in them.
    pub(super) fn project_beliefs(&self, analysis: &Analysis) -> Vec<Signature> {
        let (program, mut beliefs) = (Path::new(analysis.program().name()), Vec::new());
        for known in self.projects_of(program) {
            let members = &known.project.members;
            let all = known.beliefs.get_or_init(|| {
                let told = known.programs().flat_map(|(program, _)| self.analyse_in(Some(&known), program).told());
                members.iter().flat_map(given).chain(told).collect()
            });
            let own = known.programs.get(&files::identity(program)).into_iter().flatten();
            beliefs.extend(own.flat_map(|at| given(&members[*at])));
            beliefs.extend(analysis.beliefs().into_iter().filter(|belief| all.contains(belief)));
        }
        beliefs
    }

    /// What is wrong in a project's own file.
    pub(super) fn check_project(&self, known: &Known) -> Vec<Diagnostic> {
        let silence = Silence::new(&known.project.sources, &self.setup.allow);
        let mut mistakes = Vec::new();
        for (program, members) in known.programs() {
            let mut goals = members.flat_map(|member| &member.goals).peekable();
            let analysis = goals.peek().map(|_| self.analyse_in(Some(known), program));
            let Some(served) = analysis.as_ref().filter(|own| own.errors().is_empty()).map(Goals::of) else { continue };
            let lacking =
                goals.filter_map(|(goal, span)| served.lack(goal, |message| Diagnostic::error(*span, message)));
            mistakes.extend(lacking.take(MOST_REPORTED));
        }
        let options = known.project.members.iter().filter_map(|member| member.beliefs.first());
        mistakes.extend(options.flat_map(|(_, span)| lone_variables(known.project.sources.text(span.file), *span)));
        mistakes.extend(known.project.mistakes.iter().cloned().chain(silence.mistakes()));
        mistakes.retain(|mistake| !silence.hides(mistake));
        mistakes.sort_by_key(|mistake| mistake.span);
        mistakes
    }
}

/// The variables that a `beliefs=` writes once. Each matches anything, and is most likely a name with a capital.
fn lone_variables(text: &str, option: Span) -> Vec<Diagnostic> {
    let written = text.get(option.start as usize..option.end as usize).unwrap_or_default();
    let Ok((list, names)) = parse_open_term(&format!("[{}]", written.replace("\\\"", "\""))) else { return Vec::new() };
    let mut counts = vec![0; names.len()];
    list.each_variable(&mut |slot| counts[slot as usize] += 1);
    let lone = names.iter().zip(counts).filter(|(name, count)| *count == 1 && !name.starts_with('_'));
    let warning = |name: &String| {
        Diagnostic::warning(option, format!("`{name}` is a variable, so this belief holds for anything in its place"))
            .hint(format!(
                "a name begins with a small letter, as in `{}`; for any value, write `_`",
                name.to_lowercase()
            ))
            .named(Lint::UsedOnce)
    };
    lone.take(MOST_REPORTED).map(|(name, _)| warning(name)).collect()
}

fn given(member: &Member) -> impl Iterator<Item = Signature> {
    member.beliefs.iter().filter_map(|(belief, _)| signature(belief))
}
