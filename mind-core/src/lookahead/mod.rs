//! Plans under `lookahead`. A search imagines the plans below one, on beliefs that can be rolled back, until it comes to its
//! end. What it chose on the way is the *way*: a list of choices that the ordinary interpreter then follows.
//!
//! A search can begin wherever a stack is. So the same one finds a way, checks what is left of it, and repairs it.

mod attempt;
mod choosing;
mod effects;
pub(crate) mod follow;
mod memo;
pub(crate) mod repair;
mod search;
mod steps;
mod way;

use mind_lang::Term;
use mind_lang::ir::Key;
use serde::{Deserialize, Serialize};

use crate::audit::{Audit, Sound, ensure};
use crate::beliefs::{EVERYTHING, Imagined, Reads, head};
use crate::effect::{Effect, StackId};
use crate::intentions::{Agent, Mind};
use crate::rare::Blank;
use crate::shared::PlanRef;
use way::Opening;
pub(crate) use way::{Kind, Way};

/// The body is told of so many of the actions that are to come.
const MOST_SHOWN: usize = 16;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Ways {
    /// Oldest first. A stack has several if a plan that was not imagined, such as one for a belief, looks ahead itself.
    all: Vec<Way>,
    /// The actions that the body was last told of.
    shown: Vec<Term>,
}

impl Blank for Ways {
    const BLANK: &Ways = &Ways { all: Vec::new(), shown: Vec::new() };

    fn is_blank(&self) -> bool {
        self.all.is_empty() && self.shown.is_empty()
    }
}

/// Where the ways are kept.
pub(crate) trait Above: crate::behaviors::Above {
    fn ways(&self) -> &Ways;
    fn ways_mut(&mut self) -> &mut Ways;
}

#[inline]
pub fn ways(agent: &Agent<impl Above>) -> &[Way] {
    agent.upper().map_or(&[], |upper| &upper.ways().all)
}

fn ways_mut<'m>(mind: &'m mut Mind<impl Above>) -> &'m mut Vec<Way> {
    &mut mind.agent.more().upper.ways_mut().all
}

/// The place of a stack's innermost way.
fn find(agent: &Agent<impl Above>, id: StackId) -> Option<usize> {
    ways(agent).iter().rposition(|way| way.stack == id)
}

fn forget(mind: &mut Mind<impl Above>, at: usize) {
    let id = ways_mut(mind).remove(at).stack;
    let has_way = find(mind.agent, id).is_some();
    mind.agent.stacks.get_mut(id).into_iter().for_each(|stack| (stack.has_way, stack.is_searching) = (has_way, false));
}

/// Lends a way to work that does not touch the list.
fn with_way<U: Above, T>(mind: &mut Mind<U>, at: usize, work: impl FnOnce(&mut Mind<U>, &mut Way) -> T) -> T {
    let mut way = std::mem::take(&mut ways_mut(mind)[at]);
    let result = work(mind, &mut way);
    ways_mut(mind)[at] = way;
    result
}

impl Ways {
    /// The predicates whose changes concern any way. A search has yet to learn what it reads.
    pub fn reads(&self) -> impl Iterator<Item = Key> {
        self.all.iter().flat_map(|way| way.reads.iter().chain(way.job.as_ref().map(|_| EVERYTHING)))
    }

    pub fn forget_searches(&mut self) {
        for way in &mut self.all {
            way.is_in_doubt |= way.job.take().is_some();
        }
    }

    /// The plans or the effects that they were made of have changed, so each must be checked.
    pub fn doubt(&mut self) {
        for way in &mut self.all {
            (way.job, way.is_in_doubt) = (None, true);
            way.opening.iter_mut().for_each(|opening| *opening = Opening { number: 0, verdict: None });
        }
    }

    /// The body may not know what it was told.
    pub fn forget_shown(&mut self) {
        self.shown = vec![Term::Nil];
    }

    pub fn plans_mut(&mut self) -> impl Iterator<Item = &mut PlanRef> {
        self.all.iter_mut().flat_map(|way| &mut way.job).flat_map(|job| job.search.plans_mut())
    }

    /// About their bytes.
    pub fn weight(&self) -> u64 {
        self.all.iter().map(Way::weight).sum()
    }
}

/// A search is not audited, so it is in no save.
pub fn audit_ways(agent: &Agent<impl Above>, audit: &mut Audit) -> Sound {
    let owners: std::collections::BTreeSet<StackId> = ways(agent).iter().map(|way| way.stack).collect();
    let mut stacks = agent.stacks.iter();
    let is_known = stacks.all(|it| it.has_way == owners.contains(&it.id) && (it.has_way || !it.is_searching));
    ensure(is_known && owners.iter().all(|id| agent.stacks.has(*id)), "a way is no stack's")?;
    audit.whole(agent.upper().into_iter().flat_map(|upper| &upper.ways().shown))?;
    ways(agent).iter().try_for_each(|way| way.audit(&agent.stacks[way.stack], audit))
}

#[inline]
pub fn note_change(mind: &mut Mind<impl Above>, key: Key, clause: &Term, holds: bool) {
    if !ways(mind.agent).is_empty() {
        disturb_ways(mind, key, clause, holds);
    }
}

fn disturb_ways(mind: &mut Mind<impl Above>, key: Key, clause: &Term, holds: bool) {
    let bare = head(clause).annotated(Term::Nil);
    // It has only lost one of its sources.
    if !holds && mind.agent.beliefs.table(key).is_some_and(|table| table.find(&bare).is_some()) {
        return;
    }
    let is_read = |reads: &Reads| reads.has(key) || reads.has(EVERYTHING);
    for way in ways_mut(mind).iter_mut().filter(|way| way.job.is_some() || is_read(&way.reads)) {
        (way.drift, way.is_disturbed) = (way.drift.wrapping_add(Imagined::share(clause, holds)), true);
    }
}

/// Forgets the ways that have come to their ends, and tells the body of the oldest other, if that has changed.
#[inline]
pub fn show_way(mind: &mut Mind<impl Above>) {
    if mind.agent.upper().is_some_and(|upper| !upper.ways().is_blank()) {
        tidy_up(mind);
        let first = ways(mind.agent).iter().find(|way| way.opening.is_none());
        let actions: Vec<Term> = first.into_iter().flat_map(Way::actions).take(MOST_SHOWN).cloned().collect();
        let shown = &mut mind.agent.more().upper.ways_mut().shown;
        if *shown != actions {
            shown.clone_from(&actions);
            mind.emit(Effect::Way(actions));
        }
    }
}

fn tidy_up(mind: &mut Mind<impl Above>) {
    while let Some(at) = ways(mind.agent).iter().rposition(|way| way.is_over(mind.agent.stacks.get(way.stack))) {
        forget(mind, at);
    }
}
