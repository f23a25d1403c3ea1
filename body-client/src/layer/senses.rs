//! Automatic senses: the game says what is perceived, and only the difference is sent.

use std::borrow::Borrow;
use std::mem;

use smallvec::SmallVec;

use super::changes::{Changes, EVERYONE};
use super::keys::Keys;
use super::percepts::Percepts;
use super::roster::Roster;
use super::saved;
use super::sensed::Sensed;
use crate::term::OnTheWire;
use crate::{AgentId, Term};

/// Who perceives something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Audience {
    /// The whole world, agents yet to be spawned included.
    Everyone,
    /// One agent.
    Agent(AgentId),
}

impl From<AgentId> for Audience {
    fn from(agent: AgentId) -> Audience {
        Audience::Agent(agent)
    }
}

impl Audience {
    /// `None` for the id 0, which no agent has.
    fn key(self) -> Option<AgentId> {
        if let Audience::Agent(agent) = self { Some(agent).filter(|&agent| agent != EVERYONE) } else { Some(EVERYONE) }
    }
}

/// What every agent perceives. A percept lasts while any sense has it. Agents that do not exist are ignored.
#[derive(Debug)]
pub struct Senses {
    perceived: Roster<SmallVec<[Sense; 1]>>,
    unsent: Sensed,
    /// The last list that was given, kept for its memory.
    given: Keys,
    pub(super) changes: Changes,
    rounds: Rounds,
}

/// When the game has last sensed, for senses with a period.
#[derive(Debug, Default)]
struct Rounds {
    /// The time of the next round, and the newest agent.
    coming: (u64, u64),
    /// The same for this round, and for the one before. With none, everybody is due.
    present: Option<(u64, u64)>,
    last: Option<(u64, u64)>,
}

#[derive(Debug)]
struct Sense {
    /// `None` holds what [`Senses::add`] added.
    name: Option<SmallVec<[u8; 16]>>,
    percepts: Percepts,
}

impl Senses {
    pub(super) fn new() -> Senses {
        let (perceived, unsent, given, changes, rounds) = Default::default();
        let mut senses = Senses { perceived, unsent, given, changes, rounds };
        senses.open(EVERYONE);
        senses
    }

    /// Says all that one sense perceives now. What it lost is sent first, then what it gained, in the order given.
    pub fn set(&mut self, who: impl Into<Audience>, sense: &str, percepts: impl IntoIterator<Item = Term>) {
        self.set_borrowed(who, sense, &Vec::from_iter(percepts));
    }

    /// As [`set`](Senses::set), for a game that keeps its terms.
    pub fn set_borrowed(&mut self, who: impl Into<Audience>, sense: &str, percepts: &[impl Borrow<Term>]) {
        let Some(who) = who.into().key() else { return };
        let Some(senses) = self.perceived.get_mut(who) else { return };
        let index = find_or_add(senses, Some(sense));
        self.given.clear();
        percepts.iter().for_each(|percept| self.given.push(percept.borrow()));
        if senses[index].percepts.are(&self.given) {
            return;
        }
        senses[index].percepts =
            mem::take(&mut senses[index].percepts).replaced(percepts, &self.given, |percept, removed| {
                if !holds(&*senses, percept) {
                    self.unsent.percept(who.0, percept, removed);
                    self.changes.note_percept(who, percept);
                }
            });
    }

    /// Adds one percept, until it is [removed](Senses::remove).
    pub fn add(&mut self, who: impl Into<Audience>, percept: Term) {
        let Some(who) = who.into().key() else { return };
        let Some(senses) = self.perceived.get_mut(who) else { return };
        let index = find_or_add(senses, None);
        let is_news = !others_hold(senses, index, &percept);
        senses[index].percepts.add(percept, |percept| {
            if is_news {
                self.unsent.percept(who.0, percept, false);
                self.changes.note_percept(who, percept);
            }
        });
    }

    /// Removes a percept that was [added](Senses::add).
    pub fn remove(&mut self, who: impl Into<Audience>, percept: &Term) {
        let Some(who) = who.into().key() else { return };
        let Some(senses) = self.perceived.get_mut(who) else { return };
        let index = find_or_add(senses, None);
        if senses[index].percepts.remove(percept) && !others_hold(senses, index, percept) {
            self.unsent.percept(who.0, percept, true);
            self.changes.note_percept(who, percept);
        }
    }

    /// Something sensed once, which leaves no belief.
    pub fn event(&mut self, who: impl Into<Audience>, event: Term) {
        let Some(who) = who.into().key() else { return };
        if self.perceived.has(who) {
            self.unsent.event(who.0, &event);
            self.changes.note_percept(who, &event);
        }
    }

    /// Whether a sense that is to look every so many seconds has its turn now. Agents take theirs in different ticks, and
    /// each has one when it is new, and after a load. A sense that is not [set](Senses::set) keeps what it perceived.
    pub fn is_due(&self, agent: AgentId, every: f64) -> bool {
        let (Some((before, newest)), Some((now, _))) = (self.rounds.last, self.rounds.present) else { return true };
        // The golden ratio spreads any run of ids evenly.
        let phase = agent.0.wrapping_mul(0x9E37_79B9_7F4A_7C15) as f64 / u64::MAX as f64;
        let turn = |time_ms: u64| (time_ms as f64 / 1000.0 / every + phase).floor();
        agent.0 > newest || every.is_nan() || every <= 0.0 || turn(before) != turn(now)
    }

    pub(crate) fn set_time(&mut self, time_ms: u64) {
        self.rounds.coming.0 = time_ms;
    }

    /// The game is about to say what agents perceive.
    pub(crate) fn begin_round(&mut self) {
        self.rounds.last = self.rounds.present.replace(self.rounds.coming);
    }

    /// Whether every agent has been sensed for.
    pub(crate) fn have_had_a_round(&self) -> bool {
        self.rounds.present.is_some_and(|(_, newest)| newest >= self.rounds.coming.1)
    }

    pub(super) fn resync(&mut self) {
        self.take();
        (self.changes, self.rounds.present) = Default::default();
    }

    /// All that an agent perceives: its own percepts, and then the world's.
    pub(crate) fn of(&self, agent: AgentId) -> Vec<Term> {
        let senses: Vec<&Sense> =
            [agent, EVERYONE].iter().filter_map(|who| self.perceived.get(*who)).flatten().collect();
        let is_new = |index, percept: &Term| !holds(senses[..index].iter().copied(), percept);
        let of_sense = |index: usize| senses[index].percepts.as_given().into_iter().filter(move |it| is_new(index, it));
        (0..senses.len()).flat_map(of_sense).collect()
    }

    pub(super) fn open(&mut self, agent: AgentId) {
        self.perceived.get_or_insert_with(agent, SmallVec::new).clear();
        self.rounds.coming.1 = self.rounds.coming.1.max(agent.0);
    }

    pub(super) fn close(&mut self, agent: AgentId) {
        self.perceived.remove(agent);
        self.changes.forget(agent);
    }

    pub(super) fn backlog(&self) -> usize {
        self.unsent.len()
    }

    pub(super) fn take(&mut self) -> Sensed {
        mem::take(&mut self.unsent)
    }

    /// Everything perceived in place of the changes, for minds that know nothing yet.
    pub(super) fn afresh(&mut self) {
        self.unsent.forget_percepts();
        for (who, senses) in self.perceived.iter() {
            for (index, sense) in senses.iter().enumerate() {
                let new = sense.percepts.all().into_iter().filter(|percept| !holds(&senses[..index], percept));
                new.for_each(|percept| self.unsent.percept(who.0, &percept, false));
            }
        }
    }

    pub(super) fn save(&self, saved: &mut saved::Layer) {
        for (who, senses) in self.perceived.iter() {
            saved.senses.extend(senses.iter().map(|sense| saved::Sense {
                agent: who.0,
                name: sense.name.as_deref().map(|name| String::from_utf8_lossy(name).into()),
                percepts: sense.percepts.all().iter().map(Term::to_wire).collect(),
            }));
        }
        (saved.pending.percepts, saved.pending.events) = self.unsent.to_plain();
    }

    /// Its agents have been opened.
    pub(super) fn load(&mut self, saved: &mut saved::Layer) {
        for saved::Sense { agent, name, percepts } in saved.senses.drain(..) {
            if let Some(senses) = self.perceived.get_mut(AgentId(agent)) {
                let index = find_or_add(senses, name.as_deref());
                for percept in Term::all_from_wire(percepts) {
                    senses[index].percepts.add(percept, |_| ());
                }
            }
        }
        self.unsent = Sensed::from_plain(&saved.pending.percepts, &saved.pending.events);
    }
}

fn holds<'a>(senses: impl IntoIterator<Item = &'a Sense>, percept: &Term) -> bool {
    let key = Default::default();
    senses.into_iter().any(|sense| sense.percepts.contains(percept, &key))
}

fn others_hold(senses: &[Sense], own: usize, percept: &Term) -> bool {
    holds(&senses[..own], percept) || holds(&senses[own + 1..], percept)
}

fn find_or_add(senses: &mut SmallVec<[Sense; 1]>, name: Option<&str>) -> usize {
    let name = name.map(str::as_bytes);
    senses.iter().position(|sense| sense.name.as_deref() == name).unwrap_or_else(|| {
        senses.reserve_exact(1);
        senses.push(Sense { name: name.map(SmallVec::from_slice), percepts: Percepts::default() });
        senses.len() - 1
    })
}
