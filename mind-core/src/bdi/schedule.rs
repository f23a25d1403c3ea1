//! Decides what an agent does next within a frame.
//!
//! There are three tiers. Stacks and events go first, until all are blocked. Then conditions whose beliefs changed are
//! checked. Only when nothing is left of either are actions given out, so none starts that is already outranked or moot.

use mind_lang::Term;
use mind_lang::ir::{Step, Trigger};

use super::events::EventKind;
use super::{Event, Pausing, StackId, State, Work};
use crate::agent::More;
use crate::bdi::Origin;
use crate::mind::Mind;
use crate::query::{INTENTIONS, POLLED};
use crate::timers::Timer;

/// A stack that has not blocked after this many steps lets the others have a turn.
const TURN: u64 = 1_000;

impl Mind<'_> {
    /// At the frame's own time that is after its senses and reports, so that what comes just in time is not too late.
    #[inline]
    pub fn fire_timers(&mut self) {
        while self.agent.next_timer().is_some_and(|time| time <= self.now()) {
            match self.agent.more().timers.pop_first() {
                Some(Timer::Wait(id)) => self.time_out(id),
                Some(Timer::Review(id)) => self.make_stale(id),
                Some(Timer::Raise(trigger, literal)) => self.raise_or_report(trigger, literal, Origin::Nobody),
                Some(Timer::Deadline(root, goal)) => self.miss_deadline(root, &goal),
                Some(Timer::GiveUp(ticket)) => self.give_up(ticket),
                Some(Timer::Available) => self.forget_failed_searches(),
                Some(Timer::Expiry(id)) => self.expire(id),
                Some(Timer::Watchdog) => self.out.is_watchdog_due = true,
                None => {}
            }
        }
    }

    /// Thinks at the frame's time. Says whether there is more to do.
    pub fn think(&mut self) -> bool {
        let busy = self.think_now();
        self.show_phase();
        if self.out.watched {
            self.note_frame_end();
        }
        self.agent.note_interest();
        self.out.spares.take_back(self.agent);
        busy || self.now() < self.shared.now
    }

    /// Thinks until nothing can be done, or the budget is spent. Says whether there is more to do.
    #[inline]
    pub fn think_now(&mut self) -> bool {
        let budget = self.limits().steps;
        self.out.pausing = Pausing::Allowed;
        if let Some(pause) = self.agent.pause() {
            self.resume_work(pause.work);
            if self.has_paused() {
                self.out.pausing = Pausing::Barred;
                return true;
            }
        }
        self.fire_timers();
        let oldest_new = self.agent.serial + 1;
        self.note_waking();
        let mut counted = 0;
        let busy = loop {
            self.look_after_memory(self.out.steps - std::mem::replace(&mut counted, self.out.steps));
            if self.out.steps >= budget {
                self.review();
                self.arbitrate();
                break !self.out.has_yielded || self.has_paused();
            }
            if !(self.cycle() || self.review() || self.arbitrate() || self.settle()) {
                self.agent.unchosen = None;
                break false;
            }
        };
        self.out.pausing = Pausing::Barred;
        self.look_for_trouble(oldest_new);
        busy
    }

    /// Begins anew the work whose query has paused, which then goes on from where it was.
    #[cold]
    fn resume_work(&mut self, work: Work) {
        self.out.pausing = Pausing::Resuming;
        match work {
            Work::Turn(id)
                if self.agent.stacks.get(id).is_some_and(|stack| stack.is_runnable()) && !self.is_suspended(id) =>
            {
                self.agent.ready.retain(|(_, other)| *other != id);
                self.agent.events.retain(|event| !matches!(event.kind, EventKind::Posted(other) if other == id));
                self.agent.stacks[id].queued = false;
                self.turn(id, self.takes_single_steps());
            }
            Work::Turn(_) => {}
            Work::Review(id) => self
                .agent
                .stacks
                .get(id)
                .map(|stack| stack.root)
                .into_iter()
                .for_each(|root| self.review_intention(root)),
            Work::Mail => self.agent.mail.pop_front().into_iter().for_each(|mail| self.read_mail(mail)),
            Work::Rates => self.choose_rates(),
        }
        if !self.has_paused() {
            (self.agent.more().pause, self.out.pausing) = (None, Pausing::Allowed);
        }
    }

    /// What is left to do before it sleeps. Says whether there was any of that.
    fn settle(&mut self) -> bool {
        const SLEEPING: Term = Term::word("jag_sleeping");
        if !self.out.put_off.is_empty() {
            self.keep_up_with_conditions();
            return true;
        }
        let falls_asleep = self.loaded.heeds_sleep && !std::mem::replace(&mut self.agent.more().asleep, true);
        if falls_asleep {
            self.raise_or_report(Trigger::Added, SLEEPING, Origin::Nobody);
        }
        falls_asleep
    }

    fn note_waking(&mut self) {
        let agent = &mut *self.agent;
        if self.loaded.heeds_sleep
            && !(agent.ready.is_empty() && agent.events.is_empty() && agent.mail.is_empty())
            && std::mem::take(&mut agent.more().asleep)
        {
            self.raise_or_report(Trigger::Added, Term::word("jag_awaking"), Origin::Nobody);
        }
    }

    /// Makes the changes to beliefs that conditions asked for. No step is to blame if that fails.
    #[inline]
    pub fn keep_up_with_conditions(&mut self) {
        if !self.out.put_off.is_empty() {
            self.make_put_off_changes();
        }
    }

    #[cold]
    fn make_put_off_changes(&mut self) {
        if let Err(fault) = self.catch_up_on_beliefs() {
            self.report(format!("a condition's change to beliefs was not made: {}", fault.message));
        }
    }

    /// Whether it must think in every frame.
    pub fn is_polled(&self) -> bool {
        let reads_it = |more: &More| {
            more.rate_reads.has(POLLED) || more.watching.iter().any(|id| self.agent.stacks[*id].reads.has(POLLED))
        };
        self.agent.interest.may_meet(POLLED) && self.agent.more.as_deref().is_some_and(reads_it)
    }

    /// An agent with no body has no action to stop at, and takes turns by single steps, as Jason's do.
    #[inline]
    pub fn takes_single_steps(&self) -> bool {
        self.agent.body.is_none()
    }

    /// A message waits until the one before has its plans, and with a body, until those have run as far as they can.
    #[inline]
    fn next_mail(&mut self) -> Option<super::Mail> {
        self.agent.mail.front()?;
        let agent = &*self.agent;
        let is_dealt_with =
            |left| (left == 0 || agent.events.is_empty()) && (self.takes_single_steps() || agent.ready.is_empty());
        // No plan is chosen while an atomic one runs, and that one may be waiting for this very message.
        (agent.unchosen.is_none_or(is_dealt_with) || self.atomic_intention().is_some())
            .then(|| self.agent.mail.pop_front())?
    }

    /// Reads a message, takes an event and gives a stack its turn. Says whether there was any of that to do.
    #[inline]
    fn cycle(&mut self) -> bool {
        let single_steps = self.takes_single_steps();
        let mut worked = false;
        while let Some(mail) = self.next_mail() {
            self.out.steps += 1;
            self.note_read(&mail);
            let before = self.agent.events.len();
            self.read_mail(mail);
            let pending = self.agent.events.len();
            self.agent.unchosen = (pending > before).then_some(pending as u32);
            worked = true;
            if single_steps || self.out.steps >= self.limits().steps {
                break;
            }
        }
        if let Some(event) = self.agent.events.front()
            && self
                .agent
                .ready
                .front()
                .is_none_or(|(ready, _)| event.priority > *ready || single_steps && event.priority == *ready)
            && !self.has_paused()
            && self.atomic_intention().is_none()
        {
            self.deliberate();
            if !single_steps {
                return true;
            }
            worked = true;
        }
        if single_steps && self.agent.more.is_some() {
            while self.out.steps < self.limits().steps && self.review() {}
        }
        if self.has_paused() {
            return true;
        }
        let Some(id) = self.next_ready() else {
            // An event may have been waiting behind stacks that have ended.
            return worked
                || !(self.agent.events.is_empty() && self.agent.mail.is_empty()) && self.atomic_intention().is_none();
        };
        if !self.turn(id, single_steps) && !self.has_paused() {
            // It never blocks, so mail and the lower tiers would starve if they waited for it.
            self.agent.unchosen = None;
            if self.atomic_intention().is_none()
                && self.agent.events.front().is_some_and(|event| event.priority >= self.priority(id))
            {
                self.deliberate();
            }
            self.review();
            self.arbitrate();
        }
        true
    }

    #[inline]
    fn next_ready(&mut self) -> Option<StackId> {
        loop {
            let at = match self.atomic_intention() {
                None => 0,
                Some(root) => {
                    let is_own = |id: StackId| self.agent.stacks.get(id).is_some_and(|stack| stack.root == root);
                    self.agent.ready.iter().rposition(|(_, id)| is_own(*id))?
                }
            };
            let (_, id) = self.agent.ready.remove(at)?;
            let Some(stack) = self.agent.stacks.get_mut(id) else { continue };
            stack.queued = false;
            if stack.is_runnable() && !self.is_suspended(id) {
                return Some(id);
            }
        }
    }

    /// Runs a stack for one turn. Says whether it stopped by itself.
    #[inline]
    fn turn(&mut self, id: StackId, single_steps: bool) -> bool {
        let last = self.limits().steps.min(self.out.steps + TURN);
        let mut cut = false;
        let mut is_undisturbed = !single_steps || self.is_alone();
        loop {
            if is_undisturbed
                && self.out.put_off.is_empty()
                && matches!(self.agent.stacks[id].state, State::Ready)
                && self.may_sprint()
            {
                self.sprint(id, last);
            }
            self.out.steps += 1;
            self.keep_up_with_conditions();
            let was_atomic = self.agent.atomic.is_some() && self.agent.stacks[id].traits().atomic;
            match self.agent.stacks[id].state {
                State::Ready => self.step(id),
                State::Unwinding(_) => self.unwind_further(id),
                _ => self.take_up(id),
            }
            let Some(stack) = self.agent.stacks.get(id) else { break };
            if !stack.is_runnable() || stack.intention.suspended {
                break;
            }
            is_undisturbed = !single_steps || self.is_alone();
            // In Jason an intention gets one more step after its atomic plan has ended.
            let left_atomic = || was_atomic && !stack.traits().atomic && matches!(stack.state, State::Ready);
            if !(is_undisturbed || self.is_between_steps(id) || left_atomic()) {
                break;
            }
            if self.out.steps >= last {
                cut = true;
                break;
            }
        }
        self.note_atomic(id);
        self.touch(INTENTIONS);
        self.note_stop(id);
        self.requeue(id, single_steps);
        !cut
    }

    /// Whether the stack that has its turn is all that there is to do.
    #[inline]
    fn is_alone(&self) -> bool {
        let agent = &*self.agent;
        (agent.ready.is_empty() && agent.events.is_empty() && agent.mail.is_empty())
            && agent.more.as_ref().is_none_or(|more| more.changed.is_empty() && more.to_review.is_empty())
    }

    /// Whether only a jump or a return comes next, which Jason does not count as a step. A branch's end it does count.
    fn is_between_steps(&self, id: StackId) -> bool {
        let stack = &self.agent.stacks[id];
        let next_is_free = |frame: &super::Frame| match frame.plan.open(self.shared).steps[frame.next as usize].0 {
            Step::End => frame.next > 0 && !frame.part,
            Step::Jump(_) => true,
            _ => false,
        };
        matches!(stack.state, State::Ready) && stack.frames.last().is_none_or(next_is_free)
    }

    #[inline]
    pub(super) fn requeue(&mut self, id: StackId, single_steps: bool) {
        let Some(stack) = self.agent.stacks.get(id) else { return };
        if single_steps && matches!(stack.state, State::Posting(..) | State::Recovering(..)) {
            self.queue_as_event(id);
        } else {
            self.schedule(id);
        }
    }

    /// Has a stack wait behind the pending events, if its agent takes single steps.
    pub(super) fn queue_as_event(&mut self, id: StackId) {
        let single_steps = self.takes_single_steps();
        match self.agent.stacks.get_mut(id) {
            Some(stack) if single_steps && !stack.queued && !stack.traits().atomic => {
                stack.queued = true;
                let priority = self.priority(id);
                self.queue_event(Event { priority, kind: EventKind::Posted(id) });
            }
            _ => self.schedule(id),
        }
    }

    /// Queues a stack, if it can run.
    #[inline]
    pub fn schedule(&mut self, id: StackId) {
        let Some(stack) = self.agent.stacks.get_mut(id).filter(|stack| stack.is_runnable() && !stack.queued) else {
            return;
        };
        stack.queued = true;
        let priority = self.priority(id);
        let ready = self.out.spares.ready.lend(&mut self.agent.ready);
        if ready.back().is_none_or(|(last, _)| *last >= priority) {
            ready.push_back((priority, id));
        } else {
            ready.insert(ready.partition_point(|(other, _)| *other >= priority), (priority, id));
        }
    }

    /// Lets a blocked stack go on with its next step.
    pub fn resume(&mut self, id: StackId) {
        self.agent.stacks[id].state = State::Ready;
        self.schedule(id);
    }

    /// The priority of the intention that a stack belongs to: the highest written on it, unless one was given.
    #[inline]
    pub fn priority(&self, id: StackId) -> i32 {
        let stacks = &self.agent.stacks;
        let Some(root) = stacks.get(id).and_then(|stack| stacks.get(stack.root)) else { return 0 };
        if let Some(given) = root.intention.priority {
            return given;
        }
        if root.children.is_empty() || !self.loaded.has_priorities {
            return root.traits().priority.unwrap_or(0);
        }
        let mut highest = None;
        let mut pending: smallvec::SmallVec<[&super::Stack; 4]> = smallvec::smallvec![root];
        while let Some(stack) = pending.pop() {
            highest = highest.max(stack.traits().priority);
            let parked = |child: StackId| stack.behavior.as_ref().is_some_and(|behavior| behavior.has_parked(child));
            pending.extend(stack.children.iter().filter(|child| !parked(**child)).map(|child| &stacks[*child]));
        }
        highest.unwrap_or(0)
    }

    /// A suspended intention's behaviors still run their phases, to switch out.
    pub fn is_suspended(&self, id: StackId) -> bool {
        let stacks = &self.agent.stacks;
        let stack = &stacks[id];
        stacks[stack.root].intention.suspended
            && !matches!(stack.state, State::Unwinding(_))
            && !stacks.lineage(id).any(|above| above.behavior.is_some())
    }

    #[inline]
    pub fn note_atomic(&mut self, id: StackId) {
        if self.agent.stacks.get(id).is_some_and(|stack| stack.traits().atomic) && self.atomic_intention().is_none() {
            self.agent.atomic = Some(id);
        }
    }

    /// The intention that alone may run.
    #[inline]
    pub(super) fn atomic_intention(&mut self) -> Option<StackId> {
        let holder = self.agent.stacks.get(self.agent.atomic?).filter(|stack| stack.traits().atomic);
        // It lapses when it may not act, or has branched into a behavior: either way it waits for others.
        let acts = |stack: &&super::Stack| self.standing(stack.id).may_act() && !self.has_behavior(stack.id);
        let root = holder.filter(acts).map(|stack| stack.root);
        if root.is_none() {
            self.agent.atomic = None;
        }
        root
    }
}
