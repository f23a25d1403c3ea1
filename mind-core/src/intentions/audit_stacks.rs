//! What the engine takes for granted about an agent's stacks and events.

use std::collections::BTreeSet;

use mind_lang::ir::Step;

use super::above::Above;
use super::events::{EventKind, Origin};
use super::stack::{Frame, MAX_NESTING, Stack, State};
use super::state::Agent;
use super::timers::Timer;
use crate::audit::{Audit, Sound, ensure, is_acyclic};
use crate::effect::StackId;
use crate::shared::Shared;

/// Its plans must be known to exist.
pub fn audit_intentions(agent: &Agent<impl Above>, shared: &Shared, audit: &mut Audit) -> Sound {
    agent.stacks.audit(agent.serial)?;
    agent.stacks.iter().try_for_each(|stack| audit_family(agent, stack))?;
    for stack in agent.stacks.iter() {
        ensure(agent.stacks.lineage(stack.id).nth(MAX_NESTING).is_none(), "stacks nest too deep")?;
        stack.audit_state(shared)?;
        stack.audit_frames(shared)?;
        stack.audit_slots(audit)?;
        audit.whole([&stack.intention.goal])?;
        audit_origin(&stack.intention.origin, stack.first_slots(), audit)?;
    }
    for event in &agent.events {
        if let EventKind::New(_, literal, origin) = &event.kind {
            audit.whole([literal])?;
            audit_origin(origin, literal.variable_count() as usize, audit)?;
        }
    }
    audit_waits(agent, shared, audit)?;
    audit_switches(agent)
}

/// Parents are older than their children, so there is no cycle.
fn audit_family(agent: &Agent<impl Above>, stack: &Stack) -> Sound {
    let is_own = |child: &StackId| agent.stacks.get(*child).is_some_and(|child| child.parent == Some(stack.id));
    let children = stack.children.is_sorted_by(|a, b| a < b) && stack.children.iter().all(is_own);
    let parent = match stack.parent {
        None => stack.root == stack.id && stack.frames.first().is_none_or(|frame| !frame.part),
        Some(parent) => agent.stacks.get(parent).is_some_and(|parent| {
            // A branch hands its slots back to the plan that forked.
            let is_branch = |own: &Frame| parent.frames.last().is_some_and(|top| top.plan == own.plan);
            parent.id < stack.id
                && parent.root == stack.root
                && parent.children.binary_search(&stack.id).is_ok()
                && (!matches!(parent.state, State::Forked(_)) || stack.frames.first().is_none_or(is_branch))
        }),
    };
    let within = stack.intention.within.is_none_or(|(owner, _)| owner < stack.id);
    ensure(children && parent && within, "its stacks form no tree")
}

fn audit_waits(agent: &Agent<impl Above>, shared: &Shared, audit: &mut Audit) -> Sound {
    let mut watching = agent.more.as_ref().map_or(Vec::new(), |more| more.watching.clone());
    watching.sort_unstable();
    let watchers = agent.stacks.ids().into_iter().filter(|id| agent.stacks[*id].watching);
    ensure(watchers.eq(watching), "a stack is watched and is not")?;
    let Some(more) = &agent.more else { return Ok(()) };
    ensure(more.behind.is_none_or(|time| time <= shared.now), "its time is ahead of the world's")?;
    audit.whole(more.first_goals.iter().flat_map(|first| &first.stopped))?;
    more.timers.values().try_for_each(|timer| match timer {
        Timer::Raise(_, term) | Timer::Deadline(_, term) => audit.whole([term]),
        Timer::Fade(belief, source) => audit.whole([belief, source]),
        _ => Ok(()),
    })
}

fn audit_switches(agent: &Agent<impl Above>) -> Sound {
    let ids = agent.stacks.ids();
    let suspender = |(at, id): (u32, &StackId)| {
        let root = agent.stacks[*id].intention.suspender.as_ref()?.root?;
        Some((at, ids.binary_search(&root).ok()? as u32))
    };
    let edges = (0..).zip(&ids).filter_map(suspender).collect();
    ensure(is_acyclic(ids.len(), edges), "intentions make way for each other")
}

fn audit_origin(origin: &Origin, slots: usize, audit: &mut Audit) -> Sound {
    match origin {
        Origin::Ordered(order) => audit.whole([&order.1]),
        Origin::Asked(question) => audit.within(&question.2, slots),
        _ => Ok(()),
    }
}

impl Stack {
    /// How many slots are left when its frames have gone.
    fn first_slots(&self) -> usize {
        self.frames.first().map_or(self.vars.len(), |frame| frame.base as usize)
    }

    fn audit_state(&self, shared: &Shared) -> Sound {
        let (has_children, behaves) = (!self.children.is_empty(), self.behavior.is_some());
        let fits = match &self.state {
            State::Unwinding(_) => true,
            State::Behaving => behaves,
            State::Forked(_) => has_children && !behaves && !self.frames.is_empty(),
            State::Waiting(wait) if wait.elapsed.as_ref().is_some_and(|(began, _)| *began > shared.now) => false,
            _ => !has_children && !behaves,
        };
        let is_behavior = |top: &Frame| !top.part && top.plan.open(shared).behavior.is_some();
        ensure(fits && (!behaves || self.frames.last().is_some_and(is_behavior)), "a stack's state does not fit it")
    }

    /// Each plan has its slots, unless a tail call has freed them.
    fn audit_frames(&self, shared: &Shared) -> Sound {
        let looping: BTreeSet<usize> = self.loops.iter().map(|inner| inner.depth).collect();
        for (depth, frame) in self.frames.iter().enumerate() {
            let plan = frame.plan.open(shared);
            let (step, _) = plan.steps.get(frame.next as usize).ok_or("a plan lacks a step")?;
            let above = self.frames.get(depth + 1);
            let is_in_use = above.is_none() && !self.children.is_empty() || looping.contains(&(depth + 1));
            let is_spent = matches!(step, Step::End)
                && frame.acted
                && !(frame.part || frame.guarded || is_in_use || !plan.subplans.is_empty())
                && (plan.behavior.is_none() || above.is_some() || self.behavior.is_none());
            let end = frame.base as usize + if is_spent { 0 } else { plan.variables.len() };
            let limit = above.map_or(self.vars.len(), |above| above.base as usize);
            let loops = self.loops.partition_point(|inner| inner.depth <= depth);
            let limit = self.loops.get(loops).map_or(limit, |inner| limit.min(inner.slots as usize));
            ensure(end <= limit && (!frame.part || depth == 0 && frame.base == 0), "a plan lacks its slots")?;
        }
        Ok(())
    }
}
