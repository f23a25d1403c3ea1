//! Source files, and places in them.

use codespan_reporting::files::{Files, SimpleFiles};
use serde::{Deserialize, Serialize};

/// A stretch of one source file, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Span {
    /// Which of the program's [`Sources`].
    pub file: u32,
    /// The first byte.
    pub start: u32,
    /// The byte after the last.
    pub end: u32,
}

impl Span {
    /// From the start of this span to the end of a later one.
    pub fn to(self, later: Span) -> Span {
        Span { end: later.end.max(self.end), ..self }
    }
}

/// The files that a program was made from, kept so that a fault at run time can show its line.
#[derive(Clone, Debug, Default)]
pub struct Sources {
    pub(crate) files: SimpleFiles<String, String>,
}

impl Sources {
    /// Adds a file, and gives its number.
    pub fn add(&mut self, name: &str, text: String) -> u32 {
        self.files.add(name.to_owned(), text) as u32
    }

    /// How many files there are.
    pub fn count(&self) -> u32 {
        (0..).take_while(|file| self.files.get(*file).is_ok()).count() as u32
    }

    /// A file's name.
    pub fn name(&self, file: u32) -> &str {
        self.files.get(file as usize).map_or("", |file| file.name())
    }

    /// A file's text.
    pub fn text(&self, file: u32) -> &str {
        self.files.get(file as usize).map_or("", |file| file.source())
    }

    /// The line on which a span begins, from 1.
    pub fn line(&self, span: Span) -> usize {
        self.files.line_index(span.file as usize, span.start as usize).map_or(0, |index| index + 1)
    }

    /// The line and the column of a byte, both from 1. Columns count characters.
    pub fn line_and_column(&self, file: u32, byte: u32) -> (usize, usize) {
        self.files.location(file as usize, byte as usize).map_or((0, 0), |at| (at.line_number, at.column_number))
    }

    /// `file:line`.
    pub fn place(&self, span: Span) -> String {
        format!("{}:{}", self.name(span.file), self.line(span))
    }
}

/// A file's bytes as text without a byte order mark, and with every line ending in `\n`.
///
/// # Errors
/// Says why, and on which line, if the file is not UTF-8.
pub fn decode(bytes: &[u8]) -> Result<String, String> {
    if bytes.starts_with(&[0xff, 0xfe])
        || bytes.starts_with(&[0xfe, 0xff])
        || bytes.iter().take(4).any(|byte| *byte == 0)
    {
        return Err("it is saved as UTF-16 or is not text; save it as UTF-8".to_owned());
    }
    let text = std::str::from_utf8(bytes).map_err(|error| {
        let line = 1 + bytes[..error.valid_up_to()].iter().filter(|byte| **byte == b'\n').count();
        format!("line {line} is not UTF-8 (Latin-1 or Windows-1252, perhaps); save it as UTF-8")
    })?;
    if u32::try_from(text.len()).is_err() {
        return Err("it is larger than 4 GiB".to_owned());
    }
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}
