//! StateFull Hierarchical Reactive Plans: a behavior is a frame whose rules and blocks run as child stacks.
//!
//! Nothing here is pushed from outside. In each review a behavior looks at its [`Standing`], which is derived from the
//! stacks above it, and at its children, and takes the steps that are due.

mod audit;
mod causes;
mod choice;
mod cooldowns;
mod deadlines;
mod describe;
mod distances;
mod emergency;
mod instances;
mod inventory;
mod memory;
mod needs;
mod notes;
mod phases;
mod progress;
mod reload;
mod rests;
mod rules;
mod standing;
mod switching;
mod tidying;
mod upkeep;
mod verdicts;
mod work;

use std::cmp::Ordering;
use std::sync::Arc;

use mind_lang::Term;
use mind_lang::ir::{Behavior, Phase};
use serde::{Deserialize, Serialize};

use crate::agent::Agent;
use crate::bdi::{Outcome, PlanHandle, Stack, StackId, Stacks, State};
use crate::body::{Claim, WHOLE_BODY};
use crate::cache::fetch_start;
use crate::fault::{Blame, Failure, Fallible, Fault, duration};
use crate::mind::{Effect, Mind, Shared};
use crate::query::{Interest, Reads};
use crate::rare::Rare;
use crate::timers::TimerId;
pub(crate) use cooldowns::Cooldowns;
pub(crate) use memory::{Objects, REMEMBERED};
pub(crate) use reload::Rewritten;
pub(crate) use standing::Standing;
pub(crate) use switching::Suspender;
pub(crate) use tidying::FETCH;
use work::Work;

/// A behavior under way. What every review looks at comes first, to share a few cache lines.
#[derive(Clone, Default, Serialize, Deserialize)]
#[repr(C)]
pub(crate) struct Running {
    /// `None` while it waits for its first turn.
    phase: Option<Phase>,
    emergencies: Rare<emergency::Emergencies>,
    needs: Rare<needs::Needs>,
    /// How it ends, once that is decided.
    ending: Option<Outcome>,
    /// init, execute, terminate, finish or cleanup.
    main: Option<Work>,
    /// switch_out, switched or switch_in, while the main work stands still.
    aside: Option<Work>,
    rules: instances::Rules,
    timeout: Option<u64>,
    /// Who switched it out last.
    suspender: Option<Arc<Suspender>>,
    /// What runs once it has ended.
    successor: Option<Arc<Suspender>>,
    /// The objects that it must put back, each with when it was taken.
    taken: Rare<Vec<(u64, Term)>>,
    deadline: Option<u64>,
    timer: Option<TimerId>,
}

impl Running {
    /// Makes it as new, but for its buffer.
    pub fn clear(&mut self) {
        let mut instances = std::mem::take(&mut self.rules.instances);
        instances.clear();
        instances.shrink_to(4);
        *self = Running::default();
        self.rules.instances = instances;
    }

    /// Whether it is in terminate or later.
    pub fn is_closing(&self) -> bool {
        self.main.as_ref().is_some_and(|main| !matches!(main.phase, Phase::Init | Phase::Execute))
    }

    #[inline]
    pub fn warm_instances(&self) {
        fetch_start(&self.rules.instances[..], 8);
    }

    #[inline]
    pub fn begins_to_last(&mut self, child: StackId, now: u64) {
        self.rules.instance_mut(child).into_iter().for_each(|instance| instance.began = now);
    }

    pub fn has_parked(&self, child: StackId) -> bool {
        self.rules.parked(child).is_some()
    }

    /// Wakes the instances that read what changed. Says whether any slept.
    pub fn disturb(&mut self, changed: &Reads) -> bool {
        self.rules.disturb(changed)
    }

    /// Whether it may have an instance that sleeps, or may yet.
    #[inline]
    pub fn keeps_reads(&self) -> bool {
        self.rules.reads().next().is_some()
    }
}

impl Stacks {
    /// Adds what can disturb a stack's behavior, once a frame is over. Says whether there is any.
    pub fn add_reads_of_instances(&mut self, id: StackId, interest: &mut Interest) -> bool {
        let Some(mut running) = self[id].behavior.take() else { return false };
        running.rules.note_lasting(self);
        let count = running.rules.reads().map(|reads| interest.extend(reads)).count();
        self[id].behavior = Some(running);
        count > 0
    }
}

/// The plan of a stack's top frame, which is a behavior.
struct Written<'a>(PlanHandle<'a>);

impl<'a> Written<'a> {
    #[inline(always)]
    fn of(stack: &Stack, shared: &'a Shared) -> Written<'a> {
        Written(stack.frames[stack.frames.len() - 1].plan.open(shared))
    }
}

impl Stack {
    #[inline]
    fn running(&mut self) -> &mut Running {
        self.behavior.as_deref_mut().expect("claims are kept for behaviors alone")
    }
}

impl std::ops::Deref for Written<'_> {
    type Target = Behavior;

    #[inline]
    fn deref(&self) -> &Behavior {
        self.0.behavior.as_deref().expect("only a behavior's plan has the step that begins one")
    }
}

impl Agent {
    /// The behaviors that a stack runs under, innermost first, its own included.
    fn behaviors_above(&self, id: StackId) -> impl Iterator<Item = StackId> {
        self.stacks.lineage(id).filter(|stack| stack.behavior.is_some()).map(|stack| stack.id)
    }

    #[inline]
    fn running(&self, id: StackId) -> &Running {
        self.stacks[id].behavior.as_deref().expect("claims are kept for behaviors alone")
    }

    fn goal_of(&self, id: StackId) -> &Term {
        self.stacks[id].frames.last().map_or(&Term::Nil, |frame| &frame.goal)
    }

    /// The objects that its behaviors must put back, oldest first.
    pub fn borrowed(&self) -> Vec<Term> {
        let mut taken: Vec<_> = self.claims().iter().flat_map(|claim| &*self.running(claim.stack).taken).collect();
        taken.sort_by_key(|(serial, _)| *serial);
        taken.into_iter().map(|(_, object)| object.clone()).collect()
    }

    /// The rows of `phase(Goal, Phase)`. A behavior with arguments also answers to its bare name.
    pub fn phases(&self, by_name: bool) -> Vec<Vec<Term>> {
        let row = |claim: &Claim| {
            let goal = self.goal_of(claim.stack).annotated(Term::Nil);
            let goal = if by_name { Term::Atom(goal.name()?.clone()) } else { goal };
            Some(vec![goal, Term::atom(self.running(claim.stack).phase?.name())])
        };
        self.claims().iter().filter_map(row).collect()
    }
}

impl<'a> Mind<'a> {
    #[inline]
    fn running(&mut self, id: StackId) -> &mut Running {
        self.agent.stacks[id].running()
    }

    #[inline]
    fn written(&self, id: StackId) -> Written<'a> {
        Written::of(&self.agent.stacks[id], self.shared)
    }

    fn claim(&mut self, id: StackId) -> &mut Claim {
        self.agent.more().claims.iter_mut().rfind(|claim| claim.stack == id).expect("every behavior has a claim")
    }

    pub fn begin_behavior(&mut self, id: StackId) -> Fallible {
        let (written, base) = (self.written(id), self.agent.stacks[id].base());
        let mut time = |time: &Option<Term>| {
            time.as_ref().map(|time| self.query(id, |query| duration(&query.resolve(time, base)?))).transpose()
        };
        let (timeout, deadline) = (time(&written.timeout)?, time(&written.deadline)?);
        let guards = written.rules.iter().take(8).filter_map(|rule| rule.condition.term.key());
        guards.for_each(|key| self.agent.beliefs.warm(key));
        let channels = self.channels_used(id);
        let (ticket, timeout) = (self.agent.next_serial(), timeout.map(|timeout| self.after(timeout)));
        let (stack, mut running) = (&mut self.agent.stacks[id], self.out.spares.behavior());
        (running.timeout, running.deadline) = (timeout, deadline);
        stack.behavior = Some(running);
        stack.state = State::Behaving;
        let claim = Claim {
            stack: id,
            root: stack.root,
            channels,
            ticket,
            wanted: false,
            held: false,
            chained: None,
            waited: None,
            since: None,
        };
        self.agent.more().claims.push(claim);
        self.inherit_objects(id);
        self.make_stale(id);
        Ok(())
    }

    /// The channels that a stack's behavior claims.
    pub fn channels_used(&self, id: StackId) -> crate::body::Channels {
        let all = |uses: &Vec<_>| uses.iter().fold(0, |all, (name, _)| all | self.channel(name));
        self.written(id).uses.as_ref().map_or(WHOLE_BODY, all)
    }

    /// Without a body, channels are numbered by where the program first names them.
    fn channel(&self, name: &mind_lang::ir::Name) -> crate::body::Channels {
        let channel = match self.agent.body {
            Some(body) => self.shared.bodies[body as usize].channel(name),
            None => {
                let mut named =
                    self.code().plans.iter().filter_map(|plan| plan.behavior.as_ref()?.uses.as_ref()).flatten();
                named.position(|(other, _)| other == name).map(|bit| 1 << (bit % 64))
            }
        };
        channel.unwrap_or(WHOLE_BODY)
    }

    /// Decides how a behavior ends, unless that is decided. It then goes through its closing phases.
    pub fn end_behavior(&mut self, id: StackId, outcome: Outcome) {
        if self.out.watched {
            self.note_ending(id, &outcome, false);
        }
        self.running(id).ending.get_or_insert(outcome);
        self.make_stale(id);
    }

    /// `.done`, called by a stack below the behavior.
    pub fn behavior_done(&mut self, id: StackId, caller: StackId) {
        self.end_behavior(id, Outcome::Succeeded);
        let child = self.agent.stacks.lineage(caller).find(|stack| stack.parent == Some(id)).map(|stack| stack.id);
        self.unwind(child.unwrap_or(caller), 0, crate::bdi::Then::End(Outcome::Succeeded));
    }

    /// Fails a behavior whose claim is part of a deadlock. It closes without one.
    pub fn give_up_claim(&mut self, id: StackId, fault: Fault) {
        self.claim(id).channels = 0;
        self.end_behavior(id, Outcome::Failed(fault));
    }

    fn fail_behavior(&mut self, id: StackId, reason: Term, message: &str) {
        let written = self.written(id);
        let mut cases =
            written.blocks.iter().filter(|block| block.phase == Phase::Terminate).flat_map(|block| &block.case);
        let is_foreseen =
            !reason.is("no_rule", 0) && cases.any(|case| case.name().is_some_and(|name| name.is("failure")));
        let mut fault = Failure::because("behavior_failed", reason, message);
        fault.is_foreseen = is_foreseen;
        self.end_behavior(id, Outcome::Failed(fault));
    }

    /// Whether a behavior will always have a rule to run, or waits for one.
    pub fn never_runs_out(&self, id: StackId) -> bool {
        let (written, running) = (self.written(id), self.agent.running(id));
        let waits = running.phase == Some(Phase::Execute) && self.agent.stacks[id].children.is_empty();
        running.ending.is_none()
            && (written.persistent || waits || written.rules.iter().any(|rule| rule.condition.term.is("true", 0)))
    }

    /// Whether a stack has a behavior whose end is still open.
    fn is_undecided(&self, id: StackId) -> bool {
        self.agent.stacks[id].behavior.as_ref().is_some_and(|running| running.ending.is_none())
    }

    /// `until`
    pub fn check_success(&mut self, id: StackId) -> bool {
        if !self.is_undecided(id) || self.is_mid_run(id) {
            return false;
        }
        let (written, base) = (self.written(id), self.agent.stacks[id].base());
        let achieved =
            written.until.as_ref().is_some_and(|until| self.watched(id, written.0.code(), until, base) == Some(true));
        if achieved {
            if self.out.watched {
                self.note_ending(id, &Outcome::Succeeded, true);
            }
            self.end_behavior(id, Outcome::Succeeded);
        }
        achieved
    }

    /// `while`, `timeout`, early failure, and emergencies on conditions.
    pub fn check_failure(&mut self, id: StackId) -> bool {
        if self.agent.stacks[id].behavior.is_none() || self.is_mid_run(id) {
            return false;
        }
        self.check_emergency_conditions(id);
        if !self.is_undecided(id) {
            return false;
        }
        let (written, base) = (self.written(id), self.agent.stacks[id].base());
        if written
            .maintain
            .as_ref()
            .is_some_and(|maintain| self.watched(id, written.0.code(), maintain, base) == Some(false))
        {
            self.fail_behavior(id, Term::word("maintenance"), "its `while` condition does not hold");
        } else if self.has_paused() {
            return true;
        } else if self.agent.running(id).timeout.is_some_and(|time| self.is_overdue(id, time)) {
            self.fail_behavior(id, Term::word("timeout"), "its time ran out");
        } else if self.agent.running(id).phase.is_none() {
            self.fail_early(id);
        }
        !self.is_undecided(id)
    }

    /// A rule, a block or a library goal has ended.
    pub fn child_ended(&mut self, id: StackId, child: StackId, outcome: Outcome, lasted: bool) {
        if let Outcome::Failed(fault) = &outcome
            && matches!(fault.blame, Blame::Mistake | Blame::Limit)
        {
            self.report_failure(fault);
        }
        self.make_stale(id);
        let running = self.running(id);
        let emergency = running.emergencies.used().and_then(|emergencies| emergencies.work.as_mut());
        let works = [running.main.as_mut(), running.aside.as_mut(), emergency];
        let job = works.into_iter().flatten().filter_map(|work| work.job.as_mut()).find(|job| job.stack == child);
        match job {
            Some(job) => job.ended = Some((outcome, lasted)),
            None => self.instance_ended(id, child, &outcome, lasted),
        }
    }

    /// Tells the body which behavior is foremost, if that changed.
    pub fn show_phase(&mut self) {
        let Some(more) = self.agent.more.as_ref().filter(|more| !more.claims.is_empty() || more.shown.is_some()) else {
            return;
        };
        let mut foremost: Option<(&Claim, Phase)> = None;
        // The youngest is most often the one.
        for claim in more.claims.iter().rev() {
            if foremost.is_some_and(|(best, _)| best.held && !claim.held) {
                continue;
            }
            let Some(phase) = self.agent.running(claim.stack).phase else { continue };
            if foremost.is_none_or(|best| is_ahead((claim, phase), best)) {
                foremost = Some((claim, phase));
            }
        }
        let shown = foremost.and_then(|(claim, phase)| Some((self.agent.goal_of(claim.stack).name()?.clone(), phase)));
        if shown != more.shown {
            self.emit(Effect::Phase(shown.clone()));
            self.agent.more().shown = shown;
        }
    }
}

/// Which of two behaviors the body is told of.
#[inline]
fn is_ahead((one, phase): (&Claim, Phase), (other, other_phase): (&Claim, Phase)) -> bool {
    let by_channels = || match one.channels == other.channels {
        true => Ordering::Equal,
        false => one.channels.count_ones().cmp(&other.channels.count_ones()),
    };
    let by_state = (one.held, phase == Phase::Emergency).cmp(&(other.held, other_phase == Phase::Emergency));
    by_state.then_with(by_channels).then(one.ticket.cmp(&other.ticket)).is_gt()
}
