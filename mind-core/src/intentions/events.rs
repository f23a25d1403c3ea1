//! Events, and how they start intentions.

use mind_lang::Term;
use mind_lang::ir::{Key, Name, Trigger};
use serde::{Deserialize, Serialize};

use super::above::{Above, Signal};
use super::mind::Mind;
use super::stack::{Outcome, State};
use super::state::More;
use super::{failure, goal_states, mail, plans, schedule, select, stack, wait};
use crate::beliefs::EVERYTHING;
use crate::effect::{Effect, StackId};
use crate::fault::{Fallible, over_limit};
use crate::frame::{Ending, GoalId};
use crate::weight::{ENTRY, weight};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Event {
    /// The highest that one of its plans could give it.
    pub priority: i32,
    pub kind: EventKind,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum EventKind {
    /// Starts an intention. The literal is standalone.
    New(Trigger, Term, Origin),
    /// A stack's own event waits its turn.
    Posted(StackId),
}

/// Who is told how an intention ends.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) enum Origin {
    #[default]
    Nobody,
    /// The body, with the priority that was given.
    Given(GoalId, Option<i32>),
    /// Whoever sent this goal in a message.
    Ordered(Box<(Name, Term)>),
    /// Whoever asked this question, under a number if the asker waits.
    Asked(Box<(Name, Option<u64>, Term)>),
    /// An operator, who is not told, with the priority that was given.
    Operator(Option<i32>),
}

impl Event {
    pub fn goal(&self) -> Option<&Term> {
        if let EventKind::New(Trigger::Achieve, goal, _) = &self.kind { Some(goal) } else { None }
    }

    /// Unless it is a stack's own.
    pub fn written(&self) -> Option<(Trigger, &Term)> {
        if let EventKind::New(trigger, literal, _) = &self.kind { Some((*trigger, literal)) } else { None }
    }

    /// Unless it is a stack's own.
    pub fn origin(&mut self) -> Option<&mut Origin> {
        if let EventKind::New(_, _, origin) = &mut self.kind { Some(origin) } else { None }
    }

    pub fn given(&self) -> Option<GoalId> {
        if let EventKind::New(_, _, Origin::Given(id, _)) = self.kind { Some(id) } else { None }
    }
}

/// Whether anything would come of a belief's event: if not, nobody needs to build it.
#[inline(always)]
pub fn heeds(mind: &Mind<impl Above>, trigger: Trigger, key: Key) -> bool {
    let has_own_reasons =
        |more: &More<_>| !more.listening.is_empty() || more.plans.is_some() || mind.shared.may_be_emergency(key);
    (mind.loaded.heeded.may_meet(key) || mind.agent.more.as_deref().is_some_and(has_own_reasons))
        && heeds_in_fact(mind, trigger, key)
}

#[inline(never)]
fn heeds_in_fact(mind: &Mind<impl Above>, trigger: Trigger, key: Key) -> bool {
    plans::has_plans(mind, trigger, key)
        || plans::has_subplans(mind)
        || mind.agent.more.as_ref().is_some_and(|more| !more.listening.is_empty())
        || Above::has_emergency_for(mind, trigger, key)
}

/// Tells waits and emergencies of an event. Says whether there may be any.
#[inline(always)]
pub fn announce(mind: &mut Mind<impl Above>, trigger: Trigger, literal: &Term) -> bool {
    let Some(more) = &mind.agent.more else { return false };
    let (is_awaited, may_be_emergency) =
        (!more.listening.is_empty(), mind.shared.may_be_emergency(literal.key().unwrap_or(EVERYTHING)));
    if is_awaited {
        wait::wake_listeners(mind, trigger, literal);
    }
    if may_be_emergency {
        mind.signal(Signal::Raised(trigger, literal));
    }
    is_awaited || may_be_emergency
}

/// Queues an event that starts an intention of its own.
pub fn raise(mind: &mut Mind<impl Above>, trigger: Trigger, literal: Term, origin: Origin) -> Fallible {
    let is_full = mind.agent.events.len() >= mind.limits().events;
    let room = if is_full {
        Err(over_limit(mind.limits().events, "pending events"))
    } else {
        mind.afford(ENTRY + weight(&literal))
    };
    if let Err(fault) = room {
        tell_origin(mind, origin, &Outcome::Failed(fault.clone()), None);
        return Err(fault);
    }
    announce(mind, trigger, &literal);
    if trigger == Trigger::Achieve {
        goal_states::note_goal_state(mind, &literal, "pending");
    }
    queue_announced(mind, trigger, literal, origin);
    Ok(())
}

#[inline]
pub(super) fn queue_announced(mind: &mut Mind<impl Above>, trigger: Trigger, literal: Term, origin: Origin) {
    let Some(key) = literal.key() else { return };
    if !matches!(trigger, Trigger::Achieve | Trigger::Test)
        && !plans::has_plans(mind, trigger, key)
        && !plans::has_subplans(mind)
    {
        return;
    }
    let written = || {
        let code = mind.code();
        let priorities =
            code.plans_for(trigger, key).iter().map(|plan| code.plans[*plan as usize].priority.unwrap_or(0));
        priorities.max().unwrap_or(0)
    };
    let priority = match origin {
        Origin::Given(_, Some(priority)) | Origin::Operator(Some(priority)) => priority,
        _ if mind.loaded.has_priorities => written(),
        _ => 0,
    };
    queue_event(mind, Event { priority, kind: EventKind::New(trigger, literal, origin) });
}

/// Like [`raise`], for an event that no step asked for, so that there is no intention to fail.
pub fn raise_or_report(mind: &mut Mind<impl Above>, trigger: Trigger, literal: Term, origin: Origin) {
    if let Err(fault) = raise(mind, trigger, literal, origin) {
        mind.report(format!("an event was lost: {}", fault.message));
    }
}

#[inline]
pub(super) fn queue_event(mind: &mut Mind<impl Above>, event: Event) {
    let events = mind.spares.events.lend(&mut mind.agent.events);
    if events.back().is_none_or(|last| last.priority >= event.priority) {
        events.push_back(event);
    } else {
        let at = events.partition_point(|other| other.priority >= event.priority);
        events.insert(at, event);
        mind.agent.unchosen = mind.agent.unchosen.map(|left| left.saturating_add(u32::from(at < left as usize)));
    }
}

/// Takes events until one has started or continued an intention.
pub fn deliberate(mind: &mut Mind<impl Above>) {
    while let Some(event) = mind.agent.events.pop_front() {
        mind.out.steps += 1;
        mind.agent.unchosen = mind.agent.unchosen.map(|left| left.saturating_sub(1));
        let id = match event.kind {
            EventKind::New(trigger, literal, origin) => intend(mind, trigger, literal, origin),
            EventKind::Posted(id) => mind.agent.stacks.get_mut(id).map(|stack| stack.queued = false).map(|()| {
                if !schedule::is_suspended(mind, id) {
                    select::take_up(mind, id);
                }
                id
            }),
        };
        if let Some(id) = id.filter(|id| mind.agent.stacks.has(*id)) {
            schedule::note_atomic(mind, id);
            return schedule::schedule(mind, id);
        }
        if mind.out.steps >= mind.limits().steps {
            return;
        }
    }
}

fn intend(mind: &mut Mind<impl Above>, trigger: Trigger, literal: Term, origin: Origin) -> Option<StackId> {
    if plans::has_subplans(mind) && matches!(trigger, Trigger::Added | Trigger::Removed) {
        select::intend_within_goals(mind, trigger, &literal);
    }
    let id = open_intention(mind, trigger, literal, origin)?;
    select::take_up(mind, id);
    Some(id)
}

pub(super) fn open_intention(
    mind: &mut Mind<impl Above>,
    trigger: Trigger,
    literal: Term,
    origin: Origin,
) -> Option<StackId> {
    let id = match stack::open_stack(mind, None) {
        Ok(id) => id,
        Err(fault) => {
            let plans =
                literal.key().map(|key| mind.agent.plans(mind.shared, Some((trigger, key)))).unwrap_or_default();
            match plans.first().map(|plan| plan.open(mind.shared)) {
                Some(plan) => failure::report_at(mind, plan.code(), plan.span, &fault),
                None => mind.report(format!("an event was lost: {}", fault.message)),
            }
            tell_origin(mind, origin, &Outcome::Failed(fault), None);
            return None;
        }
    };
    mind.out.has_intended = true;
    let stack = &mut mind.agent.stacks[id];
    stack.vars.extend((0..literal.variable_count()).map(Term::Var));
    if let Origin::Given(_, priority) | Origin::Operator(priority) = origin {
        stack.intention.priority = priority;
    }
    if trigger == Trigger::Achieve {
        stack.intention.goal = literal.clone();
    }
    stack.intention.origin = origin;
    stack.state = State::Posting(trigger, literal);
    if stack.intention.priority.is_some() {
        mind.agent.more().has_given_priority = true;
    }
    Some(id)
}

/// Gives a pending event its stack, which keeps its place in the queue. Says whether that could be done.
pub fn open_event(mind: &mut Mind<impl Above>, at: usize) -> bool {
    let Some(Event { priority, kind: EventKind::New(trigger, literal, origin) }) = mind.agent.events.remove(at) else {
        return false;
    };
    let Some(id) = open_intention(mind, trigger, literal, origin) else { return false };
    mind.agent.stacks[id].queued = true;
    mind.agent.events.insert(at, Event { priority, kind: EventKind::Posted(id) });
    true
}

/// Gives a new priority to a goal from outside that has not become an intention yet.
pub fn prioritise_pending(mind: &mut Mind<impl Above>, id: GoalId, priority: i32) {
    let at = mind.agent.events.iter().position(|event| event.given() == Some(id));
    if let Some(Event { kind: EventKind::New(trigger, goal, _), .. }) = at.and_then(|at| mind.agent.events.remove(at)) {
        queue_event(mind, Event { priority, kind: EventKind::New(trigger, goal, Origin::Given(id, Some(priority))) });
    }
}

/// Drops the pending events that `unwanted` picks.
pub fn drop_events<U: Above>(mind: &mut Mind<U>, mut unwanted: impl FnMut(&mut Mind<U>, &Event) -> bool) {
    let mut kept = std::collections::VecDeque::new();
    for event in std::mem::take(&mut mind.agent.events) {
        match (unwanted(mind, &event), event.kind) {
            (true, EventKind::New(_, _, origin)) => tell_origin(mind, origin, &Outcome::Dropped, None),
            (_, kind) => kept.push_back(Event { kind, ..event }),
        }
    }
    mind.agent.events = kept;
}

/// Tells whoever gave a goal how it ended. `stack` holds the answer to a question.
pub fn tell_origin(mind: &mut Mind<impl Above>, origin: Origin, outcome: &Outcome, stack: Option<StackId>) {
    match origin {
        Origin::Nobody | Origin::Operator(_) => {}
        Origin::Given(id, _) => mind.emit(Effect::Outcome(id, outcome.ending())),
        Origin::Ordered(order) => {
            let ended = Term::structure("goal_ended", [order.1, outcome.term()]);
            mail::send(mind, order.0, Name::short("signal"), ended.standalone(), None);
        }

        Origin::Asked(question) => {
            let (asker, number, question) = *question;
            let stack = stack.filter(|_| matches!(outcome, Outcome::Succeeded));
            let answer = stack.and_then(|id| mind.query(id, |query| query.resolve(&question, 0)).ok());
            mail::answer_one(mind, asker, number, &question, answer);
        }
    }
}

impl Outcome {
    fn ending(&self) -> Ending {
        match self {
            Outcome::Succeeded => Ending::Succeeded,
            Outcome::Failed(fault) => Ending::Failed(fault.reason()),
            Outcome::Dropped => Ending::Dropped,
        }
    }

    /// `success`, `failure(Reason)` or `dropped`.
    pub fn term(&self) -> Term {
        match self {
            Outcome::Succeeded => Term::word("success"),
            Outcome::Failed(fault) => Term::structure("failure", [fault.reason()]),
            Outcome::Dropped => Term::word("dropped"),
        }
    }
}
