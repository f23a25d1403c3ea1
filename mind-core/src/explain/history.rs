//! A watched agent's timeline, within bounds of time and memory.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use super::Above;
use super::explanation::{Choice, Link, Moment, Weight};
use crate::effect::{StackId, Ticket};
use crate::intentions::Agent;

/// How far back a history reaches, in world time.
pub(super) const HISTORY_TIME: u64 = 600_000;
/// How many entries a shelf takes in one frame, so that watching a busy mind stays cheap.
const PER_FRAME: usize = 200;
const MAX_NOTES: usize = 32;
const MAX_SETBACKS: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    Action,
    Phase,
    Sense,
    Emotion,
    Choice,
    Failure,
    Operator,
}

/// Something that happened, with what was noted then.
#[derive(Clone)]
pub struct Entry {
    pub id: u64,
    pub kind: EntryKind,
    pub lanes: Vec<String>,
    pub text: String,
    pub began: Moment,
    /// `None` while an action or a phase goes on.
    pub ended: Option<Moment>,
    pub outcome: String,
    pub notes: Vec<String>,
    pub chain: Vec<Link>,
    pub choice: Option<Arc<Choice>>,
    /// An event that started no plan, which is no failure but may be why an agent stands still.
    pub(crate) is_ignored: bool,
    pub(crate) revision: u64,
}

impl Entry {
    pub(crate) fn new(kind: EntryKind, began: Moment) -> Entry {
        let ended = (!matches!(kind, EntryKind::Action | EntryKind::Phase)).then_some(began);
        let (id, lanes, text, outcome, notes, chain, choice, is_ignored, revision) = Default::default();
        Entry { id, kind, lanes, text, began, ended, outcome, notes, chain, choice, is_ignored, revision }
    }

    fn weight(&self) -> usize {
        let texts = self.text.weight() + self.outcome.weight() + self.lanes.weight() + self.notes.weight();
        size_of::<Entry>() + texts + self.chain.weight() + self.choice.as_slice().weight()
    }
}

/// What an entry that may still change is about.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Open {
    Action(Ticket),
    Phase(StackId),
    /// A failure that is travelling down this stack.
    Failure(StackId),
}

/// The entries that are new or changed since a revision.
pub struct Excerpt {
    /// Tells this history from an earlier one of the same name.
    pub timeline: u64,
    pub revision: u64,
    /// It is whole from this time on.
    pub since: u64,
    pub entries: Vec<Arc<Entry>>,
}

#[derive(Default)]
pub(crate) struct History {
    timeline: u64,
    revision: u64,
    since: u64,
    open: BTreeMap<Open, Arc<Entry>>,
    /// Senses and choices have shelves of their own, so that a flood of either pushes no action out.
    shelves: [Shelf; 3],
}

/// In the order in which they were closed, which is that of their revisions.
#[derive(Default)]
struct Shelf {
    entries: VecDeque<Arc<Entry>>,
    bytes: usize,
    in_this_frame: usize,
}

impl History {
    pub fn new(timeline: u64, since: u64) -> History {
        History { timeline, since, ..History::default() }
    }

    fn shelf(&mut self, kind: EntryKind) -> &mut Shelf {
        &mut self.shelves[match kind {
            EntryKind::Sense => 0,
            EntryKind::Choice => 1,
            _ => 2,
        }]
    }

    /// Whether one more may be added in this frame. If not, the history has a gap.
    pub fn has_room(&mut self, kind: EntryKind, now: u64) -> bool {
        let shelf = self.shelf(kind);
        shelf.in_this_frame += 1;
        let has_room = shelf.in_this_frame <= PER_FRAME;
        if !has_room {
            self.since = now;
        }
        has_room
    }

    fn revised(&mut self, mut entry: Entry) -> Arc<Entry> {
        self.revision += 1;
        entry.revision = self.revision;
        if entry.id == 0 {
            entry.id = self.revision;
        }
        Arc::new(entry)
    }

    pub fn add(&mut self, entry: Entry) {
        let entry = self.revised(entry);
        let shelf = self.shelf(entry.kind);
        shelf.bytes += entry.weight();
        shelf.entries.push_back(entry);
    }

    pub fn open(&mut self, about: Open, entry: Entry) {
        self.close(about, entry.began, "");
        let entry = self.revised(entry);
        self.open.insert(about, entry);
    }

    pub fn get(&self, about: Open) -> Option<&Entry> {
        self.open.get(&about).map(|entry| &**entry)
    }

    pub fn take(&mut self, about: Open) -> Option<Entry> {
        self.open.remove(&about).map(Arc::unwrap_or_clone)
    }

    pub fn annotate(&mut self, about: Open, note: String) {
        if let Some(entry) = self.open.get_mut(&about).filter(|entry| entry.notes.len() < MAX_NOTES) {
            Arc::make_mut(entry).notes.push(note);
        }
    }

    pub fn close(&mut self, about: Open, moment: Moment, outcome: &str) {
        if let Some(entry) = self.take(about) {
            self.add(Entry { ended: entry.ended.or(Some(moment)), outcome: outcome.to_owned(), ..entry });
        }
    }

    /// Closes what the agent no longer has, and lets the oldest entries go.
    pub fn end_frame(&mut self, agent: &Agent<impl Above>, moment: Moment, bytes: usize) {
        let is_gone = |about: &Open| match *about {
            Open::Action(ticket) => !agent.actions().iter().any(|action| action.ticket == ticket),
            Open::Phase(id) | Open::Failure(id) => !agent.stacks.has(id),
        };
        let gone: Vec<Open> = self.open.keys().copied().filter(is_gone).collect();
        gone.into_iter().for_each(|about| self.close(about, moment, ""));
        let share = bytes / self.shelves.len();
        for shelf in &mut self.shelves {
            shelf.in_this_frame = 0;
            while let Some(oldest) = shelf.entries.front() {
                let ended = oldest.ended.unwrap_or(moment).time;
                if shelf.bytes <= share && moment.time.saturating_sub(ended) <= HISTORY_TIME {
                    break;
                }
                shelf.bytes -= oldest.weight();
                shelf.entries.pop_front();
                self.since = self.since.max(ended);
            }
        }
    }

    fn entries(&self) -> impl Iterator<Item = &Arc<Entry>> {
        self.open.values().chain(self.shelves.iter().flat_map(|shelf| shelf.entries.iter().rev()))
    }

    pub fn entry(&self, id: u64) -> Option<Arc<Entry>> {
        self.entries().find(|entry| entry.id == id).cloned()
    }

    /// What has changed after a revision of a timeline. For another timeline, that is everything.
    pub fn excerpt(&self, (timeline, revision): (u64, u64)) -> Excerpt {
        let is_new = |entry: &&Arc<Entry>| timeline != self.timeline || entry.revision > revision;
        let closed = self.shelves.iter().flat_map(|shelf| shelf.entries.iter().rev().take_while(is_new));
        let mut entries: Vec<_> = self.open.values().filter(is_new).chain(closed).cloned().collect();
        entries.sort_unstable_by_key(|entry| entry.id);
        Excerpt { timeline: self.timeline, revision: self.revision, since: self.since, entries }
    }

    /// The last few failures, newest first.
    pub fn setbacks(&self) -> Vec<Arc<Entry>> {
        let failures = self.entries().filter(|entry| entry.kind == EntryKind::Failure);
        let mut setbacks: Vec<_> = failures.take(MAX_SETBACKS).cloned().collect();
        setbacks.sort_unstable_by_key(|entry| std::cmp::Reverse(entry.id));
        setbacks
    }

    pub fn last_ignored(&self) -> Option<Arc<Entry>> {
        let newest = self.shelves.iter().filter_map(|shelf| shelf.entries.iter().rfind(|entry| entry.is_ignored));
        newest.max_by_key(|entry| entry.id).cloned()
    }
}
