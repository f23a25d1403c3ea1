//! The execute phase: Plch's Algorithm 1, with actions that last.

use std::sync::Arc;

use mind_lang::Term;
use mind_lang::ir::{Phase, Rule, Step};
use serde::{Deserialize, Serialize};

use super::{Standing, Suspender, Written};
use crate::bdi::{Outcome, StackId, Stacks};
use crate::fault::{Fallible, Fault, duration};
use crate::mind::Mind;
use crate::query::{Glance, Query, Reads};
use crate::rare::Rare;

/// A persistent behavior with no instance left tries the failed ones again after this long.
const FORGET_FAILURES: u64 = 1_000;

/// A rule, with the bindings that its body uses.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Identity {
    pub rule: usize,
    pub values: Term,
}

#[derive(Clone, Serialize, Deserialize)]
#[repr(C)]
pub(super) struct Instance {
    pub stack: StackId,
    pub status: Status,
    /// Its stack had lasted when a frame ended, so it will never sleep.
    #[serde(skip)]
    has_lasted: bool,
    pub identity: Identity,
    /// The number of the frame in which it began.
    pub frame: u64,
    timeout: Option<u64>,
    cooldown: Option<u64>,
    /// What its condition read, until any of that changes.
    reads: Option<Reads>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Status {
    Current,
    /// An earlier rule displaced it after it had reached a behavior.
    Parked(Arc<Suspender>),
    /// Its action is being cancelled. If that succeeds after all, the body runs on to its next action first.
    Displaced,
    /// Behaviors under it are closing. No other rule starts meanwhile.
    Dropped,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[repr(C)]
pub(super) struct Rules {
    pub instances: Vec<Instance>,
    /// A selection was due while the behavior was in no position to make it.
    is_put_off: bool,
    pub failed: Rare<Vec<Identity>>,
    sleeping: Rare<Vec<(Identity, Reads)>>,
    /// Rules, and when they may run again.
    cooling: Rare<Vec<(usize, u64)>>,
    forget_failures: Option<u64>,
}

/// An instance that could run.
pub(super) struct Choice {
    pub identity: Identity,
    timeout: Option<u64>,
    cooldown: Option<u64>,
    reads: Reads,
}

impl Rules {
    #[inline]
    pub fn status(&self, stack: StackId) -> Option<&Status> {
        self.instances.iter().find(|instance| instance.stack == stack).map(|instance| &instance.status)
    }

    pub fn cools_until(&self, rule: usize) -> Option<u64> {
        self.cooling.iter().find(|(own, _)| *own == rule).map(|(_, until)| *until)
    }

    pub fn current(&self) -> Option<&Instance> {
        self.instances.iter().find(|instance| matches!(instance.status, Status::Current))
    }

    pub fn parked(&self, stack: StackId) -> Option<&Arc<Suspender>> {
        if let Status::Parked(suspender) = self.status(stack)? { Some(suspender) } else { None }
    }

    pub fn is_displaced(&self, stack: StackId) -> bool {
        matches!(self.status(stack), Some(Status::Displaced))
    }

    #[inline]
    pub fn any_displaced(&self) -> bool {
        self.instances.iter().any(|instance| matches!(instance.status, Status::Displaced))
    }

    #[inline]
    pub fn is_put_off(&self) -> bool {
        self.is_put_off
    }

    /// Follows its rules to their numbers in a new version of the program. Gives the instances that have none.
    pub fn renumber(&mut self, number: impl Fn(usize) -> Option<usize>) -> Vec<StackId> {
        (self.failed, self.sleeping) = Default::default();
        *self.cooling = self.cooling.iter().filter_map(|(rule, until)| Some((number(*rule)?, *until))).collect();
        let mut orphans = Vec::new();
        for instance in &mut self.instances {
            // An orphan gets a number that no rule has, and is never looked up again.
            instance.identity.rule = number(instance.identity.rule).unwrap_or(usize::MAX);
            if instance.identity.rule == usize::MAX {
                (instance.status, instance.cooldown, instance.reads) = (Status::Dropped, None, None);
                orphans.push(instance.stack);
            }
        }
        orphans
    }

    /// Lets every instance have the body, to close.
    pub fn release_all(&mut self) {
        self.instances.iter_mut().for_each(|instance| instance.status = Status::Dropped);
    }

    /// What the instances read that sleep, or may yet.
    #[inline]
    pub fn reads(&self) -> impl Iterator<Item = &Reads> {
        let brief = self.instances.iter().filter(|instance| !instance.has_lasted);
        brief.filter_map(|instance| instance.reads.as_ref()).chain(self.sleeping.iter().map(|(_, reads)| reads))
    }

    /// For the end of a frame.
    pub fn note_lasting(&mut self, stacks: &Stacks) {
        for instance in self.instances.iter_mut().filter(|instance| !instance.has_lasted) {
            instance.has_lasted = stacks.get(instance.stack).is_some_and(|own| own.lasted);
        }
    }

    pub fn disturb(&mut self, changed: &Reads) -> bool {
        for instance in &mut self.instances {
            instance.reads.take_if(|reads| reads.meets(changed));
        }
        self.sleeping
            .used()
            .is_some_and(|sleeping| sleeping.extract_if(.., |(_, reads)| reads.meets(changed)).count() > 0)
    }
}

impl Query<'_> {
    fn values(&mut self, rule: &Rule, base: u32) -> Fallible<Term> {
        if rule.identity.is_empty() {
            return Ok(Term::Nil);
        }
        let values =
            rule.identity.iter().map(|slot| self.resolve(&Term::Var(*slot), base)).collect::<Fallible<Vec<_>>>()?;
        Ok(Term::list_with_tail(values, Term::Nil).standalone())
    }

    fn take_values(&mut self, rule: &Rule, values: &Term, base: u32) -> Fallible<bool> {
        if rule.identity.is_empty() {
            return Ok(true);
        }
        self.accept(&Term::list(rule.identity.iter().map(|slot| Term::Var(base + slot))), values)
    }

    fn has_instance(&mut self, rule: &Rule, values: &Term, base: u32) -> Fallible<bool> {
        self.solve_noted(&rule.condition.term, base, &mut |query| Ok(query.values(rule, base)? == *values))
    }

    /// The preferred instance of a rule that has not failed and does not sleep, and whether any sleeps.
    pub(super) fn best_instance(
        &mut self,
        rules: &Rules,
        number: usize,
        rule: &Rule,
        base: u32,
    ) -> Fallible<(Option<Choice>, bool)> {
        let (mut best, mut score, mut sleeps) = (None, Term::Nil, false);
        self.solve_noted(&rule.condition.term, base, &mut |query| {
            let identity = Identity { rule: number, values: query.values(rule, base)? };
            let is_asleep = rules.sleeping.iter().any(|(sleeper, _)| *sleeper == identity);
            sleeps |= is_asleep;
            if is_asleep || rules.failed.contains(&identity) {
                return Ok(false);
            }
            if let Some((value, greatest)) = &rule.prefer {
                let value = query.resolve(value, base)?;
                if best.is_some() && (value == score || (value > score) != *greatest) {
                    return Ok(false);
                }
                score = value;
            }
            let mut time =
                |time: &Option<Term>| time.as_ref().map(|time| duration(&query.resolve(time, base)?)).transpose();
            best = Some(Choice {
                identity,
                timeout: time(&rule.timeout)?,
                cooldown: time(&rule.cooldown)?,
                reads: Reads::default(),
            });
            Ok(rule.prefer.is_none())
        })?;
        Ok((best, sleeps))
    }
}

impl Mind<'_> {
    /// Keeps the right instance running, or puts that off. Says whether it changed anything.
    #[inline(never)]
    pub fn select_rule(&mut self, id: StackId, standing: Standing) -> bool {
        let running = self.running(id);
        let is_closing = |instance: &Instance| matches!(instance.status, Status::Dropped);
        let is_put_off = running.phase != Some(Phase::Execute)
            || running.ending.is_some()
            || running.needs.is_acquiring()
            || running.rules.instances.iter().any(is_closing)
            || !standing.may_act();
        running.rules.is_put_off = is_put_off;
        if is_put_off {
            return false;
        }
        let written = self.written(id);
        self.forget_failures(id, &written);
        match self.running(id).rules.current().map(|current| (current.identity.clone(), current.stack, current.timeout))
        {
            Some((identity, stack, timeout)) => self.reconsider(id, &written, (&identity, stack), timeout),
            None => self.choose_anew(id, &written),
        }
    }

    fn still_holds(&mut self, id: StackId, written: &Written, identity: &Identity) -> bool {
        let (rule, base) = (&written.rules[identity.rule], self.agent.stacks[id].base());
        match self.watch_at_a_glance(id, &rule.condition.term, rule.identity.is_empty()) {
            Some(glance) => glance.holds,
            None => self.watch(id, |query| query.has_instance(rule, &identity.values, base)).unwrap_or(false),
        }
    }

    fn forget_failures(&mut self, id: StackId, written: &Written) {
        let rules = &mut self.running(id).rules;
        if rules.failed.is_empty() && rules.forget_failures.is_none() {
            return;
        }
        let mut failed = std::mem::take(&mut rules.failed);
        if self.agent.running(id).rules.forget_failures.is_some_and(|time| self.is_due(id, time)) {
            self.running(id).rules.forget_failures = None;
            failed.clear();
        }
        failed.retain(|identity| self.still_holds(id, written, identity));
        self.running(id).rules.failed = failed;
    }

    /// The first instance among the first `count` rules, and whether one was passed over only for now.
    fn first_instance(&mut self, id: StackId, written: &Written, count: usize) -> (Option<Choice>, bool) {
        let now = self.now();
        self.running(id).rules.cooling.used().into_iter().for_each(|own| own.retain(|(_, until)| *until > now));
        let mut dormant = false;
        if self.out.watched {
            self.out.observer.begin_choice(0);
        }
        for (number, rule) in written.rules[..count].iter().enumerate() {
            let rules = &self.agent.running(id).rules;
            let is_plain = rule.identity.is_empty()
                && (rule.prefer.is_none() && rule.timeout.is_none() && rule.cooldown.is_none())
                && (rules.sleeping.is_empty() && rules.failed.is_empty());
            let (choice, sleeps) = match self.watch_at_a_glance(id, &rule.condition.term, is_plain) {
                Some(Glance { holds: false, .. }) => continue,
                Some(Glance { read, .. }) => {
                    let (identity, mut reads) = (Identity { rule: number, values: Term::Nil }, Reads::default());
                    read.into_iter().for_each(|key| reads.insert(key));
                    (Some(Choice { identity, timeout: None, cooldown: None, reads }), false)
                }
                None => self.watch_best_instance(id, written, number),
            };
            let cooling = self.agent.running(id).rules.cools_until(number);
            if choice.is_some() && cooling.is_none_or(|until| self.is_due(id, until)) {
                return (choice, dormant);
            }
            if self.out.watched {
                self.note_rule_passed(id, number, sleeps, choice.as_ref().and(cooling));
            }
            dormant |= sleeps || choice.is_some();
        }
        (None, dormant)
    }

    #[inline(never)]
    fn watch_best_instance(&mut self, id: StackId, written: &Written, number: usize) -> (Option<Choice>, bool) {
        let (rule, base) = (&written.rules[number], self.agent.stacks[id].base());
        let found = self.watch(id, |query| {
            let (choice, sleeps) = query.best_instance(&query.agent.running(id).rules, number, rule, base)?;
            Ok((choice.map(|choice| Choice { reads: query.reads.clone().unwrap_or_default(), ..choice }), sleeps))
        });
        found.unwrap_or_else(|fault: Fault| {
            self.report_at(written.0.code(), rule.condition.span, &fault);
            (None, false)
        })
    }

    fn reconsider(
        &mut self,
        id: StackId,
        written: &Written,
        current: (&Identity, StackId),
        timeout: Option<u64>,
    ) -> bool {
        let (identity, stack) = current;
        let (number, rule) = (identity.rule, &written.rules[identity.rule]);
        let is_late = timeout.is_some_and(|time| self.is_due(id, time));
        if is_late {
            self.running(id).rules.failed.push(identity.clone());
        }
        let holds = !is_late && (rule.sticky || self.still_holds(id, written, identity));
        if holds && rule.uninterruptible {
            return false;
        }
        let earlier = if holds { self.first_instance(id, written, number).0 } else { None };
        if self.out.watched && (earlier.is_some() || !holds) {
            self.note_rule_stopped(id, (number, stack), is_late, earlier.as_ref().map(|earlier| earlier.identity.rule));
        }
        match earlier {
            None if holds => return false,
            _ if !self.has_begun_behavior(stack) => self.set_status(id, stack, Status::Displaced),
            Some(earlier) => {
                let suspender = self.foresee(id, written, &earlier.identity);
                self.set_status(id, stack, Status::Parked(suspender));
            }
            None => self.drop_instance(id, stack),
        }
        self.make_stale(id);
        true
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

    /// What would run if the current instance ended now and gave way to another.
    pub(super) fn next_rule(&mut self, id: StackId) -> Option<Arc<Suspender>> {
        let (written, rules) = (self.written(id), &mut self.running(id).rules);
        let failed = rules.failed.len();
        let ending = rules.instances.iter().filter(|instance| !matches!(instance.status, Status::Parked(_)));
        rules.failed.extend(ending.map(|instance| instance.identity.clone()));
        let next = self.first_instance(id, &written, written.rules.len()).0;
        self.running(id).rules.failed.truncate(failed);
        next.map(|next| self.foresee(id, &written, &next.identity))
    }

    fn set_status(&mut self, id: StackId, stack: StackId, status: Status) {
        let (now, rules) = (self.now(), &mut self.running(id).rules);
        let Some(instance) = rules.instances.iter_mut().find(|instance| instance.stack == stack) else { return };
        // A rule cools down from when it is stopped, however long its stack then takes to end.
        if let (Status::Displaced | Status::Dropped, Some(time)) = (&status, instance.cooldown) {
            rules.cooling.push((instance.identity.rule, now.saturating_add(time)));
            instance.cooldown = None;
        }
        instance.status = status;
    }

    fn drop_instance(&mut self, id: StackId, stack: StackId) {
        self.set_status(id, stack, Status::Dropped);
        self.drop_stack(stack);
    }

    fn choose_anew(&mut self, id: StackId, written: &Written) -> bool {
        let parked = self
            .agent
            .running(id)
            .rules
            .instances
            .iter()
            .filter(|instance| matches!(instance.status, Status::Parked(_)));
        if parked.clone().any(|instance| self.has_the_body(instance.stack)) {
            return false;
        }
        let parked = parked.min_by_key(|instance| instance.identity.rule).map(|own| (own.identity.clone(), own.stack));
        // A parked instance goes before any other of its rule. If it no longer holds, it closes now that it has its turn.
        let count = parked.as_ref().map_or(written.rules.len(), |(identity, _)| identity.rule);
        let (choice, dormant) = self.first_instance(id, written, count);
        if self.out.watched && choice.is_none() && parked.is_none() {
            self.note_no_rule(id);
        }
        match (choice, &parked) {
            (Some(choice), _) => return self.start_instance(id, written, choice),
            (None, Some((identity, stack))) => {
                if written.rules[identity.rule].sticky || self.still_holds(id, written, identity) {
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
            (None, None) if dormant || !self.running(id).rules.instances.is_empty() => return false,
            (None, None) if written.persistent => {
                if !self.running(id).rules.failed.is_empty() {
                    let later = self.after(FORGET_FAILURES);
                    let time = *self.running(id).rules.forget_failures.get_or_insert(later);
                    self.is_due(id, time);
                }
                return false;
            }
            (None, None) => self.fail_behavior(id, Term::word("no_rule"), "none of its rules has an instance left"),
        }
        true
    }

    fn start_instance(&mut self, id: StackId, written: &Written, choice: Choice) -> bool {
        let Choice { identity, timeout, cooldown, reads } = choice;
        // Its cancelled action may have succeeded, and must then not be issued again.
        if self.running(id).rules.instances.iter().any(|instance| instance.identity == identity) {
            return false;
        }
        let (rule, base) = (&written.rules[identity.rule], self.agent.stacks[id].base());
        let vars = match written.0.variables.len() {
            0 => Ok(Vec::new()),
            slots => self.query(id, |query| {
                query.trial(|query| {
                    query.take_values(rule, &identity.values, base).and_then(|_| query.export(base, slots))
                })
            }),
        };
        match vars.and_then(|vars| self.open_part(id, rule.body, vars)) {
            Ok(stack) => {
                if self.out.watched || self.out.breaks {
                    self.note_rule_taken(id, identity.rule, stack, false);
                }
                let timeout = timeout.map(|time| self.after(time));
                timeout.map(|time| self.is_due(id, time.max(self.after(1))));
                let (frame, running) = (self.shared.frame, self.running(id));
                running.rules.forget_failures = None;
                if running.rules.instances.is_empty() {
                    // One that runs, and one that makes way for it.
                    running.rules.instances.reserve_exact(2);
                }
                running.rules.instances.push(Instance {
                    identity,
                    stack,
                    status: Status::Current,
                    has_lasted: false,
                    frame,
                    timeout,
                    cooldown,
                    reads: Some(reads),
                });
            }
            Err(fault) => {
                self.report_at(written.0.code(), rule.condition.span, &fault);
                self.end_behavior(id, Outcome::Failed(fault));
            }
        }
        true
    }

    pub(super) fn instance_ended(&mut self, id: StackId, stack: StackId, outcome: &Outcome, lasted: bool) {
        let (now, this_frame, rules) = (self.now(), self.shared.frame, &mut self.running(id).rules);
        let Some(at) = rules.instances.iter().position(|instance| instance.stack == stack) else { return };
        let Instance { identity, cooldown, reads, frame, .. } = rules.instances.remove(at);
        let lasted = lasted && frame < this_frame;
        let cooldown = cooldown.filter(|time| *time > 0);
        if let Some(time) = cooldown {
            rules.cooling.push((identity.rule, now.saturating_add(time)));
        }
        match outcome {
            Outcome::Succeeded => {
                rules.failed = Rare::default();
                if let Some(reads) = reads.filter(|_| !lasted && cooldown.is_none()) {
                    rules.sleeping.push((identity, reads));
                }
            }
            Outcome::Failed(_) if identity.rule != usize::MAX => rules.failed.push(identity),
            _ => {}
        }
    }

    /// Stops the current instance unless it has reached a behavior. Says whether it did.
    pub(super) fn displace_plain_instance(&mut self, id: StackId) -> bool {
        let current = self.running(id).rules.current().map(|current| current.stack);
        let plain = current.filter(|stack| !self.has_begun_behavior(*stack));
        plain.map(|stack| self.set_status(id, stack, Status::Displaced)).is_some()
    }

    /// Drops a displaced instance once its action has been reported. Says whether there was one.
    pub(super) fn drop_displaced(&mut self, id: StackId) -> bool {
        let mut displaced = self
            .agent
            .running(id)
            .rules
            .instances
            .iter()
            .filter(|instance| matches!(instance.status, Status::Displaced));
        let settled = displaced.find(|instance| self.is_blocked(instance.stack)).map(|instance| instance.stack);
        settled.map(|stack| self.drop_instance(id, stack)).is_some()
    }
}
