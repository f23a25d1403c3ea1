//! Jason's project files, `.mas2j`: which agents there are, and where their programs lie.

mod cursor;
mod java;
mod options;
mod parse;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use mind_core::Limits;
use mind_lang::Term;
use mind_lang::analysis::{Lint, Silence};
use mind_lang::ir::{Diagnostic, Severity, Sources, Span};

use crate::files;
use crate::manifest::load;
use crate::misnamed::{self, MOST_SUGGESTIONS};
use cursor::Word;
use parse::{Agent, Outline};

pub(crate) const ENDING: &str = "mas2j";

/// The names, beliefs and goals of all agents are written out before the world can weigh them.
const MOST_BYTES: usize = 1 << 30;

/// As much of a project as could be read.
#[derive(Default)]
pub(crate) struct Project {
    /// The project file, which every span here is in.
    pub sources: Sources,
    /// Those whose program was found, in written order.
    pub members: Vec<Member>,
    /// The project's folder, and those of its `aslSourcePath`, as [`mind_lang::ir::Options`] takes them.
    pub folders: Vec<String>,
    /// Whether it names a Java class, which may carry out its agents' actions.
    pub has_classes: bool,
    /// Errors and warnings, in written order. With an error, it cannot run.
    pub mistakes: Vec<Diagnostic>,
}

/// One entry under `agents:`.
#[derive(Default)]
pub(crate) struct Member {
    /// One for each agent: `bob`, or `bob1` to `bob3` for `bob #3`.
    pub names: Vec<String>,
    pub program: PathBuf,
    pub beliefs: Vec<(Term, Span)>,
    pub goals: Vec<(Term, Span)>,
    /// The option `verbose`.
    pub verbosity: Option<f64>,
}

impl Project {
    /// A Java class that changes what agents perceive, believe or do is a mistake of the severity `java`.
    pub fn read(path: &Path, java: Severity) -> Project {
        let mut project = Project::default();
        let outline = load(path, &mut project.sources)
            .map_err(|why| Box::new(Diagnostic { hint: misnamed::hint(path, [""]), ..Diagnostic::unplaced(why) }))
            .and_then(|(file, text)| parse::project(file, &text));
        match outline {
            Ok(outline) => project.take_in(&outline, files::folder_of(path), java),
            Err(error) => project.mistakes.push(*error),
        }
        let silence = Silence::new(&project.sources, &[]);
        project.mistakes.retain(|mistake| !silence.hides(mistake));
        project.mistakes.sort_by_key(|mistake| mistake.span);
        project
    }

    pub fn has_errors(&self) -> bool {
        self.mistakes.iter().any(|mistake| mistake.severity == Severity::Error)
    }

    fn take_in(&mut self, outline: &Outline, root: &Path, java: Severity) {
        self.mistakes.extend(outline.classes.iter().filter_map(|class| java::judge(class, java)));
        self.has_classes = outline.classes.iter().any(|class| java::judge(class, java).is_some());
        if outline.agents.is_empty() {
            let error = Diagnostic::error(outline.name, "this project has no agents");
            self.mistakes.push(error.hint("list them, as in `agents: bob; alice;`"));
        }
        // A path that begins with `$` leads into a jar.
        let listed = outline.source_path.iter().filter(|folder| !folder.text.starts_with('$'));
        listed.clone().for_each(|folder| self.look_for_folder(root, folder));
        let folders = [root.to_owned()].into_iter().chain(listed.map(|folder| root.join(portable(&folder.text))));
        self.folders = folders.map(|folder| folder.join("").to_string_lossy().into_owned()).collect();
        let (mut names, mut count, mut bytes) = (Names::default(), 0usize, 0usize);
        for agent in &outline.agents {
            let given = options::read(&agent.options, &mut self.mistakes);
            let each = agent.name.text.len() + size_of::<Term>() * (given.beliefs.len() + given.goals.len());
            (count, bytes) =
                (count.saturating_add(agent.count), bytes.saturating_add(each.saturating_mul(agent.count)));
            if let Some(limit) = passed_limit(count, bytes) {
                let error = Diagnostic::error(agent.name.span, format!("this passes the limit of {limit}"));
                return self.mistakes.push(error.hint("lower the count after `#`"));
            }
            match self.program_of(agent) {
                Ok(program) => {
                    self.mistakes.extend(self.lost_semicolon(agent));
                    let names = names.give(agent, &mut self.mistakes);
                    self.members.push(Member { names, program, ..given });
                }
                Err(error) => self.mistakes.push(*error),
            }
        }
    }

    fn look_for_folder(&mut self, root: &Path, Word { text, span }: &Word) {
        let folder = portable(text);
        if !Path::new(".").join(root).join(&folder).is_dir() {
            let near = (self.mistakes.len() < MOST_SUGGESTIONS).then(|| misnamed::hint(&folder, [root])).flatten();
            let hint = near.unwrap_or_else(|| "the path is relative to the project file".to_owned());
            let warning = Diagnostic::warning(*span, format!("there is no folder {text}"));
            self.mistakes.push(warning.hint(hint).named(Lint::IgnoredOption));
        }
    }

    /// `bob al;` is one agent, which runs al.asl. If there is a bob.asl too, two were probably meant.
    fn lost_semicolon(&self, agent: &Agent) -> Option<Diagnostic> {
        let name = &agent.name.text;
        let is_name = |text: &str| text.starts_with(char::is_lowercase) && !text.contains(['.', '/', '\\', '-']);
        let Word { text, span } = agent.file.as_ref().filter(|file| is_name(&file.text) && file.text != *name)?;
        let has_own = self.folders.iter().any(|folder| Path::new(folder).join(format!("{name}.asl")).is_file());
        has_own.then(|| {
            Diagnostic::warning(*span, format!("`{text}` is read as the program of `{name}`, and not as an agent"))
                .hint(format!("write `{name}; {text};` for two agents, or `{name} {text}.asl;` for one"))
                .named(Lint::AgentName)
        })
    }

    fn program_of(&self, agent: &Agent) -> Result<PathBuf, Box<Diagnostic>> {
        let Word { text, span } = agent.file.as_ref().unwrap_or(&agent.name);
        let mut file = portable(text);
        if file.extension().is_none() {
            file.set_extension("asl");
        }
        let places = || self.folders.iter().map(|folder| Path::new(folder).join(&file));
        places().find(|place| place.is_file()).ok_or_else(|| {
            let (name, wanted) = (&agent.name.text, file.file_name().unwrap_or_default().to_string_lossy());
            let misnamed =
                misnamed::hint(&file, self.folders.iter().filter(|_| self.mistakes.len() < MOST_SUGGESTIONS));
            let error = Diagnostic::error(*span, format!("cannot find {}, the program of `{name}`", file.display()));
            let listed = places().filter(|_| self.mistakes.len() < MOST_SUGGESTIONS);
            let near = listed.flat_map(|place| files::programs_in(files::folder_of(&place)));
            let near = near.filter_map(|path| Some(path.file_name()?.to_str()?.to_owned()));
            let hint = "it is looked for beside the project file, and in each folder of `aslSourcePath: \"FOLDER\";`";
            Box::new(match misnamed {
                Some(hint) => error.hint(hint),
                None => error.hint(hint).suggest(&wanted, near),
            })
        })
    }
}

fn passed_limit(agents: usize, bytes: usize) -> Option<String> {
    let most = Limits::default().agents;
    if agents > most {
        return Some(format!("{most} agents in a world"));
    }
    (bytes > MOST_BYTES).then(|| format!("{MOST_BYTES} bytes for the names, beliefs and goals of a project's agents"))
}

/// The project files directly in a folder. One that cannot be listed has none.
pub(crate) fn projects_in(folder: &Path) -> Vec<PathBuf> {
    let entries = files::entries(folder).unwrap_or_default();
    entries.into_iter().filter(|path| files::has_ending(path, ENDING) && path.is_file()).collect()
}

/// A path that may have been written on Windows, and with a `./` that messages do not need.
fn portable(written: &str) -> PathBuf {
    let path = written.replace('\\', "/");
    Path::new(path.trim_start_matches("file:").trim_start_matches("./")).components().collect()
}

/// Names agents as Jason does: a count above 1 numbers them, and a name that is taken gets `_1`, `_2` and so on.
#[derive(Default)]
struct Names {
    taken: HashSet<String>,
    suffixes: HashMap<String, usize>,
}

impl Names {
    fn give(&mut self, agent: &Agent, mistakes: &mut Vec<Diagnostic>) -> Vec<String> {
        let stem = &agent.name.text;
        let numbered = |number| if agent.count == 1 { stem.clone() } else { format!("{stem}{number}") };
        let names: Vec<String> = (1..=agent.count).map(|number| self.free(&numbered(number))).collect();
        if let Some((wanted, given)) = (1..).map(numbered).zip(&names).find(|(wanted, given)| wanted != *given) {
            let message = format!("the name `{wanted}` is taken, so this agent is called `{given}`");
            let hint = format!("give it a name of its own, or number several, as in `{stem} #2;`");
            mistakes.push(Diagnostic::warning(agent.name.span, message).hint(hint).named(Lint::AgentName));
        }
        names
    }

    fn free(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while !self.taken.insert(name.clone()) {
            let suffix = self.suffixes.entry(wanted.to_owned()).or_default();
            *suffix += 1;
            name = format!("{wanted}_{suffix}");
        }
        name
    }
}
