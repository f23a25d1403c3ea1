//! The kinds of mind that a host offers: one for each `X.asl` of a folder.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use mind_lang::{Program, Term};

use crate::input::Reload;

type InternalAction = Arc<dyn Fn(&[Term]) -> Result<Vec<Vec<Term>>, String> + Send + Sync>;
type Read<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>, String>;

/// Every path that one compilation asked for, and what it got.
pub(crate) type Sources = BTreeMap<String, Result<Vec<u8>, String>>;

/// Compiled programs by name, shared by every world of a host.
#[derive(Clone)]
pub struct Minds {
    pub(crate) programs: BTreeMap<String, Arc<Program>>,
    /// What each was compiled from.
    pub(crate) versions: BTreeMap<String, Arc<Reload>>,
    pub(crate) loader: Loader,
    /// Set if they were read from a folder, which can be read again.
    pub(crate) origin: Option<Arc<Origin>>,
}

#[derive(Clone)]
pub(crate) struct Origin {
    pub files: Arc<dyn Files>,
    pub folder: PathBuf,
    /// Of each mind.
    pub sources: BTreeMap<String, Sources>,
}

/// Where programs are read from, if not from the disk: a game's packed files, for example.
pub trait Files: Send + Sync {
    /// The names of the files in a folder, without its subfolders.
    fn list(&self, folder: &Path) -> io::Result<Vec<String>>;

    /// A file's bytes, or why it cannot be read.
    fn read(&self, path: &str) -> Result<Vec<u8>, String>;
}

struct Disk;

impl Files for Disk {
    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        let mut names = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            names.extend((!entry.path().is_dir()).then(|| entry.file_name().to_string_lossy().into_owned()));
        }
        Ok(names)
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        // Reading a pipe or a device might never end.
        let is_file = fs::metadata(path).map_err(|error| error.to_string())?.is_file();
        if is_file { fs::read(path).map_err(|error| error.to_string()) } else { Err("it is not a file".into()) }
    }
}

/// Makes [`Minds`] whose programs may call Rust functions of yours.
#[derive(Clone, Default)]
pub struct Loader {
    pub(crate) internal_actions: BTreeMap<String, InternalAction>,
    source_depth: Option<usize>,
}

/// Why a folder gave no [`Minds`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The folder could not be listed.
    #[error("cannot read the folder `{}`: {cause}", folder.display())]
    Unreadable {
        /// As given.
        folder: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// There is no program in it.
    #[error("the folder `{}` has no .asl file", .0.display())]
    Empty(PathBuf),
    /// Every error of every program, each with its file, line and source.
    #[error("{0}")]
    Mistakes(String),
}

impl Minds {
    /// Compiles each `X.asl` in a folder as the mind `X`. Subfolders are left alone: put included files there.
    pub fn load(folder: &Path) -> Result<Minds, LoadError> {
        Loader::default().load(folder)
    }

    /// Like [`load`](Minds::load), for sources that are not on disk. `files` are the names in `folder`, and `read`
    /// gets their paths, and those of the files that they include.
    pub fn compile(
        folder: &Path,
        files: impl IntoIterator<Item = impl AsRef<str>>,
        read: &dyn Fn(&str) -> Result<Vec<u8>, String>,
    ) -> Result<Minds, LoadError> {
        Loader::default().compile(folder, files, read)
    }

    /// Like [`load`](Minds::load), for sources as text, each under its path: `dog.asl` is the mind `dog`, and
    /// `lib/tricks.asl` can be included.
    pub fn from_sources(sources: &BTreeMap<String, String>) -> Result<Minds, LoadError> {
        let read = |path: &str| {
            sources.get(path).map(|text| text.clone().into_bytes()).ok_or("it is not among the sources".into())
        };
        match Minds::compile("".as_ref(), sources.keys().filter(|path| !path.contains('/')), &read) {
            Err(LoadError::Empty(_)) => {
                Err(LoadError::Mistakes("no source has a name such as `dog.asl`, with no folder before it".into()))
            }
            compiled => compiled,
        }
    }

    /// For a world that brings its own.
    #[doc(hidden)]
    pub fn none(loader: Loader) -> Minds {
        Minds { programs: BTreeMap::new(), versions: BTreeMap::new(), loader, origin: None }
    }

    /// Their names, sorted.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.programs.keys().map(String::as_str)
    }
}

impl Loader {
    /// Lets programs call `name`, written as they write it: `geo.distance` or `.distance`.
    ///
    /// `action` gets the call's arguments, and gives the arguments of each solution, which are unified with them. No
    /// solution is failure, and an error is a fault with that message. Unless it is a pure function, runs will not
    /// repeat. If it is slow, only the calling world waits; if it panics, that world is quarantined.
    #[must_use]
    pub fn internal_action(
        mut self,
        name: &str,
        action: impl Fn(&[Term]) -> Result<Vec<Vec<Term>>, String> + Send + Sync + 'static,
    ) -> Loader {
        self.internal_actions.insert(name.into(), Arc::new(action));
        self
    }

    /// Lowers the limit of 256 on how deep a program's text may nest.
    #[must_use]
    pub fn source_depth(self, levels: usize) -> Loader {
        Loader { source_depth: Some(levels), ..self }
    }

    /// As [`Minds::load`].
    pub fn load(self, folder: &Path) -> Result<Minds, LoadError> {
        self.load_from(Disk, folder)
    }

    /// As [`Minds::load`], from a file system of the game's.
    pub fn load_from(self, files: impl Files + 'static, folder: &Path) -> Result<Minds, LoadError> {
        let names = names_in(&files, folder).map_err(|cause| LoadError::Unreadable { folder: folder.into(), cause })?;
        let (minds, sources) = self.compile_all(folder, names, &|path| files.read(path))?;
        let origin = Origin { files: Arc::new(files), folder: folder.into(), sources };
        Ok(Minds { origin: Some(Arc::new(origin)), ..minds })
    }

    /// As [`Minds::compile`].
    pub fn compile(
        self,
        folder: &Path,
        files: impl IntoIterator<Item = impl AsRef<str>>,
        read: &dyn Fn(&str) -> Result<Vec<u8>, String>,
    ) -> Result<Minds, LoadError> {
        let names = files.into_iter().filter_map(|file| mind_name(file.as_ref())).collect();
        Ok(self.compile_all(folder, names, read)?.0)
    }

    fn compile_all(
        self,
        folder: &Path,
        mut names: Vec<String>,
        read: Read,
    ) -> Result<(Minds, BTreeMap<String, Sources>), LoadError> {
        if names.is_empty() {
            return Err(LoadError::Empty(folder.into()));
        }
        names.sort();
        let (mut programs, mut all_sources, mut mistakes) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
        for name in names {
            let (program, sources) = self.compile_one(&path_of(folder, &name), read);
            all_sources.insert(name.clone(), sources);
            match program {
                Ok(program) => _ = programs.insert(name, program),
                Err(errors) => mistakes.push(errors),
            }
        }
        if !mistakes.is_empty() {
            return Err(LoadError::Mistakes(mistakes.join("\n\n")));
        }
        let versions =
            all_sources.iter().map(|(name, sources)| (name.clone(), version(folder, name, sources))).collect();
        Ok((Minds { programs, versions, loader: self, origin: None }, all_sources))
    }

    pub(crate) fn compile_one(&self, path: &str, read: Read) -> (Result<Arc<Program>, String>, Sources) {
        let sources = RefCell::new(Sources::new());
        let read = |path: &str| sources.borrow_mut().entry(path.into()).or_insert_with(|| read(path)).clone();
        let internal_actions: Vec<&str> = self.internal_actions.keys().map(String::as_str).collect();
        let program = mind_lang::ir::compile_within(path, &read, &internal_actions, self.source_depth);
        (program.map(Arc::new).map_err(|errors| errors.to_string().trim_end().into()), sources.into_inner())
    }
}

pub(crate) fn version(folder: &Path, mind: &str, sources: &Sources) -> Arc<Reload> {
    let files = sources.iter().filter_map(|(path, read)| Some((path.clone(), read.clone().ok()?))).collect();
    Arc::new(Reload { mind: mind.into(), path: path_of(folder, mind), files })
}

pub(crate) fn names_in(files: &dyn Files, folder: &Path) -> io::Result<Vec<String>> {
    Ok(files.list(folder)?.iter().filter_map(|file| mind_name(file)).collect())
}

pub(crate) fn path_of(folder: &Path, mind: &str) -> String {
    folder.join(format!("{mind}.asl")).to_string_lossy().into_owned()
}

/// Hidden files are editors' locks and the like, whatever they end in.
fn mind_name(file: &str) -> Option<String> {
    file.strip_suffix(".asl").filter(|_| !file.starts_with('.')).map(String::from)
}
