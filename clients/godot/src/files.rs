//! Programs as Godot has them: in the project's folder, or packed into an export.

use std::io;
use std::path::Path;

use body_client::{Files, LoadError, Loader, Minds};
use godot::classes::{ClassDb, FileAccess};
use godot::prelude::*;

struct Resources;

impl Files for Resources {
    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        let folder = [folder.display().to_string().to_variant()];
        let ask = |question: &str| ClassDb::singleton().class_call_static("DirAccess", question, &folder);
        if !ask("dir_exists_absolute").booleanize() {
            return Err(io::ErrorKind::NotFound.into());
        }
        Ok(ask("get_files_at").to::<PackedStringArray>().as_slice().iter().map(String::from).collect())
    }

    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        if FileAccess::file_exists(path) {
            Ok(FileAccess::get_file_as_bytes(path).to_vec())
        } else {
            Err("there is no such file".into())
        }
    }
}

pub fn load_minds(folder: &str) -> Result<Minds, LoadError> {
    // With a slash at its end, a path is joined alike on every system.
    let folder = if folder.ends_with('/') { folder.to_owned() } else { format!("{folder}/") };
    Loader::default().load_from(Resources, folder.as_ref())
}
