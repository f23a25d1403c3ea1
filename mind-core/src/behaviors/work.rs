//! The inside of a phase: its default and its written block, one job after another, against a deadline.

use mind_lang::Term;
use mind_lang::ir::{Behavior, Block, Phase, Trigger};
use serde::{Deserialize, Serialize};

use super::objects::{needs, tidying};
use super::running::Running;
use super::{Above, deadlines};
use crate::effect::StackId;
use crate::fault::{Fallible, Fault};
use crate::intentions::{Mind, Note, Outcome, State, failure, schedule, stack, unwind};

use crate::rare::Rare;
use crate::shift::Shift;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Work {
    pub phase: Phase,
    stage: Stage,
    pub job: Option<Box<Job>>,
    /// The objects that the default has dealt with, or tried to.
    pub handled: Rare<Vec<Term>>,
    pub deadline: Option<u64>,
    /// When its time began to run.
    #[serde(default)]
    pub began: u64,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Stage {
    Begin,
    Default,
    /// On the way in, the block follows the default.
    Block,
    Over,
    /// Over before its time.
    Cut,
}

/// A child stack that a phase waits for.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Job {
    pub stack: StackId,
    /// The library goal. `None` for a written block.
    pub goal: Option<Term>,
    /// How it ended, and whether it took world time.
    pub ended: Option<(Outcome, bool)>,
}

#[derive(Clone, Copy)]
pub(crate) enum Slot {
    Main,
    Aside,
    Emergency,
}

pub(crate) enum Progress {
    Moved,
    Waiting,
    Done,
    Failed(Fault),
}

impl Work {
    pub fn new(phase: Phase, now: u64, written_deadline: Option<u64>) -> Work {
        let mut work = Work { stage: Stage::Begin, ..Work::over(phase) };
        work.renew_deadline(now, written_deadline);
        work
    }

    /// A phase that has nothing to begin.
    #[inline]
    pub fn over(phase: Phase) -> Work {
        Work { phase, stage: Stage::Over, job: None, handled: Rare::default(), deadline: None, began: 0 }
    }

    #[inline]
    pub fn is_over(&self) -> bool {
        matches!(self.stage, Stage::Over | Stage::Cut) && self.job.is_none()
    }

    pub(super) fn shift(&mut self, shift: Shift) {
        match &mut self.deadline {
            Some(deadline) => [deadline, &mut self.began].into_iter().for_each(|time| shift.limit(time)),
            None => shift.moment(&mut self.began),
        }
    }

    /// Whether its time ran out before it was over.
    pub fn was_cut(&self) -> bool {
        self.stage == Stage::Cut
    }

    pub fn is_busy(&self) -> bool {
        self.job.as_ref().is_some_and(|job| job.ended.is_none())
    }
}

impl Running {
    /// Whether a phase has no block, and its default no object of this behavior's to deal with.
    #[inline]
    pub(super) fn has_nothing_to_do_in(&self, phase: Phase, written: &Behavior) -> bool {
        (written.needs.is_empty() && self.needs.is_blank() && self.taken.is_empty())
            && !written.has_block[phase as usize]
    }

    #[inline]
    pub(super) fn slot(&mut self, slot: Slot) -> &mut Option<Work> {
        match slot {
            Slot::Main => &mut self.main,
            Slot::Aside => &mut self.aside,
            Slot::Emergency => &mut self.emergencies.work,
        }
    }
}

pub(super) fn work_in<'m>(mind: &'m mut Mind<impl Above>, id: StackId, slot: Slot) -> &'m mut Work {
    mind.running(id).slot(slot).as_mut().expect("a phase is begun before it is worked on")
}

#[inline(never)]
pub(super) fn do_work(mind: &mut Mind<impl Above>, id: StackId, slot: Slot) -> Progress {
    let work = work_in(mind, id, slot);
    let (phase, stage) = (work.phase, work.stage);
    if phase == Phase::Init && stage == Stage::Default {
        // Getting objects watches its own jobs.
        return after_default(mind, id, slot, |mind| needs::acquire(mind, id));
    }
    if work.is_busy() {
        let is_late = stage != Stage::Cut && deadlines::is_too_slow(mind, id, slot);
        if is_late {
            let job = work_in(mind, id, slot).job.as_ref().map(|job| job.stack);
            mind.note(Note::CutOff(id, phase, job));
            cut_short(mind, id, slot);
        }
        return if is_late { Progress::Moved } else { Progress::Waiting };
    }
    if let Some(Job { goal, ended: Some((outcome, _)), .. }) = work.job.take().map(|job| *job) {
        match (outcome, goal) {
            (Outcome::Failed(fault), None) if phase == Phase::Init => return Progress::Failed(fault),
            // It was interrupted, so it is tried again.
            (Outcome::Dropped, Some(goal)) => work.handled.retain(|object| *object != goal.args()[0]),
            _ => {}
        }
    }
    match stage {
        Stage::Begin | Stage::Block => {
            begin_block(mind, id, slot).map_or_else(|fault| trouble(mind, id, slot, fault), |()| Progress::Moved)
        }
        Stage::Default => after_default(mind, id, slot, |mind| tidying::tidy(mind, id, slot)),
        Stage::Over | Stage::Cut => Progress::Done,
    }
}

fn after_default<U: Above>(
    mind: &mut Mind<U>,
    id: StackId,
    slot: Slot,
    default: impl FnOnce(&mut Mind<U>) -> Fallible<Progress>,
) -> Progress {
    match default(mind) {
        Ok(Progress::Done) => {
            let work = work_in(mind, id, slot);
            work.stage = if matches!(work.phase, Phase::Init | Phase::SwitchIn) { Stage::Block } else { Stage::Over };
            Progress::Moved
        }
        Ok(progress) => progress,
        Err(fault) => trouble(mind, id, slot, fault),
    }
}

/// A fault of the engine's own asking, such as a limit. It fails init, and ends any other phase early.
pub(super) fn trouble(mind: &mut Mind<impl Above>, id: StackId, slot: Slot, fault: Fault) -> Progress {
    let fault = failure::locate(mind, id, fault, None);
    failure::report_failure(mind, &fault);
    cut_short(mind, id, slot);
    if matches!(work_in(mind, id, slot).phase, Phase::Init | Phase::Execute) {
        Progress::Failed(fault)
    } else {
        Progress::Moved
    }
}

/// Drops what a phase is doing, and skips the rest. Says whether that is news.
pub fn cut_short(mind: &mut Mind<impl Above>, id: StackId, slot: Slot) -> bool {
    let work = work_in(mind, id, slot);
    let news = std::mem::replace(&mut work.stage, Stage::Cut) != Stage::Cut;
    if let Some(job) = work.job.as_ref().map(|job| job.stack) {
        unwind::drop_stack(mind, job);
    }
    news
}

fn begin_block(mind: &mut Mind<impl Above>, id: StackId, slot: Slot) -> Fallible {
    let Work { phase, stage, .. } = *work_in(mind, id, slot);
    let written = mind.written(id);
    let chosen = choose_block(mind, id, phase, &written.blocks, stage == Stage::Block)?;
    let only = chosen.as_ref().is_some_and(|(block, _)| block.only);
    let default_first = stage == Stage::Begin && !only && matches!(phase, Phase::Init | Phase::SwitchIn);
    work_in(mind, id, slot).stage = if only || stage == Stage::Block { Stage::Over } else { Stage::Default };
    if phase == Phase::Finish && only {
        mind.running(id).needs.hands_nothing_over = true;
    }
    if let Some((block, vars)) = chosen.filter(|_| !default_first) {
        run_block(mind, id, slot, block.body, vars)?;
    }
    Ok(())
}

pub(super) fn run_block(mind: &mut Mind<impl Above>, id: StackId, slot: Slot, first: u32, vars: Vec<Term>) -> Fallible {
    let stack = stack::open_part(mind, id, first, vars)?;
    work_in(mind, id, slot).job = Some(Box::new(Job { stack, goal: None, ended: None }));
    Ok(())
}

/// The first block that applies, with its slots. One for this very case goes before a plain one, and then one for its role.
fn choose_block<'b>(
    mind: &mut Mind<impl Above>,
    id: StackId,
    phase: Phase,
    blocks: &'b [Block],
    adding: bool,
) -> Fallible<Option<(&'b Block, Vec<Term>)>> {
    let running = mind.agent.running(id);
    let is_for_it = |block: &&Block| block.phase == phase && !(adding && block.only) && running.plays(&block.role);
    let mut blocks: Vec<&Block> = blocks.iter().filter(is_for_it).collect();
    if blocks.is_empty() {
        return Ok(None);
    }
    blocks.sort_by_key(|block| (block.case.is_none(), block.role.is_none()));
    let cases = match (phase, &running.ending, &running.suspender) {
        (Phase::Terminate, Some(ending), _) => vec![ending.term()],
        (_, _, Some(suspender)) => suspender.goals.to_vec(),
        _ => Vec::new(),
    };
    for block in blocks {
        if let Some(vars) = block_slots(mind, id, block, block.case.as_ref(), &cases)? {
            return Ok(Some((block, vars)));
        }
    }
    Ok(None)
}

/// Whether a `terminate` block is written for the way in which a behavior ends, whatever its context.
pub(super) fn has_terminate_block(mind: &Mind<impl Above>, id: StackId) -> bool {
    let (written, running) = (mind.written(id), mind.agent.running(id));
    let ending = running.ending.as_ref().map(Outcome::term);
    let fits = |case: &Term| case.name().is_none() || case.name() == ending.as_ref().and_then(Term::name);
    let is_for_it = |block: &Block| running.plays(&block.role) && block.case.as_ref().is_none_or(fits);
    written.blocks.iter().any(|block| block.phase == Phase::Terminate && is_for_it(block))
}

/// A block's slots, if its pattern fits one of the standalone cases and its context holds. A bare name fits any
/// arguments, except in an emergency's event.
pub(super) fn block_slots(
    mind: &mut Mind<impl Above>,
    id: StackId,
    block: &Block,
    pattern: Option<&Term>,
    cases: &[Term],
) -> Fallible<Option<Vec<Term>>> {
    if !mind.agent.running(id).plays(&block.role) {
        return Ok(None);
    }
    let (base, count) = (mind.agent.stacks[id].base(), mind.written(id).0.variables.len());
    let by_name = |case: &Term| {
        block.phase != Phase::Emergency && matches!(pattern, Some(Term::Atom(name)) if case.name() == Some(name))
    };
    for case in cases.iter().map(Some).filter(|_| pattern.is_some()).chain(pattern.is_none().then_some(None)) {
        let vars = mind.query(id, |query| {
            query.trial(|query| {
                if let Some((pattern, case)) = pattern.zip(case).filter(|(_, case)| !by_name(case)) {
                    let case = query.import(case);
                    if !query.unify(pattern, base, &case, 0)? {
                        return Ok(None);
                    }
                }
                let holds = block.context.as_ref().map_or(Ok(true), |context| query.prove(&context.term, base))?;
                holds.then(|| query.export(base, count)).transpose()
            })
        })?;
        if vars.is_some() {
            return Ok(vars);
        }
    }
    Ok(None)
}

/// Posts a library goal, such as `!fetch(Object)`, as a phase's job.
pub(super) fn post_job(mind: &mut Mind<impl Above>, id: StackId, slot: Slot, goal: Term) -> Fallible<Progress> {
    let stack = stack::open_stack(mind, Some(id))?;
    let goal = goal.standalone();
    mind.agent.stacks[stack].vars.extend((0..goal.variable_count()).map(Term::Var));
    mind.agent.stacks[stack].state = State::Posting(Trigger::Achieve, goal.clone());
    schedule::schedule(mind, stack);
    work_in(mind, id, slot).job = Some(Box::new(Job { stack, goal: Some(goal), ended: None }));
    Ok(Progress::Moved)
}

/// Whether cleanup has nothing left that would need the body.
pub(super) fn is_tidy(mind: &mut Mind<impl Above>, id: StackId) -> bool {
    let has_block = mind.written(id).has_block[Phase::Cleanup as usize];
    let work = work_in(mind, id, Slot::Main);
    let interrupted =
        work.job.as_ref().is_some_and(|job| !matches!(job.ended, Some((Outcome::Succeeded | Outcome::Failed(_), _))));
    match work.stage {
        Stage::Over | Stage::Cut => !work.is_busy(),
        Stage::Begin if has_block => false,
        _ => !interrupted && tidying::next_to_put_back(mind, id).is_ok_and(|object| object.is_none()),
    }
}
