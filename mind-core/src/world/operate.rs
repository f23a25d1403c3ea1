//! An operator's changes to goals and beliefs. They wait for the next frame, and come after the body's own.

use mind_lang::Term;
use mind_lang::ir::{Name, Trigger};
use serde::{Deserialize, Serialize};

use super::World;
use super::input::check_literal;
use crate::bdi::Origin;
use crate::beliefs::SELF;
use crate::fault::Fallible;
use crate::inspect::{Entry, EntryKind, shown};
use crate::mind::Mind;

/// A change to one agent. Its literal is standalone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Operation {
    /// With a priority that replaces the written ones.
    AddGoal(Term, Option<i32>),
    /// All that match, whoever gave them.
    DropGoals(Term),
    /// As the agent's own, unless it names a source.
    AddBelief(Term),
    /// All that match, whatever their sources.
    DropBeliefs(Term),
}

impl Operation {
    /// What is wrong with its literal.
    pub fn check(&self) -> Result<(), String> {
        match self {
            Operation::AddGoal(goal, _) | Operation::DropGoals(goal) => check_literal("a goal", goal, false),
            Operation::AddBelief(belief) => check_literal("a belief", belief, !belief.is_ground()),
            Operation::DropBeliefs(pattern) => check_literal("a belief", pattern, false),
        }
    }
}

impl World {
    /// Has an agent changed in the next frame, if one of that name lives then.
    #[doc(hidden)]
    pub fn operate(&mut self, agent: &str, operation: Operation) -> Result<(), String> {
        operation.check()?;
        self.operations.push((Name::new(agent), operation));
        Ok(())
    }

    pub(super) fn apply_operations(&mut self) {
        if self.operations.is_empty() {
            return;
        }
        for (name, operation) in std::mem::take(&mut self.operations) {
            let Some(place) = self.shared.names.get(&name).copied() else { continue };
            self.with(place, |mind| {
                if let Err(fault) = mind.undergo(&operation) {
                    mind.report(format!("an operator's change was not made: {}", fault.message));
                }
            });
        }
    }
}

impl Mind<'_> {
    fn undergo(&mut self, operation: &Operation) -> Fallible {
        let (deed, literal) = match operation {
            Operation::AddGoal(goal, _) => ("adds the goal", goal),
            Operation::DropGoals(pattern) => ("drops the goal", pattern),
            Operation::AddBelief(belief) => ("adds the belief", belief),
            Operation::DropBeliefs(pattern) => ("drops the belief", pattern),
        };
        if self.out.watched {
            let text = format!("the operator {deed} `{}`", shown(literal, 0, &[]));
            self.note(EntryKind::Operator, |_, entry| Entry { text, ..entry });
        }
        let literal = self.ask(|query| {
            let base = query.allocate(literal.variable_count() as usize);
            query.resolve(literal, base)
        })?;
        match operation {
            Operation::AddGoal(_, priority) => self.raise(Trigger::Achieve, literal, Origin::Operator(*priority))?,
            Operation::DropGoals(_) => self.drop_goals(&literal, true),
            Operation::AddBelief(_) => self.perceive(&literal, true, &SELF),
            Operation::DropBeliefs(_) => self.abolish(&literal)?,
        }
        Ok(())
    }
}
