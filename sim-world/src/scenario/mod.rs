//! Reads and checks `world.toml`.

mod actions;
mod cast;
mod crowd;
mod edit;
mod kinds;
mod manifest;
pub(crate) mod model;
mod orders;
pub(crate) mod phrase;
pub(crate) mod reader;
mod roles;
mod setting;
#[cfg(test)]
mod tests;

pub use edit::Edit;
pub(crate) use edit::Reach;

use crate::RunError;
use crate::game::Game;
use crate::trace::Trace;
use body_client::Manifest;
use codespan_reporting::diagnostic::{Diagnostic, Label};
use codespan_reporting::files::SimpleFile;
use codespan_reporting::term;
use model::Model;
use phrase::{Phrase, Scope};
use reader::{Complaint, Mistakes, Table};
use std::ops::Range;
use std::sync::Arc;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// The only version of the format so far.
const VERSION: i32 = 1;
/// Further mistakes are only counted.
const MOST_MISTAKES: usize = 20;

#[rustfmt::skip]
const KEYS: [&str; 20] = [
    "version", "about", "size", "tick_rate", "ends", "clicks", "day", "values", "obstacles", "ground", "bodies",
    "kinds", "actions", "percepts", "rules", "personalities", "agents", "objects", "orders", "crowd",
];

/// A world as its `world.toml` describes it, checked and ready to [`run`](crate::run).
#[derive(Clone, Debug)]
pub struct Scenario {
    pub(crate) model: Arc<Model>,
    /// The file's name and text, to be read again with other changes.
    source: Arc<(String, String)>,
    changes: Changes,
}

/// What a run asks for beside the file.
#[derive(Clone, Debug, Default)]
struct Changes {
    edits: Vec<Edit>,
    crowd: Option<usize>,
    until: Option<String>,
}

/// Every mistake in a `world.toml`, each with its line and cause. Ready to print.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct ScenarioError(String);

impl Scenario {
    /// Reads the content of a `world.toml`. The scenario is called `name`, and errors call the file `file`.
    pub fn parse(name: &str, file: &str, bytes: &[u8]) -> Result<Self, ScenarioError> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let text = str::from_utf8(bytes).map_err(|error| {
            let line = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
            ScenarioError(format!("error: {file}:{line}: this is not UTF-8 text; save the file as UTF-8"))
        })?;
        Self::read(name, Arc::new((file.to_owned(), text.to_owned())), Changes::default())
    }

    /// The same scenario, as if its file had these values. Of two edits of one key, the later holds.
    pub fn with_edits(&self, edits: &[Edit]) -> Result<Self, ScenarioError> {
        self.edited(&self.changes.edits, edits)
    }

    /// The same scenario with a save's edits before its own.
    pub(crate) fn after_edits(&self, earlier: &[Edit]) -> Result<Self, ScenarioError> {
        self.edited(earlier, &self.changes.edits)
    }

    fn edited(&self, earlier: &[Edit], later: &[Edit]) -> Result<Self, ScenarioError> {
        let mut edits: Vec<Edit> = Vec::new();
        for edit in earlier.iter().chain(later) {
            edits.retain(|other| other.key() != edit.key());
            edits.push(edit.clone());
        }
        if edits == self.changes.edits {
            Ok(self.clone())
        } else {
            self.with(Changes { edits, ..self.changes.clone() })
        }
    }

    /// The same scenario, whose runs end once this holds. It is a condition as in `world.toml`, which may also read the
    /// emotions of named agents: `rex.fear > 0.8`. Several may be joined by `|`, for any of them.
    pub fn until(&self, condition: &str) -> Result<Self, ScenarioError> {
        self.with(Changes { until: Some(condition.to_owned()), ..self.changes.clone() })
    }

    /// The same for two scenarios whose runs cannot differ, whichever edits led to them. It is not for storing.
    pub fn fingerprint(&self) -> u64 {
        let edits = format!("{:?}", self.model.edits);
        xxhash_rust::xxh3::xxh3_64(format!("{:?}", self.model).replacen(&edits, "", 1).as_bytes())
    }

    /// Whether a run can end by itself.
    pub fn ends(&self) -> bool {
        self.model.ends || self.changes.until.is_some()
    }

    /// Whether the size of its crowd was asked for, so that a save may not bring its own.
    pub(crate) fn is_sized(&self) -> bool {
        self.changes.crowd.is_some() || self.changes.edits.iter().any(|edit| edit.key() == "crowd.count")
    }

    /// The same scenario with `count` bodies of the kind `of` in its `crowd`, in a world of the same density.
    pub fn with_crowd(&self, of: &str, count: usize) -> Result<Self, ScenarioError> {
        let Model { name, kinds, .. } = &*self.model;
        let refusal = match self.model.crowd.map(|crowd| (&kinds[crowd.kind].name, crowd.most)) {
            None => format!("`{name}` has no crowd\nhint: its world.toml needs `crowd = {{ of = \"{of}\" }}`"),
            Some((kind, _)) if kind != of => format!("the crowd of `{name}` is of `{kind}`, not of `{of}`"),
            Some((_, most)) if !(1..=most).contains(&count) => {
                format!("the crowd of `{name}` can number from 1 to {most}, not {count}")
            }
            Some(_) => return self.with(Changes { crowd: Some(count), ..self.changes.clone() }),
        };
        Err(ScenarioError(refusal))
    }

    fn with(&self, changes: Changes) -> Result<Self, ScenarioError> {
        Self::read(&self.model.name, self.source.clone(), changes)
    }

    fn read(name: &str, source: Arc<(String, String)>, changes: Changes) -> Result<Self, ScenarioError> {
        let ((file, text), mistakes) = (&*source, Mistakes::default());
        let mut model = Model { name: name.to_owned(), edits: changes.edits.clone(), ..Model::default() };
        match DeTable::parse(text) {
            Ok(root) => {
                let mut root = Spanned::new(0..0, DeValue::Table(root.into_inner()));
                for (at, edit) in placed(text, &changes.edits) {
                    edit::apply(&mut root, edit, at).unwrap_or_else(|complaint| mistakes.note(at..at, complaint));
                }
                let root = root.get_ref().as_table().expect("no key is empty, so the root stays a table");
                read(Table::new(root, 0..0, &mistakes), changes.crowd, &mut model);
            }
            Err(error) => mistakes.note(error.span().unwrap_or(0..0), syntax(text, &error)),
        }
        let mistakes = mistakes.0.into_inner();
        if !mistakes.is_empty() {
            return Err(ScenarioError(render(file, text, &changes.edits, mistakes)));
        }
        if let Some(text) = &changes.until {
            let scope = Scope { emotions: true, ..Scope::default() };
            let until: Result<_, _> =
                text.split('|').map(|text| Phrase::parse(text, &scope, &mut model, Phrase::condition)).collect();
            model.until =
                until.map_err(|complaint| ScenarioError(format!("cannot run until `{text}`: {complaint}")))?;
        }
        Ok(Self { model: Arc::new(model), source, changes })
    }

    /// What each kind of body can do and perceive.
    pub fn manifests(&self) -> Vec<Manifest> {
        manifest::manifests(&self.model)
    }

    /// For `mindwire check`: an agent of each entry, with the goals that it will be given, and then a nameless one of
    /// each kind of body.
    #[doc(hidden)]
    pub fn cast(&self) -> Vec<body_client::Spawn> {
        roles::cast(&self.model)
    }

    /// For `mindwire check`: the classes that its things belong to.
    #[doc(hidden)]
    pub fn classes(&self) -> &[String] {
        &self.model.classes
    }

    /// For the fuzzer: plays so many ticks with no minds, in which rules fire and bodies sense.
    #[doc(hidden)]
    pub fn play_alone(&self, ticks: u64) -> Result<(), RunError> {
        let (mut game, mut layer) = Game::new(self, 0, Trace::new(None))?;
        for tick in 1..=ticks {
            game.tick(&mut layer);
            layer.take_frame(&mut game, tick, 0);
        }
        Ok(())
    }
}

/// Names are declared before the phrases that use them are read, so their order in the file does not matter.
fn read(root: Table, crowd: Option<usize>, model: &mut Model) {
    if !is_known_version(&root) {
        return;
    }
    let root = root.only(&KEYS);
    setting::read(&root, model);
    cast::read_personalities(&root, model);
    let kinds = kinds::declare(&root, model);
    crowd::read(&root, crowd, model);
    cast::read(&root, model);
    actions::read_actions(&root, model);
    kinds::complete(&root, &kinds, model);
    actions::read_percepts(&root, model);
    actions::read_rules(&root, model);
    orders::read(&root, model);
}

fn is_known_version(root: &Table) -> bool {
    let Some(item) = root.get("version") else {
        root.complain(Complaint::new("`version` is missing").hint(format!("begin with `version = {VERSION}`")));
        return true;
    };
    let other = item.whole(1..=i32::MAX).filter(|&version| version != VERSION);
    if let Some(version) = other {
        let message = format!("this file is of version {version}, and this program reads version {VERSION}");
        item.complain(Complaint::new(message).hint("a newer Mindwire is needed"));
    }
    other.is_none()
}

fn syntax(text: &str, error: &toml::de::Error) -> Complaint {
    let complaint = Complaint::new(error.message());
    let at = error.span().map_or(0, |span| span.start);
    let line = text.split_inclusive('\n').nth(text.bytes().take(at).filter(|&byte| byte == b'\n').count());
    match line.unwrap_or_default() {
        line if line.contains(['“', '”', '‘', '’']) => {
            complaint.hint("this line has curly quotes; use straight ones")
        }
        line if line.contains('\u{a0}') => complaint.hint("this line has a no-break space; use an ordinary one"),
        line if line.contains('\0') => complaint.hint("the file may be UTF-16; save it as UTF-8"),
        _ => complaint,
    }
}

/// Each edit with its first position, which is past the end of the file.
fn placed<'a>(text: &str, edits: &'a [Edit]) -> impl Iterator<Item = (usize, &'a Edit)> + use<'a> {
    edits.iter().scan(text.len() + 1, |next, edit| Some((std::mem::replace(next, *next + edit.width()), edit)))
}

fn render(file: &str, text: &str, edits: &[Edit], mut mistakes: Vec<(Range<usize>, Complaint)>) -> String {
    let edit_at = |position| placed(text, edits).take_while(|(at, _)| *at <= position).last().map(|(_, edit)| edit);
    // The file was right without the edits, so their own mistakes explain any in it.
    if mistakes.iter().any(|(span, _)| span.start > text.len()) {
        mistakes.retain(|(span, _)| span.start > text.len());
    }
    mistakes.sort_by_key(|(span, _)| span.start);
    mistakes.dedup();
    let source = SimpleFile::new(file, text);
    let mut out = String::new();
    for (span, complaint) in mistakes.iter().take(MOST_MISTAKES) {
        if let Some(edit) = edit_at(span.start) {
            out += &format!("error: cannot set `{edit}`: {complaint}\n");
            continue;
        }
        let Complaint { message, hint } = complaint;
        let notes = hint.iter().map(|hint| format!("hint: {hint}"));
        let diagnostic = Diagnostic::error()
            .with_message(message)
            .with_label(Label::primary((), span.clone()))
            .with_notes(notes.chain(edits.iter().map(|edit| format!("with `{edit}`"))).collect());
        if term::emit_to_string(&mut out, &term::Config::default(), &source, &diagnostic).is_err() {
            out += &format!("error: {file}: {message}\n");
        }
    }
    if mistakes.len() > MOST_MISTAKES {
        out += &format!("and {} more", mistakes.len() - MOST_MISTAKES);
    }
    out.trim_end().to_owned()
}
