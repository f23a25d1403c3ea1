//! What a watched agent's actions leave on its timeline: what each was for, and why it was stopped.

use super::actions::{After, Stage};
use super::{Action, Ticket};
use crate::frame::Report;
use crate::inspect::{Entry, EntryKind, Open};
use crate::mind::Mind;

const CANCELLED: &str = "It was cancelled:";

impl Mind<'_> {
    pub fn note_running_actions(&mut self) {
        for at in 0..self.agent.actions().len() {
            let action = &self.agent.actions()[at];
            if let (true, ticket) = (action.is_under_way(), action.ticket) {
                self.note_action(at);
                self.history().annotate(Open::Action(ticket), "It was under way when the watching began.".to_owned());
            }
        }
    }

    fn note_action(&mut self, at: usize) {
        let action = &self.agent.actions()[at];
        let (about, lanes, text) =
            (Open::Action(action.ticket), self.channel_names(action.channels), action.term.brief());
        let entry = Entry { lanes, text, chain: self.chain_of(action), ..Entry::new(EntryKind::Action, self.moment()) };
        self.history().open(about, entry);
    }

    /// An action starts, and may have taken its channels from others.
    #[cold]
    pub fn note_start(&mut self, at: usize) {
        self.note_action(at);
        let new = &self.agent.actions()[at];
        let is_preempted = |old: &&Action| {
            let is_unexplained = self
                .noted(Open::Action(old.ticket))
                .is_some_and(|entry| entry.notes.iter().all(|note| !note.starts_with(CANCELLED)));
            matches!(old.stage, Stage::Cancelling(..)) && old.channels & new.channels != 0 && is_unexplained
        };
        let note = |old: &Action| {
            let (name, channels) = (new.term.brief(), self.channel_text(old.channels & new.channels));
            let why = match (self.rank(new.root), self.rank(old.root)) {
                (high, low) if high > low => format!("at priority {high} against {low}"),
                _ => "which a `switched` block has only while nobody else wants them".to_owned(),
            };
            (old.ticket, format!("{CANCELLED} `{name}` took {channels}, {why}."))
        };
        let notes: Vec<_> = self.agent.actions().iter().filter(is_preempted).map(note).collect();
        notes.into_iter().for_each(|(ticket, note)| self.history().annotate(Open::Action(ticket), note));
    }

    /// An action that is preempted gets its note when the other starts.
    #[cold]
    pub(super) fn note_cancel(&mut self, at: usize, after: After) {
        let action = &self.agent.actions()[at];
        let why = match after {
            After::Forget if action.blocking => self.why_left(action.stack),
            After::Forget if self.agent.stacks.has(action.root) => Some("a `.stop` step asked for that".to_owned()),
            After::Forget => Some("the intention that started it has ended".to_owned()),
            After::Reissue => self.asker(action).and_then(|id| self.why_halted(id)),
            After::Abort => None,
        };
        let about = Open::Action(action.ticket);
        why.into_iter().for_each(|why| self.history().annotate(about, format!("{CANCELLED} {why}.")));
    }

    #[cold]
    pub(super) fn note_report(&mut self, ticket: Ticket, report: &Report) {
        let outcome = match report {
            Report::Started | Report::Succeeded => "success".to_owned(),
            Report::Failed(reason) => format!("failure({})", reason.brief()),
            Report::Cancelled => "cancelled".to_owned(),
        };
        if *report == Report::Cancelled && self.action(ticket).is_some_and(Action::is_running) {
            self.history().annotate(Open::Action(ticket), "The body stopped it by itself.".to_owned());
        }
        let moment = self.moment();
        self.history().close(Open::Action(ticket), moment, &outcome);
    }
}
