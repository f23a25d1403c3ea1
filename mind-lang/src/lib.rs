//! Turns source text into a checked, compiled [`Program`], which is made of [`Term`]s.
//!
//! Invariant: no I/O, and nothing about running agents. Files come through a function that the caller gives, so an
//! editor's unsaved text and an embedded scenario compile like a folder does.
//!
//! ```
//! let source = "!greet. +!greet <- .print(hello).";
//! let program = mind_lang::compile("greeter.asl", &|_| Ok(source.into())).expect("it has no errors");
//! assert_eq!(program.name(), "greeter.asl");
//! ```

#[doc(hidden)]
pub mod analysis;
mod compile;
mod diagnostic;
mod lexer;
mod parser;
mod program;
mod source;
mod syntax;

use mindwire_term::engine::{self as term, builtin};

pub use compile::{compile, compile_with, parse_term};
pub use diagnostic::Diagnostics;
pub use program::Program;
pub use term::{Term, View};

/// The compiled form, for Mindwire's own crates. It changes with the engine, and is no part of the stable API.
#[doc(hidden)]
pub mod ir {
    pub use crate::builtin::{Builtin, Function, Group, Place};
    pub use crate::compile::{Later, compile_plan, compile_under, compile_within, parse_open_term, parse_plan};
    pub use crate::diagnostic::{Diagnostic, Severity, nearest};
    pub use crate::parser::MAX_NESTING;
    pub use crate::program::*;
    pub use crate::source::{Sources, Span, decode};
    pub use crate::term::{
        Cell, Change, Key, MAX_DEPTH, MAX_SIZE, Name, Op, Row, Shape, Structure, TermTable, Trigger,
    };
}
