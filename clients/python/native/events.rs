//! Events as Python has them: the name of the handler, and its arguments.

use body_client::{Attachment, Ending, Event, Message, Notice, Pursuit, Reply, Term, TraceEntry};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyString, PyTuple};
use pyo3::{IntoPyObject, intern};

use crate::term::PyTerm;
use crate::values::{value, values};

pub type Told<'py> = (Bound<'py, PyString>, Bound<'py, PyTuple>);

macro_rules! call {
    ($py:ident, $handler:literal $(, $argument:expr)*) => {
        (intern!($py, $handler).clone(), ($($argument,)*).into_pyobject($py)?)
    };
}

pub fn pursued(py: Python<'_>, pursuit: Pursuit) -> PyResult<Told<'_>> {
    let bindings = |solution: Vec<(String, Term)>| {
        let bindings = PyDict::new(py);
        solution.iter().try_for_each(|(name, term)| bindings.set_item(name, value(py, term, &[])?)).map(|()| bindings)
    };
    Ok(match pursuit {
        Pursuit::Sense => call!(py, "sense"),
        Pursuit::Waiting => call!(py, "waiting"),
        Pursuit::Done(Reply::Parked(parked)) => call!(py, "done", PyBytes::new(py, &parked)),
        Pursuit::Done(Reply::Solutions(all)) => {
            call!(py, "done", all.into_iter().map(bindings).collect::<PyResult<Vec<_>>>()?)
        }
        Pursuit::Done(Reply::Refused(cause)) => call!(py, "refused", cause),
    })
}

/// `None` for what Python is not told.
pub fn told(py: Python<'_>, event: Event) -> PyResult<Option<Told<'_>>> {
    Ok(Some(match event {
        Event::Done => call!(py, "done"),
        Event::Waiting => call!(py, "waiting"),
        Event::Start { agent, id, action, index } => {
            call!(py, "start", agent.0, id, index, values(py, action.args(), &[])?)
        }
        Event::Cancel { id, .. } => call!(py, "cancel", id),
        Event::Stop { id, .. } => call!(py, "stop", id),
        Event::Query { agent, pattern } => call!(py, "query", agent.0, PyTerm::copy_of(&pattern, &[]).ok()),
        Event::Sense { .. } => call!(py, "sense"),
        Event::Attached(how) => call!(py, "attached", how == Attachment::Recovered, how == Attachment::Resynced),
        Event::Saved(save) => call!(py, "saved", PyBytes::new(py, &save)),
        Event::Loaded => call!(py, "loaded"),
        Event::NotLoaded(error) => return Err(crate::failure(error)),
        Event::Notice(Notice::GoalEnded { agent, id, ending }) => match ending {
            Ending::Succeeded => call!(py, "goal_ended", agent.0, id.0, "succeeded"),
            Ending::Failed(reason) => call!(py, "goal_ended", agent.0, id.0, "failed", value(py, &reason, &[])?),
            Ending::Dropped => call!(py, "goal_ended", agent.0, id.0, "dropped"),
        },
        Event::Notice(Notice::Message(Message { sender, receiver, performative, content })) => {
            call!(py, "message", sender, receiver, performative, value(py, &content, &[])?)
        }
        Event::Notice(Notice::Trace(TraceEntry { tick, agent, kind, fields, .. })) => {
            call!(py, "trace", tick, agent, kind, fields)
        }
        Event::Notice(Notice::Printed { agent, text }) => call!(py, "printed", agent, text),
        Event::Notice(Notice::Problem(problem)) => call!(py, "problem", problem.message),
        Event::Notice(Notice::NotReloaded(errors)) => call!(py, "problem", errors),
        Event::Notice(Notice::Trouble(trouble)) => call!(py, "trouble", trouble),
        Event::Notice(Notice::Reloaded(mind)) => call!(py, "reloaded", mind),
        Event::Notice(_) => return Ok(None),
    }))
}
