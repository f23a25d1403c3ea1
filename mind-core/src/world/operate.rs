//! An operator's changes to goals and beliefs. They wait for the next frame, and come after the body's own.

use mind_lang::Term;
use mind_lang::ir::{Name, Trigger};
use serde::{Deserialize, Serialize};

use super::input::check_literal;
use super::{World, guesses};
use crate::agent::Mind;
use crate::agent::steps::goals;
use crate::beliefs::SELF;
use crate::explain::{Entry, EntryKind, observer};
use crate::fault::Fallible;
use crate::intentions::{Origin, believe, events};
use crate::query::shown;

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
        if self.operations.is_empty() || guesses::any_holds_off(self) {
            return;
        }
        for (name, operation) in std::mem::take(&mut self.operations) {
            let Some(place) = self.shared.names.get(&name).copied() else { continue };
            self.with(place, |mind| {
                if let Err(fault) = undergo(mind, &operation) {
                    mind.report(format!("an operator's change was not made: {}", fault.message));
                }
            });
        }
    }
}

fn undergo(mind: &mut Mind, operation: &Operation) -> Fallible {
    let (deed, literal) = match operation {
        Operation::AddGoal(goal, _) => ("adds the goal", goal),
        Operation::DropGoals(pattern) => ("drops the goal", pattern),
        Operation::AddBelief(belief) => ("adds the belief", belief),
        Operation::DropBeliefs(pattern) => ("drops the belief", pattern),
    };
    if mind.out.watched {
        let text = format!("the operator {deed} `{}`", shown(literal, 0, &[]));
        observer::jot(mind, EntryKind::Operator, |_, entry| Entry { text, ..entry });
    }
    let literal = mind.ask(|query| {
        let base = query.allocate(literal.variable_count() as usize);
        query.resolve(literal, base)
    })?;
    match operation {
        Operation::AddGoal(_, priority) => events::raise(mind, Trigger::Achieve, literal, Origin::Operator(*priority))?,
        Operation::DropGoals(_) => goals::drop_goals(mind, &literal, true),
        Operation::AddBelief(_) => believe::perceive(mind, &literal, true, &SELF),
        Operation::DropBeliefs(_) => believe::abolish(mind, &literal)?,
    }
    Ok(())
}
