//! Checks one program in its surroundings. The command and the language server share this, so they agree.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use mind_core::{ActionKind, ActionSpec, Manifest, check_body};
use mind_lang::analysis::{Action, Analysis, Lint, Signature, Silence, Surroundings};
use mind_lang::ir::{Builtin, Diagnostic, Options, Plan, Span, Trigger, Way};

use super::cast::{WORLD_FILE, signature};
use super::partners::Member;
use super::projects::{Known, Projects};
use super::{Cast, Setup};
use crate::files;
use crate::manifest::read_manifest;

/// How many folders above a file are searched for programs that include it.
const INCLUDER_LEVELS: usize = 2;

/// Looking for the hint of each takes time.
const MOST_ACTIONS: usize = 200;

/// The library goals that meet a need for an object, and the actions that their plans call.
const HANDLING: [(&str, &[&str]); 2] = [("fetch", &["move_to", "pick_up"]), ("put_back", &["move_to", "put_down"])];

/// It keeps what it has read, so it serves for one look at the files.
pub(crate) struct Checker<'a> {
    pub(super) setup: &'a Setup,
    read: &'a dyn Fn(&str) -> Result<Vec<u8>, String>,
    /// What each `.body` file and world declares.
    casts: BTreeMap<PathBuf, Result<Rc<Cast>, String>>,
    /// What the programs of each folder may tell one another.
    told: BTreeMap<PathBuf, Vec<Signature>>,
    /// The programs of each folder that have joint behaviors.
    pub(super) members: BTreeMap<PathBuf, Vec<Member>>,
    /// The text of each folder's programs that have includes.
    including: BTreeMap<PathBuf, Vec<(PathBuf, String)>>,
    pub(super) projects: RefCell<Projects>,
}

impl<'a> Checker<'a> {
    pub fn new(setup: &'a Setup, read: &'a dyn Fn(&str) -> Result<Vec<u8>, String>) -> Checker<'a> {
        let (casts, told, members, including, projects) = Default::default();
        Checker { setup, read, casts, told, members, including, projects }
    }

    pub fn allows(&self, lint: Lint) -> bool {
        self.setup.allow.contains(&lint)
    }

    pub fn analyse(&self, path: &Path) -> Analysis {
        self.analyse_in(self.projects_of(path).first().map(Rc::as_ref), path)
    }

    pub(super) fn analyse_in(&self, known: Option<&Known>, program: &Path) -> Analysis {
        let registered: Vec<&str> = self.setup.internal_actions.iter().map(String::as_str).collect();
        let options = Options {
            folders: known.map(|known| known.project.folders.clone()).unwrap_or_default(),
            allow_unknown_actions: self.setup.allow_unknown_actions,
        };
        Analysis::under(&program.to_string_lossy(), self.read, &registered, options)
    }

    /// Reads a `.body` file or a world. Why it cannot be read is kept for [`Checker::unreadable`].
    pub fn stage(&mut self, path: &Path) -> Option<Rc<Cast>> {
        let read = || match files::has_ending(path, "toml") {
            true => (self.setup.read_world)(path),
            false => match read_manifest(path) {
                Ok(body) => Ok(Cast { bodies: vec![body], ..Cast::default() }),
                Err(errors) => Err(errors.to_string()),
            },
        };
        self.casts.entry(files::identity(path)).or_insert_with(|| read().map(Rc::new)).as_ref().ok().cloned()
    }

    /// What is wrong with the `.body` files and worlds that were needed.
    pub fn unreadable(&self) -> impl Iterator<Item = &str> {
        self.casts.values().filter_map(|cast| cast.as_ref().err().map(String::as_str))
    }

    fn world_of(&mut self, program: &Path) -> Option<Rc<Cast>> {
        let beside = Some(files::folder_of(program).join(WORLD_FILE)).filter(|world| world.is_file());
        self.stage(&self.setup.body.clone().or(beside)?)
    }

    /// Whether agents run this file as it is.
    pub fn is_mind(&mut self, program: &Path) -> bool {
        self.world_of(program).is_some_and(|cast| cast.running(program).next().is_some())
            || self.projects_of(program).iter().any(|project| project.runs(program))
    }

    /// The bodies that a program runs in.
    pub fn bodies(&mut self, analysis: &Analysis) -> Vec<Manifest> {
        let program = Path::new(analysis.program().name());
        let world = self.world_of(program).unwrap_or_default();
        let runs_it = |body: &&Manifest| world.running(program).any(|agent| agent.body == body.kind);
        let mut bodies: Vec<Manifest> = world.bodies.iter().filter(runs_it).cloned().collect();
        let own = program.with_extension("body");
        if bodies.is_empty() && self.setup.body.is_some() {
            let misfits = |body: &&Manifest| check_body(analysis.program(), body).map_or(0, |errors| errors.len());
            bodies.extend(world.bodies.iter().min_by_key(misfits).cloned());
        } else if bodies.is_empty() && own.is_file() {
            bodies.extend(self.stage(&own).iter().flat_map(|cast| cast.bodies.clone()));
        }
        bodies
    }

    /// Every error and warning of a program, in written order.
    pub fn diagnose(&mut self, analysis: &Analysis) -> Vec<Diagnostic> {
        let (mut mistakes, bodies) = (analysis.errors().to_vec(), self.bodies(analysis));
        let silence = Silence::new(analysis.sources(), &self.setup.allow);
        for body in &bodies {
            let misfits = check_body(analysis.program(), body).unwrap_or_else(|why| vec![Diagnostic::unplaced(why)]);
            mistakes.extend(misfits.into_iter().map(|misfit| with_missing_mark(misfit, analysis)));
            mistakes.extend(cannot_handle(analysis, body).filter(|warning| !silence.hides(warning)));
        }
        if bodies.is_empty() && self.has_no_environment(Path::new(analysis.program().name())) {
            mistakes.extend(idle_actions(analysis).filter(|warning| !silence.hides(warning)).take(MOST_ACTIONS));
        }
        mistakes.extend(analysis.warnings(&self.surroundings(analysis, &bodies)));
        self.accept_performatives(analysis, &mut mistakes);
        mistakes.sort_by_key(|mistake| mistake.span);
        mistakes.dedup();
        mistakes
    }

    /// Drops the warnings about performatives that a program in the same folder or project has plans for.
    fn accept_performatives(&self, analysis: &Analysis, mistakes: &mut Vec<Diagnostic>) {
        let is_about_one = |mistake: &Diagnostic| mistake.lint == Some(Lint::UnknownPerformative);
        if !mistakes.iter().any(is_about_one) {
            return;
        }
        let program = Path::new(analysis.program().name());
        let mut others = BTreeSet::from_iter(files::programs_in(files::folder_of(program)));
        for known in self.projects_of(program) {
            others.extend(known.project.members.iter().map(|member| member.program.clone()));
        }
        let own: Vec<String> = others.iter().flat_map(|other| self.analyse(other).performatives()).collect();
        let is_own = |span: Span| {
            let written = analysis.sources().text(span.file).get(span.start as usize..span.end as usize);
            own.iter().any(|name| Some(name.as_str()) == written)
        };
        mistakes.retain(|mistake| !is_about_one(mistake) || !mistake.span.is_some_and(is_own));
    }

    fn surroundings(&mut self, analysis: &Analysis, bodies: &[Manifest]) -> Surroundings {
        let (program, partners) = (Path::new(analysis.program().name()), self.partners(analysis));
        let (allowed, mut beliefs) = (self.setup.allow.clone(), self.project_beliefs(analysis));
        if bodies.is_empty() {
            return Surroundings { beliefs, partners, allowed, ..Surroundings::default() };
        }
        let declares_percepts = bodies.iter().all(|body| !body.percepts.is_empty());
        let (world, folder) = (self.world_of(program).unwrap_or_default(), files::folder_of(program));
        if declares_percepts && !self.told.contains_key(folder) {
            let told = files::programs_in(folder).iter().flat_map(|other| self.analyse(other).told()).collect();
            self.told.insert(folder.to_owned(), told);
        }
        // One program may serve in several worlds and roles, so any agent's beliefs count.
        beliefs.extend(world.agents.iter().flat_map(|agent| &agent.beliefs).filter_map(signature));
        beliefs.extend(self.told.get(folder).into_iter().flatten().cloned());
        Surroundings {
            bodies: bodies.iter().map(|body| body.kind.clone()).collect(),
            actions: bodies.iter().flat_map(|body| &body.actions).map(action).collect(),
            classes: world.classes.clone(),
            percepts: bodies.iter().filter(|_| declares_percepts).flat_map(|body| body.percepts.clone()).collect(),
            beliefs,
            partners,
            allowed,
        }
    }

    /// The whole programs that a file is part of: those that include it, or else just itself.
    pub fn programs_with(&mut self, file: &Path) -> Vec<Analysis> {
        let includers = if self.is_mind(file) { Vec::new() } else { self.includers(file) };
        if includers.is_empty() { vec![self.analyse(file)] } else { includers }
    }

    /// The programs near a file that include it, at any depth, and that are not just parts of others.
    pub fn includers(&mut self, file: &Path) -> Vec<Analysis> {
        let (mut chain, mut includers, mut next) = (vec![file.to_owned()], Vec::<Analysis>::new(), 0);
        while let Some(part) = chain.get(next).cloned() {
            for candidate in self.naming(&part) {
                if chain.iter().any(|known| files::identity(known) == files::identity(&candidate)) {
                    continue;
                }
                let analysis = self.analyse(&candidate);
                if includes(&analysis, file) {
                    chain.push(candidate);
                    includers.push(analysis);
                }
            }
            next += 1;
        }
        let is_whole = |path: &PathBuf| self.is_mind(path) || !includers.iter().any(|other| includes(other, path));
        let whole: Vec<bool> = chain[1..].iter().map(is_whole).collect();
        includers.into_iter().zip(whole).filter_map(|(analysis, is_whole)| is_whole.then_some(analysis)).collect()
    }

    /// The programs beside and above a file, and in its project's folders, that have an include and its name somewhere.
    fn naming(&mut self, file: &Path) -> Vec<PathBuf> {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let mut folders = Vec::from_iter(files::folders_from(files::folder_of(file)).take(INCLUDER_LEVELS + 1));
        folders.extend(self.projects_of(file).iter().flat_map(|known| known.project.folders.iter().map(PathBuf::from)));
        let mut found = Vec::new();
        for folder in folders {
            let programs = self.including.entry(folder.clone()).or_insert_with(|| {
                let with_text = |path: PathBuf| {
                    let text = String::from_utf8((self.read)(&path.to_string_lossy()).ok()?).ok()?;
                    text.contains("include").then_some((path, text))
                };
                files::programs_in(&folder).into_iter().filter_map(with_text).collect()
            });
            found.extend(programs.iter().filter(|(_, text)| text.contains(&*name)).map(|(path, _)| path.clone()));
        }
        found
    }
}

fn action(ActionSpec { name, arity, kind, channels }: &ActionSpec) -> Action {
    let (is_atomic, is_open) = (*kind == ActionKind::Atomic, *kind == ActionKind::Open);
    Action { signature: (name.clone(), *arity), is_atomic, is_open, channels: channels.clone() }
}

fn includes(analysis: &Analysis, file: &Path) -> bool {
    let file = files::identity(file);
    analysis.files().skip(1).any(|(_, path)| files::identity(path) == file)
}

/// The actions of a program that has neither a body nor an environment.
fn idle_actions(analysis: &Analysis) -> impl Iterator<Item = Diagnostic> {
    analysis.program().code.actions.iter().map(|(name, arity, span)| {
        let message = format!("the project has no environment, so the action `{}/{arity}` fails", name.as_str());
        let warning = Diagnostic::warning(*span, message).named(Lint::NoEnvironment);
        with_missing_mark(
            warning.hint("a goal begins with `!`, a new belief with `+`, and an internal action with `.`"),
            analysis,
        )
    })
}

/// An action that the body lacks is often a goal without its `!`, or an internal action without its `.`.
fn with_missing_mark(misfit: Diagnostic, analysis: &Analysis) -> Diagnostic {
    let code = &analysis.program().code;
    let Some((name, arity, _)) = code.actions.iter().find(|(.., span)| Some(*span) == misfit.span) else {
        return misfit;
    };
    let is_for_it = |plan: &Plan| plan.trigger == Trigger::Achieve && plan.head.is(name.as_str(), *arity);
    // The plan for `+!go` that calls `go` does not mean itself.
    let calls_it = |plan: &Plan| plan.steps.iter().any(|(_, span)| Some(*span) == misfit.span);
    if code.plans.iter().any(|plan| is_for_it(plan) && !calls_it(plan) && !plan.library) {
        return misfit.hint(format!("did you mean the goal, `!{name}`?"));
    }
    match Builtin::named(&format!(".{name}")).filter(|builtin| builtin.arity().contains(arity)) {
        Some(builtin) => misfit.hint(format!("did you mean the internal action, `{}`?", builtin.name())),
        None => misfit,
    }
}

/// A body need not have the library's actions, so lacking one is no error. But no object can be fetched then.
fn cannot_handle(analysis: &Analysis, body: &Manifest) -> impl Iterator<Item = Diagnostic> {
    let plans = &analysis.program().code.plans;
    let mut needs = plans.iter().filter_map(|plan| plan.behavior.as_ref()).flat_map(|own| own.needs.iter().flatten());
    let first = needs.find(|need| need.way != Way::Seen);
    let lacks = |action: &&&str| !body.actions.iter().any(|own| own.name == **action && own.arity == 1);
    let left_to_library =
        HANDLING.iter().filter(|(goal, _)| plans.iter().all(|plan| plan.library || !plan.head.is(goal, 1)));
    let lacking = left_to_library.filter_map(|(goal, actions)| Some((goal, actions.iter().find(lacks)?))).next();
    first.zip(lacking).into_iter().map(|(need, (goal, action))| {
        let message = format!("the body `{}` has no action `{action}/1`, which `needs` uses for `!{goal}`", body.kind);
        Diagnostic::warning(need.span, message)
            .hint(format!("give it that action, or write a plan for `+!{goal}(Object)`"))
            .named(Lint::CannotFetch)
    })
}
