//! Arrays into items and terms. Nothing in them is trusted.

use std::{fmt, slice};

use super::*;
use crate::v1::Packed;

/// Reads one [`Packed`]. Within [`each`](Reader::each), the caller takes what an item of that list has.
pub struct Reader<'a> {
    packed: &'a Packed,
    symbols: Vec<&'a str>,
    ids: slice::Iter<'a, u64>,
    codes: slice::Iter<'a, u32>,
    numbers: slice::Iter<'a, f64>,
    /// The bytes of long symbols that may still be used.
    allowance: usize,
    /// The item that is being read.
    index: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Symbol<'a> {
    pub number: usize,
    pub text: &'a str,
}

/// One level of a term. Its arguments, annotations or items are the terms that follow.
#[derive(Clone, Copy, Debug)]
pub enum Node<'a> {
    Name { name: Symbol<'a>, args: u32, annotations: u32 },
    Number(f64),
    Text(&'a str),
    List(u32),
    Variable(u32),
}

impl Node<'_> {
    /// How many terms follow that belong to it.
    pub fn parts(&self) -> u64 {
        match *self {
            Node::Name { args, annotations, .. } => u64::from(args) + u64::from(annotations),
            Node::List(items) => items.into(),
            _ => 0,
        }
    }
}

/// A command. A start's term follows.
pub enum Order {
    Start(u64),
    Cancel(u64),
    Flush,
}

/// Where and why the arrays cannot be read any further.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<(usize, String)>);

impl Error {
    /// With the name of the list's field.
    pub fn in_field(&self, field: &str) -> String {
        format!("{field}{self}")
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}]: {}", self.0.0, self.0.1)
    }
}

impl std::error::Error for Error {}

impl<'a> Reader<'a> {
    pub fn new(packed: &'a Packed) -> Result<Reader<'a>, Error> {
        let Packed { symbols, symbol_bytes, ids, codes, numbers } = packed;
        let mut reader = Reader {
            packed,
            symbols: Vec::with_capacity(symbol_bytes.len()),
            ids: ids.iter(),
            codes: codes.iter(),
            numbers: numbers.iter(),
            allowance: symbols.len() + REPEATED_BYTES,
            index: 0,
        };
        let mut rest = symbols.as_str();
        for (number, &bytes) in symbol_bytes.iter().enumerate() {
            let Some((symbol, after)) = rest.split_at_checked(bytes as usize) else {
                let cause = if bytes as usize > rest.len() { "runs past `symbols`" } else { "cuts a character" };
                return Err(reader.error(format_args!("symbol_bytes[{number}] is {bytes}, which {cause}")));
            };
            reader.symbols.push(symbol);
            rest = after;
        }
        if !rest.is_empty() {
            return Err(reader.error(format_args!("`symbol_bytes` leaves {} bytes of `symbols` over", rest.len())));
        }
        Ok(reader)
    }

    /// By number.
    pub fn symbols(&self) -> &[&'a str] {
        &self.symbols
    }

    /// The place of the item that is being read.
    pub fn index(&self) -> usize {
        self.index
    }

    /// Has `item` read each item, whose first id it is given.
    #[inline]
    pub fn each(mut self, mut item: impl FnMut(&mut Self, u64) -> Result<(), Error>) -> Result<(), Error> {
        while let Some(&id) = self.ids.next() {
            item(&mut self, id)?;
            self.index += 1;
        }
        match (self.codes.len(), self.numbers.len()) {
            (0, 0) => Ok(()),
            (0, left) => Err(self.error(format_args!("`ids` has ended, and {left} of `numbers` are left over"))),
            (left, _) => Err(self.error(format_args!("`ids` has ended, and {left} of `codes` are left over"))),
        }
    }

    /// Of a percept.
    #[inline]
    pub fn removed(&mut self) -> Result<bool, Error> {
        match self.code()? {
            code @ 0..=1 => Ok(code == 1),
            _ => Err(self.bad_code(format_args!("a percept takes 0 or 1"))),
        }
    }

    #[inline]
    pub fn order(&mut self) -> Result<Order, Error> {
        match self.code()? {
            START => self.id().map(Order::Start),
            CANCEL => self.id().map(Order::Cancel),
            FLUSH => Ok(Order::Flush),
            _ => Err(self.bad_code(format_args!("a command takes 0, 1 or 2"))),
        }
    }

    /// Of a threshold: `above` and `holds`.
    pub fn sides(&mut self) -> Result<(bool, bool), Error> {
        match self.code()? {
            code @ 0..=3 => Ok((code & 1 != 0, code & 2 != 0)),
            _ => Err(self.bad_code(format_args!("a threshold takes 0 to 3"))),
        }
    }

    #[inline(always)]
    pub fn node(&mut self) -> Result<Node<'a>, Error> {
        let code = self.code()?;
        let (n, kind) = (code >> KIND_BITS, code & ((1 << KIND_BITS) - 1));
        Ok(match kind {
            ATOM => Node::Name { name: self.look_up(n)?, args: 0, annotations: 0 },
            STRUCTURE => Node::Name { name: self.look_up(n)?, args: self.code()?, annotations: 0 },
            ANNOTATED => Node::Name { name: self.look_up(n)?, args: self.code()?, annotations: self.code()? },
            WHOLE => Node::Number(n.into()),
            NUMBER if n == 0 => Node::Number(self.number()?),
            TEXT => Node::Text(self.look_up(n)?.text),
            LIST => Node::List(n),
            VARIABLE if n == 0 => Node::Variable(self.code()?),
            _ => return Err(self.bad_code(format_args!("a term of kind {kind} has n = 0"))),
        })
    }

    /// Passes over whole terms, however deep they are.
    pub fn skip(&mut self, mut terms: u64) -> Result<(), Error> {
        while terms > 0 {
            terms = (terms - 1).saturating_add(self.node()?.parts());
        }
        Ok(())
    }

    #[inline]
    pub fn symbol(&mut self) -> Result<&'a str, Error> {
        let number = self.code()?;
        Ok(self.look_up(number)?.text)
    }

    #[inline]
    pub fn code(&mut self) -> Result<u32, Error> {
        self.codes.next().copied().ok_or_else(|| self.ended("codes"))
    }

    #[inline]
    pub fn number(&mut self) -> Result<f64, Error> {
        self.numbers.next().copied().ok_or_else(|| self.ended("numbers"))
    }

    #[inline]
    fn id(&mut self) -> Result<u64, Error> {
        self.ids.next().copied().ok_or_else(|| self.ended("ids"))
    }

    #[inline]
    fn look_up(&mut self, number: u32) -> Result<Symbol<'a>, Error> {
        let number = number as usize;
        let Some(&text) = self.symbols.get(number) else {
            return Err(self.bad_code(format_args!("there is no symbol {number} among {}", self.symbols.len())));
        };
        if text.len() > SHORT_SYMBOL_BYTES {
            let spent = || self.bad_code(format_args!("long symbols may be repeated for at most 16 MiB"));
            self.allowance = self.allowance.checked_sub(text.len()).ok_or_else(spent)?;
        }
        Ok(Symbol { number, text })
    }

    #[cold]
    fn ended(&self, array: &str) -> Error {
        self.error(format_args!("`{array}` ends in the middle of the item"))
    }

    /// For the code that was taken last.
    #[cold]
    fn bad_code(&self, cause: fmt::Arguments) -> Error {
        let at = self.packed.codes.len() - self.codes.len() - 1;
        self.error(format_args!("codes[{at}] is {}, and {cause}", self.packed.codes[at]))
    }

    /// At the item that is being read.
    #[cold]
    pub fn error(&self, cause: fmt::Arguments) -> Error {
        Error(Box::new((self.index, cause.to_string())))
    }
}
