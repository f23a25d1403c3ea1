//! A way, as far as it has been followed.

use mind_lang::Term;
use mind_lang::ir::{Key, Step};
use serde::{Deserialize, Serialize};

use super::repair::Job;
use crate::audit::{Audit, HIGHEST_COUNT, Sound, ensure};
use crate::beliefs::{INNER, INTENTIONS, Imagined, POLLED, Reads};
use crate::effect::StackId;
use crate::fault::Fault;
use crate::intentions::{Stack, State};
use crate::weight::ENTRY;

/// So many of a plan's steps, and of the steps at which searches have ended, are remembered.
pub(super) const MOST_REMEMBERED: usize = 256;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Way {
    pub stack: StackId,
    /// How many frames lie below the plan under `lookahead`.
    pub depth: usize,
    /// How many frames lie below those that were not imagined.
    pub reach: usize,
    /// Until the plan is pushed.
    pub opening: Option<Opening>,
    pub(super) is_cheapest: bool,
    pub choices: Vec<Choice>,
    pub next: usize,
    /// The step of the choice before the next has yet to end.
    pub(super) is_under_way: bool,
    /// With the number of a choice, it seeds the random numbers that are drawn for that.
    pub(super) seed: u64,
    pub(super) taken: u64,
    pub(super) reads: Reads,
    /// A fingerprint of how the beliefs that it has read differ from those that it foresaw. 0 if they do not.
    pub(super) drift: u64,
    /// One of those has changed since it last looked.
    pub(super) is_disturbed: bool,
    /// It was last checked on trust that the step under way ends as foreseen.
    pub(super) is_trusting: bool,
    /// It must be checked before the next step, whatever the drift.
    pub(super) is_in_doubt: bool,
    /// It has just been checked, and nothing has been done since.
    pub(super) is_fresh: bool,
    /// For each of its frames, a fingerprint of each step that has been begun and does something.
    pub(super) past: Vec<Vec<u64>>,
    /// A fingerprint of the last action of each name.
    pub(super) latest: Vec<(Key, u64)>,
    /// The horizons that it has passed. A repair does not go back to ask the same again.
    pub(super) horizons: Vec<u64>,
    pub(super) recovery: Recovery,
    /// The failure of its next step, unless the world has changed so that another way is due.
    pub(super) mishap: Option<Fault>,
    pub job: Option<Box<Job>>,
}

/// What has become of a `-!` plan that has taken the place of one of its goals.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) enum Recovery {
    #[default]
    None,
    /// A way through it is being looked for.
    Imagined,
    /// There is none, so it runs as any plan does.
    Unplanned,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Opening {
    /// The plan's place among the candidates for its event.
    pub(super) number: usize,
    pub(super) verdict: Option<Result<(), String>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Choice {
    /// The frame whose step it is for. That of the plan under `lookahead` is 1.
    pub depth: u32,
    pub step: u32,
    pub kind: Kind,
    /// The clauses that come and go by it.
    pub changes: Vec<(bool, Term)>,
}

/// Its terms are standalone.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Kind {
    /// A goal takes the plan of this rank among its candidates, with these values for what that plan has `chosen`.
    Plan { goal: Term, rank: u32, values: Term },
    /// A test holds, with these values for its unbound variables.
    Test(Term),
    /// A step is taken, with such values. If it is an action or a behavior, it may have the effect of this number.
    Deed { values: Term, action: Term, effect: Option<u32> },
    /// The step was finished under a former way.
    Done,
    /// Nothing can be known past this step, until it has been taken.
    Horizon(u64),
}

impl Choice {
    /// Whether a search that follows this one has come to the same.
    pub(super) fn agrees_with(&self, other: &Choice) -> bool {
        (self.depth, self.step) == (other.depth, other.step)
            && match (&self.kind, &other.kind) {
                (Kind::Plan { goal, rank, values }, Kind::Plan { goal: same, rank: own, values: alike }) => {
                    (rank, values, goal) == (own, alike, same)
                }
                (Kind::Test(values), Kind::Test(alike)) => values == alike,
                (Kind::Deed { values, action, .. }, Kind::Deed { values: alike, action: same, .. }) => {
                    (action, values) == (same, alike)
                }
                (Kind::Done, Kind::Done) | (Kind::Horizon(_), Kind::Horizon(_)) => true,
                _ => false,
            }
    }

    /// Its action, or the goal of its behavior.
    pub fn action(&self) -> Option<&Term> {
        if let Kind::Deed { action, .. } = &self.kind { Some(action).filter(|it| !it.is_nil()) } else { None }
    }

    pub(super) fn share(&self) -> u64 {
        share_of(&self.changes)
    }
}

pub(super) fn share_of(changes: &[(bool, Term)]) -> u64 {
    changes.iter().fold(0, |sum, (holds, clause)| sum.wrapping_add(Imagined::share(clause, *holds)))
}

/// A fingerprint of a step that does something, by which it is known again in another plan. `resolved` is its term.
pub(super) fn fingerprint(step: &Step, resolved: &Term) -> Option<u64> {
    let kind = match step {
        Step::Act(_) => 0,
        Step::Achieve(_) => 1,
        Step::Spawn(_) => 2,
        Step::Call(_) => 3,
        // A count that has gone up would go up again.
        Step::Change(change, written) if written.shape().arithmetic => {
            return Some(written.fingerprint().mix(4 + *change as u64).0);
        }
        Step::Change(change, _) => 4 + *change as u64,
        _ => return None,
    };
    Some(resolved.fingerprint().mix(kind).0)
}

impl Way {
    pub fn under_way(&self) -> Option<&Choice> {
        self.choices.get(self.next.checked_sub(1)?).filter(|_| self.is_under_way)
    }

    /// The choices that are left, from the one that is under way.
    pub fn rest(&self) -> &[Choice] {
        &self.choices[self.next - usize::from(self.under_way().is_some())..]
    }

    pub fn actions(&self) -> impl Iterator<Item = &Term> {
        self.rest().iter().filter_map(Choice::action)
    }

    /// Whether the end of the step that is under way is expected to change beliefs.
    pub fn expects_changes(&self) -> bool {
        self.under_way().is_some_and(|choice| !choice.changes.is_empty())
    }

    pub(super) fn must_be_checked(&self) -> bool {
        let is_volatile = || self.reads.iter().any(|key| key == POLLED || key == INTENTIONS || INNER.contains(&key));
        self.is_in_doubt || !self.is_fresh && (self.drift != 0 || is_volatile())
    }

    pub(super) fn take(&mut self) {
        self.drift = self.drift.wrapping_sub(self.choices[self.next].share());
        (self.next, self.taken) = (self.next + 1, self.taken + 1);
    }

    pub(super) fn forget_choices(&mut self) {
        (self.choices, self.next, self.is_under_way, self.job, self.is_in_doubt) = (Vec::new(), 0, false, None, true);
    }

    pub(super) fn is_over(&self, stack: Option<&Stack>) -> bool {
        stack.is_none_or(|stack| {
            let is_choosing = matches!(stack.state, State::Posting(..) | State::Recovering(..));
            match self.opening {
                Some(_) => !is_choosing || stack.frames.len() != self.depth,
                None => stack.frames.len() < self.depth + usize::from(!matches!(stack.state, State::Posting(..))),
            }
        })
    }

    pub(super) fn weight(&self) -> u64 {
        2 * ENTRY * self.choices.len() as u64 + self.job.as_ref().map_or(0, |job| job.search.weight())
    }

    pub(super) fn audit(&self, stack: &Stack, audit: &mut Audit) -> Sound {
        let is_in_order = self.depth <= self.reach && self.next <= self.choices.len() && self.taken < HIGHEST_COUNT;
        let is_own = stack.frames.iter().take(self.reach).skip(self.depth).all(|frame| !frame.part);
        ensure(is_in_order && is_own, "a way does not fit its stack")?;
        self.choices.iter().try_for_each(|choice| {
            audit.whole(choice.changes.iter().map(|(_, clause)| clause))?;
            match &choice.kind {
                Kind::Plan { goal: other, values, .. } | Kind::Deed { action: other, values, .. } => {
                    audit.whole([other, values])
                }
                Kind::Test(values) => audit.whole([values]),
                Kind::Done | Kind::Horizon(_) => Ok(()),
            }
        })
    }
}
