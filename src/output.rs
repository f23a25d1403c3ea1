//! A file that is written whole: a save, a summary, a table or a plot.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tempfile::NamedTempFile;

/// Where something will go.
pub struct Output(PathBuf);

impl Output {
    /// Fails now, and not after a long run, if nothing can be written there.
    pub fn prepare(path: &Path) -> Result<Output> {
        // A link stays a link.
        let file = Output(path.canonicalize().or_else(|_| std::path::absolute(path))?);
        let ends_as_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        if ends_as_folder || file.0.metadata().is_ok_and(|there| !there.is_file()) {
            bail!("it is not a plain file");
        }
        if let Some(folder) = file.0.parent().filter(|folder| !folder.is_dir()) {
            bail!("there is no folder `{}`", folder.display());
        }
        // Said plainly, where the draft's error would name a file that the user has never heard of.
        file.draft().map_err(|error| io::Error::from(error.kind()))?;
        Ok(file)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The file has all of the old content or all of the new, whenever the program or the machine stops.
    pub fn write(&self, content: &[u8]) -> io::Result<()> {
        self.explained(|| {
            let mut draft = self.draft()?;
            draft.as_file_mut().write_all(content)?;
            draft.as_file().sync_all()?;
            draft.persist(&self.0).map(drop).map_err(io::Error::from)
        })
    }

    /// Adds to what was [written](Output::write).
    pub fn append(&self, content: &[u8]) -> io::Result<()> {
        self.explained(|| fs::File::options().append(true).open(&self.0)?.write_all(content))
    }

    fn explained(&self, work: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        work().map_err(|error| io::Error::other(format!("cannot write `{}`: {error}", self.0.display())))
    }

    fn draft(&self) -> io::Result<NamedTempFile> {
        let create = |path: &Path| fs::File::create_new(path);
        tempfile::Builder::new().prefix(".mindwire-").make_in(self.0.parent().unwrap_or(&self.0), create)
    }
}

/// For a flag that may be left out.
pub fn prepare(what: &str, path: Option<&Path>) -> Result<Option<Output>> {
    let at =
        |path: &Path| Output::prepare(path).with_context(|| format!("cannot write the {what} to `{}`", path.display()));
    path.map(at).transpose()
}

/// Refuses two of a command's files that are one. The first `shared` of them may be.
pub fn check_distinct(files: &[(&str, &Option<PathBuf>)], shared: usize) -> Result<()> {
    let real = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    for (place, (what, path)) in files.iter().enumerate().skip(shared) {
        let Some(path) = path else { continue };
        let is_taken = |other: &PathBuf| other == path || real(other).is_some_and(|other| Some(other) == real(path));
        if let Some((other, _)) = files[..place].iter().find(|(_, other)| other.as_ref().is_some_and(is_taken)) {
            bail!("the {what} would overwrite the {other} `{}`", path.display());
        }
    }
    Ok(())
}
