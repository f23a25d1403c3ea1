//! Stacks that wait: for a time, an event, a condition, a reply or the body's answer.

use mind_lang::Term;
use mind_lang::ir::{Op, Trigger};
use serde::{Deserialize, Serialize};

use super::above::Above;
use super::mind::Mind;
use super::pause::Task;
use super::stack::{Stack, State};
use super::state::Agent;
use super::timers::{Timer, TimerId};
use super::{conditions, failure, goal_states, mail, schedule, stack};
use crate::beliefs::{SELF, with_source};
use crate::effect::{Effect, StackId};
use crate::fault::{Blame, Failure, Fallible, duration, literal, wrong};
use crate::shift::Shift;
use crate::weight::weight;

/// How long a wait lasts before it is looked into, and how often after that.
pub(crate) const PATIENCE: u64 = 30_000;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Wait {
    pub until: Until,
    timer: Option<TimerId>,
    #[serde(default)]
    pub since: u64,
    /// When it began, and what is told how long it took.
    pub(super) elapsed: Option<(u64, Term)>,
}

impl Wait {
    /// When it ends at the latest.
    pub fn deadline(&self) -> Option<u64> {
        self.timer.map(|(time, _)| time)
    }

    pub(super) fn shift(&mut self, shift: Shift) {
        self.timer.iter_mut().for_each(|(time, _)| shift.limit(time));
        self.elapsed.iter_mut().map(|(time, _)| time).chain([&mut self.since]).for_each(|time| shift.moment(time));
    }
}

/// Terms here are resolved against the stack's slots.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Until {
    /// Its timer alone ends it, after this long.
    Time(u64),
    /// Only a goal condition or a drop ends it.
    Never,
    /// Every member of its joint behavior has come to a `.together`.
    Together,
    Event(Trigger, Term),
    Condition(Term),
    /// Replies to the ask with this number go to `place`. When several were asked, they are gathered first.
    Reply {
        number: u64,
        place: Term,
        gathered: Option<(usize, Vec<Term>)>,
    },
    /// The world has done the errand with this number. What it gives back may have a place.
    Errand(u64, Option<Term>),
    /// The body's answer to the `.sense` with this number.
    Sense {
        number: u64,
        pattern: Term,
        all: Option<Term>,
    },
}

pub fn block(mind: &mut Mind<impl Above>, id: StackId, until: Until, timeout: Option<u64>, elapsed: Option<Term>) {
    let timer = timeout.map(|delay| mind.agent.set_timer(mind.limit_after(delay), Timer::Wait(id)));
    if let Until::Event(..) = until {
        mind.agent.more().listening.push(id);
    }
    if let Until::Condition(_) = until {
        conditions::make_stale(mind, id);
    }
    if timer.is_none() && matches!(until, Until::Reply { .. } | Until::Sense { .. }) {
        set_watchdog(mind);
    }
    stack::end_turn(mind, id);
    stack::note_lasting(mind, id);
    let elapsed = elapsed.map(|place| (mind.now(), place));
    mind.agent.stacks[id].state = State::Waiting(Box::new(Wait { until, timer, since: mind.now(), elapsed }));
    note_waiting(mind, id);
}

/// A wait has begun that is to be looked into if it lasts.
#[inline]
pub fn set_watchdog(mind: &mut Mind<impl Above>) {
    if !std::mem::replace(&mut mind.agent.more().has_watchdog, true) {
        mind.agent.set_timer(mind.after(PATIENCE), Timer::Watchdog);
    }
}

pub fn note_waiting(mind: &mut Mind<impl Above>, id: StackId) {
    if !matches!(waiting_for(mind, id), Some(Until::Errand(..))) {
        goal_states::note_top_goal(mind, id, "waiting", |mind| mind.agent.why_blocked(&mind.agent.stacks[id]));
    }
}

/// `.wait`. The first argument has its variables replaced, but is not evaluated.
pub fn wait(mind: &mut Mind<impl Above>, id: StackId, args: &[Term]) -> Fallible {
    // As in Jason, a negative timeout is none.
    let timeout = args.get(1).filter(|time| time.as_number().is_none_or(|time| time >= 0.0));
    let timeout = timeout.map(duration).transpose()?;
    let what = &args[0];
    if what.as_number().is_some() || what.op().is_some_and(Op::is_arithmetic) {
        let time = duration(&mind.query(id, |query| query.resolve(what, 0))?)?;
        block(mind, id, Until::Time(time), Some(time), None);
    } else if let Some((trigger, literal)) = as_event(what)? {
        let literal = mind.query(id, |query| {
            let literal = if let Term::String(_) = what { query.import(&literal) } else { literal };
            query.resolve(&literal, 0)
        })?;
        block(mind, id, Until::Event(trigger, literal), timeout, args.get(2).cloned());
    } else if !holds_or_is_tracked(mind, Task::Turn(id), id, what)? {
        block(mind, id, Until::Condition(what.clone()), timeout, args.get(2).cloned());
    } else if let Some(elapsed) = args.get(2) {
        mind.query(id, |query| query.accept(elapsed, &Term::Number(0.0)))?;
    }
    Ok(())
}

/// `.sense`
pub fn sense(mind: &mut Mind<impl Above>, id: StackId, pattern: &Term, all: Option<&Term>) -> Fallible {
    if mind.agent.body.is_none() {
        return Err(Failure::new(Blame::Mistake, "no_body", "`.sense` asks the body, and this agent has none"));
    }
    mind.afford_to_send(weight(pattern))?;
    let number = mind.agent.next_serial();
    mind.emit(Effect::Sense(id, number, literal(pattern)?.standalone()));
    block(mind, id, Until::Sense { number, pattern: pattern.clone(), all: all.cloned() }, None, None);
    Ok(())
}

/// The body's answer to a `.sense`, which is ignored if the stack has stopped waiting.
pub fn sensed(mind: &mut Mind<impl Above>, id: StackId, asked: u64, answers: &[Term]) {
    let Some(Until::Sense { number, pattern, all }) = waiting_for(mind, id).cloned() else { return };
    if number != asked {
        return;
    }
    let result = mind.query(id, |query| {
        let mut matching = Vec::new();
        for answer in answers {
            if all.is_none() && query.accept(&pattern, answer)? {
                return Ok(true);
            }
            if all.is_some() && query.trial(|query| query.unify(&pattern, 0, answer, 0))? {
                matching.push(answer.clone());
            }
        }
        all.map_or(Ok(false), |all| query.accept(&all, &Term::list(matching)))
    });
    let nothing = || {
        Failure::because(
            "sense_failed",
            Term::word("not_sensed"),
            format!("the body senses no {}", pattern.standalone()),
        )
    };
    end_wait(mind, id, result.and_then(|found| if found { Ok(()) } else { Err(nothing()) }));
}

pub fn waiting_for<'m>(mind: &'m Mind<impl Above>, id: StackId) -> Option<&'m Until> {
    if let State::Waiting(wait) = &mind.agent.stacks.get(id)?.state { Some(&wait.until) } else { None }
}

pub(super) fn stop_waiting(mind: &mut Mind<impl Above>, id: StackId, wait: &Wait) {
    mind.agent.clear_timer(wait.timer);
    match wait.until {
        Until::Event(..) => mind.agent.more().listening.retain(|other| *other != id),
        Until::Condition(_) => conditions::make_stale(mind, id),
        _ => {}
    }
}

pub fn end_wait(mind: &mut Mind<impl Above>, id: StackId, result: Fallible) {
    let State::Waiting(wait) = std::mem::take(&mut mind.agent.stacks[id].state) else { return };
    stop_waiting(mind, id, &wait);
    if result.is_ok() && !matches!(wait.until, Until::Errand(..)) {
        goal_states::note_top_goal(mind, id, "executing", |_| None);
    }
    let result = result.and_then(|()| match wait.elapsed {
        Some((began, place)) => {
            let elapsed = Term::Number(mind.now().saturating_sub(began) as f64);
            mind.out.holds_until = 0;
            mind.query(id, |query| query.accept(&place, &elapsed)).map(drop)
        }
        None => Ok(()),
    });
    match result {
        Ok(()) => schedule::resume(mind, id),
        Err(fault) => failure::fail(mind, id, fault),
    }
}

pub fn time_out(mind: &mut Mind<impl Above>, id: StackId) {
    let Some(State::Waiting(wait)) = mind.agent.stacks.get(id).map(|stack| &stack.state) else { return };
    match &wait.until {
        Until::Reply { place, gathered, .. } => {
            let reply = gathered.as_ref().map_or(Term::word("timeout"), |(_, replies)| Term::list(replies.clone()));
            mail::give_reply(mind, id, &place.clone(), &reply);
        }
        Until::Event(..) | Until::Condition(_) if wait.elapsed.is_none() => {
            end_wait(mind, id, Err(Failure::new(Blame::Plan, "wait_timeout", "timeout in .wait")));
        }
        _ => end_wait(mind, id, Ok(())),
    }
}

fn holds_or_is_tracked(mind: &mut Mind<impl Above>, task: Task, id: StackId, condition: &Term) -> Fallible<bool> {
    let (holds, reads) = mind.try_noting_reads(task, id, |query| query.prove(condition, 0));
    if matches!(holds, Ok(false)) {
        mind.track_reads(id, &reads);
    }
    holds
}

pub fn check_wait(mind: &mut Mind<impl Above>, id: StackId) -> bool {
    let Some(Until::Condition(condition)) = waiting_for(mind, id).cloned() else { return false };
    let holds = holds_or_is_tracked(mind, Task::Review(id), id, &condition);
    if mind.has_paused() {
        conditions::make_stale(mind, id);
        return true;
    }
    if matches!(holds, Ok(false)) {
        return false;
    }
    end_wait(mind, id, holds.map(drop));
    true
}

pub(super) fn wake_listeners(mind: &mut Mind<impl Above>, trigger: Trigger, literal: &Term) {
    let literal = with_source(literal, &SELF).standalone();
    for id in mind.agent.more().listening.clone() {
        if let Some(Until::Event(wanted, pattern)) = waiting_for(mind, id).cloned()
            && wanted == trigger
            && mind.query(id, |query| query.accept(&pattern, &literal)).unwrap_or(false)
        {
            end_wait(mind, id, Ok(()));
        }
    }
}

impl<U: Above> Agent<U> {
    /// Why a stack cannot take a step, in Jason's words.
    pub fn why_blocked(&self, stack: &Stack) -> Option<Term> {
        let wait = |on: Term| {
            Term::structure("wait", [Term::Number(stack.root.serial() as f64)]).with_annotations([on]).standalone()
        };
        Some(match &stack.state {
            State::Waiting(waiting) => match &waiting.until {
                Until::Time(time) => wait(Term::structure("time", [Term::Number(*time as f64)])),
                Until::Event(_, what) | Until::Condition(what) => wait(what.clone()),
                Until::Never => Term::atom("wait_goal_condition"),
                Until::Together => wait(Term::word("together")),
                Until::Reply { .. } | Until::Sense { .. } | Until::Errand(..) => Term::word("waiting_ask"),
            },
            State::Acting(_) => Term::word("act"),
            _ if self.stacks[stack.root].intention.suspended => Term::word("suspend_ia"),
            _ => return None,
        })
    }
}

/// The event that `{+b}`, `{+!g}` or `"+b"` stands for.
pub(crate) fn as_event(term: &Term) -> Fallible<Option<(Trigger, Term)>> {
    use mind_lang::ir::Change;
    Ok(match (term.op(), term.args()) {
        (Some(Op::Trigger(trigger)), [literal]) => Some((trigger, literal.clone())),
        (Some(Op::Change(Change::Add)), [literal]) => Some((Trigger::Added, literal.clone())),
        (Some(Op::Change(Change::Remove)), [literal]) => Some((Trigger::Removed, literal.clone())),
        (Some(Op::Body), [step]) => as_event(step)?,
        _ if matches!(term, Term::String(_)) => {
            let parsed =
                mind_lang::parse_term(&format!("{{{}}}", term.to_text())).map_err(|_| wrong("an event", term))?;
            as_event(&parsed)?
        }
        _ => None,
    })
}
