//! Actions and channels, for an inspector: who has what, who waits, and why an action was stopped.

use std::cmp::Reverse;

use super::actions::{After, Stage};
use super::{Action, Channels, Claim, Ticket, WHOLE_BODY};
use crate::bdi::StackId;
use crate::frame::Report;
use crate::inspect::{ActionView, ChannelUser, ChannelView, Entry, EntryKind, Link, MAX_ITEMS, Open, listed};
use crate::mind::Mind;

const CANCELLED: &str = "It was cancelled:";

impl Mind<'_> {
    fn channel_names(&self, channels: Channels) -> Vec<String> {
        let all = self.agent.body.iter().flat_map(|body| &self.shared.bodies[*body as usize].channels);
        all.enumerate().filter(|(bit, _)| channels >> bit & 1 == 1).map(|(_, name)| name.clone()).collect()
    }

    /// For a sentence.
    pub fn channel_text(&self, channels: Channels) -> String {
        match self.channel_names(channels) {
            _ if channels == WHOLE_BODY => "the whole body".to_owned(),
            names if names.is_empty() => "the same channels".to_owned(),
            names => listed(names.iter().map(|name| format!("`{name}`"))),
        }
    }

    fn action(&self, ticket: Ticket) -> Option<&Action> {
        self.agent.actions().iter().find(|action| action.ticket == ticket)
    }

    /// The stack that asked, or if a `.start` has outlived that, its intention.
    fn asker(&self, action: &Action) -> Option<StackId> {
        [action.stack, action.root].into_iter().find(|id| self.agent.stacks.has(*id))
    }

    fn chain_of(&self, action: &Action) -> Vec<Link> {
        self.asker(action).map(|id| self.chain(id)).unwrap_or_default()
    }

    /// Who keeps an intention from these channels.
    pub fn who_holds(&self, root: StackId, channels: Channels, is_claim: bool) -> Option<String> {
        let rank = self.rank(root);
        let keeps = |claim: &&Claim| {
            let goes_first = is_claim || self.rank(claim.root) > rank || self.suspender_of(claim.root) == Some(root);
            claim.held && claim.root != root && claim.channels & channels != 0 && goes_first
        };
        let claimant = self.agent.claims().iter().find(keeps);
        let claimant = claimant.map(|claim| (self.goal_text(claim.stack), claim.root, claim.channels));
        let occupant = || {
            let occupant = self.occupants(channels).next().filter(|_| !is_claim)?;
            Some((occupant.term.brief(), occupant.root, occupant.channels))
        };
        let (name, holder, held) = claimant.or_else(occupant)?;
        let standing = match self.rank(holder) {
            _ if holder == root => "for the same intention".to_owned(),
            _ if self.suspender_of(holder) == Some(root) => "and is still making way".to_owned(),
            own if own == rank => format!("and came first at the same priority of {rank}"),
            own => format!("at priority {own} against {rank}"),
        };
        Some(format!("`{name}` has {}, {standing}", self.channel_text(held & channels)))
    }

    fn why_waiting(&self, action: &Action) -> String {
        let halted = self.asker(action).and_then(|id| self.why_halted(id));
        let taken = || self.who_holds(action.root, action.channels, false);
        halted.or_else(taken).unwrap_or_else(|| "another that wants its channels goes first".to_owned())
    }

    pub fn action_activity(&self, ticket: Ticket) -> String {
        let Some(action) = self.action(ticket) else { return "acting".to_owned() };
        match action.stage {
            Stage::Running => format!("doing `{}`", action.term.brief()),
            Stage::Cancelling(..) => format!("waiting for the body to stop `{}`", action.term.brief()),
            Stage::Wanted(_) => format!("waiting to do `{}`: {}", action.term.brief(), self.why_waiting(action)),
        }
    }

    /// Those under way come first.
    pub fn describe_actions(&mut self) -> Vec<ActionView> {
        let (under_way, waiting): (Vec<&Action>, Vec<&Action>) =
            self.agent.actions().iter().partition(|action| action.is_under_way());
        let described = under_way.into_iter().chain(waiting).take(MAX_ITEMS).map(|action| {
            let (id, stage, waits_for) = match action.stage {
                Stage::Wanted(_) => (0, "waiting", self.why_waiting(action)),
                Stage::Running => (action.id, "running", String::new()),
                Stage::Cancelling(..) => (action.id, "cancelling", "the body has not reported its end".to_owned()),
            };
            // A stack that did not wait for its action has moved on, so only the history knows the step.
            let noted = self.noted(Open::Action(action.ticket)).filter(|_| !action.blocking || stage == "cancelling");
            let past = |entry: &Entry| entry.chain.iter().map(|link| Link { frame: None, ..link.clone() }).collect();
            let chain = noted.map_or_else(|| self.chain_of(action), past);
            let (channels, stack) = (self.channel_names(action.channels), action.stack.serial);
            ActionView { id, action: action.term.brief(), stage, channels, stack, waits_for, chain }
        });
        described.collect()
    }

    pub fn describe_channels(&self) -> Vec<ChannelView> {
        let user = |title, is_behavior, root: StackId| ChannelUser {
            title,
            is_behavior,
            intention: root.serial,
            priority: self.priority(root),
        };
        let claims = self.agent.claims().iter();
        let claims =
            claims.map(|claim| (claim.channels, claim.held, user(self.goal_text(claim.stack), true, claim.root)));
        let actions = self.agent.actions().iter().filter(|action| !matches!(action.stage, Stage::Cancelling(..)));
        let actions =
            actions.map(|action| (action.channels, action.is_running(), user(action.term.brief(), false, action.root)));
        let mut users: Vec<(Channels, bool, ChannelUser)> = claims.chain(actions).collect();
        users.sort_by_key(|(_, holds, user)| (!holds).then_some(Reverse(user.priority)));
        let channel = |(bit, name): (usize, String)| {
            let those = |holding: bool| {
                let those = users.iter().filter(|(channels, holds, _)| channels >> bit & 1 == 1 && *holds == holding);
                those.take(MAX_ITEMS).map(|(.., user)| user.clone()).collect()
            };
            ChannelView { name, holders: those(true), waiters: those(false) }
        };
        self.channel_names(WHOLE_BODY).into_iter().enumerate().map(channel).collect()
    }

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
