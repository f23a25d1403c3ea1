//! The game takes an agent's body, and gives it back. Meanwhile every stack is frozen: the mind perceives and thinks, but
//! its behaviors and its time limits stand still.

use mind_lang::Term;
use mind_lang::ir::{Block, Op, Trigger};

use super::{Mind, shift_times};
use crate::behaviors::company::{claims, joints};
use crate::behaviors::work::{self, Slot};
use crate::behaviors::{Running, switching};
use crate::beliefs::QUEUE;
use crate::body::{actions, arbiter};
use crate::effect::{Effect, StackId};
use crate::intentions::possession::{Grounds, Possession, Reaction};
use crate::intentions::{conditions, unwind};
use crate::shift::Shift;

pub fn possess(mind: &mut Mind) {
    if mind.agent.possession().is_some() {
        return;
    }
    mind.agent.more().possession = Some(Box::new(Possession { since: mind.now(), reactions: Vec::new() }));
    note_reactions(mind);
    actions::interrupt_all(mind);
    if let Some((id, _)) = joints::formed(mind.agent).filter(|(id, _)| mind.agent.running(*id).ending.is_none()) {
        joints::step_out(mind, id);
    }
    tell_queues(mind);
    for id in mind.agent.stacks.ids() {
        if mind.agent.behavior(id).is_some_and(|running| running.phase.is_some()) {
            switching::set_work_aside(mind, id);
        }
        // Tokens are asked for again only after a switch, so their behavior begins anew.
        if mind
            .agent
            .behavior(id)
            .is_some_and(|it| it.phase.is_some() && it.company.iter().any(|it| it.claims.has_tokens()))
        {
            claims::lose(mind, id);
            mind.emit(Effect::Company);
        }
        conditions::make_stale(mind, id);
    }
    shift_times(mind.agent, Shift::StopLimits);
}

pub fn release(mind: &mut Mind) {
    let Some(possession) = mind.agent.more.as_mut().and_then(|more| more.possession.take()) else { return };
    let now = mind.now();
    shift_times(mind.agent, Shift::StartLimits(possession.since, now));
    tell_queues(mind);
    for (reaction, before) in possession.reactions {
        let lapsed = |after: Grounds| before.into_iter().zip(after).any(|(held, holds)| held && !holds);
        if reactions(mind).contains(&reaction) && grounds(mind, &reaction).is_some_and(lapsed) {
            give_up(mind, &reaction);
        }
    }
    mind.agent.stacks.ids().into_iter().for_each(|id| conditions::make_stale(mind, id));
}

/// A possessed agent stands in no queue. It keeps its requests, and so its places.
fn tell_queues(mind: &mut Mind) {
    if mind.agent.behaviors().flat_map(|it| &it.company).any(|it| it.claims.booking.request.is_some()) {
        mind.touch(QUEUE);
        mind.emit(Effect::Company);
    }
}

/// Once a possessed agent has thought. Says whether it has more to think about.
#[cold]
pub(super) fn wait_for_release(mind: &mut Mind) -> bool {
    note_reactions(mind);
    arbiter::hold_wishes(mind)
}

fn note_reactions(mind: &mut Mind) {
    let mut known =
        mind.agent.more().possession.as_mut().map(|it| std::mem::take(&mut it.reactions)).unwrap_or_default();
    let waiting = reactions(mind);
    known.retain(|(reaction, _)| waiting.contains(reaction));
    for reaction in waiting {
        if known.iter().all(|(other, _)| *other != reaction) {
            known.extend(grounds(mind, &reaction).map(|grounds| (reaction, grounds)));
        }
    }
    mind.agent.more().possession.iter_mut().for_each(|possession| possession.reactions = std::mem::take(&mut known));
}

/// The first few that want the body. One that has begun a behavior ends by that behavior's own conditions.
fn reactions(mind: &Mind) -> Vec<Reaction> {
    const MOST: usize = 256;
    let agent = &*mind.agent;
    let is_reaction = |root: &StackId| {
        let first = agent.stacks.get(*root).and_then(|stack| stack.frames.first());
        first.is_some_and(|it| matches!(it.trigger, Trigger::Added | Trigger::Removed))
            && !switching::has_begun_behavior(mind, *root)
    };
    let roots = agent.actions().iter().map(|action| action.root).chain(agent.claims().iter().map(|claim| claim.root));
    let emergencies = |running: &Running| {
        let (id, own) = (running.stack, &running.emergencies);
        let job = own.work.iter().flat_map(|work| &work.job).filter(|job| job.ended.is_none());
        let pending = own.pending.iter().map(|(first, vars)| Reaction::Pending(id, *first, vars.clone()));
        job.map(|job| Reaction::Running(job.stack)).chain(pending).collect::<Vec<_>>()
    };
    roots.take(MOST).filter(is_reaction).map(Reaction::Running).chain(agent.behaviors().flat_map(emergencies)).collect()
}

fn grounds(mind: &mut Mind, reaction: &Reaction) -> Option<Grounds> {
    let (behavior, step, vars) = match reaction {
        Reaction::Pending(id, first, vars) => (*id, *first, vars.clone()),
        Reaction::Running(id) => {
            let (stack, first) = (&mind.agent.stacks[*id], mind.agent.stacks[*id].frames.first()?);
            let Some(behavior) = stack.parent else {
                let (trigger, belief, has_slots) = (first.trigger, first.goal.clone(), !first.spent);
                return Some([has_slots && arbiter::context_holds(mind, *id, 0), is_in_force(mind, trigger, &belief)]);
            };
            (behavior, first.next, stack.vars.clone())
        }
    };
    let written = mind.written(behavior);
    let Block { context, case, .. } = written.blocks.iter().rfind(|block| block.body <= step)?;
    let (holds, event) = mind.query(behavior, |query| {
        (vars.len() >= written.0.variables.len()).then_some(())?;
        let lent = std::mem::replace(&mut query.vars, vars);
        let holds = context.as_ref().is_none_or(|context| query.holds(&context.term, 0).unwrap_or(false));
        let event = case.as_ref().and_then(|case| query.substitute(case, 0).ok());
        query.vars = lent;
        Some((holds, event))
    })?;
    let is_in_force = event.is_some_and(|event| match (event.op(), event.args()) {
        (Some(Op::Trigger(trigger)), [belief]) => is_in_force(mind, trigger, belief),
        _ => false,
    });
    Some([holds, is_in_force])
}

/// A sense event leaves no belief, so it never is.
fn is_in_force(mind: &mut Mind, trigger: Trigger, belief: &Term) -> bool {
    let belief = belief.annotated(Term::Nil).standalone();
    let is_believed = mind.ask(|query| {
        let belief = query.import(&belief);
        query.holds(&belief, 0)
    });
    is_believed.is_ok_and(|is_believed| is_believed == (trigger == Trigger::Added))
}

fn give_up(mind: &mut Mind, reaction: &Reaction) {
    match reaction {
        Reaction::Pending(id, first, vars) => {
            mind.running(*id).emergencies.pending.retain(|pending| (pending.0, &pending.1) != (*first, vars));
        }
        Reaction::Running(id) => match mind.agent.stacks[*id].parent {
            Some(behavior) => _ = work::cut_short(mind, behavior, Slot::Emergency),
            None => unwind::drop_stack(mind, *id),
        },
    }
}
