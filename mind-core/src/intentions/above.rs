//! All that intentions know of the modules after them: what they report upward, and the few things that they ask.

use mind_lang::Term;
use mind_lang::ir::{Builtin, Key, Name, Trigger};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::mind::Mind;
use super::note::Note;
use super::stack::{Outcome, Stack};
use super::state::Agent;
use super::warnings::Cause;
use crate::effect::{StackId, Ticket};
use crate::fault::{Fallible, Fault};
use crate::query::{Answers, Query};
use crate::rare::short_list;
use crate::shared::{PlanRef, Shared};

/// What the modules after this one keep for an agent. `agent` puts it together, and routes each report.
pub(crate) trait Above: Default + Sized {
    /// What listens to the notes of a world's agents.
    type Observer;

    fn route(mind: &mut Mind<Self>, signal: Signal);
    fn hear(mind: &mut Mind<Self>, note: Note);
    /// Does what is usual for a `kqml_received` goal that no plan applies to.
    fn obey(mind: &mut Mind<Self>, goal: &Term) -> Fallible;
    /// Whether an agent is watched, and whether it can come to a breakpoint.
    fn attends(observer: &Self::Observer, name: &Name) -> (bool, bool);

    fn standing(agent: &Agent<Self>, id: StackId) -> Standing;
    /// Whether a stack's behavior has set this child aside for an earlier rule.
    fn is_parked(agent: &Agent<Self>, parent: &Stack, child: StackId) -> bool;
    fn has_emergency_for(mind: &Mind<Self>, trigger: Trigger, key: Key) -> bool;
    /// Whether the cause of a warning that was raised at this time still lasts.
    fn is_still_so(agent: &Agent<Self>, shared: &Shared, cause: &Cause, raised: u64) -> bool;
    /// About its bytes.
    fn weight(&self) -> u64;

    /// Whether there is a way to the end of a plan under `lookahead`, which is the candidate of this number. If so, the plan
    /// has its slots, and if not, the text says why. A pause means that the stack must ask again when it is woken.
    fn look_ahead(
        mind: &mut Mind<Self>,
        id: StackId,
        goal: &Term,
        plan: (&PlanRef, usize),
    ) -> Fallible<Result<(), String>>;
    /// Says whether a stack's way has dealt with its event.
    fn follow_way(mind: &mut Mind<Self>, id: StackId, trigger: Trigger, goal: &Term) -> bool;
    /// Says whether a stack's way has taken over the failure of its step.
    fn mend_way(mind: &mut Mind<Self>, id: StackId, fault: &Fault) -> bool;
    /// How many of a stack's frames a way may yet come back to.
    fn frames_of_way(agent: &Agent<Self>, id: StackId) -> usize;
    /// Has its searches for ways begin anew.
    fn forget_searches(&mut self);

    /// As in [`crate::query::Asker`].
    fn answer(query: &mut Query<Agent<Self>>, builtin: Builtin, args: &[Term]) -> Fallible<Answers>;
    fn inner_belief(query: &mut Query<Agent<Self>>, key: Key, goal: &Term, base: u32) -> Fallible<Answers>;
}

/// What has happened that the body or a behavior must act on.
pub(crate) enum Signal<'a> {
    /// The plan that waited for this action is gone.
    Abandoned(Ticket),
    /// A stack unwinds, and waits for its behavior to end this way.
    Unwinds(StackId, Outcome),
    IntentionEnded(StackId),
    /// A branch, a rule or a block is gone.
    PartEnded(StackId),
    /// One of those was a behavior's.
    ChildEnded {
        parent: StackId,
        child: StackId,
        outcome: Outcome,
        lasted: bool,
    },
    /// World time has begun to pass for the child of a behavior.
    Lasts {
        parent: StackId,
        child: StackId,
    },
    /// A stack has had its turn, or waits for its other branches.
    Stopped(StackId),
    /// A loop has come round.
    CameRound(StackId),
    /// A stack has found a plan for this goal.
    Pursues(StackId, &'a Term),
    Raised(Trigger, &'a Term),
    /// A clause has come or gone, in a program that deals with objects.
    Believed(Key, &'a Term, bool),
    /// A clause has come or gone, and something may have read its predicate.
    Changed(Key, &'a Term, bool),
    /// A stack has pushed a plan under `lookahead`.
    SetsOut(StackId),
    /// A stack that has a way is about to leave all but so many frames.
    Leaves(StackId, usize),
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Standing {
    #[default]
    Active,
    /// It is in a `switched` block, so it gets only channels that nobody else wants.
    Spare,
    /// Its actions stop, and its behaviors switch out.
    Yielding,
    /// Its actions stop, and its behaviors stand still.
    Frozen,
}

impl Standing {
    #[inline]
    pub fn may_act(self) -> bool {
        matches!(self, Standing::Active | Standing::Spare)
    }
}

/// A stack that a review looks at, with what it has found there.
#[derive(Clone, Copy, Default)]
pub(crate) struct Visit {
    pub id: StackId,
    /// The standing that its parent gives it, unless that is as in the last review.
    pub given: Option<Standing>,
    pub standing: Standing,
    /// It is stale, and has a condition that could end it.
    pub has_conditions: bool,
    /// It has a behavior that may be due for another phase.
    pub may_move: bool,
    /// It is stale, or its behavior has put off choosing a rule.
    pub may_choose: bool,
}

impl Visit {
    #[inline]
    pub fn new(id: StackId, given: Option<Standing>) -> Visit {
        Visit { id, given, ..Visit::default() }
    }
}

/// Whatever runs next, as far as the one that makes way needs to know it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Suspender {
    /// Its intention. `None` for a rule of the same intention.
    pub root: Option<StackId>,
    /// What `to NAME` and `from NAME` are matched against: its goals, innermost first, and their plans' labels.
    #[serde(deserialize_with = "short_list")]
    pub goals: SmallVec<[Term; 1]>,
    /// The classes that it needs, each with whether it is an `offering`.
    pub needs: Vec<(Term, bool)>,
}
