//! The tools, run on files as an author would run them.

mod analysis;
mod check;
mod jason;
mod stories;
mod warnings;
