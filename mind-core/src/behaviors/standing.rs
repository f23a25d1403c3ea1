//! What a stack may do, given everything above it.

use std::sync::Arc;

use mind_lang::ir::Phase;

use super::Above;
use super::instances::Status;
use super::running::Running;
use super::work::Work;
use crate::effect::StackId;
use crate::intentions::{Agent, Mind, Stack, Standing, Suspender};

/// The standing of a child of a stack that has this one, and perhaps a behavior.
#[inline(always)]
pub fn of_child(own: Standing, running: Option<&Running>, child: StackId) -> Standing {
    running.filter(|_| own != Standing::Frozen).and_then(|running| running.sets(child, own)).unwrap_or(own)
}

impl Running {
    /// The standing that it gives a child, unless that is its own.
    #[inline(always)]
    fn sets(&self, child: StackId, own: Standing) -> Option<Standing> {
        let has_only_rules = self.aside.is_none()
            && self.main.as_ref().is_none_or(|main| main.job.is_none())
            && (self.emergencies.is_unused() && self.needs.is_unused());
        if !has_only_rules {
            return self.sets_by_work(child, own);
        }
        match self.rules.status(child)? {
            Status::Displaced | Status::Trying => Some(Standing::Frozen),
            Status::Parked(_) | Status::Waiting { is_outranked: true, .. } => Some(Standing::Yielding),
            Status::Waiting { .. } => (own != Standing::Yielding).then_some(Standing::Frozen),
            Status::Current | Status::Dropped => None,
        }
    }

    #[inline(never)]
    fn sets_by_work(&self, child: StackId, own: Standing) -> Option<Standing> {
        // A phase that must run to its end does so although its behavior is asked to make way.
        let unhindered = if own == Standing::Spare { Standing::Spare } else { Standing::Active };
        let is_job = |work: &Work| work.job.as_ref().is_some_and(|job| job.stack == child);
        Some(match (&self.emergencies.work, &self.aside, &self.main, self.rules.status(child)) {
            (Some(emergency), ..) if is_job(emergency) => unhindered,
            (Some(_), ..) => Standing::Frozen,
            (_, Some(aside), ..) if is_job(aside) && aside.phase == Phase::Switched => Standing::Spare,
            (_, Some(aside), ..) if is_job(aside) => unhindered,
            (.., Some(Status::Displaced | Status::Trying)) => Standing::Frozen,
            (_, Some(_), ..) => Standing::Yielding,
            (_, _, Some(main), _) if is_job(main) => {
                return matches!(main.phase, Phase::Terminate | Phase::Finish).then_some(unhindered);
            }
            (.., Some(Status::Parked(_) | Status::Waiting { is_outranked: true, .. })) => Standing::Yielding,
            (.., Some(Status::Waiting { .. })) if own != Standing::Yielding => Standing::Frozen,
            _ if self.needs.is_acquiring() && self.ending.is_none() && own.may_act() => Standing::Frozen,
            _ => return None,
        })
    }
}

pub fn standing_of(agent: &Agent<impl Above>, stack: &Stack) -> Standing {
    let Some(parent) = stack.parent.map(|parent| &agent.stacks[parent]) else {
        return agent.standing_of_intention(stack);
    };
    of_child(standing_of(agent, parent), agent.behavior_of(parent), stack.id)
}

/// Whom a yielding stack makes way for.
pub(super) fn yields_to(mind: &Mind<impl Above>, mut id: StackId) -> Arc<Suspender> {
    while let Some(parent) = mind.agent.stacks[id].parent {
        if let Some(running) = mind.agent.behavior(parent)
            && running.sets(id, Standing::Yielding).is_some()
        {
            let set_aside = running.aside.as_ref().map(|_| running.suspender.as_ref());
            return set_aside.unwrap_or(running.rules.parked(id)).cloned().unwrap_or_default();
        }
        id = parent;
    }
    mind.agent.stacks[id].intention.suspender.clone().unwrap_or_default()
}
