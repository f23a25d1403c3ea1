//! The tools, run on files as an author would run them.

mod stories;
