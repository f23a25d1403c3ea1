//! The distances that a round is planned on. They are believed, or else asked of the body.

use std::collections::BTreeMap;

use mind_lang::Term;
use serde::{Deserialize, Serialize};

use crate::audit::{Audit, Sound};
use crate::behaviors::objects::distances::{ANSWER_TIME, body_tells, least};
use crate::behaviors::{Above, deadlines};
use crate::effect::{Effect, StackId};
use crate::intentions::Mind;
use crate::rare::as_list;
use crate::shift::Shift;

/// Places may move, so the distances between them are asked for again after this long.
const FRESH_TIME: u64 = 120_000;
const MOST_KEPT: usize = 1_024;

/// A leg is the list of its ends: one place for the way from the agent, or two.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Survey {
    #[serde(with = "as_list")]
    known: BTreeMap<Term, Option<f64>>,
    /// By the numbers of their queries.
    open: Vec<(u64, Term)>,
    /// When the first that is known was asked for, and when the body has had its time for those that are open.
    since: u64,
    deadline: u64,
}

impl Survey {
    pub fn shift(&mut self, shift: Shift) {
        [&mut self.since, &mut self.deadline].into_iter().for_each(|time| shift.moment(time));
    }

    pub fn audit(&self, audit: &mut Audit) -> Sound {
        audit.whole(self.known.keys().chain(self.open.iter().map(|(_, leg)| leg)))
    }

    /// Whether answers are still to come. If so, a behavior is reviewed when their time is up.
    pub fn is_open(&mut self, mind: &mut Mind<impl Above>, id: StackId) -> bool {
        // No answer comes between two frames.
        if !self.open.is_empty() && !mind.out.is_between_frames && deadlines::is_due(mind, id, self.deadline) {
            self.open.clear();
        }
        !self.open.is_empty()
    }

    /// The agent is about to move.
    pub fn move_on(&mut self, now: u64) {
        let is_stale = now.saturating_sub(self.since) > FRESH_TIME || self.known.len() > MOST_KEPT;
        self.known.retain(|leg, distance| !is_stale && distance.is_some() && leg.items().count() == 2);
    }

    /// The length of a leg, if it is known. Otherwise it is asked for, once.
    pub fn length(&mut self, mind: &mut Mind<impl Above>, id: StackId, ends: &[&Term]) -> Option<f64> {
        let mut ends: Vec<Term> = ends.iter().copied().cloned().collect();
        ends.sort();
        let leg = Term::list(ends.clone());
        if let Some(known) = self.known.get(&leg) {
            return *known;
        }
        let pattern = |ends: &[Term]| Term::structure("distance", ends.iter().cloned().chain([Term::Var(0)]));
        let mut believed = |pattern: Term| {
            mind.agent.beliefs.table(pattern.key()?)?;
            least(&mind.ask(|query| (query.allocate(1), query.collect(&Term::Var(0), &pattern, 0)).1).ok()?)
        };
        let asked = pattern(&ends);
        ends.reverse();
        let length = believed(asked.clone()).or_else(|| believed(pattern(&ends)));
        if length.is_none() && body_tells(mind, ends.len() + 1) {
            let number = mind.agent.next_serial();
            mind.emit(Effect::Sense(id, number, asked));
            self.open.push((number, leg.clone()));
            self.deadline = mind.shared.now.saturating_add(ANSWER_TIME);
        }
        if self.known.is_empty() {
            self.since = mind.now();
        }
        mind.out.steps += 1;
        self.known.insert(leg, length);
        length
    }

    /// Says whether the query was one of its own.
    pub fn take_answer(&mut self, number: u64, answers: &[Term]) -> bool {
        let Some(at) = self.open.iter().position(|(own, _)| *own == number) else { return false };
        let (_, leg) = self.open.remove(at);
        let count = leg.items().count();
        let fits = |answer: &&Term| answer.is("distance", count + 1) && answer.args()[..count].iter().eq(leg.items());
        let length = least(answers.iter().filter(fits).map(|answer| &answer.args()[count]));
        self.known.insert(leg, length);
        true
    }
}
