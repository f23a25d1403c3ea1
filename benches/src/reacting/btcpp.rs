//! Compiles our player for BehaviorTree.CPP against an installed copy of that library.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::process;

/// Gives the program, which it puts into `folder`.
pub fn compile(prefix: Option<&Path>, folder: &Path) -> Result<PathBuf> {
    let prefix = std::path::absolute(prefix.context("it is not set")?)?;
    let header = prefix.join("include/behaviortree_cpp/bt_factory.h");
    ensure!(header.is_file(), "there is no {}", header.display());
    let (source, program) = (folder.join("btcpp.cc"), folder.join("btcpp"));
    fs::write(&source, include_str!("btcpp.cc"))?;
    let mut compiler = Command::new(env::var_os("CXX").unwrap_or("c++".into()));
    compiler.args(["-std=c++17", "-O3", "-DNDEBUG", "-pthread", "-I"]).arg(prefix.join("include"));
    compiler.arg(source).arg("-o").arg(&program);
    for libraries in ["lib", "lib64"].map(|name| prefix.join(name)) {
        compiler.arg("-L").arg(&libraries).args(["-Xlinker", "-rpath", "-Xlinker"]).arg(&libraries);
    }
    process::run(compiler.args(["-lbehaviortree_cpp", "-ldl"]))?;
    // With no input it ends at once, if the library loads.
    process::run(&mut Command::new(&program))?;
    Ok(program)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_library_is_named() {
        let folder = tempfile::tempdir().unwrap();
        let why = |prefix| compile(prefix, folder.path()).unwrap_err().to_string();
        assert_eq!(why(None), "it is not set");
        assert!(why(Some(folder.path())).ends_with("bt_factory.h"));
    }
}
