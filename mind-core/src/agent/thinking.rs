//! Decides what an agent does next within a frame.
//!
//! There are three tiers. Stacks and events go first, until all are blocked. Then conditions whose beliefs changed are
//! checked. Only when nothing is left of either are actions given out, so none starts that is already outranked or moot.

use std::cmp::Reverse;

use mind_lang::Term;
use mind_lang::ir::{Step, Trigger};

use super::steps::{goals, perform};
use super::{Mind, Upper, collections, cutscene, inbox, interest, watchdog};
use crate::behaviors::company::joints;
use crate::behaviors::objects::recall;
use crate::behaviors::{progress, review, running};
use crate::beliefs::INTENTIONS;
use crate::body::{actions, arbiter};
use crate::effect::{Mail, StackId};
use crate::emotions::changes;
use crate::intentions::{
    EventKind, Frame, More, Note, Origin, State, Task, Timer, believe, conditions, events, expiry, fading, schedule,
    select, unwind, wait,
};
use crate::lookahead::{self, repair};
use crate::query::Pausing;

/// A stack that has not blocked after this many steps lets the others have a turn.
const TURN: u64 = 1_000;

/// At the frame's own time that is after its senses and reports, so that what comes just in time is not too late.
#[inline]
fn fire_timers(mind: &mut Mind) {
    while mind.agent.next_timer().is_some_and(|time| time <= mind.now()) {
        match mind.agent.more().timers.pop_first() {
            Some(Timer::Wait(id)) => wait::time_out(mind, id),
            Some(Timer::Review(id)) => conditions::make_stale(mind, id),
            Some(Timer::Raise(trigger, literal)) => events::raise_or_report(mind, trigger, literal, Origin::Nobody),
            Some(Timer::Deadline(root, goal)) => goals::miss_deadline(mind, root, &goal),
            Some(Timer::GiveUp(ticket)) => actions::give_up(mind, ticket),
            Some(Timer::Available) => recall::forget_failed_searches(mind),
            Some(Timer::Expiry(id)) => expiry::expire(mind, id),
            Some(Timer::Fade(belief, source)) => fading::fade(mind, &belief, &source),
            Some(Timer::Watchdog) => mind.out.is_watchdog_due = true,
            None => {}
        }
    }
}

/// Thinks at the frame's time. Says whether there is more to do.
pub fn think(mind: &mut Mind) -> bool {
    let busy = think_now(mind);
    running::show_phase(mind);
    lookahead::show_way(mind);
    joints::offer_again(mind);
    mind.note(Note::FrameEnded);
    interest::note_interest(mind.agent);
    mind.spares.take_back(mind.agent);
    busy || mind.now() < mind.shared.now
}

/// Thinks until nothing can be done, or the budget is spent. Says whether there is more to do.
#[inline]
pub fn think_now(mind: &mut Mind) -> bool {
    let budget = mind.limits().steps;
    (mind.out.pausing, mind.out.must_finish) = (Pausing::Allowed, false);
    let paused = mind.agent.pause().map(|pause| pause.task);
    if let Some(task) = paused {
        resume_task(mind, task);
        let has_paused = mind.has_paused();
        mind.look_after_memory(mind.out.steps);
        if has_paused {
            watchdog::look_into_pause(mind);
            mind.out.pausing = Pausing::Barred;
            return true;
        }
        // All that has waited for it gets a whole budget, or the next long query could keep it waiting for ever.
        mind.out.steps = 0;
        if let Task::Turn(id) = task
            && mind.agent.stacks.get(id).is_some_and(|stack| stack.is_runnable())
        {
            let_others_in(mind, id);
        }
    }
    fire_timers(mind);
    let oldest_new = mind.agent.serial + 1;
    note_waking(mind);
    let (mut counted, mut has_searched) = (0, false);
    let busy = loop {
        if mind.out.store.as_ref().is_some_and(|store| store.is_sweep_due()) {
            collections::sweep(mind);
        }
        mind.look_after_memory(mind.out.steps - std::mem::replace(&mut counted, mind.out.steps));
        if mind.out.steps >= budget {
            // Those that never block do not starve a search.
            _ = has_searched || repair::work(mind);
            review(mind);
            // An action waits for a long condition once. That may change in every frame.
            let is_in_doubt = mind.agent.pause().is_some_and(|pause| matches!(pause.task, Task::Review(_)));
            if !is_in_doubt || paused.is_some() {
                arbiter::arbitrate(mind);
            }
            break !mind.out.has_yielded || mind.has_paused();
        }
        if !(cycle(mind)
            || review(mind)
            || look_ahead(mind, &mut has_searched)
            || arbiter::arbitrate(mind)
            || settle(mind))
        {
            mind.agent.unchosen = None;
            break false;
        }
    };
    mind.out.pausing = Pausing::Barred;
    watchdog::look_for_trouble(mind, oldest_new);
    busy
}

#[inline]
fn look_ahead(mind: &mut Mind, has_searched: &mut bool) -> bool {
    let worked = repair::work(mind);
    *has_searched |= worked;
    worked
}

/// Begins anew the work whose query has paused, which then goes on from where it was.
#[cold]
fn resume_task(mind: &mut Mind, task: Task) {
    mind.out.pausing = Pausing::Resuming;
    match task {
        Task::Turn(id)
            if mind.agent.stacks.get(id).is_some_and(|stack| stack.is_runnable())
                && !schedule::is_suspended(mind, id) =>
        {
            mind.agent.ready.retain(|(_, other)| *other != id);
            mind.agent.events.retain(|event| !matches!(event.kind, EventKind::Posted(other) if other == id));
            mind.agent.stacks[id].queued = false;
            turn(mind, id, mind.takes_single_steps());
        }
        Task::Turn(_) => {}
        Task::Review(id) => mind
            .agent
            .stacks
            .get(id)
            .map(|stack| stack.root)
            .into_iter()
            .for_each(|root| review::review_intention(mind, root)),
        Task::Mail => mind.agent.mail.pop_front().into_iter().for_each(|mail| inbox::read_mail(mind, mail)),
        Task::Rates => changes::choose_rates(mind),
    }
    mind.end_resuming();
}

/// What is left to do before it sleeps. Says whether there was any of that.
fn settle(mind: &mut Mind) -> bool {
    const SLEEPING: Term = Term::word("jag_sleeping");
    if !mind.out.put_off.is_empty() {
        believe::keep_up_with_conditions(mind);
        return true;
    }
    if mind.agent.possession().is_some() && cutscene::wait_for_release(mind) {
        return true;
    }
    let falls_asleep = mind.loaded.heeds_sleep && !std::mem::replace(&mut mind.agent.more().asleep, true);
    if falls_asleep {
        events::raise_or_report(mind, Trigger::Added, SLEEPING, Origin::Nobody);
    }
    falls_asleep
}

fn note_waking(mind: &mut Mind) {
    let agent = &mut *mind.agent;
    if mind.loaded.heeds_sleep
        && !(agent.ready.is_empty() && agent.events.is_empty() && agent.mail.is_empty())
        && std::mem::take(&mut agent.more().asleep)
    {
        events::raise_or_report(mind, Trigger::Added, Term::word("jag_awaking"), Origin::Nobody);
    }
}

/// A message waits until the one before has its plans, and with a body, until those have run as far as they can.
#[inline]
fn next_mail(mind: &mut Mind) -> Option<Mail> {
    mind.agent.mail.front()?;
    let agent = &*mind.agent;
    let is_dealt_with =
        |left| (left == 0 || agent.events.is_empty()) && (mind.takes_single_steps() || agent.ready.is_empty());
    // No plan is chosen while an atomic one runs, and that one may be waiting for this very message.
    (agent.unchosen.is_none_or(is_dealt_with) || schedule::atomic_intention(mind).is_some())
        .then(|| mind.agent.mail.pop_front())?
}

/// Reads a message, takes an event and gives a stack its turn. Says whether there was any of that to do.
#[inline]
fn cycle(mind: &mut Mind) -> bool {
    let single_steps = mind.takes_single_steps();
    let mut worked = false;
    while let Some(mail) = next_mail(mind) {
        mind.out.steps += 1;
        mind.note_read(&mail);
        let before = mind.agent.events.len();
        inbox::read_mail(mind, mail);
        let pending = mind.agent.events.len();
        mind.agent.unchosen = (pending > before).then_some(pending as u32);
        worked = true;
        if single_steps || mind.out.steps >= mind.limits().steps {
            break;
        }
    }
    if let Some(event) = mind.agent.events.front()
        && mind
            .agent
            .ready
            .front()
            .is_none_or(|(ready, _)| event.priority > *ready || single_steps && event.priority == *ready)
        && !mind.has_paused()
        && schedule::atomic_intention(mind).is_none()
    {
        events::deliberate(mind);
        if !single_steps {
            return true;
        }
        worked = true;
    }
    if single_steps && mind.agent.more.is_some() {
        while mind.out.steps < mind.limits().steps && review(mind) {}
    }
    if mind.has_paused() {
        return true;
    }
    let Some(id) = schedule::next_ready(mind) else {
        // An event may have been waiting behind stacks that have ended.
        return worked
            || !(mind.agent.events.is_empty() && mind.agent.mail.is_empty())
                && schedule::atomic_intention(mind).is_none();
    };
    if mind.agent.stacks[id].is_unchecked && (conditions::check_plans(mind, id, 0) || mind.has_paused()) {
        schedule::schedule(mind, id);
    } else if !turn(mind, id, single_steps) && !mind.has_paused() {
        let_others_in(mind, id);
        review(mind);
        if !mind.has_paused() {
            arbiter::arbitrate(mind);
        }
    }
    true
}

/// A stack has had a whole turn and has not blocked, so mail and events would starve if they waited for it.
fn let_others_in(mind: &mut Mind, id: StackId) {
    mind.agent.unchosen = None;
    if schedule::atomic_intention(mind).is_none()
        && mind.agent.events.front().is_some_and(|event| event.priority >= schedule::priority(mind, id))
    {
        events::deliberate(mind);
    }
}

/// Runs a stack for one turn. Says whether it stopped by itself.
#[inline]
fn turn(mind: &mut Mind, id: StackId, single_steps: bool) -> bool {
    // A step that had paused has had more than a turn.
    let last = if mind.out.pausing == Pausing::Resuming { 0 } else { mind.limits().steps.min(mind.out.steps + TURN) };
    let mut cut = false;
    let mut is_undisturbed = !single_steps || is_alone(mind);
    loop {
        mind.out.steps += 1;
        let goes_on = is_undisturbed && mind.out.put_off.is_empty();
        believe::keep_up_with_conditions(mind);
        let mut was_atomic = mind.agent.atomic.is_some() && mind.agent.stacks[id].traits().atomic;
        match mind.agent.stacks[id].state {
            State::Ready => was_atomic = perform::run(mind, id, if goes_on { last } else { 0 }),
            State::Unwinding(_) => unwind::unwind_further(mind, id),
            _ => select::take_up(mind, id),
        }
        mind.end_resuming();
        let Some(stack) = mind.agent.stacks.get(id) else { break };
        if !stack.is_runnable() || stack.intention.suspended {
            break;
        }
        is_undisturbed = !single_steps || is_alone(mind);
        // In Jason an intention gets one more step after its atomic plan has ended.
        let left_atomic = || was_atomic && !stack.traits().atomic && matches!(stack.state, State::Ready);
        if !(is_undisturbed || is_between_steps(mind, id) || left_atomic()) {
            break;
        }
        if mind.out.steps >= last {
            cut = true;
            break;
        }
    }
    schedule::note_atomic(mind, id);
    mind.touch(INTENTIONS);
    progress::note_stop(mind, id);
    schedule::requeue(mind, id, single_steps);
    !cut
}

/// Whether the stack that has its turn is all that there is to do.
#[inline]
fn is_alone(mind: &Mind) -> bool {
    let agent = &*mind.agent;
    (agent.ready.is_empty() && agent.events.is_empty() && agent.mail.is_empty())
        && agent.more.as_ref().is_none_or(|more| more.changed.is_empty() && more.to_review.is_empty())
}

/// Whether only a jump or a return comes next, which Jason does not count as a step. A branch's end it does count.
fn is_between_steps(mind: &Mind, id: StackId) -> bool {
    let stack = &mind.agent.stacks[id];
    let next_is_free = |frame: &Frame| match frame.plan.open(mind.shared).steps[frame.next as usize].0 {
        Step::End => frame.next > 0 && !frame.part,
        Step::Jump(_) => true,
        _ => false,
    };
    matches!(stack.state, State::Ready) && stack.frames.last().is_none_or(next_is_free)
}

/// Reviews the most important intention that needs it. Says whether there was one.
#[inline]
pub(super) fn review(mind: &mut Mind) -> bool {
    let is_due = |more: &More<Upper>| !more.changed.is_empty() || !more.to_review.is_empty();
    mind.agent.more.as_deref().is_some_and(is_due) && !mind.has_paused() && review_next(mind)
}

fn review_next(mind: &mut Mind) -> bool {
    spread_changes(mind);
    if mind.has_paused() {
        return true;
    }
    let atomic = schedule::atomic_intention(mind);
    let Some(more) = &mind.agent.more else { return false };
    let next = match more.to_review[..] {
        [oldest, ..] if atomic.is_none() && (more.to_review.len() == 1 || schedule::are_priorities_equal(mind)) => {
            Some((0, oldest))
        }
        _ => (more.to_review.iter().copied().enumerate())
            .filter(|(_, root)| atomic.is_none_or(|atomic| atomic == *root))
            .min_by_key(|(_, root)| (Reverse(schedule::priority(mind, *root)), *root)),
    };
    let Some((at, root)) = next else { return !more.changed.is_empty() };
    let to_review = &mut mind.agent.more().to_review;
    if at + 1 == to_review.len() {
        to_review.pop();
    } else {
        to_review.remove(at);
    }
    review::review_intention(mind, root);
    true
}

#[inline]
fn spread_changes(mind: &mut Mind) {
    let more = mind.agent.more();
    if more.changed.is_empty() {
        return;
    }
    let changed = std::mem::take(&mut more.changed);
    let rates = more.upper.feelings.reads.meets(&changed.predicates);
    for at in 0..more.watching.len() {
        let id = mind.agent.more().watching[at];
        let (is_concerned, record) = (changed.concern(&mind.agent.stacks[id].reads), mind.agent.stacks[id].behavior);
        if is_concerned | record.is_some_and(|record| mind.agent.behaviors_mut().disturb(record, &changed.predicates)) {
            conditions::make_stale(mind, id);
        }
    }
    if rates {
        mind.out.steps += 1;
        changes::choose_rates(mind);
    }
}
