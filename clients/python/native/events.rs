//! Events as Python has them: the name of the handler, and its arguments.

use body_client::{Attachment, Ending, Event, Message, Notice, TraceEntry};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString, PyTuple};
use pyo3::{IntoPyObject, intern};

use crate::term::PyTerm;
use crate::values::{value, values};

pub type Told<'py> = (Bound<'py, PyString>, Bound<'py, PyTuple>);

/// `None` for what Python is not told.
pub fn told(py: Python<'_>, event: Event) -> PyResult<Option<Told<'_>>> {
    macro_rules! call {
        ($handler:literal $(, $argument:expr)*) => {
            (intern!(py, $handler).clone(), ($($argument,)*).into_pyobject(py)?)
        };
    }
    Ok(Some(match event {
        Event::Done => call!("done"),
        Event::Waiting => call!("waiting"),
        Event::Start { agent, id, action, index } => {
            call!("start", agent.0, id, index, values(py, action.args(), &[])?)
        }
        Event::Cancel { id, .. } => call!("cancel", id),
        Event::Stop { id, .. } => call!("stop", id),
        Event::Query { agent, pattern } => call!("query", agent.0, PyTerm::copy_of(&pattern, &[]).ok()),
        Event::Sense { .. } => call!("sense"),
        Event::Attached(how) => call!("attached", how == Attachment::Recovered, how == Attachment::Resynced),
        Event::Saved(save) => call!("saved", PyBytes::new(py, &save)),
        Event::Loaded => call!("loaded"),
        Event::NotLoaded(error) => return Err(crate::failure(error)),
        Event::Notice(Notice::GoalEnded { agent, id, ending }) => match ending {
            Ending::Succeeded => call!("goal_ended", agent.0, id.0, "succeeded"),
            Ending::Failed(reason) => call!("goal_ended", agent.0, id.0, "failed", value(py, &reason, &[])?),
            Ending::Dropped => call!("goal_ended", agent.0, id.0, "dropped"),
        },
        Event::Notice(Notice::Message(Message { sender, receiver, performative, content })) => {
            call!("message", sender, receiver, performative, value(py, &content, &[])?)
        }
        Event::Notice(Notice::Trace(TraceEntry { tick, agent, kind, fields, .. })) => {
            call!("trace", tick, agent, kind, fields)
        }
        Event::Notice(Notice::Printed { agent, text }) => call!("printed", agent, text),
        Event::Notice(Notice::Problem(problem)) => call!("problem", problem.message),
        Event::Notice(Notice::NotReloaded(errors)) => call!("problem", errors),
        Event::Notice(Notice::Trouble(trouble)) => call!("trouble", trouble),
        Event::Notice(Notice::Reloaded(mind)) => call!("reloaded", mind),
        Event::Notice(_) => return Ok(None),
    }))
}
