//! Goals and events as they are named in a message.

use mind_lang::Term;
use mind_lang::ir::{Op, Trigger};

use super::above::Above;
use super::mind::Mind;
use super::stack::State;
use crate::beliefs::{PERCEPT, SELF, is_source};
use crate::effect::StackId;
use crate::query::shown;

/// An event as a trigger is written. Of its annotations it keeps only those that name a sender.
pub fn event_title(trigger: Trigger, literal: &Term, vars: &[Term]) -> String {
    let sources =
        literal.annotations().items().filter(|note| is_source(note) && ![SELF, PERCEPT].contains(&note.args()[0]));
    format!("{}{}", Op::Trigger(trigger).symbol(), shown(&literal.annotated(Term::list(sources.cloned())), 0, vars))
}

/// The goal of a stack's top frame, bare: `fight(orc1)`.
pub fn goal_text(mind: &Mind<impl Above>, id: StackId) -> String {
    let stack = &mind.agent.stacks[id];
    stack.frames.last().map_or_else(String::new, |frame| shown(&frame.goal.annotated(Term::Nil), 0, &stack.vars))
}

/// The event or goal of a stack's frame.
pub fn goal_title(mind: &Mind<impl Above>, id: StackId, depth: usize) -> String {
    let stack = &mind.agent.stacks[id];
    match (stack.frames.get(depth), &stack.state) {
        (Some(frame), _) => event_title(frame.trigger, &frame.goal, &stack.vars),
        (None, State::Posting(trigger, goal) | State::Recovering(trigger, goal, _)) => {
            event_title(*trigger, goal, &stack.vars)
        }
        (None, _) => String::new(),
    }
}
