//! Gives a condition's solutions one at a time, to a caller that keeps the slots and the trail, and does other things
//! in between. It must have taken back what it did to those and to the beliefs before it asks for the next.

use mind_lang::Term;
use serde::{Deserialize, Serialize};

use super::machine::Machine;
use super::search::Paused;
use super::{Asker, Query};
use crate::fault::Fallible;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Solutions {
    machine: Machine<'static>,
    /// Its open goals, and the bytes that they hold.
    open: (u32, u64),
    /// The searches of the goal at which it has paused.
    inner: Vec<Paused>,
}

pub(crate) enum Solved {
    /// There is no further solution. What it has bound on the way is the caller's to take back.
    No,
    /// With the others, if they are wanted and there may be any.
    Yes(Option<Box<Solutions>>),
    Paused(Box<Solutions>),
}

/// Finds the first solution, or pauses past the step `last`.
#[inline]
pub fn first(
    query: &mut Query<impl Asker>,
    condition: &Term,
    base: u32,
    last: u64,
    wants_more: bool,
) -> Fallible<Solved> {
    run(query, Machine::new(condition, base), last, wants_more)
}

/// Goes on after a solution or a pause.
pub fn next(query: &mut Query<impl Asker>, solutions: Solutions, last: u64, wants_more: bool) -> Fallible<Solved> {
    ((query.depth, query.held), query.out.paused) = (solutions.open, solutions.inner);
    run(query, Machine::lend(solutions.machine), last, wants_more)
}

#[inline]
fn run<'g, 'q: 'g>(
    query: &mut Query<'q, impl Asker>,
    mut machine: Machine<'g>,
    last: u64,
    wants_more: bool,
) -> Fallible<Solved> {
    query.pause_at = last;
    let result = query.drive_on(&mut machine, &mut (), &mut |_, _| Ok(true));
    query.pause_at = u64::MAX;
    let (open, inner) = ((query.depth, query.held), std::mem::take(&mut query.out.paused));
    match result {
        Ok(false) => Ok(Solved::No),
        Ok(true) => Ok(Solved::Yes((wants_more && machine.has_alternatives()).then(|| {
            machine.reject();
            Box::new(Solutions { machine: machine.into_owned(), open, inner: Vec::new() })
        }))),
        Err(fault) if fault.is_pause() => {
            Ok(Solved::Paused(Box::new(Solutions { machine: machine.into_owned(), open, inner })))
        }
        Err(fault) => Err(fault),
    }
}
