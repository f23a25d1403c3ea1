//! Reads the words, strings and signs of a project file, and skips the space and comments between them.

use mind_lang::ir::{Diagnostic, Span};

use crate::lines::Parsed;

/// A name, a number, a path, or what stands between the quotes of a string.
pub(super) struct Word {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    file: u32,
    text: &'a str,
    /// Where the next thing begins.
    at: usize,
    /// Where the last one ended.
    end: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(file: u32, text: &'a str) -> Cursor<'a> {
        let mut cursor = Cursor { file, text, at: 0, end: 0 };
        cursor.take(0);
        cursor
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn span(&self, start: usize, length: usize) -> Span {
        Span { file: self.file, start: start as u32, end: (start + length) as u32 }
    }

    fn take(&mut self, length: usize) -> Word {
        let word = Word { text: self.rest()[..length].to_owned(), span: self.span(self.at, length) };
        self.end = self.at + length;
        let mut rest = &self.text[self.end..];
        loop {
            rest = rest.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{1a}'));
            if rest.starts_with("//") {
                rest = rest.split_once('\n').map_or("", |(_, after)| after);
            } else if let Some((_, after)) = rest.strip_prefix("/*").and_then(|comment| comment.split_once("*/")) {
                rest = after;
            } else {
                self.at = self.text.len() - rest.len();
                return word;
            }
        }
    }

    pub fn is_at_end(&self) -> bool {
        self.rest().is_empty()
    }

    pub fn sees(&self, sign: char) -> bool {
        self.rest().starts_with(sign)
    }

    /// Whether the next thing stands on a later line than the last.
    pub fn is_on_new_line(&self) -> bool {
        self.text[self.end..self.at].contains('\n')
    }

    pub fn eat(&mut self, sign: char) -> bool {
        self.sees(sign).then(|| self.take(sign.len_utf8())).is_some()
    }

    pub fn expect(&mut self, sign: char, hint: &str) -> Parsed<()> {
        if self.eat(sign) { Ok(()) } else { Err(self.expected(&format!("`{sign}`"), hint)) }
    }

    /// The length of what is made of letters, digits, `_` and these further signs.
    fn length(&self, further: &[char]) -> usize {
        let rest = self.rest();
        let ends = |&(at, c): &(usize, char)| {
            !(c.is_alphanumeric() || c == '_' || further.contains(&c))
                || rest[at..].starts_with("//")
                || rest[at..].starts_with("/*")
        };
        rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at)
    }

    pub fn word(&mut self, further: &[char]) -> Option<Word> {
        Some(self.length(further)).filter(|length| *length > 0).map(|length| self.take(length))
    }

    /// Its escapes stay as they are written.
    pub fn string(&mut self) -> Parsed<Option<Word>> {
        let Some(inside) = self.rest().strip_prefix('"') else { return Ok(None) };
        let mut escaped = false;
        for (length, c) in inside.char_indices().take_while(|(_, c)| *c != '\n') {
            if c == '"' && !escaped {
                let word = Word { text: inside[..length].to_owned(), span: self.span(self.at + 1, length) };
                self.take(length + 2);
                return Ok(Some(word));
            }
            escaped = c == '\\' && !escaped;
        }
        let error = Diagnostic::error(self.span(self.at, 1), "this string never ends");
        Err(error.hint("close it with a straight \" on the same line").into())
    }

    pub fn expected(&self, wanted: &str, hint: &str) -> Box<Diagnostic> {
        let error = |length, message: &str| Diagnostic::error(self.span(self.at, length), message);
        Box::new(match self.rest().chars().next() {
            None => {
                Diagnostic::error(self.span(self.end, 0), format!("expected {wanted}, but the file ends")).hint(hint)
            }
            Some('/') if self.rest().starts_with("/*") => {
                error(2, "this comment never ends").hint("close it with `*/`")
            }
            Some(c @ ('“' | '”' | '„')) => {
                error(c.len_utf8(), "this is a curly quote").hint("write a straight one: \"")
            }
            Some(c) => {
                let length = self.length(&[]).max(c.len_utf8());
                error(length, &format!("expected {wanted}, but found `{:.40}`", &self.rest()[..length])).hint(hint)
            }
        })
    }
}
