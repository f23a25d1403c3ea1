//! StateFull Hierarchical Reactive Plans: a behavior is a frame whose rules and blocks run as child stacks.
//!
//! Nothing here is pushed from outside. In each review a behavior looks at its [`Standing`], which is derived from the
//! stacks above it, and at its children, and takes the steps that are due.

pub(crate) mod audit_behaviors;
pub(crate) mod choice;
pub(crate) mod company;
pub(crate) mod cooldowns;
pub(crate) mod deadlines;
pub(crate) mod emergency;
pub(crate) mod errands;
pub(crate) mod instances;
pub(crate) mod objects;
pub(crate) mod phases;
pub(crate) mod progress;
pub(crate) mod rests;
pub(crate) mod review;
pub(crate) mod rewriting;
mod rules;
pub(crate) mod running;
pub(crate) mod scores;
pub(crate) mod standing;
pub(crate) mod switching;
pub(crate) mod work;

use mind_lang::ir::{Name, Phase};
use serde::{Deserialize, Serialize};

use crate::beliefs::{Interest, Reads};
use crate::body::Claim;
use crate::effect::StackId;
use crate::intentions::{Agent, Mind, Stack, Stacks};
use crate::rare::push_tightly;
use crate::shift::Shift;
pub(crate) use cooldowns::Cooldowns;
pub(crate) use instances::Status;
pub(crate) use objects::recall::Objects;
pub(crate) use rewriting::Rewritten;
pub(crate) use running::Running;
use running::Written;
pub(crate) use work::Work;

/// An agent's behaviors, and what outlasts a run of one.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Behaviors {
    /// In no order. Each one's stack knows where it is.
    pub records: Vec<Running>,
    /// The behavior and phase that the body was last told of.
    pub shown: Option<(Name, Phase)>,
    /// While a joint behavior may want it: what its roles' conditions have read.
    #[serde(default)]
    pub courted: Option<Box<Reads>>,
    /// While it puts waiting behaviors in order.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub round: Option<Box<errands::Round>>,
    #[serde(skip)]
    pub objects: Option<Box<Objects>>,
    #[serde(skip)]
    pub cooldowns: Option<Box<Cooldowns>>,
}

/// Where the behaviors are kept.
pub(crate) trait Above: crate::body::Above {
    fn behaviors(&self) -> &Behaviors;
    fn behaviors_mut(&mut self) -> &mut Behaviors;
}

impl Behaviors {
    /// Wakes a behavior's instances that read what changed. Says whether any slept.
    #[inline]
    pub fn disturb(&mut self, record: u32, changed: &Reads) -> bool {
        self.records[record as usize].rules.disturb(changed)
    }

    pub fn shift(&mut self, shift: Shift) {
        self.records.iter_mut().for_each(|running| running.shift(shift));
        self.objects.iter_mut().for_each(|objects| objects.shift(shift));
        self.round.iter_mut().for_each(|round| round.shift(shift));
        self.cooldowns.iter_mut().for_each(|cooldowns| cooldowns.shift(shift));
    }

    /// Adds what can disturb a behavior's instances, once a frame is over. Says whether there is any.
    #[inline]
    pub fn add_reads_of_instances(&mut self, record: u32, stacks: &Stacks, interest: &mut Interest) -> bool {
        let rules = &mut self.records[record as usize].rules;
        rules.note_lasting(stacks);
        rules.reads().map(|reads| interest.extend(reads)).count() > 0
    }
}

const BEHAVES: &str = "claims are kept for behaviors alone";

impl<U: Above> Agent<U> {
    #[inline]
    pub fn behaviors_mut(&mut self) -> &mut Behaviors {
        self.more().upper.behaviors_mut()
    }

    #[inline(always)]
    pub fn behavior_of(&self, stack: &Stack) -> Option<&Running> {
        self.upper()?.behaviors().records.get(stack.behavior? as usize)
    }

    #[inline(always)]
    pub fn behavior(&self, id: StackId) -> Option<&Running> {
        self.behavior_of(self.stacks.get(id)?)
    }

    #[inline(always)]
    pub fn behavior_mut(&mut self, id: StackId) -> Option<&mut Running> {
        let running = self.more.as_mut()?.upper.behaviors_mut().records.get_mut(self.stacks[id].behavior? as usize)?;
        running.settled = None;
        Some(running)
    }

    #[inline(always)]
    pub fn running(&self, id: StackId) -> &Running {
        self.behavior_of(&self.stacks[id]).expect(BEHAVES)
    }

    fn add_behavior(&mut self, id: StackId, running: Running) {
        let records = &mut self.behaviors_mut().records;
        push_tightly(records, running);
        self.stacks[id].behavior = Some(records.len() as u32 - 1);
    }

    fn remove_behavior(&mut self, id: StackId) -> Option<Running> {
        let at = self.stacks[id].behavior.take()?;
        let records = &mut self.behaviors_mut().records;
        let running = records.swap_remove(at as usize);
        if let Some(moved) = records.get(at as usize).map(|moved| moved.stack) {
            self.stacks[moved].behavior = Some(at);
        }
        Some(running)
    }

    /// The behaviors that a stack runs under, innermost first, its own included.
    pub fn behaviors_above(&self, id: StackId) -> impl Iterator<Item = StackId> {
        self.stacks.lineage(id).filter(|stack| stack.behavior.is_some()).map(|stack| stack.id)
    }

    pub fn objects(&self) -> Option<&Objects> {
        self.upper()?.behaviors().objects.as_deref()
    }

    pub fn cooldowns(&self) -> Option<&Cooldowns> {
        self.upper()?.behaviors().cooldowns.as_deref()
    }
}

impl<'a, U: Above> Mind<'a, U> {
    #[inline(always)]
    pub fn running(&mut self, id: StackId) -> &mut Running {
        self.agent.behavior_mut(id).expect(BEHAVES)
    }

    #[inline(always)]
    pub fn written(&self, id: StackId) -> Written<'a> {
        Written::of(&self.agent.stacks[id], self.shared)
    }

    #[inline]
    fn claim(&mut self, id: StackId) -> &mut Claim {
        self.agent.wishes().claims.iter_mut().rfind(|claim| claim.stack == id).expect("every behavior has a claim")
    }
}
