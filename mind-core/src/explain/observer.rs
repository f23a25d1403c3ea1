//! Who is watched, and what has been noted of them. It lives in a world's workspace, so no snapshot holds it.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::{Arc, Weak};

use mind_lang::ir::{Name, Trigger};
use mind_lang::{Program, Term};

use super::breakpoints::Breakpoints;
use super::explanation::{Candidate, Choice, Link, Moment, Verdict};
use super::hindsight::MAX_ITEMS;
use super::history::{Entry, EntryKind, History, Open};
use super::moods::Moods;
use super::{Above, action_notes, behavior_notes, chain, moods};
use crate::effect::{Mail, StackId, Ticket};
use crate::intentions::{Mind, event_title, events};

/// What the histories of one world may take together, and the least and most for one, in bytes.
const ALL_HISTORIES: usize = 256 << 20;
const ONE_HISTORY: (usize, usize) = (64 << 10, 4 << 20);

#[derive(Default)]
pub(crate) struct Observer {
    pub tick: u64,
    /// Of the living agents that are watched.
    pub notebooks: BTreeMap<Name, Notebook>,
    /// Names that were asked for, whether or not they live.
    pub asked: BTreeSet<Name>,
    /// Agents are watched unasked while fewer than this many are.
    pub crowd: usize,
    notebooks_opened: u64,
    /// Those that watched agents have run, which a history may still point into when the world has let them go.
    pub programs: Vec<Weak<Program>>,
    pub breakpoints: Breakpoints,
    /// The verdicts of the choice that is being made, and how many frames its stack had.
    pub(super) candidates: Vec<Candidate>,
    pub(super) depth: usize,
    /// The last choice in which nothing applied, for the failure that may follow.
    pub fruitless: Option<Arc<Choice>>,
}

#[derive(Default)]
pub(crate) struct Notebook {
    pub history: History,
    pub moods: Moods,
    pub marks: BTreeMap<StackId, Marks>,
    /// Goals that `!!` has posted and that have no intention yet, each with the chain that led there.
    pub spawned: VecDeque<(String, Arc<[Link]>)>,
    /// What led to each action that it has.
    pub requests: BTreeMap<Ticket, Arc<[Link]>>,
    /// It is one of the crowd, and stays when nobody asks any more.
    is_unasked: bool,
}

/// What has been noted of a stack that still runs.
#[derive(Clone, Default)]
pub(crate) struct Marks {
    /// By depth. A frame from before the watching has none.
    pub choices: Vec<Option<Arc<Choice>>>,
    /// What led to the `!!` that began its intention.
    pub spawner: Option<Arc<[Link]>>,
    /// Why its rule was stopped or displaced.
    pub stopped: Option<String>,
    /// Why its behavior ends.
    pub ending: Option<String>,
    /// The intention that its own makes way for, that one's name, and why.
    pub switch: Option<(StackId, String, String)>,
    /// Its behavior found no rule when it last looked.
    pub is_idle: bool,
}

impl Observer {
    /// Whether an agent is watched, and whether it can come to a breakpoint.
    #[inline(always)]
    pub fn attends(&self, name: &Name) -> (bool, bool) {
        if self.notebooks.is_empty() && self.breakpoints.is_empty() { (false, false) } else { self.looks_up(name) }
    }

    #[inline(never)]
    fn looks_up(&self, name: &Name) -> (bool, bool) {
        (self.notebooks.contains_key(name), self.breakpoints.concern(name))
    }

    /// Gives a living agent a notebook, if it is due one and has none. Says whether it did.
    pub fn admit(&mut self, name: &Name, now: u64) -> bool {
        let is_unasked = self.notebooks.len() < self.crowd;
        if !is_unasked && !self.asked.contains(name) || self.notebooks.contains_key(name) {
            return false;
        }
        self.notebooks_opened += 1;
        let history = History::new(self.notebooks_opened, now);
        self.notebooks.insert(name.clone(), Notebook { history, is_unasked, ..Notebook::default() });
        true
    }

    /// Nobody asks about it any more.
    pub fn lose_interest(&mut self, name: &Name) {
        self.asked.remove(name);
        if self.notebooks.get(name).is_some_and(|notebook| !notebook.is_unasked) {
            self.forget(name);
        }
    }

    pub fn forget(&mut self, name: &Name) {
        self.notebooks.remove(name);
    }

    fn remember(&mut self, program: &Arc<Program>) {
        if self.programs.iter().all(|known| known.as_ptr() != Arc::as_ptr(program)) {
            self.programs.retain(|known| known.strong_count() > 0);
            self.programs.push(Arc::downgrade(program));
        }
    }

    pub fn history(&self, name: &Name) -> Option<&History> {
        self.notebooks.get(name).map(|notebook| &notebook.history)
    }

    /// Adds a verdict to the choice that is being made.
    pub fn consider(&mut self, candidate: Candidate) {
        if self.candidates.len() < MAX_ITEMS || candidate.verdict == Verdict::Chosen {
            self.candidates.push(candidate);
        }
    }

    pub fn begin_choice(&mut self, depth: usize) {
        (self.depth, self.fruitless) = (depth, None);
        self.candidates.clear();
    }
}

pub fn moment(mind: &Mind<impl Above>) -> Moment {
    Moment { tick: mind.observer.tick, time: mind.now() }
}

pub(super) fn notebook<'m>(mind: &'m mut Mind<impl Above>) -> &'m mut Notebook {
    mind.observer.notebooks.entry(mind.agent.name.clone()).or_default()
}

pub fn history<'m>(mind: &'m mut Mind<impl Above>) -> &'m mut History {
    &mut notebook(mind).history
}

pub fn noted<'m>(mind: &'m Mind<impl Above>, about: Open) -> Option<&'m Entry> {
    mind.observer.history(&mind.agent.name)?.get(about)
}

pub fn marks<'m>(mind: &'m Mind<impl Above>, id: StackId) -> Option<&'m Marks> {
    mind.observer.notebooks.get(&mind.agent.name)?.marks.get(&id)
}

pub fn mark<'m>(mind: &'m mut Mind<impl Above>, id: StackId) -> &'m mut Marks {
    notebook(mind).marks.entry(id).or_default()
}

/// Ends the choice that is being made.
pub fn conclude(mind: &mut Mind<impl Above>, subject: String, recorded: bool) -> Arc<Choice> {
    let mut candidates = std::mem::take(&mut mind.observer.candidates);
    candidates.shrink_to_fit();
    Arc::new(Choice { recorded, moment: moment(mind), subject, candidates })
}

/// Puts something that does not last on the timeline, unless this frame has had its share of such.
pub fn jot<U: Above>(mind: &mut Mind<U>, kind: EntryKind, describe: impl FnOnce(&Mind<U>, Entry) -> Entry) {
    let moment = moment(mind);
    if history(mind).has_room(kind, moment.time) {
        let entry = describe(mind, Entry::new(kind, moment));
        history(mind).add(entry);
    }
}

/// Puts what is under way already on the timeline.
pub fn begin_notebook(mind: &mut Mind<impl Above>) {
    behavior_notes::note_running_behaviors(mind);
    action_notes::note_running_actions(mind);
    mind.shared.programs.iter().for_each(|loaded| mind.observer.remember(&loaded.program));
    moods::note_moods(mind);
}

/// After a frame's thinking, lets go of what has ended or is too old.
#[cold]
pub fn note_frame_end(mind: &mut Mind<impl Above>) {
    moods::note_moods(mind);
    let (moment, agent, observer) = (moment(mind), &*mind.agent, &mut mind.observer);
    observer.remember(&mind.loaded.program);
    let bytes = (ALL_HISTORIES / observer.notebooks.len().max(1)).clamp(ONE_HISTORY.0, ONE_HISTORY.1);
    let Some(notebook) = observer.notebooks.get_mut(&agent.name) else { return };
    notebook.marks.retain(|id, _| agent.stacks.has(*id));
    let tickets: BTreeSet<Ticket> = agent.actions().iter().map(|action| action.ticket).collect();
    notebook.requests.retain(|ticket, _| tickets.contains(ticket));
    if agent.events.is_empty() {
        notebook.spawned.clear();
    }
    notebook.history.end_frame(agent, moment, bytes);
}

#[cold]
pub fn note_request(mind: &mut Mind<impl Above>, id: StackId, ticket: Ticket) {
    let chain = chain::chain(mind, id).into_iter().map(|link| Link { frame: None, ..link }).collect();
    notebook(mind).requests.insert(ticket, chain);
}

pub fn noted_request(mind: &Mind<impl Above>, ticket: Ticket) -> Option<Vec<Link>> {
    Some(mind.observer.notebooks.get(&mind.agent.name)?.requests.get(&ticket)?.to_vec())
}

#[cold]
pub fn note_percept(mind: &mut Mind<impl Above>, literal: &Term, holds: bool) {
    let trigger = if holds { Trigger::Added } else { Trigger::Removed };
    jot(mind, EntryKind::Sense, |_, entry| Entry { text: event_title(trigger, literal, &[]), ..entry });
}

#[cold]
pub fn note_sense_event(mind: &mut Mind<impl Above>, literal: &Term) {
    jot(mind, EntryKind::Sense, |mind, mut entry| {
        entry.text = format!("+{}", literal.annotated(Term::Nil).brief());
        entry.is_ignored = literal.key().is_some_and(|key| !events::heeds(mind, Trigger::Added, key));
        let ending = if entry.is_ignored { ", and no plan is for it" } else { "" };
        entry.notes.push(format!("It is a sense event, which leaves no belief{ending}."));
        entry
    });
}

#[cold]
pub fn note_mail(mind: &mut Mind<impl Above>, mail: &Mail) {
    let text = format!("{} {} from {}", mail.performative, mail.content.brief(), mail.from);
    jot(mind, EntryKind::Sense, |_, entry| Entry { text, ..entry });
}
