//! What behaviors hear from the stacks below them: that a step changed a belief, a stack stopped, or a loop came round.

use mind_lang::Term;
use mind_lang::ir::{Builtin, Group, Op, Step};

use super::Running;
use super::instances::Status;
use crate::bdi::{Stack, StackId, State};
use crate::frame::ActionKind;
use crate::mind::Mind;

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

impl Mind<'_> {
    /// Before a step that changes beliefs, in the body of a rule whose condition holds: that behavior and instance.
    #[inline]
    pub fn rule_at_stake(&mut self, id: StackId, step: &Step) -> Option<(StackId, StackId)> {
        (changes_beliefs(step) && self.agent.stacks[id].parent.is_some()).then(|| self.holding_rule(id))?
    }

    fn holding_rule(&mut self, id: StackId) -> Option<(StackId, StackId)> {
        let stacks = &self.agent.stacks;
        let is_part = |stack: &&Stack| matches!(&stack.frames[..], [only] if only.part);
        let as_rule = |part: &Stack| stacks[part.parent?].behavior.as_ref().and(part.parent).zip(Some(part.id));
        let rule = stacks.lineage(id).take_while(is_part).find_map(as_rule)?;
        (self.condition_of(rule) == Some(true)).then_some(rule)
    }

    /// Whether the condition holds of an instance that depends on it.
    fn condition_of(&mut self, (id, stack): (StackId, StackId)) -> Option<bool> {
        let (written, instance) = (self.written(id), self.agent.running(id).rules.instance(stack)?);
        let is_live = !matches!(instance.status, Status::Displaced | Status::Dropped);
        let identity = (is_live && !written.rules[instance.identity.rule].sticky).then(|| instance.identity.clone())?;
        Some(self.without_pausing(|mind| mind.still_holds(id, &written, &identity)))
    }

    /// After that step.
    pub fn note_own_doing(&mut self, (id, stack): (StackId, StackId)) {
        if self.condition_of((id, stack)) == Some(false) {
            self.running(id).rules.instance_mut(stack).into_iter().for_each(|instance| instance.is_own_doing = true);
        }
    }

    /// Whether a stack has come to an open action that no goal condition, race or behavior would end.
    pub(super) fn is_at_open_end(&self, id: StackId) -> bool {
        let stack = &self.agent.stacks[id];
        let at_end = |child: &StackId| self.is_at_open_end(*child);
        stack.frames.iter().all(|frame| !frame.guarded)
            && match stack.state {
                State::Acting(ticket) => {
                    self.action(ticket).is_some_and(|it| it.blocking && it.kind == ActionKind::Open)
                }
                State::Forked(_) => stack.children.iter().all(at_end),
                _ => false,
            }
    }

    /// Whether a behavior must wait for the stacks below it to block. An agent that takes single steps is reviewed after
    /// each, but its behaviors see no more of a rule in mid-run than any other's do.
    #[inline]
    pub(super) fn is_mid_run(&self, id: StackId) -> bool {
        self.takes_single_steps() && self.out.steps < self.limits().steps && self.has_runnable_child(id)
    }

    fn has_runnable_child(&self, id: StackId) -> bool {
        let stacks = &self.agent.stacks;
        stacks[id].children.iter().any(|child| stacks[*child].is_runnable() || self.has_runnable_child(*child))
    }

    /// A stack has had its turn.
    #[inline]
    pub fn note_stop(&mut self, id: StackId) {
        let Some(stack) = self.agent.stacks.get(id).filter(|stack| stack.parent.is_some()) else { return };
        if !stack.is_runnable() || self.out.steps >= self.limits().steps {
            let (now, is_deferred) = (self.now(), self.takes_single_steps());
            self.stir_behaviors(stack.parent, |running| is_deferred || running.awaits_a_stop(now));
        }
    }

    /// A rule has ended, or a loop has come round: a break in the work, at which others may have their turn.
    pub fn come_round(&mut self, id: StackId) {
        self.end_turn(id);
        let now = self.now();
        self.stir_behaviors(Some(id), |running| {
            running.rules.has_rested(now).then(|| running.rules.end_rests(now)).is_some()
        });
    }

    /// Has those behaviors reviewed, from a stack upward, for which `is_due` says so.
    #[inline]
    fn stir_behaviors(&mut self, mut next: Option<StackId>, mut is_due: impl FnMut(&mut Running) -> bool) {
        while let Some(id) = next {
            let stack = &mut self.agent.stacks[id];
            next = stack.parent;
            if stack.behavior.as_deref_mut().is_some_and(&mut is_due) {
                self.make_stale(id);
            }
        }
    }
}
