//! `mindwire new`: a small scenario to start from.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const FILES: [(&str, &str); 3] = [
    ("world.toml", include_str!("world.toml")),
    ("gardener.asl", include_str!("gardener.asl")),
    ("thirst.story", include_str!("thirst.story")),
];

/// Writes a world, a mind and a story into a folder, which is made if need be. Gives their paths.
///
/// # Errors
/// If one of the files is there already, or cannot be written. None of the others is left behind then.
pub fn new(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let paths = FILES.map(|(name, _)| folder.join(name));
    if let Some(path) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        let message = format!("{} is there already, so nothing was written; name another folder", path.display());
        return Err(io::Error::new(io::ErrorKind::AlreadyExists, message));
    }
    let explain = |what: &str, path: &Path, error: io::Error| {
        io::Error::new(error.kind(), format!("cannot {what} {}: {error}", path.display()))
    };
    fs::create_dir_all(folder).map_err(|error| explain("make the folder", folder, error))?;
    let mut made = Vec::new();
    for (path, (_, text)) in paths.iter().zip(FILES) {
        let written = File::create_new(path).and_then(|mut file| {
            made.push(path.clone());
            file.write_all(text.as_bytes())
        });
        if let Err(error) = written {
            made.iter().for_each(|own| drop(fs::remove_file(own)));
            return Err(explain("write", path, error));
        }
    }
    Ok(made)
}
