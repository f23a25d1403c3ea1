//! The kinds of mind that a server offers: one for each `X.asl` of a folder.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use mind_lang::Program;

/// Compiled programs by name, shared by every world of a server.
#[derive(Clone)]
pub struct Minds {
    pub(crate) programs: BTreeMap<String, Arc<Program>>,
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
        let unreadable = |cause| LoadError::Unreadable { folder: folder.into(), cause };
        let mut files = Vec::new();
        for entry in fs::read_dir(folder).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            if !entry.path().is_dir() {
                files.push(entry.file_name().to_string_lossy().into_owned());
            }
        }
        Minds::compile(folder, files, &|path| fs::read(path).map_err(|error| error.to_string()))
    }

    /// Like [`load`](Minds::load), for sources that are not on disk. `files` are the names in `folder`, and `read`
    /// gets their paths, and those of the files that they include.
    pub fn compile(
        folder: &Path,
        files: impl IntoIterator<Item = impl AsRef<str>>,
        read: &dyn Fn(&str) -> Result<Vec<u8>, String>,
    ) -> Result<Minds, LoadError> {
        let mut names: Vec<String> = files.into_iter().filter_map(|file| mind_name(file.as_ref())).collect();
        names.sort();
        let (mut programs, mut mistakes) = (BTreeMap::new(), Vec::new());
        for name in names {
            match mind_lang::compile(&folder.join(format!("{name}.asl")).to_string_lossy(), read) {
                Ok(program) => drop(programs.insert(name, Arc::new(program))),
                Err(diagnostics) => mistakes.push(diagnostics.to_string().trim_end().to_owned()),
            }
        }
        if !mistakes.is_empty() {
            return Err(LoadError::Mistakes(mistakes.join("\n\n")));
        }
        if programs.is_empty() {
            return Err(LoadError::Empty(folder.into()));
        }
        Ok(Minds { programs })
    }

    /// Their names, sorted.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.programs.keys().map(String::as_str)
    }
}

/// Hidden files are editors' locks and the like, whatever they end in.
fn mind_name(file: &str) -> Option<String> {
    file.strip_suffix(".asl").filter(|_| !file.starts_with('.')).map(String::from)
}
