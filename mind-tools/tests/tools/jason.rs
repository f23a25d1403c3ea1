//! Each folder of tests/agentspeak holds programs or a project, and what Jason 3.3.0 printed for them.

use std::fs;
use std::path::{Path, PathBuf};

use mind_tools::Agents;

fn entries(folder: &Path) -> Vec<PathBuf> {
    let mut entries: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    entries.sort();
    entries
}

#[test]
fn programs_print_what_jason_prints() {
    let folders = entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/agentspeak"));
    assert!(folders.len() >= 60);
    let mut differences = Vec::new();
    for folder in folders {
        let named = |wanted: &str| -> Vec<Agents> {
            let files = entries(&folder).into_iter().filter(|file| file.extension().is_some_and(|it| it == wanted));
            files.map(|file| file.to_str().unwrap().parse().unwrap()).collect()
        };
        let agents = Some(named("mas2j")).filter(|projects| !projects.is_empty()).unwrap_or_else(|| named("asl"));
        let (mut out, mut log) = (Vec::new(), Vec::new());
        mind_tools::exec(&agents, 1, &mut out, &mut log).unwrap();
        let (out, log) = (String::from_utf8(out).unwrap(), String::from_utf8(log).unwrap());
        let expected = fs::read_to_string(folder.join("expected.txt")).unwrap();
        if out != expected {
            differences.push(format!("{}\nexpected:\n{expected}printed:\n{out}logged:\n{log}", folder.display()));
        }
    }
    assert!(differences.is_empty(), "{} differ:\n{}", differences.len(), differences.join("\n"));
}
