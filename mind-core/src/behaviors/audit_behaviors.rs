//! What the engine takes for granted about running behaviors.

use mind_lang::ir::{Behavior, Phase, Plan};

use super::Above;
use super::instances::Status;
use super::running::Running;
use super::work::Work;
use crate::audit::{Audit, Sound, ensure};
use crate::effect::StackId;
use crate::intentions::{Agent, Stack, Suspender, references};
use crate::shared::Shared;

/// Each record is that of one stack, which knows where it is.
pub fn audit_records(agent: &Agent<impl Above>) -> Sound {
    let records = agent.upper().map_or(&[][..], |upper| &upper.behaviors().records);
    let is_known = |(at, running): (u32, &Running)| {
        agent.stacks.get(running.stack).is_some_and(|stack| stack.behavior == Some(at))
    };
    let behaving = agent.stacks.iter().filter(|stack| stack.behavior.is_some()).count();
    ensure(behaving == records.len() && (0..).zip(records).all(is_known), "a behavior has no record")
}

pub fn audit_behaviors(agent: &Agent<impl Above>, shared: &Shared, audit: &mut Audit) -> Sound {
    let mut claimants: Vec<(StackId, StackId)> = agent.claims().iter().map(|claim| (claim.stack, claim.root)).collect();
    claimants.sort_unstable();
    let behaving = agent.stacks.ids().into_iter().filter(|id| agent.stacks[*id].behavior.is_some());
    ensure(behaving.map(|id| (id, agent.stacks[id].root)).eq(claimants), "claims and behaviors differ")?;
    agent.upper().iter().flat_map(|upper| &upper.behaviors().round).try_for_each(|round| round.audit(audit))?;
    for stack in agent.stacks.iter() {
        stack.intention.suspender.iter().try_for_each(|suspender| suspender.audit(audit))?;
        let (Some(running), Some(top)) = (agent.behavior_of(stack), stack.frames.last()) else { continue };
        let plan = top.plan.open(shared);
        let written = plan.behavior.as_deref().ok_or("a plan is no behavior")?;
        ensure(running.phases_agree(), "a behavior is in no phase that it can be in")?;
        audit_jobs(agent, stack, running)?;
        running.audit_rules(stack, written, audit)?;
        running.audit_terms(stack, &plan, audit)?;
        running.company.iter().try_for_each(|company| company.audit(audit))?;
        running.needs.acquiring.iter().try_for_each(|acquiring| acquiring.reserved.booking.audit(audit))?;
        let set = running.needs.acquiring.as_ref().map_or(0, |acquiring| acquiring.set);
        ensure(set < written.needs.len().max(1), "a behavior lacks a set of needs")?;
    }
    Ok(())
}

fn audit_jobs(agent: &Agent<impl Above>, stack: &Stack, running: &Running) -> Sound {
    let works = [&running.main, &running.aside, &running.emergencies.work];
    for job in works.into_iter().flatten().filter_map(|work| work.job.as_ref()) {
        let is_gone = !agent.stacks.has(job.stack) && job.stack.serial() <= agent.serial;
        let is_there = if job.ended.is_some() { is_gone } else { stack.children.contains(&job.stack) };
        ensure(is_there && job.goal.as_ref().is_none_or(|goal| goal.args().len() == 1), "a phase lacks its job")?;
    }
    let jobs = works.into_iter().flatten().filter_map(|work| work.job.as_ref()).map(|job| job.stack);
    let mut children: Vec<StackId> = jobs.chain(running.rules.instances.iter().map(|rule| rule.stack)).collect();
    children.sort_unstable();
    ensure(children.is_sorted_by(|a, b| a < b), "a stack does two jobs")
}

impl Running {
    fn phases_agree(&self) -> bool {
        use Phase::*;
        let phase_of = |work: &Option<Work>| work.as_ref().map(|work| work.phase);
        let (main, aside, emergency) = (phase_of(&self.main), phase_of(&self.aside), phase_of(&self.emergencies.work));
        let are_possible = match (main, aside) {
            (None, None) => emergency.is_none(),
            (Some(Init | Execute | Terminate | Finish | Cleanup), None) => true,
            (Some(Init | Execute | Cleanup), Some(SwitchOut | SwitchIn)) => true,
            (Some(Init | Execute | Cleanup), Some(Switched)) => emergency.is_none(),
            _ => false,
        };
        // One that is dropped while switched out gets the body back first, for those below it to end.
        let is_leaving = self.phase == Some(Switched)
            && matches!((main, aside, emergency), (Some(Init | Execute), None, None))
            && self.ending.is_some();
        are_possible
            && matches!(emergency, None | Some(Emergency))
            && (self.phase == emergency.or(aside).or(main) || is_leaving)
    }

    fn audit_rules(&self, stack: &Stack, written: &Behavior, audit: &mut Audit) -> Sound {
        for instance in &self.rules.instances {
            let is_orphan = instance.identity.rule == usize::MAX && matches!(instance.status, Status::Dropped);
            let exists = instance.identity.rule < written.rules.len() || is_orphan;
            ensure(exists && stack.children.binary_search(&instance.stack).is_ok(), "a running rule does not exist")?;
            audit.standalone([&instance.identity.values])?;
            if let Status::Parked(suspender) = &instance.status {
                suspender.audit(audit)?;
            }
        }
        audit.standalone(self.rules.leaders.iter().map(|leader| &leader.identity.values))?;
        ensure(self.rules.failed.iter().all(|failed| failed.rule < written.rules.len()), "a rule does not exist")
    }

    fn audit_terms(&self, stack: &Stack, plan: &Plan, audit: &mut Audit) -> Sound {
        self.suspender.iter().chain(&self.successor).try_for_each(|suspender| suspender.audit(audit))?;
        self.needs.chosen.iter().try_for_each(|(class, ..)| audit.within(class, stack.vars.len()))?;
        for (first, vars) in &self.emergencies.pending {
            let is_whole = (*first as usize) < plan.steps.len() && vars.len() >= plan.variables.len();
            ensure(is_whole, "an emergency lacks its block")?;
            references(vars, audit)?;
        }
        Ok(())
    }
}

impl Suspender {
    fn audit(&self, audit: &mut Audit) -> Sound {
        audit.standalone(&self.goals)?;
        ensure(self.needs.iter().all(|(class, _)| class.is_ground()), "a class of objects has a variable")
    }
}
