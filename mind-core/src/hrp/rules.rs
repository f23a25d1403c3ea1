//! The execute phase: Plch's Algorithm 1, with actions that last.

use std::sync::Arc;

use mind_lang::Term;
use mind_lang::ir::{Phase, Plan, Rule, Step, Trigger};

use super::instances::{Identity, Instance, Status};
use super::rests::Failed;
use super::{Standing, Suspender, Written};
use crate::bdi::{Outcome, StackId};
use crate::mind::Mind;
use crate::query::Query;

impl Mind<'_> {
    /// Keeps the right instance running, or puts that off. Says whether it changed anything.
    #[inline(never)]
    pub fn select_rule(&mut self, id: StackId, standing: Standing) -> bool {
        let (is_mid_run, running) = (self.is_mid_run(id), self.running(id));
        let is_able = running.phase == Some(Phase::Execute)
            && running.ending.is_none()
            && !running.needs.is_acquiring()
            && standing.may_act()
            && !is_mid_run;
        let closing = running.rules.instances.iter().position(|instance| matches!(instance.status, Status::Dropped));
        running.rules.is_put_off = !is_able || closing.is_some();
        if running.rules.is_put_off {
            return closing.filter(|_| is_able).is_some_and(|at| self.hurry_instance(id, at));
        }
        let written = self.written(id);
        self.review_rests(id, &written);
        let (rules, named) = (&self.agent.running(id).rules, |own: &Instance| (own.identity.clone(), own.stack));
        match (rules.trying().map(named), rules.current().map(named)) {
            (Some((identity, stack)), current) => self.settle_trial(id, &written, (&identity, stack), current),
            (None, Some((identity, stack))) => self.reconsider(id, &written, (&identity, stack)),
            (None, None) => self.choose_anew(id, &written),
        }
    }

    /// Notes whether an earlier rule waits for an instance that is closing. Says whether that is news.
    fn hurry_instance(&mut self, id: StackId, at: usize) -> bool {
        let (written, now) = (self.written(id), self.now());
        let earlier = self.running(id).rules.instances[at].identity.rule.min(written.rules.len());
        let is_awaited = self.first_instance(id, &written, earlier).0.is_some();
        if self.has_paused() {
            return true;
        }
        let since = &mut self.running(id).rules.instances[at].since;
        let is_news = is_awaited && since.is_none();
        *since = is_awaited.then(|| since.unwrap_or(now));
        is_news
    }

    /// Whether an instance's own condition lets it go on.
    fn goes_on(&mut self, id: StackId, written: &Written, (identity, stack): (&Identity, StackId)) -> bool {
        let holds = written.rules[identity.rule].sticky || self.still_holds(id, written, identity);
        let has_paused = self.has_paused();
        let Some(instance) = self.running(id).rules.instance_mut(stack) else { return holds };
        instance.is_own_doing &= !holds || has_paused;
        holds || instance.is_own_doing && (instance.timeout.is_some() || !self.is_at_open_end(stack))
    }

    fn reconsider(&mut self, id: StackId, written: &Written, current: (&Identity, StackId)) -> bool {
        let ((identity, stack), now) = (current, self.now());
        let timeout = self.running(id).rules.instance_mut(stack).and_then(|instance| {
            // Its time stood still while it was switched out.
            let away = instance.since.take().map_or(0, |since| now.saturating_sub(since));
            instance.timeout = instance.timeout.map(|time| time.saturating_add(away));
            instance.timeout
        });
        let is_late = timeout.is_some_and(|time| self.is_overdue(id, time));
        if is_late {
            self.begin_rest(id, identity.clone(), "its time ran out");
        }
        if is_late || !self.goes_on(id, written, current) {
            if self.out.watched {
                self.note_rule_stopped(id, (identity.rule, stack), is_late, None);
            }
            match self.has_begun_behavior(stack) {
                true => self.drop_instance(id, stack),
                false => self.set_status(id, stack, Status::Displaced),
            }
            self.come_round(id);
            self.make_stale(id);
            return true;
        }
        if written.rules[identity.rule].uninterruptible {
            return false;
        }
        match self.first_instance(id, written, identity.rule).0 {
            Some(earlier) if self.acts_at_once(written, &written.rules[earlier.identity.rule]) => {
                self.displace(id, written, current, &earlier.identity)
            }
            Some(earlier) => self.start_instance(id, written, earlier, Status::Trying),
            None => false,
        }
    }

    /// Whether a rule's first step is an action, or a behavior that nothing can keep from beginning. Only running it
    /// tells of any other whether it acts or waits.
    fn acts_at_once(&self, written: &Written, rule: &Rule) -> bool {
        let code = written.0.code();
        let is_sure = |plan: &Plan| {
            let is_open = plan.context.is_none() && plan.sieve.trigger.is_empty() && plan.single.is_none();
            is_open
                && plan
                    .behavior
                    .as_ref()
                    .is_some_and(|it| it.needs.is_empty() && it.until.is_none() && it.maintain.is_none())
        };
        match &written.0.steps[rule.body as usize].0 {
            Step::Act(action) => action.is_literal(),
            Step::Achieve(goal) => (goal.key().and_then(|key| code.plans_for(Trigger::Achieve, key).first()))
                .is_some_and(|plan| is_sure(&code.plans[*plan as usize])),
            _ => false,
        }
    }

    fn displace(&mut self, id: StackId, written: &Written, current: (&Identity, StackId), earlier: &Identity) -> bool {
        let (identity, stack) = current;
        if self.out.watched {
            self.note_rule_stopped(id, (identity.rule, stack), false, Some(earlier.rule));
        }
        let status = match self.keeps_its_place(stack) {
            true => Status::Parked(self.foresee(id, written, earlier)),
            false => Status::Displaced,
        };
        self.set_status(id, stack, status);
        self.come_round(id);
        self.make_stale(id);
        true
    }

    /// An instance that was tried beside the current one has not ended, so it wants the body, or time.
    fn settle_trial(
        &mut self,
        id: StackId,
        written: &Written,
        trial: (&Identity, StackId),
        current: Option<(Identity, StackId)>,
    ) -> bool {
        if !self.is_blocked(trial.1) {
            self.running(id).rules.is_put_off = true;
            return false;
        }
        match current {
            _ if !self.goes_on(id, written, trial) => self.drop_instance(id, trial.1),
            _ if self.has_paused() => {}
            Some((identity, stack)) => return self.displace(id, written, (&identity, stack), trial.0),
            None if self.is_making_way(id) => return false,
            None => self.set_status(id, trial.1, Status::Current),
        }
        self.make_stale(id);
        true
    }

    /// Whether behaviors under a parked instance have yet to switch out.
    fn is_making_way(&self, id: StackId) -> bool {
        let mut instances = self.agent.running(id).rules.instances.iter();
        instances.any(|instance| matches!(instance.status, Status::Parked(_)) && self.has_the_body(instance.stack))
    }

    /// What an instance is about to do, by the first subgoal of its body.
    fn foresee(&mut self, id: StackId, written: &Written, identity: &Identity) -> Arc<Suspender> {
        let (rule, base) = (&written.rules[identity.rule], self.agent.stacks[id].base());
        let mut body = written.0.steps[rule.body as usize..].iter().take_while(|(step, _)| !matches!(step, Step::End));
        let goal = body.find_map(|(step, _)| if let Step::Achieve(goal) = step { Some(goal) } else { None });
        let goal = goal.and_then(|goal| {
            if goal.is_settled() {
                return Some(goal.clone());
            }
            let bound = |query: &mut Query| {
                query.take_values(rule, &identity.values, base).and_then(|_| query.substitute(goal, base))
            };
            self.query(id, |query| query.trial(bound)).ok()
        });
        Suspender::of_goal(self.code(), goal.as_ref().map(Term::standalone))
    }

    /// Whether a behavior that is ending is the last that an instance of the one above has to do.
    pub(super) fn ends_its_rule(&self, id: StackId) -> bool {
        let stack = &self.agent.stacks[id];
        let is_rule =
            stack.parent.and_then(|above| self.agent.stacks[above].behavior.as_ref()?.rules.instance(id)).is_some();
        let mut below = stack.frames.iter().rev().skip(1);
        let has_failed = matches!(self.agent.running(id).ending, Some(Outcome::Failed(_)));
        is_rule
            && (stack.is_ending()
                || has_failed
                || below.all(|frame| matches!(frame.plan.open(self.shared).steps[frame.next as usize].0, Step::End)))
    }

    /// What a behavior would run next, once the one below it that is `ending` has ended. That may be the same again.
    pub(super) fn next_rule(&mut self, id: StackId, ending: StackId) -> Option<Arc<Suspender>> {
        let has_succeeded = matches!(self.agent.running(ending).ending, Some(Outcome::Succeeded));
        let may_repeat = has_succeeded && self.agent.stacks[ending].lasted && self.ends_its_rule(ending);
        let (written, rules) = (self.written(id), &mut self.running(id).rules);
        let is_over = |instance: &&Instance| match instance.status {
            Status::Current => !may_repeat || instance.has_cooldown(),
            Status::Trying => instance.stack == ending,
            Status::Parked(_) => false,
            Status::Displaced | Status::Dropped => true,
        };
        let count = rules.failed.len();
        rules.failed.extend(rules.instances.iter().filter(is_over).map(|it| Failed::passed_over(it.identity.clone())));
        let next = self.without_pausing(|mind| mind.first_instance(id, &written, written.rules.len()).0);
        self.running(id).rules.failed.truncate(count);
        next.map(|next| self.foresee(id, &written, &next.identity))
    }

    fn choose_anew(&mut self, id: StackId, written: &Written) -> bool {
        if self.is_making_way(id) {
            return false;
        }
        let instances = self.agent.running(id).rules.instances.iter();
        let parked = instances.filter(|instance| matches!(instance.status, Status::Parked(_)));
        let parked = parked.min_by_key(|instance| instance.identity.rule).map(|own| (own.identity.clone(), own.stack));
        // A parked instance goes before any other of its rule. If it no longer holds, it closes now that it has its turn.
        let count = parked.as_ref().map_or(written.rules.len(), |(identity, _)| identity.rule);
        let (choice, dormant) = self.first_instance(id, written, count);
        if self.has_paused() {
            return true;
        }
        if self.out.watched && choice.is_none() && parked.is_none() {
            self.note_no_rule(id);
        }
        let spent = self.running(id).rules.spent.take();
        match (choice, &parked) {
            (Some(choice), _) => {
                let is_too_soon =
                    |(identity, _, time): &(Identity, _, u64)| *identity == choice.identity && *time == self.now();
                let Some(spent) = spent.filter(|spent| is_too_soon(spent)) else {
                    return self.start_instance(id, written, choice, Status::Current);
                };
                self.running(id).rules.spent = Some(spent);
                self.is_due(id, self.after(1));
                return false;
            }
            (None, Some((identity, stack))) => {
                let goes_on = self.goes_on(id, written, (identity, *stack));
                if self.has_paused() {
                    return true;
                } else if goes_on {
                    self.set_status(id, *stack, Status::Current);
                    if self.out.watched {
                        self.note_rule_taken(id, identity.rule, *stack, true);
                    }
                } else {
                    self.drop_instance(id, *stack);
                }
                self.make_stale(id);
            }
            // A displaced instance may yet end the behavior.
            (None, None) if !self.running(id).rules.instances.is_empty() => return false,
            (None, None) if dormant || written.persistent => {
                if !dormant {
                    self.shorten_rests(id);
                }
                self.note_stop(id);
                return false;
            }
            (None, None) => self.fail_behavior(id, Term::word("no_rule"), "none of its rules has an instance left"),
        }
        true
    }
}
