//! The editor's side of things: unsaved text, URIs, and positions in UTF-16.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use lsp_types::{Position, Range, TextDocumentContentChangeEvent};
use mind_lang::ir::{Sources, Span};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::{files, project};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
const BOM: char = '\u{feff}';

struct Document {
    uri: String,
    version: Option<i32>,
    text: String,
}

/// The files that the editor has open, by [`files::identity`].
#[derive(Default)]
pub(super) struct Documents(BTreeMap<PathBuf, Document>);

impl Documents {
    pub fn open(&mut self, uri: String, version: Option<i32>, text: String) {
        self.0.insert(files::identity(path_of(&uri)), Document { uri, version, text: with_newlines(&text) });
    }

    pub fn change(&mut self, uri: &str, version: Option<i32>, changes: Vec<TextDocumentContentChangeEvent>) {
        let Some(document) = self.0.values_mut().find(|document| document.uri == uri) else { return };
        document.version = version;
        for change in changes {
            let lines = Lines::new(&document.text, 0);
            let (start, end) = change.range.map_or((0, document.text.len()), |range| {
                (lines.offset(range.start) as usize, lines.offset(range.end) as usize)
            });
            document.text.replace_range(start..end.max(start), &with_newlines(&change.text));
        }
    }

    pub fn close(&mut self, uri: &str) {
        self.0.retain(|_, document| document.uri != uri);
    }

    pub fn version(&self, uri: &str) -> Option<i32> {
        self.0.values().find(|document| document.uri == uri)?.version
    }

    /// The open programs, by the paths that the editor knows them under.
    pub fn programs(&self) -> impl Iterator<Item = PathBuf> {
        let is_other = |path: &PathBuf| {
            ["toml", "body", "story", project::ENDING].iter().any(|ending| files::has_ending(path, ending))
        };
        self.0.values().map(|document| path_of(&document.uri)).filter(move |path| !is_other(path))
    }

    pub fn read(&self, path: &str) -> Result<Vec<u8>, String> {
        self.0
            .get(&files::identity(path))
            .map_or_else(|| files::read_regular(path), |open| Ok(open.text.clone().into()))
    }

    /// For an open file, the very text that the editor sent, since it may compare them as text.
    pub fn uri(&self, path: impl AsRef<Path>) -> String {
        if let Some(open) = self.0.get(&files::identity(&path)) {
            return open.uri.clone();
        }
        let path = path.as_ref().to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
        let root = if path.starts_with('/') { "" } else { "/" };
        format!("file://{root}{}", utf8_percent_encode(&path, ESCAPED))
    }

    pub fn lines<'a>(&self, sources: &'a Sources, file: u32) -> Lines<'a> {
        let open = self.0.get(&files::identity(sources.name(file)));
        let marks = open.map_or(0, |open| open.text.chars().take_while(|c| *c == BOM).count());
        Lines::new(sources.text(file), marks as u32)
    }
}

/// Positions do not depend on how lines end.
fn with_newlines(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// A buffer that is no file gets a path in a folder that does not exist, so that nothing lies beside it.
pub(super) fn path_of(uri: &str) -> PathBuf {
    let Some(rest) = uri.strip_prefix("file:") else {
        return format!("/(unsaved)/(buffers)/(of the editor)/{}", utf8_percent_encode(uri, NON_ALPHANUMERIC)).into();
    };
    let local = ["//localhost/", "///"].iter().find_map(|host| rest.starts_with(host).then(|| &rest[host.len() - 1..]));
    let path = percent_decode_str(local.unwrap_or(rest)).decode_utf8_lossy();
    let has_drive = cfg!(windows) && path.starts_with('/') && path.as_bytes().get(2) == Some(&b':');
    path[usize::from(has_drive)..].into()
}

/// Turns offsets in a text into positions, and back. A position that is not in the text gives the nearest that is.
pub(super) struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
    /// Byte order marks that the editor counts in the first line, and that the text lacks.
    marks: u32,
}

impl<'a> Lines<'a> {
    fn new(text: &'a str, marks: u32) -> Lines<'a> {
        let starts = std::iter::once(0).chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Lines { text, starts, marks }
    }

    pub fn offset(&self, Position { line, character }: Position) -> u32 {
        let Some(&start) = self.starts.get(line as usize) else { return self.text.len() as u32 };
        let mut units = if line == 0 { self.marks } else { 0 };
        let is_before = |c: &char| {
            units += c.len_utf16() as u32;
            *c != '\n' && units <= character
        };
        (start + self.text[start..].chars().take_while(is_before).map(char::len_utf8).sum::<usize>()) as u32
    }

    fn position(&self, offset: u32) -> Position {
        let offset = self.text.floor_char_boundary(offset as usize);
        let line = self.starts.partition_point(|start| *start <= offset) - 1;
        let before = &self.text[self.starts[line]..offset];
        let units = if before.is_ascii() { before.len() } else { before.encode_utf16().count() };
        Position::new(line as u32, units as u32 + if line == 0 { self.marks } else { 0 })
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    pub fn text(&self, span: Span) -> &'a str {
        self.text.get(span.start as usize..span.end as usize).unwrap_or_default()
    }
}
