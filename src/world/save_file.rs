//! The files of `--save` and `--load`.

use std::fs;
use std::io;
use std::path::Path;

use anyhow::{Context, Result, bail};
use sim_world::{Save, Scenario};

use crate::output::Output;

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

/// What takes the save when the run ends.
pub fn keeper(path: &Path) -> Result<impl FnOnce(&[u8]) -> io::Result<()> + use<>> {
    let file = Output::prepare(path).with_context(|| format!("cannot save to `{}`", path.display()))?;
    Ok(move |save: &[u8]| file.write(save).map(|()| tracing::info!("saved the world to `{}`", file.path().display())))
}
