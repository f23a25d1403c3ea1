//! Finds a scenario: a folder, or one that is built in.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use include_dir::{Dir, include_dir};
use mind_server::Minds;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/scenarios");

const DEFAULT: &str = "dog-world";
const WORLD_FILE: &str = "world.toml";

/// Where a scenario's files are.
pub enum Source {
    Folder(PathBuf),
    BuiltIn(&'static Dir<'static>),
}

impl Source {
    /// A folder with a world.toml wins over a built-in of the same name: it is most likely an edited copy.
    pub fn find(scenario: Option<&Path>) -> Result<Source> {
        let Some(path) = scenario else {
            return Source::built_in(Path::new(DEFAULT)).context("this build lacks the default scenario");
        };
        if path.ends_with(WORLD_FILE) && path.is_file() {
            let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
            return Ok(Source::Folder(folder.into()));
        }
        if path.join(WORLD_FILE).exists() {
            return Ok(Source::Folder(path.into()));
        }
        if let Some(source) = Source::built_in(path) {
            return Ok(source);
        }
        match fs::read_dir(path) {
            Ok(_) => bail!("the folder `{}` has no {WORLD_FILE}", path.display()),
            Err(_) if path.is_file() => bail!("`{}` is a file, and a scenario is a folder", path.display()),
            Err(error) if error.kind() == std::io::ErrorKind::NotFound => Err(unknown(path)),
            Err(error) => Err(error).with_context(|| format!("cannot read the folder `{}`", path.display())),
        }
    }

    fn built_in(name: &Path) -> Option<Source> {
        built_ins().find(|folder| folder.path() == name).map(Source::BuiltIn)
    }

    pub fn world(&self) -> Result<sim_world::Scenario> {
        let folder = self.folder();
        let file = folder.join(WORLD_FILE);
        let bytes = self.read(&file).map_err(|cause| anyhow!("cannot read `{}`: {cause}", file.display()))?;
        // `.` has no name of its own.
        let named = if folder.file_name().is_some() { folder.into() } else { folder.canonicalize()? };
        let name = named.file_name().map_or("world".into(), |name| name.to_string_lossy());
        Ok(sim_world::Scenario::parse(&name, &file.to_string_lossy(), &bytes)?)
    }

    /// Tells the mistakes in both.
    pub fn both(&self) -> Result<(sim_world::Scenario, Minds)> {
        match (self.world(), self.minds()) {
            (Err(in_world), Err(in_minds)) => {
                crate::process::exit_code(Err(in_world));
                Err(in_minds)
            }
            (scenario, minds) => Ok((scenario?, minds?)),
        }
    }

    pub fn minds(&self) -> Result<Minds> {
        Ok(match self {
            Source::Folder(folder) => Minds::load(folder)?,
            Source::BuiltIn(folder) => {
                let files = folder.files().filter_map(|file| file.path().file_name()?.to_str());
                Minds::compile(folder.path(), files, &|path| self.read(Path::new(path)))?
            }
        })
    }

    fn folder(&self) -> &Path {
        match self {
            Source::Folder(folder) => folder,
            Source::BuiltIn(folder) => folder.path(),
        }
    }

    fn read(&self, path: &Path) -> Result<Vec<u8>, String> {
        match self {
            Source::Folder(_) => fs::read(path).map_err(|error| error.to_string()),
            Source::BuiltIn(_) => {
                BUILT_IN.get_file(path).map(|file| file.contents().to_vec()).ok_or("no such built-in file".into())
            }
        }
    }
}

fn built_ins() -> impl Iterator<Item = &'static Dir<'static>> {
    BUILT_IN.dirs().filter(|folder| folder.contains(folder.path().join(WORLD_FILE)))
}

fn unknown(path: &Path) -> anyhow::Error {
    let names: Vec<&str> = built_ins().filter_map(|folder| folder.path().to_str()).collect();
    let wrong = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let begun = || names.iter().find(|name| !wrong.is_empty() && name.starts_with(&wrong));
    let hint = match mind_lang::ir::nearest(&wrong, &names).or_else(begun) {
        Some(name) => format!("did you mean `{name}`?"),
        None => format!("the built-in scenarios are: {}", names.join(", ")),
    };
    anyhow!("there is no folder or built-in scenario `{}`\nhint: {hint}", path.display())
}
