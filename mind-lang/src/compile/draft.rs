//! Compiling for an author's tools, which go on with whatever could be read.

use super::{Compiler, Read};
use crate::diagnostic::Diagnostic;
use crate::program::{Options, Program};
use crate::source::Span;
use crate::syntax::Item;

/// A program that may have errors. It is for looking at, and must never run.
pub(crate) struct Draft {
    pub program: Program,
    pub errors: Vec<Diagnostic>,
    /// What the author wrote, with the items of includes in their places.
    pub items: Vec<Item>,
    /// Each include, and the file that it found.
    pub includes: Vec<(Span, Option<u32>)>,
    /// How many of the sources are the author's. The library comes after them.
    pub files: u32,
}

pub(crate) fn draft(path: &str, read: Read, internal_actions: &[&str], options: Options) -> Draft {
    let mut compiler = Compiler { written: Some(Vec::new()), ..Compiler::new(internal_actions, options) };
    compiler.main_file(path, read);
    let (written, files) = (compiler.written.take().unwrap_or_default(), compiler.code.sources.count());
    compiler.link_library();
    compiler.check_felt();
    let files_after = written.iter().skip(1).map(|(_, before)| *before).chain([files]);
    let includes = written.iter().zip(files_after).filter_map(|((item, before), after)| match item {
        Item::Include { span, .. } => Some((*span, (after > *before).then_some(*before))),
        _ => None,
    });
    Draft {
        includes: includes.collect(),
        items: written.into_iter().map(|(item, _)| item).collect(),
        program: Program { code: compiler.code },
        errors: compiler.errors,
        files,
    }
}
