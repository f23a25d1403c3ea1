//! A term from source text: the data of the agent language, without its operators.

use std::str::FromStr;

use super::Term;
use crate::text::{
    BadQuote, Dialect, UNITS, begins_atom, begins_variable, continues_name, in_milliseconds, loses_digits,
};

/// Why a text is not a [`Term`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause} at character {position} of the term")]
pub struct ParseTermError {
    cause: String,
    position: usize,
}

/// Variables are numbered from 0 as they first appear. Durations (`500ms`, `30s`, `2min`, `8h`, `1d`) are
/// milliseconds.
impl FromStr for Term {
    type Err = ParseTermError;

    fn from_str(text: &str) -> Result<Term, ParseTermError> {
        Ok(parse(text, false)?.0)
    }
}

impl Term {
    /// Parses it, and also gives the name of each variable, by its number.
    #[doc(hidden)]
    pub fn parse_named(text: &str) -> Result<(Term, Vec<&str>), ParseTermError> {
        parse(text, false)
    }
}

pub(super) fn parse(text: &str, is_stored: bool) -> Result<(Term, Vec<&str>), ParseTermError> {
    let mut parser = Parser { text, rest: text, variables: Vec::new(), is_stored };
    let term = parser.term(1)?;
    match parser.peek() {
        None => Ok((term, parser.variables)),
        Some(_) => Err(parser.expected("the end")),
    }
}

struct Parser<'a> {
    text: &'a str,
    rest: &'a str,
    variables: Vec<&'a str>,
    /// A save may hold a large number as Rust displays it: the digits that tell it apart, and then zeros.
    is_stored: bool,
}

impl<'a> Parser<'a> {
    fn term(&mut self, depth: usize) -> Result<Term, ParseTermError> {
        if depth > Term::MAX_DEPTH {
            return Err(self.error(format!("more than {} levels of nesting", Term::MAX_DEPTH)));
        }
        match self.peek() {
            Some('[') => Ok(Term::List(self.sequence('[', ']', depth)?)),
            Some('"') => Ok(Term::String(self.quoted('"')?)),
            Some('-' | '0'..='9') => self.number(),
            Some(first) if begins_variable(first) => Ok(self.variable()),
            _ => {
                let name = self.name()?;
                Ok(Term::literal(name, self.sequence('(', ')', depth)?, self.sequence('[', ']', depth)?))
            }
        }
    }

    fn name(&mut self) -> Result<String, ParseTermError> {
        let sign = if self.eat('~') { "~" } else { "" };
        match self.peek() {
            Some('\'') if self.rest.starts_with("''") => Err(self.error("an empty name".into())),
            Some('\'') => Ok(format!("{sign}{}", self.quoted('\'')?)),
            Some(first) if begins_atom(first) => Ok(format!("{sign}{}", self.take_while(continues_name))),
            _ => Err(self.expected("a name, number, string or list")),
        }
    }

    /// The terms between two brackets, or none if `open` does not come next.
    fn sequence(&mut self, open: char, close: char, depth: usize) -> Result<Vec<Term>, ParseTermError> {
        let mut terms = Vec::new();
        if !self.eat(open) || self.eat(close) {
            return Ok(terms);
        }
        loop {
            terms.push(self.term(depth + 1)?);
            if self.eat(close) {
                return Ok(terms);
            }
            if !self.eat(',') {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
    }

    fn variable(&mut self) -> Term {
        let name = self.take_while(continues_name);
        let known = self.variables.iter().position(|known| *known == name && name != "_");
        let number = known.unwrap_or_else(|| {
            self.variables.push(name);
            self.variables.len() - 1
        });
        Term::Variable(number as u32)
    }

    fn number(&mut self) -> Result<Term, ParseTermError> {
        let start = self.rest;
        let mut previous = 'e';
        let word = self.take_while(|letter| {
            let signs = matches!((previous, letter), ('e' | 'E', '-' | '+'));
            previous = letter;
            signs || letter == '.' || continues_name(letter)
        });
        let duration = UNITS.iter().find_map(|(unit, scale)| Some((word.strip_suffix(unit)?, *scale)));
        let (digits, scale) = duration.unwrap_or((word, 1.0));
        let value = digits.parse().unwrap_or(f64::NAN);
        let scaled = in_milliseconds(value, scale);
        let cause = if !scaled.is_finite() {
            format!("`{word}` is not a finite number")
        } else if loses_digits(digits, value) && !(self.is_stored && digits == value.to_string()) {
            format!("`{word}` would lose digits as a number (for an id, use a name such as `'{word}'`)")
        } else {
            return Ok(Term::Number(scaled));
        };
        self.rest = start;
        Err(self.error(cause))
    }

    fn quoted(&mut self, quote: char) -> Result<String, ParseTermError> {
        let (text, length) = Dialect::Data.quoted(quote, self.rest).map_err(|bad| match bad {
            BadQuote::Unclosed => self.error(format!("a `{quote}` that is never closed")),
            BadQuote::UnknownEscape(other) => self.error(format!("the unknown escape `\\{other}` in the text")),
        })?;
        self.rest = &self.rest[length..];
        Ok(text)
    }

    fn take_while(&mut self, mut belongs: impl FnMut(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|letter| !belongs(letter)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    fn peek(&mut self) -> Option<char> {
        self.rest = self.rest.trim_start();
        self.rest.chars().next()
    }

    fn eat(&mut self, letter: char) -> bool {
        let found = self.peek() == Some(letter);
        if found {
            self.rest = &self.rest[letter.len_utf8()..];
        }
        found
    }

    fn expected(&mut self, what: &str) -> ParseTermError {
        let found = self.peek().map_or("the end".into(), |letter| format!("`{letter}`"));
        self.error(format!("expected {what} but found {found}"))
    }

    fn error(&self, cause: String) -> ParseTermError {
        ParseTermError { cause, position: self.text[..self.text.len() - self.rest.len()].chars().count() + 1 }
    }
}
