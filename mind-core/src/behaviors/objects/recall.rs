//! What an agent remembers of objects: what it saw, where it took things, and what it searched for in vain.

use std::collections::VecDeque;

use mind_lang::Term;
use mind_lang::ir::Key;
use serde::{Deserialize, Serialize};

use crate::audit::{Audit, Sound, ensure};
use crate::behaviors::Above;
use crate::beliefs::{CARRYING, IS_A, OFFERS, PLACE, REMEMBERED, UNAVAILABLE};
use crate::effect::Effect;
use crate::intentions::{Mind, Timer};
use crate::shift::Shift;

/// How long an object that is no longer perceived is remembered.
const MEMORY_TIME: u64 = 600_000;
const MEMORY_SIZE: usize = 512;
/// How long an object with which a behavior has failed is claimed last. A rule that has failed rests up to half of that.
const LETDOWN_TIME: u64 = 120_000;
const MOST_LETDOWNS: usize = 8;
/// How long a class counts as unavailable after a search for it has failed.
const UNAVAILABLE_TIME: u64 = 30_000;

/// It stands in a snapshot's stable layer as it is.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Objects {
    /// `is_a`, `place` and `offers` facts that are no longer believed, oldest first, with when they went.
    facts: VecDeque<(Term, u64)>,
    /// Each carried object, and the place that it was taken from, if known.
    carried: Vec<(Term, Option<Term>)>,
    failed_searches: Vec<(Term, u64)>,
    /// Carried objects that have yet to be put back, though whoever fetched them has ended.
    #[serde(rename = "inherited")]
    owed: Vec<Term>,
    /// What has left the agent in the frame of this number, other than by being put down.
    #[serde(skip)]
    released: (u64, Vec<Term>),
    /// The last few claimed objects with which a behavior has failed, and when.
    #[serde(default)]
    letdowns: Vec<(Term, u64)>,
}

impl Objects {
    /// Goes on without the behaviors and timers that were there.
    pub fn start_over(&mut self, borrowed: Vec<Term>) {
        self.failed_searches.clear();
        borrowed.into_iter().for_each(|object| self.owe(object));
    }

    pub fn shift(&mut self, shift: Shift) {
        let noted = self.facts.iter_mut().chain(&mut self.failed_searches).chain(&mut self.letdowns);
        noted.for_each(|(_, time)| shift.moment(time));
    }

    /// When it next forgets something by itself.
    pub fn next_lapse(&self, now: u64) -> Option<u64> {
        self.facts.iter().map(|(_, since)| since.saturating_add(MEMORY_TIME)).filter(|time| *time > now).min()
    }

    pub(super) fn owe(&mut self, object: Term) {
        if !self.owed.contains(&object) {
            self.owed.push(object);
        }
    }

    pub(super) fn let_off(&mut self, object: &Term) {
        self.owed.retain(|other| other != object);
    }

    pub(super) fn owed(&self) -> &[Term] {
        &self.owed
    }

    pub fn audit(&self, now: u64, audit: &mut Audit) -> Sound {
        let is_fact =
            |fact: &Term| fact.is_ground() && fact.key().is_some_and(|key| [IS_A, PLACE, OFFERS].contains(&key));
        let are_facts = self.facts.iter().all(|(fact, since)| is_fact(fact) && fact.args().len() >= 2 && *since <= now);
        ensure(are_facts && self.facts.len() <= MEMORY_SIZE, "what it remembers of an object is unsound")?;
        let carried = self.carried.iter().flat_map(|(object, place)| [object].into_iter().chain(place));
        audit.whole(
            self.facts
                .iter()
                .map(|(fact, _)| fact)
                .chain(carried)
                .chain(&self.owed)
                .chain(self.letdowns.iter().map(|it| &it.0)),
        )
    }

    /// The rows of `taken_from(Object, Place)`.
    pub fn origins(&self) -> impl Iterator<Item = Vec<Term>> {
        self.carried.iter().filter_map(|(object, place)| Some(vec![object.clone(), place.clone()?]))
    }

    /// The rows of `unavailable(Class)` that come from failed searches.
    pub fn unavailable(&self) -> impl Iterator<Item = Vec<Term>> {
        self.failed_searches.iter().map(|(class, _)| vec![class.clone()])
    }

    /// When a behavior has failed with it, if that was lately.
    pub fn letdown(&self, object: &Term, now: u64) -> Option<u64> {
        let lately = self.letdowns.iter().filter(|(_, time)| now.saturating_sub(*time) < LETDOWN_TIME);
        lately.filter(|(known, _)| known == object).map(|(_, time)| *time).next()
    }

    pub(super) fn was_searched_in_vain(&self, class: &Term) -> bool {
        self.failed_searches.iter().any(|(known, _)| known == class)
    }

    pub(in crate::behaviors) fn is_carried(&self, object: &Term) -> bool {
        self.carried.iter().any(|(carried, _)| carried == object)
    }

    /// The remembered facts of one name, newest first. Those on a carried object do not fade.
    pub(in crate::behaviors) fn recall(&self, name: &str, now: u64) -> impl Iterator<Item = &[Term]> {
        let named = self.facts.iter().rev().filter(move |(fact, _)| fact.name().is_some_and(|own| own.is(name)));
        named
            .filter(move |(fact, since)| now.saturating_sub(*since) < MEMORY_TIME || self.is_carried(&fact.args()[0]))
            .map(|(fact, _)| fact.args())
    }
}

pub(super) fn memory<'m>(mind: &'m mut Mind<impl Above>) -> &'m mut Objects {
    mind.agent.behaviors_mut().objects.get_or_insert_default()
}

/// Follows a change of beliefs.
pub fn remember(mind: &mut Mind<impl Above>, key: Key, fact: &Term, holds: bool) {
    if !REMEMBERED.contains(&key) || !fact.is_literal() || !fact.is_ground() {
        return;
    }
    update_memory(mind, key, fact, holds);
    if !holds {
        forget_if_used_up(mind, &fact.args()[0], key == CARRYING);
    }
}

fn update_memory(mind: &mut Mind<impl Above>, key: Key, fact: &Term, holds: bool) {
    let (now, object) = (mind.now(), &fact.args()[0]);
    if key == CARRYING {
        let believed = mind
            .agent
            .beliefs
            .table(PLACE)
            .into_iter()
            .flat_map(|table| table.iter())
            .map(|belief| belief.head().args());
        let mut places =
            believed.chain(mind.agent.objects().into_iter().flat_map(|memory| memory.recall("place", now)));
        let place = places.find(|args| args[0] == *object).map(|args| args[1].clone());
        drop(places);
        memory(mind).owed.retain(|other| holds || other != object);
        let carried = &mut memory(mind).carried;
        carried.retain(|(other, _)| other != object);
        carried.extend(holds.then(|| (object.clone(), place)));
        if mind.agent.behaviors().any(|running| !running.taken.is_empty()) {
            mind.emit(Effect::Company);
        }
        return;
    }
    // A new place or amount outdates the old one.
    let same = if key == PLACE { 1 } else { 2 };
    let memory = memory(mind);
    memory.facts.retain(|(old, _)| old.key() != Some(key) || old.args()[..same] != fact.args()[..same]);
    if !holds {
        memory.facts.push_back((fact.clone(), now));
    }
    if memory.facts.len() > MEMORY_SIZE {
        let oldest = memory.facts.iter().position(|(old, _)| !memory.is_carried(&old.args()[0]));
        memory.facts.remove(oldest.unwrap_or(0));
    }
}

fn is_putting_down(mind: &Mind<impl Above>, object: &Term) -> bool {
    let is_about = |term: &Term, name| term.is(name, 1) && term.args()[0] == *object;
    let mut frames = mind.agent.stacks.iter().flat_map(|stack| &stack.frames);
    mind.agent.actions().iter().any(|action| is_about(&action.term, "put_down"))
        || frames.any(|frame| is_about(&frame.goal, "put_back"))
}

/// An object that leaves the agent, and is of no class any more, has ceased to exist.
fn forget_if_used_up(mind: &mut Mind<impl Above>, object: &Term, is_released: bool) {
    let (frame, is_released) = (mind.shared.frame, is_released && !is_putting_down(mind, object));
    let released = &mut memory(mind).released;
    if std::mem::replace(&mut released.0, frame) != frame {
        released.1.clear();
    }
    released.1.extend(is_released.then(|| object.clone()));
    if !released.1.contains(object) {
        return;
    }
    let has_class = mind.ask(|query| {
        let class = Term::Var(query.allocate(1));
        query.holds(&Term::structure("is_a", [object.clone(), class]), 0)
    });
    if !has_class.unwrap_or(true) {
        forget_object(mind, object);
    }
}

/// An object was not where it was remembered, or is no more.
pub fn forget_object(mind: &mut Mind<impl Above>, object: &Term) {
    memory(mind).facts.retain(|(fact, _)| fact.args()[0] != *object);
    [IS_A, OFFERS].into_iter().for_each(|key| mind.touch(key));
}

/// A behavior that had claimed an object has ended. If it has failed, the object may be out of reach, or gone.
pub fn note_use(mind: &mut Mind<impl Above>, object: &Term, has_failed: bool) {
    let (now, letdowns) = (mind.now(), &mut memory(mind).letdowns);
    letdowns.retain(|(known, _)| known != object);
    if has_failed {
        letdowns.drain(..letdowns.len().saturating_sub(MOST_LETDOWNS - 1));
        letdowns.push((object.clone(), now));
        forget_object(mind, object);
    }
}

pub(super) fn note_failed_search(mind: &mut Mind<impl Above>, class: Term) {
    let until = mind.after(UNAVAILABLE_TIME);
    let failed = &mut memory(mind).failed_searches;
    failed.retain(|(known, _)| *known != class);
    failed.push((class, until));
    mind.agent.set_timer(until, Timer::Available);
    mind.touch(UNAVAILABLE);
}

pub fn forget_failed_searches(mind: &mut Mind<impl Above>) {
    let now = mind.now();
    memory(mind).failed_searches.retain(|(_, until)| *until > now);
    mind.touch(UNAVAILABLE);
}
