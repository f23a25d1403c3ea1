//! A behavior under way: its record, how it begins, and what ends it.

use std::cmp::Ordering;
use std::sync::Arc;

use mind_lang::Term;
use mind_lang::ir::{Behavior, Phase};
use serde::{Deserialize, Serialize};

use super::company::{Company, joints};
use super::instances::Status;
use super::objects::{needs, reserving, tidying};
use super::work::Work;
use super::{Above, company, deadlines, emergency, instances, progress};
use crate::body::Claim;
use crate::effect::{Effect, StackId};
use crate::fault::{Blame, Failure, Fallible, Fault, duration};
use crate::intentions::{
    Agent, Mind, Note, Outcome, Stack, Standing, State, Suspender, Then, TimerId, conditions, failure, unwind,
};
use crate::rare::{Rare, push_tightly};
use crate::shared::{Channels, PlanHandle, Shared, WHOLE_BODY};
use crate::shift::Shift;

/// A behavior under way. What every review looks at comes first, to share a few cache lines.
#[derive(Clone, Default, Serialize, Deserialize)]
#[repr(C)]
pub(crate) struct Running {
    #[serde(default)]
    pub stack: StackId,
    /// The standing in which a review has found it with nothing due, and has given its children theirs. Any write clears it.
    #[serde(skip)]
    pub settled: Option<Standing>,
    /// `None` while it waits for its first turn.
    pub phase: Option<Phase>,
    pub emergencies: Rare<emergency::Emergencies>,
    pub needs: Rare<needs::Needs>,
    /// If it has claims or roles.
    #[serde(default)]
    pub company: Option<Box<Company>>,
    /// How it ends, once that is decided.
    pub ending: Option<Outcome>,
    /// init, execute, terminate, finish or cleanup.
    pub main: Option<Work>,
    /// switch_out, switched or switch_in, while the main work stands still.
    pub aside: Option<Work>,
    pub rules: instances::Rules,
    pub timeout: Option<u64>,
    /// Who switched it out last.
    pub suspender: Option<Arc<Suspender>>,
    /// What runs once it has ended.
    pub successor: Option<Arc<Suspender>>,
    /// The objects that it must put back, each with when it was taken.
    pub taken: Rare<Vec<(u64, Term)>>,
    pub deadline: Option<u64>,
    pub timer: Option<TimerId>,
}

impl Running {
    /// The phase whose library goal or block a child stack is.
    pub fn work_of(&self, child: StackId) -> Option<&Work> {
        let mut works = [&self.main, &self.aside, &self.emergencies.work].into_iter().flatten();
        works.find(|work| work.job.as_ref().is_some_and(|job| job.stack == child))
    }

    pub(super) fn shift(&mut self, shift: Shift) {
        self.timeout.iter_mut().for_each(|time| shift.limit(time));
        self.timer.iter_mut().for_each(|(time, _)| shift.moment(time));
        let emergency = self.emergencies.used().and_then(|emergencies| emergencies.work.as_mut());
        self.main.iter_mut().chain(&mut self.aside).chain(emergency).for_each(|work| work.shift(shift));
        self.rules.shift(shift);
        self.needs.used().into_iter().flat_map(|needs| &mut needs.acquiring).for_each(|it| it.shift(shift));
        self.company.iter_mut().for_each(|company| company.shift(shift));
    }

    /// Whether it is in terminate or later.
    pub fn is_closing(&self) -> bool {
        self.main.as_ref().is_some_and(|main| !matches!(main.phase, Phase::Init | Phase::Execute))
    }

    #[inline]
    pub fn begins_to_last(&mut self, child: StackId, now: u64) {
        self.rules.instance_mut(child).into_iter().for_each(|instance| instance.began = now);
    }

    pub fn has_parked(&self, child: StackId) -> bool {
        matches!(self.rules.status(child), Some(Status::Parked(_) | Status::Waiting { .. }))
    }
}

/// The plan of a stack's top frame, which is a behavior.
pub(crate) struct Written<'a>(pub PlanHandle<'a>);

impl<'a> Written<'a> {
    #[inline(always)]
    pub fn of(stack: &Stack, shared: &'a Shared) -> Written<'a> {
        Written(stack.frames[stack.frames.len() - 1].plan.open(shared))
    }
}

impl std::ops::Deref for Written<'_> {
    type Target = Behavior;

    #[inline]
    fn deref(&self) -> &Behavior {
        self.0.behavior.as_deref().expect("only a behavior's plan has the step that begins one")
    }
}

impl<U: Above> Agent<U> {
    pub fn goal_of(&self, id: StackId) -> &Term {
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

pub fn begin_behavior(mind: &mut Mind<impl Above>, id: StackId) -> Fallible {
    joints::take_lead(mind, id)?;
    open_behavior(mind, id)
}

/// Makes its record. A partner in a joint behavior begins here.
#[inline]
pub(super) fn open_behavior(mind: &mut Mind<impl Above>, id: StackId) -> Fallible {
    let (written, base) = (mind.written(id), mind.agent.stacks[id].base());
    let mut time = |time: &Option<Term>| {
        time.as_ref().map(|time| mind.query(id, |query| duration(&query.resolve(time, base)?))).transpose()
    };
    let (timeout, deadline) = (time(&written.timeout)?, time(&written.deadline)?);

    let channels = channels_of(mind, &written);
    let (ticket, timeout) = (mind.agent.next_serial(), timeout.map(|timeout| mind.limit_after(timeout)));
    mind.agent.add_behavior(id, Running { stack: id, timeout, deadline, ..Running::default() });
    let stack = &mut mind.agent.stacks[id];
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
    push_tightly(&mut mind.agent.wishes().claims, claim);
    if written.company.0 != 0 {
        company::begin(mind, id);
    }
    tidying::inherit_objects(mind, id);
    conditions::make_stale(mind, id);
    Ok(())
}

/// The channels that a behavior claims.
pub fn channels_of(mind: &Mind<impl Above>, written: &Behavior) -> Channels {
    let all = |uses: &Vec<_>| uses.iter().fold(0, |all, (name, _)| all | channel(mind, name));
    written.uses.as_ref().map_or(WHOLE_BODY, all)
}

/// Without a body, channels are numbered by where the program first names them.
fn channel(mind: &Mind<impl Above>, name: &mind_lang::ir::Name) -> Channels {
    let channel = match mind.agent.body {
        Some(body) => mind.shared.bodies[body as usize].channel(name),
        None => {
            let mut named = mind.code().plans.iter().filter_map(|plan| plan.behavior.as_ref()?.uses.as_ref()).flatten();
            named.position(|(other, _)| other == name).map(|bit| 1 << (bit % 64))
        }
    };
    channel.unwrap_or(WHOLE_BODY)
}

/// Decides how a behavior ends, unless that is decided. It then goes through its closing phases.
pub fn end_behavior(mind: &mut Mind<impl Above>, id: StackId, outcome: Outcome) {
    mind.note(Note::Ending { id, outcome: &outcome, is_achieved: false });
    let running = mind.running(id);
    if running.ending.is_none() {
        running.ending = Some(outcome);
        if running.company.is_some() {
            company::close(mind, id);
        }
        reserving::release(mind, id);
    }
    conditions::make_stale(mind, id);
}

/// `.done`, called by a stack below the behavior.
pub fn behavior_done(mind: &mut Mind<impl Above>, id: StackId, caller: StackId) {
    end_behavior(mind, id, Outcome::Succeeded);
    let child = mind.agent.stacks.lineage(caller).find(|stack| stack.parent == Some(id)).map(|stack| stack.id);
    unwind::unwind(mind, child.unwrap_or(caller), 0, Then::End(Outcome::Succeeded));
}

/// Fails a behavior whose claim is part of a deadlock. It closes without one.
pub fn give_up_claim(mind: &mut Mind<impl Above>, id: StackId, fault: Fault) {
    mind.claim(id).channels = 0;
    end_behavior(mind, id, Outcome::Failed(fault));
}

pub(super) fn fail_behavior(mind: &mut Mind<impl Above>, id: StackId, reason: Term, message: &str) {
    let written = mind.written(id);
    let mut cases = written.blocks.iter().filter(|block| block.phase == Phase::Terminate).flat_map(|block| &block.case);
    let is_foreseen = !reason.is("no_rule", 0) && cases.any(|case| case.name().is_some_and(|name| name.is("failure")));
    let mut fault = Failure::because("behavior_failed", reason, message);
    fault.is_foreseen = is_foreseen;
    end_behavior(mind, id, Outcome::Failed(fault));
}

/// Whether a behavior will always have a rule to run, or waits for one.
pub fn never_runs_out(mind: &Mind<impl Above>, id: StackId) -> bool {
    let (written, running) = (mind.written(id), mind.agent.running(id));
    let waits = running.phase == Some(Phase::Execute) && mind.agent.stacks[id].children.is_empty();
    running.ending.is_none()
        && (written.persistent || waits || written.rules.iter().any(|rule| rule.condition.term.is("true", 0)))
}

/// Whether a stack has a behavior whose end is still open.
pub(super) fn is_undecided(mind: &Mind<impl Above>, id: StackId) -> bool {
    mind.agent.behavior(id).is_some_and(|running| running.ending.is_none())
}

/// `until`
pub fn check_success(mind: &mut Mind<impl Above>, id: StackId) -> bool {
    if !is_undecided(mind, id) || progress::is_mid_run(mind, id) {
        return false;
    }
    let (written, base) = (mind.written(id), mind.agent.stacks[id].base());
    let achieved = written
        .until
        .as_ref()
        .filter(|until| !joints::awaits_roles(mind, id, &until.term))
        .is_some_and(|until| conditions::tracked(mind, id, written.0.code(), until, base) == Some(true));
    if achieved {
        mind.note(Note::Ending { id, outcome: &Outcome::Succeeded, is_achieved: true });
        end_behavior(mind, id, Outcome::Succeeded);
    }
    achieved
}

/// `while`, `timeout`, early failure, and emergencies on conditions.
pub fn check_failure(mind: &mut Mind<impl Above>, id: StackId) -> bool {
    if mind.agent.stacks[id].behavior.is_none() || progress::is_mid_run(mind, id) {
        return false;
    }
    emergency::check_emergency_conditions(mind, id);
    if !is_undecided(mind, id) {
        return false;
    }
    let (written, base) = (mind.written(id), mind.agent.stacks[id].base());
    if written
        .maintain
        .as_ref()
        .filter(|maintain| !joints::awaits_roles(mind, id, &maintain.term))
        .is_some_and(|maintain| conditions::tracked(mind, id, written.0.code(), maintain, base) == Some(false))
    {
        fail_behavior(mind, id, Term::word("maintenance"), "its `while` condition does not hold");
    } else if mind.has_paused() {
        return true;
    } else if mind.agent.running(id).timeout.is_some_and(|time| deadlines::is_overdue(mind, id, time)) {
        fail_behavior(mind, id, Term::word("timeout"), "its time ran out");
    } else if mind.agent.running(id).phase.is_none() {
        needs::fail_early(mind, id);
    }
    !is_undecided(mind, id)
}

/// A rule, a block or a library goal has ended.
pub fn child_ended(mind: &mut Mind<impl Above>, id: StackId, child: StackId, outcome: Outcome, lasted: bool) {
    if let Outcome::Failed(fault) = &outcome
        && matches!(fault.blame, Blame::Mistake | Blame::Limit)
    {
        failure::report_failure(mind, fault);
    }
    conditions::make_stale(mind, id);
    let running = mind.running(id);
    let emergency = running.emergencies.used().and_then(|emergencies| emergencies.work.as_mut());
    let works = [running.main.as_mut(), running.aside.as_mut(), emergency];
    let job = works.into_iter().flatten().filter_map(|work| work.job.as_mut()).find(|job| job.stack == child);
    match job {
        Some(job) => job.ended = Some((outcome, lasted)),
        None => instances::instance_ended(mind, id, child, &outcome, lasted),
    }
}

/// Tells the body which behavior is foremost, if that changed.
pub fn show_phase(mind: &mut Mind<impl Above>) {
    let Some(before) = mind.agent.upper().map(|upper| &upper.behaviors().shown) else { return };
    let mut foremost: Option<(&Claim, Phase)> = None;
    // The youngest is most often the one.
    for claim in mind.agent.claims().iter().rev() {
        if foremost.is_some_and(|(best, _)| best.held && !claim.held) {
            continue;
        }
        let Some(phase) = mind.agent.running(claim.stack).phase else { continue };
        if foremost.is_none_or(|best| is_ahead((claim, phase), best)) {
            foremost = Some((claim, phase));
        }
    }
    let shown = foremost.and_then(|(claim, phase)| Some((mind.agent.goal_of(claim.stack).name()?.clone(), phase)));
    if shown != *before {
        mind.emit(Effect::Phase(shown.clone()));
        mind.agent.behaviors_mut().shown = shown;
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
