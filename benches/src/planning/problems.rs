//! Finds the competition's problems.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub struct Domain {
    pub name: String,
    /// For each, the file of the domain and its own.
    pub problems: Vec<[PathBuf; 2]>,
}

/// Each folder that has problems, with the first so many of them by name.
pub fn domains(folder: &Path, most: usize) -> Result<Vec<Domain>> {
    let mut domains = Vec::new();
    for folder in listed(folder)?.into_iter().filter(|path| path.is_dir()) {
        let problems: Vec<_> = listed(&folder)?.into_iter().filter_map(with_domain).take(most).collect();
        let name = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        domains.extend((!problems.is_empty()).then_some(Domain { name, problems }));
    }
    ensure!(!domains.is_empty(), "no folder in {} has a domain and a problem", folder.display());
    Ok(domains)
}

fn listed(folder: &Path) -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
    let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.sort();
    Ok(paths)
}

/// A problem may have a domain of its own.
fn with_domain(problem: PathBuf) -> Option<[PathBuf; 2]> {
    let stem = problem.file_name()?.to_str()?.strip_suffix(".hddl").filter(|stem| !stem.ends_with("domain"))?;
    let domains = [format!("{stem}-domain.hddl"), "domain.hddl".into()].map(|name| problem.with_file_name(name));
    Some([domains.into_iter().find(|domain| domain.is_file())?, problem])
}
