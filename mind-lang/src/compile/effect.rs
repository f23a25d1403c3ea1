//! Effects: plans for actions, which are only ever imagined.

use super::body::Unit;
use super::{Compiler, Scope};
use crate::builtin::{Builtin, Group, Place};
use crate::diagnostic::Diagnostic;
use crate::program::{Effect, Step};
use crate::syntax::Node;
use crate::term::Op;

impl Compiler<'_> {
    pub(super) fn effect(&mut self, node: &Node) {
        let mut unit = Unit { scope: Scope::default(), steps: Vec::new() };
        let Some(plan) = self.heading(node, &mut unit.scope) else { return };
        let actions = self.code.actions.len();
        self.body(&mut unit, &node.args()[4]);
        self.code.actions.truncate(actions);
        let mut cost = None;
        for flag in node.args()[0].annotations() {
            match (flag.name(), flag.args()) {
                ("cost", [value]) if value.number().is_some_and(|value| value < 0.0) => self
                    .errors
                    .push(Diagnostic::error(value.span, "a cost cannot be negative").hint("make it 0 or more")),
                ("cost", [value]) => cost = Some(self.term(&mut unit.scope, value)),
                _ => {
                    let error = Diagnostic::error(flag.span, "this is not a flag of an effect");
                    self.errors.push(error.hint("there is only `cost(N)`"));
                }
            }
        }
        if let Some(until) = &plan.until {
            let error = Diagnostic::error(until.span, "an effect has no goal condition");
            self.errors.push(error.hint("write what comes true as steps: `<- +belief; -other.`"));
        }
        for (_, span) in unit.steps.iter().filter(|(step, _)| !is_imaginary(step)) {
            let hint = "an effect is only imagined: it has `+b`, `-b`, `-+b`, tests, `if` and `for`";
            self.errors.push(Diagnostic::error(*span, "this cannot be a step of an effect").hint(hint));
        }
        let number = self.code.effects.len() as u32;
        plan.head.key().into_iter().for_each(|key| self.code.effects_of.entry(key).or_default().push(number));
        self.code.effects.push(Effect { plan: unit.into_plan(plan), cost });
    }
}

/// Whether a step does no more than compute, or change beliefs.
fn is_imaginary(step: &Step) -> bool {
    let computes = |builtin: Builtin| {
        builtin.place() == Place::Anywhere && !matches!(builtin.group(), Group::Collections | Group::Output)
    };
    match step {
        Step::Achieve(_) | Step::Spawn(_) | Step::Act(_) | Step::Fork { .. } | Step::Behave => false,
        Step::Call(call) => matches!(call.op(), Some(Op::Call(builtin)) if computes(builtin)),
        _ => true,
    }
}
