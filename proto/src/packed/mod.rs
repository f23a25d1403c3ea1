//! Writes and reads [`Packed`](crate::v1::Packed). It knows no type of term but the wire's: each side walks its own.

mod plain;
mod reader;
mod writer;

pub use plain::{unpack_answer, unpack_frame};
pub use reader::{Error, Node, Order, Reader, Symbol};
pub use writer::Writer;

/// A shorter list is sent plain: its symbols seldom repeat, and five arrays cost more than they save.
pub const WORTH_PACKING: usize = 8;

/// A longer symbol draws on an allowance at each use, so that a small frame cannot stand for a huge one.
const SHORT_SYMBOL_BYTES: usize = 64;
const REPEATED_BYTES: usize = 16 << 20;

const KIND_BITS: u32 = 3;
const ATOM: u32 = 0;
const STRUCTURE: u32 = 1;
const ANNOTATED: u32 = 2;
const WHOLE: u32 = 3;
const NUMBER: u32 = 4;
const TEXT: u32 = 5;
const LIST: u32 = 6;
const VARIABLE: u32 = 7;

const START: u32 = 0;
const CANCEL: u32 = 1;
const FLUSH: u32 = 2;
