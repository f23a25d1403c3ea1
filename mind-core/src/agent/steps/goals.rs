//! Internal actions that end, suspend and re-prioritise goals and intentions, or raise events.

use mind_lang::Term;
use mind_lang::ir::{Builtin, Step, Trigger};

use super::pursuits;
use super::pursuits::{Pursued, as_seen_by};
use crate::agent::{Mind, Query};
use crate::behaviors::running;
use crate::body::switches;
use crate::effect::StackId;
use crate::fault::{Blame, Failure, Fallible, Fault, duration, number, over_limit, wrong};
use crate::intentions::{
    Origin, State, Timer, as_event, conditions, events, failure, goal_states, schedule, unwind, wait,
};
use crate::weight::{ENTRY, weight};

fn matches_goal(query: &mut Query, pattern: &Term, goal: &Term) -> bool {
    (pattern.key().is_none() || pattern.key() == goal.key())
        && query.fit(&pattern.standalone(), &as_seen_by(goal, pattern))
}

/// The outermost matching goal of each stack.
fn find_goals(mind: &mut Mind, pattern: &Term) -> Vec<(StackId, usize)> {
    mind.ask(|query| {
        let mut found: Vec<(StackId, usize)> = Vec::new();
        for Pursued { stack, depth, goal } in pursuits::pursued(query.agent) {
            query.out.steps += 1;
            if matches_goal(query, pattern, goal) {
                found.pop_if(|(last, _)| *last == stack.id);
                found.push((stack.id, depth));
            }
        }
        found
    })
}

fn intentions_for(mind: &mut Mind, pattern: &Term) -> Vec<StackId> {
    let mut roots: Vec<StackId> =
        find_goals(mind, pattern).into_iter().map(|(id, _)| mind.agent.stacks[id].root).collect();
    roots.sort();
    roots.dedup();
    roots
}

/// In Jason the first goal that matches binds the pattern, and programs use `.resume(g(_))` to resume just one.
fn bound_by_first(mind: &mut Mind, pattern: &Term, suspended: bool) -> Term {
    if pattern.is_ground() || mind.agent.body.is_some() {
        return pattern.clone();
    }
    mind.ask(|query| {
        let agent = query.agent;
        let fitting =
            pursuits::pursued(agent).filter(|one| agent.stacks[one.stack.root].intention.suspended == suspended);
        let first = fitting.map(|one| one.goal).find(|goal| matches_goal(query, pattern, goal));
        first.unwrap_or(pattern).standalone()
    })
}

fn drop_pending(mind: &mut Mind, pattern: &Term) {
    events::drop_events(mind, |mind, event| {
        event.goal().is_some_and(|goal| mind.ask(|query| matches_goal(query, pattern, goal)))
    });
}

/// Drops the intentions that pursue a goal, and perhaps its pending events.
pub fn drop_goals(mind: &mut Mind, pattern: &Term, pending_too: bool) {
    if pending_too {
        drop_pending(mind, pattern);
    }
    intentions_for(mind, pattern).into_iter().for_each(|root| unwind::drop_stack(mind, root));
}

/// Gives an intention a new priority. Whoever it switched out, or was switched out by, competes anew.
pub fn prioritise(mind: &mut Mind, root: StackId, priority: i32) {
    mind.agent.stacks[root].intention.priority = Some(priority);
    mind.agent.more().has_given_priority = true;
    switches::reconsider_switches(mind, root);
    // Its requests have new places in their queues.
    let asking = mind
        .agent
        .claims()
        .iter()
        .filter(|claim| claim.root == root && mind.agent.running(claim.stack).company.is_some());
    asking
        .map(|claim| claim.stack)
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(|id| crate::intentions::conditions::make_stale(mind, id));
}

pub(super) fn manage_goals(mind: &mut Mind, id: StackId, builtin: Builtin, args: &[Term]) -> Fallible {
    let own = mind.agent.stacks[id].root;
    match (builtin, args) {
        (Builtin::Done, []) => done(mind, id),
        (Builtin::Done, [pattern]) => end_goals(mind, pattern, Some(own), None),
        (Builtin::SucceedGoal, [pattern]) => {
            open_pending(mind, pattern);
            end_goals(mind, pattern, None, None);
        }
        (Builtin::FailGoal, [pattern]) => {
            fail_goals(
                mind,
                pattern,
                None,
                Failure::new(Blame::Plan, "fail_goal", "the goal was failed by `.fail_goal`"),
            );
        }
        (Builtin::DropFutureIntention, [pattern]) => drop_future_intentions(mind, pattern),
        (Builtin::DropIntention | Builtin::DropDesire, []) => unwind::drop_stack(mind, own),
        (Builtin::DropIntention | Builtin::DropDesire, [pattern]) => {
            drop_goals(mind, pattern, builtin == Builtin::DropDesire)
        }
        (Builtin::DropEvent, [pattern]) => drop_pending(mind, pattern),
        (Builtin::DropAllIntentions | Builtin::DropAllDesires | Builtin::DropAllEvents, _) => {
            drop_all(mind, own, builtin)
        }
        (Builtin::Suspend, []) => suspend(mind, own, true),
        (Builtin::Suspend | Builtin::Resume, [pattern]) => {
            if builtin == Builtin::Suspend {
                open_pending(mind, pattern);
            }
            let pattern = &bound_by_first(mind, pattern, builtin == Builtin::Resume);
            for root in intentions_for(mind, pattern) {
                suspend(mind, root, builtin == Builtin::Suspend);
            }
        }
        (Builtin::Prioritise, [pattern, priority]) => {
            let priority = number(priority)? as i32;
            intentions_for(mind, pattern).into_iter().for_each(|root| prioritise(mind, root, priority));
        }
        (Builtin::At, [when, event]) => {
            let (trigger, literal) = written_event(event)?;
            let delay = delay(when).ok_or_else(|| wrong("a time such as \"now +3 s\"", when))?;
            set_own_timer(mind, delay, Timer::Raise(trigger, literal))?;
        }
        (Builtin::Signal, [event, kind @ ..]) => {
            let (trigger, literal) = written_event(event)?;
            let mark = kind.first().filter(|kind| kind.is("type_signal", 0)).map(|_| Term::word("signal"));
            events::raise(mind, trigger, literal.with_annotations(mark), Origin::Nobody)?;
        }
        _ => return Err(wrong("an internal action that can be a step", &Term::atom(builtin.name()))),
    }
    Ok(())
}

/// `.done`. In a branch, a rule or a block it ends the plan or behavior that those are part of.
fn done(mind: &mut Mind, id: StackId) {
    let owner = mind.agent.stacks.lineage(id).find(|stack| stack.frames.last().is_some_and(|frame| !frame.part));
    match owner {
        Some(owner) if owner.behavior.is_some() => running::behavior_done(mind, owner.id, id),
        // The plan for an event within a goal ends that goal.
        Some(owner) => {
            let within = mind.agent.stacks[owner.root].intention.within.filter(|(id, _)| mind.agent.stacks.has(*id));
            let (id, depth) = within.unwrap_or((owner.id, owner.frames.len() - 1));
            unwind::succeed_frame(mind, id, depth);
        }
        None => {}
    }
}

/// Ends the matching goals, of one intention or of all, with success or with a fault.
fn end_goals(mind: &mut Mind, pattern: &Term, root: Option<StackId>, fault: Option<&Fault>) {
    for (id, depth) in find_goals(mind, pattern) {
        if mind.agent.stacks.get(id).is_none_or(|stack| root.is_some_and(|root| root != stack.root)) {
            continue;
        }
        match fault {
            Some(fault) => failure::fail_from(mind, id, depth, fault.clone()),
            None => {
                if depth == mind.agent.stacks[id].frames.len() {
                    // It has no frame whose end would tell of it.
                    goal_states::note_top_goal(mind, id, "achieved", |_| None);
                    goal_states::note_top_goal(mind, id, "finished", |_| None);
                }
                unwind::succeed_frame(mind, id, depth);
            }
        }
    }
}

fn fail_goals(mind: &mut Mind, pattern: &Term, root: Option<StackId>, fault: Fault) {
    if root.is_none() {
        open_pending(mind, pattern);
    }
    end_goals(mind, pattern, root, Some(&fault));
}

/// Gives the matching pending goals their stacks now, so that they can be failed or suspended like any other.
fn open_pending(mind: &mut Mind, pattern: &Term) {
    let mut at = 0;
    while let Some(event) = mind.agent.events.get(at) {
        mind.out.steps += 1;
        if event.goal().cloned().is_some_and(|goal| mind.ask(|query| matches_goal(query, pattern, &goal))) {
            at += usize::from(events::open_event(mind, at));
        } else {
            at += 1;
        }
    }
}

fn drop_future_intentions(mind: &mut Mind, pattern: &Term) {
    for id in mind.agent.stacks.ids() {
        let Some(stack) = mind.agent.stacks.get(id) else { continue };
        let (root, Some(plan)) = (stack.root, stack.frames.last().map(|frame| frame.plan.open(mind.shared))) else {
            continue;
        };
        mind.out.steps += plan.steps.len() as u64;
        let mut posts = |goal: &Term| mind.ask(|query| matches_goal(query, pattern, goal));
        if plan.steps.iter().any(|(step, _)| matches!(step, Step::Achieve(goal) | Step::Spawn(goal) if posts(goal))) {
            unwind::drop_stack(mind, root);
        }
    }
}

fn set_own_timer(mind: &mut Mind, delay: u64, timer: Timer) -> Fallible {
    if mind.agent.more().timers.len() >= mind.limits().events {
        return Err(over_limit(mind.limits().events, "pending events"));
    }
    if let Timer::Raise(_, term) | Timer::Deadline(_, term) = &timer {
        mind.afford(ENTRY + weight(term))?;
    }
    let time = if matches!(timer, Timer::Deadline(..)) { mind.limit_after(delay) } else { mind.after(delay) };
    mind.agent.set_timer(time, timer);
    Ok(())
}

/// Starts the clock for a goal with `hard_deadline(Time)`. `poster` is the stack whose subgoal it is.
pub fn set_deadline(mind: &mut Mind, poster: Option<StackId>, goal: &Term) -> Fallible {
    let Some(deadline) = goal.annotations().items().find(|note| note.is("hard_deadline", 1)) else { return Ok(()) };
    let (goal, root) = (goal.standalone(), poster.map(|id| mind.agent.stacks[id].root));
    if root.is_some() && !find_goals(mind, &goal).iter().any(|(id, _)| Some(*id) == poster) {
        // An earlier attempt that ended in time must not cut this one short.
        let stale = |timer: &Timer| matches!(timer, Timer::Deadline(other, same) if *other == root && *same == goal);
        mind.agent.more().timers.retain(|timer| !stale(timer));
    }
    set_own_timer(mind, duration(&deadline.args()[0])?, Timer::Deadline(root, goal))
}

/// Whether a deadline would find its goal now. Its timer outlives a goal that ends in time.
pub fn can_miss_deadline(mind: &mut Mind, root: Option<StackId>, goal: &Term) -> bool {
    let roots = intentions_for(mind, goal);
    root.map_or(!roots.is_empty() || !mind.agent.events.is_empty(), |root| roots.contains(&root))
}

pub fn miss_deadline(mind: &mut Mind, root: Option<StackId>, goal: &Term) {
    let fault = Failure::new(Blame::Plan, "deadline_reached", "the goal has missed its `hard_deadline`");
    fail_goals(mind, goal, root, fault.with_jason_message(String::new));
}

fn drop_all(mind: &mut Mind, own: StackId, builtin: Builtin) {
    if builtin != Builtin::DropAllIntentions {
        events::drop_events(mind, |_, _| true);
    }
    if builtin == Builtin::DropAllEvents {
        // A subgoal that waits for its plan is an event too, and its intention goes with it.
        let posting = mind.agent.stacks.iter().filter(|stack| matches!(stack.state, State::Posting(..)));
        let mut roots: Vec<StackId> = posting.map(|stack| stack.root).collect();
        roots.sort();
        roots.into_iter().for_each(|root| unwind::drop_stack(mind, root));
    }
    if builtin != Builtin::DropAllEvents {
        mind.agent.more().timers.retain(|timer| !matches!(timer, Timer::Raise(..)));
        let others =
            mind.agent.stacks.ids().into_iter().filter(|id| *id != own && mind.agent.stacks[*id].parent.is_none());
        others.collect::<Vec<_>>().into_iter().for_each(|root| unwind::drop_stack(mind, root));
    }
}

fn suspend(mind: &mut Mind, root: StackId, suspended: bool) {
    if std::mem::replace(&mut mind.agent.stacks[root].intention.suspended, suspended) == suspended {
        return;
    }
    if suspended {
        // It has no use for the body meanwhile.
        switches::end_switches(mind, |_, suspender| suspender == root);
    }
    for id in mind.agent.stacks.tree(root) {
        let reason = |word| move |_: &Mind| Some(Term::word(word));
        if suspended {
            goal_states::note_top_goal(mind, id, "suspended", reason("suspend_ia"));
        } else {
            goal_states::note_top_goal(mind, id, "resumed", reason("resume_ia"));
            if let State::Waiting(_) = mind.agent.stacks[id].state {
                wait::note_waiting(mind, id);
            }
        }
        schedule::schedule(mind, id);
        conditions::make_stale(mind, id);
    }
}

fn written_event(event: &Term) -> Fallible<(Trigger, Term)> {
    let found = as_event(event)?.filter(|(_, literal)| literal.is_literal());
    found
        .map(|(trigger, literal)| (trigger, literal.standalone()))
        .ok_or_else(|| wrong("an event such as {+!goal}", event))
}

/// The milliseconds in `"now +3 s"`.
fn delay(when: &Term) -> Option<u64> {
    let rest = when.as_text()?.trim().strip_prefix("now")?.trim().trim_start_matches('+').trim();
    let digits = rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len());
    let unit = match rest[digits..].trim() {
        "" | "ms" => 1,
        unit => {
            [("s", 1_000), ("m", 60_000), ("h", 3_600_000), ("d", 86_400_000)]
                .into_iter()
                .find(|(name, _)| unit.starts_with(name))?
                .1
        }
    };
    if digits == 0 { Some(0) } else { rest[..digits].parse::<u64>().ok()?.checked_mul(unit) }
}
