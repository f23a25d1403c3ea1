//! The one stream of what an agent does, for the trace, the inspector and breakpoints.
//!
//! Nobody who listens changes a decision, so a watched agent runs the same code as any other.

use mind_lang::Term;
use mind_lang::ir::{Name, Phase, Trigger};

use super::stack::{Frame, Outcome};
use crate::effect::{After, Mail, StackId, Ticket};
use crate::fault::Fault;
use crate::frame::Report;
use crate::query::Flow;
use crate::shared::PlanRef;

#[derive(Clone, Copy)]
pub(crate) enum Note<'a> {
    Percept(&'a Term, bool),
    SenseEvent(&'a Term),
    Mail(&'a Mail),
    Warning(&'a str),
    /// An emotion at this level has gained or lost a threshold's belief.
    Threshold {
        emotion: &'a Name,
        level: f64,
        belief: &'a Term,
        holds: bool,
    },
    FrameEnded,
    /// A stack is about to take a step.
    Step(StackId),
    /// `!!goal`
    Spawn(StackId, &'a Term),
    PlansConsidered(StackId),
    /// With its first slot.
    PlanTried(StackId, Trial<'a>, u32),
    /// The plan that was tried last is under `lookahead`, and has no way for this reason.
    NoWay(&'a str),
    /// A stack has found a way with these actions, perhaps since its last did not go through for this reason.
    Way(StackId, &'a [Term], Option<&'a str>),
    /// Those that come after the one that applies.
    PlansOutranked(&'a [PlanRef]),
    NoPlan(StackId, Trigger, &'a Term),
    /// With the depth of the frame that a tail call has replaced.
    PlanTaken(StackId, Option<usize>),
    /// The goal at a depth fails, and the one at `handler` has a `-!` plan.
    Failing {
        id: StackId,
        depth: usize,
        fault: &'a Fault,
        handler: Option<usize>,
    },
    /// An intention's first frame has been left.
    IntentionEnded(StackId, &'a Frame, &'a Outcome),
    StackEnded(StackId, &'a Outcome),

    ActionWanted(StackId, Ticket),
    /// By its place among the agent's actions.
    ActionStarted(usize),
    ActionCancelled(usize, After),
    ActionReported(Ticket, &'a Report),
    /// The first intention makes way for the second.
    Switched(StackId, StackId),

    Phase(StackId, Phase),
    /// A phase has passed its deadline, with the stack of its job.
    CutOff(StackId, Phase, Option<StackId>),
    Emergency(StackId),
    /// A behavior's end is being decided, perhaps as its `until` holds.
    Ending {
        id: StackId,
        outcome: &'a Outcome,
        is_achieved: bool,
    },
    Leaving(StackId, &'a Outcome),
    /// A behavior's agent is despawned.
    Despawned(StackId),

    RulesConsidered,
    /// A rule gave no instance, or one that sleeps or cools down.
    RulePassed {
        id: StackId,
        rule: usize,
        sleeps: bool,
        cools_until: Option<u64>,
    },
    /// The highest score of a rule's instances.
    RuleScored {
        id: StackId,
        rule: usize,
        score: f64,
    },
    /// An instance begins on `stack`, or has its turn again.
    RuleTaken {
        id: StackId,
        rule: usize,
        stack: StackId,
        is_back: bool,
    },
    /// It is late, an earlier rule holds, or else its own no longer does.
    RuleStopped {
        id: StackId,
        rule: usize,
        stack: StackId,
        is_late: bool,
        earlier: Option<usize>,
    },
    NoRule(StackId),
}

/// How a plan fared that was tried for an event.
#[derive(Clone, Copy)]
pub(crate) struct Trial<'a> {
    pub plan: &'a PlanRef,
    pub applies: &'a Flow,
    /// It applies, but is `single` and runs elsewhere.
    pub is_taken: bool,
}
