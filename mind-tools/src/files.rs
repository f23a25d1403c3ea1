//! Finds and reads the files that a tool is given.

use std::io;
use std::path::{Path, PathBuf};

use mind_lang::{Diagnostics, Program};

pub(crate) fn read(path: &str) -> Result<Vec<u8>, String> {
    std::fs::read(path).map_err(|error| error.to_string())
}

pub(crate) fn compile(path: &Path) -> Result<Program, Diagnostics> {
    mind_lang::compile(&path.to_string_lossy(), &read)
}

/// Like [`read`], for a path that nobody typed: a pipe or a device might never end.
pub(crate) fn read_regular(path: &str) -> Result<Vec<u8>, String> {
    match std::fs::metadata(path) {
        Ok(metadata) if !metadata.is_file() => Err("it is not a regular file".to_owned()),
        _ => read(path),
    }
}

/// The same for every spelling of a file's path, also if the file is not saved yet.
pub(crate) fn identity(path: impl AsRef<Path>) -> PathBuf {
    let path = std::path::absolute(&path).unwrap_or_else(|_| path.as_ref().to_owned());
    let unsaved = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(unsaved).unwrap_or(path)
}

pub(crate) fn has_ending(path: &Path, ending: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending))
}

/// The folder that a file is in. That of a bare name is the empty path, so that names joined to it stay bare.
pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// A folder, and then each one above it without end.
pub(crate) fn folders_from(folder: &Path) -> impl Iterator<Item = PathBuf> {
    std::iter::successors(Some(folder.to_owned()), |folder| {
        Some(if folder.file_name().is_some() { folder_of(folder).to_owned() } else { folder.join("..") })
    })
}

/// What a folder holds, sorted. Hidden files are editors' locks and the like.
pub(crate) fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let listing = Path::new(".").join(folder).read_dir()?;
    let mut names = listing.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>()?;
    names.retain(|name| !name.to_string_lossy().starts_with('.'));
    names.sort();
    Ok(names.into_iter().map(|name| folder.join(name)).collect())
}

/// The programs directly in a folder. One that cannot be listed has none.
pub(crate) fn programs_in(folder: &Path) -> Vec<PathBuf> {
    entries(folder).unwrap_or_default().into_iter().filter(|path| has_ending(path, "asl") && path.is_file()).collect()
}
