//! The files of `--save` and `--load`.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use sim_world::{Save, Scenario};
use tempfile::NamedTempFile;

pub fn read(path: &Path, scenario: &Scenario) -> Result<Save> {
    let read = || {
        if fs::metadata(path)?.is_dir() {
            bail!("it is a folder");
        }
        Ok(Save::read(scenario, &fs::read(path)?)?)
    };
    read().with_context(|| cannot_load(path))
}

pub fn cannot_load(path: &Path) -> String {
    format!("cannot load `{}`", path.display())
}

/// Where a save will go.
pub struct SaveFile(PathBuf);

impl SaveFile {
    /// Fails now, and not after a long run, if nothing can be written there.
    pub fn prepare(path: &Path) -> Result<SaveFile> {
        let prepare = || {
            // A link stays a link.
            let file = SaveFile(path.canonicalize().or_else(|_| std::path::absolute(path))?);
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
        };
        prepare().with_context(|| format!("cannot save to `{}`", path.display()))
    }

    /// The file has all of the old save or all of the new, whenever the program or the machine stops.
    pub fn write(&self, save: &[u8]) -> io::Result<()> {
        let write = || {
            let mut draft = self.draft()?;
            draft.as_file_mut().write_all(save)?;
            draft.as_file().sync_all()?;
            draft.persist(&self.0).map(drop).map_err(io::Error::from)
        };
        write().map_err(|error| io::Error::other(format!("cannot write `{}`: {error}", self.0.display())))?;
        tracing::info!("saved the world to `{}`", self.0.display());
        Ok(())
    }

    fn draft(&self) -> io::Result<NamedTempFile> {
        let create = |path: &Path| fs::File::create_new(path);
        tempfile::Builder::new().prefix(".mindwire-save-").make_in(self.0.parent().unwrap_or(&self.0), create)
    }
}
