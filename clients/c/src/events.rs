//! What a poll gives.

use std::ffi::c_char;
use std::ptr::null;

use body_client::{Attachment, Ending, Event, Notice, ProblemKind};

use crate::foreign::{Lent, MwPair};
use crate::handles::MwAgent;
use crate::status::Failure;
use crate::terms::{MwTerm, lend};

/// What an event asks or tells, with the fields that it has. Skip a kind that you do not know.
#[repr(u32)]
pub enum MwEventKind {
    /// The tick, save or load is over.
    Done,
    /// No server has answered within the time that the poll was given. Poll again, now or later.
    Waiting,
    /// Begin the action `term` of `agent`, and `mw_report` its `id`, now or in a later tick. `code` is its place among
    /// its body's actions.
    Start,
    /// Wind the action `id` of `agent` down, and report it within 3 s of world time. It keeps its channels meanwhile.
    Cancel,
    /// The action `id` of `agent` is over, and wants no report: after a despawn, a possession, a park, a load or a resync,
    /// or a cancel that was not answered.
    Stop,
    /// `agent` asks for what matches `term`. Call `mw_answer` before the next poll, or else its percepts are the answer.
    Query,
    /// A frame is about to be made, so call `mw_perceive`. `code` is 1 if the frame asks for a save. A tick may have
    /// several, in real time too.
    Sense,
    /// The goal `id` of `agent` has ended, with the `MwOutcome` in `code`. If it failed, `term` is the reason.
    GoalEnded,
    /// The agent `name` has sent `term` to `receiver`, who is no agent. `text` is the performative.
    Message,
    /// The agent `name` has printed `text`.
    Printed,
    /// Something went wrong without stopping the world. `text` says what, `code` is an `MwProblemKind`, and `agent` may be 0.
    Problem,
    /// A line of the trace: at the tick `id`, the agent `name` did the sort of thing that is in `text`, with `fields`.
    Trace,
    /// Minds have accepted the world, for the first time or again. `code` is an `MwAttachment`.
    Attached,
    /// The saved program `name` has been taken up.
    Reloaded,
    /// `bytes` is the save.
    Saved,
    /// The save has been accepted, and all actions have stopped. Put the game back before the next poll.
    Loaded,
    /// The save is refused, and the world goes on as it was. `text` says why, and `code` is as from `mw_last_refusal`.
    NotLoaded,
}

/// How an action or a goal has ended.
#[repr(u32)]
pub enum MwOutcome {
    Succeeded,
    Failed,
    /// A goal is dropped.
    Cancelled,
}

/// How a world has found its minds.
#[repr(u32)]
pub enum MwAttachment {
    /// They start from their programs.
    Fresh,
    /// They have their memories, from the store or a save. Running actions have stopped.
    Resynced,
    /// They go on exactly where the connection broke.
    Recovered,
}

/// What a problem is about.
#[repr(u32)]
pub enum MwProblemKind {
    /// One item of a frame was skipped.
    BadItem,
    /// The agent got no mind. Its goals fail with `spawn_refused`.
    SpawnRefused,
    /// A mistake in a program, as it ran or as it was saved.
    Fault,
    /// An action went on for too long after a cancel.
    CancelIgnored,
    /// The server is away. The library goes on dialling.
    Connection,
}

/// The next thing to do or to know. The fields that its kind does not name are 0.
#[repr(C)]
pub struct MwEvent {
    pub kind: MwEventKind,
    pub code: u32,
    pub agent: MwAgent,
    pub id: u64,
    pub term: *const MwTerm,
    pub text: *const c_char,
    pub name: *const c_char,
    pub receiver: *const c_char,
    pub fields: *const MwPair,
    pub bytes: *const u8,
    /// Of `fields` or `bytes`.
    pub count: usize,
}

fn bare(kind: MwEventKind) -> MwEvent {
    let (term, text, name, receiver, fields, bytes) = (null(), null(), null(), null(), null(), null());
    MwEvent { kind, code: 0, agent: 0, id: 0, term, text, name, receiver, fields, bytes, count: 0 }
}

/// `None` for what C is not told.
pub fn lend_event(event: Event, lent: &mut Lent) -> Option<MwEvent> {
    use MwEventKind::*;
    Some(match event {
        Event::Done => bare(Done),
        Event::Waiting => bare(Waiting),
        Event::Start { agent, id, action, index } => {
            MwEvent { agent: agent.0, id, term: lend(&action, lent), code: index as u32, ..bare(Start) }
        }
        Event::Cancel { agent, id } => MwEvent { agent: agent.0, id, ..bare(Cancel) },
        Event::Stop { agent, id } => MwEvent { agent: agent.0, id, ..bare(Stop) },
        Event::Query { agent, pattern } => MwEvent { agent: agent.0, term: lend(&pattern, lent), ..bare(Query) },
        Event::Sense { is_saving } => MwEvent { code: is_saving.into(), ..bare(Sense) },
        Event::Notice(notice) => lend_notice(notice, lent)?,
        Event::Attached(how) => {
            let how = match how {
                Attachment::Fresh => MwAttachment::Fresh,
                Attachment::Resynced => MwAttachment::Resynced,
                Attachment::Recovered => MwAttachment::Recovered,
            };
            MwEvent { code: how as u32, ..bare(Attached) }
        }
        Event::Saved(save) => MwEvent { count: save.len(), bytes: lent.bytes(save), ..bare(Saved) },
        Event::Loaded => bare(Loaded),
        Event::NotLoaded(error) => {
            let failure = Failure::from(error);
            MwEvent { code: failure.refusal, text: lent.text(&failure.message), ..bare(NotLoaded) }
        }
    })
}

fn lend_notice(notice: Notice, lent: &mut Lent) -> Option<MwEvent> {
    use MwEventKind::*;
    let problem = |kind: MwProblemKind, text| MwEvent { code: kind as u32, text, ..bare(Problem) };
    Some(match notice {
        Notice::GoalEnded { agent, id, ending } => {
            let (outcome, term) = match ending {
                Ending::Succeeded => (MwOutcome::Succeeded, null()),
                Ending::Failed(reason) => (MwOutcome::Failed, lend(&reason, lent)),
                Ending::Dropped => (MwOutcome::Cancelled, null()),
            };
            MwEvent { agent: agent.0, id: id.0, code: outcome as u32, term, ..bare(GoalEnded) }
        }
        Notice::Message(mail) => MwEvent {
            name: lent.text(&mail.sender),
            receiver: lent.text(&mail.receiver),
            text: lent.text(&mail.performative),
            term: lend(&mail.content, lent),
            ..bare(Message)
        },
        Notice::Printed { agent, text } => MwEvent { name: lent.text(&agent), text: lent.text(&text), ..bare(Printed) },
        Notice::Problem(found) => {
            let kind = match found.kind {
                ProblemKind::SpawnRefused => MwProblemKind::SpawnRefused,
                ProblemKind::Fault => MwProblemKind::Fault,
                ProblemKind::CancelTimedOut => MwProblemKind::CancelIgnored,
                _ => MwProblemKind::BadItem,
            };
            MwEvent { agent: found.agent.map_or(0, |agent| agent.0), ..problem(kind, lent.text(&found.message)) }
        }
        Notice::Trouble(text) => problem(MwProblemKind::Connection, lent.text(&text)),
        Notice::NotReloaded(errors) => problem(MwProblemKind::Fault, lent.text(&errors)),
        Notice::Reloaded(mind) => MwEvent { name: lent.text(&mind), ..bare(Reloaded) },
        Notice::Trace(line) => MwEvent {
            id: line.tick,
            name: lent.text(&line.agent),
            text: lent.text(&line.kind),
            fields: lent.pairs(&line.fields),
            count: line.fields.len(),
            ..bare(Trace)
        },
        _ => return None,
    })
}
