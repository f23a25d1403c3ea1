//! Stacks that wait: for a time, an event, a condition, a reply or the body's answer.

use mind_lang::Term;
use mind_lang::ir::{Op, Trigger};
use serde::{Deserialize, Serialize};

use super::{StackId, State, Work};
use crate::beliefs::{SELF, with_source};
use crate::fault::{Blame, Failure, Fallible, duration, wrong};
use crate::mind::{Effect, Mind};
use crate::timers::{Timer, TimerId};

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
}

/// Terms here are resolved against the stack's slots.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Until {
    /// Its timer alone ends it, after this long.
    Time(u64),
    /// Only a goal condition or a drop ends it.
    Never,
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

impl Mind<'_> {
    pub fn block(&mut self, id: StackId, until: Until, timeout: Option<u64>, elapsed: Option<Term>) {
        let timer = timeout.map(|delay| self.agent.set_timer(self.after(delay), Timer::Wait(id)));
        if let Until::Event(..) = until {
            self.agent.more().listening.push(id);
        }
        if let Until::Condition(_) = until {
            self.make_stale(id);
        }
        if timer.is_none() && matches!(until, Until::Reply { .. } | Until::Sense { .. }) {
            self.set_watchdog();
        }
        self.end_turn(id);
        self.note_lasting(id);
        let elapsed = elapsed.map(|place| (self.now(), place));
        self.agent.stacks[id].state = State::Waiting(Box::new(Wait { until, timer, since: self.now(), elapsed }));
        self.note_waiting(id);
    }

    pub fn note_waiting(&mut self, id: StackId) {
        if !matches!(self.waiting_for(id), Some(Until::Errand(..))) {
            self.note_top_goal(id, "waiting", |mind| mind.agent.why_blocked(&mind.agent.stacks[id]));
        }
    }

    /// `.wait`. The first argument has its variables replaced, but is not evaluated.
    pub fn wait(&mut self, id: StackId, args: &[Term]) -> Fallible {
        // As in Jason, a negative timeout is none.
        let timeout = args.get(1).filter(|time| time.as_number().is_none_or(|time| time >= 0.0));
        let timeout = timeout.map(duration).transpose()?;
        let what = &args[0];
        if what.as_number().is_some() || what.op().is_some_and(Op::is_arithmetic) {
            let time = duration(&self.query(id, |query| query.resolve(what, 0))?)?;
            self.block(id, Until::Time(time), Some(time), None);
        } else if let Some((trigger, literal)) = as_event(what)? {
            let literal = self.query(id, |query| {
                let literal = if let Term::String(_) = what { query.import(&literal) } else { literal };
                query.resolve(&literal, 0)
            })?;
            self.block(id, Until::Event(trigger, literal), timeout, args.get(2).cloned());
        } else if !self.holds_or_is_watched(Work::Turn(id), id, what)? {
            self.block(id, Until::Condition(what.clone()), timeout, args.get(2).cloned());
        } else if let Some(elapsed) = args.get(2) {
            self.query(id, |query| query.accept(elapsed, &Term::Number(0.0)))?;
        }
        Ok(())
    }

    /// `.sense`
    pub fn sense(&mut self, id: StackId, pattern: &Term, all: Option<&Term>) -> Fallible {
        if self.agent.body.is_none() {
            return Err(Failure::new(Blame::Mistake, "no_body", "`.sense` asks the body, and this agent has none"));
        }
        self.afford_to_send(crate::memory::weight(pattern))?;
        let number = self.agent.next_serial();
        self.emit(Effect::Sense(id, number, crate::fault::literal(pattern)?.standalone()));
        self.block(id, Until::Sense { number, pattern: pattern.clone(), all: all.cloned() }, None, None);
        Ok(())
    }

    /// The body's answer to a `.sense`, which is ignored if the stack has stopped waiting.
    pub fn sensed(&mut self, id: StackId, asked: u64, answers: &[Term]) {
        if self.agent.stacks.get(id).is_some_and(|stack| stack.behavior.is_some()) {
            return self.take_distance(id, asked, answers);
        }
        let Some(Until::Sense { number, pattern, all }) = self.waiting_for(id).cloned() else { return };
        if number != asked {
            return;
        }
        let result = self.query(id, |query| {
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
        self.end_wait(id, result.and_then(|found| if found { Ok(()) } else { Err(nothing()) }));
    }

    pub fn waiting_for(&self, id: StackId) -> Option<&Until> {
        if let State::Waiting(wait) = &self.agent.stacks.get(id)?.state { Some(&wait.until) } else { None }
    }

    pub(super) fn stop_waiting(&mut self, id: StackId, wait: &Wait) {
        self.agent.clear_timer(wait.timer);
        match wait.until {
            Until::Event(..) => self.agent.more().listening.retain(|other| *other != id),
            Until::Condition(_) => self.make_stale(id),
            _ => {}
        }
    }

    pub fn end_wait(&mut self, id: StackId, result: Fallible) {
        let State::Waiting(wait) = std::mem::take(&mut self.agent.stacks[id].state) else { return };
        self.stop_waiting(id, &wait);
        if result.is_ok() && !matches!(wait.until, Until::Errand(..)) {
            self.note_top_goal(id, "executing", |_| None);
        }
        let result = result.and_then(|()| match wait.elapsed {
            Some((began, place)) => {
                let elapsed = Term::Number(self.now().saturating_sub(began) as f64);
                self.query(id, |query| query.accept(&place, &elapsed)).map(drop)
            }
            None => Ok(()),
        });
        match result {
            Ok(()) => self.resume(id),
            Err(fault) => self.fail(id, fault),
        }
    }

    pub(super) fn time_out(&mut self, id: StackId) {
        let Some(State::Waiting(wait)) = self.agent.stacks.get(id).map(|stack| &stack.state) else { return };
        match &wait.until {
            Until::Reply { place, gathered, .. } => {
                let reply = gathered.as_ref().map_or(Term::word("timeout"), |(_, replies)| Term::list(replies.clone()));
                self.give_reply(id, &place.clone(), &reply);
            }
            Until::Event(..) | Until::Condition(_) if wait.elapsed.is_none() => {
                self.end_wait(id, Err(Failure::new(Blame::Plan, "wait_timeout", "timeout in .wait")));
            }
            _ => self.end_wait(id, Ok(())),
        }
    }

    fn holds_or_is_watched(&mut self, work: Work, id: StackId, condition: &Term) -> Fallible<bool> {
        let mut reads = Default::default();
        let holds = self.try_query(work, |query| {
            let holds;
            (holds, reads) = query.noting_reads(|query| query.prove(condition, 0));
            holds
        });
        if matches!(holds, Ok(false)) {
            self.watch_for(id, &reads);
        }
        holds
    }

    pub(super) fn check_wait(&mut self, id: StackId) -> bool {
        let Some(Until::Condition(condition)) = self.waiting_for(id).cloned() else { return false };
        let holds = self.holds_or_is_watched(Work::Review(id), id, &condition);
        if self.has_paused() {
            self.make_stale(id);
            return true;
        }
        if matches!(holds, Ok(false)) {
            return false;
        }
        self.end_wait(id, holds.map(drop));
        true
    }

    pub(super) fn wake_listeners(&mut self, trigger: Trigger, literal: &Term) {
        let literal = with_source(literal, &SELF).standalone();
        for id in self.agent.more().listening.clone() {
            if let Some(Until::Event(wanted, pattern)) = self.waiting_for(id).cloned()
                && wanted == trigger
                && self.query(id, |query| query.accept(&pattern, &literal)).unwrap_or(false)
            {
                self.end_wait(id, Ok(()));
            }
        }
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
