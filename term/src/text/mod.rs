//! How terms are spelled: the one scanner and the one printer.

mod print;
mod scan;

#[cfg(feature = "engine")]
pub(crate) use print::joined;
pub(crate) use print::{write_list, write_literal, write_variable};
pub(crate) use scan::is_word;
pub use scan::{BadQuote, UNITS, begins_atom, begins_variable, continues_name, in_milliseconds, loses_digits};

/// Where the spellings part. Programs follow Jason, in which not every string reads back as it was printed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// A body's terms, and its saves.
    Data,
    /// Programs, and what they print.
    Program,
}

/// Each letter that is escaped between quotes, and what follows its backslash. So is the quote itself.
const ESCAPES: [(char, char); 4] = [('\\', '\\'), ('\n', 'n'), ('\r', 'r'), ('\t', 't')];

/// Every whole number up to this one is a double.
const ALL_EXACT: f64 = (1u64 << 53) as f64;
