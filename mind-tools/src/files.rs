//! Finds and reads the files that a tool is given.

use std::path::Path;

use mind_lang::{Diagnostics, Program};

pub(crate) fn read(path: &str) -> Result<Vec<u8>, String> {
    std::fs::read(path).map_err(|error| error.to_string())
}

pub(crate) fn compile(path: &Path) -> Result<Program, Diagnostics> {
    mind_lang::compile(&path.to_string_lossy(), &read)
}
