//! The tools, run on files as an author would run them.

mod analysis;
mod check;
mod check_projects;
mod defaults;
mod functions;
mod jason;
mod limits;
mod lookahead;
mod near_misses;
mod programs;
mod projects;
mod reference;
mod silence;
mod slips;
mod stories;
mod together;
mod variables;
mod warnings;
