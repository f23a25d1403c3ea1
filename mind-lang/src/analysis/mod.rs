//! What an author's tools know about a program, even one with errors: its warnings and its symbols.
//!
//! This is for Mindwire's own crates, and no part of the stable API.

mod lint;
mod mention;
mod outline;
mod place;
mod symbols;

pub use lint::{Action, Lint, Partners, Silence, Surroundings};
pub use outline::{Declaration, Declared};
pub use place::Place;
pub use symbols::{Symbol, Typing};

use crate::compile::{Draft, draft};
use crate::diagnostic::Diagnostic;
use crate::program::{Options, Program};
use crate::source::Sources;
use crate::syntax::Item;
use crate::term::Trigger;
use mention::Role;
use outline::Lexed;

/// The name and arity of a belief, a goal or an action.
pub type Signature = (String, usize);

/// A program as it is written now.
pub struct Analysis {
    draft: Draft,
    /// The declarations of each file.
    outlines: Vec<Vec<Declaration>>,
    /// The host's internal actions.
    registered: Vec<String>,
}

impl Analysis {
    /// Reads a program as [`compile_with`](crate::compile_with) does, and keeps whatever can be read.
    pub fn new(path: &str, read: &dyn Fn(&str) -> Result<Vec<u8>, String>, internal_actions: &[&str]) -> Analysis {
        Analysis::under(path, read, internal_actions, Options::default())
    }

    /// Like [`Analysis::new`], for a program of a Jason project.
    pub fn under(
        path: &str,
        read: &dyn Fn(&str) -> Result<Vec<u8>, String>,
        internal_actions: &[&str],
        options: Options,
    ) -> Analysis {
        let draft = draft(path, read, internal_actions, options);
        let sources = &draft.program.code.sources;
        let outlines = (0..sources.count()).map(|file| Lexed::new(file, sources.text(file)).outline()).collect();
        Analysis { draft, outlines, registered: internal_actions.iter().map(|name| (*name).to_owned()).collect() }
    }

    /// What could be compiled. It is for looking at, and must never run.
    pub fn program(&self) -> &Program {
        &self.draft.program
    }

    /// Its files, and perhaps the library.
    pub fn sources(&self) -> &Sources {
        &self.draft.program.code.sources
    }

    /// The number and path of the main file, and of each one that it includes.
    pub fn files(&self) -> impl Iterator<Item = (u32, &str)> {
        (0..self.draft.files).map(|file| (file, self.sources().name(file)))
    }

    /// What stops it from running.
    pub fn errors(&self) -> &[Diagnostic] {
        &self.draft.errors
    }

    /// What will probably bite.
    pub fn warnings(&self, surroundings: &Surroundings) -> Vec<Diagnostic> {
        lint::warnings(self, surroundings)
    }

    /// The beliefs that it may tell other agents.
    pub fn told(&self) -> Vec<Signature> {
        self.mentioned(&[Role::Sent])
    }

    /// The beliefs that it has, adds or can answer for.
    pub fn believed(&self) -> Vec<Signature> {
        self.mentioned(&[Role::Believed, Role::Handled(Trigger::Test)])
    }

    /// The goals that it has plans for.
    pub fn goals(&self) -> Vec<Signature> {
        self.mentioned(&[Role::Handled(Trigger::Achieve)])
    }

    /// The names in its plans for `kqml_received`, any of which may be a performative of its own.
    pub fn performatives(&self) -> Vec<String> {
        lint::own_performatives(&self.draft.items).map(str::to_owned).collect()
    }

    fn mentioned(&self, roles: &[Role]) -> Vec<Signature> {
        let mentions = mention::all(&self.draft.items).into_iter().filter(|mention| roles.contains(&mention.role));
        mentions.map(|mention| (mention.node.name().to_owned(), mention.node.args().len())).collect()
    }

    /// Its joint behaviors, each with the path of the file that it is written in.
    pub fn joints(&self) -> Vec<(Signature, &str)> {
        let heads = self.draft.items.iter().filter_map(|item| match item {
            Item::Behavior(own) if !own.roles.is_empty() => own.trigger.as_ref()?.args().first(),
            _ => None,
        });
        heads.map(|head| ((head.name().to_owned(), head.args().len()), self.sources().name(head.span.file))).collect()
    }

    /// A file's declarations in written order, the broken ones too.
    pub fn outline(&self, file: u32) -> &[Declaration] {
        self.outlines.get(file as usize).map_or(&[], Vec::as_slice)
    }

    /// The declaration that a position is in, or follows.
    fn declaration_at(&self, file: u32, offset: u32) -> Option<&Declaration> {
        let outline = self.outline(file);
        outline[..outline.partition_point(|declaration| declaration.span.start <= offset)].last()
    }
}
