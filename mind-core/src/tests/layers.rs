//! The shape of this crate, read from its source.

#![expect(clippy::disallowed_methods, reason = "it reads the crate's source")]

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use regex_lite::Regex;

/// Each module may import only those before it.
const MODULES: [&str; 23] = [
    "frame",
    "settings",
    "words",
    "fault",
    "audit",
    "rare",
    "shift",
    "cache",
    "weight",
    "pack",
    "beliefs",
    "effect",
    "shared",
    "query",
    "intentions",
    "body",
    "behaviors",
    "emotions",
    "lookahead",
    "explain",
    "agent",
    "patch",
    "world",
];

/// Each file below a folder, by its path within the crate, with its code.
fn sources(folder: &Path, path: &[String]) -> Vec<(Vec<String>, String)> {
    let mut found = Vec::new();
    for entry in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let path = [path, &[entry.file_stem().unwrap().to_str().unwrap().to_owned()]].concat();
        match &path[0][..] {
            "tests" | "lib" => {}
            _ if entry.is_dir() => found.extend(sources(&entry, &path)),
            _ if entry.extension().is_some_and(|it| it != "rs") => {}
            _ => {
                let text = std::fs::read_to_string(entry).unwrap();
                found.push((
                    path,
                    text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n"),
                ));
            }
        }
    }
    found
}

fn own_sources() -> Vec<(Vec<String>, String)> {
    sources(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), &[])
}

/// What a file names from the crate's root that is no module before its own. A list in braces there counts as such.
fn forward_imports(path: &[String], code: &str) -> Vec<String> {
    let rank = |module: &str| MODULES.iter().position(|known| *known == module);
    let own = rank(&path[0]).unwrap_or_else(|| panic!("`{}` has no place among the modules", path[0]));
    let depth = path.iter().filter(|part| *part != "mod").count();
    let code = code.split("#[cfg(test)]\nmod tests").next().unwrap();
    let from_root = Regex::new(&format!(r"(?:\bcrate::|(?:super::){{{depth}}})(\w*)")).unwrap();
    let named = from_root.captures_iter(code).map(|found| found[1].to_owned());
    named.filter(|module| rank(module).is_none_or(|other| other > own)).collect()
}

#[test]
fn no_module_imports_one_that_stands_after_it() {
    let sources = own_sources();
    assert_eq!(sources.iter().map(|(path, _)| &path[0][..]).collect::<BTreeSet<_>>(), MODULES.into());
    for (path, code) in sources {
        assert_eq!(forward_imports(&path, &code), [""; 0], "in {}", path.join("/"));
    }
}

#[test]
fn an_import_of_a_later_module_is_found_however_it_is_written() {
    let path = ["body", "arbiter"].map(str::to_owned);
    for code in
        ["use crate::behaviors::Running;", "super::super::world::step()", "use crate::{world, query};", "crate::World"]
    {
        assert_eq!(forward_imports(&path, code).len(), 1, "{code}");
    }
    assert_eq!(forward_imports(&path, "use crate::intentions::Mind; use super::actions;"), [""; 0]);
}

#[test]
fn no_type_has_its_methods_in_more_than_a_dozen_files() {
    let heading = Regex::new(r"(?m)^impl(?:<.*?>+)? (?:.* for )?(?:\w+::)*(\w+)(?:<.*>)? \{").unwrap();
    let mut files: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (path, code) in own_sources() {
        heading
            .captures_iter(&code)
            .for_each(|found| _ = files.entry(found[1].to_owned()).or_default().insert(path.join("/")));
    }
    assert!(["Mind", "Query", "Agent", "World"].iter().all(|name| files[*name].len() > 1));
    files.retain(|_, files| files.len() > 12);
    assert_eq!(files, BTreeMap::new());
}
