//! Finds the file or folder that a path which leads nowhere was meant to name.

use std::path::{Path, PathBuf};

use mind_lang::Diagnostics;
use mind_lang::ir::nearest;

use crate::files;

/// Each suggestion lists folders, so only the first mistakes get one.
pub(crate) const MOST_SUGGESTIONS: usize = 20;

/// A hint for a path that was looked for in these folders, if it misses by capitals, a further ending or a slip.
pub(crate) fn hint(written: &Path, folders: impl IntoIterator<Item = impl AsRef<Path>>) -> Option<String> {
    let meant = folders.into_iter().find_map(|folder| meant(folder.as_ref(), written))?;
    let question = format!("did you mean `{}`?", meant.display());
    Some(match written.file_name().filter(|name| written.extension().is_some() && meant.file_stem() == Some(*name)) {
        Some(name) => format!("{question} Rename it to `{}`", name.display()),
        None => question,
    })
}

fn meant(folder: &Path, written: &Path) -> Option<PathBuf> {
    let mut meant = PathBuf::new();
    for part in written.components() {
        let here = folder.join(&meant);
        if here.join(part).exists() {
            meant.push(part);
        } else {
            meant.push(entry_like(&here, part.as_os_str().to_str()?)?);
        }
    }
    (meant != written).then_some(meant)
}

fn entry_like(folder: &Path, wanted: &str) -> Option<String> {
    let entries = files::entries(folder).ok()?;
    let names = || entries.iter().filter_map(|path| path.file_name()?.to_str());
    let wanted = wanted.to_lowercase();
    let (stem, ending) = split(&wanted);
    let is_same = |name: &str| name.to_lowercase() == wanted;
    let same = names().find(|name| is_same(name));
    let longer = || names().find(|name| !ending.is_empty() && is_same(split(name).0));
    let near = || {
        let stems = names().map(split).filter(|(_, own)| *own == ending).map(|(stem, _)| stem);
        nearest(stem, stems).filter(|_| stem.len() > 2).map(|near| format!("{near}{ending}"))
    };
    same.or_else(longer).map(str::to_owned).or_else(near)
}

/// A name's stem, and its ending with the dot.
fn split(name: &str) -> (&str, &str) {
    name.split_at(name.rfind('.').unwrap_or(name.len()))
}

/// Adds hints for a program and its includes where they were not found. The compiler cannot list folders.
pub(crate) fn add_hints(errors: &mut Diagnostics, program: &Path, folders: &[String]) {
    for error in errors.list.iter_mut().take(MOST_SUGGESTIONS) {
        let include = error.message.strip_prefix("cannot include ").and_then(|rest| rest.split_once(": "));
        let found = match (error.span, include) {
            (None, _) => hint(program, [""]),
            (Some(span), Some((written, _))) => {
                let includer = files::folder_of(Path::new(errors.sources.name(span.file))).to_owned();
                let above = files::folders_from(files::folder_of(program));
                let above = above.take(if written.contains(['/', '\\']) { 3 } else { 1 });
                let places: Vec<PathBuf> = folders.iter().map(PathBuf::from).chain([includer]).chain(above).collect();
                let written = PathBuf::from(written.replace('\\', "/"));
                if places.iter().any(|place| place.join(&written).exists()) { None } else { hint(&written, places) }
            }
            _ => None,
        };
        error.hint = found.or(error.hint.take());
    }
}
