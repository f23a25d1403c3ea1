//! The state machine of the nine phases.

use mind_lang::ir::Phase;
use smallvec::SmallVec;

use super::objects::{reserving, tidying, upkeep};
use super::running::Running;
use super::work::{Progress, Slot, Work};
use super::{Above, company, emergency, errands, instances, running, standing, switching, work};
use crate::beliefs::{PHASE, USING};
use crate::body::{Claim, actions, arbiter};
use crate::effect::StackId;
use crate::intentions::{Mind, Note, Outcome, Standing, State, conditions, failure, schedule, stack, unwind};

/// The transitions of Plch's figure 2, with those of the emergency phase. `None` is before the first phase.
fn may_follow(from: Option<Phase>, to: Phase) -> bool {
    use Phase::*;
    match (from, to) {
        (None, to) => to == Init,
        (Some(from), Emergency) => !matches!(from, Switched | Emergency),
        (Some(Emergency), to) => to != Switched,
        (Some(from), to) => matches!(
            (from, to),
            (Init, Execute)
                | (Init | Execute | Switched, Terminate)
                | (Terminate, Finish)
                | (Finish, Cleanup)
                | (Init | Execute | Cleanup, SwitchOut)
                | (SwitchOut, Switched)
                | (Switched, SwitchIn)
                | (SwitchIn, Init | Execute | Cleanup)
        ),
    }
}

impl Running {
    /// Whether its rules are running, and nothing but its needs could move it to another phase.
    #[inline]
    pub(super) fn simply_executes(&self, standing: Standing) -> bool {
        self.phase == Some(Phase::Execute)
            && standing != Standing::Yielding
            && self.ending.is_none()
            && (self.emergencies.is_unused() || self.emergencies.are_over())
            && (self.needs.is_unused() || !self.needs.is_acquiring())
            && !self.rules.any_displaced()
    }

    /// Whether it is switched out, and has nothing to do until it may act.
    #[inline]
    pub fn is_dormant(&self) -> bool {
        self.aside.as_ref().is_some_and(|aside| aside.phase == Phase::Switched && aside.is_over())
            && self.emergencies.are_over()
            && !self.rules.any_displaced()
            && self.company.is_none()
    }

    #[inline]
    pub fn has_selection_due(&self) -> bool {
        self.rules.is_put_off && self.phase == Some(Phase::Execute)
    }
}

/// Takes every step of the machine that is due. Says whether there was any.
///
/// Its standing comes from above, so none of its own steps changes that.
#[inline(never)]
pub fn advance(mind: &mut Mind<impl Above>, id: StackId, standing: Standing) -> bool {
    let mut moved = false;
    while advance_once(mind, id, standing) {
        mind.out.steps += 1;
        moved = true;
        if mind.out.steps > 2 * mind.limits().steps {
            break;
        }
    }
    if moved {
        if std::mem::take(&mut mind.out.has_entered_phase) {
            stir_above(mind, id);
        }
        conditions::make_stale(mind, id);
    }
    moved
}

#[inline]
fn advance_once(mind: &mut Mind<impl Above>, id: StackId, standing: Standing) -> bool {
    if mind.agent.behavior(id).is_some_and(|running| running.company.is_some())
        && let Some(moved) = company::attend(mind, id, standing)
    {
        return moved;
    }
    let Some(running) = mind.agent.behavior(id) else { return false };
    let (has_emergency, aside) = (
        !(running.emergencies.is_unused() || running.emergencies.are_over()),
        running.aside.as_ref().map(|aside| aside.phase),
    );
    if running.phase.is_none() {
        return await_turn(mind, id, standing);
    }
    if running.rules.any_displaced() && instances::drop_displaced(mind, id) {
        return true;
    }
    if standing == Standing::Frozen {
        return false;
    }
    if has_emergency && let Some(moved) = emergency::meet_emergency(mind, id) {
        return moved;
    }
    match aside {
        Some(Phase::Switched) => stay_switched(mind, id, standing),
        Some(phase) => switch(mind, id, phase),
        None => work(mind, id, standing),
    }
}

/// Makes a phase the current one.
pub(super) fn enter(mind: &mut Mind<impl Above>, id: StackId, phase: Phase) {
    let from = mind.running(id).phase.replace(phase);
    note_entry(mind, id, from, phase);
}

#[inline]
fn note_entry(mind: &mut Mind<impl Above>, id: StackId, from: Option<Phase>, phase: Phase) {
    debug_assert!(may_follow(from, phase), "{phase:?} cannot follow {from:?}");
    mind.touch(PHASE);
    mind.note(Note::Phase(id, phase));
    mind.out.has_entered_phase = true;
}

/// The behavior above may be waiting for this one to get out of the way.
fn stir_above(mind: &mut Mind<impl Above>, id: StackId) {
    let Some(above) = mind.agent.stacks[id].parent.and_then(|parent| mind.agent.behaviors_above(parent).next()) else {
        return;
    };
    // One that has a rule running hears of whatever its conditions read, and has no other reason to check them.
    let is_content = mind.agent.running(above).rules.current().is_some() && mind.written(above).needs.is_empty();
    if is_content { conditions::ask_review(mind, above) } else { conditions::make_stale(mind, above) }
}

/// Ends every phase in the trace, for an agent that is despawned.
pub fn close_phases(mind: &mut Mind<impl Above>) {
    let begun =
        mind.agent.claims().iter().rev().map(|claim| claim.stack).filter(|id| mind.agent.running(*id).phase.is_some());
    begun.collect::<Vec<_>>().into_iter().for_each(|id| mind.note(Note::Despawned(id)));
}

fn begin(mind: &mut Mind<impl Above>, id: StackId, slot: Slot, phase: Phase) {
    let (now, written, has_needs) = (mind.now(), mind.written(id), mind.loaded.has_needs);
    let running = mind.running(id);
    let is_empty = !has_needs && running.has_nothing_to_do_in(phase, &written);
    *running.slot(slot) = Some(if is_empty { Work::over(phase) } else { Work::new(phase, now, running.deadline) });
    let from = running.phase.replace(phase);
    note_entry(mind, id, from, phase);
}

#[inline]
fn go_on(mind: &mut Mind<impl Above>, id: StackId, slot: Slot) -> Progress {
    if work::work_in(mind, id, slot).is_over() { Progress::Done } else { work::do_work(mind, id, slot) }
}

/// Asks for the body, or stops asking. Says whether it has it.
fn ask_for_body(mind: &mut Mind<impl Above>, id: StackId, standing: Standing) -> bool {
    let (root, claims) = (mind.agent.stacks[id].root, &mind.agent.claims());
    let held = claims.iter().filter(|claim| claim.held && claim.root == root);
    let own = if standing.may_act() { held.fold(0, |all, claim| all | claim.channels) } else { 0 };
    let claim = mind.claim(id);
    if standing == Standing::Spare {
        claim.channels = 0;
    }
    claim.wanted = standing.may_act();
    claim.held = claim.wanted && (claim.held || claim.channels & !own == 0);
    claim.since.take_if(|_| claim.held || !claim.wanted);
    claim.held
}

fn await_turn(mind: &mut Mind<impl Above>, id: StackId, standing: Standing) -> bool {
    let admitted = ask_for_body(mind, id, standing);
    let running = mind.agent.running(id);
    if running.ending.is_some() && running.taken.is_empty() {
        let Claim { root, channels, .. } = *mind.claim(id);
        // It never began, so it takes the body from nobody just to end, unless it has something to say.
        let is_free = admitted || standing.may_act() && arbiter::claimants(mind, root, channels).next().is_none();
        let has_last_words = work::has_terminate_block(mind, id);
        let is_stand_in = mind.agent.running(id).joint().is_some_and(|joint| joint.is_stand_in);
        if matches!(mind.agent.stacks[id].state, State::Unwinding(_)) || is_stand_in || !is_free && !has_last_words {
            leave(mind, id);
            return true;
        }
    }
    if admitted {
        stack::note_acted(mind, id);
        begin(mind, id, Slot::Main, Phase::Init);
    }
    admitted
}

/// init, execute, terminate, finish and cleanup.
fn work(mind: &mut Mind<impl Above>, id: StackId, standing: Standing) -> bool {
    let running = mind.agent.running(id);
    let Some((phase, is_over)) = running.main.as_ref().map(|main| (main.phase, main.is_over())) else {
        return false;
    };
    let must_close = running.ending.is_some() && !running.is_closing();
    if must_close {
        if mind.agent.stacks[id].children.is_empty() {
            actions::stop_started(mind, id);
            mind.running(id).successor = tidying::successor(mind, id);
            begin(mind, id, Slot::Main, Phase::Terminate);
            return true;
        }
        if drop_children(mind, id) {
            return true;
        }
    }
    if let (Standing::Yielding, Phase::Init | Phase::Execute | Phase::Cleanup) = (standing, phase)
        && !(phase == Phase::Cleanup && work::is_tidy(mind, id))
    {
        return make_way(mind, id);
    }
    let progress = match phase {
        _ if must_close => return false,
        Phase::Execute => upkeep::restore_needs(mind, id),
        _ if is_over => Progress::Done,
        _ => work::do_work(mind, id, Slot::Main),
    };
    match (progress, phase) {
        (Progress::Moved, _) => {}
        (Progress::Waiting, _) | (Progress::Done, Phase::Execute) => return false,
        (Progress::Failed(fault), _) => running::end_behavior(mind, id, Outcome::Failed(fault)),
        (Progress::Done, Phase::Init) => begin(mind, id, Slot::Main, Phase::Execute),
        (Progress::Done, Phase::Terminate) => begin(mind, id, Slot::Main, Phase::Finish),
        (Progress::Done, Phase::Finish) => begin(mind, id, Slot::Main, Phase::Cleanup),
        (Progress::Done, _) => leave(mind, id),
    }
    true
}

/// Says whether any was not on its way out already.
fn drop_children(mind: &mut Mind<impl Above>, id: StackId) -> bool {
    mind.running(id).rules.release_all();
    let staying = |child: &&StackId| !mind.agent.stacks[**child].is_ending();
    let staying: SmallVec<[StackId; 4]> = mind.agent.stacks[id].children.iter().filter(staying).copied().collect();
    staying.iter().for_each(|child| unwind::drop_stack(mind, *child));
    !staying.is_empty()
}

/// Begins switch_out, once the behaviors below have ended theirs.
fn make_way(mind: &mut Mind<impl Above>, id: StackId) -> bool {
    let moved = switching::set_work_aside(mind, id);
    if mind.agent.stacks[id].children.iter().any(|child| switching::has_the_body(mind, *child)) {
        return moved;
    }
    mind.running(id).suspender = Some(standing::yields_to(mind, id));
    if mind.running(id).phase == Some(Phase::Switched) {
        // It only had the body back so that those below could end.
        mind.running(id).aside = Some(Work::over(Phase::Switched));
        mind.claim(id).held = false;
    } else {
        begin(mind, id, Slot::Aside, Phase::SwitchOut);
    }
    true
}

/// switch_out and switch_in.
fn switch(mind: &mut Mind<impl Above>, id: StackId, phase: Phase) -> bool {
    match go_on(mind, id, Slot::Aside) {
        Progress::Waiting => return false,
        Progress::Moved => {}
        _ if phase == Phase::SwitchOut => {
            let claim = mind.claim(id);
            (claim.held, claim.wanted) = (false, false);
            begin(mind, id, Slot::Aside, Phase::Switched);
        }
        _ => {
            let (now, running) = (mind.now(), mind.running(id));
            running.aside = None;
            running.main.iter_mut().for_each(|main| main.renew_deadline(now, running.deadline));
            go_back(mind, id);
        }
    }
    true
}

/// Returns to the phase that switching or an emergency broke into.
pub(super) fn go_back(mind: &mut Mind<impl Above>, id: StackId) {
    let running = mind.agent.running(id);
    let phase = running.aside.as_ref().or(running.main.as_ref()).map_or(Phase::Init, |work| work.phase);
    enter(mind, id, phase);
}

fn stay_switched(mind: &mut Mind<impl Above>, id: StackId, standing: Standing) -> bool {
    if !ask_for_body(mind, id, standing) {
        return matches!(go_on(mind, id, Slot::Aside), Progress::Moved);
    }
    if work::cut_short(mind, id, Slot::Aside) {
        return true;
    }
    let running = mind.running(id);
    if running.aside.as_ref().is_some_and(Work::is_busy) {
        return false;
    }
    if running.ending.is_some() && !running.is_closing() {
        running.aside = None;
    } else {
        begin(mind, id, Slot::Aside, Phase::SwitchIn);
    }
    true
}

/// Removes a behavior whose phases are over, and lets its stack go on.
fn leave(mind: &mut Mind<impl Above>, id: StackId) {
    actions::stop_started(mind, id);
    tidying::pass_up_leftovers(mind, id);
    mind.out.has_entered_phase = false;
    stir_above(mind, id);
    let mut outcome = mind.running(id).ending.clone().unwrap_or(Outcome::Dropped);
    if mind.agent.running(id).company.is_some() {
        company::leave(mind, id, &mut outcome);
    }
    reserving::release(mind, id);
    mind.note(Note::Leaving(id, &outcome));
    if let Some(running) = mind.agent.remove_behavior(id) {
        mind.agent.clear_timer(running.timer);
    }
    let claims = &mut mind.agent.wishes().claims;
    claims.iter().rposition(|claim| claim.stack == id).map(|at| claims.remove(at));
    errands::close_round(mind);
    mind.touch(PHASE);
    mind.touch(USING);
    conditions::make_stale(mind, id);
    match (&mind.agent.stacks[id].state, outcome) {
        (State::Unwinding(_), _) => unwind::unwind_further(mind, id),
        (_, Outcome::Failed(fault)) => failure::fail(mind, id, fault),
        _ => schedule::resume(mind, id),
    }
}
