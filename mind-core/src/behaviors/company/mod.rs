//! What a behavior waits for from other agents, before it asks for the body: its claims, and then its partners.
//!
//! An agent writes its wishes into its own records, and emits [`Effect::Company`]. The world answers within the frame.

pub(crate) mod claims;
pub(crate) mod joints;
pub(crate) mod waiting;

use mind_lang::ir::{Key, Name, Phase};
use serde::{Deserialize, Serialize};

use super::running::Running;
use super::{Above, running};
use crate::audit::{Audit, Sound};
use crate::body::{arbiter, switches};
use crate::effect::{Effect, StackId};
use crate::intentions::{Agent, Mind, Outcome, Standing, Then, conditions, schedule, stack, unwind};
use crate::shift::Shift;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Company {
    /// That of the plan as it was when it began.
    key: Key,
    pub wait: Wait,
    /// Another intention had the body when it would have asked, so it asks once the body is its own.
    is_put_off: bool,
    pub claims: claims::Claims,
    pub joint: Option<joints::Joint>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Wait {
    No,
    /// The answer has yet to come.
    Asking,
    Queued,
}

/// Whether a behavior could have the body.
#[derive(Clone, Copy, PartialEq)]
enum Prospect {
    Good,
    /// Another intention has it, and will keep it.
    Taken,
    /// It must make way.
    Yielding,
}

/// How far a behavior has come with its claims or its partners.
enum Progress {
    Met,
    /// It does not ask, as it could not have the body.
    Later,
    Waits(Wait),
}

impl Running {
    /// Whether a rule or a block is for this member.
    #[inline]
    pub fn plays(&self, role: &Option<Name>) -> bool {
        role.as_ref().is_none_or(|role| self.joint().is_some_and(|joint| joint.role == *role))
    }

    pub fn joint(&self) -> Option<&joints::Joint> {
        self.company.as_ref()?.joint.as_ref()
    }

    /// Whether it has something that it must give up if it does not get the body.
    pub fn is_pressed(&self) -> bool {
        self.company
            .as_ref()
            .is_some_and(|it| it.claims.has_tokens() || it.joint.as_ref().is_some_and(joints::Joint::is_formed))
    }
}

impl Company {
    fn is_waiting(&self) -> bool {
        self.claims.booking.request.is_some() || self.joint.as_ref().is_some_and(|joint| joint.gathering.is_some())
    }

    pub(super) fn shift(&mut self, shift: Shift) {
        self.claims.shift(shift);
        self.joint.iter_mut().flat_map(|joint| &mut joint.gathering).for_each(|it| shift.limit(&mut it.since));
    }

    pub fn audit(&self, audit: &mut Audit) -> Sound {
        self.claims.audit(audit)
    }
}

fn company<'m>(mind: &'m mut Mind<impl Above>, id: StackId) -> &'m mut Company {
    mind.running(id).company.as_mut().expect("it is given one as it begins")
}

/// For a behavior that has just begun, and has claims or roles.
pub(super) fn begin(mind: &mut Mind<impl Above>, id: StackId) {
    let written = mind.written(id);
    let joint = written.roles.first().map(|role| joints::Joint::new(role.name.clone()));
    let company =
        Company { key: written.company, wait: Wait::No, is_put_off: false, claims: Default::default(), joint };
    mind.running(id).company = Some(Box::new(company));
}

/// Has the world look at its records. It acts on nothing until the answer has come.
pub(super) fn ask_world(mind: &mut Mind<impl Above>) {
    mind.agent.wishes().awaits_world = true;
    mind.emit(Effect::Company);
}

/// That of its intention, also while the rule that led to it is passed over.
pub fn priority_of<U: Above>(mind: &Mind<U>, id: StackId) -> i32 {
    let stack = &mind.agent.stacks[id];
    let written = stack.traits().priority.filter(|_| mind.agent.stacks[stack.root].intention.priority.is_none());
    written.into_iter().fold(schedule::priority(mind, id), i32::max)
}

/// While it waits for others it does not look at the body, so that what it does follows from changes alone.
fn prospect(mind: &mut Mind<impl Above>, id: StackId, standing: Standing, is_away: bool) -> Prospect {
    let (priority, claim, own) = (priority_of(mind, id), mind.claim(id).clone(), company(mind, id));
    own.is_put_off &= !claim.held;
    let (is_put_off, is_waiting) = (own.is_put_off, own.is_waiting());
    let stays =
        |holder| arbiter::rank(mind, holder) >= priority && switches::suspender_of(mind, holder) != Some(claim.root);
    match standing {
        Standing::Yielding => Prospect::Yielding,
        _ if mind.agent.possession().is_some() => Prospect::Yielding,
        _ if !is_away || claim.held || is_waiting => Prospect::Good,
        _ if is_put_off || arbiter::claimants(mind, claim.root, claim.channels).any(stays) => Prospect::Taken,
        _ => Prospect::Good,
    }
}

/// Asks for what is due. Unless the behavior may go on with its phases, it says whether anything has moved.
#[inline(never)]
pub(super) fn attend(mind: &mut Mind<impl Above>, id: StackId, standing: Standing) -> Option<bool> {
    let Running { phase, ref ending, .. } = *mind.agent.running(id);
    let (is_away, is_ending) = (matches!(phase, None | Some(Phase::Switched)), ending.is_some());
    if phase == Some(Phase::SwitchOut) {
        claims::let_tokens_go(mind, id);
    }
    if is_ending {
        return None;
    }
    let prospect = prospect(mind, id, standing, is_away);
    let is_welcome = prospect == Prospect::Good;
    if !is_welcome && joints::step_out(mind, id) {
        return Some(true);
    }
    is_away.then_some(())?;
    let progress = claims::obtain(mind, id, is_welcome).and_then(|progress| match progress {
        Progress::Met => joints::gather(mind, id, is_welcome),
        progress => Ok(progress),
    });
    let wait = match progress {
        Ok(Progress::Waits(wait)) => wait,
        Ok(Progress::Met) => Wait::No,
        Ok(Progress::Later) => {
            company(mind, id).is_put_off |= prospect == Prospect::Taken;
            Wait::No
        }
        Err(fault) => {
            running::end_behavior(mind, id, Outcome::Failed(fault));
            return Some(true);
        }
    };
    set_wait(mind, id, wait);
    (wait != Wait::No).then_some(false)
}

fn set_wait(mind: &mut Mind<impl Above>, id: StackId, wait: Wait) {
    if std::mem::replace(&mut company(mind, id).wait, wait) == wait {
        return;
    }
    let above = mind.agent.behaviors_above(id).nth(1);
    above.into_iter().for_each(|above| conditions::make_stale(mind, above));
    let claim = mind.claim(id);
    if wait == Wait::Queued || wait == Wait::Asking && !claim.held {
        (claim.held, claim.wanted, claim.since) = (false, false, None);
    }
    if wait == Wait::Queued {
        stack::end_turn(mind, id);
        stack::note_lasting(mind, id);
        let root = mind.agent.stacks[id].root;
        if !mind.agent.claims().iter().any(|claim| claim.root == root && claim.held) {
            switches::end_switches(mind, |_, suspender| suspender == root);
        }
    }
}

/// Its end has just been decided.
pub(super) fn close(mind: &mut Mind<impl Above>, id: StackId) {
    claims::withdraw(mind, id);
    joints::tell_of_end(mind, id);
    set_wait(mind, id, Wait::No);
}

/// It is about to be removed.
pub(super) fn leave(mind: &mut Mind<impl Above>, id: StackId, outcome: &mut Outcome) {
    if let Outcome::Failed(fault) = outcome
        && joints::is_guest(mind.agent, id)
    {
        // The goal is the poster's, whose plans deal with its failure.
        (fault.unhandled, fault.is_foreseen) = (true, true);
    }
    claims::note_use(mind, id);
    joints::tell_of_end(mind, id);
    mind.emit(Effect::Company);
}

/// It terminates as dropped, and its goal gets a plan anew, unless that is another agent's.
pub fn start_again(mind: &mut Mind<impl Above>, id: StackId) {
    let frames = &mind.agent.stacks[id].frames;
    match frames.last().filter(|_| !joints::is_guest(mind.agent, id)) {
        Some(top) => unwind::unwind(mind, id, frames.len() - 1, Then::Retry(top.trigger, top.goal.clone())),
        None => unwind::drop_stack(mind, id),
    }
}

/// For a stack whose top frame has moved to an edited plan.
pub fn follow_edit(mind: &mut Mind<impl Above>, id: StackId) {
    let Some(running) = mind.agent.behavior(id).filter(|running| running.ending.is_none()) else { return };
    if running.company.as_ref().map_or(Key(0), |company| company.key) != mind.written(id).company {
        start_again(mind, id);
    }
}

impl<U: Above> Agent<U> {
    /// Its behaviors, oldest first.
    pub fn behaviors(&self) -> impl Iterator<Item = &Running> {
        self.claims().iter().map(|claim| self.running(claim.stack))
    }
}
