//! A running behavior takes its rules, needs and blocks from a new version of its program.

use mind_lang::ir::{Key, Phase};

use super::Above;
use super::running::Running;
use crate::effect::StackId;
use crate::intentions::{Agent, Frame, Mind, conditions};
use crate::shared::Shared;

/// How a behavior's new plan compares with its old one. The default has nothing in common.
#[derive(Default)]
pub(crate) struct Rewritten {
    /// The new number of each old rule that is as it was.
    pub same_rules: Vec<Option<usize>>,
    /// The old key and the new one of each rule that is known again.
    pub keys: Vec<(Key, Key)>,
    pub has_same_needs: bool,
}

impl Running {
    pub fn is_initialised_by(&self, child: StackId) -> bool {
        let init = self.main.as_ref().filter(|main| main.phase == Phase::Init && self.ending.is_none());
        init.and_then(|init| init.job.as_ref()).is_some_and(|job| job.stack == child)
    }
}

/// For a behavior whose frame is in the new plan, as are those of the instances that can go on. Gives the others.
pub fn take_new_rules(
    agent: &mut Agent<impl Above>,
    id: StackId,
    rewritten: &Rewritten,
    shared: &Shared,
) -> Vec<StackId> {
    let Some(plan) = agent.stacks[id].frames.last().map(|top| top.plan.clone()) else { return Vec::new() };
    let Some(mut running) = agent.remove_behavior(id) else { return Vec::new() };
    let rule_of = |instance: StackId| {
        let Frame { next, .. } = agent.stacks.get(instance)?.frames.first().filter(|part| part.plan == plan)?;
        plan.open(shared).behavior.as_ref()?.rules.iter().rposition(|rule| rule.body <= *next)
    };
    let orphans = running.rules.renumber(rule_of, |rule| *rewritten.same_rules.get(rule)?);
    running.emergencies.used().into_iter().for_each(|emergencies| emergencies.pending.clear());
    running.needs.used().filter(|_| !rewritten.has_same_needs).into_iter().for_each(|needs| needs.start_over());
    running.settled = None;
    agent.add_behavior(id, running);
    if let Some(cooldowns) = &mut agent.behaviors_mut().cooldowns {
        cooldowns.rename(|key| rewritten.keys.iter().find(|(old, _)| *old == key).map(|(_, new)| *new));
    }
    orphans
}

/// The edit may have mended what made them fail.
pub fn end_all_rests(mind: &mut Mind<impl Above>) {
    for id in mind.agent.claims().iter().map(|claim| claim.stack).collect::<Vec<_>>() {
        if !std::mem::take(&mut mind.running(id).rules.failed).is_empty() {
            conditions::make_stale(mind, id);
        }
    }
}
