//! Who runs: the agents that a command line names, and those of its project.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use mind_core::Limits;
use mind_lang::ir::{Diagnostic, Severity};

use crate::files;
use crate::project::{self, Member, Project};

/// `[NAME=]FILE[:COUNT]`: one agent, or several with numbered names. Or else a Jason project: a `.mas2j` file, or a
/// folder that holds one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Agents {
    name: String,
    file: PathBuf,
    count: Option<u32>,
}

impl FromStr for Agents {
    type Err = String;

    fn from_str(text: &str) -> Result<Agents, String> {
        // A file that is there is meant, whatever its name holds.
        let is_file = |text: &str| Path::new(text).exists();
        let (rest, count) =
            match text.rsplit_once(':').filter(|(_, count)| !is_file(text) && !count.contains(['/', '\\', '.'])) {
                Some((rest, count)) => {
                    (rest, Some(count.parse().map_err(|_| format!("`{count}` is not a number of agents"))?))
                }
                None => (text, None),
            };
        let (name, file) = match rest.split_once('=').filter(|(name, _)| !is_file(rest) && !name.contains(['/', '\\']))
        {
            Some((name, file)) => (name.to_owned(), file),
            None => (Path::new(rest).file_stem().unwrap_or_default().to_string_lossy().into_owned(), rest),
        };
        if is_project(Path::new(file)) && file != text {
            return Err("a project names and counts its own agents".to_owned());
        }
        if name.is_empty() && !is_project(Path::new(file)) || file.is_empty() {
            return Err("expected [NAME=]FILE.asl[:COUNT], or a project".to_owned());
        }
        Ok(Agents { name, file: file.into(), count })
    }
}

fn is_project(path: &Path) -> bool {
    path.is_dir() || files::has_ending(path, project::ENDING)
}

/// Such as `ring.mas2j.txt`, which some editors make of `ring.mas2j`.
fn is_misnamed_project(path: &Path) -> bool {
    let is_known = files::has_ending(path, "asl") || is_project(path);
    !is_known && files::has_ending(&path.with_extension(""), project::ENDING) && path.is_file()
}

fn renaming(path: &Path) -> String {
    format!("rename it to `{}`", path.file_stem().unwrap_or_default().display())
}

/// All these agents as one project, in the order given.
pub(super) fn gather(agents: &[Agents], java: Severity) -> Project {
    let failed = |message: String, hint: &str| Project {
        mistakes: vec![Diagnostic::unplaced(message).hint(hint)],
        ..Project::default()
    };
    let (before, rest) = agents.split_at(agents.iter().position(|own| is_project(&own.file)).unwrap_or(agents.len()));
    let after = rest.get(1..).unwrap_or_default();
    if let Some(second) = after.iter().find(|own| is_project(&own.file)) {
        return failed(format!("{} is a second project", second.file.display()), "run one at a time");
    }
    if let Some(own) = agents.iter().find(|own| is_misnamed_project(&own.file)) {
        return failed(format!("{} does not end in .mas2j", own.file.display()), &renaming(&own.file));
    }
    let mut project = match rest.first().map(|own| project_file(&own.file)) {
        Some(Ok(file)) => Project::read(&file, java),
        Some(Err((message, hint))) => return failed(message, &hint),
        None => Project::default(),
    };
    let listed = project.members.iter().map(|member| member.names.len() as u64);
    let wanted: u64 = before.iter().chain(after).map(|own| u64::from(own.count.unwrap_or(1))).chain(listed).sum();
    let most = Limits::default().agents;
    if wanted > most as u64 {
        return failed(format!("{wanted} agents pass the limit of {most} in a world"), "lower their counts");
    }
    project.members.splice(..0, before.iter().map(Agents::member));
    project.members.extend(after.iter().map(Agents::member));
    project
}

impl Agents {
    fn member(&self) -> Member {
        let Agents { name, file, count } = self;
        let names = count.map_or(vec![name.clone()], |count| (1..=count).map(|at| format!("{name}{at}")).collect());
        Member { names, program: file.clone(), ..Member::default() }
    }
}

/// Its error has a message and a hint.
fn project_file(path: &Path) -> Result<PathBuf, (String, String)> {
    if !path.is_dir() {
        return Ok(path.to_owned());
    }
    let (found, folder) = (project::projects_in(path), path.display());
    match &found[..] {
        [one] => Ok(one.strip_prefix(".").unwrap_or(one).to_owned()),
        [] if path.join("world.toml").is_file() => Err((
            format!("{folder} is a scenario, whose agents have bodies"),
            format!("run it with `mindwire run {folder}`"),
        )),
        [] => {
            let hint = match files::entries(path).unwrap_or_default().iter().find(|file| is_misnamed_project(file)) {
                Some(file) => format!("did you mean `{}`? If so, {}", file.display(), renaming(file)),
                None => "name a project, or agents as in `bob.asl alice.asl`".into(),
            };
            Err((format!("{folder} holds no .mas2j file"), hint))
        }
        several => {
            let names: Vec<_> = several.iter().map(|file| file.to_string_lossy()).collect();
            Err((format!("{folder} holds {} projects", names.len()), format!("name one of {}", names.join(", "))))
        }
    }
}
