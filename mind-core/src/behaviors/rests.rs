//! An instance that has failed rests, for longer each time, and is then tried again as soon as that spoils no work.

use mind_lang::Term;
use mind_lang::ir::Phase;
use serde::{Deserialize, Serialize};

use super::instances::{Identity, Rules};
use super::running::Written;
use super::{Above, choice, deadlines};
use crate::body::actions;
use crate::effect::StackId;
use crate::frame::ActionKind;
use crate::intentions::{Agent, Cause, Complaint, Mind, State, Until};

const FIRST_REST: u64 = 5_000;
const LONGEST_REST: u64 = 60_000;
/// A persistent behavior with no instance left tries the failed ones again after this long.
const IDLE_REST: u64 = 1_000;
/// So many failures in a row get a warning.
const TOO_MANY: u32 = 5;

/// An instance whose last run failed, for as long as its condition holds.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Failed {
    pub rule: usize,
    values: Term,
    /// In a row.
    #[serde(default)]
    failures: u32,
    #[serde(default)]
    pub until: u64,
    /// Its rest is over, and it competes as any other.
    #[serde(default)]
    is_back: bool,
}

impl Failed {
    /// One that is only to be passed over.
    pub fn passed_over(Identity { rule, values }: Identity) -> Failed {
        Failed { rule, values, failures: 0, until: 0, is_back: false }
    }

    fn is(&self, identity: &Identity) -> bool {
        self.rule == identity.rule && self.values == identity.values
    }
}

impl Rules {
    pub fn rests(&self, identity: &Identity) -> bool {
        self.failed.iter().any(|failed| !failed.is_back && failed.is(identity))
    }

    /// Whether an instance has rested for long enough, and only waits for a break in the work.
    #[inline]
    pub fn has_rested(&self, now: u64) -> bool {
        self.failed.iter().any(|failed| !failed.is_back && failed.until <= now)
    }

    /// Ends the rests that last until `time` at most.
    pub fn end_rests(&mut self, time: u64) {
        self.failed.used().into_iter().flatten().for_each(|failed| failed.is_back |= failed.until <= time);
    }

    /// One that has `acted` may have cleared the way for the others.
    pub fn note_success(&mut self, identity: &Identity, acted: bool) {
        self.failed.used().into_iter().for_each(|all| all.retain(|failed| !failed.is(identity)));
        if acted {
            self.end_rests(u64::MAX);
        }
    }

    /// A run that has lasted, and was stopped without failing, breaks a row of failures.
    pub fn note_stop(&mut self, identity: &Identity, lasted: bool) {
        if let Some(all) = self.failed.used().filter(|_| lasted) {
            all.retain(|failed| !(failed.is_back && failed.is(identity)));
        }
    }
}

pub fn keeps_failing(agent: &Agent<impl Above>, id: StackId) -> bool {
    let running = agent.behavior(id);
    running.is_some_and(|running| running.rules.failed.iter().any(|failed| failed.failures >= TOO_MANY))
}

pub(super) fn begin_rest(mind: &mut Mind<impl Above>, id: StackId, identity: Identity, why: &str) {
    let (now, written, all) = (mind.now(), mind.written(id), &mut *mind.running(id).rules.failed);
    let earlier = all.iter().position(|failed| failed.is(&identity)).map_or(0, |at| all.remove(at).failures);
    let (failures, rest) = (earlier.saturating_add(1), LONGEST_REST.min(FIRST_REST << earlier.min(8)));
    let span = written.rules[identity.rule].condition.span;
    all.push(Failed { failures, until: now.saturating_add(rest), ..Failed::passed_over(identity) });
    if failures == TOO_MANY {
        let message = format!("this rule has failed {TOO_MANY} times in a row: {why}");
        let hint = "it is tried again after each rest; let its condition say when it can work".to_owned();
        mind.warn((written.0.code(), span), id, Complaint { cause: Cause::Failing(id), message, hint });
    }
}

/// Before a selection: forgets the failures whose conditions no longer hold, and ends the rests that are due.
pub(super) fn review_rests(mind: &mut Mind<impl Above>, id: StackId, written: &Written) {
    let rules = &mut mind.running(id).rules;
    if rules.failed.is_empty() && rules.forget_failures.is_none() {
        return;
    }
    let mut all = std::mem::take(&mut *rules.failed);
    all.retain(|failed| {
        choice::still_holds(mind, id, written, &Identity { rule: failed.rule, values: failed.values.clone() })
    });
    let (now, resting) = (mind.now(), all.iter().filter(|failed| !failed.is_back));
    resting
        .map(|failed| failed.until)
        .filter(|until| *until > now)
        .min()
        .map(|until| deadlines::is_due(mind, id, until));
    *mind.running(id).rules.failed = all;
    if mind.agent.running(id).rules.forget_failures.is_some_and(|time| deadlines::is_due(mind, id, time)) {
        mind.running(id).rules.forget_failures = None;
        mind.running(id).rules.end_rests(u64::MAX);
    }
    let rules = &mind.agent.running(id).rules;
    if rules.has_rested(now) && rules.current().is_none_or(|current| is_at_leisure(mind, current.stack)) {
        mind.running(id).rules.end_rests(now);
    }
}

/// For a persistent behavior that has no instance left.
pub(super) fn shorten_rests(mind: &mut Mind<impl Above>, id: StackId) {
    let (later, rules) = (mind.after(IDLE_REST), &mut mind.running(id).rules);
    if rules.failed.iter().any(|failed| !failed.is_back) {
        let time = *rules.forget_failures.get_or_insert(later);
        deadlines::is_due(mind, id, time);
    }
}

/// Whether a stack and all below it are at an open action, a wait or nothing.
fn is_at_leisure(mind: &Mind<impl Above>, id: StackId) -> bool {
    let stack = &mind.agent.stacks[id];
    let is_parked = |child: StackId| mind.agent.behavior_of(stack).is_some_and(|running| running.has_parked(child));
    let mut children = stack.children.iter().filter(|child| !is_parked(**child)).peekable();
    match (&stack.state, mind.agent.behavior_of(stack)) {
        _ if children.peek().is_some() => children.all(|child| is_at_leisure(mind, *child)),
        (State::Behaving, Some(running)) => {
            running.phase == Some(Phase::Execute)
                && !stack.stale
                && !running.rules.is_put_off
                && running.rules.spent.is_none()
        }
        (State::Acting(ticket), _) => {
            actions::action(mind, *ticket).is_some_and(|it| it.blocking && it.kind == ActionKind::Open)
        }
        (State::Waiting(wait), _) => !matches!(wait.until, Until::Sense { .. } | Until::Errand(..) | Until::Together),
        _ => false,
    }
}
