//! What a watched agent's actions leave on its timeline: what each was for, and why it was stopped.

use super::history::{Entry, EntryKind, Open};
use super::{Above, action_views, activity, causes, observer};
use crate::body::{Action, Stage, actions, arbiter};
use crate::effect::{After, Ticket};
use crate::frame::Report;
use crate::intentions::Mind;

const CANCELLED: &str = "It was cancelled:";

pub fn note_running_actions(mind: &mut Mind<impl Above>) {
    for at in 0..mind.agent.actions().len() {
        let action = &mind.agent.actions()[at];
        if let (true, ticket) = (action.is_under_way(), action.ticket) {
            note_action(mind, at);
            observer::history(mind)
                .annotate(Open::Action(ticket), "It was under way when the watching began.".to_owned());
        }
    }
}

fn note_action(mind: &mut Mind<impl Above>, at: usize) {
    let action = &mind.agent.actions()[at];
    let (about, lanes, text) =
        (Open::Action(action.ticket), actions::channel_names(mind, action.channels), action.term.brief());
    let entry = Entry {
        lanes,
        text,
        chain: action_views::chain_of(mind, action),
        ..Entry::new(EntryKind::Action, observer::moment(mind))
    };
    observer::history(mind).open(about, entry);
}

/// An action starts, and may have taken its channels from others.
#[cold]
pub fn note_start(mind: &mut Mind<impl Above>, at: usize) {
    note_action(mind, at);
    let new = &mind.agent.actions()[at];
    let is_preempted = |old: &&Action| {
        let is_unexplained = observer::noted(mind, Open::Action(old.ticket))
            .is_some_and(|entry| entry.notes.iter().all(|note| !note.starts_with(CANCELLED)));
        matches!(old.stage, Stage::Cancelling(..)) && old.channels & new.channels != 0 && is_unexplained
    };
    let note = |old: &Action| {
        let (name, channels) = (new.term.brief(), actions::channel_text(mind, old.channels & new.channels));
        let why = match (arbiter::rank(mind, new.root), arbiter::rank(mind, old.root)) {
            (high, low) if high > low => format!("at priority {high} against {low}"),
            _ => "which a `switched` block has only while nobody else wants them".to_owned(),
        };
        (old.ticket, format!("{CANCELLED} `{name}` took {channels}, {why}."))
    };
    let notes: Vec<_> = mind.agent.actions().iter().filter(is_preempted).map(note).collect();
    notes.into_iter().for_each(|(ticket, note)| observer::history(mind).annotate(Open::Action(ticket), note));
}

/// An action that is preempted gets its note when the other starts.
#[cold]
pub(super) fn note_cancel(mind: &mut Mind<impl Above>, at: usize, after: After) {
    let action = &mind.agent.actions()[at];
    let why = match after {
        After::Forget if action.blocking => activity::why_left(mind, action.stack),
        After::Forget if mind.agent.stacks.has(action.root) => Some("a `.stop` step asked for that".to_owned()),
        After::Forget => Some("the intention that started it has ended".to_owned()),
        After::Reissue => actions::asker(mind, action).and_then(|id| causes::why_halted(mind, id)),
        After::Abort => None,
    };
    let about = Open::Action(action.ticket);
    why.into_iter().for_each(|why| observer::history(mind).annotate(about, format!("{CANCELLED} {why}.")));
}

#[cold]
pub(super) fn note_report(mind: &mut Mind<impl Above>, ticket: Ticket, report: &Report) {
    let outcome = match report {
        Report::Started | Report::Succeeded => "success".to_owned(),
        Report::Failed(reason) => format!("failure({})", reason.brief()),
        Report::Cancelled => "cancelled".to_owned(),
    };
    if *report == Report::Cancelled && actions::action(mind, ticket).is_some_and(Action::is_running) {
        observer::history(mind).annotate(Open::Action(ticket), "The body stopped it by itself.".to_owned());
    }
    let moment = observer::moment(mind);
    observer::history(mind).close(Open::Action(ticket), moment, &outcome);
}
