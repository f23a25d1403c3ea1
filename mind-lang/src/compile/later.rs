//! Files that a running agent asks for, with `.include` or `.create_agent`.

use super::{Compiler, MAX_INCLUDES, Read, join};
use crate::lexer::{self, Token};
use crate::program::{Code, Program};
use crate::source::decode;

/// A running agent's request for a file.
pub struct Later<'a> {
    /// The program whose step asks.
    pub asker: &'a Code,
    /// Which of its files that step is in.
    pub file: u32,
    /// The name as written.
    pub written: &'a str,
    /// Gives the files that were not read ahead.
    pub read: Read<'a>,
}

impl Later<'_> {
    fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        let ahead = self.asker.read_ahead.iter().find(|(known, _)| known == path);
        ahead.map_or_else(|| (self.read)(path), |(_, bytes)| Ok(bytes.clone()))
    }

    /// The file's path and text.
    ///
    /// # Errors
    /// Why it cannot be read.
    pub fn find(&self) -> Result<(String, String), String> {
        let beside = [self.file, 0].map(|file| self.asker.sources.name(file));
        find(self.written, &self.asker.options.folders, beside, &|path| self.read(path))
            .and_then(|(path, bytes)| Ok((path, decode(&bytes)?)))
            .map_err(|why| format!("cannot read {}: {why}", self.written))
    }

    /// Compiles what [`Later::find`] found. `serial` is new each time, and keeps local namespaces apart.
    ///
    /// # Errors
    /// Every error of the file, each with its place.
    pub fn compile(
        &self,
        (path, text): (String, String),
        namespace: Option<String>,
        serial: u32,
        internal_actions: &[&str],
    ) -> Result<Program, String> {
        let locals_mark = serial % (1 << 20) * 2 * MAX_INCLUDES as u32;
        let mut compiler = Compiler { locals_mark, ..Compiler::new(internal_actions, self.asker.options.clone()) };
        compiler.file(&path, text, namespace, &mut Vec::new(), &|path| self.read(path));
        compiler.read_ahead(&|path| self.read(path));
        compiler.link_library();
        compiler.finish().map_err(|errors| format!("{path} has errors\n{errors}"))
    }
}

/// Looks in a project's folders, beside the file that asks, beside the main file, and then up to two folders above
/// that, where the root of a Jason project with a `src/agt` folder is.
pub(super) fn find(
    written: &str,
    folders: &[String],
    [asker, main]: [&str; 2],
    read: Read,
) -> Result<(String, Vec<u8>), String> {
    let attempt = |path: String| read(&path).map(|bytes| (path, bytes));
    if let Some(found) = folders.iter().find_map(|folder| attempt(join(folder, written)).ok()) {
        return Ok(found);
    }
    attempt(join(asker, written)).or_else(|why| {
        let above = if written.contains(['/', '\\']) { &["", "../", "../../"][..] } else { &[""] };
        above.iter().find_map(|up| attempt(join(main, &format!("{up}{written}"))).ok()).ok_or(why)
    })
}

impl Compiler<'_> {
    /// Keeps every file that a string names, and those that they name, as the engine cannot read any.
    pub(super) fn read_ahead(&mut self, read: Read) {
        let sources = &self.code.sources;
        let mut pending: Vec<(String, String)> =
            (0..sources.count()).map(|file| (sources.name(file).to_owned(), sources.text(file).to_owned())).collect();
        if !pending.iter().any(|(_, text)| text.contains(".create_agent") || text.contains(".include")) {
            return;
        }
        let kept = &mut self.code.read_ahead;
        while let Some((asker, text)) = pending.pop() {
            for (token, _) in lexer::tokens(0, &text) {
                if let Token::String(written) = token
                    && written.ends_with(".asl")
                    && kept.len() < MAX_INCLUDES
                    && let Ok((path, bytes)) =
                        find(&written, &self.code.options.folders, [&asker, sources.name(0)], read)
                    && !kept.iter().any(|(known, _)| *known == path)
                {
                    pending.extend(decode(&bytes).map(|text| (path.clone(), text)));
                    kept.push((path, bytes));
                }
            }
        }
    }
}
