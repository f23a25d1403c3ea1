//! What behaviors hear from the stacks below them: that a step changed a belief, a stack stopped, or a loop came round.

use mind_lang::Term;
use mind_lang::ir::{Builtin, Group, Op, Step};

use super::instances::Status;
use super::running::Running;
use super::{Above, choice};
use crate::body::actions;
use crate::effect::StackId;
use crate::frame::ActionKind;
use crate::intentions::{Mind, Stack, State, conditions, stack};

impl Running {
    /// Whether it has left something until the stacks below it are between two actions.
    #[inline]
    fn awaits_a_stop(&self, now: u64) -> bool {
        self.has_selection_due()
            || self.needs.is_put_off
            || self.rules.has_rested(now)
            || self.rules.instances.iter().any(|instance| instance.is_own_doing)
    }
}

#[inline]
fn changes_beliefs(step: &Step) -> bool {
    let is_such =
        |call: &Term| matches!(call.op(), Some(Op::Call(it)) if it == Builtin::Feel || it.group() == Group::Beliefs);
    matches!(step, Step::Change(..)) || matches!(step, Step::Call(call) if is_such(call))
}

/// Before a step that changes beliefs, in the body of a rule whose condition holds: that behavior and instance.
#[inline]
pub fn rule_at_stake(mind: &mut Mind<impl Above>, id: StackId, step: &Step) -> Option<(StackId, StackId)> {
    (changes_beliefs(step) && mind.agent.stacks[id].parent.is_some()).then(|| holding_rule(mind, id))?
}

fn holding_rule(mind: &mut Mind<impl Above>, id: StackId) -> Option<(StackId, StackId)> {
    let stacks = &mind.agent.stacks;
    let is_part = |stack: &&Stack| matches!(&stack.frames[..], [only] if only.part);
    let as_rule = |part: &Stack| mind.agent.behavior_of(&stacks[part.parent?]).and(part.parent).zip(Some(part.id));
    let rule = stacks.lineage(id).take_while(is_part).find_map(as_rule)?;
    (condition_of(mind, rule) == Some(true)).then_some(rule)
}

/// Whether the condition holds of an instance that depends on it.
fn condition_of(mind: &mut Mind<impl Above>, (id, stack): (StackId, StackId)) -> Option<bool> {
    let (written, instance) = (mind.written(id), mind.agent.running(id).rules.instance(stack)?);
    let is_live = !matches!(instance.status, Status::Displaced | Status::Dropped);
    let identity = (is_live && !written.rules[instance.identity.rule].sticky).then(|| instance.identity.clone())?;
    Some(mind.without_pausing(|mind| choice::still_holds(mind, id, &written, &identity)))
}

/// After that step.
pub fn note_own_doing(mind: &mut Mind<impl Above>, (id, stack): (StackId, StackId)) {
    if condition_of(mind, (id, stack)) == Some(false) {
        mind.running(id).rules.instance_mut(stack).into_iter().for_each(|instance| instance.is_own_doing = true);
    }
}

/// Whether a stack has come to an open action that no goal condition, race or behavior would end.
pub(super) fn is_at_open_end(mind: &Mind<impl Above>, id: StackId) -> bool {
    let stack = &mind.agent.stacks[id];
    let at_end = |child: &StackId| is_at_open_end(mind, *child);
    stack.frames.iter().all(|frame| !frame.guarded)
        && match stack.state {
            State::Acting(ticket) => {
                actions::action(mind, ticket).is_some_and(|it| it.blocking && it.kind == ActionKind::Open)
            }
            State::Forked(_) => stack.children.iter().all(at_end),
            _ => false,
        }
}

/// Whether a behavior must wait for the stacks below it to block. An agent that takes single steps is reviewed after
/// each, but its behaviors see no more of a rule in mid-run than any other's do.
#[inline]
pub(super) fn is_mid_run(mind: &Mind<impl Above>, id: StackId) -> bool {
    mind.takes_single_steps() && mind.out.steps < mind.limits().steps && has_runnable_child(mind, id)
}

fn has_runnable_child(mind: &Mind<impl Above>, id: StackId) -> bool {
    let stacks = &mind.agent.stacks;
    stacks[id].children.iter().any(|child| stacks[*child].is_runnable() || has_runnable_child(mind, *child))
}

/// A stack has had its turn.
#[inline]
pub fn note_stop(mind: &mut Mind<impl Above>, id: StackId) {
    let Some(stack) = mind.agent.stacks.get(id).filter(|stack| stack.parent.is_some()) else { return };
    if !stack.is_runnable() || mind.out.steps >= mind.limits().steps {
        let (now, is_deferred) = (mind.now(), mind.takes_single_steps());
        stir_behaviors(mind, stack.parent, |running| is_deferred || running.awaits_a_stop(now));
    }
}

/// A rule has ended, or a loop has come round: a break in the work, at which others may have their turn.
pub fn come_round(mind: &mut Mind<impl Above>, id: StackId) {
    stack::end_turn(mind, id);
    let now = mind.now();
    stir_behaviors(mind, Some(id), |running| {
        running.rules.has_rested(now).then(|| running.rules.end_rests(now)).is_some()
    });
}

/// Has those behaviors reviewed, from a stack upward, for which `is_due` says so.
#[inline]
fn stir_behaviors(
    mind: &mut Mind<impl Above>,
    mut next: Option<StackId>,
    mut is_due: impl FnMut(&mut Running) -> bool,
) {
    while let Some(id) = next {
        next = mind.agent.stacks[id].parent;
        if mind.agent.behavior_mut(id).is_some_and(&mut is_due) {
            conditions::make_stale(mind, id);
        }
    }
}
